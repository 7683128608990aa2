// Names the addresses that have no relocation: the targets of branches and, in a linked program,
// the numbers that point into it. Most processors build an address from two halves, which are
// paired through their register. A wrong guess, or a missed one, makes a function that has only
// moved look changed.
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>

#include "support/bits.h"
#include "tools/diff/object/contents.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// The mnemonic, registers and numbers of an instruction, as views into its text.
std::vector<std::string_view> wordsOf(const Instruction& instruction) {
  constexpr std::string_view kSeparators = " \t,()[]{}#$!*";
  const std::string_view text = instruction.text;
  std::vector<std::string_view> words;
  for (size_t at = text.find_first_not_of(kSeparators); at < text.size();
       at = text.find_first_not_of(kSeparators, at + words.back().size()))
    words.push_back(text.substr(at, text.find_first_of(kSeparators, at) - at));
  return words;
}

bool isNumber(std::string_view word) {
  return numberIn(word.substr(word[0] == '-' ? 1 : 0)).has_value();
}

// Returns whether the instruction has a number.
bool replaceLastNumber(Instruction& instruction, std::string_view name) {
  const std::vector<std::string_view> words = wordsOf(instruction);
  const auto word = std::find_if(words.rbegin(), words.rend(), isNumber);
  if (word == words.rend()) return false;
  instruction.text.replace(word->data() - instruction.text.data(), word->size(), name);
  return true;
}

void nameWord(Contents& contents, Place place, Place pointee, std::string_view suffix = "") {
  if (contents.references.contains(place)) return;
  AddressMap& map = contents.map;
  const std::string name = map.nameOf(pointee, map.definitionAt(place)).append(suffix);
  if (map.file.sections[place.section].name.starts_with(".got")) map.gotSlots[place] = name;
  const unsigned size = map.file.wordSize;
  contents.references.emplace(place, Reference{size == 4 ? ".long " : ".quad ", name, size});
}

// Only a program at a fixed address has absolute ones. Nothing points into the middle of a function
// but the function itself and its jump tables, which have no symbol.
std::optional<Place> guessAddress(const AddressMap& map, std::optional<uint64_t> number,
                                  const Definition* from) {
  const std::optional<Place> place =
      number && map.file.type == ET_EXEC ? map.placeOf(*number) : std::nullopt;
  if (!place || (map.file.sections[place->section].flags & SHF_EXECINSTR) == 0) return place;
  const Definition* function = map.definitionAt(*place);
  const uint64_t thumbBit = map.file.machine == EM_ARM ? 1 : 0;
  const bool isLikely = from == nullptr || function == nullptr || function == from ||
                        place->address <= function->start + thumbBit;
  return isLikely ? place : std::nullopt;
}

class CodeNamer {
 public:
  CodeNamer(Contents& contents, uint32_t section)
      : contents_(contents), map_(contents.map), file_(map_.file), section_(section) {}

  void take(Instruction& instruction) {
    const Place place{section_, instruction.address};
    if (std::exchange(function_, map_.definitionAt(place)) != function_) upperHalves_.clear();
    const auto reference = contents_.references.lower_bound(place);
    if (reference != contents_.references.end() && reference->first < place + instruction.size) {
      if (!instruction.target) return;
      instruction.text += reference->second.target;
      // RISC-V has a relocation even for a branch within a function.
      if (reference->second.target.starts_with(".L")) contents_.references.erase(reference);
      return;
    }
    if (instruction.target) nameTarget(instruction);
    if (file_.machine == EM_X86_64) return takeX86(instruction);
    if (file_.type == ET_REL) return;
    if (file_.machine == EM_RISCV) takeRiscv(instruction);
    if (file_.machine == EM_AARCH64) takeAArch64(instruction);
    if (file_.machine == EM_ARM) takeArm(instruction);
  }

 private:
  std::optional<Place> placeOf(uint64_t address) const {
    return file_.type == ET_REL ? Place{section_, address} : map_.placeOf(address);
  }

