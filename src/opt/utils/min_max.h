// The minimum or maximum that a comparison and a choice between its operands amount to.
#pragma once

#include "ir/op.h"
#include "ir/predicate.h"

namespace dagcc::ir {

// The operation that gives `a < b ? a : b`, where `order` stands for the `<`. It is no equality.
constexpr Op minOrMaxFor(Predicate order) {
  if (has(order, kIfLess)) return isSigned(order) ? Op::SMin : Op::UMin;
  return isSigned(order) ? Op::SMax : Op::UMax;
}

}  // namespace dagcc::ir
