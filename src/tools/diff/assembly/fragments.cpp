#include "tools/diff/assembly/fragments.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "tools/diff/isa/isa.h"

namespace dagcc::diff {
namespace {

// In any other section the order of symbols may matter, as it does in `.init_array`.
constexpr std::string_view kUnorderedSections =
    ".text .text.* .data .data.* .rodata .rodata.* .bss .bss.* .sdata* .srodata* .sbss* .tdata* "
    ".tbss* .gcc_except_table* __TEXT,__text __TEXT,__const __TEXT,__cstring __TEXT,__literal* "
    "__DATA,__data __DATA,__const";

// Of the modes in one family, one is in force at a time.
std::string_view familyOf(const Statement& mode) {
  if (mode.tokens[0].text.ends_with("syntax")) return "syntax";
  if (mode.tokens[0] != ".set") return "instruction set";
  const std::string_view word = mode.tokens.back().text;
  return word.substr(word.starts_with("no") ? 2 : 0);
}

// Of the settings in one family, too.
std::string_view familyOf(const Line& setting) {
  if (setting.tokens.empty()) return setting.text;
  const std::string_view directive = setting.tokens[0].text;
  if (isAmong(directive, ".arch .cpu .fpu")) return directive;
  return setting.text.substr(0, directive.ends_with("attribute") ? setting.text.find(',') : -1);
}

class Splitter {
 public:
  Splitter(Assembly& assembly, Listing& listing, Names& keys)
      : assembly_(assembly), listing_(listing), keys_(keys) {
    for (const Section& section : assembly.statements.sections) {
      cursors_.push_back({.name = keys[keys.intern(section.name)],
                          .isCode = section.name.starts_with(".text") || section.hasFlag('x') ||
                                    section.hasAttribute("pure_instructions"),
                          .isOrdered = !isAmong(section.name, kUnorderedSections)});
    }
    fragments_.push_back({.part = {kSettings, PartKind::Settings}});
    listing.isMergeable.assign(assembly.symbols.isUsed.size());
  }

  std::vector<Fragment> run() {
    for (const Statement& statement : assembly_.statements.all) take(statement);
    for (uint32_t section = 0; section < cursors_.size(); ++section) {
      const std::vector<Line>& waiting = cursors_[section].waiting;
      if (std::ranges::count(waiting, Role::Mode, &Line::role) == std::ssize(waiting)) continue;
      if (cursors_[section].fragment == kNoFragment)
        start(Fragment::Section, section, waiting[0].number);
      flush(cursors_[section]);
    }
    for (const auto& [family, mode] : usualModes_) addSetting(mode);
    std::vector<Line>& settings = fragments_[0].part.lines;
    std::ranges::stable_sort(settings, {}, &Line::number);
    return std::move(fragments_);
  }

 private:
  static constexpr size_t kNoFragment = 0;

  // The current state of one section.
  struct Cursor {
    std::string_view name;
    bool isCode = false;
    bool isOrdered = false;
    bool wasJustEntered = true;
    bool wantsNewFragment = false;
    size_t fragment = kNoFragment;
    size_t endedFragment = kNoFragment;
    const Symbol* symbol = nullptr;  // The symbol whose body is the current fragment.
    std::vector<Line> waiting;       // Labels and alignments, which belong to the next statement.
  };

  Line synthesize(std::string_view text, uint32_t number, Role role) {
    return synthesizeLine(text, number, role, keys_);
  }

  Line sectionLine(uint32_t index, uint32_t number) {
    const Section& section = assembly_.statements.sections[index];
    return synthesize(fmt::format(".section {}{}", section.name, section.flags), number,
                      Role::Section);
  }

  Symbol& symbolOf(const Statement& statement) {
    return assembly_.symbols.byName.at(statement.subject().text);
  }

