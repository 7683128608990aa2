#include "frontend/preprocess/condition.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "frontend/preprocess/limits.h"
#include "support/bits.h"
#include "support/utf8.h"

namespace dagcc::frontend {
namespace {

using enum TokenKind;

struct Value {
  uint64_t bits = 0;
  bool isUnsigned = false;

  bool isNegative() const { return !isUnsigned && static_cast<int64_t>(bits) < 0; }
};

// Higher binds tighter; 0 is not a binary operator.
int precedenceOf(TokenKind kind) {
  constexpr std::pair<TokenKind, int> kOperators[] = {
      {Comma, 1},   {Question, 2},  {PipePipe, 3},     {AmpAmp, 4},    {Pipe, 5},
      {Caret, 6},   {Amp, 7},       {EqualEqual, 8},   {BangEqual, 8}, {Less, 9},
      {Greater, 9}, {LessEqual, 9}, {GreaterEqual, 9}, {LessLess, 10}, {GreaterGreater, 10},
      {Plus, 11},   {Minus, 11},    {Star, 12},        {Slash, 12},    {Percent, 12}};
  for (const auto& [op, precedence] : kOperators) {
    if (op == kind) return precedence;
  }
  return 0;
}

// As in GCC, a negative amount shifts the other way, and a large one shifts everything out.
Value shift(Value value, Value amount, bool left) {
  const uint64_t count = amount.isNegative() ? -amount.bits : amount.bits;
  const uint64_t sign = value.isNegative() ? ~uint64_t{0} : 0;
  if (left != amount.isNegative()) return {count < 64 ? value.bits << count : 0, value.isUnsigned};
  return {(count < 64 ? (value.bits ^ sign) >> count : 0) ^ sign, value.isUnsigned};
}

uint64_t quotient(Value a, Value b) {
  if (b.bits == 0) return 0;
  const auto magnitude = [](Value v) { return v.isNegative() ? -v.bits : v.bits; };
  const uint64_t result = magnitude(a) / magnitude(b);
  return a.isNegative() != b.isNegative() ? -result : result;
}

Value apply(TokenKind op, Value a, Value b) {
  if (op == Comma) return b;
  if (op == LessLess || op == GreaterGreater) return shift(a, b, op == LessLess);
  const bool isUnsigned = a.isUnsigned = b.isUnsigned = a.isUnsigned || b.isUnsigned;
  const auto less = [](Value x, Value y) {
    return x.isNegative() != y.isNegative() ? x.isNegative() : x.bits < y.bits;
  };
  switch (op) {
    case PipePipe: return {a.bits != 0 || b.bits != 0};
    case AmpAmp: return {a.bits != 0 && b.bits != 0};
    case EqualEqual: return {a.bits == b.bits};
    case BangEqual: return {a.bits != b.bits};
    case Less: return {less(a, b)};
    case Greater: return {less(b, a)};
    case LessEqual: return {!less(b, a)};
    case GreaterEqual: return {!less(a, b)};
    case Pipe: return {a.bits | b.bits, isUnsigned};
    case Caret: return {a.bits ^ b.bits, isUnsigned};
    case Amp: return {a.bits & b.bits, isUnsigned};
    case Plus: return {a.bits + b.bits, isUnsigned};
    case Minus: return {a.bits - b.bits, isUnsigned};
    case Star: return {a.bits * b.bits, isUnsigned};
    case Slash: return {quotient(a, b), isUnsigned};
    default: return {a.bits - quotient(a, b) * b.bits, isUnsigned};
  }
}

std::optional<Value> integerValue(std::string_view spelling) {
  constexpr std::string_view kSuffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
  std::string text(spelling);
  std::erase(text, '\'');
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  const int base = text.starts_with("0x")   ? 16
                   : text.starts_with("0b") ? 2
                   : text[0] == '0'         ? 8
                                            : 10;
  const char* digits = text.c_str() + (base == 16 || base == 2 ? 2 : 0);
  Value value;
  const auto [rest, error] = std::from_chars(digits, text.c_str() + text.size(), value.bits, base);
  const std::string_view suffix = rest;
  if (error != std::errc() || std::ranges::count(kSuffixes, suffix) == 0) return std::nullopt;
  value.isUnsigned = value.isNegative() || suffix.find('u') != std::string_view::npos;
  return value;
}

// Consumes a number of at most `mostDigits` digits from the front of `text`.
uint32_t takeDigits(std::string_view& text, size_t mostDigits, int base) {
  const std::string_view digits = text.substr(0, mostDigits);
  uint32_t value = 0;
  text.remove_prefix(std::from_chars(digits.begin(), digits.end(), value, base).ptr - text.begin());
  return value;
}

// Consumes one character or escape sequence from the front of `text`.
uint32_t takeCharacter(std::string_view& text, bool isWide) {
  const CodePoint first = isWide ? firstCodePoint(text) : CodePoint{static_cast<uint8_t>(text[0])};
  text.remove_prefix(first.bytes);
  if (first.value != '\\') return first.value;
  const char letter = text[0];
  if (letter >= '0' && letter <= '7') return takeDigits(text, 3, 8);
  text.remove_prefix(1);
  if (letter == 'x') return takeDigits(text, text.size(), 16);
  if (letter == 'u' || letter == 'U') return takeDigits(text, letter == 'u' ? 4 : 8, 16);
  const size_t simple = std::string_view("abefnrtv").find(letter);
  return static_cast<uint8_t>(simple == std::string_view::npos ? letter
                                                               : "\a\b\033\f\n\r\t\v"[simple]);
}

std::optional<Value> characterValue(std::string_view spelling, const ir::TargetInfo& target) {
  const bool isWide = spelling[0] != '\'';
  std::string_view text = spelling.substr(spelling.find('\'') + 1);
  text.remove_suffix(1);
  uint32_t value = 0;
  unsigned count = 0;
  for (; !text.empty(); ++count) {
    const uint32_t c = takeCharacter(text, isWide);
    value = isWide ? c : value << 8 | (c & 0xff);
  }
  if (count == 0) return std::nullopt;
  const bool isByte = !isWide && count == 1;
  const bool isSigned =
      isWide ? spelling[0] == 'L' && target.wcharIsSigned : !isByte || target.charIsSigned;
  if (!isSigned) return Value{value, isWide};
  return Value{static_cast<uint64_t>(signExtend(value, isByte ? 8 : 32))};
}

// A precedence climbing parser, like the one in parse/expressions.cpp, that evaluates as it parses.
// An operand that short-circuit evaluation skips is still parsed, but may divide by zero.
struct Evaluator : ConditionContext {
  struct Malformed {};

