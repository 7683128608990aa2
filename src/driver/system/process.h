// Running subprocesses, and the temporary files that they need.
#pragma once

#include <csignal>
#include <functional>
#include <span>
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
// Returns only if the program cannot be started.
void replaceProcess(const std::vector<std::string>& command);

// It runs in a child process, and returns that process's exit status.
using Task = std::function<int()>;
// Returns the status of each task, or of none after a termination signal. All that a task prints
// goes to its own file.
std::vector<int> runTasks(std::span<const Task> tasks, std::span<const std::string> outputPaths,
                          unsigned atOnce);

}  // namespace dagcc::driver
