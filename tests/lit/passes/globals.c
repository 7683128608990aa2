// The passes that see the whole module: global-dce, global-opt, arguments and infer-effects.
// RUN: %dagcc -O2 -fno-inline --verify -emit-ir %s -o - | %check %s --implicit-check-not=unused --implicit-check-not=logged

// CHECK: @spared = internal global
static int limit = 10, logged, counter, unused_variable;
__attribute__((used)) static int spared;
static int unused_function(void) { return unused_variable + unused_function(); }

// CHECK-LABEL: @scaled(i32 %x) willreturn memory(none)
// CHECK: mul nsw i32 %x, 30
static int scaled(int x, int by, int ignored) { return x * (by * limit); }

// CHECK-LABEL: @find(
// CHECK-SAME: {{[)]}} memory(read)
int find(const int *p) {
  while (*p) p++;
  return p[1];
}

// Nothing can point to `counter`, and neither callee writes.
// CHECK-LABEL: @use(
// CHECK:     load i32, ptr @counter
// CHECK-NOT: load
// CHECK:     ret
int use(int *p, int x) {
  logged = x;
  counter++;
  *p = scaled(x, 3, 0) + scaled(-x, 3, x) + find(p);
  return counter;
}

// `noinline` keeps the call, and only `noipa` its arguments too.
// CHECK: define internal i32 @called()
// CHECK: define internal i32 @opaque(i32 %x)
__attribute__((noinline)) static int called(int x) { return x + counter; }
__attribute__((noipa)) static int opaque(int x) { return x + counter; }
int both(void) { return called(4) + opaque(4); }