  void nameTarget(Instruction& instruction) {
    const std::optional<Place> place = placeOf(*instruction.target);
    if (!place || instruction.mnemonic() == "adrp") {
      instruction.text += fmt::format("{:#x}", *instruction.target);
    } else if (isAmong(file_.sections[place->section].name, ".plt* .iplt")) {
      const bool isNamed = instruction.targetName.find("@plt") != std::string_view::npos &&
                           !instruction.targetName.starts_with('*');
      instruction.text += isNamed ? quoteName(instruction.targetName) : "plt";
    } else {
      instruction.text += map_.nameOf(*place, function_);
    }
  }

  Instruction* takeUpperHalf(std::string_view reg) {
    const auto found = upperHalves_.extract(std::string(reg));
    return found ? found.mapped() : nullptr;
  }

  void nameHalves(Instruction& upper, Instruction& lower, Place place) {
    const std::string name = map_.nameOf(place, function_);
    replaceLastNumber(upper, fmt::format("high({})", name));
    if (!replaceLastNumber(lower, fmt::format("low({})", name)))
      lower.text.insert(std::min(lower.text.rfind(']'), lower.text.size()),
                        fmt::format(", #low({})", name));
  }

  void takeX86(Instruction& instruction) {
    const std::vector<std::string_view> words = wordsOf(instruction);
    for (size_t i = words.size(); i-- > 1;) {
      const bool isRelative = i + 1 < words.size() && words[i + 1] == "%rip" && instruction.noted;
      const std::optional<Place> place = isRelative
                                             ? placeOf(*instruction.noted)
                                             : guessAddress(map_, numberIn(words[i]), function_);
      if (!place) continue;
      instruction.text.replace(words[i].data() - instruction.text.data(), words[i].size(),
                               map_.nameOf(*place, function_));
      return;
    }
  }

  // objdump notes the sum of `auipc` or `lui` and the instruction that follows it.
  void takeRiscv(Instruction& instruction) {
    const std::vector<std::string_view> words = wordsOf(instruction);
    if (words.size() < 3) return;
    if (isAmong(words[0], "auipc lui")) upperHalves_[std::string(words[1])] = &instruction;
    const std::optional<Place> place =
        instruction.noted ? placeOf(*instruction.noted) : std::nullopt;
    if (!place) return;
    const std::string_view base = isNumber(words.back()) ? words[words.size() - 2] : words.back();
    if (base == "gp") {
      replaceLastNumber(instruction, fmt::format("gprel({})", map_.nameOf(*place, function_)));
    } else if (Instruction* upper = takeUpperHalf(base)) {
      nameHalves(*upper, instruction, *place);
    }
  }

  // `adrp x0, PAGE`, then `add x0, x0, #N` or `ldr x1, [x0, #N]`.
  void takeAArch64(Instruction& instruction) {
    const std::vector<std::string_view> words = wordsOf(instruction);
    if (words.size() < 3 || words.size() > 4) return;
    if (words[0] == "adrp" && instruction.target)
      upperHalves_[std::string(words[1])] = &instruction;
    const std::optional<uint64_t> offset = words.size() == 4 ? numberIn(words[3]) : 0;
    if (!offset || (words[0] != "add" && !instruction.text.ends_with(']'))) return;
    Instruction* upper = takeUpperHalf(words[2]);
    if (const std::optional<Place> place = upper ? placeOf(*upper->target + *offset) : std::nullopt)
      nameHalves(*upper, instruction, *place);
  }

