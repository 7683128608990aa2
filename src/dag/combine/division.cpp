// Division by a constant becomes multiplication by a magic number, a scaled reciprocal (Granlund
// and Montgomery, "Division by Invariant Integers using Multiplication", 1994).
//
//     udiv x, 5       =>      lshr (mulhu x, 0xcccccccd), 2
//
// For a divisor d, take m = ceil(2^p / d) and its excess e = m * d - 2^p. Then floor(x * m / 2^p)
// is floor(x / d) for every x below 2^bits, provided that e <= 2^(p - bits).
#include "dag/combine/combine.h"
#include "dag/known_bits.h"
#include "dag/target.h"

namespace dagcc::dag {
namespace {

using namespace trees;
__extension__ using Wide = unsigned __int128;

struct Reciprocal {
  Wide multiplier;  // Up to one bit wider than the dividend.
  unsigned shift;   // p, less the width that taking the high half of the product drops.
};

// `divisor` is no power of two, and is below 2^(width - 1).
Reciprocal reciprocalOf(uint64_t divisor, unsigned width, unsigned dividendBits) {
  for (unsigned p = width;; ++p) {
    const Wide multiplier = (Wide{1} << p) / divisor + 1;
    if (multiplier * divisor - (Wide{1} << p) <= Wide{1} << (p - dividendBits))
      return {multiplier, p - width};
  }
}

unsigned leadingZerosOf(const Dag& dag, Value value) {
  return dag.type(value).isVector() ? 0 : knownBits(dag, value).leadingZeros();
}

Value divideUnsigned(Dag& dag, Value dividend, uint64_t divisor) {
  const VT type = dag.type(dividend);
  const unsigned width = type.laneBits();
  if (isPowerOfTwo(divisor)) return dag.binary(Op::LShr, dividend, floorLog2(divisor));
  if (divisor > signBit(width)) {
    const Value isOne = dag.compare(type.isVector() ? type : i1, Predicate::UGe, dividend,
                                    dag.constant(type, divisor));
    return type.isVector() ? dag.negate(isOne) : dag.cast(Op::ZExt, isOne, type);
  }

  const unsigned bits = width - leadingZerosOf(dag, dividend);
  const auto [multiplier, shift] = reciprocalOf(divisor, width, bits);
  const bool fits = multiplier >> width == 0;
  if (!fits && divisor % 2 == 0) {
    const unsigned twos = std::countr_zero(divisor);
    return divideUnsigned(dag, dag.binary(Op::LShr, dividend, twos), divisor >> twos);
  }
  const Value high = dag.binary(Op::MulHighU, dividend, static_cast<uint64_t>(multiplier));
  if (fits) return dag.binary(Op::LShr, high, shift);
  // The multiplier's top bit adds the dividend once more. Averaging keeps that from overflowing.
  const Value halfRest = dag.binary(Op::LShr, dag.binary(Op::Sub, dividend, high), 1);
  return dag.binary(Op::LShr, dag.binary(Op::Add, halfRest, high), shift - 1);
}

Value divideByMagnitude(Dag& dag, Value dividend, uint64_t magnitude) {
  const unsigned width = dag.type(dividend).laneBits();
  if (magnitude == 1) return dividend;
  if (leadingZerosOf(dag, dividend) != 0) return divideUnsigned(dag, dividend, magnitude);
  const Value sign = dag.binary(Op::AShr, dividend, width - 1);
  if (isPowerOfTwo(magnitude)) {
    // A shift rounds down, so a negative dividend first gets all but one of the divisor added.
    const unsigned shift = floorLog2(magnitude);
    const Value bias = dag.binary(Op::LShr, shift == 1 ? dividend : sign, width - shift);
    return dag.binary(Op::AShr, dag.binary(Op::Add, dividend, bias), shift);
  }
  const auto [multiplier, shift] = reciprocalOf(magnitude, width, width - 1);
  Value high = dag.binary(Op::MulHighS, dividend, static_cast<uint64_t>(multiplier));
  // A multiplier with its top bit set was taken as negative.
  if (multiplier >= signBit(width)) high = dag.binary(Op::Add, high, dividend);
  return dag.binary(Op::Sub, dag.binary(Op::AShr, high, shift), sign);
}

bool isBetterInHardware(const Dag& dag, Value division, uint64_t divisor) {
  const VT type = dag.type(division);
  if (!dag.target.info.hasDivider || type.isVector() || type.bits() > dag.word.bits() ||
      isPowerOfTwo(divisor))
    return false;
  const bool isRemainder = dag.op(division) == Op::SRem || dag.op(division) == Op::URem;
  return dag.function().favorsSize() ||
         (isRemainder && type.bytes() <= dag.target.quickRemainderBytes);
}

Value divideByConstant(Dag& dag, const Match& match) {
  const Op op = dag.op(match[root]);
  const uint64_t bits = dag[match[n]].payload;
  if (bits == 0 || dag.type(match[x]).lane() != dag.type(match[n]) || dag.type(match[x]) == i1 ||
      !dag.options.allows("constant-division") || isBetterInHardware(dag, match[root], bits))
    return {};
  dag.remark("constant-division", match[root], "division by a constant is done without dividing");
  if (op == Op::URem && isPowerOfTwo(bits)) return dag.binary(Op::And, match[x], bits - 1);

  const int64_t value = *dag.constantValue(match[n]);
  const bool isSigned = op == Op::SDiv || op == Op::SRem;
  const uint64_t divisor = isSigned && value < 0 ? -static_cast<uint64_t>(value) : bits;
  const Value quotient =
      isSigned ? divideByMagnitude(dag, match[x], divisor) : divideUnsigned(dag, match[x], divisor);
  if (op == Op::SRem || op == Op::URem)
    return dag.binary(Op::Sub, match[x], dag.binary(Op::Mul, quotient, divisor));
  return isSigned && value < 0 ? dag.negate(quotient) : quotient;
}

}  // namespace

std::vector<Rule> divisionRules() {
  std::vector<Rule> rules;
  for (const Op op : {Op::SDiv, Op::UDiv, Op::SRem, Op::URem}) {
    rules.push_back({"divide-by-constant", Stage::Built, binary(op, x, n), divideByConstant});
    rules.push_back(
        {"divide-by-constant", Stage::Built, binary(op, x, splat(n)), divideByConstant, true});
  }
  return rules;
}

}  // namespace dagcc::dag
