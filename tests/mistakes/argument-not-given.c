#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  printf("%d\n", atoi(argv[argc]));  // error: in atoi: null pointer
}
