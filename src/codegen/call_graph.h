// What each compiled function calls and how much stack it takes, from its final machine code. Tools
// add these up to bound a program's stack, so they are printed in GCC's formats.
#pragma once

#include <string>
#include <vector>

#include "support/source.h"

namespace dagcc::machine {
struct Function;
}

namespace dagcc::codegen {

struct CallGraphNode {
  struct Call {
    std::string callee;
    SourceLoc loc;
  };
  std::string title;  // The name, after that of the file if it is static.
  std::string name;
  SourceLoc loc;
  uint64_t stackBytes = 0;
  bool hasDynamicStack = false;
  std::vector<Call> calls;
};
using CallGraph = std::vector<CallGraphNode>;

CallGraphNode describeCalls(const machine::Function& function);

// A .ci file, for -fcallgraph-info, in the VCG graph language.
std::string printCallGraph(const CallGraph& graph, std::string_view sourceName, bool withStackUsage,
                           const SourceFiles& files);
// A .su file, for -fstack-usage.
std::string printStackUsage(const CallGraph& graph, const SourceFiles& files);

}  // namespace dagcc::codegen
