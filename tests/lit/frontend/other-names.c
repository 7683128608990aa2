// An attribute on one name for a function says nothing of calls through another.
// RUN: %dagcc -O2 -Werror -emit-ir %s -o - | %check %s
void stop(int) __asm__("report") __attribute__((noreturn));
void misuse(int) __asm__("report") __attribute__((warning("misused")));
void report(int);

void fatal(void) { stop(1); }
void never(void) {
  if (0) misuse(2);
}
// CHECK-LABEL: @mild(
// CHECK: call void @report(i32 0)
// CHECK-NEXT: ret i32 7
// CHECK-NOT: noreturn
int mild(void) {
  report(0);
  return 7;
}
