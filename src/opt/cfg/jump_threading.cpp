// Jump threading (Mueller and Whalley, "Avoiding Conditional Branches by Code Replication", 1995).
// If the incoming edge decides the branch of a small basic block, that predecessor gets a copy of
// the block which jumps straight to the known successor.
//
//     if (c) x = 0; else x = f();        if (c) b();
//     if (x) a(); else b();         =>   else if (f()) a(); else b();
//
// No loop header is copied, since that would give its loop a second entry.
#include <algorithm>

#include "analysis/cost.h"
#include "analysis/values/guards.h"
#include "analysis/values/range_transfer.h"
#include "ir/branch_weights.h"
#include "ir/edit/cfg.h"
#include "ir/edit/duplicate.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kLargestCopy = 10, kLargestCopyForSize = 2;
constexpr unsigned kMostEdgesConsulted = 3;
constexpr unsigned kDeepestEvaluation = 4;

// Evaluates the instructions of a block as they would be when it is entered from one predecessor.
class Entry {
 public:
  Entry(const Function& function, BlockId block, unsigned edge)
      : function_(function), block_(block), edge_(edge) {
    BlockId to = block;
    BlockId from = function[block].preds[edge];
    for (unsigned i = 0; i < kMostEdgesConsulted; ++i) {
      conditions_.append(conditionsOnEdge(function, from, to));
      if (function[from].preds.size() != 1) break;
      to = std::exchange(from, function[from].preds[0]);
    }
  }

  Facts factsOf(ValueId id, unsigned depth = kDeepestEvaluation) const {
    if (const ValueId earlier = beforeBlock(id)) return factsBefore(earlier, depth);
    return compute(id, depth, [&](ValueId operand) { return factsOf(operand, depth - 1); });
  }

 private:
  // Phi translation: the same value at the end of the predecessor, if it exists there.
  ValueId beforeBlock(ValueId id) const {
    if (function_[id].block != block_) return id;
    return function_[id].op == Op::Phi ? function_.operand(id, edge_) : ValueId();
  }

  Facts factsBefore(ValueId id, unsigned depth) const {
    const unsigned width = function_.typeOf(id).bits;
    if (function_[id].op == Op::Constant) return Facts::constant(width, function_[id].payload);
    Facts facts =
        compute(id, depth, [&](ValueId operand) { return factsBefore(operand, depth - 1); });
    for (const auto& [value, predicate, other] : conditions_) {
      if (value == id && (!other || function_[other].op == Op::Constant))
        facts = assuming(predicate, facts,
                         Facts::constant(width, other ? function_[other].payload : 0));
    }
    return facts;
  }

  // The result of a comparison, if an earlier branch on this path compared the same two values.
  std::optional<bool> impliedByEdges(ValueId compare) const {
    const bool isHere = function_[compare].block == block_;
    const auto operand = [&](unsigned i) {
      return isHere ? beforeBlock(function_.operand(compare, i)) : function_.operand(compare, i);
    };
    for (const auto& [value, predicate, other] : conditions_) {
      if (!other || value != operand(0) || other != operand(1)) continue;
      if (const auto result = impliedCompare(predicate, function_[compare].predicate))
        return result;
    }
    return std::nullopt;
  }

  template <class FactsOfOperand>
  Facts compute(ValueId id, unsigned depth, FactsOfOperand factsOfOperand) const {
    const Value& value = function_[id];
    const unsigned width = function_.typeOf(id).bits;
    const auto operand = [&](unsigned i) { return factsOfOperand(function_.operand(id, i)); };
    const bool isInsideObject =
        value.op == Op::Alloca ||
        (value.op == Op::PtrAdd && function_[function_.operand(id, 0)].op == Op::Alloca &&
         value.has(kInBounds));
    if (isInsideObject)
      return assuming(Predicate::Ne, Facts::unknown(width), Facts::constant(width, 0));
    if (depth == 0 || !function_.typeOf(id).isInteger()) return Facts::unknown(width);
    if (value.op == Op::ICmp) {
      std::optional<bool> result = impliedByEdges(id);
      if (!result) result = decideCompare(value.predicate, operand(0), operand(1));
      return result ? Facts::constant(1, *result ? 1 : 0) : Facts::unknown(1);
    }
    if (value.op == Op::ZExt || value.op == Op::SExt || value.op == Op::Trunc)
      return factsOfCast(value.op, operand(0), width);
    const bool hasConstant =
        is(value.op, kBinary) && function_[function_.operand(id, 1)].op == Op::Constant;
    return hasConstant ? factsOfBinary(value.op, value.flags, operand(0), operand(1))
                       : Facts::unknown(width);
  }

  const Function& function_;
  const BlockId block_;
  const unsigned edge_;
  SmallVector<Condition, 8> conditions_;
};

class JumpThreader {
 public:
  explicit JumpThreader(Unit& unit) : unit_(unit), function_(unit.function), updater_(function_) {}

