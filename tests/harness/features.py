"""Checks that the feature test macros do to the bundled headers what they do to glibc's.

Under each choice of macros, the same functions and macros must be visible, and each function must
stand for the same symbol. docs/targets.md must account for every macro that glibc documents, and
each that it lists must be tried here.
"""

import re
import shlex
import subprocess
import sys
from itertools import product
from pathlib import Path

from harness.headers import BUNDLED, HEADERS, public_headers
from harness.steps import Failure, check_all, step
from harness.toolchains import ARM, DAGCC, PEERS, ROOT

ISO_HEADERS = """assert.h ctype.h limits.h locale.h math.h setjmp.h signal.h stdio.h stdlib.h
    string.h time.h wchar.h wctype.h""".split()

STANDARDS = ["-std=c89", "-std=c99", "-std=c11", "-std=c2x", "-std=gnu89", "-std=gnu17"]
# Each is tried where nothing else is visible, and with the default dialect.
CHOICES = """
    -D_ISOC99_SOURCE
    -D_ISOC11_SOURCE
    -D_ISOC2X_SOURCE
    -D__STDC_WANT_LIB_EXT2__
    -D_POSIX_SOURCE
    -D_POSIX_C_SOURCE=2
    -D_POSIX_C_SOURCE=199309L
    -D_POSIX_C_SOURCE=199506L
    -D_POSIX_C_SOURCE=200112L
    -D_POSIX_C_SOURCE=200809L
    -D_XOPEN_SOURCE=
    -D_XOPEN_SOURCE -D_XOPEN_SOURCE_EXTENDED
    -D_XOPEN_SOURCE=500
    -D_XOPEN_SOURCE=600
    -D_XOPEN_SOURCE=700
    -D_DEFAULT_SOURCE -D_POSIX_C_SOURCE=2
    -D_BSD_SOURCE
    -D_SVID_SOURCE
    -D_GNU_SOURCE
    -D_REENTRANT
    -D_THREAD_SAFE
    -D_LARGEFILE_SOURCE
    -D_LARGEFILE64_SOURCE
    -D_GNU_SOURCE -D_FILE_OFFSET_BITS=32
    -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
    -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64
    -D_POSIX_C_SOURCE=199309L -D_ATFILE_SOURCE -D_DYNAMIC_STACK_SIZE_SOURCE -D_FORTIFY_SOURCE=2
    -D__STDC_WANT_IEC_60559_BFP_EXT__ -D__STDC_WANT_IEC_60559_FUNCS_EXT__
    -D__STDC_WANT_IEC_60559_TYPES_EXT__ -D__STDC_WANT_IEC_60559_EXT__
""".strip().splitlines()
SETTINGS = STANDARDS + [f"{std} {c.strip()}" for std in ("-std=c89", "-std=gnu17") for c in CHOICES]
# The other targets differ only in their symbols.
SYMBOL_SETTINGS = ["-std=c99", *(setting for setting in SETTINGS if "_GNU_SOURCE" in setting)]
# The flags, and the macro that the error must name.
REFUSALS = {
    "-D_FILE_OFFSET_BITS=48": "_FILE_OFFSET_BITS",
    "-D_TIME_BITS=64": "_FILE_OFFSET_BITS",
    "-D_TIME_BITS=48": "_TIME_BITS",
    "--target=sunway -D_TIME_BITS=32": "_TIME_BITS",
}
# The library sets these itself, and programs test them.
IMPLIED = ["_POSIX_C_SOURCE", "_XOPEN_SOURCE", "_DEFAULT_SOURCE", "_LARGEFILE64_SOURCE"]
# The C standard reserves such names to the header, so no program can tell that they are there.
RESERVED = re.compile(r"__|SIG|SA_|LC_|(is|to)[a-z]+$")


def ours(target: str, flags: str, source: Path) -> Path:
    made = source.with_suffix(".i")
    command = [str(DAGCC), f"--target={target}", "-w", *BUNDLED, *shlex.split(flags), "-E"]
    step("dagcc", [*command, source, "-o", made])
    return made


def gcc(target: str, flags: str, *rest: str | Path) -> str:
    return step("gcc", [*PEERS[target].gcc, "-w", *shlex.split(flags), *rest]).decode()


