// Groups changed lines into the hunks of a unified diff, with unchanged context lines around them.
#pragma once

#include <map>
#include <string>

#include "tools/diff/lcs.h"
#include "tools/diff/listing.h"

namespace dagcc::diff {

struct Hunk {
  uint32_t oldLine = 0, newLine = 0;  // Where it starts in each listing.
  uint32_t oldCount = 0, newCount = 0;
  std::vector<std::string> lines;  // Each starts with ' ', '-' or '+'.
  std::vector<Match> numbers;      // Of each line, in the two listings; 0 where one lacks it.
  // By position in `lines`: the unchanged ones that the old listing spells differently.
  std::map<size_t, std::string> oldSpellings;
};

// The lines that a longest common subsequence of their keys pairs.
std::vector<Match> alignByKeys(std::span<const Line> before, std::span<const Line> after);

std::vector<Hunk> hunksOf(std::span<const Line> before, std::span<const Line> after,
                          std::span<const Match> matches, size_t context);

}  // namespace dagcc::diff
