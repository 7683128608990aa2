// Debug sections change the numbers of sections and symbols, so neither number is used here.
#include "tools/diff/object/image.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "support/hash_index.h"
#include "support/text.h"
#include "tools/diff/object/address_map.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

bool isRelocations(const ElfSection& section) {
  return (section.type == SHT_REL || section.type == SHT_RELA) && (section.flags & SHF_ALLOC) == 0;
}

class ImageMaker {
 public:
  explicit ImageMaker(const ElfFile& file) : file_(file), names_(file.sections.size()) {
    std::map<std::string_view, unsigned> uses;
    for (size_t i = 0; i < names_.size(); ++i) {
      const ElfSection& section = file.sections[i];
      if (!isSignificant(section) || section.type == SHT_GROUP) continue;
      names_[i] = quoteName(section.name);
      if (const unsigned earlier = uses[section.name]++) append(names_[i], "#{}", earlier + 1);
    }
  }

  Image run() {
    append(image_.description, "{}-bit, type {}, machine {}, flags {:#x}, ABI {}, entry {:#x}\n",
           8 * file_.wordSize, file_.type, file_.machine, file_.flags, file_.osAbi, file_.entry);
    for (const ElfSegment& each : file_.segments)
      append(image_.description,
             "segment: type {:#x}, flags {}, at {:#x} from {:#x}, {} of {} bytes, aligned to {}\n",
             each.type, each.flags, each.address, each.loadAddress, each.fileSize, each.memorySize,
             each.alignment);
    for (size_t i = 0; i < names_.size(); ++i) {
      const ElfSection& section = file_.sections[i];
      if (section.type == SHT_GROUP) {
        addGroup(section);
      } else if (isRelocations(section)) {
        addRelocations(section);
      } else if (!names_[i].empty()) {
        addSection(section, names_[i]);
      }
    }
    if (file_.type == ET_REL) addSymbols();  // A program's are in its dynamic sections.
    return std::move(image_);
  }

 private:
  std::string_view nameOf(uint64_t section) const {
    return section < names_.size() ? std::string_view(names_[section]) : "";
  }

  std::string placeOf(const ElfSymbol& symbol) const {
    constexpr std::string_view kKinds[] = {"undefined", "common", "absolute"};
    return fmt::format(
        "{}+{:#x}",
        symbol.kind == ElfSymbol::InSection ? nameOf(symbol.section) : kKinds[symbol.kind],
        symbol.value);
  }

  void addSection(const ElfSection& section, std::string_view name) {
    append(image_.description,
           "section {}: type {:#x}, flags {:#x}, at {:#x}, {} bytes by {}, aligned to {}", name,
           section.type, section.flags, section.address, section.size, section.entrySize,
           section.alignment);
    if ((section.flags & SHF_LINK_ORDER) != 0)
      append(image_.description, ", with {}", nameOf(section.link));
    const bool isCode = (section.flags & SHF_EXECINSTR) != 0;
    (isCode ? image_.code : image_.data) += section.contents;
    image_.description += isCode ? "\n" : fmt::format(", {}\n", digestOf(section.contents));
  }

  // A word of flags, and then the numbers of its sections.
  void addGroup(const ElfSection& group) {
    std::vector<uint32_t> words(group.contents.size() / 4);
    if (words.empty()) return;
    std::memcpy(words.data(), group.contents.data(), 4 * words.size());
    std::string members;
    for (size_t i = 1; i < words.size(); ++i) {
      if (!nameOf(words[i]).empty()) append(members, " {}", nameOf(words[i]));
    }
    const std::string_view key =
        group.info < file_.symbols.size() ? file_.symbols[group.info].name : "";
    if (!members.empty())
      append(image_.description, "group {}, flags {}:{}\n", quoteName(key), words[0], members);
  }

  void addRelocations(const ElfSection& section) {
    if (nameOf(section.info).empty()) return;
    // The linker applies them only if they name the symbol table.
    const bool hasSymbols =
        section.link < file_.sections.size() && file_.sections[section.link].type == SHT_SYMTAB;
    std::string all = hasSymbols ? "" : "without symbols\n";
    for (const ElfRelocation& relocation : relocationsIn(section, file_)) {
      append(all, "{:x} {} {} ", relocation.offset, relocation.type, relocation.addend.value_or(0));
      if (relocation.symbol >= file_.symbols.size()) continue;
      const ElfSymbol& symbol = file_.symbols[relocation.symbol];
      if (symbol.binding == STB_LOCAL) append(all, "{} {}\n", placeOf(symbol), symbol.type);
      if (symbol.binding != STB_LOCAL) append(all, "{}\n", quoteString(symbol.name));
    }
    append(image_.description, "relocations of {}: {}\n", nameOf(section.info), digestOf(all));
    image_.data += all;
  }

  void addSymbols() {
    std::vector<std::string> lines;
    for (const ElfSymbol& symbol : file_.symbols) {
      if (symbol.binding != STB_LOCAL)
        lines.push_back(fmt::format("symbol {}: {}, {} bytes, binding {}, type {}, visibility {}\n",
                                    quoteName(symbol.name), placeOf(symbol), symbol.size,
                                    symbol.binding, symbol.type, symbol.other));
    }
    std::ranges::sort(lines);
    for (const std::string& line : lines) image_.description += line;
  }

  const ElfFile& file_;
  std::vector<std::string> names_;  // Of each section; empty if it is not significant.
  Image image_;
};

}  // namespace

Image imageOf(const ElfFile& file) { return ImageMaker(file).run(); }

bool isSignificant(const ElfSection& section) {
  // The build id is a hash of the whole file, debug information and all.
  if ((section.flags & SHF_ALLOC) != 0) return section.name != ".note.gnu.build-id";
  constexpr uint32_t kTables[] = {SHT_NULL,   SHT_SYMTAB, SHT_SYMTAB_SHNDX,
                                  SHT_STRTAB, SHT_REL,    SHT_RELA};
  return std::ranges::count(kTables, section.type) == 0 && section.name != ".llvm_addrsig" &&
         !isAmong(section.name, kDebugSections);
}

std::string digestOf(std::string_view bytes) { return fmt::format("{:#018x}", hashBytes(bytes)); }

}  // namespace dagcc::diff
