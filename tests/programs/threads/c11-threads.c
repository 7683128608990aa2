/* <threads.h>: a bounded queue, a timeout, and a value for each thread. */
#include <errno.h>
#include <threads.h>

#include "../language/check.h"

enum { kItems = 200, kConsumers = 3 };

static mtx_t lock;
static cnd_t changed;
static int slot, isFull, starts, destroyed;
static once_flag once = ONCE_FLAG_INIT;
static tss_t key;

static void begin(void) { starts++; }
static void destroy(void *value) { __atomic_fetch_add((int *)value, 1, __ATOMIC_RELAXED); }

static void put(int item) {
  mtx_lock(&lock);
  while (isFull) cnd_wait(&changed, &lock);
  slot = item;
  isFull = 1;
  cnd_broadcast(&changed);
  mtx_unlock(&lock);
}

static int consume(void *unused) {
  (void)unused;
  call_once(&once, begin);
  tss_set(key, &destroyed);
  errno = EDOM;
  for (int total = 0;;) {
    mtx_lock(&lock);
    while (!isFull) cnd_wait(&changed, &lock);
    int item = slot;
    isFull = 0;
    cnd_broadcast(&changed);
    mtx_unlock(&lock);
    if (item == 0) thrd_exit(total);
    total += item;
  }
}

int main(void) {
  mtx_init(&lock, mtx_plain);
  cnd_init(&changed);
  tss_create(&key, destroy);
  thrd_t consumers[kConsumers];
  for (int i = 0; i < kConsumers; i++) CHECK(thrd_create(&consumers[i], consume, NULL) == thrd_success);
  errno = 0;
  for (int i = 1; i <= kItems + kConsumers; i++) put(i <= kItems ? i : 0);
  int total = 0;
  for (int i = 0, part; i < kConsumers; i++) total += thrd_join(consumers[i], &part) == thrd_success ? part : 0;
  CHECK(total == kItems * (kItems + 1) / 2 && starts == 1 && destroyed == kConsumers);
  CHECK(tss_get(key) == NULL && errno != EDOM);

  struct timespec now;
  timespec_get(&now, TIME_UTC);
  mtx_lock(&lock);
  CHECK(cnd_timedwait(&changed, &lock, &now) == thrd_timedout && mtx_trylock(&lock) == thrd_busy);

  mtx_t recursive;
  mtx_init(&recursive, mtx_recursive);
  CHECK(mtx_lock(&recursive) == thrd_success && mtx_trylock(&recursive) == thrd_success);
  return failures;
}
