#include "frontend/irgen/source_structs.h"

#include "ir/source_struct.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

bool hasFixedLayout(const Tag& tag) {
  return tag.kind != TagKind::Enum && tag.type()->isComplete && !tag.type()->hasVariableSize;
}

ir::SourceMember describeMember(const Member& member, const Names& names) {
  const std::string name(names[member.name]);
  ir::SourceMember described{.name = name,
                             .declaration = spell(member.type, names, true, name),
                             .firstBit = member.offset * 8 + member.firstBit,
                             .bitCount = member.isBitField ? member.width : member.type->size * 8,
                             .isBitField = member.isBitField};
  if (member.isBitField) append(described.declaration, " : {}", member.width);
  return described;
}

}  // namespace

void describeStructs(const TranslationUnit& unit, TypeLowering& lower, ir::Types& types) {
  // All are made first, since a member's struct may be declared after the struct around it.
  std::vector<std::shared_ptr<ir::SourceStruct>> byTag;
  for (const Tag& tag : unit.types.tags())
    byTag.push_back(hasFixedLayout(tag) ? std::make_shared<ir::SourceStruct>() : nullptr);

  for (const Tag& tag : unit.types.tags()) {
    const std::shared_ptr<ir::SourceStruct>& described = byTag[tag.index];
    if (!described) continue;
    *described = {.name = spell(tag.type(), unit.names),
                  .isUnnamed = !tag.name && !tag.typedefName,
                  .loc = tag.loc,
                  .size = tag.type()->size};
    const ir::TypeId lowered = lower.typeIfLowered(tag);
    for (const Member& member : tag.members) {
      if (member.isPadding()) continue;
      ir::SourceMember& added = described->members.emplace_back(describeMember(member, unit.names));
      if (lowered && tag.kind == TagKind::Struct) added.field = lower.fieldOf(tag.type(), member);
      if (member.type->isRecord()) added.nested = byTag[member.type->tag->index];
    }
    types.sourceStructs.push_back(described);
    if (lowered) types.setSource(lowered, described);
  }
}

}  // namespace dagcc::frontend
