// At -O2 an inlined call keeps its frame, and a variable is right or optimized out.
// RUN: %gdb %s -O2 | %check %s
// RUN: %gdb %s -O2 -flto | %check %s
// RUN: %gdb %s -O2 --target=sunway | %check %s
volatile int input = 7, output;
__attribute__((noinline)) void stop(void) { output = 0; }

static inline int scaled(int value, int factor) {
  int product = value * factor;
  stop();
  return product;
}

__attribute__((noinline)) int total(int count, long long wide) {
  int sum = 0, gone = input;
  output = gone;
  const int limit = 100;
  for (int i = 0; i < count; i++) sum += scaled(input + i, 3);
  return sum + limit + (wide >> 20) + (int)wide;
}

int main(void) { return total(input, (1LL << 33) + input) == 0; }

// gdb: break stop
// gdb: continue
// gdb: continue 2
// gdb: backtrace
// CHECK:      #0 stop () at {{.*}}optimized.c:6
// CHECK-NEXT: #1 {{.*}} scaled (value={{9|<optimized out>}}, factor=3) at {{.*}}:10
// CHECK-NEXT: #2 total (count=7, wide=8589934599) at {{.*}}:18
// CHECK-NEXT: #3 {{.*}} main () at {{.*}}:22
// gdb: up 2
// gdb: info locals
// CHECK:     i = 2
// CHECK-DAG: sum = {{45|<optimized out>}}
// CHECK-DAG: gone = <optimized out>
// CHECK-DAG: limit = 100
