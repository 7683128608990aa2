// The vectorizer's cost model: estimates the instructions of the vector loop and of the scalar
// loop.
#include "analysis/cost.h"

#include <algorithm>
#include <cmath>

#include "opt/vectorize/plan.h"
#include "opt/vectorize/target_costs.h"

namespace dagcc::ir::vectorize {
namespace {

constexpr uint64_t kUsualTripCount = 128;
constexpr double kLoopOverhead = 2, kEntryCost = 6, kCheckCost = 3, kSpillCost = 3;
constexpr double kCostOfChoosingLane = 6;  // For each lane and variable of a LastAssignment.

// A strip must cost at most this fraction of the iterations that it replaces. Unrolling alone would
// give a smaller gain.
constexpr double kWorthwhileShare = 0.9;
// A scalarized dependence cycle makes much more code, so the gain must be larger.
constexpr double kWorthwhileShareIfSerial = 0.8;

Shape shapeOf(const Candidate& loop, const Plan& plan, const Node& node) {
  return {loop.isFloat(node), node.bits, plan.lanes};
}

// The cost of incrementing the pointer, unless the access can post-increment it.
double advanceCost(const Candidate& loop, const MemoryAccess& access, unsigned lanes) {
  const Type& type = loop.function.types()[access.type];
  const Addressing modes = loop.model.addressing({type.isFloat(), type.bits, lanes});
  return modes.postIncrementsByAny || (modes.postIncrementsBySize && access.step() == access.size)
             ? 0
             : 1;
}

// Affine arithmetic is left out, since strength reduction will remove it.
double costOfIteration(const Candidate& loop, const Plan& plan) {
  const Function& function = loop.function;
  double cost = 0;
  for (const BlockId block : loop.loop.blocks()) {
    const bool isAlways = alwaysReaches(loop, loop.loop.header, {&block, 1});
    double own = block == loop.loop.latch || function[block].succs.size() == 1 ? 0 : 1;
    for (const ValueId id : function.instructions(block)) {
      const auto node = loop.nodeOf.find(id);
      const bool isLive =
          node != loop.nodeOf.end() && node->second && plan.nodes[node->second].isLive;
      const Op op = function[id].op;
      // A minimum, maximum or absolute value takes a comparison and a conditional move.
      if (isLive || op == Op::Store)
        own += costOf(function, id) + (op >= Op::SMin && op <= Op::Abs ? 1 : 0);
    }
    cost += isAlways ? own : own * loop.frequencies.perIteration(block, loop.loop.header);
  }
  // Accesses at fixed distances from each other share a pointer.
  std::vector<AddRec> pointers;
  for (const MemoryAccess& access : loop.accesses) {
    if (!access.address || access.isInvariant()) continue;
    AddRec pointer = *access.address;
    pointer.start.constant = 0;
    if (std::ranges::count(pointers, pointer) != 0) continue;
    pointers.push_back(pointer);
    cost += advanceCost(loop, access, 1);
  }
  return cost;
}

class StripCoster {
 public:
  StripCoster(const Candidate& loop, Plan& plan)
      : loop_(loop),
        plan_(plan),
        target_(loop.unit.module.target),
        model_(loop.model),
        lanes_(plan.lanes),
        isConverted_(plan.nodes.size()) {}

  double run() {
    double cost = 0;
    for (const Node& node : plan_.nodes) {
      if (!node.isLive) continue;
      if (node.asVector) cost += asVector(node);
      if (node.asScalars) cost += asScalars(node);
    }
    if (plan_.exitMask) cost += costOfTesting(plan_.exitMask, plan_.nodes[plan_.exitMask]);
    for (const LastAssignment& assignment : plan_.lastAssignments) {
      const Node& phi = plan_.nodes[assignment.phis[0]];
      if (plan_.lanes > kMostMaskedLanes)
        plan_.refuse("it has too many lanes to choose from", phi.source);
      cost += 2 * registers({false, 32, plan_.lanes}, phi) + vectorOf(assignment.condition, 32);
    }
    return cost + spillCost();
  }

