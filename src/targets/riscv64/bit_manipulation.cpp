// Patterns for the extensions Zba, Zbb and Zbs. Each row gives a tree of DAG nodes and the one
// instruction that computes it. A pattern is all it takes to make an operation legal: with the row
// for `Ctpop`, for example, the legalizer no longer expands that into shifts and masks.
#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using namespace dag;
using namespace dag::trees;

void addRows(Target& target, std::string_view name,
             std::initializer_list<std::pair<Tree, Output>> rows) {
  for (const auto& [tree, output] : rows) target.add(name, i64, tree, output);
}

void addZba(Target& target) {
  addRows(target, "zba",
          {
              {add(shl(x, 1), y), emit(SH1ADD, {x, y})},
              {add(shl(x, 2), y), emit(SH2ADD, {x, y})},
              {add(shl(x, 3), y), emit(SH3ADD, {x, y})},
              {add(zext32(x), y), emit(ADD_UW, {x, y})},
              {add(shl(zext32(x), 1), y), emit(SH1ADD_UW, {x, y})},
              {add(shl(zext32(x), 2), y), emit(SH2ADD_UW, {x, y})},
              {add(shl(zext32(x), 3), y), emit(SH3ADD_UW, {x, y})},
              {shl(zext32(x), n), emit(SLLI_UW, {x, n})},
              {zext32(x), emit(ZEXT_W, {x})},
          });
}

void addZbb(Target& target) {
  addRows(target, "zbb",
          {
              {bitAnd(x, bitNot(y)), emit(ANDN, {x, y})},
              {bitOr(x, bitNot(y)), emit(ORN, {x, y})},
              {bitNot(oneUse(bitXor(x, y))), emit(XNOR, {x, y})},
              {binary(Op::SMin, x, y), emit(MIN, {x, y})},
              {binary(Op::UMin, x, y), emit(MINU, {x, y})},
              {binary(Op::SMax, x, y), emit(MAX, {x, y})},
              {binary(Op::UMax, x, y), emit(MAXU, {x, y})},
              {unary(Op::Abs, x), emit(MAX, {x, emit(SUB, {kZero, x})})},
              {binary(Op::RotR, x, y), emit(ROR, {x, y})},
              {binary(Op::RotR, x, bitAnd(y, 63)), emit(ROR, {x, y})},
              {binary(Op::RotR, x, n), emit(RORI, {x, n})},
              {binary(kRorW, x, y), emit(RORW, {x, y})},
              {binary(kRorW, x, bitAnd(y, 31)), emit(RORW, {x, y})},
              {binary(kRorW, x, n), emit(RORIW, {x, n})},
              {unary(Op::Ctlz, x), emit(CLZ, {x})},
              {unary(Op::Cttz, x), emit(CTZ, {x})},
              {unary(Op::Ctpop, x), emit(CPOP, {x})},
              // This is how the legalizer counts the bits of an i32 in a 64-bit register.
              {add(unary(Op::Ctlz, zext32(x)), -32), emit(CLZW, {x})},
              {unary(Op::Cttz, bitOr(x, kLow32 + 1)), emit(CTZW, {x})},
              {unary(Op::Ctpop, zext32(x)), emit(CPOPW, {x})},
              {sextInReg(x, 8), emit(SEXT_B, {x})},
              {sextInReg(x, 16), emit(SEXT_H, {x})},
              {bitAnd(x, 0xffff), emit(ZEXT_H, {x})},
              {unary(Op::Bswap, x), emit(REV8, {x})},
          });
}

// The number of the one bit that is set. If there is none, or if `ori` and its like can encode the
// constant, this gives a number that no instruction accepts.
int64_t highBit(int64_t mask) {
  return isPowerOfTwo(mask) && !isImm12(mask) ? trailingZeros(mask) : -1;
}
int64_t highClearBit(int64_t mask) { return highBit(~mask); }

void addZbs(Target& target) {
  addRows(target, "zbs",
          {
              {shl(1, y), emit(BSET, {kZero, y})},
              {bitOr(x, shl(1, y)), emit(BSET, {x, y})},
              {bitXor(x, shl(1, y)), emit(BINV, {x, y})},
              {bitAnd(x, bitNot(shl(1, y))), emit(BCLR, {x, y})},
              {bitAnd(lshr(x, y), 1), emit(BEXT, {x, y})},
              {bitOr(x, n), emit(BSETI, {x, apply(highBit, n)})},
              {bitXor(x, n), emit(BINVI, {x, apply(highBit, n)})},
              {bitAnd(x, n), emit(BCLRI, {x, apply(highClearBit, n)})},
              {bitAnd(lshr(x, n), 1), emit(BEXTI, {x, n})},
          });
}

}  // namespace

void addBitManipulation(Target& target) {
  if (has(target.info, kZba)) addZba(target);
  if (has(target.info, kZbb)) addZbb(target);
  if (has(target.info, kZbs)) addZbs(target);
}

}  // namespace dagcc::riscv64
