// The options of a comparison.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dagcc::diff {

// How much a function may grow.
struct Budget {
  unsigned amount = 0;
  bool isPercent = false;  // Otherwise `amount` counts instructions.
};

struct CompareOptions {
  bool ignoresRegisters = false;  // Omits register renamings that are proved harmless.
  bool ignoresUnwindTables = false;
  unsigned context = 3;
  std::vector<std::string> functions;  // Shell patterns. If there are any, the rest is left out.
  std::vector<std::string> excluded;   // Shell patterns, for the files of a directory.
  std::string objdump;                 // In place of the target's own.
};

enum class Format : uint8_t {
  Unified,
  Summary,  // A line for each change.
  Brief,    // A line for each file.
  Json,
};

struct ReportOptions {
  Format format = Format::Unified;
  bool colour = false;
  std::optional<Budget> budget;     // With one, only a function that exceeds it is a failure.
  std::string htmlPath, junitPath;  // "-" is standard output.
};

}  // namespace dagcc::diff
