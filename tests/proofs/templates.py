"""Makes IR functions from templates such as `(lshr (shl x S) S)`, filling in what they leave open.

  x y z        integers of the template's width, unless written `x:32`
  c d, p q     truth values, pointers
  A B C        any constants, edge values mostly
  S T, P, W    shift amounts, a power of two, the width
  W-S          arithmetic on those
  add|sub      either one, the same throughout; `icmp` takes any predicate, or those in `icmp.eq|ne`
  add.nsw      has this flag, and any others by chance
  zext:32      a cast to that width

Equal subexpressions are one instruction.
"""

import random
import re

from proofs.semantics import CASTS, EXTREMA

Tree = str | tuple["Tree", ...]

FLAGS = {"nuw": "add sub mul shl", "nsw": "add sub mul shl", "exact": "lshr ashr udiv sdiv"}
PREDICATES = "eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge"
INTRINSICS = (*EXTREMA, "abs", "bswap", "fshl", "fshr")
ARGUMENT_TYPES = {"c": "i1", "d": "i1", "p": "ptr", "q": "ptr"}


def parse(template: str) -> Tree:
    stack: list[list[Tree]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", template):
        if token == "(":
            stack.append([])
        else:
            finished = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(finished)
    return stack[0][0]


def is_argument(tree: Tree) -> bool:
    return isinstance(tree, str) and tree[0].islower()


class Instance:
    def __init__(self, width: int, rng: random.Random) -> None:
        self.type, self.rng = f"i{width}", rng
        sign = 1 << width - 1
        edges = [0, 1, 2, 3, -1, -2, sign, sign - 1, sign + 1, 15, 16]
        self.constants = {"W": width, "P": 1 << rng.randrange(width)}
        for name in "ABC":
            self.constants[name] = rng.choice([*edges, *(rng.getrandbits(width) for _ in range(6))])
        for name in "ST":
            self.constants[name] = rng.randrange(width)
        self.choices: dict[str, str] = {}
        self.arguments: dict[str, str] = {}
        self.built: dict[Tree, tuple[str, str]] = {}
        self.lines: list[str] = []

    def function(self, name: str, tree: Tree) -> str:
        result_type, result = self.value(tree, self.type)
        parameters = ", ".join(f"{type_} %{arg}" for arg, type_ in self.arguments.items())
        lines = [*self.lines, f"ret {result_type} {result}"]
        body = "".join(f"  {line}\n" for line in lines)
        return f"define {result_type} @{name}({parameters}) {{\n{body}}}\n"

    def choose(self, alternatives: str) -> str:
        return self.choices.setdefault(alternatives, self.rng.choice(alternatives.split("|")))

    def value(self, tree: Tree, constant_type: str) -> tuple[str, str]:
        """The type and the spelling."""
        if isinstance(tree, tuple):
            if tree not in self.built:
                self.built[tree] = self.instruction(tree)
            return self.built[tree]
        if is_argument(tree):
            name, _, width = tree.partition(":")
            type_ = f"i{width}" if width else ARGUMENT_TYPES.get(name, self.type)
            return self.arguments.setdefault(name, type_), f"%{name}"
        if constant_type == "ptr":
            return "ptr", "null"
        bits = eval(tree, {"__builtins__": {}}, self.constants) % (1 << int(constant_type[1:]))
        return constant_type, str(bits)

    def operands(self, op: str, trees: tuple[Tree, ...]) -> list[tuple[str, str]]:
        """A constant takes the type of the operands beside it."""
        peers = trees[1:] if op in ("select", "ptradd") else trees
        typed = [t for t in peers if isinstance(t, tuple) or is_argument(t)]
        shared = self.value(typed[0], self.type)[0] if typed else self.type
        return [self.value(tree, shared) for tree in trees]

    def instruction(self, tree: tuple[Tree, ...]) -> tuple[str, str]:
        head, _, target = str(tree[0]).partition(":")
        alternatives, _, suffix = head.partition(".")
        op = self.choose(alternatives)
        operands = self.operands(op, tree[1:])
        type_ = operands[0][0]
        typed = ", ".join(" ".join(operand) for operand in operands)
        pair = f"{type_} {operands[0][1]}, {operands[-1][1]}"
        if op in CASTS:
            type_ = f"i{target}" if target else "ptr" if op == "inttoptr" else self.type
            text = f"{op} {typed} to {type_}"
        elif op in INTRINSICS:
            text = f"call {type_} @llvm.{op}.{type_}({typed}{', i1 false' * (op == 'abs')})"
        elif op == "icmp":
            type_, text = "i1", f"icmp {self.rng.choice((suffix or PREDICATES).split('|'))} {pair}"
        elif op == "select":
            type_, text = operands[1][0], f"select {typed}"
        elif op == "load":
            type_, text = self.type, f"load {self.type}, {typed}"
        elif op == "ptradd":
            text = f"getelementptr i8, {typed}"
        else:
            possible = [flag for flag, ops in FLAGS.items() if op in ops.split()]
            flags = [flag for flag in possible if flag == suffix or self.rng.random() < 0.3]
            text = " ".join([op, *flags, pair])
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return type_, f"%v{len(self.lines) - 1}"
