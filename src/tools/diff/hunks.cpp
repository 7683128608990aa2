#include "tools/diff/hunks.h"

#include <algorithm>

namespace dagcc::diff {
namespace {

// A run of changed lines, from `begin` up to `end`.
struct Edit {
  Match begin, end;
};

std::vector<Edit> editsBetween(std::span<const Match> matches, Match end) {
  std::vector<Edit> edits;
  Match at{};
  for (size_t n = 0; n <= matches.size(); ++n) {
    const Match next = n < matches.size() ? matches[n] : end;
    if (next != at) edits.push_back({at, next});
    at = {next.before + 1, next.after + 1};
  }
  return edits;
}

// If a hunk has no lines on one side, it gets the number of the preceding line.
uint32_t numberAt(std::span<const Line> lines, size_t first, size_t count) {
  if (count != 0) return lines[first].number;
  return first == 0 ? 0 : lines[first - 1].number;
}

std::string textOf(char sign, const Line& line) {
  return std::string(1, sign).append(line.isIndented() ? "\t" : "").append(line.text);
}

void show(char sign, const Line& line, Match numbers, Hunk& hunk) {
  hunk.lines.push_back(textOf(sign, line));
  hunk.numbers.push_back(numbers);
}

void showUnchanged(const Line& before, const Line& after, Hunk& hunk) {
  if (before.text != after.text) hunk.oldSpellings[hunk.lines.size()] = textOf(' ', before);
  show(' ', after, {before.number, after.number}, hunk);
}

}  // namespace

std::vector<Match> alignByKeys(std::span<const Line> before, std::span<const Line> after) {
  const auto keysOf = [](std::span<const Line> lines) {
    std::vector<uint32_t> keys;
    keys.reserve(lines.size());
    for (const Line& line : lines) keys.push_back(line.key.index);
    return keys;
  };
  if (before.empty() || after.empty()) return {};
  return longestCommonSubsequence(keysOf(before), keysOf(after));
}

std::vector<Hunk> hunksOf(std::span<const Line> before, std::span<const Line> after,
                          std::span<const Match> matches, size_t context) {
  const std::vector<Edit> edits = editsBetween(
      matches, {static_cast<uint32_t>(before.size()), static_cast<uint32_t>(after.size())});
  std::vector<Hunk> hunks;
  for (auto edit = edits.begin(); edit != edits.end();) {
    Hunk& hunk = hunks.emplace_back();
    const size_t lead = std::min<size_t>(context, edit->begin.after);
    const size_t oldFirst = edit->begin.before - lead, newFirst = edit->begin.after - lead;
    Match shown{static_cast<uint32_t>(oldFirst), static_cast<uint32_t>(newFirst)};
    const auto showContext = [&](size_t end) {
      for (; shown.after < end; ++shown.before, ++shown.after)
        showUnchanged(before[shown.before], after[shown.after], hunk);
    };
    do {
      showContext(edit->begin.after);
      for (; shown.before < edit->end.before; ++shown.before)
        show('-', before[shown.before], {before[shown.before].number, 0}, hunk);
      for (; shown.after < edit->end.after; ++shown.after)
        show('+', after[shown.after], {0, after[shown.after].number}, hunk);
      ++edit;
    } while (edit != edits.end() && edit->begin.after - shown.after <= 2 * context);
    showContext(std::min(shown.after + context, after.size()));
    hunk.oldCount = shown.before - oldFirst;
    hunk.newCount = shown.after - newFirst;
    hunk.oldLine = numberAt(before, oldFirst, hunk.oldCount);
    hunk.newLine = numberAt(after, newFirst, hunk.newCount);
  }
  return hunks;
}

}  // namespace dagcc::diff
