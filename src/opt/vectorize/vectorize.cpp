// The loop vectorizer, after Allen and Kennedy's "Automatic Translation of FORTRAN Programs to
// Vector Form" (1987). For each innermost loop it makes a plan for every possible vectorization
// factor (number of lanes), and emits the cheapest if that beats the scalar loop. plan.h lists the
// steps.
//
//     for (i = 0; i < n; i++)         for (i = 0; i + 4 <= n; i += 4) a[i:4] = b[i:4] + 1;
//       a[i] = b[i] + 1;        =>    for (; i < n; i++) a[i] = b[i] + 1;
#include <algorithm>

#include "analysis/control/loop_form.h"
#include "ir/alias_scopes.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir {
namespace vectorize {
namespace {

constexpr size_t kMostInstructions = 400;
constexpr size_t kMostAccesses = 64;
constexpr size_t kMostBlocks = 24;
constexpr unsigned kMostLanes = 16, kMostSerialLanes = 8;
constexpr double kWorthwhileCost = 0.85;

// Why the instruction prevents vectorization; empty if it does not.
std::string_view objectionTo(const Function& function, ValueId id) {
  const Op op = function[id].op;
  const auto isCompound = [&](ValueId part) {
    return function.typeOf(part).isVector() || function.typeOf(part).isAggregate();
  };
  if (op == Op::Call) return "it calls a function";
  if (op == Op::Switch) return "it holds a switch";
  if (op == Op::IndirectBranch) return "it holds a computed goto";
  if (function[id].has(kVolatile)) return "it has a volatile access";
  if (op == Op::Alloca || (is(op, kIntrinsic) && is(op, kWritesMemory)))
    return "it works on whole blocks of memory";
  if (isCompound(id) || std::ranges::any_of(function.operands(id), isCompound))
    return "it already works on vectors or whole structs";
  return {};
}

std::optional<Refusal> checkShape(const Function& function, const Dominators& dominators,
                                  const SimpleLoop& loop) {
  size_t size = 0;
  size_t accesses = 0;
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (const std::string_view objection = objectionTo(function, id); !objection.empty())
        return Refusal{std::string(objection), id};
      ++size;
      accesses += is(function[id].op, kReadsMemory | kWritesMemory) ? 1 : 0;
    }
    for (const BlockId succ : function[block].succs) {
      if (block == loop.latch && succ == loop.header) continue;
      if (loop.contains(succ) && dominators.isBackEdge(block, succ))
        return Refusal{"it holds irreducible control flow"};
    }
  }
  if (size > kMostInstructions || accesses > kMostAccesses || loop.blocks().size() > kMostBlocks)
    return Refusal{"it is too large"};
  return std::nullopt;
}

// A branch that leaves the loop other than at its latch, if there is one.
ValueId findEarlyExit(const Function& function, const SimpleLoop& loop) {
  for (const BlockId block : loop.blocks()) {
    const auto stays = [&](BlockId succ) { return loop.contains(succ); };
    if (block != loop.latch && !std::ranges::all_of(function[block].succs, stays))
      return function.terminator(block);
  }
  return {};
}

// Symbolic strides, such as `inc` in `a[i * inc]`. Callers mostly pass 1, so the loop is versioned
// for that value. A value that also bounds the loop is a row length, and is left out.
SmallVector<ValueId> symbolicStrides(const Function& function, const Dominators& dominators,
                                     const SimpleLoop& loop) {
  Assumptions ignored;
  ScalarEvolution evolution(function, loop, &ignored);
  const auto count = computeTripCount(function, dominators, loop, evolution);
  SmallVector<ValueId> ones;
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      const Op op = function[id].op;
      if (op != Op::Load && op != Op::Store) continue;
      const auto address = evolution.of(function.operands(id).back());
      if (!address || address->step.constant != 0 || address->step.terms.size() != 1) continue;
      const Term& stride = address->step.terms[0];
      const auto size = static_cast<int64_t>(accessedBy(function, id).size);
      const auto isStride = [&](const Term& term) { return term.atom.value == stride.atom.value; };
      if (stride.other.value || (stride.factor != size && stride.factor != -size) ||
          function.typeOf(stride.atom.value).bits > function.types()[kPtr].bits ||
          loop.contains(function[stride.atom.value].block) ||
          (count && std::ranges::any_of(count->distance.terms, isStride)))
        continue;
      if (!ones.contains(stride.atom.value)) ones.push_back(stride.atom.value);
    }
  }
  return ones;
}

Plan cheapestPlan(const Candidate& loop, const Plan& common) {
  unsigned narrowest = 64;
  for (const Node& node : common.nodes) {
    if (node.isLive && node.kind != Kind::Invariant) narrowest = std::min(narrowest, node.bits);
  }
  unsigned most = 2;
  for (const Shape& shape : loop.unit.module.target.vectorShapes) {
    if (shape.laneBits >= narrowest) most = std::max(most, std::min(shape.lanes, kMostLanes));
  }
  std::optional<Plan> best;
  std::optional<Refusal> refusal;
  double bestCost = kWorthwhileCost;
  for (unsigned lanes = most; lanes >= 2; lanes /= 2) {
    if (loop.count.asConstant().value_or(UINT64_MAX) < lanes) continue;
    Plan plan = common;
    plan.lanes = lanes;
    schedule(loop, plan);
    if (!plan.obstacle.reason.empty() && lanes > kMostSerialLanes) continue;
    chooseForms(loop, plan);
    alignStreams(loop, plan);
    const double cost = relativeCost(loop, plan);
    if (!refusal) refusal = plan.refusal;
    if (plan.refusal || cost >= bestCost) continue;
    bestCost = cost;
    best = std::move(plan);
  }
  if (best) return std::move(*best);
  return {.refusal = refusal.value_or(Refusal{"its trip count is too small"})};
}

