// A recursive descent parser for C (Aho, Lam, Sethi and Ullman, "Compilers", 2nd edition, 4.4.1).
// Each method is named for the nonterminal that it parses, and passes the parts to the checker,
// which does semantic analysis and builds the AST. For `return a + 1;`, `jumpStatement` calls
// `expression`, and passes the result to `Checker::returnStatement`.
//
// Error recovery is panic mode: a syntax error abandons the enclosing statement or declaration, and
// parsing resumes after it.
#pragma once

#include <span>
#include <vector>

#include "frontend/check/checker.h"
#include "frontend/parse/keywords.h"
#include "support/small_vector.h"

namespace dagcc::frontend {

// Every later stage recurses on the AST, so these two limits also bound their stack depth.
constexpr unsigned kMostNesting = 2000;
constexpr unsigned kMostOperators = 200'000;  // In one full expression.
constexpr unsigned kMostLoopNesting = 200;    // The loop passes take cubic time in it.

// Restores a variable's old value at the end of a scope, even if an exception ends it.
template <class T>
class SaveAndRestore {
 public:
  explicit SaveAndRestore(T& variable) : variable_(variable), saved_(variable) {}
  SaveAndRestore(T& variable, T newValue) : SaveAndRestore(variable) { variable = newValue; }
  SaveAndRestore(const SaveAndRestore&) = delete;
  ~SaveAndRestore() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

class Parser {
 public:
  Parser(std::span<const Token> tokens, Checker& checker);
  void translationUnit();

 private:
  using Statements = std::vector<const Stmt*>;
  using Derivations = SmallVector<Derivation, 4>;
  struct SyntaxError {};

  // Keeps a block scope or a prototype scope open for as long as this object lives.
  class Scope {
   public:
    explicit Scope(Checker& checker) : checker_(checker), context_(checker.context) {
      checker.symbols.enterScope();
    }
    ~Scope() { checker_.symbols.leaveScope(); }

   private:
    Checker& checker_;
    SaveAndRestore<Checker::StatementContext> context_;
  };

  // parser.cpp: tokens and errors.
  SourceLoc loc() const { return next_->loc; }
  Keyword keywordOf(const Token& token) const {
    return token.kind == TokenKind::Identifier ? keywords_[token.text.index] : Keyword::None;
  }
  Keyword keyword() const { return keywordOf(*next_); }
  bool at(TokenKind kind) const { return next_->kind == kind; }
  bool at(Keyword word) const { return keyword() == word; }
  bool atName() const { return at(TokenKind::Identifier) && at(Keyword::None); }
  const Token& peek() const;
  const Token& take() {
    previous_ = next_;
    if (!at(TokenKind::End)) ++next_;
    if (at(TokenKind::Pragma)) handlePragmas();
    return *previous_;
  }
  template <class Kind>
  bool accept(Kind kind) {
    if (!at(kind)) return false;
    take();
    return true;
  }
  const Token& expect(TokenKind kind, std::string_view what);
  const Token& expectName(std::string_view what);
  void expectSemicolon(std::string_view after);
  void open() { expect(TokenKind::LeftParen, "'('"); }
  void close() { expect(TokenKind::RightParen, "')'"); }
  void skipParentheses();
  [[noreturn]] void expected(std::string_view what);
  [[noreturn]] void refuse(SourceLoc where, std::string_view what);
  void synchronize(const Token* start);
  // Runs `parse`. After a syntax error, skips the rest of the construct that it was parsing.
  template <class Parse>
  void withRecovery(Parse parse) {
    const Token* start = next_;
    const size_t vlaSizeCount = check_.pendingVlaSizes.size();
    try {
      parse();
    } catch (const SyntaxError&) {
      check_.pendingVlaSizes.resize(vlaSizeCount);
      synchronize(start);
    }
  }
  [[nodiscard]] SaveAndRestore<unsigned> nest() {
    if (nesting_ >= kMostNesting) reportNesting();
    return {nesting_, nesting_ + 1};
  }
  [[noreturn]] void reportNesting();

  // pragmas.cpp
  void handlePragmas();
  // Pragmas that change code generation are deferred to the start of a declaration or a statement.
  bool handleDeferredPragmas();
  void diagnosticPragma(std::string_view request, SourceLoc where);
  void packPragma(std::string_view arguments, SourceLoc where);
  void visibilityPragma(std::string_view request, SourceLoc where);
  void standardPragma(bool CodeOptions::* option, std::string_view setting, SourceLoc where);
  void optimizePragma(std::string_view flags, SourceLoc where);
  void weakPragma(std::string_view names, SourceLoc where);
  void intrinsicsPragma(std::string_view rest, SourceLoc where);
  void pushOptions(std::string_view rest, SourceLoc where);
  void popOptions(std::string_view rest, SourceLoc where);
  void resetOptions(std::string_view rest, SourceLoc where);
  void contractPragma(std::string_view setting, SourceLoc where);
  void fenvAccessPragma(std::string_view setting, SourceLoc where);
  struct PragmaHandler {
    std::string_view name;
    void (Parser::*handle)(std::string_view rest, SourceLoc where);
    bool isDeferred = false;
  };
  static const PragmaHandler kPragmaHandlers[];
  friend Treatments pragmaTreatments();

