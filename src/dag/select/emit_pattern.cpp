// Runs a pattern's output: makes each operand, and meets each instruction's register constraints
// with copies that the allocator mostly removes.
#include "dag/select/emitter.h"
#include "dag/target.h"

namespace dagcc::dag {
namespace {

using machine::Operand;
using machine::OperandSpec;
using machine::Reg;

machine::MemoryOperand memoryOperandOf(Memory memory, unsigned vectors) {
  return {.bytes = static_cast<uint8_t>(memory.type.bytes() * vectors),
          .align = static_cast<uint8_t>(memory.align()),
          .elementBits = static_cast<uint8_t>(memory.type.laneBits()),
          .isVolatile = memory.isVolatile,
          .signExtends = memory.extension == Extension::Sign};
}

unsigned tupleSizeOf(const machine::Machine& machine, const OperandSpec& spec) {
  return spec.cls == machine::kAnyClass ? 1 : machine.classes[spec.cls].tupleSize;
}

}  // namespace

Operand BlockEmitter::symbolOf(const Step& step, const Match& match) {
  const Node& node = dag_[match.bound[step.slot]];
  if (node.op == Op::Constant) {
    std::string bytes;
    for (unsigned bit = 0; bit < node.types[0].bits(); bit += 8)
      bytes += static_cast<char>(node.payload >> bit);
    return {Operand::ConstantPool, fn_.addToConstantPool(bytes)};
  }
  const int64_t offset =
      step.offsetSlot < 0 ? 0 : *dag_.constantValue(match.bound[step.offsetSlot]);
  return {step.operand.kind, static_cast<uint32_t>(node.payload), offset};
}

Operand BlockEmitter::operandOf(const Step& step, const Match& match) {
  if (step.kind == Step::Literal) return step.operand;
  if (step.kind == Step::Taken) return block_.succs[0];
  if (step.kind == Step::Routine)
    return {Operand::ExternalSymbol, fn_.addExternalSymbol(step.routine)};
  if (step.operand.isSymbol()) return symbolOf(step, match);
  if (step.operand.kind == Operand::Element) return elementIn(dag_[match.bound[step.slot]].payload);
  if (step.operand.kind != Operand::Register)
    return {step.operand.kind, 0, immediateOf(dag_, step, match)};
  const Value value = match.bound[step.slot];
  if (const auto operand = foldedOperand(dag_, *step.spec, value)) return *operand;
  return constrain(read(value), step.spec->cls);
}

// A copy, if the operand needs a narrower class than the register has.
Reg BlockEmitter::constrain(Reg reg, machine::ClassId cls) {
  if (cls == machine::kAnyClass || cls == fn_.classOf(reg)) return reg;
  const Reg narrowed = fn_.newRegister(cls);
  emit_(machine::kCopy, {narrowed, reg});
  return narrowed;
}

// A tuple stands for as many results as it has elements.
unsigned BlockEmitter::resultCountOf(const machine::InstrDesc& desc) const {
  unsigned count = 0;
  for (unsigned i = 0; i < desc.defCount; ++i) count += tupleSizeOf(fn_.machine, desc.operand(i));
  return count;
}

// `results` says where its results are wanted; where it has none, a temporary will do. Gives the
// register of the first.
Reg BlockEmitter::emitInstruction(const Tile& tile, const Step& step,
                                  std::span<const Operand> inputs, std::span<const Reg> results) {
  const machine::InstrDesc& desc = fn_.machine[step.opcode];
  Operands operands;
  std::vector<machine::Instr> afterwards;
  const machine::Emitter emitAfter{fn_, afterwards, emit_.loc};
  Reg first;
  for (unsigned i = 0; i < desc.defCount; ++i) {
    const OperandSpec& spec = step.opcode == machine::kPack ? *step.spec : desc.operand(i);
    const bool isUnpacked = step.opcode != machine::kPack && tupleSizeOf(fn_.machine, spec) > 1;
    const auto wanted = results.first(isUnpacked ? tupleSizeOf(fn_.machine, spec) : 1);
    results = results.subspan(wanted.size());
    Reg reg = isUnpacked ? Reg() : wanted[0];
    const bool hasClass = spec.cls != machine::kAnyClass;
    if (!reg || (hasClass && spec.cls != fn_.classOf(reg)))
      reg = fn_.newRegister(hasClass ? spec.cls : dag_.target.classOf(tile.pattern->type));
    operands.push_back(spec.fixed ? spec.fixed : reg);
    if (i == 0) first = reg;
    if (spec.fixed) emitAfter(machine::kCopy, {reg, spec.fixed});
    if (!wanted[0] || wanted[0] == reg) continue;
    Operands copied;
    for (const Reg result : wanted) copied.push_back(result);
    copied.insert(isUnpacked ? copied.begin() : copied.end(), reg);
    emitAfter(isUnpacked ? machine::kUnpack : machine::kCopy, copied);
  }
  unsigned vectors = 1;
  for (const OperandSpec& spec : desc.operands)
    vectors = std::max(vectors, tupleSizeOf(fn_.machine, spec));
  for (const Operand& input : inputs) {
    const Reg fixed = desc.operand(operands.size()).fixed;
    if (fixed) emit_(machine::kCopy, {fixed, input});
    operands.push_back(fixed ? fixed : input);
  }

  machine::Instr& instr = emit_(desc.opcode, operands);
  if (desc.has(machine::kMayLoad | machine::kMayStore))
    instr.memory = memoryOperandOf(dag_[tile.match.access].memory(), vectors);
  if (desc.has(machine::kSetsFlags)) currentFlags_ = {};
  block_.instrs.insert(block_.instrs.end(), afterwards.begin(), afterwards.end());
  return first;
}

// With `into`, the node's one result goes there and is not remembered.
void BlockEmitter::emitPattern(const Tile& tile, Reg into) {
  prepareInputs(tile);
  const SourceLoc ofUser = std::exchange(emit_.loc, tagged(tile, emit_.loc));
  Operands stack;
  unsigned nextResult = 0;
  for (const Step& step : tile.pattern->output.steps) {
    if (step.kind != Step::Instruction) {
      stack.push_back(operandOf(step, tile.match));
      continue;
    }
    SmallVector<Reg, 6> results(resultCountOf(fn_.machine[step.opcode]));
    for (size_t i = 0; !step.isNested && i < results.size(); ++i) {
      const Value result = tile.node.sibling(nextResult++);
      if (dag_.type(result).isData()) results[i] = into ? into : define(result);
    }
    const Reg first = emitInstruction(tile, step, std::span(stack).last(step.inputCount), results);
    stack.resize(stack.size() - step.inputCount);
    if (step.isNested) stack.push_back(first);
  }
  if (isAlias(tile)) registerOf(tile.node) = stack[0].reg();
  emit_.loc = ofUser;
}

}  // namespace dagcc::dag
