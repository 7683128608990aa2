// libgcc names a type by GCC's machine mode: a letter for the size, then `i` for an integer, `f`
// for a real number or `c` for a complex one. So `__powidf2` takes a `double`.
#pragma once

#include <cstdint>

namespace dagcc::frontend {

// Of a complex number, `size` is that of one part.
constexpr char modeLetter(uint64_t size) { return size == 4 ? 's' : size == 8 ? 'd' : 't'; }

}  // namespace dagcc::frontend
