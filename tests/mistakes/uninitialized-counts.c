#include <stdio.h>
int main(void) {
  int counts[26];
  for (const char *c = "banana"; *c; c++) counts[*c - 'a']++;
  if (counts[0] > counts[1]) puts("mostly a");  // error: this condition depends on a part of 'counts'
}
