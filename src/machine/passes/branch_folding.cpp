// Branch folding, as in LLVM's pass of that name. Every critical edge was split so that copies
// would have a place to go. Most of those blocks are empty after allocation, and their edges are
// routed around them. A short return is tail-duplicated into the blocks that jump to it.
//
//         bne A; b B                   bne C; b B
//     A:  b C                 =>   B:  mov r0, #1; bx lr
//     B:  mov r0, #1; b R
//     R:  bx lr
#include <algorithm>

#include "machine/ir/branches.h"
#include "machine/passes/passes.h"

namespace dagcc::machine {
namespace {

// A return this short is cheaper to repeat than to jump to.
constexpr size_t kLongestCopiedReturn = 3;

// A phi often gets the same constant on both ways out of a branch. Set ahead of the branch, it may
// leave one of them empty.
void hoistCommonConstants(Function& fn, BlockId id) {
  Block& block = fn.blocks[id];
  if (!analyzeBranch(fn, id)) return;
  std::vector<Instr>& left = fn.blocks[block.succs[0]].instrs;
  std::vector<Instr>& right = fn.blocks[block.succs[1]].instrs;
  while (fn.desc(left[0]).has(kRematerializable) && left[0].opcode == right[0].opcode &&
         std::ranges::equal(fn.operands(left[0]), fn.operands(right[0]), &Operand::sameAs)) {
    const auto branch = block.instrs.begin() + fn.firstTerminator(id);
    if (fn.unitsWritten(left[0]).intersects(fn.unitsRead(*branch))) return;
    block.instrs.insert(branch, left[0]);
    left.erase(left.begin());
    right.erase(right.begin());
  }
}

// For each block, the first on its way that holds more than a jump.
IdVector<BlockId, BlockId> destinations(const Function& fn) {
  IdVector<BlockId, BlockId> destination(fn.blocks.size());
  const auto follow = [&](BlockId block) {
    while (destination[block]) block = destination[block];
    return block;
  };
  for (size_t i = fn.order.size(); i-- > 1;) {
    const BlockId id = fn.order[i];
    if (fn.blocks[id].instrs.size() != 1 || !endsInJump(fn, id)) continue;
    // An empty endless loop keeps one block.
    if (const BlockId next = follow(fn.blocks[id].succs[0]); next != id) destination[id] = next;
  }
  IdVector<BlockId, BlockId> final(fn.blocks.size());
  for (const BlockId id : fn.order) final[id] = follow(id);
  return final;
}

void retarget(Function& fn, BlockId id, const IdVector<BlockId, BlockId>& destination) {
  Block& block = fn.blocks[id];
  const size_t first = fn.firstTerminator(id);
  for (size_t i = first; i < block.instrs.size(); ++i) {
    for (Operand& operand : fn.operands(block.instrs[i])) {
      if (operand.kind == Operand::Block) operand = destination[operand.block()];
    }
  }
  for (BlockId& succ : block.succs) succ = destination[succ];
  if (!analyzeBranch(fn, id)) {
    std::ranges::sort(block.succs);
    block.succs.erase(std::unique(block.succs.begin(), block.succs.end()), block.succs.end());
  } else if (block.succs[0] == block.succs[1]) {
    block.instrs.erase(block.instrs.begin() + first);
    block.succs.pop_back();
  }
}

void copyShortReturn(Function& fn, BlockId id) {
  if (!endsInJump(fn, id)) return;
  Block& block = fn.blocks[id];
  Block& target = fn.blocks[block.succs[0]];
  if (target.instrs.size() > kLongestCopiedReturn || !fn.desc(target.instrs.back()).has(kIsReturn))
    return;
  block.instrs.pop_back();
  for (const Instr& instr : target.instrs) block.instrs.push_back(fn.clone(instr));
  block.succs.clear();
}

}  // namespace

void foldBranches(Function& function) {
  for (const BlockId id : function.order) hoistCommonConstants(function, id);
  const IdVector<BlockId, BlockId> destination = destinations(function);
  for (const BlockId id : function.order) {
    if (destination[id] == id) retarget(function, id, destination);
  }
  for (std::vector<BlockId>& table : function.tables) {
    for (BlockId& entry : table) entry = destination[entry];
  }
  for (auto& [label, block] : function.labels) block = destination[block];
  for (const BlockId id : function.order) {
    if (destination[id] == id) copyShortReturn(function, id);
  }
  removeUnreachableBlocks(function);
}

}  // namespace dagcc::machine
