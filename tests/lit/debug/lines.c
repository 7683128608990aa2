// -g gives the lines that Compiler Explorer, gdb and addr2line read, and changes no instruction.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.c && echo 'static int one(void) { return 1; }' > a.h
// RUN: %dagcc -g -o - -S a.c | %check %s
// RUN: %dagcc -g -o - -S a.c --target=sunway | tee a.s | %check %s
// CHECK-DAG: .file 1 "a.h"
// CHECK-DAG: .file 2 "a.c"
// CHECK:     one:
// CHECK:     .loc 1 1 24 prologue_end
// RUN: %exits 9 %dagcc run --target=sunway a.s
// RUN: %dagcc -O2 -S a.c && %dagcc -O2 -g -S a.c -o - | %dagcc diff a.s -

// RUN: %dagcc -g -static a.c && { timeout 30 qemu-arm -g socket a.out & }
// RUN: timeout 30 sh -c 'until test -S socket; do sleep 0.05; done'
// RUN: gdb-multiarch -nx -batch a.out -ex 'target remote socket' -ex 'break a.c:20' -ex continue \
// RUN:   -ex backtrace -ex next -ex continue | %check %s --check-prefix=GDB
#include "a.h"

// CHECK: square:
int square(int x) {
  int y = x * x;
  // CHECK:    .loc 2 [[@LINE-1]] 11 prologue_end
  // GDB:      #0 square (x=3) at a.c:[[@LINE-2]]
  // GDB-NEXT: #1 {{.*}} main () at a.c:[[@LINE+5]]
  // GDB-NEXT: [[@LINE+1]] return y;
  return y;
}

int main(void) { return square(one() + 2); }
