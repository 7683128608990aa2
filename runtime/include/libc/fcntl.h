/* Opening files (POSIX). */
#pragma once

#include <sys/stat.h>

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_ACCMODE 3
#define O_CREAT __GENERIC_OR_SUNWAY(0100, 01000)
#define O_EXCL __GENERIC_OR_SUNWAY(0200, 04000)
#define O_TRUNC __GENERIC_OR_SUNWAY(01000, 02000)
#define O_APPEND __GENERIC_OR_SUNWAY(02000, 00010)
#define O_NONBLOCK __GENERIC_OR_SUNWAY(04000, 00004)
#define O_NOFOLLOW __BY_TARGET(0100000, 0200000, 0400000)
#define O_CLOEXEC __GENERIC_OR_SUNWAY(02000000, 010000000)

#define F_DUPFD 0
#define F_GETFD 1
#define F_SETFD 2
#define F_GETFL 3
#define F_SETFL 4
#define F_GETLK __BY_TARGET((__DAGCC_OFFSET64 ? 12 : 5), 7, 5)
#define F_SETLK (F_GETLK + 1)
#define F_SETLKW (F_GETLK + 2)
#define FD_CLOEXEC 1

#define F_RDLCK __GENERIC_OR_SUNWAY(0, 1)
#define F_WRLCK __GENERIC_OR_SUNWAY(1, 2)
#define F_UNLCK __GENERIC_OR_SUNWAY(2, 8)
struct flock {
  short l_type, l_whence;
  off_t l_start, l_len;
  pid_t l_pid;
};

int open(const char *, int, ...) __IF_OFFSET64("open64");
int creat(const char *, mode_t) __IF_OFFSET64("creat64");
int fcntl(int, int, ...) __IF_TIME64_OR_OFFSET64("__fcntl_time64", "fcntl64");

#if __DAGCC_LARGEFILE64
#define O_LARGEFILE __BY_TARGET(0400000, 0, 0)
int open64(const char *, int, ...);
int creat64(const char *, mode_t);
int fcntl64(int, int, ...) __IF_TIME64("__fcntl_time64");
#endif
