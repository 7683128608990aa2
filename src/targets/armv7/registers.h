// The registers of ARMv7 with VFPv3-D32 and NEON.
//
// q0 is d0 and d1, and d0 is s0 and s1. Only d0-d15 have such halves, so the units are the 16 core
// registers, the 32 s registers, and d16-d31.
#pragma once

#include "machine/ir/registers.h"

namespace dagcc::armv7 {

using machine::Reg;
using machine::UnitSet;

// The `Low` classes hold only the registers that have s parts, and `Lowest` the first half of
// those.
// clang-format off
enum RegisterClass : machine::ClassId {
  GPR, SPR, DPR, QPR, QPRLow, DPRLow, QPRLowest, DPRLowest,
  DPair, DTriple, DQuad, QPair, QTriple, QQuad,
};
// clang-format on

constexpr Reg r(unsigned number) { return {number}; }
constexpr Reg s(unsigned number) { return {16 + number}; }
constexpr Reg d(unsigned number) { return {48 + number}; }
constexpr Reg q(unsigned number) { return {80 + number}; }
constexpr unsigned kRegisterCount = q(16).id;  // The tuples come after these.
constexpr unsigned kUnitCount = 64;

constexpr Reg kBasePointer = r(10), kFramePointer = r(11), kIp = r(12), kSp = r(13), kLr = r(14),
              kPc = r(15);

// The number of the first d register of a d or a q register.
constexpr unsigned firstD(Reg reg) {
  return reg.id >= q(0).id ? (reg.id - q(0).id) * 2 : reg.id - d(0).id;
}

constexpr UnitSet unitsOf(Reg reg) {
  if (reg.id < d(0).id) return UnitSet::of(reg.id);
  const unsigned first = firstD(reg);
  if (reg.id >= q(0).id) return unitsOf(d(first)) | unitsOf(d(first + 1));
  return first < 16 ? UnitSet::range(s(2 * first).id, s(2 * first + 1).id)
                    : UnitSet::of(32 + first);
}

// r4-r11 and d8-d15.
constexpr UnitSet kCalleeSaved =
    UnitSet::range(r(4).id, r(11).id) | UnitSet::range(s(16).id, s(31).id);
constexpr UnitSet kCallerSaved =
    UnitSet::range(0, kUnitCount - 1) - kCalleeSaved - unitsOf(kSp) - unitsOf(kPc);

}  // namespace dagcc::armv7
