// The preprocessor's internal state: the include stack and the conditional stack.
//
// Tokens flow from the innermost file's lexer, past the directive handlers (directives.cpp and
// pragmas.cpp), through the macro expander, to the output (preprocess.cpp).
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/preprocess/clock.h"
#include "frontend/preprocess/expander.h"
#include "frontend/preprocess/header_search.h"
#include "frontend/preprocess/lexer.h"

namespace dagcc::frontend {

class Preprocessor final : TokenSource {
 public:
  Preprocessor(const PreprocessOptions& options, const ir::TargetInfo& target, SourceFiles& files,
               Names& names, Diagnostics& diagnostics);

  std::vector<Token> run(const SourceFile& file);

 private:
  struct Conditional {
    SourceLoc loc;
    bool wasTaken = false;
    bool hadElse = false;
    Name guard;  // The include guard, if this is an #ifndef at the start of its file.
  };
  struct OpenFile {
    Header header;
    std::unique_ptr<Lexer> lexer;
    std::vector<Conditional> conditionals;
    bool isAtStart = true;
  };
  // The multiple-include optimization: a header is not read again if it has `#pragma once`, or if
  // its include guard is defined.
  struct IncludeOnce {
    bool isOnce = false;
    Name guard;
  };

  // preprocess.cpp: files, output and built-in macros.
  void open(const SourceFile& file, Header header);
  void openText(Header header, std::string text, SourceLoc includedFrom);
  Token process(const SourceFile& file, Header header);
  bool isMissing(const std::optional<Header>& header, std::string_view name, SourceLoc loc);
  void include(std::string_view name, SourceLoc loc, bool isNext);
  Token nextToken() override;
  bool nextIsLeftParen() override { return lexer().peek() == '('; }
  Token evaluate(Builtin builtin, const Token& name) override;
  long evaluateFeatureTest(Builtin builtin, const Token& name);
  long attributeVersion(std::string_view name, bool isInBrackets) const;
  std::optional<Header> findHeader(std::string_view name, bool isNext) const;

  // directives.cpp.
  void handleDirective();
  void onDefine(const Token& directive);
  void onUndef(const Token& directive);
  void onInclude(const Token& directive);
  void onIf(const Token& directive);
  void onElse(const Token& directive);
  void onEndif(const Token& directive);
  void onLine(const Token& directive);
  void onMessage(const Token& directive);
  void onIgnored(const Token& directive);
  int64_t valueOf(std::span<const Token> expression);
  bool entersGroup(const Token& directive);
  void skipGroups();
  std::span<const Token> readLine();
  std::span<const Token> restOfLine();
  void expectLineEnd(const Token& directive);
  bool isMacroName(const Token& token);
  std::string readHeaderName();

  // embed.cpp.
  struct EmbedParameters {
    std::optional<uint64_t> limit;
    std::string prefix, suffix, ifEmpty;
    std::optional<Token> unknown;  // The first that dagcc does not have.
  };
  EmbedParameters readEmbedParameters(TokenKind closer);
  std::vector<Token> readParenthesized(const Token& parameter);
  std::string readResource(const Header& resource, uint64_t limit, SourceLoc loc);
  void onEmbed(const Token& directive);
  long hasEmbed(const Token& keyword);

  // pragmas.cpp. `operands` follow the pragma's name, and end in an End.
  struct PragmaUse {
    std::string_view name;
    std::span<const Token> operands;
    SourceLoc loc;
  };
  void onPragma(const Token& directive);
  void pragmaOperator(const Token& keyword);
  void handlePragma(std::span<const Token> tokens, SourceLoc loc);
  void onOnce(const PragmaUse& pragma);
  void onMacroStack(const PragmaUse& pragma);
  void onPoison(const PragmaUse& pragma);
  void onDiagnostic(const PragmaUse& pragma);
  void onNote(const PragmaUse& pragma);
  void onSystemHeader(const PragmaUse& pragma);
  void onDependency(const PragmaUse& pragma);

  Lexer& lexer() { return *open_.back().lexer; }
  std::string_view text(const Token& token) const { return names_[token.text]; }

  const PreprocessOptions& options_;
  const ir::TargetInfo& target_;
  SourceFiles& files_;
  Names& names_;
  Diagnostics& diagnostics_;
  const HeaderSearch search_;
  Clock clock_;
  MacroTable macros_;
  Expander expander_;
  std::vector<OpenFile> open_;
  std::unordered_map<std::string, IncludeOnce> includeOnce_;  // By Header::identity.
  std::vector<Token> line_;                                   // Of the current directive.
  std::vector<Token> output_;
  size_t includeCount_ = 0;
  unsigned counter_ = 0;  // __COUNTER__
};

}  // namespace dagcc::frontend
