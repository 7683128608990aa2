#include "frontend/preprocess/preprocess.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/predefined.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/preprocess/spelling.h"
#include "frontend/preprocess/strays.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::frontend {

using enum TokenKind;

Preprocessor::Preprocessor(const PreprocessOptions& options, const ir::TargetInfo& target,
                           SourceFiles& files, Names& names, Diagnostics& diagnostics)
    : options_(options),
      target_(target),
      files_(files),
      names_(names),
      diagnostics_(diagnostics),
      search_(options),
      clock_(diagnostics),
      macros_(names, diagnostics),
      expander_(*this, macros_, files, names, diagnostics) {
  expander_.allowsAnyPaste = options.isAssembly;
}

std::vector<Token> Preprocessor::run(const SourceFile& file) {
  // Reserved memory that is never touched costs nothing, whereas growing would copy.
  output_.reserve(std::min(std::bit_ceil(file.text.size() / 4 + 8192), kMostTokens));
  if (!options_.isPreprocessed) {
    process(files_.add("<built-in>", predefinedMacros(options_, target_), {}, true), {});
    process(files_.add("<command line>", commandLineDirectives(options_)), {});
  }
  output_.push_back(process(file, {.path = file.path, .identity = fileIdentity(file.path)}));
  if (options_.dumpMacros) options_.dumpMacros(macros_.dump());
  if (!options_.keepsStrays) rejectStrays(output_, names_, diagnostics_);
  return std::move(output_);
}

void Preprocessor::open(const SourceFile& file, Header header) {
  checkEncoding(file, diagnostics_);
  open_.push_back(
      {std::move(header), std::make_unique<Lexer>(file, options_, names_, diagnostics_)});
}

void Preprocessor::openText(Header header, std::string text, SourceLoc includedFrom) {
  if (!files_.hasRoomFor(text.size()))
    diagnostics_.fatal(includedFrom, "the sources come to more than {} MiB",
                       SourceFiles::kMostBytes >> 20);
  header.isSystem |= open_.back().header.isSystem;
  const SourceFile& file = files_.add(header.path, std::move(text), includedFrom, header.isSystem);
  open(file, std::move(header));
}

// Reads a file and all that it includes, and returns its End.
Token Preprocessor::process(const SourceFile& file, Header header) {
  const Name pragmaKeyword = names_.intern("_Pragma");
  open(file, std::move(header));
  while (true) {
    const Token token = options_.isPreprocessed ? nextToken() : expander_.next();
    if (token.kind == End) {
      for (const Conditional& conditional : open_.back().conditionals)
        diagnostics_.error(conditional.loc, "this conditional has no #endif");
      open_.pop_back();
      if (open_.empty()) return token;
    } else if (token.text == pragmaKeyword) {
      pragmaOperator(token);
    } else if (output_.size() + 1 < kMostTokens) {
      output_.push_back(token);
    } else {
      diagnostics_.fatal(token.loc, "the translation unit has more than {} tokens", kMostTokens);
    }
  }
}

Token Preprocessor::nextToken() {
  while (true) {
    const Token token = lexer().next();
    if (token.kind != Hash || !token.startsLine) {
      open_.back().isAtStart = false;
      macros_.rejectIfPoisoned(token);
      return token;
    }
    handleDirective();
  }
}

// The main file was not found in an include directory, so in it #include_next acts as #include.
std::optional<Header> Preprocessor::findHeader(std::string_view name, bool isNext) const {
  return search_.find(name, open_.back().header, isNext && open_.size() > 1);
}

// A missing file is an error unless -MG only lists it.
bool Preprocessor::isMissing(const std::optional<Header>& header, std::string_view name,
                             SourceLoc loc) {
  if (header) return false;
  if (options_.skipsMissingHeaders) {
    const bool isSystem = name[0] == '<' || open_.back().header.isSystem;
    files_.add(std::string(name.substr(1, name.size() - 2)), "", loc, isSystem);
    return true;
  }
  diagnostics_.error(loc, "cannot find the header {}", name);
  if (name[0] == '<' && options_.bundledHeaders && options_.bundledLibrary)
    diagnostics_.note({}, "it is not among the bundled headers; -I or --sysroot adds others");
  throw InputRejected{};
}

