// Detects which processor a listing is for. That decides what starts a comment: `#1` is an operand
// on ARM and a comment on Sunway, and `f@PLT` is the other way round.
#pragma once

#include <cstdint>
#include <string_view>

namespace dagcc::diff {

enum class Dialect : uint8_t {
  Unknown,  // Only text that cannot be an operand is treated as a comment.
  Arm,
  Alpha,  // Sunway too: it has the same registers, directives and calling convention.
  X86,
  Riscv,
};

// Decides by the first directive or register that only one of the processors has.
Dialect detectDialect(std::string_view text);

}  // namespace dagcc::diff
