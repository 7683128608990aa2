#include "run/interpreter/pass_checker.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "ir/verifier.h"
#include "support/file.h"

namespace dagcc::interpreter {
namespace {

using Behaviour = PassChecker::Behaviour;

// Its descriptor is out of the way of those that the program opens.
std::FILE* temporaryFile(Diagnostics& diagnostics) {
  constexpr int kHighDescriptor = 200;
  const int first = memfd_create("stream", 0);
  std::FILE* file = fdopen(fcntl(first, F_DUPFD_CLOEXEC, kHighDescriptor), "w+");
  if (!file) diagnostics.fatal({}, "cannot make a temporary file: {}", std::strerror(errno));
  close(first);
  return file;
}

std::string readStream(int descriptor, Diagnostics& diagnostics) {
  constexpr size_t kMostBytes = 1 << 30;
  std::optional<std::string> bytes = readAll(descriptor, kMostBytes);
  if (!bytes)
    diagnostics.fatal({}, "cannot keep the program's input or output: {}", std::strerror(errno));
  return std::move(*bytes);
}

std::string contentsOf(std::FILE* file, Diagnostics& diagnostics) {
  lseek(fileno(file), 0, SEEK_SET);
  return readStream(fileno(file), diagnostics);
}

// Empty if the two are the same.
std::string firstDifference(std::string_view stream, std::string_view before,
                            std::string_view after) {
  constexpr size_t kMostShown = 100;
  if (before == after) return {};
  const std::string_view same(before.begin(), std::ranges::mismatch(before, after).in1);
  const size_t start = same.rfind('\n') + 1;
  const auto lineOf = [&](std::string_view text) {
    text.remove_prefix(std::max(start, same.size() - std::min(same.size(), kMostShown / 2)));
    return text.empty()
               ? "missing"
               : fmt::format("{:?}", text.substr(0, std::min(text.find('\n'), kMostShown)));
  };
  return fmt::format("line {} of its {} was {}, and is now {}", std::ranges::count(same, '\n') + 1,
                     stream, lineOf(before), lineOf(after));
}

std::string differenceBetween(const Behaviour& before, const Behaviour& after) {
  if (after.outcome.kind == Outcome::Undefined) return "it now has undefined behaviour";
  if (after.outcome.kind == Outcome::TooLong)
    return fmt::format("it ended after {} instructions, and has now run for {}",
                       before.outcome.instructions, after.outcome.instructions);
  if (before.output != after.output) return firstDifference("output", before.output, after.output);
  if (before.outcome.status != after.outcome.status)
    return fmt::format("its exit status was {}, and is now {}", before.outcome.status,
                       after.outcome.status);
  return firstDifference("standard error", before.errors, after.errors);
}

}  // namespace

PassChecker::PassChecker(Options options, Diagnostics& diagnostics)
    : options_(std::move(options)),
      diagnostics_(diagnostics),
      input_(temporaryFile(diagnostics), std::fclose) {
  if (isatty(STDIN_FILENO) == 0 &&
      !writeAll(fileno(input_.get()), readStream(STDIN_FILENO, diagnostics)))
    diagnostics.fatal({}, "cannot keep the program's input: {}", std::strerror(errno));
  options_.rules = Rules::Ir;
  options_.leaks = Leaks::Ignore;
  options_.linksLazily = true;
  options_.run.hasVirtualClock = true;
}

Behaviour PassChecker::observe(const ir::Module& module, Options options, const Diagnostics& its) {
  const File output(temporaryFile(diagnostics_), std::fclose),
      errors(temporaryFile(diagnostics_), std::fclose);
  lseek(fileno(input_.get()), 0, SEEK_SET);
  options.run.input = input_.get();
  options.run.output = output.get();
  options.run.errors = errors.get();
  const std::filesystem::path directory = std::filesystem::current_path();
  Behaviour seen;
  Diagnostics diverted = its.divertedTo([&](std::string_view text) { seen.report += text; });
  try {
    seen.outcome = interpret(module, options, diverted);
  } catch (const InputRejected&) {
    diagnostics_.relay(seen.report);
    throw;
  }
  std::filesystem::current_path(directory);
  seen.output = contentsOf(output.get(), diagnostics_);
  seen.errors = contentsOf(errors.get(), diagnostics_);
  return seen;
}

Behaviour PassChecker::observeDefined(const ir::Module& module, const Options& options,
                                      const Diagnostics& its) {
  Behaviour seen = observe(module, options, its);
  if (seen.outcome.kind != Outcome::Undefined) return seen;
  diagnostics_.relay(seen.report +
                     "dagcc: the program itself is undefined, so no pass is at fault\n");
  throw ProgramIsUndefined{};
}

void PassChecker::checkSource(const ir::Module& module, const Diagnostics& its) {
  Options strict = options_;
  strict.rules = Rules::C;
  observeDefined(module, strict, its);
}

// Passes move objects, so a program that can tell where they are would seem to be miscompiled.
void PassChecker::start(const ir::Module& module) {
  constexpr uint64_t kSlowdown = 10, kAllowance = 1'000'000;
  const Behaviour& first = expected.emplace(observeDefined(module, options_, diagnostics_));
  options_.mostInstructions = kSlowdown * first.outcome.instructions + kAllowance;
  Options shifted = options_;
  shifted.shiftsAddresses = true;
  if (const std::string difference =
          differenceBetween(first, observe(module, shifted, diagnostics_));
      !difference.empty()) {
    diagnostics_
        .error({},
               "the passes cannot be checked, since the program does not do the same in every run")
        .note({}, "with its objects at other addresses, {}", difference);
    throw InputRejected{};
  }
}

void PassChecker::passRan(const ir::PassInfo& pass, const ir::Module& module, ir::GlobalId function,
                          bool changed) {
  if (!expected) return start(module);
  if (!changed) return;
  function ? ir::verifyFunction(module, function) : ir::verifyModule(module);
  ++passesChecked;
  const Behaviour seen = observe(module, options_, diagnostics_);
  const std::string difference = differenceBetween(*expected, seen);
  if (difference.empty()) return;
  diagnostics_.error(function ? module[function].loc : SourceLoc(),
                     "the pass '{}' on {} changed what the program does: {}", pass.name,
                     function ? fmt::format("'{}'", module.nameOf(function)) : "the whole module",
                     difference);
  diagnostics_.relay(seen.report);
  diagnostics_.note({},
                    "--print-changed shows what the pass did; it is wrong, unless the program "
                    "breaks the rules of aliasing or of 'restrict'");
  throw PassIsWrong{};
}

}  // namespace dagcc::interpreter
