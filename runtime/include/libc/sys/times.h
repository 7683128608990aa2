/* The processor time of a process, in ticks of sysconf(_SC_CLK_TCK) a second (POSIX). */
#pragma once

#include <sys/types.h>

struct tms {
  clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;
};

clock_t times(struct tms *);
