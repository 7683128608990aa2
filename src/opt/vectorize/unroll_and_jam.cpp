// Unroll-and-jam (Callahan, Cocke and Kennedy, 1988) and outer-loop vectorization (Nuzman and Zaks,
// 2008): several iterations of an outer loop share one run of the loop inside it.
//
//     for (j) { s = 0;                      for (j += 4) { s[0:4] = 0;
//       for (k) s += a[k] * b[k][j];   =>     for (k) s[0:4] += a[k] * b[k][j:4];
//       c[j] = s; }                           c[j:4] = s[0:4]; }
//
// What the iterations have in common is done once, and the rest is repeated, as vectors if the
// target has them. Each sum keeps its order, so floats give the same result.
//
// The iterations of a strip are interleaved, so none may touch what another one stores.
#include <algorithm>

#include "analysis/cost.h"
#include "ir/alias_scopes.h"
#include "opt/passes.h"
#include "opt/vectorize/jam.h"
#include "opt/vectorize/target_costs.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr size_t kLargestNest = 100, kMostChecks = 6;
constexpr unsigned kMostCopies = 5, kLargestJammedBody = 48;
constexpr uint64_t kGuessedTripCount = 64;
constexpr double kLoopControlCost = 2, kWorthwhileCost = 0.8;

class JamPlanner {
 public:
  JamPlanner(Unit& unit, LoopNest& nest) : unit_(unit), function_(unit.function), nest_(nest) {}

  std::optional<JamPlan> run() {
    if (!nest_.hasOnlyInductionVariables(nest_.outer) || !followPath() || !findAccesses())
      return std::nullopt;
    findVarying();
    if (!findRoles() || !isLegal() || !chooseStrip()) return std::nullopt;
    return std::move(plan_);
  }

 private:
  // Lists the instructions on the way through the inner loop. Only its guard may leave that way.
  bool followPath() {
    std::vector<ValueId>* list = &plan_.before;
    BlockId pred;
    for (BlockId block = nest_.outer.header; nest_.outer.contains(block);) {
      if (block == nest_.inner.header) list = &plan_.body;
      const bool isHeader = block == nest_.outer.header || block == nest_.inner.header;
      for (const ValueId id : function_.instructions(block)) {
        if (function_[id].op == Op::Phi && !isHeader) {
          plan_.joins[id] = function_.incoming(id, pred);
        } else if (id != function_.terminator(block)) {
          list->push_back(id);
          all_.push_back(id);
        }
      }
      if (block == nest_.inner.header) list = &plan_.after;
      if (all_.size() > kLargestNest) return false;
      if (block == nest_.outer.latch) return list == &plan_.after;
      pred = std::exchange(block, nextOnPath(block));
    }
    return false;
  }

  BlockId nextOnPath(BlockId block) {
    const ValueId last = function_.terminator(block);
    const auto& succs = function_[block].succs;
    if (function_[last].op == Op::Jump) return succs[0];
    if (function_[last].op != Op::Branch) return {};
    if (block == nest_.inner.header) return succs[succs[0] == block ? 1 : 0];
    if (plan_.guard || !succs.contains(nest_.inner.preheader) ||
        !nest_.isFixed(function_.operand(last, 0)))
      return {};
    plan_.guard = last;
    plan_.entersIfTrue = succs[0] == nest_.inner.preheader;
    return nest_.inner.preheader;
  }

  ValueId onPath(ValueId id) const {
    return plan_.joins.contains(id) ? onPath(plan_.joins.at(id)) : id;
  }

  bool findAccesses() {
    for (const ValueId id : all_) {
      const Type& type = function_.types()[dataTypeOf(id)];
      const Op op = function_[id].op;
      if (type.isVector() || type.isAggregate()) return false;
      if (op == Op::Phi || op == Op::ScopeDecl || isSpeculatable(function_, id) || is(op, kBinary))
        continue;
      std::optional<NestAccess> access = nest_.describe(id);
      if (!access || plan_.accesses.size() == LoopNest::kMostAccesses) return false;
      // A scope that is declared in the nest says nothing about different iterations.
      access->location.scopes = access->location.scopes.without(declaredScopes());
      plan_.accesses.push_back(*access);
    }
    return true;
  }

  ScopeSet declaredScopes() const {
    ScopeSet scopes = 0;
    for (const ValueId id : all_) scopes |= function_[id].declaredScope();
    return scopes;
  }

  TypeId dataTypeOf(ValueId id) const {
    return function_[function_[id].op == Op::Store ? function_.operand(id, 0) : id].type;
  }

  void findVarying() {
    for (const ValueId phi : function_.phis(nest_.outer.header)) plan_.varying.insert(phi);
    const auto varies = [&](ValueId id) { return plan_.varying.contains(onPath(id)); };
    for (size_t known = 0; known != plan_.varying.size();) {
      known = plan_.varying.size();
      for (const ValueId id : all_) {
        if (std::ranges::any_of(function_.operands(id), varies)) plan_.varying.insert(id);
      }
    }
  }

