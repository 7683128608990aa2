// What a function keeps under -g, so that its variables can still be found after the passes. See
// tracking.h.
#pragma once

#include <utility>
#include <vector>

#include "support/id.h"

namespace dagcc::ir {

using ValueId = Id<struct ValueTag>;

namespace debug {

struct Info;
using ScopeId = Id<struct ScopeTag>;
using VariableId = Id<struct SourceVariableTag>;
using CallId = Id<struct CallTag>;
using BindingId = Id<struct BindingTag>;

// A variable, in one of the inlined copies of its function or in the function itself.
struct Instance {
  VariableId variable;
  CallId call;

  auto operator<=>(const Instance&) const = default;
};

// A variable that is in memory.
struct Home {
  Instance instance;
  ValueId address;
  bool isIndirect = false;  // What lies there is the variable's address.
};

// What the passes have done to a value.
struct Fate {
  ValueId replacement;   // An equal value, which has taken its place.
  bool isLost = false;   // It no longer has to be what the source computes.
  bool isStale = false;  // A store to the memory that it points to was removed.
};

struct Tracker {
  Info* info;
  std::vector<Home> homes;
  BindingId entry;  // The parameters' values.
  IdVector<ValueId, Fate> fates;

  // What the running pass has done so far. It has added the values from `oldValueCount` on.
  size_t oldValueCount = 0;
  std::vector<std::pair<ValueId, ValueId>> replaced;
  std::vector<ValueId> changed;
  // Each pair is a value that was duplicated, and a new phi that merges it with its copy.
  std::vector<std::pair<ValueId, ValueId>> merges;
  bool isErasingBlocks = false;
};

}  // namespace debug
}  // namespace dagcc::ir
