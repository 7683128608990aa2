/* A threaded interpreter, and tables of labels and of their differences. */
#include "../language/check.h"

enum { kPush, kAdd, kLoop, kStop };

static int interpret(const signed char *code) {
  static const void *const handlers[] = {&&push, &&add, &&loop, &&stop};
  int stack[4], *top = stack, rounds = 0;
#define NEXT goto *handlers[*code++]
  NEXT;
push:
  *top++ = *code++;
  NEXT;
add:
  top--;
  top[-1] += *top;
  NEXT;
loop:
  code += ++rounds < 10 ? *code : 1;
  NEXT;
stop:
  return top[-1];
}

static int relative(int which) {
  static const int offsets[] = {&&zero - &&zero, &&one - &&zero, &&two - &&zero};
  goto *(&&zero + offsets[which]);
zero:
  return 10;
one:
  return 11;
two:
  return 12;
}

int main(void) {
  const signed char code[] = {kPush, 1, kPush, 3, kAdd, kLoop, -4, kStop};
  CHECK(interpret(code) == 31);
  for (int i = 0; i < 3; i++) CHECK(relative(HIDE(i)) == 10 + i);
  return failures;
}
