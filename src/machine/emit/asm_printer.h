// Prints machine IR through the text in the target's instruction table: as GNU assembly once it is
// finished, and in the same notation, with virtual registers, at any step before.
//
// A function's labels carry its name and are numbered from 0, so no function's text depends on
// another's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "machine/emit/sections.h"
#include "machine/ir/function.h"
#include "support/bits.h"
#include "support/path_map.h"
#include "support/source.h"

namespace dagcc::machine {

// Where an instruction's text begins and ends.
struct PrintedInstr {
  size_t begin = 0, end = 0;
  SourceLoc loc;
};

namespace dwarf {
class DwarfWriter;
}

class AsmPrinter {
 public:
  // With `lineInfo`, instructions get `.loc` directives.
  AsmPrinter(const Machine& machine, const ir::Module& module, const SourceFiles* lineInfo);

  // Also writes the module's debug information.
  void describeModule(bool isOptimized);

  void printFunction(const Function& function);
  void dumpFunction(const Function& function);
  // Prints the variables, and gives the whole listing.
  std::string finish();

  // For the target's syntax functions.
  const Function& function() const { return *function_; }
  const Instr& instr() const { return *instr_; }
  void printSymbol(ir::GlobalId id, int64_t offset = 0);
  void printOperand(const Operand& operand);
  void printLabel(uint32_t number, std::string_view kind);
  // What printSymbol, printOperand and printLabel would print.
  std::string symbolText(ir::GlobalId id) {
    return capture([&] { printSymbol(id); });
  }
  std::string operandText(const Operand& operand) {
    return capture([&] { printOperand(operand); });
  }
  std::string labelText(uint32_t number, std::string_view kind) {
    return capture([&] { printLabel(number, kind); });
  }
  // As in `.loc`.
  size_t fileNumber(std::string_view path);

  std::string out;
  std::span<const PathMap> pathMaps;             // For the names of source files.
  std::vector<PrintedInstr>* printed = nullptr;  // If set, gets an entry for each instruction.
  // For a target whose relocations come in numbered pairs: how many this function has printed, and
  // a number that is this function's alone, derived from its name.
  unsigned pairCount = 0;
  uint32_t functionKey = 0;
  unsigned callSiteCount = 0;  // The calls with a landing pad that this function has printed.

 private:
  // What `print` would add to the listing.
  template <class Print>
  std::string capture(Print print) {
    const size_t start = out.size();
    print();
    std::string text = out.substr(start);
    out.resize(start);
    return text;
  }

  void printName(std::string_view prefix, std::string_view name);
  void printLinkage(ir::GlobalId id);
  void printVisibility(ir::GlobalId id);
  void printSection(const Section& section, ir::GlobalId owner);
  void printInstr(const Instr& instr);
  void printFacts(const Instr& instr);
  void printPlaceholder(std::string_view placeholder);
  void printRegister(Reg reg);
  void printLine(SourceLoc loc, bool endsPrologue);
  void printBlocks();
  void numberBlocks();
  void chooseFunctionKey();
  void printFunctionData();

  // In symbols.cpp: labels whose address is taken, aliases, and what is only declared.
  using LabelPlaces = IdVector<BlockId, SmallVector<ir::GlobalId, 1>>;
  LabelPlaces placeLabels(const Function& function);
  void printLabelsAt(std::span<const ir::GlobalId> labels);
  void printOtherSymbols();

  // In data_printer.cpp.
  void printVariables();
  void printVariable(ir::GlobalId id, uint64_t align);
  void printInitializer(const ir::Initializer& value, ir::TypeId type);
  void printBytes(std::string_view bytes);
  void printWords(std::string_view bytes);
  void flushZeros();

  const Machine& machine_;
  const ir::Module& module_;
  const SourceFiles* lineInfo_;
  std::string_view frameSection_;  // Empty if frames are not described.
  std::shared_ptr<dwarf::DwarfWriter> dwarf_;
  std::map<std::string_view, std::string> namedSections_;
  // The labels that are not yet printed, by function. Found when first needed.
  std::optional<std::map<ir::GlobalId, std::vector<ir::GlobalId>>> labels_;
  unsigned asmCount_ = 0;  // In this function so far.
  const Function* function_ = nullptr;
  const Instr* instr_ = nullptr;
  bool showsFacts_ = false;  // In a dump.
  IdVector<BlockId, uint32_t> blockNumbers_;
  HashIndex<Id<struct KeyTag>> keysTaken_;
  std::vector<std::string_view> sourcePaths_;
  SourcePosition lastPosition_;
  uint64_t pendingZeros_ = 0;
};

// Whether a symbol's name may have this character without being quoted.
bool isPlainInSymbol(char c);
// `text` between double quotes, escaped for the assembler.
void appendQuoted(std::string& out, std::string_view text);

}  // namespace dagcc::machine
