// The call stack as a report shows it.
#pragma once

#include <functional>
#include <string>

#include "support/text.h"

namespace dagcc::sim {

// `describe` gets a frame's number, which is 0 for the innermost. Of a deep stack, only the two
// ends are shown.
inline std::string formatCallStack(size_t depth,
                                   const std::function<std::string(size_t)>& describe) {
  constexpr size_t kInnermost = 10, kOutermost = 4;
  std::string text = "call stack:\n";
  for (size_t i = 0; i < depth; ++i) {
    if (i == kInnermost && depth > kInnermost + kOutermost + 1) {
      append(text, "  ... {} more calls ...\n", depth - kInnermost - kOutermost);
      i = depth - kOutermost;
    }
    append(text, "  #{} {}\n", i, describe(i));
  }
  return text;
}

}  // namespace dagcc::sim
