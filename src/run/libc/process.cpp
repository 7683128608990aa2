#include "run/libc/process.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <csignal>
#include <utility>

#include "support/bits.h"
#include "support/fault.h"

namespace dagcc::sim {

namespace {

constexpr uint64_t kGapBeforeHeap = 1 << 20;
constexpr uint64_t kStackAlignment = 32;

}  // namespace

Process::Process(const Program& linked, const Library& routines, const RunOptions& options)
    : Machine(linked, options.statistics),
      library(routines),
      heap(memory, alignUp(linked.end, kGapBeforeHeap) + kGapBeforeHeap),
      streams(options),
      arguments(options.arguments),
      hostsPipeHandler_(std::signal(SIGPIPE, SIG_DFL)) {
  if (!memory.permit(kLibraryData, kPageSize, Access::Write)) fault("the host has no memory left");
  memory.store(kStandardInput,
               std::array{Streams::handle(0), Streams::handle(1), Streams::handle(2)});
  memory.store(kOptionVariables + sizeof(Address), std::array{1, 1});  // optind and opterr
  if (hostsPipeHandler_ == SIG_IGN) {  // An ignored signal is inherited.
    std::signal(SIGPIPE, SIG_IGN);
    signalActions[kBrokenPipe].handler = kIgnoreSignal;
  }
  std::feclearexcept(FE_ALL_EXCEPT);
  initstate_r(1, randomState.data(), randomState.size(), &random);
}

// The rounding mode, the locale and the SIGPIPE handler are the host's, so they are restored.
Process::~Process() {
  std::fflush(nullptr);
  std::signal(SIGPIPE, hostsPipeHandler_);
  std::fesetround(FE_TONEAREST);
  if (utf8Locale) {
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(utf8Locale);
  }
}

// Lays out argc, argv and envp as the kernel does, and returns the address of argc. The stack
// starts at the same place whatever their size, so that statistics repeat from run to run.
Address Process::pushVectors() {
  constexpr uint64_t kRoom = 4 << 20;
  std::vector<uint64_t> words = {arguments.size()};
  Address text = kStackTop;
  const auto push = [&](std::string_view string) {
    text -= string.size() + 1;
    memory.writeString(text, string);
    words.push_back(text);
  };
  for (const std::string& argument : arguments) push(argument);
  words.push_back(0);
  for (char** entry = environ; *entry; ++entry) push(*entry);
  words.push_back(0);
  const Address start =
      std::min(kStackTop - kRoom, (text - 8 * words.size()) & ~(kStackAlignment - 1));
  memory.write(start, {reinterpret_cast<const char*>(words.data()), 8 * words.size()});
  return start;
}

void Process::start() {
  r[kStackPointer] = pushVectors();
  const Address argv = r[kStackPointer] + 8;
  const Address envp = argv + 8 * (arguments.size() + 1);
  memory.store(kEnvironment, envp);
  memory.store(kStackGuard, uint64_t{0x5ca1'ab1e'c0ff'ee00});  // Fixed, so that runs repeat.
  if (program.threadImage.size != 0) threadPointer = allocateThreadLocals();
  if (!program.entryIsMain) {
    run(program.entry);
    stop(Signal::Segment, "'_start' has nowhere to return to");
  }
  for (const Address constructor : program.constructors) {
    callBack(constructor, {arguments.size(), argv, envp});
  }
  exitHandlers.insert(exitHandlers.begin(), program.destructors.begin(), program.destructors.end());
  exit(static_cast<int>(callBack(program.entry, {arguments.size(), argv, envp})));
}

Address Process::allocateThreadLocals() {
  const auto [start, size, alignment] = program.threadImage;
  const Address block = heap.allocate(alignment + size, alignment);
  if (block != 0) memory.write(block + alignment, memory.view(start, size));
  return block;
}

void Process::runExitHandlers() {
  while (!exitHandlers.empty()) {
    const Address handler = exitHandlers.back();
    exitHandlers.pop_back();
    callBack(handler);
  }
}

void Process::exit(int status) {
  runExitHandlers();
  throw ProgramExit{status & 0xff};
}

void Process::quickExit(int status) {
  exitHandlers = quickExitHandlers;
  runExitHandlers();
  exitAtOnce(status);
}

void Process::exitAtOnce(int status) const {
  streams.discardBuffers();
  throw ProgramExit{status & 0xff};
}

uint64_t Process::callBack(Address function, std::initializer_list<uint64_t> values) {
  const Address stack = r[kStackPointer];
  const Address frame = (stack - kStackAlignment) & ~(kStackAlignment - 1);
  const Instruction* caller = lastJump;
  clobberCallerSavedRegisters();
  std::ranges::copy(values, r.begin() + kFirstArgument);
  r[kStackPointer] = frame;
  r[kCalleeAddress] = function;
  r[kReturnAddress] = kHostReturn;
  run(function);
  if (r[kStackPointer] != frame) {
    throw ProgramFault{Signal::Segment, "this return does not restore $30", lastJump};
  }
  r[kStackPointer] = stack;
  lastJump = caller;
  errno = 0;  // The program's own errno is up to date.
  return r[kResult];
}

void Process::clobberCallerSavedRegisters() {
  constexpr Operand kFirstSaved = 9, kFirstSavedFloat = 2, kLastSavedFloat = 9;
  std::fill_n(r.begin(), kFirstSaved, kPoison);
  std::fill(r.begin() + kFirstArgument, r.begin() + kStackPointer, kPoison);
  for (Operand i = 0; i < kZero; ++i) {
    const bool isSaved = i >= kFirstSavedFloat && i <= kLastSavedFloat;
    setScalar(kFirstFloat + i, isSaved ? scalar(kFirstFloat + i) : kPoison);
  }
}

// There is no red zone: a called routine may put its frame right below $30.
void Process::clobberBelowStack() {
  memory.store(r[kStackPointer] - sizeof(Vector), Vector{kPoison, kPoison, kPoison, kPoison});
}

// Runs the program's signal handler for a fault. If it returns, the fault is fatal, since the
// instruction would only fault again. A fault inside the handler does not run it again.
void Process::runFaultHandler(Signal signal) {
  Address& installed = signalActions[static_cast<int>(signal)].handler;
  if (installed < kCodeStart || !memory.allows(r[kStackPointer] - kPageSize, Access::Write)) return;
  const Address handler = std::exchange(installed, 0);
  try {
    callBack(handler, {static_cast<uint64_t>(signal)});
  } catch (const Unwind&) {
    if (installed == 0) installed = handler;
    throw;
  }
}

Address Process::staticStorage(const std::string& name, uint64_t size) {
  constexpr Address kLimit = kLibraryData + (32 << 20);
  const auto [entry, isNew] = statics_.try_emplace(name, staticsEnd_);
  if (isNew) {
    staticsEnd_ = alignUp(staticsEnd_ + size, 8);
    if (staticsEnd_ > kLimit || !memory.permit(entry->second, size, Access::Write)) {
      stop(Signal::Abort, "the library has no room left for its strings");
    }
  }
  return entry->second;
}

Address Process::staticCopy(std::string_view text) {
  const Address copy = staticStorage(fmt::format("\"{}", text), text.size() + 1);
  memory.writeString(copy, text);
  return copy;
}

}  // namespace dagcc::sim
