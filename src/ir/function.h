// The body of a function in static single assignment (SSA) form: its values, its basic blocks, and
// the control-flow graph (CFG).
//
// Constants, arguments and instructions are all rows of one array. Each instruction is also in its
// block's linked list, and each operand is in the use list (def-use chain) of the value that it
// names. Edges belong to blocks, and a phi's operands are parallel to its block's predecessors.
// Only the methods here change those links, so both ends of each always agree.
//
// Adding a value or a block may move the arrays: hold ids across such calls, not references.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ir/debug/tracker.h"
#include "ir/op.h"
#include "ir/predicate.h"
#include "ir/types.h"
#include "support/hash_index.h"
#include "support/id.h"
#include "support/names.h"
#include "support/small_vector.h"
#include "support/source.h"

namespace dagcc::ir {

using BlockId = Id<struct BlockTag>;
using UseId = Id<struct UseTag>;
using GlobalId = Id<struct GlobalTag>;
using SignatureId = Id<struct SignatureTag>;
using AsmId = Id<struct AsmTag>;
using AliasTag = Id<struct AliasTagTag>;  // None may alias anything.
using ScopesId = Id<struct ScopesTag>;

// A set of a function's alias scopes, with bit n for scope n. See alias_scopes.h.
using ScopeSet = uint64_t;

// The `restrict` pointers that the address of an access is certainly based on, and certainly not.
struct AliasScopes {
  ScopeSet basedOn = 0, notBasedOn = 0;

  ScopeSet all() const { return basedOn | notBasedOn; }
  AliasScopes without(ScopeSet scopes) const { return {basedOn & ~scopes, notBasedOn & ~scopes}; }
  AliasScopes commonWith(AliasScopes other) const {
    return {basedOn & other.basedOn, notBasedOn & other.notBasedOn};
  }
  bool excludes(AliasScopes other) const {
    return ((basedOn & other.notBasedOn) | (notBasedOn & other.basedOn)) != 0;
  }
  bool operator==(const AliasScopes&) const = default;
};

struct Value {
  Op op = Op::Undef;
  Predicate predicate = {};
  uint8_t alignLog2 = 0;  // Of an alloca, a load, a store, or the destination of a block operation.
  Flags flags = 0;
  TypeId type = kVoid;
  SourceLoc loc;
  Name name;        // A hint for the text; need not be unique.
  ScopesId scopes;  // Of a load or a store: where its function keeps its AliasScopes.
  uint64_t payload = 0;

  // Kept by Function.
  BlockId block;  // None for a leaf, and for an instruction that is not placed or was erased.
  ValueId previous, next;
  UseId firstUse;
  uint32_t firstOperand = 0, operandCount = 0, operandCapacity = 0;

  bool has(Flags wanted) const { return (flags & wanted) != 0; }
  uint64_t align() const { return uint64_t{1} << alignLog2; }
  uint64_t sourceAlign() const { return uint64_t{1} << payload; }
  TypeId typeArgument() const { return TypeId(payload); }
  GlobalId global() const { return GlobalId(payload); }
  SignatureId signature() const { return SignatureId(payload); }
  AsmId inlineAsm() const { return AsmId(payload); }
  AliasTag aliasTag() const { return AliasTag(payload); }
  ScopeSet declaredScope() const { return op == Op::ScopeDecl ? ScopeSet{1} << payload : 0; }
};

// A basic block: straight-line instructions, with its phis first and one terminator last.
struct Block {
  Name name;  // A hint for the text; need not be unique.
  ValueId first, last;
  // One entry for each edge, so a block may be listed twice; its phi operands are then equal.
  SmallVector<BlockId, 2> preds, succs;
  // Branch weights: how often each edge of `succs` is taken, relative to the others. Empty if
  // nothing is known, and always for a block with fewer than two successors.
  SmallVector<uint32_t, 2> weights;
  bool isErased = false;
  // Caches this block's index among a successor's predecessors, of which there may be thousands.
  mutable uint32_t positionHint = 0;
};

struct Use {
  ValueId user;
  unsigned position;  // Among the user's operands.
};

class Function {
 public:
  explicit Function(Types& types) : types_(&types) {}

  Types& types() const { return *types_; }
  Value& operator[](ValueId id) { return values_[id]; }
  const Value& operator[](ValueId id) const { return values_[id]; }
  const Block& operator[](BlockId id) const { return blocks_[id]; }
  const Type& typeOf(ValueId id) const { return (*types_)[values_[id].type]; }
  // The sizes that side vectors need. Erased values and blocks keep their ids.
  size_t valueCount() const { return values_.size(); }
  size_t blockCount() const { return blocks_.size(); }

