/* Threads (POSIX). */
#pragma once

#include <bits/timespec.h>
#include <sched.h>
#include <time.h>

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef struct {
  long __state[__BY_TARGET(36, 56, 56) / sizeof(long)];
} pthread_attr_t;
typedef struct {
  long __state[__BY_TARGET(24, 40, 40) / sizeof(long)];
} pthread_mutex_t;
typedef struct {
  long long __state[48 / sizeof(long long)];
} pthread_cond_t;
typedef struct {
  int __state[4 / sizeof(int)];
} pthread_mutexattr_t;
typedef struct {
  int __state[4 / sizeof(int)];
} pthread_condattr_t;

enum { PTHREAD_CREATE_JOINABLE, PTHREAD_CREATE_DETACHED };
#define PTHREAD_ONCE_INIT 0
#define PTHREAD_MUTEX_INITIALIZER {{0}}
#define PTHREAD_COND_INITIALIZER {{0}}

int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int pthread_join(pthread_t, void **);
int pthread_detach(pthread_t);
void pthread_exit(void *) __NORETURN;
pthread_t pthread_self(void);
int pthread_equal(pthread_t, pthread_t);
int pthread_once(pthread_once_t *, void (*)(void));

int pthread_attr_init(pthread_attr_t *);
int pthread_attr_destroy(pthread_attr_t *);
int pthread_attr_setdetachstate(pthread_attr_t *, int);
int pthread_attr_setstacksize(pthread_attr_t *, size_t);

int pthread_key_create(pthread_key_t *, void (*)(void *));
int pthread_key_delete(pthread_key_t);
void *pthread_getspecific(pthread_key_t);
int pthread_setspecific(pthread_key_t, const void *);

int pthread_mutexattr_init(pthread_mutexattr_t *);
int pthread_mutexattr_destroy(pthread_mutexattr_t *);
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *);
int pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *);
int pthread_mutex_trylock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);

int pthread_condattr_init(pthread_condattr_t *);
int pthread_condattr_destroy(pthread_condattr_t *);
int pthread_cond_init(pthread_cond_t *, const pthread_condattr_t *);
int pthread_cond_destroy(pthread_cond_t *);
int pthread_cond_signal(pthread_cond_t *);
int pthread_cond_broadcast(pthread_cond_t *);
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
int pthread_cond_timedwait(pthread_cond_t *, pthread_mutex_t *, const struct timespec *)
    __IF_TIME64("__pthread_cond_timedwait64");

#if __DAGCC_POSIX >= 2008 || __DAGCC_XOPEN >= 500
enum {
  PTHREAD_MUTEX_NORMAL,
  PTHREAD_MUTEX_RECURSIVE,
  PTHREAD_MUTEX_ERRORCHECK,
  PTHREAD_MUTEX_DEFAULT = PTHREAD_MUTEX_NORMAL
};
int pthread_mutexattr_settype(pthread_mutexattr_t *, int);
#endif

#if __DAGCC_POSIX >= 2001 || __DAGCC_XOPEN >= 500
typedef struct {
  long __state[__BY_TARGET(32, 56, 56) / sizeof(long)];
} pthread_rwlock_t;
typedef struct {
  long __state[8 / sizeof(long)];
} pthread_rwlockattr_t;
#define PTHREAD_RWLOCK_INITIALIZER {{0}}

int pthread_rwlock_init(pthread_rwlock_t *, const pthread_rwlockattr_t *);
int pthread_rwlock_destroy(pthread_rwlock_t *);
int pthread_rwlock_rdlock(pthread_rwlock_t *);
int pthread_rwlock_wrlock(pthread_rwlock_t *);
int pthread_rwlock_tryrdlock(pthread_rwlock_t *);
int pthread_rwlock_trywrlock(pthread_rwlock_t *);
int pthread_rwlock_unlock(pthread_rwlock_t *);
#endif

#if __DAGCC_POSIX >= 2001
typedef struct {
  long __state[__BY_TARGET(20, 32, 32) / sizeof(long)];
} pthread_barrier_t;
typedef struct {
  int __state[4 / sizeof(int)];
} pthread_barrierattr_t;
#define PTHREAD_BARRIER_SERIAL_THREAD (-1)

int pthread_barrier_init(pthread_barrier_t *, const pthread_barrierattr_t *, unsigned);
int pthread_barrier_destroy(pthread_barrier_t *);
int pthread_barrier_wait(pthread_barrier_t *);
int pthread_mutex_timedlock(pthread_mutex_t *, const struct timespec *)
    __IF_TIME64("__pthread_mutex_timedlock64");
#endif
