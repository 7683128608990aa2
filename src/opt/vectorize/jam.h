// The plan for unroll-and-jam. unroll_and_jam.cpp makes it, and emit_jam.cpp carries it out.
#pragma once

#include <unordered_set>

#include "opt/vectorize/loop_nest.h"

namespace dagcc::ir {

struct JamPlan {
  // The instructions of one outer iteration that enters the inner loop, but for the terminators.
  std::vector<ValueId> before, body, after;
  // The branch that may skip the inner loop, if there is one. Its condition is fixed.
  ValueId guard;
  bool entersIfTrue = true;
  // The phis where the guard's two ways meet, and their values on the way through the loop.
  std::unordered_map<ValueId, ValueId> joins;

  std::vector<NestAccess> accesses;
  // The pairs that must be found not to overlap at run time.
  std::vector<std::pair<NestAccess, NestAccess>> checks;

  // Stores of the inner loop to one place, which it does not read. Only their last value counts.
  SmallVector<ValueId> sunkStores;

  // A varying value differs between outer iterations, and a uniform one does not. Data is what the
  // stores need of the first kind. A scalar is computed once: it is uniform, or part of an address
  // in the strip's first iteration.
  std::unordered_set<ValueId> varying, data, scalars;

  // A strip is this many copies of the data, each of so many lanes. One lane is scalar code.
  unsigned copies = 1, lanes = 1;

  const NestAccess& accessOf(ValueId id) const {
    return *std::ranges::find(accesses, id, &NestAccess::instruction);
  }
};

// Returns the header of the new outer loop.
BlockId emitJam(Function& function, LoopNest& nest, const JamPlan& plan);

}  // namespace dagcc::ir
