#include "frontend/irgen/link_types.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/hash_index.h"

namespace dagcc::frontend {

// Only a struct with a tag can mention itself, so this ends.
const std::string& LinkTypes::tagOf(const Tag& tag) {
  std::string& text = tags_[tag.index];
  if (!text.empty()) return text;
  if (tag.name) return text = fmt::format("{} {}", keywordOf(tag.kind), names_[tag.name]);
  return text = fmt::format("{} #{:016x}", keywordOf(tag.kind), hashBytes(membersOf(tag)));
}

std::string LinkTypes::textOf(const Type* type, bool isBehindPointer) {
  if (type->isFunction()) return textOf(type->element->unqualified) + " ()";
  if (type->isArray() || type->isVector()) {
    const std::string count = isBehindPointer ? "" : std::to_string(type->count);
    return fmt::format("{} [{}]", textOf(type->element, isBehindPointer), count);
  }
  std::string text;
  if (type->isPointer()) {
    text = textOf(type->element, true) + " *";
  } else if (type->isRecord()) {
    text = tagOf(*type->tag);
  } else if (type->isComplex()) {
    text = textOf(type->element) + " _Complex";
  } else {
    const Type plain{.kind = type->kind};
    text = spell(&plain, names_);
  }
  return text + (type->has(kConst) ? " const" : "") + (type->has(kVolatile) ? " volatile" : "");
}

std::string LinkTypes::membersOf(const Tag& tag) {
  std::vector<std::string> members;
  members.reserve(tag.members.size());
  for (const Member& member : tag.members) {
    members.push_back(fmt::format(" {} {}{};", textOf(member.type), names_[member.name],
                                  member.isBitField ? fmt::format(":{}", member.width) : ""));
  }
  if (tag.kind == TagKind::Union) std::ranges::sort(members);
  return fmt::format(" {{{} }}", fmt::join(members, ""));
}

std::string LinkTypes::definitionOf(const Tag& tag) {
  return tagOf(tag) + (tag.type()->isComplete ? membersOf(tag) : "");
}

std::vector<std::string> LinkTypes::structTagsOf(const Type* type) {
  std::vector<std::string> tags;
  const auto note = [&](size_t position, const Type* reached) {
    while (reached->element) reached = reached->element;
    if (!reached->isRecord()) return;
    tags.resize(position);
    tags.push_back(tagOf(*reached->tag));
  };
  note(0, type);
  for (size_t i = 0; i < type->parameters.size(); ++i) note(i + 1, type->parameters[i]);
  return tags;
}

}  // namespace dagcc::frontend
