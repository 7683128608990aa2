/* Mapping memory (POSIX). */
#pragma once

#include <sys/types.h>

#define PROT_NONE 0x0
#define PROT_READ 0x1
#define PROT_WRITE 0x2
#define PROT_EXEC 0x4
#define MAP_SHARED 0x01
#define MAP_PRIVATE 0x02
#define MAP_FIXED __GENERIC_OR_SUNWAY(0x10, 0x100)
#define MAP_ANONYMOUS __GENERIC_OR_SUNWAY(0x20, 0x10)
#define MAP_ANON MAP_ANONYMOUS
#define MAP_FAILED ((void *)-1)

void *mmap(void *, size_t, int, int, int, off_t) __IF_OFFSET64("mmap64");
int mprotect(void *, size_t, int);
int munmap(void *, size_t);
#if __DAGCC_GNU
#define MREMAP_MAYMOVE 1
void *mremap(void *, size_t, size_t, int, ...);
#endif
#if __DAGCC_LARGEFILE64
void *mmap64(void *, size_t, int, int, int, __off64_t);
#endif
