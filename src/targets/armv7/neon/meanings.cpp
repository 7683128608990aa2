// The functions in which the table of intrinsics says what each means, and its little evaluator.
//
// The back end would put a lone 64-bit lane in two core registers. So such lanes are moved as pairs
// of 32-bit ones, and arithmetic on one is done in a q register whose other half is undefined.
#include <charconv>
#include <functional>

#include "targets/armv7/neon/intrinsics.h"
#include "targets/armv7/neon/operations.h"

namespace dagcc::armv7::neon {
namespace {

using ir::Op, ir::Predicate, ir::TypeId, ir::ValueId;

// One function of a meaning, applied to its arguments.
struct Application {
  Expansion& within;
  Values arguments;
  ir::Builder& build = within.build;
  ir::Types& types = within.module.types;

  ValueId operator[](size_t i) const { return arguments[i]; }
  unsigned number(size_t i) const { return build.function[arguments[i]].payload; }
  TypeId typeOf(ValueId value) const { return build.function[value].type; }
  unsigned bitsOf(ValueId value) const { return types[typeOf(value)].bits; }
  unsigned lanesOf(ValueId value) const { return types[typeOf(value)].count; }
  bool isFloat() const { return within.lane.kind == 'f'; }
  bool isSigned() const { return within.lane.kind == 's'; }
  // The number of lanes, and the type, that the intrinsic's name gives.
  unsigned lanes() const { return (within.name.isQuad ? 128 : 64) / within.lane.bits; }
  TypeId laneType() const { return isFloat() ? ir::kF32 : types.integer(within.lane.bits); }
  TypeId vectorType() const { return types.vector(laneType(), lanes()); }

  ValueId inLanesOf(unsigned bits, ValueId value) const {
    const TypeId type = types.vector(types.integer(bits), types[typeOf(value)].size * 8 / bits);
    return type == typeOf(value) ? value : build.cast(Op::Bitcast, value, type);
  }
  ValueId resized(ValueId value, Op op, unsigned bits) const {
    return build.cast(op, value, types.withScalar(typeOf(value), types.integer(bits)));
  }
  ValueId everyLane(ValueId like, uint64_t bits) const {
    return build.constant(typeOf(like), bits);
  }

  // Lane i of the result is lane `pick(i)` of the two joined.
  ValueId permute(ValueId first, ValueId second, unsigned count,
                  const std::function<unsigned(unsigned)>& pick) const {
    if (bitsOf(first) == 64) {
      const ValueId low = inLanesOf(32, first), high = inLanesOf(32, second);
      return inLanesOf(
          64, permute(low, high, count * 2, [&](unsigned i) { return pick(i / 2) * 2 + i % 2; }));
    }
    SmallVector<unsigned, 16> order;
    for (unsigned i = 0; i < count; ++i) order.push_back(pick(i));
    return build.shuffle(first, second, order);
  }
  ValueId join(ValueId low, ValueId high) const {
    return permute(low, high, lanesOf(low) * 2, std::identity());
  }
  ValueId half(ValueId whole, unsigned which) const {
    const unsigned count = lanesOf(whole) / 2;
    return permute(whole, whole, count, [&](unsigned i) { return which * count + i; });
  }

  ValueId binary(Op op, ValueId left, ValueId right) const {
    if (lanesOf(left) != 1) return build.binary(op, left, right);
    if (isBitwise(op)) {
      const ValueId words = inLanesOf(32, left);
      return inLanesOf(64, build.binary(op, words, inLanesOf(32, right)));
    }
    const ValueId unused = build.function.undef(typeOf(left)), wide = join(left, unused);
    const auto count = build.function.constantBits(right);
    return half(build.binary(op, wide, count ? everyLane(wide, *count) : join(right, unused)), 0);
  }

