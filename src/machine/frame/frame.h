// Prologue and epilogue insertion: the part of building a stack frame that all targets share. From
// high addresses to low:
//
//     incoming arguments
//     register save area              <- the stack pointer on entry is just above it
//     callee-saved registers          <- frame pointer, if there is one
//     (padding, to realign)
//     locals and spill slots, the small ones lowest, where a short offset reaches them
//     outgoing arguments              <- stack pointer; base pointer, if there is one
#pragma once

#include <functional>

#include "machine/ir/function.h"

namespace dagcc::machine {

// The units that the frame may come to need, which the allocator must leave alone.
UnitSet unitsReservedForFrame(const Function& function);

struct FramePlan {
  UnitSet saved;            // The callee-saved units that the function overwrites.
  uint64_t localBytes = 0;  // Locals and outgoing arguments, a multiple of the stack's alignment.
  uint64_t realignTo = 0;   // If they need more alignment than callers give.
  bool hasFramePointer = false;
  bool hasBasePointer = false;
  bool probes = false;  // The prologue must touch each page. It then runs on entry.
};

// Gives each local its offset.
FramePlan planFrame(Function& function);

// Emits `instr`, whose operand number `position` and the next should be `base` and `offset`, when
// the instruction cannot hold that offset. The units in `busy` are needed by it or after it.
using ResolveLargeOffset = std::function<void(const Emitter& emit, Instr instr, unsigned position,
                                              Reg base, int64_t offset, const UnitSet& busy)>;

// Replaces each slot with a register and an offset, once the frame's size is set.
void resolveSlots(Function& function, const FramePlan& plan,
                  const ResolveLargeOffset& resolveLargeOffset);

// Follows a prologue or an epilogue, and attaches to its instructions the rules for finding the
// caller's frame. Each method comes after the instruction that it describes.
class FrameDescriber {
 public:
  // `depth` is the distance from the stack pointer up to the CFA.
  FrameDescriber(const Emitter& emit, FrameRule rule, int64_t depth)
      : emit_(emit), rule_(rule), depth_(depth) {}
  static FrameDescriber onEntry(const Emitter& emit) {
    return {emit, {emit.function.machine.stackPointer}, 0};
  }
  static FrameDescriber inBody(const Emitter& emit);

  int64_t depth() const { return depth_; }
  void grow(int64_t bytes);
  void setSavedCount(size_t count);
  // `base` now lies `offset` bytes below the CFA.
  void setBase(Reg base, int64_t offset);

 private:
  void attach();

  const Emitter& emit_;
  FrameRule rule_;
  int64_t depth_;
};

// The rule that holds between the prologue and the epilogues.
FrameRule bodyRuleOf(const Function& function);

// With shrink-wrapping there may be several prologues. Returns the length of the entry's, if any.
// `epilogue` emits the return or the tail call, and all that must come before it.
size_t addPrologueAndEpilogues(Function& function,
                               const std::function<void(const Emitter&)>& prologue,
                               const std::function<void(const Emitter&, Instr leave)>& epilogue);

}  // namespace dagcc::machine
