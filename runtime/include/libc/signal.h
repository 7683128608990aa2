/* Signal handling (C17 7.14). */
#pragma once

#include <bits/types.h>

typedef int sig_atomic_t;
typedef void (*__sighandler_t)(int);

#define SIG_ERR ((__sighandler_t)-1)
#define SIG_DFL ((__sighandler_t)0)
#define SIG_IGN ((__sighandler_t)1)

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS __GENERIC_OR_SUNWAY(7, 10)
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 __GENERIC_OR_SUNWAY(10, 30)
#define SIGSEGV 11
#define SIGUSR2 __GENERIC_OR_SUNWAY(12, 31)
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGCHLD __GENERIC_OR_SUNWAY(17, 20)
#define SIGCONT __GENERIC_OR_SUNWAY(18, 19)
#define SIGSTOP __GENERIC_OR_SUNWAY(19, 17)
#define SIGTSTP __GENERIC_OR_SUNWAY(20, 18)
#define SIGWINCH 28
#define SIGSYS __GENERIC_OR_SUNWAY(31, 12)

/* In a strict standard mode, a handler is reset when it is called, as in System V. */
#if __DAGCC_MISC
__sighandler_t signal(int, __sighandler_t);
#else
__sighandler_t signal(int, __sighandler_t) __asm__("__sysv_signal");
#endif
int raise(int);

#if __DAGCC_POSIX
#include <sys/types.h>

typedef __sigset_t sigset_t;
struct sigaction {
  __sighandler_t sa_handler;
  sigset_t sa_mask;
  int sa_flags;
#ifndef __sw_64__
  void (*__restorer)(void);
#endif
};

#define SA_NODEFER __GENERIC_OR_SUNWAY(0x40000000, 0x8)
#define SA_RESETHAND __GENERIC_OR_SUNWAY(0x80000000, 0x10)
#define SA_RESTART __GENERIC_OR_SUNWAY(0x10000000, 0x2)
#define SIG_BLOCK __GENERIC_OR_SUNWAY(0, 1)
#define SIG_UNBLOCK __GENERIC_OR_SUNWAY(1, 2)
#define SIG_SETMASK __GENERIC_OR_SUNWAY(2, 3)

int kill(pid_t, int);
int sigaction(int, const struct sigaction *, struct sigaction *);
int sigprocmask(int, const sigset_t *, sigset_t *);
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int);
#endif
