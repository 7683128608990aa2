// The back end's half of a calling convention: the instructions of a call, and the registers with a
// special part in one. Where arguments go is the classifier's to say (ir/abi_classifier.h).
#pragma once

#include <optional>
#include <vector>

#include "dag/value_type.h"
#include "ir/abi.h"
#include "machine/ir/registers.h"

namespace dagcc::dag {

// Their implicit defs are the caller-saved registers.
struct CallOpcodes {
  std::optional<machine::Opcode> direct;    // To a function whose address is settled at link time.
  std::optional<machine::Opcode> viaGot;    // To any other, by its name.
  std::optional<machine::Opcode> indirect;  // Its operand is a fixed register.
};

struct Convention {
  // The argument registers that a function with `...` puts in its register save area. The float
  // ones lie below the integer ones, if `va_arg` looks there.
  std::vector<machine::Reg> integerArguments, floatArguments;
  machine::Reg structPointerResult;  // Where a function gives back its `sret` pointer, if it must.
  CallOpcodes call, tailCall;
  // These also return if the callee throws, with the exception in a register that is else zero.
  CallOpcodes callWithLandingPad;
  machine::Reg exception;
  machine::Opcode ret = 0;
  // Whether the run-time library takes and gives floats as integers of their size.
  bool libcallsUseSoftFloat = false;
  // The stack alignment that other compilers' code may count on, if callers do not all provide it.
  unsigned mainAlign = 0;
};

inline ir::Shape shapeOf(VT type) { return {type.isFloat(), type.laneBits(), type.lanes()}; }
inline VT typeOfShape(ir::Shape shape) {
  const VT lane = !shape.isFloat ? VT::integer(shape.laneBits) : shape.laneBits == 32 ? f32 : f64;
  return lane.times(shape.lanes);
}

inline SmallVector<machine::Reg> registersIn(const ir::Placement& placement) {
  SmallVector<machine::Reg> registers;
  for (const ir::AbiRegister reg : placement.registers) registers.push_back({reg.index});
  return registers;
}

}  // namespace dagcc::dag
