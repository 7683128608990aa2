// Statements. One that control cannot reach is left out, unless it holds a label.
#include <algorithm>

#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {
namespace {

// A longer range of cases is tested by itself, not listed in the switch.
constexpr uint64_t kMostCasesInRange = 64;

bool isLongRange(const CaseStmt* label) { return label->high - label->low >= kMostCasesInRange; }

}  // namespace

void FunctionEmitter::statements(StmtList items) {
  for (const Stmt* item : items) statement(item);
}

void FunctionEmitter::statement(const Stmt* stmt) {
  if (!isLive_ && !stmt->holdsLabel && !stmt->is(StmtKind::Pragma)) return;
  build_.loc = stmt->loc;
  const size_t temporariesOutside = temporaries_.size();
  statementOfKind(stmt);
  endLifetimes(std::span(temporaries_).subspan(temporariesOutside));
  temporaries_.resize(temporariesOutside);
}

void FunctionEmitter::statementOfKind(const Stmt* stmt) {
  switch (stmt->kind) {
    case StmtKind::Block: return block(stmt->as<BlockStmt>());
    case StmtKind::Expression: return effects(stmt->as<ExprStmt>().expr);
    case StmtKind::Declaration: return declare(stmt->as<DeclarationStmt>());
    case StmtKind::If: return ifStatement(stmt->as<IfStmt>());
    case StmtKind::While: return whileLoop(stmt->as<LoopStmt>());
    case StmtKind::DoWhile: return doLoop(stmt->as<LoopStmt>());
    case StmtKind::Switch: return switchStatement(stmt->as<SwitchStmt>());
    case StmtKind::Case: {
      const auto& label = stmt->as<CaseStmt>();
      function_.dropScopes(openRestricts_ & ~restrictsAroundSwitch_);
      return label.index == label.position ? land((*cases_)[label.index]) : void();
    }
    case StmtKind::Label:
      // A jump to here, like one to a case, may bypass the declaration of an alias scope.
      function_.dropScopes(openRestricts_);
      return enterLive(labels_[stmt->as<LabelStmt>().label->index]);
    case StmtKind::Goto: return gotoStatement(*stmt->as<LabelStmt>().label);
    case StmtKind::ComputedGoto: return computedGoto(stmt->as<ComputedGotoStmt>());
    case StmtKind::Asm: return inlineAsm(stmt->as<AsmStmt>());
    case StmtKind::Pragma: options_ = stmt->as<PragmaStmt>().options; return;
    case StmtKind::Break: return jumpTo(*break_);
    case StmtKind::Continue: return jumpTo(*continue_);
    case StmtKind::Return: return returnFrom(stmt->as<ExprStmt>().expr);
  }
}

void FunctionEmitter::block(const BlockStmt& stmt) {
  if (stmt.scope) enterScope(stmt.scope, stmt.items);
  statements(stmt.items);
  if (stmt.scope) leaveScope();
}

void FunctionEmitter::ifStatement(const IfStmt& stmt) {
  Target end = target("if.end");
  for (const IfArm& arm : stmt.arms) {
    const bool isLast = &arm == &stmt.arms.back() && !stmt.otherwise;
    Target then = target("if.then");
    Target otherwise = target("if.else");
    if (isLast && asConstant(arm.condition) && !asConstant(arm.condition)->isZero()) {
      statement(arm.body);
      break;
    }
    branch(arm.condition, then, isLast ? end : otherwise);
    land(then);
    statement(arm.body);
    jumpTo(end);
    land(otherwise);
  }
  if (stmt.otherwise) statement(stmt.otherwise);
  land(end);
}

void FunctionEmitter::loopBody(const LoopStmt& stmt, Target& next, Target& end) {
  Target* const outerBreak = std::exchange(break_, &end);
  Target* const outerContinue = std::exchange(continue_, &next);
  statement(stmt.body);
  break_ = outerBreak;
  continue_ = outerContinue;
}

void FunctionEmitter::whileLoop(const LoopStmt& stmt) {
  Target head = target("loop");
  Target body = target("loop.body");
  Target step = target("loop.step");
  Target end = target("loop.end");
  enterLive(head);
  if (stmt.condition) branch(stmt.condition, body, end);
  land(body);
  loopBody(stmt, stmt.step ? step : head, end);
  land(step);
  if (stmt.step && isLive_) effects(stmt.step);
  build_.loc = stmt.loc;
  jumpTo(head);
  land(end);
}

void FunctionEmitter::doLoop(const LoopStmt& stmt) {
  Target head = target("loop");
  Target test = target("loop.test");
  Target end = target("loop.end");
  // `do { ... } while (0)` is how a macro makes a statement, and is no loop.
  const bool repeats = !asConstant(stmt.condition) || !asConstant(stmt.condition)->isZero();
  if (repeats) enterLive(head);
  loopBody(stmt, repeats ? test : end, end);
  land(test);
  if (repeats) branch(stmt.condition, head, end);
  land(end);
}

void FunctionEmitter::switchStatement(const SwitchStmt& stmt) {
  Target end = target("switch.end");
  std::vector<Target> cases(stmt.cases.size(), target("case"));
  const auto fallback = std::ranges::find_if(stmt.cases, &CaseStmt::isDefault);
  Target& otherwise = fallback == stmt.cases.end() ? end : cases[(*fallback)->position];
  if (&otherwise != &end) otherwise.name = "default";
  if (isLive_) dispatch(stmt, cases, otherwise);

  Target* const outerBreak = std::exchange(break_, &end);
  std::vector<Target>* const outerCases = std::exchange(cases_, &cases);
  const ir::ScopeSet outerRestricts = std::exchange(restrictsAroundSwitch_, openRestricts_);
  statement(stmt.body);
  break_ = outerBreak;
  cases_ = outerCases;
  restrictsAroundSwitch_ = outerRestricts;
  land(end);
}

void FunctionEmitter::dispatch(const SwitchStmt& stmt, std::vector<Target>& cases,
                               Target& otherwise) {
  const ValueId control = value(stmt.value);
  const TypeId type = typeOf(control);
  build_.loc = stmt.loc;
  if (const ConstantExpr* known = asConstant(stmt.value)) {
    const auto match = std::ranges::find_if(stmt.cases, [&](const CaseStmt* label) {
      return !label->isDefault && known->bits - label->low <= label->high - label->low;
    });
    return jumpTo(match == stmt.cases.end() ? otherwise : cases[(*match)->position]);
  }
  for (const CaseStmt* label : stmt.cases) {
    if (!isLongRange(label)) continue;
    const ValueId offset = build_.binary(ir::Op::Sub, control, build_.constant(type, label->low));
    const ValueId length = build_.constant(type, label->high - label->low);
    Target next = target("switch.next");
    build_.branch(build_.compare(ir::Predicate::ULe, offset, length),
                  blockOf(cases[label->position]), blockOf(next));
    isLive_ = false;
    land(next);
  }
  const ValueId instruction = build_.switchOn(control, blockOf(otherwise));
  for (const CaseStmt* label : stmt.cases) {
    if (label->isDefault || isLongRange(label)) continue;
    for (uint64_t i = 0; i <= label->high - label->low; ++i)
      build_.addCase(instruction, label->low + i, blockOf(cases[label->position]));
  }
  weightSwitch(instruction, stmt.value);
  isLive_ = false;
}

void FunctionEmitter::gotoStatement(const Label& label) {
  Target& destination = labels_[label.index];
  destination.scopeDepth = scopesAround(label);
  jumpTo(destination);
}

}  // namespace dagcc::frontend
