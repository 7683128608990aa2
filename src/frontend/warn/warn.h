// Warnings about programs that are valid C but probably wrong. Nothing here changes the AST.
#pragma once

#include "frontend/ast/ast.h"
#include "support/diagnostics.h"

namespace dagcc::frontend {

// flow.cpp: uses of uninitialized variables, and a missing `return`.
void warnOfFlow(const Symbol& function, const Names& names, Diagnostics& diagnostics);

// formats.cpp: `arguments` are those of a call of `function`, already converted.
void warnOfFormat(const Symbol& function, ExprList arguments, TranslationUnit& unit,
                  Diagnostics& diagnostics);

// common_mistakes.cpp. The operands are as written, before any conversion.
void warnOfOperands(Operator op, const Expr* left, const Expr* right, SourceLoc loc,
                    Diagnostics& diagnostics);
void warnOfAccess(const Expr* lvalue, const Names& names, Diagnostics& diagnostics);
void warnOfDiscarded(const Expr* expr, Diagnostics& diagnostics);
void warnOfReturned(const Expr* expr, const Names& names, Diagnostics& diagnostics);

// conversions.cpp
void warnOfCast(const Expr* operand, const Type* to, SourceLoc loc, const Names& names,
                Diagnostics& diagnostics);
void warnOfComparison(Operator op, const Expr* left, const Expr* right, SourceLoc loc,
                      Diagnostics& diagnostics);
void warnOfMissingCases(const Expr* control, std::span<const CaseStmt* const> cases, SourceLoc loc,
                        const Names& names, Diagnostics& diagnostics);

// Strips conversions between pointer types.
inline const Expr* uncastPointer(const Expr* expr) {
  while (expr->is(ExprKind::Convert) && operandOf(expr)->type->isPointer()) expr = operandOf(expr);
  return expr;
}

}  // namespace dagcc::frontend
