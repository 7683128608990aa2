// ARM's flags are reused, and its instructions made conditional.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s
void a(void), b(void), c(void), d(void), e(void);

// CHECK-LABEL: three_ways:
// CHECK-NEXT:  cmp r0, r1
// CHECK-NOT:   cmp
// CHECK:       .size
void three_ways(int x, int y) {
  if (x == y) a();
  else if (y > x) b();
  else c();
}

// CHECK-LABEL: either:
// CHECK-NEXT:  cmp r0, #3
// CHECK-NEXT:  cmpne r1, #5
void either(int x, int y) {
  if (x == 3 || y == 5) a();
  else b();
}

// CHECK-LABEL: dispatch:
// CHECK-NEXT:  cmp r0, #3
// CHECK-NEXT:  ldrls pc, [pc, r0, lsl #2]
// CHECK-NEXT:  b .L
// CHECK-NEXT:  .word
void dispatch(int x) {
  switch (x) {
    case 0: return a();
    case 1: return b();
    case 2: return c();
    case 3: return d();
    default: return e();
  }
}

// CHECK-LABEL: update:
// CHECK-NEXT:  cmp r1, r2
// CHECK-NEXT:  eorlt r0, r0, r2
int update(int x, int y, int z) { return y < z ? x ^ z : x; }

// CHECK-LABEL: count:
// CHECK-NEXT:  cmp r1, r2
// CHECK-NEXT:  addlt r0, r0, #1
int count(int x, int y, int z) { return x + (y < z); }

// CHECK-LABEL: shifted:
// CHECK: lsrs
// CHECK-NOT: cmp
// CHECK: .size
unsigned shifted(unsigned x, volatile unsigned *out) {
  do *out = x;
  while (x >>= 1);
  return 0;
}
