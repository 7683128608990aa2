// What `dagcc diff` knows of each instruction set: the uses, definitions and control flow of
// instructions, and the Linux calling convention. An unknown instruction counts as using every
// register, which is conservative: it can only make a renaming look unsafe.
#pragma once

#include <bitset>
#include <optional>

#include "support/small_vector.h"
#include "tools/diff/listing.h"

namespace dagcc::diff {

// Registers may overlap, so each is a range of register units.
constexpr unsigned kUnitCount = 80;
using Units = std::bitset<kUnitCount>;

struct Register {
  uint8_t first = 0, count = 1;
  char view = 0;  // Distinguishes names for the same units, such as %eax and %rax.
};

struct Operand {
  Register reg;
  uint16_t token = 0;
  bool isDef = false;  // It is written completely and unconditionally, and is not read.
};

enum class Flow : uint8_t {
  Next,
  Jump,      // To the label or symbol that it names.
  Table,     // An indirect jump to a label whose address is taken: a jump table.
  Indirect,  // To such a label, or to another function.
  Call,
  Return,
  Trap,
  Unknown,  // It may do anything with any register.
};

struct Effect {
  SmallVector<Operand, 4> operands;
  Flow flow = Flow::Next;
  bool isConditional = false;
  bool mayBeSave = false;  // It stores registers on the stack.
  Units implicit;          // The registers that it may use or define implicitly.

  bool isIndirect() const { return flow == Flow::Table || flow == Flow::Indirect; }
  bool fallsThrough() const {
    return isConditional || flow == Flow::Next || flow == Flow::Call || flow == Flow::Unknown;
  }
};

struct Isa {
  std::string_view commentMark;
  bool writesLastOperand = false;  // Otherwise the destination comes first.
  std::optional<Register> (*registerNamed)(std::string_view);
  std::optional<uint8_t> (*unitOfDwarfNumber)(unsigned);
  Effect (*effectOf)(Tokens);
  Units arguments, results, calleeSaved;
  Units temporaries;    // The caller-saved general registers that carry no argument.
  Units returnAddress;  // The link register, unless it is reserved or the address is on the stack.
  Units reserved;       // Never renamed: the stack pointer and similar registers.
};

namespace aarch64 {
extern const Isa kIsa;
}
namespace arm {
extern const Isa kIsa;
}
namespace alpha {
extern const Isa kIsa;
}
namespace riscv {
extern const Isa kIsa;
}
namespace x86 {
extern const Isa kIsa;
}

}  // namespace dagcc::diff
