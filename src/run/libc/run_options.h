// What a program is started with.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace dagcc::sim {

struct RunOptions {
  std::vector<std::string> arguments = {"a.out"};  // The program's argv, its name included.
  bool statistics = false;                         // The simulator's. They slow the run.
  // Clocks start at a fixed time and advance only when they are read, so that runs repeat.
  bool hasVirtualClock = false;
  // The program's descriptors 0, 1 and 2 are copies of these streams' own.
  std::FILE* input = stdin;
  std::FILE* output = stdout;
  std::FILE* errors = stderr;
};

// A shell gives this plus the signal's number as the status of a program that a signal ended.
constexpr int kKilledBySignal = 128;

}  // namespace dagcc::sim
