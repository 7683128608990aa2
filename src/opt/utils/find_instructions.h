// A function's instructions of one kind, as a list that stays valid while the function changes.
#pragma once

#include <vector>

#include "ir/function.h"

namespace dagcc::ir {

inline std::vector<ValueId> instructionsOf(const Function& function, Op op) {
  std::vector<ValueId> found;
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op == op) found.push_back(id);
    }
  }
  return found;
}

}  // namespace dagcc::ir
