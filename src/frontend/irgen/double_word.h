// Sums and differences on two words of 64 bits, for `__int128` and for the overflow checks.
#pragma once

#include "ir/builder.h"

namespace dagcc::frontend {

// The value is high * 2^64 + low, where `low` is unsigned.
struct Words {
  ir::ValueId low, high;
};

inline Words addOrSubtractWords(ir::Builder& build, ir::Op op, Words a, Words b) {
  const ir::ValueId low = build.binary(op, a.low, b.low);
  const ir::ValueId carry = op == ir::Op::Add ? build.compare(ir::Predicate::ULt, low, a.low)
                                              : build.compare(ir::Predicate::ULt, a.low, b.low);
  const ir::ValueId high = build.binary(op, a.high, b.high);
  return {low, build.binary(op, high, build.cast(ir::Op::ZExt, carry, ir::kI64))};
}

}  // namespace dagcc::frontend
