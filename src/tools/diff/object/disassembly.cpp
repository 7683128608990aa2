#include "tools/diff/object/disassembly.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "tools/diff/object/contents.h"
#include "tools/diff/object/image.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

bool isPadding(const Instruction& instruction) {
  const std::string_view text = instruction.text;
  return isAmong(instruction.mnemonic(), "nop* unop fnop int3") ||
         text.find(" nopw ") != text.npos ||
         (text.starts_with("xchg") && text.ends_with("%ax,%ax"));
}

bool isPrintable(char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; }

// Prints the start of the bytes as one directive, and returns how many that takes.
size_t printData(std::string& out, std::string_view bytes, bool isLikelyText) {
  constexpr size_t kLongestString = 256;
  const size_t zeros = std::min(bytes.find_first_not_of('\0'), bytes.size());
  const std::string_view start = bytes.substr(0, kLongestString);
  const size_t letters = std::ranges::find_if_not(start, isPrintable) - start.begin();
  if (zeros >= 8) {
    const size_t size = zeros == bytes.size() ? zeros : zeros / 4 * 4;
    append(out, ".zero {}\n", size);
    return size;
  }
  if (letters >= (isLikelyText ? 1 : 5)) {
    const bool isEnded = letters < bytes.size() && bytes[letters] == '\0';
    append(out, "{} {}\n", isEnded ? ".string" : ".ascii", quoteString(bytes.substr(0, letters)));
    return letters + (isEnded ? 1 : 0);
  }
  const size_t width = bytes.size() < 4 || isLikelyText ? 1 : 4;
  const size_t size = width == 1 ? 1 : std::min<size_t>(bytes.size() / 4 * 4, 16);
  out += width == 1 ? ".byte " : ".long ";
  for (size_t at = 0; at < size; at += width) {
    uint32_t number = 0;
    bytes.copy(reinterpret_cast<char*>(&number), width, at);
    append(out, "{:#x}{}", number, at + width < size ? ", " : "\n");
  }
  return size;
}

void printAttributes(std::string& out, const std::string& name, const ElfSymbol& symbol) {
  constexpr std::string_view kVisibilities[] = {"", ".internal", ".hidden", ".protected"};
  constexpr std::pair<uint8_t, std::string_view> kTypes[] = {
      {STT_FUNC, "function"},
      {STT_OBJECT, "object"},
      {STT_TLS, "tls_object"},
      {STT_GNU_IFUNC, "gnu_indirect_function"}};
  if (symbol.binding != STB_LOCAL)
    append(out, "{} {}\n", symbol.binding == STB_WEAK ? ".weak" : ".globl", name);
  if (const unsigned visibility = ELF64_ST_VISIBILITY(symbol.other); visibility != STV_DEFAULT)
    append(out, "{} {}\n", kVisibilities[visibility], name);
  for (const auto& [type, word] : kTypes) {
    if (type == symbol.type && symbol.kind != ElfSymbol::Undefined)
      append(out, ".type {}, {}\n", name, word);
  }
}

class SectionPrinter {
 public:
  SectionPrinter(const Contents& contents, uint32_t index, std::string& out)
      : contents_(contents),
        section_(contents.map.file.sections[index]),
        index_(index),
        instructions_(contents.instructions[index]),
        out_(out) {}

  void run() {
    constexpr std::pair<uint64_t, char> kFlags[] = {{SHF_ALLOC, 'a'},     {SHF_WRITE, 'w'},
                                                    {SHF_EXECINSTR, 'x'}, {SHF_MERGE, 'M'},
                                                    {SHF_STRINGS, 'S'},   {SHF_TLS, 'T'}};
    append(out_, ".section {},\"", quoteName(section_.name));
    for (const auto& [flag, letter] : kFlags)
      out_.append((section_.flags & flag) != 0 ? 1 : 0, letter);
    out_ += "\"\n";
    if ((section_.flags & SHF_ALLOC) == 0) {
      if (section_.size != 0) append(out_, ".digest {}\n", digestOf(section_.contents));
      return;
    }
    uint64_t at = section_.address;
    for (const Definition& definition : contents_.map.definitions[index_]) {
      printGap(std::exchange(at, definition.end), definition.start);
      printDefinition(definition);
    }
    printGap(at, section_.address + section_.size);
    printLabels(section_.address + section_.size, UINT64_MAX);
  }

 private:
  Place at(uint64_t address) const { return {index_, address}; }
  auto firstInstructionFrom(uint64_t address) const {
    return std::ranges::lower_bound(instructions_, address, {}, &Instruction::address);
  }
  std::string_view bytesOf(uint64_t start, uint64_t end) const {
    return section_.contents.empty()
               ? ""
               : section_.contents.substr(start - section_.address, end - start);
  }

  // The first label, reference or instruction from `start` on.
  uint64_t nextStop(uint64_t start, uint64_t end) const {
    Place stop = at(end);
    const auto label = contents_.map.labels.lower_bound(at(start));
    if (label != contents_.map.labels.end()) stop = std::min(stop, *label);
    const auto reference = contents_.references.lower_bound(at(start));
    if (reference != contents_.references.end()) stop = std::min(stop, reference->first);
    const auto instruction = firstInstructionFrom(start);
    return instruction != instructions_.end() ? std::min(stop.address, instruction->address)
                                              : stop.address;
  }

  void printLabels(uint64_t start, uint64_t end) {
    const std::set<Place>& labels = contents_.map.labels;
    for (auto label = labels.lower_bound(at(start)); label != labels.end() && *label < at(end);
         ++label)
      append(out_, "{}:\n", labelAt(*label));
  }