  // `movw` and `movt`; or a word from the literal pool, to which pc may then be added.
  void takeArm(Instruction& instruction) {
    const std::vector<std::string_view> words = wordsOf(instruction);
    if (words.size() < 3) return;
    const bool loadsLiteral = words[0].starts_with("ldr") && words[2] == "pc" && instruction.noted;
    if (loadsLiteral || words[0].starts_with("movw")) {
      upperHalves_[std::string(words[1])] = &instruction;
    } else if (words[0].starts_with("movt")) {
      Instruction* lower = takeUpperHalf(words[1]);
      if (lower == nullptr || lower->noted) return;
      const uint64_t address =
          numberIn(words[2]).value_or(0) << 16 | numberIn(wordsOf(*lower)[2]).value_or(0);
      if (const std::optional<Place> place = guessAddress(map_, address, function_))
        nameHalves(instruction, *lower, *place);
    } else if (words[2] == "pc" && isAmong(words[0], "add* ldr*")) {
      const Instruction* load = takeUpperHalf(words.size() == 3 ? words[1] : words[3]);
      if (load == nullptr || !load->noted) return;
      const Place literal{section_, *load->noted};
      const uint64_t pc = instruction.address + (instruction.size == 2 ? 4 : 8);
      const uint64_t address = truncateTo(map_.numberAt(literal, 4).value_or(0) + pc, 32);
      if (const std::optional<Place> place = placeOf(address))
        nameWord(contents_, literal, *place, "-pc");
    }
  }

  Contents& contents_;
  AddressMap& map_;
  const ElfFile& file_;
  const uint32_t section_;
  const Definition* function_ = nullptr;
  std::map<std::string, Instruction*> upperHalves_;  // By register: what starts an address there.
};

// The words of a section that lie between its instructions.
void nameWordsOf(Contents& contents, uint32_t index) {
  const ElfFile& file = contents.map.file;
  const ElfSection& section = file.sections[index];
  const auto nameBetween = [&](uint64_t start, uint64_t end) {
    for (uint64_t at = alignUp(start, file.wordSize); at + file.wordSize <= end;
         at += file.wordSize) {
      const uint64_t word = contents.map.numberAt({index, at}, file.wordSize).value_or(0);
      const Definition* from = contents.map.definitionAt({index, at});
      if (const std::optional<Place> pointee = guessAddress(contents.map, word, from))
        nameWord(contents, {index, at}, *pointee);
    }
  };
  uint64_t start = section.address;
  for (const Instruction& instruction : contents.instructions[index])
    nameBetween(std::exchange(start, instruction.address + instruction.size), instruction.address);
  nameBetween(start, section.address + section.contents.size());
}

// A position-independent jump table holds offsets from its own start to places in one function.
void nameJumpTable(Contents& contents, Place table) {
  AddressMap& map = contents.map;
  const Definition* function = nullptr;
  for (Place entry = table; entry == table || !map.labels.contains(entry); entry = entry + 4) {
    const int64_t offset = signExtend(map.numberAt(entry, 4).value_or(0), 32);
    const std::optional<Place> place = map.placeOf(table.address + offset);
    if (!place || place->section == table.section || map.definitionAt(entry) ||
        contents.instructions[place->section].empty())
      return;
    if (entry == table) function = map.definitionAt(*place);
    if (function == nullptr || function != map.definitionAt(*place)) return;
    contents.references.emplace(
        entry, Reference{".long ", fmt::format("{}-{}", map.nameOf(*place), labelAt(table)), 4});
  }
}

}  // namespace

void nameAddresses(Contents& contents) {
  const ElfFile& file = contents.map.file;
  // Code refers to the global offset table's slots by what they hold, and tells which of its
  // literals are relative to pc. So the table comes first, and other words last.
  const auto forEachSection = [&](auto isChosen, auto take) {
    for (uint32_t index = 0; index < file.sections.size(); ++index) {
      if (isChosen(file.sections[index])) take(index);
    }
  };
  const auto isShown = [&](const ElfSection& section) { return isListed(section, file); };
  const auto nameWords = [&](uint32_t index) {
    if (file.type == ET_EXEC && (file.sections[index].flags & SHF_ALLOC) != 0)
      nameWordsOf(contents, index);
  };
  forEachSection([](const ElfSection& section) { return section.name.starts_with(".got"); },
                 nameWords);
  forEachSection(isShown, [&](uint32_t index) {
    CodeNamer namer(contents, index);
    for (Instruction& instruction : contents.instructions[index]) namer.take(instruction);
  });
  if (file.type != ET_REL) {
    for (const Place label : contents.map.labels) nameJumpTable(contents, label);
  }
  forEachSection(isShown, nameWords);
}

}  // namespace dagcc::diff
