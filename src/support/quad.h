// 128-bit numbers on the host, for a target's `__int128` and IEEE binary128.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dagcc {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;
// C++20 has no name for it, and those that hosts give it differ.
using Quad __attribute__((mode(TF))) = float;

constexpr UInt128 joinWords(uint64_t low, uint64_t high) { return UInt128{high} << 64 | low; }

// glibc's, which it declares only to C.
Quad parseQuad(const char* text, char** end) __asm__("strtof128");
int formatQuad(char* buffer, size_t size, const char* format, Quad value) __asm__("strfromf128");

}  // namespace dagcc
