// The target as the front end and the IR passes see it.
#pragma once

#include "ir/target_info.h"

namespace dagcc::riscv64 {

// How -march= and -mcmodel= depart from RV64GC with absolute addresses.
enum Feature : uint8_t { kZba = 1, kZbb = 2, kZbs = 4, kUncompressed = 8, kAnyAddress = 16 };

// Reads an ISA string, such as "rv64gc_zba".
ir::Architecture readArchitecture(std::string_view isa);

ir::TargetInfo targetInfo(const ir::TargetOptions& options);

}  // namespace dagcc::riscv64
