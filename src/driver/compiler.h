// Takes one input, or several that are joined, through the stages in memory.
#pragma once

#include <memory>
#include <string>

#include "codegen/call_graph.h"
#include "driver/invocation.h"
#include "driver/targets.h"
#include "ir/debug/info.h"
#include "ir/module.h"

namespace dagcc::driver {

// Whatever reports an error in the input throws InputRejected.
class Compiler {
 public:
  explicit Compiler(const Invocation& invocation);

  const SourceFile& read(const Input& input);
  // The text of `input` at `stage`, which is Assembly at the latest. If inputs are joined, any in C
  // or IR gives that of them all.
  std::string compile(const Input& input, Stage stage);
  // For the interpreter: makes one module of all the inputs, and takes it through the IR's passes.
  void linkProgram();
  void runIrPasses();
  const ir::Module& buildProgram();
  // What `dagcc opt` prints.
  std::string transform(const Input& input);

  ir::Options& options() { return options_; }

  const Invocation& invocation;
  const TargetEntry& target;
  SourceFiles files;
  Diagnostics diagnostics;
  // If the target's GCC is to link the program, its flags but for the inputs and the output.
  std::optional<std::vector<std::string>> linkFlags;
  // Of the last compilation, if they are to be saved.
  std::string preprocessed;
  codegen::CallGraph callGraph;

 private:
  // The last one is never freed: the process ends sooner without.
  struct Unit {
    explicit Unit(ir::TargetInfo info) : target(std::move(info)), module(target, names) {}
    ir::TargetInfo target;
    Names names;
    ir::Module module;
  };

  void startUnit(const TargetEntry& entry);
  std::vector<frontend::Token> preprocess(const SourceFile& file, Language language);
  std::string printPreprocessed(const SourceFile& file, Language language);
  void translate(const SourceFile& file, Language language);
  void load(const SourceFile& file, const Input& input);
  void prepareForPasses();
  void internalize(ir::Module& module);
  std::string finish(Stage stage);
  void stopOnErrors() const;

  ir::Options options_;
  std::unique_ptr<Unit> unit_;
  std::unique_ptr<ir::debug::Info> debugInfo_;
  unsigned earlierErrors_ = 0;  // In other inputs.
};

}  // namespace dagcc::driver
