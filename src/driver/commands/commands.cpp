#include "driver/commands/commands.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

#include "driver/commands/check.h"
#include "driver/commands/dependencies.h"
#include "driver/commands/explore.h"
#include "driver/commands/queries.h"
#include "driver/options/settle.h"
#include "driver/system/output.h"
#include "driver/system/process.h"
#include "run/sunway/simulator.h"
#include "support/file.h"

namespace dagcc::driver {
namespace {

using Words = std::vector<std::string>;

std::string stemOf(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, path.rfind('.')));
}

int runTool(Compiler& compiler, const Tool& tool, Words words, int* signal = nullptr) {
  words.emplace(words.begin(), tool.program);
  if (compiler.invocation.verbose)
    writeAll(STDERR_FILENO, fmt::format("{}\n", fmt::join(words, " ")));
  const int status = runProcess(words, "", signal);
  if (status == kCannotStart)
    compiler.diagnostics.fatal({}, "cannot run {}; {}", tool.program, tool.howToGet);
  return status;
}

// Runs the target's GCC on the compiled listings, as temporary files, and on the other inputs
// unchanged.
void runGcc(Compiler& compiler, std::span<const Input> inputs, const Words& listings,
            const Words& flags, TemporaryDirectory& scratch) {
  const Invocation& invocation = compiler.invocation;
  Words words(compiler.target.machineFlags.begin(), compiler.target.machineFlags.end());
  std::erase_if(words, [](const std::string& flag) { return flag.starts_with("-march="); });
  words.insert(words.end(), invocation.assemblerFlags.begin(), invocation.assemblerFlags.end());
  if (invocation.verbose) words.emplace_back("-v");       // CMake reads the linker's command line.
  if (std::ranges::any_of(inputs, &Input::isAssembly)) {  // For `.include` and `.incbin`.
    for (const std::string& directory : invocation.preprocess.userDirectories)
      words.push_back("-I" + directory);
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = inputs[i];
    if (input.language == Language::Linker ||
        (input.language == Language::Assembly && input.path.ends_with(".s"))) {
      std::ranges::move(input.words(), std::back_inserter(words));
    } else {
      words.push_back(scratch.add(stemOf(input.path) + ".s"));
      writeOutput(words.back(), listings[i], compiler.diagnostics);
    }
  }
  words.insert(words.end(), flags.begin(), flags.end());
  if (const int status = runTool(compiler, compiler.target.gcc, words); status != 0)
    compiler.diagnostics.fatal({}, "{} ended with status {}", compiler.target.gcc.program, status);
}

// As GCC names them: `-c -o out/a.o` gives out/a.su, and `b.c -o out/a` gives out/a-b.su.
std::string byProductStem(const Input& input, const Invocation& invocation) {
  const std::string& output = invocation.output;
  const bool hasOutput = !output.empty() && output != "-" && !output.starts_with("/dev/");
  const std::string directory = hasOutput && !invocation.byProducts.inWorkingDirectory
                                    ? output.substr(0, output.rfind('/') + 1)
                                    : "";
  if (invocation.stage != Stage::Program)
    return directory + stemOf(hasOutput ? output : input.path);
  return fmt::format("{}{}-{}", directory, hasOutput ? stemOf(output) : "a", stemOf(input.path));
}

// Also writes the files that flags ask for beside the output.
std::string compileWithByProducts(Compiler& compiler, const Input& input, Stage stage) {
  const Invocation& invocation = compiler.invocation;
  const ByProductOptions& wanted = invocation.byProducts;
  compiler.callGraph.clear();
  std::string text = compiler.compile(input, stage);
  if (stage != Stage::Assembly || input.language == Language::Assembly) return text;
  const auto save = [&](std::string_view ending, std::string_view bytes) {
    const std::string path = byProductStem(input, invocation).append(ending);
    checkOutput(path, compiler);
    writeOutput(path, bytes, compiler.diagnostics);
  };
  if (wanted.temporaries && input.language == Language::C) save(".i", compiler.preprocessed);
  if (wanted.temporaries && invocation.stage > Stage::Assembly) save(".s", text);
  if (!input.isSource()) return text;
  if (wanted.stackUsage) save(".su", codegen::printStackUsage(compiler.callGraph, compiler.files));
  if (wanted.callGraph)
    save(".ci", codegen::printCallGraph(compiler.callGraph, input.path,
                                        wanted.callGraphHasStackUsage, compiler.files));
  return text;
}

