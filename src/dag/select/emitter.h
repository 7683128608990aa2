// Turns the scheduled tiles of one basic block into machine instructions over virtual registers,
// as LLVM's InstrEmitter does.
#pragma once

#include "dag/select/select.h"

namespace dagcc::dag {

class BlockEmitter {
 public:
  BlockEmitter(const Dag& dag, const Selection& selection, machine::BlockId block);
  void run();

 private:
  using Reg = machine::Reg;
  using Operands = SmallVector<machine::Operand, 8>;

  // emit.cpp: the walk over the schedule, and the register of each value.
  SourceLoc tagged(const Tile& tile, SourceLoc loc) const;
  static bool isAlias(const Tile& tile);
  bool reads(const Tile& user, const Tile& source) const;
  bool leavesFlagsAlone(const Tile& tile) const;
  size_t earliestPlaceForFlags(const Tile& branch) const;
  Reg payloadRegister(Value node) const { return {static_cast<uint32_t>(dag_[node].payload)}; }
  Reg& registerOf(Value value) {
    return registers_[selection_.indexOf[value.node()]][value.result()];
  }
  Reg define(Value value);
  Reg read(Value value);
  void emitConstant(const Tile& tile, Reg into);
  void copyInto(Reg reg, Value value);
  void prepareInputs(const Tile& tile);

  // emit_pattern.cpp: the nodes that a pattern covers.
  machine::Operand symbolOf(const Step& step, const Match& match);
  machine::Operand operandOf(const Step& step, const Match& match);
  Reg constrain(Reg reg, machine::ClassId cls);
  Reg emitInstruction(const Tile& tile, const Step& step, std::span<const machine::Operand> inputs,
                      std::span<const Reg> results);
  unsigned resultCountOf(const machine::InstrDesc& desc) const;
  void emitPattern(const Tile& tile, Reg into);

  // emit_built_in.cpp: those that need no pattern.
  void emitCall(const Tile& tile);
  void emitAsm(const Tile& tile);
  void emitSite(const Tile& tile);
  void emitBuiltIn(const Tile& tile);

  // debug_values.cpp
  void describeValues();
  std::vector<bool> findEarlyTiles() const;

  const Dag& dag_;
  const Selection& selection_;
  machine::Function& fn_;
  machine::Block& block_;
  machine::Emitter emit_;
  std::vector<std::array<Reg, std::tuple_size_v<ResultTypes>>> registers_;  // By tile and result.
  Values constantsMade_;
  Value currentFlags_;
};

}  // namespace dagcc::dag
