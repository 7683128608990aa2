// What a target supplies for the features that need no selection patterns: inline assembly, and the
// intrinsics that are one instruction each. Whatever it leaves out is refused by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dag/value_type.h"
#include "ir/intrinsic.h"
#include "machine/ir/instr.h"

namespace dagcc::dag {

// One machine instruction, complete but for the registers of its inputs.
struct InstructionSite {
  struct Slot {
    // A use without a register takes the node's next input. So does one with a physical register.
    machine::Operand operand;
    machine::ClassId cls = machine::kAnyClass;
    machine::Reg result;  // For a def in a physical register: where to copy it to.
  };
  machine::Opcode opcode = 0;
  std::vector<Slot> slots;
  // It overwrites these before it has read its inputs, so no operand may be in one.
  std::vector<machine::Reg> earlyClobbers;
};

// The instruction for a relaxed atomic operation. It is a whole load-linked, store-conditional
// loop, since a spill inside one would make it fail for ever. Its first defs give the old value.
// Its inputs are the address and the values, and then, if it takes them, the size and the Update.
struct AtomicInstr {
  ir::Intrinsic operation;
  unsigned sizes;  // In bytes, or-ed together.
  machine::Opcode opcode;
  bool isExchange = false;
};

// The registers that an `asm` constraint allows for a value of some type.
struct AsmRegisters {
  VT partType;
  machine::ClassId cls;
  // If not every register of the class will do: those that may hold the first part.
  std::vector<machine::Reg> choices;
};

// An operand of an `asm`, once it has its place.
struct AsmPlace {
  enum Kind : uint8_t { Register, Memory, Number, Symbol };
  Kind kind = Register;
  unsigned position = 0;  // Of its first part, among the machine operands.
  unsigned parts = 0;
  machine::ClassId cls = machine::kAnyClass;
  int64_t number = 0;
};

// An `asmOperandText` for an assembler that writes a number bare and an address as `0(reg)`. It
// knows the modifiers that GCC has on every target: `a`, `c` and `n`.
std::string genericAsmOperandText(char modifier, const AsmPlace& place);

struct SpecialInstrs {
  std::optional<AsmRegisters> (*asmRegisters)(char letter, VT type) = nullptr;
  // How `%0`, or `%H0` with its modifier, is written in the notation of InstrDesc. Empty if the
  // modifier does not suit the operand.
  std::string (*asmOperandText)(char modifier, const AsmPlace& place) = nullptr;

  std::span<const AtomicInstr> atomics;
  std::optional<machine::Opcode> fence;
  // Each but the first takes a thread-local variable, and gives: its offset from the thread
  // pointer, the same from the global offset table, its address, that of its module's block, and
  // its offset in that block. Without the last two, `generalDynamic` serves.
  std::optional<machine::Opcode> threadPointer, localExec, initialExec, generalDynamic,
      localDynamic, offsetInModule;
  bool addsThreadPointer = false;  // If so, `localExec` and `initialExec` give the address.
  // These take an address.
  std::optional<machine::Opcode> prefetch, setJump, longJump;
  machine::Reg returnAddress;  // On entry.
};

}  // namespace dagcc::dag
