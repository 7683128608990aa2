// A processor as the machine layer sees it: registers, instructions, and a few named functions.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "machine/ir/instr_desc.h"
#include "machine/ir/registers.h"

namespace dagcc::machine {

class AsmPrinter;
struct Function;
struct Operand;

// A way to print an operand, which an instruction's text asks for by name, as in `{2:lo}`.
struct OperandModifier {
  std::string_view name;
  // Gets the operand that the placeholder names, if it names one, and those after it.
  void (*print)(AsmPrinter&, std::span<const Operand>);
};

struct AsmSyntax {
  std::string fileHeader;
  std::string_view privatePrefix;  // Of labels that stay out of the symbol table.
  char typeMarker = '@';           // As in `@function`.
  // An entry of a jump table in read-only data, with `{0}` for the block and `{1}` for the table.
  // Without it, tables print inside the jump.
  std::string_view tableEntry;
  // Where call frame information goes. Empty if the target does not describe its frames.
  std::string_view callFrameSection;
  // Whether the assembler makes an unwind table of its own, unless it is given that information.
  bool hasDefaultUnwindTable = false;
  // The directive for the offset of the thread-local variable `{}` in its block. Empty if nothing
  // gives that.
  std::string_view threadLocalOffset;
  // Whether the linker shortens code, so that the assembler knows no distance within it.
  bool linkerRelaxes = false;
  // Whether small variables go in .sdata and .sbss, where the linker reaches them from gp.
  bool hasSmallData = false;
  std::span<const std::string_view> conditions, shifts;  // Their names, by number.
  void (*beginFunction)(AsmPrinter&) = nullptr;          // Prints up to and including `name:`.
  void (*endFunction)(AsmPrinter&) = nullptr;
  std::span<const OperandModifier> modifiers;

  const OperandModifier& modifier(std::string_view name) const;
};

struct Machine {
  std::vector<PhysicalRegister> registers;
  unsigned unitCount = 0;
  std::vector<std::pair<std::string, Reg>> registerAliases;  // Other names, for `asm`.
  std::vector<RegisterClass> classes;
  // The registers that one instruction can load or store together, the cheapest first.
  std::vector<RegisterPair> pairs;
  std::span<const InstrDesc> instrs;  // From kFirstTargetOpcode on.
  Opcode jump = 0;
  std::optional<Opcode> farJump;       // Takes the place of a `jump` that falls short.
  std::optional<Opcode> indirectJump;  // To the address in its one operand.
  unsigned mostBytesPerLine = 4;       // Of an instruction's text, once assembled.

  // The units that a function must give back as it found them, the return address included, and
  // how many instructions it costs to save and restore one more.
  UnitSet calleeSaved;
  float saveCost = 0;

  Reg stackPointer;
  Reg framePointer;         // Reaches the caller's frame when the size of ours is not a constant.
  Reg basePointer;          // Reaches our locals in a realigned frame whose size varies.
  unsigned stackAlign = 0;  // What any caller is sure to provide.

  // Whether a global that this module does not define is always reached through the global offset
  // table, and not just in position-independent code.
  bool externalsUseGot = false;

  // Adds the prologue and epilogues, and turns stack slots into addresses.
  void (*buildFrame)(Function&) = nullptr;
  AsmSyntax syntax;

  const InstrDesc& operator[](Opcode opcode) const {
    return opcode < kFirstTargetOpcode ? specs::kGenericInstrs[opcode]
                                       : instrs[opcode - kFirstTargetOpcode];
  }
  const UnitSet& unitsOf(Reg reg) const { return registers[reg.id].units; }
  // Adds the tuples of `size` consecutive registers that a class has, and a class of them.
  void addTupleClass(std::string_view name, ClassId elements, unsigned size);
};

}  // namespace dagcc::machine
