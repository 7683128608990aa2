"""For each name in `dagcc --print-support`, small compilations that may show its effect."""

import re
import shlex
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Probe:
    arguments: list[str]
    source: str
    added: list[str] = field(default_factory=list)  # The name as a flag,
    text: str = ""  # or as what stands for `@@` in the source.


# Something for every option to act on. `@@` marks where a function's attributes go.
PROGRAM = """\
#include <stddef.h>
#ifdef WANTS_HEADER
#include "own.h"
#endif
#ifdef WRONG
int one = wrong, two = also_wrong;
#endif
#ifdef UNDECLARED
int calls(void) { return undeclared(); }
#endif
#ifdef MORE
#include "made-later.h"
#endif
#ifdef OTHERS
_Thread_local int own;
enum { only } one_of;
const char *file = __FILE__;
int other();
int buffered(int *p) { char few[4]; int unset; *p = 1, *p = 2; return other(few, &unset) + own; }
#endif
int hook(void) { return 1; }
double sqrt(double);
int printf(const char *, ...), other(void), tentative, small = 1, empty[0];
const char *trigraph = "??=";
int macros[] = {__STDC_HOSTED__, sizeof 1.0, (char)-1 < 0};
#ifndef QUIET
int several = 'ab';
#endif
extern __inline int inlined(void) { return other(); }
@@ double all(int *i, float *f, char *bytes, unsigned n, double x, long *odd) {
  *i = 1, *f = 2, small = *i + 1 > *i;
  printf("line\\n");
  for (unsigned k = 0; k < n; k++) bytes[k] = 0;
  for (unsigned k = 0; k < n; k++) i[k] += 1;
  *(long *)(bytes + 1) = n + 1 > n ? (int)n + 1 > (int)n : 0;
  small = 3;
  if (n & 4) x += 1;
  small = inlined() + hook();
  x = sqrt(x * x - 1.0 / 3) / 3;
  return n ? all(i, f, bytes, n - 1, x, odd) : x;
}
int main(void) { return inlined(); }
"""
LISTING = "-S in.c -o -"
IR = "-O2 -emit-ir in.c -o -"

# The commands to which a flag is added. Its opposite is tried ahead of it too.
FLAG_SETTINGS = [
    f"-O2 {LISTING}", IR, "-v in.c", "-MD -MF - -S in.c", "-DWRONG -fsyntax-only in.c",
    "-DWANTS_HEADER -E in.c", "-O2 -mno-simd " + LISTING, f"--target=sunway -O2 {LISTING}",
    f"-O2 -fPIC {LISTING}", f"-O2 -g -ffreestanding {LISTING}", "-O2 -S in.c other.c",
    "-O2 -S in.c other.c -flto", f"-O2 -fwrapv -ffp-contract=off -fno-vectorize {IR}",
    "-O2 -fsigned-char -fdiagnostics-color " + LISTING, f"-O2 -ffast-math -funwind-tables {IR}",
    "-E in.c -Dsmall=big", "-c in.c", "-DWANTS_HEADER -Iinclude -M in.c",
    "-DUNDECLARED -fsyntax-only in.c", "-DMORE -M in.c", f"-DOTHERS -g -O2 -fPIC {LISTING}",
    f"-DOTHERS -fstack-protector -ftrivial-auto-var-init=zero {LISTING}",
    f"-fprofile-generate {IR}", f"-fprofile-generate -pthread {IR}",
]
FLAG_VALUES = {
    "-o": "out", "-x": "c -E in.c", "-D": "small=big", "-U": "small", "-I": "include",
    "-iquote": "include", "-isystem": "include", "-idirafter": "include",
    "-include": "include/own.h", "-MF": "rule", "-MT": "goal", "-MQ": "goal", "-std=": "c99",
    "-fno-builtin-": "printf", "-fvisibility=": "hidden", "-O": "0", "-fno-": "inline",
    "-fno-pattern=": "add", "-flto=": "auto", "-Rpass=": "inline", "-Rpass-missed=": "inline",
    "-W": "error", "-fmax-errors=": "1", "-ferror-limit=": "1", "-Wa,": "-g", "-l": "m",
    "-L": "include", "-Wl,": "-s", "-Xlinker": "-s", "-Wp,": "-Dsmall=big", "--std=": "c99",
    "-ffile-prefix-map=": "in=out", "-fmacro-prefix-map=": "in=out",
    "-fdebug-prefix-map=": "in=out", "-ftls-model=": "local-exec",
    "--param": "ssp-buffer-size=4", "--param=": "ssp-buffer-size=4",
}

