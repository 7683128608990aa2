#include <stdio.h>
#include <string.h>
int main(void) {
  char prefix[4];
  strncpy(prefix, "compiler", sizeof prefix);
  puts(prefix);  // error: in puts: unterminated string: there is no '\0' in the 4 bytes of 'prefix'
}
