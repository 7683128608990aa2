#include "driver/link/lto.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "driver/link/ir_section.h"
#include "driver/options/flags.h"
#include "driver/options/settle.h"
#include "ir/library.h"
#include "ir/link/stored_module.h"
#include "support/file.h"
#include "support/threads.h"

namespace dagcc::driver {
namespace {

// An object with IR.
struct Candidate {
  LinkedObject* object;
  std::optional<IrSection> section;
  std::unique_ptr<CompilationUnit> unit;
  std::optional<std::string> damage;
  std::exception_ptr failure;
};

// The invocation that has just these flags.
Invocation invocationWith(const CodeFlags& flags) {
  Invocation invocation;
  for (const auto* list : {&flags.binding, &flags.additive}) {
    const std::vector<std::string_view> words(list->begin(), list->end());
    for (std::span rest(words); !rest.empty();) rest = rest.subspan(takeFlag(rest, invocation));
  }
  settlePositionIndependence(invocation);
  return invocation;
}

// Whether the object has the symbols that its IR would give it. `objcopy` can change them, and so
// can inline assembly. Code generation adds references to the run-time libraries.
bool hasSymbolsOfItsIr(const ObjectFile& object, const ir::Module& module) {
  std::map<std::string_view, ObjectSymbol> inIr;
  for (const ObjectSymbol& symbol : symbolsOf(module)) inIr[symbol.name] = symbol;
  for (const ObjectSymbol& symbol : object.symbols) {
    const auto known = inIr.extract(symbol.name);
    const bool matches =
        known ? known.mapped().kind == symbol.kind && known.mapped().isWeak == symbol.isWeak
              : symbol.kind == ObjectSymbol::Undefined &&
                    (symbol.name.starts_with('_') || ir::findLibraryFunction(symbol.name));
    if (!matches) return false;
  }
  return object.sourceCount <= 1 && std::ranges::all_of(inIr, [](const auto& row) {
           return row.second.kind == ObjectSymbol::Undefined;
         });
}

class LinkTimeOptimizer {
 public:
  LinkTimeOptimizer(Compiler& compiler, std::unique_ptr<CompilationUnit> sources,
                    Resolution& resolution)
      : compiler_(compiler),
        settings_(compiler.invocation),
        sources_(std::move(sources)),
        resolution_(resolution) {
    settings_.passes.jobs = settings_.requests.jobs.value_or(std::thread::hardware_concurrency());
  }

  std::optional<std::string> run() {
    readCandidates();
    chooseCandidates();
    if (candidates_.empty() && !sources_) return std::nullopt;
    for (const ir::GlobalId id :
         sources_ ? sources_->module.globals() : std::vector<ir::GlobalId>())
      sources_->module[id].highestLevel = settings_.passes.level;
    mergeFlags();
    settings_.passes.wholeProgram = resolution_.isComplete && settings_.wholeProgram != false;
    compiler_.changeSettings(settings_);
    return compiler_.compileProgram(loadParts(), usedOutside(), resolution_.redirected);
  }

 private:
  void readCandidates() {
    for (LinkedObject& object : resolution_.objects) {
      if (object.input && object.file.sections.contains(kIrSection) && settings_.lto != false)
        candidates_.push_back({&object});
    }
    std::atomic<size_t> next = 0;
    runOnThreads(std::min<size_t>(settings_.passes.jobs, candidates_.size()), [&] {
      for (size_t i = next++; i < candidates_.size(); i = next++) read(candidates_[i]);
    });
    for (const Candidate& candidate : candidates_) {
      if (candidate.failure) std::rethrow_exception(candidate.failure);
      if (candidate.damage) refuse(candidate, *candidate.damage);
    }
  }

  void read(Candidate& candidate) const {
    try {
      candidate.section = unpackIrSection(candidate.object->file.sections.at(kIrSection));
      if (!candidate.section) return;
      const ir::TargetOptions options = invocationWith(candidate.section->flags).targetOptions;
      candidate.unit = std::make_unique<CompilationUnit>(compiler_.target.info(options));
      ir::loadStoredText(candidate.section->module, candidate.unit->module);
    } catch (const ir::DamagedModule& damage) {
      candidate.damage = damage.reason;
    } catch (...) {
      candidate.failure = std::current_exception();
    }
  }

  [[noreturn]] void refuse(const Candidate& candidate, std::string_view reason) const {
    compiler_.diagnostics.fatal(
        {}, "cannot use the IR in '{}': {}; compile it again, or link with -fno-lto",
        candidate.object->name, reason);
  }

  // The sources' binding flags or, without sources, those of the greater part of the IR.
  std::vector<std::string> prevailingFlags() const {
    if (sources_) return codeFlagsOf(settings_).binding;
    std::map<std::vector<std::string>, size_t> sizes = {{}};
    for (const Candidate& candidate : candidates_) {
      if (candidate.section)
        sizes[candidate.section->flags.binding] += candidate.section->module.size();
    }
    return std::ranges::max_element(sizes, {}, [](const auto& row) { return row.second; })->first;
  }

