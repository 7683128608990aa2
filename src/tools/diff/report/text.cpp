// The report for a terminal: a unified diff, or a line for each change or file.
#include "support/text.h"

#include <fmt/format.h>

#include "tools/diff/report/wording.h"

namespace dagcc::diff {
namespace {

constexpr std::string_view kPlain, kBold = "1", kRed = "31", kGreen = "32", kYellow = "33",
                                   kCyan = "36";
// In the order of ChangeKind.
constexpr std::string_view kColours[] = {kGreen, kRed, kYellow, kYellow, kBold};

class TextReport {
 public:
  explicit TextReport(const Report& report) : report_(report), options_(report.options) {}

  std::string run() {
    for (const Comparison& comparison : report_.comparisons) {
      if (comparison.differs()) addFile(comparison);
    }
    const std::string summary = summaryOf(report_);
    if (!summary.empty() && (options_.format != Format::Brief || options_.budget))
      addLine(kBold, summary);
    return std::move(out_);
  }

 private:
  void addLine(std::string_view colour, std::string_view text) {
    if (options_.colour && !colour.empty()) return append(out_, "\033[{}m{}\033[m\n", colour, text);
    out_ += text;
    out_ += '\n';
  }

  void addFile(const Comparison& file) {
    if (options_.format == Format::Brief) {
      if (file.oldPath.empty()) return append(out_, "{} was added\n", file.newPath);
      if (file.newPath.empty()) return append(out_, "{} was removed\n", file.oldPath);
      return append(out_, "Listings {} and {} differ\n", file.oldPath, file.newPath);
    }
    addLine(kBold, "--- " + (file.oldPath.empty() ? "/dev/null" : file.oldPath));
    addLine(kBold, "+++ " + (file.newPath.empty() ? "/dev/null" : file.newPath));
    for (const Change& change : file.changes) {
      const std::string title = describe(change, report_);
      if (options_.format == Format::Summary) {
        addLine(kColours[static_cast<size_t>(change.kind)], title);
        continue;
      }
      for (const Hunk& hunk : change.hunks) {
        addLine(kCyan, fmt::format("{} {}", headerOf(hunk), title));
        for (const std::string& line : hunk.lines)
          addLine(line[0] == '-' ? kRed : line[0] == '+' ? kGreen : kPlain, line);
      }
    }
  }

  const Report& report_;
  const ReportOptions& options_;
  std::string out_;
};

}  // namespace

std::string asText(const Report& report) { return TextReport(report).run(); }

}  // namespace dagcc::diff
