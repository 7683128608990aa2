// Atomic operations on objects of any type. The IR's act on integers, so every value passes through
// a temporary, where it is read as one; the optimizer removes those. An object of a size that the
// target has no instructions for goes to libatomic, which takes such temporaries and uses a lock.

#include "frontend/irgen/function_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {

using ir::Intrinsic;
using ir::Ordering;
using ir::Update;

class FunctionEmitter::AtomicEmitter {
 public:
  AtomicEmitter(FunctionEmitter& emitter, ValueId object, const Type* type, Ordering order)
      : emitter_(emitter),
        build_(emitter.build_),
        object_(object),
        type_(type->unqualified),
        order_(number(order)) {
    if (isPowerOfTwo(type->size) && type->size <= emitter.module_.target.mostAtomicBytes)
      bits_ = emitter.module_.types.integer(type->bits());
  }

  bool isLockFree() const { return static_cast<bool>(bits_); }

  Place hold(const Expr* expr) {
    const Place held = temporary();
    emitter_.evaluateInto(expr, held);
    return held;
  }
  Place temporary() {
    Place held = emitter_.temporary(type_);
    held.mayAlias = true;
    return held;
  }

  Place load() {
    const Place result = temporary();
    isLockFree() ? write(intrinsic(Intrinsic::AtomicLoad, bits_, {object_, order_}), result)
                 : void(library("__atomic_load", ir::kVoid, {result.address, order_}));
    return result;
  }

  void store(const Place& value) {
    isLockFree() ? intrinsic(Intrinsic::AtomicStore, ir::kVoid, {object_, read(value), order_})
                 : library("__atomic_store", ir::kVoid, {value.address, order_});
  }

  // Under a lock, only an exchange comes here.
  Place update(Update how, const Place& operand) {
    const Place old = temporary();
    isLockFree()
        ? write(intrinsic(Intrinsic::AtomicUpdate, bits_,
                          {object_, read(operand), number(how), order_}),
                old)
        : void(library("__atomic_exchange", ir::kVoid, {operand.address, old.address, order_}));
    return old;
  }

  // Gives an i1. `expected` is written only on failure: on success another thread may own it.
  ValueId compareExchange(const Pointer& expected, const Place& desired) {
    if (!isLockFree()) {
      const ValueId onFailure = number(Ordering::Sequential);
      const ValueId stored = library("__atomic_compare_exchange", ir::kI8,
                                     {expected.address, desired.address, onFailure, onFailure});
      return build_.cast(ir::Op::Trunc, stored, ir::kI1);
    }
    const TypeId fields[] = {bits_, ir::kI1};
    const ValueId pair =
        intrinsic(Intrinsic::CompareExchange, emitter_.module_.types.literalStruct(fields),
                  {object_, read(expected), read(desired), order_});
    const ValueId stored = build_.extractValue(pair, 1);
    Target failed = emitter_.target("cmpxchg.failed"), end = emitter_.target("cmpxchg.end");
    build_.branch(stored, emitter_.blockOf(end), emitter_.blockOf(failed));
    emitter_.isLive_ = false;
    emitter_.land(failed);
    write(build_.extractValue(pair, 0), expected);
    emitter_.land(end);
    return stored;
  }

 private:
  ValueId number(auto enumerator) {
    return build_.constant(ir::kI32, static_cast<uint64_t>(enumerator));
  }
  ir::Access accessTo(const Pointer& at) const { return {std::min(at.align, type_->size)}; }
  ValueId read(const Pointer& from) { return build_.load(bits_, from.address, accessTo(from)); }
  void write(ValueId bits, const Pointer& to) { build_.store(bits, to.address, accessTo(to)); }

  ValueId intrinsic(Intrinsic which, TypeId result, std::initializer_list<ValueId> arguments) {
    return callIntrinsic(emitter_.module_, build_, which, result, arguments);
  }

