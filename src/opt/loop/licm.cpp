// Loop-invariant code motion (LICM), as in the dragon book (Aho, Lam, Sethi and Ullman), and
// register promotion (Cooper and Lu, 1997). Invariant instructions are hoisted into the preheader,
// and a variable that the loop updates in memory is kept in a register.
//
//     do *sum += a * b; while (...);    =>    t = a * b;  s = *sum;
//                                             do s += t; while (...);
//                                             *sum = s;
//
// An instruction that may trap is hoisted only if the first iteration is guaranteed to execute it.
// No store is added to a path that had none, since that could introduce a data race.
#include <algorithm>

#include "analysis/control/loop_form.h"
#include "analysis/memory/aliasing.h"
#include "ir/edit/cfg.h"
#include "ir/edit/reinterpret.h"
#include "opt/passes.h"
#include "opt/utils/promote.h"

namespace dagcc::ir {
namespace {

// Beyond this many accesses in one loop, they are not compared pair by pair.
constexpr size_t kMostAccessesCompared = 200;
// In a larger loop, hoisting conditional code is not worth a register for the whole loop.
constexpr size_t kLargestLoopForSpeculation = 100;
constexpr size_t kLargestLoopSearched = 1000;
constexpr unsigned kMostPromotedPerLoop = 6;

class InvariantCodeMotion {
 public:
  InvariantCodeMotion(Unit& unit, const Dominators& dominators, Loops& loops, LoopId loop)
      : unit_(unit),
        function_(unit.function),
        aliasing_(unit.aliasing()),
        dominators_(dominators),
        loops_(loops),
        loop_(loop),
        preheader_(preheaderOf(function_, loops, loop)) {
    for (const BlockId latch : predecessorsOf(function_, loops[loop].header, loops, loop, true))
      latchDominator_ = latchDominator_ ? dominators.nearestCommon(latchDominator_, latch) : latch;
    for (const BlockId block : loops[loop].blocks) {
      for (const ValueId id : function_.instructions(block)) {
        ++size_;
        innerScopes_ |= function_[id].declaredScope();
        if (is(function_[id].op, kReadsMemory | kWritesMemory)) accesses_.push_back(id);
        if (unit.effects.mayWrite(function_, id)) writes_.push_back(id);
      }
    }
  }

  bool hoist() {
    bool changed = false;
    bool mayHaveLeft = false;
    for (const BlockId block : loops_[loop_].blocks) {
      const bool isInEveryIteration = dominators_.dominates(block, latchDominator_);
      for (const ValueId id : function_.instructions(block)) {
        const bool isGuaranteedToExecute = isInEveryIteration && !mayHaveLeft;
        const bool isHoisted = (isInEveryIteration || size_ <= kLargestLoopForSpeculation) &&
                               canHoist(id, isGuaranteedToExecute);
        mayHaveLeft |= !isHoisted && unit_.effects.mayStop(function_, id);
        hasWritten_ |= unit_.effects.mayWrite(function_, id);
        if (isGuaranteedToExecute && is(function_[id].op, kReadsMemory | kWritesMemory))
          guaranteedToExecute_.push_back(id);
        if (!isHoisted) continue;
        unit_.remark(id, "hoisted '{}' out of its loop", info(function_[id].op).name);
        function_.placeBefore(id, function_.terminator(preheader_));
        // Alias scopes are promises about the accesses that the program really makes.
        function_.setScopes(id, isGuaranteedToExecute ? function_.scopesOf(id).without(innerScopes_)
                                                      : AliasScopes());
        changed = true;
      }
      for (const BlockId succ : function_[block].succs)
        mayHaveLeft |= !loops_.contains(loop_, succ);
    }
    return changed;
  }

  // Adds a stack slot for each variable, which the caller is to put into SSA form.
  void promote(std::vector<ValueId>& slots) {
    if (accesses_.size() > kMostAccessesCompared) return;
    unsigned count = 0;
    for (const ValueId id : writes_) {
      if (function_[id].op != Op::Store || !isInLoop(id) || count == kMostPromotedPerLoop) continue;
      const Location location = locationOf(id);
      if (isInLoop(location.base) || std::ranges::count(slots, location.base) != 0) continue;
      const auto variable = examine(id, location);
      if (!variable) continue;
      slots.push_back(keepInSlot(*variable));
      ++count;
    }
  }

