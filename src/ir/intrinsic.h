// Intrinsic functions: rare operations that the IR holds as calls of a declared function.
//
// An operation that passes reason about has a row in op.h. These need none, since a pass that does
// not know one treats it as any other call. For an atomic operation that is just what is wanted: no
// access to shared memory moves across it. A comment gives the arguments.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "ir/function.h"

namespace dagcc::ir {

class Builder;
class Module;

enum class Intrinsic : uint8_t {
  None,
  // Questions that the optimizer answers, in opt/lower/constant_queries.cpp.
  IsConstant,     // value.
  ObjectSize,     // pointer, whether a minimum is wanted, true, whether it may be computed.
  SubobjectSize,  // The same, up to the end of the member that it points into.
  // In a function that must be inlined: the arguments that match its `...`, and their number.
  ArgumentPack,
  ArgumentPackLength,
  ReturnAddress,  // 0.
  FrameAddress,   // 0.
  ThreadPointer,
  Prefetch,        // address, whether it will be written, locality, 1.
  MultiplyHigh,    // a, b, their width. The upper half of the unsigned product.
  StackProtector,  // the canary, the alloca in which to store it.
  SetJump,         // A buffer of five words.
  LongJump,        // The same.
  // The exception, if any, that ended the call just before. That call has kHasLandingPad.
  LandingPad,
  // What C says and the IR does not. They are only generated for the interpreter, by
  // irgen/checks.cpp.
  Narrow,           // pointer, count, element size. Gives one that can reach only that array.
  Widen,            // pointer. Gives one that can reach the whole object again.
  CheckIndex,       // array, index, count.
  SetConstant,      // alloca, whether it is now read-only.
  TargetOperation,  // Its name says which. See target_intrinsics.h.
  // The text writes these as LLVM's instructions. They act on naturally aligned integers.
  AtomicLoad,       // address, Ordering.
  AtomicStore,      // address, value, Ordering.
  AtomicUpdate,     // address, value, Update, Ordering. Gives the old value.
  CompareExchange,  // address, expected, new, Ordering. Gives the old value, and whether it stored.
  Fence,            // Ordering.
};

// C17 7.17.3, by the values of `memory_order`.
enum class Ordering : uint8_t { Relaxed, Consume, Acquire, Release, AcquireRelease, Sequential };

constexpr bool acquires(Ordering order) {
  return order != Ordering::Relaxed && order != Ordering::Release;
}
constexpr bool releases(Ordering order) { return order >= Ordering::Release; }

// The weakest that is as strong as both.
constexpr Ordering strongerOf(Ordering a, Ordering b) {
  const Ordering most = std::max(a, b);
  return most == Ordering::Release && acquires(std::min(a, b)) ? Ordering::AcquireRelease : most;
}

// What a read-modify-write operation does.
enum class Update : uint8_t { Add, Sub, And, Or, Xor, Nand, Exchange };

constexpr bool isAtomic(Intrinsic which) { return which >= Intrinsic::AtomicLoad; }

// None for any instruction that is not a call of one.
Intrinsic intrinsicOf(const Module& module, const Function& function, ValueId id);
// The function's calls of the intrinsics from `first` to `last`, in the order of its blocks.
std::vector<ValueId> intrinsicCalls(const Module& module, const Function& function, Intrinsic first,
                                    Intrinsic last);

// Declares the intrinsic for these types if need be, and calls it.
ValueId callIntrinsic(Module& module, Builder& build, Intrinsic which, TypeId result,
                      std::span<const ValueId> arguments);
inline ValueId callIntrinsic(Module& module, Builder& build, Intrinsic which, TypeId result,
                             std::initializer_list<ValueId> arguments = {}) {
  return callIntrinsic(module, build, which, result, {arguments.begin(), arguments.size()});
}

// `attributes` are of the type AttributeSet.
ValueId callTargetOperation(Module& module, Builder& build, std::string_view name,
                            uint32_t attributes, TypeId result, std::span<const ValueId> arguments);

// The value that an update stores.
ValueId buildUpdate(Builder& build, Update update, ValueId old, ValueId operand);

}  // namespace dagcc::ir
