// The builtins that are left after checking: each is an IR operation, or a short sequence.
#include "frontend/irgen/double_word.h"
#include "frontend/irgen/function_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using ir::kI64;
using ir::Op;
using ir::Predicate;
using ir::ValueId;

// Exact arithmetic on 64-bit integers of either signedness, for the overflow checks.
class ExactArithmetic {
 public:
  explicit ExactArithmetic(ir::Builder& build) : build_(build) {}

  Words of(ValueId bits, bool isSigned) {
    return {bits, isSigned ? apply(Op::AShr, bits, number(63)) : number(0)};
  }

  // Modulo 2^128. No product that is out of a 64-bit type's range wraps back into it.
  Words multiply(Words a, Words b) {
    const ValueId cross = apply(Op::Mul, a.high, b.low);
    const ValueId high = apply(Op::Add, highProduct(a.low, b.low), cross);
    return {apply(Op::Mul, a.low, b.low), apply(Op::Add, high, apply(Op::Mul, a.low, b.high))};
  }

 private:
  ValueId number(uint64_t value) { return build_.constant(kI64, value); }
  ValueId apply(Op op, ValueId a, ValueId b) { return build_.binary(op, a, b); }
  ValueId lowHalf(ValueId x) { return apply(Op::And, x, number(lowBits(32))); }
  ValueId highHalf(ValueId x) { return apply(Op::LShr, x, number(32)); }

  // Long multiplication in base 2^32.
  ValueId highProduct(ValueId a, ValueId b) {
    const ValueId a0 = lowHalf(a), a1 = highHalf(a), b0 = lowHalf(b), b1 = highHalf(b);
    const ValueId carried = highHalf(apply(Op::Mul, a0, b0));
    const ValueId first = apply(Op::Add, apply(Op::Mul, a1, b0), carried);
    const ValueId firstLow = lowHalf(first);
    const ValueId second = apply(Op::Add, apply(Op::Mul, a0, b1), firstLow);
    const ValueId firstHigh = highHalf(first);
    const ValueId top = apply(Op::Add, apply(Op::Mul, a1, b1), firstHigh);
    return apply(Op::Add, top, highHalf(second));
  }

  ir::Builder& build_;
};

}  // namespace

ir::ValueId FunctionEmitter::builtin(const BuiltinExpr& expr) {
  const auto operand = [&] {
    const ValueId first = value(expr.arguments[0]);
    build_.loc = expr.loc;
    return first;
  };
  const auto apply = [&](Op op, ir::Flags flags = 0) { return build_.unary(op, operand(), flags); };
  build_.loc = expr.loc;
  switch (expr.builtin) {
    case Primitive::None: return {};  // The hint of `__builtin_expect`, which branches read.
    case Primitive::CountLeadingZeros: return apply(Op::Ctlz, ir::kZeroIsPoison);
    case Primitive::CountTrailingZeros: return apply(Op::Cttz, ir::kZeroIsPoison);
    case Primitive::CountOnes: return apply(Op::Ctpop);
    case Primitive::SwapBytes: return apply(Op::Bswap);
    case Primitive::AbsoluteValue: return apply(Op::FAbs);
    case Primitive::SquareRoot: return pinned(build_.unary(Op::Sqrt, pinned(operand())));
    case Primitive::VaStart: return build_.add({.op = Op::VaStart}, {operand()});
    case Primitive::VaArg: return load(variadicArgument(expr));
    case Primitive::Alloca: return allocateUntilReturn(operand());
    case Primitive::Overflow: return checkedArithmetic(expr);
    case Primitive::MemCopy:
    case Primitive::MemMove:
    case Primitive::MemSet: return blockOperation(expr);
    case Primitive::Shuffle:
    case Primitive::DynamicShuffle: return shuffle(expr);
    case Primitive::Complex: {
      const ValueId real = operand();
      return pairOf(lower_(expr.type), real, value(expr.arguments[1]));
    }
    case Primitive::TargetIntrinsic: {
      if (expr.type->isRecord()) return load(tupleFromIntrinsic(expr));
      const SmallVector<ValueId> results = targetIntrinsic(expr);
      return results.empty() ? ValueId() : results[0];
    }
    case Primitive::StackPointer: return build_.add({.op = Op::StackSave, .type = ir::kPtr}, {});
    case Primitive::Trap: build_.add({.op = Op::Trap}, {}); [[fallthrough]];
    case Primitive::Unreachable: abandonBlock(); return {};
    default: break;
  }
  if (expr.builtin < Primitive::AtomicLoad) return intrinsic(expr);
  const Place result = atomicOperation(expr);
  return expr.type->isVoid() ? ValueId() : load(result);
}

