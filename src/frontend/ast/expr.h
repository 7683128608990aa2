// The AST's expressions, after semantic analysis: each has a type, and every implicit conversion is
// an explicit node.
//
// Nodes live in an arena and are immutable. A node's kind says which struct it is.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "frontend/ast/type.h"

namespace dagcc::frontend {

struct BlockScope;
struct Stmt;

enum class ExprKind : uint8_t {
  // kind            record
  Error,            // Expr
  Constant,         // ConstantExpr
  WideConstant,     // WideExpr
  AddressConstant,  // AddressExpr: only in a static initializer (C17 6.6p9).
  String,           // StringExpr
  Reference,        // SymbolExpr: a use of a variable's or a function's name.
  CompoundLiteral,  // SymbolExpr: initializes an unnamed automatic variable, and is that lvalue.
  SizeOf,           // SizeOfExpr: of a struct, or of a variable-length array.
  Shared,           // SharedExpr
  Member,           // MemberExpr
  Lane,             // BinaryExpr: vector, index. Also a part of a complex number.
  Dereference,      // UnaryExpr
  AddressOf,        // UnaryExpr: `&`, and also array-to-pointer and function-to-pointer decay.
  Read,             // UnaryExpr: lvalue conversion, which loads the value.
  Convert,          // UnaryExpr: a value conversion; between vectors, lane by lane.
  Reinterpret,      // UnaryExpr: a bit cast.
  Splat,            // UnaryExpr: a scalar in every lane.
  Unary,            // UnaryExpr
  Binary,           // BinaryExpr: arithmetic or a comparison, on operands of one type.
  PointerAdd,       // BinaryExpr: pointer, index. The operator is Add or Subtract.
  PointerDiff,      // BinaryExpr
  Logical,          // BinaryExpr
  Comma,            // BinaryExpr
  Assign,           // BinaryExpr
  Update,           // UpdateExpr: compound assignment, increment or decrement.
  Conditional,      // ConditionalExpr
  Call,             // CallExpr
  Builtin,          // BuiltinExpr
  Statements,       // StatementsExpr
};

// clang-format off
enum class Operator : uint8_t {
  None,
  Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, Xor,
  Equal, NotEqual, Less, Greater, LessEqual, GreaterEqual,
  LogicalAnd, LogicalOr,
  Plus, Negate, Complement, Not,
};

constexpr std::string_view spelling(Operator op) {
  constexpr std::string_view kSpellings[] = {
      "", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", ">", "<=", ">=",
      "&&", "||", "+", "-", "~", "!"};
  return kSpellings[static_cast<size_t>(op)];
}
// clang-format on

constexpr bool isComparison(Operator op) {
  return op >= Operator::Equal && op <= Operator::GreaterEqual;
}
constexpr bool isShift(Operator op) {
  return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}

// The builtins that cannot be expressed with C's own operators. The checker rewrites the others.
// clang-format off
enum class Primitive : uint8_t {
  None,
  VaStart, VaArg, Alloca, Trap, Unreachable,
  CountLeadingZeros, CountTrailingZeros, CountOnes, SwapBytes, AbsoluteValue, SquareRoot,
  Overflow,  // a, b, and a pointer to the result. The node's operator is +, - or *.
  MemCopy, MemMove, MemSet,
  Shuffle,         // first, second, and a constant for each lane.
  DynamicShuffle,  // first, second, a vector of lane numbers.
  Complex,         // The real and the imaginary part.
  TargetIntrinsic,  // Its name as a string, and then its arguments.
  // These are the IR's intrinsics of the same names, and take the same arguments.
  IsConstant, ObjectSize, SubobjectSize, ArgumentPack, ArgumentPackLength, ReturnAddress,
  FrameAddress, ThreadPointer, Prefetch, SetJump, LongJump,
  StackPointer,
  // Each takes an ir::Ordering last, and all but the fences a pointer to the object first.
  AtomicLoad, AtomicStore,
  AtomicUpdate,     // Also the operand, and an ir::Update. Gives the old value.
  CompareExchange,  // Also a pointer to the expected value, and the new one. Gives a `_Bool`.
  ThreadFence, SignalFence,
};
// clang-format on

struct Expr {
  ExprKind kind = ExprKind::Error;
  Operator op = Operator::None;
  bool isLvalue = false;
  bool isExplicit = false;  // A conversion that the program wrote as a cast.
  SourceLoc loc;
  const Type* type = nullptr;

