/* The attributes that place a symbol, give it another name, or make code run by itself. */
#include <stdlib.h>

#include "../language/check.h"

static char order[16];
static void note(char step) { order[strlen(order)] = step; }

__attribute__((constructor)) static void last(void) { note('c'); }
__attribute__((constructor(200))) static void second(void) { note('b'); }
__attribute__((constructor(101))) static void earliest(void) { note('a'); }
/* `main` fails, so that only this can make the program pass. */
__attribute__((destructor)) static void finish(void) {
  fflush(stdout);
  _Exit(failures);
}

int counter = 3;
extern int tally __attribute__((alias("counter")));
static int twice(int x) { return 2 * x; }
int doubled(int) __attribute__((weak, alias("twice")));
static int absent(void) __attribute__((weakref("no_such_function")));
static size_t present(const char *) __attribute__((weakref("strlen")));
#pragma weak missing
extern int missing;

struct Entry {
  int weight;
};
#define ENTRY(name, weight) static const struct Entry name __attribute__((used, section("entries"))) = {weight}
ENTRY(one, 1);
ENTRY(ten, 10);
extern const struct Entry __start_entries[], __stop_entries[];
__attribute__((section(".text.rare"), noinline)) static int elsewhere(int x) { return twice(x) + counter; }

static void release(char *name) { note(*name); }

static int leaveScopes(int how) {
  char outer __attribute__((cleanup(release))) = 'o';
  for (int i = 0; i < 2; i++) {
    char inner __attribute__((cleanup(release))) = '0' + i;
    if (how == 0) continue;
    if (how == 1) break;
    if (how == 2) goto out;
    return order[0];
  }
out:
  return 0;
}

int main(void) {
  CHECK(strcmp(order, "abc") == 0);
  counter = 4;
  tally++;
  CHECK(counter == 5 && &tally == HIDE(&counter) && doubled(4) == 8 && elsewhere(1) == 7);
  CHECK(!absent && present("ab") == 2 && !&missing);

  int total = 0;
  for (const struct Entry *entry = __start_entries; entry != __stop_entries; entry++) total += entry->weight;
  CHECK(total == 11);

  static const char *const wanted[] = {"01o", "0o", "0o", "0o"};
  for (int how = 0; how < 4; how++) {
    memset(order, 0, sizeof order);
    CHECK(leaveScopes(how) == 0 && strcmp(order, wanted[how]) == 0);
  }
  return 1;
}
