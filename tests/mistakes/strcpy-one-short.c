#include <stdlib.h>
#include <string.h>
char *duplicate(const char *text) {
  char *copy = malloc(strlen(text));
  strcpy(copy, text);  // error: in strcpy: out of bounds: writing 6 bytes at offset 0 of the allocated block, which has 5 bytes
  return copy;
}
int main(void) { free(duplicate("hello")); }