  // Leaves: constants, globals and arguments. All but arguments are interned, so equal constants
  // have equal ids.
  ValueId leaf(Op op, TypeId type, uint64_t payload, std::span<const ValueId> lanes = {});
  ValueId constant(TypeId type, uint64_t bits);
  ValueId floatConstant(TypeId type, double value);
  ValueId constantVector(TypeId type, std::span<const ValueId> lanes);
  ValueId undef(TypeId type) { return leaf(Op::Undef, type, 0); }
  ValueId global(GlobalId id) { return leaf(Op::Global, kPtr, id.index); }
  ValueId sizeOf(TypeId measured) { return leaf(Op::SizeOf, types_->intPtr(), measured.index); }
  ValueId addArgument(TypeId type, Name name = {}, SourceLoc loc = {});
  void removeArgument(unsigned position);
  std::span<const ValueId> arguments() const { return arguments_; }
  // Every Op::Global that was ever asked for, in use or not.
  std::span<const ValueId> globalAddresses() const { return globalAddresses_; }
  // The bits of an Op::Constant.
  std::optional<uint64_t> constantBits(ValueId id) const {
    return values_[id].op == Op::Constant ? std::optional(values_[id].payload) : std::nullopt;
  }
  // Lane `i` of a vector that is a Constant, a ConstantVector or Undef.
  ValueId constantLane(ValueId vector, unsigned i);

  // Instructions. `create` copies all but the links from `prototype` and places nothing.
  ValueId create(Value prototype, std::span<const ValueId> operands);
  // Moves `id` into `block`, before `before` or, without one, to the end.
  void place(ValueId id, BlockId block, ValueId before = {});
  void placeBefore(ValueId id, ValueId before) { place(id, values_[before].block, before); }
  // Drops the instruction and its operands. Erasing a terminator leaves the block's edges.
  void erase(ValueId id);
  // Makes every user of `old` use `replacement`, then erases `old`.
  void replace(ValueId old, ValueId replacement);

  // Operands. A span is good until operands are next added to any value.
  std::span<const ValueId> operands(ValueId id) const {
    return {operands_.data() + values_[id].firstOperand, values_[id].operandCount};
  }
  ValueId operand(ValueId id, unsigned i) const { return operands_[values_[id].firstOperand + i]; }
  void setOperand(ValueId id, unsigned i, ValueId value);
  void addOperand(ValueId id, ValueId value);
  // The last operand takes the place of the one removed.
  void removeOperand(ValueId id, unsigned i);

  // Uses, in no particular order. A loop may change the use that it is at, but no other.
  class UseRange;
  UseRange uses(ValueId id) const;
  bool isUnused(ValueId id) const { return !values_[id].firstUse; }
  bool hasOneUse(ValueId id) const { return !isUnused(id) && !links_[values_[id].firstUse].next; }
  unsigned useCount(ValueId id) const;
  void replaceAllUses(ValueId old, ValueId replacement);

  // Alias scopes. A number is never used twice, and there are none left after the 64th.
  std::optional<unsigned> addScope();
  bool hasHadScopes() const { return scopeCount_ != 0; }
  ScopeSet liveScopes() const { return liveScopes_; }
  // Makes all accesses forget these scopes. The caller erases their declarations.
  void dropScopes(ScopeSet scopes) { liveScopes_ &= ~scopes; }
  AliasScopes scopesOf(ValueId id) const {
    return values_[id].scopes ? scopes_[values_[id].scopes].without(~liveScopes_) : AliasScopes();
  }
  void setScopes(ValueId id, AliasScopes scopes) {
    values_[id].scopes = scopes.all() != 0 ? scopes_.add(scopes) : ScopesId();
  }

  // Blocks, in the order in which they are written. The first is the entry and has no predecessor.
  BlockId addBlock(Name name = {});
  BlockId entry() const { return order_.front(); }
  const std::vector<BlockId>& blocks() const { return order_; }
  // Gives a new order. Blocks left out are erased, with their instructions and outgoing edges.
  void setBlocks(std::vector<BlockId> order);
  ValueId terminator(BlockId id) const { return blocks_[id].last; }
  ValueId firstNonPhi(BlockId id) const;

  // A block's instructions. A loop may erase or move the one that it is at, but no later one.
  class InstructionRange;
  InstructionRange instructions(BlockId id) const;
  InstructionRange phis(BlockId id) const;

