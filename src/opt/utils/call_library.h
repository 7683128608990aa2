// Adds a call of the C library that the program did not make itself.
#pragma once

#include "analysis/unit.h"
#include "ir/builder.h"

namespace dagcc::ir {

struct LibraryCallee {
  GlobalId id;
  SignatureId signature;  // The call's. The program may have declared the function in its own way.
};

// Finds the function, or declares it to suit these arguments.
LibraryCallee declareCallee(Module& module, const Function& caller, std::string_view name,
                            TypeId result, std::initializer_list<ValueId> arguments);

// Gives none if the program has given that name to something else.
ValueId callLibrary(Unit& unit, Builder& build, std::string_view name, TypeId result,
                    std::initializer_list<ValueId> arguments);

}  // namespace dagcc::ir
