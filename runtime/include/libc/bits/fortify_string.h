/* _FORTIFY_SOURCE for <string.h>: each function is also told how much room there is. */
#pragma once

__FORTIFIED void *memcpy(void *__to, const void *__from, size_t __n) {
  return __builtin___memcpy_chk(__to, __from, __n, __ROOM(__to));
}
__FORTIFIED void *memmove(void *__to, const void *__from, size_t __n) {
  return __builtin___memmove_chk(__to, __from, __n, __ROOM(__to));
}
__FORTIFIED void *memset(void *__to, int __byte, size_t __n) {
  return __builtin___memset_chk(__to, __byte, __n, __ROOM(__to));
}
__FORTIFIED char *strcpy(char *__to, const char *__from) {
  return __builtin___strcpy_chk(__to, __from, __STRING_ROOM(__to));
}
__FORTIFIED char *strcat(char *__to, const char *__from) {
  return __builtin___strcat_chk(__to, __from, __STRING_ROOM(__to));
}
__FORTIFIED char *strncpy(char *__to, const char *__from, size_t __n) {
  return __builtin___strncpy_chk(__to, __from, __n, __STRING_ROOM(__to));
}
__FORTIFIED char *strncat(char *__to, const char *__from, size_t __n) {
  return __builtin___strncat_chk(__to, __from, __n, __STRING_ROOM(__to));
}

#if __DAGCC_POSIX >= 2008
__FORTIFIED char *stpcpy(char *__to, const char *__from) {
  return __builtin___stpcpy_chk(__to, __from, __STRING_ROOM(__to));
}
__FORTIFIED char *stpncpy(char *__to, const char *__from, size_t __n) {
  return __builtin___stpncpy_chk(__to, __from, __n, __STRING_ROOM(__to));
}
#endif
#if __DAGCC_GNU
__FORTIFIED void *mempcpy(void *__to, const void *__from, size_t __n) {
  return __builtin___mempcpy_chk(__to, __from, __n, __ROOM(__to));
}
#endif
