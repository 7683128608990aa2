#include "ir/dominators.h"

#include <algorithm>

#include "support/bit_set.h"

namespace dagcc::ir {

std::vector<BlockId> reversePostOrder(const Function& function) {
  struct Frame {
    BlockId block;
    size_t successorsLeft;
  };
  std::vector<BlockId> order;
  order.reserve(function.blocks().size());
  BitSet seen(function.blockCount());
  SmallVector<Frame, 32> stack;
  const auto enter = [&](BlockId block) {
    if (seen.insert(block.index)) stack.push_back({block, function[block].succs.size()});
  };
  // Visiting the last successor first leaves the first one earliest in the result.
  for (enter(function.entry()); !stack.empty();) {
    Frame& top = stack.back();
    if (top.successorsLeft > 0) {
      enter(function[top.block].succs[--top.successorsLeft]);
    } else {
      order.push_back(top.block);
      stack.pop_back();
    }
  }
  std::ranges::reverse(order);
  return order;
}

Dominators::Dominators(const Function& function)
    : nodes_(function.blockCount()), order_(ir::reversePostOrder(function)) {
  for (unsigned i = 0; i < order_.size(); ++i) nodes_[order_[i]].position = i;
  while (refineParents(function)) {
  }
  numberTree();
}

BlockId Dominators::nearestCommon(BlockId a, BlockId b) const {
  while (a != b) {
    BlockId& later = position(a) > position(b) ? a : b;
    later = idom(later);
  }
  return a;
}

bool Dominators::isTargetOfBackEdge(const Function& function, BlockId block) const {
  return std::ranges::any_of(function[block].preds, [&](BlockId pred) {
    return isReachable(pred) && isBackEdge(pred, block);
  });
}

// Returns whether another round may change anything.
bool Dominators::refineParents(const Function& function) {
  bool changed = false;
  bool hasCycle = false;
  SmallVector<BlockId, 8> known;
  for (const BlockId block : std::span(order_).subspan(1)) {
    known.clear();
    for (const BlockId pred : function[block].preds) {
      if (!isReachable(pred)) continue;
      hasCycle |= position(pred) >= position(block);
      if (idom(pred) || pred == order_[0]) known.push_back(pred);
    }
    // Latest predecessor first: a long chain of early exits is then climbed once, and not once for
    // each exit.
    if (known.size() > 2)
      std::ranges::sort(known, [&](BlockId a, BlockId b) { return position(a) > position(b); });
    BlockId parent = known[0];
    for (const BlockId pred : known) parent = nearestCommon(parent, pred);
    changed |= std::exchange(nodes_[block].idom, parent) != parent;
  }
  return changed && hasCycle;
}

void Dominators::numberTree() {
  for (size_t i = order_.size() - 1; i > 0; --i)
    nodes_[idom(order_[i])].subtreeSize += nodes_[order_[i]].subtreeSize;
  std::vector<unsigned> nextChild(order_.size(), 1);  // By position: where its next child goes.
  preorder_.assign(order_.size(), order_[0]);
  for (const BlockId block : std::span(order_).subspan(1)) {
    Node& node = nodes_[block];
    node.depth = depth(node.idom) + 1;
    node.preorder = nextChild[position(node.idom)];
    nextChild[position(node.idom)] += node.subtreeSize;
    nextChild[node.position] = node.preorder + 1;
    preorder_[node.preorder] = block;
  }
}

IdVector<BlockId, SmallVector<BlockId, 2>> dominanceFrontiers(const Function& function,
                                                              const Dominators& dominators) {
  IdVector<BlockId, SmallVector<BlockId, 2>> frontiers(function.blockCount());
  for (const BlockId join : function.blocks()) {
    for (BlockId at : function[join].preds) {
      if (!dominators.isReachable(at)) continue;
      for (; at != dominators.idom(join); at = dominators.idom(at)) {
        if (!frontiers[at].empty() && frontiers[at].back() == join) break;
        frontiers[at].push_back(join);
      }
    }
  }
  return frontiers;
}

}  // namespace dagcc::ir
