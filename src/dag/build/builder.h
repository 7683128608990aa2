// Builds the DAG of each basic block of one function from its IR, as LLVM's SelectionDAGBuilder
// does.
//
// An IR value is a list of *leaves*: one, unless it is a struct or an array. A value that another
// block reads is exported in virtual registers, and a phi becomes a machine phi of those.
#pragma once

#include <vector>

#include "analysis/memory/effects.h"
#include "dag/dag.h"
#include "dag/target.h"
#include "ir/module.h"
#include "machine/emit/section_anchors.h"
#include "machine/ir/function.h"

namespace dagcc::dag {

struct Leaf {
  VT type;
  uint64_t offset = 0;
  bool isVector = false;  // True also for one lane.
};
using Leaves = SmallVector<Leaf, 2>;

class Builder {
 public:
  using BlockMap = IdVector<ir::BlockId, machine::BlockId>;
  Builder(Dag& dag, const ir::Function& source, machine::Function& function,
          const BlockMap& blockOf, const machine::AnchorOffsets& anchorOffsets);

  // Blocks must come in reverse postorder. Returns false, with the block already emitted, if there
  // is nothing in it but a jump.
  bool build(ir::BlockId block);
  // Once all blocks are emitted.
  void addPhis();
  void describeValues();  // Under -g. In debug_values.cpp.
  // For each virtual register that feeds a phi, the phi's register.
  const std::vector<machine::Reg>& phisFed() const { return phiFedBy_; }

 private:
  // builder.cpp: values and blocks.
  [[noreturn]] void refuse(std::string_view what) const { dag_.refuse(what); }
  VT typeOf(ir::TypeId id, bool mayPad = false) const;
  VT maskFor(VT type) const;
  VT typeOf(ir::ValueId id) const;
  void addLeaves(ir::TypeId id, uint64_t offset, Leaves& leaves) const;
  Leaves leavesOf(ir::TypeId type) const;
  Leaves leavesOf(ir::ValueId value) const;
  machine::Reg newRegisters(ir::ValueId value);
  machine::Reg registersOf(ir::ValueId value);
  Values all(ir::ValueId value);
  Value get(ir::ValueId value) { return all(value)[0]; }
  Value operand(ir::ValueId user, unsigned i) { return get(source_.operand(user, i)); }
  Values fetch(ir::ValueId id);
  Value addressOf(ir::GlobalId global);
  void remember(ir::ValueId value, std::span<const Value> leaves);
  void define(ir::ValueId value, std::span<const Value> leaves);
  void exportTo(machine::Reg first, std::span<const Value> leaves);
  bool isReadElsewhere(ir::ValueId value) const;
  void feedPhis(ir::BlockId block);
  void endBlock(ir::ValueId id);

  // instructions.cpp
  Values translate(ir::ValueId id);
  Value translateScalar(ir::ValueId id);
  bool wouldFlush(ir::ValueId id) const;
  Value compare(ir::ValueId id);
  Value cast(ir::ValueId id);
  Value funnelShift(ir::ValueId id);
  Values accessMember(ir::ValueId id);
  Values select(ir::ValueId id);
  Value maskAs(Value mask, VT type) { return dag_.resize(mask, type, Extension::Sign); }

  // memory.cpp
  struct Pointer {
    Value address;
    Memory memory;
  };
  void chooseAnchors(const machine::AnchorOffsets& anchorOffsets);
  Value throughAnchor(ir::ValueId address);
  Pointer pointerTo(ir::ValueId address, uint64_t promisedAlign, bool isVolatile);
  Pointer destinationOf(ir::ValueId writer);
  bool claimWordsAround(ir::ValueId address);
  Value loadAt(Pointer from, int64_t offset, VT type);
  void storeAt(Pointer to, int64_t offset, Value value);
  Values load(ir::ValueId id);
  void store(ir::ValueId id);
  Value allocate(ir::ValueId id);
  Value readStack();
  struct Chunk {
    VT type;
    uint64_t offset;
  };
  using Chunks = SmallVector<Chunk, 8>;
  Chunks chunksOf(Value bytes, unsigned align, bool allowVectors) const;
  void copyBytes(Pointer to, Pointer from, Value bytes, bool mayOverlap);
  void setBytes(Pointer to, Value byte, Value bytes);

  // lanes.cpp
  Value shuffleOfInsertions(ir::ValueId last);
  Value accessLane(ir::ValueId id);
  Value shuffle(ir::ValueId id);
  Value shufflePart(std::span<const Value> parts, std::span<const unsigned> lanes);
  Value slide(ir::ValueId id);
  bool canMoveFields(VT field, unsigned count, Pointer at) const;
  Value loadField(ir::ValueId shuffle);
  bool storeFields(ir::ValueId shuffle, Pointer to);
  Value loadPadded(ir::ValueId id, Pointer from);
  void storePadded(ir::ValueId value, Pointer to);

