// Removes wrap-around variables (Wolfe, "Beyond Induction Variables", 1992) that only trail an
// induction variable by one step. Rotation leaves one in a loop whose test looks ahead, as in
// `for (i = 0; i + 8 <= n; i += 8)`, and the loop passes would not see that it counts.
//
//     i = phi(0, next);  next = phi(8, next + 8)    =>    i = phi(0, next);  next = i + 8
#include "opt/passes.h"
#include "opt/utils/each_loop.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

// If `second` is `first` advanced by this increment: the flags that hold for that step too.
std::optional<Flags> flagsOfFirstStep(const Function& function, ValueId increment, ValueId first,
                                      ValueId second) {
  const ValueId step = function.operand(increment, 1);
  if (function[second].op == function[increment].op && function.operand(second, 0) == first &&
      function.operand(second, 1) == step)
    return function[second].flags & function[increment].flags;
  const auto from = function.constantBits(first), by = function.constantBits(step);
  const auto to = function.constantBits(second);
  const unsigned bits = function.typeOf(first).bits;
  if (!from || !by || to != truncateTo(*from + *by, bits)) return std::nullopt;
  const bool mayOverflow = ((*from | *by | *to) & signBit(bits)) != 0;
  return mayOverflow ? 0 : function[increment].flags;
}

bool removeIn(Function& function, const SimpleLoop& loop) {
  for (const ValueId trailing : function.phis(loop.header)) {
    const ValueId ahead = function.incoming(trailing, loop.latch);
    if (function[ahead].op != Op::Phi || function[ahead].block != loop.header || ahead == trailing)
      continue;
    const ValueId increment = function.incoming(ahead, loop.latch);
    const Op op = function[increment].op;
    if ((op != Op::Add && op != Op::PtrAdd) || function.operand(increment, 0) != ahead ||
        loop.contains(function[function.operand(increment, 1)].block))
      continue;
    const auto flags =
        flagsOfFirstStep(function, increment, function.incoming(trailing, loop.preheader),
                         function.incoming(ahead, loop.preheader));
    if (!flags) continue;
    Value stepped = function[increment];
    stepped.flags = *flags;
    Builder build(function, function.firstNonPhi(loop.header));
    function.replace(ahead, build.add(stepped, {trailing, function.operand(increment, 1)}));
    return true;
  }
  return false;
}

// Most functions have none, and need not have their loops put into simple form.
bool hasPhiOfPhi(const Function& function) {
  for (const BlockId block : function.blocks()) {
    for (const ValueId phi : function.phis(block)) {
      for (const ValueId input : function.operands(phi)) {
        if (input != phi && function[input].op == Op::Phi && function[input].block == block)
          return true;
      }
    }
  }
  return false;
}

}  // namespace

bool removeWrapAroundVariables(Unit& unit) {
  return hasPhiOfPhi(unit.function) &&
         changeInnermostLoops(unit, [&](const Dominators&, const SimpleLoop& loop) {
           bool changed = false;
           while (removeIn(unit.function, loop)) changed = true;
           return changed;
         });
}

}  // namespace dagcc::ir
