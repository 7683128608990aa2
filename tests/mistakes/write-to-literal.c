#include <stdio.h>
int main(void) {
  char *word = "hello";
  word[0] = 'H';  // error: write to a constant: the string literal cannot be changed
  puts(word);
}
