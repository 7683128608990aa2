#include "run/interpreter/evaluate.h"

#include "run/interpreter/errors.h"

namespace dagcc::interpreter {
namespace {

using enum ir::Op;

// A comparison is decided if it comes out the same for every value that its operands may have.
bool isDecided(const Step& step, const Value& a, const Value& b) {
  if (isEquality(step.predicate)) return ((a.bits ^ b.bits) & ~a.undefined & ~b.undefined) != 0;
  // With the sign bits flipped, signed numbers compare as unsigned ones.
  const uint64_t flip = isSigned(step.predicate) ? signBit(step.bits) : 0;
  const auto least = [&](const Value& v) { return (v.bits ^ flip) & ~v.undefined; };
  const auto most = [&](const Value& v) { return (v.bits ^ flip) | v.undefined; };
  return compare(step.predicate, least(a), most(b)) == compare(step.predicate, most(a), least(b));
}

// A bit of a sum is undefined if an operand's is, or if the carry into it may go either way.
uint64_t undefinedBitsOfSum(bool subtracts, const Value& a, const Value& b) {
  const uint64_t leastA = a.bits & ~a.undefined, mostA = a.bits | a.undefined;
  const uint64_t leastB = b.bits & ~b.undefined, mostB = b.bits | b.undefined;
  return a.undefined | b.undefined |
         (subtracts ? (leastA - mostB) ^ (mostA - leastB) : (leastA + leastB) ^ (mostA + mostB));
}

}  // namespace

uint64_t undefinedBitsOf(const Step& step, const Value& a, const Value& b, const Value& c) {
  const uint64_t all = lowBits(step.resultBits), either = a.undefined | b.undefined;
  // These operations only move bits, so they move the undefined ones the same way.
  const auto moved = [&](uint64_t second) {
    Step plain = step;
    plain.flags = 0;
    return evaluate(step.op, plain, a.undefined, second, c.bits).value_or(all);
  };
  const auto isZero = [](const Value& v) { return (v.bits | v.undefined) == 0; };
  switch (step.op) {
    case And: return either & (a.bits | a.undefined) & (b.bits | b.undefined);
    case Or: return either & (~a.bits | a.undefined) & (~b.bits | b.undefined);
    case Xor: return either;
    case Add:
    case Sub: return undefinedBitsOfSum(step.op == Sub, a, b) & all;
    case Mul: return isZero(a) || isZero(b) ? 0 : (either | -either) & all;
    case Shl:
    case LShr:
    case AShr: return b.undefined != 0 ? all : moved(b.bits);
    case FShl:
    case FShr: return c.undefined != 0 ? all : moved(b.undefined);
    case Trunc:
    case ZExt:
    case SExt:
    case PtrToInt:
    case IntToPtr:
    case Bswap: return moved(0);
    case FNeg:
    case FAbs: return a.undefined;
    case ICmp: return isDecided(step, a, b) ? 0 : all;
    default: return all;
  }
}

std::string explainViolation(const Step& step, uint64_t a, uint64_t b, unsigned wordBytes) {
  const std::string_view type =
      typeName({ScalarType::Integer, (step.resultBits + 7U) / 8}, wordBytes);
  const int64_t x = signExtend(a, step.bits), y = signExtend(b, step.bits);
  const bool isUnsigned = step.op == UDiv || step.op == URem || step.op == LShr;
  const std::string left = isUnsigned ? std::to_string(a) : std::to_string(x);
  constexpr std::string_view kSigns[] = {"+", "-", "*",  "/",  "/",
                                         "%", "%", "<<", ">>", ">>"};  // From Add on.
  if (step.op == FPToSI || step.op == FPToUI)
    return fmt::format("conversion out of range: {} does not fit in {} integer of {} bits",
                       realOf(a, step.bits), step.op == FPToSI ? "a signed" : "an unsigned",
                       step.resultBits);
  if (step.op == Ctlz || step.op == Cttz)
    return fmt::format("invalid argument: __builtin_{} is not defined for 0",
                       step.op == Ctlz ? "clz" : "ctz");

  const std::string_view sign = kSigns[static_cast<size_t>(step.op) - static_cast<size_t>(Add)];
  const std::string operation =
      step.op == Sub && a == 0 ? fmt::format("-({})", y) : fmt::format("{} {} {}", left, sign, y);
  if (ir::isShift(step.op) && b >= step.bits)
    return fmt::format("invalid shift: in {}, the count must be from 0 to {}", operation,
                       step.bits - 1);
  if (step.op == Shl && x < 0)
    return fmt::format("invalid shift: {} shifts a negative number to the left", operation);
  if (step.op == Shl)
    return fmt::format("invalid shift: {} does not fit in {}; shift an unsigned number instead",
                       operation, type);
  if (ir::is(step.op, ir::kMayTrap) && b == 0)
    return fmt::format("division by zero: {}", operation);
  if (!ir::mayWrap(step.op) && (y != -1 || isUnsigned))
    return fmt::format("inexact division: {} leaves a remainder", operation);
  const bool promisesSigned = (step.flags & ir::kNoUnsignedWrap) == 0;
  return fmt::format("{}overflow: {} does not fit in {}", promisesSigned ? "signed " : "",
                     operation, type);
}

}  // namespace dagcc::interpreter
