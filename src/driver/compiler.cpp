#include "driver/compiler.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "codegen/codegen.h"
#include "driver/commands/queries.h"
#include "driver/link/ir_section.h"
#include "driver/options/settle.h"
#include "driver/profiling.h"
#include "frontend/preprocess/spelling.h"
#include "ir/link/internalize.h"
#include "ir/link/linker.h"
#include "ir/link/stored_module.h"
#include "ir/pipeline/observer.h"
#include "ir/text/printer.h"
#include "ir/text/reader.h"
#include "ir/verifier.h"
#include "opt/pipeline.h"
#include "opt/profile/annotate.h"
#include "opt/profile/instrument.h"
#include "opt/struct_layout/data_layout.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

void printToStandardError(std::string_view text) { writeAll(STDERR_FILENO, text); }

// Standard input has no name to go by. No C file starts as these do.
bool looksLikeIr(std::string_view text) {
  constexpr std::string_view kOpenings[] = {
      "; ", "source_filename =", "target datalayout", "target triple", "define ", "declare "};
  return std::ranges::any_of(kOpenings, [&](auto opening) { return text.starts_with(opening); });
}

// The pass makes the report itself, since it describes the program as the pass finds it.
std::string reportStructLayout(ir::Module& module, ir::Options options, Diagnostics& diagnostics) {
  std::string report;
  options.print = [&](std::string_view text) { report += text; };
  const std::string passes[] = {"simplify-cfg", "mem2reg", "data-layout"};
  ir::PassRunner runner(options);
  ir::runPasses(module, passes, runner, diagnostics);
  return report;
}

// The target that the file names, or else the first whose pointers are as wide as the file's.
const TargetEntry* targetOfIr(const SourceFile& file) {
  const ir::DeclaredTarget declared = ir::declaredTarget(file);
  const TargetEntry* asWide = nullptr;
  for (const TargetEntry& entry : targets()) {
    const ir::TargetInfo info = entry.info({});
    if (info.wordBytes != declared.pointerBytes) continue;
    if (info.triple == declared.triple) return &entry;
    if (!asWide) asWide = &entry;
  }
  return asWide;
}

}  // namespace

Compiler::Compiler(const Invocation& invocation)
    : target(targetOf(invocation)),
      diagnostics(files, printToStandardError, invocation.diagnostics) {
  changeSettings(invocation);
}

void Compiler::changeSettings(const Invocation& settings) {
  invocation_ = settings;
  options_ = settings.passes;
  options_.print = printToStandardError;
  // The simulator takes the source lines of faults and traps from the listing.
  options_.lineInfo |= invocation.command == Command::Run && target.emulator.program.empty();
}

const SourceFile& Compiler::read(const Input& input) {
  const bool isStandardInput = input.path == "-";
  std::optional<std::string> text = isStandardInput ? readAll(STDIN_FILENO, SourceFiles::kMostBytes)
                                                    : readFile(input.path, SourceFiles::kMostBytes);
  if (!text) diagnostics.fatal({}, "cannot read '{}': {}", input.path, std::strerror(errno));
  if (!files.hasRoomFor(text->size()))
    diagnostics.fatal({}, "the sources come to more than {} MiB", SourceFiles::kMostBytes >> 20);
  return files.add(isStandardInput ? "<stdin>" : input.path, std::move(*text));
}

ir::debug::Info* Compiler::debugInfo() {
  const bool givesListing =
      (invocation.command == Command::Compile || invocation.command == Command::Explore) &&
      invocation.stage >= Stage::Assembly;
  // Before DWARF 4 there are only lines.
  if (!invocation.describesVariables || !givesListing || invocation.dwarfVersion < 4)
    return nullptr;
  if (!debugInfo_)
    debugInfo_.reset(
        new ir::debug::Info{.files = files,
                            .producer = std::string(splitWords(versionText(), '\n')[0]),
                            .directory = workingDirectory()});
  debugInfo_->dwarfVersion = invocation.dwarfVersion;
  return debugInfo_.get();
}

void Compiler::startUnit(const TargetEntry& entry) {
  ir::TargetInfo info = entry.info(invocation.targetOptions);
  info.charIsSigned = invocation.charIsSigned.value_or(info.charIsSigned);
  unit_ = std::make_unique<CompilationUnit>(std::move(info));
  unit_->module.debug = debugInfo();
  earlierErrors_ = diagnostics.errorCount();
}

void Compiler::stopOnErrors() const {
  if (diagnostics.errorCount() > earlierErrors_) throw InputRejected{};
}

