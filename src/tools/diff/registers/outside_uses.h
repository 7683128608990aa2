// Registers that carry values between functions outside the calling convention: a global register
// variable, a nested function's static chain, an operand of inline assembly. A listing does not
// declare them, so they are found by liveness. A compiler writes no register that it never reads,
// and reads none that it never wrote, unless something else does.
#pragma once

#include "tools/diff/isa/isa.h"

namespace dagcc::diff {

// For each line of a function: the units that it defines, if the function uses none of them.
std::vector<Units> deadDefinitions(const Part& function, const Isa& isa);

// The temporaries that some function of the listing sets for another, or takes from another.
Units globalRegisters(const Listing& listing);

// The label that an instruction or a table's entry refers to, if any.
LabelId firstLabelIn(Tokens tokens);

}  // namespace dagcc::diff
