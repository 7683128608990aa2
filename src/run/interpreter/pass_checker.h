// The compiler's check of itself, `dagcc run --check-passes`: interprets the program after each
// pass that changes it, and compares what it does with what it did at first.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>

#include "ir/pipeline/observer.h"
#include "run/interpreter/interpreter.h"

namespace dagcc::interpreter {

// Thrown once the reason has been reported.
struct ProgramIsUndefined {};
struct PassIsWrong {};

class PassChecker final : public ir::Observer {
 public:
  // Reads all of standard input, unless that is a terminal, so as to give it to every run.
  PassChecker(Options options, Diagnostics& diagnostics);

  // Runs IR that was generated for `--check`, under C's rules. `its` knows its source files.
  void checkSource(const ir::Module& module, const Diagnostics& its);
  // The first call gives the program as it is before any pass.
  void passRan(const ir::PassInfo& pass, const ir::Module& module, ir::GlobalId function,
               bool changed) override;

  // All that can be seen of a run.
  struct Behaviour {
    Outcome outcome;
    std::string output, errors;
    std::string report;  // The interpreter's.
  };
  // The first run's.
  std::optional<Behaviour> expected;
  unsigned passesChecked = 0;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  Behaviour observe(const ir::Module& module, Options options, const Diagnostics& its);
  Behaviour observeDefined(const ir::Module& module, const Options& options,
                           const Diagnostics& its);
  void start(const ir::Module& module);

  Options options_;
  Diagnostics& diagnostics_;
  File input_;
};

}  // namespace dagcc::interpreter
