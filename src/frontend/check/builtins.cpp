// GNU's builtin functions. Most are rewritten here with C's own operators, and so fold like them.
#include <algorithm>
#include <cfloat>
#include <cstdlib>
#include <limits>

#include "frontend/check/builtin_use.h"
#include "frontend/check/fold.h"
#include "frontend/check/machine_mode.h"
#include "ir/branch_weights.h"
#include "ir/library.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace dagcc::frontend {
namespace {

using enum Operator;
using enum TypeKind;
using Use = BuiltinUse;
using Row = BuiltinRow;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Hints and questions.

// Becomes `(hint, value)`. The hint computes nothing, and holds the expected value and its
// probability for the branch that tests the result.
const Expr* expect(const Use& use) {
  Checker& checker = use.checker;
  const Expr* result = use.argument(0);
  const Expr* hint[] = {use.argument(1), use.arguments.size() == 3
                                             ? use.argumentAs(2, checker.types[Double])
                                             : checker.real(checker.types[Double],
                                                            ir::kExpectedProbability, use.loc)};
  if (hint[1]->isError()) return hint[1];
  const std::optional<StaticValue> given = evaluate(hint[1]);
  const double probability = given ? std::bit_cast<double>(given->bits) : -1;
  if (!(probability >= 0 && probability <= 1))
    return checker.fail(hint[1]->loc, "the probability must be a constant from 0 to 1");
  hint[1] = checker.real(checker.types[Double], probability, use.loc);
  if (result->isError() || !asConstant(hint[0]) || evaluate(result))
    return asConstant(hint[0]) ? result : checker.comma(hint[0], result, use.loc);
  return checker.comma(checker.builtin(Primitive::None, checker.types[Void], hint, use.loc), result,
                       use.loc);
}

const Expr* assume(const Use& use) { return use.nothing(); }

const Expr* assumeAligned(const Use& use) {
  TypeTable& types = use.checker.types;
  const Expr* pointer = use.argumentAs(0, types.pointerTo(types.qualified(types[Void], kConst)));
  return use.ignoring(1, use.checker.convert(pointer, types.pointerTo(types[Void])));
}

const Expr* chooseExpression(const Use& use) {
  const ConstantExpr* test = use.checker.integerConstant(use.arguments[0], "the condition");
  return test ? use.arguments[test->isZero() ? 2 : 1] : use.checker.poison(use.loc);
}

template <Primitive Which>
const Expr* stop(const Use& use) {
  return use.checker.builtin(Which, use.type, {}, use.loc);
}

const Expr* allocate(const Use& use) {
  TypeTable& types = use.checker.types;
  const Expr* bytes = use.argumentAs(0, types.sizeType());
  return use.checker.builtin(Primitive::Alloca, types.pointerTo(types[Void]), {&bytes, 1}, use.loc);
}

// The alignment is in bits.
const Expr* allocateAligned(const Use& use) {
  Checker& checker = use.checker;
  const Type* word = checker.types.sizeType();
  const Expr* slack = checker.constant(
      word, std::max<uint64_t>(checker.alignment(use.arguments[1]) / 8, 1) - 1, use.loc);
  const Expr* bytes = use.apply(Add, use.argumentAs(0, word), slack);
  const Expr* start = checker.share(allocate({checker, use.name, {&bytes, 1}, use.loc, use.type}));
  const Expr* gap =
      use.apply(And, checker.unary(Negate, checker.convert(start, word), use.loc), slack);
  return checker.convert(
      use.apply(Add, checker.convert(start, checker.types.pointerTo(checker.types[Char])), gap),
      start->type);
}

// Integers.

template <Primitive Which>
const Expr* countBits(const Use& use) {
  return use.toInt(use.apply(Which, use.argument(0)));
}

const Expr* swapBytes(const Use& use) {
  const Type* type = use.checker.types.integer(use.type->size, false);
  return use.apply(Primitive::SwapBytes, use.argumentAs(0, type));
}

const Expr* parity(const Use& use) {
  return use.apply(And, countBits<Primitive::CountOnes>(use), use.number(1));
}

const Expr* findFirstSet(const Use& use) {
  const Expr* x = use.checker.share(use.argument(0));
  const Expr* zeros = use.toInt(use.apply(Primitive::CountTrailingZeros, x));
  return use.choose(x, use.apply(Add, zeros, use.number(1)), use.number(0));
}

// Each bit of x ^ (x << 1) says whether a bit of x differs from the one below it.
const Expr* countRedundantSignBits(const Use& use) {
  const Expr* x = use.checker.share(use.argument(0));
  const Expr* changes = use.apply(Xor, x, use.apply(ShiftLeft, x, use.number(1)));
  return use.toInt(use.apply(Primitive::CountLeadingZeros, use.apply(Or, changes, use.number(1))));
}

const Expr* absoluteInteger(const Use& use) {
  const Expr* x = use.checker.share(use.argument(0));
  return use.choose(use.apply(Less, x, use.number(0)), use.checker.unary(Negate, x, use.loc), x);
}

template <Operator Op>
const Expr* overflow(const Use& use) {
  Checker& checker = use.checker;
  const bool isGeneric = use.type->isVoid();
  const Expr* arguments[] = {isGeneric ? checker.promote(use.arguments[0]) : use.argument(0),
                             isGeneric ? checker.promote(use.arguments[1]) : use.argument(1),
                             isGeneric ? checker.toRvalue(use.arguments[2])
                                       : use.argumentAs(2, checker.types.pointerTo(use.type))};
  if (std::ranges::any_of(arguments, &Expr::isError)) return checker.poison(use.loc);
  const Type* result = arguments[2]->type->isPointer() ? arguments[2]->type->element : nullptr;
  if (!arguments[0]->type->isInteger() || !arguments[1]->type->isInteger() || !result ||
      !result->isInteger() || result->is(Bool) || result->has(kConst))
    return checker.fail(use.loc, "'{}' takes two integers and a pointer to an integer", use.name);
  if (arguments[0]->type->isWide() || arguments[1]->type->isWide() || result->isWide())
    return checker.wideOverflow(Op, arguments, use.loc);
  return checker.builtin(Primitive::Overflow, checker.types[Bool], arguments, use.loc, Op);
}

// The third argument only gives the type. Constants give a constant.
template <Operator Op>
const Expr* wouldOverflow(const Use& use) {
  Checker& checker = use.checker;
  const Expr* model = checker.toRvalue(use.arguments[2]);
  if (!model->type->isInteger() || bitFieldOf(model))
    return checker.fail(use.loc, "'{}' takes three integers, and no bit-field last", use.name);
  const Type* wide = checker.types[TypeKind::Int128];
  const Expr* exact = use.apply(Op, checker.cast(wide, use.arguments[0], use.loc),
                                checker.cast(wide, use.arguments[1], use.loc));
  if (exact->is(ExprKind::WideConstant) && !model->type->isWide())
    return use.ignoring(
        2, checker.convert(use.apply(NotEqual, checker.convert(exact, model->type), exact),
                           checker.types[Bool]));
  const Expr* result =
      checker.compoundLiteral(model->type, {.loc = use.loc, .value = model}, use.loc);
  const Expr* arguments[] = {use.arguments[0], use.arguments[1],
                             checker.addressOf(result, use.loc)};
  return overflow<Op>({checker, use.name, arguments, use.loc, use.type});
}

const Expr* swapWideBytes(const Use& use) {
  Checker& checker = use.checker;
  if (checker.unit.target.wordBytes < 8)
    return checker.fail(use.loc, "'{}' is not supported on {}", use.name, checker.unit.target.name);
  const Expr* x = checker.share(use.argument(0));
  const auto swapped = [&](const Expr* word) {
    return checker.convert(
        use.apply(Primitive::SwapBytes, checker.convert(word, checker.types[ULong])), use.type);
  };
  return use.apply(Or, use.apply(ShiftLeft, swapped(x), use.number(64)),
                   swapped(use.apply(ShiftRight, x, use.number(64))));
}

// Complex numbers.

const Expr* joinParts(const Use& use) {
  const Expr* real = use.checker.toRvalue(use.arguments[0]);
  const Expr* imaginary = use.checker.toRvalue(use.arguments[1]);
  if (!real->type->isFloating() || !areCompatible(real->type, imaginary->type))
    return use.checker.fail(use.loc, "'{}' needs two floating values of one type", use.name);
  return use.checker.complexNumber(real, imaginary, use.checker.types.complexOf(real->type));
}

template <bool IsImaginary>
const Expr* takePart(const Use& use) {
  return use.checker.complexPart(use.argumentAs(0, use.checker.types.complexOf(use.type)),
                                 IsImaginary, use.loc);
}

const Expr* conjugate(const Use& use) {
  ++use.checker.extensionDepth;
  const Expr* result = use.checker.unary(
      Complement, use.argumentAs(0, use.checker.types.complexOf(use.type)), use.loc);
  --use.checker.extensionDepth;
  return result;
}

// Floating point.

const Expr* integerPower(const Use& use) {
  const Expr* operands[] = {use.argument(0), use.argumentAs(1, use.checker.types[Int])};
  return use.checker.runtimeCall(fmt::format("__powi{}f2", modeLetter(use.type->size)), use.type,
                                 operands, use.loc);
}

const Expr* infinity(const Use& use) { return use.checker.real(use.type, kInfinity, use.loc); }

const Expr* notANumber(const Use& use) {
  if (!use.arguments[0]->is(ExprKind::String))
    return use.checker.fail(use.loc, "'{}' needs a string literal", use.name);
  const std::string text(use.arguments[0]->as<StringExpr>().bytes);
  // A float's payload is the top of the double's that stands for it.
  const uint64_t payload = std::strtoull(text.c_str(), nullptr, 0)
                           << (use.type->is(Float) ? 29 : 0);
  const auto quiet = std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN());
  if (use.type->isWide())
    return use.checker.wideConstant(use.type, joinWords(payload, uint64_t{0xffff} << 47), use.loc);
  return use.checker.constant(use.type, quiet | truncateTo(payload, 51), use.loc);
}