  void take(const Statement& statement) {
    Cursor& cursor = cursors_[statement.section];
    switch (statement.role) {
      case Role::Section:
        cursor.wasJustEntered = true;
        // A section such as `.note.GNU-stack` has an effect even when it is empty.
        if (assembly_.statements.sections[statement.section].name.starts_with(".note"))
          addSetting(sectionLine(statement.section, statement.line));
        return;
      case Role::Label:
        return statement.tokens[0].label ? takeLocalLabel(statement) : takeSymbol(statement);
      case Role::Attribute: return takeAttribute(statement);
      case Role::End: return takeEnd(statement);
      case Role::Alignment: return cursor.waiting.push_back(lineOf(statement, keys_));
      case Role::Unwind: return takeUnwind(statement);
      case Role::Mode: return takeMode(statement);
      case Role::Setting: return addSetting(lineOf(statement, keys_));
      case Role::Assignment:
      case Role::Common: return takeDefinition(statement);
      default: return takeContent(statement);
    }
  }

  void addSetting(const Line& line) {
    if (std::exchange(settings_[familyOf(line)], line.key) != line.key)
      fragments_[0].part.lines.push_back(line);
  }

  Fragment& start(Fragment::Owner owner, uint32_t section, uint32_t number) {
    Cursor& cursor = cursors_[section];
    cursor.fragment = fragments_.size();
    cursor.symbol = nullptr;
    cursor.wantsNewFragment = false;
    Fragment& fragment = fragments_.emplace_back(Fragment{owner, cursor.name});
    fragment.part.lines.push_back(sectionLine(section, number));
    for (const auto& [family, mode] : modes_) {
      const auto usual = usualModes_.find(family);
      if (cursor.isCode && (usual == usualModes_.end() || usual->second.key != mode.key))
        fragment.part.lines.push_back(mode);
    }
    return fragment;
  }

  void flush(Cursor& cursor) {
    std::vector<Line>& lines = fragments_[cursor.fragment].part.lines;
    lines.insert(lines.end(), cursor.waiting.begin(), cursor.waiting.end());
    cursor.waiting.clear();
  }

  void takeContent(const Statement& statement) {
    Cursor& cursor = cursors_[statement.section];
    if (cursor.fragment == kNoFragment || cursor.wantsNewFragment) {
      const bool hasLabel = std::ranges::count(cursor.waiting, Role::Label, &Line::role) != 0;
      start(hasLabel && !cursor.isOrdered ? Fragment::Users : Fragment::Section, statement.section,
            statement.line);
    }
    flush(cursor);
    cursor.wasJustEntered = false;
    Part& part = fragments_[cursor.fragment].part;
    part.lines.push_back(lineOf(statement, keys_));
    if (part.instructions == 0 && !isInBody(cursor, statement))
      cursor.isOrdered |= cursor.isCode && mayChangeLaterCode(statement);
    if (statement.role != Role::Instruction) return;
    part.kind = PartKind::Function;
    ++part.instructions;
    hasSeenCode_ = true;
  }

  // As `.option pic` does between two functions.
  bool mayChangeLaterCode(const Statement& statement) const {
    const std::string_view directive = statement.tokens[0].text;
    return statement.role == Role::Data && hasSeenCode_ && !isInUnwindRegion_ &&
           !isAmong(directive, kDataDirectives) && !isAmong(directive, ".nop .reloc .ltorg");
  }

  bool isInBody(const Cursor& cursor, const Statement& statement) const {
    return cursor.symbol != nullptr && cursor.symbol->end > &statement;
  }

