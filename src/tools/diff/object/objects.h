// Compares two objects, programs or shared libraries: by their disassemblies, which show what has
// changed, and by their images, which decide whether anything has.
#pragma once

#include "support/diagnostics.h"
#include "support/elf.h"
#include "tools/diff/compare.h"

namespace dagcc::diff {

struct Object {
  const ElfFile* file;  // Null if only the other side has one.
  const SourceFile& disassembly;
};

Comparison compareObjects(const Object& before, const Object& after, const CompareOptions& options,
                          Diagnostics& diagnostics);

}  // namespace dagcc::diff
