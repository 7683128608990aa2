// Bit-tracking dead code elimination (BDCE), like LLVM's BDCE and SimplifyDemandedBits: simplifies
// each instruction as far as its dead bits allow.
//
//     (x | 0x100) & 0xff    =>    x & 0xff
//
// Every rewrite keeps the demanded bits of its result and may change the others. That invalidates
// the known bits of dead bits, so no rule here uses known bits, except for a shift amount, all of
// whose bits are demanded. It can also invalidate the `nsw`, `nuw` and `exact` of users, which
// `dropPoisonFlags` clears.
#include "analysis/values/demanded_bits.h"
#include "ir/builder.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kNarrowWidth = 32;

// An instruction that has dead bits.
struct Subject {
  Function& function;
  const ValueFacts& facts;
  const ValueId id;
  const Op op;
  const TypeId type;
  const unsigned width;
  const uint64_t demanded;
  const unsigned wordBits;

  ValueId operand(unsigned position) const { return function.operand(id, position); }
  std::optional<uint64_t> constant() const {
    return is(op, kBinary) ? function.constantBits(operand(1)) : std::nullopt;
  }
  bool demandsOnlyLow(unsigned bits) const { return fitsUnsigned(demanded, bits); }
  // The bits of the left operand that reach a demanded bit if this were `asOp` with no flags.
  uint64_t demandOfShifted(Op asOp) const {
    const Facts amount = facts.ofOperand(id, 1);
    return demandedOfOperand(asOp, 0, 0, demanded, {width}, amount.bits, amount.asAmount());
  }
  ValueId become(Op other) const {
    if (function.debug) function.debug->changed.push_back(id);
    function[id].op = other;
    return id;
  }
};

// Each rule returns a replacement, the subject itself if it was changed in place, or none.

ValueId unusedValue(const Subject& s) {
  return s.demanded == 0 ? s.function.constant(s.type, 0) : ValueId();
}

ValueId deadConstant(const Subject& s) {
  const auto constant = s.constant();
  if (!constant) return {};
  const uint64_t carrying = lowBits(std::bit_width(s.demanded));
  const bool isDead = (s.op == Op::And && (s.demanded & ~*constant) == 0) ||
                      ((s.op == Op::Or || s.op == Op::Xor) && (s.demanded & *constant) == 0) ||
                      ((s.op == Op::Add || s.op == Op::Sub) && (carrying & *constant) == 0);
  return isDead ? s.operand(0) : ValueId();
}

// Shifting left and back changes only the top bits; right and back, only the bottom ones.
ValueId deadShiftPair(const Subject& s) {
  const auto amount = s.constant();
  if (!isShift(s.op) || !amount || *amount >= s.width) return {};
  const ValueId first = s.operand(0);
  const Op firstOp = s.function[first].op;
  if (!isShift(firstOp) || (firstOp == Op::Shl) == (s.op == Op::Shl) ||
      s.function.operand(first, 1) != s.operand(1))
    return {};
  const bool isDead =
      s.op == Op::Shl ? (s.demanded & lowBits(*amount)) == 0 : s.demandsOnlyLow(s.width - *amount);
  return isDead ? s.function.operand(first, 0) : ValueId();
}

ValueId deadExtension(const Subject& s) {
  if (s.op != Op::ZExt && s.op != Op::SExt) return {};
  const ValueId narrow = s.operand(0);
  if (s.function[narrow].op != Op::Trunc || !s.demandsOnlyLow(s.function.typeOf(narrow).bits))
    return {};
  return Builder(s.function, s.id).resize(s.function.operand(narrow, 0), s.type, false);
}

ValueId deadSignExtension(const Subject& s) {
  return s.op == Op::SExt && s.demandsOnlyLow(s.function.typeOf(s.operand(0)).bits)
             ? s.become(Op::ZExt)
             : ValueId();
}

// No copy of the sign is demanded, even at the largest amount.
ValueId deadSignFill(const Subject& s) {
  if (s.op != Op::AShr) return {};
  const Facts amount = s.facts.ofOperand(s.id, 1);
  const uint64_t amounts = possibleAmounts(amount.bits, amount.asAmount());
  return amounts != 0 && s.demandsOnlyLow(s.width - floorLog2(amounts)) ? s.become(Op::LShr)
                                                                        : ValueId();
}

// Small negative numbers and masks of whole bytes are cheap as they are.
ValueId shrinkConstant(const Subject& s) {
  constexpr uint64_t kSmall = 0xff;
  const auto constant = s.constant();
  if (!isBitwise(s.op) || !constant || (*constant & ~s.demanded) == 0) return {};
  const uint64_t shrunk = *constant & s.demanded;
  const bool isCheap =
      truncateTo(~*constant, s.width) <= kSmall || (s.op == Op::And && isLowMask(*constant));
  if ((isCheap && shrunk > kSmall) || (s.op == Op::Xor && *constant == lowBits(s.width))) return {};
  s.function.setOperand(s.id, 1, s.function.constant(s.type, shrunk));
  return s.id;
}

