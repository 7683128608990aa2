// A function's control-flow graph, with what the compiler's own analyses say of it: dominators,
// dominance frontiers and natural loops.
#pragma once

#include "ir/text/printer.h"
#include "tools/explore/places.h"

namespace dagcc::explore {

FlowGraph flowGraphOf(const ir::Function& body, const ir::LocalNames& names);

// `body` must be as the front end made it.
void addSourceLoops(const ir::Function& body, Places& places, std::vector<SourceLoop>& found);

}  // namespace dagcc::explore
