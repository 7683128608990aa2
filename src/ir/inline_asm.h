// An `asm` statement, which the IR writes as a call. The compiler does not read its instructions.
// It knows only what the constraints say: where each operand must be, and what else changes.
//
//     %sum = call i32 asm "add $0, $1, $2", "=r,r,rI,~{cc}"(i32 %a, i32 4)
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dagcc::ir {

struct InlineAsm {
  // In LLVM's notation: `$1` or `${1:H}` is an operand, `${:uid}` a unique number, and `$$` a `$`.
  std::string text;
  std::string constraints;      // In LLVM's notation: outputs, then inputs, then clobbers.
  bool hasSideEffects = false;  // `volatile`

  // Through an operand or a clobber.
  bool touchesMemory() const;
  bool isEmpty() const { return text.find_first_not_of(" \t\n") == std::string::npos; }
  auto operator<=>(const InlineAsm&) const = default;
};

struct AsmConstraint {
  enum Kind : uint8_t { Output, Input, Clobber };
  Kind kind = Input;
  bool isIndirect = false;         // The operand is in memory, and the argument is its address.
  bool isEarlyClobber = false;     // It is written before all inputs have been read.
  std::optional<unsigned> tiedTo;  // The output whose register this input is in.
  std::string_view code;           // Its letters, a register in braces, or what it clobbers.

  bool isResult() const { return kind == Output && !isIndirect; }
  bool isArgument() const { return kind == Input || isIndirect; }
};
std::vector<AsmConstraint> parseConstraints(std::string_view constraints);

}  // namespace dagcc::ir
