// Compares two listings part by part, and classifies each change.
#pragma once

#include <string>
#include <vector>

#include "tools/diff/hunks.h"
#include "tools/diff/options.h"

namespace dagcc::diff {

enum class ChangeKind : uint8_t { Added, Removed, Reordered, Registers, Real };

struct Change {
  std::string name;
  PartKind part = PartKind::Function;
  ChangeKind kind = ChangeKind::Real;
  unsigned oldInstructions = 0, newInstructions = 0;
  std::string note;  // Such as why a change to registers only is not known to be harmless.
  std::vector<Hunk> hunks;

  bool exceeds(Budget budget) const;
};

struct Comparison {
  std::string oldPath, newPath;  // One is empty if only the other file exists.
  unsigned oldInstructions = 0, newInstructions = 0;
  std::vector<Change> changes;
  std::vector<std::string> unchanged;  // The other functions and variables.
  bool hasIgnoredRenamings = false;

  bool differs() const { return !changes.empty() || oldPath.empty() || newPath.empty(); }
};

// The paths are left for the caller to fill in.
Comparison compare(const Listing& before, const Listing& after, const CompareOptions& options);

// Whether the pattern, a shell's, names this part. `f` also names what a compiler derives from it,
// such as `f.cold` and `f.part.0`, and Mach-O's `_f`.
bool namesPart(const std::string& pattern, std::string_view name);

}  // namespace dagcc::diff
