// The ELF sections in which code and data lie.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace dagcc::machine {

struct Section {
  std::string_view name, flags, type;
  std::string_view directive;  // The short way to enter it.
};

constexpr Section kTextSection{".text", "ax", "progbits", ".text"};
constexpr Section kReadOnlySection{".rodata", "a", "progbits", ".section .rodata"};

// Variables of up to this size are kept together, for section anchors and as small data.
constexpr uint64_t kMostSmallBytes = 64;

// The flags of each section that the program names. They must suit all that it puts there.
std::map<std::string_view, std::string> flagsOfNamedSections(const ir::Module& module);
const Section& sectionOf(const ir::Global& variable, bool isSmallData = false);
bool isZero(const ir::Initializer& value);

}  // namespace dagcc::machine
