// The abstract syntax tree (AST): statements, symbols, and the translation unit that owns them all.
// Expressions are in expr.h, and types in type.h.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/ast/expr.h"
#include "frontend/ast/type.h"
#include "frontend/code_options.h"
#include "ir/module.h"
#include "support/arena.h"

namespace dagcc::frontend {

// An object's initializer, with designators and elided braces resolved.
struct Initializer {
  uint64_t index = 0;              // Which member or element of the enclosing object this is.
  const Expr* value = nullptr;     // Either one value for the whole,
  std::vector<Initializer> parts;  // or some of its parts, in order. The others are zero.
};

// A region of a function that no jump may enter from outside: the scope of an identifier with a
// variably modified type (C17 6.8.6.1p1), or a statement expression.
struct ProtectedScope {
  const ProtectedScope* outer;
  const Symbol* variable;  // Of variably modified type; none for a statement expression.
  SourceLoc loc;
  uint32_t arraysInScope;  // Variable-length arrays. A jump to here frees any beyond these.
};

// A block inside a function body. The lifetime of its automatic variables ends when it is left.
struct BlockScope {
  BlockScope* outer;
  uint32_t depth;  // The outermost have 1.
  bool isEnteredByJump = false;
  SourceLoc end;
};

// A variable with the `cleanup` attribute, and those that are in scope where it is declared.
struct Cleanup {
  const Cleanup* outer;
  uint32_t depth;  // The outermost have 1.
  const Expr* call;
};

struct Label {
  Name name;
  SourceLoc loc;  // Of the definition; no location until that is seen.
  uint32_t index = 0;
  const ProtectedScope* protectedScope = nullptr;
  BlockScope* scope = nullptr;
  bool mayBeUnused = false;
  const Cleanup* cleanup = nullptr;
  const Symbol* address = nullptr;  // What `&&label` is the address of, once that has been taken.
};

enum class StmtKind : uint8_t {
  // kind         record
  Block,         // BlockStmt
  Expression,    // ExprStmt
  Declaration,   // DeclarationStmt
  If,            // IfStmt
  While,         // LoopStmt: also `for`, in a block after its first clause.
  DoWhile,       // LoopStmt
  Switch,        // SwitchStmt
  Case,          // CaseStmt: like a label, it precedes its statement and does not contain it.
  Label,         // LabelStmt
  Goto,          // LabelStmt
  ComputedGoto,  // ComputedGotoStmt
  Asm,           // AsmStmt
  Pragma,        // PragmaStmt
  Break,         // Stmt
  Continue,      // Stmt
  Return,        // ExprStmt, whose expression may be missing.
};

struct Stmt {
  StmtKind kind = StmtKind::Block;
  // It contains a label, so a jump may reach it even if it cannot be reached from the statement
  // before.
  bool holdsLabel = false;
  SourceLoc loc;

