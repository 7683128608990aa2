// The IR interpreter behind `dagcc run --check`. It runs a whole program, and stops at its first
// undefined behaviour. docs/checking.md says what is checked.
//
// Three ideas carry it:
//
//  - A pointer has a provenance: the object that it was derived from. An access is checked against
//    that object, and not against whatever lies at the address (objects.h).
//  - Every bit of a value and of memory has a shadow bit, which says whether it is undefined. Such
//    bits may be copied and computed with, until a branch, an address or an output needs them
//    (Seward and Nethercote, "Using Valgrind to Detect Undefined Value Errors with
//    Bit-Precision", 2005).
//  - A function is decoded once, into steps on scalars (code.h).
//
// It shares no arithmetic with the optimizer, so that it can judge the passes (pass_checker.h).
#pragma once

#include <cstdint>

#include "ir/module.h"
#include "run/libc/platform.h"
#include "run/libc/run_options.h"
#include "support/diagnostics.h"

namespace dagcc::interpreter {

constexpr int kUndefinedBehaviourStatus = 99;

// C and the IR disagree on when a program goes wrong.
enum class Rules : uint8_t {
  C,   // An overflow is an error at once. Right only for IR that no pass has optimized.
  Ir,  // It gives poison, which is an error only if it is used.
};

enum class Leaks : uint8_t { Ignore, List, Error };

struct Options {
  sim::Platform platform;
  sim::RunOptions run;
  Rules rules = Rules::C;
  Leaks leaks = Leaks::Ignore;
  uint64_t mostInstructions = UINT64_MAX;
  bool shiftsAddresses = false;  // Puts every object elsewhere, to show what depends on that.
  bool linksLazily = false;      // An undefined function is an error only when it is called.
};

struct Outcome {
  enum Kind : uint8_t { Ended, Undefined, TooLong };
  Kind kind = Ended;
  int status = 0;  // As a shell gives it.
  uint64_t instructions = 0;
};

// Reports run-time errors and leaks to `diagnostics`. For what cannot be run, it reports an error
// and throws InputRejected. The program uses the host's descriptors and working directory.
Outcome interpret(const ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace dagcc::interpreter