const Expr* absoluteReal(const Use& use) {
  return use.apply(Primitive::AbsoluteValue, use.argument(0));
}

const Expr* copySign(const Use& use) {
  const Expr* magnitude = use.bitsOf(absoluteReal(use), false);
  const Expr* source = use.bitsOf(use.argument(1), false);
  if (magnitude->isError() || source->isError()) return use.checker.poison(use.loc);
  const Expr* mask = use.signMask(use.type, true);
  return use.checker.reinterpret(use.apply(Or, magnitude, use.apply(And, source, mask)), use.type);
}

Quad leastNormal(const Expr* x) {
  if (x->type->isWide()) return std::bit_cast<Quad>(joinWords(0, uint64_t{1} << 48));
  return x->type->is(Float) ? FLT_MIN : DBL_MIN;
}

const Expr* isNan(const Use& use) {
  const Expr* x = use.floating(0);
  return use.apply(NotEqual, x, x);
}
const Expr* isInfinite(const Use& use) {
  return use.magnitudeIs(Equal, use.floating(0), kInfinity);
}
const Expr* isFinite(const Use& use) { return use.magnitudeIs(Less, use.floating(0), kInfinity); }
const Expr* isNormal(const Use& use) {
  const Expr* x = use.floating(0);
  return use.apply(And, use.magnitudeIs(Less, x, kInfinity),
                   use.magnitudeIs(GreaterEqual, x, leastNormal(x)));
}
const Expr* hasSignBit(const Use& use) {
  return use.apply(Less, use.bitsOf(use.floating(0), true), use.number(0));
}
const Expr* signOfInfinity(const Use& use) {
  const Expr* x = use.floating(0);
  const Expr* sign = use.choose(use.apply(Less, x, use.number(0)), use.number(-1), use.number(1));
  return use.choose(use.magnitudeIs(Equal, x, kInfinity), sign, use.number(0));
}

