// Decodes the instructions that compute values and access memory.
#include "run/interpreter/decoder.h"

namespace dagcc::interpreter {

using ir::Op;

void Decoder::instruction(ValueId id) {
  const ir::Value& value = function_[id];
  const auto withOperands = [&](Handler handler, uint64_t immediate = 0) {
    Step step{.execute = handler,
              .immediate = immediate,
              .op = value.op,
              .resultBits = static_cast<uint8_t>(function_.typeOf(id).bits)};
    for (unsigned i = 0; i < value.operandCount; ++i)
      *std::array{&step.a, &step.b, &step.c}[i] = operand(id, i);
    step.result = slotOf(id);
    emit(step);
  };
  const auto lanes = [&] { return function_.typeOf(function_.operand(id, 0)).count; };
  switch (value.op) {
    case Op::Phi:
    case Op::ScopeDecl: return;
    case Op::Select: return lanewise(id, steps::select);
    case Op::Freeze: return lanewise(id, steps::freeze);
    case Op::Bitcast: return bitcast(id);
    case Op::ExtractElement: return withOperands(steps::extractElement, lanes());
    case Op::InsertElement: return withOperands(steps::insertElement, lanes());
    case Op::Slide: return withOperands(steps::slide, lanes());
    case Op::Shuffle: return shuffle(id);
    case Op::ExtractValue:
    case Op::InsertValue: return member(id);
    case Op::Alloca: return allocate(id);
    case Op::Load: return load(id, function_.operand(id, 0), value.align());
    case Op::Store:
      return store(operand(id, 0), leavesOf(function_.operand(id, 0)), function_.operand(id, 1),
                   value.align());
    case Op::Gep:
    case Op::PtrAdd: return address(id);
    case Op::Call: return call(id);
    case Op::MemCopy:
    case Op::MemMove: return withOperands(steps::copyBlock);
    case Op::MemSet: return withOperands(steps::setBlock);
    case Op::VaStart: return withOperands(steps::startVariadic);
    case Op::StackSave: return withOperands(steps::saveStack);
    case Op::StackRestore: return withOperands(steps::restoreStack);
    case Op::LifetimeStart:
    case Op::LifetimeEnd: return lifetimeMarker(id);
    case Op::Trap: return withOperands(steps::trap);
    default: return lanewise(id, steps::computing(value.op));
  }
}

// A scalar operand, such as the condition of a select of vectors, serves every lane.
void Decoder::lanewise(ValueId id, Handler handler) {
  const ir::Value& value = function_[id];
  std::array<Slot, 3> operands{kConstantSlot, kConstantSlot, kConstantSlot}, strides{};
  for (unsigned i = 0; i < value.operandCount; ++i) {
    operands[i] = operand(id, i);
    strides[i] = leavesOf(function_.operand(id, i)).size() > 1 ? 1 : 0;
  }
  const std::vector<Leaf>& leaves = leavesOf(id);
  for (Slot i = 0; i < leaves.size(); ++i) {
    emit({.execute = handler,
          .result = slotOf(id) + i,
          .a = operands[0] + strides[0] * i,
          .b = operands[1] + strides[1] * i,
          .c = operands[2] + strides[2] * i,
          .op = value.op,
          .predicate = value.predicate,
          .bits = static_cast<uint8_t>(function_.typeOf(function_.operand(id, 0)).bits),
          .resultBits = static_cast<uint8_t>(leaves[i].bits),
          .flags = value.flags});
  }
}

void Decoder::bitcast(ValueId id) {
  const std::vector<Leaf>& from = leavesOf(function_.operand(id, 0));
  const Slot source = operand(id, 0);
  if (from.size() == leavesOf(id).size()) return emitCopies(slotOf(id), source, from.size());
  emit({.execute = steps::repack,
        .result = slotOf(id),
        .a = source,
        .immediate = from.size(),
        .bits = static_cast<uint8_t>(from[0].bits),
        .resultBits = static_cast<uint8_t>(leavesOf(id)[0].bits)});
}

void Decoder::shuffle(ValueId id) {
  const uint64_t lanes = function_.typeOf(function_.operand(id, 0)).count;
  const Slot first = operand(id, 0), second = operand(id, 1),
             mask = operand(id, 2) & ~kConstantSlot;
  for (Slot i = 0; i < leavesOf(id).size(); ++i) {
    const Value choice = code_.constants[mask + i];
    const Slot from = choice.undefined != 0 ? undefined({leavesOf(id)[0]}, kNoObject)
                      : choice.bits < lanes ? first + choice.bits
                                            : second + choice.bits - lanes;
    emitCopies(slotOf(id) + i, from, 1);
  }
}

void Decoder::member(ValueId id) {
  const ir::Value& value = function_[id];
  const ir::Type& aggregate = function_.typeOf(function_.operand(id, 0));
  Slot before = 0;
  for (uint64_t i = 0; i < value.payload; ++i)
    before += image_.leavesOf(aggregate.member(i)).size();
  const size_t count = image_.leavesOf(aggregate.member(value.payload)).size();
  if (value.op == Op::ExtractValue) return emitCopies(slotOf(id), operand(id, 0) + before, count);
  emitCopies(slotOf(id), operand(id, 0), leavesOf(id).size());
  emitCopies(slotOf(id) + before, operand(id, 1), count);
}

const Declaration* Decoder::declarationOf(ValueId id, ir::TypeId type, bool isArray) {
  const ir::Value& value = function_[id];
  const std::string what = value.name ? fmt::format("'{}'", module_.names[value.name])
                           : isArray  ? "the memory from alloca"
                                      : "the unnamed object";
  Declaration declaration = image_.describe(what, value.loc, type);
  if (isArray) declaration.elementBytes = module_.types[type].size;
  return machine_.objects.keep(std::move(declaration));
}

void Decoder::allocate(ValueId id) {
  const ir::Value& value = function_[id];
  if (uninitialized_[id] != kNoSlot) return emitCopies(slotOf(id), uninitialized_[id], 1);
  const bool isArray = value.operandCount != 0;
  const Slot count = isArray ? operand(id, 0) : constant(Value::of(1));
  emit({.execute = steps::allocate,
        .result = slotOf(id),
        .a = count,
        .immediate = module_.types[value.typeArgument()].size,
        .declaration = declarationOf(id, value.typeArgument(), isArray),
        .bits = value.alignLog2});
}

// Looks only a little way ahead.
bool Decoder::isUsedBeforeNextStore(ValueId load, ValueId variable) const {
  constexpr int kWindow = 16;
  int64_t uses = function_.useCount(load);
  ValueId next = function_[load].next;
  for (int i = 0; i < kWindow && next && uses > 0; ++i, next = function_[next].next) {
    uses -= std::ranges::count(function_.operands(next), load);
    if (function_[next].op != Op::Load &&
        std::ranges::count(function_.operands(next), variable) != 0)
      break;
  }
  return uses == 0;
}

void Decoder::load(ValueId id, ValueId address, uint64_t align) {
  if (uninitialized_[address] != kNoSlot) {
    // Its users can then read the variable itself.
    if (slots_[id] == kNoSlot && isUsedBeforeNextStore(id, address))
      slots_[id] = slotOf(address);
    else
      emitCopies(slotOf(id), slotOf(address), 1);
    return;
  }
  if (function_.typeOf(id).isVector() && function_.typeOf(id).bits % 8 != 0)
    return refuse("a load of a vector of bits");
  const Slot base = slotOf(address);
  Slot result = slotOf(id);
  // A realigned vector, or the word around a narrow atomic object.
  const ir::Type& type = function_.typeOf(id);
  const bool isBlock = !machine_.followsC() && align >= type.size &&
                       type.size == type.accessSize() && type.bits >= 8 &&
                       (type.isVector() || function_[id].has(ir::kVolatile));
  for (const Leaf& leaf : leavesOf(id)) {
    emit({.execute = isBlock ? steps::loadFromBlock : steps::loading(leaf.bits),
          .result = result++,
          .a = base,
          .immediate = leaf.offset,
          .scale = isBlock ? type.size : alignmentAt(align, leaf.offset),
          .resultBits = static_cast<uint8_t>(leaf.bits),
          .flags = function_[id].flags});
  }
}

void Decoder::store(Slot value, const std::vector<Leaf>& leaves, ValueId address, uint64_t align) {
  if (uninitialized_[address] != kNoSlot) return emitCopies(slotOf(address), value, 1);
  if (leaves.size() > 1 && leaves[0].bits % 8 != 0) return refuse("a store of a vector of bits");
  const Slot base = slotOf(address);
  for (const Leaf& leaf : leaves) {
    emit({.execute = steps::storing(leaf.bits),
          .a = base,
          .b = value++,
          .immediate = leaf.offset,
          .scale = alignmentAt(align, leaf.offset),
          .bits = static_cast<uint8_t>(leaf.bits)});
  }
}

// `longjmp` may come back into a block that has ended, and so pass over its start.
void Decoder::lifetimeMarker(ValueId id) {
  const ValueId object = function_.operand(id, 0);
  const bool starts = function_[id].op == Op::LifetimeStart;
  if (function_[object].op != Op::Alloca || (!starts && callsSetJump_)) return;
  if (uninitialized_[object] == kNoSlot) {
    emit({.execute = starts ? steps::startLifetime : steps::endLifetime, .a = slotOf(object)});
  } else if (starts) {
    allocate(object);
  }
}

// One step for each index that is not a constant.
void Decoder::address(ValueId id) {
  const ir::Value& value = function_[id];
  const ir::Types& types = module_.types;
  Step step{.execute = steps::offset,
            .a = operand(id, 0),
            .bits = 64,
            .resultBits = static_cast<uint8_t>(types[ir::kPtr].bits)};
  step.result = slotOf(id);
  ir::TypeId type = value.op == Op::Gep ? value.typeArgument() : ir::kI8;
  for (unsigned i = 1; i < value.operandCount; ++i) {
    const ValueId index = function_.operand(id, i);
    const std::optional<uint64_t> known = function_.constantBits(index);
    if (i > 1 && types[type].kind == ir::TypeKind::Struct) {
      step.immediate += types.memberOffset(type, known.value_or(0));
      type = types[type].member(known.value_or(0));
      continue;
    }
    if (i > 1) type = types[type].element;
    if (known) {
      step.immediate += signExtend(*known, function_.typeOf(index).bits) * types[type].size;
      continue;
    }
    if (step.b != kConstantSlot) {
      step.a = emit(step).result;
      step.immediate = 0;
    }
    step.b = slotOf(index);
    step.bits = function_.typeOf(index).bits;
    step.scale = types[type].size;
  }
  // C forbids even forming such a pointer, but programs do it, and only an access is reported.
  if (value.has(ir::kInBounds) && !machine_.followsC()) step.execute = steps::offsetInBounds;
  emit(step);
}

}  // namespace dagcc::interpreter
