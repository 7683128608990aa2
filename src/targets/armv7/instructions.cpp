// The instruction table. `{:if}` is where a predicable one takes its condition. Latencies are
// roughly the Cortex-A9's.
#include "targets/armv7/instructions.h"

#include "targets/armv7/neon/operations.h"

namespace dagcc::armv7 {
namespace {

using namespace machine::specs;
using machine::InstrDesc, machine::OperandSpec;
using enum machine::Relocation;

constexpr bool isQuadOffset(int64_t value) { return isVfpOffset(value) && isVfpOffset(value + 8); }
constexpr bool isByte(int64_t value) { return fitsUnsigned(value, 8); }
constexpr bool isShiftedByte(int64_t value) {
  return isByte(value >> (std::countr_zero(static_cast<uint32_t>(value)) & 24));
}
constexpr bool isFieldWidth(int64_t value) { return value >= 1 && value <= 32; }
constexpr bool isLaneShift(int64_t value) { return value >= 1 && value <= 63; }
constexpr bool isBranchDistance(int64_t bytes) { return fitsSigned(bytes - 8, 26); }

// VFP can hold in an instruction a float with four bits of fraction and an exponent from -3 to 4.
template <unsigned FractionBits, unsigned ExponentBits>
constexpr bool isShortFloat(int64_t bits) {
  const int64_t exponent =
      (bits >> FractionBits & lowBits(ExponentBits)) - lowBits(ExponentBits - 1);
  return (bits & lowBits(FractionBits - 4)) == 0 && exponent >= -3 && exponent <= 4;
}

constexpr OperandSpec kOut = def(GPR), kIn = use(GPR), kByte = imm(isRotatedByte);
constexpr OperandSpec kAmount = imm(isShiftAmount), kTarget = block(isBranchDistance);
constexpr OperandSpecs kRi{kOut, kIn, kByte}, kRr{kOut, kIn, kIn}, kR{kOut, kIn};
constexpr OperandSpecs kRs{kOut, kIn, kIn, kShiftKind, kAmount};
constexpr OperandSpecs kRsr{kOut, kIn, kIn, kShiftKind, kIn};
constexpr OperandSpecs kCompareRs{kIn, kIn, kShiftKind, kAmount};
constexpr OperandSpecs kField{kOut, kIn, imm(), imm(isFieldWidth)};
constexpr OperandSpecs kUpdateIf{kOut, tiedTo(0), kByte, kCondition};
constexpr OperandSpecs kWideAccumulate{kOut, kOut, tiedTo(0), tiedTo(1), kIn, kIn};
constexpr OperandSpecs kLanes1{def(), use(), kElement}, kLanes2{def(), use(), use(), kElement};
constexpr OperandSpecs kAccumulate{def(), tiedTo(0), use(), use(), kElement};
constexpr OperandSpecs kShiftLanes{def(), use(), imm(isLaneShift), kElement};
constexpr OperandSpecs kBits1{def(), use()}, kBits2{def(), use(), use()};
constexpr OperandSpecs kSingles2{def(DPRLow), use(DPRLow), use(DPRLow)};
constexpr OperandSpecs kSingles4{def(QPRLow), use(QPRLow), use(QPRLow)};
constexpr OperandSpecs kLoadUpdate{def(), kOut, tiedTo(1), imm()};
constexpr OperandSpecs kLoadUpdateReg{def(), kOut, tiedTo(1), kIn};
constexpr OperandSpecs kStoreUpdate{kOut, use(), tiedTo(0), imm()};
constexpr OperandSpecs kStoreUpdateReg{kOut, use(), tiedTo(0), kIn};
// A narrow operand is a d register or a half of a q register, and is followed by that half's
// number.
constexpr OperandSpecs kLong{def(), use(), kLane, use(), kLane, kElement};
constexpr OperandSpecs kWide{def(), use(), use(), kLane, kElement};
constexpr OperandSpecs kLongAccumulate{def(), tiedTo(0), use(), kLane, use(), kLane, kElement};
constexpr OperandSpecs kPermuteTwo{def(), def(), tiedTo(0), tiedTo(1), kElement};
constexpr OperandSpecs kUpdateBits{def(), tiedTo(0), use(), use()};
template <RegisterClass Tuple>
constexpr OperandSpecs kLoadLanes{def(Tuple), {OperandSpec::Tied, Tuple}, kLane, kIn};

constexpr ImplicitOperands kCall{.defs = kCallerSaved}, kMovesStack{unitsOf(kSp), unitsOf(kSp)};

constexpr ImplicitOperands kLosesAll{.defs = kCallerSaved | kCalleeSaved};
constexpr OperandSpec kEarly = earlyClobber(GPR), kThreadLocal = symbol(ThreadLocal);
constexpr uint16_t kLoops = kHasSideEffects | kSetsFlags;
constexpr uint16_t kCompares = kIsCompare | kSetsFlags, kReturns = kIsBarrier | kIsReturn;

// clang-format off
constexpr InstrDesc kInstrs[] = {
    {ADDri,  "add{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {ADDrr,  "add{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {ADDrs,  "add{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {ADDrsr, "add{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {SUBri,  "sub{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {SUBrr,  "sub{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {SUBrs,  "sub{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {SUBrsr, "sub{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {RSBri,  "rsb{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {RSBrr,  "rsb{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {RSBrs,  "rsb{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {RSBrsr, "rsb{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {ANDri,  "and{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {ANDrr,  "and{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {ANDrs,  "and{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {ANDrsr, "and{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {ORRri,  "orr{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {ORRrr,  "orr{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {ORRrs,  "orr{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {ORRrsr, "orr{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {EORri,  "eor{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {EORrr,  "eor{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {EORrs,  "eor{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {EORrsr, "eor{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {BICri,  "bic{:if} {0}, {1}, #{2:bits}",           kRi, kPredicable},
    {BICrr,  "bic{:if} {0}, {1}, {2}",                 kRr, kPredicable},
    {BICrs,  "bic{:if} {0}, {1}, {2}, {3} #{4}", kRs, kPredicable, 2},
    {BICrsr, "bic{:if} {0}, {1}, {2}, {3} {4}",  kRsr, kPredicable, 3},
    {CMPri,  "cmp{:if} {0}, #{1:bits}",           {kIn, kByte}, kCompares | kPredicable},
    {CMPrr,  "cmp{:if} {0}, {1}",                 {kIn, kIn}, kCompares | kPredicable},
    {CMPrs,  "cmp{:if} {0}, {1}, {2} #{3}", kCompareRs, kCompares | kPredicable, 2},
    {CMPrsr, "cmp{:if} {0}, {1}, {2} {3}",
             {kIn, kIn, kShiftKind, kIn}, kCompares | kPredicable, 3},
    {TSTri,  "tst{:if} {0}, #{1:bits}",           {kIn, kByte}, kCompares | kPredicable},
    {TSTrr,  "tst{:if} {0}, {1}",                 {kIn, kIn}, kCompares | kPredicable},
    {TSTrs,  "tst{:if} {0}, {1}, {2} #{3}", kCompareRs, kCompares | kPredicable, 2},
    {TSTrsr, "tst{:if} {0}, {1}, {2} {3}",
             {kIn, kIn, kShiftKind, kIn}, kCompares | kPredicable, 3},
    {CMNri,  "cmn{:if} {0}, #{1:bits}",           {kIn, kByte}, kCompares | kPredicable},
    {ADDSri, "adds {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {ADDSrr, "adds {0}, {1}, {2}",       kRr, kSetsFlags},
    {SUBSri, "subs {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {SUBSrr, "subs {0}, {1}, {2}",       kRr, kSetsFlags},
    {RSBSri, "rsbs {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {ANDSri, "ands {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {ANDSrr, "ands {0}, {1}, {2}",       kRr, kSetsFlags},
    {ORRSrr, "orrs {0}, {1}, {2}",       kRr, kSetsFlags},
    {MOVSr,  "movs {0}, {1}",            kR, kSetsFlags},
    {ADDSrs, "adds {0}, {1}, {2}, {3} #{4}", kRs, kSetsFlags, 2},
    {SUBSrs, "subs {0}, {1}, {2}, {3} #{4}", kRs, kSetsFlags, 2},
    {ANDSrs, "ands {0}, {1}, {2}, {3} #{4}", kRs, kSetsFlags, 2},
    {EORSrr, "eors {0}, {1}, {2}",       kRr, kSetsFlags},
    {BICSri, "bics {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {SHIFTSi, "{2}s {0}, {1}, #{3}", {kOut, kIn, kShiftKind, kAmount}, kSetsFlags},
    {BICSrr, "bics {0}, {1}, {2}",       kRr, kSetsFlags},
    {ORRSrs, "orrs {0}, {1}, {2}, {3} #{4}", kRs, kSetsFlags, 2},
    {EORSri, "eors {0}, {1}, #{2:bits}", kRi, kSetsFlags},
    {EORSrs, "eors {0}, {1}, {2}, {3} #{4}", kRs, kSetsFlags, 2},
    {ADCri,  "adc {0}, {1}, #{2:bits}",  kRi, kReadsFlags},
    {ADCrr,  "adc {0}, {1}, {2}",        kRr, kReadsFlags},
    {SBCri,  "sbc {0}, {1}, #{2:bits}",  kRi, kReadsFlags},
    {SBCrr,  "sbc {0}, {1}, {2}",        kRr, kReadsFlags},
    {RSCri,  "rsc {0}, {1}, #{2:bits}",  kRi, kReadsFlags},
    {SBCSri, "sbcs {0}, {1}, #{2:bits}", kRi, kReadsFlags | kSetsFlags},
    {SBCSrr, "sbcs {0}, {1}, {2}",       kRr, kReadsFlags | kSetsFlags},

    {MOVr,   "mov{:if} {0}, {1}",              kR, kPredicable},
    {MVNr,   "mvn{:if} {0}, {1}",              kR, kPredicable},
    {SHIFTi, "{2}{:if} {0}, {1}, #{3}",  {kOut, kIn, kShiftKind, kAmount}, kPredicable},
    {SHIFTr, "{2}{:if} {0}, {1}, {3}",   {kOut, kIn, kShiftKind, kIn}, kPredicable, 2},
    {MOVi,   "mov{:if} {0}, #{1:bits}",        {kOut, kByte}, kRematerializable | kPredicable},
    {MVNi,   "mvn{:if} {0}, #{1:bits}",        {kOut, kByte}, kRematerializable | kPredicable},
    {MOVW,   "movw{:if} {0}, #{1}",
             {kOut, imm(isHalfword)}, kRematerializable | kPredicable},
    {MOVWT,  "movw{:if} {0}, #{1:low}\n"
             "movt{:if} {0}, #{1:high}",       {kOut, imm()}, kRematerializable | kPredicable},
    {MOVCCr, "mov{3} {0}, {2}",           {kOut, tiedTo(0), kIn, kCondition}, kReadsFlags},
    {MOVCCi, "mov{3} {0}, #{2:bits}",     kUpdateIf, kReadsFlags},
    {MVNCCi, "mvn{3} {0}, #{2:bits}",     kUpdateIf, kReadsFlags},
    {ADDCCi, "add{3} {0}, {1}, #{2:bits}", kUpdateIf, kReadsFlags},
    {SUBCCi, "sub{3} {0}, {1}, #{2:bits}", kUpdateIf, kReadsFlags},
    {ORRCCi, "orr{3} {0}, {1}, #{2:bits}", kUpdateIf, kReadsFlags},
    {ADDslot,     "add{:if} {0}, {1}, #{2}",
                  {kOut, base(), kByte}, kRematerializable | kPredicable},
    {ADDoutgoing, "add{:if} {0}, {1}, #{2}",   {kOut, base(), kByte}, kPredicable},
    {ADDRESS,    "movw{:if} {0}, #{1:lo}\n"
                 "movt{:if} {0}, #{1:hi}",
                 {kOut, symbol(Absolute)}, kRematerializable | kPredicable},
    {ADDRESSpic, "movw {0}, #{1:lo}\n"
                 "movt {0}, #{1:hi}\n"
                 "add {0}, pc, {0}",       {kOut, symbol(PcRelative)}, kRematerializable, 2},
    // No relocation lets `movw` reach the global offset table, so the distance sits in the code.
    {ADDRESSgot, "ldr {0}, [pc, #4]\n"
                 "ldr {0}, [pc, {0}]\n"
                 "b .+8\n"
                 ".word {1}(GOT_PREL)",    {kOut, symbol(Got)}, kRematerializable, 6},

    {MUL,   "mul{:if} {0}, {1}, {2}",        kRr, kPredicable, 4},
    {MLA,   "mla{:if} {0}, {1}, {2}, {3}",   {kOut, kIn, kIn, kIn}, kPredicable, 4},
    {MLS,   "mls{:if} {0}, {1}, {2}, {3}",   {kOut, kIn, kIn, kIn}, kPredicable, 4},
    {UMULL, "umull{:if} {0}, {1}, {2}, {3}", {kOut, kOut, kIn, kIn}, kPredicable, 5},
    {SMULL, "smull{:if} {0}, {1}, {2}, {3}", {kOut, kOut, kIn, kIn}, kPredicable, 5},
    {UMLAL, "umlal{:if} {0}, {1}, {4}, {5}", kWideAccumulate, kPredicable, 5},
    {SMLAL, "smlal{:if} {0}, {1}, {4}, {5}", kWideAccumulate, kPredicable, 5},
    {SMMUL, "smmul{:if} {0}, {1}, {2}",      kRr, kPredicable, 5},
    {SDIV,  "sdiv{:if} {0}, {1}, {2}",       kRr, kPredicable, 12},
    {UDIV,  "udiv{:if} {0}, {1}, {2}",       kRr, kPredicable, 12},
    {UXTH,  "uxth{:if} {0}, {1}",            kR, kPredicable},
    {SXTB,  "sxtb{:if} {0}, {1}",            kR, kPredicable},
    {SXTH,  "sxth{:if} {0}, {1}",            kR, kPredicable},
    {UXTAB, "uxtab{:if} {0}, {1}, {2}",      kRr, kPredicable, 2},
    {UXTAH, "uxtah{:if} {0}, {1}, {2}",      kRr, kPredicable, 2},
    {SXTAB, "sxtab{:if} {0}, {1}, {2}",      kRr, kPredicable, 2},
    {SXTAH, "sxtah{:if} {0}, {1}, {2}",      kRr, kPredicable, 2},
    {UBFX,  "ubfx{:if} {0}, {1}, #{2}, #{3}", kField, kPredicable},
    {SBFX,  "sbfx{:if} {0}, {1}, #{2}, #{3}", kField, kPredicable},
    {BFC,   "bfc{:if} {0}, #{2}, #{3}",
            {kOut, tiedTo(0), imm(), imm(isFieldWidth)}, kPredicable},
    {CLZ,   "clz{:if} {0}, {1}",             kR, kPredicable},
    {RBIT,  "rbit{:if} {0}, {1}",            kR, kPredicable},
    {REV,   "rev{:if} {0}, {1}",             kR, kPredicable},

    {LDR,   "ldr{:if} {0}, [{1}{2:offset}]",
            {kOut, base(), imm(isWordOffset)}, kMayLoad | kPredicable, 3},
    {LDRB,  "ldrb{:if} {0}, [{1}{2:offset}]",
            {kOut, base(), imm(isWordOffset)}, kMayLoad | kPredicable, 4},
    {LDRH,  "ldrh{:if} {0}, [{1}{2:offset}]",
            {kOut, base(), imm(isHalfOffset)}, kMayLoad | kPredicable, 4},
    {LDRSB, "ldrsb{:if} {0}, [{1}{2:offset}]",
            {kOut, base(), imm(isHalfOffset)}, kMayLoad | kPredicable, 4},
    {LDRSH, "ldrsh{:if} {0}, [{1}{2:offset}]",
            {kOut, base(), imm(isHalfOffset)}, kMayLoad | kPredicable, 4},
    {STR,   "str{:if} {0}, [{1}{2:offset}]",
            {kIn, base(), imm(isWordOffset)}, kMayStore | kPredicable},
    {STRB,  "strb{:if} {0}, [{1}{2:offset}]",
            {kIn, base(), imm(isWordOffset)}, kMayStore | kPredicable},
    {STRH,  "strh{:if} {0}, [{1}{2:offset}]",
            {kIn, base(), imm(isHalfOffset)}, kMayStore | kPredicable},
    {LDRr,  "ldr{:width}{:if} {0}, [{1}, {2}]",           kRr, kMayLoad | kPredicable, 3},
    {LDRrs, "ldr{:width}{:if} {0}, [{1}, {2}, {3} #{4}]", kRs, kMayLoad | kPredicable, 4},
    {STRr,  "str{:width}{:if} {0}, [{1}, {2}]",           {kIn, kIn, kIn}, kMayStore | kPredicable},
    {STRrs, "str{:width}{:if} {0}, [{1}, {2}, {3} #{4}]",
            {kIn, kIn, kIn, kShiftKind, kAmount}, kMayStore | kPredicable},
    {LDRpre,   "ldr{:width}{:if} {0}, [{1}, #{3}]!", kLoadUpdate, kMayLoad | kPredicable, 3},
    {LDRpost,  "ldr{:width}{:if} {0}, [{1}], #{3}",  kLoadUpdate, kMayLoad | kPredicable, 3},
    {LDRpostr, "ldr{:width}{:if} {0}, [{1}], {3}",   kLoadUpdateReg, kMayLoad | kPredicable, 3},
    {STRpre,   "str{:width}{:if} {1}, [{0}, #{3}]!", kStoreUpdate, kMayStore | kPredicable},
    {STRpost,  "str{:width}{:if} {1}, [{0}], #{3}",  kStoreUpdate, kMayStore | kPredicable},
    {STRpostr, "str{:width}{:if} {1}, [{0}], {3}",   kStoreUpdateReg, kMayStore | kPredicable},
    {LDRD,  "ldrd{:if} {0}, {1}, [{2}{3:offset}]",
            {kOut, kOut, kIn, imm(isHalfOffset)}, kMayLoad | kPredicable, 3},
    {STRD,  "strd{:if} {0}, {1}, [{2}{3:offset}]",
            {kIn, kIn, kIn, imm(isHalfOffset)}, kMayStore | kPredicable},
    // The immediate is the offset of the first word, from which the addressing mode follows.
    {LDM,   "ldm{1:mode}{:if} {0}, {{2}}", {kIn, imm(), variadic(kOut)}, kMayLoad | kPredicable, 3},
    {STM,   "stm{1:mode}{:if} {0}, {{2}}", {kIn, imm(), variadic(kIn)}, kMayStore | kPredicable},
    {VLDR,  "vldr{:if} {0}, [{1}{2:offset}]",
            {def(), base(), imm(isVfpOffset)}, kMayLoad | kPredicable, 4},
    {VSTR,  "vstr{:if} {0}, [{1}{2:offset}]",
            {use(), base(), imm(isVfpOffset)}, kMayStore | kPredicable},
    // For spills, since `vld1` and `vst1` take no offset.
    {VLDRq, "vldr {0:low}, [{1}{2:offset}]\n"
            "vldr {0:high}, [{1}{2:beyond}]", {def(QPR), base(), imm(isQuadOffset)}, kMayLoad, 4},
    {VSTRq, "vstr {0:low}, [{1}{2:offset}]\n"
            "vstr {0:high}, [{1}{2:beyond}]", {use(QPR), base(), imm(isQuadOffset)}, kMayStore},
    {VLD1,      "vld1.{:element} {{0:list}}, [{1}{:hint}]",      {def(), kIn}, kMayLoad, 4},
    {VLD1fixed, "vld1.{:element} {{0:list}}, [{1}{:hint}]!",     kLoadUpdate, kMayLoad, 4},
    {VLD1reg,   "vld1.{:element} {{0:list}}, [{1}{:hint}], {3}", kLoadUpdateReg, kMayLoad, 4},
    {VST1,      "vst1.{:element} {{0:list}}, [{1}{:hint}]",      {use(), kIn}, kMayStore},
    {VST1fixed, "vst1.{:element} {{1:list}}, [{0}{:hint}]!",     kStoreUpdate, kMayStore},
    {VST1reg,   "vst1.{:element} {{1:list}}, [{0}{:hint}], {3}", kStoreUpdateReg, kMayStore},
    {VLDM,     "vldmia {1}!, {{0}}", kLoadUpdate, kMayLoad, 4},
    {VSTM,     "vstmia {0}!, {{1}}", kStoreUpdate, kMayStore},
    {VLD1lane, "vld1.{3} {{1:lane}}, [{4}]", {def(), tiedTo(0), kLane, kElement, kIn}, kMayLoad, 4},
    {VLD1lanereg, "vld1.{4} {{2:lane}}, [{1}], {6}",
                  {def(), kOut, tiedTo(0), kLane, kElement, tiedTo(1), kIn}, kMayLoad, 4},
    {VLD1all,  "vld1.{2} {{0:all-lanes}}, [{1}]", {def(), kIn, kElement}, kMayLoad, 4},
    {VST1lane, "vst1.{2} {{0:lane}}, [{3}]", {use(), kLane, kElement, kIn}, kMayStore},
    {VLD2,  "vld2.{:element} {{0}}, [{1}]!",      {def(DPair), kOut, tiedTo(1)}, kMayLoad, 5},
    {VLD3,  "vld3.{:element} {{0}}, [{1}]!",      {def(DTriple), kOut, tiedTo(1)}, kMayLoad, 6},
    {VLD4,  "vld4.{:element} {{0}}, [{1}]!",      {def(DQuad), kOut, tiedTo(1)}, kMayLoad, 6},
    {VLD2q, "vld2.{:element} {{0:list}}, [{1}]!", {def(QPair), kOut, tiedTo(1)}, kMayLoad, 5},
    {VLD3q, "vld3.{:element} {{0:low}}, [{1}]!\n"
            "vld3.{:element} {{0:high}}, [{1}]!", {def(QTriple), kOut, tiedTo(1)}, kMayLoad, 7},
    {VLD4q, "vld4.{:element} {{0:low}}, [{1}]!\n"
            "vld4.{:element} {{0:high}}, [{1}]!", {def(QQuad), kOut, tiedTo(1)}, kMayLoad, 7},
    {VST2,  "vst2.{:element} {{1}}, [{0}]!",      {kOut, use(DPair), tiedTo(0)}, kMayStore},
    {VST3,  "vst3.{:element} {{1}}, [{0}]!",      {kOut, use(DTriple), tiedTo(0)}, kMayStore},
    {VST4,  "vst4.{:element} {{1}}, [{0}]!",      {kOut, use(DQuad), tiedTo(0)}, kMayStore},
    {VST2q, "vst2.{:element} {{1:list}}, [{0}]!", {kOut, use(QPair), tiedTo(0)}, kMayStore},
    {VST3q, "vst3.{:element} {{1:low}}, [{0}]!\n"
            "vst3.{:element} {{1:high}}, [{0}]!", {kOut, use(QTriple), tiedTo(0)}, kMayStore},
    {VST4q, "vst4.{:element} {{1:low}}, [{0}]!\n"
            "vst4.{:element} {{1:high}}, [{0}]!", {kOut, use(QQuad), tiedTo(0)}, kMayStore},
    {VLD2still, "vld2.{:element} {{0:list}}, [{1}]", {def(), kIn}, kMayLoad, 6},
    {VLD3still, "vld3.{:element} {{0:list}}, [{1}]", {def(), kIn}, kMayLoad, 6},
    {VLD4still, "vld4.{:element} {{0:list}}, [{1}]", {def(), kIn}, kMayLoad, 6},
    {VST2still, "vst2.{:element} {{0:list}}, [{1}]", {use(), kIn}, kMayStore},
    {VST3still, "vst3.{:element} {{0:list}}, [{1}]", {use(), kIn}, kMayStore},
    {VST4still, "vst4.{:element} {{0:list}}, [{1}]", {use(), kIn}, kMayStore},
    {VLD2lane,  "vld2.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<DPair>, kMayLoad, 6},
    {VLD3lane,  "vld3.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<DTriple>, kMayLoad, 6},
    {VLD4lane,  "vld4.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<DQuad>, kMayLoad, 6},
    {VLD2laneq, "vld2.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<QPair>, kMayLoad, 6},
    {VLD3laneq, "vld3.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<QTriple>, kMayLoad, 6},
    {VLD4laneq, "vld4.{:element} {{1:field-lane}}, [{3}]", kLoadLanes<QQuad>, kMayLoad, 6},
    {VLD2all,   "vld2.{:element} {{0:all-lanes}}, [{1}]", {def(DPair), kIn}, kMayLoad, 6},
    {VLD3all,   "vld3.{:element} {{0:all-lanes}}, [{1}]", {def(DTriple), kIn}, kMayLoad, 6},
    {VLD4all,   "vld4.{:element} {{0:all-lanes}}, [{1}]", {def(DQuad), kIn}, kMayLoad, 6},
    {VST2lane,  "vst2.{:element} {{0:field-lane}}, [{2}]", {use(DPair), kLane, kIn}, kMayStore},
    {VST3lane,  "vst3.{:element} {{0:field-lane}}, [{2}]", {use(DTriple), kLane, kIn}, kMayStore},
    {VST4lane,  "vst4.{:element} {{0:field-lane}}, [{2}]", {use(DQuad), kLane, kIn}, kMayStore},
    {VST2laneq, "vst2.{:element} {{0:field-lane}}, [{2}]", {use(QPair), kLane, kIn}, kMayStore},
    {VST3laneq, "vst3.{:element} {{0:field-lane}}, [{2}]", {use(QTriple), kLane, kIn}, kMayStore},
    {VST4laneq, "vst4.{:element} {{0:field-lane}}, [{2}]", {use(QQuad), kLane, kIn}, kMayStore},

    {VADDf,  "vadd{:if}.f{3} {0}, {1}, {2}",  kLanes2, kPredicable, 4},
    {VSUBf,  "vsub{:if}.f{3} {0}, {1}, {2}",  kLanes2, kPredicable, 4},
    {VMULf,  "vmul{:if}.f{3} {0}, {1}, {2}",  kLanes2, kPredicable, 6},
    {VDIVf,  "vdiv{:if}.f{3} {0}, {1}, {2}",  kLanes2, kPredicable, 25},
    {VMLAf,  "vmla{:if}.f{4} {0}, {2}, {3}",  kAccumulate, kPredicable, 9},
    {VMLSf,  "vmls{:if}.f{4} {0}, {2}, {3}",  kAccumulate, kPredicable, 9},
    {VNMLSf, "vnmls{:if}.f{4} {0}, {2}, {3}", kAccumulate, kPredicable, 9},
    {VFMA,   "vfma{:if}.f{4} {0}, {2}, {3}",  kAccumulate, kPredicable, 8},
    {VFMS,   "vfms{:if}.f{4} {0}, {2}, {3}",  kAccumulate, kPredicable, 8},
    {VFNMS,  "vfnms{:if}.f{4} {0}, {2}, {3}", kAccumulate, kPredicable, 8},
    {VNEGf,  "vneg{:if}.f{2} {0}, {1}",       kLanes1, kPredicable},
    {VABSf,  "vabs{:if}.f{2} {0}, {1}",       kLanes1, kPredicable},
    {VSQRTf, "vsqrt{:if}.f{2} {0}, {1}",      kLanes1, kPredicable, 32},
    {VCMP,     "vcmp.f{2} {0}, {1}\nvmrs APSR_nzcv, fpscr",
               {use(), use(), kElement}, kSetsFlags, 4},
    {VCMPzero, "vcmp.f{1} {0}, #0\nvmrs APSR_nzcv, fpscr",  {use(), kElement}, kSetsFlags, 4},
    {VMOVs,  "vmov{:if}.f32 {0}, {1}",        {def(SPR), use(SPR)}, kPredicable},
    {VMOVd,  "vmov{:if}.f64 {0}, {1}",        {def(DPR), use(DPR)}, kPredicable},
    {VMOVCC, "vmov{3}.f{4} {0}, {2}", {def(), tiedTo(0), use(), kCondition, kElement}, kReadsFlags},
    {VMOVsi, "vmov{:if}.f32 {0}, #{1:f32}",
             {def(SPR), imm(isShortFloat<23, 8>)}, kRematerializable | kPredicable},
    {VMOVdi, "vmov{:if}.f64 {0}, #{1:f64}",
             {def(DPR), imm(isShortFloat<52, 11>)}, kRematerializable | kPredicable},
    {VMOVsconst, "movw {1}, #{2:low}\n"
                 "movt {1}, #{2:high}\n"
                 "vmov {0}, {1}",             {def(SPR), kOut, imm()}, kRematerializable, 3},
    {VLDRpooled, "movw {1}, #{2:lo}\n"
                 "movt {1}, #{2:hi}\n"
                 "vldr {0}, [{1}]",    {def(DPR), kOut, symbol(Absolute)}, kRematerializable, 5},
    {VLDRpooledpic, "movw {1}, #{2:lo}\n"
                    "movt {1}, #{2:hi}\n"
                    "add {1}, pc, {1}\n"
                    "vldr {0}, [{1}]", {def(DPR), kOut, symbol(PcRelative)}, kRematerializable, 6},
    {VLDRliteral, "vldr {0}, {1}",     {def(), symbol(PcRelative)}, kRematerializable, 4},
    {LDRliteral,  "ldr{:if} {0}, {1}", {kOut, symbol(PcRelative)}, kRematerializable | kPredicable, 3},
    {LITERALs, "{0}:\n.4byte {1:hex}",                 {symbol(None), imm()}, kHasSideEffects},
    {LITERALd, "{0}:\n.4byte {1:hex}\n.4byte {2:hex}",
               {symbol(None), imm(), imm()}, kHasSideEffects},
    {LITERALaddress, "{0}:\n.4byte {1}",     {symbol(None), symbol(Absolute)}, kHasSideEffects},
    {VMOVsr,  "vmov{:if} {0}, {1}",           {def(SPR), kIn}, kPredicable, 2},
    {VMOVrs,  "vmov{:if} {0}, {1}",           {kOut, use(SPR)}, kPredicable, 2},
    {VMOVdrr, "vmov{:if} {0}, {1}, {2}",      {def(DPR), kIn, kIn}, kPredicable, 2},
    {VMOVrrd, "vmov{:if} {0}, {1}, {2}",      {kOut, kOut, use(DPR)}, kPredicable, 2},
    {VCVTds, "vcvt{:if}.f64.f32 {0}, {1}",    {def(DPR), use(SPR)}, kPredicable, 4},
    {VCVTsd, "vcvt{:if}.f32.f64 {0}, {1}",    {def(SPR), use(DPR)}, kPredicable, 4},
    {VCVTfs, "vcvt{:if}.f{2}.s32 {0}, {1}",   {def(), use(SPR), kElement}, kPredicable, 4},
    {VCVTfu, "vcvt{:if}.f{2}.u32 {0}, {1}",   {def(), use(SPR), kElement}, kPredicable, 4},
    {VCVTsf, "vcvt{:if}.s32.f{2} {0}, {1}",   {def(SPR), use(), kElement}, kPredicable, 4},
    {VCVTuf, "vcvt{:if}.u32.f{2} {0}, {1}",   {def(SPR), use(), kElement}, kPredicable, 4},

    {VADD,  "vadd.i{3} {0}, {1}, {2}", kLanes2, 0, 3},
    {VSUB,  "vsub.i{3} {0}, {1}, {2}", kLanes2, 0, 3},
    {VMUL,  "vmul.i{3} {0}, {1}, {2}", kLanes2, 0, 7},
    {VMLA,  "vmla.i{4} {0}, {2}, {3}", kAccumulate, 0, 7},
    {VMLS,  "vmls.i{4} {0}, {2}, {3}", kAccumulate, 0, 7},
    {VNEG,  "vneg.s{2} {0}, {1}",      kLanes1, 0, 3},
    {VABS,  "vabs.s{2} {0}, {1}",      kLanes1, 0, 4},
    {VMINs, "vmin.s{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VMINu, "vmin.u{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VMAXs, "vmax.s{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VMAXu, "vmax.u{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VCEQ,  "vceq.i{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VCGTs, "vcgt.s{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VCGTu, "vcgt.u{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VCGEs, "vcge.s{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VCGEu, "vcge.u{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VSHLs, "vshl.s{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VSHLu, "vshl.u{3} {0}, {1}, {2}", kLanes2, 0, 4},
    {VSHLi, "vshl.i{3} {0}, {1}, #{2}", kShiftLanes, 0, 3},
    {VSHRs, "vshr.s{3} {0}, {1}, #{2}", kShiftLanes, 0, 3},
    {VSHRu, "vshr.u{3} {0}, {1}, #{2}", kShiftLanes, 0, 3},
    {VAND,  "vand {0}, {1}, {2}",      kBits2, 0, 3},
    {VORR,  "vorr {0}, {1}, {2}",      kBits2, 0, 3},
    {VEOR,  "veor {0}, {1}, {2}",      kBits2, 0, 3},
    {VBIC,  "vbic {0}, {1}, {2}",      kBits2, 0, 3},
    {VMVN,  "vmvn {0}, {1}",           kBits1, 0, 3},
    {VBSL,  "vbsl {0}, {2}, {3}",      kUpdateBits, 0, 3},
    {VMOVq, "vmov {0}, {1}",           {def(QPR), use(QPR)}, 0, 3},
    {VMOVi, "vmov.i{2} {0}, #{1}",     {def(), imm(isByte), kElement}, kRematerializable, 3},
    {VSWP,  "vswp {0}, {1}",           {def(), def(), tiedTo(0), tiedTo(1)}, 0, 3},
    {VSWPhalves, "vswp {0:high}, {1:low}", {def(), def(), tiedTo(0), tiedTo(1)}, 0, 3},
    {VTRN,  "vtrn.{4} {0}, {1}",       kPermuteTwo, 0, 3},
    {VZIP,  "vzip.{4} {0}, {1}",       kPermuteTwo, 0, 4},
    {VUZP,  "vuzp.{4} {0}, {1}",       kPermuteTwo, 0, 4},
    {VORN,  "vorn {0}, {1}, {2}",      kBits2, 0, 3},
    {VBIT,  "vbit {0}, {2}, {3}",      kUpdateBits, 0, 3},
    {VBIF,  "vbif {0}, {2}, {3}",      kUpdateBits, 0, 3},
    {VMOVshifted, "vmov.i{2} {0}, #{1:hex}", {def(), imm(isShiftedByte), kElement}, kRematerializable, 3},
    {VMVNshifted, "vmvn.i{2} {0}, #{1:hex}", {def(), imm(isShiftedByte), kElement}, kRematerializable, 3},
    {VTBL,  "vtbl.8 {0}, {{1:list}}, {2}", kBits2, 0, 3},
    {VTBL3, "vtbl.8 {0}, {{1}}, {2}",      {def(), use(DTriple), use()}, 0, 4},
    {VTBL4, "vtbl.8 {0}, {{1}}, {2}",      {def(), use(DQuad), use()}, 0, 4},
    {VTBX,  "vtbx.8 {0}, {{2:list}}, {3}", kUpdateBits, 0, 3},
    {VTBX3, "vtbx.8 {0}, {{2}}, {3}",      {def(), tiedTo(0), use(DTriple), use()}, 0, 4},
    {VTBX4, "vtbx.8 {0}, {{2}}, {3}",      {def(), tiedTo(0), use(DQuad), use()}, 0, 4},
    {VADDv, "vadd.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    {VSUBv, "vsub.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    {VMULv, "vmul.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    {VMLAv, "vmla.f{4} {0}, {2}, {3}", kAccumulate, 0, 9},
    {VMLSv, "vmls.f{4} {0}, {2}, {3}", kAccumulate, 0, 9},
    {VNEGv, "vneg.f{2} {0}, {1}",      kLanes1, 0, 5},
    {VABSv, "vabs.f{2} {0}, {1}",      kLanes1, 0, 5},
    {VCEQv, "vceq.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    {VCGTv, "vcgt.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    {VCGEv, "vcge.f{3} {0}, {1}, {2}", kLanes2, 0, 5},
    // VFP on each lane.
    {VADDs2, "vadd.f32 {0:s0}, {1:s0}, {2:s0}\nvadd.f32 {0:s1}, {1:s1}, {2:s1}",
             kSingles2, 0, 6},
    {VSUBs2, "vsub.f32 {0:s0}, {1:s0}, {2:s0}\nvsub.f32 {0:s1}, {1:s1}, {2:s1}",
             kSingles2, 0, 6},
    {VMULs2, "vmul.f32 {0:s0}, {1:s0}, {2:s0}\nvmul.f32 {0:s1}, {1:s1}, {2:s1}",
             kSingles2, 0, 6},
    {VDIVs2, "vdiv.f32 {0:s0}, {1:s0}, {2:s0}\nvdiv.f32 {0:s1}, {1:s1}, {2:s1}",
             kSingles2, 0, 6},
    {VADDs4, "vadd.f32 {0:s0}, {1:s0}, {2:s0}\nvadd.f32 {0:s1}, {1:s1}, {2:s1}\n"
             "vadd.f32 {0:s2}, {1:s2}, {2:s2}\nvadd.f32 {0:s3}, {1:s3}, {2:s3}",
             kSingles4, 0, 8},
    {VSUBs4, "vsub.f32 {0:s0}, {1:s0}, {2:s0}\nvsub.f32 {0:s1}, {1:s1}, {2:s1}\n"
             "vsub.f32 {0:s2}, {1:s2}, {2:s2}\nvsub.f32 {0:s3}, {1:s3}, {2:s3}",
             kSingles4, 0, 8},
    {VMULs4, "vmul.f32 {0:s0}, {1:s0}, {2:s0}\nvmul.f32 {0:s1}, {1:s1}, {2:s1}\n"
             "vmul.f32 {0:s2}, {1:s2}, {2:s2}\nvmul.f32 {0:s3}, {1:s3}, {2:s3}",
             kSingles4, 0, 8},
    {VDIVs4, "vdiv.f32 {0:s0}, {1:s0}, {2:s0}\nvdiv.f32 {0:s1}, {1:s1}, {2:s1}\n"
             "vdiv.f32 {0:s2}, {1:s2}, {2:s2}\nvdiv.f32 {0:s3}, {1:s3}, {2:s3}",
             kSingles4, 0, 8},
    {VCVTvfs, "vcvt.f32.s32 {0}, {1}", kBits1, 0, 5},
    {VCVTvfu, "vcvt.f32.u32 {0}, {1}", kBits1, 0, 5},
    {VCVTvsf, "vcvt.s32.f32 {0}, {1}", kBits1, 0, 5},
    {VCVTvuf, "vcvt.u32.f32 {0}, {1}", kBits1, 0, 5},
    {VEXT,  "vext.{4} {0}, {1}, {2}, #{3}", {def(), use(), use(), kLane, kElement}, 0, 3},
    {VREV,  "vrev64.{2} {0}, {1}",          kLanes1, 0, 3},
    {VREVq, "vrev64.{2} {0}, {1}\n"
            "vswp {0:low}, {0:high}",       kLanes1, 0, 5},
    {VMOVL, "vmovl.{3:type} {0}, {1:d}",        {def(), use(), kLane, kElement}, 0, 3},
    {VSHLL, "vshll.{4:type} {0}, {1:d}, #{3}",  {def(), use(), kLane, imm(), kElement}, 0, 3},
    {VADDL, "vaddl.{5:type} {0}, {1:d}, {3:d}", kLong, 0, 3},
    {VSUBL, "vsubl.{5:type} {0}, {1:d}, {3:d}", kLong, 0, 3},
    {VADDW, "vaddw.{4:type} {0}, {1}, {2:d}",   kWide, 0, 3},
    {VSUBW, "vsubw.{4:type} {0}, {1}, {2:d}",   kWide, 0, 3},
    {VMULL, "vmull.{5:type} {0}, {1:d}, {3:d}", kLong, 0, 6},
    {VMLAL, "vmlal.{6:type} {0}, {2:d}, {4:d}", kLongAccumulate, 0, 6},
    {VMLSL, "vmlsl.{6:type} {0}, {2:d}, {4:d}", kLongAccumulate, 0, 6},
    {VMOVN,  "vmovn.i{2} {0}, {1}",             kLanes1, 0, 3},
    {VMOVNq, "vmovn.i{3} {0:low}, {1}\n"
             "vmovn.i{3} {0:high}, {2}",        {earlyClobber(), use(), use(), kElement}, 0, 4},
    {VSHRN,  "vshrn.i{3} {0}, {1}, #{2}",       kShiftLanes, 0, 3},
    {VSHRNq, "vshrn.i{4} {0:low}, {1}, #{3}\n"
             "vshrn.i{4} {0:high}, {2}, #{3}",
             {earlyClobber(), use(), use(), imm(), kElement}, 0, 4},
    {VDUP,   "vdup.{2} {0}, {1}",      {def(), kIn, kElement}, 0, 3},
    {VDUPs,  "vdup.32 {0}, {1:as-lane}", {def(), use(SPR)}, 0, 2},
    {VDUPlane, "vdup.{3} {0}, {1:lane}", {def(), use(), kLane, kElement}, 0, 2},
    // A register that is printed as one of its parts is followed by that part's number.
    {VGETu,  "vmov.u{3} {0}, {1:lane}", {kOut, use(), kLane, kElement}, 0, 4},
    {VGET32, "vmov.32 {0}, {1:lane}",   {kOut, use(), kLane, kElement}, 0, 4},
    {VSET,   "vmov.{3} {1:lane}, {4}",  {def(), tiedTo(0), kLane, kElement, kIn}, 0, 3},
    {VGETs,  "vmov.f32 {0}, {1:s}",     {def(SPR), use(QPRLow), kLane}},
    {VSETs,  "vmov.f32 {1:s}, {3}",     {def(QPRLow), tiedTo(0), kLane, use(SPR)}},
    {VGETd,  "vmov.f64 {0}, {1:d}",     {def(DPR), use(QPR), kLane}},
    {VSETd,  "vmov.f64 {1:d}, {3}",     {def(QPR), tiedTo(0), kLane, use(DPR)}},
    {VJOIN,  "vmov.f64 {0:low}, {1}\n"
             "vmov.f64 {0:high}, {2}",  {earlyClobber(QPR), use(DPR), use(DPR)}, 0, 2},

    {B,   "b {0}",    {kTarget}, kIsBarrier},
    {BCC, "b{0} {1}", {kCondition, kTarget}, kIsBranch | kReadsFlags},
    // pc reads as the address of the second instruction on, so one word is skipped.
    {TABLE,    "ldr pc, [pc, {0}, lsl #2]\nnop{1:words}",  {kIn, symbol(Absolute)}, kIsBarrier},
    {TABLEpic, "add pc, pc, {0}, lsl #2\nnop{1:branches}", {kIn, symbol(PcRelative)}, kIsBarrier},
    // Here that word is the jump that is taken if the index is out of range.
    {TABLEif,    "ldr{:if} pc, [pc, {0}, lsl #2]\nb {2}{1:words}",
                 {kIn, symbol(Absolute), kTarget}, kIsBarrier | kPredicable},
    {TABLEifpic, "add{:if} pc, pc, {0}, lsl #2\nb {2}{1:branches}",
                 {kIn, symbol(PcRelative), kTarget}, kIsBarrier | kPredicable},
    {RET,     "bx{:if} lr",        {}, kReturns | kPredicable},
    {POPRET,  "pop{:if} {{0}}",
              {variadic(kOut)}, kReturns | kMayLoad | kPredicable, 1, &kMovesStack},
    {BL,      "bl {0}",            {symbol(Call)}, kIsCall | kSetsFlags, 1, &kCall},
    {BLX,     "blx {0}",           {kIn},        kIsCall | kSetsFlags, 1, &kCall},
    {Btail,   "b {0}",             {symbol(Call)}, kReturns},
    {BXtail,  "bx {0}",            {useIn(kIp)}, kReturns},
    {PUSH,    "push {{0}}",        {variadic(kIn)}, kMayStore, 1, &kMovesStack},
    {POP,     "pop {{0}}",         {variadic(kOut)}, kMayLoad, 1, &kMovesStack},
    {VPUSH,   "vpush {{0:range}}", {variadic(use(DPR))}, kMayStore, 1, &kMovesStack},
    {VPOP,    "vpop {{0:range}}",  {variadic(def(DPR))}, kMayLoad, 1, &kMovesStack},
    {TRAP,    "udf #0",            {}, kHasSideEffects},
    {TRAPend, "udf #0",            {}, kHasSideEffects | kIsBarrier},
    {UNREACHABLE, "",              {}, kHasSideEffects | kIsBarrier | kIsMeta},
    {BX,      "bx {0}",            {kIn}, kIsBarrier},
    // The unwinder enters at the last line, with the exception in r0.
    {BLpad,   "{:site}bl {0}\nmov ip, #0\nb .+8\nmov ip, r0",
              {symbol(Call)}, kIsCall | kSetsFlags, 1, &kCall},
    {BLXpad,  "{:site}blx {0}\nmov ip, #0\nb .+8\nmov ip, r0",
              {useIn(kIp)}, kIsCall | kSetsFlags, 1, &kCall},
    // Moves sp down to its operand, a page at a time.
    {PROBE,   "sub sp, sp, #4096\nstr {0}, [sp]\ncmp sp, {0}\nbne .-12",
              {kIn}, kHasSideEffects | kSetsFlags, 1, &kMovesStack},
    {PLD,     "pld [{0}]",         {kIn}, kHasSideEffects},
    // A jump brings back only the registers that find the frame, so all others count as lost.
    {SETJMP,  "add r2, pc, #12\nmov ip, sp\nstm {1}, {r2, r10, r11, ip}\n"
              "mov {0}, #0\nb .+8\nmov {0}, #1",
              {defIn(r(0)), useIn(r(1))}, kIsCall | kSetsFlags, 1, &kLosesAll},
    {LONGJMP, "ldm {0}, {r2, r10, r11, ip}\nmov sp, ip\nbx r2", {useIn(r(1))}, kHasSideEffects},

    {DMB,          "dmb ish", {}, kHasSideEffects},
    {ATOMICupdate, "ldrex{5:size} {0}, [{3}]\n{6:update} {1}, {0}, {4}\n"
                   "strex{5:size} {2}, {1}, [{3}]\ncmp {2}, #0\nbne .-16",
                   {kEarly, kEarly, kEarly, kIn, kIn, imm(), imm()}, kLoops},
    {ATOMICswap,   "ldrex{4:size} {0}, [{2}]\nstrex{4:size} {1}, {3}, [{2}]\ncmp {1}, #0\nbne .-12",
                   {kEarly, kEarly, kIn, kIn, imm()}, kLoops},
    {ATOMICcas,    "ldrex{5:size} {0}, [{2}]\ncmp {0}, {3}\nbne .+16\n"
                   "strex{5:size} {1}, {4}, [{2}]\ncmp {1}, #0\nbne .-20",
                   {kEarly, kEarly, kIn, kIn, kIn, imm()}, kLoops},
    // `ldrexd` and `strexd` take an even register and the next.
    {ATOMICload64, "ldrexd {0}, {1}, [{2}]\nclrex", {defIn(r(0)), defIn(r(1)), kIn}, kHasSideEffects},
    {ATOMICcas64,  "ldrexd {0}, {1}, [{3}]\ncmp {0}, {4}\ncmpeq {1}, {5}\nbne .+16\n"
                   "strexd {2}, {6}, {7}, [{3}]\ncmp {2}, #0\nbne .-24",
                   {defIn(r(0)), defIn(r(1)), kEarly, kIn, kIn, kIn, useIn(r(2)), useIn(r(3))}, kLoops},

    {TLSpointer, "mrc p15, 0, {0}, c13, c0, 3", {kOut}, kRematerializable},
    {TLSle,  "ldr {0}, [pc]\nb .+8\n.word {1}(TPOFF)",  {kOut, kThreadLocal}, kRematerializable, 3},
    {TLSie,  "ldr {0}, [pc, #4]\nldr {0}, [pc, {0}]\nb .+8\n.word {1}(GOTTPOFF)",
             {kOut, kThreadLocal}, kRematerializable, 6},
    {TLSgd,  "ldr {0}, [pc, #4]\nadd {0}, pc, {0}\nb .+8\n.word {1}(TLSGD)\nbl __tls_get_addr",
             {defIn(r(0)), kThreadLocal}, kIsCall | kSetsFlags, 1, &kCall},
    {TLSldm, "ldr {0}, [pc, #4]\nadd {0}, pc, {0}\nb .+8\n.word {1}(TLSLDM)\nbl __tls_get_addr",
             {defIn(r(0)), kThreadLocal}, kIsCall | kSetsFlags, 1, &kCall},
    {TLSldo, "ldr {0}, [pc]\nb .+8\n.word {1}(TLSLDO)", {kOut, kThreadLocal}, kRematerializable, 3},
};
// clang-format on

// The text of an operation's instruction, such as `vqadd.{3:type} {0}, {1}, {2}`.
constexpr auto kOperationTexts = [] {
  std::array<std::array<char, 48>, neon::kInstructions.size()> texts{};
  for (size_t i = 0; i < texts.size(); ++i) {
    const neon::Operation& operation = neon::kInstructions[i];
    char* end = texts[i].data();
    const auto add = [&](std::string_view text) { end = std::ranges::copy(text, end).out; };
    const auto addNumber = [&](size_t number) { *end++ = static_cast<char>('0' + number); };
    const bool isTyped = operation.mnemonic.ends_with('*');
    add(operation.mnemonic.substr(0, operation.mnemonic.find('*')));
    add("{");
    addNumber(operation.shape.size());
    add(isTyped ? ":type} {0}" : "} {0}");
    for (size_t k = operation.updatesFirst ? 2 : 1; k < operation.shape.size(); ++k) {
      add(k > operation.registerCount() ? ", #{" : ", {");
      addNumber(k);
      add("}");
    }
  }
  return texts;
}();

constexpr OperandSpecs kCounted{def(), use(), imm(), kElement};
constexpr OperandSpecs kUpdateCounted{def(), tiedTo(0), use(), imm(), kElement};
constexpr OperandSpecs kUpdateByOne{def(), tiedTo(0), use(), kElement};

constexpr OperandSpecs operandsOf(const neon::Operation& operation) {
  if (operation.takesCount()) return operation.updatesFirst ? kUpdateCounted : kCounted;
  if (operation.updatesFirst) return operation.registerCount() == 2 ? kUpdateByOne : kAccumulate;
  return operation.registerCount() == 1 ? kLanes1 : kLanes2;
}

constexpr auto kAllInstrs = [] {
  std::array<InstrDesc, std::size(kInstrs) + neon::kInstructions.size()> all{};
  InstrDesc* next = std::ranges::copy(kInstrs, all.data()).out;
  for (unsigned i = 0; const neon::Operation& operation : neon::kInstructions) {
    const bool multiplies = operation.mnemonic.find("mul") != std::string_view::npos ||
                            operation.mnemonic.starts_with("vqdml");
    *next++ = {neonOpcode(i), kOperationTexts[i].data(), operandsOf(operation), 0,
               static_cast<uint8_t>(multiplies ? 7 : 4)};
    ++i;
  }
  return all;
}();
static_assert(machine::isWellFormed(kAllInstrs));

}  // namespace

std::span<const InstrDesc> instructions() { return kAllInstrs; }

}  // namespace dagcc::armv7
