// The parsed command line.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/preprocess/preprocess.h"
#include "frontend/translate.h"
#include "ir/pipeline/options.h"
#include "ir/target_info.h"
#include "support/diagnostics.h"
#include "tools/diff/options.h"

namespace dagcc::driver {

enum ExitCode : uint8_t { kSuccess = 0, kBadInput = 1, kBadUsage = 2, kInternalFault = 70 };

struct UsageError {
  std::string message;
};

template <class... Args>
[[noreturn]] void usageError(fmt::format_string<Args...> format, Args&&... args) {
  throw UsageError{fmt::vformat(format, fmt::make_format_args(args...))};
}

enum class Command : uint8_t { Compile, Run, Opt, Explore, Diff, Golden, Profile };

// The last stage to run. If several are requested, the earliest wins.
enum class Stage : uint8_t { Preprocessed, Checked, Ir, Assembly, Object, Program };

enum class Language : uint8_t {
  ByName,  // No -x is in force.
  C,
  PreprocessedC,
  Ir,
  Assembly,
  AssemblyWithCpp,
  Linker,  // An object, a library or a linker flag: passed on in its place among the inputs.
};

// An input with this prefix is a linker argument, which must reach the linker unsplit.
constexpr std::string_view kWordForLinker = "-Xlinker ";

struct Input {
  std::string path;
  Language language = Language::ByName;

  bool isSource() const { return !isAssembly() && language != Language::Linker; }
  bool isAssembly() const {
    return language == Language::Assembly || language == Language::AssemblyWithCpp;
  }
  // The arguments that pass it to GCC.
  std::vector<std::string> words() const {
    if (!path.starts_with(kWordForLinker)) return {path};
    return {"-Xlinker", path.substr(kWordForLinker.size())};
  }
};

// Dependency generation: -M and related flags.
struct DependencyOptions {
  enum class Mode : uint8_t { None, InsteadOfOutput, BesideOutput };
  Mode mode = Mode::None;
  bool listsSystemHeaders = true;
  bool addsEmptyRules = false;       // -MP, so that make goes on when a header has been removed.
  std::string path;                  // -MF
  std::vector<std::string> targets;  // -MT and -MQ, as they will be written.
};

// Flags whose effects depend on each other, or on the optimization level and the dialect. They are
// recorded as given, and resolved once the whole command line has been read.
struct Requests {
  std::string level = "0";  // As after the last -O.
  std::optional<bool> strictAliasing, fastMath, mathErrno, fpContract;
  std::string positionIndependence;  // The last of -fPIC, -fpic, -fPIE and -fpie, if any.
  bool semanticInterposition = true;
  bool isHosted = true;
  bool usesThreads = false;           // -pthread
  std::string stackProtector;         // The last -fstack-protector flag that is in force.
  bool protectsSmallBuffers = false;  // --param=ssp-buffer-size, below the default.
  std::string headers;                // --headers
  std::optional<unsigned> jobs;       // -j, or -flto=N
};

// Files that are written beside the output.
struct ByProductOptions {
  bool temporaries = false;         // -save-temps
  bool inWorkingDirectory = false;  // -save-temps=cwd
  bool stackUsage = false;          // -fstack-usage
  bool callGraph = false;           // -fcallgraph-info
  bool callGraphHasStackUsage = false;
};

struct GoldenOptions {
  std::vector<std::string> targets, levels;  // There is a listing for each pair of them.
  std::string listings;                      // Where they are stored, if not beside the sources.
  bool updates = false;
  std::optional<std::string> compiler;  // --cc
  std::vector<std::string> flags;       // For that compiler, as they were given.
};

struct Invocation {
  Command command = Command::Compile;
  Stage stage = Stage::Program;
  std::vector<Input> inputs;
  std::string output;
  Language nextLanguage = Language::ByName;  // -x

  std::string target;  // Empty for the default.
  ir::TargetOptions targetOptions;
  std::optional<bool> charIsSigned;
  std::vector<std::string> machineFlags;  // Any other -m flag, for the target to accept or refuse.
  std::vector<std::string> processorFlags;  // Those of them that count, and are not the default.
  std::string sysroot;

  frontend::PreprocessOptions preprocess;
  bool lineMarkers = true;
  bool dumpsMacros = false;  // -dM
  DependencyOptions dependencies;
  ByProductOptions byProducts;
  frontend::LanguageOptions language;
  Requests requests;
  ir::AttributeSet functionAttributes = 0;  // For every function.
  ir::Options passes;
  bool describesVariables = false;  // -g, beyond the lines that `passes` asks for.
  unsigned dwarfVersion = 5;
  DiagnosticOptions diagnostics{.errorLimit = 100};

  std::optional<bool> lto;       // Link-time optimization: -flto or -fno-lto, as given.
  bool joinsInputs = false;      // The sources become one module.
  bool mergesTentatives = true;  // Merge tentative definitions under -flto; off with -fno-common.
  std::optional<bool> wholeProgram;  // As given. `passes` has the resolved value.

  std::string profileToGenerate, profileToUse;  // -fprofile-generate, -fprofile-use
  std::optional<bool> countsAtomically;         // -fprofile-update

  std::vector<std::string> assemblerFlags;
  bool linksPositionIndependent = false;  // -shared or -pie
  bool verbose = false;                   // -v
  std::string query;                      // A flag that only asks something, such as -dumpmachine.

  std::vector<std::string> programArguments;  // `run`: what follows `--`.
  std::string statistics;                     // `run`: where they go; "-" is standard error.
  bool checks = false, checksPasses = false;  // `run`
  std::string leaks;                          // `run --check`
  std::vector<std::string> passList;          // `opt`
  std::string analysis;                       // `opt`
  std::string commandLine;                    // `explore`: for the page to show.

  diff::CompareOptions compare;  // `diff` and `golden`
  diff::ReportOptions report;    // The same.
  GoldenOptions golden;

  bool interprets() const { return checks || checksPasses; }
};

}  // namespace dagcc::driver
