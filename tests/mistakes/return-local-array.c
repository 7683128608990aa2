#include <stdio.h>
char *label(int number) {
  char text[16];
  char *result = text;
  sprintf(text, "item %d", number);
  return result;
}
int main(void) {
  char *text = label(7);
  printf("%c\n", text[0]);  // error: use after return: reading 'text' after its function returned
}
