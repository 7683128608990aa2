// The call graph: which globals refer to which, by calling them or by taking their address.
#pragma once

#include <vector>

#include "ir/module.h"

namespace dagcc::ir {

// Calls `visit` with the GlobalId and the ValueId of each global that the function uses.
template <class Visit>
void forEachGlobalUsed(const Function& function, Visit visit) {
  for (const ValueId id : function.globalAddresses()) {
    if (!function.isUnused(id)) visit(function[id].global(), id);
  }
}

template <class Visit>
void forEachGlobalUsed(const Initializer& initializer, Visit visit) {
  if (initializer.kind == Initializer::Address) visit(initializer.base);
  if (initializer.minus) visit(initializer.minus);
  for (const Initializer& member : initializer.members) forEachGlobalUsed(member, visit);
}

// Those that a body or an initializer refers to, perhaps more than once.
std::vector<GlobalId> referencesOf(const Global& global);

// The defined functions in bottom-up order: callees before callers, except within a recursion.
std::vector<GlobalId> calleesFirst(const Module& module);

// For each global, how many operands and initializers name it.
IdVector<GlobalId, unsigned> countReferences(const Module& module);

// Whether the function calls `setjmp` or its like, so that control can enter it along edges that
// its graph does not have.
bool callsReturnsTwice(const Module& module, const Function& function);
// Whether the instruction is such a call.
bool returnsTwice(const Module& module, const Function& function, ValueId id);

}  // namespace dagcc::ir
