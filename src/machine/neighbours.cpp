#include "machine/neighbours.h"

#include <algorithm>

#include "support/bits.h"

namespace dagcc::machine {
namespace {

using ir::Initializer;

constexpr uint64_t kLargestNeighbour = 64;

bool holdsAddress(const Initializer& value) {
  return value.kind == Initializer::Address || std::ranges::any_of(value.members, holdsAddress);
}

}  // namespace

bool isZero(const Initializer& value) {
  return value.kind != Initializer::Address && value.bits == 0 &&
         value.bytes.find_first_not_of('\0') == std::string::npos &&
         std::ranges::all_of(value.members, isZero);
}

std::string_view sectionOf(const ir::Global& variable) {
  if (!variable.isConstant) return isZero(*variable.initializer) ? ".section .bss" : ".data";
  // The dynamic linker may have to write the addresses before the program starts.
  return holdsAddress(*variable.initializer) ? ".section .data.rel.ro,\"aw\"" : ".section .rodata";
}

Neighbours placeNeighbours(const ir::Module& module) {
  Neighbours places(module.globalCount());
  uint64_t dataEnd = 0, bssEnd = 0;
  for (const ir::GlobalId id : module.globals()) {
    const ir::Global& global = module[id];
    // The linker may put another file's definition in the place of a weak or a common one.
    const bool isFinal =
        global.linkage == ir::Linkage::External || global.linkage == ir::Linkage::Internal;
    const bool isAtFileScope = module.nameOf(id).find('.') == std::string_view::npos;
    if (!global.initializer || global.isConstant || !isFinal || !isAtFileScope) continue;
    const uint64_t size = module.types[global.type].size;
    if (size > kLargestNeighbour) continue;
    const bool isInBss = isZero(*global.initializer);
    uint64_t& end = isInBss ? bssEnd : dataEnd;
    places[id] = Place{isInBss, alignUp(end, global.align)};
    end = places[id]->offset + size;
  }
  return places;
}

}  // namespace dagcc::machine
