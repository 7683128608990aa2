// 32-bit ARM for `dagcc diff`, with the AAPCS hard-float calling convention.
//
// Register units 0 to 15 are r0 to r15, and the 64 after them the halves of d0 to d31.
#include <algorithm>

#include "tools/diff/isa/operands.h"

namespace dagcc::diff::arm {
namespace {

constexpr uint8_t kLr = 14, kPc = 15, kFirstFloat = 16;
constexpr std::string_view kConditions = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le";

// These define their first operand; the binary ones only when all three are written out.
constexpr std::string_view kUnary =
    "mov movs mvn mvns movw ldr ldrb ldrh ldrsb ldrsh ldrd adr neg negs clz rbit rev rev16 uxtb "
    "uxth sxtb sxth ubfx sbfx vldr vmov vmvn vneg vabs vsqrt vcvt vdup vmovl vmovn vcnt vrev16 "
    "vrev32 vrev64 vpaddl";
constexpr std::string_view kBinary =
    "add adds adc adcs sub subs sbc sbcs rsb rsbs rsc and ands orr orrs orn eor eors bic bics lsl "
    "lsls lsr lsrs asr asrs ror mul muls mla mls smmul smmla umull smull sdiv udiv uxtab uxtah "
    "sxtab sxtah vadd vsub vmul vnmul vdiv vand vorr veor vbic vorn vshl vshr vext vmin vmax vceq "
    "vcgt vcge vpadd vaddl vaddw vsubl vmull vshll vshrn";
// These too name every register that they use or define.
constexpr std::string_view kOthers =
    "v* cmp cmn tst teq ldr* str* ldm* stm* push pop movt bfi bfc it* nop pld pldw dmb dsb isb "
    "clrex asl* rrx* rscs orns rors umla* umulls sml* smu* smm* usat* ssat* uadd* usub* sadd* "
    "ssub* "
    "uq* q* sel pkh* revsh addw subw";

std::optional<Register> registerNamed(std::string_view spelling) {
  constexpr std::string_view kFromR9[] = {"sb", "sl", "fp", "ip", "sp", "lr", "pc"};
  if (spelling.size() < 2 || spelling.size() > 3) return std::nullopt;
  const std::string name = lowerCase(spelling);
  const auto run = [](unsigned first, uint8_t count = 1) {
    return Register{static_cast<uint8_t>(first), count};
  };
  if (const auto n = numberAfter("r", name, 16)) return run(*n);
  if (const auto n = numberAfter("s", name, 32))
    return Register{run(kFirstFloat + *n).first, 1, 's'};
  if (const auto n = numberAfter("d", name, 32)) return run(kFirstFloat + 2 * *n, 2);
  if (const auto n = numberAfter("q", name, 16)) return run(kFirstFloat + 4 * *n, 4);
  if (const auto n = numberAfter("a", name, 5); n > 0) return run(*n - 1);
  if (const auto n = numberAfter("v", name, 9); n > 0) return run(*n + 3);
  if (const uint8_t n = indexIn(kFromR9, name); n < std::size(kFromR9)) return run(9 + n);
  return std::nullopt;
}

std::optional<uint8_t> unitOfDwarfNumber(unsigned number) {
  constexpr unsigned kS0 = 64, kD0 = 256;
  if (number < 16) return number;
  if (number >= kS0 && number < kS0 + 32) return kFirstFloat + number - kS0;
  if (number >= kD0 && number < kD0 + 32) return kFirstFloat + 2 * (number - kD0);
  return std::nullopt;
}

// `{d8-d11}` also names the registers between its ends, and `ldrd r2, [r0]` implies r3. A list is
// transferred in ascending order however it is written.
void widenOperands(Tokens tokens, bool isPair, Effect& effect) {
  const bool hasList = countOf(tokens, "{") != 0;
  for (size_t i = 0; i < effect.operands.size(); ++i) {
    Operand& operand = effect.operands[i];
    const bool hasNextRegister =
        i + 1 < effect.operands.size() && effect.operands[i + 1].token == operand.token + 2;
    if (isPair && i == 0 && !hasNextRegister && operand.reg.first < kPc) operand.reg.count = 2;
    if (!hasList || !hasNextRegister) continue;
    const uint8_t next = effect.operands[i + 1].reg.first;
    if (next <= operand.reg.first) {
      effect.flow = Flow::Unknown;
    } else if (tokens[operand.token + 1] == "-") {
      operand.reg.count = next - operand.reg.first;
    }
  }
}

void findDefs(Tokens tokens, std::string_view mnemonic, Effect& effect) {
  if (isAmong(mnemonic, "pop vpop ldm ldmia ldmib ldmda ldmdb ldmfd vldm vldmia vld1")) {
    const auto open = std::ranges::find(tokens, "{", &Token::text);
    const auto close = std::ranges::find(open, tokens.end(), "}", &Token::text);
    if (countOf({open, close}, "[") != 0) return;  // One lane.
    for (auto token = open; token != close; ++token) markDef(effect, token - tokens.begin());
    return;
  }
  if (tokens.size() < 4 || tokens[2] != ",") return;
  const bool hasThree = tokens.size() > 5 && tokens[4] == "," &&
                        !isAmong(lowerCase(tokens[5].text), "lsl lsr asr asl ror rrx");
  if (!isAmong(mnemonic, kUnary) && !(hasThree && isAmong(mnemonic, kBinary))) return;
  markDef(effect, 1);
  const bool movesToPair = mnemonic == "vmov" && effect.operands.size() == 3 &&
                           effect.operands[0].reg.first < kFirstFloat;
  if (movesToPair || isAmong(mnemonic, "umull smull ldrd")) markDef(effect, 3);
}

Effect effectOf(Tokens tokens) {
  const std::string mnemonic = lowerCase(tokens[0].text.substr(0, tokens[0].text.find('.')));
  const std::string_view stem = std::string_view(mnemonic).substr(0, mnemonic.size() - 2);
  const bool hasCondition =
      mnemonic.size() > 2 && isAmong(mnemonic.substr(stem.size()), kConditions);
  const auto is = [&](std::string_view stems) {
    return isAmong(mnemonic, stems) || (hasCondition && isAmong(stem, stems));
  };
  if (is("b bl")) return {.flow = is("b") ? Flow::Jump : Flow::Call, .isConditional = hasCondition};

  Effect effect;
  // A variable may be called `s1` too, as in `#:lower16:s1` and `ldr r0, s1`.
  for (const Operand& operand : withOperands(tokens, registerNamed).operands) {
    const bool isAddress = operand.token == 3 && tokens[2] == "," && is("ldr vldr adr");
    if (!isAddress && !isAmong(tokens[operand.token - 1].text, ": = #"))
      effect.operands.push_back(operand);
  }
  const auto names = [&](size_t i, uint8_t unit) {
    return i < effect.operands.size() && effect.operands[i].reg.first == unit;
  };
  effect.isConditional = hasCondition;
  effect.mayBeSave = is("push vpush");
  if (is("cbz cbnz")) {
    effect.flow = Flow::Jump;
    effect.isConditional = true;
  } else if (is("blx")) {
    effect.flow = Flow::Call;
  } else if (is("bx")) {
    effect.flow = names(0, kLr) ? Flow::Return : Flow::Indirect;
  } else if (is("pop ldm*") && names(effect.operands.size() - 1, kPc)) {
    effect.flow = is("pop") || tokens[1] == "sp" ? Flow::Return : Flow::Unknown;
  } else if (names(0, kPc)) {
    effect.flow = is("tbb tbh") || names(1, kPc) ? Flow::Table : Flow::Indirect;
  } else if (is("udf")) {
    effect.flow = Flow::Trap;
  } else if (!is(kUnary) && !is(kBinary) && !is(kOthers)) {
    effect.flow = Flow::Unknown;
  }
  widenOperands(tokens, is("ldrd strd"), effect);
  if (is("ldrexd* strexd*")) effect.flow = Flow::Unknown;
  findDefs(tokens, mnemonic, effect);
  return effect;
}

}  // namespace

// A struct of four vectors is returned in q0 to q3.
const Isa kIsa{.commentMark = "@",
               .registerNamed = registerNamed,
               .unitOfDwarfNumber = unitOfDwarfNumber,
               .effectOf = effectOf,
               .arguments = unitRanges({{0, 3}, {kFirstFloat, kFirstFloat + 15}}),
               .results = unitRanges({{0, 1}, {kFirstFloat, kFirstFloat + 15}}),
               .calleeSaved = unitRanges({{4, 11}, {kFirstFloat + 16, kFirstFloat + 31}}),
               .temporaries = unitRanges({{12, 12}}),
               .returnAddress = unitRanges({{kLr, kLr}}),
               .reserved = unitRanges({{13, 13}, {kPc, kPc}})};

}  // namespace dagcc::diff::arm
