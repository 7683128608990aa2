// <signal.h>. Signals come only from the program itself: from `raise`, its own faults, or a
// write to a broken pipe.
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

constexpr Address kSignalError = ~Address{0};
constexpr uint64_t kSetBytes = 128;  // Of a sigset_t. Only the first 64 bits are used.

constexpr uint64_t bitOf(int number) { return uint64_t{1} << (number - 1); }

struct Numbers {
  uint64_t unstoppable;  // SIGKILL and SIGSTOP, which can be neither caught nor blocked.
  uint64_t harmless;     // SIGURG, SIGCONT, SIGCHLD and SIGWINCH.
  uint32_t restart, noDefer, resetHandler;
  int block;  // SIG_UNBLOCK and SIG_SETMASK follow it.
};
constexpr Numbers kGeneric{bitOf(9) | bitOf(19), bitOf(23) | bitOf(18) | bitOf(17) | bitOf(28),
                           0x1000'0000,          0x4000'0000,
                           0x8000'0000,          0};
constexpr Numbers kSunway{
    bitOf(9) | bitOf(17), bitOf(16) | bitOf(19) | bitOf(20) | bitOf(28), 0x2, 0x8, 0x10, 1};

Numbers numbersOf(const Process& p) { return p.platform.genericOrSunway(kGeneric, kSunway); }

bool isSignal(int number) {
  if (number > 0 && number < kSignalLimit) return true;
  errno = EINVAL;
  return false;
}

// A SIGPIPE on the host would kill dagcc, so it is ignored unless it would kill the program
// too. A failed write then returns EPIPE, which raises the program's signal.
void matchHostsPipeSignal(const Process& p) {
  const bool ends = p.signalActions[kBrokenPipe].handler == kDefaultAction &&
                    (p.blockedSignals & bitOf(kBrokenPipe)) == 0;
  std::signal(SIGPIPE, ends ? SIG_DFL : SIG_IGN);
}

void deliver(Process& p, int number) {
  const Numbers numbers = numbersOf(p);
  const SignalAction action = p.signalActions[number];
  if (action.handler == kDefaultAction && (numbers.harmless & bitOf(number)) == 0) {
    throw ProgramFault{.signal = static_cast<Signal>(number),
                       .message = fmt::format("killed by signal {}", number),
                       .isFinal = true};
  }
  if (action.handler <= kIgnoreSignal) return;
  if ((action.flags & numbers.resetHandler) != 0) p.signalActions[number].handler = kDefaultAction;
  const uint64_t blocked = p.blockedSignals;
  p.blockedSignals |= (action.mask & ~numbers.unstoppable) |
                      ((action.flags & numbers.noDefer) != 0 ? 0 : bitOf(number));
  p.callBack(action.handler, {number});
  p.blockedSignals = blocked;
}

int raiseSignal(Process& p, int number) {
  if (number == 0) return 0;
  if (!isSignal(number)) return -1;
  p.raise(number);
  return 0;
}

bool install(Process& p, int number, const SignalAction& action) {
  if ((bitOf(number) & numbersOf(p).unstoppable) != 0) {
    errno = EINVAL;
    return false;
  }
  p.signalActions[number] = action;
  if (action.handler == kIgnoreSignal) p.pendingSignals &= ~bitOf(number);
  matchHostsPipeSignal(p);
  return true;
}

Pointer setHandler(Process& p, int number, Pointer handler, uint32_t flags) {
  if (!isSignal(number)) return kSignalError;
  const Pointer old = p.signalActions[number].handler;
  return install(p, number, {.handler = handler, .flags = flags}) ? old : kSignalError;
}

void storeSet(Process& p, Pointer to, uint64_t members, char rest = 0) {
  p.memory.write(to, std::string(kSetBytes, rest));
  p.memory.store(to, members);
}

// A `struct sigaction` has a handler, a set and flags.
int setAction(Process& p, int number, Pointer wanted, Pointer previous) {
  if (!isSignal(number)) return -1;
  const uint64_t mask = p.memory.wordBytes, flags = mask + kSetBytes;
  const SignalAction old = p.signalActions[number];
  if (wanted != 0 && !install(p, number,
                              {p.memory.loadPointer(wanted), p.memory.load<uint64_t>(wanted + mask),
                               p.memory.load<uint32_t>(wanted + flags)}))
    return -1;
  if (previous == 0) return 0;
  p.memory.storePointer(previous, old.handler);
  storeSet(p, previous + mask, old.mask);
  p.memory.store(previous + flags, old.flags);
  return 0;
}

int setMask(Process& p, int how, Pointer wanted, Pointer previous) {
  constexpr unsigned kBlock = 0, kUnblock = 1, kSet = 2;
  const unsigned action = static_cast<unsigned>(how) - numbersOf(p).block;
  if (wanted != 0 && action > kSet) {
    errno = EINVAL;
    return -1;
  }
  const uint64_t old = p.blockedSignals;
  const uint64_t set = wanted == 0 ? 0 : p.memory.load<uint64_t>(wanted);
  if (previous != 0) storeSet(p, previous, old);
  if (wanted != 0)
    p.blockSignals(action == kBlock ? old | set : action == kUnblock ? old & ~set : set);
  return 0;
}

template <bool IsMember>
int setMembership(Process& p, Pointer set, int number) {
  if (!isSignal(number)) return -1;
  p.memory.store(set,
                 (p.memory.load<uint64_t>(set) & ~bitOf(number)) | (IsMember ? bitOf(number) : 0));
  return 0;
}

template <uint64_t Members>
int setAll(Process& p, Pointer set) {
  storeSet(p, set, Members, static_cast<char>(Members));
  return 0;
}

}  // namespace

void Process::raise(int number) {
  pendingSignals |= bitOf(number);
  blockSignals(blockedSignals);
}

void Process::blockSignals(uint64_t mask) {
  blockedSignals = mask & ~numbersOf(*this).unstoppable;
  matchHostsPipeSignal(*this);
  while (const uint64_t due = pendingSignals & ~blockedSignals) {
    const int number = std::countr_zero(due) + 1;
    pendingSignals &= ~bitOf(number);
    deliver(*this, number);
  }
}

void addSignal(Library& library) {
  library.add("raise", raiseSignal);
  library.add("kill", [](Process& p, int process, int number) {
    if (process == getpid()) return raiseSignal(p, number);
    errno = EPERM;
    return -1;
  });
  library.add("signal", [](Process& p, int number, Pointer handler) {
    return setHandler(p, number, handler, numbersOf(p).restart);
  });
  library.add("__sysv_signal", [](Process& p, int number, Pointer handler) {
    return setHandler(p, number, handler, numbersOf(p).resetHandler | numbersOf(p).noDefer);
  });
  library.add("sigaction", setAction);
  library.add("sigprocmask", setMask);
  library.add("sigemptyset", setAll<0>);
  library.add("sigfillset", setAll<UINT64_MAX>);
  library.add("sigaddset", setMembership<true>);
  library.add("sigdelset", setMembership<false>);
  library.add("sigismember", [](Process& p, Pointer set, int number) {
    return !isSignal(number) ? -1 : (p.memory.load<uint64_t>(set) & bitOf(number)) != 0 ? 1 : 0;
  });
}

}  // namespace dagcc::sim
