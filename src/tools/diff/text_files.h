// Compares two files of text, each kind through its own reader. A file that the reader rejects is a
// fatal error.
#pragma once

#include <optional>

#include "support/diagnostics.h"
#include "tools/diff/assembly/dialect.h"
#include "tools/diff/compare.h"

namespace dagcc::diff {

// `disassembled` is the dialect of listings that were made of objects.
Comparison compareAssembly(const SourceFile& before, const SourceFile& after,
                           const CompareOptions& options, Diagnostics& diagnostics,
                           std::optional<Dialect> disassembled = {});
Comparison compareIr(const SourceFile& before, const SourceFile& after,
                     const CompareOptions& options, Diagnostics& diagnostics);

// For what no reader understands. Every byte counts, and text is shown by lines.
std::optional<Change> compareBytes(std::string_view name, std::string_view before,
                                   std::string_view after, unsigned context);

}  // namespace dagcc::diff
