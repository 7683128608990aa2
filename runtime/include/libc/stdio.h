/* Input and output (C17 7.21). */
#pragma once

#include <bits/types.h>

typedef __FILE FILE;
typedef struct {
  __offset_t __position;
  __mbstate_t __state;
} fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void) __IF_OFFSET64("tmpfile64");
char *tmpnam(char *);
FILE *fopen(const char *, const char *) __IF_OFFSET64("fopen64");
FILE *freopen(const char *, const char *, FILE *) __IF_OFFSET64("freopen64");
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);

int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int scanf(const char *, ...) __SCANF("scanf");
int fscanf(FILE *, const char *, ...) __SCANF("fscanf");
int sscanf(const char *, const char *, ...) __SCANF("sscanf");

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *, FILE *);
int puts(const char *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);

/* The library's `getc` and `putc` take no lock while there is one thread, but these two do. */
#ifdef __OPTIMIZE__
extern __inline__ __attribute__((__gnu_inline__)) int getchar(void) { return getc(stdin); }
extern __inline__ __attribute__((__gnu_inline__)) int putchar(int __c) { return putc(__c, stdout); }
#endif

int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *, fpos_t *) __IF_OFFSET64("fgetpos64");
int fsetpos(FILE *, const fpos_t *) __IF_OFFSET64("fsetpos64");
void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

#if __DAGCC_ISO >= 1999 || __DAGCC_XOPEN >= 500
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
#endif
#if __DAGCC_ISO >= 1999
int vscanf(const char *, __builtin_va_list) __SCANF("vscanf");
int vfscanf(FILE *, const char *, __builtin_va_list) __SCANF("vfscanf");
int vsscanf(const char *, const char *, __builtin_va_list) __SCANF("vsscanf");
#endif

#if __DAGCC_POSIX
FILE *fdopen(int, const char *);
int fileno(FILE *);
#endif
#if __DAGCC_POSIX >= 1992
FILE *popen(const char *, const char *);
int pclose(FILE *);
#endif
#if __DAGCC_POSIX >= 1995
void flockfile(FILE *);
void funlockfile(FILE *);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
#endif
#if __DAGCC_POSIX >= 2001 || __DAGCC_XOPEN >= 500
typedef __offset_t off_t;
#endif
#if __DAGCC_POSIX >= 2001 || defined _LARGEFILE_SOURCE
int fseeko(FILE *, __offset_t, int) __IF_OFFSET64("fseeko64");
__offset_t ftello(FILE *) __IF_OFFSET64("ftello64");
#endif
#if __DAGCC_POSIX >= 2008 || __DAGCC_XOPEN
typedef __builtin_va_list va_list;
#endif
#if __DAGCC_POSIX >= 2008
typedef __PTRDIFF_TYPE__ ssize_t;
int dprintf(int, const char *, ...);
#endif
#if __DAGCC_POSIX >= 2008 || __STDC_WANT_LIB_EXT2__ + 0 > 0
__PTRDIFF_TYPE__ getline(char **, size_t *, FILE *);
__PTRDIFF_TYPE__ getdelim(char **, size_t *, int, FILE *);
#endif
#if __DAGCC_GNU || __STDC_WANT_LIB_EXT2__ + 0 > 0
int asprintf(char **, const char *, ...);
int vasprintf(char **, const char *, __builtin_va_list);
#endif

#if __DAGCC_LARGEFILE64
typedef __off64_t off64_t;
typedef struct {
  __off64_t __position;
  __mbstate_t __state;
} fpos64_t;

FILE *tmpfile64(void);
FILE *fopen64(const char *, const char *);
FILE *freopen64(const char *, const char *, FILE *);
int fseeko64(FILE *, off64_t, int);
off64_t ftello64(FILE *);
int fgetpos64(FILE *, fpos64_t *);
int fsetpos64(FILE *, const fpos64_t *);
#endif

#if __DAGCC_FORTIFY
#include <bits/fortify_stdio.h>
#endif
