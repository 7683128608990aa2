#include "driver/system/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "support/file.h"

namespace dagcc::driver {
namespace {

sigset_t interruptsAndChildren() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) sigaddset(&signals, signal);
  return signals;
}

// In the child. Returns whether it may go on.
bool setUpChild(const std::string& outputPath, pid_t parent) {
  // A grader that kills dagcc must not leave a student's endless loop running.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return false;
  if (!outputPath.empty()) {
    const int output = open(outputPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
      return false;
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  return true;
}

// A signal that is ignored, as under `nohup`, still arrives while it is blocked.
bool isInterrupt(int signal) {
  struct sigaction action{};
  return signal != SIGCHLD && sigaction(signal, nullptr, &action) == 0 &&
         action.sa_handler != SIG_IGN;
}

int statusAsInShell(int status) {
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

// An exception must not unwind the copy of the parent's stack, whose destructors remove files.
pid_t startTask(const Task& task, const std::string& outputPath) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    _exit(setUpChild(outputPath, parent) ? task() : EXIT_FAILURE);
  } catch (const std::exception& fault) {
    writeAll(STDERR_FILENO, fmt::format("dagcc: error: {}\n", fault.what()));
  } catch (...) {
    writeAll(STDERR_FILENO, "dagcc: error: the compilation stopped\n");
  }
  _exit(EXIT_FAILURE);
}

// Returns 0 if the program cannot be started.
pid_t spawn(const std::vector<std::string>& command, const std::string& outputPath) {
  // A successful exec closes this pipe with nothing written; a failed one writes a byte.
  int failures[2];
  if (pipe2(failures, O_CLOEXEC) != 0) return 0;
  char byte = 0;
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    if (setUpChild(outputPath, parent)) replaceProcess(command);
    _exit(static_cast<int>(write(failures[1], &byte, 1)));
  }
  close(failures[1]);
  const bool hasStarted = child > 0 && read(failures[0], &byte, 1) == 0;
  close(failures[0]);
  if (child > 0 && !hasStarted) waitpid(child, nullptr, 0);
  return hasStarted ? child : 0;
}

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  const sigset_t signals = interruptsAndChildren();
  sigprocmask(SIG_BLOCK, &signals, &before_);
}

DeferredInterrupts::~DeferredInterrupts() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

TemporaryDirectory::TemporaryDirectory() {
  const char* parent = std::getenv("TMPDIR");
  const std::string pattern =
      fmt::format("{}/dagcc-XXXXXX", parent != nullptr && *parent != '\0' ? parent : "/tmp");
  path_ = pattern;
  if (mkdtemp(path_.data()) == nullptr) path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  for (const std::string& file : files_) unlink(file.c_str());
  rmdir(path_.c_str());
}

std::string TemporaryDirectory::add(std::string_view name) {
  return files_.emplace_back(fmt::format("{}/{}-{}", path_, files_.size(), name));
}

int runProcess(const std::vector<std::string>& command, const std::string& outputPath,
               int* fatalSignal) {
  const DeferredInterrupts deferred;
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the status would be lost.
  const pid_t child = spawn(command, outputPath);
  if (child == 0) return kCannotStart;
  const sigset_t awaited = interruptsAndChildren();
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&awaited, nullptr);
    if (signal > 0 && signal != SIGCHLD) kill(child, signal);
  }
  if (fatalSignal) *fatalSignal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return statusAsInShell(status);
}

void replaceProcess(const std::vector<std::string>& command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
}

std::vector<int> runTasks(std::span<const Task> tasks, std::span<const std::string> outputPaths,
                          unsigned atOnce) {
  const DeferredInterrupts deferred;
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t awaited = interruptsAndChildren();
  std::vector<int> statuses(tasks.size(), kCannotStart);
  std::map<pid_t, size_t> running;
  int interrupt = 0;
  for (size_t next = 0; (next < tasks.size() && interrupt == 0) || !running.empty();) {
    int status = 0;
    if (next < tasks.size() && interrupt == 0 && running.size() < std::max(atOnce, 1U)) {
      if (const pid_t child = startTask(tasks[next], outputPaths[next]); child > 0)
        running[child] = next;
      ++next;
    } else if (const auto ended = running.extract(waitpid(-1, &status, WNOHANG))) {
      statuses[ended.mapped()] = statusAsInShell(status);
    } else if (const int signal = sigwaitinfo(&awaited, nullptr); isInterrupt(signal)) {
      interrupt = signal;
      for (const auto& [child, task] : running) kill(child, signal);
    }
  }
  if (interrupt == 0) return statuses;
  raise(interrupt);  // It ends dagcc once the temporary files are gone.
  return {};
}

}  // namespace dagcc::driver
