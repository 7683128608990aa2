// gvn removes phis that repeat another value, and conditions that a branch has settled.
// RUN: %dagcc -O1 --verify -emit-ir %s -o - | %check %s
int more(int, int);

// CHECK-LABEL: @in_step(
// CHECK: call i32 @more(i32 [[I:%.*]], i32 [[I]])
void in_step(void) {
  for (int i = 0, j = 0; more(i, j); i++, j++) {}
}

// Only one of the two promises not to wrap.
// CHECK-LABEL: @one_may_wrap(
// CHECK-NOT: nsw
// CHECK:     }
void one_may_wrap(int first) {
  unsigned j = first;
  for (int i = first; more(i, j); i++, j++) {}
}

// CHECK-LABEL: @out_of_step(
// CHECK-COUNT-2: phi
void out_of_step(void) {
  for (int i = 0, j = 0; more(i, j); i++, j += 2) {}
}

// CHECK-LABEL: @equal_arms(
// CHECK:     add nsw i32 %i, 1
// CHECK-NOT: add
// CHECK:     }
int equal_arms(int i) {
  if (more(i, 0)) i++, more(0, 0);
  else i++, more(1, 1), more(2, 2);
  return i;
}

// CHECK-LABEL: @character(
// CHECK-NOT: phi i8
// CHECK:     }
void character(const unsigned char *p, unsigned char *out) {
  while (*p != '"') *out++ = *p == '\\' ? more(0, 0) : *p, p++;
}

// CHECK-LABEL: @settled(
// CHECK: call i32 @more(i32 1, i32 0)
int settled(int a, int b) {
  int less = a < b;
  if (less) more(less, 0);
  return less;
}
