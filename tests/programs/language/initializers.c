/* Designators, left-out braces and overriding mean the same for static and automatic objects. */
#include <stddef.h>

#include "check.h"

struct point { int x, y; };
struct shape {
  char name[6];
  struct point corners[2];
  union { float weight; unsigned char raw[4]; };
  int : 3;
  int flags : 5;
};
struct list { int count; short items[]; };

#define EXAMPLES(storage)                                                              \
  do {                                                                                 \
    storage struct shape flat = {"box", 1, 2, 3, 4, 1.0f, -3};                         \
    CHECK(!memcmp(flat.name, "box\0\0", 6) && flat.corners[1].x == 3);                 \
    CHECK(flat.weight == 1 && flat.flags == -3);                                       \
    storage struct shape named = {.corners[0].y = 5, 6, .raw[2] = 7, 8, 9};            \
    CHECK(named.corners[0].x == 0 && named.corners[1].x == 6);                         \
    CHECK(named.raw[0] == 0 && named.raw[3] == 8 && named.flags == 9);                 \
    storage struct shape edited = {.name = "hello", .name[1] = 'a', .corners = {1, 2}, \
                                   .corners = {[1] = {3}}};                            \
    CHECK(!strcmp(edited.name, "hallo") && edited.corners[0].y == 0);                  \
    storage int sparse[] = {[9000] = 1, [2 ... 4] = 7, 8, [3] = 0};                    \
    CHECK(sizeof sparse == 9001 * sizeof(int) && sparse[9000] == 1);                   \
    CHECK(sparse[2] == 7 && sparse[3] == 0 && sparse[5] == 8 && sparse[6] == 0);       \
    storage char exact[3] = "abc", braced[] = {"ab"};                                  \
    CHECK(exact[2] == 'c' && sizeof braced == 3);                                      \
    storage short many[][3] = {1, 2, 3, 4, 5, 6, {7}, 8, 9, 10, 11};                   \
    CHECK(sizeof many == 30 && many[2][1] == 0 && many[4][0] == 11);                   \
  } while (0)

static struct point grid[3][2];
static int *inside = &grid[2][1].y;
static const char *tail = "string" + 3;
static long distance = (char *)&grid[1] - (char *)grid;
static struct point *literal = &(struct point){.y = 4};
static struct list primes = {3, {2, 3, 5}};
static char padding[offsetof(struct shape, corners[1].y)];

int main(void) {
  EXAMPLES(static);
  EXAMPLES(auto);
  CHECK(inside == &grid[2][1].y && *tail == 'i' && distance == 16 && literal->y == 4);
  CHECK(primes.items[2] == 5 && sizeof padding == 20);

  int calls = 0;
  int once[4] = {[0 ... 3] = ++calls};
  CHECK(calls == 1 && once[3] == 1);
  struct point p = {1, 2};
  p = (struct point){p.y, p.x};
  struct point copies[] = {p, 5, 6};
  CHECK(p.x == 2 && p.y == 1 && copies[0].x == 2 && copies[1].y == 6);
  for (int i = 0; i < 2; i++) CHECK(((int[2]){i})[1]++ == 0);

  struct { const char *word; const void *wide; int n; } words[] = {
      {"a", L"x", 1}, {"bc", 0, 2}, {(char *)"d", "e", 3}, [4] = {"a", &"f", 4}};
  CHECK(!strcmp(words[1].word, "bc") && *(const wchar_t *)words[0].wide == 'x' && !words[3].word);
  CHECK(*words[2].word == 'd' && *(const char *)words[4].wide == 'f' && words[4].n == 4);

  CHECK(sizeof L"aé" == 12 && L"aé"[1] == 0xe9 && sizeof "é" == 3 && !strcmp("\u00e9", "é"));
  CHECK(u"\U0001F600"[0] == 0xd83d && u"😀"[1] == 0xde00 && U'😀' == 0x1f600);
  CHECK(sizeof("a" L"b") == 12 && "\x41\101\n"[1] == 'A' && '\377' == (char)255);
  return failures;
}
