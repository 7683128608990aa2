// An innermost loop and the loop around it, with addresses that are affine in both.
#pragma once

#include <functional>

#include "analysis/induction/trip_count.h"
#include "analysis/unit.h"

namespace dagcc::ir {

// An access at `start + outerStep * outer iteration + innerStep * inner iteration`.
struct NestAccess {
  ValueId instruction;
  Location location;
  bool isStore;
  Linear start, outerStep, innerStep;

  bool isContiguous(const Linear& step) const {
    return step.asConstant() == static_cast<int64_t>(location.size);
  }
  bool isStridedInInnerLoop() const { return !innerStep.isZero() && !isContiguous(innerStep); }
};

class LoopNest {
 public:
  static constexpr size_t kMostAccesses = 32;

  LoopNest(const Function& function, const Dominators& dominators, const SimpleLoop& outer,
           const SimpleLoop& inner);

  // Whether it is the same throughout the nest.
  bool isFixed(ValueId id) const { return !outer.contains(function_[id].block); }
  bool isFixed(const Linear& sum) const;
  // Whether both trip counts are known before the nest starts.
  bool isRectangular() const;
  // Whether each phi of the header only steps, from a fixed start, and nothing is live after.
  bool hasOnlyInductionVariables(const SimpleLoop& loop) const;
  // None for anything but a load or a store with an affine address.
  std::optional<NestAccess> describe(ValueId access);

  const SimpleLoop& outer;
  const SimpleLoop& inner;
  ScalarEvolution outerEvolution, innerEvolution;
  const std::optional<TripCount> outerCount, innerCount;

 private:
  std::optional<AddRec> inOuterLoop(const Linear& start);

  const Function& function_;
};

// Calls `change` for each nest whose inner loop is one basic block. The analyses are not updated
// between the calls.
bool changeLoopNests(Unit& unit, const std::function<bool(const Dominators&, LoopNest&)>& change);

}  // namespace dagcc::ir
