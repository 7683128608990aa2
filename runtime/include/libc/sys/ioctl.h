/* Control of devices (Linux). */
#pragma once

#include <features.h>

int ioctl(int, unsigned long, ...) __IF_TIME64("__ioctl_time64");