  // The first operation that has to be scalarized.
  ValueId scalarized() const { return scalarized_; }

 private:
  const Node& operand(const Node& node, unsigned i) const { return plan_.nodes[node.operands[i]]; }
  Shape shape(const Node& node) const { return shapeOf(loop_, plan_, node); }
  double insertCost(const Node& node) const {
    return model_.insertCost[loop_.isFloat(node) ? 1 : 0];
  }
  double extractCost(const Node& node) const {
    return model_.extractCost[loop_.isFloat(node) ? 1 : 0];
  }

  unsigned registers(Shape vector, const Node& node) {
    const unsigned count = registersFor(target_, vector);
    if (count == 0)
      plan_.refuse(fmt::format("the target has no vectors of {}-bit {}", vector.laneBits,
                               vector.isFloat ? "floats" : "integers"),
                   loop_.instructionOf(node));
    return count;
  }

  // The mask from a float comparison has the shape of its operands.
  Shape shapeOfMask(const Node& mask) const {
    if (mask.kind == Kind::Compute && mask.model.op == Op::FCmp) return shape(operand(mask, 0));
    if (mask.kind == Kind::Compute && isBitwise(mask.model.op))
      return shapeOfMask(operand(mask, 0));
    return shape(mask);
  }

  double resizeCost(const Node& node, unsigned to) const {
    double cost = 0;
    for (unsigned bits = std::min(node.bits, to); bits < std::max(node.bits, to); bits *= 2) {
      const bool isLegal = vectorCostOf(target_, Op::ZExt, {false, bits, plan_.lanes}).has_value();
      cost += isLegal ? registersFor(target_, {false, bits * 2, plan_.lanes})
                      : lanes_ * (insertCost(node) + extractCost(node));
    }
    return cost;
  }

  // The cost of converting an operand to a vector with lanes of this width.
  double vectorOf(NodeId id, unsigned bits) {
    const Node& node = plan_.nodes[id];
    if (node.kind == Kind::Invariant) return 0;
    double cost = loop_.isFloat(node) ? 0 : resizeCost(node, bits);
    if (!node.asVector && isFirstConversion(id)) {
      registers(shape(node), node);
      const bool isDirect = node.kind == Kind::Load && model_.accessesLanes && !node.isSerial;
      cost += lanes_ * (isDirect ? 1 : insertCost(node));
    }
    return cost;
  }

  double scalarsOf(NodeId id) {
    const Node& node = plan_.nodes[id];
    return !node.asScalars && isFirstConversion(id) ? lanes_ * extractCost(node) : 0;
  }

  bool isFirstConversion(NodeId id) {
    const bool isFirst = !isConverted_[id];
    isConverted_[id] = true;
    return isFirst;
  }

  double asVector(const Node& node) {
    const bool isMask = node.model.type == kI1;
    if (node.kind == Kind::Invariant) return 0;
    const unsigned count = registers(isMask ? shapeOfMask(node) : shape(node), node);
    switch (node.kind) {
      case Kind::Reduction: return 0;
      case Kind::Induction: return count;
      case Kind::Recurrence: return count + 1 + vectorOf(node.next, node.bits);
      case Kind::Load: return accessCost(node, count);
      case Kind::Store:
        return accessCost(node, count) + vectorOf(node.operands[0], node.bits) + maskCost(node);
      default: return computeCost(node, count);
    }
  }

  double accessCost(const Node& node, unsigned count) const {
    const MemoryAccess& access = loop_.accesses[node.access];
    double cost = access.step() < 0 && !plan_.isInMemoryOrder ? 3 : 1;
    if (model_.needsAlignment && node.mode == AccessMode::Misaligned)
      cost += node.kind == Kind::Store ? kSplitStoreCost : kSplitLoadCost;
    if (node.mode == AccessMode::Realigned) ++cost;
    return cost * count + advanceCost(loop_, access, plan_.lanes);
  }

