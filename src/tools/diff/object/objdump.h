// Reads what objdump prints. It is trusted only for the text of instructions and the names of
// relocations; everything else comes from the ELF file itself.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/elf.h"
#include "tools/diff/isa/isa.h"

namespace dagcc::diff {

struct Machine {
  uint16_t number;  // As in the ELF header.
  std::string_view objdump;
  std::string_view howToGet;
  const Isa* isa;
};

const Machine& machineOf(const ElfFile& file);

// The options for objdump's two runs. The second list is empty if there are no relocations.
std::vector<std::string> optionsToDisassemble();
std::vector<std::string> optionsToListRelocations(const ElfFile& file);

struct Instruction {
  uint64_t address = 0, size = 0;
  std::string text;                // Without its comment, and without its target.
  std::optional<uint64_t> target;  // The last operand, if that is an address in the program.
  std::string_view targetName;     // What objdump calls it.
  std::optional<uint64_t> noted;   // The address that its comment gives.

  std::string_view mnemonic() const {
    return std::string_view(text).substr(0, text.find_first_of(" \t"));
  }
};

// For each section, in order of address. Data, and what objdump cannot decode, is left out.
std::vector<std::vector<Instruction>> readInstructions(std::string_view printed,
                                                       const ElfFile& file);

// By type.
std::map<uint32_t, std::string_view> readRelocationNames(std::string_view printed,
                                                         const ElfFile& file);

}  // namespace dagcc::diff
