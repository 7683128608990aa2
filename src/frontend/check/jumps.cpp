// Semantic analysis of labels, `switch` and jump statements (C17 6.8.1, 6.8.4.2, 6.8.6).
#include <algorithm>
#include <unordered_set>

#include "frontend/check/checker.h"
#include "frontend/warn/warn.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

void checkDistinct(Checker& checker, std::vector<const CaseStmt*> cases, bool isSigned) {
  const auto rank = [&](uint64_t bits) { return isSigned ? bits ^ signBit(64) : bits; };
  std::erase_if(cases, [](const CaseStmt* label) { return label->isDefault; });
  std::ranges::stable_sort(cases, {}, [&](const CaseStmt* label) { return rank(label->low); });
  for (size_t i = 1; i < cases.size(); ++i) {
    if (rank(cases[i]->low) > rank(cases[i - 1]->high)) continue;
    const auto [first, second] =
        std::minmax(cases[i - 1], cases[i], [](auto* a, auto* b) { return a->index < b->index; });
    const uint64_t value = cases[i]->low;
    checker.diagnostics
        .error(second->loc, "duplicate case value {}",
               isSigned ? std::to_string(static_cast<int64_t>(value)) : std::to_string(value))
        .note(first->loc, "the earlier case is here");
  }
}

// Marks the blocks that a jump from `from` to `to` enters in the middle.
void markEntered(const BlockScope* from, BlockScope* to) {
  for (; to; to = to->outer) {
    while (from && from->depth > to->depth) from = from->outer;
    if (from == to) return;
    to->isEnteredByJump = true;
  }
}

}  // namespace

void Checker::beginBlockScope() {
  BlockScope* outer = context.scope;
  context.scope = unit.arena.make<BlockScope>(outer, outer ? outer->depth + 1 : 1);
}

void Checker::enterProtectedScope(const Symbol* variable, SourceLoc loc) {
  const ProtectedScope* outer = context.protectedScope;
  const bool isVla =
      variable && variable->is(SymbolKind::Variable) && variable->type->hasVariableSize;
  context.protectedScope =
      make<ProtectedScope>(outer, variable, loc, (outer ? outer->arraysInScope : 0) + isVla);
}

void Checker::checkJump(const ProtectedScope* from, const ProtectedScope* to, SourceLoc loc) {
  while (from && from != to) from = from->outer;
  if (from == to) return;
  if (to->variable) {
    diagnostics
        .error(loc, "cannot jump into the scope of '{}', which has a variably modified type",
               show(to->variable->name))
        .note(to->loc, "'{}' is declared here", show(to->variable->name));
  } else {
    diagnostics.error(loc, "cannot jump into a statement expression")
        .note(to->loc, "it begins here");
  }
}

Checker::SwitchState Checker::beginSwitch(const Expr* control) {
  control = promote(control);
  if (!control->type->isInteger() && !control->isError())
    control = fail(control->loc, "'switch' needs an integer, not {}", show(control->type));
  if (control->type->isWide())
    control = fail(control->loc, "'switch' on {} is not supported", show(control->type));
  return {condition(control), context.protectedScope, context.scope};
}

// Without `low`, this is `default`. `previous` is the label just before it, if there is one.
const Stmt* Checker::caseLabel(const Expr* low, const Expr* high, const Stmt* previous,
                               SourceLoc loc) {
  SwitchState* state = context.innermostSwitch;
  if (!state) {
    diagnostics.error(loc, "'{}' is not inside a 'switch'", low ? "case" : "default");
    return block({}, loc);
  }
  checkJump(state->protectedScope, context.protectedScope, loc);
  markEntered(state->scope, context.scope);
  const auto index = static_cast<uint32_t>(state->cases.size());
  const bool followsCase = previous && previous->is(StmtKind::Case);
  const uint32_t position = followsCase ? previous->as<CaseStmt>().position : index;
  CaseStmt label{{StmtKind::Case, true, loc}, 0, 0, index, position, !low};
  if (low) {
    const Type* type = state->value->type;
    const Expr* first = integerConstant(low, "a case value");
    const Expr* last = high ? integerConstant(high, "a case value") : first;
    if (!first || !last || type->isError()) return block({}, loc);
    first = convert(first, type);
    last = convert(last, type);
    if (high && !asConstant(binary(Operator::Less, last, first, loc))->isZero()) {
      diagnostics.warning(loc, "this range of cases is empty");
      return block({}, loc);
    }
    label.low = asConstant(first)->bits;
    label.high = asConstant(last)->bits;
  } else if (const auto earlier = std::ranges::find_if(state->cases, &CaseStmt::isDefault);
             earlier != state->cases.end()) {
    diagnostics.error(loc, "this 'switch' has two 'default' labels")
        .note((*earlier)->loc, "the earlier one is here");
  }
  return state->cases.emplace_back(make<CaseStmt>(label));
}

