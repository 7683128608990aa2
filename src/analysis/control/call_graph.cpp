#include "analysis/control/call_graph.h"

#include "analysis/memory/effects.h"
#include "support/bit_set.h"

namespace dagcc::ir {

std::vector<GlobalId> referencesOf(const Global& global) {
  std::vector<GlobalId> used;
  if (global.body)
    forEachGlobalUsed(*global.body, [&](GlobalId id, ValueId) { used.push_back(id); });
  if (global.initializer)
    forEachGlobalUsed(*global.initializer, [&](GlobalId id) { used.push_back(id); });
  if (global.aliasee) used.push_back(global.aliasee);
  return used;
}

std::vector<GlobalId> calleesFirst(const Module& module) {
  struct Frame {
    GlobalId function;
    std::vector<GlobalId> unvisited;
  };
  std::vector<GlobalId> order;
  std::vector<Frame> stack;
  BitSet seen(module.globalCount());
  const auto enter = [&](GlobalId id) {
    if (module[id].body && seen.insert(id.index)) stack.push_back({id, referencesOf(module[id])});
  };
  for (const GlobalId root : module.globals()) {
    for (enter(root); !stack.empty();) {
      Frame& top = stack.back();
      if (top.unvisited.empty()) {
        order.push_back(top.function);
        stack.pop_back();
      } else {
        const GlobalId next = top.unvisited.back();
        top.unvisited.pop_back();
        enter(next);
      }
    }
  }
  return order;
}

IdVector<GlobalId, unsigned> countReferences(const Module& module) {
  IdVector<GlobalId, unsigned> counts(module.globalCount());
  for (const GlobalId id : module.globals()) {
    const Global& global = module[id];
    if (global.initializer)
      forEachGlobalUsed(*global.initializer, [&](GlobalId used) { ++counts[used]; });
    if (!global.body) continue;
    forEachGlobalUsed(*global.body, [&](GlobalId used, ValueId address) {
      counts[used] += global.body->useCount(address);
    });
  }
  return counts;
}

bool callsReturnsTwice(const Module& module, const Function& function) {
  bool found = false;
  forEachGlobalUsed(function,
                    [&](GlobalId id, ValueId) { found |= module[id].has(kReturnsTwice); });
  return found;
}

bool returnsTwice(const Module& module, const Function& function, ValueId id) {
  const GlobalId callee = directCallee(module, function, id);
  return callee && module[callee].has(kReturnsTwice);
}

}  // namespace dagcc::ir
