// System calls, which a program makes through the C library or, in the simulator, directly. A call
// that fails returns -1, and sets the host's `errno`.
#pragma once

#include "run/libc/library.h"

namespace dagcc::sim {

// system.cpp
int64_t openFile(Process& p, const char* path, int flags);
int64_t readFile(Process& p, int descriptor, Pointer to, uint64_t size);
int64_t writeFile(Process& p, int descriptor, Pointer from, uint64_t size);
int64_t seekFile(Process& p, int descriptor, int64_t offset, int origin);
int64_t closeFile(Process& p, int descriptor);

// mappings.cpp
int64_t map(Process& p, Address start, uint64_t size, int protection, int flags, int descriptor,
            int64_t offset);
int64_t unmap(Process& p, Address start, uint64_t size);
int64_t protect(Process& p, Address start, uint64_t size, int protection);
// `brk`: returns the program break, whether or not it could be moved.
Address moveBreak(Process& p, Address end);

}  // namespace dagcc::sim
