/* What a process has used, and may use (POSIX). */
#pragma once

#include <sys/time.h>

#define RUSAGE_SELF 0
#define RUSAGE_CHILDREN (-1)

struct rusage {
  struct timeval ru_utime, ru_stime;
  long ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap;
  long ru_inblock, ru_oublock, ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw;
};

int getrusage(int, struct rusage *) __IF_TIME64("__getrusage64");

#if __DAGCC_OFFSET64
typedef __UINT64_TYPE__ rlim_t;
#else
typedef unsigned long rlim_t;
#endif

#define RLIM_INFINITY ((rlim_t)-1)
#define RLIMIT_CPU 0
#define RLIMIT_FSIZE 1
#define RLIMIT_DATA 2
#define RLIMIT_STACK 3
#define RLIMIT_CORE 4
#define RLIMIT_NOFILE __GENERIC_OR_SUNWAY(7, 6)
#define RLIMIT_AS __GENERIC_OR_SUNWAY(9, 7)

struct rlimit {
  rlim_t rlim_cur, rlim_max;
};

int getrlimit(unsigned, struct rlimit *) __IF_OFFSET64("getrlimit64");
int setrlimit(unsigned, const struct rlimit *) __IF_OFFSET64("setrlimit64");

#if __DAGCC_LARGEFILE64
typedef __UINT64_TYPE__ rlim64_t;
#define RLIM64_INFINITY 0xffffffffffffffffULL
struct rlimit64 {
  rlim64_t rlim_cur, rlim_max;
};

int getrlimit64(unsigned, struct rlimit64 *);
int setrlimit64(unsigned, const struct rlimit64 *);
#endif
