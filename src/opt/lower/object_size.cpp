#include "opt/lower/object_size.h"

#include "ir/builder.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kMostMerges = 4;

// The size of an object, as a product.
struct Extent {
  ValueId count;  // None for 1.
  ValueId size;
};

AllocationSize allocationSizeOf(const Unit& unit, GlobalId callee) {
  constexpr std::pair<std::string_view, AllocationSize> kAllocators[] = {
      {"malloc", {1}}, {"calloc", {1, 2}}, {"realloc", {2}}, {"aligned_alloc", {2}}};
  for (const auto& [name, parameters] : kAllocators) {
    if (unit.module.nameOf(callee) == name && libraryFunctionOf(unit.module, callee))
      return parameters;
  }
  return unit.module[callee].allocationSize;
}

// A declaration of such a type does not show how many elements the definition has.
bool endsInFlexibleArray(const Types& types, TypeId id) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Array) return type.count == 0;
  return !type.fields.empty() && endsInFlexibleArray(types, type.fields.back());
}

std::optional<Extent> extentOf(Unit& unit, ValueId object) {
  Function& function = unit.function;
  const Module& module = unit.module;
  const Value value = function[object];
  const auto bytesOf = [&](TypeId type) {
    return function.constant(module.types.intPtr(), module.types[type].size);
  };
  if (value.op == Op::Alloca)
    return Extent{isFixedAlloca(value) ? ValueId() : function.operand(object, 0),
                  bytesOf(value.typeArgument())};
  if (value.op == Op::Global) {
    const Global& global = module[value.global()];
    // A variable of incomplete type is declared as a byte.
    const bool isSized =
        global.initializer || (!global.isFunction() && global.type != kI8 && !global.aliasee &&
                               !endsInFlexibleArray(module.types, global.type));
    if (!isSized || global.linkage == Linkage::Weak || global.linkage == Linkage::Common)
      return std::nullopt;
    return Extent{{}, bytesOf(global.type)};
  }
  const GlobalId callee = directCallee(module, function, object);
  const auto [size, count] = callee ? allocationSizeOf(unit, callee) : AllocationSize();
  const auto isInteger = [&](unsigned position) {
    return position < value.operandCount &&
           function.typeOf(function.operand(object, position)).isInteger();
  };
  if (!isInteger(size) || (count != 0 && !isInteger(count))) return std::nullopt;
  return Extent{count != 0 ? function.operand(object, count) : ValueId(),
                function.operand(object, size)};
}

std::optional<uint64_t> constantSizeOf(Unit& unit, ValueId object) {
  const std::optional<Extent> extent = object ? extentOf(unit, object) : std::nullopt;
  if (!extent) return std::nullopt;
  const auto size = unit.function.constantBits(extent->size);
  const auto count = extent->count ? unit.function.constantBits(extent->count) : 1;
  uint64_t bytes = 0;
  if (!size || !count || __builtin_mul_overflow(*size, *count, &bytes)) return std::nullopt;
  return fitsUnsigned(bytes, unit.module.types[kPtr].bits) ? std::optional(bytes) : std::nullopt;
}

// If the pointer is a constant distance into an object of constant size.
std::optional<uint64_t> exactBytesLeft(Unit& unit, const Location& place) {
  const std::optional<uint64_t> size = constantSizeOf(unit, place.base);
  if (!size) return std::nullopt;
  return *size - std::min<uint64_t>(*size, place.offset);
}

// The most, or the least, that can be left whichever way the program goes.
std::optional<uint64_t> boundOnBytesLeft(Unit& unit, const Location& place, bool wantsLeast,
                                         unsigned merges = 0) {
  const Function& function = unit.function;
  if (const auto exact = exactBytesLeft(unit, place)) return exact;
  const Op op = function[place.base].op;
  if ((op == Op::Phi || op == Op::Select) && merges < kMostMerges &&
      function[place.base].operandCount <= kMostMerges) {
    const SmallVector<ValueId> inputs(function.operands(place.base).subspan(op == Op::Select));
    std::optional<uint64_t> bound;
    for (const ValueId input : inputs) {
      Location from = locate(function, input);
      from.offset += place.offset;
      const auto own = boundOnBytesLeft(unit, from, wantsLeast, merges + 1);
      if (!own) return std::nullopt;
      bound = !bound ? *own : wantsLeast ? std::min(*bound, *own) : std::max(*bound, *own);
    }
    return bound;
  }
  if (wantsLeast) return std::nullopt;
  return constantSizeOf(unit, unit.aliasing().objectOf(place.base));
}

