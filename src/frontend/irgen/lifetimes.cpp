// How long the objects on the stack live (C17 6.2.4).
//
// Lifetime markers let stack coloring share slots between objects. A missing end only wastes space,
// but a missing start would miscompile, so a block that a jump enters in the middle gets no
// markers. Variable-length arrays are freed by restoring the stack pointer.
#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {
namespace {

using ir::Op;

// So that many jumps out of many scopes do not make a quadratic amount of code.
constexpr size_t kMostEndsPerJump = 32;

}  // namespace

bool FunctionEmitter::needsLifetime(uint64_t size) const {
  return size >= ir::kFewestBytesWithLifetime || unit_.options.checks;
}

bool FunctionEmitter::startLifetime(ValueId object) {
  const uint64_t size = module_.types[function_[object].typeArgument()].size;
  if (!isLive_ || !needsLifetime(size)) return false;
  build_.add({.op = Op::LifetimeStart}, {object});
  return true;
}

void FunctionEmitter::endLifetimes(std::span<const ValueId> objects) {
  if (!isLive_) return;
  for (const ValueId object : objects) build_.add({.op = Op::LifetimeEnd}, {object});
}

void FunctionEmitter::enterScope(const BlockScope* source, StmtList items) {
  scopes_.push_back({source, {}, savedStacks_.size(), options_, openRestricts_, cleanup_});
  if (unit_.debug) unit_.debug->enterScope(items);
  if (source->isEnteredByJump) return;
  for (const Stmt* item : items) {
    if (!item->is(StmtKind::Declaration)) continue;
    const Symbol& symbol = *item->as<DeclarationStmt>().variable;
    if (symbol.isStatic || symbol.type->hasVariableSize ||
        (!symbol.isUsed && !symbol.initializer) || !needsLifetime(symbol.type->size))
      continue;
    const ValueId object = variable(symbol).address;
    if (startLifetime(object)) scopes_.back().objects.push_back(object);
  }
}

void FunctionEmitter::leaveScope() {
  runCleanupsBeyond(scopes_.back().cleanupOutside);
  const Scope& scope = scopes_.back();
  cleanup_ = scope.cleanupOutside;
  const SourceLoc last = std::exchange(build_.loc, scope.source->end);
  endLifetimes(scope.objects);
  freeArraysBeyond(scope.arraysOutside);
  build_.loc = last;
  savedStacks_.resize(scope.arraysOutside);
  options_ = scope.optionsOutside;
  closeRestrictScopes(scope.restrictsOutside);
  scopes_.pop_back();
  if (unit_.debug) unit_.debug->leaveScope();
}

void FunctionEmitter::leaveScopesFor(const Target& target) {
  runCleanupsBeyond(target.cleanup);
  size_t allowed = kMostEndsPerJump;
  for (size_t depth = scopes_.size(); depth > target.scopeDepth && allowed > 0; --depth) {
    const std::span<const ValueId> objects = scopes_[depth - 1].objects;
    const size_t count = std::min(allowed, objects.size());
    endLifetimes(objects.first(count));
    allowed -= count;
  }
  freeArraysBeyond(target.arraysInScope);
}

// How many of the scopes that are open now hold the label too.
size_t FunctionEmitter::scopesAround(const Label& label) const {
  const BlockScope* scope = label.scope;
  for (size_t count = scopes_.size(); count > 0; --count) {
    const BlockScope* open = scopes_[count - 1].source;
    while (scope && scope->depth > open->depth) scope = scope->outer;
    if (scope == open) return count;
  }
  return 0;
}

Place FunctionEmitter::temporary(const Type* type) {
  const ValueId object = allocate(lower_(type), type->align, module_.names.intern("tmp"));
  if (startLifetime(object)) temporaries_.push_back(object);
  return {{object, type->align}, type->unqualified};
}

// No pointer to it exists before it is first evaluated, so its lifetime can start there.
Place FunctionEmitter::compoundLiteral(const Symbol& literal) {
  const Place object = variable(literal);
  if (!scopes_.empty() && startLifetime(object.address))
    scopes_.back().objects.push_back(object.address);
  initialize(literal);
  return object;
}

void FunctionEmitter::freeArraysBeyond(size_t count) {
  while (count < savedStacks_.size() && !savedStacks_[count]) ++count;
  if (isLive_ && count < savedStacks_.size())
    build_.add({.op = Op::StackRestore}, {savedStacks_[count]});
}

// Memory from `alloca` lasts until the function returns. It lies beyond the variable-length arrays
// in scope, so they must last that long too.
ir::ValueId FunctionEmitter::allocateUntilReturn(ValueId bytes) {
  for (ValueId& saved : savedStacks_) {
    if (!saved) continue;
    for (const ir::Use restore : function_.uses(saved)) function_.erase(restore.user);
    function_.erase(std::exchange(saved, {}));
  }
  callsAlloca_ = true;
  return build_.allocate(ir::kI8, module_.target.biggestAlign, bytes);
}

}  // namespace dagcc::frontend