  void need(ValueId id, bool asData) {
    id = onPath(id);
    if (nest_.isFixed(id)) return;
    asData &= plan_.varying.contains(id);
    if (!(asData ? plan_.data : plan_.scalars).insert(id).second) return;
    if (function_[id].block == nest_.outer.header && function_[id].op == Op::Phi)
      return need(id, false);
    for (unsigned i = 0; i < function_[id].operandCount; ++i) {
      const bool isAddress =
          is(function_[id].op, kReadsMemory | kWritesMemory) && i + 1 == function_[id].operandCount;
      need(function_.operand(id, i), asData && !isAddress);
    }
  }

  bool findRoles() {
    const ValueId test = function_.operand(function_.terminator(nest_.inner.latch), 0);
    if (plan_.varying.contains(test)) return false;
    need(test, false);
    for (const NestAccess& access : plan_.accesses) {
      if (!access.isStore) continue;
      const int64_t step = access.outerStep.asConstant().value_or(0);
      if (static_cast<uint64_t>(std::abs(step)) < access.location.size) return false;
      need(access.instruction, true);
    }
    return !plan_.data.empty();
  }

  bool isLegal() {
    for (const NestAccess& store : plan_.accesses) {
      if (!store.isStore) continue;
      bool isRead = false;
      for (const NestAccess& other : plan_.accesses) {
        if (!unit_.aliasing().mayShareObject(store.location, other.location)) continue;
        if (staysInColumn(store, other)) {
          isRead |= &other != &store && isInBody(other.instruction);
        } else if (!addCheck(store, other)) {
          return false;
        }
      }
      if (isInBody(store.instruction) && store.innerStep.isZero() && !isRead)
        plan_.sunkStores.push_back(store.instruction);
    }
    return true;
  }

  bool isInBody(ValueId id) const { return function_[id].block == nest_.inner.header; }

  // Whether, within a strip, the two can meet only in the same iteration of the outer loop. That is
  // so if they go down one column, and the strip is no wider than a row.
  bool staysInColumn(const NestAccess& store, const NestAccess& other) {
    if (store.innerStep.isZero() && isSamePlace(store, other)) return true;
    const int64_t row = std::abs(store.innerStep.asConstant().value_or(0));
    const Linear distance = other.start - store.start;
    if (row == 0 || other.outerStep != store.outerStep ||
        other.location.size != store.location.size || !distance.isConstant() ||
        distance.constant % row != 0 ||
        (other.innerStep != store.innerStep && !other.innerStep.isZero()))
      return false;
    widest_ = std::min<uint64_t>(widest_, row / std::abs(store.outerStep.constant));
    return true;
  }

  static bool isSamePlace(const NestAccess& a, const NestAccess& b) {
    return a.start == b.start && a.outerStep == b.outerStep && a.innerStep == b.innerStep &&
           a.location.size == b.location.size;
  }

  bool addCheck(const NestAccess& store, const NestAccess& other) {
    // Neighbours in one array overlap whenever the loop is long enough to be worth it.
    if ((store.start - other.start).isConstant() && store.outerStep == other.outerStep)
      return false;
    const auto isSame = [&](const auto& known) {
      return (isSamePlace(known.first, store) && isSamePlace(known.second, other)) ||
             (isSamePlace(known.first, other) && isSamePlace(known.second, store));
    };
    if (std::ranges::none_of(plan_.checks, isSame)) plan_.checks.emplace_back(store, other);
    return plan_.checks.size() <= kMostChecks;
  }

  Shape shapeOf(ValueId id, unsigned lanes) const {
    const Type& type = function_.types()[dataTypeOf(id)];
    return {type.isFloat(), type.bits, lanes};
  }

  // None if the target cannot do it for so many lanes at once.
  std::optional<unsigned> costOfData(ValueId id, unsigned lanes) const {
    if (lanes == 1) return costOf(function_, id);
    const TargetInfo& target = unit_.module.target;
    const Value& value = function_[id];
    const Shape shape = shapeOf(id, lanes);
    const unsigned registers = vectorize::registersFor(target, shape);
    if (registers == 0 || dataTypeOf(id) == kPtr ||
        vectorize::changesResult(*target.loopModel, value.op, value.flags))
      return std::nullopt;
    if (value.op == Op::Phi)
      return value.block == nest_.inner.header ? std::optional(0U) : std::nullopt;
    if (value.op == Op::Load || value.op == Op::Store) {
      const NestAccess& access = plan_.accessOf(id);
      if (!access.isContiguous(access.outerStep)) return std::nullopt;
      return registers * (target.loopModel->needsAlignment ? 1 + vectorize::kSplitLoadCost : 1);
    }
    if (value.op == Op::Trunc || value.op == Op::ZExt || value.op == Op::SExt)
      return vectorize::vectorCostOf(target, Op::ZExt, shape) ? std::optional(registers)
                                                              : std::nullopt;
    if (is(value.op, kMayTrap | kCast) || value.op == Op::Select ||
        (isShift(value.op) && function_[function_.operand(id, 1)].op != Op::Constant))
      return std::nullopt;
    return vectorize::vectorCostOf(target, value.op, shape);
  }

