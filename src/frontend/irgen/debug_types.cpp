// C's types as debug information has them: a qualifier or a typedef is a type of its own, derived
// from another.
#include "frontend/irgen/debug_info.h"

namespace dagcc::frontend {
namespace {

using ir::debug::SourceType;

SourceType::Encoding encodingOf(const Type* type) {
  if (type->isComplex())
    return type->element->isFloating() ? SourceType::Complex : SourceType::ComplexInteger;
  if (type->isFloating()) return SourceType::Float;
  if (type->is(TypeKind::Bool)) return SourceType::Boolean;
  if (type->isCharacter())
    return type->isSigned ? SourceType::SignedChar : SourceType::UnsignedChar;
  return type->isSigned ? SourceType::Signed : SourceType::Unsigned;
}

}  // namespace

ir::debug::SourceTypeId DebugInfoEmitter::derive(SourceType type) {
  SourceTypeId& known = derived_[{type.kind, type.name, type.base, type.count, type.isComplete}];
  if (!known) known = info_.types.add(std::move(type));
  return known;
}

ir::debug::SourceTypeId DebugInfoEmitter::typeOf(const Type* type) {
  constexpr std::pair<Qualifier, SourceType::Kind> kQualifiers[] = {
      {kAtomic, SourceType::Atomic},
      {kRestrict, SourceType::Restrict},
      {kConst, SourceType::Const},
      {kVolatile, SourceType::Volatile}};
  if (const auto known = types_.find(type); known != types_.end()) return known->second;
  SourceTypeId id = plainTypeOf(type);
  if (type->typedefName)
    id = derive({.kind = SourceType::Typedef,
                 .name = nameOf(type->typedefName),
                 .size = type->size,
                 .base = id});
  for (const auto& [qualifier, kind] : kQualifiers) {
    if (type->has(qualifier) && !type->isArray())
      id = derive({.kind = kind, .size = type->size, .base = id});
  }
  return types_[type] = id;
}

ir::debug::SourceTypeId DebugInfoEmitter::plainTypeOf(const Type* type) {
  if (type->tag) return tagTypeOf(*type->tag);
  if (type->isVoid()) return {};
  if (isNumber(type)) {
    const std::string name = spell(type->unqualified, unit_.names, false);
    return derive({.name = name, .size = type->size, .encoding = encodingOf(type)});
  }
  SourceType derived{
      .kind = SourceType::Pointer, .size = type->size, .base = typeOf(type->element)};
  if (type->isPointer()) return derive(derived);
  if (type->isFunction()) {
    derived.kind = SourceType::Function;
    derived.isComplete = type->hasPrototype;
    derived.isVariadic = type->isVariadic;
    for (const Type* parameter : type->parameters)
      derived.members.push_back({.type = typeOf(parameter)});
    return info_.types.add(derived);
  }
  derived.kind = type->isVector() ? SourceType::Vector : SourceType::Array;
  derived.count = type->count;
  derived.isComplete = type->isComplete && !type->length;
  if (!type->length || open_.empty()) return derive(derived);
  if (!variables_.contains(type->length)) declare(*type->length, open_.back());
  derived.length = variableOf(*type->length);
  return info_.types.add(derived);
}

// Its number comes first, since a member may point to it.
ir::debug::SourceTypeId DebugInfoEmitter::tagTypeOf(const Tag& tag) {
  constexpr SourceType::Kind kKinds[] = {SourceType::Struct, SourceType::Union, SourceType::Enum};
  if (const auto known = tags_.find(&tag); known != tags_.end()) return known->second;
  const Type* type = tag.type();
  const SourceTypeId id = tags_[&tag] = info_.types.add({});
  SourceType described{.kind = kKinds[static_cast<size_t>(tag.kind)],
                       .name = nameOf(tag.name),
                       .loc = tag.loc,
                       .size = type->size,
                       .encoding = encodingOf(type),
                       .isComplete = type->isComplete && !type->hasVariableSize,
                       .layoutName = lower_.stemOf(tag)};
  for (const Symbol* enumerator : tag.enumerators)
    described.members.push_back({.name = nameOf(enumerator->name), .value = enumerator->value});
  if (tag.kind == TagKind::Enum && type->isComplete)
    described.base = typeOf(unit_.types[type->kind]);
  for (const Member& member : tag.members) {
    if (member.isPadding() || !described.isComplete) continue;
    described.members.push_back({nameOf(member.name), member.loc, typeOf(member.type),
                                 8 * member.offset + member.firstBit,
                                 member.isBitField ? member.width : 0U});
  }
  info_.types[id] = std::move(described);
  return id;
}

}  // namespace dagcc::frontend
