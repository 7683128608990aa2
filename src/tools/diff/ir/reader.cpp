#include "tools/diff/ir/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "tools/diff/ir/entities.h"
#include "tools/diff/parts.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// By name, without its sigil.
using Scope = std::unordered_map<std::string_view, LabelId>;

constexpr std::string_view kRestOfModule = "(module)";

bool has(const Entity& entity, std::string_view word) {
  return std::ranges::count(entity.head(), word, &Token::text) != 0;
}

bool isBlockLabel(const IrLine& line) { return line.tokens.size() > 1 && line.tokens[1] == ":"; }

bool definesValue(const IrLine& line) {
  return line.tokens.size() > 1 && line.tokens[0].text.starts_with('%') && line.tokens[1] == "=";
}

// Whether nothing outside the module depends on the entity's name, and a compiler may number it.
bool isAnonymous(const Entity& entity) {
  const std::string_view name = entity.name();
  if (name.size() < 2 || entity.isFunction()) return false;
  if (name[0] == '!') return isDigit(name[1]);
  if (name[0] != '@') return name[0] == '%' || name[0] == '#';
  const char beforeNumber = name[name.find_last_not_of("0123456789")];
  const bool isNumbered = isDigit(name.back()) && (beforeNumber == '.' || beforeNumber == '@');
  return has(entity, "private") || (has(entity, "internal") && isNumbered);
}

// Their names, without sigils. None if one has no name, or they do not fit on the first line.
std::optional<std::vector<std::string_view>> parametersOf(const Entity& function) {
  const std::vector<Token>& head = function.head();
  std::vector<std::string_view> names;
  unsigned depth = 0, length = 0;
  for (auto token = std::ranges::find(head, function.name(), &Token::text); token != head.end();
       ++token, ++length) {
    const bool ends = depth == 1 && (*token == "," || *token == ")");
    if (ends && !isAmong(token[-1].text, "( ...")) {
      if (length < 3 || !token[-1].text.starts_with('%')) return std::nullopt;
      names.push_back(token[-1].text.substr(1));
    }
    if (ends && *token == ")") return names;
    if (ends || (depth == 0 && *token == "(")) length = 0;
    depth += isAmong(token->text, "( [ {") ? 1 : 0;
    depth -= isAmong(token->text, ") ] }") ? 1 : 0;
  }
  return std::nullopt;
}

class IrReader {
 public:
  IrReader(std::vector<Entity> entities, Names& keys)
      : entities_(std::move(entities)), keys_(keys) {}

  Listing run() {
    size_t tokens = 0;
    for (const Entity& entity : entities_) {
      for (const IrLine& line : entity.lines) tokens += line.tokens.size();
      if (isAnonymous(entity) || entity.head()[0] == "declare") addGlobal(entity);
    }
    for (const Entity& entity : entities_) {
      if (entity.head()[0] == "define") addLocals(entity);
    }
    listing_.tokens.reserve(tokens);  // Lines point into it.
    fragments_.push_back({.part = {kSettings, PartKind::Settings}});
    for (const Entity& entity : entities_) addFragment(entity);
    gatherParts(std::move(fragments_), listing_);
    return std::move(listing_);
  }

 private:
  struct Global {
    LabelId label;
    bool keepsName = false;
  };
  struct Locals {
    Scope scope;
    LabelId unwrittenEntry;  // The first block may have no label, and still be referred to.
  };

  void addGlobal(const Entity& entity) {
    const std::string_view name = entity.name();
    // Two variables, or two distinct nodes, are not the same thing even if they read alike.
    const bool hasIdentity = name.starts_with('@')
                                 ? !has(entity, "unnamed_addr") || !has(entity, "constant")
                                 : has(entity, "distinct");
    globals_[name] = {listing_.isMergeable.add(!hasIdentity), entity.isFunction()};
  }

  // A function's names stay text unless every one that it uses is certainly defined in it. Values
  // may be numbered implicitly, and a type may have the name of one.
  void addLocals(const Entity& function) {
    Locals locals;
    const auto define = [&](std::string_view name) {
      return locals.scope[name] = listing_.isMergeable.add(false);
    };
    const std::optional<std::vector<std::string_view>> parameters = parametersOf(function);
    if (!parameters) return keepNamesOfTypes(function);
    unsigned numbered = 0;
    for (const std::string_view name : *parameters) {
      define(name);
      numbered += numberIn(name) ? 1 : 0;
    }
    if (function.lines.size() > 1 && !isBlockLabel(function.lines[1]))
      locals.unwrittenEntry = define(keys_[keys_.intern(std::to_string(numbered))]);
    for (const IrLine& line : std::span(function.lines).subspan(1)) {
      if (isBlockLabel(line)) define(line.tokens[0].text);
      if (definesValue(line)) define(line.tokens[0].text.substr(1));
    }
    bool isCertain = true;
    for (const IrLine& line : function.lines) {
      for (size_t i = 0; i < line.tokens.size(); ++i) {
        const std::string_view name = line.tokens[i].text;
        if (!name.starts_with('%') || !functionOfBlockAt(line, i).empty()) continue;
        isCertain &= globals_.contains(name) != locals.scope.contains(name.substr(1));
      }
    }
    if (!isCertain) return keepNamesOfTypes(function);
    locals_[function.name()] = std::move(locals);
  }