std::vector<frontend::Token> Compiler::preprocess(const SourceFile& file, Language language) {
  frontend::PreprocessOptions options = invocation.preprocess;
  options.isPreprocessed = language == Language::PreprocessedC;
  options.isAssembly = language == Language::AssemblyWithCpp;
  options.keepsStrays |= options.isAssembly;
  if (invocation.dumpsMacros)
    options.dumpMacros = [&](std::string_view text) { preprocessed = text; };
  options.hasAttribute = frontend::supportsAttribute;
  options.hasBuiltin = frontend::supportsBuiltin;
  std::vector<frontend::Token> tokens =
      frontend::preprocess(file, options, unit_->target, files, unit_->names, diagnostics);
  if (options_.wantsDump("tokens"))
    options_.print(frontend::dumpTokens(tokens, files, unit_->names));
  if (invocation.byProducts.temporaries && !options.keepsStrays)
    preprocessed = frontend::printPreprocessed(tokens, true, files, unit_->names);
  return tokens;
}

std::string Compiler::printPreprocessed(const SourceFile& file, Language language) {
  const std::vector<frontend::Token> tokens = preprocess(file, language);
  stopOnErrors();
  if (invocation.dumpsMacros) return preprocessed;
  return frontend::printPreprocessed(tokens, invocation.lineMarkers, files, unit_->names);
}

void Compiler::translate(const SourceFile& file, Language language) {
  frontend::LanguageOptions options = invocation.language;
  options.checks = invocation.checks;
  options.declaresMembers = (invocation.lto == true && invocation.stage == Stage::Object) ||
                            options_.wantsDump(ir::kStructAdvice);
  options.describesStructs = invocation.command == Command::Explore;
  if (options_.wantsDump("ast")) options.dumpAst = options_.print;
  unit_->module.sourceName = file.path;
  frontend::translate(preprocess(file, language), options, unit_->module, diagnostics);
  stopOnErrors();
  if (options_.verify) ir::verifyModule(unit_->module);
}

void Compiler::load(const SourceFile& file, const Input& input) {
  ir::Module& module = unit_->module;
  if (input.language == Language::Ir || (input.path == "-" && looksLikeIr(file.text))) {
    ir::readModule(file, module, diagnostics);
  } else {
    translate(file, input.language);
  }
  for (const ir::GlobalId id : module.globals()) {
    if (module[id].body) module[id].attributes |= invocation.functionAttributes;
  }
  if (invocation.stage < Stage::Ir) return;
  if (!invocation.profileToUse.empty())
    ir::profile::annotate(module, profile(),
                          options_.optimizes() && options_.allows(ir::profile::kPromotion),
                          diagnostics);
  if (!invocation.profileToGenerate.empty()) addCounters();
}

const ir::profile::Profile& Compiler::profile() {
  if (!profile_)
    profile_ = ir::profile::readProfile(invocation.profileToUse,
                                        invocation.command == Command::Explore, diagnostics);
  return *profile_;
}

// The runtime is compiled with none of the user's flags for the front end.
void Compiler::addCounters() {
  const bool isAtomic = invocation.countsAtomically.value_or(invocation.requests.usesThreads);
  if (!ir::profile::instrument(unit_->module, files,
                               {invocation.profileToGenerate, isAtomic, options_.debugPathMaps}))
    return;
  const std::unique_ptr<CompilationUnit> parts[] = {
      std::move(unit_), std::make_unique<CompilationUnit>(target.info({}))};
  CompilationUnit& runtime = *parts[1];
  const SourceFile& source = files.add("<profile.c>", std::string(kProfileRuntime), {}, true);
  frontend::translate(
      frontend::preprocess(source, {}, runtime.target, files, runtime.names, diagnostics), {},
      runtime.module, diagnostics);
  join(parts);
  ir::profile::hideInstrumentation(unit_->module);
}

// Assembly at file scope may define or use any symbol, so such a file is only machine code.
void Compiler::storeIr() {
  ir::Module& module = unit_->module;
  if (invocation.stage != Stage::Object || invocation.lto != true || options_.wholeProgram ||
      !module.assembly.empty())
    return;
  const std::string sourceName =
      std::exchange(module.sourceName, remapPath(module.sourceName, options_.debugPathMaps));
  irSection =
      packIrSection({codeFlagsOf(invocation),
                     ir::storeModule(module, files, options_.debugPathMaps, workingDirectory())});
  module.sourceName = sourceName;
}

void Compiler::internalize(const SymbolNames& usedOutside) {
  ir::Module& module = unit_->module;
  for (const ir::GlobalId id : ir::internalizable(module)) {
    if (!usedOutside.contains(module.nameOf(id))) module[id].linkage = ir::Linkage::Internal;
  }
}

