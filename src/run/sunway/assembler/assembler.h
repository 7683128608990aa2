// A one-pass assembler for GNU syntax. Any value that depends on an address becomes a fixup (a
// relocation), which the linker resolves. assembler.cpp parses statements and expressions;
// directives.cpp and instructions.cpp parse the rest.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "run/sunway/assembler/object.h"
#include "run/sunway/assembler/scanner.h"
#include "run/sunway/isa/opcodes.h"
#include "support/diagnostics.h"

namespace dagcc::sim {

Objects assemble(std::span<const SourceFile* const> listings, Diagnostics& diagnostics);

using OpcodeIndex = std::unordered_map<std::string_view, const Opcode*>;

// The state of assembling one listing.
class Assembler {
 public:
  Assembler(const SourceFile& listing, const OpcodeIndex& opcodes, Objects& objects,
            Diagnostics& diagnostics);
  void run();

 private:
  void statement();
  SymbolId symbolNamed(std::string_view name, SourceLoc loc);
  SymbolId nextSymbol();
  SymbolId here();
  SymbolId numericLabel(std::string_view reference, SourceLoc loc);
  void defineNumericLabel(std::string_view digits, SourceLoc loc);
  Symbol& define(SymbolId id, Definition definition, SourceLoc loc);
  void defineLabel(SymbolId id, SourceLoc loc);
  void defineAlias(SymbolId id, SourceLoc loc);
  Expression expression();
  Expression term();
  int64_t constant(int64_t lowest, int64_t highest, std::string_view what);
  uint32_t addName(std::string_view name);
  Section& section() { return objects_.sections[section_]; }

  // Directives.
  struct Directive;
  void directive(std::string_view name, SourceLoc loc);
  void enterSection(std::string_view name, std::string_view flags = {});
  void namedSection();
  void pushSection();
  void popSection();
  void previousSection();
  void alignTo(uint64_t alignment);
  void align(bool isExponent);
  void reserve(uint64_t count, SourceLoc loc);
  void emitBytes(std::string_view bytes, SourceLoc loc);
  void integers(unsigned size, bool selfAligning, FixupKind kind = FixupKind::Data);
  void strings(bool terminated);
  void fill();
  void bind(Binding binding);
  void common(bool isLocal);
  void set();
  void beginFunction();
  void endFunction();
  void prologue();
  void sourceFile();
  void sourceLine();
  void callFrameDirective(std::string_view name);  // In call_frames.cpp.

  // Instructions.
  struct Parsed;
  void instruction(std::string_view mnemonic, SourceLoc loc);
  const Opcode& findOpcode(std::string_view mnemonic, SourceLoc loc, Instruction& in) const;
  void operand(char letter, Parsed& parsed);
  Operand anyRegister(bool isFloat);
  Operand registerOrLiteral(bool isFloat, int64_t highest);
  void memoryOperand(Parsed& parsed);
  void jumpOperand(Parsed& parsed);
  std::optional<FixupKind> relocation(Parsed& parsed);
  void finishRelocations();
  void emit(const Instruction& in);

  // A label such as `1:` may be defined many times. `1b` is the last, and `1f` the next.
  struct NumericLabel {
    SymbolId last, next;
  };
  // The instructions whose relocations share one sequence number.
  struct RelocationSequence {
    SourceLoc literal, use, high, low;
    SymbolId highLabel;
    size_t lowFixup = 0;
  };

  Scanner scanner_;
  const OpcodeIndex& opcodes_;
  Objects& objects_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string_view, SymbolId> symbols_;
  std::unordered_map<std::string_view, SectionId> sections_;
  std::map<uint64_t, RelocationSequence> sequences_;
  std::unordered_map<int64_t, uint32_t> sourceFiles_;
  SectionId section_;
  SectionId previousSection_;
  std::vector<SectionId> sectionStack_;
  std::map<std::string_view, NumericLabel> numericLabels_;
  SymbolId lastLabel_;
  SymbolId function_;  // Between `.ent` and `.end`.
  uint32_t listingName_;
  DebugLocation location_;  // Its line is 0 unless a `.loc` is in force.
  FrameRule frame_;
  std::vector<FrameRule> rememberedFrames_;
};

}  // namespace dagcc::sim
