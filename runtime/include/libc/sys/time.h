/* The time of day (POSIX). */
#pragma once

#include <sys/types.h>

struct timeval {
  time_t tv_sec;
  __time_t tv_usec;
};
#if __DAGCC_MISC
struct timezone {
  int tz_minuteswest, tz_dsttime;
};
#endif

int gettimeofday(struct timeval *, void *) __IF_TIME64("__gettimeofday64");
int utimes(const char *, const struct timeval[2]) __IF_TIME64("__utimes64");
