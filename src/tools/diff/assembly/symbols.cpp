#include "tools/diff/assembly/symbols.h"

#include <algorithm>

namespace dagcc::diff {
namespace {

bool isNumeric(const Statement& statement) {
  return statement.role == Role::Label && isDigit(statement.text[0]);
}

void collect(const Statements& statements, Symbols& symbols) {
  for (const Statement& statement : statements.all) {
    symbols.isContextDependent |= statement.role == Role::ContextDependent;
    const bool describes = statement.role == Role::Attribute || statement.role == Role::End;
    if (!describes && (!statement.defines() || isNumeric(statement))) continue;
    Symbol& symbol = symbols.byName[statement.subject().text];
    symbol.hasSize |= statement.role == Role::End || statement.tokens[0] == ".size";
    // `.local` makes a symbol local only if it comes before the `.comm`.
    symbols.isContextDependent |= statement.tokens[0] == ".local" && symbol.definition != nullptr;
    if (statement.role == Role::Attribute) symbol.attributes.push_back(&statement);
    if (statement.role == Role::End) symbol.end = &statement;
    if (describes) continue;
    symbols.isContextDependent |= symbol.definition != nullptr;
    symbol.definition = &statement;
  }
}

bool hasLocalPrefix(std::string_view name, Dialect dialect) {
  if (name.starts_with('"')) name.remove_prefix(1);
  // In Mach-O the names from C start with an underscore.
  if (dialect.isMachO) return name.starts_with('L') || name.starts_with('l');
  return name.starts_with(".L") || name.starts_with('$');
}

bool hasAttribute(const Symbol& symbol, std::string_view directives) {
  return std::ranges::any_of(symbol.attributes, [&](const Statement* attribute) {
    return isAmong(attribute->tokens[0].text, directives);
  });
}

bool isExported(const Symbol& symbol) {
  return hasAttribute(symbol, ".globl .weak* .private_extern") ||
         (symbol.definition->tokens[0] == ".comm" && !hasAttribute(symbol, ".local"));
}

// GCC calls a function's static variable `n.3`, with a number that depends on the other functions.
bool isNumberedVariable(std::string_view name, const Symbol& symbol) {
  const size_t dot = name.find_last_not_of("0123456789");
  if (dot == std::string_view::npos || name[dot] != '.' || dot + 1 == name.size()) return false;
  return symbol.definition->role == Role::Common ||
         std::ranges::any_of(symbol.attributes, [](const Statement* attribute) {
           return attribute->tokens[0] == ".type" &&
                  isAmong(attribute->tokens.back().text, "object tls_object");
         });
}

// Local labels are the names that the assembler omits from the symbol table, plain labels inside a
// function, as in hand-written assembly, and the variables that a compiler has numbered.
void chooseLocals(const Statements& statements, Dialect dialect, Symbols& symbols) {
  const Statement* functionEnd = nullptr;
  for (const Statement& statement : statements.all) {
    if (&statement == functionEnd) functionEnd = nullptr;
    if (!statement.defines() || isNumeric(statement)) continue;
    Symbol& symbol = symbols.byName[statement.subject().text];
    const std::string_view name = statement.subject().text;
    const bool isInner = functionEnd != nullptr && statement.role == Role::Label &&
                         statement.section == functionEnd->section && symbol.attributes.empty() &&
                         !symbol.hasSize;
    if (isInner || (!isExported(symbol) &&
                    (hasLocalPrefix(name, dialect) || isNumberedVariable(name, symbol)))) {
      symbol.label = symbols.isUsed.add(false);
    } else if (functionEnd == nullptr && symbol.end > &statement) {
      functionEnd = symbol.end;
    }
  }
}

// Numeric local labels: `1:` may be defined many times. `1b` refers to the previous definition, and
// `1f` to the next.
class NumericLabels {
 public:
  explicit NumericLabels(Symbols& symbols) : symbols_(symbols) {}

  LabelId define(std::string_view number) {
    Pair& pair = pairs_[number];
    pair.back = pair.forward ? std::exchange(pair.forward, {}) : symbols_.isUsed.add(false);
    return pair.back;
  }

  LabelId find(std::string_view word) {
    if (word.find_first_not_of("0123456789") != word.size() - 1) return {};
    Pair& pair = pairs_[word.substr(0, word.size() - 1)];
    if (word.back() != 'f') return word.back() == 'b' ? pair.back : LabelId();
    if (!pair.forward) pair.forward = symbols_.isUsed.add(false);
    return pair.forward;
  }

  // Whether some `1f` has no later definition, and so was not a label.
  bool hasDangling() const {
    return std::ranges::any_of(pairs_,
                               [](const auto& entry) { return bool(entry.second.forward); });
  }

 private:
  struct Pair {
    LabelId back, forward;
  };
  Symbols& symbols_;
  std::unordered_map<std::string_view, Pair> pairs_;
};

class Marker {
 public:
  Marker(Symbols& symbols, Dialect dialect)
      : symbols_(symbols), dialect_(dialect), numeric_(symbols) {}

  void mark(const Statement& statement) {
    const std::span<Token> tokens = statement.tokens;
    if (statement.defines()) {
      Token& name = statement.subject();
      name.label = isNumeric(statement) ? numeric_.define(name.text) : labelNamed(name.text);
    }
    if (statement.role == Role::Attribute)
      statement.subject().label = labelNamed(statement.subject().text);
    if (statement.role != Role::Instruction && statement.role != Role::Data &&
        statement.role != Role::Unwind && statement.role != Role::Assignment)
      return;
    if (statement.role == Role::Data && isAmong(tokens[0].text, ".ascii .string*")) return;
    for (size_t i = statement.role == Role::Assignment ? 2 : 1; i < tokens.size(); ++i) {
      Token& token = tokens[i];
      if (!isDigit(token.text[0])) {
        token.label = noteUse(token.text, statement.role);
      } else if (dialect_.isa == &alpha::kIsa && i > 3 && tokens[i - 1] == "!" &&
                 tokens[i - 3] == "!") {
        LabelId& pair = relocations_[token.text];  // `!literal!7`
        token.label = pair = pair ? pair : symbols_.isUsed.add(true);
      } else {
        token.label = numeric_.find(token.text);
      }
      if (token.label) symbols_.isUsed[token.label] = true;
    }
  }

  bool hasDangling() const { return numeric_.hasDangling(); }

 private:
  LabelId noteUse(std::string_view name, Role role) {
    // On Alpha `$f..ng` is the entry to `f` for callers in the same file.
    if (name.starts_with('$') && name.ends_with("..ng"))
      noteUse(name.substr(1, name.size() - 5), role);
    const auto found = symbols_.byName.find(name);
    if (found == symbols_.byName.end()) return {};
    found->second.isReferenced = true;
    found->second.isNamedInCode |= role == Role::Instruction;
    return found->second.label;
  }

  LabelId labelNamed(std::string_view name) const {
    const auto found = symbols_.byName.find(name);
    return found == symbols_.byName.end() ? LabelId() : found->second.label;
  }

  Symbols& symbols_;
  const Dialect dialect_;
  NumericLabels numeric_;
  std::unordered_map<std::string_view, LabelId> relocations_;
};

}  // namespace

Symbols findSymbols(Statements& statements, Dialect dialect) {
  Symbols symbols;
  collect(statements, symbols);
  chooseLocals(statements, dialect, symbols);
  Marker marker(symbols, dialect);
  for (const Statement& statement : statements.all) marker.mark(statement);
  symbols.isContextDependent |= marker.hasDangling();
  return symbols;
}

}  // namespace dagcc::diff
