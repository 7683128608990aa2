// Control-flow graph simplification, like LLVM's SimplifyCFG and the Clean algorithm in Cooper and
// Torczon's "Engineering a Compiler". It folds branches that have one possible target, bypasses
// empty basic blocks, and merges a block into its only predecessor.
//
//     a: br true, b, c    b: br d    d: ret    =>    a: ret
#include <algorithm>

#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Unit& unit) : unit_(unit), function_(unit.function) {}

  bool run() {
    bool changed = false;
    for (const BlockId block : function_.blocks()) changed |= cutAfterLastCall(block);
    for (;; changed = true) {
      std::vector<BlockId> order = reversePostOrder(function_);
      // Besides dropping blocks that were cut off, this puts new ones where a reader expects them.
      changed |= order != function_.blocks();
      if (changed) function_.setBlocks(order);
      if (!sweep(order)) return changed;
    }
  }

 private:
  bool sweep(const std::vector<BlockId>& order) {
    positions_.assign(function_.blockCount());
    for (unsigned i = 0; i < order.size(); ++i) positions_[order[i]] = i;
    bool changed = false;
    for (const BlockId block : order) {
      if (function_[block].preds.empty() && block != function_.entry()) {
        function_.removeEdges(block);
        continue;
      }
      changed |= removeTrivialPhis(block);
      while (simplifyTerminator(block) || absorbSuccessor(function_, block)) changed = true;
      changed |= bypass(block);
    }
    return changed;
  }

  bool cutAfterLastCall(BlockId block) {
    for (const ValueId id : function_.instructions(block)) {
      if (!is(function_[id].op, kWritesMemory) || !unit_.effects.neverReturns(function_, id))
        continue;
      const ValueId next = function_[id].next;
      if (function_[next].op == Op::Unreachable) return false;
      unit_.remark(id, "removed the code after a call that never returns");
      cutOffAt(function_, next);
      return true;
    }
    return false;
  }

  bool removeTrivialPhis(BlockId block) {
    bool changed = false;
    for (const ValueId phi : function_.phis(block)) {
      const ValueId only = onlyIncoming(function_, phi);
      if (!only) continue;
      function_.replace(phi, only);
      changed = true;
    }
    return changed;
  }

  // Whether reaching the block is undefined.
  bool isUnreachable(BlockId block) const {
    return function_[function_[block].first].op == Op::Unreachable;
  }

  bool simplifyTerminator(BlockId block) {
    const ValueId terminator = function_.terminator(block);
    const Op op = function_[terminator].op;
    if (!isConditional(op)) return false;
    if (const BlockId target = onlyTarget(block)) {
      unit_.remark(terminator, "removed a branch that can go only one way");
      jumpOnlyTo(function_, block, target);
      return true;
    }
    return op == Op::Switch && simplifySwitch(block);
  }

  BlockId onlyTarget(BlockId block) const {
    const ValueId tested = function_.operand(function_.terminator(block), 0);
    const auto& succs = function_[block].succs;
    if (function_[tested].op == Op::Constant) return successorFor(function_, block, tested);
    BlockId only;
    for (const BlockId succ : succs) {
      if (succ == only || isUnreachable(succ)) continue;
      if (only) return {};
      only = succ;
    }
    return only ? only : succs[0];
  }

  // The cases that lead where the default does are about to be removed.
  void foldWeightsIntoDefault(BlockId block) {
    const Block& edges = function_[block];
    if (edges.weights.empty() || std::ranges::count(edges.succs, edges.succs[0]) == 1) return;
    SmallVector<double> shares(edges.succs.size());
    for (size_t i = 0; i < shares.size(); ++i)
      shares[edges.succs[i] == edges.succs[0] ? 0 : i] += edges.weights[i];
    setProportionalWeights(function_, block, shares);
  }

  bool simplifySwitch(BlockId block) {
    const ValueId id = function_.terminator(block);
    const auto& succs = function_[block].succs;
    const size_t before = succs.size();
    foldWeightsIntoDefault(block);
    for (unsigned i = succs.size() - 1; i > 0; --i) {
      if (succs[i] != succs[0]) continue;
      function_.removeOperand(id, i);
      function_.removeEdge(block, i);
    }
    if (succs.size() != 2) return succs.size() != before;
    Builder build(function_, id);
    const ValueId matches =
        build.compare(Predicate::Eq, function_.operand(id, 0), function_.operand(id, 1));
    build.add({.op = Op::Branch}, {matches});
    function_.swapSuccessors(block);
    function_.erase(id);
    return true;
  }

  bool isLoopHeader(BlockId block) const {
    return std::ranges::any_of(function_[block].preds,
                               [&](BlockId pred) { return positions_[pred] >= positions_[block]; });
  }

  // Whether the block's phis are used only by the phis of `target`.
  bool phisOnlyFeed(BlockId block, BlockId target) const {
    for (const ValueId phi : function_.phis(block)) {
      for (const Use use : function_.uses(phi)) {
        if (function_[use.user].block != target || blockOfUse(function_, use) != block)
          return false;
      }
    }
    return true;
  }

  // What `phi` of the target gets when control comes from `pred` by way of `block`.
  ValueId valueThrough(ValueId phi, BlockId block, BlockId pred) const {
    const ValueId value = function_.incoming(phi, block);
    return function_[value].block == block ? function_.incoming(value, pred) : value;
  }

  // If `pred` already has an edge to the target, each phi must have the same value on both paths.
  bool canSkip(BlockId pred, BlockId block, BlockId target) const {
    if (function_[function_[target].first].op != Op::Phi || !function_[pred].succs.contains(target))
      return true;
    for (const ValueId phi : function_.phis(target)) {
      if (function_.incoming(phi, pred) != valueThrough(phi, block, pred)) return false;
    }
    return true;
  }

  bool bypass(BlockId block) {
    if (block == function_.entry() || function_[function_.firstNonPhi(block)].op != Op::Jump)
      return false;
    const BlockId target = function_[block].succs[0];
    if (target == block || !phisOnlyFeed(block, target)) return false;
    // Two nested loops would become one with a shared header.
    if (function_[block].preds.size() > 1 && isLoopHeader(block) && isLoopHeader(target))
      return false;
    const SmallVector<BlockId> preds(function_[block].preds);
    if (!std::ranges::all_of(preds, [&](BlockId pred) { return canSkip(pred, block, target); }))
      return false;
    for (const BlockId pred : preds) {
      for (const ValueId phi : function_.phis(target))
        function_.addOperand(phi, valueThrough(phi, block, pred));
      const auto& succs = function_[pred].succs;
      function_.redirectEdge(pred, std::ranges::find(succs, block) - succs.begin(), target);
    }
    function_.removeEdges(block);
    return true;
  }

  Unit& unit_;
  Function& function_;
  IdVector<BlockId, unsigned> positions_;  // In reverse postorder, as of this sweep's start.
};

}  // namespace

bool simplifyCfg(Unit& unit) { return Simplifier(unit).run(); }

}  // namespace dagcc::ir
