#include "ir/intrinsic.h"

#include "ir/builder.h"
#include "ir/module.h"
#include "support/text.h"

namespace dagcc::ir {
namespace {

using enum Intrinsic;

constexpr int kResult = -1;

struct Row {
  Intrinsic intrinsic;
  std::string_view name;  // After `llvm.`. LLVM lacks those that start with `dagcc.`.
  AttributeSet attributes = 0;
  // The result or the arguments whose types follow the name.
  std::initializer_list<int> overloadedOn;
};

constexpr Row kRows[] = {
    {None},
    {IsConstant, "is.constant", kReadsNothing, {0}},
    {ObjectSize, "objectsize", kReadsNothing, {kResult, 0}},
    {SubobjectSize, "dagcc.subobjectsize", kReadsNothing, {kResult, 0}},
    {ArgumentPack, "dagcc.va_arg_pack"},
    {ArgumentPackLength, "dagcc.va_arg_pack_len"},
    {ReturnAddress, "returnaddress"},
    {FrameAddress, "frameaddress", 0, {kResult}},
    {ThreadPointer, "thread.pointer", kReadsNothing},
    // It changes nothing, but must not be removed for that.
    {Prefetch, "prefetch", kReadsNothing | kMayLoop, {0}},
    {MultiplyHigh, "umul.fix", kReadsNothing, {0}},
    {StackProtector, "stackprotector"},
    {SetJump, "eh.sjlj.setjmp", kReturnsTwice},
    {LongJump, "eh.sjlj.longjmp", kNoReturn},
    {LandingPad, "dagcc.landingpad"},
    {Narrow, "dagcc.narrow"},
    {Widen, "dagcc.widen"},
    {CheckIndex, "dagcc.checkindex"},
    {SetConstant, "dagcc.setconstant"},
    {TargetOperation},
    {AtomicLoad, "dagcc.atomic.load", 0, {kResult}},
    {AtomicStore, "dagcc.atomic.store", 0, {1}},
    {AtomicUpdate, "dagcc.atomicrmw", 0, {1}},
    {CompareExchange, "dagcc.cmpxchg", 0, {1}},
    {Fence, "dagcc.fence"},
};
static_assert(isInEnumOrder(kRows, &Row::intrinsic));

ValueId declareAndCall(Module& module, Builder& build, Intrinsic which, std::string_view name,
                       AttributeSet attributes, TypeId result, std::span<const ValueId> arguments) {
  Signature signature{.result = {result}, .namedCount = static_cast<uint32_t>(arguments.size())};
  for (const ValueId argument : arguments)
    signature.parameters.push_back({build.function[argument].type});
  const Name symbol = module.names.intern(name);
  GlobalId callee = module.find(symbol);
  if (!callee)
    callee = module.add({.name = symbol,
                         .attributes = attributes | kNoUnwind,
                         .signature = module.signature(signature),
                         .intrinsic = which});
  return build.call(module, module.signature(signature), build.function.global(callee), arguments);
}

}  // namespace

Intrinsic intrinsicOf(const Module& module, const Function& function, ValueId id) {
  if (function[id].op != Op::Call) return None;
  const Value& callee = function[function.operand(id, 0)];
  return callee.op == Op::Global ? module[callee.global()].intrinsic : None;
}

std::vector<ValueId> intrinsicCalls(const Module& module, const Function& function, Intrinsic first,
                                    Intrinsic last) {
  const auto isWanted = [&](Intrinsic which) { return which >= first && which <= last; };
  const auto isCalled = [&](ValueId address) {
    return !function.isUnused(address) && isWanted(module[function[address].global()].intrinsic);
  };
  std::vector<ValueId> calls;
  if (std::ranges::none_of(function.globalAddresses(), isCalled)) return calls;
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (isWanted(intrinsicOf(module, function, id))) calls.push_back(id);
    }
  }
  return calls;
}

ValueId callIntrinsic(Module& module, Builder& build, Intrinsic which, TypeId result,
                      std::span<const ValueId> arguments) {
  const Row& row = kRows[static_cast<size_t>(which)];
  std::string name = fmt::format("llvm.{}", row.name);
  for (const int position : row.overloadedOn) {
    const TypeId type = position == kResult ? result : build.function[arguments[position]].type;
    append(name, ".{}", mangledName(module.types, type));
  }
  return declareAndCall(module, build, which, name, row.attributes, result, arguments);
}

ValueId callTargetOperation(Module& module, Builder& build, std::string_view name,
                            AttributeSet attributes, TypeId result,
                            std::span<const ValueId> arguments) {
  const ValueId call =
      declareAndCall(module, build, TargetOperation, name, attributes, result, arguments);
  build.function[call].flags |= kIsOperation;
  return call;
}

ValueId buildUpdate(Builder& build, Update update, ValueId old, ValueId operand) {
  constexpr Op kOperations[] = {Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::And};
  if (update == Update::Exchange) return operand;
  const ValueId result = build.binary(kOperations[static_cast<size_t>(update)], old, operand);
  if (update != Update::Nand) return result;
  return build.binary(Op::Xor, result, build.constant(build.function[old].type, UINT64_MAX));
}

}  // namespace dagcc::ir