  // The mask goes to a core register.
  double costOfTesting(NodeId mask, const Node& user) {
    if (plan_.lanes > kMostMaskedLanes ||
        registersFor(target_, {false, 64 / plan_.lanes, plan_.lanes}) == 0)
      plan_.refuse(user.kind == Kind::Store
                       ? "a store is conditional, and the target cannot mask it"
                       : "the target cannot test its early exit in all lanes",
                   loop_.instructionOf(user));
    return vectorOf(mask, 64 / plan_.lanes) + model_.extractCost[0] + 3;
  }

  // About a third of the strips store lane by lane.
  double maskCost(const Node& store) {
    return store.mask ? costOfTesting(store.mask, store) + lanes_ : 0;
  }

  double computeCost(const Node& node, unsigned count) {
    const Op op = node.model.op;
    if (changesResult(model_, op, node.model.flags))
      plan_.refuse("the vector unit flushes tiny floats to zero, so it needs -ffast-math",
                   node.source);
    const bool isResize = op == Op::Trunc || op == Op::ZExt || op == Op::SExt;
    const bool keepsWidth = isResize || !is(op, kCast);
    double cost = 0;
    for (const NodeId id : node.operands) {
      const Node& from = plan_.nodes[id];
      if (from.model.type == kPtr ||
          (from.model.type == kI1 && !isResize && !isBitwise(op) && op != Op::Select) ||
          (isResize && node.model.type == kI1))
        plan_.refuse("it computes with pointers or conditions as data", node.source);
      cost += vectorOf(id, keepsWidth ? node.bits : loop_.function.types()[from.model.type].bits);
    }
    if (isResize) return cost + (operand(node, 0).model.type == kI1 && op == Op::ZExt ? count : 0);
    if (node.model.type == kI1 && isBitwise(op)) return cost + count;
    const Node& first = operand(node, op == Op::Select ? 1 : 0);
    const unsigned bits = keepsWidth ? node.bits : loop_.function.types()[first.model.type].bits;
    auto price = vectorCostOf(target_, op, {loop_.isFloat(first), bits, plan_.lanes});
    const Node& last = plan_.nodes[node.operands.back()];
    if (bits != node.bits || (is(op, kMayTrap) && !last.facts.isConstant()) ||
        (isShift(op) && model_.needsUniformShift && last.kind != Kind::Invariant))
      price.reset();
    if (price) return cost + *price;
    if (!scalarized_) scalarized_ = node.source;
    const double own = node.source ? costOf(loop_.function, node.source) : 1;
    return cost + lanes_ * (own + insertCost(node) + extractCost(first) * node.operands.size());
  }

  double asScalars(const Node& node) {
    if (node.kind == Kind::Invariant) return 0;
    double cost = 0;
    if (node.kind == Kind::Recurrence) return scalarsOf(node.next);
    if (node.kind == Kind::Store && !node.isSerial) {
      const Node& value = operand(node, 0);
      if (value.asVector && value.kind != Kind::Invariant)
        cost += lanes_ * (model_.accessesLanes ? 1 : extractCost(value));
      cost += maskCost(node);
    } else {
      for (const NodeId id : node.operands) cost += scalarsOf(id);
      if (node.mask) cost += scalarsOf(node.mask) + lanes_;
    }
    if (node.access && loop_.accesses[node.access].address) {
      // Lanes that lie an unknown distance apart each need an addition for their address.
      cost += loop_.accesses[node.access].address->step.isConstant() ? 1 : lanes_;
    }
    const bool isComputed = node.kind == Kind::Compute && node.source;
    return cost + lanes_ * (isComputed ? costOf(loop_.function, node.source) : 1);
  }

