"""Checks the bundled headers against glibc's, with each target's GCC as the judge of both.

From each header come probes: the value and type of every constant, the size, alignment and sign of
every type, the place of every member. GCC compiles them once after glibc's header and once after
dagcc's, and must emit the same data. Then it must accept dagcc's prototypes after glibc's.
"""

import re
import sys
from itertools import product
from pathlib import Path

from harness.steps import Failure, check_all, step
from harness.toolchains import DAGCC, PEERS, ROOT

HEADERS = ROOT / "runtime" / "include"
# GCC 12 reads the result, and lacks `nullptr`.
BUNDLED = ["--headers=bundled", "-Dnullptr=(void*)0"]
# GCC 12 lacks these, for one target at least. tests/programs tries them.
UNJUDGED = {"arm_acle.h", "stdbit.h", "stdckdint.h"}
# Each of these is for one target, and has its own test: `harness.neon` or tests/lit/intrinsics.
UNJUDGED |= {"arm_neon.h", "simd.h", "slave.h"}
# These stand for no constant, though they are spelled like one.
NOT_CONSTANT = re.compile(r"MB_CUR_MAX|NULL|.*_(INITIALIZER|FLAG_INIT)$")
OPAQUE = {"FILE", "DIR"}
# The feature test macros that change types. `harness.features` tries the others.
WIDTHS = ["", "-D_FILE_OFFSET_BITS=64", "-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64"]
# Sunway's `ino_t` has 64 bits, which Alpha's has only with wide offsets.
INODE = re.compile(r"\bino_t\b|[dt]_ino\b")
# On RISC-V, GCC 12 calls a library for these. dagcc updates them within a word, as it does an int.
NARROW_ATOMIC = re.compile(r"ATOMIC_(BOOL|CHAR|CHAR16_T|SHORT)_LOCK_FREE")


def public_headers(folder: str) -> list[str]:
    return [
        str(path.relative_to(HEADERS / folder))
        for path in sorted((HEADERS / folder).rglob("*.h"))
        if path.parent.name != "bits" and path.name not in UNJUDGED
    ]


def constants(text: str) -> list[str]:
    names = re.findall(r"^#define ((?:[A-Z]|_IO|_SC)\w+) ", text, re.MULTILINE)
    return [name for name in dict.fromkeys(names) if not NOT_CONSTANT.match(name)]


def declared_names(declarations: str) -> list[str]:
    names = re.findall(r"\b([^\W\d]\w*)(?:\[[^]]*\])?[,;]", declarations)
    return [name for name in names if not name.startswith("__")]


def type_probes(text: str) -> list[str]:
    """Expressions that describe the types which `text` defines."""
    probes = []
    for line in re.findall(r"^typedef [^{\n]*;", text, re.MULTILINE):
        for name in set(declared_names(re.sub(r"\(.*\)", "", line))) - OPAQUE:
            probes += [f"sizeof({name})", f"_Alignof({name})"]
            probes += [f"__builtin_types_compatible_p({name}, {t})" for t in integer_types()]
    records = re.findall(r"^(?:typedef )?(struct \w*) ?\{(.*?)^\} ?(\w*)", text, re.M | re.S)
    for tag, members, alias in records:
        name = alias or tag
        probes += [f"sizeof({name})", f"_Alignof({name})"]
        for member in declared_names(members):
            probes += [f"__builtin_offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})"]
    return sorted(probes)


def integer_types() -> list[str]:
    sizes = ("char", "short", "int", "long", "long long")
    return [f"{sign} {size}" for sign, size in product(("signed", "unsigned"), sizes)]


def data_by_name(listing: bytes) -> dict[str, str]:
    datum = r"\t\.(?:\d?byte|short|half|word|dword|long|quad|ascii|string|zero|space).*\n"
    return dict(re.findall(rf"^(probe\d+):\n((?:{datum})+)", listing.decode(), re.MULTILINE))


