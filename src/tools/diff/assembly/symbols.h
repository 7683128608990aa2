// Classifies a listing's names as symbols, which are compared by name, or local labels, which are
// compared by the position that they mark.
#pragma once

#include <unordered_map>

#include "tools/diff/assembly/statements.h"

namespace dagcc::diff {

struct Symbol {
  std::vector<const Statement*> attributes;
  const Statement* definition = nullptr;
  const Statement* end = nullptr;  // The `.size` or `.end` after its body.
  bool hasSize = false;
  bool isNamedInCode = false;
  bool isReferenced = false;
  LabelId label;  // Set if it is a local label.
};

struct Symbols {
  std::unordered_map<std::string_view, Symbol> byName;
  IdVector<LabelId, bool> isUsed;
  // Whether what one part of the listing means can depend on the text before it.
  bool isContextDependent = false;
};

// Also sets `label` in each token that names a local label.
Symbols findSymbols(Statements& statements, Dialect dialect);

}  // namespace dagcc::diff
