// The target's cost model for the loop passes: its addressing modes, its vector unit, and their
// costs. LLVM's counterpart is TargetTransformInfo.
//
// A cost is about a number of instructions, with more for those that stall.
#pragma once

#include <span>

#include "ir/op.h"
#include "ir/target_info.h"

namespace dagcc::ir {

// What an operation costs for one register of lanes, for the lane widths or-ed in `laneBits`. For
// a comparison or a cast, those are the lanes of the operand. A division is by a constant.
struct VectorCost {
  Op op;
  bool isFloat;
  unsigned laneBits;
  unsigned cost = 1;
};

// The addressing modes of one kind of access.
struct Addressing {
  int64_t reach = 0;                  // The largest constant offset, either way.
  bool takesIndex = false;            // base + register
  bool scalesIndex = false;           // base + (register << n)
  bool postIncrementsBySize = false;  // Post-increment by the size of the access.
  bool postIncrementsByAny = false;   // Post-increment by any amount.
};

struct LoopModel {
  Addressing (*addressing)(Shape access) = nullptr;
  // How many pointer induction variables a loop can have without spilling.
  unsigned pointerRegisters = 0;
  // Whether one instruction compares two registers and branches. A loop can then end at a limit
  // for its pointer as cheaply as at a count of zero.
  bool comparesAndBranches = false;
  bool addsScaled = true;  // Whether one instruction adds 4 or 8 times a register to another.

  // Partial unrolling at -O2: the most copies, the cost of them all, and whether it is worth a
  // remainder loop.
  unsigned mostCopies = 4, largestUnrolled = 24;
  bool unrollsWithRemainder = false;

  // An operation that is not listed is scalarized.
  std::span<const VectorCost> vectorCosts;
  unsigned vectorRegisters = 0;
  // Moving an integer, or a float, into a lane and out of one.
  unsigned insertCost[2] = {}, extractCost[2] = {};
  bool accessesLanes = false;        // A single lane can be loaded or stored directly.
  bool needsUniformShift = false;    // All lanes must shift by one amount.
  bool flushesSubnormals = false;    // If so, vector float arithmetic needs -ffast-math.
  bool needsAlignment = false;       // A misaligned vector access must be split.
  unsigned maxInterleaveFactor = 0;  // The largest stride that one interleaved access supports.
};

}  // namespace dagcc::ir
