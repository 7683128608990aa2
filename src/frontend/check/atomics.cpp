// Atomic objects (C17 6.7.2.4, 7.17), and GCC's `__atomic` and older `__sync` builtins. All come
// down to the few primitives that irgen/atomics.cpp takes. Compound assignment stays an UpdateExpr.

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "support/bits.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

using enum TypeKind;
using ir::Ordering;
using ir::Update;

// One call of a builtin. Its first argument points to the object.
struct Use {
  Checker& checker;
  std::string_view name;
  ExprList arguments;
  SourceLoc loc;
  Update update;
  const Expr* object = nullptr;
  const Type* type = nullptr;
  SmallVector<const Expr*> effects;  // Of the arguments whose values are not needed.

  const Expr* number(auto enumerator) const {
    return checker.integer(static_cast<int>(enumerator), loc);
  }
  const Expr* argumentAs(size_t i, const Type* wanted) const {
    return checker.convertAsIfAssigned(arguments[i], wanted, {Purpose::Passing, i + 1});
  }
  // GCC converts a value as a cast would.
  const Expr* value(size_t i) const {
    return type->isScalar() ? checker.cast(type, arguments[i], loc) : argumentAs(i, type);
  }
  // The object of the same size that an argument points to.
  const Expr* pointee(size_t i) const {
    const Expr* pointer = checker.toRvalue(arguments[i]);
    if (!pointer->type->isPointer() ||
        (pointer->type->element->size != type->size && !pointer->type->element->isVoid()))
      return checker.fail(pointer->loc, "argument {} of '{}' must point to {}", i + 1, name,
                          checker.show(type));
    return checker.dereference(checker.convert(pointer, checker.types.pointerTo(type)), loc);
  }
  // One that is not a constant is taken for the strongest.
  Ordering order(size_t i) {
    const Expr* given = argumentAs(i, checker.types[Int]);
    const std::optional<StaticValue> known = evaluate(given);
    if (!known) effects.push_back(given);
    return static_cast<Ordering>(std::min<uint64_t>(known ? known->bits : UINT64_MAX,
                                                    static_cast<uint64_t>(Ordering::Sequential)));
  }
  const Expr* primitive(Primitive which, const Type* result,
                        std::initializer_list<const Expr*> operands) const {
    return checker.builtin(which, result, {operands.begin(), operands.size()}, loc);
  }
  const Expr* then(const Expr* first, const Expr* second) const {
    return checker.comma(first, second, loc);
  }
  const Expr* discarded(const Expr* expr) const {
    return checker.convert(expr, checker.types[Void]);
  }

  // An ordering that the operation cannot have becomes the strongest, as in GCC.
  const Expr* load(Ordering order) const {
    return primitive(Primitive::AtomicLoad, type,
                     {object, number(releases(order) ? Ordering::Sequential : order)});
  }
  const Expr* store(const Expr* stored, Ordering order) const {
    return primitive(Primitive::AtomicStore, checker.types[Void],
                     {object, stored, number(acquires(order) ? Ordering::Sequential : order)});
  }
  const Expr* modify(Update how, const Expr* operand, Ordering order) const {
    return primitive(Primitive::AtomicUpdate, type, {object, operand, number(how), number(order)});
  }
  const Expr* compareExchange(const Expr* expected, const Expr* desired, Ordering order) const {
    return primitive(Primitive::CompareExchange, checker.types[Bool],
                     {object, checker.addressOf(expected, loc), desired, number(order)});
  }
};

const Expr* loadValue(Use& use) { return use.load(use.order(1)); }
const Expr* loadInto(Use& use) {
  return use.discarded(use.checker.assign(use.pointee(1), use.load(use.order(2)), use.loc));
}
const Expr* storeValue(Use& use) { return use.store(use.value(1), use.order(2)); }
const Expr* storeFrom(Use& use) {
  return use.store(use.checker.toRvalue(use.pointee(1)), use.order(2));
}
const Expr* exchangeValue(Use& use) {
  return use.modify(Update::Exchange, use.value(1), use.order(2));
}

const Expr* exchangeThrough(Use& use) {
  const Expr* old =
      use.modify(Update::Exchange, use.checker.toRvalue(use.pointee(1)), use.order(3));
  return use.discarded(use.checker.assign(use.pointee(2), old, use.loc));
}

// It never fails spuriously, and has one ordering for both outcomes.
template <bool TakesValue>
const Expr* compareExchange(Use& use) {
  if (!asConstant(use.arguments[3])) use.effects.push_back(use.arguments[3]);
  const Ordering onSuccess = use.order(4);
  const Ordering order = strongerOf(onSuccess, use.order(5));
  return use.compareExchange(
      use.pointee(1), TakesValue ? use.value(2) : use.checker.toRvalue(use.pointee(2)), order);
}

