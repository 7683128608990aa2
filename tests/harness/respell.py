"""Respells scalar SW64 assembly as Alpha, its ancestor, for which Debian has tools and an emulator.

Many mnemonics exist on both machines with different meanings, so each is looked up just once.
As a command, it copies standard input to standard output.
"""

import re
import sys
from pathlib import Path

from harness.steps import Failure, step
from harness.toolchains import ALPHA

# What dagcc must be told if its output is to have a counterpart.
SCALAR_FLAGS = ["-mno-simd", "-ffp-contract=off"]

CONDITIONS = ["eq", "ne", "lt", "le", "gt", "ge"]
INTEGER_CONDITIONS = [*CONDITIONS, "lbc", "lbs"]
OPPOSITES = {"eq": "ne", "lt": "ge", "le": "gt", "lbc": "lbs"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}

UNCHANGED = """
    ldbu stb umulh and bic bis ornot xor eqv sll srl sra zap zapnot sextb ctpop ctlz cttz mov nop
    cmpeq cmplt cmple cmpult cmpule br bsr jmp ret
""".split()

RENAMED = """
    ldi=lda ldih=ldah ldhu=ldwu ldw=ldl ldl=ldq ldl_u=ldq_u sth=stw stw=stl stl=stq stl_u=stq_u
    sexth=sextw cmpgeb=cmpbge call=jsr sys_call=call_pal
    flds=lds fldd=ldt fsts=sts fstd=stt ifmovs=itofs ifmovd=itoft fimovs=ftois fimovd=ftoit
    lldw=ldl_l lldl=ldq_l lstw=stl_c lstl=stq_c memb=mb
    fcpys=cpys fcpysn=cpysn fcpyse=cpyse
    fcvtsd=cvtst/s fcvtds=cvtts/sud fcvtls=cvtqs/d fcvtld=cvtqt/d fcvtwl=cvtlq fcvtlw=cvtql
    fcvtdl_z=cvttq/svc fcvtdl_g=cvttq/sv fcvtdl_n=cvttq/svm fcvtdl=cvttq/svd
"""

# Alpha's word is Sunway's half, its long Sunway's word, and its quad Sunway's long.
SIZES = {"b": "b", "h": "w", "w": "l", "l": "q"}


def mnemonic_table() -> dict[str, str]:
    table = {name: name for name in UNCHANGED}
    table.update(re.findall(r"(\S+)=(\S+)", RENAMED))
    table.update((f"b{cc}", f"b{cc}") for cc in INTEGER_CONDITIONS)
    table.update((f"fb{cc}", f"fb{cc}") for cc in CONDITIONS)
    table.update((f"fcmp{cc}", f"cmpt{cc}/su") for cc in ("eq", "lt", "le", "un"))
    for stem in ("add", "sub", "mul", "s4add", "s8add", "s4sub", "s8sub"):
        table.update((stem + size, stem + SIZES[size]) for size in "wl")
    # Sunway rounds as its control register says, which Alpha does only under /d.
    for stem in ("add", "sub", "mul", "div", "sqrt"):
        table.update({f"f{stem}s": f"{stem}s/sud", f"f{stem}d": f"{stem}t/sud"})
    for stem, alpha in (("ext", "ext"), ("ins", "ins"), ("mask", "msk")):
        table.update((f"{stem}l{size}", f"{alpha}{SIZES[size]}l") for size in "bhwl")
        table.update((f"{stem}h{size}", f"{alpha}{SIZES[size]}h") for size in "hwl")
    return table


MNEMONICS = mnemonic_table()
# A comment, or a statement: it ends at a newline, a semicolon or a comment, unless that is quoted.
STATEMENT = re.compile(r'#.*|(?:"(?:\\.|[^"\\\n])*"|[^"#;\n])+')
PARTS = re.compile(r"(?P<labels>(?:\s*[\w.$]+:)*\s*)(?P<name>[\w.$]*)(?P<rest>.*)")
SELECT = re.compile(rf"(?P<file>f?)sel(?P<condition>{'|'.join(INTEGER_CONDITIONS)})")
HINT = re.compile(r"fill(cs|de)(_e)?|setfpec[0-3]")
DIVISION = re.compile(r"(?<![\w.$])(__div|__rem)([wl])(u?)(?![\w.$])")


def select(file: str, condition: str, operands: str) -> str:
    """Alpha's conditional move has no fourth operand. Branching needs no spare register."""
    tested, if_true, if_false, result = (operand.strip() for operand in operands.split(","))
    if result == if_false:
        return f"{file}cmov{condition} {tested},{if_true},{result}"
    if result == if_true:
        return f"{file}cmov{OPPOSITES[condition]} {tested},{if_false},{result}"
    if result != tested:
        return f"{file}mov {if_false},{result}; {file}cmov{condition} {tested},{if_true},{result}"
    return (
        f"{file}b{condition} {tested},.+12; {file}mov {if_false},{result}; "
        f"br $31,.+8; {file}mov {if_true},{result}"
    )


def respell_statement(text: str) -> str:
    if text.startswith("#"):
        return text
    statement = PARTS.fullmatch(text)
    assert statement is not None  # Every part of the pattern may be empty.
    labels, name, rest = statement.group("labels", "name", "rest")
    if name == ".arch":
        return f"{labels}.arch ev67"
    if not name or name.startswith(".") or rest.lstrip().startswith("="):
        return text
    if HINT.fullmatch(name):
        return labels
    # Alpha's store-conditional always tries, and leaves its own flag. A loop of dagcc's has one
    # instruction between `wr_f` and the store, and a zero flag also leaves the loop.
    if name == "wr_f":
        return f"{labels}beq {rest.strip()},.+12"
    if name == "rd_f":
        return f"{labels}nop"
    if choice := SELECT.fullmatch(name):
        return labels + select(choice["file"], choice["condition"], rest)
    if name not in MNEMONICS:
        raise Failure(f"respelling: Alpha has nothing like '{name}'")
    return labels + MNEMONICS[name] + DIVISION.sub(lambda m: m[1] + SIZES[m[2]] + m[3], rest)


def respell(listing: str) -> str:
    """Every line keeps its number, so the assembler's messages apply to the original."""
    return STATEMENT.sub(lambda found: respell_statement(found[0]), listing)


def respell_file(listing: Path, respelled: Path) -> Path:
    respelled.write_text(respell(listing.read_text("latin-1")), "latin-1")
    return respelled


def link_as_alpha(listings: list[Path], scratch: Path) -> Path:
    """Makes a program for qemu-alpha, with glibc, of Sunway listings."""
    parts = [respell_file(path, scratch / f"alpha{i}.s") for i, path in enumerate(listings)]
    step("link", ALPHA.link(parts, scratch / "alpha"))
    return scratch / "alpha"


def run_as_alpha(listings: list[Path], scratch: Path, seconds: float = 60) -> bytes:
    return step("run as Alpha", [ALPHA.qemu, link_as_alpha(listings, scratch)], scratch, seconds)


if __name__ == "__main__":
    try:
        sys.stdout.write(respell(sys.stdin.read()))
    except Failure as failure:
        sys.exit(str(failure))