// Instructions that work it out, if the pointer is known to be into one object.
ValueId computeBytesLeft(Unit& unit, ValueId query) {
  Function& function = unit.function;
  const ValueId pointer = function.operand(query, 1);
  const ValueId object = unit.aliasing().objectOf(pointer);
  const std::optional<Extent> extent = object ? extentOf(unit, object) : std::nullopt;
  if (!extent) return {};
  Builder build(function, query);
  const TypeId word = function[query].type;
  ValueId size = build.resize(extent->size, word, false);
  if (extent->count) size = build.binary(Op::Mul, size, build.resize(extent->count, word, false));
  const ValueId position = build.cast(Op::PtrToInt, pointer, word);
  const ValueId offset = build.binary(Op::Sub, position, build.cast(Op::PtrToInt, object, word));
  return build.binary(Op::Sub, size, build.binary(Op::UMin, size, offset));
}

// The bytes that are left of the member that `pointer` is into. The last member of a struct is
// often longer than it is declared, so it sets no bound.
std::optional<uint64_t> bytesLeftInMember(const Function& function, ValueId pointer) {
  const Types& types = function.types();
  uint64_t offset = 0;
  for (;; pointer = function.operand(pointer, 0)) {
    const Value& value = function[pointer];
    if (value.op != Op::PtrAdd && value.op != Op::Gep) return std::nullopt;
    if (value.operandCount != 2) break;
    const auto steps = function.constantBits(function.operand(pointer, 1));
    if (steps && !fitsUnsigned(*steps, 31)) return std::nullopt;  // It may leave the member.
    offset += steps.value_or(0) * (value.op == Op::Gep ? types[value.typeArgument()].size : 1);
  }
  const Type& record = types[function[pointer].typeArgument()];
  if (record.kind != TypeKind::Struct || function[pointer].operandCount != 3) return std::nullopt;
  const uint64_t field = function[function.operand(pointer, 2)].payload;
  const uint64_t size = types[record.fields[field]].size;
  if (field + 1 == record.fields.size() || size == 0) return std::nullopt;
  return size - std::min(size, offset);
}

}  // namespace

ValueId answerObjectSize(Unit& unit, ValueId query, bool isLastChance) {
  Function& function = unit.function;
  const TypeId word = function[query].type;
  const bool wantsLeast = function.constantBits(function.operand(query, 2)) != 0;
  const bool mayCompute = function.constantBits(function.operand(query, 4)) != 0;
  // The member is not known, and may end anywhere before the object does.
  if (wantsLeast && intrinsicOf(unit.module, function, query) == Intrinsic::SubobjectSize)
    return isLastChance ? function.constant(word, 0) : ValueId();
  const Location place = locate(function, function.operand(query, 1));
  if (const auto exact = exactBytesLeft(unit, place)) return function.constant(word, *exact);
  if (!isLastChance) return {};
  if (const ValueId computed = mayCompute ? computeBytesLeft(unit, query) : ValueId())
    return computed;
  return function.constant(
      word, boundOnBytesLeft(unit, place, wantsLeast).value_or(wantsLeast ? 0 : UINT64_MAX));
}

// Members show only in the addresses that the front end wrote, before they become byte offsets.
bool boundSubobjects(Unit& unit) {
  Function& function = unit.function;
  bool changed = false;
  for (const ValueId query :
       intrinsicCalls(unit.module, function, Intrinsic::SubobjectSize, Intrinsic::SubobjectSize)) {
    const std::optional<uint64_t> left = bytesLeftInMember(function, function.operand(query, 1));
    if (!left) continue;
    Builder build(function, query);
    const TypeId word = function[query].type;
    const SmallVector<ValueId> arguments(function.operands(query).subspan(1));
    const ValueId whole = callIntrinsic(unit.module, build, Intrinsic::ObjectSize, word, arguments);
    unit.remark(query, "the member has {} bytes left", *left);
    function.replace(query, build.binary(Op::UMin, whole, build.constant(word, *left)));
    changed = true;
  }
  return changed;
}

}  // namespace dagcc::ir
