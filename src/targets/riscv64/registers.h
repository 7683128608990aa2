// The registers of RISC-V: 32 for integers and 32 for floats, none of which overlap.
#pragma once

#include "machine/ir/registers.h"

namespace dagcc::riscv64 {

using machine::Reg;
using machine::UnitSet;

enum RegisterClass : machine::ClassId { GPR, FPR };

// A register's number is also its unit, and its number in DWARF.
constexpr unsigned kRegisterCount = 64;
constexpr Reg gpr(unsigned number) { return {number}; }
constexpr Reg fpr(unsigned number) { return {32 + number}; }
constexpr UnitSet unitOf(Reg reg) { return UnitSet::of(reg.id); }

constexpr std::string_view kRegisterNames =
    "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 "
    "a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 "
    "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 "
    "fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11";

constexpr Reg kZero = gpr(0), kRa = gpr(1), kSp = gpr(2), kT1 = gpr(6), kA0 = gpr(10);
constexpr Reg kFramePointer = gpr(8), kBasePointer = gpr(9);
// t6 is never allocated. It reaches far stack slots, far labels and pooled floats.
constexpr Reg kScratch = gpr(31);

// a0-a7, and fa0-fa7.
constexpr unsigned kFirstArgument = 10, kArgumentRegisters = 8;

// s0-s11, and fs0-fs11.
constexpr UnitSet kCalleeSaved =
    UnitSet::range(gpr(8).id, gpr(9).id) | UnitSet::range(gpr(18).id, gpr(27).id) |
    UnitSet::range(fpr(8).id, fpr(9).id) | UnitSet::range(fpr(18).id, fpr(27).id);
// All others but zero, sp, gp and tp.
constexpr UnitSet kCallerSaved =
    (unitOf(kRa) | UnitSet::range(gpr(5).id, fpr(31).id)) - kCalleeSaved;

}  // namespace dagcc::riscv64
