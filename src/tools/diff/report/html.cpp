// The report as one web page, with the old lines beside the new. It has no scripts, and loads
// nothing, so it can be mailed or kept as an artifact of CI.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.h"
#include "tools/diff/report/wording.h"

namespace dagcc::diff {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dagcc diff</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { max-width: 90rem; margin: 1rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.3rem; }
h2 { font-size: 1.05rem; margin-top: 2rem; }
summary { padding: 0.3rem; background: #8882; cursor: pointer; }
details { margin: 0.6rem 0; border: 1px solid #8884; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font: 0.85rem monospace; }
th { padding: 0.2rem 0.5rem; text-align: left; }
td { padding: 0 0.5rem; vertical-align: top; white-space: pre-wrap; tab-size: 4; }
td:nth-child(odd) { color: #888; text-align: right; user-select: none; white-space: nowrap; }
col:nth-child(odd) { width: 4.5rem; }
tbody { border-top: 1px dashed #8886; }
.old { background: #f002; }
.new { background: #0b02; }
del, ins { text-decoration: none; }
del { background: #f004; }
ins { background: #0b05; }
.failed { font-weight: bold; }
</style>
)";

bool isInWord(char c) {
  return std::isalnum(static_cast<uint8_t>(c)) != 0 || static_cast<uint8_t>(c) >= 0x80;
}

// Marks the words between what the two lines start with and what they end with.
std::string markDifference(std::string_view line, std::string_view other, std::string_view tag) {
  size_t start = std::ranges::mismatch(line, other).in1 - line.begin();
  while (start > 0 && isInWord(line[start - 1])) --start;
  size_t end =
      line.rend() -
      std::mismatch(line.rbegin(), line.rend() - start, other.rbegin(), other.rend() - start).first;
  while (end < line.size() && isInWord(line[end])) ++end;
  return fmt::format("{1}<{0}>{2}</{0}>{3}", tag, escapeMarkup(line.substr(0, start)),
                     escapeMarkup(line.substr(start, end - start)), escapeMarkup(line.substr(end)));
}

// A run of removed lines stands beside the added lines that follow it.
void appendHunk(std::string& out, const Hunk& hunk) {
  const auto textAt = [&](size_t i) { return std::string_view(hunk.lines[i]).substr(1); };
  const auto endOfRun = [&](size_t i, char sign) {
    while (i < hunk.lines.size() && hunk.lines[i][0] == sign) ++i;
    return i;
  };
  out += "<tbody>\n";
  for (size_t i = 0; i < hunk.lines.size();) {
    for (const size_t end = endOfRun(i, ' '); i < end; ++i) {
      const auto old = hunk.oldSpellings.find(i);
      append(out, "<tr><td>{}<td>{}<td>{}<td>{}\n", hunk.numbers[i].before,
             escapeMarkup(old != hunk.oldSpellings.end() ? old->second.substr(1) : textAt(i)),
             hunk.numbers[i].after, escapeMarkup(textAt(i)));
    }
    const size_t firstAdded = endOfRun(i, '-'), end = endOfRun(firstAdded, '+');
    for (size_t left = i, right = firstAdded; left < firstAdded || right < end; ++left, ++right) {
      const std::string_view before = left < firstAdded ? textAt(left) : "";
      const std::string_view after = right < end ? textAt(right) : "";
      out += left >= firstAdded
                 ? "<tr><td><td>"
                 : fmt::format("<tr><td>{}<td class=old>{}", hunk.numbers[left].before,
                               markDifference(before, after, "del"));
      out += right >= end ? "<td><td>\n"
                          : fmt::format("<td>{}<td class=new>{}\n", hunk.numbers[right].after,
                                        markDifference(after, before, "ins"));
    }
    i = end;
  }
}

std::string verdictOf(const Report& report) {
  if (std::ranges::any_of(report.problems, &Problem::isError))
    return "Some files could not be compared";
  if (!report.passes())
    return totalsOf(report).overBudget != 0 ? "Over the budget" : "The listings differ";
  return std::ranges::any_of(report.comparisons, &Comparison::differs)
             ? "Within the budget"
             : "The listings are the same";
}

}  // namespace

std::string asHtml(const Report& report) {
  std::string index, changes;
  for (const Problem& problem : report.problems)
    append(index, "<li class=failed>{}\n", escapeMarkup(problem.message));
  unsigned count = 0;
  for (const Comparison& file : report.comparisons) {
    if (!file.differs()) continue;
    const std::string title = escapeMarkup(titleOf(file.oldPath, file.newPath));
    const char* fate = file.oldPath.empty() ? " (added)" : file.newPath.empty() ? " (removed)" : "";
    append(index, "<li>{}{}<ul>\n", title, fate);
    append(changes, "<h2>{}{}</h2>\n", title, fate);
    for (const Change& change : file.changes) {
      const std::string text = escapeMarkup(describe(change, report));
      append(index, "<li{}><a href=\"#change-{}\">{}</a>\n",
             report.isOverBudget(change) ? " class=failed" : "", ++count, text);
      append(changes,
             "<details open id=\"change-{}\"><summary>{}</summary>\n<table><col><col><col><col>\n"
             "<thead><tr><th colspan=2>{}<th colspan=2>{}\n",
             count, text, escapeMarkup(file.oldPath), escapeMarkup(file.newPath));
      for (const Hunk& hunk : change.hunks) appendHunk(changes, hunk);
      changes += "</table></details>\n";
    }
    index += "</ul>\n";
  }
  return fmt::format("{}<h1>{}</h1>\n<p>{}</p>\n<ul>\n{}</ul>\n{}</html>\n", kHead,
                     verdictOf(report), escapeMarkup(summaryOf(report)), index, changes);
}

}  // namespace dagcc::diff
