// A call that only reads is hoisted even if it may never return, unless it would pass a store.
// RUN: %dagcc -O2 --verify -S -Rpass=licm %s -o /dev/null 2>&1 | %check %s
struct node { struct node *left, *right; };
int progress;

__attribute__((noinline)) int size(const struct node *tree) {
  return tree ? size(tree->left) + size(tree->right) + 1 : 0;
}

int repeated(const struct node *tree, int n) {
  int sum = 0;
  // CHECK: hoist-recursive-call.c:[[@LINE+1]]:{{.*}} hoisted 'call'
  for (int i = 0; i < n; i++) sum ^= i * size(tree);
  return sum;
}

__attribute__((noinline)) static int spin(int x) {
  while (x != 1) x = x % 2 ? 3 * x + 1 : x / 2;
  return x;
}

// CHECK-NOT: hoisted 'call'
void watched(int x, int n) {
  for (int i = 0; i < n; i++) {
    progress = i;
    progress += spin(x);
  }
}
