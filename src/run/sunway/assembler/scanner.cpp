#include "run/sunway/assembler/scanner.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace dagcc::sim {

namespace {

bool isNamePart(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '$' || (c & 0x80) != 0;
}

}  // namespace

char Scanner::peek() {
  while (true) {
    const char c = current();
    if (c == ' ' || c == '\t' || c == '\r' || c == '\f') {
      ++position_;
    } else if (c == '#') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && text_.substr(position_).starts_with("/*")) {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) return c;
      line_ += std::ranges::count(text_.substr(position_, end - position_), '\n');
      position_ = end + 2;
    } else {
      return c;
    }
  }
}

SourceLoc Scanner::loc() {
  peek();
  return start_ + std::min(position_, text_.size());
}

bool Scanner::accept(char c) {
  if (peek() != c) return false;
  ++position_;
  return true;
}

void Scanner::expect(char c) {
  if (!accept(c)) reject(loc(), "expected '{}'", c);
}

std::string_view Scanner::name(std::string_view what) {
  if (peek() == '"' && !text_.substr(position_).starts_with("\"\"")) return word();
  if (!isNamePart(peek()) || atNumber()) reject(loc(), "expected {}", what);
  const size_t from = position_;
  while (isNamePart(current())) ++position_;
  return text_.substr(from, position_ - from);
}

uint64_t Scanner::number() {
  const SourceLoc at = loc();
  if (!atNumber()) reject(at, "expected a number");
  const size_t from = position_;
  while (isNamePart(current())) ++position_;
  const std::string_view spelling = text_.substr(from, position_ - from);

  const int prefix = spelling.size() > 1 && spelling[0] == '0' ? spelling[1] | 0x20 : 0;
  const int base = prefix == 0 ? 10 : prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
  const char* digits = spelling.data() + (base == 16 || base == 2 ? 2 : 0);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits, spelling.end(), value, base);
  if (error == std::errc::result_out_of_range) reject(at, "{} does not fit in 64 bits", spelling);
  if (error != std::errc() || end != spelling.end()) reject(at, "'{}' is not a number", spelling);
  return value;
}

std::string_view Scanner::digitsThen(std::string_view endings) {
  if (!atNumber()) return {};
  const size_t last = text_.find_first_not_of("0123456789", position_);
  if (last >= text_.size() - 1 || endings.find(text_[last]) == std::string_view::npos) return {};
  if (isNamePart(text_[last]) && isNamePart(text_[last + 1])) return {};  // As in `0b101`.
  const size_t from = std::exchange(position_, last + 1);
  return text_.substr(from, position_ - from);
}

std::string Scanner::string() {
  const SourceLoc at = loc();
  expect('"');
  std::string bytes;
  while (current() != '"') {
    if (current() == '\n') reject(at, "this string has no closing quote");
    const char c = text_[position_++];
    bytes += c == '\\' ? escape() : c;
  }
  ++position_;
  return bytes;
}

char Scanner::escape() {
  constexpr std::string_view kLetters = "bfnrtv\\\"'";
  constexpr std::string_view kMeanings = "\b\f\n\r\t\v\\\"'";
  if (const size_t known = kLetters.find(current()); known != std::string_view::npos) {
    ++position_;
    return kMeanings[known];
  }
  const bool isHex = current() == 'x';
  const std::string_view digits = isHex ? text_.substr(position_ + 1) : text_.substr(position_, 3);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, isHex ? 16 : 8);
  if (error != std::errc()) reject(start_ + (position_ - 1), "unknown escape sequence");
  position_ = end - text_.data();
  return static_cast<char>(value);
}

std::string_view Scanner::word() {
  const SourceLoc at = loc();
  const bool isQuoted = accept('"');
  const size_t from = position_;
  position_ = std::min(text_.find_first_of(isQuoted ? "\"\n" : " \t\r\n,;#", from), text_.size());
  const std::string_view result = text_.substr(from, position_ - from);
  if (isQuoted) expect('"');
  if (!isQuoted && result.empty()) reject(at, "expected a name");
  return result;
}

void Scanner::endStatement() {
  if (!atEndOfStatement()) reject(loc(), "expected the end of the line");
  if (current() == '\n') ++line_;
  ++position_;
}

void Scanner::skipStatement() {
  bool inString = false;
  while (inString ? current() != '\n' : !atEndOfStatement()) {
    const char c = text_[position_++];
    if (c == '"') inString = !inString;
    if (c == '\\' && current() != '\n') ++position_;
  }
}

}  // namespace dagcc::sim
