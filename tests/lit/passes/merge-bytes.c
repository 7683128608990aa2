// Bytes that make up a word are moved as one, where the target takes any address.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s
// RUN: %dagcc -O2 -mno-unaligned-access --verify -emit-ir %s -o - | %check %s --check-prefix=STRICT
// STRICT-NOT: load i32
// STRICT-NOT: store i32
// STRICT:     llvm.bswap
typedef unsigned char byte;

// CHECK-LABEL: little:
// CHECK-NEXT:  ldr r0, [r0, #1]
// CHECK-NEXT:  bx lr
unsigned little(const byte *p) { return p[1] | p[2] << 8 | p[3] << 16 | (unsigned)p[4] << 24; }

// CHECK-LABEL: big:
// CHECK-NEXT:  ldr [[WORD:r[0-9]+]], [r0]
// CHECK-NEXT:  rev r0, [[WORD]]
unsigned big(const byte *p) { return ((unsigned)p[0] << 24) + (p[1] << 16) + (p[2] << 8) + p[3]; }

// CHECK-LABEL: put:
// CHECK-NEXT:  rev [[WORD:r[0-9]+]], r1
// CHECK-NEXT:  str [[WORD]], [r0]
// CHECK-NEXT:  bx lr
void put(byte *p, unsigned x) { p[0] = x >> 24, p[1] = x >> 16, p[2] = x >> 8, p[3] = x; }

// CHECK-LABEL: written_between:
// CHECK-COUNT-2: ldrb
unsigned written_between(const byte *p, byte *q) {
  unsigned low = p[0];
  *q = 0;
  return low | p[1] << 8;
}

// CHECK-LABEL: swap:
// CHECK-NEXT:  rev r0, r0
unsigned swap(unsigned x) { return x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24; }
