#include "pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "config.h"

#if !defined HAVE_PTHREAD_CREATE || defined HAVE_NO_SUCH_FUNCTION || defined HAVE_FSPLIT_NONSENSE
#error "a probe got a wrong answer"
#endif

enum { kWorkers = 4 };

struct Job {
  long (*term)(long);
  long count;
  atomic_long next, total;
};

static _Thread_local long own_terms;
static const char *greeting;

__attribute__((constructor)) static void start(void) { greeting = "hello"; }

void *pool_work(void *argument);
void *pool_work(void *argument) {
  struct Job *job = argument;
  for (long i; (i = job->next++) < job->count; own_terms++) job->total += job->term(i);
  return NULL;
}

long pool_sum(long (*term)(long), long count) {
  struct Job job = {term, count, 0, 0};
  pthread_t workers[kWorkers];
  for (int i = 0; i < kWorkers; i++) pthread_create(&workers[i], NULL, pool_work, &job);
  for (int i = 0; i < kWorkers; i++) pthread_join(workers[i], NULL);
  return job.total;
}

long pool_own_terms(void) { return own_terms; }

void pool_greet(const char *name) {
  char copy[8];
  strcpy(copy, name);
  printf("%s %s\n", greeting, copy);
}
