// Vectorization under alignment constraints (Eichenberger, Wu and O'Brien, 2004): decides how each
// unit-stride access, or stream, is made on a target whose vectors must be aligned.
//
// Loop peeling aligns one store, and every stream with the same misalignment. Any other load is
// *realigned*: each strip loads one aligned vector, and takes the wanted lanes from that and the
// previous strip's vector. The back end splits the remaining accesses, like any misaligned access.
//
// All three need the elements themselves to be aligned, which a cast can violate. So that is
// checked at run time, and the scalar loop runs if it fails.
#include <algorithm>

#include "analysis/memory/alignment.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

// With fewer strips than this, the peeled iterations cost more than aligned stores save.
constexpr uint64_t kFewestStripsToPeel = 8;

// Leaves out the terms that are sure to be multiples of `modulus`.
Linear modulo(const Candidate& loop, const Linear& sum, int64_t modulus) {
  Linear rest = Linear::of(sum.bits, sum.constant & (modulus - 1));
  for (const Term& term : sum.terms) {
    const ValueId atom = term.atom.value;
    const uint64_t factor = loop.function[atom].type == kPtr
                                ? inferAlignment(loop.unit.module, loop.function, atom, 1).bytes()
                                : 1;
    if (static_cast<uint64_t>(term.factor) * factor % modulus != 0) rest.terms.push_back(term);
  }
  return rest;
}

class StreamAligner {
 public:
  StreamAligner(const Candidate& loop, Plan& plan) : loop_(loop), plan_(plan) {}

  void run() {
    SmallVector<NodeId> streams;
    for (const NodeId id : plan_.nodes.ids()) {
      if (plan_.nodes[id].isAccess() && plan_.nodes[id].asVector) streams.push_back(id);
    }
    for (const NodeId id : streams) requireWholeElements(accessOf(id));
    choosePeeling(streams);
    for (const NodeId id : streams) {
      Node& node = plan_.nodes[id];
      const bool isOneRegister = registersFor(loop_, plan_, node) == 1;
      node.mode = isAligned(id)                      ? AccessMode::Aligned
                  : node.mayRealign && isOneRegister ? AccessMode::Realigned
                                                     : AccessMode::Misaligned;
    }
  }

 private:
  const MemoryAccess& accessOf(NodeId id) const { return loop_.accesses[plan_.nodes[id].access]; }
  int64_t registerBytes(NodeId id) const {
    return accessOf(id).size * plan_.lanes /
           std::max(registersFor(loop_, plan_, plan_.nodes[id]), 1U);
  }

  // Multiplying shifts out all but the low bits.
  void requireWholeElements(const MemoryAccess& access) {
    if (access.size == 1) return;
    const unsigned bits = loop_.wordBits();
    const auto toTop = static_cast<int64_t>(uint64_t{1} << (bits - floorLog2(access.size)));
    const Linear low = modulo(loop_, access.address->start, access.size) * toTop;
    if (!requireCheck(loop_, plan_, {{low, {bits}}, Predicate::Eq, {{bits}, {bits}}}))
      plan_.refuse("its elements are misaligned", access.instruction);
  }

  bool isAligned(NodeId id) const {
    const MemoryAccess& access = accessOf(id);
    // With a negative stride, a vector begins at the element of the strip's last iteration.
    Linear start = access.address->start + (access.step() < 0 ? access.size : 0);
    if (const NodeId anchor = plan_.alignedByPeeling) {
      if (access.step() != accessOf(anchor).step()) return false;
      start = start - accessOf(anchor).address->start;
      if (registerBytes(id) > registerBytes(anchor)) return false;
    }
    return modulo(loop_, start, registerBytes(id)).isZero();
  }

  void choosePeeling(std::span<const NodeId> streams) {
    if (plan_.exitMask ||
        loop_.count.asConstant().value_or(UINT64_MAX) < kFewestStripsToPeel * plan_.lanes)
      return;
    const auto isStore = [&](NodeId id) { return plan_.nodes[id].kind == Kind::Store; };
    if (std::ranges::any_of(streams, [&](NodeId id) { return isStore(id) && isAligned(id); }))
      return;
    const auto anchor = std::ranges::find_if(
        streams, [&](NodeId id) { return isStore(id) && accessOf(id).step() > 0; });
    if (anchor != streams.end()) plan_.alignedByPeeling = *anchor;
  }

  const Candidate& loop_;
  Plan& plan_;
};

}  // namespace

void alignStreams(const Candidate& loop, Plan& plan) {
  if (loop.model.needsAlignment) StreamAligner(loop, plan).run();
}

}  // namespace dagcc::ir::vectorize
