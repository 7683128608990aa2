// Inline assembly on SW64, by GCC's rules, and the instructions for intrinsics.

#include "targets/sunway/sunway.h"

namespace dagcc::sunway {
namespace {

using dag::AsmPlace;
using dag::AsmRegisters;
using ir::Intrinsic;

std::optional<AsmRegisters> asmRegisters(char letter, dag::VT type) {
  // The registers of the division routines, and that of a result.
  constexpr std::pair<char, unsigned> kSingle[] = {{'a', 24}, {'b', 25}, {'c', 27}, {'v', 0}};
  if (letter == 'f' && type.bytes() > 8) return AsmRegisters{type, VEC};
  if (type.bytes() > 8) return std::nullopt;
  if (letter == 'f') return AsmRegisters{type == dag::f32 ? type : dag::f64, FPR};
  if (letter == 'r') return AsmRegisters{dag::i64, GPR};
  for (const auto& [name, number] : kSingle) {
    if (letter == name) return AsmRegisters{dag::i64, GPR, {gpr(number)}};
  }
  return std::nullopt;
}

// `%r0` is the zero register for the number 0. `%R0` takes only a register.
std::string asmOperandText(char modifier, const AsmPlace& place) {
  if (modifier == 'r' && place.kind == AsmPlace::Number && place.number == 0) return "$31";
  const bool isPlain = modifier == 'r' || (modifier == 'R' && place.kind == AsmPlace::Register);
  return dag::genericAsmOperandText(isPlain ? ' ' : modifier, place);
}

constexpr dag::AtomicInstr kAtomics[] = {
    {Intrinsic::AtomicUpdate, 4 | 8, ATOMICupdate},
    {Intrinsic::AtomicUpdate, 4 | 8, ATOMICswap, true},
    {Intrinsic::CompareExchange, 4 | 8, ATOMICcas},
};

}  // namespace

dag::SpecialInstrs specialInstrs() {
  return {.asmRegisters = asmRegisters,
          .asmOperandText = asmOperandText,
          .atomics = kAtomics,
          .fence = MEMB,
          .threadPointer = TLSpointer,
          .localExec = TLSle,
          .initialExec = TLSie,
          .generalDynamic = TLSgd,
          .localDynamic = TLSldm,
          .offsetInModule = TLSldo,
          .prefetch = PREFETCH,
          .setJump = SETJMP,
          .longJump = LONGJMP,
          .returnAddress = kReturnAddress};
}

}  // namespace dagcc::sunway
