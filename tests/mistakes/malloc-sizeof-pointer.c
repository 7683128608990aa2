#include <stdlib.h>
struct node {
  double weight;
  struct node *next;
};
int main(void) {
  struct node *node = malloc(sizeof node);
  node->next = NULL;  // error: out of bounds: writing
  free(node);
}
