#include "machine/emit/sections.h"

#include <algorithm>

namespace dagcc::machine {
namespace {

using ir::Initializer;

constexpr Section kDataSection{".data", "aw", "progbits", ".data"};
constexpr Section kBssSection{".bss", "aw", "nobits", ".section .bss"};
constexpr Section kSmallDataSection{".sdata", "aw", "progbits", ".section .sdata,\"aw\""};
constexpr Section kSmallBssSection{".sbss", "aw", "nobits", ".section .sbss,\"aw\",@nobits"};
// Read-only once the dynamic linker has written the addresses in it.
constexpr Section kRelroSection{".data.rel.ro", "aw", "progbits", ".section .data.rel.ro,\"aw\""};

constexpr Section kThreadDataSection{".tdata", "awT", "progbits", ".section .tdata"};
constexpr Section kThreadBssSection{".tbss", "awT", "nobits", ".section .tbss"};

bool holdsAddress(const Initializer& value) {
  return (value.kind == Initializer::Address && !value.minus) ||
         std::ranges::any_of(value.members, holdsAddress);
}

}  // namespace

bool isZero(const Initializer& value) {
  return value.kind != Initializer::Address && value.bits == 0 &&
         value.bytes.find_first_not_of('\0') == std::string::npos &&
         std::ranges::all_of(value.members, isZero);
}

const Section& sectionOf(const ir::Global& variable, bool isSmallData) {
  if (variable.isThreadLocal())
    return isZero(*variable.initializer) ? kThreadBssSection : kThreadDataSection;
  if (!variable.isConstant && isSmallData)
    return isZero(*variable.initializer) ? kSmallBssSection : kSmallDataSection;
  if (!variable.isConstant) return isZero(*variable.initializer) ? kBssSection : kDataSection;
  return holdsAddress(*variable.initializer) ? kRelroSection : kReadOnlySection;
}

std::map<std::string_view, std::string> flagsOfNamedSections(const ir::Module& module) {
  std::map<std::string_view, std::string> all;
  for (const ir::GlobalId id : module.globals()) {
    const ir::Global& global = module[id];
    if (global.section.empty() || !(global.body || global.initializer)) continue;
    std::string& flags = all[global.section];
    for (const char flag : (global.body ? kTextSection : sectionOf(global)).flags) {
      if (flags.find(flag) == std::string::npos) flags += flag;
    }
  }
  return all;
}

}  // namespace dagcc::machine
