// Full loop unrolling, like LLVM's LoopFullUnroll, for a loop with a small trip count. The count is
// found by interpreting the loop's constant part, which also gives each copy its constants.
//
//     for (i = 0; i < 3; i++) s += a[i];    =>    s += a[0];  s += a[1];  s += a[2];
//
// Each iteration but the last is peeled off, with any early exits that it has. An outer loop is
// unrolled only if that gives an inner one constant bounds, as in a triangular nest.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/control/loop_form.h"
#include "analysis/cost.h"
#include "ir/alias_scopes.h"
#include "ir/edit/cfg.h"
#include "ir/fold.h"
#include "opt/passes.h"
#include "opt/utils/loop_copy.h"

namespace dagcc::ir {
namespace {

// The costs are those of the unrolled code, without what folds.
struct Limits {
  unsigned tripCount, straight, branching, nest;
};
constexpr Limits kUsualLimits{8, 100, 30, 0}, kLimitsAtO3{16, 300, 200, 400};
constexpr Limits kLimitsIfHot{16, 400, 200, 400};
constexpr Limits kLimitsForSize{4, 8, 0, 0};
// Each round reaches one more level of a nest.
constexpr unsigned kMostRounds = 6;
// What one nest may grow to is bounded through its function, in the units of `costOf`.
constexpr unsigned kMostGrowthOfNests = 3000;

// Interprets one iteration after another, as far as their values are constants.
class Iteration {
 public:
  Iteration(Function& function, const SimpleLoop& loop) : function_(function), loop_(loop) {
    run(loop.preheader);
  }

  // The constant that a value is; else none.
  ValueId operator[](ValueId id) const {
    if (function_[id].op == Op::Constant) return id;
    return constants_.contains(id) ? constants_.at(id) : ValueId();
  }
  // The successor that the block is sure to take; else none.
  BlockId onlySuccessor(BlockId block) const {
    const ValueId terminator = function_.terminator(block);
    if (!isConditional(function_[terminator].op)) return {};
    const ValueId constant = (*this)[function_.operand(terminator, 0)];
    return constant ? successorFor(function_, block, constant) : BlockId();
  }
  bool isLast() const { return !takes(loop_.latch, loop_.header); }
  void advance() { run(loop_.latch); }

  unsigned cost = 0;          // Of all iterations so far.
  bool hasFixedExit = false;  // Whether this one has an exit whose outcome is known.

 private:
  bool takes(BlockId from, BlockId to) const {
    const BlockId only = onlySuccessor(from);
    return reached_.contains(from) && (!only || only == to);
  }

  void run(BlockId entry) {
    std::unordered_map<ValueId, ValueId> carried;
    for (const ValueId phi : function_.phis(loop_.header)) {
      if (const ValueId constant = (*this)[function_.incoming(phi, entry)]) carried[phi] = constant;
    }
    constants_ = std::move(carried);
    reached_ = {loop_.header};
    hasFixedExit = false;
    for (const BlockId block : loop_.blocks()) {
      if (reached_.contains(block)) runBlock(block);
    }
  }

  void runBlock(BlockId block) {
    for (const ValueId id : function_.instructions(block)) {
      if (const ValueId constant = fold(id)) {
        constants_[id] = constant;
      } else if (id != function_.terminator(block) || !onlySuccessor(block)) {
        cost += isFoldedAddress(id) ? 0 : costOf(function_, id);
      }
    }
    const BlockId only = onlySuccessor(block);
    for (const BlockId succ : function_[block].succs) {
      if (!only || only == succ) reached_.insert(succ);
      hasFixedExit |= only && !loop_.contains(succ);
    }
  }

  bool isFoldedAddress(ValueId id) const {
    return function_[id].op == Op::PtrAdd && (*this)[function_.operand(id, 1)];
  }

  ValueId fold(ValueId id) const {
    const Value value = function_[id];
    if (value.op == Op::Phi) return loop_.loops.isHeader(value.block) ? ValueId() : join(id);
    if (!is(value.op, kBinary | kCast) && value.op != Op::ICmp) return {};
    const ValueId first = (*this)[function_.operands(id).front()];
    const ValueId last = (*this)[function_.operands(id).back()];
    if (!first || !last || !function_.typeOf(first).isInteger()) return {};
    const unsigned width = function_.typeOf(first).bits;
    const uint64_t a = function_[first].payload;
    const uint64_t b = function_[last].payload;
    const std::optional<uint64_t> bits =
        value.op == Op::ICmp  ? foldCompare(value.predicate, width, a, b) ? 1 : 0
        : is(value.op, kCast) ? foldCast(value.op, width, function_.typeOf(id).bits, a)
                              : foldBinary(value.op, width, a, b);
    return bits ? function_.constant(value.type, *bits) : ValueId();
  }

  ValueId join(ValueId phi) const {
    const BlockId block = function_[phi].block;
    ValueId only;
    for (const BlockId pred : function_[block].preds) {
      if (!takes(pred, block)) continue;
      const ValueId constant = (*this)[function_.incoming(phi, pred)];
      if (!constant || (only && only != constant)) return {};
      only = constant;
    }
    return only;
  }