std::string describe(const Plan& plan, const Assumptions& assumptions) {
  const auto any = [&](auto test) { return std::ranges::any_of(plan.nodes, test); };
  const std::pair<bool, std::string_view> features[] = {
      {any([](const Node& node) { return node.kind == Kind::Reduction; }), "a reduction"},
      {static_cast<bool>(plan.exitMask), "an early exit"},
      {!plan.groups.empty(), "interleaved accesses"},
      {any([](const Node& node) { return static_cast<bool>(node.mask); }), "conditional stores"},
      {!plan.obstacle.reason.empty(), "a recurrence split off as scalar code"},
      {plan.overlapChecks != 0, "a check for overlap"},
      {!assumptions.ones.empty(), "a check that a stride is 1"},
      {!assumptions.unwrapped.empty(), "a check that an induction variable does not wrap"},
      {static_cast<bool>(plan.alignedByPeeling), "iterations peeled to align a store"},
      {any([](const Node& node) { return node.mode == AccessMode::Realigned; }),
       "realigned loads"}};
  std::string text = fmt::format("vectorized this loop with {} lanes", plan.lanes);
  for (const auto& [isUsed, name] : features) {
    if (isUsed) text += fmt::format(", {}", name);
  }
  return text;
}

std::optional<Refusal> vectorizeLoop(Unit& unit, const Dominators& dominators, const Loops& loops,
                                     const BlockFrequency& frequencies, LoopId id) {
  const Function& function = unit.function;
  const TargetInfo& target = unit.module.target;
  if (!loops[id].isInnermost) return Refusal{"it holds another loop"};
  if (!target.options.simd) return Refusal{"vectors are switched off"};
  if (target.vectorShapes.empty() || !target.loopModel)
    return Refusal{"the target has no vector registers"};
  if (unit.favorsSize()) return Refusal{"its function is optimized for size"};
  const auto loop = asSimpleLoop(function, loops, id);
  if (!loop) return Refusal{"it has several latches"};
  if (auto refusal = checkShape(function, dominators, *loop)) return refusal;

  const ValueId earlyExit = findEarlyExit(function, *loop);
  if (earlyExit && unit.level() != OptLevel::O3) return Refusal{"it has an early exit", earlyExit};

  Assumptions assumptions{.ones = symbolicStrides(function, dominators, *loop)};
  ScalarEvolution evolution(function, *loop, &assumptions);
  const auto count = computeTripCount(function, dominators, *loop, evolution);
  if (!count || (earlyExit && count->assumesNoOvershoot))
    return Refusal{"its trip count is not known when it starts"};
  Candidate candidate{unit,
                      function,
                      dominators,
                      frequencies,
                      *loop,
                      *target.loopModel,
                      unit.aliasing(),
                      evolution,
                      *count,
                      static_cast<bool>(earlyExit)};
  findAccesses(candidate);
  Plan common;
  buildNodes(candidate, common);
  requireAssumptions(candidate, common, assumptions);
  classifyPhis(candidate, common);
  findLastAssignments(candidate, common);
  if (common.refusal) return common.refusal;
  chooseWidths(candidate, common);
  const Plan plan = cheapestPlan(candidate, common);
  if (plan.refusal) return plan.refusal;
  unit.remark(function.terminator(loop->latch), "{}", describe(plan, assumptions));
  emit(candidate, plan);
  unit.remainderLoops.push_back(loop->header);
  return std::nullopt;
}

SourceLoc placeOf(const Unit& unit, const Loops& loops, LoopId id) {
  const auto latches = predecessorsOf(unit.function, loops[id].header, loops, id, true);
  return unit.locOf(unit.function.terminator(latches.back()));
}

void report(const Unit& unit, SourceLoc place, const Refusal& refusal) {
  const Function& function = unit.function;
  unit.program.missed(place, "did not vectorize this loop: {}", refusal.reason);
  if (refusal.culprit && function[refusal.culprit].loc)
    unit.program.diagnostics.note(function[refusal.culprit].loc, "because of this");
}

}  // namespace
}  // namespace vectorize

bool vectorizeLoops(Unit& unit) {
  if (unit.loops().empty()) return false;
  Function& function = unit.function;
  bool changed = addPreheaders(function, unit.loops());
  const Dominators& dominators = unit.dominators();
  const Loops& loops = unit.loops();
  const BlockFrequency& frequencies = unit.frequencies();
  // Find the source positions first: vectorizing a loop can replace the latch of the loop around
  // it.
  IdVector<LoopId, SourceLoc> places;
  for (const LoopId id : loops.ids()) places.add(vectorize::placeOf(unit, loops, id));
  // Later loops are vectorized first, so the analyses stay valid for the innermost loops that
  // remain.
  for (const LoopId id : loops.ids()) {
    if (std::ranges::count(unit.remainderLoops, loops[id].header) != 0) continue;
    if (loops[id].isInnermost) changed |= removeScopes(function, loops[id].blocks);
    if (const auto refusal = vectorize::vectorizeLoop(unit, dominators, loops, frequencies, id)) {
      vectorize::report(unit, places[id], *refusal);
    } else {
      changed = unit.needsCleanUp = true;
    }
  }
  return changed;
}

}  // namespace dagcc::ir
