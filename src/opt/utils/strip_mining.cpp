#include "opt/utils/strip_mining.h"

#include <algorithm>

#include "ir/branch_weights.h"
#include "ir/edit/cfg.h"
#include "opt/utils/loop_copy.h"
#include "support/bits.h"

namespace dagcc::ir {

SmallVector<ValueId> liveOutValues(const Function& function, const SimpleLoop& loop) {
  SmallVector<ValueId> values;
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (isLiveOut(function, loop, id)) values.push_back(id);
    }
  }
  return values;
}

StripMiner::StripMiner(Function& function, const SimpleLoop& loop, ScalarEvolution& evolution,
                       const TripCount& count)
    : build(function), setUp(function), function_(function), loop_(loop) {
  for (const ValueId phi : function.phis(loop.header)) {
    phis_.push_back(phi);
    firsts_.push_back(function.incoming(phi, loop.preheader));
  }
  starts_ = firsts_;
  // The run-time checks start in the preheader, and its edge to the header moves to a new block.
  const ValueId jump = function.terminator(loop.preheader);
  fallback_ = function.addBlock();
  function.place(jump, fallback_);
  function.moveEdges(loop.preheader, fallback_);
  build.loc = function[function.terminator(loop.latch)].loc;
  build.moveToEnd(loop.preheader);
  tripCount = buildTripCount(build, evolution, count);
}

// Puts the loop in loop-closed SSA form (LCSSA): a dedicated exit, with a phi for each live-out
// value.
BlockId StripMiner::closeExit() {
  const auto values = liveOutValues(function_, loop_);
  const BlockId exit =
      function_.splitEdge(loop_.latch, function_[loop_.latch].succs[0] == loop_.header ? 1 : 0);
  for (const ValueId value : values) {
    const ValueId phi = build.phi(exit, function_[value].type);
    for (const Use use : function_.uses(value)) {
      if (!loop_.contains(function_[use.user].block))
        function_.setOperand(use.user, use.position, phi);
    }
    function_.addOperand(phi, value);
  }
  return exit;
}

void StripMiner::require(ValueId condition) {
  const BlockId next = function_.addBlock();
  build.branch(condition, next, fallback_);
  // Run-time checks nearly always succeed, so weight them as likely.
  constexpr uint32_t kWeights[] = {15, 1};
  function_.setWeights(build.block(), kWeights);
  build.moveToEnd(next);
}

void StripMiner::requireStrip(unsigned width, bool needsScalarEpilogue, ValueId peeled) {
  width_ = width;
  needsScalarEpilogue_ = needsScalarEpilogue;
  if (!needsScalarEpilogue) exit_ = closeExit();
  firstIteration = peeled;
  ValueId least = word(width + (needsScalarEpilogue ? 1 : 0));
  if (peeled) least = build.binary(Op::Add, peeled, least);
  require(build.compare(Predicate::UGe, tripCount, least));
}

void StripMiner::peel() {
  const BlockId before = build.block();
  const LoopCopy copy(build, loop_);
  const BlockId after = function_.addBlock();
  build.moveToEnd(before);
  build.branch(build.compare(Predicate::Ne, firstIteration, word(0)), copy[loop_.header], after);

  build.moveToEnd(copy[loop_.latch]);
  const ValueId left =
      build.phi(copy[loop_.header], function_[firstIteration].type, {&firstIteration, 1});
  const ValueId fewer = build.binary(Op::Add, left, word(UINT64_MAX));
  build.branch(build.compare(Predicate::Ne, fewer, word(0)), copy[loop_.header], after);
  function_.addOperand(left, fewer);
  for (size_t i = 0; i < phis_.size(); ++i) {
    const ValueId both[] = {firsts_[i], copy[function_.incoming(phis_[i], loop_.latch)]};
    for (const ValueId value : both) function_.addOperand(copy[phis_[i]], value);
    starts_[i] = build.phi(after, function_[phis_[i]].type, both);
  }
  build.moveToEnd(after);
}

