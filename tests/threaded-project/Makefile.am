AM_CFLAGS = -Wall -Wextra -Werror -pthread -fvisibility=hidden

lib_LTLIBRARIES = libpool.la
libpool_la_SOURCES = pool.c pool.h

bin_PROGRAMS = sum
sum_SOURCES = main.c triple.S
sum_LDADD = libpool.la
