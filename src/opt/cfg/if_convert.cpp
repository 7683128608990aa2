// If-conversion (Allen, Kennedy, Porterfield and Warren, 1983): executes both arms of a small `if`
// speculatively, and selects between their results. LLVM does this in SimplifyCFG.
//
//     if (a < b) x = a + 1; else x = b;    =>    x = a < b ? a + 1 : b;
//
// It also merges two branches that test one value against adjacent ranges into one range check.
#include <algorithm>

#include "analysis/cost.h"
#include "analysis/values/constant_range.h"
#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

// What the arms and the selects may cost. With two arms a jump is saved as well as the branch.
constexpr unsigned kBudgetForOneArm = 2;
constexpr unsigned kBudgetForTwoArms = 3;
// Without a conditional move a select is a branch itself, so there can be one, and nothing else.
constexpr unsigned kBudgetWithoutConditionalMove = 1;
constexpr unsigned kMostInstructionsInArm = 8;
constexpr unsigned kMostTestsAhead = 4;
// A branch that goes one way this rarely is predicted well, and is cheaper than a select.
constexpr double kPredictableProbability = 0.01;

class IfConverter {
 public:
  explicit IfConverter(Unit& unit) : unit_(unit), function_(unit.function) {}

  bool run() {
    const std::vector<BlockId> order = unit_.dominators().reversePostOrder();
    bool changed = false;
    // Inner branches first, which may leave an outer one with simple arms.
    for (const BlockId block : reversed(order)) {
      while (endsInBranch(block) && (joinBoundsTests(block) || convert(block))) changed = true;
      changed |= std::exchange(hasHoisted_, false);
    }
    return changed;
  }

 private:
  bool endsInBranch(BlockId block) const {
    const auto& succs = function_[block].succs;
    return succs.size() == 2 && succs[0] != succs[1] &&
           function_[function_.terminator(block)].op == Op::Branch;
  }
  ValueId conditionOf(BlockId block) const {
    return function_.operand(function_.terminator(block), 0);
  }
  // The join block that a successor of a branch leads to. A successor that is not a simple arm is
  // its own join block.
  BlockId endOf(BlockId succ) const {
    const Block& block = function_[succ];
    return block.preds.size() == 1 && block.succs.size() == 1 ? block.succs[0] : succ;
  }

  // What it costs to run the block's instructions unconditionally, if that is allowed.
  std::optional<unsigned> speculationCost(BlockId block) const {
    unsigned cost = 0;
    unsigned count = 0;
    for (ValueId id = function_[block].first; id != function_.terminator(block);
         id = function_[id].next) {
      if (!isSpeculatable(function_, id) || ++count > kMostInstructionsInArm) return std::nullopt;
      const bool isAddress = function_[id].op == Op::PtrAdd;
      cost += (isAddress ? 1 : costOf(function_, id)) * registersFor(id);
    }
    return cost;
  }
  unsigned budgetFor(bool hasTwoArms) const {
    if (!unit_.module.target.hasConditionalMove) return kBudgetWithoutConditionalMove;
    return hasTwoArms ? kBudgetForTwoArms : kBudgetForOneArm;
  }
  unsigned registersFor(ValueId id) const {
    const Type& type = function_.typeOf(id);
    return type.isInteger() && type.size > unit_.module.target.wordBytes ? 2 : 1;
  }

  // Whether the phi is the next state of a state machine. `thread-states` gains more from its
  // constants than a select would.
  bool isNextState(ValueId phi) const {
    if (std::ranges::none_of(function_.operands(phi),
                             [&](ValueId id) { return function_.constantBits(id).has_value(); }))
      return false;
    SmallVector<ValueId> copies{phi};
    for (size_t i = 0; i < copies.size() && i < kMostInstructionsInArm; ++i) {
      for (const Use use : function_.uses(copies[i])) {
        const Op op = function_[use.user].op;
        if (op == Op::Switch && i != 0) return true;
        if (op == Op::Phi && !copies.contains(use.user)) copies.push_back(use.user);
      }
    }
    return false;
  }

  void hoistBody(BlockId arm, BlockId head) {
    while (function_[arm].first != function_.terminator(arm))
      function_.placeBefore(function_[arm].first, function_.terminator(head));
  }

  bool isSameComputation(ValueId a, ValueId b) const {
    const Value& first = function_[a];
    const Value& second = function_[b];
    return first.op == second.op && first.type == second.type &&
           first.predicate == second.predicate && first.payload == second.payload &&
           first.alignLog2 == second.alignLog2 &&
           std::ranges::equal(function_.operands(a), function_.operands(b));
  }

  // Code hoisting: instructions that both arms begin with move above the branch.
  void hoistCommonStart(BlockId head, BlockId left, BlockId right) {
    for (;;) {
      const ValueId first = function_[left].first;
      const ValueId second = function_[right].first;
      const bool isPlainLoad =
          function_[first].op == Op::Load &&
          ((function_[first].flags | function_[second].flags) & kVolatile) == 0;
      if ((!isSpeculatable(function_, first) && !isPlainLoad) || !isSameComputation(first, second))
        return;
      function_[first].flags &= function_[second].flags;
      function_.setScopes(first, function_.scopesOf(first).commonWith(function_.scopesOf(second)));
      function_.placeBefore(first, function_.terminator(head));
      function_.replace(second, first);
      hasHoisted_ = true;
    }
  }