  Token token;

  [[noreturn]] void expected(std::string_view what) const {
    if (token.kind == End) {
      diagnostics.error(token.loc, "expected {} at the end of this #if", what);
    } else {
      diagnostics.error(token.loc, "expected {} in #if, not '{}'", what, names[token.text]);
    }
    throw Malformed{};
  }
  void advance() { token = expander.next(); }
  void expect(TokenKind kind, std::string_view what) {
    if (token.kind != kind) expected(what);
    advance();
  }

  Value defined() {
    token = expander.nextUnexpanded();
    const bool hasParens = token.kind == LeftParen;
    if (hasParens) token = expander.nextUnexpanded();
    const bool isDefined = macros.find(token.text) != nullptr;
    expect(Identifier, "a macro's name");
    if (hasParens) expect(RightParen, "')'");
    return {isDefined};
  }

  // A name that is left after macro expansion.
  Value identifier(std::string_view name, bool isEvaluated) const {
    if (options.isC23() && (name == "true" || name == "false")) return {name == "true"};
    if (isEvaluated)
      diagnostics.warning(Warning::Undef, token.loc, "'{}' is not defined, and counts as 0", name);
    return {};
  }

  Value primary(bool isEvaluated) {
    const std::string_view text = names[token.text];
    if (text == "defined") return defined();
    std::optional<Value> value;
    if (token.kind == Identifier) value = identifier(text, isEvaluated);
    if (token.kind == Number) value = integerValue(text);
    if (token.kind == Character) value = characterValue(text, target);
    if (!value) expected("an integer");
    advance();
    return *value;
  }

  Value unary(bool isEvaluated, size_t depth) {
    if (depth > kMostConditionDepth)
      diagnostics.fatal(token.loc, "this #if is nested more than {} deep", kMostConditionDepth);
    const TokenKind op = token.kind;
    if (op != LeftParen && op != Plus && op != Minus && op != Tilde && op != Bang)
      return primary(isEvaluated);
    advance();
    Value value =
        op == LeftParen ? binary(1, isEvaluated, depth + 1) : unary(isEvaluated, depth + 1);
    if (op == LeftParen) expect(RightParen, "')'");
    if (op == Minus) value.bits = -value.bits;
    if (op == Tilde) value.bits = ~value.bits;
    return op == Bang ? Value{value.bits == 0} : value;
  }

  Value conditional(bool holds, bool isEvaluated, size_t depth) {
    const Value then = binary(1, isEvaluated && holds, depth);
    expect(Colon, "':'");
    const Value otherwise = binary(precedenceOf(Question), isEvaluated && !holds, depth);
    return {holds ? then.bits : otherwise.bits, then.isUnsigned || otherwise.isUnsigned};
  }

  Value binary(int minPrecedence, bool isEvaluated, size_t depth) {
    Value left = unary(isEvaluated, depth);
    while (precedenceOf(token.kind) >= minPrecedence) {
      const Token op = token;
      advance();
      if (op.kind == Question) {
        left = conditional(left.bits != 0, isEvaluated, depth + 1);
        continue;
      }
      const bool shortCircuits = op.kind == (left.bits == 0 ? AmpAmp : PipePipe);
      const Value right = binary(precedenceOf(op.kind) + 1, isEvaluated && !shortCircuits, depth);
      if (isEvaluated && right.bits == 0 && (op.kind == Slash || op.kind == Percent))
        diagnostics.error(op.loc, "division by zero in #if");
      left = apply(op.kind, left, right);
    }
    return left;
  }

  int64_t evaluate() {
    try {
      advance();
      const Value value = binary(1, true, 0);
      if (token.kind != End) expected("an operator");
      return static_cast<int64_t>(value.bits);
    } catch (const Malformed&) {
      return 0;
    }
  }
};

}  // namespace

int64_t evaluateCondition(std::span<const Token> line, const ConditionContext& context) {
  context.expander.enterTokenStream(line);
  const int64_t value = Evaluator{context}.evaluate();
  context.expander.leaveTokenStream();
  return value;
}

}  // namespace dagcc::frontend
