// RUN: %dagcc -O2 --verify -emit-ir %s -o - -Rpass=gvn 2>%t | %check %s
// RUN: grep 'remark: removed a load whose value is known' %t
// RUN: %dagcc -O2 -fno-strict-aliasing -emit-ir %s -o - | %check %s --check-prefix=LAX
#include <stdlib.h>
#include <string.h>
void opaque(void);
void keep(int *);

// CHECK-LABEL: @repeated(
// CHECK:     mul
// CHECK-NOT: mul
// CHECK:     }
int repeated(int a, int b, volatile int *out) {
  *out = a * b;
  if (*out) *out = b * a;
  return a * b;
}

// CHECK-LABEL: @merged(
// CHECK-NOT: load
// CHECK: phi i32
int merged(int *p, int c) {
  if (c) opaque(), *p = 1;
  else *p = 2;
  return *p;
}

// Only the path through the call has to load again.
// CHECK-LABEL: @partly_known(
// CHECK:      call void @opaque
// CHECK-NEXT: load
// CHECK:      phi i32
int partly_known(int *p, int c) {
  *p = 1;
  if (c) opaque();
  return *p;
}

// CHECK-LABEL: @may_alias(
// CHECK: load
int may_alias(int *p, int *q) { return *p = 1, *q = 2, *p; }

// CHECK-LABEL: @restricted(
// CHECK: ret i32 1
int restricted(int *restrict p, int *q) { return *p = 1, *q = 2, *p; }

// CHECK-LABEL: @other_type(
// CHECK: ret i32 1
// LAX-LABEL: @other_type(
// LAX: load
int other_type(int *p, float *q) { return *p = 1, *q = 2, *p; }

// CHECK-LABEL: @bytes_alias_all(
// CHECK: load
int bytes_alias_all(int *p, char *q) { return *p = 1, *q = 2, *p; }

// CHECK-LABEL: @not_escaped(
// CHECK: ret i32 1
int not_escaped(int *q) {
  int *p = malloc(sizeof *p);
  return *p = 1, *q = 2, opaque(), *p;
}

// CHECK-LABEL: @escaped(
// CHECK: load
int escaped(void) {
  int x;
  return keep(&x), x = 1, opaque(), x;
}

// CHECK-LABEL: @lengths(
// CHECK-COUNT-2: call i32 @strlen
// CHECK-NOT: @strlen
// CHECK: }
int lengths(char *s) {
  int twice = strlen(s) + strlen(s);
  *s = 'x';
  return twice + strlen(s);
}

// CHECK-LABEL: @digits(
// CHECK-NOT: srem
// CHECK: }
int digits(int x, int base, int *last) { return *last = x % base, x / base; }

// An `int` does not fit into the flag, whatever it points to.
// CHECK-LABEL: @too_small(
// CHECK: ret i32 1
char flag;
int too_small(int *p) {
  flag = 1;
  *p = 0;
  return flag;
}
