// A bad argument to the C library stops the program at the call, and never harms the simulator.
// DEFINE: %{run} = %dagcc run --target=sunway -w %s --
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile wild = (char *)0x123456789a;
static char *volatile literal = "constant";
static volatile int zero;
static jmp_buf recovery;

static void recover(int number) { longjmp(recovery, number); }
static int dereference(const void *a, const void *b) { return *wild; }
static int sort_again(const void *a, const void *b) {
  qsort((void *)a, 2, 1, sort_again);
  return 0;
}

int main(int argc, char **argv) {
  char *volatile block = malloc(40);
  FILE *file = tmpfile();
  switch (argv[1][0]) {
    // RUN: %exits 139 %{run} a 2>&1 | %check %s --check-prefix=A
    // A: library-faults.c:[[@LINE+1]]: runtime error: in 'main': strlen: load from unmapped address 0x123456789a
    case 'a': return strlen(wild);
    // RUN: %exits 139 %{run} b 2>&1 | %check %s --check-prefix=B
    // B: :[[@LINE+1]]: runtime error: in 'main': printf: load from unmapped address
    case 'b': return printf("%d %s", 1, wild);
    // RUN: %exits 139 %{run} c 2>&1 | %check %s --check-prefix=C
    // C: :[[@LINE+1]]: runtime error: in 'main': sscanf: store to read-only address
    case 'c': return sscanf("word", "%s", literal);
    // RUN: %exits 139 %{run} d 2>&1 | %check %s --check-prefix=D
    // D: :[[@LINE+1]]: runtime error: in 'main': memset: store to unmapped address
    case 'd': memset(block, 0, (size_t)zero - 1); break;
    // RUN: %exits 139 %{run} e 2>&1 | %check %s --check-prefix=E
    // E: :[[@LINE+1]]: runtime error: in 'main': fgetc: this stream has been closed
    case 'e': return fclose(file) + fgetc(file);
    // RUN: %exits 139 %{run} f 2>&1 | %check %s --check-prefix=F
    // F: :[[@LINE+1]]: runtime error: in 'main': fclose: null pointer: the stream is null
    case 'f': return fclose(fopen("", "r"));
    // RUN: %exits 134 %{run} g 2>&1 | %check %s --check-prefix=G
    // G: :[[@LINE+1]]: runtime error: in 'main': free: 0x{{[0-9a-f]+}} has been freed already
    case 'g': free(block), free(block); break;
    // RUN: %exits 134 %{run} h 2>&1 | %check %s --check-prefix=H
    // H: :[[@LINE+1]]: runtime error: in 'main': free: 0x{{[0-9a-f]+}} did not come from malloc
    case 'h': free(block + 16); break;
    // RUN: %exits 134 %{run} i 2>&1 | %check %s --check-prefix=I
    // I: :[[@LINE+1]]: runtime error: in 'main': {{.*}}assertion 'argc == 1' failed
    case 'i': assert(argc == 1); break;
    // RUN: %exits 139 %{run} j 2>&1 | %check %s --check-prefix=J
    // J: library-faults.c:16: runtime error: in 'dereference': load from unmapped address
    case 'j': qsort(block, 2, 1, dereference); break;
    // RUN: %exits 139 %{run} k 2>&1 | %check %s --check-prefix=K
    // K: runtime error: in 'sort_again': qsort: stack overflow
    case 'k': return sort_again(block, block);
    // RUN: %exits 139 %{run} l 2>&1 | %check %s --check-prefix=L
    // L: :[[@LINE+1]]: runtime error: in 'main': longjmp: setjmp has not filled this buffer
    case 'l': longjmp(recovery, 1);
    // RUN: %exits 143 %{run} m 2>&1 | %check %s --check-prefix=M
    // M: :[[@LINE+1]]: runtime error: in 'main': raise: killed by signal 15
    case 'm': return raise(SIGTERM);
    // A handler may catch a fault and go on.
    // RUN: %exits 3 %{run} n
    case 'n':
      signal(SIGFPE, recover);
      if (setjmp(recovery) == SIGFPE) return 3;
      return argc / zero;
  }
  return 0;
}
