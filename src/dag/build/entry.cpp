// A function's entry: receiving its parameters, and `va_start`.
//
// The *register save area* lies just below the arguments on the stack, with a place for each
// integer argument register. Saved there, the registers join the stack arguments in one block,
// which is what `va_arg` and a struct that is passed partly in registers both need.
#include <algorithm>

#include "dag/build/builder.h"
#include "dag/parts.h"

namespace dagcc::dag {

using machine::Reg;
using machine::Slot;

Value Builder::receive(Reg reg, VT type) {
  const Reg copy = function_.newRegister(target_.classOf(type));
  machine::Emitter{function_, function_.blocks[blockOf_[block_]].instrs, dag_.loc}(machine::kCopy,
                                                                                   {copy, reg});
  return dag_.make(Op::Register, type, {}, copy.id);
}

int64_t Builder::saveAreaOffset(size_t integerRegister) const {
  return -static_cast<int64_t>(target_.convention.integerArguments.size() - integerRegister) *
         dag_.word.bytes();
}

void Builder::saveRegister(Reg reg, VT type, int64_t offset) {
  machine::Frame& frame = function_.frame;
  frame.saveAreaBytes = std::max(frame.saveAreaBytes, alignUp(-offset, target_.machine.stackAlign));
  storeAt(stackAt(Slot::Incoming, offset), 0, receive(reg, type));
}

Value Builder::receiveByValue(const Group& group) {
  const auto& registers = group.registers;
  const std::vector<Reg>& all = target_.convention.integerArguments;
  const int64_t start = registers.empty()
                            ? static_cast<int64_t>(group.stackOffset)
                            : saveAreaOffset(std::ranges::find(all, registers[0]) - all.begin());
  for (size_t i = 0; i < registers.size(); ++i)
    saveRegister(registers[i], dag_.word, start + i * dag_.word.bytes());
  return stackAt(Slot::Incoming, start).address;
}

// The argument area may be less aligned than the struct's type demands.
Value Builder::alignedCopy(const Group& group, Value passed) {
  const ir::AbiArgument& argument = group.argument;
  const Slot& slot = function_.frame.slots[machine::SlotId(dag_[passed].payload)];
  const Memory given = Memory::aligned({}, target_.machine.stackAlign).at(slot.offset, {});
  if (given.align() >= argument.byValueAlign) return passed;
  const machine::SlotId copy =
      function_.frame.slots.add({.size = argument.byValueBytes, .align = argument.byValueAlign});
  const Pointer to{dag_.make(Op::Slot, dag_.word, {}, copy.index),
                   Memory::aligned({}, argument.byValueAlign)};
  copyBytes(to, {passed, given}, dag_.constant(dag_.word, argument.byValueBytes), false);
  return to.address;
}

void Builder::receiveGroup(const Group& group, Values& leaves) {
  if (group.argument.isByValue())
    return leaves.push_back(alignedCopy(group, receiveByValue(group)));
  const VT partType = group.partType;
  const auto& registers = group.registers;
  const uint64_t stackOffset = group.stackOffset;
  const VT type = group.type;
  // A caller need not fill the rest of a narrow value's stack slot.
  if (registers.empty() && group.argument.count == 1 && type.bits() < partType.bits())
    return leaves.push_back(loadAt(stackAt(Slot::Incoming, stackOffset), 0, type));
  Values parts;
  for (const Reg reg : registers) parts.push_back(receive(reg, partType));
  const size_t count = partCount(viewForCall(group), partType) * group.argument.count;
  for (uint64_t offset = stackOffset; parts.size() < count; offset += group.stackStride)
    parts.push_back(loadAt(stackAt(Slot::Incoming, offset), 0, partType));
  joinFromCall(group, parts, leaves);
}

void Builder::receiveArguments() {
  const Convention& convention = target_.convention;
  const ir::Signature& signature = module_[module_[function_.global].signature];
  const Layout layout = layOut(signature, false);
  if (function_.name() == "main") function_.frame.align = std::max(1U, convention.mainAlign);
  receiveReturnAddress();
  auto group = layout.groups.begin();
  for (unsigned i = 0; i < signature.parameters.size(); ++i) {
    const ir::ValueId argument = source_.arguments()[i];
    const bool isReturned = signature.parameters[i].structReturn && convention.structPointerResult;
    Values leaves;
    for (; group != layout.groups.end() && group->parameter == i; ++group) {
      if (isReturned || !source_.isUnused(argument)) receiveGroup(*group, leaves);
    }
    if (isReturned) structPointer_ = {static_cast<uint32_t>(dag_[leaves[0]].payload)};
    define(argument, leaves);
  }

  if (!signature.isVariadic) return;
  const size_t named = layout.end.integerRegisters;
  const size_t count = convention.integerArguments.size();
  firstUnnamedOffset_ =
      named < count ? saveAreaOffset(named) : static_cast<int64_t>(layout.end.stackBytes);
  for (size_t i = named; i < count; ++i) {
    saveRegister(convention.integerArguments[i], dag_.word, saveAreaOffset(i));
    if (i < convention.floatArguments.size())
      saveRegister(convention.floatArguments[i], f64,
                   saveAreaOffset(i) - target_.info.floatSaveBytes);
  }
}

void Builder::startVarargs(ir::ValueId id) {
  const Pointer list = pointerTo(source_.operand(id, 0), dag_.word.bytes(), false);
  if (target_.info.vaList != ir::VaListStyle::BaseAndOffset)
    return storeAt(list, 0, stackAt(Slot::Incoming, firstUnnamedOffset_).address);
  storeAt(list, 0, stackAt(Slot::Incoming, saveAreaOffset(0)).address);
  storeAt(list, dag_.word.bytes(), dag_.constant(i32, firstUnnamedOffset_ - saveAreaOffset(0)));
}

}  // namespace dagcc::dag
