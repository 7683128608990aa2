// The loads and stores of a loop, for the passes that carry a value from one iteration to the next.
#pragma once

#include <optional>
#include <vector>

#include "opt/passes.h"
#include "opt/utils/each_loop.h"

namespace dagcc::ir {

struct PlainAccesses {
  std::vector<ValueId> loads;
  std::vector<ValueId> stores;
};

// Gives none if the loop has any side effect other than a store that is not volatile.
inline std::optional<PlainAccesses> plainAccessesOf(Unit& unit, const SimpleLoop& loop) {
  const Function& function = unit.function;
  PlainAccesses accesses;
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op == Op::Store && !function[id].has(kVolatile)) {
        accesses.stores.push_back(id);
      } else if (!unit.effects.isRemovable(function, id) && id != function.terminator(block)) {
        return std::nullopt;
      }
      if (function[id].op == Op::Load) accesses.loads.push_back(id);
    }
  }
  return accesses;
}

}  // namespace dagcc::ir
