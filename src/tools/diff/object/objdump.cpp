#include "tools/diff/object/objdump.h"

#include <elf.h>

#include <algorithm>
#include <functional>

#include "support/text.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

constexpr uint16_t kSunway = 0x9916;

// The last row is for any other.
constexpr Machine kMachines[] = {
    {EM_ARM, "arm-linux-gnueabihf-objdump", "Debian's binutils-arm-linux-gnueabihf", &arm::kIsa},
    {EM_AARCH64, "aarch64-linux-gnu-objdump", "Debian's binutils-aarch64-linux-gnu",
     &aarch64::kIsa},
    {EM_RISCV, "riscv64-linux-gnu-objdump", "Debian's binutils-riscv64-linux-gnu", &riscv::kIsa},
    {EM_ALPHA, "alpha-linux-gnu-objdump", "Debian's binutils-alpha-linux-gnu", nullptr},
    {kSunway, "sw_64-linux-gnu-objdump", "the Sunway binutils", nullptr},
    {EM_X86_64, "objdump", "binutils", &x86::kIsa},
    {EM_NONE, "objdump", "binutils", nullptr}};

constexpr std::string_view kBlanks = " \t";

std::string_view trim(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string_view firstWordOf(std::string_view text) {
  return text.substr(0, text.find_first_of(kBlanks));
}

// Takes apart `call 1e <f+0x1e>` and `lea 0x2f(%rip),%rdi  # 4020 <v>`.
Instruction instructionOf(uint64_t address, std::string_view text, const Isa* isa) {
  Instruction instruction{address};
  const std::string mark = isa != nullptr ? std::string(isa->commentMark) + ' ' : "\n";
  if (const size_t at = text.find(mark); at != text.npos) {
    std::string_view comment = text.substr(at + mark.size());
    comment.remove_prefix(comment.starts_with('(') ? 1 : 0);
    if (comment.find(" <") != comment.npos) instruction.noted = numberIn(firstWordOf(comment), 16);
    text = trim(text.substr(0, at));
  }
  if (const size_t name = text.find(" <"); name != text.npos && text.ends_with('>')) {
    const size_t number = text.find_last_of(" \t,", name - 1) + 1;
    instruction.target = numberIn(text.substr(number, name - number), 16);
    instruction.targetName = text.substr(name + 2, text.size() - name - 3);
    if (instruction.target) text = text.substr(0, number);
  }
  instruction.text = text;
  return instruction;
}

bool isDecoded(const Instruction& instruction) {
  const std::string& text = instruction.text;
  // LLVM's objdump puts the bytes of data before its directive.
  return !text.empty() && text[0] != '.' && text.find("\t.") == text.npos &&
         text.find("(bad)") == text.npos && text.find_first_of("<\";") == text.npos;
}

}  // namespace

const Machine& machineOf(const ElfFile& file) {
  return *std::ranges::find(std::begin(kMachines), std::end(kMachines) - 1, file.machine,
                            &Machine::number);
}

std::vector<std::string> optionsToDisassemble() { return {"-d", "-z", "--no-show-raw-insn"}; }

std::vector<std::string> optionsToListRelocations(const ElfFile& file) {
  if (file.type == ET_REL) return {"-r"};
  if (std::ranges::count(file.sections, SHT_DYNAMIC, &ElfSection::type) != 0) return {"-R"};
  return {};
}

std::vector<std::vector<Instruction>> readInstructions(std::string_view printed,
                                                       const ElfFile& file) {
  constexpr std::string_view kHeading = "Disassembly of section ";
  const Isa* const isa = machineOf(file).isa;
  std::vector<std::vector<Instruction>> bySection(file.sections.size());
  size_t index = 0;  // Sections may share a name, but they come in order.
  for (const std::string_view line : splitWords(printed, '\n')) {
    if (line.starts_with(kHeading)) {
      const std::string_view name = line.substr(kHeading.size(), line.size() - kHeading.size() - 1);
      do {
        if (++index >= bySection.size()) return bySection;
      } while (file.sections[index].name != name || file.sections[index].contents.empty());
    }
    const size_t colon = line.find(':');
    const std::optional<uint64_t> address = numberIn(trim(line.substr(0, colon)), 16);
    if (colon == line.npos || !address || index == 0) continue;
    const ElfSection& section = file.sections[index];
    std::vector<Instruction>& instructions = bySection[index];
    if (*address - section.address >= section.size ||
        (!instructions.empty() && *address <= instructions.back().address))
      continue;
    if (!instructions.empty()) instructions.back().size = *address - instructions.back().address;
    instructions.push_back(instructionOf(*address, trim(line.substr(colon + 1)), isa));
    instructions.back().size = section.address + section.size - *address;
  }
  for (std::vector<Instruction>& instructions : bySection)
    std::erase_if(instructions, std::not_fn(isDecoded));
  return bySection;
}

// objdump lists relocations in the file's order, so the two are paired by their offsets.
std::map<uint32_t, std::string_view> readRelocationNames(std::string_view printed,
                                                         const ElfFile& file) {
  std::map<uint64_t, std::vector<std::string_view>> namesAt;
  for (const std::string_view line : splitWords(printed, '\n')) {
    const std::string_view offset = firstWordOf(line);
    if (const std::optional<uint64_t> number = numberIn(offset, 16))
      namesAt[*number].push_back(firstWordOf(trim(line.substr(offset.size()))));
  }
  std::map<uint64_t, std::vector<uint32_t>> typesAt;
  for (const ElfSection& section : file.sections) {
    if (section.type != SHT_REL && section.type != SHT_RELA) continue;
    for (const ElfRelocation& relocation : relocationsIn(section, file))
      typesAt[relocation.offset].push_back(relocation.type);
  }
  std::map<uint32_t, std::string_view> names;
  for (const auto& [offset, types] : typesAt) {
    const std::vector<std::string_view>& found = namesAt[offset];
    for (size_t i = 0; found.size() == types.size() && i < types.size(); ++i)
      names.emplace(types[i], found[i]);
  }
  return names;
}

}  // namespace dagcc::diff