  Function& function_;
  const SimpleLoop& loop_;
  std::unordered_map<ValueId, ValueId> constants_;
  std::unordered_set<BlockId> reached_;
};

// Whether a branch goes backwards other than to the header of a loop.
bool isIrreducible(const Function& function, const Dominators& dominators, const SimpleLoop& loop) {
  return std::ranges::any_of(loop.blocks(), [&](BlockId block) {
    return std::ranges::any_of(function[block].succs, [&](BlockId succ) {
      return loop.contains(succ) && dominators.isBackEdge(block, succ) &&
             !dominators.dominates(succ, block);
    });
  });
}

// Whether an inner loop starts from, or stops at, a value that the iteration makes constant.
bool boundsInnerLoop(const Function& function, const SimpleLoop& loop, const Iteration& iteration) {
  for (const BlockId block : loop.blocks()) {
    if (loop.loops.loopOf(block) == loop.id) continue;
    for (const ValueId id : function.instructions(block)) {
      const auto becomesConstant = [&](ValueId in) { return function[in].block && iteration[in]; };
      if ((function[id].op == Op::ICmp || function[id].op == Op::Phi) &&
          std::ranges::any_of(function.operands(id), becomesConstant))
        return true;
    }
  }
  return false;
}

struct Unrolling {
  unsigned tripCount, cost;
};

std::optional<Unrolling> planUnrolling(Function& function, const SimpleLoop& loop, Limits limits) {
  const bool isNest = !loop.loops[loop.id].isInnermost;
  const unsigned most = isNest                      ? limits.nest
                        : loop.header == loop.latch ? limits.straight
                                                    : limits.branching;
  if (loop.blocks().size() > most) return std::nullopt;
  Iteration iteration(function, loop);
  if (isNest && !boundsInnerLoop(function, loop, iteration)) return std::nullopt;
  for (unsigned count = 1; iteration.hasFixedExit; ++count, iteration.advance()) {
    if (count > 1 && iteration.cost > most) break;
    if (iteration.isLast()) return Unrolling{count, iteration.cost};
    if (count == limits.tripCount) break;
  }
  return std::nullopt;
}

// Peels off one iteration, ahead of the loop and after `entry`.
LoopCopy peel(Function& function, const SimpleLoop& loop, BlockId entry,
              const Iteration& iteration) {
  SmallVector<ValueId> incoming;
  for (const ValueId phi : function.phis(loop.header))
    incoming.push_back(function.incoming(phi, entry));
  Builder build(function);
  LoopCopy copy(build, loop, incoming);
  copy.closeLatch(loop.header);
  function.redirectEdge(entry, function[entry].succs[0] == loop.header ? 0 : 1, copy[loop.header]);
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (iteration[id]) copy.replace(id, iteration[id]);
    }
    if (const BlockId only = iteration.onlySuccessor(block))
      jumpOnlyTo(function, copy[block], only == loop.header ? only : copy[only]);
  }
  return copy;
}

// The loop's own blocks serve as the last iteration.
void unroll(Function& function, const SimpleLoop& loop, unsigned tripCount) {
  removeScopes(function, loop.blocks());  // Each copy would need scopes of its own.
  Iteration iteration(function, loop);
  std::vector<LoopCopy> copies;
  for (BlockId entry = loop.preheader; copies.size() + 1 < tripCount; iteration.advance())
    entry = copies.emplace_back(peel(function, loop, entry, iteration))[loop.latch];
  for (const BlockId block : loop.blocks()) {
    if (const BlockId only = iteration.onlySuccessor(block)) jumpOnlyTo(function, block, only);
  }
  mergeLiveOuts(function, loop, copies);
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (iteration[id]) function.replace(id, iteration[id]);
    }
  }
}

class Unroller {
 public:
  explicit Unroller(Unit& unit) : unit_(unit), function_(unit.function) {}

  // Unrolls no loop together with one around it, since the analyses are not kept up to date.
  bool runRound() {
    const std::vector<BlockId> hot = unit_.hotBlocks();
    const Dominators& dominators = unit_.dominators();
    const Loops& loops = unit_.loops();
    IdVector<LoopId, bool> isChanged(loops.size());
    bool changed = false;
    for (const LoopId id : loops.ids()) {
      const auto loop = isChanged[id] ? std::nullopt : asSimpleLoop(function_, loops, id);
      if (loop && tryToUnroll(*loop, dominators, std::ranges::binary_search(hot, loop->header)))
        changed = isChanged[id] = true;
      if (loops[id].parent && isChanged[id]) isChanged[loops[id].parent] = true;
    }
    return changed;
  }

 private:
  bool tryToUnroll(const SimpleLoop& loop, const Dominators& dominators, bool isHot) {
    const Limits limits = isHot                           ? kLimitsIfHot
                          : unit_.favorsSize()            ? kLimitsForSize
                          : unit_.level() == OptLevel::O3 ? kLimitsAtO3
                                                          : kUsualLimits;
    const bool isNest = !loop.loops[loop.id].isInnermost;
    if ((isNest && growth_ > kMostGrowthOfNests) ||
        function_[function_.terminator(loop.latch)].op == Op::Switch)
      return false;
    const auto plan = planUnrolling(function_, loop, limits);
    if (!plan || !canCopy(function_, loop) || isIrreducible(function_, dominators, loop))
      return false;
    unit_.remark(function_.terminator(loop.latch), "unrolled all {} iterations of this loop",
                 plan->tripCount);
    unroll(function_, loop, plan->tripCount);
    growth_ += plan->cost;
    return true;
  }

  Unit& unit_;
  Function& function_;
  unsigned growth_ = 0;
};

}  // namespace

bool unrollLoops(Unit& unit) {
  Unroller unroller(unit);
  bool changed = false;
  for (unsigned round = 0; round < kMostRounds && !unit.loops().empty(); ++round) {
    changed |= addPreheaders(unit.function, unit.loops());
    if (!unroller.runRound()) break;
    removeUnreachableBlocks(unit.function);
    simplifyCfg(unit);
    changed = true;
  }
  return changed;
}

}  // namespace dagcc::ir
