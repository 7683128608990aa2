// Adds a call of the C library that the program did not make itself.
#pragma once

#include "ir/builder.h"
#include "ir/passes/pass.h"

namespace dagcc::ir {

// Calls a function of one argument; or gives none if the program has given its name to something
// else.
ValueId callLibrary(Unit& unit, Builder& build, std::string_view name, TypeId result,
                    ValueId argument);

}  // namespace dagcc::ir
