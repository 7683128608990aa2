#include "ir/edit/cfg.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/dominators.h"
#include "support/bit_set.h"

namespace dagcc::ir {

bool removeUnreachableBlocks(Function& function) {
  if (function.blocks().size() == 1 || function.isKnownReachable()) return false;
  BitSet reached(function.blockCount());
  size_t count = 0;
  for (SmallVector<BlockId, 32> stack{function.entry()}; !stack.empty(); ++count) {
    const BlockId block = stack.back();
    stack.pop_back();
    for (const BlockId succ : function[block].succs) {
      if (reached.insert(succ.index)) stack.push_back(succ);
    }
  }
  function.markReachable();
  if (count == function.blocks().size()) return false;
  reached.insert(function.entry().index);
  std::vector<BlockId> kept = function.blocks();
  std::erase_if(kept, [&](BlockId block) { return !reached.contains(block.index); });
  function.setBlocks(std::move(kept));
  function.markReachable();
  return true;
}

BlockId successorFor(const Function& function, BlockId block, ValueId constant) {
  const ValueId terminator = function.terminator(block);
  const auto& succs = function[block].succs;
  if (function[terminator].op == Op::Branch) return succs[function[constant].payload != 0 ? 0 : 1];
  for (unsigned i = 1; i < succs.size(); ++i) {
    if (function.operand(terminator, i) == constant) return succs[i];
  }
  return succs[0];
}

void jumpOnlyTo(Function& function, BlockId block, BlockId target) {
  bool isKept = false;
  for (unsigned i = function[block].succs.size(); i-- > 0;) {
    if (function[block].succs[i] != target || std::exchange(isKept, true))
      function.removeEdge(block, i);
  }
  const ValueId old = function.terminator(block);
  Builder(function, old).add({.op = Op::Jump}, {});
  function.erase(old);
}

void cutOffAt(Function& function, ValueId id) {
  const BlockId block = function[id].block;
  function.removeEdges(block);
  const ValueId end = Builder(function, id).unreachable();
  while (const ValueId next = function[end].next) {
    if (!function.isUnused(next))
      function.replaceAllUses(next, function.undef(function[next].type));
    function.erase(next);
  }
}

bool absorbSuccessor(Function& function, BlockId block) {
  if (function[block].succs.size() != 1) return false;
  const BlockId next = function[block].succs[0];
  if (next == block || function[next].preds.size() != 1) return false;
  for (const ValueId phi : function.phis(next)) function.replace(phi, function.operand(phi, 0));
  function.erase(function.terminator(block));
  function.removeEdges(block);
  for (const ValueId id : function.instructions(next)) function.place(id, block);
  function.moveEdges(next, block);
  return true;
}

void copyPhiOperands(Function& function, BlockId block, BlockId model) {
  if (function[function[block].first].op != Op::Phi) return;
  const unsigned position = function.predecessorIndex(block, model);
  for (const ValueId phi : function.phis(block))
    function.addOperand(phi, function.operand(phi, position));
}

BlockId splitPredecessors(Function& function, BlockId block, std::span<const BlockId> preds) {
  const size_t loggedChanges = function.debug ? function.debug->changed.size() : 0;
  const BlockId middle = function.addBlock();
  Builder build(function);
  build.loc = function[function.terminator(preds[0])].loc;
  build.moveToEnd(middle);
  SmallVector<ValueId, 8> merged;
  for (const ValueId phi : function.phis(block))
    merged.push_back(
        build.add({.op = Op::Phi, .type = function[phi].type, .name = function[phi].name}, {}));
  for (const BlockId pred : preds) {
    for (unsigned i = 0; i < function[pred].succs.size(); ++i) {
      if (function[pred].succs[i] != block) continue;
      const ValueId* next = merged.begin();
      for (const ValueId phi : function.phis(block))
        function.addOperand(*next++, function.incoming(phi, pred));
      function.redirectEdge(pred, i, middle);
    }
  }
  build.jump(block);
  const ValueId* next = merged.begin();
  for (const ValueId phi : function.phis(block)) {
    const ValueId inner = *next++;
    function.addOperand(phi, inner);
    if (const ValueId only = onlyIncoming(function, inner)) function.replace(inner, only);
  }
  // The phis have new operands but their old values, so a debugger may still show them.
  if (function.debug) function.debug->changed.resize(loggedChanges);
  return middle;
}

ValueId onlyIncoming(const Function& function, ValueId phi) {
  ValueId only;
  for (const ValueId operand : function.operands(phi)) {
    if (operand == phi || operand == only) continue;
    if (only) return {};
    only = operand;
  }
  return only;
}

}  // namespace dagcc::ir
