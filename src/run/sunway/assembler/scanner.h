// The assembler's lexer: reads the names, numbers and strings of a listing, one statement at a
// time.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "support/source.h"

namespace dagcc::sim {

// Abandons the current statement. The assembler reports the error and continues with the next one.
struct SyntaxError {
  SourceLoc loc;
  std::string message;
};

template <class... Args>
[[noreturn]] void reject(SourceLoc loc, fmt::format_string<Args...> format, Args&&... args) {
  throw SyntaxError{loc, fmt::vformat(format, fmt::make_format_args(args...))};
}

class Scanner {
 public:
  explicit Scanner(const SourceFile& file) : text_(file.text), start_(file.start) {}

  bool atEndOfFile() const { return position_ >= text_.size(); }
  uint32_t line() const { return line_; }

  // All the methods below first skip white space and comments.
  SourceLoc loc();
  char peek();  // A newline at the end of the file.
  bool atEndOfStatement() { return peek() == '\n' || peek() == ';'; }
  bool atNumber() { return peek() >= '0' && peek() <= '9'; }
  bool accept(char c);
  void expect(char c);

  std::string_view name(std::string_view what);  // Between quotes it may hold any character.
  uint64_t number();
  // Digits and one of `endings`, as in `1:` or `1f`. Empty if that does not come next.
  std::string_view digitsThen(std::string_view endings);
  std::string string();
  // Everything up to white space or a comma, or a quoted string. Section names need this freedom.
  std::string_view word();

  void endStatement();
  void skipStatement();

 private:
  char current() const { return atEndOfFile() ? '\n' : text_[position_]; }
  char escape();

  std::string_view text_;
  SourceLoc start_;
  size_t position_ = 0;
  uint32_t line_ = 1;
};

}  // namespace dagcc::sim
