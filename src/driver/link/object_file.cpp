#include "driver/link/object_file.h"

#include <elf.h>

#include "support/bits.h"
#include "support/elf.h"

namespace dagcc::driver {
namespace {

template <class Record>
void appendRecord(std::string& out, const Record& record) {
  out.append(reinterpret_cast<const char*>(&record), sizeof record);
}

}  // namespace

std::optional<ObjectFile> readObjectFile(std::string_view bytes) {
  const std::optional<ElfFile> elf = readElf(bytes);
  if (!elf) return std::nullopt;
  ObjectFile object{bytes, elf->type == ET_REL};
  for (const ElfSection& section : elf->sections) {
    if (section.type != SHT_NULL) object.sections[section.name] = section.contents;
  }
  for (const ElfSymbol& symbol : object.isRelocatable ? elf->symbols : elf->dynamicSymbols) {
    object.sourceCount += symbol.type == STT_FILE ? 1 : 0;
    if (symbol.binding == STB_LOCAL) continue;
    object.symbols.push_back({symbol.name,
                              symbol.kind == ElfSymbol::Undefined ? ObjectSymbol::Undefined
                              : symbol.kind == ElfSymbol::Common  ? ObjectSymbol::Common
                                                                  : ObjectSymbol::Defined,
                              symbol.binding == STB_WEAK,
                              ELF64_ST_VISIBILITY(symbol.other) == STV_HIDDEN});
  }
  return object;
}

std::string writeSimulatorObject(std::string_view listing, std::string_view ir,
                                 std::span<const ObjectSymbol> symbols) {
  constexpr uint16_t kListing = 1, kStrings = 3;
  constexpr uint16_t kSectionOfKind[] = {SHN_UNDEF, SHN_COMMON, kListing};
  std::string strings(1, '\0');
  const auto addString = [&](std::string_view text) {
    const auto offset = static_cast<uint32_t>(strings.size());
    strings.append(text) += '\0';
    return offset;
  };
  std::string table(sizeof(Elf64_Sym), '\0');
  for (const ObjectSymbol& symbol : symbols) {
    const uint8_t info = ELF64_ST_INFO(symbol.isWeak ? STB_WEAK : STB_GLOBAL, STT_NOTYPE);
    appendRecord(table, Elf64_Sym{.st_name = addString(symbol.name),
                                  .st_info = info,
                                  .st_shndx = kSectionOfKind[symbol.kind],
                                  .st_size = symbol.kind == ObjectSymbol::Common ? 1U : 0U});
  }
  // clang-format off
  std::vector<Elf64_Shdr> sections = {
      {},
      {.sh_name = addString(kListingSection), .sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR},
      {.sh_name = addString(".symtab"), .sh_type = SHT_SYMTAB, .sh_link = kStrings, .sh_info = 1, .sh_entsize = sizeof(Elf64_Sym)},
      {.sh_name = addString(".strtab"), .sh_type = SHT_STRTAB}};
  if (!ir.empty()) sections.push_back({.sh_name = addString(kIrSection), .sh_type = SHT_PROGBITS, .sh_flags = SHF_EXCLUDE});
  // clang-format on
  const std::string_view contents[] = {"", listing, table, strings, ir};

  std::string body;
  for (size_t i = 1; i < sections.size(); ++i) {
    sections[i].sh_offset = sizeof(Elf64_Ehdr) + body.size();
    sections[i].sh_size = contents[i].size();
    body.append(contents[i]).resize(alignUp(body.size(), 8));
  }
  std::string out;
  appendRecord(out, Elf64_Ehdr{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT},
                               .e_type = ET_REL,
                               .e_machine = EM_NONE,
                               .e_version = EV_CURRENT,
                               .e_shoff = sizeof(Elf64_Ehdr) + body.size(),
                               .e_ehsize = sizeof(Elf64_Ehdr),
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = static_cast<uint16_t>(sections.size()),
                               .e_shstrndx = kStrings});
  out += body;
  for (const Elf64_Shdr& section : sections) appendRecord(out, section);
  return out;
}

}  // namespace dagcc::driver
