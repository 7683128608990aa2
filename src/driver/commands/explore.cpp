#include "driver/commands/explore.h"

#include "driver/system/output.h"
#include "driver/system/process.h"
#include "support/file.h"
#include "tools/explore/graphviz.h"
#include "tools/explore/page.h"
#include "tools/explore/recorder.h"

namespace dagcc::driver {
namespace {

std::optional<std::string> runDot(const std::string& graphs, Diagnostics& diagnostics) {
  TemporaryDirectory scratch;
  const std::string input = scratch.add("graphs.dot");
  const std::string output = scratch.add("graphs.txt");
  writeOutput(input, graphs, diagnostics);
  const int status = runProcess({"dot", "-q", "-Tplain-ext", input}, output);
  if (status == 128 + SIGINT || status == 128 + SIGTERM) diagnostics.fatal({}, "interrupted");
  return status == 0 ? readFile(output, SourceFiles::kMostBytes) : std::nullopt;
}

explore::Record watchCompilation(Compiler& compiler) {
  explore::Recorder recorder(compiler.files, compiler.diagnostics, compiler.options());
  return recorder.finish(compiler.compile(compiler.invocation.inputs[0], Stage::Assembly));
}

void addLineCounts(Compiler& compiler, explore::Record& record) {
  for (explore::File& shown : record.files) {
    const auto file = std::ranges::find(compiler.files.all(), shown.path, &SourceFile::path);
    if (file == compiler.files.all().end()) continue;
    const ir::profile::LineCounts* counts = lineCountsOf(compiler.profile(), *file);
    for (const auto& [line, count] : counts ? *counts : ir::profile::LineCounts())
      shown.counts.emplace_back(line - 1, count);
  }
}

}  // namespace

std::string makeExplorerPage(Compiler& compiler) {
  explore::Record record = watchCompilation(compiler);
  if (!compiler.invocation.profileToUse.empty()) addLineCounts(compiler, record);
  record.title = compiler.invocation.inputs[0].path;
  record.command = compiler.invocation.commandLine;
  explore::layOutGraphs(
      record, [&](const std::string& graphs) { return runDot(graphs, compiler.diagnostics); });
  if (!record.hasGraphviz) {
    compiler.diagnostics.warning(
        {},
        "cannot run Graphviz's dot, so the page shows graphs as text; install Debian's graphviz");
  }
  return explore::makePage(record);
}

}  // namespace dagcc::driver
