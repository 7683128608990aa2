// Warnings for common mistakes that are visible in a single expression.
#include "frontend/warn/warn.h"

namespace dagcc::frontend {
namespace {

// What is a mistake elsewhere may be intended in a macro, or be in a branch that is never taken.
bool isFromMacro(SourceLoc loc, const Diagnostics& diagnostics) {
  return diagnostics.files().expansionOf(loc) != nullptr;
}

// The variable that a pointer definitely points into, or null.
const Symbol* variableBehind(const Expr* pointer) {
  pointer = uncastPointer(pointer);
  if (pointer->is(ExprKind::PointerAdd)) return variableBehind(pointer->as<BinaryExpr>().left);
  if (!pointer->is(ExprKind::AddressOf)) return nullptr;
  const Expr* object = operandOf(pointer);
  while (object->is(ExprKind::Member)) object = object->as<MemberExpr>().record;
  if (object->is(ExprKind::Dereference)) return variableBehind(operandOf(object));
  return object->is(ExprKind::Reference) ? object->as<SymbolExpr>().symbol : nullptr;
}

}  // namespace

void warnOfOperands(Operator op, const Expr* left, const Expr* right, SourceLoc loc,
                    Diagnostics& diagnostics) {
  if (isComparison(op)) warnOfComparison(op, left, right, loc, diagnostics);
  if (op == Operator::Divide || op == Operator::Remainder) {
    const ConstantExpr* divisor = asConstant(right);
    if (divisor && divisor->isZero() && left->type->isInteger() && right->type->isInteger() &&
        !isFromMacro(loc, diagnostics))
      diagnostics.warning(Warning::DivisionByZero, loc, "this divides by zero");
  } else if (isComparison(op) && (left->is(ExprKind::String) || right->is(ExprKind::String)) &&
             !asConstant(left) && !asConstant(right) && !isFromMacro(loc, diagnostics)) {
    diagnostics.warning(Warning::Address, loc,
                        "this compares addresses; 'strcmp' compares the text of strings");
  }
}

void warnOfAccess(const Expr* lvalue, const Names& names, Diagnostics& diagnostics) {
  if (!lvalue->is(ExprKind::Dereference) || !operandOf(lvalue)->is(ExprKind::PointerAdd)) return;
  const auto& sum = operandOf(lvalue)->as<BinaryExpr>();
  const ConstantExpr* index = asConstant(sum.right);
  if (!index || sum.op != Operator::Add || !sum.left->is(ExprKind::AddressOf) ||
      isFromMacro(lvalue->loc, diagnostics))
    return;
  // Only a whole array variable is checked: an array at the end of a struct is often used as a
  // flexible array member.
  const Expr* array = operandOf(sum.left);
  const Type* type = array->type;
  if (!array->is(ExprKind::Reference) || !type->isArray() || type->count == 0 ||
      lvalue->type->size != type->element->size || index->bits < type->count)
    return;
  const Symbol* variable = array->as<SymbolExpr>().symbol;
  diagnostics
      .warning(Warning::ArrayBounds, lvalue->loc,
               "index {} is outside '{}', whose last index is {}",
               static_cast<int64_t>(index->bits), names[variable->name], type->count - 1)
      .note(variable->loc, "'{}' is declared here", names[variable->name]);
}

void warnOfDiscarded(const Expr* expr, Diagnostics& diagnostics) {
  const Expr* callee = expr->is(ExprKind::Call) ? expr->as<CallExpr>().callee : nullptr;
  if (const Symbol* function = callee ? variableBehind(callee) : nullptr;
      function && function->rare.mustUseResult && !expr->type->isVoid())
    diagnostics.warning(Warning::UnusedResult, expr->loc, "the result of this call must be used");
  if (isFromMacro(expr->loc, diagnostics)) return;
  if (expr->is(ExprKind::Binary) && expr->op == Operator::Equal) {
    diagnostics.warning(Warning::UnusedValue, expr->loc,
                        "the result of this comparison is not used; '=' assigns");
  } else if (expr->is(ExprKind::Binary)) {
    diagnostics.warning(Warning::UnusedValue, expr->loc, "the result of '{}' is not used",
                        spelling(expr->op));
  } else if (expr->is(ExprKind::AddressOf) && operandOf(expr)->type->isFunction()) {
    diagnostics.warning(Warning::UnusedValue, expr->loc,
                        "this names a function and does not call it; a call needs '()'");
  }
}

void warnOfReturned(const Expr* expr, const Names& names, Diagnostics& diagnostics) {
  const Symbol* variable = expr->type->isPointer() ? variableBehind(expr) : nullptr;
  if (!variable || variable->isStatic || !variable->name) return;
  diagnostics
      .warning(Warning::ReturnLocalAddress, expr->loc,
               "this returns the address of '{}', whose lifetime ends with the function",
               names[variable->name])
      .note(variable->loc, "'{}' is declared here", names[variable->name]);
}

}  // namespace dagcc::frontend