  bool is(StmtKind wanted) const { return kind == wanted; }
  template <class Record>
  const Record& as() const {
    return static_cast<const Record&>(*this);
  }
};

using StmtList = std::span<const Stmt* const>;

struct BlockStmt : Stmt {
  StmtList items;
  const BlockScope* scope;  // None if it only groups statements.
};

struct ExprStmt : Stmt {
  const Expr* expr;
};

struct ComputedGotoStmt : ExprStmt {
  const ProtectedScope* protectedScope;
};

struct AsmOperand {
  enum Place : uint8_t { Register, Memory, Immediate };
  const Expr* expr;  // An lvalue for an output. For an input in memory, an lvalue or a struct.
  Place place = Register;
  bool isAlsoRead = false;  // An output with `+`.
  // For a matching constraint: the output whose register an input shares.
  std::optional<uint32_t> tiedTo;
  Name constraint;  // In the IR's notation. None for one in memory, or if any register will do.
};

struct AsmStmt : Stmt {
  Name text;  // In the IR's notation.
  // For `asm goto`. The text then sets one more output to the number of the label, from 1, or to 0.
  std::span<const Label* const> labels;
  std::span<const AsmOperand> outputs, inputs;
  std::span<const Name> clobbers;
  bool isVolatile;
};

// A pragma that changes code generation options until the end of its block.
struct PragmaStmt : Stmt {
  CodeOptions options;
};

struct DeclarationStmt : Stmt {
  const Symbol* variable;
  const Cleanup* cleanup;  // Its own, if it has one.
};

struct IfArm {
  const Expr* condition;
  const Stmt* body;
};

// A whole `else if` chain in one node, so that a long chain needs no deep recursion.
struct IfStmt : Stmt {
  std::span<const IfArm> arms;
  const Stmt* otherwise;  // May be missing.
};

struct LoopStmt : Stmt {
  const Expr* condition;  // May be missing, as may the step.
  const Expr* step;
  const Stmt* body;
};

struct CaseStmt : Stmt {
  // An inclusive range, sign- or zero-extended like the controlling expression.
  uint64_t low, high;
  uint32_t index;     // Among the cases of its switch.
  uint32_t position;  // The index of the first of a run of adjacent cases, which share one target.
  bool isDefault;
};

struct SwitchStmt : Stmt {
  const Expr* value;
  const Stmt* body;
  std::span<const CaseStmt* const> cases;
};

struct LabelStmt : Stmt {
  const Label* label;
};

struct FunctionBody {
  // With the parameter types that callers pass, even for an old-style (K&R) definition.
  const Type* type;
  std::span<Symbol* const> parameters;
  StmtList statements;
  std::span<const Label* const> labels;
  SourceLoc end;
  CodeOptions options;
};

constexpr uint16_t kDefaultPriority = UINT16_MAX;  // Of a constructor or a destructor.

// The attributes that few declarations have.
struct RareAttributes {
  std::optional<ir::Visibility> visibility;
  std::optional<Name> errorIfCalled, warningIfCalled;
  Name optimizeFlags;          // Separated by commas.
  uint8_t formatArgument = 0;  // From `format_arg`; counts from 1.
  bool mustUseResult = false;
  std::optional<bool> isCommon;
  bool staysUninitialized = false;  // Even under -ftrivial-auto-var-init.
  bool isWeakReference = false;
  ir::TlsModel tlsModel = ir::TlsModel::None;
  ir::AllocationSize allocationSize;
  std::optional<uint16_t> constructorPriority, destructorPriority;
  Name section, aliasee, cleanup;
  Name versions;  // From `symver`, separated by spaces.
};

// The `format` attribute of a function like printf or scanf: the positions of the format string and
// of the first argument to convert. They count from 1, and 0 is none.
struct FormatUse {
  bool scans = false;
  uint8_t string = 0;
  uint8_t firstValue = 0;
};

enum class SymbolKind : uint8_t { Variable, Function, Typedef, Enumerator, Tag };
enum class Linkage : uint8_t { None, Internal, External };

// A symbol table entry. All declarations of one variable or function share one symbol.
struct Symbol {
  SymbolKind kind = SymbolKind::Variable;
  Linkage linkage = Linkage::None;
  bool isStatic = false;  // It has static storage duration.
  bool isThreadLocal = false;
  bool isConstexpr = false;
  bool isRegister = false;
  bool isDefined = false;  // In this file; a tentative definition counts.
  bool isWeak = false;
  bool isImplicit = false;  // Implicitly declared by a call; a real declaration may still differ.
  bool isInlineDefinition = false;  // An inline definition: the external one is in another file.
  bool isGnuInline = false;
  bool hasPlainDeclaration = false;  // One at file scope that has `extern` or lacks `inline`.
  bool isUsed = false;               // Or has the `unused` attribute.
  FormatUse format;
  Availability availability;
  RareAttributes rare;
  Primitive builtin = Primitive::None;
  ir::AttributeSet attributes = 0;
  uint32_t index = 0;
  Name name;  // None for a compound literal.
  Name assemblyName;
  SourceLoc loc;
  const Type* type = nullptr;
  uint64_t requestedAlign = 0;
  uint64_t value = 0;  // Of an enumerator.
  const Initializer* initializer = nullptr;
  const FunctionBody* body = nullptr;
  const Symbol* labelOf =
      nullptr;  // If it only stands for the address of a label in that function.

  bool is(SymbolKind wanted) const { return kind == wanted; }
  uint64_t align() const { return requestedAlign > type->align ? requestedAlign : type->align; }
};

struct TranslationUnit {
  TranslationUnit(const ir::TargetInfo& target, Names& names)
      : target(target), names(names), types(target, arena) {}

  const ir::TargetInfo& target;
  Names& names;
  Arena arena;
  TypeTable types;
  std::deque<Initializer> initializers;
  std::vector<Symbol*> definitions;  // Of functions and variables at file scope, in order.
  // Declarations that may refer to the same entity as another symbol: through an asm label, or as
  // `__builtin_NAME`.
  std::vector<const Symbol*> aliases;
  std::string assembly;  // From `asm` at file scope.
  // How many indices have been assigned, for sizing side tables.
  uint32_t symbolCount = 0;
  uint32_t sharedCount = 0;
};

// The definitions as an indented tree.
std::string print(const TranslationUnit& unit);

}  // namespace dagcc::frontend
