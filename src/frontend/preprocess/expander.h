// Macro expansion (C17 6.10.3), with a stack of contexts as in GCC's cpplib.
//
// Expanding a macro substitutes its arguments into its replacement list and pushes the result as a
// context. Contexts are read before the file, which rescans the result for more macros. A macro is
// disabled while its context is on the stack. Its name, if read meanwhile, is "painted blue" and
// never expands again, wherever it ends up. These two flags do the job of the per-token hide sets
// in Prosser's algorithm. An argument is pre-expanded in isolation, as a token stream of its own.
//
//   #define f(x) x + f(x)
//   f(1)                    expands to  1 + f(1), in which `f` is painted blue
#pragma once

#include <span>
#include <vector>

#include "frontend/preprocess/macro.h"
#include "support/small_vector.h"

namespace dagcc::frontend {

// The expander's interface to the rest of the preprocessor.
class TokenSource {
 public:
  virtual Token nextToken() = 0;  // After handling any directives. Each file ends in an End.
  virtual bool nextIsLeftParen() = 0;
  virtual Token evaluate(Builtin builtin, const Token& name) = 0;

 protected:
  ~TokenSource() = default;
};

class Expander {
 public:
  Expander(TokenSource& source, const MacroTable& macros, SourceFiles& files, Names& names,
           Diagnostics& diagnostics)
      : source_(source), macros_(macros), files_(files), names_(names), diagnostics_(diagnostics) {}

  Token next();
  Token nextUnexpanded();

  // Between these two calls the expander reads only `tokens`, and then End repeatedly.
  void enterTokenStream(std::span<const Token> tokens);
  void leaveTokenStream();

  bool allowsAnyPaste = false;  // In assembly, `name##.end` just puts two tokens side by side.

 private:
  using Tokens = std::vector<Token>;

  struct Context {
    std::span<const Token> unread;
    Macro* macro = nullptr;  // Null for an isolated token stream.
    Tokens storage;
    bool endsInSpace = false;  // It ends in an empty expansion that had white space before it.
  };

  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
    std::span<const Token> of(const Tokens& list) const {
      return {list.data() + begin, end - begin};
    }
  };
  struct Argument {
    Range written;   // In Call::written: the tokens before pre-expansion.
    Range expanded;  // In Call::expanded; computed on first use.
    bool isExpanded = false;
    bool endsInSpace = false;
  };
  struct Call {
    const Macro& macro;
    Token name;
    SourceLoc expansionStart;
    Tokens written;
    Tokens expanded;
    SmallVector<Argument, 6> arguments;
    bool omitsVariadic = false;
  };

  Token nextFromContext();
  bool popFinishedContexts();
  bool nextIsLeftParen();
  void expand(Macro& macro, const Token& name);
  void readArguments(Call& call);
  bool checkArgumentCount(Call& call);
  std::span<const Token> preExpandArgument(Call& call, size_t index);
  bool hasVariadicTokens(Call& call);
  bool substitute(Call& call, std::span<const BodyItem> items, Tokens& out);
  void appendItem(Call& call, std::span<const BodyItem> items, Tokens& out);
  void stringize(Tokens& tokens, size_t first, SourceLoc loc);
  void paste(Tokens& tokens, size_t right);
  void enterCall();
  void charge(size_t work);
  Tokens spareList();
  void recycle(Tokens& list);

  TokenSource& source_;
  const MacroTable& macros_;
  SourceFiles& files_;
  Names& names_;
  Diagnostics& diagnostics_;
  std::vector<Context> contexts_;
  std::vector<Tokens> spareLists_;
  Token outermost_;  // The macro name that began the current expansion.
  size_t work_ = 0;  // Tokens produced for it so far.
  unsigned callDepth_ = 0;
  bool pendingSpace_ = false;  // A finished expansion leaves white space before the next token.
};

}  // namespace dagcc::frontend
