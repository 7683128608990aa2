// Calls and returns. The classifier says where each value goes; this file moves it there.
#include <algorithm>

#include "dag/build/builder.h"
#include "dag/libcall.h"

namespace dagcc::dag {

using machine::Slot;

uint64_t Builder::mostOutgoingBytes() {
  if (mostOutgoingBytes_) return *mostOutgoingBytes_;
  uint64_t most = 0;
  for (const ir::BlockId block : source_.blocks()) {
    for (const ir::ValueId id : source_.instructions(block)) {
      if (source_[id].op == ir::Op::Call && !ir::isAsmCall(source_, id))
        most = std::max(most, layOut(module_[source_[id].signature()], false).end.stackBytes);
    }
  }
  return mostOutgoingBytes_.emplace(most);
}

// The last word may be only partly the struct's, and the rest of it may not be there to read.
Value Builder::loadWordOf(Pointer from, uint64_t offset, uint64_t size) {
  if (offset + dag_.word.bytes() <= size) return loadAt(from, offset, dag_.word);
  Value word = dag_.constant(dag_.word, 0);
  for (uint64_t at = offset; at < size; ++at) {
    const Value byte = dag_.cast(Op::ZExt, loadAt(from, at, i8), dag_.word);
    word = dag_.binary(Op::Or, word, dag_.binary(Op::Shl, byte, (at - offset) * 8));
  }
  return word;
}

void Builder::passGroup(const Group& group, ir::ValueId argument, CallSite& site,
                        Values& inRegisters) {
  const VT partType = group.partType;
  const auto& registers = group.registers;
  const uint64_t stackOffset = group.stackOffset;
  site.arguments.append(registers);
  if (group.argument.isByValue()) {
    const Pointer from = pointerTo(argument, group.argument.byValueAlign, false);
    const uint64_t size = group.argument.byValueBytes;
    const uint64_t head = registers.size() * dag_.word.bytes();
    for (uint64_t at = 0; at < head; at += dag_.word.bytes())
      inRegisters.push_back(loadWordOf(from, at, size));
    if (head >= size) return;
    const Pointer rest{dag_.binary(Op::Add, from.address, head), from.memory.at(head, {})};
    return copyBytes(stackAt(Slot::Outgoing, stackOffset), rest,
                     dag_.constant(dag_.word, size - head), false);
  }
  const Values parts = cutForCall(group, all(argument));
  inRegisters.append(std::span(parts).first(registers.size()));
  for (size_t i = registers.size(); i < parts.size(); ++i) {
    storeAt(stackAt(Slot::Outgoing, stackOffset + (i - registers.size()) * group.stackStride), 0,
            parts[i]);
    function_.frame.align = std::max<uint64_t>(
        function_.frame.align, std::min(partType.bytes(), target_.info.maxVectorAlign));
  }
}

// Gives false, and changes nothing, if there is no instruction for this kind of callee.
bool Builder::setCallee(CallSite& site, Values& inRegisters, ir::ValueId callee,
                        const CallOpcodes& opcodes) {
  const ir::Value& value = source_[callee];
  const bool isDirect = value.op == ir::Op::Global && module_[value.global()].isFunction();
  const auto opcode = !isDirect                            ? opcodes.indirect
                      : function_.needsGot(value.global()) ? opcodes.viaGot
                                                           : opcodes.direct;
  if (!opcode) return false;
  site.opcode = *opcode;
  if (isDirect) {
    site.callee = machine::Operand(machine::Operand::Global, value.global().index);
  } else {
    site.arguments.push_back(target_.machine[*opcode].operand(0).fixed);
    inRegisters.push_back(get(callee));
  }
  return true;
}

bool Builder::isTailCall(ir::ValueId id, const Layout& arguments) const {
  const ir::ValueId next = source_[id].next;
  if (!source_[id].has(ir::kTailCall) || source_[next].op != ir::Op::Return ||
      arguments.end.stackBytes != 0 || structPointer_ || !dag_.options.optimizes() ||
      !dag_.options.allows("tail-calls"))
    return false;
  if (source_.operands(next).empty()) return true;
  // The callee must leave the result just where and how our own caller expects it.
  const ir::Signature& ours = module_[module_[function_.global].signature];
  const ir::Signature& theirs = module_[source_[id].signature()];
  const ir::Type& type = source_.typeOf(id);
  return source_.operand(next, 0) == id && ours.result.extension == theirs.result.extension &&
         (ours.isVariadic == theirs.isVariadic || type.isInteger() || type.isPointer());
}

// Returns the call node, whose chain becomes the current one.
Value Builder::emitCall(Op op, const CallSite& site, ResultTypes types, const Values& inRegisters) {
  types[site.results.size()] = kChain;
  Values operands{chain_};
  operands.append(inRegisters);
  dag_.calls.push_back(site);
  const Value node = dag_.node(op, types, operands, dag_.calls.size() - 1);
  chain_ = node.sibling(site.results.size());
  return node;
}

Values Builder::call(ir::ValueId id) {
  if (const ir::Intrinsic which = intrinsicOf(module_, source_, id); which != ir::Intrinsic::None)
    return intrinsic(id, which);
  const Convention& convention = target_.convention;
  const ir::Signature& signature = module_[source_[id].signature()];
  const Layout arguments = layOut(signature, false);
  function_.frame.outgoingBytes = std::max(function_.frame.outgoingBytes, arguments.end.stackBytes);
  CallSite site;
  Values inRegisters;
  for (const Group& group : arguments.groups)
    passGroup(group, source_.operand(id, group.parameter + 1), site, inRegisters);

  const ir::ValueId callee = source_.operand(id, 0);
  if (isTailCall(id, arguments) && setCallee(site, inRegisters, callee, convention.tailCall)) {
    emitCall(Op::TailCall, site, {}, inRegisters);
    return {};
  }
  const bool hasPad = source_[id].has(ir::kHasLandingPad);
  if (!setCallee(site, inRegisters, callee,
                 hasPad ? convention.callWithLandingPad : convention.call))
    refuse("a call with a landing pad");
  const Layout results = layOut(signature, true);
  ResultTypes types;
  for (const Group& group : results.groups) {
    if (site.results.size() + group.registers.size() + hasPad >= types.size())
      refuse("a result in so many registers");
    std::fill_n(types.begin() + site.results.size(), group.registers.size(), group.partType);
    site.results.append(group.registers);
  }
  if (hasPad) {
    types[site.results.size()] = dag_.word;
    site.results.push_back(convention.exception);
  }
  const Value node = emitCall(Op::Call, site, types, inRegisters);
  if (hasPad) exception_ = node.sibling(site.results.size() - 1);

  Values leaves;
  unsigned next = 0;
  for (const Group& group : results.groups) {
    Values parts;
    while (parts.size() < group.registers.size()) parts.push_back(node.sibling(next++));
    joinFromCall(group, parts, leaves);
  }
  return leaves;
}

void Builder::callRoutine(std::string_view name, const Values& words) {
  Values parts;
  const CallSite site = libcallSite(dag_, name, words, parts);
  emitCall(Op::Call, site, {}, parts);
}

Value Builder::returnFrom(ir::ValueId id) {
  CallSite site{.opcode = target_.convention.ret};
  Values inRegisters;
  if (structPointer_) {
    site.arguments.push_back(target_.convention.structPointerResult);
    inRegisters.push_back(dag_.make(Op::Register, dag_.word, {}, structPointer_.id));
  } else if (!source_.operands(id).empty()) {
    for (const Group& group : layOut(module_[module_[function_.global].signature], true).groups)
      passGroup(group, source_.operand(id, 0), site, inRegisters);
  }
  return emitCall(Op::Return, site, {}, inRegisters);
}

}  // namespace dagcc::dag
