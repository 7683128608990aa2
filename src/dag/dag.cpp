#include "dag/dag.h"

#include <algorithm>

#include "dag/known_bits.h"
#include "dag/observer.h"
#include "dag/target.h"

namespace dagcc::dag {
namespace {

uint64_t hashOf(const Node& node, std::span<const Value> operands) {
  uint64_t hash = hashMix(
      static_cast<uint64_t>(node.op) << 56 | uint64_t{node.types[0].code()} << 48, node.payload);
  for (const Value operand : operands) hash = hashMix(hash, operand.raw);
  return hash;
}

}  // namespace

Dag::Dag(const Target& target, const ir::Options& options, Diagnostics& diagnostics)
    : target(target),
      options(options),
      diagnostics(diagnostics),
      observer(dynamic_cast<Observer*>(options.observer)),
      word(target.word),
      opInfo_(std::begin(kOps), std::end(kOps)) {
  opInfo_.insert(opInfo_.end(), target.ops.begin(), target.ops.end());
}

void Dag::reset(machine::Function& function) {
  function_ = &function;
  nodes_.clear();
  marks_.clear();
  operands_.clear();
  replacements_.clear();
  roots_.clear();
  index_.clear();
  calls.clear();
  instructions.clear();
  sequence = temporaries_ = 0;
}

// A node that has been replaced is not found, or undoing a rewrite would lead back to its result.
Value Dag::find(uint64_t hash, const Node& wanted, std::span<const Value> operands) const {
  const NodeId id = index_.find(hash, [&](NodeId candidate) {
    const Node& known = nodes_[candidate];
    return known.op == wanted.op && known.payload == wanted.payload &&
           known.types == wanted.types &&
           std::ranges::equal(this->operands(Value(candidate)), operands) &&
           marks_[candidate].replacement == UINT32_MAX;
  });
  return id ? Value(id) : Value();
}

Value Dag::node(Op op, const ResultTypes& types, std::span<const Value> operands,
                uint64_t payload) {
  const Values copied(operands);  // They may point into the pool that is about to grow.
  if (!copied.empty() && types[0].isData() && !types[1]) {
    if (const Value simpler = fold(op, types[0], copied, payload)) return simpler;
  }
  const Node wanted{.op = op,
                    .types = types,
                    .payload = payload,
                    .firstOperand = static_cast<uint32_t>(operands_.size()),
                    .operandCount = static_cast<uint32_t>(copied.size()),
                    .loc = loc,
                    .sequence = sequence};
  const uint64_t hash = hashOf(wanted, copied);
  if (const Value known = find(hash, wanted, copied)) {
    nodes_[known.node()].sequence = std::min(nodes_[known.node()].sequence, sequence);
    return known;
  }
  for (const Value operand : copied) {
    operands_.push_back(operand);
    ++nodes_[operand.node()].uses;
  }
  const NodeId id = nodes_.add(wanted);
  marks_.add({});
  index_.insert(hash, id);
  return Value(id);
}

Value Dag::constant(VT type, uint64_t bits) {
  const Value scalar = make(Op::Constant, type.lane(), {}, truncateTo(bits, type.laneBits()));
  return type.isVector() ? cast(Op::Splat, scalar, type) : scalar;
}

Value Dag::resize(Value value, VT to, Extension extension) {
  if (to.laneBits() <= type(value).laneBits()) return cast(Op::Trunc, value, to);
  constexpr Op kExtend[] = {Op::AnyExt, Op::SExt, Op::ZExt};
  return cast(kExtend[static_cast<unsigned>(extension)], value, to);
}

Value Dag::extendInReg(Value value, unsigned bits, Extension extension) {
  if (isExtended(*this, value, bits, extension)) return value;
  if (extension == Extension::Zero) return binary(Op::And, value, lowBits(bits));
  if (bits == 1) return negate(extendInReg(value, 1, Extension::Zero));
  return make(Op::SExtInReg, type(value), {value}, bits);
}

Value Dag::load(Value& chain, VT type, Value address, Memory memory, Op op) {
  const Value loaded =
      make(op, {type, memory.isVolatile ? kChain : VT()}, {chain, address}, memory.payload());
  if (memory.isVolatile) chain = loaded.sibling(1);
  return loaded;
}

void Dag::store(Value& chain, Value value, Value address, Memory memory, Op op) {
  chain = make(op, kChain, {chain, value, address}, memory.payload());
}

Dag::Temporary Dag::temporary(VT type) {
  const unsigned align = std::min(type.bytes(), target.info.maxVectorAlign);
  const machine::SlotId slot = function_->frame.slots.add({.size = type.bytes(), .align = align});
  return {privateChain(), make(Op::Slot, word, {}, slot.index), Memory::aligned(type, align)};
}

void Dag::refuse(std::string_view what) const { throw machine::Refusal{loc, std::string(what)}; }

void Dag::remark(std::string_view pass, Value node, std::string_view text) {
  const std::pair place(function_->global, diagnostics.files().withoutAlias((*this)[node].loc));
  if (std::exchange(lastRemark_, place) != place)
    diagnostics.remark(pass, place.second, "{}", text);
}

// A depth-first walk with its own stack, because a chain is as deep as its block is long.
void Dag::refresh() {
  order_.clear();
  ++walk_;
  const auto reach = [&](Value value) {
    if (std::exchange(marks_[value.node()].visitedIn, walk_) != walk_) {
      nodes_[value.node()].uses = 0;
      stack_.emplace_back(value.sibling(0), 0);
    }
    ++nodes_[value.node()].uses;
  };
  for (const Value root : roots_) {
    reach(root);
    while (!stack_.empty()) {
      auto& [value, next] = stack_.back();
      if (next < (*this)[value].operandCount) {
        reach(operand(value, next++));
      } else {
        order_.push_back(value);
        stack_.pop_back();
      }
    }
  }
}

void Dag::release(Value node) {
  for (const Value operand : operands(node)) {
    // A chain would take the recursion through the whole block, and is never dead anyway.
    if (--nodes_[operand.node()].uses == 0 && !(*this)[operand].givesChain()) release(operand);
  }
}

void Dag::replace(Value node, std::span<const Value> results) {
  if (observer) observer->nodeReplaced(*this, node, results);
  marks_[node.node()].replacement = replacements_.size();
  for (const Value result : results) {
    replacements_.push_back(result);
    nodes_[result.node()].uses += (*this)[node].uses;
  }
  release(node);
  changed_ = true;
}

Value Dag::current(Value value) const {
  while (marks_[value.node()].replacement != UINT32_MAX)
    value = replacements_[marks_[value.node()].replacement + value.result()];
  return value;
}

Value Dag::settle(Value value, const Visit& visit) {
  for (value = current(value); marks_[value.node()].visitedIn != walk_; value = current(value))
    process(value.sibling(0), visit);
  return value;
}

// With its new operands, a node may fold, or be the same as another.
bool Dag::mergeWithDuplicate(Value node) {
  const Node self = (*this)[node];
  const Values operands(this->operands(node));
  if (self.types[0].isData() && !self.types[1]) {
    if (const Value simpler = fold(self.op, self.types[0], operands, self.payload)) {
      if (observer) observer->ruleApplies(*this, "fold", nullptr);
      replace(node, {&simpler, 1});
      return true;
    }
  }
  const uint64_t hash = hashOf(self, operands);
  const Value duplicate = find(hash, self, operands);
  if (!duplicate) index_.insert(hash, node.node());
  if (!duplicate || duplicate == node) return false;
  Values results;
  for (unsigned i = 0; i < self.resultCount(); ++i) results.push_back(duplicate.sibling(i));
  if (observer) observer->ruleApplies(*this, "cse", nullptr);
  replace(node, results);
  return true;
}

void Dag::process(Value node, const Visit& visit) {
  marks_[node.node()].visitedIn = walk_;
  bool hasNewOperand = false;
  for (uint32_t i = 0; i < (*this)[node].operandCount; ++i) {
    const Value settled = settle(operand(node, i), visit);
    hasNewOperand |= std::exchange(operands_[(*this)[node].firstOperand + i], settled) != settled;
  }
  loc = (*this)[node].loc;
  sequence = (*this)[node].sequence;
  if (hasNewOperand && mergeWithDuplicate(node)) return;
  const Values results = visit(node);
  if (!results.empty() && results[0] != node) replace(node, results);
}

bool Dag::rewrite(const Visit& visit) {
  ++walk_;
  for (const Value node : order_) settle(node, visit);
  for (Value& root : roots_) root = settle(root, visit);
  if (!std::exchange(changed_, false)) return false;
  refresh();
  return true;
}

}  // namespace dagcc::dag
