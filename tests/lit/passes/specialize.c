// At -O3 a function is cloned for a callback that it calls in a loop.
// RUN: %dagcc -O3 --verify -emit-ir -Rpass=specialize %s -o - 2>%t | %check %s
// RUN: %check %s --check-prefix=REMARK <%t
// RUN: %dagcc -O2 -S -Rpass=specialize %s -o /dev/null 2>&1 | count 0
// RUN: %dagcc -O3 -fPIC -S -Rpass=specialize %s -o /dev/null 2>&1 | count 0
// RUN: %dagcc -O3 -g -c %s -o %t.o && llvm-dwarfdump-19 --verify %t.o
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s

// Other files may still call the original.
// CHECK-LABEL: define void @sort(
// CHECK: call i32 %before(
void sort(int *items, int n, int (*before)(int, int)) {
  if (n < 2) return;
  int smaller = 0;
  for (int i = 1; i < n; i++) {
    for (int j = i; j > smaller && before(items[i], items[0]); j = 0) {
      const int moved = items[++smaller];
      items[smaller] = items[i], items[i] = moved;
    }
  }
  const int pivot = items[0];
  items[0] = items[smaller], items[smaller] = pivot;
  sort(items, smaller, before);
  sort(items + smaller + 1, n - smaller - 1, before);
}

static int descending(int a, int b) { return a > b; }

int main(void) {
  int items[] = {3, 9, 1, 7, 5};
  // REMARK: specialize.c:[[@LINE+1]]:{{.*}} specialized 'sort' for the constants of this call
  sort(items, 5, descending);
  return items[0] != 9 || items[2] != 5 || items[4] != 1;
}
// CHECK-LABEL: define internal void @sort.specialized.0(ptr %items, i32 %n)
// CHECK-NOT: descending
// CHECK: call void @sort.specialized.0(
