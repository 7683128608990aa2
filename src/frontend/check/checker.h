// Semantic analysis (Clang's Sema): name lookup, type checking, implicit conversions and constant
// folding. The parser calls a method for each construct, and gets back its typed AST node.
//
// A method that finds an error reports it and returns a node of the error type, which every other
// method accepts silently, so errors do not cascade. Each group of methods below names the file
// that implements it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/ast/ast.h"
#include "frontend/check/symbol_table.h"
#include "frontend/check/syntax.h"
#include "frontend/translate.h"
#include "ir/library.h"
#include "support/quad.h"
#include "support/small_vector.h"

namespace dagcc::frontend {

constexpr std::string_view kBuiltinPrefix = "__builtin_";

// The context of a conversion "as if by assignment", for the error message if it is invalid.
struct Purpose {
  enum Kind : uint8_t { Assigning, Initializing, Returning, Passing };
  Kind kind;
  size_t argument = 0;  // Counting from 1.
  Name callee;
};

// Member lookup: the path to a member through anonymous structs and unions; empty if there is none.
SmallVector<const Member*> findMember(const Tag& record, Name name);
// The bit-field whose value this expression has, if any.
const Member* bitFieldOf(const Expr* expr);
bool isNullPointerConstant(const Expr* expr);
// The function of doubles of which `name`, such as `sinl`, is the form for `long double`.
const ir::LibraryFunction* longDoubleFormOf(std::string_view name);
// Whether it is one of `__atomic_*` and `__sync_*`.
bool isAtomicBuiltin(std::string_view name);

struct LayoutRequest;

class Checker {
 public:
  Checker(TranslationUnit& unit, const LanguageOptions& options, Diagnostics& diagnostics);

  TranslationUnit& unit;
  TypeTable& types;
  const LanguageOptions& options;
  Diagnostics& diagnostics;
  SymbolTable symbols;
  // The assignments that evaluate the sizes of the variable-length arrays (VLAs) in the types just
  // parsed. The construct that uses those types takes them, and evaluates them first.
  std::vector<const Expr*> pendingVlaSizes;
  unsigned extensionDepth = 0;  // How many `__extension__`s are in force.
  unsigned prototypeDepth = 0;
  uint64_t repeatsByRanges = 0;                    // Of initializers, as in `[0 ... 99] = 1`.
  std::vector<ir::Visibility> pushedVisibilities;  // By `#pragma GCC visibility`.
  // The settings for the warnings that are issued at the end of a function: those at its start,
  // plus any pragmas inside it.
  WarningSettings flowWarnings;

  // checker.cpp: messages.
  std::string show(const Type* type) const { return quote(type, unit.names); }
  std::string_view show(Name name) const { return unit.names[name]; }
  template <class... Args>
  const Expr* fail(SourceLoc loc, fmt::format_string<Args...> format, Args&&... args) {
    diagnostics.error(loc, format, std::forward<Args>(args)...);
    return poison(loc);
  }
  // An expression of the error type, for an error that has been reported.
  const Expr* poison(SourceLoc loc);
  // Reports a GNU extension: something that ISO C forbids. Silent without -pedantic.
  void extension(SourceLoc loc, std::string_view what);
  // Reports something that ISO C forbids but compilers accept (GCC's pedwarn): a warning, or an
  // error under -pedantic-errors.
  void tolerate(SourceLoc loc, std::string_view message, Warning which = Warning::Unnamed);
  // Reports something that only C89 allows: tolerated in the GNU dialects up to C17, and otherwise
  // an error.
  void obsolete(SourceLoc loc, std::string_view message, Warning which = Warning::Unnamed);
  void checkAvailability(Availability availability, Name name, SourceLoc loc);
  // Whether an operation that may round must not be folded, because it depends on the rounding mode
  // at run time.
  bool roundsAtRunTime() const { return context.code.fenvAccess && currentFunction(); }

  // typo_correction.cpp: "; did you mean 'x'?" if something of that kind has a similar name.
  std::string suggestion(Name name, bool wantsType) const;
  std::string memberSuggestion(Name name, const Tag& record) const;

  // unused.cpp
  void watchForUse(const Symbol& symbol, Warning warning);
  // Warns of the unused symbols among those watched from position `first` on, and stops watching
  // them.
  void reportUnused(size_t first);

  // style_warnings.cpp: those that a project asks for by name, to hold its code to a style.
  void warnOfDeclaration(const Symbol* earlier, const Specifiers& specifiers,
                         const Declarator& declarator, bool isDefinition);
  void warnOfShadowing(const Symbol& symbol);
  void warnOfUnusedLabels();

