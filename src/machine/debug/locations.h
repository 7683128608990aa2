// Works out, for finished code, which instructions belong to each scope, and where each variable is
// at each of them. Instructions are numbered in the order in which they are printed.
#pragma once

#include <map>

#include "machine/debug/expression.h"
#include "machine/debug/notes.h"

namespace dagcc::machine::dwarf {

struct Range {
  uint32_t first, end;
};

struct LocatedRange {
  Range range;
  Expression location;
  // The location holds only until the last instruction begins. A debugger looks at a caller as if
  // it were in the middle of its call, when the callee may have overwritten the register.
  bool isCutShort = false;
};

// A scope, in one inlined copy of its function or in the function itself.
struct ScopeInstance {
  ir::debug::ScopeId scope;
  ir::debug::CallId call;
  std::vector<Range> ranges;
  std::vector<size_t> children;
  size_t parent = 0;
  std::vector<std::vector<LocatedRange>> locations;  // For each of the scope's variables.
};

struct Locations {
  std::vector<ScopeInstance> scopes;  // The function's own is first.
  // In unoptimized code, a variable has one location throughout.
  std::map<ir::debug::Instance, Expression> fixed;
};

// `rules` are those before each instruction.
Locations findLocations(const Function& function, std::span<const FrameRule> rules,
                        bool isOptimized);

}  // namespace dagcc::machine::dwarf
