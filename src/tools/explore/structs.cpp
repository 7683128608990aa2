#include "tools/explore/structs.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/text/printer.h"
#include "opt/struct_layout/decision.h"
#include "support/text.h"

namespace dagcc::explore {
namespace {

namespace layout = ir::layout;

// For a struct that was read from IR text, and so has no C to go by.
ir::SourceStruct describeFields(const ir::Module& module, const ir::Type& type) {
  ir::SourceStruct source{.name = fmt::format("%{}", module.names[type.name]), .size = type.size};
  for (unsigned i = 0; i < type.fields.size(); ++i) {
    source.members.push_back(
        {.name = fmt::format("field {}", i),
         .declaration = fmt::format("{}: {}", i, ir::printType(module, type.fields[i])),
         .firstBit = type.offsets[i] * 8,
         .bitCount = module.types[type.fields[i]].size * 8,
         .field = i});
  }
  return source;
}

// The types of the program's variables, and those that it looks into.
std::set<ir::TypeId> typesInUse(const ir::Module& module) {
  std::set<ir::TypeId> used;
  const auto use = [&](ir::TypeId type) {
    while (type && module.types[type].element) type = module.types[type].element;
    used.insert(type);
  };
  for (const ir::GlobalId id : module.globals()) {
    if (!module[id].isFunction()) use(module[id].type);
  }
  layout::forEachInstruction(module, [&](const ir::Function& function, layout::Site site) {
    const ir::Value& value = function[site.value];
    if (value.op == ir::Op::Alloca || value.op == ir::Op::Gep) use(value.typeArgument());
  });
  return used;
}

std::string describeUse(const layout::FieldUsage& usage) {
  if (usage.isUnknown) return "its address is used";
  if (usage.isRead) return usage.isWritten ? "read and written" : "only read";
  return usage.isWritten ? "never read" : "unused";
}

// The pass sees a run of bit-fields as one field, so it cannot tell their uses apart.
bool sharesField(const ir::SourceStruct& source, const ir::SourceMember& member) {
  return member.isBitField &&
         std::ranges::count(source.members, member.field, &ir::SourceMember::field) > 1;
}

// `member` lies in this field of the old struct. Notes its fate, and adds it to its new part.
void moveMember(const ir::Types& types, const layout::Decision& decision, unsigned field,
                Member& member, std::vector<StructPart>& parts) {
  const layout::Plan& plan = *decision.plan;
  const std::optional<layout::FieldPlace>& place = plan.places[field];
  if (!place) {
    member.fate = plan.constants.contains(field) ? "removed: it has only one value" : "removed";
    return;
  }
  const ir::Type& old = types[decision.type];
  const ir::Type& part = types[plan.parts[place->part]];
  Member moved{member.name, member.declaration, member.firstBit, member.bitCount,
               member.isBitField};
  moved.firstBit += 8 * part.offsets[place->index] - 8 * old.offsets[field];
  if (part.fields[place->index] == old.fields[field]) {
    moved.nested = member.nested;
  } else {
    moved.bitCount = 8 * types[part.fields[place->index]].size;
  }
  if (place->narrowing != ir::Extension::None)
    member.fate = moved.fate = fmt::format("narrowed to {} bits", moved.bitCount);
  parts[place->part].members.push_back(std::move(moved));
}

// The hot part of a split struct ends in a pointer to the cold one.
Member linkIn(const ir::Types& types, ir::TypeId hot) {
  return {"", "(pointer to part 1)", 8 * types[hot].offsets.back(), 8 * types[ir::kPtr].size};
}

}  // namespace

Struct StructCatalogue::describe(const ir::SourceStruct& source) {
  const bool isSystem = files_.position(source.loc).isSystem;
  Struct described{.name = source.name,
                   .place = isSystem ? kNone : places_.of(source.loc),
                   .isUnnamed = source.isUnnamed,
                   .isSystem = isSystem,
                   .declared = {source.size}};
  for (const ir::SourceMember& member : source.members) {
    described.declared.members.push_back({member.name, member.declaration, member.firstBit,
                                          member.bitCount, member.isBitField,
                                          member.nested ? add(*member.nested) : kNone});
  }
  return described;
}

Index StructCatalogue::add(const ir::SourceStruct& source) {
  if (const auto known = bySource_.find(&source); known != bySource_.end()) return known->second;
  Struct described = describe(source);
  const SourcePosition at = files_.position(source.loc);
  std::string definition =
      fmt::format("{}:{}:{} {} {}", at.path, at.line, at.column, source.name, source.size);
  for (const Member& member : described.declared.members)
    append(definition, ";{} {} {}", member.declaration, member.firstBit, member.nested);
  const auto [entry, isNew] = byDefinition_.try_emplace(definition, structs_.size());
  if (isNew) structs_.push_back(std::move(described));
  return bySource_[&source] = entry->second;
}

void StructCatalogue::addAll(const ir::Module& module) {
  for (const auto& source : module.types.sourceStructs) {
    if (source->loc && !files_.position(source->loc).isSystem) add(*source);
  }
  const std::set<ir::TypeId> used = typesInUse(module);
  for (const ir::TypeId id : module.types.ids()) {
    const ir::Type& type = module.types[id];
    if (!type.name || type.fields.empty()) continue;
    sources_[id] = type.source ? type.source
                               : std::make_shared<ir::SourceStruct>(describeFields(module, type));
    if (!type.source || used.contains(id)) add(*sources_[id]);
  }
}

void StructCatalogue::addDecision(const ir::Module& module, const layout::Decision& decision) {
  if (!sources_.contains(decision.type)) return;
  const ir::SourceStruct& source = *sources_[decision.type];
  Index position = add(source);
  // One definition may be several types to the linker, each with a decision of its own.
  if (!structs_[position].decision.empty()) {
    position = static_cast<Index>(structs_.size());
    structs_.push_back(describe(source));
  }
  Struct& shown = structs_[position];
  shown.decision = decision.summary;
  if (decision.obstacle)
    shown.obstacle = {decision.obstacle->text, places_.of(decision.obstacle->loc)};
  // Of a frozen struct, the pass may have missed uses.
  if (!decision.plan) return;

  if (decision.changes) {
    for (const ir::TypeId part : decision.plan->parts)
      shown.parts.push_back({module.types[part].size});
  }
  for (size_t i = 0; i < source.members.size(); ++i) {
    const std::optional<unsigned> field = source.members[i].field;
    if (!field) continue;
    Member& member = shown.declared.members[i];
    const layout::FieldUsage& usage = decision.usage.fields[*field];
    if (!usage.isLive() || !sharesField(source, source.members[i])) member.use = describeUse(usage);
    if (decision.changes) moveMember(module.types, decision, *field, member, shown.parts);
  }
  if (decision.plan->scheme == layout::Scheme::Split)
    shown.parts[0].members.push_back(linkIn(module.types, decision.plan->parts[0]));
  for (StructPart& part : shown.parts)
    std::ranges::stable_sort(part.members, {}, &Member::firstBit);
}

}  // namespace dagcc::explore
