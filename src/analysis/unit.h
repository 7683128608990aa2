// What a pass is given: a function, and its analyses, which are computed on demand and cached, as
// by LLVM's analysis manager. A pass is a plain function that returns whether it changed anything.
//
// Every basic block is reachable when a pass starts; the pipeline removes those that a pass cuts
// off.
#pragma once

#include <optional>
#include <string_view>

#include "analysis/control/block_frequency.h"
#include "analysis/control/loops.h"
#include "analysis/memory/aliasing.h"
#include "analysis/memory/effects.h"
#include "ir/dominators.h"
#include "ir/module.h"
#include "ir/pipeline/options.h"
#include "support/diagnostics.h"

namespace dagcc::ir {

// The module that is being optimized.
struct Program {
  Program(Module& module, const Options& options, Diagnostics& diagnostics)
      : module(module),
        options(options),
        diagnostics(diagnostics),
        effects(module, options.knowsLibrary) {}
  // The same program, for another thread.
  Program(const Program& other, const Options& options, Diagnostics& diagnostics)
      : module(other.module),
        options(options),
        diagnostics(diagnostics),
        effects(other.effects),
        isolatesFunctions(true) {}

  // Optimization remarks, under the name of the running pass.
  template <class... Args>
  void remark(SourceLoc loc, fmt::format_string<Args...> format, Args&&... args) const {
    diagnostics.remark(pass, loc, format, std::forward<Args>(args)...);
  }
  template <class... Args>
  void missed(SourceLoc loc, fmt::format_string<Args...> format, Args&&... args) const {
    diagnostics.missed(pass, loc, format, std::forward<Args>(args)...);
  }

  Module& module;
  const Options& options;
  Diagnostics& diagnostics;
  Effects effects;
  std::string_view pass;
  // The running passes may be on several threads, so they must leave existing globals as they are.
  bool isolatesFunctions = false;
  // The reference count of each global. Only the inliner keeps it up to date, so it may guide
  // heuristics but not decide correctness.
  IdVector<GlobalId, unsigned> references;
};

// One function of it.
class Unit {
 public:
  Unit(Program& program, GlobalId id)
      : program(program),
        module(program.module),
        effects(program.effects),
        id(id),
        function(*module[id].body) {}

  // These three are recomputed when they are asked for after the control-flow graph has changed.
  // That ends the life of all earlier results.
  const Dominators& dominators() {
    if (!dominators_ || version_ != function.graphVersion()) {
      version_ = function.graphVersion();
      dominators_.emplace(function);
      loops_.reset();
      frequencies_.reset();
    }
    return *dominators_;
  }
  Loops& loops() {
    const Dominators& tree = dominators();
    if (!loops_) loops_.emplace(function, tree);
    return *loops_;
  }
  const BlockFrequency& frequencies() {
    const Loops& nest = loops();
    if (!frequencies_)
      frequencies_.emplace(module, function, dominators(), nest, module[id].entryCount);
    return *frequencies_;
  }
  // The blocks that a profile found to be hot, in order of their ids.
  std::vector<BlockId> hotBlocks() {
    if (!module[id].entryCount) return {};
    std::vector<BlockId> hot = function.blocks();
    std::erase_if(hot, [&](BlockId block) { return !frequencies().isHotInProfile(block); });
    std::ranges::sort(hot);
    return hot;
  }
  // It caches which object each pointer is based on, and which objects escape.
  AliasAnalysis& aliasing() {
    if (!aliasing_) aliasing_.emplace(effects, id);
    return *aliasing_;
  }
  // The runner calls this after a pass has changed the function.
  void invalidateAnalyses() {
    frequencies_.reset();
    aliasing_.reset();
  }

  bool favorsSize() const { return module[id].favorsSize(); }
  OptLevel level() const { return std::min(program.options.level, module[id].highestLevel); }

  // The place of an instruction or, if it has none, of the function.
  SourceLoc locOf(ValueId value) const {
    return function[value].loc ? function[value].loc : module[id].loc;
  }
  template <class... Args>
  void remark(ValueId at, fmt::format_string<Args...> format, Args&&... args) const {
    program.remark(locOf(at), format, std::forward<Args>(args)...);
  }
  template <class... Args>
  void missed(ValueId at, fmt::format_string<Args...> format, Args&&... args) const {
    program.missed(locOf(at), format, std::forward<Args>(args)...);
  }

  Program& program;
  Module& module;
  const Effects& effects;
  const GlobalId id;
  Function& function;

  // Set by a pass that leaves redundant code behind. The clean-up passes run only then.
  bool needsCleanUp = false;
  // The headers of the remainder loops (scalar epilogues) of vectorized loops.
  std::vector<BlockId> remainderLoops;

 private:
  uint32_t version_ = 0;
  std::optional<Dominators> dominators_;
  std::optional<Loops> loops_;
  std::optional<BlockFrequency> frequencies_;
  std::optional<AliasAnalysis> aliasing_;
};

}  // namespace dagcc::ir
