/* The status of files (POSIX). */
#pragma once

#include <bits/timespec.h>
#include <sys/types.h>
#include <time.h>

struct stat {
#define __WIDE __DAGCC_OFFSET64
#include <bits/stat_members.h>
};
#define st_atime st_atim.tv_sec
#define st_mtime st_mtim.tv_sec
#define st_ctime st_ctim.tv_sec

#define S_IFMT 0170000
#define S_IFIFO 0010000
#define S_IFCHR 0020000
#define S_IFDIR 0040000
#define S_IFREG 0100000
#define S_IFLNK 0120000
#define S_ISFIFO(mode) (((mode) & S_IFMT) == S_IFIFO)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)

#define S_IRWXU 0700
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IXUSR 0100
#define S_IRWXG 070
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IXGRP 010
#define S_IRWXO 07
#define S_IROTH 04
#define S_IWOTH 02
#define S_IXOTH 01

int stat(const char *, struct stat *) __IF_TIME64_OR_OFFSET64("__stat64_time64", "stat64");
int fstat(int, struct stat *) __IF_TIME64_OR_OFFSET64("__fstat64_time64", "fstat64");
int chmod(const char *, mode_t);
int mkdir(const char *, mode_t);
mode_t umask(mode_t);

#if __DAGCC_POSIX >= 1993 || __DAGCC_XOPEN >= 420
int fchmod(int, mode_t);
#endif
#if __DAGCC_POSIX >= 2001 || __DAGCC_XOPEN >= 420
int lstat(const char *, struct stat *) __IF_TIME64_OR_OFFSET64("__lstat64_time64", "lstat64");
#endif

#if __DAGCC_LARGEFILE64
struct stat64 {
#define __WIDE 1
#include <bits/stat_members.h>
};

int stat64(const char *, struct stat64 *) __IF_TIME64("__stat64_time64");
int fstat64(int, struct stat64 *) __IF_TIME64("__fstat64_time64");
#if __DAGCC_POSIX >= 2001 || __DAGCC_XOPEN >= 420
int lstat64(const char *, struct stat64 *) __IF_TIME64("__lstat64_time64");
#endif
#endif
