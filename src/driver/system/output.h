// Output files. Each is written atomically, and never overwrites an input. A failed run leaves an
// existing file unchanged.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/compiler.h"
#include "driver/system/process.h"

namespace dagcc::driver {

// A file that is written under a temporary name, and renamed to its destination once complete. A
// device, a pipe, or a file in a read-only directory is written in place.
class PendingFile {
 public:
  explicit PendingFile(const std::string& destination);
  PendingFile(const PendingFile&) = delete;
  ~PendingFile();

  const std::string& path() const { return path_; }
  bool isUnwritten() const;
  // Leaves the reason for a failure in errno.
  bool commit();

 private:
  std::string destination_, path_;
  // Not set for a pipe: a write to one can block forever, so it must stay interruptible.
  std::optional<DeferredInterrupts> deferred_;
};

// Throws a UsageError if writing `path` would destroy an input, or a header read so far.
void checkOutput(const std::string& path, const Compiler& compiler);
// Leaves the reason for a failure in errno.
bool writeFile(const std::string& path, std::string_view bytes);
// "-" is standard output.
void writeOutput(const std::string& path, std::string_view bytes, Diagnostics& diagnostics);

}  // namespace dagcc::driver