const Stmt* Checker::finishSwitch(const SwitchState& state, const Stmt* body, SourceLoc loc) {
  checkDistinct(*this, state.cases, state.value->type->isSigned);
  warnOfMissingCases(state.value, state.cases, loc, unit.names, diagnostics);
  // Its own cases cannot be jumped to from outside it, but any other label can.
  const bool mayHoldLabel = body->holdsLabel && !function_.labels.empty();
  return make<SwitchStmt>(Stmt{StmtKind::Switch, mayHoldLabel, loc}, state.value, body,
                          unit.arena.copy(std::span<const CaseStmt* const>(state.cases)));
}

const Stmt* Checker::breakOrContinue(StmtKind kind, SourceLoc loc) {
  if (kind == StmtKind::Continue && context.loopDepth == 0)
    diagnostics.error(loc, "'continue' is not inside a loop");
  if (kind == StmtKind::Break && context.loopDepth == 0 && !context.innermostSwitch)
    diagnostics.error(loc, "'break' is not inside a loop or a 'switch'");
  return make<Stmt>(kind, false, loc);
}

uint32_t Checker::newLabel(Name name) {
  const auto index = static_cast<uint32_t>(function_.labels.size());
  function_.labels.push_back(unit.arena.make<Label>(Label{.name = name, .index = index}));
  return index;
}

void Checker::declareLocalLabel(Name name) {
  function_.localLabels.resize(context.localLabelCount++);
  function_.localLabels.push_back(newLabel(name));
}

uint32_t Checker::findLabel(Name name) {
  for (size_t i = context.localLabelCount; i-- > 0;) {
    const uint32_t index = function_.localLabels[i];
    if (function_.labels[index]->name == name) return index;
  }
  const auto [entry, isNew] = function_.labelsByName.try_emplace(name);
  if (isNew) entry->second = newLabel(name);
  return entry->second;
}

const Stmt* Checker::label(Name name, SourceLoc loc, bool mayBeUnused) {
  const uint32_t index = findLabel(name);
  Label& defined = *function_.labels[index];
  if (defined.loc) {
    diagnostics.error(loc, "redefinition of label '{}'", show(name))
        .note(defined.loc, "the earlier definition is here");
  }
  defined.loc = loc;
  defined.mayBeUnused = mayBeUnused || !diagnostics.warns(Warning::UnusedLabel, loc);
  defined.protectedScope = context.protectedScope;
  defined.scope = context.scope;
  defined.cleanup = context.cleanup;
  return make<LabelStmt>(Stmt{StmtKind::Label, true, loc}, &defined);
}

const Label* Checker::jumpTarget(Name name, SourceLoc loc) {
  const uint32_t index = findLabel(name);
  function_.labelUses.push_back({index, loc, context.protectedScope, context.scope, true});
  return function_.labels[index];
}

const Stmt* Checker::gotoStatement(Name name, SourceLoc loc) {
  return make<LabelStmt>(Stmt{StmtKind::Goto, false, loc}, jumpTarget(name, loc));
}

const Stmt* Checker::computedGoto(const Expr* target, SourceLoc loc) {
  extension(loc, "'goto *'");
  target = toRvalue(target);
  if (!target->type->isPointer() && !target->isError())
    target = fail(target->loc, "'goto *' needs a pointer, not {}", show(target->type));
  function_.computedGotos.push_back({0, loc, context.protectedScope, context.scope, true});
  return make<ComputedGotoStmt>(ExprStmt{{StmtKind::ComputedGoto, false, loc}, target},
                                context.protectedScope);
}

const Expr* Checker::labelAddress(Name name, SourceLoc loc) {
  if (!currentFunction()) return fail(loc, "a label's address can be taken only in a function");
  extension(loc, "taking the address of a label");
  const uint32_t index = findLabel(name);
  function_.labelUses.push_back({index, loc, nullptr, nullptr, false});
  // A label has one address, so its function must not be copied.
  function_.symbol->attributes =
      (function_.symbol->attributes & ~ir::kAlwaysInline) | ir::kNoInline;
  Label& target = *function_.labels[index];
  if (!target.address) {
    Symbol* address = newSymbol(SymbolKind::Variable, name, loc, types[TypeKind::Void]);
    address->isStatic = true;
    address->labelOf = function_.symbol;
    target.address = address;
  }
  return addressOf(reference(target.address, loc), loc);
}

void Checker::checkLabelUses() {
  // A computed goto may reach only the labels that a plain goto could reach from the same place.
  std::unordered_set<const ProtectedScope*> aroundComputedGotos{nullptr};
  for (const LabelUse& jump : function_.computedGotos) {
    for (const ProtectedScope* protectedScope = jump.protectedScope;
         aroundComputedGotos.insert(protectedScope).second;)
      protectedScope = protectedScope->outer;
  }
  for (const LabelUse& use : function_.labelUses) {
    const Label& target = *function_.labels[use.label];
    markEntered(use.scope, target.scope);
    if (!target.loc) {
      diagnostics.error(use.loc, "label '{}' is not defined", show(target.name));
    } else if (use.isJump) {
      checkJump(use.protectedScope, target.protectedScope, use.loc);
    } else if (!function_.computedGotos.empty() &&
               !aroundComputedGotos.contains(target.protectedScope)) {
      checkJump(function_.computedGotos[0].protectedScope, target.protectedScope,
                function_.computedGotos[0].loc);
    }
  }
}

}  // namespace dagcc::frontend
