// The two ways in which `dagcc golden` gets a listing: from dagcc itself, or from the compiler that
// `--cc` names. Either runs in a process of its own, inside the source's directory, so that
// `__FILE__` does not depend on where that is.
#pragma once

#include <filesystem>

#include "driver/invocation.h"
#include "driver/system/process.h"

namespace dagcc::driver {

struct GoldenSource {
  std::filesystem::path directory;
  std::string path;                // Relative to that.
  std::vector<std::string> flags;  // Its own, whose paths are relative to that too.
  std::string flagsPath;           // Where they are from.
};

// The task writes the listing to `output`. Wrong flags are a UsageError at once.
Task compileWithDagcc(const GoldenSource& source, Invocation invocation, const std::string& output);
Task compileWithOther(const GoldenSource& source, const Invocation& invocation,
                      const std::string& output);

// The words of `--cc`.
std::vector<std::string> otherCompiler(const Invocation& invocation);

}  // namespace dagcc::driver
