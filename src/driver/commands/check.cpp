#include "driver/commands/check.h"

#include <unistd.h>

#include <csignal>

#include "driver/system/output.h"
#include "run/interpreter/pass_checker.h"
#include "support/file.h"

namespace dagcc::driver {
namespace {

using interpreter::Leaks, interpreter::Rules;

interpreter::Options optionsOf(const Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  const bool hasIr = std::ranges::count(invocation.inputs, Language::Ir, &Input::language) != 0;
  interpreter::Options options{.platform = compiler.target.platform.value_or(sim::Platform{}),
                               .rules = hasIr ? Rules::Ir : Rules::C,
                               .leaks = invocation.leaks == "ignore"  ? Leaks::Ignore
                                        : invocation.leaks == "error" ? Leaks::Error
                                                                      : Leaks::List};
  std::ranges::copy(invocation.programArguments, std::back_inserter(options.run.arguments));
  return options;
}

// The same flags, but for a checked run. The warnings have been given already.
Invocation asChecked(Invocation invocation) {
  invocation.checks = true;
  invocation.checksPasses = invocation.language.optimizes = invocation.diagnostics.warnings = false;
  invocation.passes = {};
  return invocation;
}

}  // namespace

int runChecked(Compiler& compiler) {
  const std::string& report = compiler.invocation.statistics;
  const interpreter::Options options = optionsOf(compiler);
  const ir::Module& module = compiler.buildProgram();
  checkOutput(report, compiler);
  const interpreter::Outcome outcome = interpret(module, options, compiler.diagnostics);
  if (report == "-") {
    writeAll(STDERR_FILENO, fmt::format("{} IR instructions\n", outcome.instructions));
  } else if (!report.empty()) {
    writeOutput(report, fmt::format("{{\"instructions\": {}}}\n", outcome.instructions),
                compiler.diagnostics);
  }
  return outcome.status;
}

int checkPasses(Compiler& compiler) {
  const interpreter::Options options = optionsOf(compiler);
  compiler.linkProgram();
  interpreter::PassChecker checker(options, compiler.diagnostics);
  try {
    if (options.rules == Rules::C) {
      const Invocation checked = asChecked(compiler.invocation);
      Compiler strict(checked);
      checker.checkSource(strict.buildProgram(), strict.diagnostics);
    }
    compiler.options().observer = &checker;
    compiler.runIrPasses();
  } catch (const interpreter::ProgramIsUndefined&) {
    return interpreter::kUndefinedBehaviourStatus;
  } catch (const interpreter::PassIsWrong&) {
    return kInternalFault;
  }
  const auto& [outcome, output, errors, report] = checker.expected.value();
  writeAll(STDOUT_FILENO, output);
  writeAll(STDERR_FILENO, errors + report);
  compiler.diagnostics.relay(
      fmt::format("dagcc: the program did the same after each of {} passes that changed it\n",
                  checker.passesChecked));
  return outcome.status;
}

void explainCrash(int signal, Diagnostics& diagnostics) {
  struct Crash {
    int signal;
    std::string_view name, meaning;
  };
  constexpr Crash kCrashes[] = {
      {SIGSEGV, "SIGSEGV",
       "it used memory that is not its own, through a null, dangling or out-of-bounds pointer, or "
       "its stack overflowed"},
      {SIGBUS, "SIGBUS", "it accessed memory through a misaligned pointer"},
      {SIGFPE, "SIGFPE", "it divided an integer by zero"},
      {SIGILL, "SIGILL", "it reached a trap, or jumped to something that is not code"},
      {SIGABRT, "SIGABRT",
       "it called abort, an assertion failed, or the C library found its memory corrupted"},
  };
  const Crash* crash = std::ranges::find(kCrashes, signal, &Crash::signal);
  if (crash == std::end(kCrashes)) return;
  diagnostics.runtimeError({}, "the program was killed by {}: {}", crash->name, crash->meaning)
      .note({}, "`dagcc run --check` with the same files finds the line at fault");
}

}  // namespace dagcc::driver
