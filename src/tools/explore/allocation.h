// A function's register allocation, as rows and the live intervals beside them.
//
// An allocator only reads the function, and always decides the same. So it is run once more here,
// just before the pass that applies its result, and the back end needs no hook.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "machine/ir/function.h"
#include "tools/explore/record.h"

namespace dagcc::explore {

// Gives the machine row that has this text. Only an instruction has a position, if an empty one.
using AddRow = std::function<Index(std::string_view text, std::optional<SourceLoc> instruction)>;

// The function must have left SSA form, and still have its virtual registers.
Allocation describeAllocation(const machine::Function& function, bool isGreedy,
                              const AddRow& addRow);

}  // namespace dagcc::explore
