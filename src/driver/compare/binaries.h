// Opens the binary files that `dagcc diff` takes. Whatever is damaged is a fatal error.
#pragma once

#include "driver/compare/comparisons.h"
#include "support/elf.h"

namespace dagcc::driver {

// An archive's members, or the listings in a program for the simulator, each named by what it is
// called in there.
std::vector<ComparedFile> membersOf(const ComparedFile& archive, Diagnostics& diagnostics);

// Runs the target's objdump, or else `objdump`.
std::string disassembleFile(const ComparedFile& file, const ElfFile& elf,
                            const std::string& objdump, Diagnostics& diagnostics);

}  // namespace dagcc::driver
