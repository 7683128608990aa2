// An `asm` that cannot have its registers is an error at its line.
// RUN: %exits 1 %dagcc -S %s -o %t.s 2>&1 | %check %s
// RUN: %exits 1 %dagcc -O2 -S %s -o %t.s 2>&1 | %check %s
#define FOUR(i) "r"(v[i]), "r"(v[i + 1]), "r"(v[i + 2]), "r"(v[i + 3])
// CHECK: crowded-asm.c:[[@LINE+1]]:{{.*}} error: {{.*}}more registers than there are
void crowded(int *v) { __asm__ volatile("nop" : : FOUR(0), FOUR(4), FOUR(8), FOUR(12)); }
