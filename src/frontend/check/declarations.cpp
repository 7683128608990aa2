// Semantic analysis of declarations of variables, functions and typedefs: linkage (C17 6.2.2),
// compatibility of redeclarations (6.7p4), and tentative definitions (6.9.2).
#include <algorithm>

#include "frontend/check/checker.h"

namespace dagcc::frontend {
namespace {

// A name that was declared only so that an error about it is not repeated.
bool isErrorPlaceholder(const Symbol* symbol) { return symbol->type && symbol->type->isError(); }

void reportClash(Checker& checker, SourceLoc loc, std::string_view message, const Symbol& earlier) {
  checker.diagnostics.error(loc, "{}", message);
  if (!earlier.loc) return;
  checker.diagnostics.note(earlier.loc, "the earlier {} is here",
                           earlier.isImplicit  ? "use without a declaration"
                           : earlier.isDefined ? "definition"
                                               : "declaration");
}

void reportRedefinition(Checker& checker, SourceLoc loc, SymbolKind kind, const Symbol& earlier) {
  reportClash(checker, loc,
              fmt::format("redefinition of '{}'{}", checker.show(earlier.name),
                          kind == earlier.kind ? "" : " as a different kind of symbol"),
              earlier);
}

void reportConflict(Checker& checker, const Declarator& declarator, const Symbol& earlier) {
  reportClash(
      checker, declarator.loc,
      fmt::format("conflicting types for '{}': {} here, but {} before", checker.show(earlier.name),
                  checker.show(declarator.type), checker.show(earlier.type)),
      earlier);
}

void checkSpecifiers(Checker& checker, const Specifiers& specifiers, const Declarator& declarator,
                     bool isDefinition) {
  using enum StorageClass;
  Diagnostics& diagnostics = checker.diagnostics;
  const StorageClass storage = specifiers.storage;
  const Type* type = declarator.type;
  const bool isFunction = type->isFunction() && storage != Typedef;
  const bool isInBlock = !checker.symbols.isAtFileScope();
  const SourceLoc loc = declarator.loc;
  if (type->isError()) return;
  if ((specifiers.isInline || specifiers.isNoreturn) && !isFunction)
    diagnostics.error(loc, "only a function can be 'inline' or '_Noreturn'");
  if ((storage == Auto || storage == Register) &&
      (isFunction || (!isInBlock && !declarator.assemblyName)))
    diagnostics.error(loc, "only a local variable can be 'auto' or 'register'");
  if (storage == Static && isFunction && isInBlock)
    diagnostics.error(loc, "a function declared in a block cannot be 'static'");
  if (storage == Typedef && isDefinition)
    diagnostics.error(loc, "a typedef cannot have an initializer or a body");
  if (storage == Extern && isDefinition && isInBlock)
    diagnostics.error(loc, "an 'extern' variable in a block cannot be initialized");
  if (type->hasVariableSize ? storage == Static || storage == Extern
                            : type->isVariablyModified && storage == Extern)
    diagnostics.error(loc, "a variable-length array cannot be 'static' or 'extern'");
  const Attributes& attributes = declarator.attributes;
  if (attributes.alignasLoc && (isFunction || storage == Typedef || storage == Register)) {
    diagnostics.error(attributes.alignasLoc, "'_Alignas' is not allowed on this declaration");
  } else if (attributes.alignasLoc && attributes.align && attributes.align < type->align) {
    diagnostics.error(attributes.alignasLoc, "'_Alignas' cannot lower the alignment of {}",
                      checker.show(type));
  }
}

// C17 6.7.6.3p15: an old-style (K&R) definition fixes the number of parameters.
bool agreeOnParameterCount(const Symbol& earlier, const Declarator& declarator, bool isDefinition) {
  const Type* type = declarator.type;
  if (earlier.body && type->hasPrototype)
    return earlier.body->parameters.size() == type->parameters.size();
  if (!isDefinition || !declarator.parameters || !earlier.type->hasPrototype) return true;
  return earlier.type->parameters.size() == declarator.parameters->parameters.size();
}

bool mergeTypes(Checker& checker, Symbol& earlier, const Declarator& declarator,
                bool isDefinition) {
  const Type* type = declarator.type;
  bool isCompatible = areCompatible(earlier.type, type);
  if (type->isFunction()) {
    // GNU C lets a prototype have unpromoted parameter types even if the definition is old-style.
    if (isDefinition && !type->hasPrototype)
      isCompatible = areCompatibleUnqualified(earlier.type->element, type->element);
    isCompatible = isCompatible && agreeOnParameterCount(earlier, declarator, isDefinition);
    // An earlier `int printf();` was given the library's prototype, which this one may omit again.
    if (!type->hasPrototype && !isDefinition && earlier.type->isVariadic &&
        checker.libraryType(checker.show(earlier.name)))
      isCompatible = areCompatible(earlier.type->element, type->element);
  }
  if (isCompatible) {
    earlier.type = checker.types.composite(type, earlier.type);
    return true;
  }
  // An implicit declaration did no harm if it had the library's prototype, or if the function
  // returns `void` or the type that was assumed.
  const bool wasHarmless =
      earlier.isImplicit && (earlier.type->hasPrototype || type->element->isVoid() ||
                             areCompatible(earlier.type->element, type->element));
  if (wasHarmless) earlier.type = type;
  if (!wasHarmless) reportConflict(checker, declarator, earlier);
  return wasHarmless;
}

// Merges a redeclaration into the earlier symbol. Returns false, after an error, if they conflict.
bool mergeRedeclaration(Checker& checker, Symbol& earlier, SymbolKind kind, Linkage linkage,
                        const Declarator& declarator, bool isDefinition) {
  const bool replacesInlineBody = earlier.isGnuInline && earlier.isInlineDefinition;
  if (earlier.kind != kind ||
      (isDefinition && (earlier.initializer || (earlier.body && !replacesInlineBody)))) {
    reportRedefinition(checker, declarator.loc, kind, earlier);
    return false;
  }
  if (earlier.linkage != linkage && !earlier.isImplicit) {
    reportClash(checker, declarator.loc,
                fmt::format(fmt::runtime(linkage == Linkage::Internal
                                             ? "'{}' is 'static' here, but was not before"
                                             : "'{}' is not 'static' here, but was before"),
                            checker.show(earlier.name)),
                earlier);
    return false;
  }
  return mergeTypes(checker, earlier, declarator, isDefinition);
}

void applyRareAttributes(Checker& checker, Symbol& symbol, const Declarator& declarator) {
  const RareAttributes& given = declarator.attributes.rare;
  RareAttributes& own = symbol.rare;
  if (given.visibility && own.visibility && given.visibility != own.visibility)
    checker.diagnostics.warning(Warning::Attributes, declarator.loc,
                                "'{}' keeps the visibility that it had before",
                                checker.show(symbol.name));
  if (!own.visibility) own.visibility = given.visibility;
  if (!own.visibility && !checker.pushedVisibilities.empty())
    own.visibility = checker.pushedVisibilities.back();
  if (given.errorIfCalled) own.errorIfCalled = given.errorIfCalled;
  if (given.warningIfCalled) own.warningIfCalled = given.warningIfCalled;
  if (given.optimizeFlags) own.optimizeFlags = given.optimizeFlags;
  if (given.formatArgument != 0) own.formatArgument = given.formatArgument;
  own.mustUseResult |= given.mustUseResult;
  if (given.allocationSize.size != 0) own.allocationSize = given.allocationSize;
}

void applyAttributes(Symbol& symbol, const Specifiers& specifiers, const Declarator& declarator) {
  const Attributes& attributes = declarator.attributes;
  if (attributes.availability.kind > symbol.availability.kind)
    symbol.availability = attributes.availability;
  symbol.requestedAlign = std::max(symbol.requestedAlign, attributes.align);
  symbol.attributes |= attributes.forIr;
  if (specifiers.isInline) symbol.attributes |= ir::kInlineHint;
  if (specifiers.isNoreturn) symbol.attributes |= ir::kNoReturn;
  symbol.isUsed |= attributes.mayBeUnused;
  if (attributes.format.string != 0) symbol.format = attributes.format;
  symbol.isWeak |= attributes.isWeak;
  symbol.isGnuInline |= attributes.isGnuInline;
  if (declarator.assemblyName) symbol.assemblyName = declarator.assemblyName;
}

}  // namespace

Symbol* Checker::newSymbol(SymbolKind kind, Name name, SourceLoc loc, const Type* type) {
  return unit.arena.make<Symbol>(
      Symbol{.kind = kind, .index = unit.symbolCount++, .name = name, .loc = loc, .type = type});
}

Symbol*& Checker::symbolWithLinkage(Name name) {
  if (name.index >= withLinkage_.size()) withLinkage_.resize(unit.names.size());
  return withLinkage_[name.index];
}

void Checker::bindUnique(Symbol* symbol) {
  const Symbol* earlier = symbols.findInCurrentScope(symbol->name);
  if (earlier && !isErrorPlaceholder(earlier) && !isErrorPlaceholder(symbol))
    reportRedefinition(*this, symbol->loc, symbol->kind, *earlier);
  symbols.bind(symbol);
}

Symbol* Checker::declareTypedef(const Declarator& declarator) {
  const Type* type = declarator.type;
  if (type->tag && !type->tag->typedefName) type->tag->typedefName = declarator.name;
  if (declarator.attributes.isTransparent) makeTransparent(type, declarator.loc);
  if (declarator.attributes.align) type = types.aligned(type, declarator.attributes.align);
  const Symbol* earlier = symbols.findInCurrentScope(declarator.name);
  const bool isRepeated = earlier && earlier->is(SymbolKind::Typedef) && !type->isVariablyModified;
  // Redeclaring a typedef keeps the attributes of the earlier declaration.
  if (isRepeated && earlier->type->hasOwnAlign &&
      (!type->hasOwnAlign || earlier->type->align > type->align))
    type = types.aligned(type, earlier->type->align);
  if (isRepeated && earlier->type->mayAlias) type = types.aliasing(type);
  Symbol* symbol = newSymbol(SymbolKind::Typedef, declarator.name, declarator.loc,
                             types.named(type, declarator.name));
  symbol->availability = declarator.attributes.availability;
  if (isRepeated) {
    if (!areCompatible(earlier->type, type)) reportConflict(*this, declarator, *earlier);
    symbols.bind(symbol);
  } else {
    bindUnique(symbol);
  }
  return symbol;
}

Symbol* Checker::declareWithLinkage(const Specifiers& specifiers, const Declarator& declarator,
                                    bool isDefinition) {
  const Name name = declarator.name;
  const bool isFunction = declarator.type->isFunction();
  const SymbolKind kind = isFunction ? SymbolKind::Function : SymbolKind::Variable;
  const StorageClass storage = specifiers.storage;
  const Symbol* visible = symbols.find(name);
  const bool inherits = (isFunction || storage == StorageClass::Extern) && visible &&
                        visible->linkage == Linkage::Internal;
  const Linkage linkage = storage == StorageClass::Static || specifiers.isConstexpr || inherits
                              ? Linkage::Internal
                              : Linkage::External;

  const Symbol* inSameScope = symbols.findInCurrentScope(name);
  if (inSameScope && inSameScope->linkage == Linkage::None && !isErrorPlaceholder(inSameScope))
    reportRedefinition(*this, declarator.loc, kind, *inSameScope);
  Symbol* symbol = symbolWithLinkage(name);
  warnOfDeclaration(symbol, specifiers, declarator, isDefinition);
  if (!symbol || !mergeRedeclaration(*this, *symbol, kind, linkage, declarator, isDefinition)) {
    symbol = symbolWithLinkage(name) = newSymbol(kind, name, declarator.loc, declarator.type);
    symbol->isStatic = true;
    symbol->isThreadLocal = specifiers.isThreadLocal;
    if (isFunction && linkage == Linkage::External && !isDefinition)
      recognizeLibraryFunction(*symbol);
  }
  if (std::exchange(symbol->isImplicit, false) || isDefinition) symbol->loc = declarator.loc;
  symbol->linkage = linkage;
  symbols.bind(symbol);

  if (!symbols.isAtFileScope()) return symbol;
  symbol->hasPlainDeclaration |= !specifiers.isInline || storage == StorageClass::Extern;
  // At file scope, a variable without `extern` or an initializer is a tentative definition.
  const bool defines = isDefinition || (!isFunction && storage != StorageClass::Extern &&
                                        !declarator.attributes.rare.isWeakReference);
  if (!defines || std::exchange(symbol->isDefined, true)) return symbol;
  unit.definitions.push_back(symbol);
  if (linkage == Linkage::Internal)
    watchForUse(*symbol, isFunction ? Warning::UnusedFunction : Warning::UnusedVariable);
  return symbol;
}

Symbol* Checker::declare(const Specifiers& specifiers, const Declarator& declarator,
                         bool isDefinition) {
  checkSpecifiers(*this, specifiers, declarator, isDefinition);
  const StorageClass storage = specifiers.storage;
  if (storage == StorageClass::Typedef) return declareTypedef(declarator);
  const Type* type = declarator.type;
  if (type->isVoid() && storage == StorageClass::Extern)
    extension(declarator.loc, "a variable of type 'void'");
  Symbol* symbol = nullptr;
  if (!type->isError() && (type->isFunction() || storage == StorageClass::Extern ||
                           (symbols.isAtFileScope() && storage != StorageClass::Register))) {
    symbol = declareWithLinkage(specifiers, declarator, isDefinition);
    if (storage == StorageClass::Static && !isDefinition && !type->isFunction() &&
        !symbol->type->isComplete)
      extension(declarator.loc, "a 'static' variable of incomplete type");
  } else {
    symbol = newSymbol(SymbolKind::Variable, declarator.name, declarator.loc, type);
    symbol->isStatic = storage == StorageClass::Static;
    symbol->isRegister = storage == StorageClass::Register;
    symbol->isThreadLocal = specifiers.isThreadLocal;
    symbol->isDefined = true;
    warnOfShadowing(*symbol);
    bindUnique(symbol);
    if (!symbols.isAtFileScope()) watchForUse(*symbol, Warning::UnusedVariable);
  }
  if (declarator.attributes.isWeak && symbol->linkage != Linkage::External)
    diagnostics.error(declarator.loc, "a 'weak' symbol must have external linkage");
  if (declarator.assemblyName && storage != StorageClass::Register) unit.aliases.push_back(symbol);
  applyAttributes(*symbol, specifiers, declarator);
  applyRareAttributes(*this, *symbol, declarator);
  applyStorage(*symbol, specifiers, declarator, isDefinition);
  return symbol;
}

Symbol* Checker::declareParameter(const Specifiers& specifiers, const Declarator& declarator) {
  if ((specifiers.storage != StorageClass::None && specifiers.storage != StorageClass::Register) ||
      specifiers.isInline || specifiers.isNoreturn || specifiers.isThreadLocal ||
      specifiers.isConstexpr || declarator.attributes.alignasLoc)
    diagnostics.error(specifiers.loc, "a parameter can have no storage class but 'register'");
  const Type* type = declarator.type;
  if (type->isVoid())
    type = fail(declarator.loc, "'void' must be the only parameter, unnamed and unqualified")->type;
  Symbol* parameter = newSymbol(SymbolKind::Variable, declarator.name, declarator.loc, type);
  parameter->isRegister = specifiers.storage == StorageClass::Register;
  parameter->isUsed = declarator.attributes.mayBeUnused;
  if (parameter->name) bindUnique(parameter);
  return parameter;
}

void Checker::finishDeclaration(Symbol& symbol, std::vector<const Stmt*>& out) {
  if (symbol.linkage != Linkage::None || !currentFunction()) return;
  if (symbol.type->isVariablyModified) enterProtectedScope(&symbol, symbol.loc);
  if (!symbol.is(SymbolKind::Variable)) return;
  if (!symbol.type->isComplete) {
    symbol.type = fail(symbol.loc, "variable '{}' has incomplete type {}", show(symbol.name),
                       show(symbol.type))
                      ->type;
  }
  // Even if its declaration is unreachable, a variable-length array needs an address for the code
  // after any label in its scope. So the statement is marked as if it contained a label. A cleanup
  // applies to that code too.
  const Cleanup* cleanup = symbol.rare.cleanup ? enterCleanup(symbol) : nullptr;
  out.push_back(make<DeclarationStmt>(
      Stmt{StmtKind::Declaration, symbol.type->hasVariableSize || cleanup, symbol.loc}, &symbol,
      cleanup));
}

void Checker::finishUnit() {
  finishWeakPragmas();
  for (Symbol* symbol : unit.definitions) {
    if (symbol->is(SymbolKind::Function)) {
      // Inline definitions (C17 6.7.4p7). GNU C89's rule was applied at the definition.
      if (!symbol->isGnuInline && symbol->body)
        symbol->isInlineDefinition =
            symbol->linkage == Linkage::External && !symbol->hasPlainDeclaration;
    } else if (symbol->rare.aliasee) {
      continue;
    } else if (symbol->type->isArray() && !symbol->type->isComplete) {
      diagnostics.warning(symbol->loc, "array '{}' has no size, so it gets one element",
                          show(symbol->name));
      symbol->type = types.arrayOf(symbol->type->element, 1);
    } else if (!symbol->type->isComplete) {
      diagnostics.error(symbol->loc, "variable '{}' has incomplete type {}", show(symbol->name),
                        show(symbol->type));
    }
  }
  if (!hasErrors()) reportUnused(0);
}

}  // namespace dagcc::frontend
