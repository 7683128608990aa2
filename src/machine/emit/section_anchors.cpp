#include "machine/emit/section_anchors.h"

#include "machine/emit/sections.h"
#include "support/bits.h"

namespace dagcc::machine {

AnchorOffsets computeAnchorOffsets(const ir::Module& module) {
  AnchorOffsets offsets(module.globalCount());
  if (module.target.options.dataSections) return offsets;
  uint64_t dataEnd = 0, bssEnd = 0;
  for (const ir::GlobalId id : module.globals()) {
    const ir::Global& global = module[id];
    // The linker may put another file's definition in the place of a weak or a common one.
    const bool isFinal =
        global.linkage == ir::Linkage::External || global.linkage == ir::Linkage::Internal;
    const bool isAtFileScope = module.nameOf(id).find('.') == std::string_view::npos;
    if (!global.initializer || global.isConstant || !isFinal || !isAtFileScope ||
        global.isThreadLocal() || !global.section.empty())
      continue;
    const uint64_t size = module.types[global.type].size;
    if (size > kMostSmallBytes) continue;
    const bool isInBss = isZero(*global.initializer);
    uint64_t& end = isInBss ? bssEnd : dataEnd;
    offsets[id] = AnchorOffset{isInBss, alignUp(end, global.align)};
    end = offsets[id]->offset + size;
  }
  return offsets;
}

}  // namespace dagcc::machine
