#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct account {
  char owner[8];
  int balance;
};
int main(int argc, char **argv) {
  struct account *account = calloc(1, sizeof *account);
  const char *name = argc > 1 ? argv[1] : "Alexandra";
  strcpy(account->owner, name);  // error: in strcpy: out of bounds: writing 10 bytes at offset 0 of the member 'owner'
  printf("%d\n", account->balance);
  free(account);
}