// The builtins add bytes to a pointer. With `Scales`, as <stdatomic.h> needs, they add elements.
template <bool GivesNew, bool Scales = false>
const Expr* arithmetic(Use& use, Ordering order) {
  constexpr Operator kOperators[] = {Operator::Add, Operator::Subtract, Operator::And,
                                     Operator::Or,  Operator::Xor,      Operator::And};
  Checker& checker = use.checker;
  const Type* result = use.type;
  if ((!result->isInteger() && !result->isPointer()) || result->is(Bool))
    return checker.fail(use.loc, "'{}' needs an integer or a pointer, not {}", use.name,
                        checker.show(result));
  const Operator op = kOperators[static_cast<size_t>(use.update)];
  use.type = checker.types.integer(result->size, false);
  use.object = checker.convert(use.object,
                               checker.types.pointerTo(checker.types.qualified(use.type, kAtomic)));
  const Expr* operand = use.value(1);
  if (Scales && result->isPointer())
    operand = checker.binary(Operator::Multiply, operand, checker.sizeOf(result->element, use.loc),
                             use.loc);
  if (use.type->isWide()) {
    if (use.update == Update::Nand)
      return checker.fail(use.loc, "'{}' of 128 bits is not supported", use.name);
    return checker.convert(
        checker.update(op, checker.dereference(use.object, use.loc), operand, use.loc, !GivesNew),
        result);
  }
  operand = checker.share(checker.convert(operand, use.type));
  const Expr* value = use.modify(use.update, operand, order);
  if (GivesNew) value = checker.binary(op, value, operand, use.loc);
  if (GivesNew && use.update == Update::Nand)
    value = checker.unary(Operator::Complement, value, use.loc);
  return checker.convert(checker.convert(value, use.type), result);
}

template <bool GivesNew, bool Scales = false>
const Expr* ordered(Use& use) {
  return arithmetic<GivesNew, Scales>(use, use.order(2));
}

template <bool GivesNew>
const Expr* sequential(Use& use) {
  return arithmetic<GivesNew>(use, Ordering::Sequential);
}

void useFirstByte(Use& use) {
  use.type = use.checker.types[UChar];
  use.object = use.checker.convert(use.object, use.checker.types.pointerTo(use.type));
}

const Expr* testAndSet(Use& use) {
  useFirstByte(use);
  const Expr* one = use.checker.convert(use.number(1), use.type);
  return use.checker.convert(use.modify(Update::Exchange, one, use.order(1)),
                             use.checker.types[Bool]);
}

const Expr* clear(Use& use) {
  useFirstByte(use);
  return use.store(use.checker.convert(use.number(0), use.type), use.order(1));
}

template <bool GivesOld>
const Expr* compareAndSwap(Use& use) {
  Checker& checker = use.checker;
  const Expr* expected =
      checker.compoundLiteral(use.type, {.loc = use.loc, .value = use.value(1)}, use.loc);
  if (expected->isError()) return expected;
  const Expr* swapped = use.compareExchange(expected, use.value(2), Ordering::Sequential);
  return GivesOld ? use.then(swapped, checker.reference(expected->as<SymbolExpr>().symbol, use.loc))
                  : swapped;
}

const Expr* lock(Use& use) { return use.modify(Update::Exchange, use.value(1), Ordering::Acquire); }
const Expr* unlock(Use& use) {
  return use.store(use.checker.convert(use.number(0), use.type), Ordering::Release);
}

template <Primitive Which>
const Expr* fence(Use& use) {
  const Ordering order = use.arguments.empty() ? Ordering::Sequential : use.order(0);
  if (order == Ordering::Relaxed) return use.discarded(use.number(0));
  return use.primitive(Which, use.checker.types[Void], {use.number(order)});
}

// The answer is for an object that is aligned to its size, as every atomic one is.
const Expr* isLockFree(Use& use) {
  Checker& checker = use.checker;
  const Expr* size = checker.share(use.argumentAs(0, checker.types.sizeType()));
  const Expr* below = checker.binary(Operator::Subtract, size, use.number(1), use.loc);
  const Expr* fits = checker.binary(Operator::Less, below,
                                    use.number(checker.unit.target.mostAtomicBytes), use.loc);
  const Expr* isPower =
      checker.unary(Operator::Not, checker.binary(Operator::And, size, below, use.loc), use.loc);
  return checker.convert(checker.binary(Operator::LogicalAnd, fits, isPower, use.loc),
                         checker.types[Bool]);
}

