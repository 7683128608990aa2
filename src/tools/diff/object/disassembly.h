// Turns an object or a program back into a listing, which is then compared like any other.
#pragma once

#include <string>

#include "support/elf.h"

namespace dagcc::diff {

// `code` and `relocations` are what objdump printed in its two runs.
std::string disassemble(const ElfFile& file, std::string_view code, std::string_view relocations);

}  // namespace dagcc::diff
