// A limit for a pointer must not come sooner than the count. Here it would wrap to the second element.
// RUN: %dagcc run --target=riscv64 -O2 --verify %s

__attribute__((noinline)) long find(const int *a, unsigned long most) {
  for (unsigned long i = 0; i < most; i++) {
    if (a[i] == 0) return a[i + 1];
  }
  return -1;
}

int main(void) {
  static int a[] = {1, 2, 3, 0, 9};
  volatile unsigned long most = (1UL << 62) + 1;
  return find(a, most) != 9;
}
