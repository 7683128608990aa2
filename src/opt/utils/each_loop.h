// The walk that the passes on innermost loops share.
#pragma once

#include "analysis/control/loop_form.h"
#include "analysis/induction/scalar_evolution.h"
#include "analysis/unit.h"
#include "ir/alias_scopes.h"
#include "ir/edit/cfg.h"

namespace dagcc::ir {

// Calls `change` with the dominator tree and each innermost loop that has a single latch. Neither
// analysis is updated between the calls. A change requests the clean-up passes.
template <class Change>
bool changeInnermostLoops(Unit& unit, Change change) {
  if (unit.loops().empty()) return false;
  bool changed = addPreheaders(unit.function, unit.loops());
  const Dominators& dominators = unit.dominators();
  const Loops& loops = unit.loops();
  for (const LoopId id : loops.ids()) {
    const auto loop = loops[id].isInnermost ? asSimpleLoop(unit.function, loops, id) : std::nullopt;
    // These passes compare different iterations, of which a scope in the loop says nothing.
    if (loop) changed |= removeScopes(unit.function, loop->blocks());
    if (loop && change(dominators, *loop)) changed = unit.needsCleanUp = true;
  }
  return changed;
}

// Whether every iteration that begins reaches this block.
inline bool runsEveryIteration(const SimpleLoop& loop, const Function& function,
                               const Dominators& dominators, BlockId wanted) {
  return std::ranges::all_of(loop.blocks(), [&](BlockId block) {
    const auto stays = [&](BlockId succ) { return loop.contains(succ); };
    return dominators.dominates(wanted, block) ||
           (block != loop.latch && std::ranges::all_of(function[block].succs, stays));
  });
}

}  // namespace dagcc::ir