  // The operation's own vector type is that of its last vector argument.
  Values operation(std::string_view name) const {
    TypeId vector = vectorType();
    for (const ValueId argument : arguments)
      vector = types[typeOf(argument)].isVector() ? typeOf(argument) : vector;
    const ValueId result =
        callOperation(name, within.name, vector, within.module, build, arguments);
    if (types[typeOf(result)].isVector()) return {result};
    Values fields;
    for (size_t i = 0; i < types[typeOf(result)].fields.size(); ++i)
      fields.push_back(build.extractValue(result, i));
    return fields;
  }
};
using Use = const Application&;

// Arithmetic.

Values arithmetic(Use use, Op op, std::string_view onFloats) {
  return use.isFloat() ? use.operation(onFloats) : Values{use.binary(op, use[0], use[1])};
}

template <Op IfSigned, Op Otherwise = IfSigned>
Values onIntegers(Use use) {
  return {use.binary(use.isSigned() ? IfSigned : Otherwise, use[0], use[1])};
}

template <Op IfInteger, Op IfFloat = IfInteger>
Values unary(Use use) {
  return {use.build.unary(use.isFloat() ? IfFloat : IfInteger, use[0])};
}

Values negate(Use use) {
  return {use.isFloat() ? use.build.unary(Op::FNeg, use[0])
                        : use.binary(Op::Sub, use.everyLane(use[0], 0), use[0])};
}

Values invert(Use use) {
  const ValueId value = use.bitsOf(use[0]) == 64 ? use.inLanesOf(32, use[0]) : use[0];
  return {use.inLanesOf(use.bitsOf(use[0]),
                        use.binary(Op::Xor, value, use.everyLane(value, UINT64_MAX)))};
}

Values maskOf(Use use, Predicate predicate, ValueId right) {
  const TypeId mask = use.types.withScalar(use.typeOf(right), use.types.integer(use.bitsOf(right)));
  return {use.build.cast(Op::SExt, use.build.compare(predicate, use[0], right), mask)};
}

Values equal(Use use) {
  return use.isFloat() ? use.operation("dagcc.neon.fcmpeq") : maskOf(use, Predicate::Eq, use[1]);
}

// GCC orders subnormals exactly here, though the instruction takes them for zero.
template <Predicate IfSigned, Predicate IfUnsigned, Predicate IfFloat>
Values order(Use use) {
  return maskOf(use, use.isFloat() ? IfFloat : use.isSigned() ? IfSigned : IfUnsigned, use[1]);
}

Values shiftLeft(Use use) {
  return {use.binary(Op::Shl, use[0], use.everyLane(use[0], use.number(1)))};
}

// NEON can shift by a lane's whole width, which the IR cannot.
Values shiftRight(Use use) {
  const unsigned count = std::min(use.number(1), use.bitsOf(use[0]) - 1);
  if (count != use.number(1) && !use.isSigned()) return {use.everyLane(use[0], 0)};
  return {use.binary(use.isSigned() ? Op::AShr : Op::LShr, use[0], use.everyLane(use[0], count))};
}

template <Op IfSigned>
Values widen(Use use) {
  return {use.resized(use[0], use.isSigned() ? IfSigned : Op::ZExt, use.bitsOf(use[0]) * 2)};
}

Values topHalves(Use use) {
  const unsigned bits = use.bitsOf(use[0]) / 2;
  return {use.resized(use.binary(Op::LShr, use[0], use.everyLane(use[0], bits)), Op::Trunc, bits)};
}

Values toFloat(Use use) {
  return {use.build.cast(use.isSigned() ? Op::SIToFP : Op::UIToFP, use[0],
                         use.types.vector(ir::kF32, use.lanes()))};
}

// Lanes.

Values duplicate(Use use) {
  return {use.permute(use[0], use[0], use.lanes(), [&](unsigned) { return use.number(1); })};
}

Values splat(Use use) {
  if (use.within.lane.bits != 64) return {use.build.splat(use.vectorType(), use[0])};
  const ValueId lane = use.inLanesOf(64, use[0]);
  return {use.lanes() == 1 ? lane : use.join(lane, lane)};
}

Values getLane(Use use) {
  if (use.within.lane.bits != 64) return {use.build.extractElement(use[0], use[1])};
  return {use.lanes() == 1 ? use[0] : use.half(use[0], use.number(1))};
}

Values setLane(Use use) {
  if (use.within.lane.bits != 64) return {use.build.insertElement(use[1], use[0], use[2])};
  const ValueId lane = use.inLanesOf(64, use[0]);
  if (use.lanes() == 1) return {lane};
  const ValueId kept = use.half(use[1], 1 - use.number(2));
  return {use.number(2) == 0 ? use.join(lane, kept) : use.join(kept, lane)};
}

Values slide(Use use) {
  return {use.permute(use[0], use[1], use.lanes(), [&](unsigned i) { return i + use.number(2); })};
}

Values reverse(Use use) {
  const unsigned last = use.number(1) / use.within.lane.bits - 1;
  return {use.permute(use[0], use[0], use.lanes(), [&](unsigned i) { return i ^ last; })};
}

template <Permutation Which>
Values permuteBoth(Use use) {
  const auto result = [&](unsigned first) {
    return use.permute(use[0], use[1], use.lanes(),
                       [&](unsigned i) { return sourceLane(Which, first + i, use.lanes()); });
  };
  return {result(0), result(use.lanes())};
}

// Memory. An access may be misaligned, and may alias anything.

ValueId addressOf(Use use, uint64_t offset) {
  return offset == 0 ? use[0] : use.build.ptrAdd(use[0], use.build.constant(ir::kI32, offset));
}

ValueId loadLone64(Use use, uint64_t offset) {
  const TypeId words = use.types.vector(ir::kI32, 2);
  return use.inLanesOf(64, use.build.load(words, addressOf(use, offset), {}));
}

Values load(Use use) {
  if (use.lanes() != 1) return {use.build.load(use.vectorType(), use[0], {})};
  Values vectors;
  for (uint64_t i = 0; i < use.within.name.count; ++i) vectors.push_back(loadLone64(use, i * 8));
  return vectors;
}

Values loadLane(Use use) {
  return {use.within.lane.bits == 64 ? loadLone64(use, 0)
                                     : use.build.load(use.laneType(), use[0], {})};
}

Values store(Use use) {
  for (size_t i = 1; i < use.arguments.size(); ++i) {
    const ValueId value = use.lanesOf(use[i]) == 1 ? use.inLanesOf(32, use[i]) : use[i];
    use.build.store(value, addressOf(use, (i - 1) * 8), {});
  }
  return {};
}

struct Primitive {
  std::string_view name;
  Values (*apply)(Use);
};

// clang-format off
constexpr Primitive kPrimitives[] = {
    {"add", [](Use use) { return arithmetic(use, Op::Add, "dagcc.neon.fadd"); }},
    {"sub", [](Use use) { return arithmetic(use, Op::Sub, "dagcc.neon.fsub"); }},
    {"mul", [](Use use) { return arithmetic(use, Op::Mul, "dagcc.neon.fmul"); }},
    {"min", onIntegers<Op::SMin, Op::UMin>}, {"max", onIntegers<Op::SMax, Op::UMax>},
    {"and", onIntegers<Op::And>}, {"or", onIntegers<Op::Or>}, {"xor", onIntegers<Op::Xor>},
    {"not", invert}, {"neg", negate}, {"abs", unary<Op::Abs, Op::FAbs>},
    {"leadingZeros", unary<Op::Ctlz>}, {"ones", unary<Op::Ctpop>},
    {"equal", equal}, {"greater", order<Predicate::SGt, Predicate::UGt, Predicate::FOGt>},
    {"atLeast", order<Predicate::SGe, Predicate::UGe, Predicate::FOGe>},
    {"isNonzero", [](Use use) { return maskOf(use, Predicate::Ne, use.everyLane(use[0], 0)); }},
    {"shl", shiftLeft}, {"shr", shiftRight},
    {"right", [](Use use) { return Values{use.build.constant(ir::kI32, -use.number(0))}; }},
    {"widen", widen<Op::SExt>}, {"zext", widen<Op::ZExt>}, {"topHalves", topHalves},
    {"narrow", [](Use use) { return Values{use.resized(use[0], Op::Trunc, use.bitsOf(use[0]) / 2)}; }},
    {"bytes", [](Use use) { return Values{use.inLanesOf(8, use[0])}; }},
    {"toFloat", toFloat},
    {"splat", splat}, {"dup", duplicate}, {"get", getLane}, {"set", setLane},
    {"half", [](Use use) { return Values{use.half(use[0], use.number(1))}; }},
    {"join", [](Use use) { return Values{use.join(use[0], use[1])}; }},
    {"slide", slide}, {"reverse", reverse}, {"transpose", permuteBoth<Permutation::Transpose>},
    {"zip", permuteBoth<Permutation::Zip>}, {"unzip", permuteBoth<Permutation::Unzip>},
    {"load", load}, {"loadLane", loadLane}, {"store", store},
};
// clang-format on

// Evaluates the expression at the start of `text`, and takes it off.
Values evaluateNext(std::string_view& text, Expansion& expansion) {
  const std::string_view word = text.substr(0, text.find_first_of("(,)"));
  text.remove_prefix(word.size());
  if (!text.starts_with('(')) {
    if (word[0] >= 'a') return expansion.parameters[word[0] - 'a'];
    unsigned number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    return {expansion.build.constant(ir::kI32, number)};
  }
  Application application{expansion};
  while (!text.starts_with(')')) {
    text.remove_prefix(text.find_first_not_of("(, "));
    application.arguments.append(evaluateNext(text, expansion));
  }
  text.remove_prefix(1);
  const Primitive* primitive = std::ranges::find(kPrimitives, word, &Primitive::name);
  return primitive == std::end(kPrimitives) ? application.operation(word)
                                            : primitive->apply(application);
}

}  // namespace

Values evaluate(std::string_view meaning, Expansion& expansion) {
  return evaluateNext(meaning, expansion);
}

}  // namespace dagcc::armv7::neon