  ValueId library(std::string_view name, TypeId result, std::initializer_list<ValueId> rest) {
    SmallVector<ValueId, 6> arguments{emitter_.word(type_->size), object_};
    arguments.append(rest);
    return emitter_.callRoutine(name, result, arguments);
  }

  FunctionEmitter& emitter_;
  ir::Builder& build_;
  ValueId object_;
  const Type* type_;
  ValueId order_;
  TypeId bits_;  // None if it takes a lock.
};

// Gives the place of the result, if there is one.
Place FunctionEmitter::atomicOperation(const BuiltinExpr& expr) {
  const ExprList arguments = expr.arguments;
  const auto order = static_cast<Ordering>(asConstant(arguments.back())->bits);
  if (expr.builtin == Primitive::SignalFence) compilerBarrier();
  if (expr.builtin == Primitive::ThreadFence)
    callIntrinsic(module_, build_, Intrinsic::Fence, ir::kVoid, {value(arguments[0])});
  if (expr.builtin >= Primitive::ThreadFence) return {};

  AtomicEmitter atomic(*this, value(arguments[0]), arguments[0]->type->element, order);
  const bool compares = expr.builtin == Primitive::CompareExchange;
  const Pointer expected = compares ? pointer(arguments[1]) : Pointer();
  const Place operand =
      expr.builtin == Primitive::AtomicLoad ? Place() : atomic.hold(arguments[compares ? 2 : 1]);
  build_.loc = expr.loc;
  switch (expr.builtin) {
    case Primitive::AtomicLoad: return atomic.load();
    case Primitive::AtomicStore: atomic.store(operand); return {};
    case Primitive::AtomicUpdate:
      return atomic.update(static_cast<Update>(asConstant(arguments[2])->bits), operand);
    default: {
      const Place result = temporary(expr.type);
      store(resize(atomic.compareExchange(expected, operand), ir::kI8, false), result);
      return result;
    }
  }
}

// Compound assignment. What the IR has no operation for is a compare-and-swap loop.
ir::ValueId FunctionEmitter::atomicUpdate(const UpdateExpr& expr) {
  constexpr std::pair<Operator, Update> kUpdates[] = {{Operator::Add, Update::Add},
                                                      {Operator::Subtract, Update::Sub},
                                                      {Operator::And, Update::And},
                                                      {Operator::Or, Update::Or},
                                                      {Operator::Xor, Update::Xor}};
  const Type* type = expr.type;
  AtomicEmitter atomic(*this, place(expr.target).address, type, Ordering::Sequential);
  build_.loc = expr.loc;
  const auto compute = [&](const Place& from) {
    const ValueId old = unit_.sharedValues[expr.old->index] = load(from);
    const bool wrapv = std::exchange(options_.wrapv, true);  // C17 7.17.7.5p3.
    const ValueId computed = value(expr.result);
    options_.wrapv = wrapv;
    return std::pair(old, computed);
  };
  const Place operand = atomic.temporary();
  const auto* row = std::ranges::find(kUpdates, expr.op, &std::pair<Operator, Update>::first);
  if (row != std::end(kUpdates) && atomic.isLockFree() && type->isInteger() &&
      !type->is(TypeKind::Bool) && expr.operand->type->isInteger()) {
    store(convert(value(expr.operand), expr.operand->type, type), operand);
    const auto [old, computed] = compute(atomic.update(row->second, operand));
    return expr.yieldsOld ? old : computed;
  }
  const Place expected = atomic.load();
  Target retry = target("atomic.retry"), end = target("atomic.end");
  enterLive(retry);
  const auto [old, computed] = compute(expected);
  store(computed, operand);
  const ValueId stored = atomic.compareExchange(expected, operand);
  build_.branch(stored, blockOf(end), blockOf(retry));
  isLive_ = false;
  land(end);
  return expr.yieldsOld ? old : computed;
}

}  // namespace dagcc::frontend