def own_text(header: Path, target: str, include: str, scratch: Path) -> str:
    """The header and those of `bits/` that hold its public types, preprocessed."""
    source = scratch / "own.c"
    source.write_text(include)
    whole = step("dagcc", [DAGCC, f"--target={target}", *BUNDLED, "-E", source]).decode()
    own = re.compile(rf"<(bits/(?!types)\w+\.h|{re.escape(str(header).split('/', 1)[1])})>")
    pieces = re.split(r'^# \d+ "(.*)".*\n', whole, flags=re.MULTILINE)
    return "".join(text for file, text in zip(pieces[1::2], pieces[2::2]) if own.fullmatch(file))


def compare_data(header: Path, target: str, include: str, scratch: Path) -> None:
    names = constants((HEADERS / header).read_text())
    probes = names + [f"sizeof({name})" for name in names]
    probes += type_probes(own_text(header, target, include, scratch))
    lines = [f"const __typeof__({p}) probe{i} = {p};\n" for i, p in enumerate(probes)]
    source, ours = scratch / "probes.c", scratch / "probes.i"
    source.write_text(include + "".join(lines))
    step("dagcc", [DAGCC, f"--target={target}", *BUNDLED, "-E", source, "-o", ours])
    gcc = [*PEERS[target].gcc, "-w", "-S", "-o", "-"]
    theirs, mine = (data_by_name(step(f"gcc on {f.name}", [*gcc, f])) for f in (source, ours))
    inodes = [f"probe{i}" for i, probe in enumerate(probes) if INODE.search(probe)]
    if target == "sunway" and inodes:
        wide = data_by_name(step("gcc", [*gcc, "-D_FILE_OFFSET_BITS=64", source]))
        theirs |= {name: wide[name] for name in inodes}
    if target == "riscv64":
        for i in (i for i, probe in enumerate(probes) if NARROW_ATOMIC.fullmatch(probe)):
            theirs[f"probe{i}"] = theirs[f"probe{probes.index('ATOMIC_INT_LOCK_FREE')}"]
    if len(theirs) != len(probes):
        raise Failure(f"only {len(theirs)} of {len(probes)} probes were found in the listing")
    wrong = [p for i, p in enumerate(probes) if mine.get(f"probe{i}") != theirs[f"probe{i}"]]
    if wrong:
        raise Failure(f"glibc differs in {', '.join(wrong)}")


def compare_prototypes(target: str, include: str, scratch: Path) -> None:
    gcc = [*PEERS[target].gcc, "-fsyntax-only"]
    source, ours, listed = scratch / "plain.c", scratch / "plain.i", scratch / "prototypes"
    source.write_text(include)
    step("dagcc", [DAGCC, f"--target={target}", *BUNDLED, "-E", source, "-o", ours])
    step("gcc on ours", [*gcc, "-aux-info", listed, ours])
    own = re.escape(include[include.index("<"):].strip())
    for line, name in re.findall(rf"{own}:.* (extern [^(]*?(\w+) \(.*;)", listed.read_text()):
        # The first line fails if glibc lacks the function, the second if its type is another.
        line = re.sub(r"\b__va_list\b|__va_list_tag", "__builtin_va_list", line)
        line = line.replace("__offset_t", "off_t")
        include += f"#undef {name}\n__typeof__({name}) {name};\n{line}\n"
    source.write_text(include)
    step("gcc on both", [*gcc, source])


def check(job: tuple[str, str, str], scratch: Path) -> None:
    path, target, widths = job
    include = "".join(f"#define {name} 64\n" for name in re.findall(r"-D(\w+)", widths))
    include += f"#define _GNU_SOURCE\n#include <{path.split('/', 1)[1]}>\n"
    compare_data(Path(path), target, include, scratch)
    compare_prototypes(target, include, scratch)


if __name__ == "__main__":
    plain = [f"compiler/{header}" for header in public_headers("compiler")]
    library = [f"libc/{header}" for header in public_headers("libc")]
    sys.exit(check_all(check, [*product(plain, PEERS, [""]), *product(library, PEERS, WIDTHS)]))
