/* What all the library's headers share. They declare glibc's ABI: that of ARM or RISC-V, or
   under __sw_64__ that of Alpha, which Sunway's was made from.

   The feature test macros mean what they do to glibc; docs/targets.md lists them. Here they become
   a level for each standard, and the other headers compare those. */
#pragma once

/* As with glibc, the checks need the optimizer. Level 2 also keeps a string within its member of a
   struct, and level 3 also knows sizes that are computed at run time. */
#if !defined _FORTIFY_SOURCE || _FORTIFY_SOURCE + 0 <= 0 || !defined __OPTIMIZE__
#define __DAGCC_FORTIFY 0
#elif _FORTIFY_SOURCE == 1
#define __DAGCC_FORTIFY 1
#define __SIZE_OF __builtin_object_size
#elif _FORTIFY_SOURCE == 2
#define __DAGCC_FORTIFY 2
#define __SIZE_OF __builtin_object_size
#else
#define __DAGCC_FORTIFY 3
#define __SIZE_OF __builtin_dynamic_object_size
#endif
#define __ROOM(pointer) __SIZE_OF(pointer, 0)
#define __STRING_ROOM(pointer) __SIZE_OF(pointer, __DAGCC_FORTIFY > 1)
#define __FORTIFIED extern __inline__ __attribute__((__always_inline__, __gnu_inline__))

/* Some feature test macros imply others, and programs may test those. */
#ifdef _GNU_SOURCE
#undef _ISOC99_SOURCE
#undef _ISOC11_SOURCE
#undef _ISOC2X_SOURCE
#undef _XOPEN_SOURCE
#undef _XOPEN_SOURCE_EXTENDED
#undef _LARGEFILE64_SOURCE
#define _ISOC99_SOURCE 1
#define _ISOC11_SOURCE 1
#define _ISOC2X_SOURCE 1
#define _XOPEN_SOURCE 700
#define _XOPEN_SOURCE_EXTENDED 1
#define _LARGEFILE64_SOURCE 1
#endif

#if defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _ISOC2X_SOURCE || \
    defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE ||  \
    defined __STRICT_ANSI__
#define __DAGCC_NAMES_A_STANDARD 1
#endif

/* The additions from BSD and System V, which are there unless a standard is asked for. */
#if defined _DEFAULT_SOURCE || defined _GNU_SOURCE || defined _BSD_SOURCE || \
    defined _SVID_SOURCE || !defined __DAGCC_NAMES_A_STANDARD
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#define __DAGCC_MISC 1
#else
#define __DAGCC_MISC 0
#endif

/* X/Open: 400 is XPG4, 420 its Unix extensions, and 500 and up the Single Unix Specifications. */
#ifndef _XOPEN_SOURCE
#define __DAGCC_XOPEN 0
#elif _XOPEN_SOURCE + 0 >= 700
#define __DAGCC_XOPEN 700
#elif _XOPEN_SOURCE + 0 >= 600
#define __DAGCC_XOPEN 600
#elif _XOPEN_SOURCE + 0 >= 500
#define __DAGCC_XOPEN 500
#elif defined _XOPEN_SOURCE_EXTENDED
#define __DAGCC_XOPEN 420
#else
#define __DAGCC_XOPEN 400
#endif

#if __DAGCC_XOPEN >= 500 && !defined _LARGEFILE_SOURCE
#define _LARGEFILE_SOURCE 1
#endif

/* A program that names no edition of POSIX gets the one that goes with its other choices. */
#if !defined _POSIX_SOURCE && !defined _POSIX_C_SOURCE && \
    (__DAGCC_MISC || __DAGCC_XOPEN >= 500 || !defined __STRICT_ANSI__)
#define __DAGCC_IMPLIES_POSIX 1
#define _POSIX_SOURCE 1
#if __DAGCC_XOPEN == 0 || __DAGCC_XOPEN == 700
#define _POSIX_C_SOURCE 200809L
#elif __DAGCC_XOPEN == 600
#define _POSIX_C_SOURCE 200112L
#elif __DAGCC_XOPEN == 500
#define _POSIX_C_SOURCE 199506L
#else
#define _POSIX_C_SOURCE 2
#endif
#endif

#if __DAGCC_MISC
#undef _POSIX_SOURCE
#undef _POSIX_C_SOURCE
#define _POSIX_SOURCE 1
#define _POSIX_C_SOURCE 200809L
#elif (defined _REENTRANT || defined _THREAD_SAFE) && _POSIX_C_SOURCE + 0 < 199506L
#undef _POSIX_SOURCE
#undef _POSIX_C_SOURCE
#define _POSIX_SOURCE 1
#define _POSIX_C_SOURCE 199506L
#endif