  bool run() {
    const Dominators& dominators = unit_.dominators();
    std::vector<BlockId> candidates = dominators.reversePostOrder();
    std::erase_if(candidates,
                  [&](BlockId block) { return dominators.isTargetOfBackEdge(function_, block); });
    std::erase_if(candidates, [&](BlockId block) { return isCountingLatch(dominators, block); });
    bool changed = false;
    for (const BlockId block : candidates) {
      if (!isConditional(function_[function_.terminator(block)].op) ||
          function_[block].succs.size() < 2 || function_[block].preds.size() < 2)
        continue;
      const unsigned limit = (unit_.favorsSize() ? kLargestCopyForSize : kLargestCopy) +
                             costOf(function_, function_.terminator(block));
      if (costOf(function_, block, limit) > limit) continue;
      changed |= threadDecided(block);
      changed |= branchAtEachCompare(block);
    }
    return changed;
  }

 private:
  // A latch that tests a value from earlier in the loop, most likely its counter. With a second
  // back edge around it, the loop would have no trip count.
  bool isCountingLatch(const Dominators& dominators, BlockId block) const {
    const auto isBack = [&](BlockId succ) { return dominators.isBackEdge(block, succ); };
    if (function_[function_.terminator(block)].op != Op::Branch ||
        std::ranges::none_of(function_[block].succs, isBack))
      return false;
    const ValueId test = function_.operand(function_.terminator(block), 0);
    return function_[test].op == Op::ICmp && function_[function_.operand(test, 0)].op == Op::Add;
  }

  bool threadDecided(BlockId block) {
    const ValueId terminator = function_.terminator(block);
    const ValueId tested = function_.operand(terminator, 0);
    std::vector<std::pair<BlockId, BlockId>> routes;  // The successor, and the predecessor.
    for (unsigned i = 0; i < function_[block].preds.size(); ++i) {
      const Facts facts = Entry(function_, block, i).factsOf(tested);
      if (!facts.isConstant()) continue;
      const ValueId constant = function_.constant(function_[tested].type, facts.umin);
      routes.emplace_back(successorFor(function_, block, constant), function_[block].preds[i]);
    }
    std::ranges::sort(routes);
    routes.erase(std::unique(routes.begin(), routes.end()), routes.end());
    for (auto route = routes.begin(); route != routes.end();) {
      const BlockId target = route->first;
      SmallVector<BlockId, 8> preds;
      for (; route != routes.end() && route->first == target; ++route)
        preds.push_back(route->second);
      unit_.remark(terminator, "threaded {} jumps past this branch", preds.size());
      for (const BlockId pred : preds) passWeightBack(block, target, pred);
      duplicateFor(function_, updater_, block, preds, target);
    }
    return !routes.empty();
  }

  // The path from `pred` is about to bypass the block's branch. If that branch rarely goes to
  // `target`, the path is as rare, so the last branch on it inherits the probability.
  void passWeightBack(BlockId block, BlockId target, BlockId pred) {
    const auto& succs = function_[block].succs;
    const std::optional<double> first = weightedProbability(function_, block);
    if (!first || succs.size() != 2) return;
    const double probability = target == succs[0] ? *first : 1 - *first;
    BlockId to = block;
    for (unsigned i = 0; i < kMostEdgesConsulted && function_[pred].succs.size() == 1 &&
                         function_[pred].preds.size() == 1;
         ++i)
      to = std::exchange(pred, function_[pred].preds[0]);
    const Block& source = function_[pred];
    if (probability < 0.5 && source.succs.size() == 2 && source.weights.empty())
      setEdgeProbability(function_, pred, source.succs[0] == to ? 0 : 1, probability);
  }

  // A branch on a phi of comparisons makes each predecessor put its result in a register. With its
  // own copy of the branch, each comparison feeds a branch directly.
  bool branchAtEachCompare(BlockId block) {
    const ValueId terminator = function_.terminator(block);
    ValueId merged = function_.operand(terminator, 0);
    const bool isWidened =
        function_[merged].op == Op::ICmp && function_.constantBits(function_.operand(merged, 1));
    if (isWidened) merged = function_.operand(merged, 0);
    if (function_[terminator].op != Op::Branch || function_[merged].op != Op::Phi ||
        function_[merged].block != block || costOf(function_, block) > (isWidened ? 2 : 1))
      return false;
    bool changed = false;
    for (const BlockId pred : SmallVector<BlockId>(function_[block].preds)) {
      if (function_[block].preds.size() < 2 || function_[pred].succs.size() != 1) continue;
      ValueId truth = function_.incoming(merged, pred);
      if (function_[truth].op == Op::ZExt) truth = function_.operand(truth, 0);
      if (function_[truth].op != Op::ICmp && function_[truth].op != Op::FCmp) continue;
      unit_.remark(terminator, "moved this branch to the comparison that decides it");
      duplicateFor(function_, updater_, block, {&pred, 1});
      changed = true;
    }
    return changed;
  }

  Unit& unit_;
  Function& function_;
  SsaUpdater updater_;
};

}  // namespace

bool threadJumps(Unit& unit) { return JumpThreader(unit).run(); }

}  // namespace dagcc::ir
