// What GCC takes without a word from programs that use glibc.
// RUN: %dagcc -Wall -Wextra -Werror -fsyntax-only %s
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/socket.h>

int (*query)(int, struct sockaddr *, socklen_t *) = getsockname;
void show(unsigned long long count) { printf("%Lu", count); }