  bool is(ExprKind wanted) const { return kind == wanted; }
  bool isError() const { return type->isError(); }
  template <class Record>
  const Record& as() const {
    return static_cast<const Record&>(*this);
  }
};

struct ConstantExpr : Expr {
  // An integer or a pointer, sign- or zero-extended according to its type, or the bits of a double.
  uint64_t bits;
  // If the value depends on the size of a struct, the unfolded expression, since the data layout
  // pass may still change that size.
  const Expr* formula;
  // Its value was folded, but C17 6.6 does not count it as an integer constant expression, nor as
  // one cast to `void *`. So it is not a null pointer constant.
  bool isOnlyFolded = false;

  double real() const { return std::bit_cast<double>(bits); }
  bool isZero() const { return type->isFloating() ? real() == 0 : bits == 0; }
  bool isNegative() const { return type->isSigned && static_cast<int64_t>(bits) < 0; }
};

// A constant of 128 bits. A ConstantExpr never has such a type.
struct WideExpr : Expr {
  uint64_t low, high;
};

struct AddressExpr : Expr {
  const Expr* base;  // A Reference or a String.
  uint64_t offset;
  const Expr* minus = nullptr;  // Another label, to subtract from this one.
};

struct StringExpr : Expr {
  std::string_view bytes;  // In the target's representation, with the terminating null.
};

struct SymbolExpr : Expr {
  const Symbol* symbol;
};

struct SizeOfExpr : Expr {
  const Type* measured;
};

// A value that the tree uses in several places but evaluates once, at the first use that runs
// (Clang's OpaqueValueExpr, GCC's SAVE_EXPR).
struct SharedExpr : Expr {
  const Expr* operand;  // Null if an enclosing node supplies the value.
  uint32_t index;
};

struct MemberExpr : Expr {
  const Expr* record;
  const Member* member;
};

struct UnaryExpr : Expr {
  const Expr* operand;
};

struct BinaryExpr : Expr {
  const Expr* left;
  const Expr* right;
};

// Compound assignment (`target op= operand`), `++` and `--`. `result` is computed from `old` and
// `operand`, and stored in `target`.
struct UpdateExpr : Expr {
  const Expr* target;
  const Expr* operand;
  const SharedExpr* old;
  const Expr* result;
  bool yieldsOld;
};

struct ConditionalExpr : Expr {
  const Expr* condition;
  const Expr* ifTrue;
  const Expr* ifFalse;
};

using ExprList = std::span<const Expr* const>;

struct CallExpr : Expr {
  const Expr* callee;  // A pointer to a function.
  ExprList arguments;
};

struct BuiltinExpr : Expr {
  Primitive builtin;
  ExprList arguments;
};

// A GNU statement expression: `({ body; result; })`.
struct StatementsExpr : Expr {
  std::span<const Stmt* const> body;
  const Expr* result;  // May be missing.
  const BlockScope* scope;
};

inline const ConstantExpr* asConstant(const Expr* expr) {
  return expr->is(ExprKind::Constant) ? &expr->as<ConstantExpr>() : nullptr;
}
// Whether a scalar expression can only be 0 or 1.
inline bool isTruthValue(const Expr* expr) {
  return expr->is(ExprKind::Logical) || expr->op == Operator::Not || isComparison(expr->op);
}
inline const Expr* operandOf(const Expr* unary) { return unary->as<UnaryExpr>().operand; }

}  // namespace dagcc::frontend
