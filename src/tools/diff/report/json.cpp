// The report as JSON. It is streamed: building a tree of 200,000 strings would take longer than the
// comparison.
#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "support/utf8.h"
#include "tools/diff/report/wording.h"

namespace dagcc::diff {
namespace {

constexpr std::string_view kPartKinds[] = {"function", "data", "settings"};

// Bytes that are not UTF-8 are read as Latin-1.
void appendString(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const CodePoint next = firstCodePoint(text);
    if (next.value == '"' || next.value == '\\') out += '\\';
    if (next.value == '\t') {
      out += "\\t";
    } else if (next.value < ' ' || !next.isValid) {
      append(out, "\\u{:04x}", next.value);
    } else {
      out += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
  out += '"';
}

std::string stringOrNull(std::string_view text) {
  std::string out = text.empty() ? "null" : "";
  if (!text.empty()) appendString(out, text);
  return out;
}

template <class Items, class AppendItem>
void appendArray(std::string& out, std::string_view key, const Items& items, size_t depth,
                 AppendItem appendItem) {
  append(out, "\"{}\": [", key);
  for (const auto& item : items) {
    out += &item == items.data() ? "\n" : ",\n";
    out.append(2 * depth, ' ');
    appendItem(out, item);
  }
  out += ']';
}

void appendCounts(std::string& out, unsigned before, unsigned after) {
  append(out, R"("old_instructions": {}, "new_instructions": {}, )", before, after);
}

void appendHunk(std::string& out, const Hunk& hunk) {
  append(out, R"({{"old_line": {}, "new_line": {}, )", hunk.oldLine, hunk.newLine);
  appendArray(out, "lines", hunk.lines, 4, appendString);
  out += '}';
}

void appendChange(std::string& out, const Change& change, const Report& report) {
  append(out, R"({{"name": {}, "kind": "{}", "change": "{}", "note": {}, )",
         stringOrNull(change.name), kPartKinds[static_cast<size_t>(change.part)],
         nameOf(change.kind).inJson, stringOrNull(change.note));
  if (report.options.budget) append(out, R"("over_budget": {}, )", report.isOverBudget(change));
  appendCounts(out, change.oldInstructions, change.newInstructions);
  appendArray(out, "hunks", change.hunks, 3, appendHunk);
  out += '}';
}

void appendFile(std::string& out, const Comparison& file, const Report& report) {
  append(out, R"({{"old": {}, "new": {}, "same": {}, )", stringOrNull(file.oldPath),
         stringOrNull(file.newPath), !file.differs());
  appendCounts(out, file.oldInstructions, file.newInstructions);
  appendArray(out, "changes", file.changes, 2,
              [&](std::string& to, const Change& change) { appendChange(to, change, report); });
  out += '}';
}

}  // namespace

std::string asJson(const Report& report) {
  // A file without a partner is listed as one that only one side has.
  std::vector<Comparison> unpaired;
  unpaired.reserve(report.problems.size());
  for (const Problem& problem : report.problems)
    unpaired.push_back({problem.oldPath, problem.newPath});
  std::vector<const Comparison*> files;
  files.reserve(report.comparisons.size() + unpaired.size());
  for (const Comparison& file : report.comparisons) files.push_back(&file);
  for (const Comparison& file : unpaired) files.push_back(&file);

  const Totals totals = totalsOf(report);
  std::string out =
      fmt::format(R"({{"same": {}, )", std::ranges::none_of(files, &Comparison::differs));
  if (report.options.budget) append(out, R"("over_budget": {}, )", totals.overBudget);
  appendCounts(out, totals.oldInstructions, totals.newInstructions);
  for (size_t i = 0; i < totals.changes.size(); ++i)
    append(out, R"({}"{}": {})", i == 0 ? "\n \"counts\": {" : ", ", kKindNames[i].inJson,
           totals.changes[i]);
  out += "},\n ";
  appendArray(out, "files", files, 1,
              [&](std::string& to, const Comparison* file) { appendFile(to, *file, report); });
  return out += "}\n";
}

}  // namespace dagcc::diff
