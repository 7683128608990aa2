#include "driver/options/flags.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "driver/commands/dependencies.h"
#include "driver/profiling.h"

namespace dagcc::driver {
namespace {

using frontend::Standard;
using ir::OptLevel;

// A flag being applied, with the parts of the invocation under short names.
struct Use {
  std::string flag;
  std::string value;
  Invocation& all;
  frontend::PreprocessOptions& cpp = all.preprocess;
  frontend::LanguageOptions& c = all.language;
  Requests& asked = all.requests;

  bool isOn() const { return !flag.starts_with("-fno-"); }
  void stopAt(Stage stage) { all.stage = std::min(all.stage, stage); }
  void toLinker() { all.inputs.push_back({flag + value, Language::Linker}); }
};

struct Dialect {
  std::string_view year;
  Standard standard;
  long version;
};
constexpr Dialect kDialects[] = {{"89", Standard::C89, 0},      {"90", Standard::C89, 0},
                                 {"99", Standard::C99, 199901}, {"11", Standard::C11, 201112},
                                 {"17", Standard::C17, 201710}, {"18", Standard::C17, 201710},
                                 {"2x", Standard::C23, 202311}, {"23", Standard::C23, 202311}};

constexpr std::pair<std::string_view, std::string_view> kOtherDialectNames[] = {
    {"iso9899:1990", "c90"}, {"iso9899:1999", "c99"}, {"iso9899:2011", "c11"},
    {"iso9899:2017", "c17"}, {"iso9899:2018", "c17"}, {"c9x", "c99"},
    {"gnu9x", "gnu99"},      {"c1x", "c11"},          {"gnu1x", "gnu11"}};

void setStandard(Use& use, std::string_view name) {
  for (const auto& [other, usual] : kOtherDialectNames) {
    if (name == other) name = usual;
  }
  for (const Dialect& dialect : kDialects) {
    const bool isGnu = name == fmt::format("gnu{}", dialect.year);
    if (!isGnu && name != fmt::format("c{}", dialect.year)) continue;
    use.c.standard = dialect.standard;
    use.c.gnuKeywords = isGnu;
    use.cpp.standardVersion = dialect.version;
    use.cpp.lineComments = isGnu || dialect.standard != Standard::C89;
    use.cpp.trigraphs = !isGnu && dialect.standard != Standard::C23;
    return;
  }
  usageError("-std={} is not one of c89, c99, c11, c17 and c23, or their gnu forms", name);
}

void setLanguage(Use& use) {
  constexpr std::pair<std::string_view, Language> kLanguages[] = {
      {"c", Language::C},
      {"cpp-output", Language::PreprocessedC},
      {"ir", Language::Ir},
      {"assembler", Language::Assembly},
      {"assembler-with-cpp", Language::AssemblyWithCpp},
      {"none", Language::ByName}};
  for (const auto& [name, language] : kLanguages) {
    if (name != use.value) continue;
    use.all.nextLanguage = language;
    return;
  }
  usageError("-x {} is not one of c, cpp-output, ir, assembler, assembler-with-cpp and none",
             use.value);
}

constexpr std::pair<std::string_view, OptLevel> kLevels[] = {
    {"0", OptLevel::O0}, {"", OptLevel::O1},  {"1", OptLevel::O1},
    {"g", OptLevel::O1}, {"2", OptLevel::O2}, {"s", OptLevel::O2},
    {"z", OptLevel::O2}, {"3", OptLevel::O3}, {"fast", OptLevel::O3}};

void setLevel(Use& use) {
  for (const auto& [name, level] : kLevels) {
    if (name != use.value) continue;
    use.all.passes.level = level;
    use.asked.level = name;
    return;
  }
  usageError("-O{} is not one of -O0, -O1, -O2, -O3, -Os and -Ofast", use.value);
}

unsigned numberIn(const Use& use) {
  unsigned number = 0;
  const char* end = use.value.data() + use.value.size();
  const auto result = std::from_chars(use.value.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) usageError("{} needs a number", use.flag);
  return number;
}

void setLto(Use& use) {
  use.all.lto = true;
  if (!use.value.empty() && !listsWord("auto jobserver full thin", use.value))
    use.asked.jobs = numberIn(use);
}

void linkPositionIndependent(Use& use) {
  use.all.linksPositionIndependent = true;
  use.toLinker();
}

// -Rpass takes one name, several separated by `|`, or `.*` for all.
void addPasses(std::vector<std::string>& passes, std::string_view names) {
  for (size_t bar = 0; bar != std::string_view::npos; names.remove_prefix(bar + 1)) {
    bar = names.find('|');
    passes.emplace_back(names.substr(0, bar));
  }
}

void listDependencies(Use& use) {
  using enum DependencyOptions::Mode;
  const bool compilesToo = use.flag.ends_with('D');
  use.all.dependencies.mode = compilesToo ? BesideOutput : InsteadOfOutput;
  use.all.dependencies.listsSystemHeaders = !use.flag.starts_with("-MM");
  if (!compilesToo) use.stopAt(Stage::Preprocessed);
}

void setWarning(Use& use) {
  std::string_view name = use.value;
  const bool makesError = name.starts_with("error=");
  if (makesError) name.remove_prefix(name.find('=') + 1);
  // Disabling a warning promises no check, so any name is accepted.
  const bool needsName = !name.empty() && name != "error" && !use.value.starts_with("no-");
  if (needsName && supportForWarning(name) == WarningSupport::Unknown)
    usageError("-W{} names no warning", use.value);
  if (makesError && supportForWarning(name) != WarningSupport::Given)
    usageError("-W{} is not supported: dagcc never gives that warning", use.value);
  use.c.pedantic |= name == "pedantic";
  use.all.diagnostics.warningSettings.apply(use.value);
}

void setVisibility(Use& use) {
  const std::optional<ir::Visibility> visibility = ir::visibilityNamed(use.value);
  if (!visibility)
    usageError("-fvisibility={} is not one of default, protected, hidden and internal", use.value);
  use.c.visibility = *visibility;
}

void setFunctionAttribute(Use& use, ir::Attribute attribute, bool isSet) {
  ir::AttributeSet& attributes = use.all.functionAttributes;
  attributes = isSet ? attributes | attribute : attributes & ~attribute;
}

// Enables or disables the passes that correspond to one of GCC's optimization flags.
void setPasses(Use& use) {
  const std::string_view passes =
      frontend::passesOfOptimization(use.flag.substr(use.isOn() ? 2 : 5));
  for (const std::string_view pass : splitWords(passes)) {
    std::erase(use.all.passes.disabled, pass);
    if (!use.isOn()) use.all.passes.disabled.emplace_back(pass);
  }
}

void setDebugLevel(Use& use) {
  use.all.passes.lineInfo = !use.flag.ends_with('0');
  use.all.describesVariables =
      use.all.passes.lineInfo && !use.flag.ends_with('1') && !use.flag.ends_with("only");
}

void setDwarfVersion(Use& use) {
  setDebugLevel(use);
  use.all.dwarfVersion = use.flag.back() - '0';
  use.all.assemblerFlags.push_back("-Wa,-" + use.flag);
}

void addPathMap(Use& use) {
  const size_t equals = use.value.rfind('=');
  if (equals == std::string::npos) usageError("{} takes OLD=NEW", use.flag);
  const PathMap map{use.value.substr(0, equals), use.value.substr(equals + 1)};
  if (use.flag != "-fdebug-prefix-map=") use.cpp.pathMaps.push_back(map);
  if (use.flag == "-fmacro-prefix-map=") return;
  use.all.passes.debugPathMaps.push_back(map);
  use.all.assemblerFlags.push_back("-fdebug-prefix-map=" + use.value);  // It records its directory.
}

// GCC's other parameters for C set the limits of its own optimizations.
void setParameter(Use& use) {
  const size_t equals = use.value.find('=');
  const std::string name = use.value.substr(0, equals);
  if (name == "ssp-buffer-size") {
    use.value.erase(0, equals + 1);
    use.asked.protectsSmallBuffers = numberIn(use) < 8;
  } else if (!name.starts_with("max-") && !name.starts_with("large-") &&
             !name.starts_with("inline-")) {
    usageError("--param {} is not supported", name);
  }
}

// -Wp,A,B. To the preprocessor itself, -MD and -MMD take the file to write.
void takePreprocessorFlags(Use& use) {
  std::vector<std::string_view> words;
  for (const auto piece : std::views::split(std::string_view(use.value), ',')) {
    if (!words.empty() && listsWord("-MD -MMD", words.back())) words.emplace_back("-MF");
    words.emplace_back(piece.begin(), piece.end());
  }
  for (std::span rest(words); !rest.empty();) rest = rest.subspan(takeFlag(rest, use.all));
}

void askQuery(Use& use) {
  use.all.query = use.flag.substr(use.flag.starts_with("--") ? 1 : 0) + use.value;
}

void toLinkerAsTwoWords(Use& use) {
  for (const std::string& word : {use.flag, use.value})
    use.all.inputs.push_back({std::string(kWordForLinker) + word, Language::Linker});
}

void refuse(Use& use) { usageError("{}{} is not supported", use.flag, use.value); }

// `spellings` are separated by spaces. One that ends in `*` has its value joined to it; one that
// ends in `_` has it joined or as the next word. Of the spellings that match, the longest wins.
struct Flag {
  std::string_view spellings;
  void (*apply)(Use&);
  std::string_view reason;  // Without `apply`: why the flag needs no implementation.
};

constexpr Flag kFlags[] = {
    {"-E", [](Use& u) { u.stopAt(Stage::Preprocessed); }},
    {"-fsyntax-only", [](Use& u) { u.stopAt(Stage::Checked); }},
    {"-emit-ir -emit-llvm", [](Use& u) { u.stopAt(Stage::Ir); }},
    {"-S", [](Use& u) { u.stopAt(Stage::Assembly); }},
    {"-c", [](Use& u) { u.stopAt(Stage::Object); }},
    {"-o_", [](Use& u) { u.all.output = u.value; }},
    {"-x_", setLanguage},
    {"-j_", [](Use& u) { u.asked.jobs = u.all.passes.jobs = numberIn(u); }},
    {"-v", [](Use& u) { u.all.verbose = true; }},
    {"-dumpmachine -dumpversion -dumpfullversion -print-multiarch -print-sysroot "
     "-print-search-dirs "
     "-print-file-name=* -print-prog-name=* -print-libgcc-file-name -print-multi-directory "
     "-print-multi-lib -print-multi-os-directory --print-search-dirs --print-file-name=* "
     "--print-prog-name=* --print-libgcc-file-name --print-multiarch --print-sysroot",
     askQuery},
    {"-save-temps -save-temps=obj -save-temps=cwd --save-temps",
     [](Use& u) {
       u.all.byProducts.temporaries = true;
       u.all.byProducts.inWorkingDirectory = u.flag.ends_with("cwd");
     }},
    {"-fstack-usage", [](Use& u) { u.all.byProducts.stackUsage = true; }},
    {"-fcallgraph-info -fcallgraph-info=su",
     [](Use& u) {
       u.all.byProducts.callGraph = true;
       u.all.byProducts.callGraphHasStackUsage = u.flag.ends_with("su");
     }},

    {"-D_", [](Use& u) { u.cpp.macros.push_back({u.value}); }},
    {"-U_", [](Use& u) { u.cpp.macros.push_back({u.value, false}); }},
    {"-I_", [](Use& u) { u.cpp.userDirectories.push_back(u.value); }},
    {"-iquote_", [](Use& u) { u.cpp.quoteDirectories.push_back(u.value); }},
    {"-isystem_", [](Use& u) { u.cpp.systemDirectories.push_back(u.value); }},
    {"-idirafter_", [](Use& u) { u.cpp.libraryDirectories.push_back(u.value); }},
    {"-include_", [](Use& u) { u.cpp.forcedIncludes.push_back(u.value); }},
    {"-nostdinc", [](Use& u) { u.cpp.bundledHeaders = false; }},
    {"-trigraphs", [](Use& u) { u.cpp.trigraphs = true; }},
    {"-P", [](Use& u) { u.all.lineMarkers = false; }},

    {"-dM", [](Use& u) { u.all.dumpsMacros = true; }},
    {"-Wp,*", takePreprocessorFlags},
    {"-ffile-prefix-map=* -fmacro-prefix-map=* -fdebug-prefix-map=*", addPathMap},
    {"-MG", [](Use& u) { u.cpp.skipsMissingHeaders = true; }},
    {"-M -MM -MD -MMD", listDependencies},
    {"-MF_", [](Use& u) { u.all.dependencies.path = u.value; }},
    {"-MT_", [](Use& u) { u.all.dependencies.targets.push_back(u.value); }},
    {"-MQ_", [](Use& u) { u.all.dependencies.targets.push_back(quoteForMake(u.value)); }},
    {"-MP", [](Use& u) { u.all.dependencies.addsEmptyRules = true; }},

    {"-std=* --std=*", [](Use& u) { setStandard(u, u.value); }},
    {"-ansi", [](Use& u) { setStandard(u, "c89"); }},
    {"-fwrapv -fno-strict-overflow",
     [](Use& u) {
       u.c.code.wrapv = true;
       u.c.code.trapv = false;
     }},
    {"-ftrapv -fno-trapv",
     [](Use& u) {
       u.c.code.trapv = u.isOn();
       u.c.code.wrapv &= !u.isOn();
     }},
    {"-fno-wrapv -fstrict-overflow", [](Use& u) { u.c.code.wrapv = false; }},
    {"-ffast-math -fno-fast-math",
     [](Use& u) {
       u.asked.fastMath = u.isOn();
       u.asked.mathErrno = !u.isOn();
     }},
    // Fast math is a single option, so disabling any part of it disables all of it.
    {"-fno-associative-math -fno-reciprocal-math -fno-finite-math-only "
     "-fno-unsafe-math-optimizations -fsigned-zeros",
     [](Use& u) { u.asked.fastMath = false; }},
    {"-fmath-errno -fno-math-errno", [](Use& u) { u.asked.mathErrno = u.isOn(); }},
    {"-frounding-math -fno-rounding-math", [](Use& u) { u.c.code.fenvAccess = u.isOn(); }},
    // `on` allows contraction only within one expression. dagcc contracts either across expressions
    // or not at all, so `on` must mean `off`.
    {"-ffp-contract=off -ffp-contract=on", [](Use& u) { u.asked.fpContract = false; }},
    {"-ffp-contract=fast", [](Use& u) { u.asked.fpContract = true; }},
    {"-fstrict-aliasing -fno-strict-aliasing", [](Use& u) { u.asked.strictAliasing = u.isOn(); }},
    {"-fallow-store-data-races -fno-allow-store-data-races",
     [](Use& u) { u.all.passes.allowsStoreDataRaces = u.isOn(); }},
    {"-fdelete-null-pointer-checks -fno-delete-null-pointer-checks",
     [](Use& u) { setFunctionAttribute(u, ir::kNullIsValid, !u.isOn()); }},
    {"-fshort-enums -fno-short-enums", [](Use& u) { u.all.targetOptions.shortEnums = u.isOn(); }},
    {"-fexceptions -fno-exceptions", [](Use& u) { u.c.exceptions = u.isOn(); }},
    {"-fcommon", [](Use& u) { u.c.fcommon = u.all.mergesTentatives = true; }},
    {"-fno-common", [](Use& u) { u.c.fcommon = u.all.mergesTentatives = false; }},
    {"-fsingle-precision-constant", [](Use& u) { u.c.floatConstants = true; }},
    {"-fgnu89-inline -fno-gnu89-inline", [](Use& u) { u.c.gnuInline = u.isOn(); }},
    {"-fsigned-char -fno-unsigned-char", [](Use& u) { u.all.charIsSigned = true; }},
    {"-funsigned-char -fno-signed-char", [](Use& u) { u.all.charIsSigned = false; }},
    {"-fbuiltin -fno-builtin -fno-builtin-*", [](Use& u) { u.c.builtins = u.isOn(); }},
    {"-ffreestanding", [](Use& u) { u.c.builtins = u.asked.isHosted = false; }},
    {"-fhosted", [](Use& u) { u.c.builtins = u.asked.isHosted = true; }},
    {"-fvisibility=*", setVisibility},

    {"-ftls-model=*",
     [](Use& u) {
       const std::optional<ir::TlsModel> model = ir::tlsModelNamed(u.value);
       if (!model) usageError("-ftls-model={} names no model of thread-local storage", u.value);
       u.c.tlsModel = *model;
     }},

    {"-fstack-protector -fstack-protector-strong -fstack-protector-all -fstack-protector-explicit",
     [](Use& u) { u.asked.stackProtector = u.flag; }},
    {"-fno-stack-protector", [](Use& u) { u.asked.stackProtector.clear(); }},
    {"--param_ --param=*", setParameter},
    {"-fstack-clash-protection -fno-stack-clash-protection",
     [](Use& u) { setFunctionAttribute(u, ir::kProbesStack, u.isOn()); }},
    {"-ftrivial-auto-var-init=zero", [](Use& u) { u.c.automaticFill = 0; }},
    {"-ftrivial-auto-var-init=pattern", [](Use& u) { u.c.automaticFill = 0xfe; }},
    {"-ftrivial-auto-var-init=uninitialized", [](Use& u) { u.c.automaticFill.reset(); }},

    {"-O*", setLevel},
    {"-g -g0 -g1 -g2 -g3 -ggdb -ggdb0 -ggdb1 -ggdb2 -ggdb3 -gdwarf -gline-tables-only",
     setDebugLevel},
    {"-gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5", setDwarfVersion},
    {"-fno-*", [](Use& u) { u.all.passes.disabled.push_back(u.value); }},
    {"-fno-pattern=*", [](Use& u) { u.all.passes.disabledPatterns.push_back(u.value); }},
    {"-ftree-vectorize -fno-tree-vectorize -ftree-loop-vectorize -fno-tree-loop-vectorize "
     "-ftree-slp-vectorize -fno-tree-slp-vectorize -ftree-loop-distribute-patterns "
     "-fno-tree-loop-distribute-patterns -foptimize-sibling-calls -fno-optimize-sibling-calls "
     "-ftree-dse -fno-tree-dse -fif-conversion -fno-if-conversion",
     setPasses},
    {"-fvectorize", [](Use& u) { std::erase(u.all.passes.disabled, "vectorize"); }},
    {"-flto -flto=*", setLto},
    {"-fno-lto", [](Use& u) { u.all.lto = false; }},
    {"-fwhole-program", [](Use& u) { u.all.wholeProgram = true; }},
    {"-fno-whole-program", [](Use& u) { u.all.wholeProgram = false; }},
    {"-fprofile-generate -fprofile-generate=*",
     [](Use& u) { u.all.profileToGenerate = profilePathFor(u.value); }},
    {"-fprofile-use -fprofile-use=*", [](Use& u) { u.all.profileToUse = profilePathFor(u.value); }},
    {"-fno-profile-generate", [](Use& u) { u.all.profileToGenerate.clear(); }},
    {"-fno-profile-use", [](Use& u) { u.all.profileToUse.clear(); }},
    {"-fprofile-update=single -fprofile-update=atomic -fprofile-update=prefer-atomic",
     [](Use& u) { u.all.countsAtomically = u.flag.ends_with("atomic"); }},
    {"-Rpass=*", [](Use& u) { addPasses(u.all.diagnostics.remarkPasses, u.value); }},
    {"-Rpass-missed=*", [](Use& u) { addPasses(u.all.diagnostics.missedPasses, u.value); }},

    {"-m*", [](Use& u) { u.all.machineFlags.push_back(u.flag + u.value); }},
    {"-msimd", [](Use& u) { u.all.targetOptions.simd = true; }},
    {"-mno-simd", [](Use& u) { u.all.targetOptions.simd = false; }},
    {"-munaligned-access -mno-strict-align",
     [](Use& u) { u.all.targetOptions.unalignedAccess = true; }},
    {"-mno-unaligned-access -mstrict-align",
     [](Use& u) { u.all.targetOptions.unalignedAccess = false; }},
    {"-fPIC -fpic -fPIE -fpie", [](Use& u) { u.asked.positionIndependence = u.flag; }},
    {"-fno-PIC -fno-pic -fno-PIE -fno-pie", [](Use& u) { u.asked.positionIndependence.clear(); }},
    {"-fsemantic-interposition -fno-semantic-interposition",
     [](Use& u) { u.asked.semanticInterposition = u.isOn(); }},
    {"-ffunction-sections -fno-function-sections",
     [](Use& u) { u.all.targetOptions.functionSections = u.isOn(); }},
    {"-fdata-sections -fno-data-sections",
     [](Use& u) { u.all.targetOptions.dataSections = u.isOn(); }},
    {"-fomit-frame-pointer -fno-omit-frame-pointer",
     [](Use& u) { setFunctionAttribute(u, ir::kKeepsFramePointer, !u.isOn()); }},
    {"-funwind-tables -fno-unwind-tables -fasynchronous-unwind-tables "
     "-fno-asynchronous-unwind-tables",
     [](Use& u) { setFunctionAttribute(u, ir::kHasUnwindTable, u.isOn()); }},

    {"-w", [](Use& u) { u.all.diagnostics.warnings = false; }},
    {"-W*", setWarning},
    {"-Werror-implicit-function-declaration",
     [](Use& u) {
       u.all.diagnostics.warningSettings.apply("error=implicit-function-declaration");
     }},
    {"-Wfatal-errors", [](Use& u) { u.all.diagnostics.errorLimit = 1; }},
    {"-pedantic",
     [](Use& u) {
       u.value = "pedantic";
       setWarning(u);
     }},
    {"-pedantic-errors", [](Use& u) { u.c.pedantic = u.c.pedanticErrors = true; }},
    {"-fmax-errors=* -ferror-limit=*", [](Use& u) { u.all.diagnostics.errorLimit = numberIn(u); }},
    {"-fdiagnostics-color -fdiagnostics-color=always -fcolor-diagnostics",
     [](Use& u) { u.all.diagnostics.colour = true; }},
    {"-fno-diagnostics-color -fdiagnostics-color=never -fno-color-diagnostics",
     [](Use& u) { u.all.diagnostics.colour = false; }},

    {"-Xassembler_",
     [](Use& u) { u.all.assemblerFlags.insert(u.all.assemblerFlags.end(), {u.flag, u.value}); }},
    {"-Wa,*", [](Use& u) { u.all.assemblerFlags.push_back(u.flag + u.value); }},
    {"-l_ -L_ -Wl,* -static -static-libgcc -shared-libgcc -no-pie -rdynamic -s -nostdlib "
     "-nostartfiles "
     "-nodefaultlibs -r -fuse-ld=* -T_ -u_",
     [](Use& u) { u.toLinker(); }},
    {"-pthread",
     [](Use& u) {
       u.asked.usesThreads = true;
       u.toLinker();
     }},
    {"-Xlinker_",
     [](Use& u) {
       u.all.inputs.push_back({std::string(kWordForLinker) + u.value, Language::Linker});
     }},
    {"-z_", toLinkerAsTwoWords},
    {"-shared -pie -static-pie", linkPositionIndependent},

    {"-frandom-seed=*", nullptr, "dagcc makes up no random names"},
    {"-pipe", nullptr, "it only chooses how the compiler's stages pass data"},
    {"-mtune=* -finline-functions -fno-inline-functions -funroll-loops -fno-unroll-loops -fno-plt "
     "-funroll-all-loops -fpeel-loops -fno-peel-loops -funswitch-loops -fno-unswitch-loops -fgcse "
     "-fno-gcse -fcrossjumping -fno-crossjumping -ftree-pre -fno-tree-pre -fschedule-insns "
     "-fno-schedule-insns -fschedule-insns2 -fno-schedule-insns2 -finline-limit=* -falign-loops* "
     "-falign-jumps* -falign-labels* -fexpensive-optimizations -fstrength-reduce "
     "-fno-strength-reduce -fmerge-constants -fweb -frename-registers -ftracer -fno-tracer "
     "-fprefetch-loop-arrays -funit-at-a-time -fforce-addr -fipa-pta -fno-ipa-sra "
     "-fno-ipa-cp-clone",
     nullptr, "it tunes speed or size only"},
    {"-fdiagnostics-* -fdiagnostics-format=text -fno-diagnostics-* -fmessage-length=* "
     "-ftrack-macro-expansion=* -fshow-column -fno-show-column -fverbose-asm",
     nullptr, "it only changes the look of messages, or of comments in the listing"},
    {"-fno-sanitize=* -fno-stack-check -fcf-protection=none -fdollars-in-identifiers "
     "-finput-charset=UTF-8 -fexec-charset=UTF-8 -fno-ident -fsigned-bitfields -ffat-lto-objects "
     "-fuse-linker-plugin -fprofile-correction -fprofile-partial-training "
     "-gno-record-gcc-switches -gz=none",
     nullptr, "it asks for what dagcc always does"},
    {"-fno-trapping-math -fassociative-math -freciprocal-math -ffinite-math-only "
     "-funsafe-math-optimizations -fno-signed-zeros -fcx-limited-range -fmerge-all-constants "
     "-fno-fat-lto-objects",
     nullptr, "it only allows an optimization"},
    {"-fexcess-precision=standard -fexcess-precision=fast -ffloat-store", nullptr,
     "no target has excess precision"},

    // Refused: ignoring these would change a program's meaning, its ABI or the files that are
    // written.
    {"-fshort-wchar -fpack-struct* -funsigned-bitfields -fsanitize=* -fopenmp -fms-extensions "
     "-fnon-call-exceptions -fcf-protection* -fzero-call-used-regs=* -fexec-charset=* "
     "-finput-charset=* -fprofile-* -fdiagnostics-format=* -g* -pg -M* -dD -C -undef",
     refuse},
};

struct Match {
  const Flag* row = nullptr;
  std::string_view name;
  bool mayTakeNextWord = false;
};

// Calls `visit` with each spelling's row, its name, and the `*` or `_` after that, or a space.
template <class Visit>
void forEachSpelling(Visit visit) {
  for (const Flag& row : kFlags) {
    for (const std::string_view name : splitWords(row.spellings)) {
      const bool hasValue = name.back() == '*' || name.back() == '_';
      visit(row, name.substr(0, name.size() - (hasValue ? 1 : 0)), hasValue ? name.back() : ' ');
    }
  }
}

Match longestMatch(std::string_view word) {
  Match best;
  forEachSpelling([&](const Flag& row, std::string_view name, char value) {
    // On a tie, as between `-g` and `-g*`, the earlier row wins, which is the exact one.
    if ((value != ' ' ? word.starts_with(name) : word == name) && name.size() > best.name.size())
      best = {&row, name, value == '_'};
  });
  return best;
}

}  // namespace

size_t takeFlag(std::span<const std::string_view> words, Invocation& invocation) {
  const Match match = longestMatch(words[0]);
  if (match.row == nullptr) usageError("unknown flag {}", words[0]);
  const bool takesNext = match.mayTakeNextWord && words[0] == match.name;
  if (takesNext && (words.size() < 2 || words[1].empty())) usageError("{} needs a value", words[0]);
  Use use{std::string(match.name),
          std::string(takesNext ? words[1] : words[0].substr(match.name.size())), invocation};
  if (match.row->apply) match.row->apply(use);
  return takesNext ? 2 : 1;
}

bool isFlag(std::string_view word) { return longestMatch(word).row != nullptr; }

Treatments flagTreatments() {
  Treatments all;
  for (const Flag& row : kFlags) {
    if (!row.apply) {
      all.unobservable.push_back({row.spellings, row.reason});
    } else {
      row.apply == refuse ? all.refuse(row.spellings) : all.honour(row.spellings);
    }
  }
  return all;
}

std::vector<std::string> flagSpellings() {
  std::vector<std::string> spellings;
  forEachSpelling([&](const Flag& row, std::string_view name, char /*value*/) {
    if (row.apply && row.apply != refuse && name != "-W") spellings.emplace_back(name);
  });
  for (const auto& [name, level] : kLevels) spellings.push_back(fmt::format("-O{}", name));
  spellings.emplace_back("-Werror");
  for (const std::string_view name : warningNames()) spellings.push_back(fmt::format("-W{}", name));
  for (const Dialect& dialect : kDialects) {
    for (const char* family : {"c", "gnu"})
      spellings.push_back(fmt::format("-std={}{}", family, dialect.year));
  }
  return spellings;
}

}  // namespace dagcc::driver
