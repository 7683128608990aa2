// Writes a module's debug information as DWARF 5, or 4: one compilation unit with its functions,
// their scopes and variables, and the types that those need. The assembler makes the line table,
// from
// `.loc` directives.
#pragma once

#include <set>

#include "machine/debug/entry_writer.h"
#include "machine/debug/locations.h"

namespace dagcc::machine {
class AsmPrinter;
}

namespace dagcc::machine::dwarf {

class DwarfWriter {
 public:
  DwarfWriter(AsmPrinter& printer, const Machine& machine, const ir::Module& module,
              bool isOptimized);

  // Returns, for each instruction and for the end, whether it needs the label of its position.
  std::vector<bool> describe(const Function& function, std::span<const FrameRule> rules);
  std::string positionLabel(uint32_t position) const;
  // The `.file` directive that makes the line table one of version 5.
  std::string header() const;
  // The debug sections.
  std::string finish();

 private:
  using SourceTypeId = ir::debug::SourceTypeId;
  using VariableId = ir::debug::VariableId;

  // dwarf_writer.cpp: the unit, and what all entries share.
  std::string label(std::string_view kind, size_t number = 0) const;
  std::string address(std::string_view expression) const;
  std::string section(std::string_view name, std::string_view contents) const;
  std::string listSection(std::string_view name, std::string_view nameInVersion4,
                          std::string_view lists) const;
  // The size of the expression, and the directives for it.
  std::pair<size_t, std::string> encode(const Expression& expression) const;
  void addExpression(Attribute attribute, const Expression& expression);
  void addReference(Attribute attribute, std::string_view target);
  void addPosition(SourceLoc loc, Attribute file = Attribute::DeclFile,
                   Attribute line = Attribute::DeclLine);
  void writeUnit();

  // dwarf_scopes.cpp
  std::string use(uint32_t position);
  std::string boundsOf(const LocatedRange& entry, bool isLocation);
  void addList(Attribute attribute, std::span<const LocatedRange> entries);
  void addSignature(const ir::debug::Scope& function);
  void beginVariable(VariableId id, bool isInlined);
  void writeStatic(VariableId id);
  void writeScope(const Locations& locations, size_t number);
  void writeAbstractFunctions();

  // dwarf_types.cpp
  void findChangedTypes();
  void addType(SourceTypeId type);
  void writeMembers(const ir::debug::SourceType& type);
  void writeBounds(const ir::debug::SourceType& type);
  void writeType(SourceTypeId id);

  AsmPrinter& printer_;
  const Machine& machine_;
  const ir::Module& module_;
  const ir::debug::Info& info_;
  const bool isOptimized_, isVersion5_;
  EntryWriter entries_;
  std::string rangeLists_, locationLists_, functionRanges_;
  size_t listCount_ = 0;
  std::unordered_map<VariableId, ir::GlobalId> globals_;
  std::set<ir::debug::ScopeId> inlinedFunctions_;
  std::set<VariableId> arrayLengths_;    // Those that have an entry.
  std::vector<SourceTypeId> usedTypes_;  // In the order of their first use.
  IdVector<SourceTypeId, bool> isUsed_;
  IdVector<SourceTypeId, bool> isChanged_;  // It leads to a struct whose layout was changed.
  std::vector<bool> needsLabel_;            // Of the current function.
};

}  // namespace dagcc::machine::dwarf
