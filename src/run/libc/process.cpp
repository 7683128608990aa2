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

Process::Process(const Platform& platform, Processor& processor, Memory& memory, Heap& heap,
                 const RunOptions& options)
    : platform(platform),
      processor(processor),
      memory(memory),
      heap(heap),
      streams(options, memory.origin),
      longDoubleIsDouble(platform.longDoubleIsDouble),
      breakEnd(memory.origin + layout::kBreak),
      mappingsEnd(memory.origin + layout::kMappings),
      argumentCount_(static_cast<int>(options.arguments.size())),
      hostsPipeHandler_(std::signal(SIGPIPE, SIG_DFL)) {
  if (!memory.permit(memory.origin + layout::kLibraryData, kPageSize, Access::Write) ||
      !memory.permit(memory.origin + layout::kStackBottom, layout::kStackTop - layout::kStackBottom,
                     Access::Write))
    fault("the host has no memory left");
  defineVariables();
  pushVectors(options.arguments);
  if (options.hasVirtualClock) virtualTime_ = 0;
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

void Process::defineVariables() {
  memory.declare(addressOf(kErrno).address, kErrno.bytes, "'errno'");
  for (const Variable& variable : kNamedVariables) {
    memory.declare(addressOf(variable).address,
                   variable.bytes != 0 ? variable.bytes : memory.wordBytes,
                   "a variable of the C library");
  }
  memory.storePointer(addressOf(kStandardInput), streams.handle(STDIN_FILENO));
  memory.storePointer(addressOf(kStandardOutput), streams.handle(STDOUT_FILENO));
  memory.storePointer(addressOf(kStandardError), streams.handle(STDERR_FILENO));
  memory.store(addressOf(kOptionIndex), 1);
  memory.store(addressOf(kOptionErrors), 1);
  memory.storeWord(addressOf(kStackGuard), 0x5ca1'ab1e'c0ff'ee00);  // Fixed, so that runs repeat.
}

// Lays out argc, argv and envp as the kernel does. The stack starts at the same place whatever
// their size, so that statistics repeat from run to run.
void Process::pushVectors(std::span<const std::string> arguments) {
  constexpr uint64_t kRoom = 4 << 20, kStackAlignment = 32;
  const Address top = memory.origin + layout::kStackTop;
  const uint64_t word = memory.wordBytes;
  Address text = top;
  const auto push = [&](std::string_view string, std::string_view what) {
    text -= string.size() + 1;
    const Pointer copy = memory.declare(text, string.size() + 1, what);
    memory.writeString(copy, string);
    return copy;
  };
  std::vector<Pointer> argv, envp;
  for (const std::string& argument : arguments)
    argv.push_back(push(argument, "a string of 'argv'"));
  for (char** entry = environ; *entry; ++entry)
    envp.push_back(push(*entry, "an environment variable"));

  const uint64_t words = 3 + argv.size() + envp.size();
  initialStack = std::min(top - kRoom, (text - word * words) & ~(kStackAlignment - 1));
  Address next = initialStack;
  const auto pushArray = [&](const std::vector<Pointer>& items, uint64_t count,
                             std::string_view what) {
    const Pointer array =
        memory.declare(std::exchange(next, next + word * count), word * count, what);
    for (size_t i = 0; i < items.size(); ++i) memory.storePointer(array + word * i, items[i]);
    return array;
  };
  pushArray({arguments.size()}, 1, "'argc'");
  argumentVector_ = pushArray(argv, argv.size() + 1, "the array 'argv'");
  memory.storePointer(addressOf(kEnvironment),
                      pushArray(envp, envp.size() + 1, "the array 'environ'"));
}

void Process::start(const EntryPoints& program) {
  const Pointer envp = memory.loadPointer(addressOf(kEnvironment));
  for (const Pointer constructor : program.constructors)
    callBack(constructor, {argumentCount_, argumentVector_, envp});
  exitHandlers.insert(exitHandlers.begin(), program.destructors.begin(), program.destructors.end());
  exit(ask(program.main, {argumentCount_, argumentVector_, envp}));
}

void Process::runExitHandlers() {
  while (!exitHandlers.empty()) {
    const Pointer handler = exitHandlers.back();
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

Scalar Process::callBack(Pointer function, std::initializer_list<Scalar> values,
                         bool isResultUsed) {
  const Scalar result = processor.callBack(function, values, isResultUsed);
  errno = 0;  // The program's own errno is up to date.
  return result;
}

Pointer Process::staticStorage(const std::string& name, uint64_t size) {
  constexpr uint64_t kLimit = layout::kLibraryData + (32 << 20);
  const auto [entry, isNew] = statics_.try_emplace(name);
  if (isNew) {
    const Address start =
        memory.origin + std::exchange(staticsEnd_, alignUp(staticsEnd_ + size, 8));
    if (staticsEnd_ > kLimit || !memory.permit(start, size, Access::Write))
      stop(Signal::Abort, "the library has no room left for its strings");
    entry->second = memory.declare(start, size, "a result of the C library");
  }
  return entry->second;
}

Pointer Process::staticCopy(std::string_view text) {
  const Pointer copy = staticStorage(fmt::format("\"{}", text), text.size() + 1);
  memory.writeString(copy, text);
  return copy;
}

int Process::readClock(clockid_t clock, timespec& time) {
  constexpr Nanoseconds kTick = 1'000'000, kSecond = 1'000'000'000;
  constexpr std::time_t kEpoch = 1'000'000'000;
  if (!virtualTime_) return clock_gettime(clock, &time);
  *virtualTime_ += kTick;
  time = {(clock == CLOCK_REALTIME ? kEpoch : 0) + *virtualTime_ / kSecond,
          *virtualTime_ % kSecond};
  return 0;
}

}  // namespace dagcc::sim
