// Semantic analysis of function definitions (C17 6.9.1), and of the statements that do not jump to
// a label.
#include <algorithm>

#include "frontend/check/checker.h"
#include "frontend/warn/warn.h"
#include "support/small_vector.h"

namespace dagcc::frontend {
namespace {

bool holdsLabel(const Stmt* stmt) { return stmt && stmt->holdsLabel; }

void checkParameter(Checker& checker, Symbol& parameter) {
  if (!parameter.type) {
    checker.obsolete(parameter.loc,
                     fmt::format("parameter '{}' has no type, so it defaults to 'int'",
                                 checker.show(parameter.name)),
                     Warning::ImplicitInt);
    parameter.type = checker.types[TypeKind::Int];
    checker.bindUnique(&parameter);
  }
  if (!parameter.name && checker.options.standard < Standard::C23)
    checker.tolerate(parameter.loc, "a parameter of a function definition needs a name");
  if (!parameter.type->isComplete) {
    parameter.type = checker
                         .fail(parameter.loc, "parameter '{}' has incomplete type {}",
                               checker.show(parameter.name), checker.show(parameter.type))
                         ->type;
  }
}

// The type that callers of an old-style (K&R) definition use: the default argument promotions
// apply, unless an earlier prototype says otherwise.
const Type* oldStyleType(Checker& checker, const Symbol& function, const ParameterList& list) {
  const Type* declared = function.type;
  SmallVector<const Type*, 8> passed;
  for (const Symbol* parameter : list.parameters) {
    const Type* type = checker.types.defaultArgumentPromotion(parameter->type);
    if (passed.size() < declared->parameters.size()) {
      const Type* promised = declared->parameters[passed.size()];
      if (!areCompatible(promised, type) && !areCompatibleUnqualified(promised, parameter->type)) {
        checker.diagnostics.error(
            parameter->loc, "parameter '{}' is {} here, but {} in the prototype",
            checker.show(parameter->name), checker.show(parameter->type), checker.show(promised));
      }
      type = promised;
    }
    passed.push_back(type);
  }
  return checker.types.function(declared->element, passed, declared->isVariadic);
}

}  // namespace

void Checker::beginFunction(Symbol& function, const Declarator& declarator,
                            const Specifiers& specifiers) {
  const ParameterList& list = *declarator.parameters;
  for (Symbol* parameter : list.parameters) checkParameter(*this, *parameter);
  const Type* type = declarator.type;
  if (!type->isFunction() || !function.type->isFunction()) {
    type = types.unprototypedFunction(types[TypeKind::Error]);
  } else if (!type->element->isComplete && !type->element->isVoid()) {
    type = types.unprototypedFunction(fail(declarator.loc, "'{}' returns incomplete type {}",
                                           show(function.name), show(type->element))
                                          ->type);
  } else if (!list.hasPrototype) {
    type = oldStyleType(*this, function, list);
  }
  function.isGnuInline |= options.gnuInline || options.standard == Standard::C89;
  function.isInlineDefinition = function.isGnuInline && function.linkage == Linkage::External &&
                                specifiers.isInline && specifiers.storage == StorageClass::Extern;
  // The program defines this function itself, so it is not the library's builtin of the same name.
  function.builtin = Primitive::None;
  function_ = {&function, unit.arena.make<FunctionBody>(type, list.parameters), watched_.size()};
  flowWarnings = diagnostics.warningSettings();
  for (const Symbol* parameter : list.parameters) watchForUse(*parameter, Warning::UnusedParameter);
  function.body = function_.body;
  context = {.code = context.code};
  for (const std::string_view flag : splitWords(show(function.rare.optimizeFlags), ','))
    applyOptimizeFlag(context.code, flag);
  function_.body->options = context.code;
}

void Checker::finishFunction(StmtList statements, SourceLoc end) {
  checkLabelUses();
  function_.body->labels = unit.arena.copy(std::span<Label* const>(function_.labels));
  function_.body->statements = unit.arena.copy(statements);
  function_.body->end = end;
  if (!hasErrors()) {
    warnOfUnusedLabels();
    reportUnused(function_.firstWatched);
    std::swap(flowWarnings, diagnostics.warningSettings());
    warnOfFlow(*function_.symbol, unit.names, diagnostics);
    std::swap(flowWarnings, diagnostics.warningSettings());
  }
  function_ = {};
}

const Stmt* Checker::expressionStatement(const Expr* expr) {
  return make<ExprStmt>(Stmt{StmtKind::Expression, false, expr->loc}, toRvalue(expr));
}

const Stmt* Checker::block(StmtList items, SourceLoc loc, const BlockScope* scope) {
  return make<BlockStmt>(Stmt{StmtKind::Block, std::ranges::any_of(items, holdsLabel), loc},
                         unit.arena.copy(items), scope);
}

const Stmt* Checker::ifStatement(std::span<const IfArm> arms, const Stmt* otherwise,
                                 SourceLoc loc) {
  const bool hasLabel =
      holdsLabel(otherwise) || std::ranges::any_of(arms, holdsLabel, &IfArm::body);
  return make<IfStmt>(Stmt{StmtKind::If, hasLabel, loc}, unit.arena.copy(arms), otherwise);
}

const Stmt* Checker::loop(StmtKind kind, const Expr* test, const Expr* step, const Stmt* body,
                          SourceLoc loc) {
  return make<LoopStmt>(Stmt{kind, body->holdsLabel, loc}, test, step, body);
}

const Stmt* Checker::returnStatement(const Expr* result, SourceLoc loc) {
  const Type* wanted = function_.body->type->element;
  const std::string_view name = show(function_.symbol->name);
  if (!result) {
    if (!wanted->isVoid() && !wanted->isError())
      obsolete(loc, fmt::format("'{}' must return a value of type {}", name, show(wanted)));
  } else if (!wanted->isVoid()) {
    result = convertAsIfAssigned(result, wanted, {Purpose::Returning});
    warnOfReturned(result, unit.names, diagnostics);
  } else if (result = toRvalue(result); result->type->isVoid() || result->isError()) {
    extension(loc, "'return' with an expression in a void function");
  } else {
    const std::string message = fmt::format("void function '{}' cannot return a value", name);
    if (options.standard == Standard::C89) tolerate(result->loc, message);
    if (options.standard != Standard::C89) diagnostics.error(result->loc, "{}", message);
  }
  return make<ExprStmt>(Stmt{StmtKind::Return, false, loc}, result);
}

const Expr* Checker::statementExpression(StmtList items, SourceLoc loc) {
  const Expr* result = nullptr;
  if (!items.empty() && items.back()->is(StmtKind::Expression)) {
    result = items.back()->as<ExprStmt>().expr;
    items = items.first(items.size() - 1);
  }
  const Type* type = result ? result->type : types[TypeKind::Void];
  return make<StatementsExpr>(Expr{.kind = ExprKind::Statements, .loc = loc, .type = type},
                              unit.arena.copy(items), result, context.scope);
}

}  // namespace dagcc::frontend