  // attributes.cpp
  bool atAttribute() const;
  bool atAttributedLabel() const;
  void attributes(Attributes& into) {
    while (atAttribute()) attributeList(into);
  }
  void attributeList(Attributes& into);
  void attribute(Attributes& into, bool isGnu);
  uint8_t parameterNumber();
  Name attributeMessage();
  std::optional<ir::Visibility> visibilityNamed(std::string_view name, SourceLoc where);
  void applyOptimizeFlags(CodeOptions& options, std::string_view flags, SourceLoc where);
  void alignedAttribute(Attributes& into);
  void vectorSizeAttribute(Attributes& into);
  void formatAttribute(Attributes& into);
  void formatArgumentAttribute(Attributes& into);
  void modeAttribute(Attributes& into);
  void visibilityAttribute(Attributes& into);
  void optimizeAttribute(Attributes& into);
  Name nameInQuotes(std::string_view what);
  uint16_t priority();
  void tlsModelAttribute(Attributes& into);
  void allocationSizeAttribute(Attributes& into);
  struct AttributeReader {
    std::string_view name;
    void (*read)(Parser&, Attributes&);
  };
  static const AttributeReader kAttributeReaders[];
  friend Treatments attributeTreatments();
  void alignmentSpecifier(Attributes& into);

  // specifiers.cpp
  bool isTypedefName(const Token& token) const;
  bool beginsType(const Token& token) const;
  bool atDeclaration() const;
  bool atUnknownType() const;
  bool atAtomicSpecifier() const;
  Specifiers specifiers(DeclaratorRole role);
  bool modifier(Specifiers& into, DeclaratorRole role);
  const Type* namedType(Specifiers& into);
  const Type* typeofSpecifier();
  const Type* taggedType(Specifiers& into);
  void members(Tag& record);
  void memberDeclaration(Tag& record);
  void enumerators(Tag& tag, Attributes& own);

  // declarators.cpp
  const Type* typeName();
  Declarator declarator(const Specifiers& specifiers, DeclaratorRole role);
  void derivations(Declarator& into, Derivations& steps, DeclaratorRole role);
  bool atNestedDeclarator(DeclaratorRole role);
  uint8_t qualifiers(Attributes& into);
  Derivation arraySuffix(Attributes& into);
  const ParameterList* parameterList();
  Symbol* parameter();
  std::string stringText(std::string_view what);

  // declarations.cpp
  void declaration(Statements& out, bool isInFor = false);
  void initDeclarator(const Specifiers& specifiers, Declarator& declared, Statements& out);
  void takeVlaSizes(size_t first, Statements& out);
  void staticAssertion();
  void functionDefinition(const Specifiers& specifiers, const Declarator& declared);
  void oldStyleParameters(const ParameterList& list);
  InitializerSyntax initializer(bool isRepeated = false);
  std::span<const Designator> designators();

  // statements.cpp
  void blockItems(Statements& out);
  void blockItem(Statements& out);
  bool labels(Statements& out);
  const Stmt* statement();
  const Stmt* unlabeledStatement();
  const Stmt* compoundStatement();
  const Expr* condition();
  const Expr* parenthesizedCondition();
  void warnOfEmptyBody(bool isLoop);
  const Stmt* ifStatement();
  const Stmt* loopBody();
  const Stmt* whileStatement();
  const Stmt* doStatement();
  const Stmt* forStatement();
  const Stmt* switchStatement();
  const Stmt* jumpStatement();

  // inline_asm.cpp
  const Stmt* asmStatement();
  std::vector<AsmOperandSyntax> asmOperands();
  void fileScopeAsm();

  // expressions.cpp
  SourceLoc takeOperator();
  const Expr* expression();
  const Expr* assignment();
  const Expr* conditional();
  const Expr* binary(unsigned minPrecedence);
  const Expr* castExpression();
  const Expr* unary();
  const Expr* sizeOrAlignment();
  const Expr* postfix(const Expr* operand);
  SmallVector<const Expr*, 8> arguments();
  const Expr* primary();
  const Expr* stringLiteral();
  const Expr* statementExpression(SourceLoc start);
  const Expr* keywordExpression();
  const Expr* genericSelection(SourceLoc start);
  const Expr* offsetOf(SourceLoc start);

  Checker& check_;
  Diagnostics& diagnostics_;
  std::vector<Keyword> keywords_;
  const Token* next_;
  const Token* previous_;
  unsigned nesting_ = 0;
  unsigned operators_ = 0;
  bool isInExpression_ = false;
  uint64_t packLimit_ = 0;
  struct PushedPack {
    std::string label;
    uint64_t limit;
  };
  std::vector<PushedPack> pushedPacks_;
  struct DeferredPragma {
    const PragmaHandler* handler;
    std::string rest;
    SourceLoc loc;
  };
  std::vector<DeferredPragma> deferredPragmas_;
  std::vector<CodeOptions> pushedOptions_;
  std::vector<WarningSettings> pushedWarnings_;
  const Expr* lastParenthesized_ = nullptr;
};

}  // namespace dagcc::frontend
