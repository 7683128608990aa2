// The nodes that every target emits alike: exports, jumps, calls, returns and `asm`.
#include "dag/select/emitter.h"
#include "dag/target.h"

namespace dagcc::dag {

using machine::Operand;

void BlockEmitter::emitCall(const Tile& tile) {
  const CallSite& site = dag_.calls[dag_[tile.node].payload];
  // The last input may be an address to call, which can be in any register.
  const bool isFree = !site.arguments.empty() && !site.arguments.back();
  const auto fixed = std::span(site.arguments).first(site.arguments.size() - (isFree ? 1 : 0));
  const Operand callee = isFree ? read(tile.inputs.back()) : site.callee.value_or(Operand());
  // Constants go last, so that they do not take a register that another argument is still in.
  for (const bool constants : {false, true}) {
    for (size_t i = 0; i < fixed.size(); ++i) {
      const Tile& source = selection_.tileFor(tile.inputs[i]);
      if ((source.isOnDemand && source.pattern) == constants) copyInto(fixed[i], tile.inputs[i]);
    }
  }
  Operands operands;
  for (const machine::OperandSpec& spec : fn_.machine[site.opcode].operands)
    operands.push_back(spec.fixed ? Operand(spec.fixed) : callee);
  for (const Reg reg : fixed) operands.push_back(Operand::implicitUse(reg));
  for (const Reg reg : site.results) operands.push_back(Operand::implicitDef(reg));
  emit_(site.opcode, operands);
  for (unsigned i = 0; i < site.results.size(); ++i) {
    if ((tile.resultsRead >> i & 1) != 0)
      emit_(machine::kCopy, {define(tile.node.sibling(i)), site.results[i]});
  }
  // Making a constant again is cheaper than keeping it across a call.
  for (const Value value : constantsMade_) registerOf(value) = {};
  constantsMade_.clear();
  currentFlags_ = {};
}

void BlockEmitter::emitAsm(const Tile& tile) {
  if (tile.inputs.empty()) {
    Operands clobbers;
    for (const Reg reg : dag_.calls[dag_[tile.node].payload].results)
      clobbers.push_back(Operand::implicitDef(reg));
    emit_(machine::kAsmClobber, clobbers);
    return;
  }
  const Reg input = read(tile.inputs[0]);
  if (dag_.type(tile.node) == kChain) {
    emit_(machine::kAsmUse, {input});
  } else {
    emit_(machine::kAsmTied, {define(tile.node), input});
  }
}

void BlockEmitter::emitSite(const Tile& tile) {
  const InstructionSite& site = dag_.instructions[dag_[tile.node].payload];
  Operands operands, clobbers;
  std::vector<std::pair<Reg, Reg>> fixedInputs;
  size_t next = 0;
  for (const InstructionSite::Slot& slot : site.slots) {
    Operand operand = slot.operand;
    if (operand.kind == Operand::Register && !operand.isDef) {
      const Reg input = read(tile.inputs[next++]);
      operand.reg() ? fixedInputs.push_back({operand.reg(), input})
                    : operand.setReg(constrain(input, slot.cls));
    }
    operands.push_back(operand);
  }
  for (const auto& [reg, input] : fixedInputs) emit_(machine::kCopy, {reg, input});
  // Defined just before the instruction and read by it, a register can hold no other input.
  for (const Reg reg : site.earlyClobbers) {
    clobbers.push_back(Operand::implicitDef(reg));
    operands.push_back(Operand::implicitUse(reg));
  }
  if (!clobbers.empty()) emit_(machine::kAsmClobber, clobbers);
  operands.append(clobbers);
  emit_(site.opcode, operands);
  for (const InstructionSite::Slot& slot : site.slots) {
    if (slot.result) emit_(machine::kCopy, {slot.result, slot.operand.reg()});
  }
  currentFlags_ = {};
}

void BlockEmitter::emitBuiltIn(const Tile& tile) {
  const Reg stackPointer = fn_.machine.stackPointer;
  switch (dag_.op(tile.node)) {
    case Op::Export: copyInto(payloadRegister(tile.node), tile.inputs[0]); break;
    case Op::ReadStack: emit_(machine::kCopy, {define(tile.node), stackPointer}); break;
    case Op::WriteStack: emit_(machine::kCopy, {stackPointer, read(tile.inputs[0])}); break;
    case Op::Jump: emit_(fn_.machine.jump, {block_.succs[0]}); break;
    case Op::IndirectBranch: emit_(*fn_.machine.indirectJump, {read(tile.inputs[0])}); break;
    case Op::InlineAsm: emitAsm(tile); break;
    case Op::Instruction: emitSite(tile); break;
    case Op::ReadRegister:
      emit_(machine::kCopy, {define(tile.node), payloadRegister(tile.node)});
      break;
    default: emitCall(tile);
  }
}

}  // namespace dagcc::dag
