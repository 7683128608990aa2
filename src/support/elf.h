// Reads a little-endian ELF file of either class. The constants are those of <elf.h>.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace dagcc {

struct ElfSegment {
  uint32_t type = 0, flags = 0;
  uint64_t address = 0, loadAddress = 0, fileSize = 0, memorySize = 0, alignment = 0;
};

struct ElfSection {
  std::string_view name;
  std::string_view contents;  // Empty for a section of zeros that takes no room in the file.
  uint32_t type = 0, link = 0, info = 0;
  uint64_t flags = 0, address = 0, size = 0, alignment = 0, entrySize = 0;
};

struct ElfSymbol {
  enum Kind : uint8_t { Undefined, Common, Absolute, InSection };
  std::string_view name;
  uint64_t value = 0, size = 0;
  Kind kind = Undefined;
  uint32_t section = 0;
  uint8_t binding = 0, type = 0, other = 0;
};

struct ElfRelocation {
  uint64_t offset = 0;
  uint32_t type = 0, symbol = 0;
  std::optional<int64_t> addend;  // None if it is in the bytes that are relocated.
};

// It refers to the bytes that it was read from.
struct ElfFile {
  unsigned wordSize = 0;
  uint16_t type = 0, machine = 0;
  uint32_t flags = 0;
  uint8_t osAbi = 0;
  uint64_t entry = 0;
  std::vector<ElfSegment> segments;
  std::vector<ElfSection> sections;
  std::vector<ElfSymbol> symbols, dynamicSymbols;
};

// None unless the bytes are well formed, and have a table of sections.
std::optional<ElfFile> readElf(std::string_view bytes);

// For a section of type SHT_REL or SHT_RELA.
std::vector<ElfRelocation> relocationsIn(const ElfSection& section, const ElfFile& file);

}  // namespace dagcc
