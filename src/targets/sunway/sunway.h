// The parts of the Sunway back end, and the DAG nodes of its own.
#pragma once

#include "dag/target.h"
#include "machine/emit/asm_printer.h"
#include "targets/sunway/instructions.h"

namespace dagcc::sunway {

// There are no flags: a branch or a select tests one register against zero.
constexpr dag::Op kBranchOnZero = dag::targetOp(0);  // chain, tested; a Condition.
constexpr dag::Op kSelectOnZero = dag::targetOp(1);  // tested, if true, if false; a Condition.
constexpr dag::Op kFloatCompare = dag::targetOp(2);  // ; oeq, olt, ole or uno. Gives 2.0 or 0.0.
constexpr dag::Op kShiftLanes = dag::targetOp(3);    // vector, one amount for all; a Shift.

constexpr dag::VT v8i32 = dag::i32.times(8), v4i64 = dag::i64.times(4);
constexpr dag::VT v4f32 = dag::f32.times(4), v4f64 = dag::f64.times(4);

// How a predicate is tested with the comparisons that exist, which are "equal", "less", "less or
// equal" and "unordered".
struct Comparison {
  ir::Predicate predicate;
  bool swaps = false;
  bool inverts = false;
};
Comparison comparisonFor(ir::Predicate predicate);

void addScalarPatterns(dag::Target& target);
void addVectorPatterns(dag::Target& target);
void addMemoryPatterns(dag::Target& target, dag::VT type, dag::VT memoryType, Opcode load,
                       Opcode store);
void addFloatArithmetic(dag::Target& target, dag::VT type);
void addActions(dag::Target& target);
dag::SpecialInstrs specialInstrs();
void buildFrame(machine::Function& function);
machine::AsmSyntax syntax();

}  // namespace dagcc::sunway
