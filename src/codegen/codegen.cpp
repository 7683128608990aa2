// Compiles a module's functions, on several threads if asked, and prints them in their order.
#include "codegen/codegen.h"

#include <atomic>

#include "codegen/forbidden_calls.h"
#include "codegen/function_compiler.h"
#include "codegen/subjects.h"
#include "dag/observer.h"
#include "support/threads.h"

namespace dagcc::codegen {
namespace {

struct Job {
  ir::GlobalId id;
  std::optional<machine::Function> result;
  std::string messages;
  std::exception_ptr failure;
};

// From here on a function reads the module and writes only to itself, so any thread can take it.
// Its dumps and remarks are buffered in its job, so that they come out in the order of the source.
void compileInParallel(std::vector<Job>& jobs, ir::Module& module, const dag::Target& target,
                       const ir::Options& shared, const Diagnostics& destination) {
  std::atomic<size_t> next = 0;
  runOnThreads(std::min<size_t>(shared.jobs, jobs.size()), [&] {
    Job* job = nullptr;
    ir::Options options = shared;
    options.print = [&](std::string_view text) { job->messages += text; };
    Diagnostics diagnostics = destination.divertedTo(options.print);
    ir::PassRunner runner(options);
    FunctionCompiler compiler(module, target, runner, diagnostics);
    for (size_t i = next++; i < jobs.size(); i = next++) {
      job = &jobs[i];
      try {
        job->result.emplace(compiler.compile(job->id));
      } catch (...) {
        job->failure = std::current_exception();
        return;
      }
    }
  });
}

}  // namespace

void prepareFunctions(ir::Module& module, const dag::Target& target, ir::PassRunner& runner,
                      Diagnostics& diagnostics) {
  FunctionCompiler compiler(module, target, runner, diagnostics);
  for (const ir::GlobalId id : module.globals()) {
    if (module[id].body) compiler.prepare(id);
  }
}

std::string generateAssembly(ir::Module& module, const dag::Target& target, ir::PassRunner& runner,
                             Diagnostics& diagnostics, CallGraph* callGraph) {
  const ir::Options& options = runner.options();
  reportForbiddenCalls(module, diagnostics);
  std::vector<Job> jobs;
  for (const ir::GlobalId id : module.globals()) {
    if (module[id].body && module[id].linkage != ir::Linkage::AvailableExternally)
      jobs.push_back({id});
  }
  if (options.jobs > 1 && !runner.needsOneThread())
    compileInParallel(jobs, module, target, options, diagnostics);

  FunctionCompiler compiler(module, target, runner, diagnostics);
  machine::AsmPrinter printer(target.machine, module,
                              options.lineInfo ? &diagnostics.files() : nullptr);
  printer.pathMaps = options.debugPathMaps;
  if (module.debug) printer.describeModule(options.optimizes());
  for (Job& job : jobs) {
    if (!job.messages.empty()) diagnostics.relay(job.messages);
    if (job.failure) std::rethrow_exception(job.failure);
    const machine::Function function =
        job.result ? std::move(*job.result) : compiler.compile(job.id);
    if (callGraph) callGraph->push_back(describeCalls(function));
    printAssembly(function, printer, dynamic_cast<dag::Observer*>(options.observer));
  }
  return printer.finish();
}

}  // namespace dagcc::codegen
