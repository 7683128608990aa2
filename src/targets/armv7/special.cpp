// Inline assembly on ARM, by GCC's rules, and the instructions for intrinsics.

#include "support/text.h"
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using dag::AsmPlace;
using dag::AsmRegisters;
using ir::Intrinsic;
using machine::registerRanges;

std::optional<AsmRegisters> asmRegisters(char letter, dag::VT type) {
  const unsigned bytes = type.bytes();
  // `l` is narrower than `r` only in Thumb code. A pair starts at an even register, for `ldrd`.
  if ((letter == 'r' || letter == 'l') && bytes <= 4) return AsmRegisters{dag::i32, GPR};
  if ((letter == 'r' || letter == 'l') && bytes == 8)
    return AsmRegisters{dag::i32, GPR, {r(2), r(0), r(4), r(6), r(8)}};
  if ((letter != 'w' && letter != 't' && letter != 'x') || bytes > 16) return std::nullopt;
  const dag::VT part = type.isVector() && bytes >= 8 ? type : bytes == 8 ? dag::f64 : dag::f32;
  const RegisterClass any = bytes == 16 ? QPR : bytes == 8 ? DPR : SPR;
  if (letter == 'w') return AsmRegisters{part, any};
  if (letter == 't') return AsmRegisters{part, bytes == 16 ? QPRLow : bytes == 8 ? DPRLow : SPR};
  const auto bank = bytes == 16 ? q : bytes == 8 ? d : s;
  return AsmRegisters{part, any, registerRanges(bank, {{0, 64 / part.bytes() - 1}})};
}

std::string numberText(char modifier, int64_t number) {
  switch (modifier) {
    case ' ': return fmt::format("#{}", number);
    case 'a':
    case 'c': return fmt::format("{}", number);
    case 'n': return fmt::format("{}", dag::trees::negative(number));
    case 'B': return fmt::format("{}", ~number);
    case 'L': return fmt::format("{}", number & 0xffff);
    case 'Q': return fmt::format("#{}", static_cast<int32_t>(number));
    case 'R': return fmt::format("#{}", number >> 32);
    default: return "";
  }
}

std::string asmOperandText(char modifier, const AsmPlace& place) {
  const auto part = [&](unsigned i, std::string_view view = "") {
    return fmt::format("{{{}{}}}", place.position + i, view);
  };
  const auto isAny = [&](std::string_view letters) {
    return letters.find(modifier) != std::string_view::npos;
  };
  if (place.kind == AsmPlace::Number) return numberText(modifier, place.number);
  if (place.kind == AsmPlace::Symbol)
    return modifier == ' ' ? "#" + part(0) : isAny("ac") ? part(0) : "";
  if (place.kind == AsmPlace::Memory)
    return isAny(" AC") ? "[" + part(0) + "]" : modifier == 'm' ? part(0) : "";
  if (modifier == ' ') return part(0);
  if (place.cls == GPR) {
    if (modifier == 'a') return "[" + part(0) + "]";
    return place.parts == 2 && isAny("QRH") ? part(modifier == 'Q' ? 0 : 1) : "";
  }
  if (place.cls == SPR) return modifier == 'y' ? part(0, ":as-lane") : "";
  if (place.cls == DPR || place.cls == DPRLow) return isAny("Pq") ? part(0) : "";
  return isAny("Pq") ? part(0) : isAny("ef") ? part(0, modifier == 'e' ? ":low" : ":high") : "";
}

constexpr dag::AtomicInstr kAtomics[] = {
    {Intrinsic::AtomicUpdate, 1 | 2 | 4, ATOMICupdate},
    {Intrinsic::AtomicUpdate, 1 | 2 | 4, ATOMICswap, true},
    {Intrinsic::CompareExchange, 1 | 2 | 4, ATOMICcas},
    {Intrinsic::CompareExchange, 8, ATOMICcas64},
    {Intrinsic::AtomicLoad, 8, ATOMICload64},
};

}  // namespace

dag::SpecialInstrs specialInstrs() {
  return {.asmRegisters = asmRegisters,
          .asmOperandText = asmOperandText,
          .atomics = kAtomics,
          .fence = DMB,
          .threadPointer = TLSpointer,
          .localExec = TLSle,
          .initialExec = TLSie,
          .generalDynamic = TLSgd,
          .localDynamic = TLSldm,
          .offsetInModule = TLSldo,
          .prefetch = PLD,
          .setJump = SETJMP,
          .longJump = LONGJMP,
          .returnAddress = kLr};
}

}  // namespace dagcc::armv7
