// A linked program, ready to run. Instructions are predecoded and never encoded: each is a record
// that points to its handler function, and occupies four bytes of the address space.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/libc/address_space.h"

namespace dagcc::sim {

constexpr Address kOrigin = originFor(8);
constexpr Address kCodeStart = kOrigin + layout::kCode;
constexpr Address kImageLimit = kOrigin + layout::kImageLimit;

// Operands of every kind share one numbering. A literal is a read-only register that holds its
// value, and a write to $31 or $f31 goes to a register that nothing reads, so handlers need no
// special case for either.
using Operand = uint16_t;
constexpr Operand kResult = 0;
constexpr Operand kFramePointer = 15;
constexpr Operand kFirstArgument = 16;
constexpr Operand kReturnAddress = 26;
constexpr Operand kCalleeAddress = 27;
constexpr Operand kGlobalPointer = 29;
constexpr Operand kStackPointer = 30;
constexpr Operand kZero = 31;
constexpr Operand kDiscard = 32;
constexpr Operand kFirstLiteral = kDiscard + 1;
constexpr Operand kFirstFloat = kFirstLiteral + 256;
constexpr Operand kOperandCount = kFirstFloat + kDiscard + 1;

// The scheduling classes: instructions of one class have the same latency and use the same
// functional unit.
enum class Cost : uint8_t {
  Integer,
  Shift,
  Multiply,
  Load,
  Store,
  Lane,
  Logic,
  Convert,
  Float,
  DivideSingle,
  DivideDouble,
  RootDouble,
  // Each of the rest ends a basic block.
  Branch,
  FloatBranch,
  DirectJump,
  IndirectJump,
  // The last two are pseudo-instructions that enter the C library.
  Division,
  Library,
};

constexpr bool endsBasicBlock(Cost cost) { return cost >= Cost::Branch; }
constexpr bool isLibrary(Cost cost) { return cost >= Cost::Division; }

class Machine;
struct Instruction;

// Executes an instruction and the rest of its basic block. Returns the next instruction, or null to
// return control to the host.
using Handler = const Instruction* (*)(Machine&, const Instruction*);

constexpr Address addressOfInstruction(size_t index) { return kCodeStart + 4 * index; }

struct Instruction {
  Handler execute = nullptr;
  int32_t immediate = 0;  // A displacement, a lane, or a branch's distance in instructions.
  uint32_t index = 0;     // In Program::code.
  Operand a = kZero;
  Operand b = kZero;
  Operand c = kZero;
  Operand d = kDiscard;
  Cost cost = Cost::Integer;

  Address address() const { return addressOfInstruction(index); }
  Address nextAddress() const { return address() + 4; }
};

// How to find the caller's frame, from the `.cfi` directives. The canonical frame address (CFA) is
// the stack pointer as it was before the call.
struct FrameRule {
  Operand base = kZero;  // The CFA is this register plus `offset`. Unknown if it is $31.
  int64_t offset = 0;
  int32_t returnAddress = 0,
          framePointer = 0;  // Where they are saved, from the CFA; 0 if they are not.
};

// The function, file and line of an instruction. The first two are indices into Program::names.
struct DebugLocation {
  uint32_t function = 0;
  uint32_t file = 0;
  uint32_t line = 0;
  FrameRule frame;
};

struct DataChunk {
  Address address;
  std::string bytes;
};

// The initial contents of each thread's variables. A thread's copy follows its control block, to
// which the thread pointer points.
struct ThreadImage {
  Address start = 0;
  uint64_t size = 0;
  uint64_t alignment = 16;  // Also the size of the control block.
};

struct Program {
  std::vector<Instruction> code;         // From kCodeStart.
  std::vector<DebugLocation> locations;  // One for each instruction.
  std::vector<std::string> names = {"?"};

  Address constantsStart = 0;
  Address variablesStart = 0;
  Address end = 0;
  std::vector<DataChunk> data;  // What no chunk covers is zero.

  ThreadImage threadImage;
  Address entry = 0;
  bool entryIsMain = true;  // Otherwise it is `_start`, which does its own setting up.
  std::vector<Address> constructors;
  std::vector<Address> destructors;
};

}  // namespace dagcc::sim
