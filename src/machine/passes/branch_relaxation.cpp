// Branch relaxation (Szymanski, "Assembling Code for Machines with Span-Dependent Instructions",
// 1978). A conditional branch that cannot reach its target is inverted around a jump, which can:
//
//     beq FAR        =>        bne NEXT
//     NEXT:                    j FAR
//                          NEXT:
//
// A jump that falls short becomes the target's far jump, if it has one.
//
// That moves other blocks apart, so it repeats until nothing changes. Sizes are upper bounds.
#include <algorithm>

#include "machine/ir/branches.h"
#include "machine/passes/passes.h"

namespace dagcc::machine {
namespace {

IdVector<BlockId, int64_t> blockOffsets(const Function& fn) {
  IdVector<BlockId, int64_t> offsets(fn.blocks.size());
  int64_t end = 0;
  for (const BlockId id : fn.order) {
    offsets[id] = end;
    for (const Instr& instr : fn.blocks[id].instrs) end += fn.bytesOf(instr);
  }
  return offsets;
}

bool reaches(const Function& fn, const Instr& instr, int64_t from,
             const IdVector<BlockId, int64_t>& offsets) {
  const std::span<const Operand> operands = fn.operands(instr);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].kind == Operand::Block &&
        !fn.desc(instr).operand(i).canEncode(offsets[operands[i].block()] - from))
      return false;
  }
  return true;
}

// The block's first branch or jump that does not reach its target, if any.
Instr* fallingShort(Function& fn, BlockId id, const IdVector<BlockId, int64_t>& offsets) {
  int64_t at = offsets[id];
  for (Instr& instr : fn.blocks[id].instrs) {
    if (fn.desc(instr).isTerminator() && !reaches(fn, instr, at, offsets)) return &instr;
    at += fn.bytesOf(instr);
  }
  return nullptr;
}

// Gives the new block, which takes whatever followed the branch, and must be placed next.
BlockId relax(Function& fn, BlockId id) {
  const BlockId next = fn.blocks.add({.frequency = fn.blocks[id].frequency});
  std::vector<Instr>& instrs = fn.blocks[id].instrs;
  const auto branch = std::ranges::find_if(
      instrs, [&](const Instr& instr) { return fn.desc(instr).has(kIsBranch); });
  Operand& condition = *findOperand(fn, *branch, Operand::Condition);
  condition = condition.condition().inverse();
  const Operand far = std::exchange(*findOperand(fn, *branch, Operand::Block), next);
  fn.blocks[next].instrs.assign(branch + 1, instrs.end());
  instrs.erase(branch + 1, instrs.end());
  Emitter{fn, instrs, instrs.back().loc}(fn.machine.jump, {far});
  return next;
}

}  // namespace

void relaxBranches(Function& function) {
  for (bool changed = true; changed;) {
    const IdVector<BlockId, int64_t> offsets = blockOffsets(function);
    std::vector<BlockId> order;
    changed = false;
    for (const BlockId id : function.order) {
      order.push_back(id);
      Instr* instr = fallingShort(function, id, offsets);
      if (!instr) continue;
      changed = true;
      if (function.desc(*instr).has(kIsBranch)) {
        order.push_back(relax(function, id));
      } else if (function.machine.farJump) {
        instr->opcode = *function.machine.farJump;
      } else {
        throw Refusal{instr->loc, "a function so long that a jump cannot span it"};
      }
    }
    function.order = std::move(order);
  }
}

}  // namespace dagcc::machine
