#include "ir/function.h"

#include <algorithm>
#include <bit>

#include "ir/debug/tracking.h"
#include "support/bit_set.h"
#include "support/bits.h"
#include "support/fault.h"

namespace dagcc::ir {

ValueId Function::leaf(Op op, TypeId type, uint64_t payload, std::span<const ValueId> lanes) {
  uint64_t hash = hashMix(hashMix(type.index << 8, static_cast<uint64_t>(op)), payload);
  for (const ValueId lane : lanes) hash = hashMix(hash, lane.index);
  ValueId id = leaves_.find(hash, [&](ValueId known) {
    const Value& value = values_[known];
    return value.op == op && value.type == type && value.payload == payload &&
           std::ranges::equal(operands(known), lanes);
  });
  if (!id) {
    id = create({.op = op, .type = type, .payload = payload}, lanes);
    leaves_.insert(hash, id);
    if (op == Op::Global) globalAddresses_.push_back(id);
  }
  return id;
}

ValueId Function::constant(TypeId type, uint64_t bits) {
  return leaf(Op::Constant, type, truncateTo(bits, (*types_)[type].bits));
}

ValueId Function::floatConstant(TypeId type, double value) {
  if (types_->scalar(type) == kF64) return constant(type, std::bit_cast<uint64_t>(value));
  return constant(type, std::bit_cast<uint32_t>(static_cast<float>(value)));
}

ValueId Function::constantVector(TypeId type, std::span<const ValueId> lanes) {
  const Value& first = values_[lanes.front()];
  const bool isUniform = std::ranges::all_of(lanes, [&](ValueId lane) { return lane == lanes[0]; });
  if (isUniform && (first.op == Op::Constant || first.op == Op::Undef))
    return leaf(first.op, type, first.payload);
  return leaf(Op::ConstantVector, type, 0, lanes);
}

ValueId Function::constantLane(ValueId vector, unsigned i) {
  const Value& value = values_[vector];
  if (value.op == Op::ConstantVector) return operand(vector, i);
  return leaf(value.op, types_->scalar(value.type), value.payload);
}

ValueId Function::addArgument(TypeId type, Name name, SourceLoc loc) {
  return arguments_.emplace_back(create(
      {.op = Op::Argument, .type = type, .loc = loc, .name = name, .payload = arguments_.size()},
      {}));
}

void Function::removeArgument(unsigned position) {
  arguments_.erase(arguments_.begin() + position);
  for (; position < arguments_.size(); ++position) values_[arguments_[position]].payload = position;
}

ValueId Function::create(Value prototype, std::span<const ValueId> operands) {
  // `operands` may point into the pool that is about to grow.
  const SmallVector<ValueId, 8> copied(operands);
  prototype.block = {};
  prototype.previous = prototype.next = {};
  prototype.firstUse = {};
  prototype.firstOperand = operands_.size();
  prototype.operandCount = prototype.operandCapacity = copied.size();
  const ValueId id = values_.add(prototype);
  for (const ValueId value : copied) {
    operands_.emplace_back();
    link(links_.add({.user = id}), value);
  }
  return id;
}

void Function::place(ValueId id, BlockId block, ValueId before) {
  detach(id);
  Value& value = values_[id];
  ValueId& backLink = before ? values_[before].previous : blocks_[block].last;
  value.block = block;
  value.next = before;
  value.previous = backLink;
  backLink = id;
  (value.previous ? values_[value.previous].next : blocks_[block].first) = id;
}

void Function::detach(ValueId id) {
  Value& value = values_[id];
  if (!value.block) return;
  (value.previous ? values_[value.previous].next : blocks_[value.block].first) = value.next;
  (value.next ? values_[value.next].previous : blocks_[value.block].last) = value.previous;
  value.block = {};
}

void Function::erase(ValueId id) {
  if (debug) debug::noteLostWrite(*this, id);
  detach(id);
  Value& value = values_[id];
  for (unsigned i = 0; i < value.operandCount; ++i) unlink(UseId(value.firstOperand + i));
  value.operandCount = 0;
}

void Function::replace(ValueId old, ValueId replacement) {
  replaceAllUses(old, replacement);
  erase(old);
}

void Function::link(UseId use, ValueId value) {
  operands_[use.index] = value;
  const UseId next = std::exchange(values_[value].firstUse, use);
  links_[use].previous = {};
  links_[use].next = next;
  if (next) links_[next].previous = use;
}

void Function::unlink(UseId use) {
  const UseLink& at = links_[use];
  (at.previous ? links_[at.previous].next : values_[operands_[use.index]].firstUse) = at.next;
  if (at.next) links_[at.next].previous = at.previous;
}

void Function::setOperand(ValueId id, unsigned i, ValueId value) {
  if (debug) {
    debug->changed.push_back(id);
    if (i == (values_[id].op == Op::Store ? 1 : 0)) debug::noteLostWrite(*this, id);
  }
  const UseId use(values_[id].firstOperand + i);
  unlink(use);
  link(use, value);
}

void Function::reserveOperands(ValueId id, unsigned capacity) {
  Value& value = values_[id];
  const size_t first = operands_.size();
  operands_.resize(first + capacity);
  links_.resize(first + capacity, {.user = id});
  for (unsigned i = 0; i < value.operandCount; ++i) {
    unlink(UseId(value.firstOperand + i));
    link(UseId(first + i), operands_[value.firstOperand + i]);
  }
  value.firstOperand = first;
  value.operandCapacity = capacity;
}

void Function::addOperand(ValueId id, ValueId value) {
  Value& user = values_[id];
  if (user.operandCount == user.operandCapacity)
    reserveOperands(id, std::max(2U, user.operandCount * 2));
  link(UseId(user.firstOperand + user.operandCount++), value);
}

void Function::removeOperand(ValueId id, unsigned i) {
  const unsigned last = values_[id].operandCount - 1;
  setOperand(id, i, operand(id, last));
  unlink(UseId(values_[id].firstOperand + last));
  values_[id].operandCount = last;
}

unsigned Function::useCount(ValueId id) const {
  unsigned count = 0;
  for (UseId use = values_[id].firstUse; use; use = links_[use].next) ++count;
  return count;
}

void Function::replaceAllUses(ValueId old, ValueId replacement) {
  if (old == replacement) return;
  if (debug) debug->replaced.emplace_back(old, replacement);
  if (replacementLog) replacementLog->emplace_back(old, replacement);
  while (const UseId use = values_[old].firstUse) {
    if (debug) debug->changed.push_back(links_[use].user);
    unlink(use);
    link(use, replacement);
  }
}

std::optional<unsigned> Function::addScope() {
  if (scopeCount_ == 8 * sizeof(ScopeSet)) return std::nullopt;
  liveScopes_ |= ScopeSet{1} << scopeCount_;
  return scopeCount_++;
}

BlockId Function::addBlock(Name name) {
  ++graphVersion_;
  return order_.emplace_back(blocks_.add({.name = name}));
}

void Function::setBlocks(std::vector<BlockId> order) {
  if (debug) debug->isErasingBlocks = true;
  BitSet kept(blocks_.size());
  for (const BlockId block : order) kept.insert(block.index);
  for (const BlockId block : order_) {
    if (kept.contains(block.index)) continue;
    removeEdges(block);
    for (const ValueId id : instructions(block)) erase(id);
    blocks_[block].isErased = true;
    ++graphVersion_;
  }
  order_ = std::move(order);
  if (debug) debug->isErasingBlocks = false;
}

ValueId Function::firstNonPhi(BlockId id) const {
  ValueId at = blocks_[id].first;
  while (at && values_[at].op == Op::Phi) at = values_[at].next;
  return at;
}

unsigned Function::predecessorIndex(BlockId block, BlockId pred) const {
  const auto& preds = blocks_[block].preds;
  const uint32_t& hint = blocks_[pred].positionHint;
  const auto isRight = [&] { return hint < preds.size() && preds[hint] == pred; };
  if (isRight()) return hint;
  // A caller that asks for one predecessor usually asks for the others next, so cache them all.
  for (size_t i = preds.size(); i-- > 0;) blocks_[preds[i]].positionHint = i;
  if (!isRight()) fault("no edge from block {} to block {}", pred.index, block.index);
  return hint;
}

void Function::addEdge(BlockId from, BlockId to) {
  ++graphVersion_;
  blocks_[from].succs.push_back(to);
  if (!blocks_[from].weights.empty()) blocks_[from].weights.push_back(0);
  blocks_[to].preds.push_back(from);
}

void Function::removePredecessor(BlockId block, BlockId pred) {
  ++graphVersion_;
  const unsigned i = predecessorIndex(block, pred);
  auto& preds = blocks_[block].preds;
  preds[i] = preds.back();
  blocks_[preds[i]].positionHint = i;
  preds.pop_back();
  for (const ValueId phi : phis(block)) removeOperand(phi, i);
}

void Function::redirectEdge(BlockId from, unsigned successor, BlockId to) {
  removePredecessor(std::exchange(blocks_[from].succs[successor], to), from);
  blocks_[to].preds.push_back(from);
}

void Function::removeEdge(BlockId from, unsigned successor) {
  auto& succs = blocks_[from].succs;
  removePredecessor(succs[successor], from);
  succs[successor] = succs.back();
  succs.pop_back();
  auto& weights = blocks_[from].weights;
  if (weights.empty()) return;
  weights[successor] = weights.back();
  weights.resize(succs.size() < 2 ? 0 : succs.size());
}

void Function::swapSuccessors(BlockId id) {
  Block& block = blocks_[id];
  std::swap(block.succs[0], block.succs[1]);
  if (!block.weights.empty()) std::swap(block.weights[0], block.weights[1]);
}

void Function::setWeights(BlockId id, std::span<const uint32_t> weights) {
  if (blocks_[id].succs.size() >= 2) blocks_[id].weights = SmallVector<uint32_t, 2>(weights);
}

void Function::removeEdges(BlockId from) {
  while (!blocks_[from].succs.empty()) removeEdge(from, blocks_[from].succs.size() - 1);
}

void Function::moveEdges(BlockId from, BlockId to) {
  ++graphVersion_;
  blocks_[to].succs = std::move(blocks_[from].succs);
  blocks_[to].weights = std::move(blocks_[from].weights);
  for (const BlockId succ : blocks_[to].succs)
    blocks_[succ].preds[predecessorIndex(succ, from)] = to;
}

BlockId Function::splitAfter(ValueId id) {
  const BlockId rest = addBlock();
  while (const ValueId next = values_[id].next) place(next, rest);
  moveEdges(values_[id].block, rest);
  return rest;
}

BlockId Function::splitEdge(BlockId from, unsigned successor) {
  const BlockId middle = addBlock();
  const BlockId to = std::exchange(blocks_[from].succs[successor], middle);
  blocks_[to].preds[predecessorIndex(to, from)] = middle;
  blocks_[middle].preds = {from};
  blocks_[middle].succs = {to};
  place(create({.op = Op::Jump, .loc = values_[terminator(from)].loc}, {}), middle);
  return middle;
}

}  // namespace dagcc::ir
