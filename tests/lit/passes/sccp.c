// RUN: %dagcc -O2 --verify -emit-ir %s -o - -Rpass=sccp 2>%t | %check %s
// RUN: grep "remark: turned 'sdiv' into 'udiv'" %t
// RUN: %dagcc -O2 -fno-sccp -emit-ir %s -o - | grep 'sdiv i32'
void never(void);

// Only a method that ignores the branch until it is reached finds that x stays 1.
// CHECK-LABEL: @optimistic(
// CHECK-NOT: call
// CHECK:     ret i32 1
int optimistic(int n) {
  int x = 1;
  while (n--)
    if (x != 1) x = 2, never();
  return x;
}

// CHECK-LABEL: @implied(
// CHECK-NOT: call
// CHECK: ret
void implied(int a, int b, unsigned char byte, volatile int *out) {
  if (a < b) {
    *out = 1;
    if (a == b || byte > 300) never();
  }
}

// CHECK-LABEL: @counter_is_not_negative(
// CHECK: udiv i32
void counter_is_not_negative(int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = i / 7;
}

// CHECK-LABEL: @dead_case(
// CHECK-NOT: call
// CHECK: }
void dead_case(unsigned x, volatile int *out) {
  switch (x & 6) {
    case 0: *out = 1; break;
    case 2: *out = 2; break;
    case 3: never();
  }
}

// CHECK-LABEL: @middle(
// CHECK-NOT: sdiv
// CHECK:     lshr
int middle(int low, int high) { return low <= high ? low + (high - low) / 2 : -1; }
