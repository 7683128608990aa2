// What `dagcc diff` knows of each instruction set: the uses, definitions and control flow of
// instructions, and the Linux calling convention. An unknown instruction counts as using all its
// registers, which is conservative: it can only make a renaming look unsafe.
#pragma once

#include <bitset>
#include <optional>

#include "support/small_vector.h"
#include "tools/diff/statements.h"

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

  bool fallsThrough() const {
    return isConditional || flow == Flow::Next || flow == Flow::Call || flow == Flow::Unknown;
  }
};

struct Isa {
  std::optional<Register> (*registerNamed)(std::string_view);
  Effect (*effectOf)(std::span<const Token>);
  Units arguments, results, calleeSaved;
  Units returnAddress;  // The link register, unless it is reserved or the address is on the stack.
  Units reserved;       // Never renamed: the stack pointer and similar registers.
};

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

inline const Isa* isaOf(Dialect dialect) {
  constexpr const Isa* kIsas[] = {nullptr, &arm::kIsa, &alpha::kIsa, &x86::kIsa, &riscv::kIsa};
  return kIsas[static_cast<size_t>(dialect)];
}

}  // namespace dagcc::diff
