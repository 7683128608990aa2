#include <stdlib.h>
int compare(int a, int b) { return a - b; }
int main(void) {
  int values[] = {3, 1, 2};
  qsort(values, 3, sizeof values[0], (void *)compare);  // error: in qsort: call through the wrong type: 'compare' takes an int, an int
}
