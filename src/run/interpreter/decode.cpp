// Gives each value its slots, and decodes the control flow.
#include <algorithm>

#include "run/interpreter/decoder.h"

namespace dagcc::interpreter {

using ir::Op;

namespace {

bool hasLifetime(const ir::Function& function, ir::ValueId alloca) {
  for (const ir::Use use : function.uses(alloca)) {
    if (function[use.user].op == Op::LifetimeStart) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Code> decode(Machine& machine, ir::GlobalId function) {
  auto code = std::make_unique<Code>();
  code->function = function;
  Decoder(machine, *code).run();
  return code;
}

Decoder::Decoder(Machine& machine, Code& code)
    : machine_(machine),
      image_(machine.image),
      module_(machine.module),
      function_(*module_[code.function].body),
      code_(code),
      slots_(function_.valueCount(), kNoSlot),
      uninitialized_(function_.valueCount(), kNoSlot),
      blockStarts_(function_.blockCount()) {}

void Decoder::run() {
  constant(Value::of(0));
  code_.prototype = prototypeOf(module_[module_[code_.function].signature]);
  callsSetJump_ = std::ranges::any_of(function_.globalAddresses(), [&](ValueId id) {
    return !function_.isUnused(id) && module_[function_[id].global()].has(ir::kReturnsTwice);
  });
  assignSlots();
  const Slot firstTemporary = nextTemporary_;
  for (const ir::BlockId block : function_.blocks()) {
    // Blocks share the slots of their temporaries, unless `longjmp` can come back into one.
    if (!callsSetJump_) nextTemporary_ = firstTemporary;
    decodeBlock(block);
  }
  resolveEdges();
}

Slot Decoder::constant(Value value) {
  code_.constants.push_back(value);
  return kConstantSlot | (code_.constants.size() - 1);
}

Slot Decoder::undefined(const std::vector<Leaf>& leaves, ObjectId origin) {
  const Slot first = kConstantSlot | code_.constants.size();
  for (const Leaf& leaf : leaves) constant({0, lowBits(leaf.bits), origin});
  return leaves.empty() ? kConstantSlot : first;
}

Slot Decoder::temporary(size_t count) {
  nextTemporary_ += count;
  code_.slotCount = std::max(code_.slotCount, nextTemporary_ + 1);
  return nextTemporary_ - count;
}

Slot Decoder::slotOf(ValueId id) {
  if (slots_[id] != kNoSlot) return slots_[id];
  const ir::Value& value = function_[id];
  const Slot first = kConstantSlot | code_.constants.size();
  switch (value.op) {
    case Op::Constant:
      for (size_t i = 0; i < std::max<size_t>(leavesOf(id).size(), 1); ++i)
        constant(Value::of(value.payload));
      return slots_[id] = first;
    case Op::ConstantVector:
      for (const ValueId lane : function_.operands(id))
        constant({function_[lane].payload,
                  function_[lane].op == Op::Undef ? lowBits(function_.typeOf(lane).bits) : 0,
                  kNoObject});
      return slots_[id] = first;
    case Op::Undef: return slots_[id] = undefined(leavesOf(id), kNoObject);
    case Op::SizeOf:
      return slots_[id] = constant(Value::of(module_.types[value.typeArgument()].size));
    case Op::Global:
      if (!module_[value.global()].isThreadLocal())
        return slots_[id] = constant(Value::of(image_.addressOf(value.global())));
      return emit(
                 {.execute = steps::threadLocal, .result = temporary(), .immediate = value.payload})
          .result;
    default: return slots_[id] = temporary(leavesOf(id).size());
  }
}

Step& Decoder::emit(Step step) {
  step.loc = loc_;
  return code_.steps.emplace_back(step);
}

void Decoder::emitCopies(Slot to, Slot from, size_t count) {
  for (Slot i = 0; i < count; ++i) emit({.execute = steps::copy, .result = to + i, .a = from + i});
}

// A program is refused only if it gets there.
void Decoder::refuse(std::string what) {
  emit({.execute = steps::refuse, .declaration = machine_.objects.keep({std::move(what)})});
}

// No pointer to such a variable exists, so it needs no object and no checks.
bool Decoder::isRegisterVariable(ValueId alloca) const {
  const ir::Value& value = function_[alloca];
  if (value.op != Op::Alloca || value.operandCount != 0 ||
      module_.types[value.typeArgument()].memberCount() != 0)
    return false;
  for (const auto [user, position] : function_.uses(alloca)) {
    const Op op = function_[user].op;
    const bool isWhole = (op == Op::Load && function_[user].type == value.typeArgument()) ||
                         (op == Op::Store && position == 1 &&
                          function_[function_.operand(user, 0)].type == value.typeArgument());
    if (!isWhole && !ir::isLifetimeMarker(op) &&
        intrinsicOf(module_, function_, user) != ir::Intrinsic::SetConstant)
      return false;
  }
  return true;
}

// A value that is used only in its own block is a temporary, and gets its slots later.
void Decoder::assignSlots() {
  const ir::Signature& signature = module_[module_[code_.function].signature];
  for (const ValueId id : function_.arguments()) {
    const ir::TypeId copied = signature.parameters[function_[id].payload].byValue;
    const Slot slot = slotOf(id);
    if (copied) code_.copiedParameters.emplace_back(slot, declarationOf(id, copied));
  }
  code_.frameBytes = 2 * uint64_t{machine_.memory.wordBytes};
  uint64_t largest = 0;
  for (const ValueId id : function_.instructions(function_.entry())) {
    if (function_[id].op == Op::Alloca && hasLifetime(function_, id)) {
      const uint64_t size = module_.types[function_[id].typeArgument()].size;
      code_.sharedBytes += std::min(size, std::exchange(largest, std::max(largest, size)));
    }
    if (!isRegisterVariable(id)) continue;
    const ir::TypeId type = function_[id].typeArgument();
    slotOf(id);
    uninitialized_[id] = undefined(
        image_.leavesOf(type),
        machine_.objects.add({.kind = Object::Register, .declaration = declarationOf(id, type)}));
    code_.frameBytes += module_.types[type].size;
  }
  code_.variablesEnd = temporary(0);
  for (const ir::BlockId block : function_.blocks()) {
    for (const ValueId id : function_.instructions(block)) {
      bool isShared = function_[id].op == Op::Phi;
      for (const ir::Use use : function_.uses(id))
        isShared |= function_[use.user].block != block || function_[use.user].op == Op::Phi;
      if (isShared) slotOf(id);
    }
  }
}

void Decoder::decodeBlock(ir::BlockId block) {
  blockStarts_[block] = code_.steps.size();
  loc_ = function_[function_[block].first].loc;
  emit({.execute = steps::enterBlock});
  for (const ValueId id : function_.instructions(block)) {
    ++code_.steps[blockStarts_[block]].immediate;
    if (function_[id].loc) loc_ = function_[id].loc;
    ir::is(function_[id].op, ir::kTerminator) ? terminator(id) : instruction(id);
  }
}

void Decoder::terminator(ValueId id) {
  const ir::Value& value = function_[id];
  Step step{.execute = steps::jump,
            .a = value.operandCount != 0 ? operand(id, 0) : kConstantSlot,
            .op = value.op};
  if (value.op == Op::Branch) step.execute = steps::branch;
  if (value.op == Op::Unreachable) step.execute = steps::unreachable;
  if (value.op == Op::Return) {
    step.execute = steps::leave;
    step.immediate = code_.prototype.results.size();
    if (step.immediate != 0 && function_[function_.operand(id, 0)].op == Op::Undef &&
        machine_.followsC())
      step.a = undefined(leavesOf(function_.operand(id, 0)),
                         machine_.objects.add({.kind = Object::NoResult,
                                               .declaration = machine_.objects.keep(
                                                   {image_.nameOf(code_.function), loc_})}));
  }
  const unsigned successors = function_[value.block].succs.size();
  for (unsigned i = 0; i < successors; ++i) edges_.push_back({code_.steps.size(), value.block, i});
  if (value.op == Op::Switch || value.op == Op::IndirectBranch) {
    step.execute = steps::switchOn;
    std::vector<Case>& cases = code_.switches.emplace_back(value.operandCount - 1);
    for (unsigned i = 0; i < cases.size(); ++i) {
      cases[i].value = code_.constants[operand(id, i + 1) & ~kConstantSlot].bits;
      edges_[edges_.size() - cases.size() + i].inTable = &cases[i].distance;
    }
    step.cases = &cases;
  }
  emit(step);
}

// Returns the step at which the edge begins. Phis all take their values at once, so those go
// through temporaries.
size_t Decoder::placeEdge(ir::BlockId from, ir::BlockId to) {
  if (function_[function_[to].first].op != Op::Phi) return blockStarts_[to];
  const size_t start = code_.steps.size();
  const Slot firstTemporary = nextTemporary_;
  std::vector<std::pair<ValueId, Slot>> held;
  for (const ValueId phi : function_.phis(to)) {
    const ValueId incoming = function_.incoming(phi, from);
    const bool isOverwritten = function_[incoming].op == Op::Phi && function_[incoming].block == to;
    held.emplace_back(phi, isOverwritten ? temporary(leavesOf(phi).size()) : slotOf(incoming));
    if (isOverwritten) emitCopies(held.back().second, slotOf(incoming), leavesOf(phi).size());
  }
  for (const auto& [phi, slot] : held) emitCopies(slotOf(phi), slot, leavesOf(phi).size());
  emit({.execute = steps::jump,
        .distances = {static_cast<int32_t>(blockStarts_[to] - code_.steps.size())}});
  nextTemporary_ = firstTemporary;
  return start;
}

void Decoder::resolveEdges() {
  for (const auto& [index, from, successor, inTable] : edges_) {
    const auto distance =
        static_cast<int32_t>(placeEdge(from, function_[from].succs[successor]) - index);
    Step& step = code_.steps[index];
    if (inTable) {
      *inTable = distance;
    } else if (step.op == Op::Switch) {
      step.immediate = distance;
    } else {
      step.distances =
          successor == 0 ? std::array{distance, 0} : std::array{step.distances[0], distance};
    }
  }
  for (std::vector<Case>& cases : code_.switches) std::ranges::sort(cases, {}, &Case::value);
}

}  // namespace dagcc::interpreter
