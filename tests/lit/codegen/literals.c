// A floating-point constant lies after the code, if that is in reach.
// RUN: %dagcc -O2 --verify -S %s -o %t.s && %check %s <%t.s
// RUN: arm-linux-gnueabihf-as %t.s -o %t.o

// CHECK-LABEL: near:
// CHECK-NEXT:  vldr {{d[0-9]+}}, [[TENTH:.*]]
// CHECK:       bx lr
// CHECK-NEXT:  [[TENTH]]:
// CHECK-NEXT:  .4byte 0x9999999a
// CHECK-NEXT:  .4byte 0x3fb99999
// CHECK-NOT:   .rodata
double near(double x) { return x * 0.1; }

// Constants at every distance from the end, around the limit of 1,020 bytes.
#define TEN(step, n) step(n##0) step(n##1) step(n##2) step(n##3) step(n##4) \
                     step(n##5) step(n##6) step(n##7) step(n##8) step(n##9)
#define PUT(n) *out = 0.##n##1;
// CHECK-LABEL: far:
// CHECK:       movw
// CHECK:       vldr {{d[0-9]+}}, .L
// CHECK:       .rodata
void far(volatile double *out) {
  TEN(PUT, 1) TEN(PUT, 2) TEN(PUT, 3) TEN(PUT, 4) TEN(PUT, 5) TEN(PUT, 6) TEN(PUT, 7) TEN(PUT, 8)
}