// The arguments are the answers for NaN, infinite, normal, subnormal and zero, and then the value.
const Expr* classify(const Use& use) {
  const Expr* x = use.floating(5);
  const Expr* tests[] = {use.apply(NotEqual, x, x), use.magnitudeIs(Equal, x, kInfinity),
                         use.magnitudeIs(GreaterEqual, x, leastNormal(x)), x};
  const Expr* result = use.argument(4);
  for (size_t i = std::size(tests); i-- > 0;)
    result = use.choose(tests[i], use.argument(i), result);
  return result;
}

template <Operator Op>
const Expr* compareQuietly(const Use& use) {
  return use.apply(Op, use.arguments[0], use.arguments[1]);
}

template <bool IsUnordered>
const Expr* compareBothWays(const Use& use) {
  const Expr* a = use.checker.share(use.checker.toRvalue(use.arguments[0]));
  const Expr* b = use.checker.share(use.checker.toRvalue(use.arguments[1]));
  if (IsUnordered) return use.apply(Or, use.apply(NotEqual, a, a), use.apply(NotEqual, b, b));
  return use.apply(Or, use.apply(Less, a, b), use.apply(Greater, a, b));
}

// Strings. On literals these give constants, which may initialize a static object.

std::optional<std::string_view> literalText(const Expr* argument) {
  const std::optional<StaticValue> address = evaluate(argument);
  if (!address || !address->base || !address->base->is(ExprKind::String)) return std::nullopt;
  const std::string_view bytes = address->base->as<StringExpr>().bytes;
  if (address->bits >= bytes.size()) return std::nullopt;
  return bytes.substr(address->bits, bytes.find('\0', address->bits) - address->bits);
}

