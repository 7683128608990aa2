"""Has Z3 prove that the DAG combiner keeps the meaning of generated functions.

Each rule's templates are compiled with the IR's own peepholes off. The dumps of the DAG before and
after a run of the combiner become SMT-LIB terms, which must return the same values. Last, the
prover must reject a rewrite that is broken.
"""

import argparse
import random
import re
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness.steps import Failure, check_all, step
from harness.toolchains import DAGCC, PEERS, ROOT
from proofs.semantics import (OPERATORS, Value, any_of, are_satisfiable, cast, compare, extended,
                              number)
from proofs.templates import Instance, parse

TEMPLATES = Path(__file__).with_name("dag_rules.txt")
RULE_TABLES = ROOT / "src" / "dag" / "combine"
INSTANCES = 24
# Each run of the combiner, after the phase that precedes it.
PHASES = {"dag-build": "dag-combine", "dag-legalize-types": "dag-combine-types"}
FLAGS = ["-O1", "-fno-combine", "-fno-sccp", "-fno-bdce", "-fno-gvn", "--verify", "-S", "-o", "-"]
NODE = re.compile(r"  (t\d+): (\S+) = (\w+)(?:<(.*)>)? ?(.*)")
BROKEN = [
    """  t1: i32 = register<%0>
  t2: i32 = constant<2>
  t3: i32 = SHIFT t1, t2
  t4: chain = return t0, t3""".replace("SHIFT", shift)
    for shift in ("ashr", "lshr")
]


def low_bits(value: Value, width: int) -> Value:
    return cast(value, width, False)


def high_half(bits: str, width: int) -> Value:
    return Value(f"((_ extract {2 * width - 1} {width}) {bits})", width)


def joined(low: Value, high: Value) -> str:
    return f"(concat {high.bits} {low.bits})"


@dataclass
class Dag:
    """Translates one dump. Registers and memory have the same names in every dump."""

    text: str
    prefix: str
    inputs: dict[str, int] = field(default_factory=dict)
    definitions: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, types, op, payload, uses in NODE.findall(self.text):
            operands = [self.values[use] for use in uses.split(", ") if use in self.values]
            if op == "return":
                self.returned = operands
            elif op != "entry":
                width = int(types.split(",")[0][1:])
                for i, value in enumerate(self.evaluate(name, op, payload, width, operands)):
                    self.define(f"{name}.{i}" if i else name, value)

    def define(self, name: str, value: Value) -> None:
        term = f"{self.prefix}.{name}"
        self.definitions.append(f"(define-fun {term} () (_ BitVec {value.width}) {value.bits})")
        self.values[name] = Value(term, value.width)

    def unknown(self, name: str, width: int) -> Value:
        self.inputs[name] = width
        return Value(name, width)

    def evaluate(
        self, name: str, op: str, payload: str, width: int, operands: list[Value]
    ) -> list[Value]:
        if op in ("add_wide", "sub_wide"):
            both = f"({OPERATORS[op[:3]]} {joined(*operands[:2])} {joined(*operands[2:])})"
            return [low_bits(Value(both, 2 * width), width), high_half(both, width)]
        if not operands:
            if op == "constant":
                return [Value(number(int(payload, 0), width), width)]
            return [self.unknown(f"r{payload[1:]}" if op == "register" else name, width)]
        if len(operands) == 1:
            return [self.unary(name, op, payload, width, operands[0])]
        if op == "select":
            test, if_true, if_false = operands
            is_false = f"(= {test.bits} {number(0, test.width)})"
            return [Value(f"(ite {is_false} {if_false.bits} {if_true.bits})", width)]
        if op == "setcc":
            return [cast(compare(payload, *operands), width, False)]
        return [Value(self.binary(op, width, *operands), width)]

    def unary(self, name: str, op: str, payload: str, width: int, operand: Value) -> Value:
        if op == "load":
            # A template loads through one pointer only, so one word stands for all of memory.
            size = int(payload.split(",")[0].rpartition("i")[2])
            return cast(low_bits(self.unknown("memory", 64), size), width, "sext" in payload)
        if op in ("sext_in_reg", "assert_sext", "assert_zext"):
            result = cast(low_bits(operand, int(payload)), width, "sext" in op)
            if op.startswith("assert"):
                self.assumptions.append(f"(= {result.bits} {operand.bits})")
            return result
        if op == "any_ext":
            return Value(joined(operand, self.unknown(name, width - operand.width)), width)
        if op == "half":
            return high_half(operand.bits, width) if payload == "1" else low_bits(operand, width)
        if op in ("trunc", "zext", "sext"):
            return cast(operand, width, op == "sext")
        raise Failure(f"no meaning is known for {op}")

    def binary(self, op: str, width: int, left: Value, right: Value) -> str:
        a, b = left.bits, right.bits
        if op == "join":
            return joined(left, right)
        if op.startswith("mul_high"):
            wide = [extended(each, width, op.endswith("s")) for each in (a, b)]
            return high_half(f"(bvmul {' '.join(wide)})", width).bits
        if op == "rotr":
            return f"(ext_rotate_right {a} {b})"
        if op in ("shl", "lshr", "ashr"):
            self.assumptions.append(f"(bvult {b} {number(width, width)})")
        if op in ("sdiv", "srem"):
            least, minus_one = number(1 << width - 1, width), number(-1, width)
            self.assumptions.append(f"(not (and (= {a} {least}) (= {b} {minus_one})))")
        if op not in OPERATORS:
            raise Failure(f"no meaning is known for {op}")
        return f"({OPERATORS[op]} {a} {b})"


