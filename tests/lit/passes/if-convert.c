// RUN: %dagcc -O2 --verify -emit-ir %s -o - -Rpass-missed=if-convert 2>%t | %check %s
// RUN: grep 'remark: kept this branch' %t
void digit(void);

// CHECK-LABEL: @clamp(
// CHECK-NOT: br
// CHECK: llvm.smin
// CHECK-NOT: br
// CHECK: ret
int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

// CHECK-LABEL: @crc_step(
// CHECK-NOT: br
// CHECK: select
unsigned crc_step(unsigned c) { return c & 1 ? c >> 1 ^ 0xedb88320 : c >> 1; }

// CHECK-LABEL: @bounds(
// CHECK:      add i32 %c, -48
// CHECK-NEXT: icmp ugt i32 {{.*}}, 9
void bounds(int c) {
  if (c >= '0' && c <= '9') digit();
}

// CHECK-LABEL: @may_trap(
// CHECK: br i1
// CHECK: br i1
int may_trap(int *p, int x, int y) { return (p ? *p : 0) + (y ? x / y : 0); }

// CHECK-LABEL: @costly(
// CHECK: br i1
int costly(int c, int x) { return c ? (x * x + 3) * x ^ c : x; }

// The two tests of a value need not be neighbours.
// CHECK-LABEL: @on_board(
// CHECK-COUNT-2: icmp u{{[gl]}}t
// CHECK-NOT:     icmp
int on_board(const int *board, int x, int y) {
  if (x < 0 || y < 0 || x >= 8 || y >= 8) return -1;
  return board[y * 8 + x];
}
