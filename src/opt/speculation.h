// Optimizes functions on several threads, with the result that one thread would give.
//
// A pass may add a type, a name or a global to the module, and the order of those must not depend
// on timing. So the threads work on a frozen module. The few functions that need to change it are
// put back as they were, and left to the caller, who takes them in order.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/unit.h"
#include "ir/pipeline/runner.h"

namespace dagcc::ir {

// `work` may read no body but that of its own function. For each function this gives the dumps and
// remarks of its run, or none if it is still to be done.
std::vector<std::optional<std::string>> tryOnThreads(
    const Program& program, std::span<const GlobalId> functions,
    const std::function<void(Unit&, PassRunner&)>& work);

}  // namespace dagcc::ir
