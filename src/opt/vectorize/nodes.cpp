// If-conversion of the loop body (Allen, Kennedy, Porterfield and Warren, 1983): turns its basic
// blocks into one list of predicated nodes. A phi at a join becomes a select, and an address that
// is accessed several times is loaded at most once and stored at most once.
//
// All lanes compute everything, so whatever could fault or has an effect needs care: a conditional
// load must be readable, a conditional division is refused, and a store keeps its mask.
#include <algorithm>

#include "opt/utils/strip_mining.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

// The contents of one address, so far in this iteration.
struct Variable {
  NodeId loaded;  // What it held as the iteration began.
  NodeId stored;  // What it holds now, in the lanes of `storedMask`.
  NodeId storedMask;
  SmallVector<BlockId> storingBlocks;
};

class NodeBuilder {
 public:
  NodeBuilder(Candidate& loop, Plan& plan)
      : loop_(loop),
        function_(loop.function),
        plan_(plan),
        nodes_(plan.nodes),
        dominators_(loop.dominators),
        variables_(loop.accesses.size()) {}

  void run() {
    for (const BlockId block : loop_.loop.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (!is(function_[id].op, kTerminator)) loop_.nodeOf[id] = translate(id);
      }
      if (block != loop_.loop.latch) addEarlyExit(block);
    }
    for (const ValueId phi : function_.phis(loop_.loop.header)) {
      const ValueId next = function_.incoming(phi, loop_.loop.latch);
      const NodeId node = nodeFor(next);
      nodes_[loop_.nodeOf[phi]].next = node;
      addResult(next);
    }
    if (plan_.exitMask && std::ranges::count(nodes_, Kind::Recurrence, &Node::kind) != 0)
      plan_.refuse("it has an early exit, and carries a value from one iteration to the next");
    // With an early exit, the scalar loop always has the last iteration.
    for (const ValueId id : liveOutValues(function_, loop_.loop)) {
      if (!plan_.exitMask) addResult(id);
    }
    markLive();
    for (const Node& node : nodes_) {
      if (node.isLive && node.access && node.kind != Kind::Store)
        requireReadable(loop_, plan_, loop_.accesses[node.access]);
    }
  }

 private:
  NodeId nodeFor(ValueId id) {
    NodeId& node = loop_.nodeOf[id];
    if (!node) node = nodes_.add({.kind = Kind::Invariant, .model = function_[id], .source = id});
    return node;
  }

  NodeId compute(Value model, const SmallVector<NodeId, 3>& operands) {
    // Drop `nsw` and the other poison flags: speculation, narrowing and reassociation all
    // invalidate them.
    model.flags &= ~kPoisonFlags;
    for (const NodeId id : nodes_.ids()) {
      const Node& known = nodes_[id];
      if (known.kind == Kind::Compute && known.model.op == model.op && known.operands == operands &&
          known.model.type == model.type && known.model.predicate == model.predicate &&
          known.model.flags == model.flags)
        return id;
    }
    return nodes_.add({.model = model, .operands = operands});
  }

  NodeId logic(Op op, NodeId a, NodeId b) {
    return compute({.op = op, .type = kI1, .loc = nodes_[a].model.loc}, {a, b});
  }
  NodeId truth() { return nodeFor(loop_.unit.function.constant(kI1, 1)); }
  bool isNegation(NodeId mask) {
    const NodeId always = truth();
    return nodes_[mask].kind == Kind::Compute && nodes_[mask].model.op == Op::Xor &&
           nodes_[mask].operands[1] == always;
  }
  NodeId negation(NodeId mask) {
    return isNegation(mask) ? nodes_[mask].operands[0] : logic(Op::Xor, mask, truth());
  }

  // No mask stands for all lanes.
  NodeId choose(NodeId mask, NodeId ifSet, NodeId otherwise) {
    if (!mask || ifSet == otherwise) return ifSet;
    if (isNegation(mask)) return choose(nodes_[mask].operands[0], otherwise, ifSet);
    // Vector units test for equality, and need a second instruction for its opposite.
    if (nodes_[mask].kind == Kind::Compute && nodes_[mask].model.predicate == Predicate::Ne) {
      Node equal = nodes_[mask];
      equal.model.predicate = Predicate::Eq;
      return choose(compute(equal.model, equal.operands), otherwise, ifSet);
    }
    const Value model{
        .op = Op::Select, .type = nodes_[ifSet].model.type, .loc = nodes_[mask].model.loc};
    if (model.type != kI1) return compute(model, {mask, ifSet, otherwise});
    const NodeId taken = logic(Op::And, mask, ifSet);
    return logic(Op::Or, taken, logic(Op::And, negation(mask), otherwise));
  }

  // The edge mask: the lanes that take the edge, among those that reach its dominator `top`.
  NodeId maskOfEdge(BlockId from, BlockId to, BlockId top) {
    const NodeId outer = maskOf(from, top);
    const auto& succs = function_[from].succs;
    // In a strip that goes on, no lane has taken an early exit.
    if (succs.size() == 1 || succs[0] == succs[1] ||
        !loop_.loop.contains(succs[succs[0] == to ? 1 : 0]))
      return outer;
    const NodeId condition = nodeFor(function_.operand(function_.terminator(from), 0));
    const NodeId own = succs[0] == to ? condition : negation(condition);
    return outer ? logic(Op::And, outer, own) : own;
  }

  NodeId maskOf(BlockId block, BlockId top) {
    if (block == top) return {};
    const uint64_t key = uint64_t{block.index} << 32 | top.index;
    if (const auto known = masks_.find(key); known != masks_.end()) return known->second;
    const BlockId above = dominators_.idom(block);
    if (alwaysReaches(loop_, above, {&block, 1})) return masks_[key] = maskOf(above, top);
    NodeId mask;
    for (const BlockId pred : function_[block].preds) {
      const NodeId edge = maskOfEdge(pred, block, top);
      mask = mask ? logic(Op::Or, mask, edge) : edge;
    }
    return masks_[key] = mask;
  }
  NodeId maskOf(BlockId block) { return maskOf(block, loop_.loop.header); }

  void addEarlyExit(BlockId block) {
    for (const BlockId succ : function_[block].succs) {
      if (loop_.loop.contains(succ)) continue;
      const NodeId leaves = maskOfEdge(block, succ, loop_.loop.header);
      plan_.exitMask = plan_.exitMask ? logic(Op::Or, plan_.exitMask, leaves) : leaves;
    }
  }

  NodeId translate(ValueId id) {
    const Value value = function_[id];
    if (value.op == Op::Load || value.op == Op::Store) return access(AccessId(nextAccess_++));
    if (value.op == Op::Phi && value.block == loop_.loop.header)
      return nodes_.add({.kind = loop_.evolution.of(id) ? Kind::Induction : Kind::Recurrence,
                         .model = value,
                         .source = id});
    SmallVector<NodeId, 3> operands;
    for (const ValueId operand : function_.operands(id)) operands.push_back(nodeFor(operand));
    if (value.op == Op::Phi) return join(value.block, operands);
    if (value.op == Op::Select) return choose(operands[0], operands[1], operands[2]);
    if (value.op == Op::Freeze) return operands[0];
    if (!isSpeculatable(function_, id) && (loop_.hasEarlyExit || maskOf(value.block)))
      plan_.refuse("a conditional division might trap if every iteration executed it", id);
    const NodeId node = compute(value, operands);
    nodes_[node].source = id;
    return node;
  }

  NodeId join(BlockId block, std::span<const NodeId> values) {
    const BlockId top = dominators_.idom(block);
    NodeId result = values.back();
    for (size_t i = values.size() - 1; i-- > 0;)
      result = choose(maskOfEdge(function_[block].preds[i], block, top), values[i], result);
    return result;
  }

  NodeId addAccess(Kind kind, AccessId id, NodeId stored = {}, NodeId mask = {}) {
    const MemoryAccess& access = loop_.accesses[id];
    Node node{.kind = kind, .model = function_[access.instruction], .mask = mask, .access = id};
    node.model.type = access.type;
    if (stored) node.operands.push_back(stored);
    if (!access.address)
      node.operands.push_back(nodeFor(function_.operands(access.instruction).back()));
    return nodes_.add(node);
  }

  // The last store to the same variable, if there is any.
  AccessId lastStoreTo(AccessId variable) const {
    AccessId last;
    for (const AccessId id : loop_.accesses.ids()) {
      if (loop_.accesses[id].isStore && loop_.accesses[id].variable == variable) last = id;
    }
    return last;
  }

  NodeId startOfIteration(AccessId id) {
    const MemoryAccess& access = loop_.accesses[id];
    NodeId& loaded = variables_[access.variable].loaded;
    const Kind kind = !access.isInvariant()          ? Kind::Load
                      : lastStoreTo(access.variable) ? Kind::Recurrence
                                                     : Kind::Invariant;
    if (!loaded) loaded = addAccess(kind, id);
    return loaded;
  }

  NodeId load(AccessId id) {
    const BlockId block = loop_.accesses[id].block;
    const Variable& variable = variables_[loop_.accesses[id].variable];
    const auto any = [&](auto test) { return std::ranges::any_of(variable.storingBlocks, test); };
    if (!any([&](BlockId store) { return canReach(loop_, store, block); }))
      return startOfIteration(id);
    if (!variable.storedMask ||
        any([&](BlockId store) { return dominators_.dominates(store, block); }))
      return variable.stored;
    return choose(variable.storedMask, variable.stored, startOfIteration(id));
  }

  void store(AccessId id) {
    const MemoryAccess& access = loop_.accesses[id];
    Variable& variable = variables_[access.variable];
    const NodeId value = nodeFor(function_.operand(access.instruction, 0));
    const NodeId mask = maskOf(access.block);
    const bool isFirst = !variable.stored;
    variable.stored = isFirst ? value : choose(mask, value, variable.stored);
    variable.storingBlocks.push_back(access.block);
    if (alwaysReaches(loop_, loop_.loop.header, variable.storingBlocks)) {
      variable.storedMask = {};
    } else {
      variable.storedMask = isFirst ? mask : logic(Op::Or, variable.storedMask, mask);
    }
    if (id != lastStoreTo(access.variable)) return;
    if (!access.isInvariant()) {
      addAccess(Kind::Store, id, variable.stored, variable.storedMask);
      return;
    }
    if (variable.storedMask)
      plan_.refuse("a store to a loop-invariant address is conditional", access.instruction);
    const NodeId phi = startOfIteration(id);
    nodes_[phi].next = variable.stored;
    nodes_[phi].access = id;
    loop_.results.push_back(variable.stored);
  }

  NodeId access(AccessId id) {
    if (!loop_.accesses[id].isStore) return load(id);
    store(id);
    return {};
  }

  void addResult(ValueId id) {
    if (loop_.loop.contains(function_[id].block) && !loop_.evolution.of(id))
      loop_.results.push_back(loop_.nodeOf[id]);
  }

  void markLive() {
    SmallVector<NodeId> pending = loop_.results;
    if (plan_.exitMask) pending.push_back(plan_.exitMask);
    for (const NodeId id : nodes_.ids()) {
      if (nodes_[id].kind == Kind::Store) pending.push_back(id);
    }
    while (!pending.empty()) {
      Node& node = nodes_[pending.back()];
      pending.pop_back();
      if (std::exchange(node.isLive, true)) continue;
      pending.append(node.operands);
      if (node.mask) pending.push_back(node.mask);
      if (node.kind == Kind::Recurrence) pending.push_back(node.next);
    }
  }

  Candidate& loop_;
  const Function& function_;
  Plan& plan_;
  IdVector<NodeId, Node>& nodes_;
  const Dominators& dominators_;
  IdVector<AccessId, Variable> variables_;
  std::unordered_map<uint64_t, NodeId> masks_;
  size_t nextAccess_ = 0;
};

}  // namespace

void buildNodes(Candidate& loop, Plan& plan) { NodeBuilder(loop, plan).run(); }

}  // namespace dagcc::ir::vectorize
