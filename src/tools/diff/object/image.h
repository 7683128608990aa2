// Everything in an ELF file that a linker or a loader acts on. A disassembly is made to be read,
// and leaves things out; two objects are the same only if their images are.
#pragma once

#include <string>

#include "support/elf.h"

namespace dagcc::diff {

struct Image {
  std::string description;  // For people: a line for the header, each section and each symbol.
  std::string code;         // The bytes of the executable sections.
  std::string data;         // All other bytes, and the relocations.

  bool operator==(const Image&) const = default;
};

Image imageOf(const ElfFile& file);

// Whether it is more than debug information, or a table of the file's own names.
bool isSignificant(const ElfSection& section);
// Stands for the bytes in a report.
std::string digestOf(std::string_view bytes);

}  // namespace dagcc::diff
