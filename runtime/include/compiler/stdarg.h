/* Variable arguments (C23 7.16). glibc's headers ask for the type alone, under GCC's name for it. */
typedef __builtin_va_list __gnuc_va_list;
#define __GNUC_VA_LIST 1

#ifdef __need___va_list
#undef __need___va_list
#elif !defined va_start
typedef __builtin_va_list va_list;

#if __STDC_VERSION__ + 0 > 201710L
#define va_start(list, ...) __builtin_va_start(list, 0)
#else
#define va_start(list, last) __builtin_va_start(list, last)
#endif
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) __builtin_va_copy(to, from)
#define __va_copy(to, from) __builtin_va_copy(to, from)
#define va_end(list) __builtin_va_end(list)
#endif