  // In a function whose names stay text, any of these may really be a value.
  void keepNamesOfTypes(const Entity& function) {
    for (const IrLine& line : function.lines) {
      for (const Token& token : line.tokens) {
        if (token.text[0] == '%' && globals_.contains(token.text))
          globals_[token.text].keepsName = true;
      }
    }
  }

  // In `blockaddress(@f, %bb)` the block is another function's.
  static std::string_view functionOfBlockAt(const IrLine& line, size_t at) {
    return at >= 4 && line.tokens[at - 4] == "blockaddress" ? line.tokens[at - 2].text : "";
  }

  LabelId localNamed(std::string_view function, std::string_view name) const {
    const auto locals = locals_.find(function);
    if (locals == locals_.end()) return {};
    const auto found = locals->second.scope.find(name);
    return found == locals->second.scope.end() ? LabelId() : found->second;
  }

  Line lineOf(const IrLine& source, std::string_view function) {
    const size_t first = listing_.tokens.size();
    std::string key;
    for (size_t i = 0; i < source.tokens.size(); ++i) {
      Token& token = listing_.tokens.emplace_back(source.tokens[i]);
      const std::string_view other = functionOfBlockAt(source, i);
      if (i == 0 && isBlockLabel(source)) token.label = localNamed(function, token.text);
      if (token.text[0] == '%')
        token.label = localNamed(other.empty() ? function : other, token.text.substr(1));
      bool keepsName = !token.label;
      if (const auto global = globals_.find(token.text); !token.label && global != globals_.end()) {
        token.label = global->second.label;
        keepsName = global->second.keepsName;
      }
      const char sigil = i == 0 && isBlockLabel(source) ? '%' : token.text[0];
      (keepsName ? key.append(token.text) : key.append({'\1', sigil})) += ' ';
    }
    const Tokens tokens = Tokens(listing_.tokens).subspan(first);
    // Debug attachments are at the end of a line.
    return {.text = {source.text.begin(), tokens.back().text.end()},
            .tokens = tokens,
            .key = keys_.intern(key),
            .number = source.number,
            .role = Role::Text};
  }

  void addBody(const Entity& function, Part& part) {
    const std::string_view name = function.name();
    part.kind = PartKind::Function;
    if (const LabelId entry = locals_[name].unwrittenEntry) {
      part.lines.push_back(synthesizeLine("\1% : ", part.lines[0].number, Role::Label, keys_));
      part.lines.back().text = "(entry):";
      part.lines.back().defines = entry;
    }
    for (const IrLine& source : std::span(function.lines).subspan(1)) {
      Line& line = part.lines.emplace_back(lineOf(source, name));
      if (isBlockLabel(source) || definesValue(source)) line.defines = line.tokens[0].label;
      // The cases of a `switch` and the clauses of `invoke` and `landingpad` have lines too.
      const bool continues =
          source.depth > 1 || isAmong(line.tokens[0].text, "to catch cleanup filter");
      line.role = isBlockLabel(source)    ? Role::Label
                  : line.tokens[0] == "}" ? Role::Text
                  : continues             ? Role::Data
                                          : Role::Instruction;
      part.instructions += line.role == Role::Instruction ? 1 : 0;
    }
  }

  Fragment& fragmentFor(const Entity& entity) {
    const std::string_view name = entity.name();
    if (globals_.contains(name)) {
      // LLVM itself drops the types, attributes and metadata that nothing uses.
      return fragments_.emplace_back(
          Fragment{Fragment::Users, name.starts_with('@') ? kRestOfModule : ""});
    }
    if (!name.starts_with('@') && !name.starts_with('$')) return fragments_[0];
    return fragments_.emplace_back(Fragment{.part = {name.substr(name[0] == '@' ? 1 : 0)}});
  }

  void addFragment(const Entity& entity) {
    const std::string_view name = entity.name();
    // The order of what is in a section of its own may matter, as it does in `.init_array`.
    if (name.starts_with('@') && has(entity, "section")) {
      Fragment& place = fragments_.emplace_back(Fragment{Fragment::Section, kRestOfModule});
      place.part.lines.push_back(synthesizeLine(fmt::format("(position of {})", name),
                                                entity.lines[0].number, Role::Text, keys_));
    }
    Part& part = fragmentFor(entity).part;
    part.lines.push_back(lineOf(entity.lines[0], name));
    if (const auto global = globals_.find(name); global != globals_.end())
      part.lines.back().defines = global->second.label;
    if (entity.head()[0] == "define") return addBody(entity, part);
    for (const IrLine& line : std::span(entity.lines).subspan(1))
      part.lines.push_back(lineOf(line, name));
  }

  const std::vector<Entity> entities_;
  Names& keys_;
  Listing listing_;
  std::vector<Fragment> fragments_;
  std::unordered_map<std::string_view, Global> globals_;  // By name, with its sigil.
  std::unordered_map<std::string_view, Locals> locals_;   // By function.
};

}  // namespace

Listing readIr(const SourceFile& file, Names& keys, Diagnostics& diagnostics) {
  std::vector<Entity> entities = scanIr(file, diagnostics);
  dropDebugMetadata(entities);
  return IrReader(std::move(entities), keys).run();
}

}  // namespace dagcc::diff
