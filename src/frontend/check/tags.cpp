// Semantic analysis of structs, unions and enums: their tags (C17 6.7.2.3), members (6.7.2.1) and
// enumerators (6.7.2.2).
#include <algorithm>

#include "frontend/check/checker.h"
#include "frontend/check/record_layout.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

Tag& declareTag(Checker& checker, TagKind kind, Name name, SourceLoc loc) {
  Tag& tag = checker.types.newTag(kind, name, loc);
  if (name) checker.symbols.bind(checker.newSymbol(SymbolKind::Tag, name, loc, tag.type()));
  return tag;
}

bool checkKind(Checker& checker, const Tag& known, TagKind kind, SourceLoc loc) {
  if (known.kind == kind) return true;
  checker.diagnostics
      .error(loc, "'{}' is declared with '{}', but used here with '{}'", checker.show(known.name),
             keywordOf(known.kind), keywordOf(kind))
      .note(known.loc, "the earlier declaration is here");
  return false;
}

uint8_t bitFieldWidth(Checker& checker, const Member& member, const Expr* given) {
  const ConstantExpr* width = checker.integerConstant(given, "the width of a bit-field");
  if (!width || member.type->isError()) return 1;
  const unsigned most = member.type->is(TypeKind::Bool) ? 1 : member.type->bits();
  if (!member.type->isInteger()) {
    checker.diagnostics.error(member.loc, "a bit-field must have an integer type, not {}",
                              checker.show(member.type));
  } else if (member.type->isWide() || member.type->has(kAtomic)) {
    checker.diagnostics.error(member.loc, "a bit-field of type {} is not supported",
                              checker.show(member.type));
  } else if (width->bits > most) {
    checker.diagnostics.error(given->loc, "the width of a bit-field of {} must be from 0 to {}",
                              checker.show(member.type), most);
  } else if (width->bits == 0 && member.name) {
    checker.diagnostics.error(given->loc, "a bit-field of width zero cannot have a name");
  } else {
    return width->bits;
  }
  return 1;
}

void listMemberNames(Checker& checker, Tag& record) {
  std::vector<MemberName>& names = record.memberNames;
  for (uint32_t position = 0; position < record.members.size(); ++position) {
    const Member& member = record.members[position];
    if (member.name) names.push_back({member.name, member.loc, position});
    if (!member.isAnonymous() || !member.type->isRecord()) continue;
    for (const MemberName& inner : member.type->tag->memberNames)
      names.push_back({inner.name, inner.loc, position});
  }
  if (names.empty()) checker.extension(record.loc, "a struct or union without named members");
  std::ranges::stable_sort(names, {}, &MemberName::name);
  for (size_t i = 1; i < names.size(); ++i) {
    if (names[i].name != names[i - 1].name) continue;
    checker.diagnostics.error(names[i].loc, "duplicate member '{}'", checker.show(names[i].name))
        .note(names[i - 1].loc, "the earlier declaration is here");
  }
}

void checkFlexibleArray(Checker& checker, const Tag& record, const Member& member) {
  if (record.kind == TagKind::Union || &member != &record.members.back() ||
      record.members.size() == 1) {
    checker.diagnostics.error(
        member.loc, "flexible array member '{}' must come last in a struct, after another member",
        checker.show(member.name));
  }
}

bool isNegative(const Symbol* enumerator) {
  return enumerator->type->isSigned && static_cast<int64_t>(enumerator->value) < 0;
}

bool fits(const Symbol* enumerator, const Type* type) {
  if (!isNegative(enumerator))
    return fitsUnsigned(enumerator->value, type->bits() - type->isSigned);
  return type->isSigned && fitsSigned(static_cast<int64_t>(enumerator->value), type->bits());
}

}  // namespace

Tag& Checker::referToTag(TagKind kind, Name name, SourceLoc loc, bool isDeclaration) {
  const Symbol* known = isDeclaration ? symbols.findInCurrentScope(name, Namespace::Tags)
                                      : symbols.find(name, Namespace::Tags);
  if (known) {
    checkKind(*this, *known->type->tag, kind, loc);
    return *known->type->tag;
  }
  if (kind == TagKind::Enum && !isDeclaration)
    extension(loc, "an enum to be used before it is defined");
  if (prototypeDepth > 0) {
    diagnostics.warning(loc, "'{} {}' is declared in a parameter list, and is unknown outside it",
                        keywordOf(kind), show(name));
  }
  return declareTag(*this, kind, name, loc);
}

Tag& Checker::beginTag(TagKind kind, Name name, SourceLoc loc) {
  const Symbol* known = name ? symbols.findInCurrentScope(name, Namespace::Tags) : nullptr;
  Tag* tag = known ? known->type->tag : &declareTag(*this, kind, name, loc);
  if (!checkKind(*this, *tag, kind, loc)) {
    tag = &declareTag(*this, kind, name, loc);
  } else if (tag->isDefined) {
    diagnostics.error(loc, "redefinition of {}", show(tag->type()))
        .note(tag->loc, "the earlier definition is here");
    tag = &types.newTag(kind, name, loc);
  }
  tag->isDefined = true;
  tag->loc = loc;
  return *tag;
}

