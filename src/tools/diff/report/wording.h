// What the formats of a report share: how changes are named and summed up.
#pragma once

#include "tools/diff/report/report.h"

namespace dagcc::diff {

struct KindName {
  std::string_view inJson, inText;
};
// In the order of ChangeKind.
constexpr KindName kKindNames[] = {{"added", "added"},
                                   {"removed", "removed"},
                                   {"reordered", "reordered"},
                                   {"registers", "registers only"},
                                   {"real", "real"}};

inline const KindName& nameOf(ChangeKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

struct Totals {
  std::array<unsigned, std::size(kKindNames)> changes{};
  unsigned oldInstructions = 0, newInstructions = 0;
  unsigned overBudget = 0;
};

Totals totalsOf(const Report& report);

// Such as `sum: real, 7 -> 8 instructions (+1)`.
std::string describe(const Change& change, const Report& report);
// Such as `Changes: 1 real. In all, 31 -> 32 instructions (+1).` Empty if no part has changed.
std::string summaryOf(const Report& report);
// Such as `@@ -12,3 +12,4 @@`.
std::string headerOf(const Hunk& hunk);
// One name for the two files.
std::string titleOf(std::string_view oldPath, std::string_view newPath);

// Makes text safe in HTML and XML. Bytes that are not UTF-8 are read as Latin-1.
std::string escapeMarkup(std::string_view text);

}  // namespace dagcc::diff
