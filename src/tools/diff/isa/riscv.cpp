// RISC-V for `dagcc diff`, with the calling convention LP64D.
//
// Register units 0 to 31 are x0 to x31, and the next 32 are f0 to f31.
#include "tools/diff/isa/operands.h"

namespace dagcc::diff::riscv {
namespace {

constexpr uint8_t kFirstFloat = 32;

constexpr std::string_view kNames[] = {
    "zero", "ra",  "sp",  "gp",  "tp",  "t0",  "t1",   "t2",   "s0",  "s1",  "a0",   "a1",  "a2",
    "a3",   "a4",  "a5",  "a6",  "a7",  "s2",  "s3",   "s4",   "s5",  "s6",  "s7",   "s8",  "s9",
    "s10",  "s11", "t3",  "t4",  "t5",  "t6",  "ft0",  "ft1",  "ft2", "ft3", "ft4",  "ft5", "ft6",
    "ft7",  "fs0", "fs1", "fa0", "fa1", "fa2", "fa3",  "fa4",  "fa5", "fa6", "fa7",  "fs2", "fs3",
    "fs4",  "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};

std::optional<Register> registerNamed(std::string_view name) {
  uint8_t unit = indexIn(kNames, name == "fp" ? "s0" : name);
  if (const auto n = numberAfter("x", name, 32)) unit = *n;
  if (const auto n = numberAfter("f", name, 32)) unit = kFirstFloat + *n;
  if (unit == std::size(kNames)) return std::nullopt;
  return Register{unit, 1, unit >= kFirstFloat ? 'f' : '\0'};
}

constexpr std::string_view kLoads = "lb lbu lh lhu lw lwu ld flw fld";
constexpr std::string_view kStores = "sb sh sw sd fsw fsd";
constexpr std::string_view kBranches =
    "beq bne blt bge bgt ble bltu bgeu bgtu bleu beqz bnez bltz bgez bgtz blez";
// These write their first operand, and do nothing else to a register.
constexpr std::string_view kComputations =
    "add* sub* and* or* xor* xnor sl* sr* sh1* sh2* sh3* mul* div* rem* neg* not mv li lui auipc "
    "la lla la.* sext.* zext.* seqz snez sgt* min* max* ro* clz* ctz* cpop* rev8 bset* bclr* binv* "
    "bext* fadd.* fsub.* fmul.* fdiv.* fsqrt.* fneg.* fabs.* fmadd.* fmsub.* fnm* feq.* flt.* "
    "fle.* fgt.* fge.* fmv.* fcvt.* fsgnj* fmin.* fmax.* fclass.* amo* lr.* sc.*";

// Registers have no sigil, so a symbol may have the name of one. Its place tells them apart.
bool isSymbolAt(Tokens tokens, size_t at, std::string_view mnemonic) {
  const size_t commasBefore = countOf(tokens.first(at), ",");
  const bool isLast = commasBefore == countOf(tokens, ",");
  // As in `%lo(a0)`, where a base register would follow a number or a parenthesis.
  if (tokens[at - 1] == "(") return at > 3 && tokens[at - 3] == "%";
  if (isAmong(mnemonic, "call tail j jal") || isAmong(mnemonic, kBranches)) return isLast;
  if (mnemonic == "jump") return !isLast;
  return commasBefore == 1 && (isAmong(mnemonic, "la lla la.* lga") || isAmong(mnemonic, kLoads) ||
                               isAmong(mnemonic, kStores));
}

Effect effectOf(Tokens tokens) {
  const std::string mnemonic = lowerCase(tokens[0].text);
  const auto is = [&](std::string_view list) { return isAmong(mnemonic, list); };
  Effect effect;
  for (const Operand& operand : withOperands(tokens, registerNamed).operands) {
    if (!isSymbolAt(tokens, operand.token, mnemonic)) effect.operands.push_back(operand);
  }
  const bool hasOneOperand = countOf(tokens, ",") == 0;
  if (is("call jal jalr")) {
    effect.flow = hasOneOperand ? Flow::Call : Flow::Unknown;
  } else if (is("ret") || (is("jr") && countOf(tokens, "ra") != 0)) {
    effect.flow = Flow::Return;
  } else if (is("jr")) {
    effect.flow = Flow::Indirect;
  } else if (is("j jump tail") || is(kBranches)) {
    effect.flow = Flow::Jump;
    effect.isConditional = is(kBranches);
    if (is("tail")) effect.implicit = unitRanges({{6, 6}});
  } else if (is("ebreak unimp")) {
    effect.flow = Flow::Trap;
  } else if (is(kStores)) {
    effect.mayBeSave = countOf(tokens, "sp") != 0;
  } else if (is(kLoads) || is(kComputations)) {
    markDef(effect, 1);
  } else if (!is("nop fence*")) {
    effect.flow = Flow::Unknown;
  }
  // The last register of `sw a0,symbol,t6` and its like only receives a part of the address.
  if (is("jump") || ((is(kLoads) || is(kStores)) && countOf(tokens, ",") == 2))
    markDef(effect, tokens.size() - 1);
  return effect;
}

}  // namespace

// ra is never renamed, since `ret` and `call` use it without naming it.
const Isa kIsa{.commentMark = "#",
               .registerNamed = registerNamed,
               .unitOfDwarfNumber = unitOfSameNumber,
               .effectOf = effectOf,
               .arguments = unitRanges({{10, 17}, {kFirstFloat + 10, kFirstFloat + 17}}),
               .results = unitRanges({{10, 11}, {kFirstFloat + 10, kFirstFloat + 11}}),
               .calleeSaved = unitRanges({{8, 9},
                                          {18, 27},
                                          {kFirstFloat + 8, kFirstFloat + 9},
                                          {kFirstFloat + 18, kFirstFloat + 27}}),
               .temporaries = unitRanges({{5, 7}, {28, 31}}),
               .reserved = unitRanges({{0, 4}})};

}  // namespace dagcc::diff::riscv
