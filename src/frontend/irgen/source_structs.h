// Describes every struct and union as C sees it, for the explorer.
#pragma once

#include "frontend/irgen/type_lowering.h"

namespace dagcc::frontend {

// Fills in `types.sourceStructs`, and the `source` of each struct that has been lowered. It lowers
// no other, so the code stays the same.
void describeStructs(const TranslationUnit& unit, TypeLowering& lower, ir::Types& types);

}  // namespace dagcc::frontend
