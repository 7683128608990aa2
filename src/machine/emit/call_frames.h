// Call frame information (CFI): tells a debugger or an unwinder, at every instruction, how to find
// the caller's frame.
//
// The directives describe code in the order of its addresses, but a rule follows the flow of
// control. After a return or in a shrink-wrapped function the two differ, so each block starts by
// restating whatever differs from the block above it.
#pragma once

#include <string>

#include "machine/ir/function.h"

namespace dagcc::machine {

// The rule before each instruction, in the order in which they are printed.
std::vector<FrameRule> frameRulesOf(const Function& function);
// The directives that turn one rule into another.
void printRuleChange(std::string& out, const Function& function, const FrameRule& from,
                     const FrameRule& to);

}  // namespace dagcc::machine
