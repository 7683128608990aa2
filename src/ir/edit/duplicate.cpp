#include "ir/edit/duplicate.h"

#include <unordered_map>

#include "ir/builder.h"
#include "ir/edit/cfg.h"

namespace dagcc::ir {

void mergeDefinitions(Function& function, SsaUpdater& updater, ValueId original,
                      std::span<const Definition> copies, std::span<const Use> uses) {
  const size_t firstNew = function.valueCount();
  updater.start(function[original].type, function[original].name);
  updater.defineAtEnd(function[original].block, original);
  for (const auto [block, value] : copies) updater.defineAtEnd(block, value);
  for (const Use use : uses)
    function.setOperand(use.user, use.position, updater.valueAtEnd(blockOfUse(function, use)));
  for (size_t i = firstNew; function.debug && i < function.valueCount(); ++i) {
    if (function[ValueId(i)].op == Op::Phi)
      function.debug->merges.emplace_back(original, ValueId(i));
  }
}

void mergeWithCopy(Function& function, SsaUpdater& updater, ValueId original, BlockId copyBlock,
                   ValueId copy) {
  SmallVector<Use, 8> outside;
  for (const Use use : function.uses(original)) {
    if (blockOfUse(function, use) != function[original].block) outside.push_back(use);
  }
  const Definition other{copyBlock, copy};
  if (!outside.empty()) mergeDefinitions(function, updater, original, {&other, 1}, outside);
}

BlockId duplicateFor(Function& function, SsaUpdater& updater, BlockId block,
                     std::span<const BlockId> preds, BlockId onlyTarget) {
  const BlockId copy = splitPredecessors(function, block, preds);
  const ValueId jump = function.terminator(copy);
  Builder build(function, jump);
  std::unordered_map<ValueId, ValueId> copies;
  const auto copyOf = [&](ValueId id) { return function[id].block == block ? copies.at(id) : id; };
  for (const ValueId id : function.instructions(block)) {
    if (function[id].op == Op::Phi) {
      // A value of `block` that arrives along a back edge is from the previous iteration, and is
      // not the one that the copy computes. Putting it in a phi moves its use to the predecessors.
      const SmallVector<ValueId> same(function[copy].preds.size(), function.incoming(id, copy));
      copies[id] =
          function[same[0]].block == block ? build.phi(copy, function[id].type, same) : same[0];
    } else if (onlyTarget && id == function.terminator(block)) {
      build.add({.op = Op::Jump, .loc = function[id].loc}, {});
    } else {
      SmallVector<ValueId, 8> operands;
      for (const ValueId operand : function.operands(id)) operands.push_back(copyOf(operand));
      copies[id] = build.add(function[id], operands);
    }
  }
  function.erase(jump);
  function.removeEdges(copy);
  using Targets = SmallVector<BlockId, 2>;
  for (const BlockId succ : onlyTarget ? Targets{onlyTarget} : Targets(function[block].succs)) {
    function.addEdge(copy, succ);
    for (const ValueId phi : function.phis(succ))
      function.addOperand(phi, copyOf(function.incoming(phi, block)));
  }
  function.setWeights(copy, function[block].weights);
  for (const ValueId id : function.instructions(block)) {
    if (function[id].type != kVoid) mergeWithCopy(function, updater, id, copy, copies.at(id));
  }
  return copy;
}

}  // namespace dagcc::ir
