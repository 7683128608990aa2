// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o - | %check %s
// RUN: %dagcc --target=riscv64 -O2 -S %s -o - -mno-strict-align -mstrict-align | %check %s
// RUN: %dagcc --target=riscv64 -O2 -S %s -o - -mno-strict-align | %check %s --check-prefix=WHOLE

typedef long __attribute__((aligned(1))) at_any_byte;
typedef long __attribute__((aligned(4))) at_any_word;

// CHECK-LABEL: blocks:
// CHECK: andi {{.*}},-8
// CHECK-COUNT-2: ld
// WHOLE-LABEL: blocks:
// WHOLE-NEXT: ld a0,0(a0)
long blocks(at_any_byte *p) { return *p; }

// CHECK-LABEL: pieces:
// CHECK-DAG: {{lwu? a.}},0(a0)
// CHECK-DAG: {{lwu? a.}},4(a0)
long pieces(at_any_word *p) { return *p; }
