// The dominator tree. A basic block dominates another if every path from the entry to the other
// goes through it.
//
// The algorithm is Cooper, Harvey and Kennedy's, from "A Simple, Fast Dominance Algorithm" (2001).
// Numbering the tree in preorder makes each subtree an interval, so a query is two comparisons.
#pragma once

#include <span>
#include <vector>

#include "ir/function.h"

namespace dagcc::ir {

// The blocks that the entry reaches, each before its successors except along back edges.
std::vector<BlockId> reversePostOrder(const Function& function);

// A list of ids from its end, for a range-based loop.
template <class IdType>
std::vector<IdType> reversed(const std::vector<IdType>& ids) {
  return {ids.rbegin(), ids.rend()};
}

class Dominators {
 public:
  explicit Dominators(const Function& function);

  bool isReachable(BlockId block) const {
    return nodes_.contains(block) && nodes_[block].position != kUnreached;
  }
  // A block dominates itself. Every block dominates an unreachable one.
  bool dominates(BlockId above, BlockId below) const {
    if (!isReachable(below)) return true;
    return isReachable(above) &&
           nodes_[below].preorder - nodes_[above].preorder < nodes_[above].subtreeSize;
  }
  // The immediate dominator. None for the entry and for an unreachable block.
  BlockId idom(BlockId block) const { return nodes_[block].idom; }
  BlockId nearestCommon(BlockId a, BlockId b) const;
  unsigned depth(BlockId block) const { return nodes_[block].depth; }

  const std::vector<BlockId>& reversePostOrder() const { return order_; }
  // In `reversePostOrder()`.
  unsigned position(BlockId block) const { return nodes_[block].position; }
  // A retreating edge in reverse postorder. Every cycle has one, even an irreducible one.
  bool isBackEdge(BlockId from, BlockId to) const { return position(to) <= position(from); }
  bool isTargetOfBackEdge(const Function& function, BlockId block) const;
  // The tree from the top down, with siblings in reverse postorder. So a block also comes after
  // all its predecessors, except along back edges.
  const std::vector<BlockId>& preorder() const { return preorder_; }
  unsigned preorderPosition(BlockId block) const { return nodes_[block].preorder; }

 private:
  static constexpr unsigned kUnreached = UINT32_MAX;
  struct Node {
    BlockId idom;
    unsigned position = kUnreached;
    unsigned preorder = 0;
    unsigned subtreeSize = 1;
    unsigned depth = 0;
  };

  bool refineParents(const Function& function);
  void numberTree();

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> order_, preorder_;
};

// For each block, the blocks where its dominance ends: it dominates a predecessor of each, but does
// not strictly dominate that block.
IdVector<BlockId, SmallVector<BlockId, 2>> dominanceFrontiers(const Function& function,
                                                              const Dominators& dominators);

}  // namespace dagcc::ir
