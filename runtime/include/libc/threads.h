/* Threads (C17 7.26). */
#pragma once

#include <bits/timespec.h>
#include <time.h>

typedef unsigned long thrd_t;
typedef unsigned tss_t;
typedef int (*thrd_start_t)(void *);
typedef void (*tss_dtor_t)(void *);
typedef struct {
  long __state[__BY_TARGET(24, 40, 40) / sizeof(long)];
} mtx_t;
typedef struct {
  long long __state[48 / sizeof(long long)];
} cnd_t;
typedef struct {
  int __state;
} once_flag;

enum { thrd_success, thrd_busy, thrd_error, thrd_nomem, thrd_timedout };
enum { mtx_plain, mtx_recursive, mtx_timed };
#define ONCE_FLAG_INIT {0}
#define TSS_DTOR_ITERATIONS 4
#if __STDC_VERSION__ + 0 <= 201710L
#define thread_local _Thread_local
#endif

int thrd_create(thrd_t *, thrd_start_t, void *);
int thrd_join(thrd_t, int *);
int thrd_detach(thrd_t);
void thrd_exit(int) __NORETURN;
thrd_t thrd_current(void);
int thrd_equal(thrd_t, thrd_t);
int thrd_sleep(const struct timespec *, struct timespec *) __IF_TIME64("__thrd_sleep64");
void thrd_yield(void);
void call_once(once_flag *, void (*)(void));

int mtx_init(mtx_t *, int);
void mtx_destroy(mtx_t *);
int mtx_lock(mtx_t *);
int mtx_trylock(mtx_t *);
int mtx_timedlock(mtx_t *, const struct timespec *) __IF_TIME64("__mtx_timedlock64");
int mtx_unlock(mtx_t *);

int cnd_init(cnd_t *);
void cnd_destroy(cnd_t *);
int cnd_signal(cnd_t *);
int cnd_broadcast(cnd_t *);
int cnd_wait(cnd_t *, mtx_t *);
int cnd_timedwait(cnd_t *, mtx_t *, const struct timespec *) __IF_TIME64("__cnd_timedwait64");

int tss_create(tss_t *, tss_dtor_t);
void tss_delete(tss_t);
void *tss_get(tss_t);
int tss_set(tss_t, void *);
