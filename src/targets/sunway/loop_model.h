// SW64's one addressing mode and its SIMD unit's costs, for the loop passes.
#pragma once

#include "ir/loop_model.h"

namespace dagcc::sunway {

constexpr unsigned kBothWidths = 32 | 64;

// core3 cannot multiply or convert integer lanes, and has little for 64-bit ones.
// clang-format off
inline constexpr ir::VectorCost kVectorCosts[] = {
    {ir::Op::Add, false, kBothWidths},    {ir::Op::Sub, false, kBothWidths},
    {ir::Op::And, false, kBothWidths},    {ir::Op::Or, false, kBothWidths},
    {ir::Op::Xor, false, kBothWidths},    {ir::Op::Select, false, kBothWidths},
    {ir::Op::Shl, false, 32},             {ir::Op::LShr, false, 32},
    {ir::Op::AShr, false, 32},            {ir::Op::ICmp, false, 32, 2},
    {ir::Op::SMin, false, 32, 2},         {ir::Op::SMax, false, 32, 2},
    {ir::Op::UMin, false, 32, 2},         {ir::Op::UMax, false, 32, 2},
    {ir::Op::Abs, false, 32, 3},
    {ir::Op::FAdd, true, kBothWidths},    {ir::Op::FSub, true, kBothWidths},
    {ir::Op::FMul, true, kBothWidths},    {ir::Op::FDiv, true, kBothWidths, 3},
    {ir::Op::FNeg, true, kBothWidths},    {ir::Op::FAbs, true, kBothWidths},
    {ir::Op::Sqrt, true, kBothWidths, 3}, {ir::Op::FCmp, true, kBothWidths, 2},
    {ir::Op::Select, true, kBothWidths},
    {ir::Op::Bitcast, false, 64, 0},      {ir::Op::Bitcast, true, 64, 0},
};
// clang-format on

inline constexpr ir::LoopModel kLoopModel{
    // The accesses that a misaligned vector is split into have only twelve bits of offset.
    .addressing = [](ir::Shape access) { return ir::Addressing{access.lanes > 1 ? 1984 : 32760}; },
    .pointerRegisters = 14,
    // Each pointer takes an addition, and the test two instructions, which the copies can share.
    .mostCopies = 8,
    .largestUnrolled = 56,
    .unrollsWithRemainder = true,
    .vectorCosts = kVectorCosts,
    .vectorRegisters = 23,
    .insertCost = {2, 1},  // An integer passes through a float register.
    .extractCost = {2, 1},
    .needsUniformShift = true,
    .needsAlignment = true,
};

}  // namespace dagcc::sunway
