// Loop interchange (Allen and Kennedy, "Automatic Loop Interchange", 1984): swaps two perfectly
// nested loops if that gives the inner one unit-stride accesses, so that it can be vectorized.
//
//     for (i) for (j) a[j][i] += 1;    =>    for (j) for (i) a[j][i] += 1;
//
// No basic block moves. Each loop gets the other's induction variables and trip count, and the
// outer loop's arithmetic moves into the body. This is illegal only if a dependence has the
// direction vector (<, >): forwards in one loop and backwards in the other.
#include <algorithm>

#include "opt/passes.h"
#include "opt/utils/induction_variables.h"
#include "opt/vectorize/loop_nest.h"
#include "opt/vectorize/target_costs.h"

namespace dagcc::ir {
namespace {

constexpr uint64_t kLeastTripCount = 8;

class Interchanger {
 public:
  Interchanger(Unit& unit, const Dominators& dominators, LoopNest& nest)
      : unit_(unit),
        function_(unit.function),
        aliasing_(unit.aliasing()),
        dominators_(dominators),
        nest_(nest),
        outer_(nest.outer),
        inner_(nest.inner) {}

  bool run() {
    if (nest_.outerCount->asConstant().value_or(kLeastTripCount) < kLeastTripCount ||
        !isPerfect() || !findNestAccesses() || !isProfitable())
      return false;
    const ValueId bottom = function_.terminator(outer_.latch);
    if (!isLegal(*nest_.outerCount)) {
      unit_.missed(bottom,
                   "did not exchange this loop with the one inside it: "
                   "a dependence may prevent loop interchange");
      return false;
    }
    unit_.remark(bottom, "exchanged this loop with the one inside it");
    exchange(*nest_.outerCount, *nest_.innerCount);
    return true;
  }

 private:
  // In a perfect nest, the outer loop holds only the inner loop, arithmetic, and an invariant
  // guard.
  bool isPerfect() {
    if (!nest_.hasOnlyInductionVariables(outer_) || !nest_.hasOnlyInductionVariables(inner_))
      return false;
    for (const BlockId block : outer_.blocks()) {
      const ValueId last = function_.terminator(block);
      for (const BlockId succ : function_[block].succs) {
        if (block != outer_.latch && !outer_.contains(succ)) return false;
      }
      if (block == inner_.header) continue;
      const ValueId first =
          block == outer_.header ? function_.firstNonPhi(block) : function_[block].first;
      for (ValueId id = first; id != last; id = function_[id].next) {
        if (!isSpeculatable(function_, id)) return false;
      }
      if (block == outer_.latch || function_[last].op == Op::Jump) continue;
      if (guard_ || function_[last].op != Op::Branch ||
          !function_[block].succs.contains(inner_.preheader) ||
          function_[inner_.preheader].preds.size() != 1)
        return false;
      guard_ = last;
      const ValueId test = function_.operand(last, 0);
      const auto fixed = [&](ValueId id) { return nest_.isFixed(id); };
      if (!nest_.isFixed(test) &&
          (function_[test].op != Op::ICmp || !std::ranges::all_of(function_.operands(test), fixed)))
        return false;
    }
    return true;
  }

  bool findNestAccesses() {
    for (const ValueId id : function_.instructions(inner_.header)) {
      const Op op = function_[id].op;
      if (op == Op::Phi || is(op, kTerminator) || isSpeculatable(function_, id)) continue;
      const std::optional<NestAccess> access = nest_.describe(id);
      if (!access || accesses_.size() == LoopNest::kMostAccesses) return false;
      accesses_.push_back(*access);
    }
    return true;
  }

  // Whether the body's arithmetic can be vectorized, and interchange turns strided accesses into
  // unit-stride ones.
  bool isProfitable() {
    const TargetInfo& target = unit_.module.target;
    for (const ValueId id : function_.instructions(inner_.header)) {
      const Op op = function_[id].op;
      const Type& type = function_.typeOf(op == Op::Store ? function_.operand(id, 0) : id);
      const Shape shape{type.isFloat(), type.bits, kLeastTripCount};
      const bool isAccess = op == Op::Load || op == Op::Store;
      if (isAccess &&
          (type.isVector() || type.isPointer() || vectorize::registersFor(target, shape) == 0))
        return false;
      if (vectorize::changesResult(*target.loopModel, op, function_[id].flags) ||
          (is(op, kBinary) && !nest_.innerEvolution.of(id) &&
           !vectorize::vectorCostOf(target, op, shape)))
        return false;
    }
    const auto suitsOuterLoop = [](const NestAccess& access) {
      return access.isContiguous(access.outerStep) ||
             (access.outerStep.isZero() && !access.isStore);
    };
    return std::ranges::all_of(accesses_, suitsOuterLoop) &&
           std::ranges::any_of(accesses_, &NestAccess::isStridedInInnerLoop);
  }