  // In data, a local label starts a new constant. An unused label is dropped, and starts one only
  // right after a section directive, an alignment or another label.
  void takeLocalLabel(const Statement& label) {
    Cursor& cursor = cursors_[label.section];
    const LabelId id = label.tokens[0].label;
    const auto symbol = assembly_.symbols.byName.find(label.tokens[0].text);
    const bool hasAttributes =
        symbol != assembly_.symbols.byName.end() && !symbol->second.attributes.empty();
    const bool isUsed = assembly_.symbols.isUsed[id] || hasAttributes;
    const bool isInCode = cursor.isCode || fragments_[cursor.fragment].part.instructions != 0;
    if (!isInCode && !isInBody(cursor, label) &&
        (isUsed || cursor.wasJustEntered || !cursor.waiting.empty()))
      cursor.wantsNewFragment = true;
    if (hasAttributes) addAttributes(symbol->second, cursor.waiting);
    if (isUsed) cursor.waiting.push_back(lineOf(label, keys_));
    const Section& section = assembly_.statements.sections[label.section];
    listing_.isMergeable[id] = section.hasFlag('M') || section.hasAttribute("_literals");
  }

  void addAttributes(const Symbol& symbol, std::vector<Line>& lines) {
    const size_t first = lines.size();
    for (const Statement* attribute : symbol.attributes) lines.push_back(lineOf(*attribute, keys_));
    // `.weak`, `.local` and `.globl` sort together, since their relative order can decide the
    // binding.
    const auto kind = [](const Line& line) {
      return isAmong(line.tokens[0].text, ".weak .local") ? ".globl" : line.tokens[0].text;
    };
    std::ranges::stable_sort(lines.begin() + first, lines.end(), {}, kind);
  }

  // Code or data with no explicit end may be meant to fall through into the next symbol.
  void noteSuccessor(const Cursor& cursor, const Statement& next) {
    if (cursor.fragment == kNoFragment) return;
    Part& part = fragments_[cursor.fragment].part;
    const Line& last = part.lines.back();
    const bool isSized = (cursor.symbol != nullptr && cursor.symbol->hasSize) ||
                         last.role == Role::Unwind || assembly_.dialect.isMachO;
    if (last.role != Role::Label &&
        (isSized || (cursor.symbol == nullptr && part.instructions == 0)))
      return;
    const Isa* isa = assembly_.dialect.isa;
    if (last.role == Role::Instruction && isa != nullptr &&
        !isa->effectOf(last.tokens).fallsThrough())
      return;
    part.fallsThrough = true;
    part.lines.push_back(synthesize(fmt::format("(falls through into {})", next.subject().text),
                                    next.line, Role::Data));
  }

  void takeSymbol(const Statement& label) {
    Cursor& cursor = cursors_[label.section];
    const Symbol& symbol = symbolOf(label);
    if (isInBody(cursor, label)) {  // A second entry to a function.
      addAttributes(symbol, cursor.waiting);
      return takeContent(label);
    }
    noteSuccessor(cursor, label);
    if (cursor.isOrdered) {
      Fragment& place = fragments_.emplace_back(Fragment{Fragment::Section, cursor.name});
      place.part.lines.push_back(synthesize(fmt::format("(position of {})", label.tokens[0].text),
                                            label.line, Role::Data));
    }
    Part& part = start(Fragment::Itself, label.section, label.line).part;
    part.name = label.tokens[0].text;
    cursor.symbol = &symbol;
    addAttributes(symbol, part.lines);
    takeContent(label);
  }

  // The attributes of a symbol that is defined here are added at its definition. For any other,
  // `.globl` matters only if nothing else makes the linker look for it.
  void takeAttribute(const Statement& attribute) {
    const Symbol& symbol = symbolOf(attribute);
    if (symbol.definition == nullptr && (attribute.tokens[0] != ".globl" || !symbol.isReferenced))
      addSetting(lineOf(attribute, keys_));
  }

  // A function's unwind directives may start before its label, and end after its `.size`.
  void takeUnwind(const Statement& statement) {
    Cursor& cursor = cursors_[statement.section];
    const std::string_view directive = statement.tokens[0].text;
    const Line line = lineOf(statement, keys_);
    if (isAmong(directive, ".fnstart .fnend")) isInUnwindRegion_ = directive == ".fnstart";
    if (!isAmong(directive, ".cfi_endproc .fnend .cantunwind"))
      return cursor.waiting.push_back(line);
    if (cursor.fragment != kNoFragment || cursor.endedFragment == kNoFragment)
      return takeContent(statement);
    appendToLast(cursor, line);
  }

