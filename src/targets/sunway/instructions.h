// The instructions of SW64 core3 that dagcc emits. In their text the destination comes last, but
// for loads.
#pragma once

#include "machine/ir/instr.h"
#include "support/bits.h"
#include "targets/sunway/registers.h"

namespace dagcc::sunway {

// What a branch or a select asks of one register. The lowest bit inverts it.
enum Condition : uint8_t { kEq, kNe, kLt, kGe, kLe, kGt, kLowBitClear, kLowBitSet };

enum Shift : uint8_t { kLeft, kLogicalRight, kArithmeticRight };

inline machine::Operand toOperand(Condition condition) { return machine::ConditionCode{condition}; }

constexpr bool isLiteral(int64_t value) { return fitsUnsigned(value, 8); }
constexpr bool isDisplacement(int64_t value) { return fitsSigned(value, 16); }
constexpr bool isShortDisplacement(int64_t value) { return fitsSigned(value, 12); }

// `ldih` adds `highPart` times 65536, and `ldi` the signed `lowPart`.
constexpr int64_t lowPart(int64_t value) { return signExtend(value, 16); }
constexpr int64_t highPart(int64_t value) { return (value >> 16) + (value >> 15 & 1); }
constexpr bool isHighAndLow(int64_t value) { return isDisplacement(highPart(value)); }
constexpr bool isHighOnly(int64_t value) { return isHighAndLow(value) && lowPart(value) == 0; }

// clang-format off
enum Opcode : machine::Opcode {
  ADDL = machine::kFirstTargetOpcode, SUBL, MULL, S4ADDL, S8ADDL, S4SUBL, S8SUBL,
  ADDW, SUBW, MULW, S4ADDW, S8ADDW, S4SUBW, S8SUBW, UMULH,
  AND, BIS, XOR, BIC, ORNOT, EQV, SLL, SRL, SRA, ZAPNOT,
  CMPEQ, CMPLT, CMPLE, CMPULT, CMPULE, SEL, MOV, SEXTB, SEXTH, CTPOP, CTLZ, CTTZ,
  EXTL, EXTH, INSL, INSH, MASKL, MASKH,
  LDI, LDIH, LDIconst, LDIHconst, LDIHLconst, LDIpooled, LDIslot, LDIHgp, LDIgp, LDLgot,
  LDBU, LDHU, LDW, LDL, FLDS, FLDD, VLDS, VLDD, STB, STH, STW, STL, FSTS, FSTD, VSTS, VSTD,
  LDWtable, LDL_U, STL_U, VLD_U, VST_UL, VST_UH,

  FADD, FSUB, FMUL, FDIV, FSQRT, FMA, FMS, FNMA, FCMPEQ, FCMPLT, FCMPLE, FCMPUN, FSEL,
  FMOV, FNEG, FABS, FCVTSD, FCVTDS, FCVTL, FCVTDL, IFMOVS, IFMOVD, FIMOVS, FIMOVD, FLDSpooled,
  FLDDpooled,

  VADDI, VSUBI, VADDIlit, VSUBIlit, VCMPEQW, VCMPLTW, VCMPLEW, VCMPULTW, VCMPULEW,
  VSLLW, VSRLW, VSRAW, VSLLWlit, VSRLWlit, VSRAWlit, SLLOW, SRLOW,
  VANDW, VBISW, VXORW, VBICW, VEQVW, VSELECT,
  VADD, VSUB, VMUL, VDIV, VSQRT, VMA, VMS, VNMA, VFCMPEQ, VFCMPLT, VFCMPLE, VFCMPUN, VFSELEQ,
  VMOV, VNEG, VABS, VZERO, VINSW, VINSF, VEXTW, VEXTF, VCPYW, VCPYF, VCON, VSHFW, VSELEQW,

  BR, BCC, FBCC, JMP, RET, BSR, CALL, CALLreg, CALLdivide, BRtail, TRAP, TRAPend, SETGP, PROLOGUE,
  PROBE, PREFETCH, SETJMP, LONGJMP, MEMB, ATOMICupdate, ATOMICswap, ATOMICcas,
  TLSpointer, TLSle, TLSie, TLSgd, TLSldm, TLSldo,
};
// clang-format on

std::span<const machine::InstrDesc> instructions();

}  // namespace dagcc::sunway
