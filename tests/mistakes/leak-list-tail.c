#include <stdlib.h>
struct node {
  struct node *next;
};
int main(void) {
  struct node *head = calloc(1, sizeof *head);
  head->next = calloc(1, sizeof *head);  // leak: 1 block of
  free(head);
}
