#include "frontend/ast/type.h"

#include <algorithm>
#include <bit>

#include "support/small_vector.h"

namespace dagcc::frontend {

using enum TypeKind;

namespace {

// Whether the default argument promotions leave this type unchanged.
bool survivesPromotion(const Type* type) {
  return !type->is(Float) && !(type->isInteger() && type->kind < Int);
}

// In GNU C, a parameter that is a transparent union matches one with the type of any member.
bool standsForMember(const Type* transparent, const Type* other) {
  return transparent->isRecord() && transparent->tag->isTransparent &&
         std::ranges::any_of(transparent->tag->members, [&](const Member& member) {
           return areCompatibleUnqualified(member.type, other);
         });
}

bool haveCompatibleParameters(const Type* a, const Type* b) {
  if (a->hasPrototype && b->hasPrototype) {
    return a->isVariadic == b->isVariadic &&
           std::ranges::equal(a->parameters, b->parameters, [](const Type* x, const Type* y) {
             return areCompatibleUnqualified(x, y) || standsForMember(x, y) ||
                    standsForMember(y, x);
           });
  }
  const Type* fuller = a->hasPrototype ? a : b;
  return !fuller->isVariadic && std::ranges::all_of(fuller->parameters, survivesPromotion);
}

bool hasFixedCount(const Type* array) { return array->isComplete && !array->length; }

// The common type where one is a wide bit-field's or a `_FloatN`. The wider wins; then an unsigned
// one, or as in C23 6.3.1.8 `_FloatN` over a standard type over `_FloatNx`.
const Type* preferredOf(const Type* a, const Type* b) {
  const auto rank = [](const Type* type) {
    const bool isExtended =
        type->variant == Variant::Float32x || type->variant == Variant::Float64x;
    const int tie = type->isInteger() ? !type->isSigned
                    : isExtended      ? -1
                                      : type->variant != Variant::None;
    return std::tuple(type->isFloating(), type->precision != 0 ? type->precision : type->bits(),
                      tie);
  };
  return rank(a) < rank(b) ? b : a;
}

void countPart(Type& whole, const Type* part) {
  whole.depth = std::max(whole.depth, part->depth + 1);
  whole.partCount += part->partCount;
}

}  // namespace

TypeTable::TypeTable(const ir::TargetInfo& target, Arena& arena) : target_(target), arena_(arena) {
  const auto define = [&](TypeKind kind, uint64_t size, bool isSigned) {
    basics_[static_cast<size_t>(kind)] = add({.kind = kind,
                                              .isComplete = kind != Void,
                                              .isSigned = isSigned,
                                              .size = size,
                                              .align = size});
  };
  const auto defineSignedAndUnsigned = [&](TypeKind signedKind, TypeKind unsignedKind,
                                           uint64_t size) {
    define(signedKind, size, true);
    define(unsignedKind, size, false);
  };
  for (const TypeKind kind : {Error, Void, Bool}) define(kind, 1, false);
  define(Char, 1, target.charIsSigned);
  defineSignedAndUnsigned(SChar, UChar, 1);
  defineSignedAndUnsigned(Short, UShort, 2);
  defineSignedAndUnsigned(Int, UInt, 4);
  defineSignedAndUnsigned(Long, ULong, target.wordBytes);
  defineSignedAndUnsigned(LongLong, ULongLong, 8);
  defineSignedAndUnsigned(TypeKind::Int128, TypeKind::UInt128, 16);
  define(Float, 4, true);
  define(Double, 8, true);
  define(LongDouble, target.longDouble == ir::FloatFormat::Binary128 ? 16 : 8, true);
}

Type* TypeTable::add(const Type& type) {
  Type* added = arena_.make<Type>(type);
  // No traversal of a type follows a pointer into a struct, so its members do not count.
  if (type.element && !(type.isPointer() && type.element->isRecord())) {
    added->depth = added->partCount = 1;
    countPart(*added, type.element);
    for (const Type* parameter : type.parameters) countPart(*added, parameter);
  }
  added->pointer = added->constant = nullptr;
  if (added->qualifiers == 0) added->unqualified = added;
  // Variants made while the type is incomplete are updated when it is completed.
  if (added->tag && !added->isComplete) added->tag->variants.push_back(added);
  return added;
}

template <class Change>
const Type* TypeTable::vary(const Type* type, Change change) {
  Type copy = *type;
  change(copy);
  return add(copy);
}

const Type* TypeTable::integer(uint64_t bytes, bool isSigned) const {
  for (const TypeKind kind : {SChar, Short, Int, Long, LongLong, TypeKind::Int128}) {
    if ((*this)[kind]->size == bytes) return basics_[static_cast<size_t>(kind) + !isSigned];
  }
  return (*this)[Error];
}

const Type* TypeTable::pointerTo(const Type* pointee) {
  if (pointee->isError()) return pointee;
  if (!pointee->pointer) {
    pointee->pointer = add({.kind = Pointer,
                            .isComplete = true,
                            .isVariablyModified = pointee->isVariablyModified,
                            .size = target_.wordBytes,
                            .align = target_.wordBytes,
                            .element = pointee});
  }
  return pointee->pointer;
}

const Type* TypeTable::incompleteArrayOf(const Type* element) {
  return add(
      {.kind = Array,
       .qualifiers = element->qualifiers,
       .hasVariableSize = element->hasVariableSize,
       .isVariablyModified = element->isVariablyModified,
       .align = element->align,
       .element = element,
       .unqualified = element->qualifiers ? incompleteArrayOf(element->unqualified) : nullptr});
}

const Type* TypeTable::arrayOf(const Type* element, uint64_t count) {
  return add({.kind = Array,
              .qualifiers = element->qualifiers,
              .isComplete = true,
              .hasVariableSize = element->hasVariableSize,
              .isVariablyModified = element->isVariablyModified,
              .size = element->size * count,
              .align = element->align,
              .element = element,
              .count = count,
              .unqualified = element->qualifiers ? arrayOf(element->unqualified, count) : nullptr});
}

const Type* TypeTable::variableLengthArrayOf(const Type* element, const Symbol* length) {
  const Type* plain =
      element->qualifiers ? variableLengthArrayOf(element->unqualified, length) : nullptr;
  return add({.kind = Array,
              .qualifiers = element->qualifiers,
              .isComplete = true,
              .hasVariableSize = true,
              .isVariablyModified = true,
              .align = element->align,
              .element = element,
              .length = length,
              .unqualified = plain});
}

const Type* TypeTable::vectorOf(const Type* element, uint64_t lanes) {
  const uint64_t size = element->size * lanes;
  return add({.kind = Vector,
              .isComplete = true,
              .size = size,
              .align = std::min<uint64_t>(size, target_.maxVectorAlign),
              .element = (*this)[element->kind],
              .count = lanes});
}

const Type* TypeTable::complexOf(const Type* part) {
  const Type*& known = complexes_[static_cast<size_t>(part->kind)];
  if (known && part->variant == Variant::None) return known;
  const Type* made = add({.kind = Complex,
                          .isComplete = true,
                          .size = 2 * part->size,
                          .align = (*this)[part->kind]->align,
                          .element = variantOf((*this)[part->kind], part->variant),
                          .count = 2});
  return part->variant == Variant::None ? known = made : made;
}

const Type* TypeTable::variantOf(const Type* type, Variant variant) {
  return variant == Variant::None ? type : vary(type, [&](Type& copy) { copy.variant = variant; });
}

const Type* TypeTable::withPrecision(const Type* type, uint8_t bits) {
  return vary((*this)[type->kind], [&](Type& copy) { copy.precision = bits; });
}

const Type* TypeTable::function(const Type* result, std::span<const Type* const> parameters,
                                bool isVariadic) {
  return add({.kind = Function,
              .hasPrototype = true,
              .isVariadic = isVariadic,
              .size = 1,
              .element = result,
              .parameters = arena_.copy(parameters)});
}

const Type* TypeTable::unprototypedFunction(const Type* result) {
  return add({.kind = Function, .size = 1, .element = result});
}

const Type* TypeTable::qualified(const Type* type, uint8_t added) {
  if ((added & ~type->qualifiers) == 0 || type->isError() || type->isFunction()) return type;
  if (added == kConst && type->constant) return type->constant;
  const Type* result = vary(type, [&](Type& copy) {
    copy.qualifiers |= added;
    if (copy.isArray()) copy.element = qualified(copy.element, added);
    // A processor's atomic instructions need natural alignment.
    if ((added & kAtomic) != 0 && std::has_single_bit(copy.size) && copy.size <= 16)
      copy.align =
          std::max<uint64_t>(copy.align, std::min<uint64_t>(copy.size, target_.biggestAlign));
  });
  if (added == kConst) type->constant = result;
  return result;
}

const Type* TypeTable::named(const Type* type, Name typedefName) {
  const Type* result = vary(type->unqualified, [&](Type& copy) { copy.typedefName = typedefName; });
  return qualified(result, type->qualifiers);
}

const Type* TypeTable::aligned(const Type* type, uint64_t align) {
  const Type* result = vary(type->unqualified, [&](Type& copy) {
    copy.align = align;
    copy.hasOwnAlign = true;
  });
  return qualified(result, type->qualifiers);
}

const Type* TypeTable::aliasing(const Type* type) {
  const Type* result = vary(type->unqualified, [](Type& copy) { copy.mayAlias = true; });
  return qualified(result, type->qualifiers);
}

Tag& TypeTable::newTag(TagKind kind, Name name, SourceLoc loc) {
  constexpr TypeKind kTypeKinds[] = {Struct, Union, UInt};
  const auto index = static_cast<uint32_t>(tags_.size());
  Tag& tag = tags_.emplace_back(Tag{.kind = kind, .name = name, .loc = loc, .index = index});
  const uint64_t size = kind == TagKind::Enum ? 4 : 0;
  add({.kind = kTypeKinds[static_cast<size_t>(kind)], .size = size, .tag = &tag});
  return tag;
}

void TypeTable::completeRecord(Tag& tag, uint64_t size, uint64_t align) {
  for (Type* variant : tag.variants) {
    variant->isComplete = true;
    variant->size = size;
    for (const Member& member : tag.members) countPart(*variant, member.type);
    if (!variant->hasOwnAlign) variant->align = align;
  }
}

void TypeTable::completeEnum(Tag& tag, const Type* underlying) {
  completeRecord(tag, underlying->size, underlying->align);
  for (Type* variant : tag.variants) {
    variant->kind = underlying->kind;
    variant->isSigned = underlying->isSigned;
  }
}

const Type* TypeTable::integerPromotion(const Type* type) const {
  return type->isInteger() && type->precision == 0 ? (*this)[std::max(type->kind, Int)]
                                                   : type->unqualified;
}

const Type* TypeTable::defaultArgumentPromotion(const Type* type) const {
  return type->is(Float) && type->variant == Variant::None ? (*this)[Double]
                                                           : integerPromotion(type);
}

const Type* TypeTable::usualArithmeticConversions(const Type* a, const Type* b) const {
  const auto isUnusual = [](const Type* t) {
    return t->precision != 0 || t->variant != Variant::None;
  };
  if (isUnusual(a) || isUnusual(b)) return integerPromotion(preferredOf(a, b));
  const Type* higher = (*this)[std::max({a->kind, b->kind, Int})];
  const Type* lower = (*this)[std::max(std::min(a->kind, b->kind), Int)];
  // If the signed type cannot represent every value of the unsigned one, both convert to the
  // unsigned type that corresponds to the signed one.
  const bool losesValues =
      higher->isInteger() && higher->isSigned && !lower->isSigned && higher->size == lower->size;
  return losesValues ? basics_[static_cast<size_t>(higher->kind) + 1] : higher;
}

const Type* TypeTable::composite(const Type* a, const Type* b) {
  if (a == b || a->kind != b->kind || !a->element || a->isVector() || a->isComplex()) return a;
  const Type* element = composite(a->element, b->element);
  if (a->isPointer())
    return element == a->element ? a : qualified(pointerTo(element), a->qualifiers);
  if (a->isArray()) {
    const Type* sized = hasFixedCount(b) && !hasFixedCount(a) ? b : a->isComplete ? a : b;
    if (element == sized->element) return sized;
    if (sized->length) return variableLengthArrayOf(element, sized->length);
    return sized->isComplete ? arrayOf(element, sized->count) : incompleteArrayOf(element);
  }
  if (!a->hasPrototype || !b->hasPrototype) return b->hasPrototype ? b : a;
  SmallVector<const Type*, 8> parameters;
  for (size_t i = 0; i < a->parameters.size(); ++i)
    parameters.push_back(composite(a->parameters[i], b->parameters[i]));
  if (element == a->element && std::ranges::equal(parameters, a->parameters)) return a;
  return function(element, parameters, a->isVariadic);
}

const Type* floatingTypeFor(TypeTable& types, std::string_view suffix) {
  struct Row {
    std::string_view suffix;
    TypeKind kind;
    Variant variant = Variant::None;
  };
  constexpr Row kRows[] = {{"", Double},
                           {"f", Float},
                           {"l", LongDouble},
                           {"f32", Float, Variant::Float32},
                           {"f64", Double, Variant::Float64},
                           {"f32x", Double, Variant::Float32x},
                           {"f128", LongDouble, Variant::Float128},
                           {"f64x", LongDouble, Variant::Float64x}};
  const Row* row = std::ranges::find(kRows, suffix, &Row::suffix);
  if (row == std::end(kRows) || (row->variant >= Variant::Float128 && !types[LongDouble]->isWide()))
    return nullptr;
  return types.variantOf(types[row->kind], row->variant);
}

bool areCompatible(const Type* a, const Type* b) {
  if (a == b || a->isError() || b->isError()) return true;
  if (a->kind != b->kind || a->qualifiers != b->qualifiers || a->variant != b->variant)
    return false;
  switch (a->kind) {
    case Complex:
    case Pointer: return areCompatible(a->element, b->element);
    case Vector: return a->count == b->count && a->element == b->element;
    case Array:
      return areCompatible(a->element, b->element) &&
             (!hasFixedCount(a) || !hasFixedCount(b) || a->count == b->count);
    case Function:
      return areCompatibleUnqualified(a->element, b->element) && haveCompatibleParameters(a, b);
    default: return a->tag == b->tag || !a->tag || !b->tag;  // An enum matches its integer type.
  }
}

}  // namespace dagcc::frontend
