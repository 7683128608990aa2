// The address space of a running program: 4 GiB, in regions with unmapped guard gaps between them.
#pragma once

#include <compare>
#include <cstdint>

namespace dagcc::sim {

using Address = uint64_t;

// Which object a pointer was derived from; 0 if that is not known. Only the interpreter keeps
// track of it. The library just passes it along.
using Provenance = uint32_t;

struct Pointer {
  constexpr Pointer(Address address = 0, Provenance provenance = 0)
      : address(address), provenance(provenance) {}

  constexpr Pointer operator+(uint64_t bytes) const { return {address + bytes, provenance}; }
  constexpr Pointer& operator+=(uint64_t bytes) { return *this = *this + bytes; }
  constexpr bool operator==(const Pointer& other) const { return address == other.address; }
  constexpr auto operator<=>(const Pointer& other) const { return address <=> other.address; }

  Address address;
  Provenance provenance;
};

constexpr uint64_t kPageSize = 8192;

// With 64-bit pointers the space starts at 4 GiB, so a pointer cut to 32 bits is never valid.
constexpr Address originFor(unsigned pointerBytes) { return pointerBytes == 8 ? 1ULL << 32 : 0; }

// Offsets from the origin.
namespace layout {

constexpr uint64_t kLibraryData = 0x0100'0000;
constexpr uint64_t kStreams = 0x0500'0000;  // Unmapped, since FILE is opaque.
constexpr uint64_t kStackBottom = 0x0f00'0000;
constexpr uint64_t kStackTop = 0x1f00'0000;
constexpr uint64_t kCode = 0x2000'0000;  // Then constants, variables, a gap and the heap.
constexpr uint64_t kImageLimit = 0x9000'0000;
constexpr uint64_t kHeapLimit = 0xdf00'0000;
constexpr uint64_t kBreak = 0xe000'0000;
constexpr uint64_t kMappings = 0xe800'0000;
constexpr uint64_t kSize = 0x1'0000'0000;

}  // namespace layout

}  // namespace dagcc::sim
