// Turning tokens back into text, and text into string literals.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "frontend/token.h"

namespace dagcc::frontend {

// The tokens' text, with one space wherever there was white space between two of them.
std::string spell(std::span<const Token> tokens, const Names& names);

// `__name__` as `name`: attributes and embed parameters have both spellings.
std::string_view withoutUnderscores(std::string_view word);

// A string literal whose value is `text`.
std::string quote(std::string_view text);
// Destringizing (C17 6.10.9): the text between a literal's quotes, with `\\` and `\"` unescaped.
std::string unquote(std::string_view literal);

// The output of -E. Compiling it gives the same tokens, on the same lines of the same files.
std::string printPreprocessed(std::span<const Token> tokens, bool lineMarkers,
                              const SourceFiles& files, const Names& names);
// One token a line, with its position: --dump=tokens.
std::string dumpTokens(std::span<const Token> tokens, const SourceFiles& files, const Names& names);

}  // namespace dagcc::frontend
