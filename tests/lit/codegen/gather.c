// What can fold into an instruction is brought to its block.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s
typedef unsigned long long wide;

// The factor is extended outside the loop, and the carry has no high word.
// CHECK-LABEL: multiply_row:
// CHECK-NOT: mla
// CHECK:     umlal
// CHECK-NOT: mla
// CHECK:     .size
void multiply_row(unsigned *digits, unsigned factor, int n) {
  wide carry = 0;
  for (int i = 0; i < n; i++) {
    carry += (wide)factor * digits[i];
    digits[i] = carry;
    carry >>= 32;
  }
}

// CHECK-LABEL: common_prefix:
// CHECK-COUNT-2: ldrb {{.*}}], #1
int common_prefix(const char *a, const char *b, int n) {
  while (n > 0 && *a == *b) a++, b++, n--;
  return n;
}

// CHECK-LABEL: flip:
// CHECK-NOT: add
// CHECK:     str{{.*}}, lsl #2]
void flip(unsigned *words, int i, unsigned bit) {
  if (words[i] & bit) words[i] ^= bit;
}

// CHECK-LABEL: column:
// CHECK-COUNT-4: vld1.32 {d{{[0-9]+}}[{{[01]}}]}, [{{[a-z0-9]+}}], {{[a-z0-9]+$}}
int column(const int *row, const int (*matrix)[40]) {
  int sum = 0;
  for (int k = 0; k < 40; k++) sum += row[k] * matrix[k][0];
  return sum;
}

// The lane is loaded before the store and its vector after, so one instruction cannot do both.
// CHECK-LABEL: lane_from_before:
// CHECK: ldr
// CHECK: str
// CHECK: vmov.32
typedef int four __attribute__((vector_size(16)));
four lane_from_before(const int *p, int *q, const four *vector) {
  int x = *p;
  *q = 1;
  four v = *vector;
  v[1] = x;
  return v;
}
