// Constants and string literals: from their spelling to a value and a type (C17 6.4.4, 6.4.5).
//
// Source text is UTF-8. A plain string keeps its bytes as they are, whatever they encode.
#include <cmath>
#include <cstdlib>
#include <limits>

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using enum TypeKind;

constexpr unsigned kNoDigit = 99;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

unsigned digitValue(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : kNoDigit;
}

bool consumeAny(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

const Expr* badSuffix(Checker& checker, std::string_view suffix, SourceLoc loc) {
  return checker.fail(loc, "invalid suffix '{}' on a number", suffix);
}

const Expr* floatingNumber(Checker& checker, std::string_view text, bool isHex, SourceLoc loc) {
  const std::string terminated(text);
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  const std::string_view suffix(end);
  std::string lowered(suffix);
  if (!lowered.empty()) lowered[0] = lower(lowered[0]);
  const Type* type = floatingTypeFor(checker.types, lowered);
  if (!type) return badSuffix(checker, suffix, loc);
  if (isHex && text.find_first_of("pP") == std::string_view::npos)
    return checker.fail(loc, "a hexadecimal floating constant needs an exponent");
  if (suffix.empty() && checker.options.floatConstants) type = checker.types[Float];
  // Each is read in its own precision, since rounding twice may give another value.
  const Quad rounded = type->isWide()    ? parseQuad(terminated.c_str(), nullptr)
                       : type->is(Float) ? std::strtof(terminated.c_str(), nullptr)
                                         : value;
  if (rounded == std::numeric_limits<double>::infinity())
    checker.diagnostics.warning(loc, "this constant is too large for {}", checker.show(type));
  return checker.realConstant(type, rounded, loc);
}

const Expr* integerNumber(Checker& checker, std::string_view text, unsigned base, SourceLoc loc) {
  uint64_t value = 0;
  for (; !text.empty() && digitValue(text[0]) < std::max(base, 10U); text.remove_prefix(1)) {
    const unsigned digit = digitValue(text[0]);
    if (digit >= base)
      return checker.fail(loc, "invalid digit '{}' in {} constant", text[0],
                          base == 8 ? "an octal" : "a binary");
    if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit, &value))
      return checker.fail(loc, "this constant is too large for any integer type");
  }
  const std::string_view suffix = text;
  bool isUnsigned = consumeAny(text, {"u", "U"});
  const TypeKind least = consumeAny(text, {"ll", "LL"}) ? LongLong
                         : consumeAny(text, {"l", "L"}) ? Long
                                                        : Int;
  isUnsigned = isUnsigned || consumeAny(text, {"u", "U"});
  if (!text.empty()) return badSuffix(checker, suffix, loc);

  for (const TypeKind kind : {Int, UInt, Long, ULong, LongLong, ULongLong}) {
    const Type* type = checker.types[kind];
    const bool mayBeUnsigned =
        isUnsigned || base != 10 || (kind == ULong && checker.options.standard == Standard::C89);
    if (kind >= least && (type->isSigned ? !isUnsigned : mayBeUnsigned) &&
        fitsUnsigned(value, type->bits() - type->isSigned))
      return checker.constant(type, value, loc);
  }
  checker.tolerate(loc, "this constant is too large for a signed type, so it is unsigned");
  return checker.constant(checker.types[ULongLong], value, loc);
}

std::string_view prefixOf(std::string_view literal) {
  return literal.substr(0, literal.find_first_of("'\""));
}

const Type* unitType(const Checker& checker, std::string_view prefix) {
  if (prefix == "L") return checker.types[checker.unit.target.wcharIsSigned ? Int : UInt];
  return checker.types[prefix == "u" ? UShort : prefix == "U" ? UInt : Char];
}

// Decodes the text between quotes, with its escape sequences, into code units in the target's
// representation.
class Decoder {
 public:
  Decoder(Checker& checker, const Type* unit) : checker_(checker), unitBytes_(unit->size) {}

