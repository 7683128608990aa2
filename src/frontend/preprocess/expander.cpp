#include "frontend/preprocess/expander.h"

#include <utility>

#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/scanner.h"

namespace dagcc::frontend {

namespace {

using enum TokenKind;

// The kind of the single token that `text` spells; Stray if it spells none, or several.
TokenKind kindOfWhole(const std::string& text) {
  const char* cursor = text.c_str();
  const TokenKind kind = scanToken(cursor);
  return cursor == text.c_str() + text.size() ? kind : Stray;
}

// An operand of `#` or `##` is not pre-expanded (C17 6.10.3.1).
bool isPreExpanded(const BodyItem& item) {
  return item.kind == BodyItem::Parameter && !item.isStringized && !item.pastesLeft &&
         !item.pastesRight;
}

}  // namespace

void Expander::enterTokenStream(std::span<const Token> tokens) {
  contexts_.push_back({.unread = tokens});
}

void Expander::leaveTokenStream() {
  // After an error there may be tokens left.
  while (contexts_.back().macro != nullptr) {
    contexts_.back().unread = {};
    popFinishedContexts();
  }
  contexts_.pop_back();
  pendingSpace_ = false;
}

// Returns whether any context is left. A context is popped only when the token after its last is
// needed, so that its macro is still disabled while that last token is examined.
bool Expander::popFinishedContexts() {
  for (; !contexts_.empty(); contexts_.pop_back()) {
    Context& context = contexts_.back();
    if (!context.unread.empty() || context.macro == nullptr) return true;
    context.macro->isBeingExpanded = false;
    pendingSpace_ |= context.endsInSpace;
    recycle(context.storage);
  }
  return false;
}

Token Expander::nextUnexpanded() {
  const bool hasContext = popFinishedContexts();
  if (!std::exchange(pendingSpace_, false))
    return hasContext ? nextFromContext() : source_.nextToken();
  Token token = hasContext ? nextFromContext() : source_.nextToken();
  token.followsSpace = true;
  return token;
}

Token Expander::nextFromContext() {
  std::span<const Token>& unread = contexts_.back().unread;
  if (unread.empty()) return {.loc = outermost_.loc};
  const Token& token = unread.front();
  if (token.kind != End) unread = unread.subspan(1);
  const Macro* macro = macros_.find(token.text);
  if (!macro || !macro->isBeingExpanded) return token;
  Token painted = token;
  painted.isPaintedBlue = true;
  return painted;
}

bool Expander::nextIsLeftParen() {
  if (!popFinishedContexts()) return source_.nextIsLeftParen();
  const std::span<const Token> unread = contexts_.back().unread;
  return !unread.empty() && unread.front().kind == LeftParen;
}

Token Expander::next() {
  // The first token of an expansion inherits the line start and white space of the macro's name.
  bool startsLine = false;
  bool followsSpace = false;
  while (true) {
    Token token = nextUnexpanded();
    startsLine = token.startsLine |= startsLine;
    followsSpace = token.followsSpace |= followsSpace;
    Macro* macro = macros_.find(token.text);
    if (macro == nullptr || token.isPaintedBlue) return token;

    // An outermost macro comes straight from the file, or from a directive's line.
    if (callDepth_ == 0 && (contexts_.empty() || contexts_.back().macro == nullptr)) {
      outermost_ = token;
      work_ = 0;
    }
    if (macro->builtin != Builtin::None) {
      enterCall();
      token = source_.evaluate(macro->builtin, token);
      --callDepth_;
      return token;
    }
    if (macro->isFunctionLike && !nextIsLeftParen()) return token;
    expand(*macro, token);
  }
}

void Expander::enterCall() {
  if (++callDepth_ <= kMostMacroCallDepth) return;
  diagnostics_.fatal(outermost_.loc, "macro calls are nested more than {} deep",
                     kMostMacroCallDepth);
}

void Expander::charge(size_t work) {
  work_ += work;
  if (work_ <= kMostExpansionWork) return;
  diagnostics_.fatal(outermost_.loc, "expanding '{}' takes more than {} tokens",
                     names_[outermost_.text], kMostExpansionWork);
}

void Expander::expand(Macro& macro, const Token& name) {
  enterCall();
  Call call{.macro = macro, .name = name};
  if (macro.isFunctionLike) readArguments(call);
  if ((!macro.isFunctionLike || checkArgumentCount(call)) && !macro.body.empty()) {
    call.expansionStart = files_.addExpansion(macro.body[0].token.loc, macro.bodyBytes, name.loc);
    Tokens replacement = spareList();
    const bool endsInSpace = substitute(call, macro.body, replacement);
    contexts_.push_back({.unread = replacement, .macro = &macro, .endsInSpace = endsInSpace});
    contexts_.back().storage = std::move(replacement);
    macro.isBeingExpanded = true;
  }
  recycle(call.written);
  recycle(call.expanded);
  --callDepth_;
}

void Expander::readArguments(Call& call) {
  call.written = spareList();
  call.expanded = spareList();
  nextUnexpanded();  // The `(`.
  uint32_t begin = 0;
  for (int depth = 1; depth > 0;) {
    Token token = nextUnexpanded();
    if (token.kind == End)
      diagnostics_.fatal(call.name.loc, "the arguments of '{}' have no ')'",
                         names_[call.name.text]);
    depth += (token.kind == LeftParen) - (token.kind == RightParen);
    const bool takesCommas =
        call.macro.isVariadic && call.arguments.size() + 1 == call.macro.parameters.size();
    if (depth == 0 || (depth == 1 && token.kind == Comma && !takesCommas)) {
      const auto end = static_cast<uint32_t>(call.written.size());
      call.arguments.push_back({.written = {begin, end}});
      begin = end;
    } else {
      token.startsLine = false;
      call.written.push_back(token);
    }
  }
  charge(call.written.size());
}

bool Expander::checkArgumentCount(Call& call) {
  const Macro& macro = call.macro;
  const size_t named = macro.parameters.size() - (macro.isVariadic ? 1 : 0);
  // `f()` passes one empty argument, unless there is no named parameter to take it.
  if (named == 0 && call.arguments.size() == 1 && call.written.empty()) call.arguments.clear();
  call.omitsVariadic = macro.isVariadic && call.arguments.size() == named;
  if (call.omitsVariadic) call.arguments.push_back({});
  if (call.arguments.size() == macro.parameters.size()) return true;
  diagnostics_
      .error(call.name.loc, "macro '{}' takes {}{} argument{}, but this call passes {}",
             names_[call.name.text], macro.isVariadic ? "at least " : "", named,
             named == 1 ? "" : "s", call.arguments.size())
      .note(macro.loc, "it is defined here");
  return false;
}

std::span<const Token> Expander::preExpandArgument(Call& call, size_t index) {
  Argument& argument = call.arguments[index];
  if (!argument.isExpanded) {
    argument.isExpanded = true;
    argument.expanded.begin = call.expanded.size();
    // Leading white space is not part of an argument.
    const bool isEmpty = argument.written.begin == argument.written.end;
    if (!isEmpty) call.written[argument.written.begin].followsSpace = false;
    enterTokenStream(argument.written.of(call.written));
    Token token = next();
    for (; token.kind != End; token = next()) call.expanded.push_back(token);
    argument.endsInSpace = token.followsSpace;
    leaveTokenStream();
    argument.expanded.end = call.expanded.size();
  }
  return argument.expanded.of(call.expanded);
}

bool Expander::hasVariadicTokens(Call& call) {
  return !preExpandArgument(call, call.arguments.size() - 1).empty();
}

// Appends the tokens that replace the first of `items`.
void Expander::appendItem(Call& call, std::span<const BodyItem> items, Tokens& out) {
  const BodyItem& item = items[0];
  const uint32_t offsetInBody = item.token.loc.offset - call.macro.body[0].token.loc.offset;
  const SourceLoc loc = call.expansionStart ? call.expansionStart + offsetInBody : call.name.loc;
  const size_t first = out.size();
  if (item.kind == BodyItem::Plain) {
    out.push_back(item.token);
    out.back().loc = loc;
  } else if (item.kind == BodyItem::Parameter) {
    const std::span<const Token> tokens = isPreExpanded(item)
                                              ? preExpandArgument(call, item.index)
                                              : call.arguments[item.index].written.of(call.written);
    out.insert(out.end(), tokens.begin(), tokens.end());
  } else if (hasVariadicTokens(call)) {
    substitute(call, items.subspan(1, item.index), out);
  }
  charge(out.size() - first + 1);
  if (item.isStringized) stringize(out, first, loc);
}

// Argument substitution, with `#` and `##`. Returns whether white space is pending at the end.
bool Expander::substitute(Call& call, std::span<const BodyItem> items, Tokens& out) {
  size_t operandStart = out.size();  // Of the left operand of a `##`, which may be empty.
  bool followsSpace = false;         // An empty item passes its white space on.
  bool opensOptional = false;
  for (size_t i = 0; i < items.size(); ++i) {
    const BodyItem& item = items[i];
    const size_t first = out.size();
    if (!item.pastesLeft && !opensOptional) {
      operandStart = first;
      followsSpace |= item.token.followsSpace;
    }
    // The items inside a __VA_OPT__ replace it, so they are the operands of any `##` around it.
    opensOptional = item.kind == BodyItem::Optional && !item.isStringized && item.index != 0 &&
                    hasVariadicTokens(call);
    if (opensOptional) continue;
    appendItem(call, items.subspan(i), out);
    const bool isVariadicAfterComma = item.pastesLeft && item.kind == BodyItem::Parameter &&
                                      call.macro.isVariadic && !item.isStringized &&
                                      item.index + 1 == call.arguments.size() &&
                                      items[i - 1].token.kind == Comma && operandStart < first;
    if (isVariadicAfterComma) {
      // GNU C: `, ## __VA_ARGS__` pastes nothing, but deletes the comma if the variable arguments
      // are omitted.
      if (call.omitsVariadic) out.pop_back();
    } else if (first < out.size()) {
      // An argument starts with a space of its own only if it starts with an empty macro.
      const bool hasOwnSpace = isPreExpanded(item) && out[first].followsSpace;
      out[first].followsSpace = std::exchange(followsSpace, false) || hasOwnSpace;
      if (operandStart < first) paste(out, first);
    }
    if (isPreExpanded(item)) followsSpace |= call.arguments[item.index].endsInSpace;
    if (item.kind == BodyItem::Optional) i += item.index;
  }
  return followsSpace;
}

// Stringizing (`#`): replaces the tokens from `first` on with a string literal that spells them.
void Expander::stringize(Tokens& tokens, size_t first, SourceLoc loc) {
  std::string text = "\"";
  for (size_t i = first; i < tokens.size(); ++i) {
    if (i > first && tokens[i].followsSpace) text += ' ';
    const bool isLiteral = tokens[i].kind == String || tokens[i].kind == Character;
    for (const char c : names_[tokens[i].text]) {
      if (c == '"' || (c == '\\' && isLiteral)) text += '\\';
      text += c;
    }
    charge(names_[tokens[i].text].size());
  }
  text += '"';
  if (kindOfWhole(text) != String) {
    diagnostics_.error(loc, "'#' makes {}, which is not a string literal", text);
    text = "\"\"";
  }
  tokens.resize(first);
  tokens.push_back({.kind = String, .text = names_.intern(text), .loc = loc});
}

// Token pasting (`##`): joins the token at `right` to the one before it.
void Expander::paste(Tokens& tokens, size_t right) {
  Token& left = tokens[right - 1];
  const std::string text = std::string(names_[left.text]).append(names_[tokens[right].text]);
  charge(text.size());
  const TokenKind kind = kindOfWhole(text);
  if (kind == Stray && allowsAnyPaste) return;
  if (kind == Stray) {
    diagnostics_.error(left.loc, "pasting '{}' and '{}' does not make one token", names_[left.text],
                       names_[tokens[right].text]);
    return;
  }
  left.kind = kind;
  left.text = names_.intern(text);
  left.isPaintedBlue = false;
  macros_.rejectIfPoisoned(left);
  tokens.erase(tokens.begin() + right);
}

Expander::Tokens Expander::spareList() {
  if (spareLists_.empty()) return {};
  Tokens list = std::move(spareLists_.back());
  spareLists_.pop_back();
  return list;
}

void Expander::recycle(Tokens& list) {
  list.clear();
  if (list.capacity() != 0) spareLists_.push_back(std::move(list));
}

}  // namespace dagcc::frontend
