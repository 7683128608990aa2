#include "analysis/values/value_facts.h"

#include "ir/fold.h"

namespace dagcc::ir {
namespace {

// How often a phi at the head of a cycle may change before it is widened, and before it is given
// up.
constexpr unsigned kExactUpdates = 2;
constexpr unsigned kMostUpdates = 8;

}  // namespace

ValueFacts::ValueFacts(const Function& function, const Dominators& dominators)
    : function_(function),
      dominators_(dominators),
      guards_(function, dominators),
      facts_(function.valueCount()),
      updates_(function.valueCount()),
      blocks_(function.blockCount()),
      staleValues_(function.valueCount()),
      staleBlocks_(dominators.reversePostOrder().size()) {
  const std::vector<BlockId>& order = dominators.reversePostOrder();
  for (const BlockId block : order) {
    for (const BlockId succ : function[block].succs) {
      if (dominators.isBackEdge(block, succ)) blocks_[succ].lastLatch = block;
    }
  }
  staleBlocks_.insert(0);
  for (size_t at = 0; at < order.size();) {
    staleBlocks_.erase(at);
    visit(order[at]);
    at = staleBlocks_.findFirst(resumeAfter(order[at]), order.size());
    if (at == order.size()) at = staleBlocks_.findFirst(0, order.size());
  }
  if (hasWidened_) narrow();
}

// A loop reaches its fixed point before the code after it is visited. Otherwise that code would be
// visited again in each round.
size_t ValueFacts::resumeAfter(BlockId block) const {
  size_t position = dominators_.position(block) + 1;
  for (const BlockId succ : function_[block].succs) {
    if (blocks_[succ].lastLatch == block)
      position = std::min<size_t>(position, dominators_.position(succ));
  }
  return position;
}

void ValueFacts::visit(BlockId block) {
  const bool isFirstVisit = !blocks_[block].hasRun;
  for (const ValueId id : function_.instructions(block)) {
    if (!isFirstVisit && !staleValues_.contains(id.index)) continue;
    staleValues_.erase(id.index);
    if (describes(id)) update(id);
    if (is(function_[id].op, kTerminator)) followEdges(block, isFirstVisit);
  }
  blocks_[block].hasRun = true;
}

void ValueFacts::update(ValueId id) {
  Facts next = evaluate(id);
  Facts& current = facts_[id];
  const bool isFirst = current.width() == 0;
  const bool mayGoOnChanging =
      function_[id].op == Op::Phi && blocks_[function_[id].block].lastLatch;
  if (!isFirst && mayGoOnChanging) {
    next = either(current, next);
    if (next != current && ++updates_[id] >= kExactUpdates) {
      // Widen only as far as the exit test allows, or the induction variable would appear to wrap.
      const Facts wide =
          either(next, assuming(Predicate::Eq, widened(current, next), evaluatePhi(id, false)));
      next = updates_[id] < kMostUpdates ? wide : Facts::unknown(next.width());
      hasWidened_ = true;
    }
  }
  if (std::exchange(current, next) == next || isFirst) return;
  revisitUsers(id);
  guards_.forEachPartner(id, [&](ValueId partner) {
    if (learnsFrom(partner, id)) revisitUsers(partner);
  });
}

void ValueFacts::revisitUsers(ValueId id) {
  for (const Use use : function_.uses(id)) {
    const BlockId block = function_[use.user].block;
    if (!block || !blocks_[block].hasRun) continue;
    staleValues_.insert(use.user.index);
    staleBlocks_.insert(dominators_.position(block));
  }
}

void ValueFacts::followEdges(BlockId block, bool isFirstVisit) {
  const ValueId terminator = function_.terminator(block);
  const auto& succs = function_[block].succs;
  const auto follow = [&](BlockId succ) {
    for (const ValueId phi : function_.phis(succ)) staleValues_.insert(phi.index);
    staleBlocks_.insert(dominators_.position(succ));
  };
  if (succs.size() <= 1 || function_[terminator].op == Op::IndirectBranch) {
    for (const BlockId succ : succs) follow(succ);
    return;
  }
  const Facts tested = ofOperand(terminator, 0);
  BlockId only;
  if (function_[terminator].op == Op::Branch) {
    if (tested.isConstant()) only = succs[tested.umin != 0 ? 0 : 1];
    if (!only) follow(succs[0]);
    follow(only ? only : succs[1]);
  } else {
    for (unsigned i = 1; i < succs.size(); ++i) {
      if (!tested.admits(function_[function_.operand(terminator, i)].payload)) continue;
      follow(succs[i]);
      if (tested.isConstant()) only = succs[i];
    }
    if (!only) follow(succs[0]);
    if (!only && tested.isConstant()) only = succs[0];
  }
  BlockId& recorded = blocks_[block].onlyTarget;
  recorded = isFirstVisit || recorded == only ? only : BlockId();
}

// Narrowing. Widening overshoots, and evaluating sound facts again gives sound facts, so one more
// round recovers some precision.
void ValueFacts::narrow() {
  for (const BlockId block : dominators_.reversePostOrder()) {
    if (!canRun(block)) continue;
    for (const ValueId id : function_.instructions(block)) {
      if (updates_[id] < kExactUpdates && !staleValues_.contains(id.index)) continue;
      if (!describes(id)) continue;
      const Facts next = evaluate(id);
      if (std::exchange(facts_[id], next) != next) revisitUsers(id);
    }
  }
}

Facts ValueFacts::initial(ValueId id) const {
  const Value& value = function_[id];
  const unsigned width = function_.typeOf(id).bits;
  if (value.op == Op::Constant) return Facts::constant(width, value.payload);
  if (value.op != Op::ConstantVector) return Facts::unknown(width);
  Facts all = initial(function_.operand(id, 0));
  for (const ValueId lane : function_.operands(id)) all = either(all, initial(lane));
  return all;
}

// A comparison refines the later of its two values only. Otherwise a bound would be revisited for
// each of the many induction variables that it limits.
bool ValueFacts::learnsFrom(ValueId value, ValueId other) const {
  const BlockId definedIn = function_[value].block;
  const BlockId otherDefinedIn = function_[other].block;
  return !otherDefinedIn ||
         (definedIn && dominators_.position(otherDefinedIn) <= dominators_.position(definedIn));
}

Facts ValueFacts::given(const Condition& condition, const Facts& facts) const {
  const auto [value, predicate, other] = condition;
  if (!other) return assuming(predicate, facts, Facts::constant(facts.width(), 0));
  return assuming(predicate, facts,
                  learnsFrom(value, other) ? (*this)[other] : Facts::unknown(facts.width()));
}

Facts ValueFacts::at(ValueId id, BlockId block) const {
  Facts facts = (*this)[id];
  guards_.forEach(id, block, [&](const Condition& condition) { facts = given(condition, facts); });
  return facts;
}

// Without `trustsBackEdges`, a value that arrives along a back edge is limited only by the latch's
// branch condition.
Facts ValueFacts::evaluatePhi(ValueId phi, bool trustsBackEdges) const {
  const BlockId block = function_[phi].block;
  const auto& preds = function_[block].preds;
  const Facts unknown = Facts::unknown(function_.typeOf(phi).bits);
  std::optional<Facts> merged;
  for (unsigned i = 0; i < preds.size() && merged != unknown; ++i) {
    const BlockState& from = blocks_[preds[i]];
    const ValueId incoming = function_.operand(phi, i);
    if (!from.hasRun || (from.onlyTarget && from.onlyTarget != block)) continue;
    Facts facts = trustsBackEdges || !dominators_.isBackEdge(preds[i], block)
                      ? at(incoming, preds[i])
                      : unknown;
    // Use only constant bounds, since a change to any other bound would not revisit this phi.
    for (const Condition& condition : conditionsOnEdge(function_, preds[i], block)) {
      if (condition.value == incoming &&
          (!condition.other || is(function_[condition.other].op, kLeaf)))
        facts = given(condition, facts);
    }
    merged = merged ? either(*merged, facts) : facts;
  }
  return merged.value_or(unknown);
}

Facts ValueFacts::evaluateCompare(ValueId id) const {
  const Value& compare = function_[id];
  std::optional<bool> result = decideCompare(compare.predicate, ofOperand(id, 0), ofOperand(id, 1));
  guards_.forEach(function_.operand(id, 0), compare.block, [&](const Condition& known) {
    if (!result && known.other == function_.operand(id, 1))
      result = impliedCompare(known.predicate, compare.predicate);
  });
  return result ? Facts::constant(1, *result ? 1 : 0) : Facts::unknown(1);
}

// Inside `while (low <= high)`, `high - low` is not negative, whatever the two may be.
Facts ValueFacts::evaluateDifference(ValueId id) const {
  const Value& value = function_[id];
  Facts facts = factsOfBinary(Op::Sub, value.flags, ofOperand(id, 0), ofOperand(id, 1));
  if (!value.has(kNoSignedWrap)) return facts;
  guards_.forEach(function_.operand(id, 0), value.block, [&](const Condition& known) {
    if (known.other == function_.operand(id, 1) && isSigned(known.predicate))
      facts = assuming(known.predicate, facts, Facts::constant(facts.width(), 0));
  });
  return facts;
}

// For floats, only constants are propagated.
Facts ValueFacts::evaluateOnFloats(ValueId id) const {
  const Value& value = function_[id];
  const unsigned width = function_.typeOf(id).bits;
  const Facts first = (*this)[function_.operand(id, 0)];
  const Facts last = (*this)[function_.operands(id).back()];
  if (!first.isConstant() || !last.isConstant()) return Facts::unknown(width);
  std::optional<uint64_t> bits;
  if (value.op == Op::FCmp)
    bits = foldCompare(value.predicate, first.width(), first.umin, last.umin) ? 1 : 0;
  if (is(value.op, kCast)) bits = foldCast(value.op, first.width(), width, first.umin);
  if (is(value.op, kBinary)) bits = foldBinary(value.op, width, first.umin, last.umin);
  return bits ? Facts::constant(width, *bits) : Facts::unknown(width);
}

Facts ValueFacts::evaluate(ValueId id) const {
  const Value& value = function_[id];
  const unsigned width = function_.typeOf(id).bits;
  const auto operand = [&](unsigned position) { return ofOperand(id, position); };
  switch (value.op) {
    case Op::Phi: return evaluatePhi(id, true);
    case Op::ICmp: return evaluateCompare(id);
    case Op::Sub: return evaluateDifference(id);
    case Op::Select: {
      const Facts condition = operand(0);
      return condition.isConstant() ? operand(condition.umin != 0 ? 1 : 2)
                                    : either(operand(1), operand(2));
    }
    case Op::Trunc:
    case Op::ZExt:
    case Op::SExt: return factsOfCast(value.op, operand(0), width);
    case Op::Abs:
    case Op::Ctlz:
    case Op::Cttz:
    case Op::Ctpop:
    case Op::Bswap: return factsOfUnary(value.op, operand(0));
    case Op::FShl:
    case Op::FShr:
      return Facts::of(
          knownFunnelShift(value.op, operand(0).bits, operand(1).bits, operand(2).bits));
    case Op::ExtractElement: return operand(0);
    case Op::InsertElement:
    case Op::Shuffle: return either(operand(0), operand(1));
    case Op::FCmp: return evaluateOnFloats(id);
    default: break;
  }
  if (is(value.op, kBinary) && !isFloatArithmetic(value.op))
    return factsOfBinary(value.op, value.flags, operand(0), operand(1));
  return is(value.op, kBinary | kCast) ? evaluateOnFloats(id) : Facts::unknown(width);
}

}  // namespace dagcc::ir
