// The lexer for LLVM IR.
#include <algorithm>
#include <cctype>

#include "tools/diff/ir/entities.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

constexpr std::string_view kSigils = "@%!#$^";
constexpr std::string_view kKeywords = "define declare target source_filename module attributes";

bool isInWord(char c) {
  return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_' || c == '.' || c == '$' || c == '-';
}

bool isOneOf(char c, std::string_view characters) { return characters.find(c) != characters.npos; }

bool startsEntity(const IrLine& line) {
  return line.depth == 0 && (isAmong(line.tokens[0].text, kKeywords) ||
                             (line.tokens.size() > 1 && line.tokens[1] == "="));
}

class IrScanner {
 public:
  IrScanner(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), text_(file.text), diagnostics_(diagnostics) {}

  std::vector<Entity> run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n') {
        endLine();
        ++at_;
      } else if (c == ';') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (isOneOf(c, " \t\r")) {
        ++at_;
      } else {
        takeToken(c);
      }
    }
    endLine();
    if (!open_.empty()) diagnostics_.fatal(file_.start + open_[0], "this bracket is never closed");
    return std::move(entities_);
  }

 private:
  void takeToken(char c) {
    if (static_cast<uint8_t>(c) < ' ')
      diagnostics_.fatal(file_.start + at_, "control character {:#04x} is not IR", int{c});
    if (line_.tokens.empty()) line_.depth = open_.size();
    if (isOneOf(c, "([{")) open_.push_back(at_);
    if (isOneOf(c, ")]}")) {
      if (open_.empty()) diagnostics_.fatal(file_.start + at_, "this bracket closes nothing");
      open_.pop_back();
    }
    const size_t start = at_;
    at_ += isOneOf(c, kSigils) ? 1 : 0;
    if (at_ < text_.size() && text_[at_] == '"') {
      const size_t end = text_.find_first_of("\"\n", at_ + 1);
      if (end == text_.npos || text_[end] != '"')
        diagnostics_.fatal(file_.start + at_, "this string has no closing quote");
      at_ = end + 1;
    } else {
      while (at_ < text_.size() && isInWord(text_[at_])) ++at_;
    }
    at_ = std::max(at_, start + 1);
    line_.tokens.push_back({text_.substr(start, at_ - start)});
  }

  void endLine() {
    line_.number = ++number_;
    if (line_.tokens.empty()) return;
    line_.text = {line_.tokens[0].text.begin(), line_.tokens.back().text.end()};
    if (startsEntity(line_) || entities_.empty()) entities_.emplace_back();
    entities_.back().lines.push_back(std::exchange(line_, {}));
  }

  const SourceFile& file_;
  const std::string_view text_;
  Diagnostics& diagnostics_;
  std::vector<Entity> entities_;
  IrLine line_;
  std::vector<size_t> open_;
  size_t at_ = 0;
  uint32_t number_ = 0;
};

}  // namespace

std::string_view Entity::name() const {
  if (head().size() > 1 && head()[1] == "=")
    return isOneOf(head()[0].text[0], kSigils) ? head()[0].text : "";
  if (head().size() > 1 && head()[0] == "attributes") return head()[1].text;
  for (const IrLine& line : lines) {
    for (const Token& token : line.tokens) {
      if (isFunction() && token.text.starts_with('@')) return token.text;
    }
  }
  return "";
}

bool looksLikeIr(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with(';')) break;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"source_filename =", "target datalayout",
                                              "target triple", "define ", "declare "},
      [&](std::string_view start) { return text.starts_with(start); });
}

std::vector<Entity> scanIr(const SourceFile& file, Diagnostics& diagnostics) {
  return IrScanner(file, diagnostics).run();
}

}  // namespace dagcc::diff
