#include "opt/vectorize/loop_nest.h"

#include <algorithm>

#include "analysis/control/loop_form.h"
#include "opt/utils/strip_mining.h"

namespace dagcc::ir {

LoopNest::LoopNest(const Function& function, const Dominators& dominators, const SimpleLoop& outer,
                   const SimpleLoop& inner)
    : outer(outer),
      inner(inner),
      outerEvolution(function, outer),
      innerEvolution(function, inner),
      outerCount(computeTripCount(function, dominators, outer, outerEvolution)),
      innerCount(computeTripCount(function, dominators, inner, innerEvolution)),
      function_(function) {}

bool LoopNest::isFixed(const Linear& sum) const {
  return std::ranges::all_of(sum.terms, [&](const Term& term) {
    return isFixed(term.atom.value) && (!term.other.value || isFixed(term.other.value));
  });
}

bool LoopNest::isRectangular() const {
  if (!outerCount || !innerCount || !isFixed(innerCount->distance)) return false;
  const std::optional<FirstTest>& test = innerCount->test;
  return !test || (isFixed(test->first) && isFixed(test->bound));
}

bool LoopNest::hasOnlyInductionVariables(const SimpleLoop& loop) const {
  for (const ValueId phi : function_.phis(loop.header)) {
    const ValueId next = function_.incoming(phi, loop.latch);
    const Op op = function_[next].op;
    if ((op != Op::Add && op != Op::PtrAdd) || function_.operand(next, 0) != phi ||
        !isFixed(function_.operand(next, 1)) || !isFixed(function_.incoming(phi, loop.preheader)))
      return false;
  }
  return liveOutValues(function_, loop).empty();
}

// An address's start, with each atom described in terms of the outer loop.
std::optional<AddRec> LoopNest::inOuterLoop(const Linear& start) {
  AddRec total{Linear::of(start.bits, start.constant), {start.bits}};
  const auto describeAtom = [&](Atom atom) {
    return outerEvolution.extended(atom.value, start.bits, atom.extension);
  };
  for (const Term& term : start.terms) {
    auto part = describeAtom(term.atom);
    if (part && term.other.value) {
      const auto other = describeAtom(term.other);
      part = other ? product(*part, *other) : std::nullopt;
    }
    if (!part) return std::nullopt;
    total = {total.start + part->start * term.factor, total.step + part->step * term.factor};
  }
  return total;
}

std::optional<NestAccess> LoopNest::describe(ValueId access) {
  const Op op = function_[access].op;
  if ((op != Op::Load && op != Op::Store) || function_[access].has(kVolatile)) return std::nullopt;
  const ValueId address = function_.operands(access).back();
  Linear innerStep{function_.types()[kPtr].bits};
  std::optional<AddRec> outside;
  if (!inner.contains(function_[access].block)) {
    outside = outerEvolution.of(address);
  } else if (const auto inside = innerEvolution.of(address); inside && isFixed(inside->step)) {
    innerStep = inside->step;
    outside = inOuterLoop(inside->start);
  }
  if (!outside) return std::nullopt;
  return NestAccess{access,          accessedBy(function_, access),
                    op == Op::Store, outside->start,
                    outside->step,   innerStep};
}

bool changeLoopNests(Unit& unit, const std::function<bool(const Dominators&, LoopNest&)>& change) {
  Function& function = unit.function;
  bool hasNest = false;
  for (const LoopId id : unit.loops().ids()) hasNest |= unit.loops()[id].depth > 1;
  if (!hasNest || !unit.module.target.loopModel) return false;

  bool changed = addPreheaders(function, unit.loops());
  const Dominators& dominators = unit.dominators();
  const Loops& loops = unit.loops();
  IdVector<LoopId, unsigned> childCount(loops.size());
  for (const LoopId id : loops.ids()) {
    if (loops[id].parent) ++childCount[loops[id].parent];
  }
  for (const LoopId id : loops.ids()) {
    const LoopId parent = loops[id].parent;
    if (loops[id].blocks.size() != 1 || !parent || childCount[parent] != 1) continue;
    const auto inner = asSimpleLoop(function, loops, id);
    const auto outer = asSimpleLoop(function, loops, parent);
    if (!inner || !outer) continue;
    LoopNest nest(function, dominators, *outer, *inner);
    if (nest.isRectangular()) changed |= change(dominators, nest);
  }
  return changed;
}

}  // namespace dagcc::ir
