// SSA construction (Cytron, Ferrante, Rosen, Wegman and Zadeck, 1991; LLVM's mem2reg) for each
// scalar local whose address is not taken. The algorithm is in utils/promote.cpp. It does not look
// inside structs, so it can run before their layout is final.
//
//     %x = alloca;  store 1, %x;  %v = load %x;  ret %v    =>    ret 1
#include "ir/debug/tracking.h"
#include "opt/passes.h"
#include "opt/utils/promote.h"

namespace dagcc::ir {

bool promoteLocals(Unit& unit) {
  const Function& function = unit.function;
  std::vector<ValueId> slots;
  for (const ValueId id : function.instructions(function.entry())) {
    if (!isPromotable(function, id)) continue;
    unit.remark(id, "promoted '{}' to a register", unit.module.names[function[id].name]);
    slots.push_back(id);
  }
  if (slots.empty()) return false;
  if (function.debug) debug::bindAssignments(unit.function, unit.dominators(), slots);
  promoteSlots(unit.function, unit.dominators(), slots);
  return true;
}

}  // namespace dagcc::ir
