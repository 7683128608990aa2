// Decodes calls: of functions, of intrinsics, and of empty `asm` statements.
#include "ir/abi_classifier.h"
#include "run/interpreter/decoder.h"

namespace dagcc::interpreter {

using ir::Intrinsic, ir::Op;

void Decoder::addParameter(const ir::Parameter& parameter, std::vector<ScalarType>& types) {
  if (parameter.byValue)
    return types.push_back(
        {ScalarType::None, static_cast<unsigned>(module_.types[parameter.byValue].size)});
  for (const Leaf& leaf : image_.leavesOf(parameter.type)) types.push_back(leaf.type);
}

Prototype Decoder::prototypeOf(const ir::Signature& signature) {
  Prototype prototype{.isVariadic = signature.isVariadic};
  for (size_t i = 0; i < signature.namedCount; ++i)
    addParameter(signature.parameters[i], prototype.parameters);
  addParameter(signature.result, prototype.results);
  return prototype;
}

// They lie where the code for `va_arg` looks for arguments on the stack.
void Decoder::layOutUnnamed(const ir::Signature& signature, CallSite& site) {
  const uint64_t word = machine_.memory.wordBytes;
  const bool hasCursor = module_.target.vaList != ir::VaListStyle::BaseAndOffset;
  Declaration area{"the list of variable arguments", loc_};
  uint64_t& end = site.unnamedBytes;
  for (const ir::Parameter& parameter :
       std::span(signature.parameters).subspan(signature.namedCount)) {
    const ir::VariadicSlot room = variadicSlotOf(module_, parameter);
    if (hasCursor && room.align > word) end = alignUp(end, 2 * word);
    std::vector<Leaf> leaves = image_.leavesOf(parameter.type);
    if (parameter.byValue)
      leaves[0].type = {ScalarType::None,
                        static_cast<unsigned>(module_.types[parameter.byValue].size)};
    const bool takesWordEach = !hasCursor && room.bytes == leaves.size() * word;
    for (size_t i = 0; i < leaves.size(); ++i)
      area.arguments.push_back(
          {end + (takesWordEach ? i * word : leaves[i].offset), leaves[i].type, leaves[i].bits});
    end += room.bytes;
  }
  site.unnamed = machine_.objects.keep(std::move(area));
}

void Decoder::call(ValueId id) {
  if (function_[function_.operand(id, 0)].op == Op::InlineAsm) return inlineAsm(id);
  if (const Intrinsic which = intrinsicOf(module_, function_, id); which != Intrinsic::None)
    return isAtomic(which) ? atomic(id, which) : intrinsic(id, which);

  const ir::Signature& signature = module_[function_[id].signature()];
  CallSite& site = code_.calls.emplace_back(
      CallSite{.prototype = prototypeOf(signature), .isResultUsed = !function_.isUnused(id)});
  for (unsigned i = 0; i < signature.parameters.size(); ++i) {
    addParameter(signature.parameters[i], site.types);
    for (Slot slot = operand(id, i + 1); site.arguments.size() < site.types.size();)
      site.arguments.push_back(slot++);
  }
  if (signature.isVariadic) layOutUnnamed(signature, site);
  const Slot callee = operand(id, 0);
  emit({.execute = steps::call, .result = slotOf(id), .a = callee, .call = &site, .op = Op::Call});
}

// An empty one leaves each output as its tied input, or else undefined.
void Decoder::inlineAsm(ValueId id) {
  const ir::InlineAsm& statement = module_[function_[function_.operand(id, 0)].inlineAsm()];
  if (!statement.isEmpty()) return refuse("inline assembly");
  emitCopies(slotOf(id), undefined(leavesOf(id), kNoObject), leavesOf(id).size());
  const ir::Type& results = function_.typeOf(id);
  std::vector<Slot> outputs;
  Slot next = slotOf(id);
  unsigned result = 0, argument = 1;
  for (const ir::AsmConstraint& constraint : ir::parseConstraints(statement.constraints)) {
    if (constraint.kind == ir::AsmConstraint::Output) outputs.push_back(next);
    if (constraint.isResult() && results.kind == ir::TypeKind::Struct)
      next += image_.leavesOf(results.member(result++)).size();
    if (constraint.tiedTo)
      emitCopies(outputs[*constraint.tiedTo], operand(id, argument),
                 leavesOf(function_.operand(id, argument)).size());
    if (constraint.isArgument()) ++argument;
  }
}

// No other thread runs in between, so these are plain loads and stores.
void Decoder::atomic(ValueId id, Intrinsic which) {
  if (which == Intrinsic::Fence) return;
  const ValueId address = function_.operand(id, 1);
  const std::vector<Leaf>& leaves =
      leavesOf(which == Intrinsic::AtomicLoad ? id : function_.operand(id, 2));
  const uint64_t size = leaves[0].type.bytes;
  if (which == Intrinsic::AtomicLoad) return load(id, address, size);
  const Slot given = operand(id, 2);
  if (which == Intrinsic::AtomicStore) return store(given, leaves, address, size);

  const auto bits = static_cast<uint8_t>(leaves[0].bits);
  const auto apply = [&](Handler handler, Op op, Slot a, Slot b, Slot c = kConstantSlot) {
    return emit({.execute = handler,
                 .result = temporary(),
                 .a = a,
                 .b = b,
                 .c = c,
                 .op = op,
                 .predicate = ir::Predicate::Eq,
                 .bits = bits,
                 .resultBits = op == Op::ICmp ? uint8_t{1} : bits})
        .result;
  };
  const auto compute = [&](Op op, Slot a, Slot b) { return apply(steps::computing(op), op, a, b); };
  const Slot base = slotOf(address), old = slotOf(id);
  const bool isBlock = !machine_.followsC();
  emit({.execute = isBlock ? steps::loadFromBlock : steps::loading(bits),
        .result = old,
        .a = base,
        .scale = size,
        .resultBits = bits,
        .flags = ir::kVolatile});
  Slot stored = given;
  if (which == Intrinsic::CompareExchange) {
    // A struct's padding takes part, so the comparison is not held to be undefined.
    emitCopies(old + 1,
               apply(steps::freeze, Op::Freeze, compute(Op::ICmp, old, given), kConstantSlot), 1);
    stored = apply(steps::select, Op::Select, old + 1, operand(id, 3), old);
  } else if (const auto update =
                 static_cast<ir::Update>(function_[function_.operand(id, 3)].payload);
             update != ir::Update::Exchange) {
    constexpr Op kOperations[] = {Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::And};
    stored = compute(kOperations[static_cast<size_t>(update)], old, given);
    if (update == ir::Update::Nand)
      stored = compute(Op::Xor, stored, constant(Value::of(lowBits(bits))));
  }
  emit({.execute = isBlock ? steps::storeToBlock : steps::storing(bits),
        .a = base,
        .b = stored,
        .scale = size,
        .bits = bits});
}

void Decoder::intrinsic(ValueId id, Intrinsic which) {
  const auto withArguments = [&](Handler handler) -> Step& {
    Step step{.execute = handler,
              .op = Op::Call,
              .bits = static_cast<uint8_t>(function_.typeOf(id).bits)};
    for (unsigned i = 1; i < function_[id].operandCount; ++i)
      *std::array{&step.a, &step.b, &step.c}[i - 1] = operand(id, i);
    step.result = slotOf(id);
    return emit(step);
  };
  const auto give = [&](uint64_t bits) {
    emitCopies(slotOf(id), constant(Value::of(truncateTo(bits, function_.typeOf(id).bits))), 1);
  };
  const auto known = [&](unsigned i) { return function_[function_.operand(id, i)].payload; };
  switch (which) {
    // These answers say that nothing is known, which is always allowed.
    case Intrinsic::IsConstant:
    case Intrinsic::LandingPad: return give(0);
    case Intrinsic::ObjectSize:
    case Intrinsic::SubobjectSize: return give(known(2) != 0 ? 0 : UINT64_MAX);
    case Intrinsic::Prefetch: return;
    case Intrinsic::StackProtector:
      return store(operand(id, 1), leavesOf(function_.operand(id, 1)), function_.operand(id, 2), 1);
    case Intrinsic::FrameAddress: withArguments(steps::saveStack); return;
    case Intrinsic::MultiplyHigh: withArguments(steps::multiplyHigh); return;
    case Intrinsic::SetJump: withArguments(steps::setJump); return;
    case Intrinsic::LongJump: withArguments(steps::longJump); return;
    case Intrinsic::Widen: withArguments(steps::widen); return;
    case Intrinsic::CheckIndex: withArguments(steps::checkIndex); return;
    case Intrinsic::SetConstant:
      if (uninitialized_[function_.operand(id, 1)] == kNoSlot) withArguments(steps::setConstant);
      return;
    case Intrinsic::Narrow: {
      Step& step = withArguments(steps::narrow);
      step.immediate = known(2) * known(3);
      step.declaration = machine_.objects.keep(
          {fmt::format("'{}'", module_.names[function_[id].name]), {}, known(3)});
      return;
    }
    case Intrinsic::ReturnAddress: return refuse("__builtin_return_address");
    case Intrinsic::ThreadPointer: return refuse("__builtin_thread_pointer");
    case Intrinsic::TargetOperation:
      return refuse(fmt::format("the vector operation '{}'",
                                module_.nameOf(function_[function_.operand(id, 0)].global())));
    default: return refuse("__builtin_va_arg_pack before it is inlined");
  }
}

}  // namespace dagcc::interpreter