  // Grows whenever a block or an edge changes, so that an analysis can tell that it is stale.
  uint32_t graphVersion() const { return graphVersion_; }
  // Whether the graph is unchanged since every block was found to be reachable.
  bool isKnownReachable() const { return reachableVersion_ == graphVersion_; }
  void markReachable() { reachableVersion_ = graphVersion_; }

  // Edges. After adding or redirecting one, add an operand to each phi of its new target.
  // A branch weight stays with its edge, and an edge added among weighted ones has the weight 0.
  void addEdge(BlockId from, BlockId to);
  void redirectEdge(BlockId from, unsigned successor, BlockId to);
  // Drops the edge's phi operands too. The last successor takes the place of the one removed.
  void removeEdge(BlockId from, unsigned successor);
  void removeEdges(BlockId from);
  void swapSuccessors(BlockId id);
  // Takes a weight for each successor, or none.
  void setWeights(BlockId id, std::span<const uint32_t> weights);
  // Hands every outgoing edge of `from` to `to`, which has none. Phi operands stay as they are.
  void moveEdges(BlockId from, BlockId to);
  // Moves what follows `id` in its block, and the outgoing edges, to a new block.
  BlockId splitAfter(ValueId id);
  // Puts a new block, holding just a jump, on an edge.
  BlockId splitEdge(BlockId from, unsigned successor);
  unsigned predecessorIndex(BlockId block, BlockId pred) const;
  ValueId incoming(ValueId phi, BlockId pred) const {
    return operand(phi, predecessorIndex(values_[phi].block, pred));
  }

  std::optional<debug::Tracker> debug;                                     // Under -g.
  std::optional<std::vector<std::pair<ValueId, ValueId>>> replacementLog;  // For the explorer.

 private:
  // The place of one operand on the use list of the value that it names.
  struct UseLink {
    ValueId user;
    UseId previous, next;
  };

  void reserveOperands(ValueId id, unsigned capacity);
  void link(UseId use, ValueId value);
  void unlink(UseId use);
  void detach(ValueId id);
  void removePredecessor(BlockId block, BlockId pred);

  Types* types_;
  IdVector<ValueId, Value> values_;
  std::vector<ValueId> operands_;
  IdVector<UseId, UseLink> links_;  // Parallel to `operands_`.
  HashIndex<ValueId> leaves_;
  std::vector<ValueId> arguments_, globalAddresses_;
  IdVector<BlockId, Block> blocks_;
  std::vector<BlockId> order_;
  uint32_t graphVersion_ = 0, reachableVersion_ = 0;
  IdVector<ScopesId, AliasScopes> scopes_;
  ScopeSet liveScopes_ = 0;
  unsigned scopeCount_ = 0;
};

class Function::UseRange {
 public:
  UseRange(const Function& function, UseId first) : function_(&function) { moveTo(first); }
  UseRange begin() const { return *this; }
  static UseId end() { return {}; }
  bool operator==(UseId other) const { return current_ == other; }
  void operator++() { moveTo(next_); }
  Use operator*() const {
    const ValueId user = function_->links_[current_].user;
    return {user, current_.index - function_->values_[user].firstOperand};
  }

 private:
  void moveTo(UseId use) {
    current_ = use;
    if (use) next_ = function_->links_[use].next;
  }

  const Function* function_;
  UseId current_, next_;
};

class Function::InstructionRange {
 public:
  InstructionRange(const Function& function, ValueId first, bool onlyPhis)
      : function_(&function), onlyPhis_(onlyPhis) {
    moveTo(first);
  }
  InstructionRange begin() const { return *this; }
  static ValueId end() { return {}; }
  bool operator==(ValueId other) const { return current_ == other; }
  void operator++() { moveTo(next_); }
  ValueId operator*() const { return current_; }

 private:
  void moveTo(ValueId id) {
    current_ = onlyPhis_ && id && (*function_)[id].op != Op::Phi ? ValueId() : id;
    if (current_) next_ = (*function_)[id].next;
  }

  const Function* function_;
  ValueId current_, next_;
  bool onlyPhis_;
};

inline Function::UseRange Function::uses(ValueId id) const { return {*this, values_[id].firstUse}; }
inline Function::InstructionRange Function::instructions(BlockId id) const {
  return {*this, blocks_[id].first, false};
}
inline Function::InstructionRange Function::phis(BlockId id) const {
  return {*this, blocks_[id].first, true};
}

}  // namespace dagcc::ir
