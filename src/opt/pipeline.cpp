// The optimizer's pass table, and the loop that takes a module through it.
//
// Consecutive function passes all run on one function before they start on the next, in bottom-up
// order of the call graph. So the inliner sees callees that are already simplified.
#include "opt/pipeline.h"

#include <algorithm>

#include "analysis/control/call_graph.h"
#include "analysis/subject.h"
#include "ir/edit/cfg.h"
#include "ir/text/printer.h"
#include "opt/passes.h"
#include "opt/speculation.h"
#include "opt/struct_layout/data_layout.h"

namespace dagcc::ir {
namespace {

using enum OptLevel;

struct Run {
  bool (*onFunction)(Unit&) = nullptr;
  bool (*onProgram)(Program&) = nullptr;
  bool needsWholeProgram = false;
  bool endsSweep = false;       // Every function goes through it before any goes further.
  bool onlyCleansUp = false;    // It runs only where an earlier pass has set `needsCleanUp`.
  bool growsCode = false;       // It does not run where size matters more than speed.
  bool involvesOthers = false;  // It reads other functions' bodies, or tells them of its own.
};
using IrPass = Pass<Run>;

constexpr size_t kFewestPassesForThreads = 8;

constexpr IrPass cleanUp(IrPass pass) {
  pass.run.onlyCleansUp = true;
  return pass;
}

constexpr IrPass forSpeed(IrPass pass) {
  pass.run.growsCode = true;
  return pass;
}

constexpr IrPass interprocedural(IrPass pass) {
  pass.run.involvesOthers = true;
  return pass;
}

// clang-format off
// In a cycle of calls, the inliner may take a callee that has not had its turn yet.
constexpr IrPass kFlatten{{.onFunction = flattenAddresses, .endsSweep = true},
    {.name = "flatten-addresses", .summary = "Turns field and element addresses into byte offsets.",
     .isRequired = true}};
constexpr IrPass kGlobalDce{{.onProgram = removeDeadGlobals},
    {"global-dce", "Removes the functions and variables that nothing refers to."}};
constexpr IrPass kGlobalOpt{{.onProgram = optimizeGlobals},
    {"global-opt", "Simplifies static variables that are never written, or never read."}};
constexpr IrPass kSimplifyCfg{{simplifyCfg},
    {"simplify-cfg", "Merges and bypasses basic blocks, and removes branches that go one way."}};
constexpr IrPass kSroa{{replaceAggregates},
    {"sroa", "Scalar replacement of aggregates: cuts local structs and arrays into scalars."}};
constexpr IrPass kCombine{{combine},
    {"combine", "Folds constants and applies named peephole rules."}};
constexpr IrPass kGvn{{numberValues},
    {"gvn", "Global value numbering: removes repeated computations, and forwards stores to loads."}};
constexpr IrPass kSccp{{propagateConstantsAndRanges},
    {"sccp", "Sparse conditional propagation of constants, known bits and ranges."}};
constexpr IrPass kJumpThreading{{threadJumps},
    {"jump-threading", "Copies a small block for the predecessors that decide its branch."}};
constexpr IrPass kIfConvert{{convertIfs},
    {"if-convert", "Turns cheap branches into selects."}};
constexpr IrPass kDce{{eliminateDeadCode},
    {"dce", "Dead code elimination: removes values that are never needed."}};
constexpr IrPass kUnroll{{unrollLoops},
    {"unroll", "Unrolls a loop with a small, known trip count in full.", O2}};

constexpr IrPass kPipeline[] = {
    // While the layout of structs is still open.
    {{.onProgram = widenOddIntegers}, required("widen-integers", "Widens integers of odd sizes.")},
    kGlobalDce,
    interprocedural({{inlineRequired}, {"always-inline", "Inlines the calls that the source demands.", O0}}),
    kSimplifyCfg,
    {{keepLocalsForSetJump}, {.name = "setjmp-locals", .summary = "Keeps in memory the variables that must survive a `longjmp`.", .isRequired = true}},
    {{promoteLocals}, {"mem2reg", "Turns local variables into SSA values, with phis where paths meet."}},
    {{boundSubobjects}, {.name = "subobject-sizes", .summary = "Bounds `__builtin_object_size` by the member pointed into.", .isRequired = true}},
    {{.onProgram = removeInlinedWrappers}, {"always-inline", "Removes the functions that were only for inlining.", O0, O0}},
    {{.onProgram = optimizeDataLayout, .needsWholeProgram = true},
     {"data-layout", "Changes the layout of structs. The Structs pane shows how.", O2}},
    {{.onProgram = inferNoReturn}, {"infer-effects", "Finds the functions that never return."}},
    {{.onProgram = specializeFunctions}, {"specialize", "Clones a function for the calls that pass it the same constants.", O3}},
    {kGlobalDce.run, {kGlobalDce.info.name, kGlobalDce.info.summary, O3}},
    kGlobalOpt, kFlatten,

    // Bottom-up: make each function as small as it will get, so that its callers can judge it.
    {{simplifyLibraryCalls}, {"library-calls", "Turns calls of well-known functions into instructions."}},
    interprocedural({{inlineCalls}, {"inline", "Puts a callee's body in place of the call, where that is profitable."}}),
    {{splitAggregateValues}, {"split-aggregates", "Cuts struct values into their fields."}},
    kSroa, kCombine,
    {{answerSettledQueries}, {"constant-queries", "Answers `__builtin_constant_p` and its kin, where no caller could change the answer."}},
    kSimplifyCfg,
    {{eliminateTailRecursion}, {"tail-recursion", "Turns a function's tail calls of itself into a loop."}},
    kJumpThreading, kSimplifyCfg, kGvn, kIfConvert, kCombine,
    interprocedural({{inferEffects}, {"infer-effects", "Finds out whether the function reads or writes memory."}}),
    kGlobalDce,
    {{.onProgram = optimizeArguments}, {"arguments", "Removes constant and unused parameters."}},
    kGlobalOpt,

    // Once, on the functions that are left.
    {{answerAllQueries}, required("last-queries", "Answers the rest of `__builtin_constant_p` and its kin.")},
    cleanUp(kSimplifyCfg), cleanUp(kSroa), cleanUp(kCombine),
    forSpeed({{inlineRecursively}, {"unfold-recursion", "Inlines a small function into itself, a few levels deep.", O2}}),
    kSccp, kSimplifyCfg,
    {{mergeLoopExits}, {"merge-exits", "Makes one test of a loop's two bounds.", O2}},
    {{rotateLoops}, {"loop-rotate", "Moves a loop's test to the bottom."}},
    kCombine, kSccp, kSimplifyCfg,
    {{removeWrapAroundVariables}, {"wrap-around", "Removes a variable that only trails a loop's counter by one step."}},
    kUnroll,
    forSpeed({{interchangeLoops}, {"vectorize", "Interchanges two loops, so that the inner one can be vectorized.", O2}}),
    kSroa,
    {{hoistInvariants}, {"licm", "Loop-invariant code motion: hoists what does not change in a loop."}},
    forSpeed({{unswitchLoops}, {"unswitch", "Loop unswitching: makes a loop for each outcome of an invariant test.", O3}}),
    kGvn,
    {{eliminateDeadStores}, {"dse", "Dead store elimination: removes stores that are never read."}},
    kSimplifyCfg, kJumpThreading,
    {{removeDeadBits},
     {.name = "bdce", .summary = "Simplifies what matters only to bits that nobody demands.",
      .part = kRangeShifts}},
    kDce, kSimplifyCfg,
    {{recognizeIdioms}, {"loop-idiom", "Turns a loop that only fills or copies into a library call.", O2}},
    {{deleteLoops}, {"loop-delete", "Replaces a loop that only counts by a formula."}},
    {{makeLookupTables}, {"lookup-tables", "Turns a switch that only chooses constants into a load."}},
    kIfConvert, kCombine,

    // Last, since they hide from the other passes what a loop does.
    forSpeed({{unrollAndJam}, {"vectorize", "Unroll-and-jam: does several iterations of an outer loop at once.", O2}}),
    {{vectorizeLoops}, {"vectorize", "Does several iterations of a loop at once.", O2}},
    cleanUp(kCombine), cleanUp(kSimplifyCfg), cleanUp(kCombine), cleanUp(kDce), cleanUp(kUnroll),
    {{vectorizeSlp}, {"vectorize", "Makes one vector store of several adjacent ones.", O2}},
    {{mergeBytes}, {"merge-bytes", "Loads or stores at once the bytes that make up a word.", O2}},
    forSpeed({{carryAcrossIterations}, {"carry-stores", "Keeps in a register what one iteration stores or loads, and the next loads.", O2}}),
    forSpeed({{realignLoads}, {"realign-loads", "Lets a loop's misaligned vector loads share their aligned blocks."}}),
    cleanUp(kDce),
    forSpeed({{unrollPartially}, {"unroll", "Repeats a small loop's body, so that iterations share one test.", O2}}),
    {{reduceLoopStrength}, {"loop-reduce", "Strength reduction: steps pointers, and counts down to zero.", O2}},
    forSpeed({{threadStateMachines}, {"thread-states", "Sends each state of a state machine straight to the next.", O2}}),
    cleanUp(kDce), cleanUp(kCombine), cleanUp(kSimplifyCfg), cleanUp(kGvn),
    {{sinkInstructions}, {"sink", "Moves an instruction into the branch that uses it."}},
    kSimplifyCfg,
    {{markTailCalls}, {"tail-calls", "Marks the calls that can be jumps.", O2}},
    kGlobalDce,
};

constexpr IrPass kLowering[] = {
    {kFlatten.run, {kFlatten.info.name, kFlatten.info.summary, O0, O0, true}},
    {{expandAtomics}, required("atomic-expand", "Turns atomic operations into fences and loops that the target has.")},
    {{protectStack}, required("stack-protector", "Puts a canary between the buffers and the return address.")},
    {{probeAllocas}, required("probe-allocas", "Touches each page of a variable-length array.")},
    {{hoistThreadLocals}, {"hoist-thread-locals", "Computes the address of a thread-local variable once."}},
    {{colorStackSlots}, required("stack-coloring", "Gives variables with disjoint lifetimes one stack slot.", "stack-coloring")},
};
// clang-format on

static_assert(runsBefore(kPipeline, "mem2reg", "data-layout"), "pointers must be SSA values");
static_assert(runsBefore(kPipeline, "data-layout", "flatten-addresses"), "that fixes the layout");
static_assert(runsBefore(kPipeline, "flatten-addresses", "sroa"), "it reads byte offsets");
static_assert(runsBefore(kPipeline, "loop-rotate", "unroll"), "trip counts need a rotated loop");
static_assert(runsBefore(kPipeline, "licm", "loop-reduce"), "strides must be loop-invariant");

// Whether the function's own attributes leave the pass on.
bool isWantedBy(const Global& function, const PassInfo& pass) {
  return pass.from <= (function.has(kOptNone) ? O0 : function.highestLevel) &&
         std::ranges::count(function.disabledPasses, pass.name) == 0;
}

void runOnFunction(Unit& unit, std::span<const IrPass> passes, PassRunner& runner) {
  Function& function = unit.function;
  IrSubject subject(unit);
  if (unit.program.options.optimizes()) removeUnreachableBlocks(function);
  for (const IrPass& pass : passes) {
    if (!pass.info.isRequired && !isWantedBy(unit.module[unit.id], pass.info)) continue;
    if (pass.run.onlyCleansUp && !unit.needsCleanUp) continue;
    if (pass.run.growsCode && unit.favorsSize()) continue;
    unit.program.pass = pass.info.name;
    runner.run(pass.info, subject, [&] {
      const uint32_t version = function.graphVersion();
      const bool changed = pass.run.onFunction(unit);
      if (function.graphVersion() != version) removeUnreachableBlocks(function);
      return changed;
    });
  }
}

void runOnFunctions(Program& program, std::span<const IrPass> passes, PassRunner& runner) {
  const auto any = [&](auto test) { return std::ranges::any_of(passes, test, &IrPass::run); };
  if (any([](const Run& run) { return run.onFunction == inlineCalls; }))
    program.references = countReferences(program.module);
  const auto work = [&](Unit& unit, PassRunner& own) { runOnFunction(unit, passes, own); };
  const std::vector<GlobalId> functions = calleesFirst(program.module);
  std::vector<std::optional<std::string>> done(functions.size());
  // A short sweep is over before threads would pay.
  program.isolatesFunctions =
      passes.size() >= kFewestPassesForThreads && !any(std::mem_fn(&Run::involvesOthers));
  // Debug information is one table for all functions.
  if (program.isolatesFunctions && program.options.jobs > 1 && !runner.needsOneThread() &&
      !program.module.debug)
    done = tryOnThreads(program, functions, work);
  for (size_t i = 0; i < functions.size(); ++i) {
    if (!done[i]) {
      Unit unit(program, functions[i]);
      work(unit, runner);
    } else if (!done[i]->empty()) {
      program.diagnostics.relay(*done[i]);
    }
  }
}

void runAll(Program program, std::span<const IrPass> passes, PassRunner& runner) {
  while (!passes.empty()) {
    const IrPass& first = passes.front();
    auto end = passes.begin() + 1;
    if (first.run.onProgram) {
      IrSubject subject(program);
      program.pass = first.info.name;
      runner.run(first.info, subject, [&] { return first.run.onProgram(program); });
    } else {
      while (end != passes.end() && end->run.onFunction && !end[-1].run.endsSweep) ++end;
      runOnFunctions(program, {passes.begin(), end}, runner);
    }
    passes = {end, passes.end()};
  }
}

std::vector<IrPass> enabledOf(std::span<const IrPass> table, const Options& options) {
  std::vector<IrPass> enabled;
  for (const IrPass& pass : table) {
    if (pass.info.isEnabledBy(options) &&
        (options.wholeProgram || !pass.run.needsWholeProgram || options.wantsDump(kStructAdvice)))
      enabled.push_back(pass);
  }
  return enabled;
}

std::vector<IrPass> allPasses() {
  std::vector<IrPass> passes(std::begin(kPipeline), std::end(kPipeline));
  passes.insert(passes.end(), std::begin(kLowering), std::end(kLowering));
  return passes;
}

void printStart(const Module& module, const Options& options, const Diagnostics& diagnostics) {
  if (options.printChanged)
    options.print("*** IR Dump At Start ***\n" + printModule(module, diagnostics.files()));
}

}  // namespace

void optimize(Module& module, PassRunner& runner, Diagnostics& diagnostics) {
  const Options& options = runner.options();
  printStart(module, options, diagnostics);
  runAll({module, options, diagnostics}, enabledOf(kPipeline, options), runner);
}

void runPasses(Module& module, std::span<const std::string> names, PassRunner& runner,
               Diagnostics& diagnostics) {
  const std::vector<IrPass> known = allPasses();
  std::vector<IrPass> chosen;
  for (const std::string& name : names) {
    // One name may stand for several passes. Each of those runs once.
    const size_t first = chosen.size();
    for (const IrPass& pass : known) {
      const auto isSame = [&](const IrPass& p) { return p.run.onFunction == pass.run.onFunction; };
      if (pass.info.name == name && std::none_of(chosen.begin() + first, chosen.end(), isSame))
        chosen.push_back(pass);
    }
  }
  Options optimizing = runner.options();
  optimizing.level = std::max(optimizing.level, O2);
  printStart(module, optimizing, diagnostics);
  runAll({module, optimizing, diagnostics}, chosen, runner);
}

void lowerForCodegen(Module& module, PassRunner& runner, Diagnostics& diagnostics) {
  Options lowering = runner.options();
  lowering.level = O1;  // So that unreachable blocks go.
  lowering.knowsLibrary = false;
  runAll({module, lowering, diagnostics}, enabledOf(kLowering, runner.options()), runner);
}

std::vector<PassInfo> optimizerPasses() {
  std::vector<PassInfo> rows;
  for (const IrPass& pass : allPasses()) rows.push_back(pass.info);
  return rows;
}

}  // namespace dagcc::ir
