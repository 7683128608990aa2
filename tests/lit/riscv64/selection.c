// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o - | %check %s
// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o - -fPIE | %check %s --check-prefix=PIE

// Only the last operation needs to extend its result.
// CHECK-LABEL: words:
// CHECK-NEXT: mul [[P:a.]],a0,a1
// CHECK-NEXT: addw a0,[[P]],a2
// CHECK-NEXT: ret
int words(int a, int b, int c) { return a * b + c; }

// CHECK-LABEL: shifts:
// CHECK-NEXT: srlw a0,a0,a1
// CHECK-NEXT: divuw a0,a0,a2
// CHECK-NEXT: ret
unsigned shifts(unsigned a, unsigned long n, unsigned d) { return (a >> (n & 31)) / d; }

// An amount of 32 or more must clear the low half, which `sllw` would not do.
// CHECK-LABEL: low_half:
// CHECK-NEXT: sll a0,a0,a1
// CHECK-NEXT: sext.w a0,a0
int low_half(long a, long n) { return (int)((unsigned long)a << n); }

// CHECK-LABEL: by_constants:
// CHECK-DAG: remw
// CHECK-DAG: mulh
long by_constants(int a, long b) { return a % 26 + b % 1000; }

void use(void);
// CHECK-LABEL: branch:
// CHECK-NEXT: b{{(lt|ge)}}u a0,a1,
void branch(unsigned a, unsigned b) {
  if (a < b) use();
}

// CHECK-LABEL: constants:
// CHECK-DAG: li [[A:a.]],1023
// CHECK-DAG: slli [[A]],[[A]],52
// CHECK-DAG: li [[B:a.]],-1
// CHECK-DAG: srli [[B]],[[B]],16
// CHECK-DAG: ld a{{.}},.L0c.constants
void constants(volatile long *p) {
  *p = 0x3ff0000000000000;
  *p = 0xffffffffffff;
  *p = 0x123456789abcdef;
}

int table[100];
// CHECK-LABEL: global:
// CHECK-NEXT: lui a0,%hi(table+12)
// CHECK-NEXT: lw a0,%lo(table+12)(a0)
int global(void) { return table[3]; }

static volatile int own;
// PIE-LABEL: local:
// PIE-NEXT: lw a0,own
int local(void) { return own; }

// The loop has no counter, and ends at a limit for its pointer.
// CHECK-LABEL: scale:
// CHECK: addi [[P:[at].]],[[P]],{{[0-9]+}}
// CHECK-NEXT: bne [[P]],
void scale(long *a) {
  for (int i = 0; i < 1000; i++) a[i] *= 1001;
}

// CHECK: .section .sbss
// CHECK: own:
