// Alpha and Sunway for `dagcc diff`. They have the same registers and calling convention.
//
// Register units 0 to 31 are $0 to $31, and the next 32 are $f0 to $f31.
#include "tools/diff/isa/operands.h"

namespace dagcc::diff::alpha {
namespace {

constexpr uint8_t kFirstFloat = 32;

std::optional<Register> registerNamed(std::string_view name) {
  if (const auto n = numberAfter("$", name, 32)) return Register{*n};
  if (const auto n = numberAfter("$r", name, 32)) return Register{*n};
  if (const auto n = numberAfter("$f", name, 32))
    return Register{static_cast<uint8_t>(kFirstFloat + *n), 1, 'f'};
  constexpr std::pair<std::string_view, uint8_t> kAliases[] = {
      {"$fp", 15}, {"$at", 28}, {"$gp", 29}, {"$sp", 30}};
  for (const auto& [alias, unit] : kAliases) {
    if (name == alias) return Register{unit};
  }
  return std::nullopt;
}

Effect effectOf(Tokens tokens) {
  const std::string mnemonic = lowerCase(tokens[0].text);
  Effect effect = withOperands(tokens, registerNamed);
  const auto is = [&](std::string_view list) { return isAmong(mnemonic, list); };
  const auto has = [&](std::string_view name) { return countOf(tokens, name) != 0; };
  if (is("call jsr bsr") && has("$23")) {
    effect.implicit = unitRanges({{23, 25}, {27, 28}});  // Division has a convention of its own.
  } else if (is("call jsr bsr")) {
    effect.flow = has("$26") ? Flow::Call : Flow::Unknown;
  } else if (is("ret")) {
    effect.flow = tokens.size() == 1 || has("$26") ? Flow::Return : Flow::Unknown;
  } else if (is("jmp")) {
    effect.flow = has("$27") ? Flow::Indirect : Flow::Table;
  } else if (is("br beq bne blt ble bgt bge blbc blbs fb*")) {
    effect.flow = Flow::Jump;
    effect.isConditional = !is("br");
  } else if (is("sys_call call_pal") && (has("0x80") || has("0x81"))) {
    effect.flow = Flow::Trap;
  } else if (is("sys_call call_pal jsr_coroutine jcr divl* divq* rem*") ||
             (effect.operands.empty() && !is("nop unop fnop mb wmb memb trapb excb"))) {
    effect.flow = Flow::Unknown;
  } else if (is("ld* fld* vld*")) {
    markDef(effect, 1);
  } else if (is("st* fst* vst*")) {
    effect.mayBeSave = has("$30");
  } else if (const size_t commas = countOf(tokens, ","); !is("cmov* fcmov*")) {
    // The result is last. With an operand left out, it is a source as well.
    const size_t needed = is("sel* fsel* vsel* vfsel*") ? 3
                          : is("mov fmov sext* ct* fcvt* cvt* fsqrt* sqrt* ifmov* fimov* itof* "
                               "ftoi* vcpyw vcpyf vsqrt*")
                              ? 1
                              : 2;
    if (commas >= needed) markDef(effect, tokens.size() - 1);
  }
  return effect;
}

}  // namespace

// $27 holds the address of the function called.
const Isa kIsa{.commentMark = "#",
               .writesLastOperand = true,
               .registerNamed = registerNamed,
               .unitOfDwarfNumber = unitOfSameNumber,
               .effectOf = effectOf,
               .arguments = unitRanges({{16, 21}, {27, 27}, {kFirstFloat + 16, kFirstFloat + 21}}),
               .results = unitRanges({{0, 0}, {kFirstFloat, kFirstFloat + 1}}),
               .calleeSaved = unitRanges({{9, 15}, {kFirstFloat + 2, kFirstFloat + 9}}),
               .temporaries = unitRanges({{1, 8}, {22, 25}}),
               .reserved = unitRanges({{26, 26}, {28, 31}, {kFirstFloat + 31, kFirstFloat + 31}})};

}  // namespace dagcc::diff::alpha
