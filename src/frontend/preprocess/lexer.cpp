#include "frontend/preprocess/lexer.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "frontend/preprocess/scanner.h"
#include "support/utf8.h"

namespace dagcc::frontend {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }

// Universal character names (C17 6.4.3): `caf\u00e9` and `café` are the same identifier. Returns an
// empty string if one names a character that is not allowed in that form.
std::string decodeUniversalCharacterNames(std::string_view spelling) {
  std::string name;
  for (size_t i = 0; i < spelling.size();) {
    if (spelling[i] != '\\') {
      name += spelling[i++];
      continue;
    }
    const size_t end = i + (spelling[i + 1] == 'u' ? 6 : 10);
    uint32_t value = 0;
    std::from_chars(&spelling[i + 2], spelling.data() + end, value, 16);
    if (value <= 0xa0 || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff)) return {};
    appendCodePoint(name, value);
    i = end;
  }
  const char* cursor = name.c_str();
  const bool isName = scanToken(cursor) == TokenKind::Identifier && *cursor == '\0';
  return isName ? name : "";
}

// Before C23, `1'000` and `u8'a'` each end at the apostrophe.
void splitC23Token(TokenKind& kind, const char* start, const char*& end) {
  if (kind == TokenKind::Character && start[1] == '8' && start[0] == 'u') {
    kind = TokenKind::Identifier;
    end = start + 2;
  }
  if (kind == TokenKind::Number) end = std::find(start, end, '\'');
}

}  // namespace

Lexer::Lexer(const SourceFile& file, const PreprocessOptions& options, Names& names,
             Diagnostics& diagnostics)
    : names_(names),
      diagnostics_(diagnostics),
      start_(file.start),
      spliced_(spliceLines(file, options.trigraphs, diagnostics)),
      hasLineComments_(options.lineComments || file.isSystem),
      isC23_(options.isC23() && !options.isAssembly) {
  const std::string& text = spliced_.cuts.empty() ? file.text : spliced_.text;
  begin_ = cursor_ = text.c_str();
  end_ = begin_ + text.size();
}

SourceLoc Lexer::here() {
  const size_t offset = cursor_ - begin_;
  const auto& cuts = spliced_.cuts;
  while (cutsPassed_ < cuts.size() && cuts[cutsPassed_].offset <= offset) ++cutsPassed_;
  return start_ + (offset + (cutsPassed_ == 0 ? 0 : cuts[cutsPassed_ - 1].removed));
}

void Lexer::skipBlockComment() {
  // Searches for the slash, since comments are often full of stars.
  const std::string_view rest(cursor_, end_);
  size_t slash = rest.find('/', 3);
  while (slash != std::string_view::npos && rest[slash - 1] != '*')
    slash = rest.find('/', slash + 1);
  if (slash == std::string_view::npos) diagnostics_.fatal(here(), "this comment is never closed");
  cursor_ += slash + 1;
}

// In C89, `//` starts a comment only where two slashes could not be valid code.
bool Lexer::atLineComment(Context context) const {
  return cursor_[1] == '/' && (hasLineComments_ || (context == Context::Code && cursor_[2] != '*'));
}

void Lexer::skipBlanks(Context context) {
  const char* const before = cursor_;
  while (true) {
    while (isBlank(*cursor_)) ++cursor_;
    if (cursor_[0] != '/') break;
    if (cursor_[1] == '*') {
      skipBlockComment();
    } else if (atLineComment(context)) {
      const void* lineEnd = std::memchr(cursor_, '\n', end_ - cursor_);
      cursor_ = lineEnd != nullptr ? static_cast<const char*>(lineEnd) : end_;
    } else {
      break;
    }
  }
  followsSpace_ |= cursor_ != before;
}

void Lexer::skipBlanksAndLines(Context context) {
  for (skipBlanks(context); *cursor_ == '\n'; skipBlanks(context)) {
    ++cursor_;
    startsLine_ = followsSpace_ = true;
  }
}

Name Lexer::intern(TokenKind kind, std::string_view spelling) {
  if (spelling.size() == 1) {
    Name& known = singleCharacters_[static_cast<uint8_t>(spelling[0])];
    if (!known) known = names_.intern(spelling);
    return known;
  }
  if (kind != TokenKind::Identifier || spelling.find('\\') == std::string_view::npos)
    return names_.intern(spelling);
  const std::string name = decodeUniversalCharacterNames(spelling);
  if (name.empty())
    diagnostics_.fatal(here(), "'{}' names a character that cannot be part of a name", spelling);
  return names_.intern(name);
}

Token Lexer::scan() {
  Token token{.startsLine = startsLine_, .followsSpace = followsSpace_, .loc = here()};
  if (cursor_ == end_) return token;
  const char* after = cursor_;
  token.kind = scanToken(after);
  if (!isC23_) splitC23Token(token.kind, cursor_, after);
  token.text = intern(token.kind, {cursor_, after});
  cursor_ = after;
  startsLine_ = followsSpace_ = false;
  return token;
}

Token Lexer::next() {
  skipBlanksAndLines(Context::Code);
  return scan();
}

Token Lexer::nextInLine() {
  skipBlanks(Context::Directive);
  return *cursor_ == '\n' ? Token{.loc = here()} : scan();
}

char Lexer::peek() {
  skipBlanksAndLines(Context::Code);
  return *cursor_;
}

std::optional<std::string_view> Lexer::headerName() {
  skipBlanks(Context::Directive);
  if (*cursor_ != '<' && *cursor_ != '"') return std::nullopt;
  const size_t close = 1 + std::strcspn(cursor_ + 1, *cursor_ == '<' ? ">\n" : "\"\n");
  if (cursor_[close] == '\n' || cursor_[close] == '\0') return std::nullopt;
  const std::string_view name(cursor_, close + 1);
  cursor_ += name.size();
  return name;
}

// Only comments and quotes matter here: a comment can contain a newline, and a string can contain
// what looks like a comment.
void Lexer::skipLine() {
  while (true) {
    cursor_ += std::strcspn(cursor_, "\n/\"'");
    skipBlanks(Context::Directive);
    if (cursor_ == end_ || *cursor_ == '\n') return;
    scanToken(cursor_);
  }
}

Token Lexer::skipToDirective() {
  while (true) {
    skipLine();
    skipBlanksAndLines(Context::Directive);
    if (cursor_ != end_ && *cursor_ != '#' && *cursor_ != '%') continue;
    const Token token = scan();
    if (token.kind == TokenKind::Hash || token.kind == TokenKind::End) return token;
  }
}

}  // namespace dagcc::frontend
