// Strip-mining: puts a new loop before a counted loop. Each iteration of the new loop does a
// *strip* of several original iterations. The original stays as the remainder loop, and also runs
// all iterations if a run-time check fails (loop versioning).
//
//     run-time checks --fail---------------------------------+
//         |                                                  v
//     peeled iterations -> set-up -> strips -> any left? -> original loop -> exit
//                                                  `-------------- no --------^
//
// The methods are called in the order in which they stand here.
#pragma once

#include <functional>

#include "analysis/induction/trip_count.h"

namespace dagcc::ir {

// The values that are defined in the loop and used after it.
SmallVector<ValueId> liveOutValues(const Function& function, const SimpleLoop& loop);

class StripMiner {
 public:
  // Without a scalar epilogue, the latch must be the loop's only exiting block.
  StripMiner(Function& function, const SimpleLoop& loop, ScalarEvolution& evolution,
             const TripCount& count);

  // With `needsScalarEpilogue`, the original loop does at least the last iteration.
  void requireStrip(unsigned width, bool needsScalarEpilogue, ValueId peeled = {});
  void require(ValueId condition);
  // Runs the peeled iterations, if any, and begins the loop of strips.
  void beginStrip();
  // What a phi of the header holds as the first strip begins.
  ValueId startOf(ValueId phi) const;
  // Adds a loop-carried value to the strip-mined loop. `setNext` gives its value for the next
  // strip.
  ValueId carry(ValueId first);
  void setNext(ValueId phi, ValueId next) { function_.setOperand(phi, 1, next); }
  // Has the scalar epilogue redo the strip, which has had no effect yet, and all that follows it.
  // Only the values that `finish` can compute from `buildLastIteration` may then be carried.
  void leaveIf(ValueId condition);
  void endStrip();
  ValueId buildLastIteration() { return build.binary(Op::Add, endIteration_, word(UINT64_MAX)); }
  // `inLastIteration` gives what a value of the original loop was in the last iteration of the last
  // strip.
  void finish(const std::function<ValueId(ValueId)>& inLastIteration);

  Builder build;  // The current insertion point.
  Builder setUp;  // After `beginStrip`: the end of the strip-mined loop's preheader.
  ValueId tripCount;
  ValueId firstIteration;  // The trip count that are peeled; none for 0.

 private:
  ValueId word(uint64_t value) { return build.constant(function_.types().intPtr(), value); }
  BlockId closeExit();
  void peel();
  void divideWeights(BlockId stripLatch);

  Function& function_;
  const SimpleLoop& loop_;
  BlockId exit_, fallback_, strip_, leave_;
  SmallVector<ValueId> phis_, firsts_, starts_;
  ValueId left_;
  ValueId endIteration_;  // The trip count that are done when the strips end.
  unsigned width_ = 0;
  bool needsScalarEpilogue_ = false;
};

}  // namespace dagcc::ir
