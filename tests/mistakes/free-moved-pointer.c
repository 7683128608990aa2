#include <stdlib.h>
#include <string.h>
int main(void) {
  char *text = strdup("  padded");
  while (*text == ' ') text++;
  free(text);  // error: invalid free: the pointer is at offset 2 of its block
}
