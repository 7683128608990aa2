// The SelectionDAG of one basic block: hash-consed nodes whose operands are other nodes' results.
//
// Memory order is a chain of states. A store or a call takes one state and gives the next. A load
// only takes one, which makes it a pure function of that state and its address: equal loads are one
// node, an unused load disappears, and a load can be rewritten like any other value. The scheduler
// keeps each load ahead of whatever ends the state that it read.
//
// Every phase is a `rewrite`. Making a node may move the array: hold values, not references.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "dag/op.h"
#include "dag/special.h"
#include "ir/pipeline/options.h"
#include "ir/predicate.h"
#include "machine/ir/function.h"
#include "support/diagnostics.h"
#include "support/hash_index.h"
#include "support/id.h"
#include "support/small_vector.h"

namespace dagcc::dag {

class Observer;
struct Target;
using ir::Predicate;
using NodeId = Id<struct NodeTag>;

// One result of one node.
struct Value {
  static constexpr unsigned kResultBits = 3;
  uint32_t raw = UINT32_MAX;

  constexpr Value() = default;
  constexpr explicit Value(NodeId node, unsigned result = 0)
      : raw(node.index << kResultBits | result) {}
  constexpr NodeId node() const { return NodeId(raw >> kResultBits); }
  constexpr unsigned result() const { return raw & lowBits(kResultBits); }
  constexpr Value sibling(unsigned result) const { return Value(node(), result); }
  constexpr explicit operator bool() const { return raw != UINT32_MAX; }
  constexpr bool operator==(const Value&) const = default;
};

using Values = SmallVector<Value, 4>;

// The types of a node's results; the unused ones are none.
using ResultTypes = std::array<VT, 6>;

struct Node {
  Op op;
  ResultTypes types;
  uint64_t payload = 0;
  uint32_t firstOperand = 0, operandCount = 0;
  SourceLoc loc;
  uint32_t sequence = 0;  // The place in the block of the IR instruction that it comes from.
  // Exact between phases. During one it is an estimate, good enough only for heuristics.
  int32_t uses = 0;

  unsigned resultCount() const {
    unsigned count = 0;
    while (count < types.size() && types[count]) ++count;
    return count;
  }
  bool givesChain() const { return types[0] && types[resultCount() - 1] == kChain; }
  Memory memory() const { return Memory::from(payload); }
  Predicate predicate() const { return static_cast<Predicate>(payload); }
};

// A Payload::Element.
constexpr uint64_t kElementKindMask = 0xff;
constexpr uint64_t payloadFor(machine::ElementType type) { return type.bits << 8 | type.kind; }
constexpr machine::ElementType elementIn(uint64_t payload) {
  return {static_cast<machine::ElementType::Kind>(payload & kElementKindMask),
          static_cast<unsigned>(payload >> 8)};
}

// The predicates that reach selection. Building turns the other four into these.
inline constexpr Predicate kTestedPredicates[] = {
    Predicate::Eq,   Predicate::Ne,   Predicate::SLt,  Predicate::SLe,  Predicate::SGt,
    Predicate::SGe,  Predicate::ULt,  Predicate::ULe,  Predicate::UGt,  Predicate::UGe,
    Predicate::FOEq, Predicate::FOLt, Predicate::FOLe, Predicate::FOGt, Predicate::FOGe,
    Predicate::FOrd, Predicate::FUno, Predicate::FUNe, Predicate::FULt, Predicate::FULe,
    Predicate::FUGt, Predicate::FUGe};

// The fixed registers of a call, a return or an `asm`.
struct CallSite {
  machine::Opcode opcode = 0;
  std::optional<machine::Operand> callee;  // Without one, an argument register holds the address.
  SmallVector<machine::Reg> arguments, results;  // The results of an `asm` are its clobbers.
};

class Dag {
 public:
  Dag(const Target& target, const ir::Options& options, Diagnostics& diagnostics);
  // Empties the DAG for the next block, keeping its storage.
  void reset(machine::Function& function);

  const Target& target;
  const ir::Options& options;
  Diagnostics& diagnostics;
  Observer* const observer;  // Null, unless a tool is watching.
  const VT word;
  machine::Function& function() const { return *function_; }

  // Reading.
  const Node& operator[](Value value) const { return nodes_[value.node()]; }
  size_t nodeCount() const { return nodes_.size(); }
  Op op(Value value) const { return (*this)[value].op; }
  VT type(Value value) const { return (*this)[value].types[value.result()]; }
  const OpInfo& info(Op op) const { return opInfo_[static_cast<unsigned>(op)]; }
  Payload payloadOf(Value value) const { return info(op(value)).payload; }
  bool is(Value value, unsigned traits) const { return (info(op(value)).traits & traits) != 0; }
  Value operand(Value value, unsigned i) const {
    return operands_[(*this)[value].firstOperand + i];
  }
  // The span is invalidated when the next node is made.
  std::span<const Value> operands(Value value) const {
    return {operands_.data() + (*this)[value].firstOperand, (*this)[value].operandCount};
  }
  // Without the chain.
  std::span<const Value> dataOperands(Value value) const {
    return operands(value).subspan(is(value, kChained) ? 1 : 0);
  }
  bool hasOneUse(Value value) const { return (*this)[value].uses <= 1; }
  // A scalar constant, sign-extended.
  std::optional<int64_t> constantValue(Value value) const {
    if (op(value) != Op::Constant) return std::nullopt;
    return signExtend((*this)[value].payload, type(value).bits());
  }
  // The live nodes, each after its operands. The last ends the block.
  const std::vector<Value>& order() const { return order_; }

