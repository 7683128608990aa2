// Emits a plan: builds the strip-mined vector loop before the original loop.
//
// A node is computed in the forms that the plan gives it. A user that needs the other form, or
// another width, has it converted on the spot.
#pragma once

#include <map>

#include "opt/utils/strip_mining.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {

class Emitter {
 public:
  Emitter(const Candidate& loop, const Plan& plan);
  void run();

 private:
  struct Forms {
    ValueId vector;
    SmallVector<ValueId> scalars;
    std::map<unsigned, ValueId> resized;
    ValueId phi;      // What carries it from strip to strip.
    ValueId pointer;  // Of an access: the address of the strip's first iteration.
    ValueId joined;   // Of a reduction's next value: the final result, after the loop.
  };

  // emit.cpp: the frame, forms and arithmetic.
  void emitChecks();
  ValueId buildCheck(const RuntimeCheck& check, ValueId lastIteration);
  TypeId vectorType(const Node& node, unsigned bits) const;
  ValueId word(int64_t value) { return build_.constant(types_.intPtr(), value); }
  ValueId shuffle(ValueId a, ValueId b, unsigned count, unsigned first, unsigned step = 1);
  ValueId vectorOf(NodeId id, unsigned bits);
  ValueId vectorOf(NodeId id) { return vectorOf(id, types_[nodes_[id].model.type].bits); }
  ValueId broadcast(Builder& build, NodeId id, unsigned bits);
  ValueId extractLane(NodeId id, unsigned lane);
  ValueId scalarOf(NodeId id, unsigned lane);
  void emitVector(NodeId id);
  void emitScalar(NodeId id, unsigned lane);
  ValueId operandFor(const Node& user, unsigned position);
  ValueId computeVector(const Node& node);
  ValueId inLastIteration(NodeId id);

  // emit_phis.cpp
  ValueId startOf(const Node& phi);
  ValueId stepping(TypeId type, const AddRec& value);
  ValueId inductionVector(NodeId id);
  ValueId inductionScalar(NodeId id, unsigned lane);
  ValueId reductionVector(NodeId id);
  ValueId recurrenceVector(NodeId id);
  ValueId recurrenceScalar(NodeId id, unsigned lane);
  void closePhi(NodeId id);
  ValueId reduceLanes(const Node& phi, ValueId partials);
  ValueId noteIterations(const LastAssignment& assignment);
  void chooseLane(const LastAssignment& assignment, ValueId assignedAt);

  // emit_memory.cpp
  const MemoryAccess& accessOf(NodeId id) const { return loop_.accesses[nodes_[id].access]; }
  Access scalarAccessOf(const Node& node) const;
  Access vectorAccessOf(const Node& node) const;
  ValueId peeledIterations();
  ValueId fixedAddress(Builder& build, const Node& node);
  ValueId addressOf(NodeId id, unsigned lane);
  ValueId vectorAddress(NodeId id);
  ValueId inMemoryOrder(NodeId id, ValueId vector);
  ValueId loadVector(NodeId id);
  ValueId loadRealigned(NodeId id);
  void loadInterleaved(const InterleaveGroup& group);
  void storeInterleaved(const InterleaveGroup& group);
  void storeVector(NodeId id);
  void storeLane(NodeId id, unsigned lane, ValueId condition);
  ValueId packMask(NodeId mask);
  void storeMasked(NodeId id);

  const Candidate& loop_;
  const Plan& plan_;
  const IdVector<NodeId, Node>& nodes_;
  Function& function_;
  Types& types_;
  const unsigned lanes_;
  StripMiner strips_;
  Builder& build_;
  Builder& setUp_;
  IdVector<NodeId, Forms> forms_;
  std::vector<std::pair<ValueId, ValueId>> advances_;  // A phi, and what a strip adds to it.
};

}  // namespace dagcc::ir::vectorize
