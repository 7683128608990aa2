/* Extended `asm`: constraints, ties, clobbers, jumps, named registers and file scope. */
#include "../language/check.h"

#ifdef __arm__
#define ADD(to, a, b) "add " to ", " a ", " b "\n"
#define LOAD(to, from) "ldr " to ", " from "\n"
#define STORE(from, to) "str " from ", " to "\n"
#define JUMP_IF_ZERO(x, label) "cmp " x ", #0\n beq " label "\n"
#define ADD_DOUBLES "vadd.f64 %P0, %P1, %P2"
#define FLOAT "w"
#define SAVED "r5"
#define ZERO_SAVED "mov r5, #0"
#elif defined __riscv
#define ADD(to, a, b) "addw " to "," a "," b "\n"
#define LOAD(to, from) "lw " to "," from "\n"
#define STORE(from, to) "sw " from "," to "\n"
#define JUMP_IF_ZERO(x, label) "beqz " x "," label "\n"
#define ADD_DOUBLES "fadd.d %0,%1,%2"
#define FLOAT "f"
#define SAVED "s2"
#define ZERO_SAVED "li s2,0"
#else
#define ADD(to, a, b) "addw " a "," b "," to "\n"
#define LOAD(to, from) "ldw " to "," from "\n"
#define STORE(from, to) "stw " from "," to "\n"
#define JUMP_IF_ZERO(x, label) "beq " x "," label "\n"
#define ADD_DOUBLES "faddd %1,%2,%0"
#define FLOAT "f"
#define SAVED "$10"
#define ZERO_SAVED "mov 0,$10"
#endif

__asm__(".pushsection .data\n.globl from_assembly\n.balign 4\nfrom_assembly: .long 42\n.popsection");
extern int from_assembly;

static int isZero(int x) {
  __asm__ goto(JUMP_IF_ZERO("%0", "%l[zero]") : : "r"(x) : "cc" : zero);
  return 0;
zero:
  return 1;
}

/* The caller's value in the register must survive. */
__attribute__((noinline)) static int clobber(int x) {
  __asm__ volatile(ZERO_SAVED : : : SAVED);
  return x;
}

int main(void) {
  int a = HIDE(3), b = HIDE(4), sum, cell = 9;
  __asm__(ADD("%0", "%1", "%2") : "=r"(sum) : "r"(a), "rI"(20));
  CHECK(sum == 23);
  __asm__(ADD("%[x]", "%[x]", "%[y]") : [x] "+r"(sum) : [y] "r"(b));
  CHECK(sum == 27);
  __asm__(ADD("%0", "%0", "%2") : "=r"(sum) : "0"(a), "r"(a));
  CHECK(sum == 6 && a == 3);
  __asm__(ADD("%0", "%1", "%1") ADD("%0", "%0", "%2") : "=&r"(sum) : "r"(a + 1), "r"(b + 1));
  CHECK(sum == 13);

  __asm__(LOAD("%0", "%1") : "=r"(sum) : "m"(cell));
  __asm__(STORE("%1", "%0") : "=m"(cell) : "r"(b));
  CHECK(sum == 9 && cell == 4);

  double real;
  __asm__(ADD_DOUBLES : "=&" FLOAT(real) : FLOAT(1.5), FLOAT(HIDE(2.0)));
  CHECK(real == 3.5);

  register int named __asm__(SAVED) = a;
  __asm__ volatile(ADD("%0", SAVED, SAVED) : "=r"(sum) : "r"(named));
  CHECK(sum == 6);

  __asm__(JUMP_IF_ZERO("%0", "1f") ADD("%0", "%0", "%0") "1:" : "+r"(sum) : : "cc");
  __asm__(JUMP_IF_ZERO("%0", ".Lskip%=") ADD("%0", "%0", "%0") ".Lskip%=:" : "+r"(sum) : : "cc");
  CHECK(sum == 24);

  int c = clobber(a), d = clobber(b), e = clobber(c + d), f = clobber(e + 1);
  CHECK(a + b + c + d + e + f == 29);
  CHECK(isZero(HIDE(0)) && !isZero(a) && from_assembly == 42);

#ifdef __arm__
  unsigned long long wide = HIDE(0xffffffffULL);
  __asm__("adds %Q0, %Q0, #1\n adc %R0, %R0, #0" : "+r"(wide) : : "cc");
  CHECK(wide == 1ULL << 32);
#endif
  return failures;
}
