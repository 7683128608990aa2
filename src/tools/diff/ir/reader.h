// Reads LLVM IR. The names of a function's values and blocks are labels, so they may be renumbered.
// So are those of types, attribute groups, metadata and private variables, each of which belongs to
// every function that refers to it.
#pragma once

#include "support/diagnostics.h"
#include "tools/diff/listing.h"

namespace dagcc::diff {

// A file whose quotes or brackets do not match is a fatal error.
Listing readIr(const SourceFile& file, Names& keys, Diagnostics& diagnostics);

}  // namespace dagcc::diff