/* The levels are numbers, so that they stay as they are if a program changes its macros later. */
#if _POSIX_C_SOURCE + 0 >= 200809L || __DAGCC_XOPEN >= 700
#define __DAGCC_POSIX 2008
#elif _POSIX_C_SOURCE + 0 >= 200112L || __DAGCC_XOPEN >= 600
#define __DAGCC_POSIX 2001
#elif _POSIX_C_SOURCE + 0 >= 199506L
#define __DAGCC_POSIX 1995
#elif _POSIX_C_SOURCE + 0 >= 199309L
#define __DAGCC_POSIX 1993
#elif _POSIX_C_SOURCE + 0 >= 2 || __DAGCC_XOPEN
#define __DAGCC_POSIX 1992
#elif _POSIX_C_SOURCE + 0 >= 1 || defined _POSIX_SOURCE
#define __DAGCC_POSIX 1990
#else
#define __DAGCC_POSIX 0
#endif

#if __STDC_VERSION__ + 0 > 201710L || defined _ISOC2X_SOURCE
#define __DAGCC_ISO 2023
#elif __STDC_VERSION__ + 0 >= 201112L || defined _ISOC11_SOURCE
#define __DAGCC_ISO 2011
#elif __STDC_VERSION__ + 0 >= 199901L || defined _ISOC99_SOURCE || __DAGCC_POSIX >= 2001
#define __DAGCC_ISO 1999
#elif __STDC_VERSION__ + 0 >= 199409L
#define __DAGCC_ISO 1995
#else
#define __DAGCC_ISO 1989
#endif

#ifdef _GNU_SOURCE
#define __DAGCC_GNU 1
#else
#define __DAGCC_GNU 0
#endif

/* `off64_t`, `fopen64` and their like. */
#ifdef _LARGEFILE64_SOURCE
#define __DAGCC_LARGEFILE64 1
#else
#define __DAGCC_LARGEFILE64 0
#endif

/* What differs between the targets. Most numbers are Linux's generic ones but on Sunway. */
#if defined __sw_64__
#define __BY_TARGET(arm, sunway, riscv) sunway
#elif defined __riscv
#define __BY_TARGET(arm, sunway, riscv) riscv
#else
#define __BY_TARGET(arm, sunway, riscv) arm
#endif
#define __GENERIC_OR_SUNWAY(generic, sunway) __BY_TARGET(generic, sunway, generic)

/* These asm labels redirect a function to the symbol that takes the wider types. */
#if _FILE_OFFSET_BITS + 0 == 64
#define __DAGCC_OFFSET64 1
#define __IF_OFFSET64(symbol) __asm__(symbol)
#elif defined _FILE_OFFSET_BITS && _FILE_OFFSET_BITS + 0 != 32
#error "_FILE_OFFSET_BITS must be 32 or 64"
#else
#define __DAGCC_OFFSET64 0
#define __IF_OFFSET64(symbol)
#endif

#if _TIME_BITS + 0 == 64 && !__DAGCC_OFFSET64
#error "_TIME_BITS=64 needs _FILE_OFFSET_BITS=64"
#elif defined _TIME_BITS && _TIME_BITS + 0 != 64 && _TIME_BITS + 0 != 8 * __SIZEOF_LONG__
#error "_TIME_BITS must be 64, or 32 on a 32-bit target"
#endif

#if _TIME_BITS + 0 == 64 && !defined __LP64__
#define __DAGCC_TIME64 1
#define __IF_TIME64(symbol) __asm__(symbol)
#define __IF_TIME64_OR_OFFSET64(time_symbol, offset_symbol) __asm__(time_symbol)
#else
#define __DAGCC_TIME64 0
#define __IF_TIME64(symbol)
#define __IF_TIME64_OR_OFFSET64(time_symbol, offset_symbol) __IF_OFFSET64(offset_symbol)
#endif

/* The plain `scanf` of glibc takes `%as` to allocate a string, where C99 reads a float. */
#if __DAGCC_GNU && __STDC_VERSION__ + 0 < 199901L
#define __SCANF_PREFIX ""
#else
#define __SCANF_PREFIX "__isoc99_"
#endif
#define __SCANF(name) __asm__(__SCANF_PREFIX name)

#define __NORETURN __attribute__((__noreturn__))
