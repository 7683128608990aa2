#include "support/elf.h"

#include <elf.h>

#include <cstddef>
#include <cstring>

#include "support/bits.h"

namespace dagcc {
namespace {

struct MalformedElf {};

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw MalformedElf{};
  return bytes.substr(offset, size);
}

template <class Record>
Record recordAt(std::string_view bytes, uint64_t offset) {
  Record record;
  const std::string_view part = slice(bytes, offset, sizeof record);
  std::memcpy(&record, part.data(), part.size());
  return record;
}

std::string_view stringAt(std::string_view table, uint64_t offset) {
  return slice(table, offset, table.find('\0', offset) - offset);
}

const ElfSection& sectionAt(const ElfFile& file, uint64_t index) {
  if (index >= file.sections.size()) throw MalformedElf{};
  return file.sections[index];
}

template <class Symbol>
std::vector<ElfSymbol> readSymbols(const ElfFile& file, uint32_t type) {
  std::string_view table, names, largeIndices;
  for (const ElfSection& section : file.sections) {
    if (section.type == SHT_SYMTAB_SHNDX) largeIndices = section.contents;
    if (section.type != type) continue;
    table = section.contents;
    names = sectionAt(file, section.link).contents;
  }
  std::vector<ElfSymbol> symbols;
  for (size_t i = 0; i * sizeof(Symbol) < table.size(); ++i) {
    const auto record = recordAt<Symbol>(table, i * sizeof(Symbol));
    ElfSymbol& symbol = symbols.emplace_back(
        ElfSymbol{.name = stringAt(names, record.st_name),
                  .value = record.st_value,
                  .size = record.st_size,
                  .binding = static_cast<uint8_t>(ELF64_ST_BIND(record.st_info)),
                  .type = static_cast<uint8_t>(ELF64_ST_TYPE(record.st_info)),
                  .other = record.st_other});
    const uint16_t index = record.st_shndx;
    if (index >= SHN_LORESERVE && index != SHN_XINDEX) {
      symbol.kind = index == SHN_COMMON ? ElfSymbol::Common : ElfSymbol::Absolute;
    } else if (index != SHN_UNDEF) {
      symbol.kind = ElfSymbol::InSection;
      symbol.section = index == SHN_XINDEX ? recordAt<uint32_t>(largeIndices, 4 * i) : index;
      sectionAt(file, symbol.section);
    }
  }
  return symbols;
}

template <class Header, class Segment, class Section, class Symbol>
ElfFile readClass(std::string_view bytes) {
  const auto header = recordAt<Header>(bytes, 0);
  ElfFile file{sizeof header.e_entry,    header.e_type, header.e_machine, header.e_flags,
               header.e_ident[EI_OSABI], header.e_entry};
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto each = recordAt<Segment>(bytes, header.e_phoff + i * sizeof(Segment));
    file.segments.push_back({each.p_type, each.p_flags, each.p_vaddr, each.p_paddr, each.p_filesz,
                             each.p_memsz, each.p_align});
  }
  const auto section = [&](uint64_t i) {
    return recordAt<Section>(bytes, header.e_shoff + i * sizeof(Section));
  };
  const auto contents = [&](const Section& each) {
    const bool isEmpty = each.sh_type == SHT_NOBITS || each.sh_type == SHT_NULL;
    return isEmpty ? "" : slice(bytes, each.sh_offset, each.sh_size);
  };
  if (header.e_shoff == 0) throw MalformedElf{};
  // Numbers too large for the header are in the first section's.
  const uint64_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
  const std::string_view names =
      contents(section(header.e_shstrndx == SHN_XINDEX ? section(0).sh_link : header.e_shstrndx));
  for (uint64_t i = 0; i < count; ++i) {
    const Section each = section(i);
    file.sections.push_back({stringAt(names, each.sh_name), contents(each), each.sh_type,
                             each.sh_link, each.sh_info, each.sh_flags, each.sh_addr, each.sh_size,
                             each.sh_addralign, each.sh_entsize});
  }
  file.symbols = readSymbols<Symbol>(file, SHT_SYMTAB);
  file.dynamicSymbols = readSymbols<Symbol>(file, SHT_DYNSYM);
  return file;
}

// A record without an addend is the start of one with.
template <class Record>
std::vector<ElfRelocation> readRelocations(const ElfSection& section, unsigned typeBits) {
  const bool hasAddends = section.type == SHT_RELA;
  const size_t size = hasAddends ? sizeof(Record) : offsetof(Record, r_addend);
  std::vector<ElfRelocation> relocations;
  for (size_t at = 0; at + size <= section.contents.size(); at += size) {
    Record record{};
    std::memcpy(&record, section.contents.data() + at, size);
    relocations.push_back({record.r_offset,
                           static_cast<uint32_t>(truncateTo(record.r_info, typeBits)),
                           static_cast<uint32_t>(record.r_info >> typeBits)});
    if (hasAddends) relocations.back().addend = record.r_addend;
  }
  return relocations;
}

}  // namespace

std::optional<ElfFile> readElf(std::string_view bytes) {
  if (bytes.size() < EI_NIDENT || !bytes.starts_with(ELFMAG) || bytes[EI_DATA] != ELFDATA2LSB)
    return std::nullopt;
  try {
    return bytes[EI_CLASS] == ELFCLASS32
               ? readClass<Elf32_Ehdr, Elf32_Phdr, Elf32_Shdr, Elf32_Sym>(bytes)
               : readClass<Elf64_Ehdr, Elf64_Phdr, Elf64_Shdr, Elf64_Sym>(bytes);
  } catch (const MalformedElf&) {
    return std::nullopt;
  }
}

std::vector<ElfRelocation> relocationsIn(const ElfSection& section, const ElfFile& file) {
  return file.wordSize == 4 ? readRelocations<Elf32_Rela>(section, 8)
                            : readRelocations<Elf64_Rela>(section, 32);
}

}  // namespace dagcc
