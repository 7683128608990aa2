// The initializers of static objects.
//
// They have the IR type of the object wherever that can hold them. A union set through another
// member, a bit-field, a flexible array or a mostly empty array gets a literal struct instead.
#include <algorithm>

#include "frontend/ast/exposures.h"
#include "frontend/irgen/unit_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using Contents = ir::Initializer;

// A longer run of zero elements before a nonzero one is not spelled out.
constexpr uint64_t kLongestGap = 4096;

Contents bytesOf(std::string bytes) {
  bytes.erase(bytes.find_last_not_of('\0') + 1);
  if (bytes.empty()) return {};
  return {.kind = Contents::Bytes, .bytes = std::move(bytes)};
}

Contents membersOf(std::vector<Contents> members) {
  while (!members.empty() && members.back().kind == Contents::Zero) members.pop_back();
  if (members.empty()) return {};
  return {.kind = Contents::Members, .members = std::move(members)};
}

Contents scalarOf(uint64_t bits) {
  return {.kind = bits ? Contents::Scalar : Contents::Zero, .bits = bits};
}

// Ors a bit-field's value into the bytes that it touches, which are keyed by offset.
void addBitField(std::map<uint64_t, uint8_t>& bytes, const Member& member, uint64_t value) {
  for (unsigned i = 0; i < member.width; ++i) {
    const unsigned position = member.firstBit + i;
    if (value >> i & 1) bytes[member.offset + position / 8] |= 1 << position % 8;
  }
}

bool isSparse(const Initializer& array) {
  uint64_t next = 0;
  for (const Initializer& part : array.parts) {
    if (part.index - std::exchange(next, part.index + 1) > kLongestGap) return true;
  }
  return false;
}

}  // namespace

uint64_t irBitsOf(const ConstantExpr& constant) {
  if (!constant.type->is(TypeKind::Float)) return truncateTo(constant.bits, constant.type->bits());
  return std::bit_cast<uint32_t>(static_cast<float>(constant.real()));
}

const StringExpr* stringPointedTo(const Expr* value) {
  while (value->is(ExprKind::Convert) && value->type->isPointer())
    value = value->as<UnaryExpr>().operand;
  if (!value->is(ExprKind::AddressOf)) return nullptr;
  const Expr* object = value->as<UnaryExpr>().operand;
  return object->is(ExprKind::String) ? &object->as<StringExpr>() : nullptr;
}

Image UnitEmitter::imageOf(const Type* type, const Initializer* initializer) {
  if (!initializer || (!initializer->value && initializer->parts.empty())) return {lower(type)};
  if (type->isRecord()) return recordImage(type, *initializer);
  if (!initializer->value) return arrayImage(type, *initializer);
  if (type->isArray()) return stringImage(type, initializer->value->as<StringExpr>());
  return scalarImage(initializer->value);
}

Image UnitEmitter::scalarImage(const Expr* value) {
  const ir::TypeId type = lower(value->type);
  if (const ConstantExpr* constant = asConstant(value))
    return {type, scalarOf(irBitsOf(*constant))};
  if (value->is(ExprKind::WideConstant))
    return {type,
            membersOf({scalarOf(value->as<WideExpr>().low), scalarOf(value->as<WideExpr>().high)})};
  if (const StringExpr* literal = stringPointedTo(value))
    return {type, {.kind = Contents::Address, .base = string(*literal)}};
  const auto& address = value->as<AddressExpr>();
  const ir::GlobalId base = address.base->is(ExprKind::String)
                                ? string(address.base->as<StringExpr>())
                                : global(*address.base->as<SymbolExpr>().symbol);
  const auto offset = static_cast<uint64_t>(signExtend(address.offset, value->type->bits()));
  return {
      type,
      {.kind = Contents::Address,
       .base = base,
       .bits = offset,
       .minus = address.minus ? global(*address.minus->as<SymbolExpr>().symbol) : ir::GlobalId()}};
}

Image UnitEmitter::stringImage(const Type* array, const StringExpr& literal) {
  const uint64_t unitBytes = array->element->size;
  const uint64_t count = array->isComplete ? array->count : literal.type->count;
  const std::string_view bytes = literal.bytes.substr(0, count * unitBytes);
  const ir::TypeId type = module.types.array(lower(array->element), count);
  if (unitBytes == 1) return {type, bytesOf(std::string(bytes))};
  std::vector<Contents> units;
  for (size_t at = 0; at < bytes.size(); at += unitBytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + at, unitBytes);
    units.push_back(scalarOf(bits));
  }
  return {type, membersOf(std::move(units))};
}

