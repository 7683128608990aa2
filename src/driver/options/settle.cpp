#include "driver/options/settle.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "dag/target.h"
#include "driver/options/pass_names.h"
#include "opt/pipeline.h"
#include "opt/struct_layout/data_layout.h"
#include "support/file.h"

namespace dagcc::driver {
namespace {

using NameList = std::vector<std::string_view>;

void requireOneOf(const NameList& known, std::string_view flag, std::string_view name) {
  if (std::ranges::count(known, name) != 0) return;
  usageError("{}{} is not known; the choices are {}", flag, name, fmt::join(known, ", "));
}

bool namesAnyPass(const Invocation& invocation) {
  return !invocation.passList.empty() || !invocation.analysis.empty() ||
         !invocation.passes.dumps.empty() || !invocation.passes.disabled.empty() ||
         !invocation.diagnostics.remarkPasses.empty() ||
         !invocation.diagnostics.missedPasses.empty();
}

void checkPassNames(Invocation& invocation) {
  if (!namesAnyPass(invocation)) return;
  const PassNames known = passNames();
  const NameList runnable(known.runnable.begin(), known.runnable.end());
  const NameList stages(known.dumps.begin(), known.dumps.end());
  NameList optional(known.optimizations.begin(), known.optimizations.end());

  for (const std::string& name : invocation.passList) requireOneOf(runnable, "--passes=", name);
  for (const std::string& name : invocation.passes.dumps) requireOneOf(stages, "--dump=", name);
  for (const std::string& name : invocation.passes.disabled) {
    if (std::ranges::count(known.required, name) != 0 && std::ranges::count(optional, name) == 0)
      usageError("-fno-{} is not supported: the back end needs that pass", name);
    requireOneOf(optional, "-fno-", name);
  }
  if (!invocation.analysis.empty()) {
    NameList analyses = invocation.command == Command::Opt ? ir::analysisNames() : NameList();
    analyses.insert(analyses.end(), {ir::kStructLayout, ir::kStructAdvice});
    requireOneOf(analyses, "--print=", invocation.analysis);
  }
  if (invocation.analysis == ir::kStructLayout || invocation.analysis == ir::kStructAdvice)
    invocation.passes.dumps.push_back(invocation.analysis);
  optional.insert(optional.end(), known.required.begin(), known.required.end());
  const auto checkRemarks = [&](std::string_view flag, std::vector<std::string>& names) {
    if (std::ranges::count(names, ".*") != 0) names.assign(optional.begin(), optional.end());
    for (const std::string& name : names) requireOneOf(optional, flag, name);
  };
  checkRemarks("-Rpass=", invocation.diagnostics.remarkPasses);
  checkRemarks("-Rpass-missed=", invocation.diagnostics.missedPasses);
}

void checkPatternNames(const Invocation& invocation) {
  if (invocation.passes.disabledPatterns.empty()) return;
  const TargetEntry& entry = targetOf(invocation);
  const ir::TargetInfo info = entry.info({});
  const auto backEnd = entry.backEnd(info);
  NameList known;
  for (const dag::Pattern& pattern : backEnd->patterns()) known.push_back(pattern.name);
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  for (const std::string& name : invocation.passes.disabledPatterns)
    requireOneOf(known, "-fno-pattern=", name);
}

// As in GCC, a file with an unknown suffix is for the linker.
Language languageOf(std::string_view path, const Invocation& invocation) {
  constexpr std::pair<std::string_view, Language> kSuffixes[] = {
      {".c .h", Language::C},
      {".i", Language::PreprocessedC},
      {".ll", Language::Ir},
      {".s", Language::Assembly},
      {".S .sx", Language::AssemblyWithCpp},
      {".o .a .so", Language::Linker}};
  constexpr std::string_view kOtherLanguages =
      ".C .cc .cpp .cxx .c++ .hh .hpp .ii .m .mm .f .f90 .F .d .go";
  if (invocation.command == Command::Opt && !path.ends_with(".c")) return Language::Ir;
  if (path == "-" || path.starts_with("/dev/")) return Language::C;
  const std::string_view suffix = path.substr(std::min(path.rfind('.'), path.size()));
  for (const auto& [suffixes, language] : kSuffixes) {
    if (listsWord(suffixes, suffix)) return language;
  }
  // In the simulator a linked program can be run again.
  const bool links =
      (invocation.command == Command::Compile && invocation.stage == Stage::Program) ||
      (invocation.command == Command::Run && targetOf(invocation).emulator.program.empty());
  if ((links && !listsWord(kOtherLanguages, suffix)) || path.find(".so.") != std::string_view::npos)
    return Language::Linker;
  usageError("'{}' is not a .c, .i, .ll, .s or .S file, an object or a library; -x c reads it as C",
             path);
}

// Whether a file in this language has not yet reached the stage.
bool comesBefore(Language language, Stage stage) {
  switch (language) {
    case Language::Ir: return stage > Stage::Preprocessed;
    case Language::Assembly: return stage > Stage::Assembly;
    case Language::AssemblyWithCpp: return stage == Stage::Preprocessed || stage >= Stage::Assembly;
    case Language::Linker: return stage == Stage::Program;
    default: return true;
  }
}

void settleInputs(Invocation& invocation) {
  const auto isFlag = [](const Input& input) {
    return input.path.size() > 1 && input.path[0] == '-';
  };
  const bool links = invocation.stage == Stage::Program && invocation.command != Command::Opt;
  if (!links) std::erase_if(invocation.inputs, isFlag);
  const auto mayNameFile = [&](const Input& input) {
    return !isFlag(input) ||
           (invocation.command == Command::Compile && input.path.starts_with("-Wl,")) ||
           input.path.starts_with(kWordForLinker);
  };
  if (std::ranges::none_of(invocation.inputs, mayNameFile)) usageError("no input files");
  for (Input& input : invocation.inputs) {
    if (input.language == Language::ByName) input.language = languageOf(input.path, invocation);
    if (!comesBefore(input.language, invocation.stage))
      usageError("'{}' is already past the stage that was asked for", input.path);
  }
}

// A link that resolves symbols decides for itself whether it has the whole program.
void settleLinking(Invocation& invocation) {
  const bool links = invocation.stage == Stage::Program && invocation.command != Command::Opt;
  const bool isLto = invocation.lto == true;
  // A makefile gives these flags to the compilation of each object, which is only a part.
  const bool makesParts = invocation.stage == Stage::Object && isLto &&
                          (invocation.inputs.size() == 1 || invocation.output.empty());
  invocation.passes.wholeProgram = !makesParts && invocation.wholeProgram.value_or(isLto && links);
  invocation.joinsInputs =
      (isLto || invocation.passes.wholeProgram) && !makesParts && invocation.stage >= Stage::Ir &&
      std::ranges::count_if(invocation.inputs, &Input::isSource) >= (links ? 1 : 2);
}

void checkCombinations(const Invocation& invocation) {
  const TargetEntry& target = targetOf(invocation);
  const ir::Options& passes = invocation.passes;
  const bool hasOnlySources = std::ranges::all_of(invocation.inputs, &Input::isSource);
  if (invocation.analysis == ir::kStructLayout && invocation.command != Command::Opt &&
      hasOnlySources && (!passes.wholeProgram || passes.level < ir::OptLevel::O2))
    usageError("--print=struct-layout needs -O2 and -fwhole-program");
  if (invocation.analysis == ir::kStructAdvice && invocation.command != Command::Opt &&
      hasOnlySources && passes.level < ir::OptLevel::O2)
    usageError("--print=struct-advice needs -O2");
  if (!invocation.profileToGenerate.empty() && !invocation.profileToUse.empty())
    usageError("-fprofile-generate and -fprofile-use cannot be combined");
  if (invocation.command == Command::Opt &&
      !(invocation.profileToGenerate + invocation.profileToUse).empty())
    usageError("`dagcc opt` takes no profile flags; give them with -emit-ir");
  if (invocation.dumpsMacros && invocation.stage != Stage::Preprocessed) usageError("-dM needs -E");
  if (invocation.preprocess.skipsMissingHeaders &&
      invocation.dependencies.mode != DependencyOptions::Mode::InsteadOfOutput)
    usageError("-MG needs -M or -MM");
  const bool stopsEarly = invocation.stage != Stage::Program;
  const bool hasOutput = !invocation.output.empty();
  const bool runs = invocation.command == Command::Run;
  if (runs && (stopsEarly || hasOutput))
    usageError("`dagcc run` writes no file, so it takes no -o, -E, -emit-ir, -S or -c");
  if (!runs && !invocation.programArguments.empty())
    usageError("only `dagcc run` takes arguments after --");
  if (!invocation.statistics.empty() && !target.emulator.program.empty() && !invocation.checks)
    usageError("--stats comes from the simulator, and {} runs in an emulator", target.name);
  if (invocation.command == Command::Opt &&
      (invocation.inputs.size() != 1 || invocation.inputs[0].language != Language::Ir))
    usageError("`dagcc opt` takes one file of IR; -emit-ir makes one from C");
  if (stopsEarly && hasOutput && invocation.output != "-" && separateInputs(invocation).size() > 1)
    usageError("-o names one file, but each input makes its own");
  if (invocation.command == Command::Compile && invocation.output == "-" &&
      invocation.stage >= Stage::Object)
    usageError("only text can go to standard output; add -S, -emit-ir or -E");
}

void checkExploring(const Invocation& invocation) {
  if (separateInputs(invocation).size() != 1)
    usageError("`dagcc explore` takes one file of C or IR, or several with -flto");
  const ir::Options& passes = invocation.passes;
  if (!passes.dumps.empty() || passes.printChanged || passes.tracesSelection || passes.timePasses)
    usageError(
        "`dagcc explore` takes no --dump, --print, --print-changed, --trace or --time-passes");
}

// The interpreter runs one module. A checked run is of the program as it was written, so there the
// level only decides what the preprocessor defines.
void settleInterpreting(Invocation& invocation) {
  const TargetEntry& target = targetOf(invocation);
  if (!target.platform) usageError("the interpreter has no C library for {}", target.name);
  for (const Input& input : invocation.inputs) {
    if (!input.isSource() && !isBuiltInLibrary(input))
      usageError("the interpreter runs only C and IR, not '{}'", input.path);
  }
  if (!invocation.profileToGenerate.empty())
    usageError("the interpreter takes no -fprofile-generate");
  if (invocation.checksPasses && !invocation.statistics.empty())
    usageError("--check-passes takes no --stats");
  if (invocation.checksPasses && invocation.language.code.fastMath)
    usageError("--check-passes cannot judge -ffast-math, which lets passes change results");
  if (!invocation.checks) return;
  invocation.passes.level = ir::OptLevel::O0;
  invocation.passes.wholeProgram = invocation.language.optimizes = false;
}

struct StackProtector {
  std::string_view flag;
  ir::AttributeSet attribute;
  std::string_view macro;
};
constexpr StackProtector kStackProtectors[] = {
    {"-fstack-protector", ir::kProtectsBuffers, "__SSP__=1"},
    {"-fstack-protector-all", ir::kProtectsAlways, "__SSP_ALL__=2"},
    {"-fstack-protector-strong", ir::kProtectsAddressed, "__SSP_STRONG__=3"},
    {"-fstack-protector-explicit", 0, "__SSP_EXPLICIT__=4"}};

const StackProtector* stackProtectorOf(const Requests& asked) {
  const auto* row =
      std::ranges::find(kStackProtectors, asked.stackProtector, &StackProtector::flag);
  return row == std::end(kStackProtectors) ? nullptr : row;
}

// GCC's defaults. A flag that is given outranks the level and the dialect, wherever it stands.
void settleRequests(Invocation& invocation) {
  const Requests& asked = invocation.requests;
  frontend::CodeOptions& code = invocation.language.code;
  code.strictAliasing = asked.strictAliasing.value_or(invocation.passes.level >= ir::OptLevel::O2);
  code.fastMath = asked.fastMath.value_or(asked.level == "fast");
  code.mathErrno = asked.mathErrno.value_or(!code.fastMath);
  code.fpContract = asked.fpContract.value_or(invocation.language.gnuKeywords || code.fastMath);
  settlePositionIndependence(invocation);
  if (const StackProtector* protector = stackProtectorOf(asked))
    invocation.functionAttributes |= protector->attribute;
  if (asked.stackProtector == "-fstack-protector" && asked.protectsSmallBuffers)
    invocation.functionAttributes ^= ir::kProtectsBuffers | ir::kProtectsAddressed;
  if (invocation.language.exceptions) invocation.functionAttributes |= ir::kHasUnwindTable;
  if (asked.level == "s" || asked.level == "z") invocation.functionAttributes |= ir::kOptSize;
}

std::vector<frontend::MacroFlag> macrosForFlags(const Invocation& invocation) {
  const Requests& asked = invocation.requests;
  const frontend::LanguageOptions& c = invocation.language;
  const std::string& pic = asked.positionIndependence;
  const int picLevel = pic == "-fPIC" || pic == "-fPIE" ? 2 : 1;
  const bool isPie = pic == "-fPIE" || pic == "-fpie";
  const bool hasGnuInline = c.gnuInline || c.standard == frontend::Standard::C89;
  std::vector<frontend::MacroFlag> macros;
  const auto defineIf = [&](bool holds, std::string_view name, int value = 1) {
    if (holds) macros.push_back({fmt::format("{}={}", name, value)});
  };
  defineIf(true, "__STDC_HOSTED__", asked.isHosted ? 1 : 0);
  defineIf(true, hasGnuInline ? "__GNUC_GNU_INLINE__" : "__GNUC_STDC_INLINE__");
  defineIf(!c.gnuKeywords, "__STRICT_ANSI__");
  defineIf(asked.usesThreads, "_REENTRANT");
  defineIf(true, invocation.passes.optimizes() ? "__OPTIMIZE__" : "__NO_INLINE__");
  defineIf(asked.level == "s" || asked.level == "z", "__OPTIMIZE_SIZE__");
  defineIf(c.code.fastMath && !c.code.mathErrno, "__FAST_MATH__");
  defineIf(true, "__FINITE_MATH_ONLY__", c.code.fastMath ? 1 : 0);
  defineIf(!c.code.mathErrno, "__NO_MATH_ERRNO__");
  defineIf(c.code.fenvAccess, "__ROUNDING_MATH__");
  for (const char* name : {"__PIC__", "__pic__"}) defineIf(!pic.empty(), name, picLevel);
  for (const char* name : {"__PIE__", "__pie__"}) defineIf(isPie, name, picLevel);
  for (const char* name : {"__GCC_IEC_559", "__GCC_IEC_559_COMPLEX"})
    defineIf(true, name, c.code.fastMath ? 0 : 2);
  defineIf(c.exceptions && targetOf(invocation).info({}).hasLandingPads, "__EXCEPTIONS");
  if (const StackProtector* protector = stackProtectorOf(asked))
    macros.push_back({std::string(protector->macro)});
  return macros;
}

// Where the C library's headers are. Empty if they are to be the bundled ones.
std::vector<std::string> libraryDirectories(const Invocation& invocation) {
  const std::string& wanted = invocation.requests.headers;
  const TargetEntry& target = targetOf(invocation);
  if (wanted == "bundled") return {};
  // A cross toolchain's root has include/ where a whole system has usr/include/.
  const std::string system = invocation.sysroot + "/usr/include";
  const std::string native = fmt::format("{}/{}", system, target.multiarch);
  if (!invocation.sysroot.empty()) return {native, invocation.sysroot + "/include", system};

  // Stored listings must not depend on the machine, and the simulator has a C library of its own.
  const bool isSimulated = invocation.command == Command::Run &&
                           (target.emulator.program.empty() || invocation.interprets());
  if (wanted.empty() && (invocation.command == Command::Golden || isSimulated)) return {};
  const std::string cross = fmt::format("/usr/{}/include", target.multiarch);
  for (const std::string& directory : {cross, native}) {
    if (!fileIdentity(directory + "/bits/types.h").empty()) return {cross, native, system};
  }
  if (wanted == "system")
    usageError("--headers=system, but no C library is installed in {} or {}", cross, native);
  return {};
}

void addImplications(Invocation& invocation) {
  settleRequests(invocation);
  frontend::PreprocessOptions& cpp = invocation.preprocess;
  // First, so that -U can undo them.
  const std::vector<frontend::MacroFlag> implied = macrosForFlags(invocation);
  cpp.macros.insert(cpp.macros.begin(), implied.begin(), implied.end());
  cpp.keepsStrays = invocation.stage == Stage::Preprocessed;
  invocation.passes.knowsLibrary = invocation.language.builtins;

  invocation.language.optimizes = invocation.passes.optimizes();
  invocation.language.macroPathMaps = cpp.pathMaps;
  if (!cpp.bundledHeaders) return;
  const std::vector<std::string> library = libraryDirectories(invocation);
  cpp.bundledLibrary = library.empty();
  cpp.libraryDirectories.insert(cpp.libraryDirectories.begin(), library.begin(), library.end());
}

}  // namespace

const TargetEntry& targetOf(const Invocation& invocation) {
  NameList known;
  for (const TargetEntry& target : targets()) {
    if (invocation.target.empty() || invocation.target == target.name ||
        invocation.target == target.multiarch)
      return target;
    known.push_back(target.name);
  }
  usageError("--target={} is not known; the choices are {}", invocation.target,
             fmt::join(known, ", "));
}

void settleProcessor(Invocation& invocation, const TargetEntry& target) {
  const auto rowOf = [&](std::string_view flag) {
    return std::ranges::find(target.processors, flag, &ProcessorFlag::flag);
  };
  const auto kindOf = [](std::string_view flag) {
    return std::string(flag.substr(0, flag.find('=')));
  };
  const auto featuresOf = [&](std::string_view flag) -> std::optional<unsigned> {
    if (rowOf(flag) != target.processors.end()) return rowOf(flag)->features;
    if (!target.readArchitecture || kindOf(flag) != "-march") return std::nullopt;
    const ir::Architecture read = target.readArchitecture(flag.substr(flag.find('=') + 1));
    if (!read.lacking.empty())
      usageError("{} is not supported: dagcc makes no code for {}", flag, read.lacking);
    return read.features;
  };
  std::map<std::string, std::string> chosen;
  for (const std::string& flag : invocation.machineFlags) {
    if (!featuresOf(flag) && std::ranges::count(target.machineFlags, flag) == 0) {
      std::string others;
      for (const ProcessorFlag& row : target.processors)
        others += fmt::format("{}{}", others.empty() ? ", or with " : " ", row.flag);
      usageError("{} is not supported; code for {} is made as with {}{}", flag, target.name,
                 fmt::join(target.machineFlags, " "), others);
    }
    chosen[kindOf(flag)] = flag;
  }
  for (const ProcessorFlag& row : target.processors) {
    const auto given = chosen.find(kindOf(row.flag));
    if (!row.implies.empty() && given != chosen.end() && given->second == row.flag)
      chosen.try_emplace(kindOf(row.implies), row.implies);
  }
  for (const auto& [kind, flag] : chosen) {
    const std::optional<unsigned> features = featuresOf(flag);
    if (!features) continue;
    invocation.targetOptions.features |= *features;
    invocation.processorFlags.push_back(flag);
  }
}

void settlePositionIndependence(Invocation& invocation) {
  const std::string& pic = invocation.requests.positionIndependence;
  ir::TargetOptions& target = invocation.targetOptions;
  target.positionIndependent = !pic.empty();
  target.sharedLibrary = pic == "-fPIC" || pic == "-fpic";
  // Nothing can replace what the program itself defines.
  target.semanticInterposition = target.sharedLibrary && invocation.requests.semanticInterposition;
}

bool isBuiltInLibrary(const Input& input) {
  return listsWord("-lm -lc -latomic -ldl -lpthread -pthread -static", input.path);
}

std::vector<Input> separateInputs(const Invocation& invocation) {
  std::vector<Input> inputs;
  bool hasSource = false;
  for (const Input& input : invocation.inputs) {
    if (invocation.joinsInputs && input.isSource() && std::exchange(hasSource, true)) continue;
    inputs.push_back(input);
  }
  return inputs;
}

void settle(Invocation& invocation) {
  if (invocation.stage != Stage::Preprocessed) checkPassNames(invocation);
  checkPatternNames(invocation);
  const bool explores = invocation.command == Command::Explore;
  if (explores && std::exchange(invocation.stage, Stage::Assembly) != Stage::Program)
    usageError("`dagcc explore` shows every stage, so it takes no -E, -emit-ir, -S or -c");
  settleInputs(invocation);
  settleLinking(invocation);
  if (explores) checkExploring(invocation);
  settleProcessor(invocation, targetOf(invocation));
  checkCombinations(invocation);
  addImplications(invocation);
  if (invocation.interprets()) settleInterpreting(invocation);
}

}  // namespace dagcc::driver
