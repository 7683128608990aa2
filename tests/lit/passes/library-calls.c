// RUN: %dagcc -O2 --verify -emit-ir %s -o - | %check %s
#include <math.h>
#include <stdlib.h>
#include <string.h>

// CHECK-LABEL: @known(
// CHECK: ret i32 4
int known(void) { return strlen("three") + strcmp("a", "b"); }

// CHECK-LABEL: @instructions(
// CHECK: llvm.memcpy{{.*}} i32 6
// CHECK: llvm.abs
int instructions(char *to, int x) { return strcpy(to, "hello"), abs(x); }

// The library is called only to set errno.
// CHECK-LABEL: @root(
// CHECK-DAG: llvm.sqrt
// CHECK-DAG: fcmp olt double %x, 0.0
// CHECK-DAG: call double @sqrt
double root(double x) { return sqrt(x); }

#include <ctype.h>
#include <stdio.h>

// CHECK-LABEL: @cheaper(
// CHECK:     @strlen
// CHECK:     @putchar(i32 10)
// CHECK:     @putchar(i32 %c)
// CHECK:     @puts(ptr %text)
// CHECK:     fmul
// CHECK-NOT: call
double cheaper(char *text, int c, double x) {
  strcat(text, ", ");
  printf("\n");
  printf("%c", c);
  printf("%s\n", text);
  return pow(x, 2);
}

// CHECK-LABEL: @unformatted(
// CHECK-NEXT: entry:
// CHECK-NEXT: @puts(ptr @.str.unformatted.0.line)
// CHECK-NEXT: @printf(
// CHECK-NEXT: @fputs(ptr @.str.unformatted.2, ptr %file)
// CHECK-NEXT: @fputs(ptr %text, ptr %file)
// CHECK-NEXT: @fputc(i32 %c, ptr %file)
// CHECK-NEXT: @fprintf(
void unformatted(FILE *file, const char *text, int c) {
  printf("a line\n");
  printf("100%%\n");
  fprintf(file, "text");
  fprintf(file, "%s", text);
  fprintf(file, "%c", c);
  fprintf(file, "%%");
}

// CHECK-LABEL: @result_is_used(
// CHECK: @printf
// CHECK: @memcmp
int result_is_used(const char *text) {
  int printed = printf("\n");
  return printed + (memcmp(text, "RIFF", 4) < 0);
}

// CHECK-LABEL: @only_tested(
// CHECK-NOT: call
// CHECK:     load i32, ptr %a, align 1
// CHECK-NOT: call
// CHECK:     }
int only_tested(const char *a, const char *b) { return !memcmp(a, "RIFF", 4) + (strlen(b) == 0); }

// CHECK-LABEL: @keyword(
// CHECK: icmp eq i{{.*}}, 105
// CHECK: @strcmp
int keyword(const char *word) { return strcmp(word, "if") == 0; }

// CHECK-LABEL: @classify(
// CHECK-NOT: @isalpha
// CHECK:     load i16
int classify(int c) { return isalpha(c); }
