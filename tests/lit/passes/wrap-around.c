// A loop whose test looks ahead has one counter, and so a trip count.
// RUN: %dagcc -O2 -fno-loop-reduce -emit-ir %s -o - | %check %s
// RUN: %dagcc run -O2 --check-passes %s
void use(int) __attribute__((noinline));
volatile int sink;
void use(int i) { sink += i; }

// CHECK-LABEL: @ahead
// CHECK:       phi i32
// CHECK-NOT:   phi
// CHECK:       ret void
__attribute__((noinline)) void ahead(int n) {
  for (int i = 0; i + 8 <= n; i += 8) use(i);
}

int main(void) {
  for (volatile int n = 0; n < 34; n++) ahead(n);
  return sink != 8 * 8 + 24 * 8 + 48 * 2;
}