 private:
  // A candidate for promotion: a location that the loop writes, always whole and at this address.
  struct Variable {
    Location location;
    TypeId type;
    SmallVector<ValueId, 8> accesses;
    uint64_t align = UINT64_MAX;
    bool canSinkStores = true;
  };

  bool isInLoop(ValueId id) const {
    return function_[id].block && loops_.contains(loop_, function_[id].block);
  }
  bool isGuaranteedToExecute(ValueId id) const {
    return std::ranges::find(guaranteedToExecute_, id) != guaranteedToExecute_.end();
  }

  // An alias scope that is declared in the loop says nothing about different iterations.
  Location locationOf(ValueId access) const {
    Location location = accessedBy(function_, access);
    location.scopes = location.scopes.without(innerScopes_);
    return location;
  }

  bool isUnchanged(const Location& location) {
    return writes_.size() <= kMostAccessesCompared &&
           std::ranges::none_of(
               writes_, [&](ValueId write) { return aliasing_.mayClobber(write, location); });
  }

  bool readsOnlyUnchanged(ValueId call) {
    if (!unit_.effects.mayRead(function_, call) || writes_.empty()) return true;
    if ((unit_.effects.traits(function_, call) & kReadsArguments) == 0) return false;
    return std::ranges::all_of(function_.operands(call).subspan(1), [&](ValueId argument) {
      // With no pointer to go by, it reads the locale.
      return function_[argument].type == kPtr && isUnchanged(locate(function_, argument));
    });
  }

  bool canHoist(ValueId id, bool isGuaranteedToExecute) {
    const Value& value = function_[id];
    if (value.type == kVoid || value.op == Op::Phi || value.op == Op::Alloca) return false;
    if (std::ranges::any_of(function_.operands(id),
                            [&](ValueId operand) { return isInLoop(operand); }))
      return false;
    if (isSpeculatable(function_, id)) return true;
    if (unit_.effects.mayWrite(function_, id)) return false;
    // A call that may not return must not pass a store.
    if (unit_.effects.mayStop(function_, id) && (!isGuaranteedToExecute || hasWritten_))
      return false;
    if (value.op == Op::Call)
      return (isGuaranteedToExecute || (unit_.effects.traits(function_, id) & kComputes) != 0) &&
             readsOnlyUnchanged(id);
    if (value.op != Op::Load) return isGuaranteedToExecute;
    const Location location = locationOf(id);
    if (!isGuaranteedToExecute && !aliasing_.isAlwaysReadable(location, value.align()))
      return false;
    if (isUnchanged(location)) return true;
    unit_.missed(id, "did not hoist this load: the loop may write what it reads");
    return false;
  }

  // Whether every path from one of `others` to a loop exit passes a store to the variable. If so, a
  // store at the exit cannot overwrite a value that should have survived.
  bool isStoredAfterAll(const Variable& variable, std::span<const ValueId> others) const {
    const auto meetsStore = [&](ValueId at) {
      while (at && !(function_[at].op == Op::Store && variable.accesses.contains(at)))
        at = function_[at].next;
      return static_cast<bool>(at);
    };
    if (!others.empty() && size_ > kLargestLoopSearched) return false;
    SmallVector<ValueId, 16> starts(others);
    for (size_t i = 0; i < starts.size(); ++i) {
      if (meetsStore(starts[i])) continue;
      for (const BlockId succ : function_[function_[starts[i]].block].succs) {
        if (!loops_.contains(loop_, succ)) return false;
        if (!starts.contains(function_[succ].first)) starts.push_back(function_[succ].first);
      }
    }
    return true;
  }