# `@@` stands for the attribute, and after a bar come its arguments and any flags.
ATTRIBUTE_USES = {
    "noinline noipa always_inline noreturn _Noreturn returns_twice cold const pure weak used "
    "externally_visible deprecated unavailable warn_unused_result nodiscard":
        "@@ int f(void); void g(void) { f(); }",
    "packed aligned": "struct @@ s { char a; int b; } v;",
    "may_alias": "typedef int @@ t; int f(t *p) { return *p; }",
    "transparent_union": "union @@ u { int *p; }; void f(union u); void g(int *p) { f(p); }",
    "gnu_inline": "@@ inline void f(void) {}",
    "unused maybe_unused": "@@ static int v;",
    "nocommon common": "@@ int v;",
    "nothrow": "@@ void f(void); void end(int *); "
               "void g(void) { int v __attribute__((cleanup(end))); f(); }",
    "uninitialized": "void f(int *); void g(void) { @@ int v; f(&v); }",
    "vector_size(16) mode(HI) visibility(\"hidden\")": "int v @@ = {1};",
    "format(printf,1,2)": '@@ void f(const char *, ...); void g(void) { f("%d"); }',
    "format_arg(1)": '@@ char *t(const char *); int printf(const char *, ...); '
                     'void g(void) { printf(t("a")); }',
    'optimize("O0") error("no") warning("no")': "@@ int f(int x) { return x; }",
}
PRAGMA_USES = {
    "pack": ("(1)", "@@\nstruct { char a; int b; } v;"),
    "GCC.diagnostic": ('ignored "-Wunused"', "@@\nstatic int v;"),
    "clang.diagnostic": ('ignored "-Wunused"', "@@\nstatic int v;"),
    "GCC.visibility": ("push(hidden)", "@@\nint v;"),
    "GCC.optimize": ('("O0")', "@@\nvoid f(void) {}"),
    "GCC.push_options": ("", "@@\n#pragma GCC pop_options\nint v;"),
    "GCC.pop_options": ("", "@@\nint v;"),
    "GCC.reset_options": ("", '#pragma GCC optimize("O0")\n@@\nvoid f(void) {}'),
    "STDC.FP_CONTRACT": ("OFF", "@@\ndouble f(double x) { return x * x; }"),
    "dagcc.intrinsics": ("", "typedef signed char int8x8_t __attribute__((vector_size(8)));\n@@\n"
                             "int8x8_t f(int8x8_t x) { return vneg_s8(x); }"),
    "STDC.FENV_ACCESS": ("ON", "@@\ndouble f(double x) { return x * x; }"),
}
BUILTIN_HINTS = {
    "expect": "(x, 1)", "expect_with_probability": "(x, 1, 0.5)", "prefetch": "(&x)",
    "assume": "(x)", "assume_aligned": "(&x, 4)",
}

# Where in a function's text each IR attribute may stand, with any operands that it needs.
IR_PLACES = {
    "nnan ninf nsz arcp afn reassoc":
        "define float @f(float %x) {\n%y = fneg @@ float %x\nret float %y\n}",
    "disjoint nneg nusw": "define i8 @f(i8 %x) {\n%y = or @@ i8 %x, 1\nret i8 %y\n}",
    "dso_local dso_preemptable hidden protected ccc arm_aapcs_vfpcc": "declare @@ void @f()",
    "fastcc coldcc": "define internal @@ void @f() {\nret void\n}",
    "signext zeroext alignstack(8)": "declare void @f(i8 @@)",
    "noalias byval(i8) sret(i8) noundef nonnull nocapture writable dead_on_unwind returned immarg "
    "range nofpclass allocptr allocalign dereferenceable dereferenceable_or_null initializes "
    "elementtype": "declare void @f(ptr @@)",
    "thread_local": "@v = @@ global i8 0",
    "willreturn": "declare void @f() memory(none) @@",
    'memory(none) "target-features"="+strict-align" "frame-pointer"="all" '
    '"disable-tail-calls"="true" "dagcc-disabled-passes"="gvn" "noipa"': "declare void @f() @@",
}


def spelled(name: str, uses: dict[str, str]) -> tuple[str, str] | None:
    """The name with its arguments, and the text that it goes in."""
    for names, source in uses.items():
        for spelling in names.split():
            if re.match(rf'"?{re.escape(name)}("|\(|$)', spelling):
                return spelling, source
    return None


def opposite_of(flag: str) -> str:
    return flag.replace("no-", "", 1) if flag[2:].startswith("no-") else f"{flag[:2]}no-{flag[2:]}"


