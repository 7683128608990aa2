#include "tools/diff/report/report.h"

#include <algorithm>

#include "tools/diff/report/wording.h"

namespace dagcc::diff {

bool Report::passes() const {
  if (!problems.empty()) return false;
  return options.budget ? totalsOf(*this).overBudget == 0
                        : std::ranges::none_of(comparisons, &Comparison::differs);
}

}  // namespace dagcc::diff
