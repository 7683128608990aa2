// Rewrites atomic operations into the few that a processor has, like LLVM's AtomicExpand.
//
// The ordering becomes explicit fences: one before an operation that releases, and one after one
// that acquires. What is left is relaxed. A load or a store of up to a word is then an ordinary
// one. An update that the target lacks becomes a compare-and-swap loop, and a compare-and-swap that
// is too narrow works on the word around it.
//
//     store atomic v, p seq_cst    =>    fence; store volatile v, p; fence

#include "ir/builder.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

class AtomicExpander {
 public:
  AtomicExpander(Unit& unit, ValueId call)
      : module_(unit.module),
        target_(unit.module.target),
        function_(unit.function),
        call_(call),
        arguments_(function_.operands(call).subspan(1)),
        build_(function_, call) {}

  void run() {
    const Intrinsic which = intrinsicOf(module_, function_, call_);
    const auto order = static_cast<Ordering>(function_[arguments_.back()].payload);
    if (which != Intrinsic::AtomicLoad && releases(order)) fence();
    const ValueId result = relaxed(which);
    // A sequentially consistent store must also come before any later load.
    if (which == Intrinsic::AtomicStore ? order == Ordering::Sequential : acquires(order)) fence();
    function_[call_].type == kVoid ? function_.erase(call_) : function_.replace(call_, result);
  }

 private:
  ValueId number(auto enumerator) {
    return build_.constant(kI32, static_cast<uint64_t>(enumerator));
  }
  uint64_t sizeOf(ValueId value) const { return function_.typeOf(value).size; }

  void fence() {
    callIntrinsic(module_, build_, Intrinsic::Fence, kVoid, {number(Ordering::Sequential)});
  }

  ValueId relaxed(Intrinsic which) {
    const ValueId address = arguments_[0];
    if (which == Intrinsic::AtomicLoad) return load(address, function_[call_].type);
    const ValueId value = arguments_[1];
    if (which == Intrinsic::AtomicUpdate)
      return update(address, value, static_cast<Update>(function_[arguments_[2]].payload));
    if (which == Intrinsic::AtomicStore)
      return sizeOf(value) <= target_.wordBytes
                 ? build_.store(value, address, {sizeOf(value), true})
                 : update(address, value, Update::Exchange);
    const ValueId old = compareAndSwap(address, value, arguments_[2]);
    const ValueId pair = build_.insertValue(function_.undef(function_[call_].type), old, 0);
    return build_.insertValue(pair, build_.compare(Predicate::Eq, old, value), 1);
  }

  ValueId load(ValueId address, TypeId type) {
    const uint64_t size = module_.types[type].size;
    if (size <= target_.wordBytes) return build_.load(type, address, {size, true});
    return callIntrinsic(module_, build_, Intrinsic::AtomicLoad, type,
                         {address, number(Ordering::Relaxed)});
  }

  // Calls `attempt` with a guess, and then with what it finds, until the two are equal.
  template <class Attempt>
  void repeatUntilStable(ValueId firstGuess, Attempt attempt) {
    const BlockId before = function_[call_].block;
    const BlockId after = function_.splitAfter(call_);
    function_.placeBefore(call_, function_[after].first);
    const BlockId loop = function_.addBlock(module_.names.intern("atomic.retry"));
    build_.moveToEnd(before);
    build_.jump(loop);
    const ValueId guess = build_.phi(loop, function_[firstGuess].type, {&firstGuess, 1});
    // Until the loop is closed, the call marks the place where an inner loop splits it.
    function_.place(call_, loop);
    build_.moveToEnd(loop);
    const ValueId placeholder = build_.unreachable();
    build_.moveBefore(call_);
    const ValueId found = attempt(guess);
    build_.moveToEnd(function_[placeholder].block);
    function_.erase(placeholder);
    function_.placeBefore(call_, function_[after].first);
    build_.branch(build_.compare(Predicate::Eq, found, guess), after, loop);
    function_.addOperand(guess, found);
    build_.moveBefore(call_);
  }

  ValueId update(ValueId address, ValueId operand, Update kind) {
    const TypeId type = function_[operand].type;
    const uint64_t size = sizeOf(operand);
    if (size >= target_.leastAtomicBytes && size <= target_.wordBytes && kind != Update::Nand)
      return callIntrinsic(module_, build_, Intrinsic::AtomicUpdate, type,
                           {address, operand, number(kind), number(Ordering::Relaxed)});
    ValueId old;
    repeatUntilStable(load(address, type), [&](ValueId guess) {
      return old = compareAndSwap(address, guess, buildUpdate(build_, kind, guess, operand));
    });
    return old;
  }

  // Gives the old value.
  ValueId compareAndSwap(ValueId address, ValueId expected, ValueId replacement) {
    if (sizeOf(expected) < target_.leastAtomicBytes)
      return compareAndSwapInWord(address, expected, replacement);
    const TypeId fields[] = {function_[expected].type, kI1};
    return build_.extractValue(
        callIntrinsic(module_, build_, Intrinsic::CompareExchange,
                      module_.types.literalStruct(fields),
                      {address, expected, replacement, number(Ordering::Relaxed)}),
        0);
  }

  // It is tried again only if it failed because a neighbouring byte changed.
  ValueId compareAndSwapInWord(ValueId address, ValueId expected, ValueId replacement) {
    const TypeId word = module_.types.integer(target_.leastAtomicBytes * 8);
    const TypeId intPtr = module_.types.intPtr();
    const ValueId position = build_.binary(Op::And, build_.cast(Op::PtrToInt, address, intPtr),
                                           build_.constant(intPtr, target_.leastAtomicBytes - 1));
    const ValueId start =
        build_.ptrAdd(address, build_.binary(Op::Sub, build_.constant(intPtr, 0), position), 0);
    const ValueId shift =
        build_.binary(Op::Shl, build_.resize(position, word, false), build_.constant(word, 3));
    const auto inPlace = [&](ValueId part) {
      return build_.binary(Op::Shl, build_.cast(Op::ZExt, part, word), shift);
    };
    const ValueId mask = inPlace(build_.constant(function_[expected].type, UINT64_MAX));
    const ValueId others = build_.binary(Op::Xor, mask, build_.constant(word, UINT64_MAX));
    ValueId old;
    repeatUntilStable(build_.binary(Op::And, load(start, word), others), [&](ValueId neighbours) {
      const ValueId before = build_.binary(Op::Or, neighbours, inPlace(expected));
      old = compareAndSwap(start, before, build_.binary(Op::Or, neighbours, inPlace(replacement)));
      return build_.binary(Op::And, old, others);
    });
    return build_.cast(Op::Trunc, build_.binary(Op::LShr, old, shift), function_[expected].type);
  }

  Module& module_;
  const TargetInfo& target_;
  Function& function_;
  const ValueId call_;
  const SmallVector<ValueId> arguments_;
  Builder build_;
};

}  // namespace

bool expandAtomics(Unit& unit) {
  const std::vector<ValueId> calls =
      intrinsicCalls(unit.module, unit.function, Intrinsic::AtomicLoad, Intrinsic::CompareExchange);
  // From the last to the first, so that splitting a block moves each instruction once.
  for (size_t i = calls.size(); i-- > 0;) AtomicExpander(unit, calls[i]).run();
  return !calls.empty();
}

}  // namespace dagcc::ir
