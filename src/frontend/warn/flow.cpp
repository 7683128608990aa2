// Flow-sensitive warnings: uses of uninitialized variables, and missing returns.
//
// This is a forward dataflow analysis over the AST, like Java's definite assignment analysis, done
// in one pass with no iteration to a fixed point. It tracks whether each point is reachable and
// which variables may have been assigned. In `int x; if (c) x = 1; return x;`, `x` may be
// uninitialized.
//
// A false positive breaks a -Werror build, so the analysis is silent when in doubt: taking an
// address counts as an assignment, and at a label every variable may be assigned. A variable that
// is assigned on only some paths is reported only if it is read before the next branch, since that
// branch may test the same condition.
#include <algorithm>
#include <bitset>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "frontend/warn/warn.h"
#include "ir/module.h"

namespace dagcc::frontend {
namespace {

// At most this many variables are tracked in one function.
constexpr size_t kMostTracked = 1024;
using Variables = std::bitset<kMostTracked>;

// The dataflow facts at one point of the function.
struct State {
  bool isReachable = false;
  Variables maybeAssigned;  // Assigned on some path to here.
  Variables
      unassignedOnPath;  // Unassigned on a path that leads straight here from the last branch.

  void join(const State& other) {
    if (!other.isReachable) return;
    if (!std::exchange(isReachable, true)) {
      *this = other;
      return;
    }
    unassignedOnPath |= other.unassignedOnPath | (maybeAssigned ^ other.maybeAssigned);
    maybeAssigned |= other.maybeAssigned;
  }
};

struct SuspectRead {
  const Expr* reference;
  size_t variable;
  Warning warning;
};

// The states at the targets of `break` and `continue`, and at the `switch` that jumps to a `case`.
struct Jumps {
  State* atBreak = nullptr;
  State* atContinue = nullptr;
  const State* atSwitch = nullptr;
};

class FlowAnalysis {
 public:
  FlowAnalysis(const Names& names, Diagnostics& diagnostics)
      : names_(names), diagnostics_(diagnostics) {}

  // Returns whether the end of the function is reachable.
  bool analyze(const FunctionBody& body) {
    walk(body.statements);
    std::unordered_set<size_t> reported;
    for (const SuspectRead& read : reads_) {
      if (reported.insert(read.variable).second) report(read);
    }
    return state_.isReachable;
  }

 private:
  void report(const SuspectRead& read) {
    const Symbol& variable = *read.reference->as<SymbolExpr>().symbol;
    const std::string_view name = names_[variable.name];
    diagnostics_
        .warning(read.warning, read.reference->loc, "'{}' is read before it is set{}", name,
                 read.warning == Warning::Uninitialized ? "" : ", on one of the paths to here")
        .note(variable.loc, "'{}' is declared here, without a value", name);
  }

  // The state on one side of a branch: `taken` says which. There may be no condition.
  State branch(const Expr* condition, bool taken) const {
    const ConstantExpr* known = condition ? asConstant(condition) : nullptr;
    const bool isRuledOut = condition ? known && known->isZero() == taken : !taken;
    return {state_.isReachable && !isRuledOut, state_.maybeAssigned};
  }

  void walk(StmtList statements) {
    for (const Stmt* stmt : statements) walk(stmt);
  }

  void walk(const Stmt* stmt) {
    if (!stmt) return;
    switch (stmt->kind) {
      case StmtKind::Block: return walk(stmt->as<BlockStmt>().items);
      case StmtKind::Expression: return evaluate(stmt->as<ExprStmt>().expr);
      case StmtKind::Declaration: return declare(*stmt->as<DeclarationStmt>().variable);
      case StmtKind::If: return walkIf(stmt->as<IfStmt>());
      case StmtKind::While:
      case StmtKind::DoWhile: return walkLoop(stmt->as<LoopStmt>());
      case StmtKind::Switch: return walkSwitch(stmt->as<SwitchStmt>());
      case StmtKind::Case:
        state_.join(*jumps_.atSwitch);
        state_.unassignedOnPath.reset();
        return;
      case StmtKind::Label: state_ = {true, Variables().set()}; return;
      case StmtKind::Break: jumps_.atBreak->join(state_); break;
      case StmtKind::Continue: jumps_.atContinue->join(state_); break;
      case StmtKind::Return:
      case StmtKind::ComputedGoto: evaluate(stmt->as<ExprStmt>().expr); break;
      case StmtKind::Goto: break;
      case StmtKind::Asm: return inlineAsm(stmt->as<AsmStmt>());
      case StmtKind::Pragma: return;
    }
    state_.isReachable = false;
  }

