// Takes one function after another through the back end's passes, from IR to finished machine code.
#pragma once

#include "codegen/pipeline.h"
#include "dag/unit.h"
#include "ir/pipeline/runner.h"
#include "machine/emit/section_anchors.h"

namespace dagcc::codegen {

class FunctionCompiler {
 public:
  FunctionCompiler(ir::Module& module, const dag::Target& target, ir::PassRunner& runner,
                   Diagnostics& diagnostics);

  // Consumes the function's body.
  machine::Function compile(ir::GlobalId id);
  // Runs only the passes that are on IR.
  void prepare(ir::GlobalId id);

 private:
  bool isOn(std::string_view optimization) const;
  void prepare(ir::Unit& unit);
  void selectInstructions(ir::Unit& unit, machine::Function& function);
  void runMachinePasses(machine::Function& function);

  ir::PassRunner& runner_;
  const Pipeline pipeline_;
  ir::Program program_;
  dag::BlockUnit blockUnit_;  // Kept for its storage.
  machine::AnchorOffsets anchorOffsets_;
};

}  // namespace dagcc::codegen
