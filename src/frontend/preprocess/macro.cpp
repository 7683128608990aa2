#include "frontend/preprocess/macro.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/small_vector.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

using enum TokenKind;

constexpr std::pair<std::string_view, Builtin> kBuiltins[] = {
    {"__FILE__", Builtin::File},
    {"__FILE_NAME__", Builtin::FileName},
    {"__BASE_FILE__", Builtin::BaseFile},
    {"__LINE__", Builtin::Line},
    {"__COUNTER__", Builtin::Counter},
    {"__INCLUDE_LEVEL__", Builtin::IncludeLevel},
    {"__DATE__", Builtin::Date},
    {"__TIME__", Builtin::Time},
    {"__TIMESTAMP__", Builtin::Timestamp},
    {"__has_include", Builtin::HasInclude},
    {"__has_include_next", Builtin::HasIncludeNext},
    {"__has_embed", Builtin::HasEmbed},
    {"__has_attribute", Builtin::HasAttribute},
    {"__has_builtin", Builtin::HasBuiltin},
    {"__has_feature", Builtin::HasFeature},
    {"__has_extension", Builtin::HasFeature},
    {"__has_c_attribute", Builtin::HasCAttribute},
};

// Parses the parameters and replacement list of one #define. Each method returns false after
// reporting an error.
class DefinitionReader {
 public:
  DefinitionReader(std::span<const Token> tokens, bool isAssembly, Names& names,
                   Diagnostics& diagnostics)
      : next_(tokens.data()), isAssembly_(isAssembly), names_(names), diagnostics_(diagnostics) {}

  Macro* read(SourceLoc loc, Arena& arena) {
    macro_.loc = loc;
    macro_.isFunctionLike = !next_->followsSpace && accept(LeftParen);
    if (macro_.isFunctionLike && !readParameters()) return nullptr;
    if (!readItems(End)) return nullptr;
    if (!body_.empty()) {
      body_[0].token.followsSpace = false;
      macro_.bodyBytes = next_->loc.offset - body_[0].token.loc.offset;
    }
    macro_.parameters = arena.copy<Name>(parameters_);
    macro_.body = arena.copy<BodyItem>(body_);
    return arena.make<Macro>(macro_);
  }

 private:
  bool accept(TokenKind kind) {
    if (next_->kind != kind) return false;
    ++next_;
    return true;
  }
  bool fail(const Token& at, std::string_view message) {
    diagnostics_.error(at.loc, "{}", message);
    return false;
  }

  bool readParameters() {
    if (accept(RightParen)) return true;
    do {
      const Token& name = *next_;
      const bool isNamed = accept(Identifier);
      macro_.isVariadic = accept(Ellipsis);  // GNU C lets it have a name: `rest...`.
      if (!isNamed && !macro_.isVariadic) return fail(name, "expected a macro parameter's name");
      if (parameters_.contains(name.text)) return fail(name, "two parameters have this name");
      parameters_.push_back(isNamed ? name.text : names_.intern("__VA_ARGS__"));
    } while (!macro_.isVariadic && accept(Comma));
    return accept(RightParen) || fail(*next_, "expected ')' after the macro's parameters");
  }

  // Up to the end of the line, or to the `)` that closes a __VA_OPT__.
  bool readItems(TokenKind closer) {
    size_t previous = SIZE_MAX;
    for (int depth = 0; next_->kind != closer || (closer == RightParen && depth > 0);) {
      const Token& first = *next_;
      if (first.kind == End) return fail(first, "expected ')' to close __VA_OPT__");
      const bool pastes = accept(HashHash);
      while (accept(HashHash)) continue;
      const bool isLast = next_->kind == End || (next_->kind == closer && depth == 0);
      if (pastes && (previous == SIZE_MAX || isLast))
        return fail(first, "'##' needs a token on each side");
      if (pastes) body_[previous].pastesRight = true;
      depth += (next_->kind == LeftParen) - (next_->kind == RightParen);
      previous = body_.size();
      if (!readItem(pastes)) return false;
    }
    return true;
  }

  bool readItem(bool pastesLeft) {
    const Token& first = *next_;
    BodyItem item{.token = first, .pastesLeft = pastesLeft};
    const bool isImmediate =
        isAssembly_ && first.kind == Hash && !parameters_.contains(next_[1].text);
    item.isStringized = macro_.isFunctionLike && !isImmediate && accept(Hash);
    const Name name = next_->text;
    item.index = std::ranges::find(parameters_, name) - parameters_.begin();
    if (item.index < parameters_.size()) {
      item.kind = BodyItem::Parameter;
    } else if (macro_.isVariadic && names_[name] == "__VA_OPT__") {
      item.kind = BodyItem::Optional;
    } else if (item.isStringized) {
      return fail(first, "'#' must be followed by one of the macro's parameters");
    }
    ++next_;
    body_.push_back(item);
    return item.kind != BodyItem::Optional || readOptional();
  }