const Expr* callLibrary(const Use& use) {
  const Expr* function =
      use.checker.identifier(use.checker.unit.names.intern(use.name), use.loc, true);
  return use.checker.call(function, use.arguments, use.loc, use.loc);
}

const Expr* stringLength(const Use& use) {
  const auto text = literalText(use.checker.toRvalue(use.arguments[0]));
  return text ? use.checker.constant(use.checker.types.sizeType(), text->size(), use.loc)
              : callLibrary(use);
}

const Expr* compareStrings(const Use& use) {
  const auto left = literalText(use.checker.toRvalue(use.arguments[0]));
  const auto right = literalText(use.checker.toRvalue(use.arguments[1]));
  return left && right ? use.number(std::clamp(left->compare(*right), -1, 1)) : callLibrary(use);
}

// Variable arguments.

const Expr* vaStart(const Use& use) {
  Checker& checker = use.checker;
  if (!checker.currentFunction() || !checker.currentBody().type->isVariadic)
    return checker.fail(use.loc, "'va_start' is used in a function without '...'");
  const Expr* list = checker.vaListAddress(use.arguments[0]);
  return checker.builtin(Primitive::VaStart, use.type, {&list, 1}, use.loc);
}

const Expr* vaEnd(const Use& use) {
  return use.checker.convert(use.checker.vaListAddress(use.arguments[0]), use.type);
}

const Expr* vaCopy(const Use& use) {
  Checker& checker = use.checker;
  const Expr* target = checker.dereference(checker.vaListAddress(use.arguments[0]), use.loc);
  return checker.convert(checker.assign(target, use.arguments[1], use.loc), use.type);
}

// Vectors.

const Expr* shuffleVector(const Use& use) {
  Checker& checker = use.checker;
  SmallVector<const Expr*, 18> operands{checker.toRvalue(use.arguments[0]),
                                        checker.toRvalue(use.arguments[1])};
  const Type* type = operands[0]->type;
  const size_t lanes = use.arguments.size() - 2;
  if (!type->isVector() || !areCompatible(type, operands[1]->type))
    return checker.fail(use.loc, "'{}' needs two vectors of one type", use.name);
  if (!isPowerOfTwo(lanes))
    return checker.fail(use.loc, "vectors of {} lanes are not supported: use a power of two",
                        lanes);
  for (const Expr* argument : use.arguments.subspan(2)) {
    const ConstantExpr* lane = checker.integerConstant(argument, "a lane number");
    if (!lane) return checker.poison(use.loc);
    // -1 means that any value will do.
    if (lane->bits + 1 > 2 * type->count)
      return checker.fail(argument->loc, "a lane number must be below {}", 2 * type->count);
    operands.push_back(lane->isNegative() ? use.number(0) : lane);
  }
  return checker.builtin(Primitive::Shuffle, checker.types.vectorOf(type->element, lanes), operands,
                         use.loc);
}

