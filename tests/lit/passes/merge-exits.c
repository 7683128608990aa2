// A loop's two bounds become one.
// RUN: %dagcc -O2 --verify -S -Rpass=merge-exits %s -o /dev/null 2>&1 | %check %s
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s

__attribute__((noipa)) int match(const char *a, const char *b, int limit) {
  int i = 0;
  // CHECK: merge-exits.c:[[@LINE+1]]:{{.*}} merged this loop's two tests into one
  while (i < limit && i < 4 && a[i] == b[i]) i++;
  return i;
}

// One test is signed and the other is not.
// CHECK-NOT: remark:
__attribute__((noipa)) int mixed(const char *a, int limit, unsigned size) {
  int i = 0;
  while (i < limit && (unsigned)i < size && a[i]) i++;
  return i;
}

int main(void) {
  return match("abcdef", "abcdef", 9) != 4 || match("abc", "abc", 2) != 2 ||
         match("abc", "abc", -1) != 0 || mixed("abcdef", 3, -1) != 3;
}
