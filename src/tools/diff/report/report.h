// Prints the outcome of a run: as text, as JSON, as a web page or as JUnit XML.
#pragma once

#include <array>
#include <span>

#include "tools/diff/compare.h"

namespace dagcc::diff {

// A file that has nothing to be compared with, or that could not be compared.
struct Problem {
  std::string oldPath, newPath, message;
  bool isError = true;  // Otherwise it counts as a difference, as a missing golden does.
};

struct Report {
  ReportOptions options;
  std::vector<Comparison> comparisons;
  std::vector<Problem> problems;  // The text leaves these out, since they went to standard error.

  bool isOverBudget(const Change& change) const {
    return options.budget && change.exceeds(*options.budget);
  }
  bool fails(const Change& change) const { return !options.budget || isOverBudget(change); }
  bool passes() const;
};

// Listings that do not differ print nothing.
std::string asText(const Report& report);
std::string asJson(const Report& report);
std::string asHtml(const Report& report);
std::string asJunit(const Report& report);

}  // namespace dagcc::diff