const Expr* shuffle(const Use& use) {
  Checker& checker = use.checker;
  const Expr* first = checker.share(checker.toRvalue(use.arguments[0]));
  const Expr* operands[] = {first,
                            use.arguments.size() == 3 ? checker.toRvalue(use.arguments[1]) : first,
                            checker.toRvalue(use.arguments.back())};
  const Type* type = first->type;
  const Type* mask = operands[2]->type;
  if (!type->isVector() || !areCompatible(type, operands[1]->type) || !mask->isVector() ||
      !mask->element->isInteger() || mask->count != type->count)
    return checker.fail(use.loc, "'{}' needs vectors of one type, and a mask with as many integers",
                        use.name);
  return checker.builtin(Primitive::DynamicShuffle, type, operands, use.loc);
}

constexpr Row kRows[] = {
    {"expect", expect, 2, 2, Long},
    {"expect_with_probability", expect, 3, 3, Long},
    {"assume", assume, 1, 1},
    {"assume_aligned", assumeAligned, 2, 3},
    {"choose_expr", chooseExpression, 3, 3},
    {"trap", stop<Primitive::Trap>, 0, 0},
    {"unreachable", stop<Primitive::Unreachable>, 0, 0},
    {"alloca", allocate, 1, 1},
    {"alloca_with_align", allocateAligned, 2, 2},

    {"clz*", countBits<Primitive::CountLeadingZeros>, 1, 1, UInt},
    {"ctz*", countBits<Primitive::CountTrailingZeros>, 1, 1, UInt},
    {"popcount*", countBits<Primitive::CountOnes>, 1, 1, UInt},
    {"parity*", parity, 1, 1, UInt},
    {"ffs*", findFirstSet, 1, 1, UInt},
    {"clrsb*", countRedundantSignBits, 1, 1, UInt},
    {"*abs", absoluteInteger, 1, 1, Int},
    {"bswap16", swapBytes, 1, 1, UShort},
    {"bswap32", swapBytes, 1, 1, UInt},
    {"bswap64", swapBytes, 1, 1, ULongLong},
    {"add_overflow", overflow<Add>, 3, 3},
    {"sub_overflow", overflow<Subtract>, 3, 3},
    {"mul_overflow", overflow<Multiply>, 3, 3},
    {"add_overflow_p", wouldOverflow<Add>, 3, 3},
    {"sub_overflow_p", wouldOverflow<Subtract>, 3, 3},
    {"mul_overflow_p", wouldOverflow<Multiply>, 3, 3},
    {"bswap128", swapWideBytes, 1, 1, TypeKind::UInt128},
    {"complex", joinParts, 2, 2},
    {"creal*", takePart<false>, 1, 1, Double},
    {"cimag*", takePart<true>, 1, 1, Double},
    {"conj*", conjugate, 1, 1, Double},
    {"powi*", integerPower, 2, 2, Double},
    {"sadd*_overflow", overflow<Add>, 3, 3, Int},
    {"ssub*_overflow", overflow<Subtract>, 3, 3, Int},
    {"smul*_overflow", overflow<Multiply>, 3, 3, Int},
    {"uadd*_overflow", overflow<Add>, 3, 3, UInt},
    {"usub*_overflow", overflow<Subtract>, 3, 3, UInt},
    {"umul*_overflow", overflow<Multiply>, 3, 3, UInt},

    {"inf*", infinity, 0, 0, Double},
    {"huge_val*", infinity, 0, 0, Double},
    {"nan*", notANumber, 1, 1, Double},
    {"fabs*", absoluteReal, 1, 1, Double},
    {"copysign*", copySign, 2, 2, Double},
    {"isnan*", isNan, 1, 1, Double},
    {"isinf*", isInfinite, 1, 1, Double},
    {"finite*", isFinite, 1, 1, Double},
    {"signbit*", hasSignBit, 1, 1, Double},
    {"isfinite", isFinite, 1, 1},
    {"isnormal", isNormal, 1, 1},
    {"isinf_sign", signOfInfinity, 1, 1},
    {"fpclassify", classify, 6, 6, Int},
    {"isgreater", compareQuietly<Greater>, 2, 2},
    {"isgreaterequal", compareQuietly<GreaterEqual>, 2, 2},
    {"isless", compareQuietly<Less>, 2, 2},
    {"islessequal", compareQuietly<LessEqual>, 2, 2},
    {"islessgreater", compareBothWays<false>, 2, 2},
    {"isunordered", compareBothWays<true>, 2, 2},

    {"strlen", stringLength, 1, 1},
    {"strcmp", compareStrings, 2, 2},

    {"va_start", vaStart, 1, UINT8_MAX},
    {"va_end", vaEnd, 1, 1},
    {"va_copy", vaCopy, 2, 2},
    {"shufflevector", shuffleVector, 3, UINT8_MAX},
    {"shuffle", shuffle, 2, 3},
};