  bool readOptional() {
    const size_t position = body_.size() - 1;
    if (std::exchange(isInOptional_, true)) return fail(next_[-1], "__VA_OPT__ cannot be nested");
    if (!accept(LeftParen)) return fail(*next_, "expected '(' after __VA_OPT__");
    if (!readItems(RightParen)) return false;
    body_[position].index = body_.size() - position - 1;
    isInOptional_ = false;
    return accept(RightParen);
  }

  const Token* next_;
  bool isAssembly_;
  Names& names_;
  Diagnostics& diagnostics_;
  Macro macro_;
  SmallVector<Name, 8> parameters_;
  SmallVector<BodyItem, 32> body_;
  bool isInOptional_ = false;
};

// C17 6.10.3p1: a macro may be redefined with the same tokens and white space in the same places.
bool areSame(const Macro& a, const Macro& b) {
  const auto content = [](const BodyItem& item) {
    return std::tuple(item.token.text, item.token.followsSpace, item.index, item.pastesLeft);
  };
  return a.builtin == b.builtin && a.isFunctionLike == b.isFunctionLike &&
         a.isVariadic == b.isVariadic && std::ranges::equal(a.parameters, b.parameters) &&
         std::ranges::equal(a.body, b.body, {}, content, content);
}

std::string spellParameters(const Macro& macro, const Names& names) {
  if (!macro.isFunctionLike) return "";
  std::string text = "(";
  for (const Name parameter : macro.parameters) {
    if (text.size() > 1) text += ',';
    if (names[parameter] != "__VA_ARGS__") text += names[parameter];
  }
  return text + (macro.isVariadic ? "...)" : ")");
}

std::string spellBody(const Macro& macro, std::span<const BodyItem> items, const Names& names) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    const BodyItem& item = items[i];
    if (item.pastesLeft) text += " ##";
    if (item.token.followsSpace) text += ' ';
    if (item.isStringized) text += '#';
    if (item.kind == BodyItem::Optional) {
      append(text, "__VA_OPT__({})", spellBody(macro, items.subspan(i + 1, item.index), names));
      i += item.index;
    } else {
      text +=
          names[item.kind == BodyItem::Parameter ? macro.parameters[item.index] : item.token.text];
    }
  }
  return text;
}

}  // namespace

MacroTable::MacroTable(Names& names, Diagnostics& diagnostics)
    : names_(names), diagnostics_(diagnostics) {
  for (const auto& [name, builtin] : kBuiltins)
    set(names.intern(name), arena_.make<Macro>(Macro{.builtin = builtin}));
}

void MacroTable::set(Name name, Macro* macro) {
  if (!current_.contains(name)) current_.resize(names_.size() * 2);
  current_[name] = macro;
}

void MacroTable::define(const Token& name, std::span<const Token> rest, bool isAssembly) {
  Macro* macro = DefinitionReader(rest, isAssembly, names_, diagnostics_).read(name.loc, arena_);
  if (macro == nullptr) return;
  if (const Macro* old = find(name.text); old != nullptr && !areSame(*old, *macro)) {
    diagnostics_.warning(Warning::MacroRedefined, name.loc, "'{}' is redefined", names_[name.text]);
    if (old->loc) diagnostics_.note(old->loc, "the earlier definition is here");
  }
  set(name.text, macro);
}

std::string MacroTable::dump() const {
  std::string out;
  for (size_t i = 0; i < current_.size(); ++i) {
    const Macro* macro = current_[Name(i)];
    if (macro == nullptr || macro->builtin != Builtin::None) continue;
    append(out, "#define {}{} {}\n", names_[Name(i)], spellParameters(*macro, names_),
           spellBody(*macro, macro->body, names_));
  }
  return out;
}

void MacroTable::poison(const Token& name) {
  if (find(name.text) != nullptr)
    diagnostics_.warning(name.loc, "this poisons the macro '{}'", names_[name.text]);
  undefine(name.text);
  poisoned_.try_emplace(name.text, name.loc);
}

void MacroTable::reportPoisoned(const Token& token) const {
  const auto found = poisoned_.find(token.text);
  if (found == poisoned_.end()) return;
  diagnostics_.error(token.loc, "use of the poisoned name '{}'", names_[token.text])
      .note(found->second, "it is poisoned here");
}

void MacroTable::push(Name name) { pushed_[name].push_back(find(name)); }

void MacroTable::pop(Name name) {
  std::vector<Macro*>& saved = pushed_[name];
  if (saved.empty()) return;
  set(name, saved.back());
  saved.pop_back();
}

}  // namespace dagcc::frontend