  void add(const Token& token) {
    loc_ = token.loc;
    rest_ = checker_.show(token.text);
    rest_.remove_prefix(prefixOf(rest_).size() + 1);
    if (!rest_.empty()) rest_.remove_suffix(1);
    while (!rest_.empty()) {
      const uint8_t first = take();
      if (first == '\\' && !rest_.empty()) {
        addEscape();
      } else if (unitBytes_ == 1) {
        addUnit(first);
      } else {
        addCodePoint(decodeUtf8(first));
      }
    }
  }

  void addUnit(uint64_t unit) {
    for (unsigned i = 0; i < unitBytes_; ++i) bytes += static_cast<char>(unit >> 8 * i);
  }

  std::string bytes;

 private:
  uint8_t take() {
    const char first = rest_.front();
    rest_.remove_prefix(1);
    return first;
  }

  // A byte that does not begin a well-formed sequence is read as Latin-1.
  uint32_t decodeUtf8(uint8_t first) {
    const size_t length = std::countl_one(first);
    if (length < 2 || length > 4 || rest_.size() < length - 1) return first;
    uint32_t point = first & lowBits(7 - length);
    for (const char next : rest_.substr(0, length - 1)) {
      if ((next & 0xc0) != 0x80) return first;
      point = point << 6 | (next & 0x3f);
    }
    rest_.remove_prefix(length - 1);
    return point;
  }

  void addCodePoint(uint32_t point) {
    if (unitBytes_ == 2 && point > 0xffff) {
      addUnit(0xd800 + ((point - 0x10000) >> 10));
      addUnit(0xdc00 + (point & 0x3ff));
    } else if (unitBytes_ == 1 && point > 0x7f) {
      const unsigned trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      addUnit(0xff80 >> trailing | point >> 6 * trailing);
      for (unsigned i = trailing; i-- > 0;) addUnit(0x80 | (point >> 6 * i & 0x3f));
    } else {
      addUnit(point);
    }
  }

  // Reads up to `most` digits, and returns their value, which saturates, and their count.
  std::pair<uint64_t, size_t> digits(unsigned base, size_t most) {
    uint64_t value = 0;
    size_t count = 0;
    for (; count < most && !rest_.empty() && digitValue(rest_[0]) < base; ++count)
      value = std::min(value * base + digitValue(static_cast<char>(take())), uint64_t{1} << 40);
    return {value, count};
  }

  void addNumericEscape(unsigned base, size_t most) {
    const auto [value, count] = digits(base, most);
    if (count == 0) checker_.diagnostics.error(loc_, "'\\x' needs a hexadecimal digit after it");
    if (!fitsUnsigned(value, unitBytes_ * 8))
      checker_.tolerate(loc_, "an escape sequence is out of range for its character type");
    addUnit(value);
  }

  void addUniversalName(size_t length) {
    const auto [point, count] = digits(16, length);
    if (count != length || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
      checker_.diagnostics.error(loc_, "invalid universal character name");
    addCodePoint(point);
  }

  void addEscape() {
    constexpr std::string_view kLetters = "abfnrtveE\\'\"?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\033\033\\'\"?";
    if (digitValue(rest_[0]) < 8) return addNumericEscape(8, 3);
    const auto letter = static_cast<char>(take());
    if (letter == 'x') return addNumericEscape(16, SIZE_MAX);
    if (lower(letter) == 'u') return addUniversalName(letter == 'u' ? 4 : 8);
    const size_t position = kLetters.find(letter);
    if (position == std::string_view::npos)
      checker_.tolerate(loc_, fmt::format("unknown escape sequence '\\{}'", letter));
    addUnit(position == std::string_view::npos ? letter : kMeanings[position]);
  }

  Checker& checker_;
  unsigned unitBytes_;
  std::string_view rest_;
  SourceLoc loc_;
};

const Expr* stringOf(Checker& checker, const Type* unit, std::string_view bytes, SourceLoc loc) {
  const Type* type = checker.types.arrayOf(unit, bytes.size() / unit->size);
  return checker.make<StringExpr>(
      Expr{.kind = ExprKind::String, .isLvalue = true, .loc = loc, .type = type},
      checker.unit.arena.copy(bytes));
}

}  // namespace

