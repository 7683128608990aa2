// At -O0 gdb prints every variable, of every type, in every frame.
// RUN: %gdb %s | %check %s
// RUN: %gdb %s -gdwarf-4 -fPIC | %check %s
// RUN: %gdb %s --target=sunway | %check %s
#include <stdbool.h>

enum Colour { RED, GREEN = 5, BLUE = -1 };
typedef struct Node {
  int key;
  struct Node *next;
  unsigned small : 3, : 2;
  signed negative : 5;
  union { float real; unsigned bits; };
  char name[8];
} Node;
struct Large { long long words[6]; };

const volatile unsigned short port = 8080;
static double grid[2][3] = {{1, 2, 3}, {4, 5, 6.5}};
int (*chosen)(int, ...);

void stop(void) {}

int inspect(Node *node, struct Large large, char letter, float ratio, int n, long long last) {
  static int calls = 41;
  enum Colour colour = BLUE;
  bool is_done = true;
  _Complex double z = 1.5;
  int squares[n];
  for (int i = 0; i < n; i++) squares[i] = i * i;
  calls++;
  int shadowed = 1;
  {
    int shadowed = 2;
    stop();
  }
  stop();
  return 0;
}

int main(void) {
  Node second = {.key = 2}, first = {1, &second, 5, -3, {2.5f}, "first"};
  struct Large large = {{1, 2, 3, 4, 5, 1LL << 40}};
  return inspect(&first, large, 'x', 0.25f, 4, -7) + grid[0][0] - 1;
}

// gdb: break stop
// gdb: continue
// gdb: backtrace
// CHECK:      #0 stop () at {{.*}}variables.c:22
// CHECK-NEXT: #1 {{.*}} inspect (node=0x{{.*}}, large=..., letter=120 'x', ratio=0.25, n=4, last=-7) at {{.*}}:35
// CHECK-NEXT: #2 {{.*}} main () at {{.*}}:44
// gdb: up
// gdb: info locals
// CHECK:     shadowed = 2
// CHECK-DAG: calls = 42
// CHECK-DAG: colour = BLUE
// CHECK-DAG: is_done = true
// CHECK-DAG: z = 1.5 + 0i
// CHECK-DAG: squares = {0, 1, 4, 9}
// CHECK-DAG: shadowed = 1
// gdb: print *node
// CHECK: {key = 1, next = 0x{{.*}}, small = 5, negative = -3, {real = 2.5, bits = 1075838976}, name = "first\000\000"}
// gdb: print node->next->key
// CHECK-NEXT: = 2
// gdb: print large
// CHECK-NEXT: = {words = {1, 2, 3, 4, 5, 1099511627776}}
// gdb: print grid
// CHECK-NEXT: = {{[{][{]}}1, 2, 3}, {4, 5, 6.5}}
// gdb: print port
// CHECK-NEXT: = 8080
// gdb: whatis port
// CHECK-NEXT: const volatile unsigned short
// gdb: whatis chosen
// CHECK-NEXT: int (*)(int, ...)
// gdb: ptype enum Colour
// CHECK-NEXT: enum Colour {RED, GREEN = 5, BLUE = -1}
// gdb: continue
// gdb: up
// gdb: print shadowed
// CHECK: = 1{{$}}
// gdb: up
// gdb: print second.key
// CHECK: = 2{{$}}