def flag_probes(name: str, is_inert: bool) -> list[Probe]:
    flag = name.rstrip("*_")
    value = FLAG_VALUES.get(flag, "X") if name != flag else ""
    added = shlex.split(flag + (" " if flag == "--param" else "") + value)
    ahead: list[list[str]] = [[]]
    if flag[1] in "fm" and not is_inert:
        ahead.append([opposite_of(flag)])
    return [Probe([*shlex.split(setting), *first], PROGRAM, added)
            for setting in FLAG_SETTINGS for first in ahead]


def attribute_probes(name: str, is_inert: bool) -> list[Probe]:
    spelling, source = spelled(name, ATTRIBUTE_USES) or (name, "@@ int f(int x) { return x; }")
    arguments = shlex.split(f"-Wall -Wformat-security -fcommon {LISTING if is_inert else IR}")
    text = f"__attribute__(({spelling}))"
    settings = ["-O2", "-O0", "-fno-common -fexceptions -ftrivial-auto-var-init=zero"]
    return [Probe([*arguments, *setting.split()], source, text=text) for setting in settings]


def optimize_probes(name: str, is_inert: bool) -> list[Probe]:
    texts = [name] if is_inert or name.startswith(("no-", "O", "fp-")) else [name, f"no-{name}"]
    settings = [f"-DQUIET {flag} {IR}" for flag in ("", "-ffast-math", "-ffp-contract=off")]
    return [Probe(shlex.split(setting), PROGRAM, text=f'__attribute__((optimize("{text}")))')
            for setting in settings for text in texts]


def pragma_probes(name: str, is_inert: bool) -> list[Probe]:
    rest, source = PRAGMA_USES.get(name, ("", "@@\nint v;"))
    text = f"#pragma {name.replace('.', ' ')} {rest}"
    return [Probe(shlex.split(f"-Wall {IR}"), source, text=text)]


def warning_probes(name: str, is_inert: bool) -> list[Probe]:
    """The messages themselves are tested in tests/lit."""
    if is_inert:
        return [Probe(shlex.split(LISTING), "int v;", [f"-W{name}"])]
    arguments = shlex.split(f"-W{name} {LISTING}")
    return [Probe(arguments, WARNINGS, [f"-Wno-{name}"]),
            Probe([*arguments, "-std=c89"], "int *p = 1;", [f"-Wno-{name}"])]


WARNINGS = """\
#warning cpp
#define MACRO 1
#define MACRO 2
#pragma nonsense
#if UNDEFINED
#endif
void without_prototype(), without_prototype();
enum choice { yes, no };
int style(choice, all, real, vague) enum choice choice; char all; double real; const void *vague; {
  char *when = __DATE__, byte = (char)when;
  when = (char *)byte, when = (char *)(vague + 1);
  extern int inside;
  switch (choice) { case yes: { int real = when[all]; } }
unused:
  return real == 1 && inside < sizeof byte;
}
int printf(const char *, ...), none[0];
__attribute__((nonsense, deprecated, warning("w"), warn_unused_result)) int old(void);
static void never(void) {}
static implicit;
int *all(const char *text, int n, int spare) {
  int unset, maybe, unused, array[2], vla[n], *pointer = text;
  char *plain = text;
  unsigned char *other_sign = plain;
  if (n = 'ab');
  if (n / 0) maybe = undeclared();
  n = maybe + unset + array[2] + (text == "text");
  n == 1;
  old();
  printf(text), printf(text, n), printf("%s", n);
  if (n) return array;
}
"""


def builtin_probes(name: str, is_inert: bool) -> list[Probe]:
    text = f"__builtin_{name}{BUILTIN_HINTS.get(name, '()')};"
    return [Probe(shlex.split(f"-O2 {LISTING}"), "int f(int x) { @@ return x; }", text=text)]


def ir_attribute_probes(name: str, is_inert: bool) -> list[Probe]:
    plain = f'"{name}"' if "-" in name else name
    spelling, source = spelled(name, IR_PLACES) or (plain, "declare void @f() @@")
    return [Probe(["opt", "-x", "ir", "in.c"], source, text=spelling)]


def probes_for(kind: str, name: str, is_inert: bool = False) -> list[Probe]:
    """With `is_inert`, the first probe must compile, for a name that is not honoured."""
    makers = {
        "flag": flag_probes, "warning": warning_probes, "gcc-warning": warning_probes,
        "attribute": attribute_probes, "optimize": optimize_probes, "pragma": pragma_probes,
        "builtin": builtin_probes, "ir-attribute": ir_attribute_probes,
    }
    return makers[kind](name, is_inert)
