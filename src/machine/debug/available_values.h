// Which values are in which registers and spill slots, before each instruction of finished code. It
// is a forward dataflow analysis, like available expressions: a fact holds where it holds on every
// path. So a value is still found after its last use, until its place is overwritten.
#pragma once

#include "machine/debug/notes.h"

namespace dagcc::machine {

class AvailableValues {
 public:
  explicit AvailableValues(const Function& function);

  // To walk a block: enter it, and then for each instruction arrive, ask, and pass.
  void enter(BlockId block) { facts_ = atStart_[block].value_or(Facts()); }
  void arriveAt(const Instr& instr);
  void pass(const Instr& instr);
  // Prefers a place that `instr` leaves alone.
  Place find(Reg name, const Instr& instr) const;

 private:
  void add(std::span<const Fact> facts);

  const Function& function_;
  IdVector<BlockId, std::optional<Facts>> atStart_;
  Facts facts_;
};

}  // namespace dagcc::machine
