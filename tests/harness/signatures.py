"""Random function signatures, as a caller and a callee that check every value passed between them.

Compiled by different compilers, the two agree only if both follow the same calling convention.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    spelling: str
    bits: int
    is_signed: bool = True

    def literal(self, rng: random.Random) -> str:
        real = f"{rng.randint(-(2**20), 2**20) / 8}"
        if self.spelling in ("float", "double"):
            return real
        if self.spelling == "long double":
            return f"({real}L / 3)"
        if self.spelling.startswith("_Complex"):
            return f"({rng.randint(-100, 100)} + {rng.randint(1, 100)}i)"
        if self.bits == 128:
            return f"((unsigned __int128){rng.getrandbits(63)} << 64 | {rng.getrandbits(64)}ULL)"
        if self.spelling == "void *":
            return f"(void *){rng.getrandbits(31)}UL"
        if not self.is_signed:
            return f"{rng.getrandbits(self.bits)}ULL"
        limit = 2 ** (self.bits - 1) - 1
        return f"{rng.randint(-limit, limit)}LL"


FLOAT, DOUBLE, INT = Scalar("float", 32), Scalar("double", 64), Scalar("int", 32)
INTEGERS = [
    Scalar(f"{sign} {name}", bits, sign == "signed")
    for name, bits in (("char", 8), ("short", 16), ("int", 32), ("long", 32), ("long long", 64))
    for sign in ("signed", "unsigned")
]
SCALARS = [*INTEGERS, Scalar("_Bool", 1, False), Scalar("void *", 32), *[FLOAT, DOUBLE] * 4]
UNUSUAL = [Scalar("long double", 64)] + [
    Scalar(f"_Complex {part}", 64) for part in ("float", "double", "long double", "short", "long")
]
INT128 = Scalar("__int128", 128)
BYTE, SHORT, LONG_LONG = INTEGERS[1], INTEGERS[2], INTEGERS[8]
# Elements and lane counts: the vectors of 8 and 16 bytes, which have registers, then the odd ones.
VECTORS = [(FLOAT, 2), (FLOAT, 4), (INT, 2), (INT, 4), (BYTE, 8), (SHORT, 8), (DOUBLE, 2)]
VECTORS += [(LONG_LONG, 1), (DOUBLE, 1), (FLOAT, 1), (INT, 1), (BYTE, 1), (SHORT, 2), (FLOAT, 8)]


@dataclass(frozen=True)
class Type:
    name: str
    leaves: list[tuple[str, Scalar]]  # The way to each scalar within it, as `.m0[1]`.
    survives_promotion: bool = True


def scalar_type(scalar: Scalar) -> Type:
    return Type(scalar.spelling, [("", scalar)], scalar.bits >= 32 and scalar != FLOAT)


class Types:
    """Invents types, and keeps their definitions."""

    def __init__(self, rng: random.Random, target: str) -> None:
        self.rng = rng
        self.has_vectors = target != "sunway"  # The Alpha GCC has none of Sunway's.
        self.unusual = UNUSUAL + ([INT128] * 2 if target != "armv7" else [])
        self.flattens_pairs = target == "riscv64"
        self.definitions: list[str] = []

    def define(self, before: str, leaves: list[tuple[str, Scalar]], after: str = "") -> Type:
        name = f"t{len(self.definitions)}"
        self.definitions.append(f"typedef {before} {name}{after};")
        return Type(name, leaves)

    def alignment(self, chance: float) -> str:
        """Now and then an attribute for a member or for a whole struct."""
        if self.rng.random() >= chance:
            return ""
        choices = ["packed", "packed", "aligned(8)", "aligned(16)", "packed, aligned(4)"]
        return f" __attribute__(({self.rng.choice(choices)}))"

    def no_width(self) -> str:
        """Now and then a member that takes no room."""
        if self.rng.random() >= 0.06:
            return ""
        return self.rng.choice([" int : 0;", " char : 0;", " long long : 0;", " struct {};"])

    def define_record(self, keyword: str, body: str, leaves: list[tuple[str, Scalar]]) -> Type:
        limit = self.rng.choice([1, 2, 4, 8]) if self.rng.random() < 0.15 else ""
        self.definitions.append(f"#pragma pack({limit})")
        return self.define(f"{keyword}{self.alignment(0.25)} {{{body} }}", leaves)

    def any(self, depth: int = 0) -> Type:
        kinds: list[Callable[[int], Type]] = [self.scalar] * (6 + 10 * depth)
        kinds += [self.mixed, self.mixed, self.homogeneous, self.homogeneous]
        kinds += [self.union, self.bit_fields, self.byte_array]
        kinds += [self.atomic] if depth == 0 else []  # Packing would misalign it.
        kinds += [self.unusual_scalar] * 3
        kinds += [self.empty] if self.rng.random() < 0.3 else []
        kinds += [self.vector, self.vector] if self.has_vectors else []
        kinds += [self.pair] * 8 if self.flattens_pairs else []
        return self.rng.choice(kinds if depth < 2 else [self.scalar])(depth)

    def scalar(self, _depth: int) -> Type:
        return scalar_type(self.rng.choice(SCALARS))

    def unusual_scalar(self, _depth: int) -> Type:
        return scalar_type(self.rng.choice(self.unusual))

    def atomic(self, _depth: int) -> Type:
        """A struct with an atomic member, which may be more aligned than a plain one."""
        held = self.rng.choice([*SCALARS, *self.unusual])
        body = f"struct {{ char m0; _Atomic({held.spelling}) m1; }}"
        self.definitions.append("#pragma pack()")
        return self.define(body, [(".m0", Scalar("char", 7, False)), (".m1", held)])

    def vector(self, _depth: int) -> Type:
        element, count = self.rng.choice(VECTORS)
        attribute = f" __attribute__((vector_size({element.bits * count // 8})))"
        return self.define(element.spelling, [(f"[{i}]", element) for i in range(count)], attribute)

    def record(self, keyword: str, members: list[tuple[Type, int]]) -> Type:
        """Each member has an array length, or 0. Only the last member of a union is used."""
        body = self.no_width()
        leaves: list[tuple[str, Scalar]] = []
        for i, (member, length) in enumerate(members):
            bounds = f"[{length}]" if length else ""
            body += f" {member.name} m{i}{bounds}{self.alignment(0.08)};{self.no_width()}"
            elements = [f".m{i}[{j}]" for j in range(length)] or [f".m{i}"]
            own = [(element + way, leaf) for element in elements for way, leaf in member.leaves]
            leaves = own if keyword == "union" else leaves + own
        return self.define_record(keyword, body, leaves)

    def members(self, depth: int) -> list[tuple[Type, int]]:
        count = self.rng.randint(1, 4)
        return [(self.any(depth + 1), self.rng.choice([0, 0, 0, 1, 2, 3])) for _ in range(count)]

    def mixed(self, depth: int) -> Type:
        return self.record("struct", self.members(depth))

    def empty(self, _depth: int) -> Type:
        member = self.rng.choice(["", " long long : 0;", " float none[0];", " double none[0];"])
        return self.define_record("struct", member, [])

    def union(self, depth: int) -> Type:
        return self.record("union", self.members(depth))

    def homogeneous(self, depth: int) -> Type:
        """Like members, on both sides of the limit of four that ARM passes in registers."""
        element = scalar_type(self.rng.choice([FLOAT, DOUBLE] * 3 + UNUSUAL[:3]))
        if self.has_vectors and self.rng.random() < 0.3:
            element = self.vector(depth)
        if self.rng.random() < 0.3:
            element = self.record("struct", [(element, self.rng.choice([0, 2]))])
        members = [(element, self.rng.choice([0, 0, 2])) for _ in range(self.rng.randint(1, 3))]
        return self.record(self.rng.choice(["struct"] * 4 + ["union"]), members)

    def pair(self, depth: int) -> Type:
        """A float beside one other scalar, which RISC-V may pass in two kinds of register."""
        members = [scalar_type(self.rng.choice([FLOAT, DOUBLE]))]
        members += [self.rng.choice([self.scalar] * 3 + [self.bit_fields, self.empty])(depth)]
        self.rng.shuffle(members)
        return self.record("struct", [(member, self.rng.choice([0, 0, 1])) for member in members])

    def byte_array(self, _depth: int) -> Type:
        """Odd sizes, and large ones. The ends and a few bytes between them are checked."""
        length = self.rng.choice([1, 2, 3, 5, 7, 9, 15, 17, 33, 47, 49, 130, 600])
        checked = sorted({0, length - 1, *(self.rng.randrange(length) for _ in range(4))})
        leaves = [(f".bytes[{i}]", BYTE) for i in checked]
        return self.define(f"struct {{ unsigned char bytes[{length}]; }}", leaves)

    def bit_fields(self, _depth: int) -> Type:
        body = ""
        leaves = []
        for i in range(self.rng.randint(1, 5)):
            base = self.rng.choice(INTEGERS)
            width = self.rng.randint(1, base.bits)
            body += f" {base.spelling} m{i} : {width}{self.alignment(0.08)};"
            leaves.append((f".m{i}", Scalar(base.spelling, width, base.is_signed)))
            if self.rng.random() < 0.2:
                body += f" {base.spelling} : {self.rng.choice([0, 3])};"
        return self.define_record("struct", body, leaves)


class Value:
    """A variable of some type, and what each of its scalars must hold."""

    def __init__(self, name: str, kind: Type, rng: random.Random) -> None:
        self.name = name
        self.kind = kind
        self.parts = [(name + way, leaf.literal(rng)) for way, leaf in kind.leaves]

    @property
    def declaration(self) -> str:
        return f"{self.kind.name} {self.name}"

    def build(self) -> Iterator[str]:
        yield f"{self.declaration};"
        yield from (f"{part} = {literal};" for part, literal in self.parts)

    def check(self) -> Iterator[str]:
        yield from (f"CHECK({part} == {literal});" for part, literal in self.parts)


PRELUDE = """\
#include <stdarg.h>
void wrong(const char *function, const char *condition);
void use_registers(void);
#define CHECK(condition) if (!(condition)) wrong(__func__, #condition)
"""

# Values that live across a call are best kept in the registers that the callee must preserve.
CALLER_PRELUDE = """\
int dprintf(int, const char *, ...);
static int faults;
void wrong(const char *function, const char *condition) {
  faults += dprintf(2, "error in %s: %s\\n", function, condition) > 0;
}
volatile long whole = 7;
volatile double real = 0.5;
void use_registers(void) { whole = 7; }
"""
KEEP = "long k0 = whole, k1 = whole, k2 = whole; double k3 = real, k4 = real, k5 = real;"
KEPT = "CHECK(k0 == 7 && k1 == 7 && k2 == 7 && k3 == 0.5 && k4 == 0.5 && k5 == 0.5);"


def function(head: str, body: list[str]) -> str:
    return "".join([f"{head} {{\n", *(f"  {line}\n" for line in body), "}\n"])


def call_pair(name: str, types: Types) -> tuple[str, str]:
    """A function that calls `name`, and `name` itself."""
    rng = types.rng
    # A run of one kind exhausts its registers, which is where conventions are intricate.
    favourite = types.any()
    kinds = [favourite if rng.random() < 0.3 else types.any() for _ in range(rng.randint(1, 12))]
    arguments = [Value(f"a{i}", kind, rng) for i, kind in enumerate(kinds)]
    result = Value("result", types.any(), rng)

    named, unnamed = arguments, []
    is_variadic = rng.random() < 0.3
    if is_variadic:
        split = rng.randrange(len(arguments))
        # The Alpha GCC crashes on a named complex parameter before `...`, or reads the wrong slots.
        named = [v for v in arguments[:split] if types.has_vectors or "_Complex" not in v.kind.name]
        named += [Value("last", scalar_type(rng.choice([INT, DOUBLE])), rng)]
        unnamed = [value for value in arguments[split:] if value.kind.survives_promotion]
        # GCC's callers align an empty argument, and its `va_arg` does not.
        unnamed = [value for value in unnamed if value.parts]
    parameters = [value.declaration for value in named] + (["..."] if is_variadic else [])
    head = f"{result.kind.name} {name}({', '.join(parameters)})"

    passed = named + unnamed
    caller = [line for value in passed for line in value.build()]
    caller += [KEEP, f"{result.declaration} = {name}({', '.join(v.name for v in passed)});", KEPT]
    caller += result.check()

    callee = ["use_registers();"] if rng.random() < 0.5 else []
    if is_variadic:
        callee += ["va_list rest;", "va_start(rest, last);"]
        callee += [f"{value.declaration} = va_arg(rest, {value.kind.name});" for value in unnamed]
        callee += ["va_end(rest);"]
    callee += [line for value in passed for line in value.check()]
    callee += [*result.build(), "return result;"]
    return f"{head};\n" + function(f"void call_{name}(void)", caller), function(head, callee)


def generate(seed: int, count: int, target: str) -> dict[str, str]:
    """The text of `caller.c` and `callee.c`. The program exits with 0 if all is well."""
    types = Types(random.Random(seed), target)
    callers, callees = zip(*(call_pair(f"f{i}", types) for i in range(count)))
    header = PRELUDE + "".join(f"{definition}\n" for definition in types.definitions)
    calls = [f"call_f{i}();" for i in range(count)]
    main = function("int main(void)", [*calls, "return faults != 0;"])
    return {
        "caller.c": "".join([header, CALLER_PRELUDE, *callers, main]),
        "callee.c": "".join([header, *callees]),
    }