ir::ValueId FunctionEmitter::intrinsic(const BuiltinExpr& expr) {
  using enum ir::Intrinsic;
  constexpr ir::Intrinsic kInOrder[] = {
      IsConstant,         ObjectSize,    SubobjectSize, ArgumentPack,
      ArgumentPackLength, ReturnAddress, FrameAddress,  ThreadPointer,
      Prefetch,           SetJump,       LongJump};
  const ir::Intrinsic which =
      kInOrder[static_cast<size_t>(expr.builtin) - static_cast<size_t>(Primitive::IsConstant)];
  SmallVector<ValueId> arguments;
  for (const Expr* argument : expr.arguments) {
    const bool isFlag = argument->type->is(TypeKind::Bool) && which != IsConstant;
    arguments.push_back(isFlag ? truth(argument) : value(argument));
  }
  build_.loc = expr.loc;
  const ValueId result = callIntrinsic(
      module_, build_, which, which == IsConstant ? ir::kI1 : lower_(expr.type), arguments);
  if (which == LongJump) abandonBlock();
  return which == IsConstant ? resize(result, ir::kI32, false) : result;
}

ir::ValueId FunctionEmitter::blockOperation(const BuiltinExpr& expr) {
  // The argument's type before its conversion to `void *` still gives its alignment.
  const auto address = [&](const Expr* argument) {
    const bool wasConverted = argument->is(ExprKind::Convert) && !argument->isExplicit &&
                              operandOf(argument)->type->isPointer();
    return pointer(wasConverted ? operandOf(argument) : argument);
  };
  const Pointer to = address(expr.arguments[0]);
  const bool sets = expr.builtin == Primitive::MemSet;
  const Pointer from = sets ? Pointer() : address(expr.arguments[1]);
  const ValueId byte = sets ? resize(value(expr.arguments[1]), ir::kI8, false) : ValueId();
  const ValueId bytes = value(expr.arguments[2]);
  build_.loc = expr.loc;
  if (sets) {
    build_.setMemory(to.address, {to.align}, byte, bytes);
  } else {
    build_.copyMemory(expr.builtin == Primitive::MemCopy ? Op::MemCopy : Op::MemMove, to.address,
                      {to.align}, from.address, {from.align}, bytes);
  }
  return to.address;
}

// Computes the exact result, stores it wrapped, and says whether that changed it.
ir::ValueId FunctionEmitter::checkedArithmetic(const BuiltinExpr& expr) {
  const Type* leftType = expr.arguments[0]->type;
  const Type* rightType = expr.arguments[1]->type;
  const ValueId left = resize(value(expr.arguments[0]), kI64, leftType->isSigned);
  const ValueId right = resize(value(expr.arguments[1]), kI64, rightType->isSigned);
  const Place to{pointer(expr.arguments[2]), expr.arguments[2]->type->element};
  build_.loc = expr.loc;
  const Op op = expr.op == Operator::Add        ? Op::Add
                : expr.op == Operator::Subtract ? Op::Sub
                                                : Op::Mul;

  ExactArithmetic exact(build_);
  Words result;
  if (leftType->size < 8 && rightType->size < 8 && to.type->size < 8) {
    result.low = build_.binary(op, left, right);  // 64 bits are enough.
  } else {
    const auto a = exact.of(left, leftType->isSigned);
    const auto b = exact.of(right, rightType->isSigned);
    result = op == Op::Mul ? exact.multiply(a, b) : addOrSubtractWords(build_, op, a, b);
  }
  const ValueId wrapped = resize(result.low, lower_(to.type), false);
  store(wrapped, to);
  const ValueId widened = resize(wrapped, kI64, to.type->isSigned);
  ValueId differs = build_.compare(Predicate::Ne, widened, result.low);
  if (result.high) {
    const ValueId high = exact.of(widened, to.type->isSigned).high;
    differs = build_.binary(Op::Or, differs, build_.compare(Predicate::Ne, high, result.high));
  }
  return resize(differs, ir::kI8, false);
}

ir::ValueId FunctionEmitter::shuffle(const BuiltinExpr& expr) {
  const ValueId first = value(expr.arguments[0]);
  const ValueId second = value(expr.arguments[1]);
  const uint64_t count = expr.arguments[0]->type->count;
  SmallVector<unsigned, 16> lanes;
  if (expr.builtin == Primitive::Shuffle) {
    for (const Expr* lane : expr.arguments.subspan(2)) lanes.push_back(asConstant(lane)->bits);
    return build_.shuffle(first, second, lanes);
  }
  const ValueId mask = value(expr.arguments[2]);
  build_.loc = expr.loc;
  if (function_[mask].op == Op::Constant || function_[mask].op == Op::ConstantVector) {
    for (unsigned i = 0; i < count; ++i)
      lanes.push_back(*function_.constantBits(function_.constantLane(mask, i)) % (2 * count));
    return build_.shuffle(first, second, lanes);
  }
  const auto number = [&](uint64_t n) { return build_.constant(ir::kI32, n); };
  ValueId result = function_.undef(typeOf(first));
  for (unsigned i = 0; i < count; ++i) {
    const ValueId choice = resize(build_.extractElement(mask, number(i)), ir::kI32, false);
    const ValueId lane = build_.binary(Op::And, choice, number(count - 1));
    const ValueId side = build_.binary(Op::And, choice, number(count));
    const ValueId fromFirst = build_.extractElement(first, lane);
    const ValueId fromSecond = build_.extractElement(second, lane);
    const ValueId chosen =
        build_.select(build_.compare(Predicate::Eq, side, number(0)), fromFirst, fromSecond);
    result = build_.insertElement(result, chosen, number(i));
  }
  return result;
}

}  // namespace dagcc::frontend