// Continues after an input with errors, so that one run reports them all.
template <class Body>
void forEachInput(Compiler& compiler, Body body) {
  bool hasFailed = false;
  for (const Input& input : separateInputs(compiler.invocation)) {
    try {
      body(input);
    } catch (const InputRejected&) {
      hasFailed = true;
    }
  }
  if (hasFailed) throw InputRejected{};
}

// One listing for each input; empty for a linker input.
Words listingsOfAll(Compiler& compiler) {
  Words listings;
  forEachInput(compiler, [&](const Input& input) {
    const bool isForLinker = input.language == Language::Linker;
    listings.push_back(isForLinker ? "" : compileWithByProducts(compiler, input, Stage::Assembly));
  });
  return listings;
}

// Makes one output file in two steps. The output is checked again after `prepare`, because only
// then are all the headers known that it must not overwrite.
template <class Prepare, class Write>
void makeOutput(Compiler& compiler, const std::string& path, Prepare prepare, Write write) {
  checkOutput(path, compiler);
  const auto prepared = prepare();
  checkOutput(path, compiler);
  write(prepared);
}

// GCC and the linker delete their output when they fail, so they write to a temporary file.
void makeWithGcc(Compiler& compiler, std::span<const Input> inputs, const Words& listings,
                 Words flags, const std::string& path) {
  TemporaryDirectory scratch;
  PendingFile output(path);
  flags.insert(flags.end(), {"-o", output.path()});
  runGcc(compiler, inputs, listings, flags, scratch);
  if (output.isUnwritten()) return;  // As after -Wl,--version.
  if (!output.commit())
    compiler.diagnostics.fatal({}, "cannot write '{}': {}", path, std::strerror(errno));
}

template <class Prepare>
void makeText(Compiler& compiler, const std::string& path, Prepare prepare) {
  makeOutput(compiler, path, prepare,
             [&](const std::string& text) { writeOutput(path, text, compiler.diagnostics); });
}

std::string outputPathFor(const Input& input, const Invocation& invocation) {
  const Stage stage = invocation.stage;
  if (stage == Stage::Checked) return "-";
  if (!invocation.output.empty()) return invocation.output;
  if (stage == Stage::Object) return (input.path == "-" ? "stdin" : stemOf(input.path)) + ".o";
  if (stage == Stage::Preprocessed || input.path == "-") return "-";
  if (invocation.command == Command::Explore) return stemOf(input.path) + ".html";
  return stemOf(input.path) + (stage == Stage::Ir ? ".ll" : ".s");
}

// For -MD. As in GCC, the rule's target is the -o file only if that is compiled output, not
// preprocessed text.
void writeDependencies(Compiler& compiler, const Input& input, size_t firstFile) {
  const Invocation& invocation = compiler.invocation;
  const DependencyOptions& options = invocation.dependencies;
  if (options.mode == DependencyOptions::Mode::None) return;
  const std::string& output = invocation.output;
  const bool hasOutput = !output.empty() && output != "-";
  const bool hasProduct = hasOutput && invocation.stage > Stage::Preprocessed;
  std::string path = options.path;
  if (path.empty() && options.mode == DependencyOptions::Mode::InsteadOfOutput)
    path = hasOutput ? output : "-";
  if (path.empty())
    path = output.substr(0, output.rfind('/') + 1) + stemOf(hasOutput ? output : input.path) + ".d";
  makeText(compiler, path, [&] {
    return dependencyRule(hasProduct ? output : stemOf(input.path) + ".o", compiler.files,
                          firstFile, options);
  });
}

void compileOne(Compiler& compiler, const Input& input) {
  const Stage stage = compiler.invocation.stage;
  const std::string path = outputPathFor(input, compiler.invocation);
  const size_t firstFile = compiler.files.all().size();
  const auto compile = [&] {
    std::string text = compileWithByProducts(compiler, input, std::min(stage, Stage::Assembly));
    writeDependencies(compiler, input, firstFile);
    return text;
  };
  if (compiler.invocation.dependencies.mode == DependencyOptions::Mode::InsteadOfOutput) {
    compile();
  } else if (stage != Stage::Object) {
    makeText(compiler, path, compile);
  } else {
    makeOutput(compiler, path, compile, [&](const std::string& listing) {
      makeWithGcc(compiler, {&input, 1}, {listing}, {"-c"}, path);
    });
  }
}

