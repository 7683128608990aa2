/* Files and processes (POSIX). */
#pragma once

#include <sys/types.h>

typedef __INTPTR_TYPE__ intptr_t;

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_NPROCESSORS_ONLN 84

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int) __IF_OFFSET64("lseek64");
int close(int);
int dup(int);
int dup2(int, int);
int pipe(int[2]);
int fsync(int);
int isatty(int);

int access(const char *, int);
int unlink(const char *);
int rmdir(const char *);
int chdir(const char *);
char *getcwd(char *, size_t);

pid_t fork(void);
pid_t getpid(void);
uid_t getuid(void);
uid_t geteuid(void);
int execv(const char *, char *const[]);
int execvp(const char *, char *const[]);
void _exit(int) __NORETURN;
unsigned alarm(unsigned);
unsigned sleep(unsigned);
long sysconf(int);

#if __DAGCC_POSIX >= 1993 || __DAGCC_XOPEN >= 420
int ftruncate(int, off_t) __IF_OFFSET64("ftruncate64");
#if __DAGCC_LARGEFILE64
int ftruncate64(int, off64_t);
#endif
#endif
#if __DAGCC_POSIX >= 1993 || __DAGCC_XOPEN >= 500
int fdatasync(int);
#endif
#if __DAGCC_POSIX >= 2001 || __DAGCC_XOPEN >= 420
int symlink(const char *, const char *);
ssize_t readlink(const char *, char *, size_t);
#endif
#if __DAGCC_POSIX >= 2008 || __DAGCC_XOPEN >= 420
int fchown(int, uid_t, gid_t);
#endif
#if __DAGCC_POSIX >= 2008 || __DAGCC_XOPEN >= 500
ssize_t pread(int, void *, size_t, off_t) __IF_OFFSET64("pread64");
ssize_t pwrite(int, const void *, size_t, off_t) __IF_OFFSET64("pwrite64");
#if __DAGCC_LARGEFILE64
ssize_t pread64(int, void *, size_t, off64_t);
ssize_t pwrite64(int, const void *, size_t, off64_t);
#endif
#endif
#if __DAGCC_LARGEFILE64
off64_t lseek64(int, off64_t, int);
#endif
#if __DAGCC_MISC || (__DAGCC_XOPEN >= 420 && __DAGCC_POSIX < 2008)
int usleep(useconds_t);
#endif
#if __DAGCC_MISC || (__DAGCC_XOPEN >= 420 && __DAGCC_POSIX < 2001)
int getpagesize(void);
#endif
#if __DAGCC_GNU
extern char **environ;
#endif

#if __DAGCC_POSIX >= 1992
/* A program that asks for POSIX by name gets a `getopt` that stops at the first operand. */
#if !__DAGCC_GNU && !defined __DAGCC_IMPLIES_POSIX
#define __DAGCC_POSIX_GETOPT 1
#endif
#include <bits/getopt.h>
#endif

#if __DAGCC_FORTIFY
ssize_t __read_chk(int, void *, size_t, size_t);
__FORTIFIED ssize_t read(int __descriptor, void *__to, size_t __n) {
  return __read_chk(__descriptor, __to, __n, __ROOM(__to));
}
#endif
