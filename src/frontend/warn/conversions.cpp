// Warnings about values that change, or may, when they change type. Projects make these errors, so
// each is given only where GCC would give it too.

#include <unordered_set>

#include "frontend/warn/warn.h"

namespace dagcc::frontend {
namespace {

// Only for an operand that is read straight from an object, or returned: of any other expression,
// GCC may be able to prove that it is not negative.
bool mayBeNegative(const Expr* expr) {
  const Type* type = expr->type;
  if (!type->isInteger() || !type->isSigned || type->tag) return false;
  if (const ConstantExpr* known = asConstant(expr)) return known->isNegative();
  const bool isConstant = expr->is(ExprKind::Reference) && type->has(kConst) &&
                          expr->as<SymbolExpr>().symbol->initializer;
  return (expr->isLvalue && !isConstant) || expr->is(ExprKind::Call);
}

bool convertsToUnsigned(const Expr* mine, const Expr* other, bool isEquality) {
  const Type* type = other->type;
  const bool isBitField = other->is(ExprKind::Member) && other->as<MemberExpr>().member->isBitField;
  const bool isPlain = (other->isLvalue && !type->has(kConst) && !isBitField) ||
                       other->is(ExprKind::Call) || (!isEquality && asConstant(other));
  return mayBeNegative(mine) && isPlain && type->isInteger() && !type->isSigned && !type->tag &&
         type->size >= 4 && type->size >= mine->type->size &&
         !(asConstant(mine) && asConstant(other));
}

}  // namespace

void warnOfCast(const Expr* operand, const Type* to, SourceLoc loc, const Names& names,
                Diagnostics& diagnostics) {
  const Type* from = operand->type;
  if (from->isPointer() && to->isPointer()) {
    const unsigned lost =
        from->element->qualifiers & ~to->element->qualifiers & (kConst | kVolatile);
    if (lost != 0 && !to->element->isFunction() && !to->element->isArray() &&
        !from->element->isArray())
      diagnostics.warning(Warning::CastQual, loc, "this cast discards the qualifiers of {}",
                          quote(from->element, names));
  } else if (from->size == to->size || to->is(TypeKind::Bool) || to->tag || from->tag ||
             from->is(TypeKind::Bool)) {
    return;
  } else if (from->isPointer()) {
    diagnostics.warning(Warning::PointerToIntCast, loc,
                        "this casts a pointer to {}, which has another size", quote(to, names));
  } else if (to->isPointer() && !asConstant(operand)) {
    diagnostics.warning(Warning::IntToPointerCast, loc,
                        "this casts {} to a pointer, which has another size", quote(from, names));
  }
}

void warnOfComparison(Operator op, const Expr* left, const Expr* right, SourceLoc loc,
                      Diagnostics& diagnostics) {
  const bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
  if (isEquality && (left->type->isFloating() || right->type->isFloating()))
    diagnostics.warning(Warning::FloatEqual, loc, "this compares floating values exactly");
  if (convertsToUnsigned(left, right, isEquality) || convertsToUnsigned(right, left, isEquality))
    diagnostics.warning(Warning::SignCompare, loc, "this compares a signed value as unsigned");
}

void warnOfMissingCases(const Expr* control, std::span<const CaseStmt* const> cases, SourceLoc loc,
                        const Names& names, Diagnostics& diagnostics) {
  if (control->is(ExprKind::Convert) && !control->isExplicit) control = operandOf(control);
  const Tag* tag = control->type->tag;
  if (!tag || !diagnostics.warns(Warning::Switch, loc) ||
      std::ranges::any_of(cases, &CaseStmt::isDefault))
    return;
  std::unordered_set<uint32_t> listed;
  for (const CaseStmt* label : cases) {
    if (label->low != label->high) return;
    listed.insert(label->low);
  }
  for (const Symbol* enumerator : tag->enumerators) {
    if (listed.contains(enumerator->value)) continue;
    diagnostics.warning(Warning::Switch, loc, "this 'switch' has no case for '{}'",
                        names[enumerator->name]);
    return;
  }
}

}  // namespace dagcc::frontend
