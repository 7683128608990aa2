// A small function is inlined into itself, a few levels deep, and not into its callers.
// RUN: %dagcc -O2 --verify -S %s -o %t.s -Rpass=unfold-recursion -Rpass-missed=inline 2>%t
// RUN: grep -c "inlined 'size' into itself" %t | grep -x 6
// RUN: grep "unfold-recursion.c:15:.*did not inline 'size': it is recursive" %t
// RUN: not grep "inlined '\(kept\|buffered\)'" %t
struct Node { struct Node *left, *right; int weight; };
void visit(char *);

int size(const struct Node *node) {
  return node ? size(node->left) + size(node->right) + node->weight : 0;
}

int caller(const struct Node *root, int n) {
  int total = 0;
  while (n--) total += size(root + n);
  return total;
}

__attribute__((noinline)) int kept(int n) { return n < 2 ? n : kept(n - 1) ^ kept(n - 2) * 3; }

// Each copy would need a buffer of its own.
int buffered(int n) {
  char buffer[64];
  visit(buffer);
  return n < 2 ? n : buffered(n - 1) ^ buffered(n - 2) * 3;
}
