// Rules on comparisons and on logic between them. The canonical comparison with a constant is
// strict, or an equality where only one value is on one side.
#include "analysis/memory/aliasing.h"
#include "analysis/values/constant_range.h"
#include "ir/fold.h"
#include "opt/scalar/combine/rule.h"

namespace dagcc::ir::rules {
namespace {

ValueId canonicalBound(Match& m) {
  if (isEquality(m.predicate) || m.typeOf(x) == kPtr) return kDeclined;
  const unsigned width = m.widthOf(x);
  // Seen as a `<` or a `>` of unsigned numbers, how many values pass?
  const uint64_t bound = m[a] ^ (isSigned(m.predicate) ? signBit(width) : 0);
  const bool isLess = has(m.predicate, kIfLess);
  const uint64_t beyond = isLess ? bound : lowBits(width) - bound;
  const uint64_t outwards = isLess ? 1 : UINT64_MAX;
  if (has(m.predicate, kIfEqual))
    return beyond == lowBits(width)
               ? m.truth(true)
               : m.compare(toggled(m.predicate, kIfEqual), m[x], m[a] + outwards);
  if (beyond == 0) return m.truth(false);
  if (beyond == 1) return m.compare(Predicate::Eq, m[x], m[a] - outwards);
  if (beyond == lowBits(width)) return m.compare(Predicate::Ne, m[x], m[a]);
  if (isSigned(m.predicate) || beyond != signBit(width)) return kDeclined;
  return isLess ? m.compare(Predicate::SGt, m[x], UINT64_MAX) : m.compare(Predicate::SLt, m[x], 0);
}

// The root gives `ifTrue` where `condition` holds, and `ifFalse` elsewhere.
ValueId followCondition(Match& m, ValueId condition, bool ifTrue, bool ifFalse) {
  if (ifTrue == ifFalse) return m.truth(ifTrue);
  return ifTrue ? condition : m.bitNot(condition);
}

ValueId compareExtendedTruth(Match& m) {
  if (m.typeOf(x) != kI1) return kDeclined;
  const unsigned width = m.widthOf(inner);
  const uint64_t ifTrue = *foldCast(m.opOf(inner), 1, width, 1);
  return followCondition(m, m[x], foldCompare(m.predicate, width, ifTrue, m[a]),
                         foldCompare(m.predicate, width, 0, m[a]));
}

// Extending keeps the order of values, and zero-extended ones are never negative.
ValueId narrowCompare(Match& m) {
  const Op extension = m.opOf(inner);
  const unsigned width = m.widthOf(x);
  if (width < kLeastArithmeticWidth) return kDeclined;
  ValueId right;
  if (const auto bits = m.function.constantBits(m[y])) {
    if (foldCast(extension, width, m.widthOf(y), truncateTo(*bits, width)) == bits)
      right = m.like(m[x], *bits);
  } else if (m.opOf(y) == extension &&
             m.function[m.function.operand(m[y], 0)].type == m.typeOf(x)) {
    right = m.function.operand(m[y], 0);
  }
  if (!right) return kDeclined;
  return m.compare(extension == Op::ZExt ? asUnsigned(m.predicate) : m.predicate, m[x], right);
}

// Whether a term can move to the other side of the comparison. For an ordering, `inner` must not
// wrap in the comparison's signedness.
bool canMoveTerm(const Match& m) {
  return isEquality(m.predicate) ||
         (m.flagsOf(inner) & (isSigned(m.predicate) ? kNoSignedWrap : kNoUnsignedWrap)) != 0;
}

ValueId moveConstantAcross(Match& m) {
  const auto overflows = isSigned(m.predicate) ? overflowsSigned : overflowsUnsigned;
  if (!canMoveTerm(m) || (!isEquality(m.predicate) && overflows(Op::Sub, m.widthOf(x), m[b], m[a])))
    return kDeclined;
  return m.compare(m.predicate, m[x], m[b] - m[a]);
}

// Rewrites a test of the sign bit as a signed comparison.
ValueId testSign(Match& m) {
  return m.predicate == Predicate::Ne ? m.compare(Predicate::SLt, m[x], 0)
                                      : m.compare(Predicate::SGt, m[x], UINT64_MAX);
}

ValueId testUnshiftedBits(Match& m) {
  const unsigned width = m.widthOf(x);
  if (m[a] >= width || overflowsUnsigned(Op::Shl, width, m[b], m[a])) return kDeclined;
  return m.compare(m.predicate, m.binary(Op::And, m[x], m[b] << m[a]), 0);
}

// A divisibility test without division (Granlund and Montgomery, 1994). Multiplying by the modular
// inverse of the divisor's odd part maps exactly its multiples to their quotients, which are small.
// A rotation then makes the result large unless the powers of two divide as well.
ValueId testDivisibility(Match& m) {
  const unsigned width = m.widthOf(x);
  const bool hasSign = m.opOf(inner) == Op::SRem;
  if (m[a] == 0 || isPowerOfTwo(m[a]) || m[a] >= signBit(width)) return kDeclined;
  const unsigned twos = std::countr_zero(m[a]);
  const uint64_t greatest = lowBits(hasSign ? width - 1 : width) / m[a];
  ValueId quotient = m.binary(Op::Mul, m[x], inverseOf(m[a] >> twos));
  if (hasSign) quotient = m.binary(Op::Add, quotient, greatest << twos);
  if (twos != 0)
    quotient = m.build.add({.op = Op::FShr, .type = m.typeOf(x)},
                           {quotient, quotient, m.like(m[x], twos)});
  return m.compare(m.predicate == Predicate::Eq ? Predicate::ULe : Predicate::UGt, quotient,
                   hasSign ? 2 * greatest : greatest);
}

// Whether the address is inside an object that certainly exists.
bool isInsideObject(const Match& m, const Location& place) {
  const Value& base = m.function[place.base];
  const Types& types = m.function.types();
  if (isFixedAlloca(base))
    return static_cast<uint64_t>(place.offset) < types[base.typeArgument()].size;
  if (base.op != Op::Global || m.unit.module[base.global()].linkage == Linkage::Weak) return false;
  const Global& global = m.unit.module[base.global()];
  if (global.aliasee) return false;  // Another global is the same object.
  return place.offset == 0 ||
         (!global.isFunction() && static_cast<uint64_t>(place.offset) < types[global.type].size);
}

ValueId compareKnownAddresses(Match& m) {
  if (m.typeOf(x) != kPtr) return kDeclined;
  const Location left = locate(m.function, m[x]);
  const Location right = locate(m.function, m[y]);
  if (left.base == right.base)
    return m.truth((left.offset == right.offset) == (m.predicate == Predicate::Eq));
  const bool isAgainstNull =
      m.function.constantBits(m[y]) == 0 && !m.unit.module[m.unit.id].has(kNullIsValid);
  return isAgainstNull && isInsideObject(m, left) ? m.truth(m.predicate == Predicate::Ne)
                                                  : kDeclined;
}

// `x` and `y` are both compares, joined by an `and`, or else by an `or`.
ValueId mergeRanges(Match& m, bool isAnd) {
  const auto first = rangeOfCompare(m.function, m[x], !isAnd);
  const auto second = rangeOfCompare(m.function, m[y], !isAnd);
  const auto united = first && second ? unite(*first, *second) : std::nullopt;
  if (!united) return kDeclined;
  if (united->isFullSet()) return m.truth(!isAnd);
  return buildTest(m.build, isAnd ? united->complement() : *united);
}

ValueId mergePredicates(Match& m) {
  const Predicate first = m.predicateOf(inner);
  const Predicate second = m.predicateOf(other);
  if (isSigned(first) != isSigned(second) && !isEquality(first) && !isEquality(second))
    return kDeclined;
  constexpr unsigned kAll = kIfEqual | kIfLess | kIfGreater;
  const unsigned outcomes =
      *foldBinary(m.op, 8, static_cast<unsigned>(first), static_cast<unsigned>(second)) & kAll;
  if (outcomes == 0 || outcomes == kAll) return m.truth(outcomes != 0);
  const auto merged = static_cast<Predicate>(kOnIntegers | outcomes);
  const bool needsSign = (isSigned(first) || isSigned(second)) && !isEquality(merged);
  return m.compare(needsSign ? toggled(merged, kOnSigned) : merged, m[x], m[y]);
}

ValueId mergeZeroTests(Match& m) {
  const Predicate wanted = m.op == Op::And ? Predicate::Eq : Predicate::Ne;
  if (m.predicateOf(inner) != wanted || m.predicateOf(other) != wanted ||
      m.typeOf(x) != m.typeOf(y) || m.typeOf(x) == kPtr)
    return kDeclined;
  return m.compare(wanted, m.binary(Op::Or, m[x], m[y]), 0);
}

// Whether a float is sure to be positive, a zero or a NaN, as a sum of squares is. `assumed` is the
// phi under examination, so that a sum can be followed round its loop.
bool isNeverNegative(const Function& function, ValueId id, ValueId assumed = {},
                     unsigned depth = 6) {
  const Op op = function[id].op;
  if (op == Op::Constant) return (function[id].payload & signBit(function.typeOf(id).bits)) == 0;
  const std::span<const ValueId> operands = function.operands(id);
  if (id == assumed || op == Op::FAbs || op == Op::Sqrt || op == Op::UIToFP ||
      (op == Op::FMul && operands[0] == operands[1]))
    return true;
  const bool keepsSign = op == Op::FAdd || op == Op::FMul || op == Op::FPExt || op == Op::FPTrunc ||
                         (op == Op::Phi && operands.size() == 2);
  return keepsSign && depth != 0 && std::ranges::all_of(operands, [&](ValueId operand) {
           return isNeverNegative(function, operand, op == Op::Phi ? id : assumed, depth - 1);
         });
}

constexpr Operation andOrOr = anyOf(Op::And, Op::Or);

constexpr Rule kRules[] = {
    {"compare-with-self", icmp(x, x), [](Match& m) { return m.truth(has(m.predicate, kIfEqual)); }},
    {"canonical-bound", icmp(x, a), canonicalBound},
    {"compare-truth", equality(x, a),
     [](Match& m) {
       return m.typeOf(x) == kI1
                  ? m.binary(Op::Xor, m[x], m[a] ^ (m.predicate == Predicate::Eq ? 1 : 0))
                  : kDeclined;
     }},
    {"compare-extended-truth", icmp(as(inner, extend(x)), a), compareExtendedTruth},
    {"compare-chosen-constant", icmp(as(inner, choose(x, a, b)), c),
     [](Match& m) {
       const unsigned width = m.widthOf(inner);
       return followCondition(m, m[x], foldCompare(m.predicate, width, m[a], m[c]),
                              foldCompare(m.predicate, width, m[b], m[c]));
     }},
    {"narrow-compare", icmp(as(inner, extend(x)), y), narrowCompare},
    {"move-constant-across", icmp(as(inner, oneUse(add(x, a))), b), moveConstantAcross},
    {"compare-with-own-sum", icmp(as(inner, add(x, y)), x),
     [](Match& m) { return canMoveTerm(m) ? m.compare(m.predicate, m[y], 0) : kDeclined; }},
    {"compare-difference-with-zero", icmp(as(inner, oneUse(sub(x, y))), 0),
     [](Match& m) { return canMoveTerm(m) ? m.compare(m.predicate, m[x], m[y]) : kDeclined; }},
    {"equal-after-xor", equality(oneUse(bitXor(x, a)), b),
     [](Match& m) { return m.compare(m.predicate, m[x], m[a] ^ m[b]); }},
    {"xor-is-zero", equality(oneUse(bitXor(x, y)), 0),
     [](Match& m) { return m.compare(m.predicate, m[x], m[y]); }},
    {"exact-quotient-is-zero",
     equality(oneUse(flagged(kExact, anyOf(Op::LShr, Op::AShr, Op::SDiv, Op::UDiv)(x))), 0),
     [](Match& m) { return m.compare(m.predicate, m[x], 0); }},
    {"test-one-bit", equality(as(inner, bitAnd(x, a)), a),
     [](Match& m) {
       return isPowerOfTwo(m[a]) ? m.compare(negated(m.predicate), m[inner], 0) : kDeclined;
     }},
    {"test-masked-sign", equality(bitAnd(x, a), 0),
     [](Match& m) { return m[a] == signBit(m.widthOf(x)) ? testSign(m) : kDeclined; }},
    {"test-shifted-sign", equality(oneUse(shiftRight(x, a)), 0),
     [](Match& m) { return m[a] == m.widthOf(x) - 1 ? testSign(m) : kDeclined; }},
    {"test-unshifted-bits", equality(oneUse(bitAnd(oneUse(shiftRight(x, a)), b)), 0),
     testUnshiftedBits},
    {"test-divisibility-by-masking", equality(oneUse(srem(x, a)), 0),
     [](Match& m) {
       return isPowerOfTwo(m[a]) ? m.compare(m.predicate, m.binary(Op::And, m[x], m[a] - 1), 0)
                                 : kDeclined;
     }},
    {"test-divisibility-by-inverse",
     equality(as(inner, oneUse(anyOf(Op::SRem, Op::URem)(x, a))), 0), testDivisibility},
    {"compare-as-pointers", icmp(as(inner, ptrToInt(x)), ptrToInt(y)),
     [](Match& m) {
       return m.widthOf(inner) == m.widthOf(x) ? m.compare(m.predicate, m[x], m[y]) : kDeclined;
     }},
    {"compare-known-addresses", equality(x, y), compareKnownAddresses},
    {"never-below-zero", fcmp(x, y),
     [](Match& m) {
       const bool asksIfNegative =
           m.predicate == Predicate::FOLt && m.function.constantBits(m[y]) == 0;
       return asksIfNegative && isNeverNegative(m.function, m[x]) ? m.truth(false) : kDeclined;
     }},

    {"negate-compare", bitNot(as(inner, oneUse(anyOf(Op::ICmp, Op::FCmp)(x, y)))),
     [](Match& m) { return m.compare(negated(m.predicateOf(inner)), m[x], m[y]); }},
    {"merge-predicates", bitwise(as(inner, icmp(x, y)), as(other, icmp(x, y))), mergePredicates},
    {"merge-bounds", andOrOr(as(x, icmp()), as(y, icmp())),
     [](Match& m) { return mergeRanges(m, m.op == Op::And); }},
    {"merge-bounds-of-and-then", choose(as(x, icmp()), as(y, icmp()), 0),
     [](Match& m) { return mergeRanges(m, true); }},
    {"merge-bounds-of-or-else", choose(as(x, icmp()), 1, as(y, icmp())),
     [](Match& m) { return mergeRanges(m, false); }},
    {"merge-zero-tests", andOrOr(as(inner, oneUse(icmp(x, 0))), as(other, oneUse(icmp(y, 0)))),
     mergeZeroTests},
};

}  // namespace

std::span<const Rule> compareRules() { return kRules; }

}  // namespace dagcc::ir::rules
