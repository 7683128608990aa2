// Splits assembly into fragments, by following each section's symbols, labels and alignments.
#pragma once

#include "tools/diff/assembly/symbols.h"
#include "tools/diff/parts.h"

namespace dagcc::diff {

struct Assembly {
  Dialect dialect;
  Statements statements;
  Symbols symbols;
};

// Also fills the listing's `isMergeable`.
std::vector<Fragment> splitIntoFragments(Assembly& assembly, Listing& listing, Names& keys);

Line lineOf(const Statement& statement, Names& keys);

}  // namespace dagcc::diff
