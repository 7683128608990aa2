#include "ir/link/structs.h"

#include <fmt/format.h>

#include <algorithm>

namespace dagcc::ir {
namespace {

std::string_view tagIn(std::string_view definition) {
  return definition.substr(0, definition.find(" {"));
}

// The tags that a definition's members mention. No member can be called `struct` or `union`.
std::vector<std::string_view> mentionsIn(std::string_view definition) {
  std::vector<std::string_view> tags;
  for (const std::string_view keyword : {" struct ", " union "}) {
    for (size_t at = definition.find(keyword); at != std::string_view::npos;
         at = definition.find(keyword, at + 1)) {
      const size_t end = definition.find_first_of(" ;", at + keyword.size());
      tags.push_back(definition.substr(at + 1, end - at - 1));
    }
  }
  return tags;
}

}  // namespace

StructLinker::StructLinker(std::span<Module* const> parts, Module& linked)
    : parts_(parts), linked_(linked) {
  for (size_t part = 0; part < parts.size(); ++part) {
    const Types& types = parts[part]->types;
    std::ranges::copy(types.sourceStructs, std::back_inserter(linked.types.sourceStructs));
    nodeOf_.emplace_back(types.ids().limit);
    linkedTypes_.emplace_back(types.ids().limit);
    for (const TypeId id : types.ids()) {
      if (!types[id].name) continue;
      nodeOf_[part][id] = nodes_.size();
      if (!types[id].isOpaque && !types[id].definition.empty())
        completeByTag_[tagIn(types[id].definition)].push_back(nodes_.size());
      nodes_.push_back({part, id});
      sameType_.add();
    }
  }
  unify();
  for (size_t node = 0; node < nodes_.size(); ++node) linkedStruct(node);
  uniteRecords();
}

// The part's complete struct with this tag. None if it has no such struct, or has several in
// different scopes.
std::optional<size_t> StructLinker::onlyMeaning(size_t part, std::string_view tag) const {
  const auto found = completeByTag_.find(tag);
  if (found == completeByTag_.end()) return std::nullopt;
  const auto own = std::ranges::equal_range(found->second, part, {},
                                            [&](size_t node) { return nodes_[node].part; });
  return own.size() == 1 ? std::optional(own.front()) : std::nullopt;
}

// A pair that is already being compared is taken to be compatible, which ends the recursion.
bool StructLinker::areCompatible(size_t a, size_t b, Assumptions& assumed) const {
  if (sameType_.find(a) == sameType_.find(b) || !assumed.emplace(a, b).second) return true;
  const Type& first = typeAt(a);
  const Type& second = typeAt(b);
  if (first.definition.empty() || first.definition != second.definition ||
      first.isOpaque != second.isOpaque || first.isPacked != second.isPacked ||
      first.offsets != second.offsets)
    return false;
  for (size_t i = 0; i < first.fields.size(); ++i) {
    if (!haveOneShape(nodes_[a].part, first.fields[i], nodes_[b].part, second.fields[i], assumed))
      return false;
  }
  return std::ranges::all_of(mentionsIn(first.definition), [&](std::string_view tag) {
    const auto here = onlyMeaning(nodes_[a].part, tag);
    const auto there = onlyMeaning(nodes_[b].part, tag);
    return !here || !there || areCompatible(*here, *there, assumed);
  });
}

bool StructLinker::haveOneShape(size_t part, TypeId type, size_t otherPart, TypeId other,
                                Assumptions& assumed) const {
  const Type& a = parts_[part]->types[type];
  const Type& b = parts_[otherPart]->types[other];
  if (a.name && b.name)
    return areCompatible(nodeOf_[part][type], nodeOf_[otherPart][other], assumed);
  if (a.name || b.name || a.kind != b.kind || a.bits != b.bits || a.offsets != b.offsets ||
      a.count != b.count || a.isPacked != b.isPacked)
    return false;
  for (size_t i = 0; i < (a.element ? 1 : a.fields.size()); ++i) {
    if (!haveOneShape(part, a.member(i), otherPart, b.member(i), assumed)) return false;
  }
  return true;
}

// Compatibility is not transitive, but an object can be passed along a chain of compatible types,
// so the whole chain is merged.
void StructLinker::unify() {
  for (const auto& [tag, nodes] : completeByTag_) {
    for (const size_t later : nodes) {
      for (const size_t earlier : nodes) {
        if (nodes_[earlier].part >= nodes_[later].part) break;
        Assumptions assumed;
        if (!areCompatible(earlier, later, assumed)) continue;
        const size_t a = sameType_.find(earlier);
        const size_t b = sameType_.find(later);
        sameType_.merge(std::min(a, b), std::max(a, b));
      }
    }
  }
}

TypeId StructLinker::linkedStruct(size_t node) {
  node = sameType_.find(node);
  if (nodes_[node].linked) return nodes_[node].linked;
  const size_t part = nodes_[node].part;
  const Type& type = typeAt(node);
  const std::string_view stem = parts_[part]->names[type.name];
  std::string name(stem);
  for (unsigned n = 1; !takenNames_.insert(name).second; ++n) name = fmt::format("{}.{}", stem, n);
  const TypeId id = nodes_[node].linked = linked_.types.namedStruct(linked_.names.intern(name));
  linked_.types.setDefinition(id, type.definition);
  linked_.types.setDeclarations(id, type.declarations);
  linked_.types.setSource(id, type.source);
  if (!type.isOpaque) linked_.types.setFields(id, fieldsOf(part, type), type.isPacked);
  return id;
}

TypeId StructLinker::typeOf(size_t part, TypeId id) {
  if (!id || id <= kPtr) return id;
  TypeId& known = linkedTypes_[part][id];
  if (known) return known;
  const Type& type = parts_[part]->types[id];
  Types& types = linked_.types;
  if (type.name) return known = linkedStruct(nodeOf_[part][id]);
  if (type.isInteger()) return known = types.integer(type.bits);
  if (type.isVector()) return known = types.vector(typeOf(part, type.element), type.count);
  if (type.element) return known = types.array(typeOf(part, type.element), type.count);
  return known = types.literalStruct(fieldsOf(part, type), type.isPacked);
}

std::vector<TypeId> StructLinker::fieldsOf(size_t part, const Type& type) {
  std::vector<TypeId> fields = type.fields;
  for (TypeId& field : fields) field = typeOf(part, field);
  return fields;
}

// Keeps the first place for each cause. A struct without a record is frozen as it is.
void StructLinker::exposeOnce(TypeId type, const Exposure& exposure) {
  if (linked_.types[type].exposuresKnown) {
    std::vector<Exposure>& record = linked_.types.exposureRecord(type);
    if (std::ranges::count(record, exposure.cause, &Exposure::cause) != 0) return;
    record.push_back(exposure);
  }
  const Type& whole = linked_.types[type];
  if (whole.kind == TypeKind::Array) exposeOnce(whole.element, exposure);
  for (const TypeId field : whole.fields) exposeOnce(field, exposure);
}

void StructLinker::uniteRecords() {
  std::set<TypeId> unrecorded;
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (!typeAt(node).exposuresKnown) unrecorded.insert(linkedStruct(node));
  }
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (unrecorded.contains(linkedStruct(node))) continue;
    std::vector<Exposure>& record = linked_.types.exposureRecord(linkedStruct(node));
    for (const Exposure& exposure : typeAt(node).exposures) {
      if (std::ranges::count(record, exposure.cause, &Exposure::cause) == 0)
        record.push_back(exposure);
    }
  }
  // What a file does to an incomplete struct, it may do to any struct with that tag.
  for (size_t node = 0; node < nodes_.size(); ++node) {
    const auto complete = completeByTag_.find(typeAt(node).definition);
    if (!typeAt(node).isOpaque || complete == completeByTag_.end()) continue;
    for (const size_t other : complete->second) {
      for (const Exposure& exposure : typeAt(node).exposures)
        exposeOnce(linkedStruct(other), exposure);
    }
  }
}

bool StructLinker::agree(size_t part, std::string_view tag, size_t otherPart,
                         std::string_view otherTag) {
  if (tag != otherTag) return false;
  const auto here = onlyMeaning(part, tag);
  const auto there = onlyMeaning(otherPart, tag);
  return !here || !there || sameType_.find(*here) == sameType_.find(*there);
}

void StructLinker::expose(size_t part, std::string_view tag, const Exposure& exposure) {
  std::set<size_t> seen;
  std::vector<std::pair<size_t, std::string_view>> worklist{{part, tag}};
  while (!worklist.empty()) {
    const auto [from, wanted] = worklist.back();
    worklist.pop_back();
    const auto found = completeByTag_.find(wanted);
    if (found == completeByTag_.end()) continue;
    const auto own = onlyMeaning(from, wanted);
    for (const size_t node : own ? std::vector{*own} : found->second) {
      if (!seen.insert(node).second) continue;
      exposeOnce(linkedStruct(node), exposure);
      for (const std::string_view mention : mentionsIn(typeAt(node).definition))
        worklist.emplace_back(nodes_[node].part, mention);
    }
  }
}

}  // namespace dagcc::ir
