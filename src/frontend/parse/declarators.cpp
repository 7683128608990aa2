// Parses declarators and type names (C17 6.7.6, 6.7.7).
//
// A declarator becomes a list of type derivations, from the name outward: `*a[3]` is "array of 3,
// pointer to". The checker then applies them, last first, to the type of the declaration
// specifiers.
#include "frontend/parse/parser.h"

namespace dagcc::frontend {

using enum TokenKind;

const Type* Parser::typeName() {
  return declarator(specifiers(DeclaratorRole::TypeName), DeclaratorRole::TypeName).type;
}

Declarator Parser::declarator(const Specifiers& specifiers, DeclaratorRole role) {
  Declarator result{.loc = loc(), .attributes = specifiers.attributes};
  Derivations steps;
  derivations(result, steps, role);
  if (role == DeclaratorRole::Declaration && accept(Keyword::Asm)) {
    open();
    result.assemblyName = check_.unit.names.intern(stringText("a symbol's name"));
    close();
  }
  attributes(result.attributes);
  if (!steps.empty()) result.parameters = steps[0].parameters;
  for (const Derivation& step : steps) {
    const ParameterList* list = step.parameters;
    const bool mayBeDefinition = list == result.parameters && role == DeclaratorRole::Declaration &&
                                 (at(LeftBrace) || atDeclaration());
    if (list && !list->hasPrototype && !list->parameters.empty() && !mayBeDefinition)
      check_.obsolete(step.loc, "only a function definition may list parameters without types");
  }
  if (specifiers.type) {
    result.type = check_.derive(specifiers.type, steps, result, role);
    if (specifiers.isConstexpr) result.type = check_.types.qualified(result.type, kConst);
  } else if (!steps.empty()) {
    result.type = check_.fail(result.loc, "a type can be inferred only for a plain name")->type;
  }
  return result;
}

void Parser::derivations(Declarator& into, Derivations& steps, DeclaratorRole role) {
  const auto nested = nest();
  attributes(into.attributes);
  if (at(Star)) {
    const SourceLoc star = take().loc;
    const Derivation pointer{.qualifiers = qualifiers(into.attributes), .loc = star};
    derivations(into, steps, role);
    steps.push_back(pointer);
    return;
  }
  if (atName() && role != DeclaratorRole::TypeName) {
    into.loc = loc();
    into.name = take().text;
  } else if (atNestedDeclarator(role)) {
    take();
    derivations(into, steps, role);
    close();
  } else if (role == DeclaratorRole::Declaration || role == DeclaratorRole::Member) {
    expected("a name");
  }
  while (at(LeftParen) || at(LeftBracket)) {
    if (steps.size() >= kMostNesting) reportNesting();
    if (atAttribute()) {
      attributeList(into.attributes);
    } else if (at(LeftBracket)) {
      steps.push_back(arraySuffix(into.attributes));
    } else {
      const SourceLoc start = take().loc;
      steps.push_back({.kind = TypeKind::Function, .loc = start, .parameters = parameterList()});
    }
  }
}

// In an abstract declarator, which has no name, a parenthesis may instead open a parameter list.
bool Parser::atNestedDeclarator(DeclaratorRole role) {
  if (!at(LeftParen)) return false;
  if (role == DeclaratorRole::Declaration || role == DeclaratorRole::Member) return true;
  const SaveAndRestore position(next_);
  const SaveAndRestore previous(previous_);
  next_ = &peek();
  while (accept(Keyword::Attribute)) skipParentheses();
  return !at(RightParen) && !at(Ellipsis) && !atDeclaration();
}

uint8_t Parser::qualifiers(Attributes& into) {
  uint8_t found = 0;
  while (true) {
    attributes(into);
    if (accept(Keyword::Const)) {
      found |= kConst;
    } else if (accept(Keyword::Volatile)) {
      found |= kVolatile;
    } else if (accept(Keyword::Restrict)) {
      found |= kRestrict;
    } else if (!atAtomicSpecifier() && accept(Keyword::Atomic)) {
      found |= kAtomic;
    } else {
      return found;
    }
  }
}

Derivation Parser::arraySuffix(Attributes& into) {
  Derivation step{.kind = TypeKind::Array, .loc = take().loc};
  step.qualifiers = qualifiers(into);
  step.isStatic = accept(Keyword::Static);
  step.qualifiers |= qualifiers(into);
  step.isStar = peek().kind == RightBracket && accept(Star);
  if (!at(RightBracket) || step.isStatic) step.count = assignment();
  expect(RightBracket, "']'");
  return step;
}

// After the opening parenthesis.
const ParameterList* Parser::parameterList() {
  const Scope scope(check_);
  const SaveAndRestore depth(check_.prototypeDepth, check_.prototypeDepth + 1);
  const size_t firstVlaSize = check_.pendingVlaSizes.size();
  ParameterList list{.hasPrototype = true};
  SmallVector<Symbol*, 8> parameters;
  const Type* lone = isTypedefName(*next_) ? check_.symbols.find(next_->text)->type : nullptr;
  if (at(RightParen)) {
    list.hasPrototype = check_.options.standard >= Standard::C23;
  } else if ((at(Keyword::Void) || (lone && lone->isVoid())) && peek().kind == RightParen) {
    take();
  } else if (atName() && !atDeclaration()) {
    list.hasPrototype = false;
    do {
      const Token& name = expectName("the name of a parameter");
      parameters.push_back(check_.newSymbol(SymbolKind::Variable, name.text, name.loc, nullptr));
    } while (accept(Comma));
  } else {
    do {
      list.isVariadic =
          (!parameters.empty() || check_.options.standard >= Standard::C23) && accept(Ellipsis);
      if (!list.isVariadic) parameters.push_back(parameter());
    } while (!list.isVariadic && accept(Comma));
  }
  close();

  Arena& arena = check_.unit.arena;
  SmallVector<Symbol*, 8> declared;
  check_.symbols.forEachInCurrentScope([&](Symbol* symbol) { declared.push_back(symbol); });
  list.parameters = arena.copy(std::span<Symbol* const>(parameters));
  list.declared = arena.copy(std::span<Symbol* const>(declared));
  if (check_.pendingVlaSizes.size() > firstVlaSize) {
    list.vlaSizes = arena.copy(ExprList(check_.pendingVlaSizes).subspan(firstVlaSize));
    check_.pendingVlaSizes.resize(firstVlaSize);
  }
  return check_.make<ParameterList>(list);
}

Symbol* Parser::parameter() {
  const Specifiers own = specifiers(DeclaratorRole::Parameter);
  return check_.declareParameter(own, declarator(own, DeclaratorRole::Parameter));
}

std::string Parser::stringText(std::string_view what) {
  if (!at(String)) expected(what);
  const Expr* literal = stringLiteral();
  if (literal->isError()) return "";
  const std::string_view bytes = literal->as<StringExpr>().bytes;
  return std::string(bytes.substr(0, bytes.find('\0')));
}

}  // namespace dagcc::frontend
