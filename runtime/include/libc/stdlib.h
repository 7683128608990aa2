/* General utilities (C17 7.22). */
#pragma once

#include <bits/types.h>

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
size_t __ctype_get_mb_cur_max(void);
#define MB_CUR_MAX __ctype_get_mb_cur_max()

double atof(const char *);
int atoi(const char *);
long atol(const char *);
double strtod(const char *, char **);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);

int rand(void);
void srand(unsigned);

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

void abort(void) __NORETURN;
void exit(int) __NORETURN;
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#if __DAGCC_ISO >= 1999
typedef struct {
  long long quot, rem;
} lldiv_t;

long long atoll(const char *);
long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
long long llabs(long long);
lldiv_t lldiv(long long, long long);
float strtof(const char *, char **);
void _Exit(int) __NORETURN;
long double strtold(const char *, char **);
#endif
#if __DAGCC_ISO >= 2011
void *aligned_alloc(size_t, size_t);
void quick_exit(int) __NORETURN;
int at_quick_exit(void (*)(void));
#endif

#if __DAGCC_POSIX >= 1995
int rand_r(unsigned *);
#endif
#if __DAGCC_POSIX >= 2001
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
#endif
#if __DAGCC_POSIX >= 2008 || __DAGCC_XOPEN >= 420
int mkstemp(char *) __IF_OFFSET64("mkstemp64");
#if __DAGCC_LARGEFILE64
int mkstemp64(char *);
#endif
#endif
#if __DAGCC_MISC || __DAGCC_XOPEN
int putenv(char *);
double drand48(void);
long lrand48(void);
long mrand48(void);
void srand48(long);
#endif
#if __DAGCC_MISC || __DAGCC_XOPEN >= 420
#include <sys/types.h>

char *realpath(const char *, char *);
long random(void);
void srandom(unsigned);
#endif
#if __DAGCC_MISC
#include <alloca.h>

int clearenv(void);
#endif
#if __DAGCC_GNU
char *secure_getenv(const char *);
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif
