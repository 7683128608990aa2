// Reads GNU assembly. The two files of a comparison are read together, since both must be read by
// the same rules.
#pragma once

#include <array>
#include <optional>

#include "support/diagnostics.h"
#include "tools/diff/assembly/dialect.h"
#include "tools/diff/listing.h"
#include "tools/diff/options.h"

namespace dagcc::diff {

// A file that is not assembly is a fatal error. `dialect` is given for a disassembly.
std::array<Listing, 2> readAssembly(std::array<const SourceFile*, 2> files,
                                    std::optional<Dialect> dialect, const CompareOptions& options,
                                    Names& keys, Diagnostics& diagnostics);

}  // namespace dagcc::diff
