// Keeps in memory the local variables that must survive a `longjmp`.
//
//     int step = 0;  if (setjmp(place)) return step;  step = 1;  work();
//
// The control-flow graph has no edge from `work` back to `setjmp`, so `step = 1` looks dead. This
// pass lets the address of such a variable escape. Every call may then read it, and `setjmp` may
// write it. C asks for that only if the variable is `volatile`, but programs often forget.
//
// A scalar is left to become an SSA value if it is not live at any `setjmp`, or never assigned
// after one. The register allocator keeps such a value's spill slot to itself.
#include <algorithm>

#include "analysis/control/call_graph.h"
#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/utils/find_instructions.h"
#include "opt/utils/promote.h"
#include "support/bit_set.h"

namespace dagcc::ir {
namespace {

// The sets hold positions in the list of allocas.
class Survivors {
 public:
  Survivors(Unit& unit, std::span<const ValueId> allocas)
      : unit_(unit),
        function_(unit.function),
        numberOf_(function_.valueCount()),
        liveAtSetJump_(allocas.size()),
        assignedAfter_(allocas.size()) {
    for (size_t i = 0; i < allocas.size(); ++i) numberOf_[allocas[i]] = i;
    findLive(BitSet(allocas.size()));
    findAssigned();
  }

  bool contains(size_t number) const {
    return liveAtSetJump_.contains(number) && assignedAfter_.contains(number);
  }

 private:
  std::optional<size_t> accessedBy(ValueId id, Op op) const {
    return function_[id].op == op ? numberOf_[function_.operands(id).back()] : std::nullopt;
  }

  void findLive(const BitSet& none) {
    IdVector<BlockId, BitSet> liveOut(function_.blockCount(), none);
    const std::vector<BlockId> order = reversed(unit_.dominators().reversePostOrder());
    for (bool changed = true; std::exchange(changed, false);) {
      for (const BlockId block : order) {
        BitSet live = liveOut[block];
        for (ValueId id = function_[block].last; id; id = function_[id].previous) {
          if (const auto stored = accessedBy(id, Op::Store)) live.erase(*stored);
          if (const auto loaded = accessedBy(id, Op::Load)) live.insert(*loaded);
          if (returnsTwice(unit_.module, function_, id)) liveAtSetJump_.unite(live);
        }
        for (const BlockId pred : function_[block].preds) changed |= liveOut[pred].unite(live);
      }
    }
  }

  void findAssigned() {
    std::vector<ValueId> starts = instructionsOf(function_, Op::Call);
    std::erase_if(starts, [&](ValueId id) { return !returnsTwice(unit_.module, function_, id); });
    BitSet seen(function_.valueCount());
    while (!starts.empty()) {
      ValueId id = starts.back();
      starts.pop_back();
      for (const BlockId block = function_[id].block; seen.insert(id.index);) {
        if (const auto stored = accessedBy(id, Op::Store)) assignedAfter_.insert(*stored);
        if (id != function_.terminator(block)) {
          id = function_[id].next;
          continue;
        }
        for (const BlockId succ : function_[block].succs) starts.push_back(function_[succ].first);
      }
    }
  }

  Unit& unit_;
  const Function& function_;
  IdVector<ValueId, std::optional<size_t>> numberOf_;
  BitSet liveAtSetJump_, assignedAfter_;
};

}  // namespace

bool keepLocalsForSetJump(Unit& unit) {
  Function& function = unit.function;
  if (!callsReturnsTwice(unit.module, function)) return false;
  const std::vector<ValueId> allocas = instructionsOf(function, Op::Alloca);
  const Survivors survivors(unit, allocas);
  std::vector<ValueId> kept;
  for (size_t i = 0; i < allocas.size(); ++i) {
    const bool isScalar = isPromotable(function, allocas[i]);
    if (isScalar && !survivors.contains(i)) continue;
    if (isScalar)
      unit.remark(allocas[i], "kept '{}' in memory, since it may change before a 'longjmp'",
                  unit.module.names[function[allocas[i]].name]);
    if (!unit.aliasing().escapes(allocas[i])) kept.push_back(allocas[i]);
  }
  for (const ValueId argument : function.arguments()) {
    if (unit.aliasing().isOnStack(argument)) kept.push_back(argument);
  }
  if (kept.empty()) return false;

  const Access access{.align = unit.module.target.wordBytes, .isVolatile = true};
  const ValueId sink =
      Builder(function, function[function.entry()].first).allocate(kPtr, access.align);
  for (const ValueId object : kept)
    Builder(function, function[function[object].block ? object : sink].next)
        .store(object, sink, access);
  return true;
}

}  // namespace dagcc::ir
