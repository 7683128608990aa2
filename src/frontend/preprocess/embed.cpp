// `#embed` and `__has_embed` (C23 6.10.4). The bytes of a file are spelled as a list of numbers,
// which is then read as if it were a header.
#include <cerrno>
#include <cstring>
#include <fstream>

#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/preprocess/spelling.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

using enum TokenKind;

// The values of __STDC_EMBED_NOT_FOUND__ and the like.
enum EmbedStatus : uint8_t { kNotFound, kFound, kEmpty };

std::string spellBytes(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) append(text, "{},", static_cast<uint8_t>(byte));
  text.pop_back();
  return text;
}

}  // namespace

// The tokens between a parameter's parentheses, and an End.
std::vector<Token> Preprocessor::readParenthesized(const Token& parameter) {
  std::vector<Token> tokens;
  for (int depth = 1;;) {
    const Token token = expander_.nextUnexpanded();
    if (token.kind == End) diagnostics_.fatal(parameter.loc, "'{}' has no ')'", text(parameter));
    depth += (token.kind == LeftParen) - (token.kind == RightParen);
    tokens.push_back(depth == 0 ? Token{.loc = token.loc} : token);
    if (depth == 0) return tokens;
  }
}

Preprocessor::EmbedParameters Preprocessor::readEmbedParameters(TokenKind closer) {
  EmbedParameters result;
  for (Token token = expander_.nextUnexpanded(); token.kind != closer;) {
    const Token parameter = token;
    if (token.kind != Identifier) diagnostics_.fatal(token.loc, "expected an embed parameter");
    const std::string_view name = withoutUnderscores(text(parameter));
    // A vendor's parameter is `vendor::name`.
    for (token = expander_.nextUnexpanded(); token.kind == Colon;) {
      while (token.kind == Colon) token = expander_.nextUnexpanded();
      token = expander_.nextUnexpanded();
    }
    std::vector<Token> operand;
    if (token.kind == LeftParen) {
      operand = readParenthesized(parameter);
      token = expander_.nextUnexpanded();
    }
    if (!listsWord("limit prefix suffix if_empty", name)) {
      if (!result.unknown) result.unknown = parameter;
    } else if (operand.empty()) {
      diagnostics_.fatal(parameter.loc, "expected '(' after '{}'", text(parameter));
    } else if (name == "limit") {
      const int64_t limit = valueOf(operand);
      if (limit < 0) diagnostics_.fatal(parameter.loc, "the limit is negative");
      result.limit = limit;
    } else {
      (name == "prefix"   ? result.prefix
       : name == "suffix" ? result.suffix
                          : result.ifEmpty) = spell(operand, names_);
    }
  }
  return result;
}

// The first `limit` bytes, so that a device without an end can be a resource.
std::string Preprocessor::readResource(const Header& resource, uint64_t limit, SourceLoc loc) {
  if (!resource.bundledText.empty()) return std::string(resource.bundledText.substr(0, limit));
  std::ifstream stream(resource.path, std::ios::binary);
  if (!stream) diagnostics_.fatal(loc, "cannot read '{}': {}", resource.path, std::strerror(errno));
  std::string bytes;
  for (char byte = 0; bytes.size() < limit && stream.get(byte);) {
    bytes += byte;
    if (bytes.size() > kMostEmbeddedBytes)
      diagnostics_.fatal(loc, "'{}' has more than {} MiB to embed", resource.path,
                         kMostEmbeddedBytes >> 20);
  }
  return bytes;
}

void Preprocessor::onEmbed(const Token& directive) {
  std::string name(lexer().headerName().value_or(""));
  expander_.enterTokenStream(restOfLine());
  if (name.empty()) name = readHeaderName();
  if (name.empty()) throw InputRejected{};
  const EmbedParameters parameters = readEmbedParameters(End);
  expander_.leaveTokenStream();
  if (const std::optional<Token>& unknown = parameters.unknown)
    diagnostics_.fatal(unknown->loc, "the embed parameter '{}' is not supported", text(*unknown));

  std::optional<Header> resource = findHeader(name, false);
  if (isMissing(resource, name, directive.loc)) return;
  const std::string bytes =
      readResource(*resource, parameters.limit.value_or(UINT64_MAX), directive.loc);
  std::string list = bytes.empty() ? parameters.ifEmpty
                                   : fmt::format("{} {} {}", parameters.prefix, spellBytes(bytes),
                                                 parameters.suffix);
  openText(std::move(*resource), std::move(list), directive.loc);
}

long Preprocessor::hasEmbed(const Token& keyword) {
  const std::string name = readHeaderName();
  if (name.empty()) throw InputRejected{};
  const EmbedParameters parameters = readEmbedParameters(RightParen);
  const std::optional<Header> resource = findHeader(name, false);
  if (!resource || parameters.unknown) return kNotFound;
  const uint64_t probe = std::min<uint64_t>(parameters.limit.value_or(1), 1);
  return readResource(*resource, probe, keyword.loc).empty() ? kEmpty : kFound;
}

}  // namespace dagcc::frontend