  // The names whose meaning rests with the linker: it redirects them, or takes the first of several
  // equal definitions, or reports those as an error.
  SymbolNames contestedSymbols() const {
    SymbolNames contested = resolution_.redirected;
    std::map<std::pair<std::string_view, bool>, const LinkedObject*> firstDefinitions;
    for (const LinkedObject& object : resolution_.objects) {
      for (const ObjectSymbol& symbol : object.file.symbols) {
        if (symbol.kind != ObjectSymbol::Defined) continue;
        const auto [first, isNew] =
            firstDefinitions.try_emplace({symbol.name, symbol.isWeak}, &object);
        const bool areBothIr = object.file.sections.contains(kIrSection) &&
                               first->second->file.sections.contains(kIrSection);
        if (!isNew && !(symbol.isWeak && areBothIr)) contested.emplace(symbol.name);
      }
    }
    return contested;
  }

  void chooseCandidates() {
    const std::vector<std::string> prevailing = prevailingFlags();
    const SymbolNames contested = contestedSymbols();
    const auto definesContested = [&](const ObjectSymbol& symbol) {
      return symbol.kind != ObjectSymbol::Undefined && contested.contains(symbol.name);
    };
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      const ObjectFile& file = candidate.object->file;
      const std::string_view obstacle =
          !candidate.section || !hasSymbolsOfItsIr(file, candidate.unit->module)
              ? "its symbols are not those of its IR"
          : candidate.section->flags.binding != prevailing
              ? "its flags for code generation differ from the other files'"
          : std::ranges::any_of(file.symbols, definesContested)
              ? "it defines a symbol that the linker redirects, or finds elsewhere too"
              : "";
      if (!obstacle.empty() && settings_.verbose)
        writeAll(STDERR_FILENO, fmt::format("dagcc: '{}' is linked as machine code: {}\n",
                                            candidate.object->name, obstacle));
      candidate.object->isMerged = obstacle.empty();
      return !obstacle.empty();
    });
  }

  void mergeFlags() {
    ir::Options& passes = settings_.passes;
    ir::TargetOptions& target = settings_.targetOptions;
    if (!sources_) {
      Invocation bound = invocationWith({prevailingFlags()});
      settleProcessor(bound, compiler_.target);
      target.features = bound.targetOptions.features;
      passes.level = ir::OptLevel::O0;
      passes.knowsLibrary = bound.language.builtins;
      passes.allowsStoreDataRaces = bound.passes.allowsStoreDataRaces;
      std::ranges::copy(bound.passes.disabled, std::back_inserter(passes.disabled));
      std::ranges::copy(bound.passes.disabledPatterns, std::back_inserter(passes.disabledPatterns));
      std::ranges::copy(bound.assemblerFlags, std::back_inserter(settings_.assemblerFlags));
      target.simd = bound.targetOptions.simd;
      if (target.unalignedAccess != false)
        target.unalignedAccess = bound.targetOptions.unalignedAccess;
    }
    for (Candidate& candidate : candidates_) {
      const Invocation own = invocationWith({.additive = candidate.section->flags.additive});
      ir::Module& module = candidate.unit->module;
      for (const ir::GlobalId id : module.globals()) module[id].highestLevel = own.passes.level;
      passes.level = std::max(passes.level, own.passes.level);
      passes.lineInfo |= own.passes.lineInfo;
      for (const auto option :
           {&ir::TargetOptions::positionIndependent, &ir::TargetOptions::sharedLibrary,
            &ir::TargetOptions::semanticInterposition, &ir::TargetOptions::functionSections,
            &ir::TargetOptions::dataSections})
        target.*option |= own.targetOptions.*option;
      settings_.describesVariables |= own.describesVariables;
      if (!own.describesVariables || own.dwarfVersion >= settings_.dwarfVersion) continue;
      settings_.dwarfVersion = own.dwarfVersion;
      std::ranges::copy(own.assemblerFlags, std::back_inserter(settings_.assemblerFlags));
    }
  }

  std::vector<std::unique_ptr<CompilationUnit>> loadParts() {
    std::vector<std::unique_ptr<CompilationUnit>> parts;
    if (sources_) parts.push_back(std::move(sources_));
    ir::StoredPlaces places(compiler_.files,
                            remapPath(workingDirectory(), settings_.passes.debugPathMaps));
    for (Candidate& candidate : candidates_) {
      candidate.unit->module.debug = compiler_.debugInfo();
      try {
        places.load(std::exchange(candidate.section->module, {}), candidate.unit->module);
      } catch (const ir::DamagedModule& damage) {
        refuse(candidate, damage.reason);
      }
      parts.push_back(std::move(candidate.unit));
    }
    return parts;
  }

  SymbolNames usedOutside() const {
    SymbolNames names = resolution_.usedElsewhere;
    for (const LinkedObject& object : resolution_.objects) {
      if (object.isMerged) continue;
      for (const ObjectSymbol& symbol : object.file.symbols) names.emplace(symbol.name);
    }
    return names;
  }

  Compiler& compiler_;
  Invocation settings_;
  std::unique_ptr<CompilationUnit> sources_;
  Resolution& resolution_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::optional<std::string> optimizeAtLink(Compiler& compiler,
                                          std::unique_ptr<CompilationUnit> sources,
                                          Resolution& resolution) {
  return LinkTimeOptimizer(compiler, std::move(sources), resolution).run();
}

}  // namespace dagcc::driver
