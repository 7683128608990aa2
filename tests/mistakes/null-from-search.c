#include <stdio.h>
#include <string.h>
int main(void) {
  char line[] = "no newline";
  *strchr(line, '\n') = '\0';  // error: null pointer: writing 1 byte through a null pointer
  puts(line);
}
