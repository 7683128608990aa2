#include "frontend/irgen/debug_info.h"

#include "frontend/irgen/unit_emitter.h"

namespace dagcc::frontend {

using ir::debug::Variable, ir::debug::VariableId;

VariableId DebugInfoEmitter::variableOf(const Symbol& symbol) {
  if (const auto known = variables_.find(&symbol); known != variables_.end()) return known->second;
  const VariableId id = variables_[&symbol] = info_.variables.add({});
  const Variable::Kind kind = symbol.linkage == Linkage::External ? Variable::External
                              : symbol.isStatic                   ? Variable::Static
                                                                  : Variable::Automatic;
  const SourceTypeId type = typeOf(symbol.type);
  // The variables that the checker makes up, such as `vla.length`, have a dot.
  const std::string name = nameOf(symbol.name);
  info_.variables[id] = {name.find('.') == std::string::npos ? name : "", symbol.loc, type, kind};
  return id;
}

// Nothing can change a variable that no code names, so it keeps its initial value.
void DebugInfoEmitter::addToFile(const Symbol& symbol, bool isEmitted) {
  info_.fileScope.push_back(variableOf(symbol));
  const Expr* value = symbol.initializer ? symbol.initializer->value : nullptr;
  if (isEmitted || !symbol.type->isScalar() || symbol.type->isWide() ||
      (symbol.initializer && (!value || !asConstant(value))))
    return;
  info_.variables[variableOf(symbol)].constant = value ? irBitsOf(*asConstant(value)) : 0;
}

void DebugInfoEmitter::declare(const Symbol& symbol, ScopeId scope) {
  const VariableId id = variableOf(symbol);
  info_.scopes[scope].variables.push_back(id);
  if (!symbol.isStatic) locals_.push_back(&symbol);
}

// A block without a scope only groups statements.
void DebugInfoEmitter::declareAll(StmtList items, ScopeId scope) {
  for (const Stmt* item : items) {
    if (item->is(StmtKind::Block) && !item->as<BlockStmt>().scope)
      declareAll(item->as<BlockStmt>().items, scope);
    if (item->is(StmtKind::Declaration) && item->as<DeclarationStmt>().variable->name)
      declare(*item->as<DeclarationStmt>().variable, scope);
  }
}

ir::debug::ScopeId DebugInfoEmitter::beginFunction(const Symbol& symbol, ir::Function& function) {
  const ScopeId scope = info_.scopes.add({.name = nameOf(symbol.name),
                                          .loc = symbol.loc,
                                          .isExternal = symbol.linkage == Linkage::External});
  function_ = &function;
  open_ = {scope};
  scopeChanges_ = {{0, scope}};
  for (const Symbol* parameter : symbol.body->parameters) {
    declare(*parameter, scope);
    info_.variables[variableOf(*parameter)].kind = Variable::Parameter;
  }
  declareAll(symbol.body->statements, scope);
  const SourceTypeId type = typeOf(symbol.body->type);
  info_.scopes[scope].type = type;
  return scope;
}

void DebugInfoEmitter::enterScope(StmtList items) {
  const ScopeId scope = open_.emplace_back(info_.scopes.add({.parent = open_.back()}));
  declareAll(items, scope);
  if (info_.scopes[scope].variables.empty()) open_.back() = info_.scopes[scope].parent;
  scopeChanges_.emplace_back(function_->valueCount(), open_.back());
}

void DebugInfoEmitter::leaveScope() {
  open_.pop_back();
  scopeChanges_.emplace_back(function_->valueCount(), open_.back());
}

void DebugInfoEmitter::endFunction(std::span<const ir::ValueId> addresses) {
  ir::Function& function = *function_;
  auto change = scopeChanges_.begin();
  for (size_t i = 0; i < function.valueCount(); ++i) {
    while (change + 1 != scopeChanges_.end() && change[1].first <= i) ++change;
    ir::Value& value = function[ir::ValueId(i)];
    if (value.block)
      value.loc = info_.tag(value.loc, {.scope = change->second, .isPrologue = i < prologueEnd_});
  }
  function.debug = {.info = &info_, .oldValueCount = function.valueCount()};
  for (const Symbol* local : std::exchange(locals_, {})) {
    const auto pointer = indirect_.find(local);
    const bool isIndirect = pointer != indirect_.end();
    if (const ir::ValueId address = isIndirect ? pointer->second : addresses[local->index])
      function.debug->homes.push_back({{variableOf(*local)}, address, isIndirect});
  }
  open_.clear();
}

}  // namespace dagcc::frontend
