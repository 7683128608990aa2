// A loop that only counts goes, and one that only fills, copies or measures becomes a call.
// RUN: %dagcc --target=sunway -O2 --verify -emit-ir %s -o - | %check %s
// RUN: %dagcc --target=sunway -O2 -fno-builtin -emit-ir %s -o - | not grep 'llvm.mem\(set\|cpy.*i64 %\)'
// RUN: %dagcc -O2 --verify -emit-ir %s -o - | %check %s --check-prefix=NEON

// CHECK-LABEL: @nested(
// CHECK-NOT: loop.body
// CHECK:     mul
// CHECK-NOT: loop.body
// CHECK:     }
unsigned nested(int rows) {
  unsigned count = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < 1000; j++) count += 3;
  return count;
}

// CHECK-LABEL: @deep(
// CHECK-NOT: loop.body
// CHECK:     }
unsigned deep(int n) {
  unsigned count = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        for (int l = 0; l < n; l++) count++;
  return count;
}

// CHECK-LABEL: @may_not_end(
// CHECK: phi
void may_not_end(unsigned n) {
  for (unsigned i = 0; i != n; i += 2) {}
}

// CHECK-LABEL: @fill(
// CHECK:     llvm.memset
// CHECK-NOT: store
void fill(char *p, char c, int n) {
  for (int i = 0; i < n; i++) p[i] = c;
}

// NEON-LABEL: @rows(
// NEON-DAG:   llvm.memcpy{{.*}} i32 143
// NEON-DAG:   store <16 x i8>
void rows(char *restrict odd, char *restrict even, const char *from) {
  for (int i = 0; i < 143; i++) odd[i] = from[i];
  for (int i = 0; i < 160; i++) even[i] = from[i];
}

// CHECK-LABEL: @length(
// CHECK:     call i64 @strlen(
// CHECK-NOT: load
// CHECK:     }
int length(const char *s) {
  int n = 0;
  while (s[n]) n++;
  return n;
}

// CHECK-LABEL: @hash(
// CHECK-NOT: strlen
// CHECK:     }
unsigned hash(const char *s) {
  unsigned h = 0;
  while (*s) h = h * 31 + *s++;
  return h;
}

struct Point { int x, y, z; };

// CHECK-LABEL: @copy(
// CHECK: mul i64 {{.*}}, 12
// CHECK: llvm.memcpy{{.*}} i64 %
void copy(struct Point *restrict to, const struct Point *from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

// CHECK-LABEL: @may_overlap(
// CHECK: store i8
void may_overlap(char *to, const char *from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

// Two edges from one block must give a phi the very same value.
// CHECK-LABEL: @used_on_two_edges(
// CHECK-NOT: loop.body
// CHECK:     }
int other(int);
int used_on_two_edges(int x, int key) {
  for (int i = 0; i < 100; i++) x += 3;
  switch (key) {
    case 1: case 7: break;
    case 2: x = other(0); break;
    default: x = other(1);
  }
  return other(x);
}
