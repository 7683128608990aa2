// Global variable optimization, like LLVM's GlobalOpt. A static variable that is never written
// becomes a constant, and one that is never read loses its stores. One whose address never escapes
// is marked as confined, so that no store through a pointer can alias it.
//
//     static int limit = 8;  ... = limit;    =>    static const int limit = 8;
#include "analysis/control/call_graph.h"
#include "analysis/memory/aliasing.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

IdVector<GlobalId, AddressUses> findAllUses(const Program& program) {
  const Module& module = program.module;
  IdVector<GlobalId, AddressUses> all(module.globalCount());
  for (const GlobalId id : module.globals()) {
    const Global& global = module[id];
    all[id].escapes |= !global.initializer || !global.isLocal() || global.isReachedUnseen();
    if (global.initializer)
      forEachGlobalUsed(*global.initializer, [&](GlobalId used) { all[used].escapes = true; });
  }
  for (const GlobalId id : module.globals()) {
    if (!module[id].body) continue;
    forEachGlobalUsed(*module[id].body, [&](GlobalId used, ValueId address) {
      AddressUses& total = all[used];
      if (total.escapes) return;
      const AddressUses here = findAddressUses(*module[id].body, program.effects, address);
      total = {here.escapes, total.isRead || here.isRead, total.isWritten || here.isWritten,
               total.isVolatile || here.isVolatile, total.isMerged || here.isMerged};
    });
  }
  return all;
}

void removeStores(Function& function, ValueId address) {
  for (SmallVector<ValueId, 16> pointers{address}; !pointers.empty();) {
    const ValueId pointer = pointers.back();
    pointers.pop_back();
    for (const Use use : function.uses(pointer)) {
      const Op op = function[use.user].op;
      if (op == Op::PtrAdd || op == Op::Gep) pointers.push_back(use.user);
      if (is(op, kWritesMemory)) function.erase(use.user);
    }
  }
}

}  // namespace

bool optimizeGlobals(Program& program) {
  Module& module = program.module;
  const IdVector<GlobalId, AddressUses> uses = findAllUses(program);
  const auto isWriteOnly = [&](GlobalId id) {
    return !uses[id].escapes && !uses[id].isVolatile && !uses[id].isMerged && !uses[id].isRead &&
           uses[id].isWritten;
  };
  bool changed = false;
  for (const GlobalId id : module.globals()) {
    Global& global = module[id];
    if (global.body) {
      forEachGlobalUsed(*global.body, [&](GlobalId used, ValueId address) {
        if (isWriteOnly(used)) removeStores(*global.body, address);
      });
    }
    if (uses[id].escapes) continue;
    program.effects.markConfined(id);
    if (isWriteOnly(id)) {
      program.remark(global.loc, "removed the stores to '{}', which is never read",
                     module.nameOf(id));
      changed = true;
    } else if (!uses[id].isWritten && !uses[id].isVolatile && !global.isConstant) {
      program.remark(global.loc, "'{}' is never written, so it is a constant", module.nameOf(id));
      global.isConstant = changed = true;
    }
  }
  return changed;
}

}  // namespace dagcc::ir
