// Numbers of 128 bits. The IR has no such scalar, so each is an array of two words, the low one
// first. Integer arithmetic is written out on the words. A `long double` goes to the routines that
// the target lists, but for what only touches its sign.

#include "frontend/irgen/double_word.h"
#include "frontend/irgen/function_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {

using ir::kI64;
using ir::Op;
using ir::Predicate;
using ir::QuadRoutine;

class FunctionEmitter::WideEmitter {
 public:
  explicit WideEmitter(FunctionEmitter& emitter) : emitter_(emitter), build_(emitter.build_) {}

  Words split(ValueId pair) { return {build_.extractValue(pair, 0), build_.extractValue(pair, 1)}; }
  ValueId join(Words words) { return emitter_.pairOf(pairType(), words.low, words.high); }
  ValueId number(uint64_t value) { return build_.constant(kI64, value); }
  ValueId apply(Op op, ValueId a, ValueId b) { return build_.binary(op, a, b); }

  Words arithmetic(Operator op, bool isSigned, Words a, Words b) {
    switch (op) {
      case Operator::Add: return addOrSubtractWords(build_, Op::Add, a, b);
      case Operator::Subtract: return addOrSubtractWords(build_, Op::Sub, a, b);
      case Operator::Multiply: return multiply(a, b);
      case Operator::ShiftLeft: return shift(Op::Shl, a, b.low);
      case Operator::ShiftRight: return shift(isSigned ? Op::AShr : Op::LShr, a, b.low);
      default: {
        const Op bitwise = op == Operator::And ? Op::And : op == Operator::Or ? Op::Or : Op::Xor;
        return {apply(bitwise, a.low, b.low), apply(bitwise, a.high, b.high)};
      }
    }
  }

  // The high words decide, unless they are equal.
  ValueId compare(Operator op, bool isSigned, Words a, Words b) {
    using enum Predicate;
    constexpr Predicate kSigned[] = {Eq, Ne, SLt, SGt, SLe, SGe};  // In the order of Operator.
    const Predicate test = kSigned[static_cast<size_t>(op) - static_cast<size_t>(Operator::Equal)];
    if (isEquality(test)) {
      const Words differs = arithmetic(Operator::Xor, false, a, b);
      return build_.compare(test, apply(Op::Or, differs.low, differs.high), number(0));
    }
    const ValueId ofLow = build_.compare(asUnsigned(test), a.low, b.low);
    const ValueId ofHigh = build_.compare(isSigned ? test : asUnsigned(test), a.high, b.high);
    return build_.select(build_.compare(Eq, a.high, b.high), ofLow, ofHigh);
  }

  ValueId onQuads(Operator op, Words a, Words b) {
    const auto operation = static_cast<QuadRoutine::Operation>(
        isComparison(op)
            ? QuadRoutine::Equal + static_cast<int>(op) - static_cast<int>(Operator::Equal)
            : static_cast<int>(op) - static_cast<int>(Operator::Add));
    const ValueId result =
        call(operation, isComparison(op) ? kI64 : pairType(), {a.low, a.high, b.low, b.high});
    return isComparison(op) ? build_.compare(routineFor(operation).holdsIf, result, number(0))
                            : result;
  }

  ValueId widen(ValueId value, const Type* from, const Type* to) {
    if (from->isFloating())
      return call(QuadRoutine::FromDouble, pairType(),
                  {from->size == 4 ? build_.cast(Op::FPExt, value, ir::kF64) : value});
    const ValueId low = from->isPointer() ? build_.cast(Op::PtrToInt, value, kI64)
                                          : emitter_.resize(value, kI64, from->isSigned);
    if (to->isFloating())
      return call(from->isSigned ? QuadRoutine::FromSigned : QuadRoutine::FromUnsigned, pairType(),
                  {low});
    return join(
        {low, from->isSigned || from->isPointer() ? apply(Op::AShr, low, number(63)) : number(0)});
  }

  ValueId narrow(Words a, const Type* from, const Type* to) {
    const TypeId type = emitter_.lower_(to);
    if (to->isPointer()) return build_.cast(Op::IntToPtr, a.low, type);
    if (from->isInteger()) return emitter_.resize(a.low, type, false);
    if (to->isInteger())
      return emitter_.resize(call(to->isSigned ? QuadRoutine::ToSigned : QuadRoutine::ToUnsigned,
                                  kI64, {a.low, a.high}),
                             type, false);
    if (to->size == 8) return call(QuadRoutine::ToDouble, type, {a.low, a.high});
    // With the low word reduced to one sticky bit, a double holds the value exactly. So it is
    // rounded only once on its way to a float.
    const ValueId sticky =
        build_.cast(Op::ZExt, build_.compare(Predicate::Ne, a.low, number(0)), kI64);
    return build_.cast(
        Op::FPTrunc,
        call(QuadRoutine::ToDouble, ir::kF64, {number(0), apply(Op::Or, a.high, sticky)}), type);
  }