  void declare(const Symbol& variable) {
    const Type* type = variable.type;
    if (variable.initializer) return initialize(*variable.initializer);
    if (variable.isStatic || variable.assemblyName || type->isArray() || type->has(kVolatile) ||
        type->size == 0 || numbers_.size() == kMostTracked)
      return;
    const size_t number = numbers_.emplace(&variable, numbers_.size()).first->second;
    state_.maybeAssigned.reset(number);
    state_.unassignedOnPath.reset(number);
  }

  void initialize(const Initializer& initializer) {
    evaluate(initializer.value);
    for (const Initializer& part : initializer.parts) initialize(part);
  }

  void walkIf(const IfStmt& chain) {
    State after;
    for (const IfArm& arm : chain.arms) {
      evaluate(arm.condition);
      const State otherwise = branch(arm.condition, false);
      state_ = branch(arm.condition, true);
      walk(arm.body);
      after.join(std::exchange(state_, otherwise));
    }
    walk(chain.otherwise);
    state_.join(after);
  }

  void walkLoop(const LoopStmt& loop) {
    State after, atContinue;
    const Jumps outer = std::exchange(jumps_, {&after, &atContinue, jumps_.atSwitch});
    const size_t firstRead = reads_.size();
    const size_t firstInside = numbers_.size();
    const auto test = [&] {
      evaluate(loop.condition);
      after.join(branch(loop.condition, false));
      state_ = branch(loop.condition, true);
    };
    if (loop.is(StmtKind::While)) test();
    walk(loop.body);
    state_.join(atContinue);
    state_.unassignedOnPath.reset();
    evaluate(loop.step);
    if (loop.is(StmtKind::DoWhile)) test();
    if (state_.isReachable) {
      // A variable assigned in one iteration may be read in the next, or after the loop.
      const auto maySeeEarlierIteration = [&](const SuspectRead& read) {
        return read.variable < firstInside && state_.maybeAssigned[read.variable];
      };
      reads_.erase(std::remove_if(reads_.begin() + firstRead, reads_.end(), maySeeEarlierIteration),
                   reads_.end());
      after.maybeAssigned |= state_.maybeAssigned;
      // A jump to a label may have entered the body, even if the loop's test is unreachable.
      after.isReachable |= branch(loop.condition, false).isReachable;
    }
    state_ = {after.isReachable, after.maybeAssigned};
    jumps_ = outer;
  }

  void walkSwitch(const SwitchStmt& choice) {
    evaluate(choice.value);
    const State start = branch(nullptr, true);
    State after;
    const Jumps outer = std::exchange(jumps_, {&after, jumps_.atContinue, &start});
    state_.isReachable = false;
    walk(choice.body);
    state_.join(after);
    // Without a default, the cases may still cover every value that occurs.
    if (std::ranges::none_of(choice.cases, &CaseStmt::isDefault)) {
      state_.isReachable |= start.isReachable;
      state_.maybeAssigned |= start.maybeAssigned;
    }
    if (asConstant(choice.value)) state_.unassignedOnPath.reset();
    jumps_ = outer;
  }

  enum class Access : uint8_t { Reads, Assigns };

  void access(const Expr* lvalue, Access kind) {
    while (lvalue->is(ExprKind::Member) || lvalue->is(ExprKind::Lane)) {
      const bool isLane = lvalue->is(ExprKind::Lane);
      if (isLane) evaluate(lvalue->as<BinaryExpr>().right);
      lvalue = isLane ? lvalue->as<BinaryExpr>().left : lvalue->as<MemberExpr>().record;
    }
    if (!lvalue->is(ExprKind::Reference)) return evaluate(lvalue);
    const auto entry = numbers_.find(lvalue->as<SymbolExpr>().symbol);
    if (entry == numbers_.end() || !state_.isReachable) return;
    const size_t variable = entry->second;
    if (kind == Access::Assigns) {
      state_.maybeAssigned.set(variable);
      state_.unassignedOnPath.reset(variable);
    } else if (!state_.maybeAssigned[variable]) {
      reads_.push_back({lvalue, variable, Warning::Uninitialized});
    } else if (state_.unassignedOnPath[variable] && !lvalue->type->isRecord()) {
      reads_.push_back({lvalue, variable, Warning::MaybeUninitialized});
    }
  }

  void touch(const Expr* lvalue, Access kind) {
    if (state_.isReachable) warnOfAccess(lvalue, names_, diagnostics_);
    access(lvalue, kind);
  }

  // For `&&`, `||` and `?:`. A variable that one operand assigns is usually read only where that
  // operand has run, so it is not reported as maybe uninitialized.
  void evaluateEither(const Expr* condition, const Expr* ifTrue, const Expr* ifFalse) {
    evaluate(condition);
    State other = branch(condition, false);
    state_ = branch(condition, true);
    evaluate(ifTrue);
    std::swap(state_, other);
    evaluate(ifFalse);
    state_.join(other);
    state_.unassignedOnPath.reset();
  }

