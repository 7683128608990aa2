#include "tools/diff/object/address_map.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <tuple>
#include <unordered_map>

#include "support/text.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// Assemblers also keep some local labels, and mapping symbols such as `$d`. Linkers add marks such
// as `_end`, which name no object.
bool isDefinition(const ElfSymbol& symbol, const ElfFile& file) {
  if (symbol.kind != ElfSymbol::InSection || symbol.name.empty() || symbol.type == STT_SECTION)
    return false;
  if (symbol.binding == STB_LOCAL && isAmong(symbol.name, ".L* $*")) return false;
  const bool isInCode = (file.sections[symbol.section].flags & SHF_EXECINSTR) != 0;
  return file.type == ET_REL || symbol.size != 0 || (isInCode && symbol.type == STT_FUNC);
}

}  // namespace

AddressMap::AddressMap(const ElfFile& file) : file(file), definitions(file.sections.size()) {
  for (uint32_t i = 0; i < file.sections.size(); ++i) {
    const ElfSection& section = file.sections[i];
    if (file.type != ET_REL && (section.flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
        section.size != 0)
      sectionAtAddress_[section.address] = i;
  }

  std::vector<const ElfSymbol*> symbols;
  for (const ElfSymbol& symbol : file.symbols.empty() ? file.dynamicSymbols : file.symbols) {
    if (isDefinition(symbol, file)) symbols.push_back(&symbol);
  }
  // Of the names for one address, the one that a programmer wrote has the fewest underscores.
  std::ranges::stable_sort(symbols, {}, [](const ElfSymbol* symbol) {
    return std::tuple(symbol->binding == STB_LOCAL, symbol->name.find_first_not_of('_'),
                      symbol->name);
  });
  std::unordered_map<std::string, unsigned> uses;
  std::map<Place, Definition> byPlace;
  for (const ElfSymbol* symbol : symbols) {
    const Place place = placeOf(*symbol);
    const ElfSection& section = file.sections[place.section];
    if (place.address - section.address > section.size) continue;
    std::string name(symbol->name);  // Several files may each have a static of this name.
    while (const unsigned earlier = uses[name]++) append(name, ".{}", earlier + 1);
    const uint64_t room = section.address + section.size - place.address;
    Definition& definition = byPlace[place];
    definition.start = place.address;
    definition.end = std::max(
        definition.end, place.address + (symbol->size != 0 ? std::min(symbol->size, room) : room));
    definition.aliases.push_back({quoteName(name), symbol});
  }
  for (auto& [place, definition] : byPlace) {
    std::vector<Definition>& all = definitions[place.section];
    if (!all.empty()) all.back().end = std::min(all.back().end, definition.start);
    all.push_back(std::move(definition));
  }
}

std::optional<Place> AddressMap::placeOf(uint64_t address) const {
  const auto next = sectionAtAddress_.upper_bound(address);
  if (next == sectionAtAddress_.begin()) return std::nullopt;
  const auto [start, index] = *std::prev(next);
  if (address - start >= file.sections[index].size) return std::nullopt;
  return Place{index, address};
}

Place AddressMap::placeOf(const ElfSymbol& symbol) const {
  Place place{symbol.section, symbol.value};
  if (file.machine == EM_ARM && symbol.type == STT_FUNC) place.address &= ~uint64_t{1};  // Thumb.
  const auto threadLocals = std::ranges::find(file.segments, PT_TLS, &ElfSegment::type);
  if (symbol.type == STT_TLS && threadLocals != file.segments.end())
    place.address += threadLocals->address;
  return place;
}

const Definition* AddressMap::definitionAt(Place place) const {
  const std::vector<Definition>& all = definitions[place.section];
  const auto next = std::ranges::upper_bound(all, place.address, {}, &Definition::start);
  return next != all.begin() && place.address < next[-1].end ? &next[-1] : nullptr;
}

std::optional<uint64_t> AddressMap::numberAt(Place place, unsigned size) const {
  const std::string_view bytes = file.sections[place.section].contents;
  const uint64_t offset = place.address - file.sections[place.section].address;
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  uint64_t number = 0;
  std::memcpy(&number, bytes.data() + offset, size);
  return number;
}

std::string AddressMap::nameOf(Place place, const Definition* from) {
  const ElfSection& section = file.sections[place.section];
  if (file.type != ET_REL && section.name.starts_with(".got")) {
    const auto slot = gotSlots.find(place);
    return slot != gotSlots.end() ? fmt::format("got({})", slot->second) : "got";
  }
  const Definition* definition = definitionAt(place);
  if (definition != nullptr && (definition != from || place.address == definition->start))
    return withOffset(definition->aliases[0].name, place.address - definition->start);
  if (place.address - section.address > section.size)
    return withOffset(quoteName(section.name), place.address - section.address);
  labels.insert(place);
  return labelAt(place);
}

std::string labelAt(Place place) { return fmt::format(".L{}_{:x}", place.section, place.address); }

std::string quoteName(std::string_view name) {
  const bool isPlain = std::ranges::all_of(name, [](char c) {
    return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_' || c == '.';
  });
  return isPlain && !name.empty() && !isDigit(name[0]) ? std::string(name) : quoteString(name);
}

std::string quoteString(std::string_view bytes) {
  std::string text = "\"";
  for (const uint8_t c : bytes) {
    if (c == '\n' || c == '\t') {
      text += c == '\n' ? "\\n" : "\\t";
    } else if (c < ' ' || c > '~' || c == '"' || c == '\\') {
      append(text, "\\{:03o}", c);
    } else {
      text += static_cast<char>(c);
    }
  }
  return text += '"';
}

std::string withOffset(std::string name, int64_t offset) {
  if (offset != 0) append(name, "{:+}", offset);
  return name;
}

}  // namespace dagcc::diff