  std::optional<Variable> examine(ValueId store, const Location& location) {
    Variable variable{location, function_[function_.operand(store, 0)].type};
    if (function_.types()[variable.type].isAggregate()) return std::nullopt;
    bool isCertainlyStored = false;
    bool isCertainlyTouched = false;
    bool isLoaded = false;
    SmallVector<ValueId> retypings;  // Stores of other types, which may land on the same bytes.
    for (const ValueId id : accesses_) {
      if (!isInLoop(id)) continue;
      const Value& value = function_[id];
      const TypeId type =
          value.op == Op::Store ? function_[function_.operand(id, 0)].type : value.type;
      if ((value.op == Op::Load || value.op == Op::Store) && type == variable.type &&
          accessedBy(function_, id).isSameAs(location)) {
        if (value.has(kVolatile) || value.aliasTag() != location.tag ||
            locationOf(id).scopes != location.scopes)
          return std::nullopt;
        variable.accesses.push_back(id);
        variable.align = std::min(variable.align, value.align());
        isLoaded |= value.op == Op::Load;
        isCertainlyTouched |= isGuaranteedToExecute(id);
        isCertainlyStored |= isGuaranteedToExecute(id) && value.op == Op::Store;
      } else if (aliasing_.mayClobber(id, location)) {
        return std::nullopt;
      } else if (aliasing_.mayRead(id, location) || unit_.effects.mayStop(function_, id)) {
        variable.canSinkStores = false;
      } else if (aliasing_.mayWrite(id, location)) {
        retypings.push_back(id);
      }
    }
    if (!isCertainlyTouched && !aliasing_.isAlwaysReadable(location, variable.align))
      return std::nullopt;
    const ValueId object = aliasing_.objectOf(location.base);
    // If the loop never reaches the variable, its alias scopes do not rule out other writes to it.
    const bool isPrivate = aliasing_.isOnStack(object) && !aliasing_.escapes(object) &&
                           (isCertainlyTouched || location.scopes.all() == 0);
    variable.canSinkStores &= isCertainlyStored || isPrivate;
    variable.canSinkStores = variable.canSinkStores && isStoredAfterAll(variable, retypings);
    return variable.canSinkStores || isLoaded ? std::optional(variable) : std::nullopt;
  }

  ValueId keepInSlot(const Variable& variable) {
    unit_.remark(variable.accesses[0], "kept this variable in a register during the loop");
    const Access access{.align = variable.align, .tag = variable.location.tag};
    Builder build(function_, function_[function_.entry()].first);
    const ValueId slot = build.allocate(variable.type, 1);
    build.moveBefore(function_.terminator(preheader_));
    const ValueId address = offsetAddress(build, variable.location.base, variable.location.offset);
    build.store(build.load(variable.type, address, access), slot, {});
    for (const ValueId id : variable.accesses) {
      if (function_[id].op == Op::Store && !variable.canSinkStores) {
        Builder(function_, id).store(function_.operand(id, 0), slot, {});
      } else {
        function_.setOperand(id, function_[id].operandCount - 1, slot);
      }
    }
    // Removing its loads from the list keeps the variable from being promoted again.
    std::erase_if(accesses_, [&](ValueId id) {
      return function_[id].op == Op::Load && variable.accesses.contains(id);
    });
    if (!variable.canSinkStores) return slot;
    for (const BlockId exit : exitsOf(function_, loops_, loop_)) {
      build.moveBefore(function_.firstNonPhi(exit));
      build.store(build.load(variable.type, slot, {}), address, access);
    }
    return slot;
  }

  Unit& unit_;
  Function& function_;
  AliasAnalysis& aliasing_;
  const Dominators& dominators_;
  Loops& loops_;
  const LoopId loop_;
  const BlockId preheader_;
  BlockId latchDominator_;
  size_t size_ = 0;
  bool hasWritten_ = false;  // By the instructions that hoisting has passed.
  ScopeSet innerScopes_ = 0;
  std::vector<ValueId> accesses_, writes_;
  std::vector<ValueId>
      guaranteedToExecute_;  // The accesses that the first iteration is certain to reach.
};

}  // namespace

bool hoistInvariants(Unit& unit) {
  Function& function = unit.function;
  if (unit.loops().empty()) return false;
  bool changed = addPreheaders(function, unit.loops());
  changed |= addDedicatedExits(function, unit.loops());
  const Dominators& dominators = unit.dominators();
  Loops& loops = unit.loops();
  std::vector<ValueId> slots;
  for (const LoopId loop : loops.ids()) {
    InvariantCodeMotion mover(unit, dominators, loops, loop);
    changed |= mover.hoist();
    mover.promote(slots);
  }
  if (!slots.empty()) promoteSlots(function, dominators, slots);
  return changed || !slots.empty();
}

}  // namespace dagcc::ir
