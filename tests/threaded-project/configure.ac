AC_INIT([pool], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_CONFIG_HEADERS([config.h])
AC_PROG_CC
AM_PROG_AS
LT_INIT([disable-static])
AC_CHECK_FUNCS([pthread_create no_such_function])

plain_flags=$CFLAGS
CFLAGS="$CFLAGS -fsplit-nonsense"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [AC_DEFINE([HAVE_FSPLIT_NONSENSE], [1], [A made-up flag.])])
CFLAGS=$plain_flags

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
