#include "support/diagnostics.h"

#include <algorithm>
#include <utility>

#include "support/text.h"
#include "support/utf8.h"

namespace dagcc {
namespace {

struct Style {
  std::string_view label;
  std::string_view colour;
};
// In the order of Severity.
constexpr Style kStyles[] = {{"error", "\033[1;31m"},         {"warning", "\033[1;35m"},
                             {"note", "\033[1;36m"},          {"remark", "\033[1;34m"},
                             {"runtime error", "\033[1;31m"}, {"memory leak", "\033[1;35m"}};
constexpr std::string_view kBold = "\033[1m";
constexpr std::string_view kCaretColour = "\033[1;32m";
constexpr std::string_view kPlain = "\033[0m";

// A long line is cut to this many bytes on each side of the caret.
constexpr size_t kExcerptRadius = 100;
constexpr size_t kMostMacrosShown = 6;
constexpr size_t kMostIncludesShown = 10;

// Terminals give two columns to East Asian characters.
bool isWide(uint32_t c) {
  return (c >= 0x2e80 && c <= 0xd7a3) || (c >= 0xf900 && c <= 0xfaff) ||
         (c >= 0xff01 && c <= 0xff60);
}

struct Excerpt {
  std::string line;
  std::string indent;  // The white space that puts the caret under its column.
};

// Control characters and invalid UTF-8 could corrupt the terminal, so they print as '?'.
Excerpt excerptOf(const SourcePosition& at) {
  const std::string_view text = at.lineText;
  const size_t caret = std::min<size_t>(at.column - 1, text.size());
  const bool isLong = text.size() > 2 * kExcerptRadius;
  const size_t begin = isLong && caret > kExcerptRadius ? caret - kExcerptRadius : 0;
  const size_t end = isLong ? std::min(text.size(), caret + kExcerptRadius) : text.size();
  Excerpt excerpt;
  if (begin > 0) excerpt = {"...", "   "};
  for (size_t i = begin; i < end;) {
    const CodePoint c = firstCodePoint(text.substr(i));
    const bool isControl =
        (c.value < ' ' && c.value != '\t') || (c.value >= 0x7f && c.value < 0xa0);
    excerpt.line += c.isValid && !isControl ? text.substr(i, c.bytes) : "?";
    // Tabs are kept, so that the caret lines up however wide the terminal draws them.
    if (i < caret) excerpt.indent.append(isWide(c.value) ? 2 : 1, c.value == '\t' ? '\t' : ' ');
    i += c.bytes;
  }
  if (end < text.size()) excerpt.line += "...";
  return excerpt;
}

}  // namespace

Diagnostics& Diagnostics::reportRemark(std::string_view pass, bool isMissed, SourceLoc loc,
                                       fmt::string_view format, fmt::format_args args) {
  if (onRemark) onRemark({pass, isMissed, loc, fmt::vformat(format, args)});
  const std::vector<std::string>& shown = isMissed ? options_.missedPasses : options_.remarkPasses;
  return report(std::ranges::find(shown, pass) != shown.end(), Severity::Remark, loc, format, args);
}

bool Diagnostics::warns(Warning which, SourceLoc loc) const {
  return options_.warnings && options_.warningSettings.isOn(which) &&
         !(loc && files_.position(loc).isSystem);
}

Diagnostics& Diagnostics::reportWarning(Warning which, SourceLoc loc, fmt::string_view format,
                                        fmt::format_args args) {
  lastWasShown_ = warns(which, loc);
  lastWasRemark_ = false;
  if (!lastWasShown_) return *this;
  const bool isError = options_.warningSettings.isError(which);
  if (isError) ++promotedCount_;
  std::string text = fmt::vformat(format, args);
  if (which != Warning::Unnamed) append(text, " [-W{}{}]", isError ? "error=" : "", nameOf(which));
  return report(true, isError ? Severity::Error : Severity::Warning, loc, "{}",
                fmt::make_format_args(text));
}

void Diagnostics::appendMessage(std::string& out, Severity severity, SourceLoc loc,
                                std::string_view message) const {
  const auto coloured = [&](std::string_view colour, std::string_view text) {
    return options_.colour ? fmt::format("{}{}{}", colour, text, kPlain) : std::string(text);
  };
  const Style& style = kStyles[static_cast<size_t>(severity)];
  const SourcePosition at = files_.position(loc);
  const std::string place = loc ? fmt::format("{}:{}:{}:", at.path, at.line, at.column) : "dagcc:";
  append(out, "{} {}: {}\n", coloured(kBold, place), coloured(style.colour, style.label), message);
  // The line is blank if it is from an object's IR, and the source is not at hand.
  if (!loc || (at.lineText.size() >= at.column &&
               at.lineText.find_first_not_of(' ') == std::string_view::npos))
    return;
  const Excerpt excerpt = excerptOf(at);
  const std::string number = fmt::format("{:5}", at.line);
  append(out, "{} | {}\n{:{}} | {}{}\n", number, excerpt.line, "", number.size(), excerpt.indent,
         coloured(kCaretColour, "^"));
}

// The include stack, printed once for consecutive messages about the same header.
void Diagnostics::appendIncludeChain(std::string& out, SourceLoc loc) {
  SourceLoc include = files_.fileOf(loc).includedFrom;
  if (std::exchange(lastInclude_, include) == include) return;
  for (size_t shown = 0; include && shown < kMostIncludesShown; ++shown) {
    const SourcePosition at = files_.position(include);
    append(out, "{:>21} {}:{}:\n", shown == 0 ? "In file included from" : "from", at.path, at.line);
    include = files_.fileOf(include).includedFrom;
  }
}

// The macro expansion backtrace, from the macro that the user wrote to the one that contains the
// token.
void Diagnostics::appendMacroChain(std::string& out, SourceLoc loc) const {
  std::vector<SourceLoc> written;
  while (const Expansion* expansion = files_.expansionOf(loc)) {
    const SourceLoc inBody = expansion->body + (loc.offset - expansion->start.offset);
    if (written.size() < kMostMacrosShown && !files_.fileOf(inBody).isSystem)
      written.insert(written.begin(), inBody);
    loc = expansion->use;
  }
  for (const SourceLoc inBody : written)
    appendMessage(out, Severity::Note, inBody, "expanded from this macro");
}

Diagnostics& Diagnostics::report(bool shown, Severity severity, SourceLoc loc,
                                 fmt::string_view format, fmt::format_args args) {
  lastWasShown_ = shown;
  if (severity != Severity::Note) lastWasRemark_ = severity == Severity::Remark;
  if (severity == Severity::Note && lastWasRemark_ && onRemarkNote)
    onRemarkNote(loc, fmt::vformat(format, args));
  if (!shown) return *this;
  loc = files_.withoutAlias(loc);
  std::string text;
  if (severity == Severity::Error && ++errorCount_ > options_.errorLimit &&
      options_.errorLimit != 0) {
    appendMessage(text, Severity::Note, {}, "too many errors; -fmax-errors=0 shows them all");
    sink_(text);
    throw InputRejected{};
  }
  const bool showsBacktraces =
      loc && (severity == Severity::Error || severity == Severity::Warning);
  if (showsBacktraces) appendIncludeChain(text, loc);
  appendMessage(text, severity, loc, fmt::vformat(format, args));
  if (showsBacktraces || severity == Severity::RuntimeError) appendMacroChain(text, loc);
  sink_(text);
  return *this;
}

}  // namespace dagcc
