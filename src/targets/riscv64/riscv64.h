// The parts of the RISC-V back end, and the DAG nodes of its own.
#pragma once

#include "dag/target.h"
#include "machine/emit/asm_printer.h"
#include "targets/riscv64/info.h"
#include "targets/riscv64/instructions.h"

namespace dagcc::riscv64 {

// There are no flags: a branch or a select compares two registers itself.
constexpr dag::Op kBranchCC = dag::targetOp(0);  // chain, left, right; a Condition.
constexpr dag::Op kSelectCC = dag::targetOp(1);  // if true, if false, left, right; a Condition.
// What these `w` instructions compute is not just the low half of a 64-bit operation.
constexpr dag::Op kSllW = dag::targetOp(2), kSrlW = dag::targetOp(3), kSraW = dag::targetOp(4);
constexpr dag::Op kDivW = dag::targetOp(5), kDivUW = dag::targetOp(6), kRemW = dag::targetOp(7);
constexpr dag::Op kRemUW = dag::targetOp(8), kRorW = dag::targetOp(9), kToIntW = dag::targetOp(10);

constexpr int64_t kLow32 = 0xffffffff;

inline bool has(const ir::TargetInfo& info, Feature feature) {
  return (info.options.features & feature) != 0;
}
// Whether a symbol is found from the program counter. If not, it must lie in the lowest 2 GiB.
inline bool isPcRelative(const ir::TargetInfo& info) {
  return info.options.positionIndependent || has(info, kAnyAddress);
}

// The low 32 bits of a value, zero-extended or sign-extended.
inline dag::Tree zext32(const dag::Tree& value) { return dag::trees::bitAnd(value, kLow32); }
inline dag::Tree sext32(const dag::Tree& value) { return dag::trees::sextInReg(value, 32); }

void addPatterns(dag::Target& target);
void addBitManipulation(dag::Target& target);
void addActions(dag::Target& target);
dag::SpecialInstrs specialInstrs();
void buildFrame(machine::Function& function);
machine::AsmSyntax syntax(const ir::TargetInfo& info);

}  // namespace dagcc::riscv64
