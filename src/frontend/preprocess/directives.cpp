// Preprocessing directives (C17 6.10). Each handler leaves the lexer at the end of its line.
#include <algorithm>
#include <charconv>
#include <utility>

#include "frontend/preprocess/condition.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/preprocess/spelling.h"
#include "frontend/preprocess/strays.h"

namespace dagcc::frontend {
namespace {

using enum TokenKind;

bool opensConditional(std::string_view name) {
  return name == "if" || name == "ifdef" || name == "ifndef";
}
bool continuesConditional(std::string_view name) {
  return name == "else" || name == "elif" || name == "elifdef" || name == "elifndef";
}

}  // namespace

void Preprocessor::handleDirective() {
  using Handler = void (Preprocessor::*)(const Token&);
  static constexpr std::pair<std::string_view, Handler> kDirectives[] = {
      {"define", &Preprocessor::onDefine},   {"undef", &Preprocessor::onUndef},
      {"if", &Preprocessor::onIf},           {"ifdef", &Preprocessor::onIf},
      {"ifndef", &Preprocessor::onIf},       {"else", &Preprocessor::onElse},
      {"elif", &Preprocessor::onElse},       {"elifdef", &Preprocessor::onElse},
      {"elifndef", &Preprocessor::onElse},   {"endif", &Preprocessor::onEndif},
      {"include", &Preprocessor::onInclude}, {"include_next", &Preprocessor::onInclude},
      {"line", &Preprocessor::onLine},       {"pragma", &Preprocessor::onPragma},
      {"error", &Preprocessor::onMessage},   {"warning", &Preprocessor::onMessage},
      {"ident", &Preprocessor::onIgnored},   {"sccs", &Preprocessor::onIgnored},
      {"embed", &Preprocessor::onEmbed},
  };
  const size_t file = open_.size() - 1;
  const Token directive = lexer().nextInLine();
  const auto* row =
      std::ranges::find(kDirectives, text(directive), &std::pair<std::string_view, Handler>::first);
  if (row != std::end(kDirectives)) {
    (this->*row->second)(directive);
  } else if (options_.isAssembly) {
    lexer().skipLine();  // A comment.
  } else if (directive.kind == Number) {
    onLine(directive);
  } else if (directive.kind != End) {
    diagnostics_.error(directive.loc, "{}",
                       directive.kind == Stray
                           ? describeStray(text(directive))
                           : fmt::format("there is no directive '#{}'", text(directive)));
    lexer().skipLine();
  }
  open_[file].isAtStart = false;
}

// The rest of the directive's tokens, ending in an End. Valid until the next directive.
std::span<const Token> Preprocessor::readLine() {
  line_.clear();
  do {
    line_.push_back(lexer().nextInLine());
  } while (line_.back().kind != End);
  return line_;
}

std::span<const Token> Preprocessor::restOfLine() {
  for (const Token& token : readLine()) macros_.rejectIfPoisoned(token);
  return line_;
}

void Preprocessor::expectLineEnd(const Token& directive) {
  const Token extra = lexer().nextInLine();
  if (extra.kind == End) return;
  diagnostics_.warning(extra.loc, "extra text after #{} is ignored", text(directive));
  lexer().skipLine();
}

bool Preprocessor::isMacroName(const Token& token) {
  macros_.rejectIfPoisoned(token);
  if (token.kind == Identifier && text(token) != "defined") return true;
  diagnostics_.error(token.loc, "{}",
                     token.kind == Stray ? describeStray(text(token)) : "expected a macro's name");
  lexer().skipLine();
  return false;
}

void Preprocessor::onDefine(const Token& /*directive*/) {
  const Token name = lexer().nextInLine();
  if (isMacroName(name)) macros_.define(name, restOfLine(), options_.isAssembly);
}

void Preprocessor::onUndef(const Token& directive) {
  const Token name = lexer().nextInLine();
  if (isMacroName(name)) macros_.undefine(name.text);
  expectLineEnd(directive);
}

// Builds a header name from macro-expanded tokens (C17 6.10.2p4). Empty after an error.
std::string Preprocessor::readHeaderName() {
  const Token first = expander_.next();
  std::string name(text(first));
  if (first.kind == String && name[0] == '"') return name;
  if (first.kind == Less) {
    // If the `<` is not from a macro, nothing up to the `>` is expanded: `linux/errno.h` stays.
    const bool isWrittenOut = files_.expansionOf(first.loc) == nullptr;
    for (Token token = first; token.kind != End;) {
      token = isWrittenOut ? expander_.nextUnexpanded() : expander_.next();
      if (token.kind == Greater) return name + '>';
      name.append(token.followsSpace && name.size() > 1 ? " " : "").append(text(token));
    }
  }
  diagnostics_.error(first.loc, "{}",
                     first.kind == Stray ? describeStray(name) : "expected \"FILE\" or <FILE>");
  return {};
}

void Preprocessor::onInclude(const Token& directive) {
  std::string name(lexer().headerName().value_or(""));
  if (name.empty()) {
    expander_.enterTokenStream(restOfLine());
    name = readHeaderName();
    expander_.leaveTokenStream();
    if (name.empty()) throw InputRejected{};
  }
  expectLineEnd(directive);
  include(name, directive.loc, text(directive) == "include_next");
}

int64_t Preprocessor::valueOf(std::span<const Token> expression) {
  return evaluateCondition(expression,
                           {expander_, macros_, options_, target_, names_, diagnostics_});
}

// Reads the rest of an #if, #ifdef, #elif, #else or similar directive, and returns whether its
// group is compiled.
bool Preprocessor::entersGroup(const Token& directive) {
  Conditional& conditional = open_.back().conditionals.back();
  const std::string_view name = text(directive);
  if (conditional.hadElse) diagnostics_.error(directive.loc, "#{} after #else", name);
  conditional.guard = {};
  if (name == "else") {
    conditional.hadElse = true;
    expectLineEnd(directive);
    return !std::exchange(conditional.wasTaken, true);
  }
  if (conditional.wasTaken) return false;

  const bool opensFile = std::exchange(open_.back().isAtStart, false);
  if (name.ends_with("def")) {
    const Token macro = lexer().nextInLine();
    if (!isMacroName(macro)) return false;
    expectLineEnd(directive);
    if (opensFile && name == "ifndef") conditional.guard = macro.text;
    conditional.wasTaken = (macros_.find(macro.text) == nullptr) == name.ends_with("ndef");
  } else {
    conditional.wasTaken = valueOf(restOfLine()) != 0;
  }
  return conditional.wasTaken;
}

// Skips to the next group of this conditional that is compiled, or past its #endif.
void Preprocessor::skipGroups() {
  size_t depth = 0;
  while (lexer().skipToDirective().kind != End) {
    const Token directive = lexer().nextInLine();
    const std::string_view name = text(directive);
    if (opensConditional(name)) ++depth;
    if (name == "endif" && depth-- == 0) return onEndif(directive);
    if (depth == 0 && continuesConditional(name) && entersGroup(directive)) return;
  }
}

void Preprocessor::onIf(const Token& directive) {
  open_.back().conditionals.push_back({directive.loc});
  if (!entersGroup(directive)) skipGroups();
}

void Preprocessor::onElse(const Token& directive) {
  if (open_.back().conditionals.empty()) return onEndif(directive);
  if (!entersGroup(directive)) skipGroups();
}

void Preprocessor::onEndif(const Token& directive) {
  OpenFile& file = open_.back();
  if (file.conditionals.empty()) {
    diagnostics_.error(directive.loc, "#{} without #if", text(directive));
    return lexer().skipLine();
  }
  const Name guard = file.conditionals.back().guard;
  file.conditionals.pop_back();
  expectLineEnd(directive);
  if (guard && lexer().peek() == '\0') includeOnce_[file.header.identity].guard = guard;
}

// Both `#line 12 "file"` and the `# 12 "file" flags` of preprocessed text.
void Preprocessor::onLine(const Token& directive) {
  const std::span<const Token> line = restOfLine();
  expander_.enterTokenStream(line);
  const Token number = directive.kind == Number ? directive : expander_.next();
  const Token path = expander_.next();
  expander_.leaveTokenStream();

  const std::string_view digits = text(number);
  int32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (number.kind != Number || error != std::errc() || end != digits.end()) {
    diagnostics_.error(number.loc, "expected a line number, at most {}", INT32_MAX);
  } else if (path.kind != End && !text(path).starts_with('"')) {
    diagnostics_.error(path.loc, "expected a file name in quotes");
  } else {
    const SourcePosition current = files_.position(directive.loc);
    const bool isMarker = directive.kind == Number;
    const auto marksSystem = [&](const Token& flag) { return text(flag) == "3"; };
    files_.renumber(line.back().loc, value, path.kind == End ? current.path : unquote(text(path)),
                    isMarker ? std::ranges::any_of(line, marksSystem) : current.isSystem);
  }
}

void Preprocessor::onMessage(const Token& directive) {
  const std::string message = spell(readLine(), names_);
  if (text(directive) == "error") {
    diagnostics_.error(directive.loc, "#error {}", message);
  } else {
    diagnostics_.warning(Warning::Cpp, directive.loc, "#warning {}", message);
  }
}

void Preprocessor::onIgnored(const Token& /*directive*/) { lexer().skipLine(); }

}  // namespace dagcc::frontend