struct Row {
  std::string_view name;  // A star stands for `add`, `sub`, `and`, `or`, `xor` or `nand`.
  const Expr* (*expand)(Use&);
  uint8_t argumentCount;
  bool hasObject = true;
};

constexpr Row kRows[] = {
    {"__atomic_load_n", loadValue, 2},
    {"__atomic_load", loadInto, 3},
    {"__atomic_store_n", storeValue, 3},
    {"__atomic_store", storeFrom, 3},
    {"__atomic_exchange_n", exchangeValue, 3},
    {"__atomic_exchange", exchangeThrough, 4},
    {"__atomic_compare_exchange_n", compareExchange<true>, 6},
    {"__atomic_compare_exchange", compareExchange<false>, 6},
    {"__atomic_fetch_*", ordered<false>, 3},
    {"__atomic_*_fetch", ordered<true>, 3},
    {"__c11_atomic_fetch_*", ordered<false, true>, 3},
    {"__atomic_test_and_set", testAndSet, 2},
    {"__atomic_clear", clear, 2},
    {"__atomic_thread_fence", fence<Primitive::ThreadFence>, 1, false},
    {"__atomic_signal_fence", fence<Primitive::SignalFence>, 1, false},
    {"__atomic_always_lock_free", isLockFree, 2, false},
    {"__atomic_is_lock_free", isLockFree, 2, false},
    {"__sync_fetch_and_*", sequential<false>, 2},
    {"__sync_*_and_fetch", sequential<true>, 2},
    {"__sync_bool_compare_and_swap", compareAndSwap<false>, 3},
    {"__sync_val_compare_and_swap", compareAndSwap<true>, 3},
    {"__sync_lock_test_and_set", lock, 2},
    {"__sync_lock_release", unlock, 1},
    {"__sync_synchronize", fence<Primitive::ThreadFence>, 0, false},
};

struct Match {
  const Row* row = nullptr;
  Update update = Update::Exchange;
};

Match find(std::string_view name) {
  constexpr std::string_view kUpdates[] = {"add", "sub", "and", "or", "xor", "nand"};
  if (!name.starts_with("__atomic_") && !name.starts_with("__sync_") && !name.starts_with("__c11_"))
    return {};
  for (const Row& row : kRows) {
    const size_t star = row.name.find('*');
    if (row.name == name) return {&row};
    for (size_t i = 0; star != std::string_view::npos && i < std::size(kUpdates); ++i) {
      if (std::string(row.name).replace(star, 1, kUpdates[i]) == name)
        return {&row, static_cast<Update>(i)};
    }
  }
  return {};
}

}  // namespace

bool isAtomicBuiltin(std::string_view name) { return find(name).row != nullptr; }

const Expr* Checker::atomicRead(const Expr* lvalue) {
  const Expr* object =
      makeUnary(ExprKind::AddressOf, types.pointerTo(lvalue->type), lvalue, lvalue->loc);
  return Use{
      .checker = *this, .loc = lvalue->loc, .object = object, .type = lvalue->type->unqualified}
      .load(Ordering::Sequential);
}

const Expr* Checker::atomicAssign(const Expr* target, const Expr* source, SourceLoc loc) {
  const Expr* object = makeUnary(ExprKind::AddressOf, types.pointerTo(target->type), target, loc);
  const Expr* stored = share(source);
  return comma(
      Use{.checker = *this, .loc = loc, .object = object}.store(stored, Ordering::Sequential),
      stored, loc);
}

const Expr* Checker::atomicBuiltin(std::string_view name, ExprList arguments, SourceLoc loc) {
  const auto [row, update] = find(name);
  // A `__sync` builtin may also list the variables that it protects, which says nothing more.
  if (arguments.size() < row->argumentCount ||
      (arguments.size() > row->argumentCount && !name.starts_with("__sync_")))
    return fail(loc, "too {} arguments to '{}'",
                arguments.size() < row->argumentCount ? "few" : "many", name);
  Use use{*this, name, arguments.first(row->argumentCount), loc, update};
  if (row->hasObject) {
    use.object = toRvalue(arguments[0]);
    const Type* object = use.object->type->isPointer() ? use.object->type->element : nullptr;
    const bool takesByte = row->expand == testAndSet || row->expand == clear;
    if (!object || (!takesByte && (!object->isComplete || object->isArray() || object->size == 0)))
      return fail(loc, "'{}' needs a pointer to an object, not {}", name, show(use.object->type));
    use.type = object->unqualified;
  }
  const Expr* result = row->expand(use);
  for (const Expr* effect : use.effects) result = comma(effect, result, loc);
  return result;
}

}  // namespace dagcc::frontend