  // How the size is spelled does not matter, but that there is one does.
  void takeEnd(const Statement& end) {
    const Symbol& symbol = symbolOf(end);
    if (symbol.definition == nullptr || symbol.end != &end) return;
    Cursor& cursor = cursors_[symbol.definition->section];
    Line line = synthesize(fmt::format("(end of {})", symbol.label ? "" : end.subject().text),
                           end.line, Role::End);
    line.text = end.text;
    if (cursor.symbol != &symbol) return appendToLast(cursor, line);
    flush(cursor);
    appendToLast(cursor, line);
    cursor.endedFragment = std::exchange(cursor.fragment, kNoFragment);
    cursor.symbol = nullptr;
  }

  void appendToLast(const Cursor& cursor, const Line& line) {
    const size_t last = cursor.fragment != kNoFragment ? cursor.fragment : cursor.endedFragment;
    fragments_[last].part.lines.push_back(line);
  }

  // The modes at the first instruction become settings of the file. A fragment lists only those
  // that differ.
  void takeMode(const Statement& mode) {
    const bool isClangs = mode.tokens[0] == ".code" && mode.tokens.size() == 2;
    const Line line =
        isClangs ? synthesize(mode.tokens[1] == "16" ? ".thumb" : ".arm", mode.line, Role::Mode)
                 : lineOf(mode, keys_);
    Line& inForce = modes_[familyOf(mode)];
    const bool changes = std::exchange(inForce, line).key != line.key;
    if (!hasSeenCode_) usualModes_ = modes_;
    if (!hasSeenCode_ || !changes) return;
    for (Cursor& cursor : cursors_) {
      if (cursor.fragment != kNoFragment && cursor.isCode) cursor.waiting.push_back(line);
    }
  }

  void takeDefinition(const Statement& statement) {
    const Token& name = statement.subject();
    Cursor& cursor = cursors_[statement.section];
    if (std::ranges::count(statement.tokens, ".", &Token::text) != 0) {
      // GCC's section anchor: code reaches all that follows it by offsets, so the order matters.
      if (name.label && !cursor.isCode) cursor.isOrdered = cursor.wantsNewFragment = true;
      if (!name.label) addAttributes(symbolOf(statement), cursor.waiting);
      return takeContent(statement);
    }
    if (name.label && !assembly_.symbols.isUsed[name.label] && statement.role != Role::Common)
      return;
    Fragment& fragment = fragments_.emplace_back(
        Fragment{name.label ? Fragment::Users : Fragment::Itself, cursor.name});
    fragment.part.name = name.text;
    addAttributes(symbolOf(statement), fragment.part.lines);
    fragment.part.lines.push_back(lineOf(statement, keys_));
  }

  Assembly& assembly_;
  Listing& listing_;
  Names& keys_;
  std::vector<Fragment> fragments_;
  std::vector<Cursor> cursors_;
  std::map<std::string_view, Line> modes_, usualModes_;
  std::unordered_map<std::string_view, Name> settings_;
  bool hasSeenCode_ = false;
  bool isInUnwindRegion_ = false;  // ARM's, which holds a function's exception table too.
};

}  // namespace

Line lineOf(const Statement& statement, Names& keys) {
  return {.text = statement.text,
          .tokens = statement.tokens,
          .key = keyOf(statement.tokens, statement.role, keys),
          .number = statement.line,
          .role = statement.role,
          .defines = statement.defines() ? statement.subject().label : LabelId(),
          .isInlineAssembly = statement.isInlineAssembly};
}

std::vector<Fragment> splitIntoFragments(Assembly& assembly, Listing& listing, Names& keys) {
  return Splitter(assembly, listing, keys).run();
}

}  // namespace dagcc::diff