const Expr* Checker::constant(const Type* type, uint64_t bits, SourceLoc loc, const Expr* formula,
                              bool isOnlyFolded) {
  return make<ConstantExpr>(Expr{.kind = ExprKind::Constant, .loc = loc, .type = type->unqualified},
                            bits, formula, isOnlyFolded);
}

const Expr* Checker::integer(int value, SourceLoc loc) { return constant(types[Int], value, loc); }

const Expr* Checker::real(const Type* type, double value, SourceLoc loc) {
  return type->isWide() ? realConstant(type, value, loc)
                        : constant(type, std::bit_cast<uint64_t>(value), loc);
}

const Expr* Checker::number(const Token& token) {
  std::string_view text = show(token.text);
  std::string withoutSeparators;
  if (text.find('\'') != std::string_view::npos) {
    withoutSeparators = text;
    std::erase(withoutSeparators, '\'');
    text = withoutSeparators;
  }
  // GNU C: an `i` or a `j` in the suffix makes it imaginary.
  if (const size_t mark = text.find_first_of("ijIJ");
      mark != std::string_view::npos && mark + 5 >= text.size() &&
      text.find_first_not_of("fFlLuU123468x", mark + 1) == std::string_view::npos) {
    Token real = token;
    real.text = unit.names.intern(std::string(text).erase(mark, 1));
    extension(token.loc, "imaginary constants");
    return imaginary(number(real));
  }
  const char marker = text.size() > 2 && text[0] == '0' ? lower(text[1]) : '\0';
  const bool isHex = marker == 'x';
  if (text.find_first_of(isHex ? ".pP" : ".eE") != std::string_view::npos)
    return floatingNumber(*this, text, isHex, token.loc);
  if ((isHex && digitValue(text[2]) < 16) || (marker == 'b' && digitValue(text[2]) < 10))
    return integerNumber(*this, text.substr(2), isHex ? 16 : 2, token.loc);
  return integerNumber(*this, text, text[0] == '0' ? 8 : 10, token.loc);
}

const Expr* Checker::character(const Token& token) {
  const std::string_view prefix = prefixOf(show(token.text));
  const Type* unit = prefix == "u8" ? types[UChar] : unitType(*this, prefix);
  Decoder decoder(*this, unit);
  decoder.add(token);
  const std::string& bytes = decoder.bytes;
  if (bytes.empty()) return fail(token.loc, "a character constant cannot be empty");
  uint64_t bits = 0;
  if (bytes.size() == unit->size) {
    std::memcpy(&bits, bytes.data(), bytes.size());
    return constant(prefix.empty() ? types[Int] : unit, foldConversion(unit, unit, bits),
                    token.loc);
  }
  if (!prefix.empty()) return fail(token.loc, "this does not fit in one {}", show(unit));
  diagnostics.warning(Warning::Multichar, token.loc, "this character constant holds several bytes");
  for (const uint8_t byte : bytes) bits = bits << 8 | byte;
  return integer(static_cast<int>(bits), token.loc);
}

const Expr* Checker::string(std::span<const Token> tokens) {
  std::string_view prefix;
  for (const Token& token : tokens) {
    const std::string_view own = prefixOf(show(token.text));
    if (own.empty()) continue;
    if (!prefix.empty() && own != prefix)
      return fail(token.loc, "cannot join strings with the prefixes '{}' and '{}'", prefix, own);
    prefix = own;
  }
  const Type* unit = unitType(*this, prefix);
  if (prefix == "u8" && options.standard >= Standard::C23) unit = types[UChar];
  // As in GCC, this warning works by making the characters `const`.
  if (diagnostics.warningSettings().isOn(Warning::WriteStrings))
    unit = types.qualified(unit, kConst);
  Decoder decoder(*this, unit);
  for (const Token& token : tokens) decoder.add(token);
  decoder.addUnit(0);
  return stringOf(*this, unit, decoder.bytes, tokens.front().loc);
}

const Expr* Checker::string(std::string_view text, SourceLoc loc) {
  return stringOf(*this, types.qualified(types[Char], kConst), std::string(text) + '\0', loc);
}

}  // namespace dagcc::frontend
