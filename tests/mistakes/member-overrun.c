#include <stdio.h>
struct student {
  int marks[3];
  int age;
};
void clear(int *marks, int count) {
  for (int i = 0; i <= count; i++) marks[i] = 0;  // error: writing index 3 of the member 'marks'
}
int main(void) {
  struct student ada = {{90, 80, 70}, 19};
  clear(ada.marks, 3);
  printf("%d\n", ada.age);
}
