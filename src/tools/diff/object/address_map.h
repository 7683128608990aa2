// Gives each address in an object a name that does not change when code before it grows: a symbol,
// an offset from one, or a local label.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/elf.h"

namespace dagcc::diff {

struct Place {
  uint32_t section = 0;
  uint64_t address = 0;  // In a relocatable object, each section starts at 0.

  Place operator+(int64_t bytes) const { return {section, address + bytes}; }
  auto operator<=>(const Place&) const = default;
};

// A function or a variable. The definitions of a section do not overlap.
struct Definition {
  struct Alias {
    std::string name;  // Unique in the file, and quoted if need be.
    const ElfSymbol* symbol;
  };
  uint64_t start = 0, end = 0;
  std::vector<Alias> aliases;  // The first is the one that it goes by.
};

class AddressMap {
 public:
  explicit AddressMap(const ElfFile& file);

  // Where an address of a linked program lies, if in any section.
  std::optional<Place> placeOf(uint64_t address) const;
  Place placeOf(const ElfSymbol& symbol) const;
  const Definition* definitionAt(Place place) const;
  // The bytes there, as a number. None beyond the section's contents.
  std::optional<uint64_t> numberAt(Place place, unsigned size) const;

  // Adds a label if it needs one. `from` is the function that refers to the place.
  std::string nameOf(Place place, const Definition* from = nullptr);

  const ElfFile& file;
  std::vector<std::vector<Definition>> definitions;  // For each section, in order of address.
  std::set<Place> labels;
  std::map<Place, std::string> gotSlots;  // What each slot of the global offset table points to.

 private:
  std::map<uint64_t, uint32_t> sectionAtAddress_;
};

std::string labelAt(Place place);
// As an assembler would take it.
std::string quoteName(std::string_view name);
std::string quoteString(std::string_view bytes);
std::string withOffset(std::string name, int64_t offset);

}  // namespace dagcc::diff