  // intrinsics.cpp
  machine::Opcode need(std::optional<machine::Opcode> opcode, std::string_view feature) const;
  Values runSite(InstructionSite site, const Values& inputs, Value& chain,
                 std::span<const std::pair<machine::Reg, VT>> results);
  Values runInstr(machine::Opcode opcode, Value& chain, const Values& inputs,
                  std::initializer_list<machine::Operand> literals = {}, unsigned resultCount = 0);
  Value threadLocalAddress(ir::GlobalId variable);
  Values atomic(ir::ValueId id, ir::Intrinsic which);
  void receiveReturnAddress();
  void storeCanary(ir::ValueId id);
  Values targetOperation(ir::ValueId id);
  Values intrinsic(ir::ValueId id, ir::Intrinsic which);
  Value indirectBranch(ir::ValueId id);

  // inline_asm.cpp and empty_asm.cpp
  class AsmLowering;
  machine::Reg registerNamed(std::string_view name) const;
  machine::Reg registerClobberedBy(std::string_view name) const;
  Values registerParts(std::span<const Value> leaves);
  Value passThroughAsm(Value leaf);
  Values emptyAsm(ir::ValueId call);
  Values inlineAsm(ir::ValueId call);

  // arguments.cpp: what the two sides of a call share.
  // Leaves that the convention assigns together, and where it put them.
  struct Group {
    unsigned parameter;
    unsigned firstLeaf;
    ir::AbiArgument argument;
    VT type, partType;
    Extension extension;
    SmallVector<machine::Reg> registers;
    uint64_t stackOffset, stackStride;
  };
  struct Layout {
    std::vector<Group> groups;
    ir::AbiState end;
  };
  Layout layOut(const ir::Signature& signature, bool isResult) const;
  static VT viewForCall(const Group& group);
  Values cutForCall(const Group& group, std::span<const Value> leaves);
  void joinFromCall(const Group& group, std::span<const Value> parts, Values& leaves);
  Pointer stackAt(machine::Slot::Kind kind, int64_t offset);

  // entry.cpp: a function's own parameters.
  Value receive(machine::Reg reg, VT type);
  int64_t saveAreaOffset(size_t integerRegister) const;
  void saveRegister(machine::Reg reg, VT type, int64_t offset);
  Value receiveByValue(const Group& group);
  Value alignedCopy(const Group& group, Value passed);
  void receiveGroup(const Group& group, Values& leaves);
  void receiveArguments();
  void startVarargs(ir::ValueId id);

  // calls.cpp: calls and returns.
  uint64_t mostOutgoingBytes();
  Value loadWordOf(Pointer from, uint64_t offset, uint64_t size);
  void passGroup(const Group& group, ir::ValueId argument, CallSite& site, Values& inRegisters);
  bool setCallee(CallSite& site, Values& inRegisters, ir::ValueId callee,
                 const CallOpcodes& opcodes);
  bool isTailCall(ir::ValueId id, const Layout& arguments) const;
  Value emitCall(Op op, const CallSite& site, ResultTypes types, const Values& inRegisters);
  Values call(ir::ValueId id);
  void callRoutine(std::string_view name, const Values& words);
  Value returnFrom(ir::ValueId id);

  Dag& dag_;
  const Target& target_;
  const ir::Module& module_;
  const ir::Function& source_;
  machine::Function& function_;
  const BlockMap& blockOf_;

  struct Known {
    machine::Reg firstRegister;   // Once another block is found to read it.
    machine::SlotId slot;         // Of a fixed alloca.
    std::optional<bool> escapes;  // Likewise, once a store has asked.
    ir::BlockId block;            // In whose DAG `leaves_` holds it.
    uint32_t firstLeaf = 0, leafCount = 0;
    Value state;          // Of a load: the memory that it read.
    ir::GlobalId anchor;  // Of a variable: it lies `distance` bytes past this one.
    uint32_t distance = 0;
  };
  IdVector<ir::ValueId, Known> known_;
  std::vector<Value> leaves_;
  ir::BlockId block_;
  Value chain_;
  // For each block that jumps to phis: the registers that it gives them, in their order.
  IdVector<ir::BlockId, SmallVector<machine::Reg>> phiInputs_;
  std::vector<machine::Reg> phiFedBy_;
  int64_t firstUnnamedOffset_ = 0;  // From the stack pointer on entry.
  machine::Reg structPointer_;      // If the function must give it back.
  machine::Reg returnAddress_;      // If the function asks for it.
  // In this block: what the last call with a landing pad left, and the module's thread-local data.
  Value exception_, threadLocalBlock_;
  std::optional<uint64_t> mostOutgoingBytes_;
  uint64_t localBytes_ = 0;
  // Made when a misaligned store first asks whether a variable escapes.
  std::optional<ir::Effects> effects_;
};

}  // namespace dagcc::dag
