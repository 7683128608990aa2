// What looks suspect, but is right or is defined by dagcc, is never accused.
// RUN: %dagcc run --check %s 2>&1 | %check %s
// RUN: %dagcc run --check --target=sunway %s 2>&1 | %check %s
// RUN: %dagcc run --check-passes -O2 %s 2>&1 | %check %s --check-prefix=PASSES
// CHECK-NOT: {{.}}
// CHECK:     7 7 7 5 9 1 3 1 6 4{{$}}
// CHECK-NOT: {{.}}
// PASSES:      7 7 7 5 9 1 3 1 6 4
// PASSES-NEXT: the program did the same after each of {{[1-9][0-9]*}} passes
#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Link { struct Link *next; };
struct Item { int key; char tag[4]; struct Link link; };
struct Text { int length; char bytes[1]; };
struct __attribute__((packed)) Packed { char first; int second; };
struct Padded { char first; int second; unsigned set : 3, unset : 5; };

static _Alignas(16) char pool[256];
static size_t used;
static void *from_pool(size_t size) { return pool + (used += size) - size; }

static jmp_buf escape;
static void leave(void) { longjmp(escape, 3); }

int main(void) {
  struct Item item = {7};
  printf("%d ", ((struct Item *)((char *)&item.link - offsetof(struct Item, link)))->key);
  printf("%d ", ((struct Item *)((char *)item.tag - offsetof(struct Item, tag)))->key);
  uintptr_t tagged = (uintptr_t)&item | 1;
  printf("%d ", ((struct Item *)(tagged ^ 1))->key);

  struct Text *text = malloc(sizeof *text + 8);
  strcpy(text->bytes, "hello");
  printf("%zu ", strlen(text->bytes));
  free(text);

  struct Item *first = from_pool(sizeof *first), *second = from_pool(sizeof *second);
  first->key = 4, second->key = 5;
  printf("%d ", first->key + second->key);

  union { float real; uint32_t bits; } pun = {1.0f};
  printf("%d ", pun.bits == 0x3f800000);

  switch (setjmp(escape)) {
    case 0: leave();
    case 3: printf("3 ");
  }

  struct Packed packed[2] = {{0, 0}, {0, 1}};
  printf("%d ", packed[1].second);

  struct Padded partly, copy;
  partly.set = 6;
  copy = partly;
  printf("%d ", copy.set);

  int numbers[4], *end = numbers + 4;
  end[-1] = 4;
  printf("%d\n", numbers[3]);
}