void link(Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  const std::string path = invocation.output.empty() ? "a.out" : invocation.output;
  Words flags;
  if (!invocation.linksPositionIndependent) flags.emplace_back("-no-pie");
  // A cross toolchain's own directory has no usr/lib and is not a sysroot. Its linker finds it
  // without help.
  if (access((invocation.sysroot + "/usr/lib").c_str(), F_OK) == 0 && !invocation.sysroot.empty())
    flags.push_back("--sysroot=" + invocation.sysroot);
  compiler.linkFlags = flags;
  makeOutput(
      compiler, path, [&] { return listingsOfAll(compiler); },
      [&](const Words& listings) {
        const auto source = std::ranges::find_if(invocation.inputs, &Input::isSource);
        if (source != invocation.inputs.end()) writeDependencies(compiler, *source, 0);
        makeWithGcc(compiler, separateInputs(invocation), listings, flags, path);
      });
}

int emulate(Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  compiler.linkFlags = {"-static", "-lm", "-latomic"};
  const Words listings = listingsOfAll(compiler);
  TemporaryDirectory scratch;
  Words words = {scratch.add("a.out")};
  runGcc(compiler, separateInputs(invocation), listings,
         {"-static", "-lm", "-latomic", "-o", words[0]}, scratch);
  int signal = 0;
  const rlimit noCoreFiles{};
  setrlimit(RLIMIT_CORE, &noCoreFiles);
  words.insert(words.end(), invocation.programArguments.begin(), invocation.programArguments.end());
  const int status = runTool(compiler, compiler.target.emulator, words, &signal);
  explainCrash(signal, compiler.diagnostics);
  return status;
}

int simulate(Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  const std::string& report = invocation.statistics;
  std::vector<const SourceFile*> listings;
  forEachInput(compiler, [&](const Input& input) {
    if (input.language == Language::Assembly) {
      listings.push_back(&compiler.read(input));
    } else if (input.language != Language::Linker) {
      std::string listing = compiler.compile(input, Stage::Assembly);
      listings.push_back(&compiler.files.add(stemOf(input.path) + ".s", std::move(listing)));
    } else if (!isBuiltInLibrary(input)) {
      usageError("the simulator links only C, IR and assembly, not '{}'", input.path);
    }
  });

  sim::RunOptions options{.statistics = !report.empty()};
  options.arguments.insert(options.arguments.end(), invocation.programArguments.begin(),
                           invocation.programArguments.end());
  checkOutput(report, compiler);
  const sim::RunResult result = sim::run(listings, options, compiler.diagnostics);
  if (report == "-") {
    writeAll(STDERR_FILENO, sim::formatAsText(result.statistics));
  } else if (!report.empty()) {
    makeText(compiler, report, [&] { return sim::formatAsJson(result.statistics); });
  }
  return result.exitStatus;
}

}  // namespace

int execute(Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  if (invocation.verbose) writeAll(STDERR_FILENO, describeSetup(invocation));
  if (invocation.checks) return runChecked(compiler);
  if (invocation.checksPasses) return checkPasses(compiler);
  if (invocation.command == Command::Run)
    return compiler.target.emulator.program.empty() ? simulate(compiler) : emulate(compiler);
  if (invocation.command == Command::Opt) {
    makeText(compiler, invocation.output.empty() ? "-" : invocation.output,
             [&] { return compiler.transform(invocation.inputs[0]); });
  } else if (invocation.command == Command::Explore) {
    makeText(compiler, outputPathFor(invocation.inputs[0], invocation),
             [&] { return makeExplorerPage(compiler); });
  } else if (invocation.stage == Stage::Program) {
    link(compiler);
  } else {
    forEachInput(compiler, [&](const Input& input) { compileOne(compiler, input); });
  }
  return kSuccess;
}

}  // namespace dagcc::driver