def counterexample_query(before: str, after: str) -> list[str]:
    """Satisfiable if `after` returns something else, or is undefined, where `before` is defined."""
    old, new = Dag(before, "old"), Dag(after, "new")
    inputs = old.inputs | new.inputs
    faults = [f"(not {each})" for each in new.assumptions]
    faults += [f"(distinct {a.bits} {b.bits})" for a, b in zip(old.returned, new.returned)]
    return [
        *(f"(declare-const {name} (_ BitVec {width}))" for name, width in inputs.items()),
        *old.definitions,
        *new.definitions,
        *(f"(assert {each})" for each in old.assumptions),
        f"(assert {any_of(*faults)})",
    ]


def rewrites_on(target: str, source: Path) -> list[tuple[str, str]]:
    """The dumps before and after each run of the combiner."""
    dumps = source.with_name("dumps")
    wanted = [f"--dump={phase}" for pair in PHASES.items() for phase in pair]
    step("dagcc", [DAGCC, f"--target={target}", *FLAGS, *wanted, source], errors_to=dumps)
    found = re.findall(r"\*\*\* .*, after (\S+) \*\*\*\n([^*]*)", dumps.read_text())
    return [(old, new) for (phase, old), (_, new) in zip(found, found[1:]) if phase in PHASES]


def prove(seed: int, line: str, scratch: Path) -> None:
    rule, width, template = line.split(maxsplit=2)
    rng = random.Random(f"{seed} {line}")
    # A narrow result is extended, or the upper bits of its register would be anyone's guess.
    tree = parse(template if int(width) >= 32 else f"(zext:32 {template})")
    distinct = {Instance(int(width), rng).function("NAME", tree): None for _ in range(INSTANCES)}
    source = scratch / "before.ll"
    source.write_text("".join(text.replace("NAME", f"f{i}") for i, text in enumerate(distinct)))
    pairs = [pair for target in PEERS for pair in rewrites_on(target, source)]
    changed = [(before, after) for before, after in pairs if before != after]
    if not any(f"; {rule}:" in after for _, after in changed):
        raise Failure("the rule never fired")
    verdicts = are_satisfiable([counterexample_query(*pair) for pair in changed])
    for (before, after), is_wrong in zip(changed, verdicts):
        if is_wrong:
            raise Failure(f"this\n{before}\nbecame\n{after}")


def reject(_slip: str, _scratch: Path) -> None:
    if are_satisfiable([counterexample_query(*BROKEN)]) != [True]:
        raise Failure("the prover accepted it")


def has_template(lines: list[str], rule: str, _scratch: Path) -> None:
    if not any(line.startswith(f"{rule} ") for line in lines):
        raise Failure(f"this rule is not in {TEMPLATES.name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    lines = [line for line in TEMPLATES.read_text().splitlines() if not line.startswith("#")]
    tables = "".join(path.read_text() for path in RULE_TABLES.glob("*.cpp"))
    rules = sorted(set(re.findall(r'\{"([a-z-]+)", (?:kAlways|Stage::)', tables)))
    return max(
        check_all(partial(prove, options.seed), lines),
        check_all(reject, ["a logical shift for an arithmetic one"]),
        check_all(partial(has_template, lines), rules),
    )


if __name__ == "__main__":
    sys.exit(main())