  bool convert(BlockId head) {
    const BlockId ifTrue = function_[head].succs[0];
    const BlockId ifFalse = function_[head].succs[1];
    const BlockId join = endOf(ifFalse) == ifTrue ? ifTrue : endOf(ifTrue);
    if (ifFalse != join && endOf(ifFalse) != join) return false;
    const bool hasTwoArms = ifTrue != join && ifFalse != join;
    if (hasTwoArms) hoistCommonStart(head, ifTrue, ifFalse);
    const BlockId fromTrue = ifTrue == join ? head : ifTrue;
    const BlockId fromFalse = ifFalse == join ? head : ifFalse;
    unsigned cost = 0;
    for (const BlockId arm : {fromTrue, fromFalse}) {
      const auto armCost = arm == head ? 0 : speculationCost(arm);
      if (!armCost) return false;
      cost += *armCost;
    }
    for (const ValueId phi : function_.phis(join)) {
      if (function_.incoming(phi, fromTrue) == function_.incoming(phi, fromFalse)) continue;
      if (function_.typeOf(phi).isAggregate() || function_.typeOf(phi).isVector()) return false;
      if (isNextState(phi)) return false;
      cost += registersFor(phi);
    }
    if (cost > budgetFor(hasTwoArms)) {
      unit_.missed(function_.terminator(head),
                   "kept this branch: running both arms would cost {} instructions", cost);
      return false;
    }
    const double probability = weightedProbability(function_, head).value_or(0.5);
    if (cost != 0 && std::min(probability, 1 - probability) < kPredictableProbability) {
      unit_.missed(function_.terminator(head), "kept this branch: it nearly always goes one way");
      return false;
    }
    replaceBySelects(head, fromTrue, fromFalse, join);
    return true;
  }

  void replaceBySelects(BlockId head, BlockId fromTrue, BlockId fromFalse, BlockId join) {
    const ValueId branch = function_.terminator(head);
    unit_.remark(branch, "replaced this branch by selects");
    for (const BlockId arm : {fromTrue, fromFalse}) {
      if (arm != head) hoistBody(arm, head);
    }
    Builder build(function_, branch);
    SmallVector<ValueId> merged;
    for (const ValueId phi : function_.phis(join)) {
      const ValueId ifTrue = function_.incoming(phi, fromTrue);
      const ValueId ifFalse = function_.incoming(phi, fromFalse);
      merged.push_back(ifTrue == ifFalse ? ifTrue
                                         : build.select(conditionOf(head), ifTrue, ifFalse));
    }
    for (const BlockId block : {fromTrue, fromFalse, head}) function_.removeEdges(block);
    build.jump(join);
    function_.erase(branch);
    const ValueId* next = merged.begin();
    for (const ValueId phi : function_.phis(join)) function_.addOperand(phi, *next++);
    absorbSuccessor(function_, head);
  }

  // Merges range checks. `head` branches to `shared` or to a chain of tests, each of which may
  // branch to `shared` too.
  bool joinBoundsTests(BlockId head) {
    for (const unsigned toShared : {0U, 1U}) {
      const BlockId shared = function_[head].succs[toShared];
      const auto firstRange = rangeOfCompare(function_, conditionOf(head), toShared == 0);
      BlockId later = function_[head].succs[1 - toShared];
      for (unsigned i = 0; firstRange && i < kMostTestsAhead && goesOnTesting(head, later, shared);
           ++i) {
        const unsigned successor = function_[later].succs[0] == shared ? 0 : 1;
        const BlockId onwards = function_[later].succs[1 - successor];
        const auto laterRange = rangeOfCompare(function_, conditionOf(later), successor == 0);
        const auto united = laterRange ? unite(*firstRange, *laterRange) : std::nullopt;
        if (united) {
          const ValueId branch = function_.terminator(head);
          unit_.remark(branch, "joined two tests of one value");
          Builder build(function_, branch);
          function_.setOperand(branch, 0, buildTest(build, *united));
          if (toShared != 0) function_.swapSuccessors(head);
          mergeWeights(head, later, successor);
          jumpOnlyTo(function_, later, onwards);
          absorbSuccessor(function_, later);
          return true;
        }
        later = onwards;
      }
    }
    return false;
  }

  // `head` now goes to its first successor also where `later` took the edge `successor`.
  void mergeWeights(BlockId head, BlockId later, unsigned successor) {
    const auto first = weightedProbability(function_, head);
    const auto second = weightedProbability(function_, later);
    if (!first && !second) return;
    const double added = successor == 0 ? second.value_or(0.5) : 1 - second.value_or(0.5);
    setEdgeProbability(function_, head, 0, 1 - (1 - first.value_or(0.5)) * (1 - added));
  }

  // Whether `block` is a test without side effects whose edge to `shared` could be taken from
  // `head` instead.
  bool goesOnTesting(BlockId head, BlockId block, BlockId shared) const {
    return function_[block].preds.size() == 1 && endsInBranch(block) &&
           function_[block].succs.contains(shared) && onlyComputes(block) &&
           phisAgree(shared, head, block);
  }

  bool onlyComputes(BlockId block) const {
    unsigned count = 0;
    for (ValueId id = function_[block].first; id != function_.terminator(block);
         id = function_[id].next) {
      if (!unit_.effects.isRemovable(function_, id) || ++count > kMostInstructionsInArm)
        return false;
    }
    return true;
  }

  bool phisAgree(BlockId block, BlockId a, BlockId b) const {
    for (const ValueId phi : function_.phis(block)) {
      if (function_.incoming(phi, a) != function_.incoming(phi, b)) return false;
    }
    return true;
  }

  Unit& unit_;
  Function& function_;
  bool hasHoisted_ = false;
};

}  // namespace

bool convertIfs(Unit& unit) { return IfConverter(unit).run(); }

}  // namespace dagcc::ir
