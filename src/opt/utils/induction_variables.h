// Creates induction variables.
#pragma once

#include "analysis/induction/scalar_evolution.h"

namespace dagcc::ir {

// Adds a header phi that starts at `first`. Its increment is an instruction like `model`, on the
// phi and `step`. That goes at the end of `where`, which every iteration must reach, or else of the
// latch.
ValueId addInductionVariable(Function& function, const SimpleLoop& loop, ValueId first, Value model,
                             ValueId step, BlockId where = {});
// Replaces the latch's exit test by whether the phi `variable` is about to become `limit`.
void exitAtLimit(Function& function, const SimpleLoop& loop, ValueId variable, ValueId limit);
// Replaces the latch's exit test by a new induction variable that counts `tripCount` down to zero.
void countDown(Function& function, const SimpleLoop& loop, ValueId tripCount);

}  // namespace dagcc::ir
