// Sparse conditional constant propagation (SCCP), from Wegman and Zadeck's "Constant Propagation
// with Conditional Branches" (1991), extended to known bits and value ranges. ValueFacts does the
// analysis, and this file rewrites the code.
//
//     x = n & 7;  if (x < 8) a(); else b();    =>    x = n & 7;  a();
//
// Each rewrite here gives exactly the value that was there, so the facts stay true throughout.
#include "analysis/cost.h"
#include "analysis/values/value_facts.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

class Propagator {
 public:
  explicit Propagator(Unit& unit)
      : unit_(unit),
        function_(unit.function),
        order_(unit.dominators().reversePostOrder()),
        facts_(function_, unit.dominators()) {}

  bool run() {
    for (const BlockId block : order_) {
      if (!facts_.canRun(block)) continue;
      for (const ValueId id : function_.instructions(block)) visit(id);
    }
    for (const BlockId block : order_) {
      if (facts_.canRun(block)) pruneEdges(block);
    }
    return changed_;
  }

 private:
  void visit(ValueId id) {
    const Value& value = function_[id];
    if (facts_.describes(id) && facts_[id].isConstant() && !is(value.op, kWritesMemory))
      return replace(id, function_.constant(value.type, facts_[id].umin), "its value is constant");
    if (value.op != Op::Phi) substituteGuardedOperands(id);
    if (!function_.typeOf(id).isInteger()) return;
    const Op op = function_[id].op;
    if (op == Op::ZExt || op == Op::SExt) return simplifyExtension(id);
    if (op == Op::Abs && facts_.ofOperand(id, 0).isNonNegative())
      return replace(id, function_.operand(id, 0), "its operand is never negative");
    if (is(op, kBinary)) simplifyBinary(id, facts_.ofOperand(id, 0), facts_.ofOperand(id, 1));
  }

  void replace(ValueId id, ValueId by, std::string_view reason) {
    unit_.remark(id, "removed '{}': {}", info(function_[id].op).name, reason);
    function_.replace(id, by);
    changed_ = true;
  }

  void changeOp(ValueId id, Op op) {
    unit_.remark(id, "turned '{}' into '{}': no operand is negative", info(function_[id].op).name,
                 info(op).name);
    function_[id].op = op;
    changed_ = true;
  }

  void substituteGuardedOperands(ValueId id) {
    for (unsigned i = 0; i < function_[id].operandCount; ++i) {
      const ValueId operand = function_.operand(id, i);
      if (!facts_.isGuarded(operand)) continue;
      const Facts here = facts_.ofOperand(id, i);
      if (!here.isConstant()) continue;
      function_.setOperand(id, i, function_.constant(function_[operand].type, here.umin));
      changed_ = true;
    }
  }

  void simplifyExtension(ValueId id) {
    const bool isSigned = function_[id].op == Op::SExt;
    const ValueId narrow = function_.operand(id, 0);
    const unsigned width = function_.typeOf(narrow).bits;
    if (function_[narrow].op == Op::Trunc) {
      const ValueId whole = function_.operand(narrow, 0);
      const Facts facts = facts_.at(whole, function_[id].block);
      if (isSigned ? facts.fitsSigned(width) : fitsUnsigned(facts.umax, width))
        return replace(id, Builder(function_, id).resize(whole, function_[id].type, isSigned),
                       "the value fits as it is");
    }
    const bool prefersSigned = width == 32 && unit_.module.target.signExtendsInts;
    if (isSigned != prefersSigned && facts_[narrow].isNonNegative())
      changeOp(id, prefersSigned ? Op::SExt : Op::ZExt);
  }

