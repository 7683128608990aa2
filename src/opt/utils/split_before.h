// Makes room for new control flow in the middle of a block.
#pragma once

#include "ir/builder.h"

namespace dagcc::ir {

// Returns the new block that starts with `id`. The builder is left at the end of the old one, which
// has no terminator yet.
inline BlockId splitBefore(Builder& build, ValueId id) {
  Function& function = build.function;
  build.moveBefore(id);
  const ValueId marker = build.unreachable();
  const BlockId rest = function.splitAfter(marker);
  build.moveToEnd(function[marker].block);
  function.erase(marker);
  return rest;
}

}  // namespace dagcc::ir
