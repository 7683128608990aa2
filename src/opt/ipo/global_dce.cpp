// Dead global elimination, like LLVM's GlobalDCE: removes the functions and variables that no
// exported symbol refers to, directly or indirectly.
//
//     static int unused(void) { ... }    =>    (nothing)
#include "analysis/control/call_graph.h"
#include "opt/passes.h"
#include "support/bit_set.h"

namespace dagcc::ir {
namespace {

// With `onlyWrappers`, all is kept but the functions that exist only to be inlined.
bool removeUnreferenced(Program& program, bool onlyWrappers) {
  Module& module = program.module;
  const std::vector<GlobalId> globals = module.globals();
  BitSet live(module.globalCount());
  std::vector<GlobalId> worklist;
  const auto need = [&](GlobalId id) {
    if (live.insert(id.index)) worklist.push_back(id);
  };
  for (const GlobalId id : globals) {
    const Global& global = module[id];
    const bool isExported =
        global.isDefined() && !global.isLocal() && global.linkage != Linkage::AvailableExternally;
    if (isExported || global.has(kUsed) || (onlyWrappers && !global.has(kAlwaysInline))) need(id);
  }
  while (!worklist.empty()) {
    const GlobalId id = worklist.back();
    worklist.pop_back();
    for (const GlobalId used : referencesOf(module[id])) need(used);
  }
  bool changed = false;
  for (const GlobalId id : globals) {
    if (live.contains(id.index)) continue;
    if (module[id].isDefined())
      program.remark(module[id].loc, "removed '{}', which is not used", module.nameOf(id));
    module.erase(id);
    changed = true;
  }
  return changed;
}

}  // namespace

bool removeDeadGlobals(Program& program) { return removeUnreferenced(program, false); }

// Such a function may not compile by itself: an `asm` in it may need a constant from its caller.
bool removeInlinedWrappers(Program& program) { return removeUnreferenced(program, true); }

}  // namespace dagcc::ir
