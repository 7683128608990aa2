// One more copy of a loop's body, for peeling, unrolling and unswitching.
#pragma once

#include <span>
#include <unordered_map>

#include "analysis/induction/scalar_evolution.h"

namespace dagcc::ir {

// Whether the loop holds nothing that must stay unique, such as the labels of a computed goto.
bool canCopy(const Function& function, const SimpleLoop& loop);

// Nothing enters the copy yet, and its latch has no terminator. Its early exits lead to the same
// blocks as the original's.
class LoopCopy {
 public:
  // The header's phis become `incoming`, in their order. Without that they are copied, but with no
  // operands.
  LoopCopy(Builder& build, const SimpleLoop& loop, std::span<const ValueId> incoming = {});

  // What lies outside the loop stands for itself.
  BlockId operator[](BlockId id) const { return blocks_.contains(id) ? blocks_.at(id) : id; }
  ValueId operator[](ValueId id) const { return values_.contains(id) ? values_.at(id) : id; }

  // Gives the latch its terminator. The back edge leads to `header`: the copy's or the original's.
  void closeLatch(BlockId header);
  void replace(ValueId original, ValueId by);

 private:
  void copyTerminator(BlockId block, BlockId header);

  Function& function_;
  const SimpleLoop& loop_;
  std::unordered_map<BlockId, BlockId> blocks_;
  std::unordered_map<ValueId, ValueId> values_;
};

// SSA repair: lets each use after the loop see the value of whichever copy ran last.
void mergeLiveOuts(Function& function, const SimpleLoop& loop, std::span<const LoopCopy> copies);

}  // namespace dagcc::ir
