/* Threads that would lose updates, or see stale data, if an atomic operation were not atomic or
   memory moved across one. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "../language/check.h"

enum { kThreads = 4, kRounds = 20000, kMessages = 50 };

static struct {
  _Atomic uint8_t bytes[kThreads]; /* Neighbours in one word. */
  _Atomic uint16_t half;
  atomic_int word;
  _Atomic uint64_t wide;
  _Atomic double real;
} counters;
static atomic_flag spinLock = ATOMIC_FLAG_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static long underSpinLock, underMutex;
static int legacy;
static _Thread_local long own = 100;
static pthread_barrier_t start;

static void *count(void *argument) {
  intptr_t id = (intptr_t)argument;
  pthread_barrier_wait(&start);
  for (int i = 0; i < kRounds; i++) {
    counters.bytes[id]++;
    counters.half += 3;
    atomic_fetch_add_explicit(&counters.word, 1, memory_order_relaxed);
    counters.wide += 0x100000001;
    counters.real += 0.5;
    __sync_fetch_and_sub(&legacy, 1);
    own += id;

    while (atomic_flag_test_and_set_explicit(&spinLock, memory_order_acquire)) sched_yield();
    underSpinLock++;
    atomic_flag_clear_explicit(&spinLock, memory_order_release);

    pthread_mutex_lock(&mutex);
    underMutex++;
    pthread_mutex_unlock(&mutex);
  }
  return (void *)own;
}

/* Message passing: `payload` is plain, and only `turn` orders its accesses. */
static int payload;
static atomic_int turn;

static void *answer(void *unused) {
  for (int i = 0; i < kMessages; i++) {
    while (atomic_load_explicit(&turn, memory_order_acquire) != 1) sched_yield();
    payload *= 2;
    atomic_store_explicit(&turn, 0, memory_order_release);
  }
  return unused;
}

int main(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&start, NULL, kThreads);
  for (intptr_t i = 0; i < kThreads; i++) CHECK(pthread_create(&threads[i], NULL, count, (void *)i) == 0);
  for (int i = 0; i < kThreads; i++) {
    void *result;
    CHECK(pthread_join(threads[i], &result) == 0 && (long)result == 100 + i * kRounds);
    CHECK(counters.bytes[i] == kRounds % 256);
  }
  const int total = kThreads * kRounds;
  CHECK(counters.half == 3 * total % 65536 && counters.word == total && legacy == -total);
  CHECK(counters.wide == total * 0x100000001ULL && counters.real == total / 2);
  CHECK(underSpinLock == total && underMutex == total && own == 100);

  pthread_create(&threads[0], NULL, answer, NULL);
  for (int i = 0; i < kMessages; i++) {
    payload = i;
    atomic_store_explicit(&turn, 1, memory_order_release);
    while (atomic_load_explicit(&turn, memory_order_acquire) != 0) continue;
    CHECK(payload == 2 * i);
  }
  pthread_join(threads[0], NULL);
  return failures;
}
