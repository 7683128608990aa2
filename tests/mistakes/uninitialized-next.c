#include <stdio.h>
#include <stdlib.h>
struct node {
  int value;
  struct node *next;
};
int main(void) {
  struct node *list = malloc(sizeof *list);
  list->value = 1;
  for (struct node *node = list; node; node = node->next)  // error: this condition depends on a part of the allocated block
    printf("%d\n", node->value);
  free(list);
}
