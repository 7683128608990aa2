/* Scheduling (POSIX). */
#pragma once

#include <features.h>

int sched_yield(void);
