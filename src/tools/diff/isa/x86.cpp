// x86-64 for `dagcc diff`, with the System V calling convention.
//
// Register units 0 to 15 are the integer registers in the order of their encoding, and the next 16
// are %xmm0 to %xmm15. Only AT&T syntax is understood.
#include <algorithm>

#include "tools/diff/isa/operands.h"

namespace dagcc::diff::x86 {
namespace {

enum : uint8_t { kAx, kCx, kDx, kBx, kSp, kBp, kSi, kDi, kFirstVector = 16 };

std::optional<Register> registerNamed(std::string_view spelling) {
  constexpr std::string_view kNames[] = {
      "%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi",  //
      "%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi",  //
      "%ax",  "%cx",  "%dx",  "%bx",  "%sp",  "%bp",  "%si",  "%di",   //
      "%al",  "%cl",  "%dl",  "%bl",  "%spl", "%bpl", "%sil", "%dil",  //
      "%ah",  "%ch",  "%dh",  "%bh"};
  if (!spelling.starts_with('%')) return std::nullopt;
  const std::string name = lowerCase(spelling);
  if (const uint8_t n = indexIn(kNames, name); n < std::size(kNames))
    return Register{static_cast<uint8_t>(n % 8), 1, "qdwbh"[n / 8]};
  if (const auto n = numberAfter("%r", name, 16)) return Register{*n, 1, 'q'};
  if (const auto n = numberAfter("%r", name.substr(0, name.size() - 1), 16))
    return Register{*n, 1, name.back()};
  for (const std::string_view bank : {"%xmm", "%ymm", "%zmm"}) {
    if (const auto n = numberAfter(bank, name, 16))
      return Register{static_cast<uint8_t>(kFirstVector + *n), 1, bank[1]};
  }
  return std::nullopt;
}

std::optional<uint8_t> unitOfDwarfNumber(unsigned number) {
  constexpr uint8_t kFirstEight[] = {kAx, kDx, kCx, kBx, kSi, kDi, kBp, kSp};
  if (number < 16) return number < 8 ? kFirstEight[number] : number;
  if (number >= 17 && number < 33) return kFirstVector + number - 17;
  return std::nullopt;
}

// Many instructions have implicit operands. These are known to have none that can be renamed.
constexpr std::string_view kPlain =
    "add adc sub sbb and or xor cmp test inc dec neg not shl shr sal sar rol ror push bt bswap "
    "xchg nop endbr64 set* cmov*";
constexpr std::string_view kDefining =
    "mov movabs lea pop movzb* movzw* movsbl movsbq movswl movswq movslq movap* movup* movdq* movd "
    "pshufd cvttsd2si cvttss2si";

Effect effectOf(Tokens tokens) {
  const std::string mnemonic = lowerCase(tokens[0].text);
  const std::string_view stem = std::string_view(mnemonic).substr(0, mnemonic.size() - 1);
  const bool hasSize = std::string_view("bwlq").find(mnemonic.back()) != std::string_view::npos;
  const auto is = [&](std::string_view stems) {
    return isAmong(mnemonic, stems) || (hasSize && isAmong(stem, stems));
  };
  Effect effect = withOperands(tokens, registerNamed);
  const auto& operands = effect.operands;
  const bool endsInRegister = !operands.empty() && operands.back().token == tokens.size() - 1;
  // Writing a byte or two keeps the rest of the register, so it is not a full definition.
  const bool isWhole = endsInRegister && std::string_view("qdxyz").find(operands.back().reg.view) !=
                                             std::string_view::npos;
  const bool hasVector =
      std::ranges::any_of(operands, [](const Operand& o) { return o.reg.first >= kFirstVector; });
  effect.mayBeSave = is("push");
  if (countOf(tokens, "%esp") != 0) {
    effect.flow = Flow::Unknown;  // 32-bit code has another convention.
  } else if (is("call ret")) {
    effect.flow = is("call") ? Flow::Call : Flow::Return;
  } else if (is("j*") && !is("jcxz jecxz jrcxz")) {
    effect.flow = countOf(tokens, "*") != 0 ? Flow::Indirect : Flow::Jump;
    effect.isConditional = !is("jmp");
  } else if (is("xor pxor xorps xorpd") && tokens.size() == 4 && tokens[1].text == tokens[3].text &&
             isWhole) {
    markDef(effect, 1);
    markDef(effect, 3);
  } else if (is(kDefining) || (is("movss movsd") && hasVector && operands.back().token > 3)) {
    if (isWhole) markDef(effect, tokens.size() - 1);
  } else if (is("imul") && endsInRegister && tokens.size() > 2) {
    if (tokens[1] == "$" && tokens.size() > 5 && isWhole) markDef(effect, tokens.size() - 1);
  } else if (is("cltq cwtl cltd cqto mul imul div idiv")) {
    effect.implicit = unitRanges({{kAx, kAx}, {kDx, kDx}});
  } else if (is("ud2")) {
    effect.flow = Flow::Trap;
  } else if (is("leave")) {
    effect.implicit.set(kBp);
  } else if (!is(kPlain) && (!hasVector || is("blendv* pblendv* pcmpestr* pcmpistr* vpcmpestr* "
                                              "vpcmpistr* maskmov* vmaskmovdqu sha*"))) {
    effect.flow = Flow::Unknown;
  }
  return effect;
}

}  // namespace

// %al counts the vector arguments of a variadic call.
const Isa kIsa{.commentMark = "#",
               .writesLastOperand = true,
               .registerNamed = registerNamed,
               .unitOfDwarfNumber = unitOfDwarfNumber,
               .effectOf = effectOf,
               .arguments = unitRanges({{kAx, kDx}, {kSi, 9}, {kFirstVector, kFirstVector + 7}}),
               .results = unitRanges({{kAx, kAx}, {kDx, kDx}, {kFirstVector, kFirstVector + 1}}),
               .calleeSaved = unitRanges({{kBx, kBx}, {kBp, kBp}, {12, 15}}),
               .temporaries = unitRanges({{10, 11}}),
               .reserved = unitRanges({{kSp, kSp}})};

}  // namespace dagcc::diff::x86
