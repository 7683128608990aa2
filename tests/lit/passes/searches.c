// Loops that look for an element or its index are vectorized.
// RUN: %dagcc -O3 --verify -S -Rpass=vectorize -Rpass-missed=vectorize %s -o /dev/null 2>&1 | %check %s
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s
enum { N = 300 };
int items[N];

// Of equal maxima the first counts.
__attribute__((noipa)) int first_maximum(const int *p, int n) {
  int most = p[0], where = 0;
  // CHECK: searches.c:[[@LINE+1]]:{{.*}} vectorized this loop with {{[48]}} lanes, a reduction{{$}}
  for (int i = 1; i < n; i++) {
    if (p[i] > most) most = p[i], where = i;
  }
  return where;
}

__attribute__((noipa)) int last_negative(const int *p, int n) {
  int where = -1;
  // CHECK: searches.c:[[@LINE+1]]:{{.*}} vectorized this loop with {{[48]}} lanes, a reduction{{$}}
  for (int i = 0; i < n; i++) {
    if (p[i] < 0) where = i;
  }
  return where;
}

__attribute__((noipa)) int find(int wanted) {
  // CHECK: searches.c:[[@LINE+1]]:{{.*}} vectorized this loop with {{[48]}} lanes, an early exit
  for (int i = 0; i < N; i++) {
    if (items[i] == wanted) return i;
  }
  return -1;
}

// The array may end just after the element that is found.
__attribute__((noipa)) int find_in(const int *p, int n, int wanted) {
  // CHECK: searches.c:[[@LINE+1]]:{{.*}} did not vectorize this loop: a conditional load might fault
  for (int i = 0; i < n; i++) {
    if (p[i] == wanted) return i;
  }
  return -1;
}

int main(void) {
  if (first_maximum(items, N) != 0 || last_negative(items, N) != -1 || find(0) != 0) return 1;
  items[7] = items[42] = items[201] = 9, items[3] = items[130] = -1, items[N - 1] = 5;
  return first_maximum(items, N) != 7 || last_negative(items, N) != 130 || find(9) != 7 ||
         find(5) != N - 1 || find(6) != -1 || find_in(items, 1000, 5) != N - 1;
}
