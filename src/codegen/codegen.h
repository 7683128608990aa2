// The back end's entry point: a module of IR in, a listing of assembly out.
#pragma once

#include <string>

#include "codegen/call_graph.h"
#include "ir/module.h"
#include "ir/pipeline/runner.h"
#include "support/diagnostics.h"

namespace dagcc::dag {
struct Target;
}

namespace dagcc::codegen {

// Consumes the bodies of the module's functions, which `lowerForCodegen` must have seen.
std::string generateAssembly(ir::Module& module, const dag::Target& target, ir::PassRunner& runner,
                             Diagnostics& diagnostics, CallGraph* callGraph = nullptr);
// Runs only the first of the back end's passes, which are still on IR.
void prepareFunctions(ir::Module& module, const dag::Target& target, ir::PassRunner& runner,
                      Diagnostics& diagnostics);

}  // namespace dagcc::codegen
