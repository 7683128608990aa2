// RUN: %dagcc -O2 --verify -emit-ir %s -o - -Rpass=dse 2>%t | %check %s
// RUN: grep 'remark: removed a store that is never read' %t
void keep(int *);

// CHECK-LABEL: @overwritten(
// CHECK-NOT: store i32 1
// CHECK: }
void overwritten(int *p, int c, float *q) {
  *p = 1;
  if (c) *q = 0;
  *p = 2;
}

// CHECK-LABEL: @read_on_one_path(
// CHECK: store i32 1
void read_on_one_path(int *p, int *q, int c) {
  *p = 1;
  if (c) q[1] = q[0];
  *p = 2;
}

// CHECK-LABEL: @slot_ends(
// CHECK:     store i32 1
// CHECK-NOT: store
// CHECK: }
void slot_ends(void) {
  int x = 1;
  keep(&x);
  x = 2;
}

// CHECK-LABEL: @port(
// CHECK-COUNT-2: store volatile
void port(volatile int *p) { *p = 1, *p = 2; }

void *malloc(__SIZE_TYPE__);
void free(void *);

// CHECK-LABEL: @unused_block(
// CHECK-NOT: {{call|store}}
// CHECK: }
void unused_block(int n) {
  int *p = malloc(n);
  p[0] = p[1] = n;
  free(p);
}

// CHECK-LABEL: @tested_block(
// CHECK: @malloc(
// CHECK: @free(
int tested_block(int n) {
  int *p = malloc(n);
  if (!p) return 0;
  free(p);
  return 1;
}
