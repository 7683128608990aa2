// Inline assembly on RISC-V, by GCC's rules, and the instructions for intrinsics.

#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using dag::AsmPlace;
using dag::AsmRegisters;
using ir::Intrinsic;

std::optional<AsmRegisters> asmRegisters(char letter, dag::VT type) {
  if (type.bytes() > 8) return std::nullopt;
  if (letter == 'f') return AsmRegisters{type.bytes() <= 4 ? dag::f32 : dag::f64, FPR};
  if (letter == 'r') return AsmRegisters{dag::i64, GPR};
  return std::nullopt;
}

// `%z0` is the zero register for the number 0. `%i0` is the letter i, unless 0 is in a register.
std::string asmOperandText(char modifier, const AsmPlace& place) {
  if (modifier == 'i') return place.kind == AsmPlace::Register ? "{:nothing}" : "i";
  if (modifier == 'z' && place.kind == AsmPlace::Number && place.number == 0) return "zero";
  return dag::genericAsmOperandText(modifier == 'z' ? ' ' : modifier, place);
}

constexpr dag::AtomicInstr kAtomics[] = {
    {Intrinsic::AtomicUpdate, 4 | 8, AMOupdate},
    {Intrinsic::AtomicUpdate, 4 | 8, AMOSWAP, true},
    {Intrinsic::CompareExchange, 4 | 8, LR_SC},
};

}  // namespace

dag::SpecialInstrs specialInstrs() {
  return {.asmRegisters = asmRegisters,
          .asmOperandText = asmOperandText,
          .atomics = kAtomics,
          .fence = FENCE,
          .threadPointer = TLSpointer,
          .localExec = TLSle,
          .initialExec = TLSie,
          .generalDynamic = TLSgd,
          .addsThreadPointer = true,
          .setJump = SETJMP,
          .longJump = LONGJMP,
          .returnAddress = kRa};
}

}  // namespace dagcc::riscv64
