// Type checking of the unary, binary and conditional operators (C17 6.5.3 to 6.5.17). Each applies
// its implicit conversions, and is constant-folded if its operands are constants.
#include "frontend/ast/exposures.h"
#include "frontend/check/checker.h"
#include "frontend/check/fold.h"

namespace dagcc::frontend {
namespace {

using enum Operator;

// One use of a binary operator, with its operands after lvalue conversion.
struct Operation {
  Operator op;
  const Expr* left;
  const Expr* right;
  SourceLoc loc;
};

bool needsIntegers(Operator op) { return op >= Remainder && op <= Xor; }

const Expr* invalid(Checker& checker, const Operation& it) {
  return checker.fail(it.loc, "invalid operands to '{}': {} and {}", spelling(it.op),
                      checker.show(it.left->type), checker.show(it.right->type));
}

const Type* measuredBy(const ConstantExpr& size) {
  const bool isSizeOf = size.formula && size.formula->is(ExprKind::SizeOf);
  return isSizeOf ? size.formula->as<SizeOfExpr>().measured : nullptr;
}

// `sizeof array / sizeof array[0]` is the same however the elements are laid out.
bool countsElements(Operator op, const ConstantExpr& left, const ConstantExpr& right) {
  const Type* whole = measuredBy(left);
  const Type* part = measuredBy(right);
  return op == Divide && whole && part && whole->innermost()->tag == part->innermost()->tag;
}

// Builds the node for operands that are already converted, or folds it if both are constants.
const Expr* buildOrFold(Checker& checker, const Operation& it, const Type* result) {
  const auto node = [&] {
    return checker.makeBinary(ExprKind::Binary, it.op, result, it.left, it.right, it.loc);
  };
  if (it.left->type->isWide()) return checker.lowerWide(node());
  const ConstantExpr* left = asConstant(it.left);
  const ConstantExpr* right = asConstant(it.right);
  const auto bits =
      left && right ? foldBinary(it.op, left->type, left->bits, right->bits) : std::nullopt;
  if (!bits || (result->isFloating() && checker.roundsAtRunTime())) return node();
  const bool needsFormula =
      (left->formula || right->formula) && !countsElements(it.op, *left, *right);
  const bool isOnlyFolded = !left->type->isInteger() || left->isOnlyFolded || right->isOnlyFolded;
  return checker.constant(result, *bits, it.loc, needsFormula ? node() : nullptr, isOnlyFolded);
}

// Arithmetic operands get the usual arithmetic conversions. A shift has the promoted type of its
// left operand instead.
const Expr* arithmetic(Checker& checker, Operation it) {
  if (needsIntegers(it.op) && !(it.left->type->isInteger() && it.right->type->isInteger()))
    return invalid(checker, it);
  const Type* type = isShift(it.op)
                         ? checker.types.integerPromotion(it.left->type)
                         : checker.types.usualArithmeticConversions(it.left->type, it.right->type);
  it.left = checker.convert(it.left, type);
  it.right = checker.convert(it.right, type);
  if (isComparison(it.op)) return buildOrFold(checker, it, checker.types[TypeKind::Int]);
  return checker.withOverflowRules(buildOrFold(checker, it, type));
}

const Expr* vectorArithmetic(Checker& checker, Operation it) {
  const Type* type = it.left->type->isVector() ? it.left->type : it.right->type;
  const Type* lane = type->element;
  const auto widen = [&](const Expr* operand) -> const Expr* {
    const Type* own = operand->type;
    if (own->isVector()) {
      const bool matches = own->size == type->size && own->count == type->count &&
                           own->element->isFloating() == lane->isFloating();
      return matches ? operand : nullptr;
    }
    if (!own->isInteger() && !(own->isFloating() && lane->isFloating())) return nullptr;
    return checker.makeUnary(ExprKind::Splat, type, checker.convert(operand, lane), operand->loc);
  };
  const Expr* left = widen(it.left);
  const Expr* right = widen(it.right);
  if (!left || !right || (needsIntegers(it.op) && !lane->isInteger())) return invalid(checker, it);
  if (isComparison(it.op))
    type = checker.types.vectorOf(checker.types.integer(lane->size, true), type->count);
  return checker.makeBinary(ExprKind::Binary, it.op, type, left, right, it.loc);
}

bool allowsPointerArithmetic(Checker& checker, const Type* pointer, SourceLoc loc) {
  const Type* element = pointer->element;
  if (element->isVoid() || element->isFunction()) {
    checker.extension(loc, fmt::format("arithmetic on {}", checker.show(pointer)));
    if (checker.extensionDepth == 0 && !checker.options.pedantic)
      checker.diagnostics.warning(Warning::PointerArith, loc, "arithmetic on {}",
                                  checker.show(pointer));
  } else if (!element->isComplete) {
    checker.diagnostics.error(loc, "arithmetic on a pointer to incomplete type {}",
                              checker.show(element));
    return false;
  }
  return true;
}

const Expr* pointerArithmetic(Checker& checker, Operation it) {
  if (it.op == Add && it.left->type->isInteger()) std::swap(it.left, it.right);
  const Type* pointer = it.left->type;
  const Type* other = it.right->type;
  const Type* difference = checker.types.ptrdiffType();
  const bool subtractsPointers = it.op == Subtract && pointer->isPointer() && other->isPointer() &&
                                 areCompatibleUnqualified(pointer->element, other->element);
  if (!subtractsPointers && !(pointer->isPointer() && other->isInteger()))
    return invalid(checker, it);
  if (!allowsPointerArithmetic(checker, pointer, it.loc)) return checker.poison(it.loc);
  if (subtractsPointers)
    return checker.makeBinary(ExprKind::PointerDiff, None, difference, it.left, it.right, it.loc);
  return checker.makeBinary(ExprKind::PointerAdd, it.op, pointer, it.left,
                            checker.convert(it.right, difference), it.loc);
}

const Expr* pointerComparison(Checker& checker, Operation it) {
  const Type* left = it.left->type;
  const Type* right = it.right->type;
  if (!left->isScalar() || !right->isScalar() || left->isFloating() || right->isFloating())
    return invalid(checker, it);
  const bool isEquality = it.op == Equal || it.op == NotEqual;

  const auto complain = [&](std::string_view what) {
    checker.tolerate(it.loc, fmt::format("comparison of {}: {} and {}", what, checker.show(left),
                                         checker.show(right)));
  };
  if (left->isPointer() && right->isPointer()) {
    const bool hasVoid = left->element->isVoid() || right->element->isVoid();
    if (!(isEquality && hasVoid) && !areCompatibleUnqualified(left->element, right->element)) {
      complain("distinct pointer types");
      exposeConversion(left, right, it.loc);
    }
  } else {
    const bool hasNull = isNullPointerConstant(left->isPointer() ? it.right : it.left);
    if (!hasNull) complain("a pointer with an integer");
    if (hasNull && !isEquality) checker.extension(it.loc, "ordering a pointer against zero");
    it.left = checker.convert(it.left, left->isPointer() ? left : right);
    it.right = checker.convert(it.right, it.left->type);
  }
  return buildOrFold(checker, it, checker.types[TypeKind::Int]);
}

const Expr* logical(Checker& checker, const Operation& it) {
  const auto isTestable = [](const Expr* e) { return e->type->isScalar() || e->type->isComplex(); };
  if (!isTestable(it.left) || !isTestable(it.right)) return invalid(checker, it);
  const Expr* left = checker.condition(it.left);
  const Expr* right = checker.condition(it.right);
  if (const ConstantExpr* first = asConstant(left)) {
    if (first->isZero() == (it.op == LogicalAnd)) return checker.integer(!first->isZero(), it.loc);
    if (const ConstantExpr* second = asConstant(right))
      return checker.integer(!second->isZero(), it.loc);
  }
  return checker.makeBinary(ExprKind::Logical, it.op, checker.types[TypeKind::Int], left, right,
                            it.loc);
}

// The type of `?:` with pointer operands (C17 6.5.15p6).
const Type* commonPointerType(Checker& checker, const Expr* a, const Expr* b, SourceLoc loc) {
  if (isNullPointerConstant(b) && a->type->isPointer()) return a->type;
  if (isNullPointerConstant(a) && b->type->isPointer()) return b->type;
  const auto complain = [&] {
    checker.tolerate(loc, fmt::format("the results of '?:' do not match: {} and {}",
                                      checker.show(a->type), checker.show(b->type)));
  };
  if (!a->type->isPointer() || !b->type->isPointer()) {
    complain();
    return a->type->isPointer() ? a->type : b->type;
  }
  TypeTable& types = checker.types;
  const Type* first = a->type->element;
  const Type* second = b->type->element;
  const Type* pointee = types[TypeKind::Void];
  if (areCompatibleUnqualified(first, second)) {
    pointee = types.composite(first->unqualified, second->unqualified);
    if (second->align < first->align) pointee = second->unqualified;
  } else if (!first->isVoid() && !second->isVoid()) {
    complain();
  }
  return types.pointerTo(types.qualified(pointee, first->qualifiers | second->qualifiers));
}

const Type* conditionalType(Checker& checker, const Expr* a, const Expr* b, SourceLoc loc) {
  const Type* first = a->type;
  const Type* second = b->type;
  if (first->isArithmetic() && second->isArithmetic())
    return checker.types.usualArithmeticConversions(first, second);
  if (isNumber(first) && isNumber(second)) return checker.commonComplexType(first, second);
  if (first->isVoid() || second->isVoid()) {
    if (first->kind != second->kind) checker.extension(loc, "'?:' with only one void result");
    return checker.types[TypeKind::Void];
  }
  if (first->isScalar() && second->isScalar() && !first->isFloating() && !second->isFloating())
    return commonPointerType(checker, a, b, loc);
  if (areCompatible(first, second)) return first;
  return checker
      .fail(loc, "the results of '?:' have incompatible types {} and {}", checker.show(first),
            checker.show(second))
      ->type;
}

}  // namespace

const Expr* Checker::unary(Operator op, const Expr* operand, SourceLoc loc) {
  operand = op == Not ? toRvalue(operand) : promote(operand);
  const Type* type = operand->type;
  if (type->isError()) return operand;
  if (type->isComplex()) return complexUnary(op, operand, loc);
  const bool isValid = op == Not          ? type->isScalar()
                       : op == Complement ? type->lane()->isInteger()
                                          : type->lane()->isArithmetic();
  if (!isValid) return fail(loc, "invalid operand to unary '{}': {}", spelling(op), show(type));
  if (op == Plus) return operand;

  const Expr head{.kind = ExprKind::Unary,
                  .op = op,
                  .loc = loc,
                  .type = op == Not ? types[TypeKind::Int] : type};
  const ConstantExpr* known = asConstant(operand);
  if (type->isWide()) return withOverflowRules(lowerWide(make<UnaryExpr>(head, operand)));
  if (!known) return withOverflowRules(make<UnaryExpr>(head, operand));
  return constant(head.type, foldUnary(op, type, known->bits), loc,
                  known->formula ? make<UnaryExpr>(head, operand) : nullptr,
                  !type->isInteger() || known->isOnlyFolded);
}

const Expr* Checker::binary(Operator op, const Expr* left, const Expr* right, SourceLoc loc) {
  // A bit-field's promotion depends on its width, so it is done before the usual arithmetic
  // conversions, which see only types.
  const auto operand = [&](const Expr* e) { return bitFieldOf(e) ? promote(e) : toRvalue(e); };
  const Operation it{op, operand(left), operand(right), loc};
  const Type* a = it.left->type;
  const Type* b = it.right->type;
  if (a->isError() || b->isError()) return poison(loc);
  if (op == LogicalAnd || op == LogicalOr) return logical(*this, it);
  if (a->isArithmetic() && b->isArithmetic()) return arithmetic(*this, it);
  if (isNumber(a) && isNumber(b) && !needsIntegers(op) && op <= NotEqual)
    return complexBinary(op, it.left, it.right, loc);
  if (a->isVector() || b->isVector()) return vectorArithmetic(*this, it);
  if (op == Add || op == Subtract) return pointerArithmetic(*this, it);
  return isComparison(op) ? pointerComparison(*this, it) : invalid(*this, it);
}

const Expr* Checker::comma(const Expr* left, const Expr* right, SourceLoc loc) {
  left = toRvalue(left);
  right = toRvalue(right);
  return makeBinary(ExprKind::Comma, None, right->type, left, right, loc);
}

const Expr* Checker::sequence(ExprList steps, const Expr* result, SourceLoc loc) {
  for (size_t i = steps.size(); i-- > 0;) result = comma(steps[i], result, loc);
  return result;
}

const Expr* Checker::conditional(const Expr* test, const Expr* ifTrue, const Expr* ifFalse,
                                 SourceLoc loc) {
  test = condition(test);
  ifTrue = promote(ifTrue);
  ifFalse = promote(ifFalse);
  if (test->isError() || ifTrue->isError() || ifFalse->isError()) return poison(loc);
  const Type* type = conditionalType(*this, ifTrue, ifFalse, loc);
  ifTrue = convert(ifTrue, type);
  ifFalse = convert(ifFalse, type);
  if (const ConstantExpr* known = asConstant(test)) {
    const Expr* chosen = known->isZero() ? ifFalse : ifTrue;
    // The result must not be a bit-field or a null pointer constant. A cast hides both.
    return bitFieldOf(chosen) || isNullPointerConstant(chosen) ? convert(chosen, type, true)
                                                               : chosen;
  }
  return make<ConditionalExpr>(Expr{.kind = ExprKind::Conditional, .loc = loc, .type = type}, test,
                               ifTrue, ifFalse);
}

}  // namespace dagcc::frontend