void Compiler::optimize(ir::PassRunner& runner, Stage stage, const SymbolNames& usedOutside) {
  ir::profile::resolvePromotedCalls(unit_->module, diagnostics);
  if (options_.wholeProgram) internalize(usedOutside);
  if (options_.observer) options_.observer->passRan(ir::kFrontEnd, unit_->module, {}, true);
  if (stage >= Stage::Ir) ir::optimize(unit_->module, runner, diagnostics);
  stopOnErrors();
}

std::string Compiler::finish(Stage stage, const SymbolNames& usedOutside) {
  ir::Module& module = unit_->module;
  storeIr();
  ir::PassRunner runner(options_);
  optimize(runner, stage, usedOutside);
  std::string text;
  if (stage == Stage::Ir) text = ir::printModule(module, files);
  if (stage == Stage::Assembly) {
    ir::lowerForCodegen(module, runner, diagnostics);
    const bool needsCalls = invocation.byProducts.callGraph || invocation.byProducts.stackUsage;
    text = codegen::generateAssembly(module, *target.backEnd(module.target), runner, diagnostics,
                                     needsCalls ? &callGraph : nullptr);
  }
  runner.printTimes();
  stopOnErrors();
  return text;
}

std::string Compiler::compile(const Input& input, Stage stage) {
  irSection.clear();
  if (invocation.joinsInputs && input.isSource()) {
    linkProgram();
    return finish(stage);
  }
  const SourceFile& file = read(input);
  if (input.language == Language::Assembly) return file.text;
  startUnit(target);
  if (stage == Stage::Preprocessed || input.isAssembly())
    return printPreprocessed(file, input.language);
  if (debugInfo_) debugInfo_->forgetUnits();
  load(file, input);
  return finish(stage);
}

void Compiler::join(std::span<const std::unique_ptr<CompilationUnit>> parts) {
  std::vector<ir::Module*> modules;
  for (const auto& part : parts) modules.push_back(&part->module);
  startUnit(target);
  runStage("link", "[module]", [&] {
    ir::link(modules, unit_->module, {invocation.mergesTentatives}, diagnostics);
    if (options_.verify) ir::verifyModule(unit_->module);
  });
}

void Compiler::linkProgram() {
  std::vector<std::unique_ptr<CompilationUnit>> parts;
  for (const Input& input : invocation.inputs) {
    if (!input.isSource()) continue;
    try {
      startUnit(target);
      load(read(input), input);
      parts.push_back(std::move(unit_));
    } catch (const InputRejected&) {
      continue;  // So that one run reports the errors of all.
    }
  }
  if (diagnostics.errorCount() > 0) throw InputRejected{};
  join(parts);
}

std::unique_ptr<CompilationUnit> Compiler::joinSources() {
  linkProgram();
  return std::move(unit_);
}

std::string Compiler::compileProgram(std::vector<std::unique_ptr<CompilationUnit>> parts,
                                     const SymbolNames& usedOutside,
                                     const SymbolNames& redirected) {
  join(parts);
  parts.clear();
  ir::Module& module = unit_->module;
  for (const std::string& name : redirected) {
    if (const ir::GlobalId id = module.find(module.names.intern(name)))
      module[id].attributes |= ir::kNoBuiltin;
  }
  return finish(Stage::Assembly, usedOutside);
}

void Compiler::runIrPasses() {
  ir::PassRunner runner(options_);
  optimize(runner, Stage::Ir, {});
  if (!invocation.checksPasses) return;
  ir::lowerForCodegen(unit_->module, runner, diagnostics);
  codegen::prepareFunctions(unit_->module, *target.backEnd(unit_->target), runner, diagnostics);
}

const ir::Module& Compiler::buildProgram() {
  linkProgram();
  runIrPasses();
  return unit_->module;
}

std::string Compiler::transform(const Input& input) {
  const SourceFile& file = read(input);
  const TargetEntry* fitting = invocation.target.empty() ? targetOfIr(file) : nullptr;
  startUnit(fitting ? *fitting : target);

  ir::Module& module = unit_->module;
  ir::readModule(file, module, diagnostics);
  if (options_.wholeProgram) internalize({});
  if (invocation.analysis == ir::kStructLayout || invocation.analysis == ir::kStructAdvice)
    return reportStructLayout(module, options_, diagnostics);
  ir::PassRunner runner(options_);
  ir::runPasses(module, invocation.passList, runner, diagnostics);
  if (options_.optimizes()) ir::optimize(module, runner, diagnostics);
  runner.printTimes();
  stopOnErrors();
  return invocation.analysis.empty() ? ir::printModule(module, files)
                                     : ir::printAnalysis(module, invocation.analysis);
}

}  // namespace dagcc::driver
