// Parses declarations, function definitions and initializers (C17 6.7, 6.9).
#include <algorithm>

#include "frontend/parse/parser.h"

namespace dagcc::frontend {

using enum TokenKind;

void Parser::declaration(Statements& out, bool isInFor) {
  const SaveAndRestore extension(check_.extensionDepth);
  while (accept(Keyword::Extension)) ++check_.extensionDepth;
  if (at(Keyword::StaticAssert)) return staticAssertion();
  if (at(Keyword::Asm)) return fileScopeAsm();
  const size_t firstVlaSize = check_.pendingVlaSizes.size();
  const bool beginsWithAttribute = atAttribute();
  const Specifiers declSpecifiers = specifiers(DeclaratorRole::Declaration);
  if (at(Semicolon) || declSpecifiers.endsEarly) {
    if (!declSpecifiers.declaresTag && !beginsWithAttribute &&
        !(declSpecifiers.type && declSpecifiers.type->isError()))
      check_.tolerate(declSpecifiers.loc, "this declares nothing");
    takeVlaSizes(firstVlaSize, out);
    return expectSemicolon("the declaration");
  }
  bool isFirst = true;
  do {
    Declarator declared = declarator(declSpecifiers, DeclaratorRole::Declaration);
    const ParameterList* list = declared.parameters;
    const bool hasOldStyleList = list && !list->hasPrototype && !list->parameters.empty();
    if (std::exchange(isFirst, false) && list &&
        (at(LeftBrace) || (hasOldStyleList && atDeclaration())))
      return functionDefinition(declSpecifiers, declared);
    const bool isLocalVariable = declSpecifiers.storage == StorageClass::None ||
                                 declSpecifiers.storage >= StorageClass::Auto;
    if (isInFor && (!isLocalVariable || (declared.type && declared.type->isFunction())))
      diagnostics_.error(declared.loc, "'for' can declare only automatic variables");
    takeVlaSizes(firstVlaSize, out);
    initDeclarator(declSpecifiers, declared, out);
  } while (accept(Comma));
  expectSemicolon("the declaration");
}

void Parser::initDeclarator(const Specifiers& specifiers, Declarator& declared, Statements& out) {
  const bool hasInitializer = accept(Equal);
  InitializerSyntax syntax;
  if (!declared.type) {  // `auto` or `__auto_type`: the initializer comes first, to give the type.
    if (!hasInitializer) expected("'='");
    syntax = {.loc = loc(), .value = check_.toRvalue(assignment())};
    declared.type = check_.types.qualified(
        syntax.value->type, specifiers.qualifiers | (specifiers.isConstexpr ? kConst : 0));
  }
  if (hasInitializer && declared.type->isFunction())
    declared.type = check_.fail(declared.loc, "a function cannot have an initializer")->type;
  Symbol* symbol = check_.declare(specifiers, declared, hasInitializer);
  if (hasInitializer) {
    try {
      if (!syntax.value) syntax = initializer();
    } catch (const SyntaxError&) {
      symbol->type = check_.types[TypeKind::Error];
      throw;
    }
    check_.initialize(*symbol, syntax);
  }
  check_.finishDeclaration(*symbol, out);
}

// Emits, as statements, the pending size expressions of variable-length arrays from `first` on.
void Parser::takeVlaSizes(size_t first, Statements& out) {
  std::vector<const Expr*>& pending = check_.pendingVlaSizes;
  if (pending.size() <= first) return;
  for (const Expr* length : ExprList(pending).subspan(first))
    out.push_back(check_.expressionStatement(length));
  pending.resize(first);
}

void Parser::staticAssertion() {
  const SourceLoc start = take().loc;
  open();
  const ConstantExpr* test = check_.integerConstant(conditional(), "a static assertion");
  const std::string message = accept(Comma) ? ": " + stringText("a message") : "";
  close();
  if (test && test->isZero()) diagnostics_.error(start, "static assertion failed{}", message);
  expectSemicolon("the static assertion");
}

void Parser::functionDefinition(const Specifiers& specifiers, const Declarator& declared) {
  if (!check_.symbols.isAtFileScope()) {
    check_.symbols.bind(check_.newSymbol(SymbolKind::Variable, declared.name, declared.loc,
                                         check_.types[TypeKind::Error]));
    refuse(declared.loc, "nested functions are");
  }
  Symbol* function = check_.declare(specifiers, declared, true);
  const ParameterList& list = *declared.parameters;
  const Scope scope(check_);
  for (Symbol* symbol : list.declared) {
    if (symbol->is(SymbolKind::Variable)) check_.warnOfShadowing(*symbol);
    check_.symbols.bind(symbol);
  }
  check_.pendingVlaSizes.assign(list.vlaSizes.begin(), list.vlaSizes.end());
  oldStyleParameters(list);
  take();
  check_.beginFunction(*function, declared, specifiers);
  Statements body;
  takeVlaSizes(0, body);
  blockItems(body);
  check_.finishFunction(body, expect(RightBrace, "'}'").loc);
}

// The parameter declarations of an old-style (K&R) definition, between `f(a, b)` and its body.
void Parser::oldStyleParameters(const ParameterList& list) {
  const SaveAndRestore depth(check_.prototypeDepth, 1U);
  while (!at(LeftBrace)) {
    const Specifiers declSpecifiers = specifiers(DeclaratorRole::Parameter);
    do {
      const Symbol* declared = check_.declareParameter(
          declSpecifiers, declarator(declSpecifiers, DeclaratorRole::Parameter));
      const auto listed = std::ranges::find(list.parameters, declared->name, &Symbol::name);
      if (listed == list.parameters.end()) {
        diagnostics_.error(declared->loc, "'{}' is not in the list of parameters",
                           check_.show(declared->name));
        continue;
      }
      **listed = *declared;
      check_.symbols.bind(*listed);
    } while (accept(Comma));
    expectSemicolon("the declaration");
  }
}

// Under a range designator (`[0 ... 9] =`) a value is used repeatedly, but must be evaluated once.
InitializerSyntax Parser::initializer(bool isRepeated) {
  InitializerSyntax syntax{.loc = loc()};
  if (!accept(LeftBrace)) {
    syntax.value = assignment();
    if (isRepeated && !syntax.value->type->isArray())
      syntax.value = check_.share(check_.toRvalue(syntax.value));
    return syntax;
  }
  const auto nested = nest();
  const SaveAndRestore operators(operators_);
  const unsigned operatorsBefore = operators_;
  while (!at(RightBrace)) {
    operators_ = operatorsBefore;
    const std::span<const Designator> path = designators();
    const bool hasRange =
        std::ranges::any_of(path, [](const Designator& d) { return d.first != d.last; });
    syntax.items.push_back(initializer(isRepeated || hasRange));
    syntax.items.back().designators = path;
    if (!accept(Comma)) break;
  }
  expect(RightBrace, "',' or '}'");
  return syntax;
}

std::span<const Designator> Parser::designators() {
  const auto index = [&]() -> uint64_t {
    const ConstantExpr* known = check_.integerConstant(conditional(), "an index in an initializer");
    return known ? known->bits : 0;
  };
  SmallVector<Designator> path;
  if (atName() && peek().kind == Colon) {
    check_.extension(loc(), "'member:' as a designator");
    path.push_back({loc(), take().text});
    take();
    return check_.unit.arena.copy(std::span<const Designator>(path));
  }
  while (at(Dot) || at(LeftBracket)) {
    Designator designator{loc()};
    if (take().kind == Dot) {
      designator.member = expectName("the name of a member").text;
    } else {
      designator.first = designator.last = index();
      if (at(Ellipsis)) check_.extension(loc(), "a range of indices");
      if (accept(Ellipsis)) designator.last = index();
      expect(RightBracket, "']'");
    }
    path.push_back(designator);
  }
  if (path.empty()) return {};
  if (!accept(Equal)) {
    if (path.size() > 1 || path[0].member) expected("'='");
    check_.extension(loc(), "a designator without '='");
  }
  return check_.unit.arena.copy(std::span<const Designator>(path));
}

}  // namespace dagcc::frontend
