// The function as a whole: its basic blocks, their order, and its allocas.
#include "frontend/irgen/function_emitter.h"

#include "support/bit_set.h"
#include "support/bits.h"

namespace dagcc::frontend {

using ir::Op;

FunctionEmitter::FunctionEmitter(UnitEmitter& unit, const Symbol& symbol, ir::Global& global)
    : unit_(unit),
      lower_(unit.lower),
      module_(unit.module),
      symbol_(symbol),
      body_(*symbol.body),
      global_(global),
      function_(*global.body),
      build_(function_),
      word_(module_.types.intPtr()),
      options_(body_.options) {}

void FunctionEmitter::emit() {
  for (const Label* label : body_.labels)
    labels_.push_back({module_.names[label->name],
                       label->protectedScope ? label->protectedScope->arraysInScope : 0, SIZE_MAX,
                       label->cleanup});
  order_.push_back(function_.addBlock(module_.names.intern("entry")));
  build_.moveToEnd(order_.back());
  build_.loc = symbol_.loc;
  if (unit_.debug) global_.debugScope = unit_.debug->beginFunction(symbol_, function_);
  receiveParameters();
  if (unit_.debug) unit_.debug->endPrologue();
  statements(body_.statements);
  build_.loc = body_.end;
  if (isLive_) returnFrom(nullptr);
  closeRestrictScopes(0);
  dispatchComputedGotos();
  emitLandingPads();
  removeUnreachableBlocks();
  applyRestrictScopes();
  if (unit_.debug) unit_.debug->endFunction(unit_.addresses);
}

ir::BlockId FunctionEmitter::blockOf(Target& target) {
  if (!target.block) target.block = function_.addBlock(module_.names.intern(target.name));
  return target.block;
}

// Continues in `block`, with a jump to it if the current point is reachable.
void FunctionEmitter::enter(BlockId block) {
  if (isLive_) build_.jump(block);
  order_.push_back(block);
  build_.moveToEnd(block);
  isLive_ = !function_[block].preds.empty();
}

// Enters a target that later jumps may reach, such as a label or a loop header.
void FunctionEmitter::enterLive(Target& target) {
  enter(blockOf(target));
  isLive_ = true;
}

// Enters a target whose jumps have all been emitted. If there were none, nothing changes.
void FunctionEmitter::land(Target& target) {
  if (!target.block) return;
  // If the only jump to the target ends the current block, remove it and continue in that block.
  const BlockId current = build_.block();
  const ValueId last = function_[current].last;
  const auto& preds = function_[target.block].preds;
  if (isLive_ || preds.size() != 1 || preds[0] != current || function_[last].op != Op::Jump)
    return enter(target.block);
  function_.erase(last);
  function_.removeEdges(current);
  isLive_ = true;
}

void FunctionEmitter::jumpTo(Target& target) {
  if (!isLive_) return;
  leaveScopesFor(target);
  build_.jump(blockOf(target));
  isLive_ = false;
}

// Ends the block with `unreachable`, and starts a dead block for the rest of the expression.
void FunctionEmitter::abandonBlock() {
  if (isLive_) build_.unreachable();
  isLive_ = false;
  enter(function_.addBlock());
  isLive_ = true;
}

void FunctionEmitter::removeUnreachableBlocks() {
  BitSet reached(function_.blockCount());
  SmallVector<BlockId, 16> pending{function_.entry()};
  reached.insert(function_.entry().index);
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    for (const BlockId next : function_[block].succs) {
      if (reached.insert(next.index)) pending.push_back(next);
    }
  }
  std::erase_if(order_, [&](BlockId block) { return !reached.contains(block.index); });
  function_.setBlocks(std::move(order_));
}

ir::ValueId FunctionEmitter::allocate(TypeId type, uint64_t align, Name name) {
  const ValueId id = function_.create({.op = Op::Alloca,
                                       .alignLog2 = static_cast<uint8_t>(floorLog2(align)),
                                       .type = ir::kPtr,
                                       .loc = build_.loc,
                                       .name = name,
                                       .payload = type.index},
                                      {});
  const BlockId entry = function_.entry();
  function_.place(id, entry, lastAlloca_ ? function_[lastAlloca_].next : function_[entry].first);
  return lastAlloca_ = id;
}

}  // namespace dagcc::frontend
