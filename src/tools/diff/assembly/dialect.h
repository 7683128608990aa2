// Detects which processor a listing is for. That decides what starts a comment: `#1` is an operand
// on ARM and a comment on Sunway, `@r13` is a comment on ARM and an operand on the MSP430.
//
// A wrong guess would hide changes, so only what no other processor has counts as a sign. Without
// one, comments are compared like any other text.
#pragma once

#include <string_view>

#include "tools/diff/isa/isa.h"

namespace dagcc::diff {

struct Dialect {
  const Isa* isa = nullptr;      // Null for any processor that is not in `isa/`.
  std::string_view commentMark;  // Empty if it is not known.
  bool isMachO = false;

  bool splitsAtSemicolons() const { return isa != nullptr && commentMark != ";"; }
};

Dialect detectDialect(std::string_view text);

}  // namespace dagcc::diff
