// Run-time faults, which stop the program as a signal would on the real machine.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "run/libc/address_space.h"

namespace dagcc::sim {

// Linux's numbers. That of Bus is Sunway's, and only the simulator raises it.
enum class Signal { Illegal = 4, Trap = 5, Abort = 6, Arithmetic = 8, Bus = 10, Segment = 11 };

struct ProgramFault {
  Signal signal;
  std::string message;
  // The simulator's faulting instruction, filled in by the first catcher that knows it.
  Address at = 0;
  std::vector<Address> callers;  // The calls that led there, the innermost first.
  bool isFinal = false;          // The program's signal handler, if any, has already run.
};

template <class... Args>
[[noreturn]] void stop(Signal signal, fmt::format_string<Args...> format, Args&&... args) {
  throw ProgramFault{signal, fmt::vformat(format, fmt::make_format_args(args...))};
}

// The poison value that fills an uninitialized or clobbered register. It is not a valid address,
// and is an unlikely number.
constexpr uint64_t kPoison = 0xdead'0bad'dead'0bad;

}  // namespace dagcc::sim
