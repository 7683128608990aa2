// What the IR's scalar operations mean: their results, and which bits of those are undefined.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "run/interpreter/code.h"
#include "run/libc/nan.h"
#include "support/bits.h"
#include "support/quad.h"

namespace dagcc::interpreter {

// A float is exact as a double, and one operation on doubles rounds to the float's own result.
inline double realOf(uint64_t bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

template <class Number>
uint64_t bitsOfReal(Number value, unsigned width) {
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                     : std::bit_cast<uint64_t>(static_cast<double>(value));
}

template <class Number>
bool compare(ir::Predicate predicate, Number a, Number b) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::isunordered(a, b)) return has(predicate, ir::kIfUnordered);
  }
  return has(predicate, a == b ? ir::kIfEqual : a > b ? ir::kIfGreater : ir::kIfLess);
}

// Nothing if the operation is undefined or gives poison for these operands. It is inlined into a
// handler for each `op`, which leaves only that case.
[[gnu::always_inline]] inline std::optional<uint64_t> evaluate(ir::Op op, const Step& step,
                                                               uint64_t a, uint64_t b, uint64_t c) {
  using enum ir::Op;
  const unsigned width = step.bits;
  const uint64_t mask = lowBits(step.resultBits);
  const int64_t x = signExtend(a, width), y = signExtend(b, width);
  const auto has = [&](ir::Flags flag) { return (step.flags & flag) != 0; };
  const auto unless = [&](bool isBroken, uint64_t result) {
    return isBroken ? std::nullopt : std::optional(result & mask);
  };
  const auto wrapping = [&](Int128 asSigned, UInt128 asUnsigned) {
    return unless((has(ir::kNoSignedWrap) && asSigned != signExtend(asSigned, width)) ||
                      (has(ir::kNoUnsignedWrap) && asUnsigned > mask),
                  asUnsigned);
  };
  const auto real = [&](auto operation) {
    const double left = realOf(a, width), right = realOf(b, width);
    return bitsOfReal(sim::withPositiveNan(operation(left, right), left, right), width);
  };
  const auto fitting = [&](double least, double limit) -> std::optional<double> {
    const double whole = std::trunc(realOf(a, width));
    return whole >= least && whole < limit ? std::optional(whole) : std::nullopt;
  };
  const bool overflowsDivision = y == -1 && a == signBit(width);

  switch (op) {
    case Add: return wrapping(Int128{x} + y, UInt128{a} + b);
    case Sub: return wrapping(Int128{x} - y, UInt128{a} - b);
    case Mul: return wrapping(Int128{x} * y, UInt128{a} * b);
    case SDiv:
      return b == 0 || overflowsDivision ? std::nullopt
                                         : unless(has(ir::kExact) && x % y != 0, x / y);
    case SRem: return b == 0 || overflowsDivision ? std::nullopt : unless(false, x % y);
    case UDiv: return b == 0 ? std::nullopt : unless(has(ir::kExact) && a % b != 0, a / b);
    case URem: return b == 0 ? std::nullopt : unless(false, a % b);
    case Shl: return b >= width ? std::nullopt : wrapping(Int128{x} << b, UInt128{a} << b);
    case LShr:
    case AShr:
      return b >= width
                 ? std::nullopt
                 : unless(has(ir::kExact) && (a & lowBits(b)) != 0, op == LShr ? a >> b : x >> b);
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    case FAdd: return real(std::plus());
    case FSub: return real(std::minus());
    case FMul: return real(std::multiplies());
    case FDiv: return real(std::divides());
    case Sqrt: return real([](double value, double /*unused*/) { return std::sqrt(value); });
    case FNeg: return a ^ signBit(width);
    case FAbs: return a & ~signBit(width);
    case ICmp:
      return isSigned(step.predicate) ? compare(step.predicate, x, y)
                                      : compare(step.predicate, a, b);
    case FCmp: return compare(step.predicate, realOf(a, width), realOf(b, width));
    case SExt: return x & mask;
    case FPTrunc:
    case FPExt: return bitsOfReal(realOf(a, width), step.resultBits);
    case SIToFP: return bitsOfReal(x, step.resultBits);
    case UIToFP: return bitsOfReal(a, step.resultBits);
    case FPToSI: {
      const auto half = static_cast<double>(signBit(step.resultBits));
      return fitting(-half, half) ? unless(false, static_cast<int64_t>(realOf(a, width)))
                                  : std::nullopt;
    }
    case FPToUI: {
      const auto whole = fitting(0, 2 * static_cast<double>(signBit(step.resultBits)));
      return whole ? std::optional(static_cast<uint64_t>(*whole)) : std::nullopt;
    }
    case SMin: return x < y ? a : b;
    case SMax: return x > y ? a : b;
    case UMin: return std::min(a, b);
    case UMax: return std::max(a, b);
    case Abs: return (x < 0 ? -a : a) & mask;
    case Ctlz: return unless(a == 0 && has(ir::kZeroIsPoison), width - std::bit_width(a));
    case Cttz:
      return unless(a == 0 && has(ir::kZeroIsPoison),
                    std::min<unsigned>(width, std::countr_zero(a)));
    case Ctpop: return std::popcount(a);
    case Bswap: return __builtin_bswap64(a) >> (64 - width);
    case FShl: return (UInt128{a} << width | b) << c % width >> width & mask;
    case FShr: return (UInt128{a} << width | b) >> c % width & mask;
    default: return a & mask;  // The casts that keep the low bits.
  }
}

// For operands of which some bits are undefined.
uint64_t undefinedBitsOf(const Step& step, const Value& a, const Value& b, const Value& c);
// Says why `evaluate` gave nothing.
std::string explainViolation(const Step& step, uint64_t a, uint64_t b, unsigned wordBytes);

}  // namespace dagcc::interpreter
