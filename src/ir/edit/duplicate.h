// Tail duplication: gives some predecessors of a basic block their own copy of it. Jump threading
// and loop rotation are both built on it.
#pragma once

#include <span>

#include "ir/edit/ssa_updater.h"
#include "ir/function.h"

namespace dagcc::ir {

// What stands for a value at the end of a copy of its block.
struct Definition {
  BlockId block;
  ValueId value;
};

// Lets the `uses` of `original`, which are outside its block, see whichever of it and its copies
// was computed last.
void mergeDefinitions(Function& function, SsaUpdater& updater, ValueId original,
                      std::span<const Definition> copies, std::span<const Use> uses);
// The same for one copy, and all uses outside the block.
void mergeWithCopy(Function& function, SsaUpdater& updater, ValueId original, BlockId copyBlock,
                   ValueId copy);

// Returns the copy. With `onlyTarget`, a successor, it jumps there and leaves out the branch.
BlockId duplicateFor(Function& function, SsaUpdater& updater, BlockId block,
                     std::span<const BlockId> preds, BlockId onlyTarget = {});

}  // namespace dagcc::ir
