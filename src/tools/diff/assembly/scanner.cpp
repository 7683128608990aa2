// The lexer for assembly: splits text into statements and tokens. A string or a character constant
// is one token, so that nothing in it can start a comment or end a statement.
#include <algorithm>

#include "tools/diff/assembly/statements.h"

namespace dagcc::diff {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }

bool isInWord(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '.' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

class Scanner {
 public:
  Scanner(const SourceFile& file, Dialect dialect, Diagnostics& diagnostics)
      : file_(file), text_(file.text), dialect_(dialect), diagnostics_(diagnostics) {}

  Statements run() {
    // Clang's comments may contain any byte, so a NUL shows a binary file only at the very start.
    if (text_.substr(0, 8).find('\0') != std::string_view::npos)
      diagnostics_.fatal({}, "'{}' is not a listing: it is binary, or UTF-16", file_.path);
    while (at_ < text_.size()) step();
    endStatement(Role::Instruction);
    // The token vector has stopped growing, so pointers into it are now stable.
    Token* next = result_.tokens.data();
    for (size_t i = 0; i < sizes_.size(); next += sizes_[i++])
      result_.all[i].tokens = {next, sizes_[i]};
    return std::move(result_);
  }

 private:
  char peek(size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  size_t pending() const { return result_.tokens.size() - first_; }
  bool knowsComments() const { return !dialect_.commentMark.empty(); }
  bool isInDirective() const { return pending() != 0 && result_.tokens[first_].text[0] == '.'; }

  void step() {
    const char c = text_[at_];
    if (isBlank(c)) {
      ++at_;
    } else if (c == '\n' || (c == ';' && dialect_.splitsAtSemicolons())) {
      endStatement(Role::Instruction);
      line_ += c == '\n' ? 1 : 0;
      ++at_;
    } else if (c == ':' && pending() == 1 && (peek(1) != ':') && !followsMnemonic()) {
      ++at_;
      endStatement(Role::Label);
    } else if (c == '/' && peek(1) == '*' && (knowsComments() || pending() == 0)) {
      skipBlockComment();
    } else if (startsLineComment(c)) {
      skipLineComment();
    } else {
      const size_t size = tokenSize(c);
      result_.tokens.push_back({text_.substr(at_, size)});
      at_ += size;
    }
  }

  // As in `.word :lower16:x`.
  bool followsMnemonic() const { return isBlank(text_[at_ - 1]) && isInWord(peek(1)); }

  bool startsLineComment(char c) const {
    if (c == '#' && pending() == 0) return true;  // On every processor.
    if (c == '/' && peek(1) == '/' && dialect_.isa == &arm::kIsa) return true;
    if (!knowsComments() || c != dialect_.commentMark[0]) return false;
    // Even on ARM, `f@VERSION` is one name here.
    if (c == '@' && pending() != 0 && result_.tokens[first_] == ".symver") return false;
    return text_.substr(at_).starts_with(dialect_.commentMark);
  }

  // Compilers put comments around inline assembly. GCC's `1 "a.c" 1` and `0 "" 2` are line markers.
  void skipLineComment() {
    std::string_view comment = text_.substr(at_, text_.find('\n', at_) - at_);
    at_ += comment.size();
    if (pending() != 0) return;
    comment = comment.substr(0, comment.find_last_not_of(" \t") + 1);
    comment.remove_prefix(std::min(comment.find_first_not_of("#@;/ "), comment.size()));
    if (comment == "APP" || comment == "InlineAsm Start" || comment.ends_with("\" 1"))
      isInlineAssembly_ = true;
    if (comment == "NO_APP" || comment == "InlineAsm End" || comment == "0 \"\" 2")
      isInlineAssembly_ = false;
  }

  void skipBlockComment() {
    const size_t end = text_.find("*/", at_ + 2);
    if (end == std::string_view::npos)
      diagnostics_.fatal(file_.start + at_, "this comment is never closed");
    const auto breaks = std::count(text_.begin() + at_, text_.begin() + end, '\n');
    if (breaks != 0) endStatement(Role::Instruction);
    line_ += breaks;
    at_ = end + 2;
  }

  size_t tokenSize(char c) const {
    if (c == '"') return stringSize();
    if (c == '\'' && peek(1) != '\n') {  // The closing quote is optional.
      const size_t size = peek(1) == '\\' && peek(2) != '\n' ? 3 : 2;
      return size + (peek(size) == '\'' ? 1 : 0);
    }
    if (c == '\\' && peek(1) == '@') return 2;  // A macro's counter.
    if (static_cast<unsigned char>(c) < ' ')
      diagnostics_.fatal(file_.start + at_, "control character {:#04x} is not assembly", int{c});
    const bool startsWord =
        dialect_.isa == &x86::kIsa ? c == '%' || (isInWord(c) && c != '$') : isInWord(c);
    size_t size = 1;
    while (startsWord && isInWord(peek(size))) ++size;
    return size;
  }

  size_t stringSize() const {
    size_t size = 1;
    for (; peek(size) != '"'; ++size) {
      if (peek(size) == '\\') ++size;
      if (peek(size) != '\n') continue;
      if (!knowsComments() && !isInDirective()) return size;  // It may be in a comment.
      diagnostics_.fatal(file_.start + at_, "this string has no closing quote");
    }
    return size + 1;
  }

  void endStatement(Role role) {
    if (pending() == 0) return;
    const auto end = role == Role::Label ? text_.begin() + at_ : result_.tokens.back().text.end();
    result_.all.push_back({.text = {result_.tokens[first_].text.begin(), end},
                           .line = line_,
                           .role = role,
                           .isInlineAssembly = isInlineAssembly_});
    sizes_.push_back(pending());
    first_ = result_.tokens.size();
  }

  const SourceFile& file_;
  const std::string_view text_;
  const Dialect dialect_;
  Diagnostics& diagnostics_;
  Statements result_;
  std::vector<size_t> sizes_;  // How many tokens each statement has.
  size_t at_ = 0;
  size_t first_ = 0;  // The first token of the statement being read.
  uint32_t line_ = 1;
  bool isInlineAssembly_ = false;
};

}  // namespace

Statements scan(const SourceFile& file, Dialect dialect, Diagnostics& diagnostics) {
  return Scanner(file, dialect, diagnostics).run();
}

}  // namespace dagcc::diff
