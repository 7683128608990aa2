// A simulated process: the machine, plus the state of its C library and kernel.
#pragma once

#include <dirent.h>

#include <clocale>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "run/libc/heap.h"
#include "run/libc/scheduler.h"
#include "run/libc/streams.h"
#include "run/sunway/machine.h"
#include "run/sunway/simulator.h"

namespace dagcc::sim {

class Library;

struct ProgramExit {
  int status;
};

// The library's variables, which the program can address.
constexpr Address kErrno = kLibraryData;
constexpr Address kStandardInput = kLibraryData + 8;
constexpr Address kStandardOutput = kLibraryData + 16;
constexpr Address kStandardError = kLibraryData + 24;
constexpr Address kEnvironment = kLibraryData + 32;
constexpr Address kSignOfGamma = kLibraryData + 40;
constexpr Address kOptionVariables = kLibraryData + 48;
constexpr Address kStackGuard = kLibraryData + 72;
constexpr Address kFirstFreeStatic = kLibraryData + 80;

constexpr int64_t kTicksPerSecond = 1024;  // Of `times`.

constexpr int kSignalLimit = 65;
constexpr int kBrokenPipe = 13;  // SIGPIPE

// As in the program's `struct sigaction`.
constexpr Address kDefaultAction = 0, kIgnoreSignal = 1;
using SignalSet = std::array<uint64_t, 16>;
struct SignalAction {
  Address handler;
  SignalSet mask;
  int flags;
};

struct Directory {
  std::unique_ptr<DIR, int (*)(DIR*)> host;
  uint64_t used = 0;  // Of the program's buffer.
};

// `flockfile`'s. It excludes only other callers of that, since any one call is atomic here.
struct StreamLock {
  uint64_t owner = 0, count = 0;
};

class Process final : public Machine {
 public:
  Process(const Program& linked, const Library& routines, const RunOptions& options);
  ~Process() override;

  // Runs the constructors and `main`. Ends by throwing ProgramExit or ProgramFault.
  [[noreturn]] void start();
  [[noreturn]] void exit(int status);
  [[noreturn]] void quickExit(int status);
  // Calls no handler, and flushes no stream.
  [[noreturn]] void exitAtOnce(int status) const;
  // Calls a function in the simulated program, with integer arguments, and returns its integer
  // result.
  uint64_t callBack(Address function, std::initializer_list<uint64_t> values = {});
  // Poisons every caller-saved register.
  void clobberCallerSavedRegisters();
  void clobberBelowStack();

  // Each delivers the signals that are then pending and not blocked (signal.cpp).
  void raise(int number);
  void blockSignals(uint64_t mask);

  void systemCall() override;
  void runFaultHandler(Signal signal) override;
  void timerInterrupt() override { scheduler.yield(); }
  // Makes a thread's copy of the thread-local variables. Returns its thread pointer, or 0.
  Address allocateThreadLocals();

  std::FILE* standardStream(Address variable) {
    return streams.file(memory.load<Address>(variable));
  }
  // Static storage in the library: the same address for each `name`, and initially zero.
  Address staticStorage(const std::string& name, uint64_t size);
  Address staticCopy(std::string_view text);

  const Library& library;
  Heap heap;
  Streams streams;
  std::vector<std::string> arguments;
  Address environmentArray = 0;  // The one that the library last made for `environ`.
  std::map<Address, Directory> directories;
  std::map<Address, StreamLock> streamLocks;
  std::vector<Address> exitHandlers;
  std::vector<Address> quickExitHandlers;
  std::array<SignalAction, kSignalLimit> signalActions{};
  uint64_t blockedSignals = 0;
  uint64_t pendingSignals = 0;
  bool hasReadOptions = false;
  bool longDoubleIsDouble = false;  // For the current call.
  Address tokenPosition = 0;        // strtok's.
  Address jumpTarget = 0;           // Where longjmp returns to, in place of its caller.
  Address breakEnd = kBreakStart;
  Address mappingsEnd = kMappingsStart;
  random_data random{};
  std::array<char, 128> randomState{};
  std::array<unsigned short, 3> random48{};
  locale_t utf8Locale = nullptr;                       // Made when the program first asks for it.
  std::vector<std::optional<Address>> keyDestructors;  // Empty once the key is deleted.
  Scheduler scheduler{*this};  // Last, so that the threads end before anything else does.

 private:
  Address pushVectors();
  void runExitHandlers();

  void (*hostsPipeHandler_)(int);
  std::map<std::string, Address> statics_;
  Address staticsEnd_ = kFirstFreeStatic;
};

// Sunway's error numbers are Alpha's, and differ from most hosts'.
int toSunwayError(int hostError);
int toHostError(int sunwayError);

}  // namespace dagcc::sim
