// Has Graphviz place the boxes and route the edges. The page does the drawing.
//
// Graphviz is told only sizes and edges. So no text of the program reaches it, and graphs of one
// shape, which are common, are laid out once.
#pragma once

#include <functional>
#include <optional>

#include "tools/explore/record.h"

namespace dagcc::explore {

// Gives what `dot -Tplain-ext` makes of these graphs, or nothing if it cannot be run.
using RunDot = std::function<std::optional<std::string>(const std::string& graphs)>;

// Gives a layout to each DAG and each flow graph that is small enough to be read.
void layOutGraphs(Record& record, const RunDot& runDot);

}  // namespace dagcc::explore
