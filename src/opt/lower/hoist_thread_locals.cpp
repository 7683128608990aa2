// Computes the address of a thread-local variable once in a function, like LLVM's
// TLSVariableHoist. The back end makes any other global's address anew in each block, but this one
// takes several instructions, or even a call.

#include "analysis/control/call_graph.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

// The nearest block that dominates all uses and is in no loop.
BlockId placeFor(Unit& unit, std::span<const BlockId> users) {
  const Dominators& dominators = unit.dominators();
  BlockId place = users[0];
  for (const BlockId user : users) {
    while (!dominators.dominates(place, user)) place = dominators.idom(place);
  }
  while (unit.loops().depth(place) != 0) place = dominators.idom(place);
  return place;
}

bool hoist(Unit& unit, ValueId address) {
  Function& function = unit.function;
  std::vector<BlockId> users;
  for (const Use use : function.uses(address)) users.push_back(blockOfUse(function, use));
  const BlockId place = placeFor(unit, users);
  if (std::ranges::count(users, place) == std::ssize(users)) return false;
  const ValueId once = Builder(function, function.firstNonPhi(place)).unary(Op::Freeze, address);
  function.replaceAllUses(address, once);
  function.setOperand(once, 0, address);
  unit.remark(once, "computed the address of '{}' once",
              unit.module.nameOf(function[address].global()));
  return true;
}

}  // namespace

bool hoistThreadLocals(Unit& unit) {
  SmallVector<ValueId> addresses;
  forEachGlobalUsed(unit.function, [&](GlobalId id, ValueId address) {
    if (unit.module[id].isThreadLocal()) addresses.push_back(address);
  });
  bool changed = false;
  for (const ValueId address : addresses) changed |= hoist(unit, address);
  return changed;
}

}  // namespace dagcc::ir
