// Function attribute inference, like LLVM's FunctionAttrs and GCC's ipa-pure-const: finds whether a
// function reads or writes memory that its callers can see, and whether it returns. Callers are
// optimized later, and can then keep values in registers across the call.
//
//     int get(int *p) { return *p; }    =>    define i32 @get(ptr %p) willreturn memory(read)
#include "analysis/memory/aliasing.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

struct Behaviour {
  bool reads = false;
  bool writes = false;
  bool mayLoop = false;
  bool returns = false;
};

Behaviour observe(Unit& unit) {
  const Function& function = unit.function;
  AliasAnalysis& aliasing = unit.aliasing();
  const auto isShared = [&](const Location& location) {
    const ValueId object = aliasing.objectOf(location.base);
    // A `byval` argument is on the stack too, but it is the caller who fills it.
    return !object || function[object].op != Op::Alloca;
  };
  Behaviour seen;
  for (const BlockId block : function.blocks()) {
    seen.returns |= function[function.terminator(block)].op == Op::Return;
    if (seen.writes) continue;
    for (const ValueId id : function.instructions(block)) {
      const Op op = function[id].op;
      if (!is(op, kReadsMemory | kWritesMemory) || isLifetimeMarker(op) || op == Op::ScopeDecl)
        continue;
      const bool isCopy = op == Op::MemCopy || op == Op::MemMove;
      if (directCallee(unit.module, function, id) == unit.id) {
        seen.mayLoop = true;
      } else if (!function[id].has(kVolatile) &&
                 (op == Op::Load || op == Op::Store || op == Op::MemSet || isCopy)) {
        (op == Op::Load ? seen.reads : seen.writes) |= isShared(accessedBy(function, id));
        seen.reads |= isCopy && isShared(sourceOf(function, id));
      } else {
        seen.reads |= unit.effects.mayRead(function, id);
        seen.writes |= unit.effects.mayWrite(function, id);
        seen.mayLoop |= unit.effects.mayStop(function, id);
      }
    }
  }
  if (seen.writes) return seen;
  for (const BlockId block : function.blocks())
    seen.mayLoop |= unit.dominators().isTargetOfBackEdge(function, block);
  return seen;
}

}  // namespace

bool inferEffects(Unit& unit) {
  Global& global = unit.module[unit.id];
  if (!unit.module.hasExactDefinition(unit.id)) return false;
  const Behaviour seen = observe(unit);
  const AttributeSet before = global.attributes;
  if (!seen.returns && !global.has(kNoReturn)) {
    unit.program.remark(global.loc, "'{}' never returns", unit.module.nameOf(unit.id));
    global.attributes |= kNoReturn;
  }
  if (!seen.writes && !global.has(kReadsNothing | kOnlyReads)) {
    unit.program.remark(global.loc, "'{}' {} no memory", unit.module.nameOf(unit.id),
                        seen.reads ? "writes" : "touches");
    global.attributes |= seen.reads ? kOnlyReads : kReadsNothing;
    if (seen.mayLoop) global.attributes |= kMayLoop;
  }
  return global.attributes != before;
}

}  // namespace dagcc::ir