  // literals.cpp
  const Expr* number(const Token& token);
  const Expr* imaginary(const Expr* part);
  const Expr* character(const Token& token);
  const Expr* string(std::span<const Token> tokens);
  const Expr* string(std::string_view text, SourceLoc loc);
  const Expr* constant(const Type* type, uint64_t bits, SourceLoc loc,
                       const Expr* formula = nullptr, bool isOnlyFolded = false);
  const Expr* integer(int value, SourceLoc loc);
  const Expr* real(const Type* type, double value, SourceLoc loc);

  // conversions.cpp
  // Lvalue conversion, and array-to-pointer and function-to-pointer decay (C17 6.3.2.1).
  const Expr* toRvalue(const Expr* expr);
  // The same, followed by the integer promotions (C17 6.3.1.1p2).
  const Expr* promote(const Expr* expr);
  // Builds a conversion, without checking that C allows it.
  const Expr* convert(const Expr* expr, const Type* to, bool isExplicit = false);
  const Expr* reinterpret(const Expr* expr, const Type* to);
  const Expr* convertAsIfAssigned(const Expr* expr, const Type* to, Purpose purpose);
  const Expr* cast(const Type* to, const Expr* operand, SourceLoc loc);
  const Expr* condition(const Expr* expr);
  // Wraps a value so that it can be used twice but is evaluated once.
  const Expr* share(const Expr* expr);
  // Requires an integer constant expression (C17 6.6p6). Otherwise reports an error about `what`,
  // and returns null.
  const ConstantExpr* integerConstant(const Expr* expr, std::string_view what);

  // operators.cpp
  const Expr* unary(Operator op, const Expr* operand, SourceLoc loc);
  const Expr* binary(Operator op, const Expr* left, const Expr* right, SourceLoc loc);
  const Expr* comma(const Expr* left, const Expr* right, SourceLoc loc);
  // Evaluates the steps in order, and then the result.
  const Expr* sequence(ExprList steps, const Expr* result, SourceLoc loc);
  const Expr* conditional(const Expr* test, const Expr* ifTrue, const Expr* ifFalse, SourceLoc loc);

  // wide.cpp. The first takes a conversion or an operator with a type of 128 bits on either side.
  // It gives a constant, a call of the run-time library, or the node itself.
  const Expr* lowerWide(const Expr* node);
  const Expr* wideConstant(const Type* type, UInt128 bits, SourceLoc loc);
  // The value of a real constant of any type, and such a constant from its value.
  static std::optional<Quad> realValueOf(const Expr* expr);
  const Expr* realConstant(const Type* type, Quad value, SourceLoc loc);

  // overflow.cpp: an integer operator's node, with what -ftrapv or a wide bit-field adds to it.
  const Expr* withOverflowRules(const Expr* node);
  // `__builtin_add_overflow` and its like, where one of the three types has 128 bits.
  const Expr* wideOverflow(Operator op, ExprList arguments, SourceLoc loc);

  // complex.cpp. Every operation is rewritten here into operations on the two parts.
  const Expr* complexNumber(const Expr* real, const Expr* imaginary, const Type* type);
  const Expr* complexPart(const Expr* operand, bool isImaginary, SourceLoc loc);
  const Expr* convertComplex(const Expr* expr, const Type* to);
  const Expr* complexUnary(Operator op, const Expr* operand, SourceLoc loc);
  const Expr* complexBinary(Operator op, const Expr* left, const Expr* right, SourceLoc loc);
  const Type* commonComplexType(const Type* a, const Type* b);

  // atomics.cpp
  const Expr* atomicRead(const Expr* lvalue);
  const Expr* atomicAssign(const Expr* target, const Expr* source, SourceLoc loc);
  const Expr* atomicBuiltin(std::string_view name, ExprList arguments, SourceLoc loc);

  // objects.cpp: lvalues, assignment, sizeof, _Alignof and _Generic.
  const Expr* identifier(Name name, SourceLoc loc, bool isCalled);
  const Expr* reference(const Symbol* symbol, SourceLoc loc);
  const Expr* member(const Expr* record, Name name, bool isArrow, SourceLoc loc);
  const Expr* subscript(const Expr* base, const Expr* index, SourceLoc loc);
  const Expr* dereference(const Expr* pointer, SourceLoc loc);
  const Expr* addressOf(const Expr* operand, SourceLoc loc);
  bool checkModifiable(const Expr* target, SourceLoc loc);
  const Expr* assign(const Expr* target, const Expr* source, SourceLoc loc);
  const Expr* update(Operator op, const Expr* target, const Expr* operand, SourceLoc loc,
                     bool yieldsOld = false);
  const Expr* sizeOf(const Type* type, SourceLoc loc);
  const Expr* sizeOf(const Expr* operand, SourceLoc loc);
  const Expr* alignOf(const Type* type, SourceLoc loc);
  const Expr* alignOf(const Expr* operand, SourceLoc loc);
  const Expr* genericSelection(const Expr* control, std::span<const GenericAssociation> choices,
                               SourceLoc loc);
  // `expr`, preceded by the pending VLA sizes from position `first` on.
  const Expr* afterVlaSizes(size_t first, const Expr* expr);

