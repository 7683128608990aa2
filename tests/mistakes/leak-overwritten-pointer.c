#include <stdlib.h>
int main(void) {
  char *line = NULL;
  for (int i = 0; i < 3; i++) line = malloc(80);  // leak: 2 blocks of 160 bytes in all
  free(line);
}