// The suffix, if `name` is this row's name with or without one.
std::optional<std::string_view> suffixFor(const Row& row, std::string_view name) {
  const size_t star = row.name.find('*');
  if (star == std::string_view::npos) return name == row.name ? std::optional("") : std::nullopt;
  const std::string_view after = row.name.substr(star + 1);
  if (!name.starts_with(row.name.substr(0, star)) || !name.substr(star).ends_with(after))
    return std::nullopt;
  const std::string_view suffix = name.substr(star, name.size() - star - after.size());
  const bool isKnown =
      suffix.empty() ||
      listsWord(row.type == Double ? "f l f32 f64 f32x f128 f64x" : "l ll imax", suffix);
  return isKnown ? std::optional(suffix) : std::nullopt;
}

// Null if the target has no such type.
const Type* typeFor(TypeTable& types, const Row& row, std::string_view suffix) {
  if (row.type == Double) return floatingTypeFor(types, suffix);
  if (suffix == "l") return types[row.type == Int ? Long : ULong];
  if (suffix == "ll") return types[row.type == Int ? LongLong : ULongLong];
  return suffix == "imax" ? types.integer(8, row.type == Int) : types[row.type];
}

const Row* findRow(std::string_view name) {
  for (const std::span<const Row> table : {std::span<const Row>(kRows), queryBuiltins()}) {
    const auto row = std::ranges::find_if(
        table, [&](const Row& each) { return suffixFor(each, name).has_value(); });
    if (row != table.end()) return &*row;
  }
  return nullptr;
}

// These take a type, so the parser reads them.
constexpr std::string_view kParsed = "va_arg offsetof types_compatible_p convertvector";

constexpr Unobservable kHints[] = {
    {"assume assume_aligned", "a promise, which only allows more optimization"}};

}  // namespace

bool supportsBuiltin(std::string_view name) {
  if (!name.starts_with(kBuiltinPrefix)) return isAtomicBuiltin(name);
  name.remove_prefix(kBuiltinPrefix.size());
  return listsWord(kParsed, name) || ir::findLibraryFunction(name) || longDoubleFormOf(name) ||
         findRow(name);
}

Treatments builtinTreatments() {
  Treatments all{.unobservable = {std::begin(kHints), std::end(kHints)}};
  all.honour(kParsed);
  for (const std::span<const Row> table : {std::span<const Row>(kRows), queryBuiltins()}) {
    for (const Row& row : table) {
      std::string name(row.name);
      std::erase(name, '*');
      if (!isUnobservable(kHints, name)) all.honour(name);
    }
  }
  return all;
}

const Expr* Checker::builtinCall(Name name, ExprList arguments, SourceLoc loc) {
  const std::string_view text = show(name);
  if (std::ranges::any_of(arguments, &Expr::isError)) return poison(loc);
  if (!text.starts_with(kBuiltinPrefix)) return atomicBuiltin(text, arguments, loc);
  const std::string_view plain = text.substr(kBuiltinPrefix.size());
  const Row* row = findRow(plain);
  const Type* type = row ? typeFor(types, *row, *suffixFor(*row, plain)) : nullptr;
  if (!type) return call(identifier(name, loc, true), arguments, loc, loc);
  if (arguments.size() < row->leastArguments || arguments.size() > row->mostArguments)
    return fail(loc, "too {} arguments to '{}'",
                arguments.size() < row->leastArguments ? "few" : "many", text);
  return row->expand({*this, text, arguments, loc, type});
}

}  // namespace dagcc::frontend
