// The report as JUnit XML, which CI systems display: a test suite for each pair of files, and a
// test case for each function and variable.
#include <fmt/format.h>

#include "support/text.h"
#include "tools/diff/report/wording.h"

namespace dagcc::diff {
namespace {

struct Suite {
  std::string name, body;
  unsigned tests = 0, failures = 0, errors = 0;

  void add(std::string_view testName, std::string_view contents = "") {
    ++tests;
    append(body, R"(    <testcase classname="{}" name="{}")", escapeMarkup(name),
           escapeMarkup(testName));
    body += contents.empty() ? "/>\n" : fmt::format(">{}</testcase>\n", contents);
  }

  void addFailure(std::string_view testName, std::string_view message, std::string_view details,
                  bool isError = false) {
    ++(isError ? errors : failures);
    add(testName, fmt::format(R"(<{0} message="{1}">{2}</{0}>)", isError ? "error" : "failure",
                              escapeMarkup(message), escapeMarkup(details)));
  }

  std::string counts() const {
    return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", escapeMarkup(name),
                       tests, failures, errors);
  }
};

std::string diffOf(const Change& change) {
  std::string text;
  for (const Hunk& hunk : change.hunks)
    append(text, "{}\n{}\n", headerOf(hunk), fmt::join(hunk.lines, "\n"));
  return text;
}

Suite suiteOf(const Comparison& file, const Report& report) {
  Suite suite{titleOf(file.oldPath, file.newPath)};
  for (const Change& change : file.changes) {
    const std::string message = describe(change, report);
    if (report.fails(change)) {
      suite.addFailure(change.name, message, diffOf(change));
    } else {
      suite.add(change.name, fmt::format("<system-out>{}</system-out>", escapeMarkup(message)));
    }
  }
  for (const std::string& name : file.unchanged) suite.add(name);
  if (file.differs() && file.changes.empty() && !report.options.budget)
    suite.addFailure(kWholeFile, "only one side has the file", "");
  if (suite.tests == 0) suite.add(kWholeFile);
  return suite;
}

}  // namespace

std::string asJunit(const Report& report) {
  Suite all{"dagcc"};
  const auto add = [&](const Suite& suite) {
    append(all.body, "  <testsuite {}>\n{}  </testsuite>\n", suite.counts(), suite.body);
    all.tests += suite.tests;
    all.failures += suite.failures;
    all.errors += suite.errors;
  };
  for (const Comparison& file : report.comparisons) add(suiteOf(file, report));
  for (const Problem& problem : report.problems) {
    Suite suite{titleOf(problem.oldPath, problem.newPath)};
    suite.addFailure(kWholeFile, problem.message, "", problem.isError);
    add(suite);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
      all.counts(), all.body);
}

}  // namespace dagcc::diff
