#include <stdlib.h>
void destroy(char *text) { free(text); }
int main(void) {
  char *text = malloc(20);
  destroy(text);
  free(text);  // error: in free: double free
}
