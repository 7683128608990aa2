#include "opt/utils/inline_call.h"

#include "analysis/memory/effects.h"
#include "ir/alias_scopes.h"
#include "ir/builder.h"
#include "ir/debug/tracking.h"
#include "ir/dominators.h"

namespace dagcc::ir {
namespace {

class BodyCopier {
 public:
  BodyCopier(Function& caller, ValueId call, const Signature& signature, const Function& body)
      : signature_(signature),
        caller_(caller),
        callee_(body),
        call_(call),
        firstOfCall_(call),
        build_(caller, call),
        values_(callee_.valueCount()),
        blocks_(callee_.blockCount()),
        scopes_(body, caller) {}

  std::vector<ValueId> run() {
    passArguments();
    const IdVector<ValueId, AliasScopes> restricted = declareRestrictParameters();
    const std::vector<BlockId> order = reversePostOrder(callee_);
    const BlockId start = caller_[call_].block;
    rest_ = caller_.splitAfter(call_);
    if (caller_[call_].type != kVoid) result_ = build_.phi(rest_, caller_[call_].type);
    firstCopy_ = caller_.blockCount();
    for (const BlockId block : order) blocks_[block] = caller_.addBlock(callee_[block].name);
    build_.moveToEnd(start);
    build_.jump(blocks_[callee_.entry()]);
    for (const BlockId block : order) copyBlock(block);
    for (const BlockId block : order) fillPhis(block, order);
    for (const ValueId id : restricted.ids()) addScopes(id, restricted[id]);
    markLifetimes();
    if (caller_.debug) debug::noteInlining(caller_, call_, callee_, values_);
    if (result_) caller_.replaceAllUses(call_, result_);
    caller_.erase(call_);
    return std::move(resolvedCalls_);
  }

 private:
  void placeAmongSlots(ValueId slot) {
    const ValueId first = caller_[caller_.entry()].first;
    if (first != slot) caller_.placeBefore(slot, first);
    if (caller_.types()[caller_[slot].typeArgument()].size >= kFewestBytesWithLifetime)
      largeSlots_.push_back(slot);
  }

  // The callee's allocas are live only from the call to the return.
  void markLifetimes() {
    for (const ValueId slot : largeSlots_) {
      bool isStarted = false;
      for (const Use use : caller_.uses(slot))
        isStarted |= caller_[use.user].op == Op::LifetimeStart;
      if (!isStarted) Builder(caller_, firstOfCall_).add({.op = Op::LifetimeStart}, {slot});
      Builder(caller_, caller_.firstNonPhi(rest_)).add({.op = Op::LifetimeEnd}, {slot});
    }
  }

  void passArguments() {
    const Types& types = caller_.types();
    for (unsigned i = 0; i < signature_.parameters.size(); ++i) {
      const Parameter& parameter = signature_.parameters[i];
      ValueId argument = caller_.operand(call_, i + 1);
      if (parameter.byValue) {
        const Type& type = types[parameter.byValue];
        const ValueId copy =
            build_.allocate(parameter.byValue, std::max<uint64_t>(parameter.align, type.align));
        const ValueId filling =
            build_.copyMemory(Op::MemCopy, copy, {caller_[copy].align()}, argument, {},
                              build_.constant(types.intPtr(), type.size));
        if (firstOfCall_ == call_) firstOfCall_ = filling;
        placeAmongSlots(copy);
        argument = copy;
      }
      values_[callee_.arguments()[i]] = argument;
    }
  }

