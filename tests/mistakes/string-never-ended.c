#include <stdio.h>
int main(void) {
  char reversed[20];
  for (int i = 0; i < 3; i++) reversed[i] = "abc"[2 - i];
  printf("%s\n", reversed);  // error: in printf: unterminated string: after 3 characters
}
