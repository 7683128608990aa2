// The grammar of constants. Address arithmetic is worked out here, to a global and an offset.

#include "ir/fold.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "support/bits.h"

namespace dagcc::ir::text {
namespace {

void requireType(const Parser& parser, bool fits, SourceLoc loc, TypeId type) {
  if (!fits)
    parser.fail(loc, "this constant does not have type {}", printType(parser.module, type));
}

uint64_t integerBits(const Parser& parser, const Token& token, unsigned width) {
  const bool isNegative = token.spelling.starts_with('-');
  uint64_t magnitude = 0;
  if (!parseWhole(token.spelling.substr(isNegative ? 1 : 0), magnitude) ||
      magnitude > (isNegative ? signBit(width) : lowBits(width)))
    parser.fail(token.loc, "this number does not fit i{}", width);
  return truncateTo(isNegative ? -magnitude : magnitude, width);
}

uint64_t floatBits(const Parser& parser, const Token& token, unsigned width) {
  const std::string_view digits = token.spelling.substr(token.spelling.starts_with('+') ? 1 : 0);
  uint64_t pattern = 0;
  double value = 0;
  const bool isHex = digits.starts_with("0x");
  if (isHex ? !parseWhole(digits.substr(2), pattern, 16) : !parseWhole(digits, value))
    parser.fail(token.loc, "this number is out of range");
  if (!isHex) pattern = floatPattern(64, value);
  if (width == 64) return pattern;
  if (widenFloat(narrowFloat(pattern)) != pattern)
    parser.fail(token.loc, "this number is not exactly a float");
  return narrowFloat(pattern);
}

std::vector<Constant> members(Parser& parser, TypeId id) {
  const Type& type = parser.types[id];
  const SourceLoc loc = parser.peek().loc;
  const bool isStruct = type.kind == TypeKind::Struct;
  requireType(parser, type.isAggregate() || type.isVector(), loc, id);
  if (type.isPacked) parser.expect("<");
  parser.expect(isStruct ? "{" : type.isVector() ? "<" : "[");
  std::vector<Constant> parsed;
  parser.list(isStruct          ? "}"
              : type.isVector() ? ">"
                                : "]",
              [&] {
                const size_t i = parsed.size();
                parsed.push_back(parser.typedConstant());
                requireType(parser, i < type.memberCount(), loc, id);
                requireType(parser, parsed[i].type == type.member(i), parsed[i].loc,
                            type.member(i));
              });
  if (type.isPacked) parser.expect(">");
  requireType(parser, parsed.size() == type.memberCount(), loc, id);
  return parsed;
}

// From the `(` of a `getelementptr`.
Constant address(Parser& parser) {
  parser.expect("(");
  const TypeId stepped = parser.sizedType();
  parser.expect(",");
  Constant result = parser.typedConstant();
  requireType(parser, result.type == kPtr, result.loc, kPtr);
  if (result.kind == Constant::Expression || result.kind == Constant::SizeOf)
    parser.fail(result.loc, "this base of a constant address is not supported");
  const bool isFromNull = result.kind == Constant::Zero;
  if (result.kind != Constant::Address) result.kind = Constant::Scalar;
  TypeId at;
  while (parser.accept(",")) {
    const Constant index = parser.typedConstant();
    const Type& indexType = parser.types[index.type];
    const bool isStruct = at && parser.types[at].kind == TypeKind::Struct;
    if (!indexType.isInteger() || index.kind > Constant::Scalar ||
        (isStruct && index.bits >= parser.types[at].fields.size()) ||
        (at && !isStruct && !parser.types[at].element))
      parser.fail(index.loc, "this index does not follow the type");
    const uint64_t step = signExtend(index.bits, indexType.bits);
    if (isFromNull && !at && step == 1 && parser.sees(")")) result.measured = stepped;
    result.bits += at ? parser.types.memberOffset(at, step) : step * parser.types[stepped].size;
    at = at ? parser.types[at].member(step) : stepped;
  }
  parser.expect(")");
  result.bits = truncateTo(result.bits, parser.types[kPtr].bits);
  return result;
}

// From the `(` of a cast.
Constant cast(Parser& parser, Op op) {
  parser.expect("(");
  Constant operand = parser.typedConstant();
  parser.expect("to");
  const TypeId to = parser.valueType();
  parser.expect(")");
  const Types& types = parser.types;
  const bool isToInteger = op == Op::PtrToInt && operand.type == kPtr && types[to].isInteger();
  const bool isToPointer = op == Op::IntToPtr && types[operand.type].isInteger() && to == kPtr;
  if (isToInteger && to == types.intPtr() && operand.measured)
    return {.kind = Constant::SizeOf, .type = to, .measured = operand.measured};
  if ((isToInteger || isToPointer) && operand.kind <= Constant::Scalar)
    return {.kind = Constant::Scalar, .type = to, .bits = truncateTo(operand.bits, types[to].bits)};
  const bool keepsBits = (isToInteger || isToPointer) && types[to].bits == types[operand.type].bits;
  if (keepsBits && operand.kind == Constant::Address) {
    operand.type = to;
    return operand;
  }
  return {.kind = Constant::Expression, .type = to, .op = op, .members = {std::move(operand)}};
}

Constant expression(Parser& parser) {
  const Token& word = parser.take();
  const Op op = findOp(word.spelling).value_or(Op::Undef);
  if (op != Op::Gep && !is(op, kCast | kBinary)) parser.refuse(word, "the constant");
  parser.flags(op);
  if (op == Op::Gep) return address(parser);
  if (is(op, kCast)) return cast(parser, op);
  Constant result{.kind = Constant::Expression, .op = op};
  parser.expect("(");
  result.members.push_back(parser.typedConstant());
  parser.expect(",");
  result.members.push_back(parser.typedConstant());
  parser.expect(")");
  result.type = result.members[0].type;
  return result;
}

// The result's type is none where the constant takes that of its context.
Constant anyConstant(Parser& parser, TypeId id) {
  const Type& type = parser.types[id];
  const Token& token = parser.peek();
  if (parser.accept("zeroinitializer")) return {};
  if (parser.accept("undef") || parser.accept("poison")) return {.kind = Constant::Undef};
  if (parser.accept("null")) return {.type = kPtr};
  if (parser.accept("true") || parser.accept("false"))
    return {.kind = Constant::Scalar, .type = kI1, .bits = token.spelling == "true" ? 1U : 0U};
  if (parser.sees("[") || parser.sees("<") || parser.sees("{"))
    return {.kind = Constant::Members, .members = members(parser, id)};
  if (parser.accept("blockaddress"))
    return {.kind = Constant::Address, .type = kPtr, .base = parser.blockAddress()};
  if (parser.accept("splat")) {
    parser.expect("(");
    const Constant lane = parser.typedConstant();
    parser.expect(")");
    requireType(parser, type.isVector() && type.element == lane.type, token.loc, id);
    return {.kind = Constant::Members, .members = std::vector(type.count, lane)};
  }
  switch (token.kind) {
    case TokenKind::Integer:
      requireType(parser, type.isInteger(), token.loc, id);
      return {.kind = Constant::Scalar, .bits = integerBits(parser, parser.take(), type.bits)};
    case TokenKind::Float:
      requireType(parser, type.isFloat(), token.loc, id);
      return {.kind = Constant::Scalar, .bits = floatBits(parser, parser.take(), type.bits)};
    case TokenKind::Bytes: {
      std::string bytes = parser.take().content();
      return {.kind = Constant::Bytes,
              .type = parser.types.array(kI8, bytes.size()),
              .bytes = std::move(bytes)};
    }
    case TokenKind::Global:
      return {.kind = Constant::Address, .type = kPtr, .base = parser.global()};
    case TokenKind::Word: return expression(parser);
    default: parser.failExpecting("a value");
  }
}

}  // namespace

Constant Parser::constant(TypeId type) {
  const Nesting nesting(*this);
  const SourceLoc loc = peek().loc;
  Constant parsed = anyConstant(*this, type);
  requireType(*this, !parsed.type || parsed.type == type, loc, type);
  parsed.type = type;
  parsed.loc = loc;
  return parsed;
}

}  // namespace dagcc::ir::text
