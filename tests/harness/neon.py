"""Checks every function of GCC's <arm_neon.h> for ARMv7-A against dagcc's, under qemu.

Each is wrapped in a function, and a driver calls those on seeded operands. One of the two files is
always compiled by GCC, so every vector and tuple also passes between the two compilers' code.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.steps import Failure, check_all, in_parallel, step
from harness.toolchains import ARM, DAGCC

DECLARATION = re.compile(
    r'#pragma GCC (push_options|pop_options|target \("(.*)"\))'
    r"|__inline\s+(\w+)\s+__attribute__\s*\(\(.*\)\)\s+(\w+)\s*\(([^)]*)\)"
)
LANE = re.compile(r"(int|poly|float)(\d+)(?:x(\d+))?")
FEWEST_NAMES = 1800


@dataclass(frozen=True)
class Intrinsic:
    name: str
    result: str
    parameters: tuple[str, ...]
    takes_constant: bool

    @property
    def constants(self) -> list[int]:
        """The ends of the last argument's range, and one between."""
        lane = [found for text in self.parameters if (found := LANE.search(text))][-1]
        bits, family = int(lane[2]), self.name.partition("_")[0]
        if "_lane" in self.name or family.startswith("vext"):
            least, most = 0, int(lane[3]) - 1
        elif family.endswith("n"):
            least, most = 1, bits // 2
        elif family == "vshll":
            least, most = 1, bits
        else:
            least, most = (0, bits - 1) if re.search("shl|sli", family) else (1, bits)
        return sorted({least, (least + most) // 2, most})


def listed_by_gcc(scratch: Path) -> list[Intrinsic]:
    (scratch / "list.c").write_text("#include <arm_neon.h>\n")
    text = step("gcc", [*ARM.gcc, "-E", "list.c"], scratch).decode()
    targets, found = [""], []
    for pragma, target, result, name, parameters in DECLARATION.findall(text):
        if pragma == "push_options":
            targets.append(targets[-1])
        elif pragma == "pop_options":
            targets.pop()
        elif pragma:
            targets[-1] = target
        elif targets[-1] == "fpu=neon" and "bfloat" not in result + parameters:
            types = [re.sub(r"\w+$", "", each.strip()).strip() for each in parameters.split(",")]
            is_constant = types[-1] in ("const int", "int")
            found.append(Intrinsic(name, result, tuple(types[:-1] if is_constant else types),
                                   is_constant))
    if len(found) < FEWEST_NAMES:
        raise Failure(f"only {len(found)} names were found in GCC's header")
    return found


def runner(number: int, result: str, parameters: tuple[str, ...]) -> str:
    """Calls any wrapper that has this type, and prints a checksum of all that it did."""
    lines = []
    for i, text in enumerate(parameters):
        lane = LANE.search(text)
        assert lane is not None
        filled = "memory, sizeof memory" if "*" in text else f"&a{i}, sizeof a{i}"
        lines.append(f"{text} a{i} = ({text})memory + round % 4;" if "*" in text
                     else f"{text.removeprefix('const ')} a{i};")
        lines.append(f"fill({filled}, {lane[2]}, {int(lane[1] == 'float')});")
    call = f"f({', '.join(f'a{i}' for i in range(len(parameters)))})"
    lines.append(f"{call}; mix(memory, sizeof memory);" if result == "void"
                 else f"{result} r = {call}; mix(&r, sizeof r);")
    return (
        f"static __attribute__((noinline)) void run{number}"
        f"({result} f({', '.join(parameters)}), const char *name) {{\n"
        f"  state = checksum = 0x9e3779b97f4a7c15;\n"
        f"  for (int round = 0; round < ROUNDS; round++) {{ {' '.join(lines)} }}\n"
        f'  printf("%s %llx\\n", name, checksum);\n}}\n'
    )


def write_sources(intrinsics: list[Intrinsic], folder: Path) -> None:
    wrappers, driver, calls = ["#include <arm_neon.h>\n"], ['#include "neon_driver.h"\n'], []
    numbers: dict[tuple[str, tuple[str, ...]], int] = defaultdict(lambda: len(numbers))
    for each in intrinsics:
        names = [f"a{i}" for i in range(len(each.parameters))]
        parameters = ", ".join(map(" ".join, zip(each.parameters, names)))
        for constant in [str(n) for n in each.constants] if each.takes_constant else [""]:
            name = f"call_{each.name}_{constant}"
            arguments = ", ".join([*names, constant] if constant else names)
            head = f"{each.result} {name}({parameters})"
            wrappers.append(f"{head} {{ return {each.name}({arguments}); }}\n")
            driver.append(f"{head};\n")
            calls.append(f'  run{numbers[each.result, each.parameters]}({name}, "{name}");\n')
    driver += [runner(number, *signature) for signature, number in numbers.items()]
    (folder / "wrappers.c").write_text("".join(wrappers))
    (folder / "driver.c").write_text("".join([*driver, "int main(void) {\n", *calls, "}\n"]))


def compile_with(compiler: list[str], source: Path, target: Path) -> Path:
    step("compile", [*compiler, "-w", "-I", Path(__file__).parent, "-c", source, "-o", target],
         seconds=300)
    return target


def output_of(objects: list[Path], scratch: Path) -> list[str]:
    step("link", ARM.link(objects, scratch / "program"))
    return step("run", [ARM.qemu, scratch / "program"]).decode().splitlines()


def main(folder: Path) -> int:
    intrinsics = listed_by_gcc(folder)
    write_sources(intrinsics, folder)
    gcc = {name: folder / f"{name}.o" for name in ("wrappers", "driver")}

    def compile_by_gcc(name: str, _: Path) -> None:
        compile_with([*ARM.gcc, "-O1"], folder / f"{name}.c", gcc[name])

    for _, outcome in in_parallel(compile_by_gcc, gcc):
        if isinstance(outcome, Failure):
            raise outcome
    expected = output_of(list(gcc.values()), folder)

    def check(job: tuple[str, str], scratch: Path) -> None:
        name, flags = job
        dagcc = [str(DAGCC), "--verify", *flags.split()]
        source = folder / f"{name}.c"
        ours = compile_with(dagcc, source, scratch / "ours.o")
        printed = output_of(list((gcc | {name: ours}).values()), scratch)
        if wrong := [a.split()[0] for a, b in zip(expected, printed, strict=True) if a != b]:
            raise Failure(f"{len(wrong)} results are not GCC's: {' '.join(wrong[:40])}")
        if job == ("wrappers", "-O2"):
            step("writing IR", [*dagcc, "-w", "-emit-ir", source, "-o", "a.ll"], scratch)
            step("opt", ["opt-19", "-passes=verify", "-disable-output", "a.ll"], scratch)
            step("reading IR", [DAGCC, "-c", "a.ll", "-o", ours], scratch)
            if output_of([ours, gcc["driver"]], scratch) != expected:
                raise Failure("the results change when the IR is written and read")

    print(len(intrinsics), "intrinsics")
    return check_all(check, [(name, level) for name in gcc for level in ("-O0", "-O2")])


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
