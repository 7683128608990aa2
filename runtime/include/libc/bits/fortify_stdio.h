/* _FORTIFY_SOURCE for <stdio.h>. From level 2, `%n` is also refused in a writable format. */
#pragma once

#define __IS_STRICT (__DAGCC_FORTIFY > 1)

char *__fgets_chk(char *, size_t, int, FILE *);
size_t __fread_chk(void *, size_t, size_t, size_t, FILE *);

__FORTIFIED char *fgets(char *__to, int __n, FILE *__file) {
  return __fgets_chk(__to, __STRING_ROOM(__to), __n, __file);
}
__FORTIFIED size_t fread(void *__to, size_t __size, size_t __count, FILE *__file) {
  return __fread_chk(__to, __ROOM(__to), __size, __count, __file);
}
__FORTIFIED int sprintf(char *__to, const char *__format, ...) {
  return __builtin___sprintf_chk(__to, __IS_STRICT, __STRING_ROOM(__to), __format,
                                 __builtin_va_arg_pack());
}
__FORTIFIED int vsprintf(char *__to, const char *__format, __builtin_va_list __list) {
  return __builtin___vsprintf_chk(__to, __IS_STRICT, __STRING_ROOM(__to), __format, __list);
}

#if __DAGCC_ISO >= 1999 || __DAGCC_XOPEN >= 500
__FORTIFIED int snprintf(char *__to, size_t __n, const char *__format, ...) {
  return __builtin___snprintf_chk(__to, __n, __IS_STRICT, __STRING_ROOM(__to), __format,
                                  __builtin_va_arg_pack());
}
__FORTIFIED int vsnprintf(char *__to, size_t __n, const char *__format, __builtin_va_list __list) {
  return __builtin___vsnprintf_chk(__to, __n, __IS_STRICT, __STRING_ROOM(__to), __format, __list);
}
#endif

#if __IS_STRICT
__FORTIFIED int printf(const char *__format, ...) {
  return __builtin___printf_chk(1, __format, __builtin_va_arg_pack());
}
__FORTIFIED int fprintf(FILE *__file, const char *__format, ...) {
  return __builtin___fprintf_chk(__file, 1, __format, __builtin_va_arg_pack());
}
__FORTIFIED int vprintf(const char *__format, __builtin_va_list __list) {
  return __builtin___vprintf_chk(1, __format, __list);
}
__FORTIFIED int vfprintf(FILE *__file, const char *__format, __builtin_va_list __list) {
  return __builtin___vfprintf_chk(__file, 1, __format, __list);
}
#endif
