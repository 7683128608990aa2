// Running subprocesses, and the temporary files that they need.
#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace dagcc::driver {

// Blocks the termination signals for as long as it lives, so that no partial file is left behind.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

 private:
  sigset_t before_{};
};

// A private temporary directory, which the destructor removes with its contents.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  // The path for a new file. It cannot be written if the directory could not be created.
  std::string add(std::string_view name);

 private:
  DeferredInterrupts deferred_;
  std::string path_;
  std::vector<std::string> files_;
};

constexpr int kCannotStart = -1;

// Returns the exit status as a shell reports it: 128 + the signal's number if a signal ended the
// program. Termination signals are forwarded to the child, and it does not outlive dagcc. Its
// standard output and standard error go to `outputPath`, if given. `fatalSignal` gets the signal
// that ended it, or 0.
int runProcess(const std::vector<std::string>& command, const std::string& outputPath = "",
               int* fatalSignal = nullptr);

}  // namespace dagcc::driver
