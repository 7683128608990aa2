// Merges two exit tests of one value against invariant bounds, like LLVM's hoistMinMax. The loop
// then has one test less in each iteration, and may have a trip count.
//
//     while (i < n && i < m) ...    =>    t = min(n, m);  while (i < t) ...
#include "analysis/control/loop_form.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"
#include "opt/utils/min_max.h"

namespace dagcc::ir {
namespace {

// The loop goes on to `next` if `value PREDICATE bound`.
struct BoundTest {
  ValueId value;
  Predicate predicate;
  ValueId bound;
  BlockId next, exit;
};

std::optional<BoundTest> boundTestOf(const Function& function, const Loops& loops, LoopId loop,
                                     BlockId block) {
  const ValueId branch = function.terminator(block);
  if (function[branch].op != Op::Branch) return std::nullopt;
  const ValueId compare = function.operand(branch, 0);
  if (function[compare].op != Op::ICmp || isEquality(function[compare].predicate))
    return std::nullopt;
  BoundTest test{function.operand(compare, 0), function[compare].predicate,
                 function.operand(compare, 1), function[block].succs[0], function[block].succs[1]};
  const auto isInLoop = [&](BlockId home) { return home && loops.contains(loop, home); };
  if (!isInLoop(test.next)) {
    std::swap(test.next, test.exit);
    test.predicate = negated(test.predicate);
  }
  if (isInLoop(function[test.bound].block)) {
    std::swap(test.value, test.bound);
    test.predicate = swapped(test.predicate);
  }
  const bool fits = !isInLoop(test.exit) && !isInLoop(function[test.bound].block) &&
                    function.typeOf(test.value).isInteger();
  return fits ? std::optional(test) : std::nullopt;
}

bool mergeAtHeader(Unit& unit, const Loops& loops, LoopId loop) {
  Function& function = unit.function;
  const BlockId header = loops[loop].header;
  const std::optional<BoundTest> first = boundTestOf(function, loops, loop, header);
  if (!first || first->next == header || function[first->next].preds.size() != 1) return false;
  const BlockId block = first->next;
  const std::optional<BoundTest> second = boundTestOf(function, loops, loop, block);
  const BlockId preheader = second ? preheaderOf(function, loops, loop) : BlockId();
  if (!preheader || function[function[block].first].next != function.terminator(block) ||
      function[function[block].first].op != Op::ICmp || second->value != first->value ||
      second->predicate != first->predicate || second->exit != first->exit)
    return false;
  for (const ValueId phi : function.phis(first->exit)) {
    if (function.incoming(phi, header) != function.incoming(phi, block)) return false;
  }

  const ValueId branch = function.terminator(header);
  unit.remark(branch, "merged this loop's two tests into one");
  const Op tighter = minOrMaxFor(first->predicate);
  Builder build(function, function.terminator(preheader));
  // The second test might never have been made, so its bound may be poison.
  const ValueId bound = build.binary(tighter, first->bound, build.unary(Op::Freeze, second->bound));
  build.moveBefore(branch);
  const bool staysIfTrue = function[header].succs[0] == block;
  function.setOperand(branch, 0,
                      build.compare(staysIfTrue ? first->predicate : negated(first->predicate),
                                    first->value, bound));
  jumpOnlyTo(function, block, second->next);
  return true;
}

}  // namespace

bool mergeLoopExits(Unit& unit) {
  const Loops& loops = unit.loops();
  bool changed = false;
  for (const LoopId loop : loops.ids()) changed |= mergeAtHeader(unit, loops, loop);
  return changed;
}

}  // namespace dagcc::ir
