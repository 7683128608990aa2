#include "opt/utils/loop_copy.h"

#include "analysis/memory/effects.h"
#include "ir/edit/cfg.h"
#include "ir/edit/duplicate.h"

namespace dagcc::ir {

bool canCopy(const Function& function, const SimpleLoop& loop) {
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      const Op op = function[id].op;
      // The text of an `asm` may define a label.
      if (op == Op::Alloca || op == Op::IndirectBranch || isAsmCall(function, id)) return false;
    }
  }
  return true;
}

// In reverse postorder only a phi can come before its operands, and phis get theirs with the edges.
LoopCopy::LoopCopy(Builder& build, const SimpleLoop& loop, std::span<const ValueId> incoming)
    : function_(build.function), loop_(loop) {
  for (const BlockId block : loop.blocks()) {
    build.moveToEnd(blocks_[block] = function_.addBlock());
    for (const ValueId id : function_.instructions(block)) {
      const bool isPhi = function_[id].op == Op::Phi;
      if (isPhi && block == loop.header && !incoming.empty()) {
        values_[id] = incoming.front();
        incoming = incoming.subspan(1);
      } else if (id != function_.terminator(block)) {
        SmallVector<ValueId> operands;
        for (unsigned i = 0; !isPhi && i < function_[id].operandCount; ++i)
          operands.push_back((*this)[function_.operand(id, i)]);
        values_[id] = build.add(function_[id], operands);
      }
    }
  }
  for (const BlockId block : loop.blocks()) {
    if (block != loop.latch) copyTerminator(block, {});
  }
}

void LoopCopy::closeLatch(BlockId header) { copyTerminator(loop_.latch, header); }

void LoopCopy::copyTerminator(BlockId block, BlockId header) {
  const BlockId from = blocks_.at(block);
  const ValueId terminator = function_.terminator(block);
  SmallVector<ValueId> operands;
  for (const ValueId operand : function_.operands(terminator)) operands.push_back((*this)[operand]);
  Builder build(function_);
  build.moveToEnd(from);
  build.add(function_[terminator], operands);
  for (const BlockId succ : SmallVector<BlockId, 2>(function_[block].succs)) {
    const BlockId to = succ == loop_.header ? header : (*this)[succ];
    function_.addEdge(from, to);
    for (const ValueId phi : function_.phis(succ))
      function_.addOperand(to == succ ? phi : (*this)[phi],
                           (*this)[function_.incoming(phi, block)]);
  }
  function_.setWeights(from, function_[block].weights);
}

void LoopCopy::replace(ValueId original, ValueId by) {
  const ValueId copy = std::exchange(values_.at(original), by);
  if (copy != by) function_.replace(copy, by);
}

void mergeLiveOuts(Function& function, const SimpleLoop& loop, std::span<const LoopCopy> copies) {
  SsaUpdater updater(function);
  for (const BlockId block : loop.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      SmallVector<Use, 8> outside;
      for (const Use use : function.uses(id)) {
        if (!loop.contains(blockOfUse(function, use))) outside.push_back(use);
      }
      if (outside.empty()) continue;
      SmallVector<Definition> others;
      for (const LoopCopy& copy : copies) others.push_back({copy[block], copy[id]});
      mergeDefinitions(function, updater, id, others, outside);
    }
  }
}

}  // namespace dagcc::ir
