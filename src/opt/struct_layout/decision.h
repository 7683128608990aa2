// What the data layout pass tells an observer about one struct.
#pragma once

#include <optional>
#include <string>

#include "opt/struct_layout/plan.h"

namespace dagcc::ir::layout {

// What in the program prevents a change.
struct Obstacle {
  std::string text;  // It goes after the struct's name, as in "is frozen by offsetof".
  SourceLoc loc;
};

struct Decision {
  TypeId type;
  const StructUsage& usage;
  const Plan* plan;  // None if the struct is frozen.
  bool changes;
  std::string summary;
  std::optional<Obstacle> obstacle;
};

}  // namespace dagcc::ir::layout