def includes(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def functions_in(target: str, flags: str, source: Path) -> set[str]:
    listed = source.with_suffix(".prototypes")
    gcc(target, flags, "-fsyntax-only", "-aux-info", listed, source)
    names = re.findall(r"\*/ (?:extern|static) [^(]*?(\w+) \((?!\*)", listed.read_text())
    return {name for name in names if not name.startswith("__")}


def demand_equal(what: str, mine: set[str], theirs: set[str]) -> None:
    if mine != theirs:
        extra, missing = sorted(mine - theirs), sorted(theirs - mine)
        raise Failure(f"{what}: only ours has {extra}, and only glibc {missing}")


def compare_functions(target: str, flags: str, scratch: Path) -> None:
    source = scratch / "functions.c"
    text = includes(public_headers("libc"))
    source.write_text(text)
    visible = functions_in(target, flags, ours(target, flags, source))
    bundled = visible | functions_in(target, "", ours(target, "-D_GNU_SOURCE", source))
    demand_equal("functions", visible, functions_in(target, flags, source) & bundled)

    names = sorted(visible)
    uses = "".join(f"void *use_{name} = (void *)({name});\n" for name in names)
    source.write_text(text + uses)
    listings = (gcc(target, flags, "-S", "-o-", f) for f in (ours(target, flags, source), source))
    mine, theirs = (dict(re.findall(r"use_(\w+):\s+\.\w+\s+(\w+)", each)) for each in listings)
    if len(theirs) != len(names):
        raise Failure(f"only {len(theirs)} of {len(names)} symbols were found in the listing")
    # Under an old POSIX glibc forgets to give these the same meaning as the rest of their family.
    for name in {"vwscanf", "vfwscanf", "vswscanf"} & visible:
        theirs[name] = theirs["wscanf"].replace("wscanf", name)
    demand_equal("symbols", *({f"{n}={s}" for n, s in each.items()} for each in (mine, theirs)))


def compare_macros(target: str, flags: str, scratch: Path) -> None:
    text = "".join((HEADERS / "libc" / header).read_text() for header in ISO_HEADERS)
    names = {name for name in re.findall(r"^#define (\w+)", text, re.M) if not RESERVED.match(name)}
    probes = "".join(f'#ifdef {name}\nprobe "{name}"\n#endif\n' for name in sorted(names))
    probes += "".join(f'probe "{name}" {name}\n' for name in IMPLIED)
    source = scratch / "macros.c"
    source.write_text(includes(ISO_HEADERS) + probes)
    outputs = ours(target, flags, source).read_text(), gcc(target, flags, "-E", "-P", source)
    found = (re.findall(r"^probe (.*)", output, re.M) for output in outputs)
    demand_equal("macros", *({" ".join(probe.split()) for probe in each} for each in found))


def check_refusals(scratch: Path) -> None:
    source = scratch / "refused.c"
    source.write_text(includes(["string.h"]))
    for flags, macro in REFUSALS.items():
        command = [str(DAGCC), *BUNDLED, *shlex.split(flags), "-E", str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 1 or not re.search(rf"error: .*{macro}", done.stderr):
            raise Failure(f"{flags} is not refused by name")


def check_table() -> None:
    features = Path(f"/usr/{ARM.triple}/include/features.h").read_text()
    listed = features[features.index("__STRICT_ANSI__"):features.index("The `-ansi' switch")]
    documented = set(re.findall(r"\b_[A-Z_0-9]{5,}", listed)) - {"__STRICT_ANSI__"}
    documented |= {"_TIME_BITS", "_BSD_SOURCE", "_SVID_SOURCE"}  # Only its manual has these.
    page = (ROOT / "docs" / "targets.md").read_text()
    cells = re.findall(r"^\| (`_.*?) \|", page[page.index("## Feature test macros"):], re.M)
    demand_equal("the table", set(re.findall(r"`(\w+)`", "".join(cells))), documented)
    demand_equal("the settings", set(re.findall(r"-D(\w+)", "".join(CHOICES))), documented)


def check(job: tuple[str, str] | str, scratch: Path) -> None:
    if isinstance(job, str):
        check_table()
        check_refusals(scratch)
    else:
        compare_functions(*job, scratch)
        compare_macros(*job, scratch)


if __name__ == "__main__":
    jobs: list[tuple[str, str] | str] = ["the table", *product(["armv7"], SETTINGS)]
    sys.exit(check_all(check, [*jobs, *product(["sunway", "riscv64"], SYMBOL_SETTINGS)]))