void Preprocessor::include(std::string_view name, SourceLoc loc, bool isNext) {
  std::optional<Header> header = findHeader(name, isNext);
  if (isMissing(header, name, loc)) return;
  const IncludeOnce& once = includeOnce_[header->identity];
  if (once.isOnce || macros_.find(once.guard) != nullptr) return;
  if (open_.size() > kMostIncludeDepth)
    diagnostics_.fatal(loc, "#include is nested more than {} deep", kMostIncludeDepth);
  if (++includeCount_ > kMostIncludes)
    diagnostics_.fatal(loc, "more than {} files are included", kMostIncludes);

  std::optional<std::string> text(header->bundledText);
  if (text->empty()) text = readFile(header->path, SourceFiles::kMostBytes);
  if (!text) diagnostics_.fatal(loc, "cannot read '{}': {}", header->path, std::strerror(errno));
  openText(std::move(*header), std::move(*text), loc);
}

// Returns 0 if the attribute is not supported. In `[[ ]]`, only standard attributes need no prefix.
long Preprocessor::attributeVersion(std::string_view name, bool isInBrackets) const {
  constexpr long kC23 = 202311;
  if (const size_t colons = name.find("::"); colons != std::string_view::npos) {
    if (withoutUnderscores(name.substr(0, colons)) != "gnu") return 0;
    name.remove_prefix(colons + 2);
  } else if (isInBrackets) {
    return listsWord(kStandardAttributes, withoutUnderscores(name)) ? kC23 : 0;
  }
  return options_.hasAttribute != nullptr && options_.hasAttribute(name) ? 1 : 0;
}

// The feature-test operators: `__has_include(...)`, `__has_attribute(...)` and the like.
long Preprocessor::evaluateFeatureTest(Builtin builtin, const Token& name) {
  if (expander_.nextUnexpanded().kind != LeftParen)
    diagnostics_.fatal(name.loc, "expected '(' after '{}'", text(name));
  if (builtin == Builtin::HasEmbed) return hasEmbed(name);
  const bool asksForHeader = builtin == Builtin::HasInclude || builtin == Builtin::HasIncludeNext;
  std::string operand = asksForHeader ? readHeaderName() : "";
  if (asksForHeader && operand.empty()) throw InputRejected{};
  for (Token token; (token = expander_.next()).kind != RightParen;) {
    if (token.kind == End || asksForHeader)
      diagnostics_.fatal(name.loc, "expected ')' after the operand of '{}'", text(name));
    operand += text(token);
  }
  if (asksForHeader) return findHeader(operand, builtin == Builtin::HasIncludeNext) ? 1 : 0;
  if (builtin == Builtin::HasAttribute || builtin == Builtin::HasCAttribute)
    return attributeVersion(operand, builtin == Builtin::HasCAttribute);
  const bool asksForBuiltin = builtin == Builtin::HasBuiltin && options_.hasBuiltin != nullptr;
  return asksForBuiltin && options_.hasBuiltin(operand) ? 1 : 0;
}

Token Preprocessor::evaluate(Builtin builtin, const Token& name) {
  const auto make = [&](TokenKind kind, const std::string& spelling) {
    Token token = name;
    token.kind = kind;
    token.text = names_.intern(spelling);
    return token;
  };
  const auto number = [&](size_t value) { return make(Number, std::to_string(value)); };
  const auto string = [&](std::string_view value) { return make(String, quote(value)); };
  const SourcePosition at = files_.position(name.loc);
  if (builtin == Builtin::Date || builtin == Builtin::Time || builtin == Builtin::Timestamp)
    diagnostics_.warning(Warning::DateTime, name.loc, "'{}' may differ from build to build",
                         text(name));
  switch (builtin) {
    case Builtin::File: return string(remapPath(at.path, options_.pathMaps));
    case Builtin::FileName: return string(at.path.substr(at.path.rfind('/') + 1));
    case Builtin::BaseFile: return string(remapPath(open_.front().header.path, options_.pathMaps));
    case Builtin::Line: return number(at.line);
    case Builtin::Counter: return number(counter_++);
    case Builtin::IncludeLevel: return number(open_.size() - 1);
    case Builtin::Date: return string(clock_.now("%b %e %Y", name.loc));
    case Builtin::Time: return string(clock_.now("%T", name.loc));
    case Builtin::Timestamp: return string(clock_.timestampOf(open_.back().header.path, name.loc));
    default: return number(evaluateFeatureTest(builtin, name));
  }
}

std::vector<Token> preprocess(const SourceFile& file, const PreprocessOptions& options,
                              const ir::TargetInfo& target, SourceFiles& files, Names& names,
                              Diagnostics& diagnostics) {
  return Preprocessor(options, target, files, names, diagnostics).run(file);
}

}  // namespace dagcc::frontend
