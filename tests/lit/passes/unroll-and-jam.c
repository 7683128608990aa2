// Several iterations of an outer loop share the loop inside it.
// RUN: %dagcc -O3 --verify -S -Rpass=vectorize %s -o /dev/null 2>&1 | %check %s
// RUN: %dagcc -O2 -S -Rpass=vectorize %s -o /dev/null 2>&1 | %check %s --check-prefix=O2
// RUN: %dagcc -O3 -fno-vectorize -S -Rpass=vectorize %s -o /dev/null 2>&1 | count 0
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s
enum { N = 20 };
int table[N][N], row[N], out[N];
double weights[N][N], inputs[N], sums[N];

// The pointers may overlap, which is checked at run time.
__attribute__((noipa)) void product(int *to, const int *a, const int *b, int n) {
  // CHECK: unroll-and-jam.c:[[@LINE+2]]:{{.*}} vectorized this outer loop with {{[0-9]+}} lanes
  // O2: unroll-and-jam.c:[[@LINE+1]]:{{.*}} vectorized this outer loop
  for (int j = 0; j < n; j++) {
    to[j] = 0;
    for (int k = 0; k < n; k++) to[j] += a[k] * b[k * n + j];
  }
}

// NEON has no doubles, so these stay scalars, at -O3 only.
__attribute__((noipa)) void weigh(void) {
  // CHECK: unroll-and-jam.c:[[@LINE+2]]:{{.*}} unrolled this loop {{[45]}} times, and jammed
  // O2-NOT: jammed
  for (int j = 0; j < N; j++) {
    double sum = 0;
    for (int k = 0; k < N; k++) sum += inputs[k] * weights[j][k];
    sums[j] = sum;
  }
}

// Each column needs the finished column before it.
// CHECK-NOT: {{outer|jammed}}
__attribute__((noipa)) void skew(void) {
  for (int j = 1; j < N; j++) {
    out[j] = j;
    for (int k = 0; k < N - 1; k++) table[k][j] = table[k + 1][j - 1] + 1;
  }
}

int main(void) {
  for (int i = 0; i < N * N; i++) weights[i / N][i % N] = table[i / N][i % N] = i % 3;
  for (int i = 0; i < N; i++) inputs[i] = row[i] = i % 2;
  product(out, row, *table, N);
  weigh();
  if (out[0] != 11 || out[19] != 9 || sums[0] != 10 || sums[19] != 9) return 1;
  product(row, row, *table, 9);
  skew();
  return row[1] != 3 || row[8] != 10494 || table[0][19] != 21;
}