  // calls.cpp, library.cpp and builtins.cpp
  const Expr* call(const Expr* callee, ExprList arguments, SourceLoc loc, SourceLoc closeLoc);
  const Expr* builtinCall(Name name, ExprList arguments, SourceLoc loc);
  const Expr* builtin(Primitive which, const Type* type, ExprList arguments, SourceLoc loc,
                      Operator op = Operator::None);
  const Expr* vaArg(const Expr* list, const Type* type, SourceLoc loc);
  const Expr* convertVector(const Expr* vector, const Type* to, SourceLoc loc);
  const Expr* vaListAddress(const Expr* list);
  // The type of a C library function, or null if dagcc does not know the function.
  const Type* libraryType(std::string_view name);
  // Calls a routine of the run-time library, whose parameters have the types of the arguments.
  const Expr* runtimeCall(std::string_view name, const Type* result, ExprList arguments,
                          SourceLoc loc);
  // Whether the current dialect reserves the name for the C library.
  bool isLibraryName(std::string_view name) const;
  Symbol* declareImplicitly(Name name, const Type* type, SourceLoc loc);
  const Symbol* declareBuiltin(Name name, const Type* type, SourceLoc loc);

  // target_intrinsics.cpp
  bool hasTargetIntrinsics = false;  // Set by the target's header.
  bool isTargetIntrinsic(Name name) const;
  const Expr* targetIntrinsicCall(Name name, ExprList arguments, SourceLoc loc);

  // initializers.cpp
  void initialize(Symbol& variable, const InitializerSyntax& syntax);
  const Expr* compoundLiteral(const Type* type, const InitializerSyntax& syntax, SourceLoc loc);

  // declarators.cpp
  const Type* derive(const Type* base, std::span<const Derivation> steps,
                     const Declarator& declarator, DeclaratorRole role);
  const Type* qualify(const Type* type, uint8_t qualifiers, SourceLoc loc);
  uint64_t alignment(const Expr* bytes);
  uint64_t largestObjectSize() const;
  void checkComplexity(const Type* type, SourceLoc loc);

  // tags.cpp
  Tag& referToTag(TagKind kind, Name name, SourceLoc loc, bool isDeclaration);
  Tag& beginTag(TagKind kind, Name name, SourceLoc loc);
  void addMember(Tag& record, const Declarator& declarator, const Expr* width);
  void finishRecord(Tag& record, const Attributes& attributes, uint64_t packLimit);
  void makeTransparent(const Type* type, SourceLoc loc);
  void fixUnderlyingType(Tag& tag, const Type* type, SourceLoc loc);
  Symbol* addEnumerator(const Tag& tag, Name name, SourceLoc loc, const Expr* given,
                        const Symbol* previous);
  void finishEnum(Tag& tag, std::span<Symbol* const> enumerators, const Attributes& attributes);

  // variable_records.cpp
  void layOutVariableRecord(Tag& record, const LayoutRequest& request);
  const Expr* passVariableRecord(const Expr* argument);

  // declarations.cpp
  Symbol* newSymbol(SymbolKind kind, Name name, SourceLoc loc, const Type* type);
  // Adds a symbol without linkage to the symbol table. Reports a redefinition if the current scope
  // already has that name.
  void bindUnique(Symbol* symbol);
  Symbol* declare(const Specifiers& specifiers, const Declarator& declarator, bool isDefinition);
  Symbol* declareParameter(const Specifiers& specifiers, const Declarator& declarator);
  // Called after any initializer. For a local variable, appends its declaration statement to `out`.
  void finishDeclaration(Symbol& symbol, std::vector<const Stmt*>& out);
  void finishUnit();

  // storage.cpp: thread-local and `constexpr` variables, and the attributes that place a symbol.
  void applyStorage(Symbol& symbol, const Specifiers& specifiers, const Declarator& declarator,
                    bool isDefinition);
  void checkConstexpr(const Symbol& variable, const InitializerSyntax& syntax);
  const Cleanup* enterCleanup(const Symbol& variable);
  void weakPragma(Name name, Name aliasee, SourceLoc loc);

  // statements.cpp
  void beginFunction(Symbol& function, const Declarator& declarator, const Specifiers& specifiers);
  void finishFunction(StmtList statements, SourceLoc end);
  const Symbol* currentFunction() const { return function_.symbol; }
  const FunctionBody& currentBody() const { return *function_.body; }
  const Stmt* expressionStatement(const Expr* expr);
  const Stmt* block(StmtList items, SourceLoc loc, const BlockScope* scope = nullptr);
  const Stmt* ifStatement(std::span<const IfArm> arms, const Stmt* otherwise, SourceLoc loc);
  const Stmt* loop(StmtKind kind, const Expr* test, const Expr* step, const Stmt* body,
                   SourceLoc loc);
  const Stmt* returnStatement(const Expr* result, SourceLoc loc);
  const Expr* statementExpression(StmtList items, SourceLoc loc);