void StripMiner::beginStrip() {
  if (firstIteration) peel();
  ValueId usable =
      needsScalarEpilogue_ ? build.binary(Op::Add, tripCount, word(UINT64_MAX)) : tripCount;
  if (firstIteration) usable = build.binary(Op::Sub, usable, firstIteration);
  const ValueId covered =
      isPowerOfTwo(width_)
          ? build.binary(Op::And, usable, word(-uint64_t{width_}))
          : build.binary(Op::Sub, usable, build.binary(Op::URem, usable, word(width_)));
  endIteration_ = firstIteration ? build.binary(Op::Add, covered, firstIteration) : covered;
  strip_ = function_.addBlock();
  setUp.moveBefore(build.jump(strip_));
  build.moveToEnd(strip_);
  left_ = carry(covered);
}

ValueId StripMiner::startOf(ValueId phi) const {
  return starts_[std::ranges::find(phis_, phi) - phis_.begin()];
}

ValueId StripMiner::carry(ValueId first) {
  const ValueId operands[] = {first, first};
  return build.phi(strip_, function_[first].type, operands);
}

// If the trip count is known from branch weights, the strips now take nearly all of it.
void StripMiner::divideWeights(BlockId stripLatch) {
  const unsigned exit = function_[loop_.latch].succs[0] == loop_.header ? 1 : 0;
  const std::optional<double> first = weightedProbability(function_, loop_.latch);
  if (!first) return;
  const double exits = exit == 0 ? *first : 1 - *first;
  constexpr double kMostLikelyExit = 0.9;
  setEdgeProbability(function_, stripLatch, 1, std::min(exits * width_, kMostLikelyExit));
  setEdgeProbability(function_, loop_.latch, exit,
                     std::max(exits, std::min(2.0 / width_, kMostLikelyExit)));
}

void StripMiner::leaveIf(ValueId condition) {
  leave_ = function_.addBlock();
  const BlockId next = function_.addBlock();
  build.branch(condition, leave_, next);
  constexpr uint32_t kWeights[] = {1, 15};
  function_.setWeights(build.block(), kWeights);
  build.moveToEnd(next);
}

void StripMiner::endStrip() {
  build.loc = setUp.loc;
  const ValueId fewer = build.binary(Op::Add, left_, word(-uint64_t{width_}));
  setNext(left_, fewer);
  const BlockId after = function_.addBlock();
  build.branch(build.compare(Predicate::Ne, fewer, word(0)), strip_, after);
  divideWeights(build.block());
  if (leave_) {
    build.moveToEnd(leave_);
    const ValueId ends[] = {endIteration_, build.binary(Op::Sub, endIteration_, left_)};
    build.jump(after);
    endIteration_ = build.phi(after, function_[left_].type, ends);
  }
  build.moveToEnd(after);
}

void StripMiner::finish(const std::function<ValueId(ValueId)>& inLastIteration) {
  const auto lastOf = [&](ValueId id) {
    return loop_.contains(function_[id].block) ? inLastIteration(id) : id;
  };
  SmallVector<ValueId> nexts;
  for (const ValueId phi : phis_) nexts.push_back(lastOf(function_.incoming(phi, loop_.latch)));
  const BlockId resume = function_.splitEdge(fallback_, 0);
  if (needsScalarEpilogue_) {
    build.jump(resume);
  } else {
    for (const ValueId phi : function_.phis(exit_))
      function_.addOperand(phi, lastOf(function_.operand(phi, 0)));
    build.branch(build.compare(Predicate::Eq, endIteration_, tripCount), exit_, resume);
  }
  const unsigned entry = function_.predecessorIndex(loop_.header, resume);
  for (size_t i = 0; i < phis_.size(); ++i) {
    const ValueId both[] = {firsts_[i], nexts[i]};
    function_.setOperand(phis_[i], entry, build.phi(resume, function_[phis_[i]].type, both));
  }
}

}  // namespace dagcc::ir
