// The entry point: sets up the process, runs the command, and maps each outcome to an exit code.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "driver/commands/commands.h"
#include "driver/commands/queries.h"
#include "driver/compare/commands.h"
#include "driver/options/command_line.h"
#include "driver/profiling.h"
#include "support/file.h"
#include "support/threads.h"

namespace dagcc::driver {
namespace {

using Words = std::vector<std::string_view>;

constexpr size_t kGuardBytes = size_t{1} << 20;

// Exits without running destructors, which would only take time.
[[noreturn]] void finish(int code, std::string_view message = "") {
  writeAll(STDERR_FILENO, message);
  std::fflush(nullptr);
  std::_Exit(code);
}

void onCrash(int signal) {
  writeAll(STDERR_FILENO, "dagcc: internal fault: ");
  writeAll(STDERR_FILENO, sigdescr_np(signal));
  writeAll(STDERR_FILENO, "; this is a bug in dagcc, and --verify may tell where\n");
  std::_Exit(kInternalFault);
}

// The signal handler has its own stack, since the crash may be a stack overflow.
void catchCrashes(std::span<char> handlerStack) {
  const stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // A file that grows too large is then a failed write.
}

[[noreturn]] void runCommand(const Words* words) {
  try {
    const std::optional<Invocation> invocation =
        parseCommandLine(words->front(), std::span(*words).subspan(1));
    if (!invocation) finish(kSuccess);
    if (!invocation->query.empty()) finish(answerQuery(*invocation));
    if (invocation->command == Command::Diff) finish(compareListings(*invocation));
    if (invocation->command == Command::Golden) finish(checkGoldens(*invocation));
    if (invocation->command == Command::Profile) finish(reportProfile(*invocation));
    Compiler compiler(*invocation);
    finish(execute(compiler));
  } catch (const UsageError& error) {
    finish(kBadUsage, fmt::format("dagcc: error: {}\nTry `dagcc --help`.\n", error.message));
  } catch (const InputRejected&) {
    finish(kBadInput);
  } catch (const std::bad_alloc&) {
    finish(kBadInput, "dagcc: error: out of memory\n");
  } catch (const std::exception& fault) {
    finish(kInternalFault, fmt::format("dagcc: internal fault: {}\n", fault.what()));
  }
}

// Page faults would take a third of a small compilation's time, and a tenth of a large one's. These
// are all hints: if one fails, pages fault in as usual.
void tuneHeap() {
  constexpr size_t kAlwaysUsed = 896 << 10, kHugePagesFrom = 4 << 20, kGrowth = 64 << 20;
  mallopt(M_TRIM_THRESHOLD, 256 << 20);  // Memory that went back would only fault in again.
  mallopt(M_TOP_PAD, kGrowth);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  // This grows the heap, and so finds out where it lies.
  auto* start = static_cast<char*>(std::aligned_alloc(getpagesize(), kAlwaysUsed));
  if (!start) return;
  madvise(start, kAlwaysUsed, MADV_POPULATE_WRITE);
  madvise(start + kHugePagesFrom, kGrowth - kHugePagesFrom, MADV_HUGEPAGE);
  std::free(start);
}

// Switches to a large stack. A second thread could have one too, but would make every malloc take a
// lock.
[[noreturn]] void runOnLargeStack(const Words& words) {
  if (rlimit own{}; getrlimit(RLIMIT_STACK, &own) == 0 && own.rlim_cur >= kStackBytes)
    runCommand(&words);
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  ucontext_t context;
  if (stack != MAP_FAILED && getcontext(&context) == 0) {
    mprotect(stack, kGuardBytes, PROT_NONE);
    madvise(stack, kStackBytes, MADV_NOHUGEPAGE);  // Clearing a huge page would slow the start.
    context.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
    context.uc_link = nullptr;
    makecontext(&context, reinterpret_cast<void (*)()>(runCommand), 1, &words);
    setcontext(&context);
  }
  runCommand(&words);
}

}  // namespace
}  // namespace dagcc::driver

int main(int argc, char** argv) {
  dagcc::driver::tuneHeap();
  std::array<char, 1 << 16> handlerStack;
  dagcc::driver::catchCrashes(handlerStack);
  dagcc::driver::runOnLargeStack({argv, argv + argc});
}
