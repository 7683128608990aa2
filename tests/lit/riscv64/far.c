// A loop of over a mebibyte, which neither a branch nor `j` spans, in a frame that no offset does.
// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o %t.s
// RUN: %check %s < %t.s
// RUN: %dagcc run --target=riscv64 %t.s
// CHECK: jump .L{{.*}},t6

#define TIMES8(x) x x x x x x x x
#define FILLER TIMES8(TIMES8(TIMES8("lui zero,0x12345;")))

int main(int argc, char **argv) {
  volatile char frame[100000];
  frame[99999] = 0;
  while (frame[99999] < argc + 2) {
    TIMES8(TIMES8(TIMES8(__asm__ volatile(FILLER);)))
    frame[99999]++;
  }
  return frame[99999] != 3;
}