 private:
  TypeId pairType() { return emitter_.module_.types.array(kI64, 2); }

  Words multiply(Words a, Words b) {
    ValueId high = callIntrinsic(emitter_.module_, build_, ir::Intrinsic::MultiplyHigh, kI64,
                                 {a.low, b.low, build_.constant(ir::kI32, 64)});
    high = apply(Op::Add, high, apply(Op::Mul, a.high, b.low));
    return {apply(Op::Mul, a.low, b.low), apply(Op::Add, high, apply(Op::Mul, a.low, b.high))};
  }

  // Bits move from one word to the other. By 64 or more, the whole word does.
  Words shift(Op op, Words a, ValueId amount) {
    const bool isLeft = op == Op::Shl;
    const ValueId within = apply(Op::And, amount, number(63));
    const ValueId source = apply(op, isLeft ? a.low : a.high, within);
    const ValueId filled =
        build_.add({.op = isLeft ? Op::FShl : Op::FShr, .type = kI64}, {a.high, a.low, within});
    const ValueId vacated = op == Op::AShr ? apply(op, a.high, number(63)) : number(0);
    const ValueId isNear =
        build_.compare(Predicate::Eq, apply(Op::And, amount, number(64)), number(0));
    const ValueId from = build_.select(isNear, source, vacated);
    const ValueId to = build_.select(isNear, filled, source);
    return isLeft ? Words{from, to} : Words{to, from};
  }

  const QuadRoutine& routineFor(QuadRoutine::Operation operation) const {
    return *std::ranges::find(emitter_.module_.target.quadRoutines, operation,
                              &QuadRoutine::operation);
  }

  ValueId call(QuadRoutine::Operation operation, TypeId result, SmallVector<ValueId, 5> arguments) {
    const QuadRoutine& routine = routineFor(operation);
    if (routine.lastArgument) arguments.push_back(number(*routine.lastArgument));
    return emitter_.callRoutine(routine.name, result, arguments);
  }

  FunctionEmitter& emitter_;
  ir::Builder& build_;
};

ir::ValueId FunctionEmitter::pairOf(TypeId type, ValueId first, ValueId second) {
  return build_.insertValue(build_.insertValue(function_.undef(type), first, 0), second, 1);
}

ir::ValueId FunctionEmitter::wideUnary(Operator op, const Type* type, ValueId operand) {
  WideEmitter wide(*this);
  const Words a = wide.split(operand);
  if (type->isFloating())
    return wide.join({a.low, wide.apply(Op::Xor, a.high, wide.number(signBit(64)))});
  // Both take the operand from a constant: 0, or all ones.
  const ValueId half = wide.number(op == Operator::Negate ? 0 : UINT64_MAX);
  return wide.join(wide.arithmetic(op == Operator::Negate ? Operator::Subtract : Operator::Xor,
                                   false, {half, half}, a));
}

ir::ValueId FunctionEmitter::wideBinary(Operator op, const Type* type, ValueId left,
                                        ValueId right) {
  WideEmitter wide(*this);
  const Words a = wide.split(left);
  const Words b = wide.split(right);
  if (type->isFloating()) return wide.onQuads(op, a, b);
  return isComparison(op) ? wide.compare(op, type->isSigned, a, b)
                          : wide.join(wide.arithmetic(op, type->isSigned, a, b));
}

// To or from a vector, the bits stay as they are.
ir::ValueId FunctionEmitter::wideConversion(ValueId value, const Type* from, const Type* to) {
  WideEmitter wide(*this);
  if (from->isVector() || to->isVector()) {
    const Place held = temporary(from->align > to->align ? from : to);
    build_.store(value, held.address, {held.align});
    return build_.load(lower_(to), held.address, {held.align});
  }
  if (from->isWide() && to->isWide()) return value;
  return to->isWide() ? wide.widen(value, from, to) : wide.narrow(wide.split(value), from, to);
}

}  // namespace dagcc::frontend