  // inline_asm.cpp
  const Stmt* asmStatement(const AsmSyntax& syntax);
  bool namesStackPointer(Name name) const;

  // jumps.cpp
  struct SwitchState {
    const Expr* value;
    const ProtectedScope* protectedScope;
    const BlockScope* scope;
    std::vector<const CaseStmt*> cases;
  };
  // What encloses the statement being parsed. The parser restores it when it leaves a scope.
  struct StatementContext {
    const ProtectedScope* protectedScope = nullptr;
    SwitchState* innermostSwitch = nullptr;
    unsigned loopDepth = 0;
    size_t localLabelCount = 0;
    BlockScope* scope = nullptr;
    const Cleanup* cleanup = nullptr;
    CodeOptions code;
  } context;

  void beginBlockScope();
  void enterProtectedScope(const Symbol* variable, SourceLoc loc);
  SwitchState beginSwitch(const Expr* control);
  const Stmt* caseLabel(const Expr* low, const Expr* high, const Stmt* previous, SourceLoc loc);
  const Stmt* finishSwitch(const SwitchState& state, const Stmt* body, SourceLoc loc);
  const Stmt* breakOrContinue(StmtKind kind, SourceLoc loc);
  void declareLocalLabel(Name name);
  const Stmt* label(Name name, SourceLoc loc, bool mayBeUnused);
  const Label* jumpTarget(Name name, SourceLoc loc);
  const Stmt* gotoStatement(Name name, SourceLoc loc);
  const Stmt* computedGoto(const Expr* target, SourceLoc loc);
  const Expr* labelAddress(Name name, SourceLoc loc);

  template <class Node, class... Fields>
  const Node* make(Fields&&... fields) {
    return unit.arena.make<Node>(std::forward<Fields>(fields)...);
  }
  const Expr* makeUnary(ExprKind kind, const Type* type, const Expr* operand, SourceLoc loc) {
    return make<UnaryExpr>(Expr{.kind = kind, .loc = loc, .type = type}, operand);
  }
  const Expr* makeBinary(ExprKind kind, Operator op, const Type* type, const Expr* left,
                         const Expr* right, SourceLoc loc) {
    return make<BinaryExpr>(Expr{.kind = kind, .op = op, .loc = loc, .type = type}, left, right);
  }

 private:
  struct LabelUse {
    uint32_t label;
    SourceLoc loc;
    const ProtectedScope* protectedScope;
    const BlockScope* scope;
    bool isJump;
  };
  struct Watched {
    const Symbol* symbol;
    Warning warning;
    WarningSettings settings;  // As at its declaration.
  };
  struct FunctionState {
    Symbol* symbol = nullptr;
    FunctionBody* body = nullptr;
    size_t firstWatched = 0;
    std::vector<Label*> labels;
    std::unordered_map<Name, uint32_t> labelsByName;
    std::vector<uint32_t> localLabels;  // From `__label__`, innermost last.
    std::vector<LabelUse> labelUses;
    std::vector<LabelUse> computedGotos;
  };

  // After an error, parts of the AST are missing, so warnings that depend on all of it may be
  // false.
  bool hasErrors() const { return diagnostics.hardErrorCount() != earlierErrors_; }
  const Type* makeVaList();
  void predeclareTypes();
  void recognizeLibraryFunction(Symbol& function);
  Symbol* declareTypedef(const Declarator& declarator);
  Symbol* declareWithLinkage(const Specifiers& specifiers, const Declarator& declarator,
                             bool isDefinition);
  Symbol*& symbolWithLinkage(Name name);
  uint32_t newLabel(Name name);
  uint32_t findLabel(Name name);
  void checkJump(const ProtectedScope* from, const ProtectedScope* to, SourceLoc loc);
  void checkLabelUses();
  void defineAlias(Symbol& symbol, Name aliasee, SourceLoc loc);
  void finishWeakPragmas();

  std::vector<Symbol*>
      withLinkage_;  // Indexed by name: symbols with linkage, even when out of scope.
  struct WeakPragma {
    Name aliasee;
    SourceLoc loc;
  };
  std::map<Name, WeakPragma> weakPragmas_;  // For names that are not declared yet.
  const Type* vaList_ = nullptr;
  FunctionState function_;
  std::vector<Watched> watched_;
  unsigned earlierErrors_ = diagnostics.hardErrorCount();
};

}  // namespace dagcc::frontend
