// Rules on selects: those that are really logic, extensions, minima, maxima or absolute values.
#include <algorithm>

#include "ir/fold.h"
#include "opt/scalar/combine/rule.h"
#include "opt/utils/min_max.h"

namespace dagcc::ir::rules {
namespace {

// A C program has undefined behaviour before it can pass, store or merge poison. So poison arises
// only in an instruction that is executed speculatively, through its flags or an oversized shift.
bool mayBePoison(const Function& function, ValueId id, unsigned depth = 4) {
  const Value& value = function[id];
  if (is(value.op, kLeaf | kReadsMemory) || value.op == Op::Phi || value.op == Op::Freeze)
    return false;
  const bool isPlain = value.op == Op::ICmp || value.op == Op::FCmp || value.op == Op::Select ||
                       value.op == Op::Trunc || value.op == Op::ZExt || value.op == Op::SExt ||
                       (is(value.op, kBinary) && !isShift(value.op));
  return !isPlain || value.has(kPoisonFlags) || depth == 0 ||
         std::ranges::any_of(function.operands(id), [&](ValueId operand) {
           return mayBePoison(function, operand, depth - 1);
         });
}

// One arm is the constant `a`, and is chosen when the condition `x` is `outcome`. The other is `y`.
// A select hides poison in the arm that it passes over, but `and` and `or` do not.
ValueId selectAsLogic(Match& m, bool outcome) {
  if (m.type != kI1 || mayBePoison(m.function, m[y])) return kDeclined;
  return m.binary(m[a] != 0 ? Op::Or : Op::And, outcome == (m[a] != 0) ? m[x] : m.bitNot(m[x]),
                  m[y]);
}

ValueId selectAsExtension(Match& m) {
  if (!m.function.typeOf(m.root).isInteger() || (m[a] != 0 && m[b] != 0)) return kDeclined;
  const uint64_t nonZero = m[a] | m[b];
  if (nonZero != 1 && nonZero != lowBits(m.width)) return kDeclined;
  return m.build.resize(m[a] != 0 ? m[x] : m.bitNot(m[x]), m.type, nonZero != 1);
}

// What `left PREDICATE right ? left : right` computes.
ValueId extremum(Match& m, Predicate predicate, ValueId left, ValueId right) {
  if (!m.function.typeOf(m.root).isInteger()) return kDeclined;
  if (isEquality(predicate)) return predicate == Predicate::Eq ? right : left;
  return m.binary(minOrMaxFor(predicate), left, right);
}

// `x <= b` has become `x < b + 1`, and no longer names the constant that the select does.
ValueId extremumNextToBound(Match& m, bool isChosenIfTrue) {
  const Predicate predicate = m.predicateOf(inner);
  if (isEquality(predicate) || has(predicate, kIfEqual)) return kDeclined;
  const uint64_t neighbour = truncateTo(has(predicate, kIfLess) ? m[a] - 1 : m[a] + 1, m.width);
  if (m[b] != neighbour || !foldCompare(predicate, m.width, m[b], m[a])) return kDeclined;
  return extremum(m, isChosenIfTrue ? predicate : negated(predicate), m[x], m.constant(m[b]));
}

// Zero is its own negation, so the test may put it on either side.
ValueId absoluteValue(Match& m, bool isNegatedIfTrue) {
  const Predicate predicate = m.predicateOf(inner);
  const int64_t bound = m.signedValue(a);
  const bool fits = isNegatedIfTrue ? predicate == Predicate::SLt && (bound == 0 || bound == 1)
                                    : predicate == Predicate::SGt && (bound == 0 || bound == -1);
  return fits ? m.build.unary(Op::Abs, m[x]) : kDeclined;
}

ValueId foldIntoSelect(Match& m, std::optional<uint64_t> ifTrue, std::optional<uint64_t> ifFalse) {
  return ifTrue && ifFalse ? m.build.select(m[x], m.constant(*ifTrue), m.constant(*ifFalse))
                           : kDeclined;
}

ValueId branchOnNegation(Match& m) {
  m.function.swapSuccessors(m.function[m.root].block);
  return m.withOperand(0, m[x]);
}

constexpr Rule kRules[] = {
    {"branch-on-negation", anyOf(Op::Branch)(bitNot(x)), branchOnNegation},
    {"select-on-negation", choose(bitNot(x), y, z),
     [](Match& m) { return m.build.select(m[x], m[z], m[y]); }},
    {"select-as-extension", choose(x, a, b), selectAsExtension},
    {"select-true-arm-as-logic", choose(x, a, y), [](Match& m) { return selectAsLogic(m, true); }},
    {"select-false-arm-as-logic", choose(x, y, a),
     [](Match& m) { return selectAsLogic(m, false); }},
    {"select-again-if-true", choose(x, choose(x, y), z),
     [](Match& m) { return m.withOperand(1, m[y]); }},
    {"select-again-if-false", choose(x, z, choose(x, other, y)),
     [](Match& m) { return m.withOperand(2, m[y]); }},
    {"extremum", choose(as(inner, icmp(x, y)), x, y),
     [](Match& m) { return extremum(m, m.predicateOf(inner), m[x], m[y]); }},
    {"extremum-reversed", choose(as(inner, icmp(x, y)), y, x),
     [](Match& m) { return extremum(m, negated(m.predicateOf(inner)), m[x], m[y]); }},
    {"extremum-next-to-bound", choose(as(inner, icmp(x, a)), x, b),
     [](Match& m) { return extremumNextToBound(m, true); }},
    {"extremum-next-to-bound-reversed", choose(as(inner, icmp(x, a)), b, x),
     [](Match& m) { return extremumNextToBound(m, false); }},
    {"absolute-value", choose(as(inner, icmp(x, a)), negate(x), x),
     [](Match& m) { return absoluteValue(m, true); }},
    {"absolute-value-reversed", choose(as(inner, icmp(x, a)), x, negate(x)),
     [](Match& m) { return absoluteValue(m, false); }},
    {"operate-on-chosen-constant", binary(oneUse(choose(x, a, b)), c),
     [](Match& m) {
       return foldIntoSelect(m, foldBinary(m.op, m.width, m[a], m[c]),
                             foldBinary(m.op, m.width, m[b], m[c]));
     }},
    {"convert-chosen-constant", cast(as(inner, oneUse(choose(x, a, b)))),
     [](Match& m) {
       const unsigned from = m.widthOf(inner);
       return foldIntoSelect(m, foldCast(m.op, from, m.width, m[a]),
                             foldCast(m.op, from, m.width, m[b]));
     }},
};

}  // namespace

std::span<const Rule> selectRules() { return kRules; }

}  // namespace dagcc::ir::rules
