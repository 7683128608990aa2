// The lexer (lexical analysis): splits one file into preprocessing tokens, on demand. It skips
// white space and comments, and scanner.re recognizes each token.
//
// Its only errors are an unterminated comment and an invalid universal character name. Any other
// text that is not a token becomes a Stray, which is harmless in a skipped group, an unused macro
// or the operand of `#`.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "frontend/preprocess/preprocess.h"
#include "frontend/preprocess/splice.h"
#include "frontend/token.h"

namespace dagcc::frontend {

class Lexer {
 public:
  Lexer(const SourceFile& file, const PreprocessOptions& options, Names& names,
        Diagnostics& diagnostics);
  Lexer(const Lexer&) = delete;  // It points into its own text.

  Token next();
  // Returns End at the end of the line, and does not move past it.
  Token nextInLine();
  // The first character of the next token, on whatever line; 0 at the end of the file.
  char peek();
  SourceLoc here();

  // The `<name>` or `"name"` of an #include, with its delimiters, if that comes next.
  std::optional<std::string_view> headerName();
  void skipLine();
  // Quickly skips text that is not compiled. Returns the `#` of the next directive, or End.
  Token skipToDirective();

 private:
  // Whether the text is ordinary code, or is a directive or a skipped group.
  enum class Context : uint8_t { Code, Directive };

  bool atLineComment(Context context) const;
  void skipBlanks(Context context);
  void skipBlanksAndLines(Context context);
  void skipBlockComment();
  Token scan();
  Name intern(TokenKind kind, std::string_view spelling);

  Names& names_;
  Diagnostics& diagnostics_;
  SourceLoc start_;
  SplicedText spliced_;
  size_t cutsPassed_ = 0;
  const char* begin_;
  const char* end_;
  const char* cursor_;
  bool hasLineComments_;
  bool isC23_;
  bool startsLine_ = true;
  bool followsSpace_ = false;
  std::array<Name, 256> singleCharacters_;  // A cache: half of all tokens need no hashing.
};

}  // namespace dagcc::frontend