  // Of one iteration of the inner loop. Strength reduction will take the place of the addresses.
  std::optional<double> costOfBody(unsigned copies, unsigned lanes) const {
    double cost = kLoopControlCost;
    for (const ValueId id : all_) {
      const bool isData = plan_.data.contains(id);
      const std::optional<unsigned> own = isData ? costOfData(id, lanes) : 0;
      if (!own) return std::nullopt;
      const Op op = function_[id].op;
      if (!isInBody(id) || plan_.sunkStores.contains(id)) continue;
      cost += copies * *own;
      // A pointer's step; or a load that the copies share, and its splat.
      if (op == Op::Load || op == Op::Store) cost += isData || lanes == 1 ? 1 : 2;
    }
    return cost <= kLargestJammedBody ? std::optional(cost) : std::nullopt;
  }

  // Counts the accumulators, the loaded values, and the pointers to rows that lie far apart.
  bool fitsRegisters(unsigned copies, unsigned lanes) const {
    const TargetInfo& target = unit_.module.target;
    unsigned integers = 0;
    unsigned vectors = 0;
    for (const ValueId id : plan_.body) {
      const Op op = function_[id].op;
      if (!plan_.data.contains(id) || (op != Op::Phi && op != Op::Load)) continue;
      const Shape shape = shapeOf(id, lanes);
      if (lanes > 1 || shape.isFloat)
        vectors += copies * std::max(vectorize::registersFor(target, shape), 1U);
      const bool isFar = op == Op::Load && !plan_.accessOf(id).outerStep.isConstant();
      if (isFar || (op == Op::Phi && lanes == 1 && !shape.isFloat)) integers += copies;
    }
    return integers < target.loopModel->pointerRegisters &&
           vectors < target.loopModel->vectorRegisters;
  }

  // Whether the loop vectorizer is likely to do well with the inner loop as it is.
  bool suitsInnerVectors() const {
    const auto reassociates = [&](ValueId id) {
      return isFloatArithmetic(function_[id].op) && !function_[id].has(kFastMath);
    };
    return !unit_.module.target.vectorShapes.empty() &&
           std::ranges::none_of(plan_.accesses, &NestAccess::isStridedInInnerLoop) &&
           std::ranges::none_of(plan_.body, reassociates);
  }

  // Copies of scalar code, and several vectors, make much more code and are left to -O3.
  bool chooseStrip() {
    const std::optional<double> scalar = costOfBody(1, 1);
    if (!scalar || suitsInnerVectors()) return false;
    const std::optional<uint64_t> known = nest_.outerCount->asConstant();
    const unsigned mostCopies = unit_.level() == OptLevel::O3 ? kMostCopies : 1;
    double best = kWorthwhileCost;
    for (const unsigned lanes : {16, 8, 4, 2, 1}) {
      for (unsigned copies = 1; copies <= mostCopies; ++copies) {
        const uint64_t width = uint64_t{copies} * lanes;
        const std::optional<double> strip = costOfBody(copies, lanes);
        if (!strip || width > widest_ || !fitsRegisters(copies, lanes) ||
            (!known && !isPowerOfTwo(width)))
          continue;
        const uint64_t tripCount = known.value_or(kGuessedTripCount + width / 2);
        const uint64_t strips = tripCount / width;
        const double cost =
            (strips * *strip + (tripCount - strips * width) * *scalar) / (tripCount * *scalar);
        if (cost >= best) continue;
        best = cost;
        plan_.copies = copies;
        plan_.lanes = lanes;
      }
    }
    return best < kWorthwhileCost;
  }

  Unit& unit_;
  const Function& function_;
  LoopNest& nest_;
  JamPlan plan_;
  std::vector<ValueId> all_;
  uint64_t widest_ = UINT64_MAX;  // The most iterations that a strip may have.
};

}  // namespace

bool unrollAndJam(Unit& unit) {
  return changeLoopNests(unit, [&](const Dominators& /*dominators*/, LoopNest& nest) {
    const std::optional<JamPlan> plan = JamPlanner(unit, nest).run();
    if (!plan) return false;
    const ValueId bottom = unit.function.terminator(nest.outer.latch);
    if (plan->lanes == 1) {
      unit.remark(bottom, "unrolled this loop {} times, and jammed the loops inside", plan->copies);
    } else {
      unit.remark(bottom, "vectorized this outer loop with {} lanes", plan->copies * plan->lanes);
    }
    removeScopes(unit.function, nest.outer.blocks());
    // The loop vectorizer leaves these alone. At -O3 the remainder's inner loop may still grow.
    unit.remainderLoops.push_back(emitJam(unit.function, nest, *plan));
    unit.remainderLoops.push_back(nest.outer.header);
    if (unit.level() != OptLevel::O3) unit.remainderLoops.push_back(nest.inner.header);
    return unit.needsCleanUp = true;
  });
}

}  // namespace dagcc::ir
