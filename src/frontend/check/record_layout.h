// Record layout: the offsets of the members of a struct or union, as GCC assigns them for the
// System V and ARM ABIs.
#pragma once

#include "frontend/ast/type.h"
#include "support/bits.h"

namespace dagcc::frontend {

struct LayoutRequest {
  bool isPacked = false;
  uint64_t align = 0;      // From `aligned`.
  uint64_t packLimit = 0;  // From `#pragma pack`: the maximum alignment of a member.
};

// The next free bit. Bytes and bits are counted separately so that a huge struct does not overflow.
struct Position {
  uint64_t byte = 0;
  unsigned bit = 0;

  uint64_t end() const { return byte + (bit != 0); }
  void alignTo(uint64_t align) { *this = {alignUp(end(), align)}; }
};

// Places the member at `next` or after, and returns the alignment that it requires of the record.
uint64_t placeMember(Member& member, Position& next, const LayoutRequest& request);

// Assigns the members' offsets and completes the tag's type.
void layOut(Tag& tag, const LayoutRequest& request, const ir::TargetInfo& target);

}  // namespace dagcc::frontend
