// A value whose dead bits have been simplified is no longer the variable's.
// RUN: %gdb %s -O2 | %check %s
// RUN: %gdb %s -O2 --target=sunway | %check %s
volatile int input = -1, output;
__attribute__((noinline)) void stop(void) { output = 0; }

int main(void) {
  int masked = (input & 0x3fffffff) + 2, shifted = input >> 4;
  stop();
  output = (short)masked;
  output = shifted & 0xfffffff;
}

// gdb: break stop
// gdb: continue
// gdb: up
// gdb: info locals
// CHECK-DAG: masked = {{1073741825|<optimized out>}}
// CHECK-DAG: shifted = {{-1|<optimized out>}}
