// A linked program, ready to run. Instructions are predecoded and never encoded: each is a record
// that points to its handler function, and occupies four bytes of the address space.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dagcc::sim {

using Address = uint64_t;

// The address space. It starts at 4 GiB, so a pointer truncated to 32 bits is never valid, and
// every region has an unmapped guard gap on both sides.
constexpr uint64_t kPageSize = 8192;
constexpr Address kLowestAddress = 0x1'0000'0000;
constexpr Address kLibraryData = 0x1'0100'0000;
constexpr Address kStackBottom = 0x1'0f00'0000;
constexpr Address kStackTop = 0x1'1f00'0000;
constexpr Address kCodeStart = 0x1'2000'0000;  // Then constants, variables, a gap and the heap.
constexpr Address kImageLimit = 0x1'9000'0000;
constexpr Address kHeapLimit = 0x1'df00'0000;
constexpr Address kBreakStart = 0x1'e000'0000;
constexpr Address kMappingsStart = 0x1'e800'0000;
constexpr Address kAddressLimit = 0x2'0000'0000;

// Operands of every kind share one numbering. A literal is a read-only register that holds its
// value, and a write to $31 or $f31 goes to a register that nothing reads, so handlers need no
// special case for either.
using Operand = uint16_t;
constexpr Operand kResult = 0;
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

// The function, file and line of an instruction. The first two are indices into Program::names.
struct DebugLocation {
  uint32_t function = 0;
  uint32_t file = 0;
  uint32_t line = 0;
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
