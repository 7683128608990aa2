#include "tools/diff/report/wording.h"

#include <fmt/format.h>

#include "support/text.h"
#include "support/utf8.h"

namespace dagcc::diff {
namespace {

std::string instructionCounts(unsigned before, unsigned after) {
  if (before == after) return fmt::format("{} instruction{}", after, after == 1 ? "" : "s");
  return fmt::format("{} -> {} instructions ({:+})", before, after, int64_t{after} - before);
}

}  // namespace

Totals totalsOf(const Report& report) {
  Totals totals;
  for (const Comparison& comparison : report.comparisons) {
    totals.oldInstructions += comparison.oldInstructions;
    totals.newInstructions += comparison.newInstructions;
    for (const Change& change : comparison.changes) {
      ++totals.changes[static_cast<size_t>(change.kind)];
      totals.overBudget += report.isOverBudget(change) ? 1 : 0;
    }
  }
  return totals;
}

std::string describe(const Change& change, const Report& report) {
  std::string text = fmt::format("{}: {}", change.name, nameOf(change.kind).inText);
  if (change.part == PartKind::Data) text += ", data";
  if (change.part == PartKind::Function)
    text += ", " + instructionCounts(change.oldInstructions, change.newInstructions);
  if (!change.note.empty()) text += "; " + change.note;
  if (report.isOverBudget(change)) text += "; over the budget";
  return text;
}

std::string summaryOf(const Report& report) {
  const Totals totals = totalsOf(report);
  std::vector<std::string> counts;
  for (size_t i = 0; i < totals.changes.size(); ++i) {
    if (totals.changes[i] != 0)
      counts.push_back(fmt::format("{} {}", totals.changes[i], kKindNames[i].inText));
  }
  if (counts.empty()) return "";
  std::string text = fmt::format("Changes: {}. In all, {}.", fmt::join(counts, ", "),
                                 instructionCounts(totals.oldInstructions, totals.newInstructions));
  if (const std::optional<Budget> budget = report.options.budget)
    append(text, " {} over the budget of {}{}.", totals.overBudget, budget->amount,
           budget->isPercent ? "%" : "");
  return text;
}

std::string headerOf(const Hunk& hunk) {
  return fmt::format("@@ -{},{} +{},{} @@", hunk.oldLine, hunk.oldCount, hunk.newLine,
                     hunk.newCount);
}

std::string titleOf(std::string_view oldPath, std::string_view newPath) {
  if (oldPath.empty() || newPath.empty()) return std::string(oldPath).append(newPath);
  return fmt::format("{} -> {}", oldPath, newPath);
}

std::string escapeMarkup(std::string_view text) {
  constexpr uint32_t kReplacement = 0xfffd;
  std::string out;
  while (!text.empty()) {
    const CodePoint next = firstCodePoint(text);
    const uint32_t c = next.value;
    const bool isForbidden = (c < ' ' && c != '\t' && c != '\n') || c == 0xfffe || c == 0xffff;
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;";
    } else {
      appendCodePoint(out, isForbidden ? kReplacement : c);
    }
    text.remove_prefix(next.bytes);
  }
  return out;
}

}  // namespace dagcc::diff