Image UnitEmitter::arrayImage(const Type* type, const Initializer& initializer) {
  const ir::TypeId element = lower(type->element);
  const uint64_t used = initializer.parts.back().index + 1;
  const uint64_t count = type->isComplete ? type->count : used;
  std::vector<std::pair<uint64_t, Image>> pieces;
  pieces.reserve(initializer.parts.size());
  bool fits = !isSparse(initializer);
  for (const Initializer& part : initializer.parts) {
    pieces.emplace_back(part.index * type->element->size, imageOf(type->element, &part));
    fits = fits && pieces.back().second.type == element;
  }
  if (!fits) {
    expose(type, ExposureCause::StaticImage, {});
    return assemble(std::move(pieces), count * type->element->size);
  }
  const ir::TypeId whole = type->isVector() ? lower(type) : module.types.array(element, count);
  const auto isAddress = [](const auto& piece) {
    return piece.second.contents.kind == Contents::Address;
  };
  if (element == ir::kI8 && type->isArray() && std::ranges::none_of(pieces, isAddress)) {
    std::string bytes(used, '\0');
    for (const auto& [offset, image] : pieces)
      bytes[offset] = static_cast<char>(image.contents.bits);
    return {whole, bytesOf(std::move(bytes))};
  }
  std::vector<Contents> members(used);
  for (size_t i = 0; i < pieces.size(); ++i)
    members[initializer.parts[i].index] = std::move(pieces[i].second.contents);
  return {whole, membersOf(std::move(members))};
}

Image UnitEmitter::recordImage(const Type* type, const Initializer& initializer) {
  const ir::TypeId own = lower(type);
  const ir::Type& shape = module.types[own];
  std::vector<std::pair<uint64_t, Image>> pieces;
  std::vector<unsigned> fields;
  std::map<uint64_t, uint8_t> bitFieldBytes;
  bool fits = true;
  for (const Initializer& part : initializer.parts) {
    const Member& member = type->tag->members[part.index];
    if (member.isBitField) {
      if (!part.value) continue;
      if (!asConstant(part.value))
        diagnostics.fatal(part.value->loc, "a bit-field cannot hold an address");
      addBitField(bitFieldBytes, member, asConstant(part.value)->bits);
      continue;
    }
    Image image = imageOf(member.type, &part);
    if (image.contents.kind == Contents::Zero && member.type->isComplete) continue;
    fields.push_back(lower.fieldOf(type, member));
    fits = fits && shape.fields[fields.back()] == image.type;
    pieces.emplace_back(member.offset, std::move(image));
  }
  if (fits && bitFieldBytes.empty()) {
    std::vector<Contents> members(shape.fields.size());
    for (size_t i = 0; i < pieces.size(); ++i)
      members[fields[i]] = std::move(pieces[i].second.contents);
    return {own, membersOf(std::move(members))};
  }
  expose(type, ExposureCause::StaticImage, type->tag->loc);
  for (const auto& [offset, byte] : bitFieldBytes)
    pieces.emplace_back(offset, Image{ir::kI8, scalarOf(byte)});
  std::ranges::stable_sort(pieces, {}, &std::pair<uint64_t, Image>::first);
  return assemble(std::move(pieces), type->size);
}

// A packed literal struct with each piece at its offset. A flexible array may overhang `size`.
Image UnitEmitter::assemble(std::vector<std::pair<uint64_t, Image>> pieces, uint64_t size) {
  std::vector<PlacedField> placed;
  placed.reserve(pieces.size());
  for (const auto& [offset, image] : pieces) {
    placed.push_back({offset, image.type});
    size = std::max(size, offset + module.types[image.type].size);
  }
  const FieldList list = lower.arrange(placed, size, 0);
  std::vector<Contents> members(list.types.size());
  for (size_t i = 0; i < pieces.size(); ++i)
    members[list.positions[i]] = std::move(pieces[i].second.contents);
  return {module.types.literalStruct(list.types, true), membersOf(std::move(members))};
}

}  // namespace dagcc::frontend
