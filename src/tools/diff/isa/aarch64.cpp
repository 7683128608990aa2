// AArch64 for `dagcc diff`, with the calling convention AAPCS64.
//
// Register units 0 to 30 are x0 to x30, 31 is sp, the next 32 are v0 to v31, and the last is xzr.
#include "tools/diff/isa/operands.h"

namespace dagcc::diff::aarch64 {
namespace {

constexpr uint8_t kSp = 31, kFirstVector = 32, kZero = 64;

std::optional<Register> registerNamed(std::string_view spelling) {
  constexpr std::string_view kArrangements[] = {"",   "8b", "16b", "4h", "8h", "2s", "4s", "1d",
                                                "2d", "1q", "4b",  "2h", "b",  "h",  "s",  "d"};
  constexpr std::pair<std::string_view, Register> kAliases[] = {
      {"fp", {29, 1, 'x'}},   {"lr", {30, 1, 'x'}},     {"sp", {kSp, 1, 'x'}},
      {"wsp", {kSp, 1, 'w'}}, {"xzr", {kZero, 1, 'x'}}, {"wzr", {kZero, 1, 'w'}}};
  const std::string name = lowerCase(spelling);
  for (const auto& [alias, reg] : kAliases) {
    if (name == alias) return reg;
  }
  for (const std::string_view bank : {"x", "w"}) {
    if (const auto n = numberAfter(bank, name, 31)) return Register{*n, 1, bank[0]};
  }
  const auto vector = [](uint8_t number, char view) {
    return Register{static_cast<uint8_t>(kFirstVector + number), 1, view};
  };
  for (const std::string_view bank : {"b", "h", "s", "d", "q"}) {
    if (const auto n = numberAfter(bank, name, 32)) return vector(*n, bank[0]);
  }
  const size_t dot = std::min(name.find('.'), name.size());
  const auto n = numberAfter("v", std::string_view(name).substr(0, dot), 32);
  const uint8_t arrangement = indexIn(kArrangements, name.substr(std::min(dot + 1, name.size())));
  if (!n || arrangement == std::size(kArrangements)) return std::nullopt;
  return vector(*n, static_cast<char>('A' + arrangement));
}

std::optional<uint8_t> unitOfDwarfNumber(unsigned number) {
  constexpr unsigned kV0 = 64;
  if (number <= kSp) return number;
  if (number >= kV0 && number < kV0 + 32) return kFirstVector + number - kV0;
  return std::nullopt;
}

// These write all of their first operand, unless that is a lane.
constexpr std::string_view kDefining =
    "mov movz movn mvn movi mvni adr adrp add adds adc adcs sub subs sbc sbcs neg negs and ands "
    "orn "
    "eor eon bics lsl lsr asr ror mul madd msub mneg smull umull smulh umulh smaddl umaddl smsubl "
    "umsubl sdiv udiv sxt* uxt* sbfx ubfx sbfiz ubfiz extr clz cls rbit rev* cs* cinc cinv cneg "
    "ldr* ldur* ldp ldpsw ldar* ldax* ldxr* fmov fadd fsub fmul fnmul fdiv fsqrt fabs fneg fmadd "
    "fmsub fnmadd fnmsub fcsel fcvt fcvtz* scvtf ucvtf fmax* fmin* frint* dup umov smov addv addp "
    "shl sshr ushr sshll* ushll* xtn ext zip* uzp* trn* cmeq cmge cmgt cmhi cmhs cnt not mrs";
// These too name every register that they use or define.
constexpr std::string_view kOthers =
    "orr bic movk bfi bfxil bfc cmp cmn tst ccmp ccmn str* stur* stp stlr* stlx* stxr* prfm nop "
    "bti paciasp autiasp pacibsp autibsp dmb dsb isb";

// Registers have no sigil, so a symbol may have the name of one. Its place tells them apart.
bool isSymbolAt(Tokens tokens, size_t at, std::string_view mnemonic) {
  if (tokens[at - 1] == ":" || tokens[at - 1] == "=") return true;
  if (isAmong(mnemonic, "adr adrp ldr ldrsw prfm")) return at == 3;
  return isAmong(mnemonic, "cbz cbnz tbz tbnz") && at != 1;
}

// `{v0.4s - v3.4s}` also names the registers between its ends. The scalable vectors of SVE overlap
// these, and are not followed.
void widenOperands(Tokens tokens, Effect& effect) {
  for (size_t i = 0; i + 1 < effect.operands.size(); ++i) {
    Register& reg = effect.operands[i].reg;
    const uint8_t last = effect.operands[i + 1].reg.first;
    if (tokens[effect.operands[i].token + 1] != "-") continue;
    if (last <= reg.first) effect.flow = Flow::Unknown;
    if (last > reg.first) reg.count = last - reg.first;
  }
  for (const Token& token : tokens) {
    if (numberAfter("z", lowerCase(token.text.substr(0, token.text.find('.'))), 32))
      effect.flow = Flow::Unknown;
  }
}

Effect effectOf(Tokens tokens) {
  // Apple puts the arrangement here, as in `add.4s`.
  const std::string mnemonic = lowerCase(tokens[0].text.substr(0, tokens[0].text.find('.')));
  const auto is = [&](std::string_view list) { return isAmong(mnemonic, list); };
  if (is("bl")) return {.flow = Flow::Call};
  if (is("b beq bne bcs bhs bcc blo bmi bpl bvs bvc bhi bls bge blt bgt ble"))
    return {.flow = Flow::Jump, .isConditional = tokens[0].text.size() > 1};

  Effect effect;
  for (const Operand& operand : withOperands(tokens, registerNamed).operands) {
    if (!isSymbolAt(tokens, operand.token, mnemonic)) effect.operands.push_back(operand);
  }
  const bool hasVector = std::ranges::any_of(effect.operands, [](const Operand& operand) {
    return operand.reg.first >= kFirstVector && operand.reg.first != kZero;
  });
  const bool writesLane = tokens.size() > 2 && tokens[2] == "[";
  effect.mayBeSave = is("str stp") && countOf(tokens, "sp") != 0;
  if (is("cbz cbnz tbz tbnz")) {
    effect.flow = Flow::Jump;
    effect.isConditional = true;
  } else if (is("blr")) {
    effect.flow = Flow::Call;
  } else if (is("br")) {
    effect.flow = Flow::Indirect;
    // Branch target identification lets only these two jump to a function.
    if (countOf(tokens, "x16") + countOf(tokens, "x17") != 0)
      effect.implicit = unitRanges({{16, 17}});
  } else if (is("ret") && tokens.size() == 1) {
    effect.flow = Flow::Return;
  } else if (is("brk udf")) {
    effect.flow = Flow::Trap;
  } else if (is("hint")) {
    effect.implicit = unitRanges({{16, 17}});
  } else if (is(kDefining) || (is("orr bic") && effect.operands.size() > 1)) {
    if (!writesLane) markDef(effect, 1);
    if (is("ldp ldpsw")) markDef(effect, 3);
  } else if (!is(kOthers) && !hasVector) {
    effect.flow = Flow::Unknown;
  }
  widenOperands(tokens, effect);
  return effect;
}

}  // namespace

// x8 points to a large result. x18 may belong to the platform, and x29 links the frames.
const Isa kIsa{.commentMark = "//",
               .registerNamed = registerNamed,
               .unitOfDwarfNumber = unitOfDwarfNumber,
               .effectOf = effectOf,
               .arguments = unitRanges({{0, 8}, {kFirstVector, kFirstVector + 7}}),
               .results = unitRanges({{0, 1}, {kFirstVector, kFirstVector + 3}}),
               .calleeSaved = unitRanges({{19, 28}, {kFirstVector + 8, kFirstVector + 15}}),
               .temporaries = unitRanges({{9, 17}}),
               .reserved = unitRanges({{18, 18}, {29, kSp}, {kZero, kZero}})};

}  // namespace dagcc::diff::aarch64
