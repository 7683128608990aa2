/* The time of day in milliseconds, for old programs. */
#pragma once

#include <sys/types.h>

struct timeb {
  time_t time;
  unsigned short millitm;
  short timezone, dstflag;
};

int ftime(struct timeb *);
