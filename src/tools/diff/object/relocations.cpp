// Names the targets of relocations. The assembler turns a local label into its section plus an
// addend, which must be turned back.
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/bits.h"
#include "tools/diff/object/contents.h"

namespace dagcc::diff {
namespace {

struct RelocationKind {
  uint16_t machine;
  uint32_t type;

  bool operator==(const RelocationKind&) const = default;
};

// The whole word is the addend.
constexpr RelocationKind kWords[] = {{EM_ARM, R_ARM_ABS32}, {EM_386, R_386_32}};
// The processor counts from the end of the instruction, and a jump table from its start.
constexpr RelocationKind kDisplacements[] = {{EM_X86_64, R_X86_64_PC32},
                                             {EM_X86_64, R_X86_64_PLT32},
                                             {EM_X86_64, R_X86_64_GOTPCREL},
                                             {EM_X86_64, R_X86_64_GOTPCRELX},
                                             {EM_X86_64, R_X86_64_REX_GOTPCRELX}};
// The addend is not an offset from the symbol.
constexpr RelocationKind kMarks[] = {{EM_ALPHA, R_ALPHA_LITUSE}, {EM_ALPHA, R_ALPHA_GPDISP}};
// They only let the linker shorten code.
constexpr RelocationKind kHints[] = {{EM_RISCV, R_RISCV_RELAX}, {EM_RISCV, R_RISCV_ALIGN}};

class RelocationNamer {
 public:
  RelocationNamer(Contents& contents, const std::map<uint32_t, std::string_view>& typeNames)
      : contents_(contents), map_(contents.map), file_(map_.file), typeNames_(typeNames) {}

  void takeSection(const ElfSection& section) {
    for (const ElfRelocation& relocation : relocationsIn(section, file_)) {
      if (isOneOf(relocation, kHints)) continue;
      if (file_.type == ET_REL) {
        takeStatic(relocation, {section.info, relocation.offset});
      } else if (const std::optional<Place> place = map_.placeOf(relocation.offset)) {
        takeDynamic(relocation, *place);
      }
    }
  }

 private:
  bool isOneOf(const ElfRelocation& relocation, std::span<const RelocationKind> kinds) const {
    return std::ranges::count(kinds, RelocationKind{file_.machine, relocation.type}) != 0;
  }

  void add(const ElfRelocation& relocation, Place place, std::string target, unsigned size) {
    const auto name = typeNames_.find(relocation.type);
    const std::string type =
        name != typeNames_.end() ? quoteName(name->second) : std::to_string(relocation.type);
    contents_.references.emplace(
        place, Reference{fmt::format(".reloc ., {}, ", type), std::move(target), size});
  }

  const Instruction* instructionAt(Place place) const {
    const std::vector<Instruction>& all = contents_.instructions[place.section];
    const auto next = std::ranges::upper_bound(all, place.address, {}, &Instruction::address);
    return next != all.begin() && place.address < next[-1].address + next[-1].size ? &next[-1]
                                                                                   : nullptr;
  }

  // What a displacement at `place` is relative to.
  uint64_t baseOfDisplacement(Place place, bool isToCode) const {
    if (const Instruction* instruction = instructionAt(place))
      return instruction->address + instruction->size;
    const auto next = map_.labels.upper_bound(place);
    const bool isInTable = isToCode && next != map_.labels.begin() &&
                           std::prev(next)->section == place.section && !map_.definitionAt(place);
    return isInTable ? std::prev(next)->address : place.address;
  }

  void takeStatic(const ElfRelocation& relocation, Place place) {
    const bool isWord = !relocation.addend && isOneOf(relocation, kWords);
    int64_t addend = isWord ? signExtend(map_.numberAt(place, 4).value_or(0), 32)
                            : relocation.addend.value_or(0);
    if (relocation.symbol == 0 || relocation.symbol >= file_.symbols.size() ||
        isOneOf(relocation, kMarks))
      return add(relocation, place, std::to_string(addend), 0);
    const ElfSymbol& symbol = file_.symbols[relocation.symbol];
    const bool isLocal = symbol.binding == STB_LOCAL && symbol.kind == ElfSymbol::InSection;
    if (isOneOf(relocation, kDisplacements)) {
      const bool isToCode = isLocal && (file_.sections[symbol.section].flags & SHF_EXECINSTR) != 0;
      addend += baseOfDisplacement(place, isToCode) - place.address;
    }
    add(relocation, place,
        isLocal ? map_.nameOf(map_.placeOf(symbol) + addend, map_.definitionAt(place))
                : withOffset(quoteName(symbol.name), addend),
        isWord ? 4 : 0);
  }

  // Without a symbol, the addend is an address in the program.
  void takeDynamic(const ElfRelocation& relocation, Place place) {
    const bool hasSymbol =
        relocation.symbol != 0 && relocation.symbol < file_.dynamicSymbols.size();
    const bool isSlot = file_.sections[place.section].name.starts_with(".got");
    const int64_t stored =
        isSlot && hasSymbol ? 0 : map_.numberAt(place, file_.wordSize).value_or(0);
    const int64_t addend = relocation.addend.value_or(stored);
    const std::optional<Place> pointee = map_.placeOf(addend);
    const std::string target =
        hasSymbol ? withOffset(quoteName(file_.dynamicSymbols[relocation.symbol].name), addend)
        : pointee ? map_.nameOf(*pointee)
                  : std::to_string(addend);
    if (isSlot) map_.gotSlots[place] = target;
    add(relocation, place, target, file_.wordSize);
  }

  Contents& contents_;
  AddressMap& map_;
  const ElfFile& file_;
  const std::map<uint32_t, std::string_view>& typeNames_;
};

}  // namespace

void nameRelocations(Contents& contents, const std::map<uint32_t, std::string_view>& typeNames) {
  const ElfFile& file = contents.map.file;
  RelocationNamer namer(contents, typeNames);
  // Code first, since it shows where the jump tables start.
  for (const bool ofCode : {true, false}) {
    for (const ElfSection& section : file.sections) {
      if (section.type != SHT_REL && section.type != SHT_RELA) continue;
      if (file.type != ET_REL) {
        if (ofCode && (section.flags & SHF_ALLOC) != 0) namer.takeSection(section);
      } else if (section.info < file.sections.size()) {
        const ElfSection& relocated = file.sections[section.info];
        if (isListed(relocated, file) && ofCode == ((relocated.flags & SHF_EXECINSTR) != 0))
          namer.takeSection(section);
      }
    }
  }
}

}  // namespace dagcc::diff
