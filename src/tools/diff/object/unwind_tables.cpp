// Finds each function's entry in the unwind tables, so that it is compared with the function and a
// table does not change whenever any function does. The entries are not decoded.
#include <elf.h>

#include <algorithm>
#include <utility>

#include "support/bits.h"
#include "support/text.h"
#include "tools/diff/object/contents.h"

namespace dagcc::diff {
namespace {

// Both tables point to a function by a signed offset from the field itself.
class FunctionPointers {
 public:
  FunctionPointers(const AddressMap& map, uint32_t table) : map_(map) {
    for (const ElfSection& section : map.file.sections) {
      if ((section.type != SHT_REL && section.type != SHT_RELA) || section.info != table) continue;
      for (const ElfRelocation& relocation : relocationsIn(section, map.file)) {
        if (relocation.type != 0) relocations_.emplace(relocation.offset, relocation);
      }
    }
  }

  std::optional<Place> at(Place field, unsigned bits) const {
    const int64_t stored = signExtend(map_.numberAt(field, 4).value_or(0), bits);
    if (map_.file.type != ET_REL) return map_.placeOf(field.address + stored);
    const auto found = relocations_.find(field.address);
    if (found == relocations_.end() || found->second.symbol >= map_.file.symbols.size())
      return std::nullopt;
    return map_.placeOf(map_.file.symbols[found->second.symbol]) +
           found->second.addend.value_or(stored);
  }

 private:
  const AddressMap& map_;
  std::map<uint64_t, ElfRelocation> relocations_;
};

// A frame description entry has its length, the offset of its common entry, the function's start
// and size, a counted string of pointers, and then the rules.
void readEhFrame(Contents& contents, uint32_t index) {
  constexpr uint64_t kCommonEntry = 4, kStart = 8, kPointers = 16;
  const AddressMap& map = contents.map;
  const ElfSection& section = map.file.sections[index];
  const FunctionPointers pointers(map, index);
  for (uint64_t offset = 0;;) {
    const Place entry{index, section.address + offset};
    const uint64_t size = 4 + map.numberAt(entry, 4).value_or(0);
    if (size == 4 || size > section.contents.size() - offset) return;
    std::string_view rules = section.contents.substr(std::exchange(offset, offset + size), size);
    const std::optional<Place> function = pointers.at(entry + kStart, 32);
    if (size <= kPointers || map.numberAt(entry + kCommonEntry, 4) == 0 || !function) continue;
    const uint8_t pointerBytes = rules[kPointers];
    rules.remove_prefix(std::min<size_t>(kPointers + 1 + pointerBytes, size));
    std::string& text = contents.unwindEntries[*function] = ".cfi_escape ";
    append(text, "{}", pointerBytes);
    for (const uint8_t byte : rules.substr(0, rules.find_last_not_of('\0') + 1))
      append(text, ",{:#x}", byte);
  }
}

// An entry has the function's start, and then its rules or the offset of longer ones.
void readArmIndex(Contents& contents, uint32_t index) {
  constexpr uint64_t kCannotUnwind = 1, kHasRules = 0x80000000;
  const AddressMap& map = contents.map;
  const ElfSection& section = map.file.sections[index];
  const FunctionPointers pointers(map, index);
  for (uint64_t offset = 0; offset + 8 <= section.contents.size(); offset += 8) {
    const Place entry{index, section.address + offset};
    const std::optional<Place> function = pointers.at(entry, 31);
    const uint64_t rules = *map.numberAt(entry + 4, 4);
    if (!function || rules == kCannotUnwind) continue;
    std::string& text = contents.unwindEntries[*function] = ".unwind_raw ";
    append(text, "{:#x}", (rules & kHasRules) != 0 ? rules : 0);
  }
}

}  // namespace

void findUnwindEntries(Contents& contents) {
  const std::vector<ElfSection>& sections = contents.map.file.sections;
  for (uint32_t index = 0; index < sections.size(); ++index) {
    if (sections[index].name == ".eh_frame") readEhFrame(contents, index);
    if (sections[index].name.starts_with(".ARM.exidx")) readArmIndex(contents, index);
  }
}

}  // namespace dagcc::diff
