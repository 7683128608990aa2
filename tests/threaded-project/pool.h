/* A shared library that sums a function over a range, on several threads. */
#ifndef POOL_H
#define POOL_H

#define POOL_API __attribute__((visibility("default")))

POOL_API long pool_sum(long (*term)(long), long count);
/* How many terms the calling thread has computed. */
POOL_API long pool_own_terms(void);
/* Overruns a buffer if the name has 8 characters or more. */
POOL_API void pool_greet(const char* name);

#endif
