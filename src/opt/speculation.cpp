#include "opt/speculation.h"

#include <atomic>

#include "support/threads.h"

namespace dagcc::ir {
namespace {

void setFrozen(Module& module, bool isFrozen) {
  module.setFrozen(isFrozen);
  module.types.setFrozen(isFrozen);
  module.names.setFrozen(isFrozen);
}

}  // namespace

std::vector<std::optional<std::string>> tryOnThreads(
    const Program& program, std::span<const GlobalId> functions,
    const std::function<void(Unit&, PassRunner&)>& work) {
  std::vector<std::optional<std::string>> results(functions.size());
  std::atomic<size_t> next = 0;
  setFrozen(program.module, true);
  runOnThreads(std::min<size_t>(program.options.jobs, functions.size()), [&] {
    std::string messages;
    Options options = program.options;
    options.print = [&](std::string_view text) { messages += text; };
    Diagnostics diagnostics = program.diagnostics.divertedTo(options.print);
    PassRunner runner(options);
    Program own(program, options, diagnostics);
    for (size_t i = next++; i < functions.size(); i = next++) {
      Unit unit(own, functions[i]);
      Function original = unit.function;
      const unsigned errors = diagnostics.errorCount();
      messages.clear();
      try {
        work(unit, runner);
        if (diagnostics.errorCount() == errors) results[i] = messages;
      } catch (...) {
        // Any other fault will recur on the caller's thread, and be reported from there.
        results[i].reset();
      }
      if (!results[i]) unit.function = std::move(original);
    }
  });
  setFrozen(program.module, false);
  return results;
}

}  // namespace dagcc::ir
