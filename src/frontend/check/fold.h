// Constant folding: arithmetic at compile time, on values in ConstantExpr's representation.
//
// The checker folds each operator as it builds the node, so an arithmetic constant expression is
// always a single node: `2 * 3 + 1` is the constant 7. `evaluate` handles more, for the contexts
// that require a constant expression.
#pragma once

#include <optional>

#include "frontend/ast/ast.h"

namespace dagcc::frontend {

// `type` is the operands' type. Integer division by zero is not folded.
std::optional<uint64_t> foldBinary(Operator op, const Type* type, uint64_t left, uint64_t right);
uint64_t foldUnary(Operator op, const Type* type, uint64_t operand);
uint64_t foldConversion(const Type* from, const Type* to, uint64_t bits);
uint64_t foldReinterpretation(const Type* from, const Type* to, uint64_t bits);
std::optional<uint64_t> foldBuiltin(Primitive builtin, const Type* type, uint64_t operand);

// A number, or an address constant: a symbol plus an offset, which the linker can resolve.
struct StaticValue {
  const Expr* base = nullptr;  // A Reference or a String, if this is an address.
  uint64_t bits = 0;
};

// The value of a scalar expression, if it is known before the program runs. As in GCC and Clang,
// the initial values of `const` variables count as known.
std::optional<StaticValue> evaluate(const Expr* expr);
// If the expression reads a `const` variable or a part of one, what that was initialized with.
const Expr* initialValueOf(const Expr* read);
// The two addresses, if the expression is `&&a - &&b`. The assembler can work that out.
std::optional<std::pair<StaticValue, StaticValue>> evaluateLabelDifference(const Expr* expr);

}  // namespace dagcc::frontend
