#include "ir/text/intrinsics.h"

#include <algorithm>

#include "ir/branch_weights.h"
#include "ir/fold.h"
#include "ir/target_intrinsics.h"
#include "support/bits.h"

namespace dagcc::ir::text {
namespace {

// Whether `name` is `llvm.BASE`, with or without the types that follow it.
bool isInstanceOf(std::string_view name, std::string_view base) {
  name.remove_prefix(std::string_view("llvm.").size());
  return name.starts_with(base) && (name.size() == base.size() || name[base.size()] == '.');
}

// The call, and short ways to build on it. A constant has the type of the first argument.
struct Expansion {
  Parser& parser;
  Builder& build;
  const IntrinsicCall& call;
  Op op;  // From the table's row.
  std::string_view base;

  ValueId operator[](size_t i) const { return call.arguments[i]; }
  TypeId type() const { return call.signature.parameters[0].type; }
  TypeId result() const { return call.signature.result.type; }
  unsigned width() const { return parser.types[type()].bits; }
  bool isSigned() const { return base.starts_with('s'); }
  ValueId constant(uint64_t bits) const { return build.constant(type(), bits); }
  ValueId binary(Op which, ValueId a, ValueId b) const { return build.binary(which, a, b); }
  ValueId isNegative(ValueId value) const {
    return build.compare(Predicate::SLt, value, constant(0));
  }
  void require(bool holds) const {
    if (!holds)
      parser.fail(call.name.loc, "this call does not match the type of {}", call.name.spelling);
  }
  uint64_t immediate(size_t i) const {
    const auto bits = build.function.constantBits(call.arguments[i]);
    require(bits.has_value());
    return *bits;
  }
  uint64_t align(size_t i) const { return std::max(call.signature.parameters[i].align, 1U); }
};

ValueId direct(const Expansion& e) {
  return e.build.add({.op = e.op, .type = e.result()}, e.call.arguments);
}

ValueId unaryWithFlag(const Expansion& e) {
  return e.build.unary(e.op, e[0], e.immediate(1) != 0 && e.op != Op::Abs ? kZeroIsPoison : 0);
}

ValueId blockOperation(const Expansion& e) {
  const Access to{e.align(0), e.immediate(3) != 0};
  if (e.op == Op::MemSet) return e.build.setMemory(e[0], to, e[1], e[2]);
  return e.build.copyMemory(e.op, e[0], to, e[1], {e.align(1)}, e[2]);
}

ValueId lifetimeMarker(const Expansion& e) { return e.build.add({.op = e.op}, {e[1]}); }

void requireOwnVaList(const Expansion& e) {
  if (e.parser.isForOtherTarget) e.parser.refuse(e.call.name, "another target's");
}

ValueId startVaList(const Expansion& e) {
  requireOwnVaList(e);
  return direct(e);
}

ValueId copyVaList(const Expansion& e) {
  requireOwnVaList(e);
  const TargetInfo& target = e.parser.module.target;
  const unsigned words = target.vaList == VaListStyle::BaseAndOffset ? 2 : 1;
  return e.build.copyMemory(Op::MemCopy, e[0], {target.wordBytes}, e[1], {target.wordBytes},
                            e.build.constant(e.parser.types.intPtr(), words * target.wordBytes));
}

ValueId expectation(const Expansion& e) {
  const ValueId result = e.build.unary(Op::Freeze, e[0]);
  double probability = kExpectedProbability;
  if (e.call.arguments.size() == 3) {
    probability = floatValue(64, e.immediate(2));
    e.require(e.build.function[e[2]].type == kF64 && probability >= 0 && probability <= 1);
  }
  if (const auto expected = e.build.function.constantBits(e[1]))
    e.parser.expectations.push_back({result, *expected, probability});
  return result;
}

ValueId multiplyAdd(const Expansion& e) {
  return e.build.binary(Op::FAdd, e.build.binary(Op::FMul, e[0], e[1], kContract), e[2], kContract);
}

ValueId mathLibrary(const Expansion& e) {
  const std::string_view name = e.base == "minnum" ? "fmin" : e.base == "maxnum" ? "fmax" : e.base;
  return callMathLibrary(e.parser, e.build, name, e.call.arguments);
}

ValueId overflowOfProduct(const Expansion& e, ValueId product) {
  Builder& build = e.build;
  // Dividing the product by one factor detects overflow. Two factors need care: 0 never overflows,
  // and dividing by -1 may trap.
  const ValueId isMinusOne = build.compare(Predicate::Eq, e[0], e.constant(UINT64_MAX));
  ValueId isSpecial = build.compare(Predicate::Eq, e[0], e.constant(0));
  if (e.isSigned()) isSpecial = e.binary(Op::Or, isSpecial, isMinusOne);
  const ValueId divisor = build.select(isSpecial, e.constant(1), e[0]);
  const ValueId quotient = e.binary(e.isSigned() ? Op::SDiv : Op::UDiv, product, divisor);
  const ValueId differs = build.compare(Predicate::Ne, quotient, e[1]);
  const ValueId isLeast = build.compare(Predicate::Eq, e[1], e.constant(signBit(e.width())));
  return build.select(isSpecial, e.binary(Op::And, isMinusOne, isLeast), differs);
}

ValueId overflowOf(const Expansion& e, ValueId wrapped) {
  if (e.op == Op::Mul) return overflowOfProduct(e, wrapped);
  if (!e.isSigned())
    return e.build.compare(e.op == Op::Add ? Predicate::ULt : Predicate::UGt, wrapped, e[0]);
  const ValueId signChanged = e.binary(Op::Xor, wrapped, e[0]);
  return e.isNegative(
      e.binary(Op::And, signChanged, e.binary(Op::Xor, e.op == Op::Add ? wrapped : e[0], e[1])));
}

ValueId withOverflow(const Expansion& e) {
  const ValueId wrapped = e.binary(e.op, e[0], e[1]);
  const ValueId overflow = overflowOf(e, wrapped);
  const TypeId fields[] = {e.type(), e.build.function[overflow].type};
  const ValueId pair = e.build.function.undef(e.parser.types.literalStruct(fields));
  return e.build.insertValue(e.build.insertValue(pair, wrapped, 0), overflow, 1);
}

ValueId saturating(const Expansion& e) {
  const ValueId wrapped = e.binary(e.op, e[0], e[1]);
  ValueId limit = e.constant(e.op == Op::Add ? UINT64_MAX : 0);
  if (e.isSigned())
    limit = e.build.select(e.isNegative(e[0]), e.constant(signBit(e.width())),
                           e.constant(signBit(e.width()) - 1));
  return e.build.select(overflowOf(e, wrapped), limit, wrapped);
}

ValueId threeWayCompare(const Expansion& e) {
  const Predicate greater = e.isSigned() ? Predicate::SGt : Predicate::UGt;
  const ValueId above = e.build.cast(Op::ZExt, e.build.compare(greater, e[0], e[1]), e.result());
  const ValueId below = e.build.cast(Op::ZExt, e.build.compare(greater, e[1], e[0]), e.result());
  return e.binary(Op::Sub, above, below);
}

ValueId reverseBits(const Expansion& e) {
  ValueId reversed = e.constant(0);
  for (unsigned i = 0; i < e.width(); ++i) {
    const ValueId bit = e.binary(Op::And, e.binary(Op::LShr, e[0], e.constant(i)), e.constant(1));
    reversed = e.binary(Op::Or, reversed, e.binary(Op::Shl, bit, e.constant(e.width() - 1 - i)));
  }
  return reversed;
}

// A float reduction has its starting value first.
ValueId reduce(const Expansion& e) {
  const ValueId vector = e.call.arguments.back();
  const Type& type = e.build.function.typeOf(vector);
  e.require(type.isVector());
  ValueId total = e.call.arguments.size() == 2 ? e[0] : ValueId();
  for (unsigned i = 0; i < type.count; ++i) {
    const ValueId lane = e.build.extractElement(vector, e.build.constant(kI32, i));
    total = total ? e.binary(e.op, total, lane) : lane;
  }
  return total;
}

// Ordered by their bits, the floats of one sign fall into five classes. The mask has a bit for
// each: signalling NaN, quiet NaN, then from negative infinity up to positive infinity.
ValueId testFloatClass(const Expansion& e) {
  Builder& build = e.build;
  const unsigned width = e.width();
  const TypeId integer = e.parser.types.withScalar(e.type(), e.parser.types.integer(width));
  const uint64_t leastNormal = uint64_t{1} << (width == 32 ? 23 : 52);
  const uint64_t infinity = signBit(width) - leastNormal;
  const uint64_t starts[] = {
      0, 1, leastNormal, infinity, infinity + 1, infinity + leastNormal / 2, signBit(width)};
  constexpr unsigned kMaskBits[2][6] = {{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}};
  const ValueId bits = build.cast(Op::Bitcast, e[0], integer);
  ValueId result =
      build.unary(Op::Freeze, build.constant(e.parser.types.withScalar(integer, kI1), 0));
  for (unsigned sign = 0; sign < 2; ++sign) {
    for (unsigned i = 0; i < std::size(kMaskBits[sign]); ++i) {
      if ((e.immediate(1) >> kMaskBits[sign][i] & 1) == 0) continue;
      const ValueId offset =
          e.binary(Op::Sub, bits, build.constant(integer, sign * signBit(width) + starts[i]));
      const ValueId length = build.constant(integer, starts[i + 1] - starts[i]);
      result = e.binary(Op::Or, result, build.compare(Predicate::ULt, offset, length));
    }
  }
  return result;
}

// One that stays a call. Its arguments from `FirstConstant` on are constants.
template <Intrinsic Which, uint32_t Result, size_t FirstConstant = SIZE_MAX>
ValueId kept(const Expansion& e) {
  for (size_t i = FirstConstant; i < e.call.arguments.size(); ++i) e.immediate(i);
  return callIntrinsic(e.parser.module, e.build, Which, TypeId(Result), e.call.arguments);
}

template <Intrinsic Which>
ValueId objectSize(const Expansion& e) {
  e.require(e.result() == e.parser.types.intPtr());
  for (size_t i = 1; i < e.call.arguments.size(); ++i) e.immediate(i);
  return callIntrinsic(e.parser.module, e.build, Which, e.result(), e.call.arguments);
}

template <Intrinsic Which>
ValueId ownFrame(const Expansion& e) {
  if (e.immediate(0) != 0) e.parser.refuse(e.call.name, "for a caller's frame, the intrinsic");
  return kept<Which, kPtr.index>(e);
}

// A fixed-point product in which every bit is fraction is the upper half of the whole product.
ValueId multiplyHigh(const Expansion& e) {
  e.require(e.type() == e.parser.types.intPtr() && e.immediate(2) == e.width());
  return callIntrinsic(e.parser.module, e.build, Intrinsic::MultiplyHigh, e.type(),
                       e.call.arguments);
}

// No thread changes in the middle of a function, so the variable's name stands for its address.
ValueId threadLocalAddress(const Expansion& e) { return e.build.unary(Op::Freeze, e[0]); }

struct Row {
  std::string_view base;
  // One letter for each argument: `i` an integer, `f` a float or a vector of such, `=` the type of
  // the first argument, `p` a pointer, `w` an i32, and `.` any type, which the verifier will check.
  std::string_view arguments;
  ValueId (*expand)(const Expansion&);
  Op op = Op::Undef;
};

// clang-format off
constexpr Row kIntrinsics[] = {
    {"memcpy", "....", blockOperation, Op::MemCopy}, {"memmove", "....", blockOperation, Op::MemMove},
    {"memset", "....", blockOperation, Op::MemSet},  {"trap", "", direct, Op::Trap},
    {"va_start", ".", startVaList, Op::VaStart},     {"va_copy", "..", copyVaList},
    {"stacksave", "", direct, Op::StackSave},        {"stackrestore", ".", direct, Op::StackRestore},
    {"lifetime.start", "i.", lifetimeMarker, Op::LifetimeStart},
    {"lifetime.end", "i.", lifetimeMarker, Op::LifetimeEnd},
    {"smin", "i=", direct, Op::SMin},                {"smax", "i=", direct, Op::SMax},
    {"umin", "i=", direct, Op::UMin},                {"umax", "i=", direct, Op::UMax},
    {"abs", "i.", unaryWithFlag, Op::Abs},           {"ctpop", "i", direct, Op::Ctpop},
    {"ctlz", "i.", unaryWithFlag, Op::Ctlz},         {"cttz", "i.", unaryWithFlag, Op::Cttz},
    {"fshl", "i==", direct, Op::FShl},               {"fshr", "i==", direct, Op::FShr},
    {"bswap", "i", direct, Op::Bswap},               {"bitreverse", "i", reverseBits},
    {"fabs", "f", direct, Op::FAbs},                 {"sqrt", "f", direct, Op::Sqrt},
    {"fmuladd", "f==", multiplyAdd},                 {"is.fpclass", "f.", testFloatClass},
    {"expect.with.probability", "i=f", expectation},
    {"expect", "i=", expectation},                   {"dagcc.slide", ".=i", direct, Op::Slide},
    {"is.constant", ".", kept<Intrinsic::IsConstant, kI1.index>},
    {"objectsize", "piii", objectSize<Intrinsic::ObjectSize>},
    {"dagcc.subobjectsize", "piii", objectSize<Intrinsic::SubobjectSize>},
    {"dagcc.va_arg_pack", "", kept<Intrinsic::ArgumentPack, kI32.index>},
    {"dagcc.va_arg_pack_len", "", kept<Intrinsic::ArgumentPackLength, kI32.index>},
    {"returnaddress", "w", ownFrame<Intrinsic::ReturnAddress>},
    {"frameaddress", "w", ownFrame<Intrinsic::FrameAddress>},
    {"prefetch", "pwww", kept<Intrinsic::Prefetch, kVoid.index, 1>},
    {"thread.pointer", "", kept<Intrinsic::ThreadPointer, kPtr.index>},
    {"eh.sjlj.setjmp", "p", kept<Intrinsic::SetJump, kI32.index>},
    {"eh.sjlj.longjmp", "p", kept<Intrinsic::LongJump, kVoid.index>},
    {"dagcc.landingpad", "", kept<Intrinsic::LandingPad, kPtr.index>},
    {"umul.fix", "i=w", multiplyHigh},               {"threadlocal.address", "p", threadLocalAddress},
    {"scmp", "i=", threeWayCompare},                 {"ucmp", "i=", threeWayCompare},
    {"sadd.sat", "i=", saturating, Op::Add},         {"uadd.sat", "i=", saturating, Op::Add},
    {"ssub.sat", "i=", saturating, Op::Sub},         {"usub.sat", "i=", saturating, Op::Sub},
    {"sadd.with.overflow", "i=", withOverflow, Op::Add}, {"uadd.with.overflow", "i=", withOverflow, Op::Add},
    {"ssub.with.overflow", "i=", withOverflow, Op::Sub}, {"usub.with.overflow", "i=", withOverflow, Op::Sub},
    {"smul.with.overflow", "i=", withOverflow, Op::Mul}, {"umul.with.overflow", "i=", withOverflow, Op::Mul},
    {"vector.reduce.add", "i", reduce, Op::Add},     {"vector.reduce.mul", "i", reduce, Op::Mul},
    {"vector.reduce.and", "i", reduce, Op::And},     {"vector.reduce.or", "i", reduce, Op::Or},
    {"vector.reduce.smin", "i", reduce, Op::SMin},   {"vector.reduce.smax", "i", reduce, Op::SMax},
    {"vector.reduce.umin", "i", reduce, Op::UMin},   {"vector.reduce.umax", "i", reduce, Op::UMax},
    {"vector.reduce.fadd", "ff", reduce, Op::FAdd},  {"vector.reduce.fmul", "ff", reduce, Op::FMul},
    {"vector.reduce.xor", "i", reduce, Op::Xor},
    {"floor", "f", mathLibrary}, {"ceil", "f", mathLibrary},  {"trunc", "f", mathLibrary},
    {"round", "f", mathLibrary}, {"rint", "f", mathLibrary},  {"nearbyint", "f", mathLibrary},
    {"sin", "f", mathLibrary},   {"cos", "f", mathLibrary},   {"tan", "f", mathLibrary},
    {"exp", "f", mathLibrary},   {"exp2", "f", mathLibrary},  {"pow", "f=", mathLibrary},
    {"log", "f", mathLibrary},   {"log2", "f", mathLibrary},  {"log10", "f", mathLibrary},
    {"fma", "f==", mathLibrary}, {"minnum", "f=", mathLibrary}, {"maxnum", "f=", mathLibrary},
    {"copysign", "f=", mathLibrary},
};
// clang-format on

bool matches(const Types& types, std::string_view letters,
             const std::vector<Parameter>& parameters) {
  return std::ranges::equal(letters, parameters, [&](char letter, const Parameter& parameter) {
    const Type& lane = types[types.scalar(parameter.type)];
    if (letter == 'p' || letter == 'w') return parameter.type == (letter == 'p' ? kPtr : kI32);
    if (letter == '=') return parameter.type == parameters[0].type;
    return letter == '.' || (letter == 'i' ? lane.isInteger() : lane.isFloat());
  });
}

}  // namespace

bool isOnlyHint(std::string_view name) {
  constexpr std::string_view kHints[] = {"dbg", "assume", "va_end", "donothing", "sideeffect"};
  return std::ranges::any_of(kHints,
                             [&](std::string_view base) { return isInstanceOf(name, base); });
}

ValueId buildIntrinsic(Parser& parser, Builder& build, const IntrinsicCall& call) {
  const std::string name = call.name.content();
  if (const TargetIntrinsics* own = parser.module.target.intrinsics; own && own->callOperation) {
    const TypeId result = call.signature.result.type;
    if (const ValueId id = own->callOperation(name, parser.module, build, result, call.arguments))
      return id;
  }
  for (const Row& row : kIntrinsics) {
    if (!isInstanceOf(name, row.base)) continue;
    const Expansion expansion{parser, build, call, row.op, row.base};
    expansion.require(matches(parser.types, row.arguments, call.signature.parameters));
    const ValueId result = row.expand(expansion);
    expansion.require(build.function[result].type == expansion.result());
    return result;
  }
  parser.refuse(call.name, "the intrinsic");
}

ValueId callMathLibrary(Parser& parser, Builder& build, std::string_view name,
                        std::span<const ValueId> operands) {
  Module& module = parser.module;
  const TypeId type = build.function[operands[0]].type;
  if (module.types[type].isVector()) {
    ValueId result = build.function.undef(type);
    for (unsigned i = 0; i < module.types[type].count; ++i) {
      const ValueId index = build.constant(kI32, i);
      SmallVector<ValueId> lanes;
      for (const ValueId operand : operands) lanes.push_back(build.extractElement(operand, index));
      result = build.insertElement(result, callMathLibrary(parser, build, name, lanes), index);
    }
    return result;
  }
  if (!module.types[type].isFloat()) parser.fail(build.loc, "this operation needs floats");
  const SignatureId signature = parser.intern(
      {.result = {type}, .parameters = std::vector(operands.size(), Parameter{type})});
  const Name symbol = module.names.intern(fmt::format("{}{}", name, type == kF32 ? "f" : ""));
  GlobalId callee = module.find(symbol);
  if (!callee) callee = module.add({.name = symbol, .loc = build.loc, .signature = signature});
  return build.call(module, signature, build.function.global(callee), operands);
}

}  // namespace dagcc::ir::text
