#include <stdlib.h>
void destroy(int *values) {
  free(values);  // error: invalid free: 'values' did not come from malloc
}
int main(void) {
  int values[4] = {0};
  destroy(values);
}
