/* Data types (POSIX). */
#pragma once

#include <bits/types.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef __offset_t off_t;
typedef __time_t time_t;
typedef long clock_t;
typedef long suseconds_t;
typedef unsigned useconds_t;
typedef int pid_t;
typedef unsigned uid_t;
typedef unsigned gid_t;
typedef unsigned mode_t;
typedef unsigned nlink_t;
typedef __UINT64_TYPE__ dev_t;
typedef __BY_TARGET(long, unsigned, int) blksize_t;
#if __DAGCC_OFFSET64
typedef __ino64_t ino_t;
typedef __blkcnt64_t blkcnt_t;
#else
typedef unsigned long ino_t; /* Sunway differs from Alpha, where it has 32 bits. */
typedef __GENERIC_OR_SUNWAY(long, unsigned) blkcnt_t;
#endif
#if __DAGCC_LARGEFILE64
typedef __off64_t off64_t;
typedef __ino64_t ino64_t;
typedef __blkcnt64_t blkcnt64_t;
#endif

/* Programs count on getting these from here, or from <stdlib.h>, as they do with glibc. */
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ u_int8_t;
typedef __UINT16_TYPE__ u_int16_t;
typedef __UINT32_TYPE__ u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;
#if __DAGCC_MISC
typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
#endif