void Checker::addMember(Tag& record, const Declarator& declarator, const Expr* width) {
  Member member{.name = declarator.name,
                .loc = declarator.loc,
                .type = declarator.type,
                .requestedAlign = declarator.attributes.align,
                .isPacked = declarator.attributes.isPacked,
                .isBitField = width != nullptr};
  if (member.type->isVariablyModified && prototypeDepth > 0) {
    member.type =
        fail(member.loc, "a member of variable size in a parameter list is not supported")->type;
  } else if (!member.type->isComplete && !member.type->isArray()) {
    member.type = fail(member.loc, "member '{}' cannot have {} type {}", show(member.name),
                       member.type->isFunction() ? "function" : "incomplete", show(member.type))
                      ->type;
  }
  if (width) member.width = bitFieldWidth(*this, member, width);
  member.availability = declarator.attributes.availability;
  record.members.push_back(member);
}

void Checker::finishRecord(Tag& record, const Attributes& attributes, uint64_t packLimit) {
  listMemberNames(*this, record);
  uint64_t total = 0;
  for (Member& member : record.members) {
    if (!member.type->isComplete) checkFlexibleArray(*this, record, member);
    const Type* inner = member.type->innermost();
    record.hasConstMember |=
        inner->has(kConst) || (inner->isRecord() && inner->tag->hasConstMember);
    record.hasVolatileMember |= inner->holdsVolatile();
    total = (record.kind == TagKind::Struct ? total : 0) + member.type->size;
    if (total <= largestObjectSize()) continue;
    total = 0;
    member.type = fail(member.loc, "{} is too large", show(record.type()))->type;
  }
  record.mayAlias = attributes.mayAlias;
  const LayoutRequest request{attributes.isPacked, attributes.align, packLimit};
  const auto isVariable = [](const Member& member) { return member.type->isVariablyModified; };
  std::ranges::any_of(record.members, isVariable) ? layOutVariableRecord(record, request)
                                                  : layOut(record, request, unit.target);
  checkComplexity(record.type(), record.loc);
  if (attributes.isTransparent) makeTransparent(record.type(), record.loc);
}

// GNU C passes a transparent union as it would pass the first member. Only for a union of pointers
// is that the same as passing the union, so only those are supported.
void Checker::makeTransparent(const Type* type, SourceLoc loc) {
  const auto isPointer = [](const Member& member) { return member.type->isPointer(); };
  if (type->is(TypeKind::Union) && type->size == unit.target.wordBytes &&
      std::ranges::all_of(type->tag->members, isPointer)) {
    type->tag->isTransparent = true;
  } else {
    diagnostics.error(loc, "'transparent_union' is supported only on a union of pointers");
  }
}

// C23 6.7.3.3: the enum is complete at once, and its enumerators have its type.
void Checker::fixUnderlyingType(Tag& tag, const Type* type, SourceLoc loc) {
  if (type->isError()) return;
  if (options.standard < Standard::C23)
    extension(loc, "an enum with a fixed underlying type before C23");
  if (!type->isInteger() || type->tag || type->isWide()) {
    diagnostics.error(loc, "the underlying type of an enum cannot be {}", show(type));
  } else if (tag.type()->isComplete && (!tag.hasFixedType || tag.type()->kind != type->kind)) {
    diagnostics.error(loc, "{} was declared with another underlying type", show(tag.type()))
        .note(tag.loc, "the earlier declaration is here");
  } else {
    tag.hasFixedType = true;
    TypeTable::completeEnum(tag, types[type->kind]);
  }
}

Symbol* Checker::addEnumerator(const Tag& tag, Name name, SourceLoc loc, const Expr* given,
                               const Symbol* previous) {
  Symbol* enumerator = newSymbol(SymbolKind::Enumerator, name, loc, types[TypeKind::Int]);
  if (const ConstantExpr* known =
          given ? integerConstant(given, "an enumerator's value") : nullptr) {
    enumerator->value = known->bits;
    enumerator->type = types.integerPromotion(known->type);
  } else if (previous) {
    enumerator->value = previous->value + 1;
    enumerator->type = types.integer(8, previous->type->isSigned);
    if (!isNegative(previous) && (enumerator->value == 0 || isNegative(enumerator)))
      diagnostics.error(loc, "the value of '{}' is too large for any integer type", show(name));
  }
  if (tag.hasFixedType) {
    if (!fits(enumerator, tag.type()) || (tag.type()->is(TypeKind::Bool) && enumerator->value > 1))
      diagnostics.error(loc, "the value of '{}' does not fit {}", show(name),
                        show(types[tag.type()->kind]));
    enumerator->type = tag.type();
  } else if (fits(enumerator, types[TypeKind::Int])) {
    enumerator->type = types[TypeKind::Int];
  } else if (options.standard < Standard::C23) {
    extension(loc, "an enumerator outside the range of 'int'");
  }
  bindUnique(enumerator);
  return enumerator;
}

// As in GCC: unsigned unless a value is negative, and as wide as `int` unless packed or too narrow.
void Checker::finishEnum(Tag& tag, std::span<Symbol* const> enumerators,
                         const Attributes& attributes) {
  tag.enumerators = unit.arena.copy(enumerators);
  if (tag.hasFixedType) return;
  const bool isSigned = std::ranges::any_of(enumerators, isNegative);
  const bool isShort = attributes.isPacked || unit.target.options.shortEnums;
  unsigned bytes = attributes.modeBytes ? std::min<unsigned>(attributes.modeBytes, 8)
                   : isShort            ? 1
                                        : 4;
  for (const Symbol* enumerator : enumerators) {
    while (bytes < 8 && !fits(enumerator, types.integer(bytes, isSigned))) bytes *= 2;
  }
  TypeTable::completeEnum(tag, types.integer(bytes, isSigned));
  for (Symbol* enumerator : enumerators) {
    if (!enumerator->type->is(TypeKind::Int)) enumerator->type = tag.type();
  }
}

}  // namespace dagcc::frontend
