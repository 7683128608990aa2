// Expressions of scalar and vector type, as values; and any expression, for its effects alone.
#include "frontend/irgen/function_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using ir::Op;

Op operationOf(Operator op, const Type* type) {
  using enum Op;
  // In the order of Operator, from Add to Xor.
  constexpr Op kFloating[] = {FAdd, FSub, FMul, FDiv};
  constexpr Op kSigned[] = {Add, Sub, Mul, SDiv, SRem, Shl, AShr, And, Or, Xor};
  constexpr Op kUnsigned[] = {Add, Sub, Mul, UDiv, URem, Shl, LShr, And, Or, Xor};
  const size_t row = static_cast<size_t>(op) - static_cast<size_t>(Operator::Add);
  return type->isFloating() ? kFloating[row] : type->isSigned ? kSigned[row] : kUnsigned[row];
}

// For adding, subtracting, multiplying or negating.
ir::Flags flagsOf(const Type* type, const CodeOptions& options) {
  if (!type->lane()->isFloating()) return type->isSigned && !options.wrapv ? ir::kNoSignedWrap : 0;
  if (options.fenvAccess) return 0;
  return (options.fpContract ? ir::kContract : 0) | (options.fastMath ? ir::kFastMath : 0);
}

// Whether the operation itself, not just an operand, may raise a floating-point flag.
bool mayRaiseFlags(const Expr* expr) {
  if (expr->is(ExprKind::Binary)) return expr->as<BinaryExpr>().left->type->lane()->isFloating();
  return expr->is(ExprKind::Convert) && !expr->type->isVoid() &&
         (expr->type->lane()->isFloating() || operandOf(expr)->type->lane()->isFloating());
}

}  // namespace

ir::ValueId FunctionEmitter::value(const Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Constant: {
      const auto& constant = expr->as<ConstantExpr>();
      if (constant.formula) return value(constant.formula);
      return build_.constant(lower_(expr->type), irBitsOf(constant));
    }
    case ExprKind::WideConstant:
      return pairOf(lower_(expr->type), word(expr->as<WideExpr>().low),
                    word(expr->as<WideExpr>().high));
    case ExprKind::Read: {
      // A vector literal needs no memory, and may well be a constant.
      if (expr->type->isVector() && operandOf(expr)->is(ExprKind::CompoundLiteral)) {
        const Initializer& lanes = *operandOf(expr)->as<SymbolExpr>().symbol->initializer;
        return lanes.value ? value(lanes.value) : vectorOf(expr->type, lanes);
      }
      const Place from = place(operandOf(expr));
      build_.loc = expr->loc;
      return load(from);
    }
    case ExprKind::Lane: {
      const ValueId vector = value(expr->as<BinaryExpr>().left);
      if (expr->as<BinaryExpr>().left->type->isComplex())
        return build_.extractValue(vector, asConstant(expr->as<BinaryExpr>().right)->bits);
      return build_.extractElement(vector,
                                   resize(value(expr->as<BinaryExpr>().right), ir::kI32, false));
    }
    case ExprKind::Reinterpret: {
      const ValueId operand = value(operandOf(expr));
      const TypeId to = lower_(expr->type);
      if (operandOf(expr)->type->isWide() != expr->type->isWide())
        return wideConversion(operand, operandOf(expr)->type, expr->type);
      return typeOf(operand) == to ? operand : build_.cast(Op::Bitcast, operand, to);
    }
    case ExprKind::Comma:
      effects(expr->as<BinaryExpr>().left);
      return value(expr->as<BinaryExpr>().right);
    case ExprKind::SizeOf: return sizeOf(expr->as<SizeOfExpr>().measured);
    case ExprKind::Shared: return shared(expr->as<SharedExpr>());
    case ExprKind::AddressOf:
    case ExprKind::PointerAdd: return pointer(expr).address;
    case ExprKind::Convert: return conversion(expr);
    case ExprKind::Splat: return build_.splat(lower_(expr->type), value(operandOf(expr)));
    case ExprKind::Unary: return unary(expr);
    case ExprKind::Binary: return arithmetic(expr->as<BinaryExpr>());
    case ExprKind::PointerDiff: return pointerDifference(expr->as<BinaryExpr>());
    case ExprKind::Logical: return resize(truth(expr), ir::kI32, false);
    case ExprKind::Assign: return assign(expr->as<BinaryExpr>(), true);
    case ExprKind::Update: return update(expr->as<UpdateExpr>(), true);
    case ExprKind::Conditional: return conditionalValue(expr->as<ConditionalExpr>());
    case ExprKind::Call: return call(expr->as<CallExpr>(), nullptr);
    case ExprKind::Builtin: return builtin(expr->as<BuiltinExpr>());
    case ExprKind::Statements: return statementsValue(expr->as<StatementsExpr>(), nullptr);
    default: fault("an expression of kind {} has no value", static_cast<int>(expr->kind));
  }
}

