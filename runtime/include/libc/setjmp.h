/* Nonlocal jumps (C17 7.13). */
#pragma once

#include <bits/types.h>

typedef struct __jmp_buf_tag {
  long long __registers[__BY_TARGET(32, 17, 26)];
  int __mask_was_saved;
  __sigset_t __saved_mask;
} jmp_buf[1];

/* The function called setjmp also saves the signal mask, at the price of a system call. */
int setjmp(jmp_buf) __attribute__((__returns_twice__));
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
#define setjmp(buffer) _setjmp(buffer)
void longjmp(jmp_buf, int) __NORETURN;

#if __DAGCC_POSIX
typedef jmp_buf sigjmp_buf;
int __sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
#define sigsetjmp(buffer, saves_mask) __sigsetjmp(buffer, saves_mask)
void siglongjmp(sigjmp_buf, int) __NORETURN;
#endif
#if __DAGCC_MISC || __DAGCC_XOPEN
void _longjmp(jmp_buf, int) __NORETURN;
#endif
