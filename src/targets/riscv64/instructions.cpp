// The instruction table. A row has an instruction's text, its operands, its traits and its latency.
// The latencies are of the kind that in-order cores have; none has been measured.
//
// The assembler picks the compressed form of any instruction that has one, and expands `li`, `la`,
// `lla` and `call`. The linker then shortens what it can.
#include "targets/riscv64/instructions.h"

namespace dagcc::riscv64 {
namespace {

using namespace machine::specs;
using machine::InstrDesc, machine::OperandSpec;
using enum machine::Relocation;

template <unsigned Bits>
constexpr bool isUnsigned(int64_t value) {
  return fitsUnsigned(value, Bits);
}
constexpr bool isImm32(int64_t value) { return fitsSigned(value, 32); }
// Such as 0x3ff0000000000000: a constant that takes one instruction, shifted left.
constexpr bool isShifted(int64_t value) {
  return value != 0 && fitsSigned(value >> trailingZeros(value), 12);
}
constexpr bool isMask(int64_t value) { return isLowMask(value); }
// A branch reaches only 4 KiB, but beyond that the assembler inverts it around a jump.
constexpr bool isJumpDistance(int64_t bytes) { return fitsSigned(bytes, 21); }

constexpr OperandSpec kOut = def(GPR), kIn = use(GPR), kEarly = earlyClobber(GPR);
constexpr OperandSpec kTarget = block(isJumpDistance);
constexpr OperandSpecs kR{kOut, kIn, kIn}, kUnary{kOut, kIn};
constexpr OperandSpecs kI{kOut, kIn, imm(isImm12)};
constexpr OperandSpecs kShift{kOut, kIn, imm(isUnsigned<6>)};
constexpr OperandSpecs kShiftW{kOut, kIn, imm(isUnsigned<5>)};
// The offset may be the low part of a symbol's address.
constexpr OperandSpecs kLoad{def(), base(), immOrSymbol(isImm12, Absolute)};
constexpr OperandSpecs kStore{use(), base(), immOrSymbol(isImm12, Absolute)};
// The last operand says whether the floats are single or double.
constexpr OperandSpecs kFloat1{def(FPR), use(FPR), kElement};
constexpr OperandSpecs kFloat2{def(FPR), use(FPR), use(FPR), kElement};
constexpr OperandSpecs kFloat3{def(FPR), use(FPR), use(FPR), use(FPR), kElement};
constexpr OperandSpecs kFloatTest{kOut, use(FPR), use(FPR), kElement};
constexpr OperandSpecs kToFloat{def(FPR), kIn, kElement}, kToInteger{kOut, use(FPR), kElement};
constexpr OperandSpecs kThreadLocal{kOut, symbol(ThreadLocal)};

constexpr ImplicitOperands kUsesScratch{{}, unitOf(kScratch)}, kCall{{}, kCallerSaved};
constexpr ImplicitOperands kLosesAll{{}, kCallerSaved | kCalleeSaved};
constexpr uint16_t kConstant = kRematerializable, kLeaves = kIsBarrier | kIsReturn;

// clang-format off
constexpr InstrDesc kInstrs[] = {
    {ADD,   "add {0},{1},{2}",   kR},
    {SUB,   "sub {0},{1},{2}",   kR},
    {AND,   "and {0},{1},{2}",   kR},
    {OR,    "or {0},{1},{2}",    kR},
    {XOR,   "xor {0},{1},{2}",   kR},
    {SLL,   "sll {0},{1},{2}",   kR},
    {SRL,   "srl {0},{1},{2}",   kR},
    {SRA,   "sra {0},{1},{2}",   kR},
    {SLT,   "slt {0},{1},{2}",   kR},
    {SLTU,  "sltu {0},{1},{2}",  kR},
    {ADDI,  "addi {0},{1},{2}",  {kOut, base(), imm(isImm12)}},
    {ANDI,  "andi {0},{1},{2}",  kI},
    {ORI,   "ori {0},{1},{2}",   kI},
    {XORI,  "xori {0},{1},{2}",  kI},
    {SLLI,  "slli {0},{1},{2}",  kShift},
    {SRLI,  "srli {0},{1},{2}",  kShift},
    {SRAI,  "srai {0},{1},{2}",  kShift},
    {SLTI,  "slti {0},{1},{2}",  kI},
    {SLTIU, "sltiu {0},{1},{2}", kI},
    // A `w` instruction reads the low 32 bits of its inputs, and sign-extends its result.
    {ADDW,  "addw {0},{1},{2}",  kR},
    {SUBW,  "subw {0},{1},{2}",  kR},
    {SLLW,  "sllw {0},{1},{2}",  kR},
    {SRLW,  "srlw {0},{1},{2}",  kR},
    {SRAW,  "sraw {0},{1},{2}",  kR},
    {ADDIW, "addiw {0},{1},{2}", kI},
    {SLLIW, "slliw {0},{1},{2}", kShiftW},
    {SRLIW, "srliw {0},{1},{2}", kShiftW},
    {SRAIW, "sraiw {0},{1},{2}", kShiftW},
    {MUL,   "mul {0},{1},{2}",   kR, 0, 3},
    {MULH,  "mulh {0},{1},{2}",  kR, 0, 3},
    {MULHU, "mulhu {0},{1},{2}", kR, 0, 3},
    {DIV,   "div {0},{1},{2}",   kR, 0, 30},
    {DIVU,  "divu {0},{1},{2}",  kR, 0, 30},
    {REM,   "rem {0},{1},{2}",   kR, 0, 30},
    {REMU,  "remu {0},{1},{2}",  kR, 0, 30},
    {MULW,  "mulw {0},{1},{2}",  kR, 0, 3},
    {DIVW,  "divw {0},{1},{2}",  kR, 0, 20},
    {DIVUW, "divuw {0},{1},{2}", kR, 0, 20},
    {REMW,  "remw {0},{1},{2}",  kR, 0, 20},
    {REMUW, "remuw {0},{1},{2}", kR, 0, 20},
    {MV,     "mv {0},{1}",     kUnary},
    {SEXT_W, "sext.w {0},{1}", kUnary},
    {SEQZ,   "seqz {0},{1}",   kUnary},
    {SNEZ,   "snez {0},{1}",   kUnary},

    // No constant and no address takes more than two instructions.
    {LI,         "li {0},{1}",                             {kOut, imm(isImm32)}, kConstant},
    {LIshifted,  "li {0},{1:odd}\nslli {0},{0},{1:ctz}",   {kOut, imm(isShifted)}, kConstant, 2},
    {LImask,     "li {0},-1\nsrli {0},{0},{1:clz}",        {kOut, imm(isMask)}, kConstant, 2},
    {LIpooled,   "ld {0},{1}",                             {kOut, symbol(PcRelative)}, kConstant, 4},
    {ADDIslot,   "addi {0},{1},{2}",                       {kOut, base(), imm(isImm12)}, kConstant},
    {LUI,        "lui {0},%hi({1})",                       {kOut, symbol(Absolute)}, kConstant},
    {LAabsolute, "lui {0},%hi({1})\naddi {0},{0},%lo({1})", {kOut, symbol(Absolute)}, kConstant, 2},
    {LLA,        "lla {0},{1}",                            {kOut, symbol(PcRelative)}, kConstant, 2},
    {LA,         "la {0},{1}",                             {kOut, symbol(Got)}, kConstant, 4},

    {LB,  "lb {0},{2:lo}({1})",  kLoad, kMayLoad, 3},
    {LBU, "lbu {0},{2:lo}({1})", kLoad, kMayLoad, 3},
    {LH,  "lh {0},{2:lo}({1})",  kLoad, kMayLoad, 3},
    {LHU, "lhu {0},{2:lo}({1})", kLoad, kMayLoad, 3},
    {LW,  "lw {0},{2:lo}({1})",  kLoad, kMayLoad, 3},
    {LWU, "lwu {0},{2:lo}({1})", kLoad, kMayLoad, 3},
    {LD,  "ld {0},{2:lo}({1})",  kLoad, kMayLoad, 3},
    {FLW, "flw {0},{2:lo}({1})", kLoad, kMayLoad, 3},
    {FLD, "fld {0},{2:lo}({1})", kLoad, kMayLoad, 3},
    {SB,  "sb {0},{2:lo}({1})",  kStore, kMayStore},
    {SH,  "sh {0},{2:lo}({1})",  kStore, kMayStore},
    {SW,  "sw {0},{2:lo}({1})",  kStore, kMayStore},
    {SD,  "sd {0},{2:lo}({1})",  kStore, kMayStore},
    {FSW, "fsw {0},{2:lo}({1})", kStore, kMayStore},
    {FSD, "fsd {0},{2:lo}({1})", kStore, kMayStore},
    // An `auipc`, and then the access above whose opcode is the last operand.
    {LOADpc,  "{2:mnemonic} {0},{1}",    {kOut, symbol(PcRelative), imm()}, kMayLoad, 4},
    {FLOADpc, "{2:mnemonic} {0},{1},t6", {def(FPR), symbol(PcRelative), imm()}, kMayLoad, 4, &kUsesScratch},
    {STOREpc, "{2:mnemonic} {0},{1},t6", {use(), symbol(PcRelative), imm()}, kMayStore, 1, &kUsesScratch},
    {LWtable, "lw {0},0({1})", kUnary, 0, 3},

    {FADD,   "fadd.{3:fmt} {0},{1},{2}",       kFloat2, 0, 5},
    {FSUB,   "fsub.{3:fmt} {0},{1},{2}",       kFloat2, 0, 5},
    {FMUL,   "fmul.{3:fmt} {0},{1},{2}",       kFloat2, 0, 5},
    {FDIV,   "fdiv.{3:fmt} {0},{1},{2}",       kFloat2, 0, 25},
    {FSQRT,  "fsqrt.{2:fmt} {0},{1}",          kFloat1, 0, 25},
    {FNEG,   "fneg.{2:fmt} {0},{1}",           kFloat1, 0, 2},
    {FABS,   "fabs.{2:fmt} {0},{1}",           kFloat1, 0, 2},
    {FMADD,  "fmadd.{4:fmt} {0},{1},{2},{3}",  kFloat3, 0, 5},
    {FMSUB,  "fmsub.{4:fmt} {0},{1},{2},{3}",  kFloat3, 0, 5},
    {FNMSUB, "fnmsub.{4:fmt} {0},{1},{2},{3}", kFloat3, 0, 5},
    {FEQ,    "feq.{3:fmt} {0},{1},{2}",        kFloatTest, 0, 4},
    {FLT,    "flt.{3:fmt} {0},{1},{2}",        kFloatTest, 0, 4},
    {FLE,    "fle.{3:fmt} {0},{1},{2}",        kFloatTest, 0, 4},
    // A single lies in the low half of its register, under 32 ones. So it can move as a double.
    {FMV,       "fmv.d {0},{1}",               {def(FPR), use(FPR)}, 0, 2},
    {FCVT_S_D,  "fcvt.s.d {0},{1}",            {def(FPR), use(FPR)}, 0, 2},
    {FCVT_D_S,  "fcvt.d.s {0},{1}",            {def(FPR), use(FPR)}, 0, 2},
    {FCVT_F_L,  "fcvt.{2:fmt}.l {0},{1}",      kToFloat, 0, 4},
    {FCVT_F_LU, "fcvt.{2:fmt}.lu {0},{1}",     kToFloat, 0, 4},
    {FCVT_F_W,  "fcvt.{2:fmt}.w {0},{1}",      kToFloat, 0, 4},
    {FCVT_F_WU, "fcvt.{2:fmt}.wu {0},{1}",     kToFloat, 0, 4},
    {FCVT_L_F,  "fcvt.l.{2:fmt} {0},{1},rtz",  kToInteger, 0, 4},
    {FCVT_LU_F, "fcvt.lu.{2:fmt} {0},{1},rtz", kToInteger, 0, 4},
    {FCVT_W_F,  "fcvt.w.{2:fmt} {0},{1},rtz",  kToInteger, 0, 4},
    {FMV_W_X,     "fmv.w.x {0},{1}",  {def(FPR), kIn}, 0, 2},
    {FMV_D_X,     "fmv.d.x {0},{1}",  {def(FPR), kIn}, 0, 2},
    {FMV_X_W,     "fmv.x.w {0},{1}",  {kOut, use(FPR)}, 0, 2},
    {FMV_X_D,     "fmv.x.d {0},{1}",  {kOut, use(FPR)}, 0, 2},
    {FMV_W_Xzero, "fmv.w.x {0},zero", {def(FPR)}, kConstant, 2},
    {FMV_D_Xzero, "fmv.d.x {0},zero", {def(FPR)}, kConstant, 2},
    {FLWpooled,   "flw {0},{1},t6",   {def(FPR), symbol(PcRelative)}, kConstant, 4, &kUsesScratch},
    {FLDpooled,   "fld {0},{1},t6",   {def(FPR), symbol(PcRelative)}, kConstant, 4, &kUsesScratch},

    {J,      "j {0}",            {kTarget}, kIsBarrier},
    {Jfar,   "jump {0},t6",      {block()}, kIsBarrier, 1, &kUsesScratch},
    {BCC,    "b{0} {1},{2},{3}", {kCondition, kIn, kIn, kTarget}, kIsBranch},
    {JR,     "jr {0}",           {kIn}, kIsBarrier},
    {RET,    "ret",              {}, kLeaves},
    {CALL,   "call {0}",         {symbol(Call)}, kIsCall, 1, &kCall},
    {JALR,   "jalr {0}",         {kIn}, kIsCall, 1, &kCall},
    {TAIL,   "tail {0}",         {symbol(Call)}, kLeaves},
    {JRtail, "jr {0}",           {useIn(kT1)}, kLeaves},  // A register that no epilogue restores.
    // The unwinder enters at the landing pad, with the exception in a0.
    {CALLpad, "{:site}call {0}\nli t1,0\nj 1f\n{:pad}mv t1,a0\n1:", {symbol(Call)}, kIsCall, 1, &kCall},
    {JALRpad, "{:site}jalr {0}\nli t1,0\nj 1f\n{:pad}mv t1,a0\n1:", {useIn(kT1)}, kIsCall, 1, &kCall},
    // There is no conditional move, so a select branches over a move.
    {SELECT,    "b{3} {4},{5},1f\nmv {0},{2}\n1:",    {kOut, tiedTo(0), kIn, kCondition, kIn, kIn}, 0, 2},
    {SELECTimm, "b{3} {4},{5},1f\nli {0},{2}\n1:",    {kOut, tiedTo(0), imm(isImm12), kCondition, kIn, kIn}, 0, 2},
    {FSELECT,   "b{3} {4},{5},1f\nfmv.d {0},{2}\n1:", {def(FPR), tiedTo(0), use(FPR), kCondition, kIn, kIn}, 0, 2},

    {EBREAK,    "ebreak", {}, kHasSideEffects},
    {EBREAKend, "ebreak", {}, kHasSideEffects | kIsBarrier},
    // Moves the stack pointer down to its operand, a page at a time.
    {PROBE,   "1: addi sp,sp,-2048\naddi sp,sp,-2048\nsd zero,0(sp)\nbne sp,{0},1b", {kIn}, kHasSideEffects},
    // A jump brings back only the registers that find the frame, so all others count as lost.
    {SETJMP,  "lla t1,1f\nsd s0,0({1})\nsd t1,8({1})\nsd sp,16({1})\nsd s1,24({1})\n"
              "li {0},0\nj 2f\n1: li {0},1\n2:", {defIn(kA0), useIn(kA0 + 1)}, kIsCall, 1, &kLosesAll},
    {LONGJMP, "ld s0,0({0})\nld t1,8({0})\nld sp,16({0})\nld s1,24({0})\njr t1",
              {useIn(kA0)}, kHasSideEffects},

    {FENCE,     "fence rw,rw", {}, kHasSideEffects},
    // There is no atomic subtraction, so for that the operand is negated and added.
    {AMOupdate, "{4:sign} {0},{2}\namo{4:update}.{3:size} {0},{0},({1})",
                {kEarly, kIn, kIn, imm(), imm()}, kHasSideEffects},
    {AMOSWAP,   "amoswap.{3:size} {0},{2},({1})", {kOut, kIn, kIn, imm()}, kHasSideEffects},
    {LR_SC,     "1: lr.{5:size} {0},({2})\nbne {0},{3},2f\nsc.{5:size} {1},{4},({2})\nbnez {1},1b\n2:",
                {kEarly, kEarly, kIn, kIn, kIn, imm()}, kHasSideEffects},

    {TLSpointer, "mv {0},tp", {kOut}, kConstant},
    {TLSle, "lui {0},%tprel_hi({1})\nadd {0},{0},tp,%tprel_add({1})\naddi {0},{0},%tprel_lo({1})",
            kThreadLocal, kConstant, 3},
    {TLSie, "la.tls.ie {0},{1}\nadd {0},{0},tp", kThreadLocal, kConstant, 5},
    {TLSgd, "la.tls.gd {0},{1}\ncall __tls_get_addr", {defIn(kA0), symbol(ThreadLocal)}, kIsCall, 1, &kCall},

    // Zba: address generation.
    {SH1ADD,    "sh1add {0},{1},{2}",    kR},
    {SH2ADD,    "sh2add {0},{1},{2}",    kR},
    {SH3ADD,    "sh3add {0},{1},{2}",    kR},
    {ADD_UW,    "add.uw {0},{1},{2}",    kR},
    {SH1ADD_UW, "sh1add.uw {0},{1},{2}", kR},
    {SH2ADD_UW, "sh2add.uw {0},{1},{2}", kR},
    {SH3ADD_UW, "sh3add.uw {0},{1},{2}", kR},
    {SLLI_UW,   "slli.uw {0},{1},{2}",   kShift},
    {ZEXT_W,    "zext.w {0},{1}",        kUnary},
    // Zbb: basic bit manipulation.
    {ANDN,   "andn {0},{1},{2}",  kR},
    {ORN,    "orn {0},{1},{2}",   kR},
    {XNOR,   "xnor {0},{1},{2}",  kR},
    {MIN,    "min {0},{1},{2}",   kR},
    {MINU,   "minu {0},{1},{2}",  kR},
    {MAX,    "max {0},{1},{2}",   kR},
    {MAXU,   "maxu {0},{1},{2}",  kR},
    {ROR,    "ror {0},{1},{2}",   kR},
    {RORW,   "rorw {0},{1},{2}",  kR},
    {RORI,   "rori {0},{1},{2}",  kShift},
    {RORIW,  "roriw {0},{1},{2}", kShiftW},
    {CLZ,    "clz {0},{1}",       kUnary},
    {CLZW,   "clzw {0},{1}",      kUnary},
    {CTZ,    "ctz {0},{1}",       kUnary},
    {CTZW,   "ctzw {0},{1}",      kUnary},
    {CPOP,   "cpop {0},{1}",      kUnary},
    {CPOPW,  "cpopw {0},{1}",     kUnary},
    {SEXT_B, "sext.b {0},{1}",    kUnary},
    {SEXT_H, "sext.h {0},{1}",    kUnary},
    {ZEXT_H, "zext.h {0},{1}",    kUnary},
    {REV8,   "rev8 {0},{1}",      kUnary},
    // Zbs: single bits.
    {BSET,  "bset {0},{1},{2}",  kR},
    {BCLR,  "bclr {0},{1},{2}",  kR},
    {BINV,  "binv {0},{1},{2}",  kR},
    {BEXT,  "bext {0},{1},{2}",  kR},
    {BSETI, "bseti {0},{1},{2}", kShift},
    {BCLRI, "bclri {0},{1},{2}", kShift},
    {BINVI, "binvi {0},{1},{2}", kShift},
    {BEXTI, "bexti {0},{1},{2}", kShift},
};
// clang-format on
static_assert(machine::isWellFormed(kInstrs));

}  // namespace

std::span<const InstrDesc> instructions() { return kInstrs; }

}  // namespace dagcc::riscv64