  // Gives each `restrict` parameter an alias scope in the caller. Returns the scopes of the
  // callee's accesses.
  IdVector<ValueId, AliasScopes> declareRestrictParameters() {
    std::vector<RestrictPointer> pointers;
    for (unsigned i = 0; i < signature_.parameters.size(); ++i) {
      if (!signature_.parameters[i].isNoAlias) continue;
      if (const auto scope = caller_.addScope())
        pointers.push_back({callee_.arguments()[i], *scope});
    }
    if (pointers.empty()) return {};
    std::vector<InnerVariable> variables;
    for (const ValueId id : callee_.instructions(callee_.entry())) {
      if (isFixedAlloca(callee_[id])) variables.emplace_back(id, ~ScopeSet{0});
    }
    IdVector<ValueId, AliasScopes> found = findAliasScopes(callee_, pointers, variables);
    const ScopeSet useful = usefulScopes(found);
    for (const RestrictPointer& pointer : pointers) {
      const Value declaration{.op = Op::ScopeDecl, .payload = pointer.scope};
      if ((declaration.declaredScope() & useful) != 0) build_.add(declaration, {});
      caller_.dropScopes(declaration.declaredScope() & ~useful);
    }
    return found;
  }

  void addScopes(ValueId access, AliasScopes added) {
    if (added.all() == 0 || !values_[access]) return;
    const AliasScopes own = caller_.scopesOf(values_[access]);
    caller_.setScopes(values_[access],
                      {own.basedOn | added.basedOn, own.notBasedOn | added.notBasedOn});
  }

  ValueId copyOf(ValueId id) {
    if (values_[id]) return values_[id];
    const Value& leaf = callee_[id];
    SmallVector<ValueId, 16> lanes;
    for (const ValueId lane : callee_.operands(id)) lanes.push_back(copyOf(lane));
    return values_[id] = caller_.leaf(leaf.op, leaf.type, leaf.payload, lanes);
  }

  void copyBlock(BlockId block) {
    build_.moveToEnd(blocks_[block]);
    for (const ValueId id : callee_.instructions(block)) {
      Value prototype = callee_[id];
      prototype.flags &= ~kTailCall;
      SmallVector<ValueId, 8> operands;
      if (prototype.op != Op::Phi) {
        for (const ValueId operand : callee_.operands(id)) operands.push_back(copyOf(operand));
      }
      if (prototype.op == Op::Return) {
        if (result_) caller_.addOperand(result_, operands[0]);
        build_.jump(rest_);
        continue;
      }
      values_[id] = build_.add(prototype, operands);
      scopes_.copy(id, values_[id]);
      if (isFixedAlloca(prototype)) placeAmongSlots(values_[id]);
      if (prototype.op == Op::Call && callee_[callee_.operand(id, 0)].op != Op::Global &&
          caller_[operands[0]].op == Op::Global)
        resolvedCalls_.push_back(values_[id]);
    }
    for (const BlockId succ : callee_[block].succs) caller_.addEdge(blocks_[block], blocks_[succ]);
    caller_.setWeights(blocks_[block], callee_[block].weights);
  }

  void fillPhis(BlockId block, std::span<const BlockId> originals) {
    if (callee_[callee_[block].first].op != Op::Phi) return;
    for (const BlockId pred : caller_[blocks_[block]].preds) {
      const unsigned position = callee_.predecessorIndex(block, originals[pred.index - firstCopy_]);
      for (const ValueId phi : callee_.phis(block))
        caller_.addOperand(values_[phi], copyOf(callee_.operand(phi, position)));
    }
  }

  const Signature& signature_;
  Function& caller_;
  const Function& callee_;
  const ValueId call_;
  ValueId firstOfCall_;  // The call itself, or the first copy of an argument.
  Builder build_;
  IdVector<ValueId, ValueId> values_;
  IdVector<BlockId, BlockId> blocks_;
  const ScopeCopier scopes_;
  size_t firstCopy_ = 0;
  BlockId rest_;  // What followed the call.
  ValueId result_;
  std::vector<ValueId> resolvedCalls_, largeSlots_;
};

}  // namespace

std::vector<ValueId> inlineCall(Function& caller, ValueId call, const Signature& signature,
                                const Function& body) {
  return BodyCopier(caller, call, signature, body).run();
}

}  // namespace dagcc::ir
