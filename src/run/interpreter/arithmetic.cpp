// The steps that compute values.
#include <utility>

#include "run/interpreter/evaluate.h"
#include "run/interpreter/machine.h"
#include "run/interpreter/steps.h"

namespace dagcc::interpreter::steps {
namespace {

using ir::Op;

bool isPoison(Machine& m, const Value& value) {
  return value.undefined != 0 && m.objects[value.object].kind == Object::Poison;
}

// Poison taints the whole result, where undefined bits taint only the bits that depend on them.
[[gnu::noinline]] Value computeWithUndefined(Machine& m, const Step& step) {
  const Value a = m[step.a], b = m[step.b], c = m[step.c];
  if (ir::is(step.op, ir::kMayTrap) && m.defined(step.b, "the divisor").bits == 0)
    fail({}, "division by zero");
  for (const Value& operand : {a, b, c}) {
    if (isPoison(m, operand)) return {0, lowBits(step.resultBits), operand.object};
  }
  Step plain = step;
  plain.flags = 0;
  const uint64_t undefined = undefinedBitsOf(step, a, b, c);
  const ObjectId origin = a.undefined != 0 ? a.object : b.undefined != 0 ? b.object : c.object;
  return {evaluate(step.op, plain, a.bits, b.bits, c.bits).value_or(0), undefined,
          undefined != 0 ? origin : kNoObject};
}

// A division that traps is undefined under the IR's rules too.
[[gnu::noinline]] Value violate(Machine& m, const Step& step) {
  const uint64_t a = m[step.a].bits, b = m[step.b].bits;
  const auto cause = [&] { return explainViolation(step, a, b, m.memory.wordBytes); };
  Step plain = step;
  plain.flags = 0;
  if (m.followsC() || (ir::is(step.op, ir::kMayTrap) && !evaluate(step.op, plain, a, b, 0)))
    throw RuntimeError{cause()};
  return m.poison(step, cause);
}

template <Op Operation>
const Step* compute(Machine& m, const Step* step) {
  constexpr bool kHasTwo =
      ir::is(Operation, ir::kBinary) || Operation == Op::ICmp || Operation == Op::FCmp;
  constexpr bool kHasThree = Operation == Op::FShl || Operation == Op::FShr;
  const Value a = m[step->a], b = kHasTwo || kHasThree ? m[step->b] : Value(),
              c = kHasThree ? m[step->c] : Value();
  if ((a.undefined | b.undefined | c.undefined) != 0) [[unlikely]] {
    m[step->result] = computeWithUndefined(m, *step);
  } else if (const std::optional<uint64_t> bits =
                 evaluate(Operation, *step, a.bits, b.bits, c.bits)) [[likely]] {
    m[step->result] = Value::of(*bits);
  } else {
    m[step->result] = violate(m, *step);
  }
  return step + 1;
}

// An index that is out of range gives poison.
std::optional<uint64_t> laneIn(Machine& m, const Step& step, Slot slot, uint64_t limit,
                               uint64_t results) {
  const Value index = m[slot];
  if (index.undefined == 0 && index.bits < limit) return index.bits;
  const auto cause = [&] {
    return fmt::format("out of bounds: lane {} of a vector of {}", index.bits, step.immediate);
  };
  if (m.followsC() && index.undefined == 0) throw RuntimeError{cause()};
  const Value unknown = index.undefined != 0 ? Value{0, lowBits(step.resultBits), index.object}
                                             : m.poison(step, cause);
  std::fill_n(&m[step.result], results, unknown);
  return std::nullopt;
}

}  // namespace

Handler computing(Op op) {
  constexpr auto kHandlers = []<size_t... I>(std::index_sequence<I...>) {
    return std::array<Handler, ir::kOpCount>{compute<static_cast<Op>(I)>...};
  }(std::make_index_sequence<ir::kOpCount>());
  return kHandlers[static_cast<size_t>(op)];
}

const Step* copy(Machine& m, const Step* step) {
  m[step->result] = m[step->a];
  return step + 1;
}

// In C it stands for `?:`, which is a branch unless both of its values are the same.
const Step* select(Machine& m, const Step* step) {
  const Value condition = m[step->a], first = m[step->b], second = m[step->c];
  Value result = condition.bits != 0 ? first : second;
  if (condition.undefined != 0) [[unlikely]] {
    const uint64_t differing = first.undefined | second.undefined | (first.bits ^ second.bits);
    result.undefined = isPoison(m, condition) ? lowBits(step->resultBits) : differing;
    result.object = result.undefined != 0 ? condition.object : kNoObject;
    if (m.followsC() && result.undefined != 0) m.defined(step->a, "this condition");
  }
  m[step->result] = result;
  return step + 1;
}

const Step* freeze(Machine& m, const Step* step) {
  const Value value = m[step->a];
  m[step->result] = value.undefined == 0 ? value : Value::of(value.bits);
  return step + 1;
}

const Step* multiplyHigh(Machine& m, const Step* step) {
  const Value a = m[step->a], b = m[step->b];
  m[step->result] = (a.undefined | b.undefined) != 0
                        ? Value{0, lowBits(step->bits), a.undefined != 0 ? a.object : b.object}
                        : Value::of(static_cast<uint64_t>(UInt128{a.bits} * b.bits >> step->bits));
  return step + 1;
}

const Step* extractElement(Machine& m, const Step* step) {
  if (const auto lane = laneIn(m, *step, step->b, step->immediate, 1))
    m[step->result] = m[step->a + *lane];
  return step + 1;
}

const Step* insertElement(Machine& m, const Step* step) {
  if (const auto lane = laneIn(m, *step, step->c, step->immediate, step->immediate)) {
    for (Slot i = 0; i < step->immediate; ++i)
      m[step->result + i] = m[i == *lane ? step->b : step->a + i];
  }
  return step + 1;
}

const Step* slide(Machine& m, const Step* step) {
  const uint64_t lanes = step->immediate;
  if (const auto first = laneIn(m, *step, step->c, lanes + 1, lanes)) {
    for (uint64_t i = 0, from = *first; i < lanes; ++i, ++from)
      m[step->result + i] = m[from < lanes ? step->a + from : step->b + from - lanes];
  }
  return step + 1;
}

const Step* repack(Machine& m, const Step* step) {
  const unsigned from = step->bits, to = step->resultBits;
  const uint64_t total = step->immediate * from;
  std::fill_n(&m[step->result], total / to, Value());
  for (uint64_t bit = 0, count = 0; bit < total; bit += count) {
    count = std::min(from - bit % from, to - bit % to);
    const Value& source = m[step->a + bit / from];
    Value& result = m[step->result + bit / to];
    const auto moved = [&](uint64_t bits) {
      return truncateTo(bits >> bit % from, count) << bit % to;
    };
    result.bits |= moved(source.bits);
    result.undefined |= moved(source.undefined);
    if (moved(source.undefined) != 0) result.object = source.object;
  }
  return step + 1;
}

}  // namespace dagcc::interpreter::steps