  // Whether the result is always the left operand.
  static bool keepsLeft(Op op, const Facts& left, const Facts& right) {
    switch (op) {
      case Op::And: return (left.bits.max() & ~right.bits.ones) == 0;
      case Op::Or: return (right.bits.max() & ~left.bits.ones) == 0;
      case Op::URem: return left.umax < right.umin;
      case Op::SRem: return left.isNonNegative() && left.smax < right.smin;
      case Op::UMin: return left.umax <= right.umin;
      case Op::UMax: return left.umin >= right.umax;
      case Op::SMin: return left.smax <= right.smin;
      case Op::SMax: return left.smin >= right.smax;
      default: return false;
    }
  }

  void simplifyBinary(ValueId id, const Facts& left, const Facts& right) {
    const Op op = function_[id].op;
    if (keepsLeft(op, left, right))
      return replace(id, function_.operand(id, 0), "it changes nothing");
    if (is(op, kCommutative) && keepsLeft(op, right, left))
      return replace(id, function_.operand(id, 1), "it changes nothing");
    if (mayWrap(op)) {
      // Add `nuw` where `nsw` implies it, so that scalar evolution can still analyse a user that
      // becomes unsigned.
      const bool staysPositive = op != Op::Sub && function_[id].has(kNoSignedWrap) &&
                                 left.isNonNegative() && right.isNonNegative();
      const Flags proven = provenNoWrap(op, left, right) | (staysPositive ? kNoUnsignedWrap : 0);
      const Flags gained = proven & ~function_[id].flags;
      function_[id].flags |= gained;
      changed_ |= gained != 0;
    }
    if (op == Op::AShr && left.isNonNegative()) changeOp(id, Op::LShr);
    if ((op == Op::SDiv || op == Op::SRem) && left.isNonNegative() && right.isNonNegative())
      changeOp(id, op == Op::SDiv ? Op::UDiv : Op::URem);
    if (is(op, kMayTrap) && left.width() == 64 && !dividesInHardware(function_, id))
      narrowDivision(id, left, right);
  }

  // Without a hardware divider, a 32-bit division is much cheaper than a 64-bit one.
  void narrowDivision(ValueId id, const Facts& left, const Facts& right) {
    const Op op = function_[id].op;
    const bool isSigned = op == Op::SDiv || op == Op::SRem;
    const bool fits = isSigned ? left.fitsSigned(32) && right.fitsSigned(32) &&
                                     (left.smin > INT32_MIN || !right.admits(UINT64_MAX))
                               : fitsUnsigned(left.umax | right.umax, 32);
    if (!fits || (right.isConstant() && isPowerOfTwo(right.umin))) return;
    Builder build(function_, id);
    const ValueId dividend = build.cast(Op::Trunc, function_.operand(id, 0), kI32);
    const ValueId result =
        build.binary(op, dividend, build.cast(Op::Trunc, function_.operand(id, 1), kI32));
    replace(id, build.resize(result, kI64, isSigned), "32 bits are enough");
  }

  void pruneEdges(BlockId block) {
    const ValueId id = function_.terminator(block);
    if (!isConditional(function_[id].op)) return;
    const Facts tested = facts_.ofOperand(id, 0);
    if (tested.isConstant()) {
      unit_.remark(id, "removed a branch that can go only one way");
      const ValueId constant =
          function_.constant(function_[function_.operand(id, 0)].type, tested.umin);
      jumpOnlyTo(function_, block, successorFor(function_, block, constant));
      changed_ = true;
      return;
    }
    for (unsigned i = function_[id].operandCount - 1; i > 0; --i) {
      if (tested.admits(function_[function_.operand(id, i)].payload)) continue;
      unit_.remark(id, "removed a case that cannot occur");
      function_.removeOperand(id, i);
      function_.removeEdge(block, i);
      changed_ = true;
    }
  }

  Unit& unit_;
  Function& function_;
  const std::vector<BlockId>& order_;
  const ValueFacts facts_;
  bool changed_ = false;
};

}  // namespace

bool propagateConstantsAndRanges(Unit& unit) { return Propagator(unit).run(); }

}  // namespace dagcc::ir