  // Whether the outer loop stays within one row, so that the access touches each element only once.
  static bool staysInRow(const NestAccess& access, const TripCount& count) {
    const int64_t size = access.outerStep.constant;
    const auto tripCount = count.asConstant();
    if (access.innerStep.isConstant())
      return tripCount &&
             *tripCount <= static_cast<uint64_t>(std::abs(access.innerStep.constant / size));
    // It counts up to, at most, the very variable that is the row's length.
    const Linear& span = count.distance;
    const Term& length = access.innerStep.terms[0];
    return !count.test && count.stride == 1 && span.terms.size() == 1 && span.constant < 0 &&
           span.constant > -static_cast<int64_t>(LoopNest::kMostAccesses) &&
           span.terms[0].factor == 1 && !span.terms[0].other.value &&
           access.innerStep.terms.size() == 1 && access.innerStep.constant == 0 &&
           !length.other.value && length.factor == size &&
           length.atom.value == span.terms[0].atom.value;
  }

  static bool preventsInterchange(const NestAccess& store, const NestAccess& other,
                                  const TripCount& count) {
    if (store.outerStep != other.outerStep || store.innerStep != other.innerStep) return true;
    const Linear distance = other.start - store.start;
    if (store.innerStep.isZero()) return !distance.isZero();
    if (!staysInRow(store, count)) return true;
    if (distance.isZero() || distance == store.innerStep || distance == store.innerStep * -1)
      return false;
    const int64_t size = store.outerStep.constant;
    const int64_t row = store.innerStep.constant;
    if (!distance.isConstant() || !store.innerStep.isConstant() || !distance.isMultipleOf(size) ||
        row % size != 0)
      return true;
    for (const int64_t near : {-1, 0, 1}) {
      const int64_t innerStep = distance.constant / row + near;
      const int64_t outerStep = (distance.constant - innerStep * row) / size;
      const bool isReached = static_cast<uint64_t>(std::abs(outerStep)) < count.asConstant();
      if (isReached && innerStep * outerStep < 0) return true;
    }
    return false;
  }

  bool isLegal(const TripCount& outerCount) const {
    for (const NestAccess& store : accesses_) {
      for (const NestAccess& other : accesses_) {
        if (store.isStore && aliasing_.mayShareObject(store.location, other.location) &&
            preventsInterchange(store, other, outerCount))
          return false;
      }
    }
    return true;
  }

  // Creates an induction variable in the loop `to` with the start and step of `phi` in `from`.
  ValueId moveInductionVariable(ValueId phi, const SimpleLoop& from, const SimpleLoop& to) {
    const ValueId next = function_.incoming(phi, from.latch);
    return addInductionVariable(function_, to, function_.incoming(phi, from.preheader),
                                function_[next], function_.operand(next, 1));
  }

  void exchange(const TripCount& outerCount, const TripCount& innerCount) {
    Builder build(function_, function_.terminator(outer_.preheader));
    const ValueId outerTripCount = buildTripCount(build, nest_.outerEvolution, outerCount);
    ValueId innerTripCount = buildTripCount(build, nest_.innerEvolution, innerCount);
    if (guard_) {
      // If the inner loop is never entered, its count means nothing.
      const ValueId test = function_.operand(guard_, 0);
      if (!nest_.isFixed(test)) function_.placeBefore(test, function_.terminator(outer_.preheader));
      const ValueId one = build.constant(function_[innerTripCount].type, 1);
      const bool entersIfTrue = function_[function_[guard_].block].succs[0] == inner_.preheader;
      innerTripCount = entersIfTrue ? build.select(test, innerTripCount, one)
                                    : build.select(test, one, innerTripCount);
    }

    const ValueId body = function_.firstNonPhi(inner_.header);
    std::vector<ValueId> unused;
    for (const BlockId block : outer_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (block == inner_.header || !isSpeculatable(function_, id)) continue;
        if (dominators_.dominates(block, inner_.header)) {
          function_.placeBefore(id, body);
        } else {
          unused.push_back(id);
        }
      }
    }
    SmallVector<std::array<ValueId, 2>> traded;
    SmallVector<ValueId> innerPhis;
    for (const ValueId phi : function_.phis(inner_.header)) innerPhis.push_back(phi);
    for (const ValueId phi : function_.phis(outer_.header))
      traded.push_back({phi, moveInductionVariable(phi, outer_, inner_)});
    for (const ValueId phi : innerPhis)
      traded.push_back({phi, moveInductionVariable(phi, inner_, outer_)});
    countDown(function_, outer_, innerTripCount);
    countDown(function_, inner_, outerTripCount);
    for (const auto [old, variable] : traded) function_.replace(old, variable);
    for (const ValueId id : reversed(unused)) function_.erase(id);
  }

  Unit& unit_;
  Function& function_;
  AliasAnalysis& aliasing_;
  const Dominators& dominators_;
  LoopNest& nest_;
  const SimpleLoop& outer_;
  const SimpleLoop& inner_;
  ValueId guard_;
  std::vector<NestAccess> accesses_;
};

}  // namespace

bool interchangeLoops(Unit& unit) {
  if (unit.module.target.vectorShapes.empty()) return false;
  return changeLoopNests(unit, [&](const Dominators& dominators, LoopNest& nest) {
    return Interchanger(unit, dominators, nest).run();
  });
}

}  // namespace dagcc::ir