void FunctionEmitter::effects(const Expr* expr) {
  const Type* type = expr->type;
  if (options_.fenvAccess && mayRaiseFlags(expr)) {
    value(expr);
    return;
  }
  switch (expr->kind) {
    case ExprKind::Constant:
    case ExprKind::WideConstant:
    case ExprKind::String:
    case ExprKind::Reference:
    case ExprKind::SizeOf: return;
    case ExprKind::Read:
      if (!operandOf(expr)->type->holdsVolatile() || type->isVoid())
        return effects(operandOf(expr));
      if (type->isRecord()) return evaluateInto(expr, temporary(type));
      break;
    case ExprKind::Member: return effects(expr->as<MemberExpr>().record);
    case ExprKind::Dereference:
    case ExprKind::AddressOf:
    case ExprKind::Convert:
    case ExprKind::Reinterpret:
    case ExprKind::Splat:
    case ExprKind::Unary: return effects(operandOf(expr));
    case ExprKind::Lane:
    case ExprKind::Binary:
    case ExprKind::PointerAdd:
    case ExprKind::PointerDiff:
    case ExprKind::Comma:
      effects(expr->as<BinaryExpr>().left);
      return effects(expr->as<BinaryExpr>().right);
    case ExprKind::Logical:
    case ExprKind::Conditional: return conditionalEffects(expr);
    case ExprKind::CompoundLiteral: place(expr); return;
    case ExprKind::Update: update(expr->as<UpdateExpr>(), false); return;
    case ExprKind::Assign:
      if (type->isRecord()) break;
      assign(expr->as<BinaryExpr>(), false);
      return;
    default: break;
  }
  if (type->isRecord()) {
    place(expr);
  } else {
    value(expr);
  }
}

ir::ValueId FunctionEmitter::resize(ValueId value, TypeId to, bool isSigned) {
  const std::optional<uint64_t> bits = function_.constantBits(value);
  if (!bits) return build_.resize(value, to, isSigned);
  return build_.constant(to, isSigned ? signExtend(*bits, function_.typeOf(value).bits) : *bits);
}

ir::ValueId FunctionEmitter::convertEachLane(ValueId vector, const Type* from, const Type* to) {
  ValueId result = function_.undef(lower_(to));
  for (uint64_t lane = 0; lane < function_.typeOf(vector).count; ++lane) {
    const ValueId index = build_.constant(ir::kI32, lane);
    const ValueId converted =
        convert(build_.extractElement(vector, index), from->lane(), to->lane());
    result = build_.insertElement(result, converted, index);
  }
  return result;
}

ir::ValueId FunctionEmitter::convert(ValueId value, const Type* from, const Type* to) {
  // A vector unit may ignore the rounding mode, as NEON does.
  if (options_.fenvAccess && from->isVector() && to->lane()->isFloating())
    return convertEachLane(value, from, to);
  const TypeId type = lower_(to);
  from = from->lane();
  to = to->lane();
  if (from->kind == to->kind) return value;
  if (to->is(TypeKind::Bool)) return resize(isNonzero(value, from, false), type, false);
  if (from->isWide() || to->isWide()) return wideConversion(value, from, to);
  if (from->isPointer()) return resize(build_.cast(Op::PtrToInt, value, word_), type, true);
  if (to->isPointer()) return build_.cast(Op::IntToPtr, resize(value, word_, from->isSigned), type);
  if (from->isInteger() && to->isInteger()) return resize(value, type, from->isSigned);
  if (from->isFloating() && to->isFloating() && from->size == to->size) return value;
  const Op op = from->isInteger() ? (from->isSigned ? Op::SIToFP : Op::UIToFP)
                : to->isInteger() ? (to->isSigned ? Op::FPToSI : Op::FPToUI)
                                  : (from->size < to->size ? Op::FPExt : Op::FPTrunc);
  return pinned(build_.cast(op, pinned(value), type));
}

ir::ValueId FunctionEmitter::conversion(const Expr* expr) {
  const Expr* operand = operandOf(expr);
  const Type* to = expr->type;
  if (to->isVoid()) {
    effects(operand);
    return {};
  }
  if (to->is(TypeKind::Bool) || (to->isInteger() && !to->isWide() && isTruthValue(operand)))
    return resize(truth(operand), lower_(to), false);
  const ValueId converted = value(operand);
  build_.loc = expr->loc;
  return widenAtCast(expr, convert(converted, operand->type, to));
}

