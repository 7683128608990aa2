#include "machine/ir/function.h"

#include <algorithm>

namespace dagcc::machine {

bool fits(Operand::Kind kind, const OperandSpec& spec) {
  switch (kind) {
    case Operand::Register: return spec.takesRegister();
    case Operand::Immediate:
      return spec.kind >= OperandSpec::UseOrImmediate &&
             spec.kind <= OperandSpec::ImmediateOrSymbol;
    case Operand::Condition: return spec.kind == OperandSpec::Condition;
    case Operand::Shift: return spec.kind == OperandSpec::Shift;
    case Operand::Lane: return spec.kind == OperandSpec::Lane;
    case Operand::Element: return spec.kind == OperandSpec::Element;
    case Operand::Slot: return spec.kind == OperandSpec::Base;
    case Operand::Block: return spec.kind == OperandSpec::Block;
    default: return spec.kind == OperandSpec::Symbol || spec.kind == OperandSpec::ImmediateOrSymbol;
  }
}

Instr Function::make(Opcode opcode, std::span<const Operand> operands, SourceLoc loc) {
  const Instr instr{.opcode = opcode,
                    .firstOperand = static_cast<uint32_t>(operandPool.size()),
                    .operandCount = static_cast<uint32_t>(operands.size()),
                    .loc = loc};
  for (size_t i = 0; i < operands.size(); ++i) {
    Operand& operand = operandPool.emplace_back(operands[i]);
    if (operand.isImplicit) continue;
    const OperandSpec& spec = machine[opcode].operand(i);
    operand.isDef = spec.isDef();
    operand.isEarlyClobber = spec.kind == OperandSpec::EarlyClobber;
    operand.tiedTo = static_cast<int8_t>(spec.kind == OperandSpec::Tied ? spec.tiedTo : -1);
    if (operand.isSymbol()) operand.relocation = spec.relocation;
  }
  return instr;
}

Instr Function::clone(const Instr& instr) {
  const SmallVector<Operand, 6> copied(operands(instr));
  Instr copy = instr;
  copy.firstOperand = operandPool.size();
  operandPool.insert(operandPool.end(), copied.begin(), copied.end());
  return copy;
}

uint32_t Function::addToConstantPool(std::string bytes) {
  // Only the latest entries are searched, which keeps a function of constants linear.
  constexpr size_t kWindow = 256;
  for (size_t i = pool.size() - std::min(pool.size(), kWindow); i < pool.size(); ++i) {
    if (pool[i].bytes == bytes) return i;
  }
  pool.push_back({std::move(bytes)});
  return pool.size() - 1;
}

uint32_t Function::addExternalSymbol(std::string_view name) {
  const size_t index = std::ranges::find(externalSymbols, name) - externalSymbols.begin();
  if (index == externalSymbols.size()) externalSymbols.push_back(name);
  return index;
}

bool Function::needsGot(ir::GlobalId id) const {
  const ir::Global& symbol = module[id];
  // The assembler does not pass on to an alias what it knows of a function's entry.
  if (symbol.aliasee && symbol.isFunction() && machine.externalsUseGot) return true;
  if (symbol.isLocal()) return false;
  // A weak or a protected symbol may still turn out to be null, or to be copied to the program.
  const bool isInThisObject =
      symbol.visibility == ir::Visibility::Hidden && symbol.linkage != ir::Linkage::Weak;
  if (module.target.options.positionIndependent && !isInThisObject) return true;
  return machine.externalsUseGot &&
         !(symbol.isDefined() && symbol.linkage == ir::Linkage::External);
}

size_t Function::firstTerminator(BlockId block) const {
  const std::vector<Instr>& instrs = blocks[block].instrs;
  size_t first = instrs.size();
  while (first > 0 && desc(instrs[first - 1]).isTerminator()) --first;
  return first;
}

size_t Function::bytesOf(const Instr& instr) const {
  size_t lines = desc(instr).lineCount;
  if (instr.opcode == kInlineAsm)
    lines += std::ranges::count_if(textOf(instr), [](char c) { return c == '\n' || c == ';'; });
  if (desc(instr).has(kIsBarrier) && machine.syntax.tableEntry.empty()) {
    for (const Operand& operand : operands(instr)) {
      if (operand.kind == Operand::JumpTable) lines += tables[operand.index].size();
    }
  }
  return lines * machine.mostBytesPerLine;
}

}  // namespace dagcc::machine
