// The instructions of RV64GC that dagcc emits, and those of Zba, Zbb and Zbs. An opcode with a
// lower-case ending is a variant of an instruction, or a sequence that must stay together.
#pragma once

#include "machine/ir/instr.h"
#include "support/bits.h"
#include "targets/riscv64/registers.h"

namespace dagcc::riscv64 {

// How a branch compares two registers. The lowest bit inverts it.
enum Condition : uint8_t { kEq, kNe, kLt, kGe, kGt, kLe, kLtu, kGeu, kGtu, kLeu };

inline machine::Operand toOperand(Condition condition) { return machine::ConditionCode{condition}; }

constexpr bool isImm12(int64_t value) { return fitsSigned(value, 12); }
// An immediate is signed, so a value is its low part plus a multiple of 4096.
constexpr int64_t lowPart(int64_t value) { return signExtend(value, 12); }

constexpr int64_t leadingZeros(int64_t value) { return std::countl_zero<uint64_t>(value); }
constexpr int64_t trailingZeros(int64_t value) { return std::countr_zero<uint64_t>(value); }

// clang-format off
enum Opcode : machine::Opcode {
  ADD = machine::kFirstTargetOpcode, SUB, AND, OR, XOR, SLL, SRL, SRA, SLT, SLTU,
  ADDI, ANDI, ORI, XORI, SLLI, SRLI, SRAI, SLTI, SLTIU,
  ADDW, SUBW, SLLW, SRLW, SRAW, ADDIW, SLLIW, SRLIW, SRAIW,
  MUL, MULH, MULHU, DIV, DIVU, REM, REMU, MULW, DIVW, DIVUW, REMW, REMUW,
  MV, SEXT_W, SEQZ, SNEZ,
  LI, LIshifted, LImask, LIpooled, ADDIslot, LUI, LAabsolute, LLA, LA,
  LB, LBU, LH, LHU, LW, LWU, LD, FLW, FLD, SB, SH, SW, SD, FSW, FSD,
  LOADpc, FLOADpc, STOREpc, LWtable,

  FADD, FSUB, FMUL, FDIV, FSQRT, FNEG, FABS, FMADD, FMSUB, FNMSUB, FEQ, FLT, FLE, FMV,
  FCVT_S_D, FCVT_D_S, FCVT_F_L, FCVT_F_LU, FCVT_F_W, FCVT_F_WU, FCVT_L_F, FCVT_LU_F, FCVT_W_F,
  FMV_W_X, FMV_D_X, FMV_X_W, FMV_X_D, FMV_W_Xzero, FMV_D_Xzero, FLWpooled, FLDpooled,

  J, Jfar, BCC, JR, RET, CALL, JALR, TAIL, JRtail, CALLpad, JALRpad, SELECT, SELECTimm, FSELECT,
  EBREAK, EBREAKend, PROBE, SETJMP, LONGJMP, FENCE, AMOupdate, AMOSWAP, LR_SC,
  TLSpointer, TLSle, TLSie, TLSgd,

  SH1ADD, SH2ADD, SH3ADD, ADD_UW, SH1ADD_UW, SH2ADD_UW, SH3ADD_UW, SLLI_UW, ZEXT_W,
  ANDN, ORN, XNOR, MIN, MINU, MAX, MAXU, ROR, RORW, RORI, RORIW,
  CLZ, CLZW, CTZ, CTZW, CPOP, CPOPW, SEXT_B, SEXT_H, ZEXT_H, REV8,
  BSET, BCLR, BINV, BEXT, BSETI, BCLRI, BINVI, BEXTI,
};
// clang-format on

std::span<const machine::InstrDesc> instructions();

}  // namespace dagcc::riscv64