bool isNarrowAlready(const Function& function, ValueId id) {
  const Op op = function[id].op;
  if (op != Op::ZExt && op != Op::SExt) return op == Op::Constant;
  return function.typeOf(function.operand(id, 0)).bits <= kNarrowWidth;
}

// Worth it where the wide form takes two registers, or its operands were only just extended.
ValueId narrowOperation(const Subject& s) {
  Function& function = s.function;
  if (s.type != kI64 || !s.demandsOnlyLow(kNarrowWidth) ||
      (!mayWrap(s.op) && !isBitwise(s.op) && s.op != Op::LShr))
    return {};
  if (s.width <= s.wordBits &&
      !(isNarrowAlready(function, s.operand(0)) && isNarrowAlready(function, s.operand(1))))
    return {};
  if (isShift(s.op) && (s.facts.ofOperand(s.id, 1).umax >= kNarrowWidth ||
                        !fitsUnsigned(s.demandOfShifted(s.op), kNarrowWidth)))
    return {};
  Builder build(function, s.id);
  const ValueId left = build.cast(Op::Trunc, s.operand(0), kI32);
  return build.cast(Op::ZExt, build.binary(s.op, left, build.cast(Op::Trunc, s.operand(1), kI32)),
                    s.type);
}

struct BitRule {
  ValueId (*apply)(const Subject&);
  std::string_view remark;
};

constexpr BitRule kBitRules[] = {
    {unusedValue, "removed a value that has no demanded bit"},
    {deadConstant, "removed a mask or an addend that changes only dead bits"},
    {deadShiftPair, "removed a pair of shifts that changes only dead bits"},
    {deadExtension, "removed an extension that changes only dead bits"},
    {deadSignExtension, "turned 'sext' into 'zext'"},
    {deadSignFill, "turned 'ashr' into 'lshr'"},
    {narrowOperation, "narrowed an operation to 32 bits"},
    {shrinkConstant, "cleared the dead bits of a constant"},
};

class Eliminator {
 public:
  Eliminator(Unit& unit, bool followsRanges)
      : unit_(unit),
        function_(unit.function),
        facts_(function_, unit.dominators()),
        demanded_(function_, unit.dominators(), facts_, followsRanges),
        isVisited_(function_.valueCount()) {}

  bool run() {
    bool changed = false;
    for (const BlockId block : unit_.dominators().reversePostOrder()) {
      for (const ValueId id : function_.instructions(block)) {
        if (!hasDeadBits(id) || function_.isUnused(id) || !unit_.effects.isRemovable(function_, id))
          continue;
        // One rule may make way for another, as `lshr` can be narrowed and `ashr` cannot.
        while (function_[id].block && applyFirstRule(id)) changed = true;
      }
    }
    return changed;
  }

 private:
  bool hasDeadBits(ValueId id) const {
    return demanded_.describes(id) && demanded_[id] != demanded_.allBits(id);
  }

  bool applyFirstRule(ValueId id) {
    const Subject subject{function_,
                          facts_,
                          id,
                          function_[id].op,
                          function_[id].type,
                          function_.typeOf(id).bits,
                          demanded_[id],
                          unit_.module.target.wordBytes * 8};
    for (const BitRule& rule : kBitRules) {
      const ValueId result = rule.apply(subject);
      if (!result) continue;
      unit_.remark(id, "{}", rule.remark);
      dropPoisonFlags(id);
      if (result != id) function_.replace(id, result);
      return true;
    }
    return false;
  }

  // A changed dead bit can reach users transitively, as far as a value whose bits are all demanded.
  void dropPoisonFlags(ValueId changed) {
    for (SmallVector<ValueId, 16> worklist{changed}; !worklist.empty();) {
      const ValueId id = worklist.back();
      worklist.pop_back();
      for (const Use use : function_.uses(id)) {
        function_[use.user].flags &= ~kPoisonFlags;
        if (hasDeadBits(use.user) && isVisited_.insert(use.user.index))
          worklist.push_back(use.user);
      }
    }
  }

  Unit& unit_;
  Function& function_;
  const ValueFacts facts_;
  const DemandedBits demanded_;
  BitSet isVisited_;
};

}  // namespace

bool removeDeadBits(Unit& unit) {
  return Eliminator(unit, unit.program.options.allows(kRangeShifts)).run();
}

}  // namespace dagcc::ir
