#include "machine/debug/dwarf_writer.h"

#include "machine/emit/asm_printer.h"
#include "support/text.h"

namespace dagcc::machine::dwarf {

DwarfWriter::DwarfWriter(AsmPrinter& printer, const Machine& machine, const ir::Module& module,
                         bool isOptimized)
    : printer_(printer),
      machine_(machine),
      module_(module),
      info_(*module.debug),
      isOptimized_(isOptimized),
      isVersion5_(info_.dwarfVersion == 5),
      isUsed_(info_.types.size()),
      isChanged_(info_.types.size()) {
  for (const ir::GlobalId id : module.globals()) {
    if (module[id].debugVariable && module[id].initializer) globals_[module[id].debugVariable] = id;
  }
  if (!info_.changedLayouts.empty()) findChangedTypes();
}

// No C name starts with a digit, and a function's labels have a dot.
std::string DwarfWriter::label(std::string_view kind, size_t number) const {
  return fmt::format("{}{}{}", machine_.syntax.privatePrefix, number, kind);
}

std::string DwarfWriter::positionLabel(uint32_t position) const {
  return printer_.labelText(position, "d");
}

std::string DwarfWriter::address(std::string_view expression) const {
  return fmt::format("\t.{}byte {}\n", module_.target.wordBytes, expression);
}

std::pair<size_t, std::string> DwarfWriter::encode(const Expression& expression) const {
  if (!expression.symbol) return {expression.bytes.size(), bytesDirective(expression.bytes)};
  const unsigned word = module_.target.wordBytes;
  const bool isThreadLocal = module_[expression.symbol].isThreadLocal();
  const std::string symbol = printer_.symbolText(expression.symbol);
  const std::string operand =
      isThreadLocal ? fmt::format(fmt::runtime(machine_.syntax.threadLocalOffset), symbol)
                    : address(symbol);
  const int push = !isThreadLocal ? kOpAddr : word == 4 ? kOpConst4u : kOpConst8u;
  return {1 + word + expression.bytes.size(),
          fmt::format("\t.byte {}\n{}{}", push, operand, bytesDirective(expression.bytes))};
}

void DwarfWriter::addExpression(Attribute attribute, const Expression& expression) {
  const auto [size, text] = encode(expression);
  entries_.add(attribute, Form::Exprloc, fmt::format("\t.uleb128 {}\n{}", size, text));
}

void DwarfWriter::addReference(Attribute attribute, std::string_view target) {
  entries_.add(attribute, Form::Ref4, fmt::format("\t.4byte {}-{}\n", target, label("info")));
}

void DwarfWriter::addPosition(SourceLoc loc, Attribute file, Attribute line) {
  const SourcePosition at = info_.files.position(loc);
  if (at.line == 0) return;
  entries_.addNumber(file, printer_.fileNumber(at.path));
  entries_.addNumber(line, at.line);
}

std::string DwarfWriter::header() const {
  if (!isVersion5_) return {};
  std::string text = "\t.file 0 ";
  appendQuoted(text, remapPath(info_.directory, printer_.pathMaps));
  text += ' ';
  appendQuoted(text, remapPath(module_.sourceName, printer_.pathMaps));
  return text + '\n';
}

std::string DwarfWriter::section(std::string_view name, std::string_view contents) const {
  return fmt::format("\n\t.section .debug_{},\"\",{}progbits\n{}:\n{}", name,
                     machine_.syntax.typeMarker, label(name), contents);
}

// The header has the length, the version, the size of an address, and two counts that are unused.
std::string DwarfWriter::listSection(std::string_view name, std::string_view nameInVersion4,
                                     std::string_view lists) const {
  if (lists.empty()) return {};
  if (!isVersion5_) return section(nameInVersion4, lists);
  return section(name,
                 fmt::format("\t.4byte {0}-{1}-4\n\t.2byte 5\n\t.byte {2},0\n\t.4byte 0\n{3}{0}:\n",
                             label(name, 1), label(name), module_.target.wordBytes, lists));
}

// Each function may be in a section of its own, so the unit's code is a list of ranges.
void DwarfWriter::writeUnit() {
  entries_.begin(Tag::CompileUnit);
  entries_.addString(Attribute::Producer, info_.producer);
  entries_.addNumber(Attribute::Language, kLanguageC11);
  entries_.addString(Attribute::Name, remapPath(module_.sourceName, printer_.pathMaps));
  entries_.addString(Attribute::CompDir, remapPath(info_.directory, printer_.pathMaps));
  entries_.add(Attribute::StmtList, Form::SecOffset, fmt::format("\t.4byte {}\n", label("line")));
  if (!functionRanges_.empty()) {
    entries_.add(Attribute::LowPc, Form::Addr, address("0"));
    entries_.add(Attribute::Ranges, Form::SecOffset, fmt::format("\t.4byte {}\n", label("code")));
    append(rangeLists_, "{}:\n{}{}", label("code"), functionRanges_,
           isVersion5_ ? "\t.byte 0\n" : address("0,0"));
  }
  entries_.end(true);
}

std::string DwarfWriter::finish() {
  for (const VariableId id : info_.fileScope) writeStatic(id);
  writeAbstractFunctions();
  // NOLINTNEXTLINE(modernize-loop-convert): a type adds those that it is made of.
  for (size_t i = 0; i < usedTypes_.size(); ++i) writeType(usedTypes_[i]);
  entries_.endChildren();
  const std::string children = std::exchange(entries_.text, {});
  writeUnit();

  const unsigned word = module_.target.wordBytes;
  std::string unit = fmt::format("\t.4byte {}-{}-4\n\t.2byte {}\n", label("info", 1), label("info"),
                                 info_.dwarfVersion);
  if (isVersion5_) append(unit, "\t.byte {},{}\n", kCompileUnit, word);
  append(unit, "\t.4byte {}\n", label("abbrev"));
  if (!isVersion5_) append(unit, "\t.byte {}\n", word);
  append(unit, "{}{}{}:\n", entries_.text, children, label("info", 1));
  return section("info", unit) + section("abbrev", entries_.abbreviations()) +
         listSection("rnglists", "ranges", rangeLists_) +
         listSection("loclists", "loc", locationLists_) + section("line", "");
}

}  // namespace dagcc::machine::dwarf