  // Register pressure. Each value is assumed live from its own step to that of its last user.
  double spillCost() const {
    IdVector<NodeId, size_t> first(plan_.nodes.size()), last(plan_.nodes.size());
    for (size_t i = 0; i < plan_.steps.size(); ++i) {
      for (const NodeId id : plan_.steps[i]) {
        first[id] = i;
        for (const NodeId operand : plan_.nodes[id].operands) last[operand] = i;
      }
    }
    unsigned mostVectors = model_.vectorRegisters;
    unsigned mostIntegers = model_.pointerRegisters + 1;
    for (size_t i = 0; i < plan_.steps.size(); ++i) {
      unsigned vectors = 0;
      unsigned integers = 0;
      for (const NodeId id : plan_.nodes.ids()) {
        const Node& node = plan_.nodes[id];
        const bool isPassedOn = first[id] <= i && i < last[id];
        if (node.kind == Kind::Invariant) {
          vectors += node.asVector ? 1 : 0;
        } else if (node.asVector && (isPassedOn || node.isPhi())) {
          vectors += registersFor(target_, shape(node));
        } else if (node.asScalars && isPassedOn && !loop_.isFloat(node)) {
          integers += plan_.lanes;
        }
      }
      mostVectors = std::max(mostVectors, vectors);
      mostIntegers = std::max(mostIntegers, integers);
    }
    return kSpillCost *
           (mostVectors - model_.vectorRegisters + mostIntegers - model_.pointerRegisters - 1);
  }

  const Candidate& loop_;
  Plan& plan_;
  const TargetInfo& target_;
  const LoopModel& model_;
  const double lanes_;
  IdVector<NodeId, bool> isConverted_;
  ValueId scalarized_;
};

}  // namespace

unsigned registersFor(const Candidate& loop, const Plan& plan, const Node& node) {
  return registersFor(loop.unit.module.target, shapeOf(loop, plan, node));
}

double relativeCost(const Candidate& loop, Plan& plan) {
  StripCoster coster(loop, plan);
  const double strip = coster.run();
  const double iteration = costOfIteration(loop, plan);
  double once = kEntryCost + kCheckCost * plan.checks.size();
  bool hasVectorWork = false;
  for (const Node& node : plan.nodes) {
    if (node.kind == Kind::Reduction)
      once += node.reductionKind == Op::Phi ? kCostOfChoosingLane * plan.lanes
                                            : 2 * floorLog2(plan.lanes) + loop.model.extractCost[0];
    hasVectorWork |=
        node.asVector && node.kind != Kind::Invariant && !node.isPhi() && node.kind != Kind::Load;
  }
  const bool isSerial = !plan.obstacle.reason.empty();
  const double share = isSerial ? kWorthwhileShareIfSerial : kWorthwhileShare;
  if (!hasVectorWork || strip > share * iteration * plan.lanes) {
    if (isSerial) plan.refuse(plan.obstacle.reason, plan.obstacle.culprit);
    if (const ValueId culprit = coster.scalarized())
      plan.refuse(fmt::format("the target has no vector form of this '{}'",
                              info(loop.function[culprit].op).name),
                  culprit);
    plan.refuse("moving its data into and out of vectors would cost more than they save");
  }
  std::optional<uint64_t> known = loop.count.asConstant();
  // A search is taken to end a quarter of the way through.
  if (plan.exitMask) known = std::max<uint64_t>(known.value_or(kUsualTripCount) / 4, 1);
  const std::optional<double> seen = loop.frequencies.tripCountInProfile(loop.loop.header);
  const uint64_t tripCount =
      known.value_or(seen ? std::lround(*seen) : kUsualTripCount + plan.lanes / 2);
  if (!known && tripCount < 2 * plan.lanes) {
    plan.refuse("the profile shows that it runs for too few iterations");
    return 1;
  }
  const uint64_t peeled = plan.alignedByPeeling ? plan.lanes / 2 : 0;
  const uint64_t strips =
      (tripCount - peeled - (plan.needsScalarEpilogue || plan.exitMask ? 1 : 0)) / plan.lanes;
  const auto costOfIterations = [&](uint64_t count) { return count * (iteration + kLoopOverhead); };
  return (once + strips * (strip + kLoopOverhead) +
          costOfIterations(tripCount - strips * plan.lanes)) /
         costOfIterations(tripCount);
}

}  // namespace dagcc::ir::vectorize
