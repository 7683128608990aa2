// A function that calls `setjmp` is optimized, but what must survive a `longjmp` stays in memory.
// RUN: %dagcc -O2 --verify -emit-ir %s -o - | %check %s
// RUN: %dagcc run -O2 --check-passes %s
// RUN: %dagcc run -O2 --verify %s && %dagcc run --target=sunway -O2 --verify %s
#include <setjmp.h>
static jmp_buf target;
__attribute__((noipa)) int work(int fails) {
  if (fails) longjmp(target, 1);
  return 3;
}

// CHECK-LABEL: define i32 @guarded(
// CHECK-NOT: %i = alloca
// CHECK:     %state = alloca i32
// CHECK-NOT: %i = alloca
// CHECK-NOT: tail call
__attribute__((noipa)) int guarded(int n) {
  int state = 1, marks[2] = {0};
  if (setjmp(target)) return state * 100 + marks[1];
  for (int i = 0; i < n; i++) state += work(0), marks[1]++;
  return work(1);
}

// Each `x` seems dead once its `y` starts from it. They are too many for the registers, so sharing
// a spill slot would lose them.
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11)
#define DEFINE(k) const int x##k = work(0) + k;
#define ADD_X(k) +x##k
#define START(k) int y##k = x##k;
#define STEP(k) y##k = y##k * 3 + work(0);
#define ADD_Y(k) +y##k
// CHECK-LABEL: define i32 @crowded(
// CHECK-NOT: alloca
// CHECK: call {{.*}}setjmp
__attribute__((noipa)) int crowded(int n) {
  EACH(DEFINE)
  if (setjmp(target)) return 0 EACH(ADD_X);
  EACH(START)
  for (int i = 0; i < n; i++) {
    EACH(STEP)
  }
  return work(0 EACH(ADD_Y));
}

int main(void) { return guarded(2) != 702 || crowded(3) != 102; }
