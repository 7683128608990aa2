// The intrinsics of ir/intrinsic.h, thread-local addresses and computed gotos. Most are one
// instruction that the target names in its SpecialInstrs, so there is nothing to select.

#include "dag/build/builder.h"
#include "dag/parts.h"

namespace dagcc::dag {
namespace {

using ir::Intrinsic;
using ir::TlsModel;
using machine::Operand;
using machine::Reg;

// The fastest that is sure to work, unless the program promises more.
TlsModel modelFor(const ir::Module& module, const ir::Global& variable) {
  const bool isOurs = variable.isDefined() && variable.linkage != ir::Linkage::Weak;
  if (!module.target.options.sharedLibrary)
    return std::max(variable.tlsModel, isOurs ? TlsModel::LocalExec : TlsModel::InitialExec);
  const bool staysOurs =
      variable.isLocal() || (isOurs && variable.visibility == ir::Visibility::Hidden);
  return std::max(variable.tlsModel, staysOurs ? TlsModel::LocalDynamic : TlsModel::GeneralDynamic);
}

}  // namespace

machine::Opcode Builder::need(std::optional<machine::Opcode> opcode,
                              std::string_view feature) const {
  if (!opcode) refuse(feature);
  return *opcode;
}

Values Builder::runSite(InstructionSite site, const Values& inputs, Value& chain,
                        std::span<const std::pair<Reg, VT>> results) {
  Values operands{chain};
  operands.append(inputs);
  dag_.instructions.push_back(std::move(site));
  chain = dag_.node(Op::Instruction, {kChain}, operands, dag_.instructions.size() - 1);
  Values values;
  for (const auto& [reg, type] : results)
    values.push_back(dag_.make(Op::ReadRegister, type, {chain}, reg.id));
  return values;
}

// Its operands are words: defs, then `inputs`, then as many of `literals` as it has room for.
Values Builder::runInstr(machine::Opcode opcode, Value& chain, const Values& inputs,
                         std::initializer_list<Operand> literals, unsigned resultCount) {
  InstructionSite site{opcode};
  std::vector<std::pair<Reg, VT>> results;
  const Operand* literal = literals.begin();
  for (const machine::OperandSpec& spec : target_.machine[opcode].operands) {
    InstructionSite::Slot& slot = site.slots.emplace_back();
    slot.operand = spec.takesRegister() ? Operand(spec.fixed) : *literal++;
    if (!spec.isDef()) continue;
    const Reg result = function_.newRegister(target_.classOf(dag_.word));
    spec.fixed ? void(slot.result = result) : slot.operand.setReg(result);
    slot.operand.isDef = true;
    if (spec.fixed && !inputs.empty()) site.earlyClobbers.push_back(spec.fixed);
    if (results.size() < resultCount) results.emplace_back(result, dag_.word);
  }
  return runSite(std::move(site), inputs, chain, results);
}

Value Builder::threadLocalAddress(ir::GlobalId variable) {
  const SpecialInstrs& special = target_.special;
  const auto compute = [&](std::optional<machine::Opcode> opcode) {
    Value chain = dag_.privateChain();
    return runInstr(need(opcode, "a thread-local variable"), chain, {},
                    {Operand(Operand::Global, variable.index)}, 1)[0];
  };
  const TlsModel model = modelFor(module_, module_[variable]);
  if (model == TlsModel::GeneralDynamic ||
      (model == TlsModel::LocalDynamic && !special.localDynamic))
    return compute(special.generalDynamic);
  if (model == TlsModel::LocalDynamic) {
    if (!threadLocalBlock_) threadLocalBlock_ = compute(special.localDynamic);
    return dag_.binary(Op::Add, threadLocalBlock_, compute(special.offsetInModule));
  }
  const auto opcode = model == TlsModel::LocalExec ? special.localExec : special.initialExec;
  if (special.addsThreadPointer) return compute(opcode);
  const Value thread = compute(special.threadPointer);
  return dag_.binary(Op::Add, thread, compute(opcode));
}

// The pass atomic-expand has left only relaxed operations that the target has.
Values Builder::atomic(ir::ValueId id, Intrinsic which) {
  const VT type = leavesOf(id)[0].type;
  const bool updates = which == Intrinsic::AtomicUpdate;
  const auto update =
      static_cast<ir::Update>(updates ? source_[source_.operand(id, 3)].payload : 0);
  const auto row = std::ranges::find_if(target_.special.atomics, [&](const AtomicInstr& each) {
    return each.operation == which && (each.sizes & type.bytes()) != 0 &&
           each.isExchange == (update == ir::Update::Exchange);
  });
  if (row == target_.special.atomics.end()) refuse("an atomic operation");
  Values inputs{operand(id, 1)};
  const unsigned valueCount = which == Intrinsic::AtomicLoad ? 0 : updates ? 1 : 2;
  for (unsigned i = 0; i < valueCount; ++i)
    splitIntoParts(dag_, operand(id, 2 + i), dag_.word, target_.extensionOf(type), inputs);
  const Values parts =
      runInstr(row->opcode, chain_, inputs, {int64_t{type.bytes()}, static_cast<int64_t>(update)},
               partCount(type, dag_.word));
  const Value old = joinParts(dag_, type, parts, target_.extensionOf(type));
  if (which != Intrinsic::CompareExchange) return {old};
  return {old, dag_.compare(i1, Predicate::Eq, old, operand(id, 2))};
}

void Builder::receiveReturnAddress() {
  if (intrinsicCalls(module_, source_, Intrinsic::ReturnAddress, Intrinsic::ReturnAddress).empty())
    return;
  if (!target_.special.returnAddress) refuse("'__builtin_return_address'");
  returnAddress_ = {
      static_cast<uint32_t>(dag_[receive(target_.special.returnAddress, dag_.word)].payload)};
}

void Builder::storeCanary(ir::ValueId id) {
  const Pointer slot = pointerTo(source_.operand(id, 2), dag_.word.bytes(), true);
  function_.frame.slots[known_[source_.operand(id, 2)].slot].layer = machine::Slot::Canary;
  storeAt(slot, 0, operand(id, 1));
}

Values Builder::targetOperation(ir::ValueId id) {
  Values arguments;
  for (const ir::ValueId argument : source_.operands(id).subspan(1))
    arguments.push_back(get(argument));
  SmallVector<VT> results;
  for (const Leaf& leaf : leavesOf(source_[id].type)) results.push_back(leaf.type);
  return target_.lowerOperation(dag_, module_.nameOf(source_[source_.operand(id, 0)].global()),
                                arguments, results, chain_);
}

Values Builder::intrinsic(ir::ValueId id, Intrinsic which) {
  const SpecialInstrs& special = target_.special;
  switch (which) {
    case Intrinsic::AtomicLoad:
    case Intrinsic::AtomicUpdate:
    case Intrinsic::CompareExchange: return atomic(id, which);
    case Intrinsic::Fence: return runInstr(need(special.fence, "an atomic operation"), chain_, {});
    case Intrinsic::ThreadPointer:
      return runInstr(need(special.threadPointer, "'__builtin_thread_pointer'"), chain_, {}, {}, 1);
    case Intrinsic::Prefetch:
      return special.prefetch ? runInstr(*special.prefetch, chain_, {operand(id, 1)}) : Values();
    case Intrinsic::SetJump: {
      const machine::Opcode opcode = need(special.setJump, "'__builtin_setjmp'");
      return {
          dag_.resize(runInstr(opcode, chain_, {operand(id, 1)}, {}, 1)[0], i32, Extension::None)};
    }
    case Intrinsic::LongJump:
      return runInstr(need(special.longJump, "'__builtin_longjmp'"), chain_, {operand(id, 1)});
    case Intrinsic::ReturnAddress:
      return {dag_.make(Op::Register, dag_.word, {}, returnAddress_.id)};
    case Intrinsic::FrameAddress:
      function_.frame.keepsFramePointer = true;
      return {dag_.make(Op::ReadRegister, dag_.word, {chain_}, target_.machine.framePointer.id)};
    case Intrinsic::MultiplyHigh: {
      const Value left = operand(id, 1);
      return {dag_.binary(Op::MulHighU, left, operand(id, 2))};
    }
    case Intrinsic::TargetOperation: return targetOperation(id);
    case Intrinsic::StackProtector: storeCanary(id); return {};
    // If the call has been optimized away, nothing was thrown.
    case Intrinsic::LandingPad:
      return {exception_ ? std::exchange(exception_, {}) : dag_.constant(dag_.word, 0)};
    case Intrinsic::ArgumentPack:
    case Intrinsic::ArgumentPackLength:
      refuse("'__builtin_va_arg_pack' in a function that is not inlined");
    default:
      fault("'{}' reached the back end", module_.nameOf(source_[source_.operand(id, 0)].global()));
  }
}

Value Builder::indirectBranch(ir::ValueId id) {
  need(target_.machine.indirectJump, "a computed goto");
  for (unsigned i = 0; const ir::BlockId target : source_[block_].succs)
    function_.labels.emplace_back(source_[source_.operand(id, ++i)].global(), blockOf_[target]);
  return dag_.make(Op::IndirectBranch, kChain, {chain_, operand(id, 0)});
}

}  // namespace dagcc::dag
