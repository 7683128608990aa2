#include "ir/types.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"

namespace dagcc::ir {
namespace {

uint64_t bytesFor(uint64_t bits) { return std::bit_ceil((bits + 7) / 8); }

Type scalarType(TypeKind kind, unsigned bits) {
  return {.kind = kind, .bits = bits, .size = bytesFor(bits), .align = bytesFor(bits)};
}

}  // namespace

Types::Types(const TargetInfo& target) : target_(&target) {
  add({});
  for (const unsigned bits : {1, 8, 16, 32, 64}) unique(scalarType(TypeKind::Integer, bits));
  add(scalarType(TypeKind::Float, 32));
  add(scalarType(TypeKind::Float, 64));
  add(scalarType(TypeKind::Pointer, target.wordBytes * 8));
}

TypeId Types::add(Type type) {
  willChange();
  return byId_.add(&storage_.emplace_back(std::move(type)));
}

TypeId Types::unique(Type type) {
  uint64_t hash = hashMix(hashMix(type.bits, type.count << 8), type.element.index);
  for (const TypeId field : type.fields) hash = hashMix(hash, field.index);
  TypeId id = index_.find(hash, [&](TypeId candidate) {
    const Type& known = (*this)[candidate];
    return known.kind == type.kind && known.bits == type.bits && known.element == type.element &&
           known.count == type.count && known.fields == type.fields &&
           known.isPacked == type.isPacked;
  });
  if (!id) {
    id = add(std::move(type));
    index_.insert(hash, id);
  }
  return id;
}

TypeId Types::integer(unsigned bits) {
  if (bits >= 8 && isPowerOfTwo(bits)) return TypeId(kI8.index + floorLog2(bits / 8));
  return unique(scalarType(TypeKind::Integer, bits));
}

TypeId Types::vector(TypeId element, uint64_t lanes) {
  const unsigned bits = (*this)[element].bits;
  const uint64_t size = bytesFor(bits * lanes);
  return unique({.kind = TypeKind::Vector,
                 .bits = bits,
                 .element = element,
                 .count = lanes,
                 .size = size,
                 .align = std::min<uint64_t>(size, target_->maxVectorAlign)});
}

TypeId Types::array(TypeId element, uint64_t count) {
  return unique({.kind = TypeKind::Array,
                 .element = element,
                 .count = count,
                 .size = (*this)[element].size * count,
                 .align = (*this)[element].align});
}

TypeId Types::literalStruct(std::span<const TypeId> fields, bool isPacked) {
  Type type{
      .kind = TypeKind::Struct, .fields = {fields.begin(), fields.end()}, .isPacked = isPacked};
  layOutFields(type);
  return unique(std::move(type));
}

TypeId Types::namedStruct(Name name) {
  return add({.kind = TypeKind::Struct, .name = name, .isOpaque = true});
}

void Types::setFields(TypeId namedStruct, std::span<const TypeId> fields, bool isPacked) {
  Type& type = *byId_[namedStruct];
  type.fields.assign(fields.begin(), fields.end());
  type.isPacked = isPacked;
  type.isOpaque = false;
  layOutFields(type);
}

std::vector<Exposure>& Types::exposureRecord(TypeId namedStruct) {
  byId_[namedStruct]->exposuresKnown = true;
  return byId_[namedStruct]->exposures;
}

void Types::layOutFields(Type& type) const {
  uint64_t end = 0;
  type.align = 1;
  type.offsets.clear();
  for (const TypeId field : type.fields) {
    const uint64_t align = type.isPacked ? 1 : (*this)[field].align;
    type.offsets.push_back(alignUp(end, align));
    end = type.offsets.back() + (*this)[field].size;
    type.align = std::max(type.align, align);
  }
  type.size = alignUp(end, type.align);
}

TypeId Types::withScalar(TypeId shape, TypeId scalar) {
  return (*this)[shape].isVector() ? vector(scalar, (*this)[shape].count) : scalar;
}

uint64_t Types::memberOffset(TypeId aggregate, uint64_t i) const {
  const Type& type = (*this)[aggregate];
  return type.kind == TypeKind::Struct ? type.offsets[i] : i * (*this)[type.element].size;
}

std::string mangledName(const Types& types, TypeId id) {
  const Type& type = types[id];
  if (type.isVector()) return "v" + std::to_string(type.count) + mangledName(types, type.element);
  return type.isPointer() ? "p0" : (type.isFloat() ? "f" : "i") + std::to_string(type.bits);
}

}  // namespace dagcc::ir
