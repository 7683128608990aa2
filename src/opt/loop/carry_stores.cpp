// Store-to-load forwarding across iterations: scalar replacement (Callahan, Carr and Kennedy, 1990)
// of a loop-carried dependence of distance 1, like LLVM's LoopLoadElimination. What one iteration
// stores and the next loads stays in a register.
//
//     for (i = 1; i < n; i++) a[i] += a[i - 1];       t = a[0]; for (...) a[i] = t += a[i];
#include <algorithm>

#include "analysis/induction/scalar_evolution.h"
#include "analysis/memory/aliasing.h"
#include "opt/loop/plain_accesses.h"
#include "opt/passes.h"
#include "opt/utils/each_loop.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr size_t kMostAccesses = 32;

class StoreForwarder {
 public:
  StoreForwarder(Unit& unit, const Dominators& dominators, const SimpleLoop& loop)
      : unit_(unit),
        function_(unit.function),
        dominators_(dominators),
        loop_(loop),
        aliasing_(unit.aliasing()),
        evolution_(function_, loop) {}

  bool run() {
    std::optional<PlainAccesses> accesses = plainAccessesOf(unit_, loop_);
    if (!accesses) return false;
    stores_ = std::move(accesses->stores);
    loads_ = std::move(accesses->loads);
    if (stores_.size() + loads_.size() > kMostAccesses) return false;
    bool changed = false;
    for (const ValueId load : loads_) changed |= carry(load);
    return changed;
  }

 private:
  // The only store that may touch what the load reads.
  ValueId onlyWriter(ValueId load) {
    ValueId only;
    for (const ValueId store : stores_) {
      const Location read = accessedBy(function_, load);
      const Location written = accessedBy(function_, store);
      if (!aliasing_.typesAllowRead(read, written) || !aliasing_.mayShareObject(read, written))
        continue;
      if (only) return {};
      only = store;
    }
    return only;
  }

  bool carry(ValueId load) {
    const ValueId store = onlyWriter(load);
    const Type& type = function_.typeOf(load);
    if (!store || type.isAggregate() || type.isVector() ||
        function_[function_.operand(store, 0)].type != function_[load].type ||
        !dominators_.dominates(function_[store].block, loop_.latch))
      return false;
    const auto read = evolution_.of(function_.operand(load, 0));
    const auto written = evolution_.of(function_.operand(store, 1));
    const auto step = read ? read->step.asConstant() : std::nullopt;
    if (!step || written != AddRec{read->start + *step, read->step} || !fitsSigned(*step, 32) ||
        static_cast<uint64_t>(std::abs(*step)) < type.size)
      return false;
    // The first value is loaded in the preheader, so the first iteration must be certain to load
    // it.
    if (!runsEveryIteration(loop_, function_, dominators_, function_[load].block)) return false;
    unit_.remark(load, "forwarded the previous iteration's store to this load");
    Builder preheader(function_, function_.terminator(loop_.preheader));
    const Value original = function_[load];
    const ValueId first = preheader.add(original, {evolution_.buildAt(preheader, kPtr, *read)});
    const ValueId operands[] = {first, first};
    const ValueId phi = preheader.phi(loop_.header, original.type, operands);
    function_.setOperand(phi, function_.predecessorIndex(loop_.header, loop_.latch),
                         function_.operand(store, 0));
    function_.replace(load, phi);
    return true;
  }

  Unit& unit_;
  Function& function_;
  const Dominators& dominators_;
  const SimpleLoop& loop_;
  AliasAnalysis& aliasing_;
  ScalarEvolution evolution_;
  std::vector<ValueId> loads_, stores_;
};

}  // namespace

bool forwardStoresAcrossIterations(Unit& unit) {
  return changeInnermostLoops(unit, [&](const Dominators& dominators, const SimpleLoop& loop) {
    return StoreForwarder(unit, dominators, loop).run();
  });
}

}  // namespace dagcc::ir
