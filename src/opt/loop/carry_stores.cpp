// Scalar replacement (Callahan, Carr and Kennedy, 1990) across iterations, like LLVM's
// LoopLoadElimination and GCC's predictive commoning. What one iteration stores and the next loads
// stays in a register.
//
//     for (i = 1; i < n; i++) a[i] += a[i - 1];       t = a[0]; for (...) a[i] = t += a[i];
//
// So does what one iteration loads and the next loads again, as in a stencil. That trades the load
// for a move unless the loop is unrolled, so it is left to -O3.
#include <algorithm>

#include "analysis/induction/scalar_evolution.h"
#include "analysis/memory/aliasing.h"
#include "opt/loop/plain_accesses.h"
#include "opt/passes.h"
#include "opt/utils/each_loop.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr size_t kMostAccesses = 32, kMostCarried = 8;

// An access that every iteration makes, a constant distance further on.
struct Stream {
  ValueId access;
  Location location;
  AddRec address;
  ValueId value;  // That it loads or stores.
};

class Carrier {
 public:
  Carrier(Unit& unit, const Dominators& dominators, const SimpleLoop& loop)
      : unit_(unit),
        function_(unit.function),
        dominators_(dominators),
        loop_(loop),
        aliasing_(unit.aliasing()),
        evolution_(function_, loop) {}

  bool run() {
    std::optional<PlainAccesses> accesses = plainAccessesOf(unit_, loop_);
    if (!accesses || accesses->stores.size() + accesses->loads.size() > kMostAccesses) return false;
    stores_ = std::move(accesses->stores);
    for (const ValueId store : stores_) addStream(store);
    for (const ValueId load : accesses->loads) addStream(load);
    // All phis are made before any load is replaced, since one load may be carried to another.
    SmallVector<std::array<ValueId, 2>> carried;
    for (const Stream& stream : streams_) {
      if (const Stream* source = carried.size() < kMostCarried ? sourceOf(stream) : nullptr)
        carried.push_back({stream.access, carry(stream, *source)});
    }
    for (const auto [load, phi] : carried) function_.replace(load, phi);
    return !carried.empty();
  }

 private:
  void addStream(ValueId id) {
    const ValueId value = function_[id].op == Op::Store ? function_.operand(id, 0) : id;
    const Type& type = function_.typeOf(value);
    const auto address = evolution_.of(function_.operands(id).back());
    const auto step = address ? address->step.asConstant() : std::nullopt;
    if (step && fitsSigned(*step, 32) && static_cast<uint64_t>(std::abs(*step)) >= type.size &&
        !type.isAggregate() && !type.isVector() &&
        dominators_.dominates(function_[id].block, loop_.latch))
      streams_.push_back({id, accessedBy(function_, id), *address, value});
  }

  // Whether the store may write what the load reads, in the same iteration or the one before.
  bool mayDisturb(ValueId store, const Stream& load) {
    const Location written = accessedBy(function_, store);
    if (!aliasing_.typesAllowRead(load.location, written) ||
        !aliasing_.mayShareObject(load.location, written))
      return false;
    const auto address = evolution_.of(function_.operand(store, 1));
    if (!address || address->step != load.address.step) return true;
    const auto distance = (address->start - load.address.start).asConstant();
    const auto overlapsAt = [&](int64_t offset) {
      return offset > -static_cast<int64_t>(written.size) &&
             offset < static_cast<int64_t>(load.location.size);
    };
    return !distance || !fitsSigned(*distance, 32) ||
           overlapsAt(*distance - address->step.constant) ||
           (overlapsAt(*distance) && !comesBefore(load.access, store));
  }

  bool comesBefore(ValueId first, ValueId second) const {
    if (function_[first].block != function_[second].block)
      return dominators_.dominates(function_[first].block, function_[second].block);
    while (first && first != second) first = function_[first].next;
    return static_cast<bool>(first);
  }

  // The access that had the load's value in the iteration before.
  const Stream* sourceOf(const Stream& load) {
    // The first value is loaded in the preheader, so the first iteration must be sure to load it.
    if (function_[load.access].op != Op::Load ||
        !runsEveryIteration(loop_, function_, dominators_, function_[load.access].block))
      return nullptr;
    const AddRec ahead{load.address.start + load.address.step, load.address.step};
    for (const Stream& source : streams_) {
      const auto disturbs = [&](ValueId id) { return id != source.access && mayDisturb(id, load); };
      if (source.address == ahead && function_[source.value].type == function_[load.value].type &&
          (source.value != source.access || unit_.level() == OptLevel::O3) &&
          std::ranges::none_of(stores_, disturbs))
        return &source;
    }
    return nullptr;
  }

  ValueId carry(const Stream& load, const Stream& source) {
    unit_.remark(load.access, "forwarded the previous iteration's {} to this load",
                 info(function_[source.access].op).name);
    Builder preheader(function_, function_.terminator(loop_.preheader));
    const Value original = function_[load.access];
    const ValueId first =
        preheader.add(original, {evolution_.buildAt(preheader, kPtr, load.address)});
    const ValueId operands[] = {first, first};
    const ValueId phi = preheader.phi(loop_.header, original.type, operands);
    function_.setOperand(phi, function_.predecessorIndex(loop_.header, loop_.latch), source.value);
    return phi;
  }

  Unit& unit_;
  Function& function_;
  const Dominators& dominators_;
  const SimpleLoop& loop_;
  AliasAnalysis& aliasing_;
  ScalarEvolution evolution_;
  std::vector<ValueId> stores_;
  std::vector<Stream> streams_;
};

}  // namespace

bool carryAcrossIterations(Unit& unit) {
  return changeInnermostLoops(unit, [&](const Dominators& dominators, const SimpleLoop& loop) {
    return Carrier(unit, dominators, loop).run();
  });
}

}  // namespace dagcc::ir
