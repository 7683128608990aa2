/* String handling (C17 7.24). */
#pragma once

#include <bits/types.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);

size_t strlen(const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);

#if __DAGCC_POSIX
char *strtok_r(char *, const char *, char **);
#endif
#if __DAGCC_POSIX >= 2008
size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
#endif
#if __DAGCC_ISO >= 2023 || __DAGCC_MISC || __DAGCC_XOPEN
void *memccpy(void *, const void *, int, size_t);
#endif
#if __DAGCC_ISO >= 2023 || __DAGCC_POSIX >= 2008 || __STDC_WANT_LIB_EXT2__ + 0 > 0
char *strdup(const char *);
char *strndup(const char *, size_t);
#elif __DAGCC_XOPEN >= 420
char *strdup(const char *);
#endif
#if __DAGCC_MISC
#include <strings.h>

char *strsep(char **, const char *);
#endif
#if __DAGCC_GNU
void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t);
void *memmem(const void *, size_t, const void *, size_t);
char *strcasestr(const char *, const char *);
#endif

#if __DAGCC_FORTIFY
#include <bits/fortify_string.h>
#endif
