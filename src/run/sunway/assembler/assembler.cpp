#include "run/sunway/assembler/assembler.h"

#include "support/text.h"

namespace dagcc::sim {

namespace {

// Nothing else in a debug section can affect the run.
constexpr std::string_view kSectionDirectives =
    ".section .text .data .bss .pushsection .popsection .previous";
constexpr unsigned kMostErrors = 50;

int64_t negate(int64_t value) { return static_cast<int64_t>(-static_cast<uint64_t>(value)); }

}  // namespace

Objects assemble(std::span<const SourceFile* const> listings, Diagnostics& diagnostics) {
  OpcodeIndex opcodes;
  for (const std::span<const Opcode> table : {integerOpcodes(), floatOpcodes(), vectorOpcodes()}) {
    for (const Opcode& opcode : table) opcodes[opcode.mnemonic] = &opcode;
  }
  Objects objects;
  for (const SourceFile* listing : listings) {
    Assembler(*listing, opcodes, objects, diagnostics).run();
  }
  return objects;
}

Assembler::Assembler(const SourceFile& listing, const OpcodeIndex& opcodes, Objects& objects,
                     Diagnostics& diagnostics)
    : scanner_(listing),
      opcodes_(opcodes),
      objects_(objects),
      diagnostics_(diagnostics),
      listingName_(addName(listing.path)) {
  enterSection(".text");
}

void Assembler::run() {
  while (!scanner_.atEndOfFile()) {
    try {
      statement();
      scanner_.endStatement();
    } catch (const SyntaxError& error) {
      diagnostics_.error(error.loc, "{}", error.message);
      if (diagnostics_.errorCount() >= kMostErrors) diagnostics_.fatal({}, "too many errors");
      scanner_.skipStatement();
      scanner_.endStatement();
    }
  }
  finishRelocations();
}

void Assembler::statement() {
  while (!scanner_.atEndOfStatement()) {
    const SourceLoc loc = scanner_.loc();
    if (const std::string_view label = scanner_.digitsThen(":"); !label.empty()) {
      defineNumericLabel(label.substr(0, label.size() - 1), loc);
      continue;
    }
    const std::string_view name = scanner_.name("a label, a directive or an instruction");
    if (scanner_.accept(':')) {
      defineLabel(symbolNamed(name, loc), loc);
      continue;
    }
    if (section().name.starts_with(".debug_") && !listsWord(kSectionDirectives, name)) {
      scanner_.skipStatement();
    } else if (scanner_.accept('=')) {
      defineAlias(symbolNamed(name, loc), loc);
    } else if (name[0] == '.') {
      directive(name, loc);
    } else {
      instruction(name, loc);
    }
    return;
  }
}

SymbolId Assembler::symbolNamed(std::string_view name, SourceLoc loc) {
  SymbolId& id = symbols_[name];
  if (!id) id = objects_.symbols.add({.name = name, .loc = loc});
  return id;
}

SymbolId Assembler::nextSymbol() {
  const SourceLoc loc = scanner_.loc();
  return symbolNamed(scanner_.name("a symbol"), loc);
}

SymbolId Assembler::here() {
  return objects_.symbols.add({.name = ".",
                               .definition = Definition::Label,
                               .section = section_,
                               .offset = section().size});
}

SymbolId Assembler::numericLabel(std::string_view reference, SourceLoc loc) {
  NumericLabel& label = numericLabels_[reference.substr(0, reference.size() - 1)];
  if (reference.ends_with('b') && !label.last)
    reject(loc, "'{}' refers to no earlier label", reference);
  if (reference.ends_with('b')) return label.last;
  if (!label.next) label.next = objects_.symbols.add({.name = reference, .loc = loc});
  return label.next;
}

void Assembler::defineNumericLabel(std::string_view digits, SourceLoc loc) {
  NumericLabel& label = numericLabels_[digits];
  label.last = label.next ? std::exchange(label.next, {}) : objects_.symbols.add({.name = digits});
  Symbol& symbol = define(label.last, Definition::Label, loc);
  symbol.section = section_;
  symbol.offset = section().size;
}

Symbol& Assembler::define(SymbolId id, Definition definition, SourceLoc loc) {
  Symbol& symbol = objects_.symbols[id];
  const bool isCommonAgain = definition == Definition::Common && symbol.definition == definition;
  if (symbol.definition != Definition::None && !isCommonAgain) {
    diagnostics_.error(loc, "'{}' is defined twice", symbol.name)
        .note(symbol.loc, "the first definition is here");
  }
  symbol.definition = definition;
  symbol.loc = loc;
  return symbol;
}

void Assembler::defineLabel(SymbolId id, SourceLoc loc) {
  Symbol& symbol = define(id, Definition::Label, loc);
  symbol.section = section_;
  symbol.offset = section().size;
  lastLabel_ = id;
  // A label names the function in messages if the listing has no `.ent`.
  const bool isInternal = symbol.name.starts_with('$') || symbol.name.starts_with(".L");
  if (!function_ && !isInternal && section().kind == SectionKind::Code) {
    location_.function = addName(symbol.name);
  }
}

void Assembler::defineAlias(SymbolId id, SourceLoc loc) {
  const Expression value = expression();
  define(id, Definition::Alias, loc).alias = value;
}

Expression Assembler::expression() {
  Expression sum = term();
  while (scanner_.peek() == '+' || scanner_.peek() == '-') {
    const SourceLoc loc = scanner_.loc();
    const Expression next = term();
    if ((sum.plus && next.plus) || (sum.minus && next.minus)) {
      reject(loc, "an expression can add one symbol and subtract one");
    }
    if (next.plus) sum.plus = next.plus;
    if (next.minus) sum.minus = next.minus;
    sum.addend = static_cast<int64_t>(static_cast<uint64_t>(sum.addend) + next.addend);
  }
  return sum;
}

// A number or a symbol, with any signs before it.
Expression Assembler::term() {
  bool isNegative = false;
  while (scanner_.peek() == '+' || scanner_.peek() == '-') {
    if (!scanner_.accept('+')) isNegative ^= scanner_.accept('-');
  }
  Expression value;
  const SourceLoc loc = scanner_.loc();
  if (const std::string_view reference = scanner_.digitsThen("bf"); !reference.empty()) {
    value.plus = numericLabel(reference, loc);
  } else if (scanner_.atNumber()) {
    value.addend = static_cast<int64_t>(scanner_.number());
  } else {
    const std::string_view name = scanner_.name("a number or a symbol");
    const SymbolId id = name == "." ? here() : symbolNamed(name, loc);
    const Symbol& symbol = objects_.symbols[id];
    const bool isNumber = symbol.definition == Definition::Alias && symbol.alias.isConstant();
    value = isNumber ? symbol.alias : Expression{.plus = id};
  }
  return isNegative ? Expression{value.minus, value.plus, negate(value.addend)} : value;
}

int64_t Assembler::constant(int64_t lowest, int64_t highest, std::string_view what) {
  const SourceLoc loc = scanner_.loc();
  const Expression value = expression();
  if (!value.isConstant()) reject(loc, "the {} must be a number", what);
  if (value.addend < lowest || value.addend > highest) {
    reject(loc, "{} {} is outside {}..{}", what, value.addend, lowest, highest);
  }
  return value.addend;
}

uint32_t Assembler::addName(std::string_view name) {
  objects_.names.emplace_back(name);
  return objects_.names.size() - 1;
}

}  // namespace dagcc::sim
