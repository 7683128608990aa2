// Scalar accesses take pre- and post-indexing, and no fold closes a cycle.
// RUN: %dagcc -O2 -fno-vectorize -fno-loop-reduce --verify -S %s -o - | %check %s
// RUN: %dagcc -O2 -Rpass-missed=base-update -S %s -o %t.s 2>&1 | %check %s --check-prefix=MISSED

int length(const char *p) {
  const char *start = p;
  while (*p++ != '\n') {}
  return p - start;
}
// CHECK-LABEL: length:
// CHECK:       ldrb {{r[0-9]+}}, [{{r[0-9]+}}], #1

int *push(int *top, int value) {
  *--top = value;
  return top;
}
// CHECK-LABEL: push:
// CHECK-NEXT:  str r1, [r0, #-4]!
// CHECK-NEXT:  bx lr

short *skip(short *p, int *out) {
  *out = *++p;
  return p;
}
// CHECK-LABEL: skip:
// CHECK-NEXT:  ldrsh {{r[0-9]+}}, [r0, #2]!

char *put(char *p, int step, char c) {
  *p = c;
  return p + step;
}
// CHECK-LABEL: put:
// CHECK-NEXT:  strb r2, [r0], r1
// CHECK-NEXT:  bx lr

// The step is what the load gives, so the load cannot apply it.
// MISSED: base-update-scalars.c:[[@LINE+1]]:{{[0-9]+}}: remark: increment not folded
const char *hop(const char *p) { return p + *p; }
// CHECK-LABEL: hop:
// CHECK-NEXT:  ldrb [[STEP:r[0-9]+]], [r0]{{$}}
// CHECK-NEXT:  add r0, r0, [[STEP]]

// A step other than the size needs a register, which is set once, outside the loop.
typedef int quad __attribute__((vector_size(16)));
void every_other(quad *p, quad *end, quad v) {
  do {
    *p = v;
    p += 2;
  } while (p != end);
}
// CHECK-LABEL: every_other:
// CHECK:       mov [[STRIDE:r[0-9]+]], #32
// CHECK:       .L{{.*}}:
// CHECK-NEXT:  vst1.32 {d0, d1}, [r0:64], [[STRIDE]]

// The counter is tested after its step, so the loop needs no copy of its old value.
void clear(short *p, unsigned n) {
  while (n--) *p++ = 0;
}
// CHECK-LABEL: clear:
// CHECK:       .L{{.*}}:
// CHECK-NEXT:  strh {{r[0-9]+}}, [r0], #2
// CHECK-NEXT:  sub [[N:r[0-9]+]], [[N]], #1
// CHECK-NEXT:  cmn [[N]], #1
// CHECK-NEXT:  bne

// Both loads come before the first store, so one address needs an `add`. The pointer still needs none.
void double_pairs(quad *p, int n) {
  while (n-- > 0) {
    quad a = p[0], b = p[1];
    p[0] = a + b;
    p[1] = a - b;
    p += 2;
  }
}
// CHECK-LABEL: double_pairs:
// CHECK:       .L{{.*}}:
// CHECK-NOT:   mov
// CHECK:       vst1.32 {{.*}}, [r0:64], {{r[0-9]+|ip}}
// CHECK-NOT:   mov
// CHECK:       .size