ir::ValueId FunctionEmitter::unary(const Expr* expr) {
  if (expr->op == Operator::Not) return resize(truth(expr), ir::kI32, false);
  const ValueId operand = value(operandOf(expr));
  const TypeId type = typeOf(operand);
  const ir::Flags flags = flagsOf(expr->type, options_);
  build_.loc = expr->loc;
  if (expr->type->isWide()) return wideUnary(expr->op, expr->type, operand);
  if (expr->op == Operator::Complement)
    return build_.binary(Op::Xor, operand, build_.constant(type, UINT64_MAX));
  if (expr->type->lane()->isFloating())
    return build_.unary(Op::FNeg, operand, flags & ir::kFastMath);
  return build_.binary(Op::Sub, build_.constant(type, 0), operand, flags);
}

ir::ValueId FunctionEmitter::arithmetic(const BinaryExpr& expr) {
  if (isComparison(expr.op)) {
    const ValueId bits = comparison(expr, false);
    return resize(bits, lower_(expr.type), expr.type->isVector());
  }
  const ValueId left = value(expr.left);
  const ValueId right = value(expr.right);
  ir::Flags flags = flagsOf(expr.type, options_);
  if (expr.op > Operator::Multiply) flags &= ir::kFastMath;
  // C17 6.5.7p4. The optimizer does not exploit this, but a checked run reports it.
  if (unit_.options.checks && expr.op == Operator::ShiftLeft && flagsOf(expr.type, options_) != 0 &&
      unit_.options.standard != Standard::C89)
    flags = ir::kNoSignedWrap | ir::kNoUnsignedWrap;
  build_.loc = expr.loc;
  if (expr.type->isWide()) return wideBinary(expr.op, expr.type, left, right);
  const Op op = operationOf(expr.op, expr.type->lane());
  if (!ir::isFloatArithmetic(op)) return build_.binary(op, left, right, flags);
  const ValueId first = pinned(left);
  return pinned(build_.binary(op, first, pinned(right), flags));
}

ir::ValueId FunctionEmitter::pointerDifference(const BinaryExpr& expr) {
  const ValueId left = value(expr.left);
  const ValueId right = value(expr.right);
  build_.loc = expr.loc;
  const ValueId from = build_.cast(Op::PtrToInt, left, word_);
  const ValueId bytes = build_.binary(Op::Sub, from, build_.cast(Op::PtrToInt, right, word_));
  const Type* element = expr.left->type->element;
  if (element->size == 1 && !element->isAggregate()) return bytes;
  return build_.binary(Op::SDiv, bytes, sizeOf(element), ir::kExact);
}

// For a struct, the result is the address of a copy.
ir::ValueId FunctionEmitter::shared(const SharedExpr& expr) {
  ValueId& known = unit_.sharedValues[expr.index];
  if (known) return known;
  if (!expr.type->isRecord()) return known = value(expr.operand);
  const Place held = temporary(expr.type);
  evaluateInto(expr.operand, held);
  return known = held.address;
}

ir::ValueId FunctionEmitter::assign(const BinaryExpr& expr, bool isUsed) {
  const ValueId stored = value(expr.right);
  const Place to = place(expr.left);
  build_.loc = expr.loc;
  store(stored, to);
  return isUsed ? asStored(stored, to) : ValueId();
}

ir::ValueId FunctionEmitter::update(const UpdateExpr& expr, bool isUsed) {
  // C17 6.5.16.2p3: a call on the right cannot come between the read and the write.
  if (expr.operand->is(ExprKind::Shared)) value(expr.operand);
  if (expr.target->type->has(kAtomic)) return atomicUpdate(expr);
  const Place to = place(expr.target);
  build_.loc = expr.loc;
  const ValueId old = unit_.sharedValues[expr.old->index] = load(to);
  const ValueId stored = value(expr.result);
  store(stored, to);
  return expr.yieldsOld || !isUsed ? old : asStored(stored, to);
}

// A struct result goes to `to`.
ir::ValueId FunctionEmitter::statementsValue(const StatementsExpr& expr, const Place* to) {
  enterScope(expr.scope, expr.body);
  statements(expr.body);
  const bool hasValue = !to && !expr.type->isVoid();
  ValueId result;
  if (!isLive_) {
    abandonBlock();
    if (hasValue) result = function_.undef(lower_(expr.type));
  } else if (hasValue) {
    result = value(expr.result);
  } else if (to) {
    evaluateInto(expr.result, *to);
  } else if (expr.result) {
    effects(expr.result);
  }
  leaveScope();
  return result;
}

}  // namespace dagcc::frontend
