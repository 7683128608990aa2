// Critical edge splitting, as in LLVM's BreakCriticalEdges. An edge is critical if its source has
// several successors and its target several predecessors. The copies that replace a phi can go at
// neither end of such an edge, so it gets a basic block of its own.
//
//     a: br c, join, b    =>    a: br c, edge, b    edge: br join
#include "codegen/prepare/prepare.h"
#include "ir/edit/cfg.h"

namespace dagcc::codegen {
namespace {

using ir::BlockId;
using ir::ValueId;

// Branches that give a block's phis the same values can share the block that copies them.
void shareEdgeBlocks(ir::Function& function, BlockId block) {
  constexpr size_t kMostCompared = 32;
  const auto isCritical = [&](BlockId pred) {
    return function[function.terminator(pred)].op == ir::Op::Branch && pred != block;
  };
  const auto agree = [&](BlockId a, BlockId b) {
    for (const ValueId phi : function.phis(block)) {
      const ValueId value = function.incoming(phi, a);
      if (value != function.incoming(phi, b)) return false;
    }
    return true;
  };
  const SmallVector<BlockId, 2> preds = function[block].preds;
  if (function[function[block].first].op != ir::Op::Phi || preds.size() > kMostCompared) return;
  SmallVector<BlockId> shared;
  for (const BlockId first : preds) {
    if (!isCritical(first) || shared.contains(first)) continue;
    SmallVector<BlockId> alike;
    for (const BlockId pred : preds) {
      if (isCritical(pred) && !shared.contains(pred) && !alike.contains(pred) && agree(first, pred))
        alike.push_back(pred);
    }
    shared.append(alike);
    // With only two, sharing costs a jump: one of their edge blocks could fall through.
    if (alike.size() > 2) splitPredecessors(function, block, alike);
  }
}

}  // namespace

bool splitCriticalEdges(ir::Unit& unit) {
  ir::Function& function = unit.function;
  if (const std::vector<BlockId> live = ir::reversePostOrder(function);
      live.size() != function.blocks().size())
    function.setBlocks(live);
  for (const BlockId block : std::vector(function.blocks())) shareEdgeBlocks(function, block);
  for (size_t i = 0, count = function.blocks().size(); i < count; ++i) {
    const BlockId block = function.blocks()[i];
    if (function[block].preds.size() == 1) {
      for (const ValueId phi : function.phis(block))
        function.replace(phi, function.operand(phi, 0));
    }
    // The edges of a jump table were split when it was made.
    if (function[block].succs.size() < 2 ||
        function[function.terminator(block)].op == ir::Op::Switch)
      continue;
    for (unsigned successor = 0; successor < function[block].succs.size(); ++successor) {
      if (function[function[block].succs[successor]].preds.size() > 1)
        function.splitEdge(block, successor);
    }
  }
  return true;
}

}  // namespace dagcc::codegen
