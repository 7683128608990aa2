/* Types that several headers need, under names that are reserved. */
#pragma once

#include <features.h>
#include <stddef.h>

typedef struct _IO_FILE __FILE;
typedef struct {
  int __count;
  unsigned __value;
} __mbstate_t;
typedef struct {
  unsigned long __bits[128 / sizeof(long)];
} __sigset_t;

typedef __INT64_TYPE__ __off64_t;
typedef __UINT64_TYPE__ __ino64_t;
typedef __BY_TARGET(long long, unsigned long, long) __blkcnt64_t;
#if __DAGCC_OFFSET64
typedef __off64_t __offset_t;
#else
typedef long __offset_t;
#endif
#if __DAGCC_TIME64
typedef long long __time_t;
#else
typedef long __time_t;
#endif