  void call(const CallExpr& call) {
    evaluate(call.callee);
    for (const Expr* argument : call.arguments) evaluate(argument);
    const Expr* callee = call.callee->is(ExprKind::AddressOf) ? operandOf(call.callee) : nullptr;
    if (callee && callee->is(ExprKind::Reference) &&
        (callee->as<SymbolExpr>().symbol->attributes & ir::kNoReturn) != 0) {
      state_.isReachable = false;
    }
    state_.unassignedOnPath.reset();  // The callee may never return, even without `noreturn`.
  }

  void inlineAsm(const AsmStmt& stmt) {
    for (const AsmOperand& input : stmt.inputs)
      input.place == AsmOperand::Memory ? access(input.expr, Access::Assigns)
                                        : evaluate(input.expr);
    for (const AsmOperand& output : stmt.outputs) access(output.expr, Access::Assigns);
  }

  void evaluateBuiltin(const BuiltinExpr& call) {
    // A question about a variable does not read it.
    if (call.builtin >= Primitive::IsConstant && call.builtin <= Primitive::SubobjectSize) return;
    for (const Expr* argument : call.arguments) evaluate(argument);
    if (call.builtin == Primitive::Trap || call.builtin == Primitive::Unreachable ||
        call.builtin == Primitive::LongJump)
      state_.isReachable = false;
  }

  void evaluate(const Expr* expr) {
    using enum ExprKind;
    if (!expr) return;
    switch (expr->kind) {
      case Read: return touch(operandOf(expr), Access::Reads);
      case AddressOf: return access(operandOf(expr), Access::Assigns);
      case Assign:
        evaluate(expr->as<BinaryExpr>().right);
        return touch(expr->as<BinaryExpr>().left, Access::Assigns);
      case Update:  // `sum += x` does not initialize `sum`.
        evaluate(expr->as<UpdateExpr>().operand);
        return touch(expr->as<UpdateExpr>().target, Access::Reads);
      case Convert:
        if (expr->type->isVoid() && operandOf(expr)->is(Read)) return;
        [[fallthrough]];
      case Dereference:
      case Reinterpret:
      case Splat:
      case Unary: return evaluate(operandOf(expr));
      case Member: return evaluate(expr->as<MemberExpr>().record);
      case Lane:
      case Binary:
      case PointerAdd:
      case PointerDiff:
      case Comma:
        evaluate(expr->as<BinaryExpr>().left);
        return evaluate(expr->as<BinaryExpr>().right);
      case Logical: {
        const auto& both = expr->as<BinaryExpr>();
        const bool isAnd = expr->op == Operator::LogicalAnd;
        return evaluateEither(both.left, isAnd ? both.right : nullptr,
                              isAnd ? nullptr : both.right);
      }
      case Conditional: {
        const auto& choice = expr->as<ConditionalExpr>();
        return evaluateEither(choice.condition, choice.ifTrue, choice.ifFalse);
      }
      case Shared:
        if (evaluated_.insert(expr).second) evaluate(expr->as<SharedExpr>().operand);
        return;
      case CompoundLiteral: return initialize(*expr->as<SymbolExpr>().symbol->initializer);
      case Call: return call(expr->as<CallExpr>());
      case Builtin: return evaluateBuiltin(expr->as<BuiltinExpr>());
      case Statements:
        walk(expr->as<StatementsExpr>().body);
        return evaluate(expr->as<StatementsExpr>().result);
      default: return;
    }
  }

  const Names& names_;
  Diagnostics& diagnostics_;
  State state_{.isReachable = true};
  Jumps jumps_;
  std::unordered_map<const Symbol*, size_t> numbers_;  // An index for each tracked variable.
  std::unordered_set<const Expr*> evaluated_;          // Shared values.
  std::vector<SuspectRead> reads_;
};

}  // namespace

void warnOfFlow(const Symbol& function, const Names& names, Diagnostics& diagnostics) {
  constexpr Warning kGiven[] = {Warning::Uninitialized, Warning::MaybeUninitialized,
                                Warning::ReturnType, Warning::ArrayBounds};
  if (std::ranges::none_of(kGiven, [&](Warning w) { return diagnostics.warns(w, function.loc); }))
    return;
  const FunctionBody& body = *function.body;
  const bool reachesEnd = FlowAnalysis(names, diagnostics).analyze(body);
  const Type* result = body.type->element;
  if (reachesEnd && !result->isVoid() && names[function.name] != "main") {
    diagnostics.warning(Warning::ReturnType, body.end,
                        "'{}' can reach its end without returning a value of type {}",
                        names[function.name], quote(result, names));
  }
}

}  // namespace dagcc::frontend
