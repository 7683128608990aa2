// Machine passes give remarks too.
// RUN: %dagcc -Os -S -Rpass=mir-merge-tails -Rpass=merge-accesses -Rpass=predicate %s -o /dev/null 2>&1 | %check %s
// RUN: %dagcc -O2 -S -Rpass=mir-remove-copies %root/tests/lit/codegen/redundant-copies.c -o /dev/null 2>&1 | %check %s --check-prefix=COPY
// COPY: remark: removed a move or a load of what the register already holds
int pair[2];
void use(int, int, int), first(void), second(void);

// CHECK-DAG: machine-remarks.c:[[@LINE+1]]:{{.*}} merged loads of adjacent words
void pass(void) { use(pair[0], pair[1], 0); }

// CHECK-DAG: machine-remarks.c:[[@LINE+1]]:{{.*}} replaced a branch by predicated instructions
void mark(int *p, int x) { if (x) *p = x; }

// CHECK-DAG: machine-remarks.c:{{.*}} shared this code with a block that ends alike
int choose(int x) {
  if (x) {
    first(), use(1, 2, 3);
  } else {
    second(), use(1, 2, 3);
  }
  return 1;
}
