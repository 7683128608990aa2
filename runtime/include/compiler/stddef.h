/* Common definitions (C23 7.21). glibc's headers ask for single names, with the __need_ macros. */
#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && \
    !defined __need_wint_t && !defined __need_NULL && !defined __DAGCC_STDDEF_H
#define __DAGCC_STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL

typedef struct {
  long long __integer __attribute__((__aligned__(__BIGGEST_ALIGNMENT__)));
  long double __floating __attribute__((__aligned__(__BIGGEST_ALIGNMENT__)));
} max_align_t;

#undef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ + 0 > 201710L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif

#ifdef __need_size_t
typedef __SIZE_TYPE__ size_t;
#endif
#ifdef __need_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif
#ifdef __need_wint_t
typedef __WINT_TYPE__ wint_t;
#endif
#ifdef __need_NULL
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
