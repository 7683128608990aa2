// Where a symbol lives, and for how long: `_Thread_local`, `constexpr`, named registers, and the
// attributes `section`, `alias`, `weakref`, `constructor`, `destructor` and `cleanup`.

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"

namespace dagcc::frontend {
namespace {

bool holdsAddress(const Initializer& initializer) {
  return (initializer.value && initializer.value->is(ExprKind::AddressConstant)) ||
         std::ranges::any_of(initializer.parts, holdsAddress);
}

// What is wrong with the declaration; empty if nothing is.
std::string_view misplacement(const Checker& checker, const Symbol& symbol,
                              const Specifiers& specifiers, const RareAttributes& given,
                              bool isDefinition) {
  const bool isFunction = symbol.is(SymbolKind::Function);
  if (specifiers.isThreadLocal && (isFunction || !symbol.isStatic))
    return "only a variable with static storage can be thread-local";
  if (specifiers.isThreadLocal != symbol.isThreadLocal)
    return "a variable must be thread-local in all its declarations, or in none";
  if (given.tlsModel != ir::TlsModel::None && !symbol.isThreadLocal)
    return "'tls_model' needs a thread-local variable";
  if (specifiers.isConstexpr && (isFunction || !isDefinition || specifiers.isThreadLocal ||
                                 specifiers.storage == StorageClass::Extern))
    return "'constexpr' needs a variable with an initializer, and without 'extern' or "
           "'thread_local'";
  if (specifiers.isConstexpr &&
      (symbol.type->holdsVolatile() || symbol.type->has(kAtomic | kRestrict) ||
       symbol.type->isVariablyModified))
    return "a 'constexpr' variable cannot be volatile, atomic, 'restrict' or of variable length";
  if (symbol.isRegister && checker.symbols.isAtFileScope() &&
      !checker.namesStackPointer(symbol.assemblyName))
    return "a global variable in a named register, other than the stack pointer, is not supported";
  if (given.section && !symbol.isStatic) return "an automatic variable cannot have a 'section'";
  if (given.section && symbol.rare.section && given.section != symbol.rare.section)
    return "an earlier declaration has another 'section'";
  if (given.cleanup && symbol.isStatic) return "only an automatic variable can have a 'cleanup'";
  if ((given.constructorPriority || given.destructorPriority) && !isFunction)
    return "only a function can be a 'constructor' or a 'destructor'";
  if (given.isWeakReference && (symbol.linkage != Linkage::Internal || !given.aliasee))
    return "a 'weakref' must be 'static', and name its target";
  if ((given.aliasee || given.versions) && symbol.linkage == Linkage::None)
    return "an 'alias' or a 'symver' needs a symbol with linkage";
  if (given.aliasee && (isDefinition || symbol.body || symbol.initializer))
    return "an 'alias' cannot have a definition of its own";
  return {};
}

}  // namespace

void Checker::applyStorage(Symbol& symbol, const Specifiers& specifiers,
                           const Declarator& declarator, bool isDefinition) {
  const RareAttributes& given = declarator.attributes.rare;
  if (const std::string_view problem = misplacement(*this, symbol, specifiers, given, isDefinition);
      !problem.empty() && !symbol.type->isError()) {
    diagnostics.error(declarator.loc, "{}", problem);
    return;
  }
  RareAttributes& own = symbol.rare;
  symbol.isConstexpr |= specifiers.isConstexpr;
  own.tlsModel = std::max(own.tlsModel, given.tlsModel);
  own.staysUninitialized |= given.staysUninitialized;
  if (given.isCommon) own.isCommon = given.isCommon;
  if (given.section) own.section = given.section;
  if (given.cleanup) own.cleanup = given.cleanup;
  if (given.versions) own.versions = given.versions;
  if (given.constructorPriority) own.constructorPriority = given.constructorPriority;
  if (given.destructorPriority) own.destructorPriority = given.destructorPriority;
  if (given.versions) symbol.attributes |= ir::kUsed;
  symbol.isUsed |= given.constructorPriority || given.destructorPriority || given.cleanup;
  if (given.isWeakReference) {
    own.isWeakReference = true;
    symbol.assemblyName = given.aliasee;
  } else if (given.aliasee) {
    defineAlias(symbol, given.aliasee, declarator.loc);
  }
  if (weakPragmas_.empty() || symbol.linkage == Linkage::None) return;
  if (const auto pragma = weakPragmas_.extract(symbol.name))
    weakPragma(symbol.name, pragma.mapped().aliasee, pragma.mapped().loc);
}

void Checker::defineAlias(Symbol& symbol, Name aliasee, SourceLoc loc) {
  symbol.rare.aliasee = aliasee;
  symbol.loc = loc;
  if (!std::exchange(symbol.isDefined, true)) unit.definitions.push_back(&symbol);
}

void Checker::weakPragma(Name name, Name aliasee, SourceLoc loc) {
  Symbol* symbol = symbolWithLinkage(name);
  if (!symbol) {
    weakPragmas_[name] = {aliasee, loc};
  } else if (symbol->linkage != Linkage::External) {
    diagnostics.error(loc, "a 'weak' symbol must have external linkage");
  } else {
    symbol->isWeak = true;
    if (aliasee) defineAlias(*symbol, aliasee, loc);
  }
}

// `#pragma weak a = b` defines `a`, even if nothing declares it. An alias is a use of its target.
void Checker::finishWeakPragmas() {
  for (const auto& [name, pragma] : std::exchange(weakPragmas_, {})) {
    if (!pragma.aliasee) continue;
    const Symbol* target = symbolWithLinkage(pragma.aliasee);
    Symbol* alias = symbolWithLinkage(name) =
        newSymbol(target ? target->kind : SymbolKind::Variable, name, pragma.loc,
                  target ? target->type : types[TypeKind::Char]);
    alias->linkage = Linkage::External;
    alias->isStatic = true;
    weakPragma(name, pragma.aliasee, pragma.loc);
  }
  for (const Symbol* symbol : unit.definitions) {
    if (Symbol* target = symbol->rare.aliasee ? symbolWithLinkage(symbol->rare.aliasee) : nullptr)
      target->isUsed = true;
  }
}

// C23 6.7.2p6: the conversion to the variable's type must not change the value.
void Checker::checkConstexpr(const Symbol& variable, const InitializerSyntax& syntax) {
  if (holdsAddress(*variable.initializer))
    diagnostics.error(syntax.loc, "a 'constexpr' pointer must be null");
  const Expr* stored = variable.initializer->value;
  const Expr* written = syntax.value || syntax.items.empty() ? syntax.value : syntax.items[0].value;
  if (!stored || !written || !stored->type->isArithmetic() || !written->type->isArithmetic())
    return;
  const std::optional<Quad> before = realValueOf(toRvalue(written));
  const std::optional<Quad> after = realValueOf(stored);
  // NaN differs from itself.
  if (before && after && *before != *after && (*before < *after || *before > *after))
    diagnostics.error(written->loc, "{} cannot hold this value exactly, as 'constexpr' requires",
                      show(stored->type));
}

const Cleanup* Checker::enterCleanup(const Symbol& variable) {
  const Symbol* function = symbols.find(variable.rare.cleanup);
  if (!function || !function->is(SymbolKind::Function)) {
    diagnostics.error(variable.loc, "the 'cleanup' '{}' is not a function",
                      show(variable.rare.cleanup));
    return nullptr;
  }
  if (options.exceptions && !unit.target.hasLandingPads)
    diagnostics.error(variable.loc, "'cleanup' with -fexceptions is not supported on {}",
                      unit.target.name);
  const Expr* address = addressOf(reference(&variable, variable.loc), variable.loc);
  const Expr* called = call(identifier(function->name, variable.loc, true), {&address, 1},
                            variable.loc, variable.loc);
  const Cleanup* outer = context.cleanup;
  return context.cleanup = make<Cleanup>(outer, outer ? outer->depth + 1 : 1, called);
}

}  // namespace dagcc::frontend
