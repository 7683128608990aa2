#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
  char path[200];
  strcat(path, argv[argc - 1]);  // error: in strcat: uninitialized value
  puts(path);
}
