// Loop unswitching (Allen and Cocke, "A Catalogue of Optimizing Transformations", 1971): a branch
// on a loop-invariant condition is taken once, ahead of two copies of the loop.
//
//     for (...) if (c) a(); else b();    =>    if (c) for (...) a(); else for (...) b();
//
// Each copy is simpler than the original, and may then be vectorized.
#include "analysis/control/loop_form.h"
#include "analysis/cost.h"
#include "ir/alias_scopes.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"
#include "opt/utils/loop_copy.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kLargestLoop = 80;
// Each round can double every innermost loop.
constexpr unsigned kMostRounds = 2;

// The first branch on an invariant condition; none if the loop is too large to copy.
ValueId findInvariantBranch(const Function& function, const SimpleLoop& loop) {
  ValueId found;
  unsigned cost = 0;
  for (const BlockId block : loop.blocks()) {
    const ValueId branch = function.terminator(block);
    cost += costOf(function, block, kLargestLoop);
    if (cost > kLargestLoop) return {};
    if (found || function[branch].op != Op::Branch) continue;
    const BlockId home = function[function.operand(branch, 0)].block;
    if (home && !loop.contains(home)) found = branch;
  }
  return found;
}

void assume(Function& function, BlockId block, ValueId condition, bool holds) {
  for (const ValueId id : function.instructions(block)) {
    for (unsigned i = 0; i < function[id].operandCount; ++i) {
      if (function.operand(id, i) == condition && function[id].op != Op::Phi)
        function.setOperand(id, i, function.constant(kI1, holds ? 1 : 0));
    }
  }
}

void unswitch(Function& function, const SimpleLoop& loop, ValueId branch) {
  const ValueId condition = function.operand(branch, 0);
  removeScopes(function, loop.blocks());
  Builder build(function);
  LoopCopy copy(build, loop);
  copy.closeLatch(copy[loop.header]);

  // The loop might never have reached the branch, so the condition may be poison.
  const ValueId jump = function.terminator(loop.preheader);
  build.moveBefore(jump);
  build.add({.op = Op::Branch, .loc = function[branch].loc}, {build.unary(Op::Freeze, condition)});
  function.erase(jump);
  function.addEdge(loop.preheader, copy[loop.header]);
  for (const ValueId phi : function.phis(loop.header))
    function.addOperand(copy[phi], function.incoming(phi, loop.preheader));
  mergeLiveOuts(function, loop, {&copy, 1});
  for (const BlockId block : loop.blocks()) {
    assume(function, block, condition, true);
    assume(function, copy[block], condition, false);
  }
}

bool unswitchEachOnce(Unit& unit) {
  Function& function = unit.function;
  const Loops& loops = unit.loops();
  bool changed = false;
  for (const LoopId id : loops.ids()) {
    const auto loop = loops[id].isInnermost ? asSimpleLoop(function, loops, id) : std::nullopt;
    const ValueId branch = loop ? findInvariantBranch(function, *loop) : ValueId();
    if (!branch || !canCopy(function, *loop)) continue;
    unit.remark(branch, "unswitched the loop around this branch");
    unswitch(function, *loop, branch);
    changed = true;
  }
  return changed;
}

}  // namespace

bool unswitchLoops(Unit& unit) {
  bool changed = false;
  for (unsigned round = 0; round < kMostRounds && !unit.loops().empty(); ++round) {
    changed |= addPreheaders(unit.function, unit.loops());
    if (!unswitchEachOnce(unit)) break;
    changed = true;
    simplifyCfg(unit);
    removeUnreachableBlocks(unit.function);
  }
  return changed;
}

}  // namespace dagcc::ir
