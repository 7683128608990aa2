// Decodes a function's IR into steps. Each group of methods names its file.
#pragma once

#include "run/interpreter/machine.h"
#include "run/interpreter/steps.h"

namespace dagcc::interpreter {

class Decoder {
 public:
  Decoder(Machine& machine, Code& code);
  void run();

 private:
  using ValueId = ir::ValueId;
  static constexpr Slot kNoSlot = UINT32_MAX;

  // A distance to fill in, once the place of the edge's target is known.
  struct Edge {
    size_t step;
    ir::BlockId from;
    unsigned successor;
    int32_t* inTable = nullptr;
  };

  // decode.cpp: slots, and control flow.
  const std::vector<Leaf>& leavesOf(ValueId id) { return image_.leavesOf(function_[id].type); }
  Slot operand(ValueId id, unsigned i) { return slotOf(function_.operand(id, i)); }
  Slot slotOf(ValueId id);
  Slot constant(Value value);
  Slot undefined(const std::vector<Leaf>& leaves, ObjectId origin);
  Slot temporary(size_t count = 1);
  Step& emit(Step step);
  void emitCopies(Slot to, Slot from, size_t count);
  void refuse(std::string what);
  bool isRegisterVariable(ValueId alloca) const;
  void assignSlots();
  void decodeBlock(ir::BlockId block);
  void terminator(ValueId id);
  size_t placeEdge(ir::BlockId from, ir::BlockId to);
  void resolveEdges();

  // decode_values.cpp
  void instruction(ValueId id);
  void lanewise(ValueId id, Handler handler);
  void bitcast(ValueId id);
  void shuffle(ValueId id);
  void member(ValueId id);
  void allocate(ValueId id);
  bool isUsedBeforeNextStore(ValueId load, ValueId variable) const;
  void load(ValueId id, ValueId address, uint64_t align);
  void store(Slot value, const std::vector<Leaf>& leaves, ValueId address, uint64_t align);
  void lifetimeMarker(ValueId id);
  void address(ValueId id);
  const Declaration* declarationOf(ValueId id, ir::TypeId type, bool isArray = false);

  // decode_calls.cpp
  void addParameter(const ir::Parameter& parameter, std::vector<ScalarType>& types);
  Prototype prototypeOf(const ir::Signature& signature);
  void layOutUnnamed(const ir::Signature& signature, CallSite& site);
  void call(ValueId id);
  void inlineAsm(ValueId id);
  void atomic(ValueId id, ir::Intrinsic which);
  void intrinsic(ValueId id, ir::Intrinsic which);

  Machine& machine_;
  Image& image_;
  const ir::Module& module_;
  const ir::Function& function_;
  Code& code_;
  IdVector<ValueId, Slot> slots_;
  // For an alloca that is kept in a slot, a constant with its value before the first store.
  IdVector<ValueId, Slot> uninitialized_;
  IdVector<ir::BlockId, size_t> blockStarts_;
  std::vector<Edge> edges_;
  Slot nextTemporary_ = 0;
  bool callsSetJump_ = false;
  SourceLoc loc_;
};

}  // namespace dagcc::interpreter
