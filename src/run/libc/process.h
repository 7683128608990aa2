// A running program's process: the state of its C library and of its kernel.
#pragma once

#include <dirent.h>

#include <clocale>
#include <cstdlib>
#include <ctime>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "run/libc/heap.h"
#include "run/libc/platform.h"
#include "run/libc/processor.h"
#include "run/libc/scheduler.h"
#include "run/libc/signals.h"
#include "run/libc/streams.h"

namespace dagcc::sim {

struct ProgramExit {
  int status;
};

// One of the library's variables, which the program can address.
struct Variable {
  std::string_view names;  // Separated by spaces.
  uint64_t offset;         // In the address space.
  unsigned bytes = 0;      // 0 for a word.
};
constexpr Variable kErrno{"errno", layout::kLibraryData, 4};
constexpr Variable kStandardInput{"stdin", layout::kLibraryData + 8};
constexpr Variable kStandardOutput{"stdout", layout::kLibraryData + 16};
constexpr Variable kStandardError{"stderr", layout::kLibraryData + 24};
constexpr Variable kEnvironment{"environ __environ", layout::kLibraryData + 32};
constexpr Variable kSignOfGamma{"signgam", layout::kLibraryData + 40, 4};
constexpr Variable kOptionArgument{"optarg", layout::kLibraryData + 48};
constexpr Variable kOptionIndex{"optind", layout::kLibraryData + 56, 4};
constexpr Variable kOptionErrors{"opterr", layout::kLibraryData + 60, 4};
constexpr Variable kOptionLetter{"optopt", layout::kLibraryData + 64, 4};
constexpr Variable kStackGuard{"__stack_chk_guard", layout::kLibraryData + 72};
constexpr uint64_t kFirstFreeStatic = layout::kLibraryData + 80;

// All but `errno`, which a program reaches through a function.
constexpr Variable kNamedVariables[] = {
    kStandardInput,  kStandardOutput, kStandardError, kEnvironment,  kSignOfGamma,
    kOptionArgument, kOptionIndex,    kOptionErrors,  kOptionLetter, kStackGuard};

constexpr int kSignalLimit = 65;
constexpr int kBrokenPipe = 13;  // SIGPIPE

constexpr Address kDefaultAction = 0, kIgnoreSignal = 1;
struct SignalAction {
  Pointer handler;
  uint64_t mask;
  uint32_t flags;
};

struct Directory {
  std::unique_ptr<DIR, int (*)(DIR*)> host;
  uint64_t used = 0;  // Of the program's buffer.
};

// `flockfile`'s. It excludes only other callers of that, since any one call is atomic here.
struct StreamLock {
  uint64_t owner = 0, count = 0;
};

// Where a program begins and ends.
struct EntryPoints {
  Pointer main;
  std::vector<Pointer> constructors, destructors;
};

class Process {
 public:
  Process(const Platform& platform, Processor& processor, Memory& memory, Heap& heap,
          const RunOptions& options);
  Process(const Process&) = delete;
  ~Process();

  // Runs the constructors and `main`. Ends by throwing ProgramExit or ProgramFault.
  [[noreturn]] void start(const EntryPoints& program);
  [[noreturn]] void exit(int status);
  [[noreturn]] void quickExit(int status);
  // Calls no handler, and flushes no stream.
  [[noreturn]] void exitAtOnce(int status) const;
  // Calls a function of the program. The second form is for one whose `int` result is used.
  Scalar callBack(Pointer function, std::initializer_list<Scalar> values = {},
                  bool isResultUsed = false);
  int ask(Pointer function, std::initializer_list<Scalar> values) {
    return static_cast<int>(callBack(function, values, true).bits);
  }

  // Each delivers the signals that are then pending and not blocked (signal.cpp).
  void raise(int number);
  void blockSignals(uint64_t mask);

  Pointer addressOf(const Variable& variable) const { return memory.origin + variable.offset; }
  std::FILE* standardStream(const Variable& variable) const {
    return streams.file(memory.loadPointer(addressOf(variable)));
  }
  // The host's number for the program's `errno`.
  int lastError() const { return toHostError(platform, memory.load<int>(addressOf(kErrno))); }
  // Static storage in the library: the same address for each `name`, and initially zero.
  Pointer staticStorage(const std::string& name, uint64_t size);
  Pointer staticCopy(std::string_view text);
  // As `clock_gettime`.
  int readClock(clockid_t clock, timespec& time);
  bool hasVirtualClock() const { return virtualTime_.has_value(); }

  const Platform platform;
  Processor& processor;
  Memory& memory;
  Heap& heap;
  Streams streams;
  Address initialStack = 0;  // The address of argc, with argv and envp above it.
  Pointer environmentArray;  // The one that the library last made for `environ`.
  std::map<Pointer, Directory> directories;
  std::map<Pointer, StreamLock> streamLocks;
  std::vector<Pointer> exitHandlers;
  std::vector<Pointer> quickExitHandlers;
  std::array<SignalAction, kSignalLimit> signalActions{};
  uint64_t blockedSignals = 0;
  uint64_t pendingSignals = 0;
  bool hasReadOptions = false;
  bool longDoubleIsDouble;  // For the current call.
  Pointer tokenPosition;    // strtok's.
  Address breakEnd;
  Address mappingsEnd;
  random_data random{};
  std::array<char, 128> randomState{};
  std::array<unsigned short, 3> random48{};
  locale_t utf8Locale = nullptr;                       // Made when the program first asks for it.
  std::vector<std::optional<Pointer>> keyDestructors;  // Empty once the key is deleted.
  Scheduler scheduler{*this};  // Last, so that the threads end before anything else does.

 private:
  void defineVariables();
  void pushVectors(std::span<const std::string> arguments);
  void runExitHandlers();

  int argumentCount_;
  Pointer argumentVector_;
  std::optional<Nanoseconds> virtualTime_;
  void (*hostsPipeHandler_)(int);
  std::map<std::string, Pointer> statics_;
  uint64_t staticsEnd_ = kFirstFreeStatic;
};

}  // namespace dagcc::sim
