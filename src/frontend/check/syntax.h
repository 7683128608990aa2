// The syntax that the parser collects for the checker, for constructs with too many parts to pass
// as separate arguments: declaration specifiers, declarators, initializers and `asm` operands.
#pragma once

#include <span>
#include <vector>

#include "frontend/ast/ast.h"

namespace dagcc::frontend {

struct Attributes {
  uint64_t align = 0;
  uint64_t vectorBytes = 0;
  uint8_t modeBytes = 0;  // From `mode`, which resizes an arithmetic type.
  bool isPacked = false;
  bool mayAlias = false;
  bool isTransparent = false;
  bool isWeak = false;
  bool isGnuInline = false;
  bool mayBeUnused = false;
  FormatUse format;
  Availability availability;
  RareAttributes rare;
  ir::AttributeSet forIr = 0;
  SourceLoc alignasLoc;
};

enum class StorageClass : uint8_t { None, Typedef, Extern, Static, Auto, Register };

struct Specifiers {
  const Type* type = nullptr;  // None if it is inferred.
  SourceLoc loc;
  StorageClass storage = StorageClass::None;
  uint8_t qualifiers = 0;
  bool isInline = false;
  bool isNoreturn = false;
  bool isThreadLocal = false;
  bool isConstexpr = false;
  bool hasAuto = false;      // In C23, where it may also ask for the type to be inferred.
  bool declaresTag = false;  // If so, the declaration needs no declarator.
  bool endsEarly = false;    // Another declaration seems to follow, with no semicolon between.
  Attributes attributes;
};

struct ParameterList {
  std::span<Symbol* const> parameters;  // In an old-style identifier list they have no types yet.
  std::span<Symbol* const> declared;    // Also the tags and enumerators declared among them.
  ExprList vlaSizes;  // Assignments that evaluate the sizes of variable-length arrays.
  bool hasPrototype = false;
  bool isVariadic = false;
};

// One type derivation of a declarator: pointer to, array of, or function returning (Clang's
// DeclaratorChunk).
struct Derivation {
  TypeKind kind = TypeKind::Pointer;  // Or Array, or Function.
  uint8_t qualifiers = 0;
  bool isStar = false;    // `[*]`
  bool isStatic = false;  // `[static 4]`
  SourceLoc loc;
  const Expr* count = nullptr;
  const ParameterList* parameters = nullptr;
};

enum class DeclaratorRole : uint8_t { Declaration, Member, Parameter, TypeName };

struct Declarator {
  Name name;
  SourceLoc loc;
  const Type* type = nullptr;
  Attributes attributes;  // With those of the specifiers.
  Name assemblyName;
  const ParameterList* parameters = nullptr;  // If the name itself is declared as a function.
};

struct Designator {
  SourceLoc loc;
  Name member;  // Or else the indices.
  uint64_t first = 0, last = 0;
};

struct InitializerSyntax {
  SourceLoc loc;
  std::span<const Designator> designators;
  const Expr* value = nullptr;  // Or else a list in braces.
  std::vector<InitializerSyntax> items;
};

struct AsmOperandSyntax {
  SourceLoc loc;
  Name name;  // From `[name]`, if there is one.
  std::string constraint;
  const Expr* expr;
};

struct AsmSyntax {
  SourceLoc loc;
  bool isVolatile = false;
  bool isBasic = false;  // It has no colon, so a `%` in its template means nothing.
  std::string text;
  std::vector<std::pair<Name, SourceLoc>> labels;
  std::vector<AsmOperandSyntax> outputs, inputs;
  std::vector<Name> clobbers;
};

struct GenericAssociation {
  SourceLoc loc;
  const Type* type;  // None for `default`.
  const Expr* value;
};

}  // namespace dagcc::frontend