  // Making nodes. One with a single result is simplified first, where that is trivial (fold.cpp).
  Value node(Op op, const ResultTypes& types, std::span<const Value> operands,
             uint64_t payload = 0);
  Value make(Op op, const ResultTypes& types, std::initializer_list<Value> operands,
             uint64_t payload = 0) {
    return node(op, types, {operands.begin(), operands.size()}, payload);
  }
  Value make(Op op, VT type, std::initializer_list<Value> operands = {}, uint64_t payload = 0) {
    return make(op, ResultTypes{type}, operands, payload);
  }
  // A vector gets the constant in every lane.
  Value constant(VT type, uint64_t bits);
  Value undef(VT type) { return make(Op::Undef, type); }
  Value unary(Op op, Value value) { return make(op, type(value), {value}); }
  Value binary(Op op, Value left, Value right) { return make(op, type(left), {left, right}); }
  Value binary(Op op, Value left, uint64_t right) {
    return binary(op, left, constant(type(left), right));
  }
  Value negate(Value value) { return binary(Op::Sub, constant(type(value), 0), value); }
  Value invert(Value value) { return binary(Op::Xor, value, ~uint64_t{0}); }
  Value cast(Op op, Value value, VT to) { return make(op, to, {value}); }
  // Truncates, extends or does nothing, as the widths require.
  Value resize(Value value, VT to, Extension extension);
  // Extends the low `bits` of a word over the rest of it, unless they are so already.
  Value extendInReg(Value value, unsigned bits, Extension extension);
  Value compare(VT type, Predicate predicate, Value left, Value right) {
    return make(Op::SetCC, type, {left, right}, static_cast<uint64_t>(predicate));
  }
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return make(Op::Select, type(ifTrue), {condition, ifTrue, ifFalse});
  }
  Value half(Value value, unsigned which) {
    return make(Op::Half, type(value).half(), {value}, which);
  }
  Value lane(Value vector, unsigned i) {
    return make(Op::ExtractLane, type(vector).lane(), {vector}, i);
  }
  Value buildVector(VT type, std::span<const Value> lanes) {
    return node(Op::BuildVector, {type}, lanes);
  }
  // These move `chain` on past the access, where it needs that.
  Value load(Value& chain, VT type, Value address, Memory memory, Op op = Op::Load);
  void store(Value& chain, Value value, Value address, Memory memory, Op op = Op::Store);

  struct Temporary {
    Value chain, address;
    Memory memory;
  };
  // A new stack slot with a chain of its own, since nothing else can touch it.
  Temporary temporary(VT type);
  Value privateChain() { return make(Op::Entry, kChain, {}, ++temporaries_); }

  // Reports that the target cannot do `what`, and gives up on the input.
  [[noreturn]] void refuse(std::string_view what) const;
  // Tells the user what `pass` did to a node, once for each source position in a row.
  void remark(std::string_view pass, Value node, std::string_view text);

  std::vector<CallSite> calls;
  std::vector<InstructionSite> instructions;
  bool isInLoop = false;
  // Under -g, the values of the IR that variables have, each as the registers that it is made of.
  std::vector<std::pair<ir::ValueId, Values>> tracked;
  void updateTracked();
  // Given to new nodes. A rewrite takes them from the node that it is at.
  SourceLoc loc;
  uint32_t sequence = 0;

  // The exports, and last the node that ends the block. All that they do not reach is dead.
  void addRoot(Value root) { roots_.push_back(root); }
  // Recomputes the order and the use counts.
  void refresh();

  // Offers each live node, operands first, to `visit`, which gives a replacement for each result or
  // nothing. The nodes of a replacement are offered in their turn. Returns whether any changed.
  using Visit = std::function<Values(Value node)>;
  bool rewrite(const Visit& visit);
  // Outside a rewrite: the next one will give all users of `node` these results instead.
  void replace(Value node, std::span<const Value> results);
  void settleAll() {
    rewrite([](Value) { return Values(); });
  }
  // What `value` stands for after the replacements so far.
  Value current(Value value) const;

 private:
  // Kept apart from the nodes, since only a rewrite reads it.
  struct Mark {
    uint32_t visitedIn = 0;
    uint32_t replacement = UINT32_MAX;  // Where its results' replacements begin in `replacements_`.
  };

  Value fold(Op op, VT type, std::span<const Value> operands, uint64_t payload);
  Value find(uint64_t hash, const Node& wanted, std::span<const Value> operands) const;
  Value settle(Value value, const Visit& visit);
  void process(Value node, const Visit& visit);
  bool mergeWithDuplicate(Value node);
  void release(Value node);

  machine::Function* function_ = nullptr;
  std::vector<OpInfo> opInfo_;
  IdVector<NodeId, Node> nodes_;
  IdVector<NodeId, Mark> marks_;
  std::vector<Value> operands_, replacements_, roots_, order_;
  HashIndex<NodeId> index_;
  uint32_t walk_ = 0, temporaries_ = 0;
  std::pair<ir::GlobalId, SourceLoc> lastRemark_;
  bool changed_ = false;
  std::vector<std::pair<Value, uint32_t>> stack_;
};

}  // namespace dagcc::dag