  // Returns how many bytes they stand for.
  uint64_t printReferences(uint64_t start, uint64_t end) {
    uint64_t size = 0;
    const auto last = contents_.references.lower_bound(at(end));
    for (auto each = contents_.references.lower_bound(at(start)); each != last; ++each) {
      append(out_, "{}{}\n", each->second.directive, each->second.target);
      size = std::max<uint64_t>(size, each->second.size);
    }
    return size;
  }

  void printDefinition(const Definition& definition) {
    const auto& [name, symbol] = definition.aliases[0];
    for (const auto& [alias, other] : definition.aliases) {
      printAttributes(out_, alias, *other);
      if (other != symbol) append(out_, ".set {}, {}\n", alias, name);
    }
    if (contents_.map.file.machine == EM_ARM && symbol->value == definition.start + 1)
      out_ += ".thumb_func\n";
    append(out_, "{}:\n", name);
    const auto entry = contents_.unwindEntries.find(at(definition.start));
    if (entry != contents_.unwindEntries.end()) append(out_, "{}\n", entry->second);
    print(definition.start, definition.end, false);
    append(out_, ".size {0}, .-{0}\n", name);
  }

  // What no symbol covers. The padding at its start depends on the size of what is before it.
  void printGap(uint64_t start, uint64_t end) {
    while (start < end && !contents_.map.labels.contains(at(start))) {
      const auto instruction = firstInstructionFrom(start);
      const uint64_t stop = nextStop(start, end);
      if (stop != start && bytesOf(start, stop).find_first_not_of('\0') == std::string_view::npos) {
        start = stop;
      } else if (instruction != instructions_.end() && instruction->address == start &&
                 (isPadding(*instruction) ||
                  bytesOf(start, start + instruction->size).find_first_not_of('\0') ==
                      std::string_view::npos)) {
        start += instruction->size;
      } else {
        break;
      }
    }
    print(start, end, true);
  }

  void print(uint64_t start, uint64_t end, bool isUnnamed) {
    for (uint64_t next = start; start < end; start = next) {
      const auto instruction = firstInstructionFrom(start);
      if (instruction != instructions_.end() && instruction->address == start) {
        next = start + instruction->size;
        printLabels(start, next);
        append(out_, "{}\n", isPadding(*instruction) ? ".nop" : instruction->text);
        printReferences(start, next);
        continue;
      }
      printLabels(start, start + 1);
      next = start + printReferences(start, start + 1);
      if (next != start) continue;
      next = nextStop(start + 1, end);
      printBytes(start, next, isUnnamed);
    }
  }

  void printBytes(uint64_t start, uint64_t end, bool isUnnamed) {
    std::string_view bytes = bytesOf(start, end);
    if (bytes.empty()) return append(out_, ".zero {}\n", end - start);
    // A string without a symbol is followed by the padding for the next.
    const std::string_view text = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    const bool isString = isUnnamed && text.size() > 1 && std::ranges::all_of(text, isPrintable);
    const bool isText = isString || (section_.flags & SHF_STRINGS) != 0;
    if (isText) bytes = bytes.substr(0, text.size() + 1);
    while (!bytes.empty()) bytes.remove_prefix(printData(out_, bytes, isText));
  }

  const Contents& contents_;
  const ElfSection& section_;
  const uint32_t index_;
  const std::vector<Instruction>& instructions_;
  std::string& out_;
};

// Those that are in no section. An undefined one is shown where it is used.
void printOtherSymbols(const ElfFile& file, std::string& out) {
  for (const ElfSymbol& symbol : file.symbols) {
    if (file.type != ET_REL || symbol.binding == STB_LOCAL || symbol.kind == ElfSymbol::InSection)
      continue;
    const std::string name = quoteName(symbol.name);
    if (symbol.kind != ElfSymbol::Undefined || symbol.binding == STB_WEAK)
      printAttributes(out, name, symbol);
    if (symbol.kind == ElfSymbol::Common)
      append(out, ".comm {},{},{}\n", name, symbol.size, symbol.value);
    if (symbol.kind == ElfSymbol::Absolute) append(out, ".set {}, {}\n", name, symbol.value);
  }
}

}  // namespace

bool isListed(const ElfSection& section, const ElfFile& file) {
  constexpr uint32_t kTables[] = {SHT_NULL,     SHT_REL,        SHT_RELA,        SHT_RELR,
                                  SHT_GROUP,    SHT_DYNAMIC,    SHT_DYNSYM,      SHT_HASH,
                                  SHT_GNU_HASH, SHT_GNU_versym, SHT_GNU_verneed, SHT_GNU_verdef};
  return isSignificant(section) && std::ranges::count(kTables, section.type) == 0 &&
         !isAmong(section.name, ".eh_frame .eh_frame_hdr .ARM.exidx* .dynstr") &&
         (file.type == ET_REL || !isAmong(section.name, ".got* .plt* .iplt"));
}

std::string disassemble(const ElfFile& file, std::string_view code, std::string_view relocations) {
  Contents contents{AddressMap(file), readInstructions(code, file)};
  nameRelocations(contents, readRelocationNames(relocations, file));
  nameAddresses(contents);
  findUnwindEntries(contents);
  std::string out;
  for (uint32_t index = 0; index < file.sections.size(); ++index) {
    if (isListed(file.sections[index], file)) SectionPrinter(contents, index, out).run();
  }
  printOtherSymbols(file, out);
  return out;
}

}  // namespace dagcc::diff
