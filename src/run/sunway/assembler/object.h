// The object files that the assembler passes to the linker, in memory: sections, symbols, and
// fixups (relocations). Names are views into the listings' text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/sunway/program.h"
#include "support/id.h"
#include "support/source.h"

namespace dagcc::sim {

using SectionId = Id<struct SectionTag>;
using SymbolId = Id<struct SymbolTag>;

// In the order in which they are laid out.
enum class SectionKind {
  Code,
  Constants,
  Constructors,
  Destructors,
  ThreadLocals,
  Variables,
  Zeros
};

struct Section {
  std::string_view name;
  SectionKind kind;
  uint64_t alignment = 1;
  uint64_t size = 0;
  std::string bytes;  // Any zeros at the end may be left out.
  std::vector<Instruction> code;
  std::vector<DebugLocation> locations;
  Address address = 0;  // Set by the linker.
};

// plus - minus + addend
struct Expression {
  SymbolId plus;
  SymbolId minus;
  int64_t addend = 0;

  bool isConstant() const { return !plus && !minus; }
};

enum class Binding { Default, Local, Global, Weak };
enum class Definition { None, Label, Alias, Common };
enum class Prologue { Unstated, NeedsNoGp, SetsGp };

// Each listing has its own symbol table; the linker resolves global and undefined symbols across
// them.
struct Symbol {
  std::string_view name;
  SourceLoc loc;  // Of its definition, or else its first reference.
  Binding binding = Binding::Default;
  Definition definition = Definition::None;
  Prologue prologue = Prologue::Unstated;
  SectionId section;    // For a label: its section,
  uint64_t offset = 0;  // and its offset there.
  Expression alias;
  uint64_t commonSize = 0;
  uint64_t commonAlignment = 1;
};

enum class FixupKind {
  Data,
  GpRelative32,
  Branch,
  SameGpBranch,
  Literal,
  GpHigh,
  GpLow,
  GpDistanceHigh,  // The expression of these two is the address of the pair's `ldih`.
  GpDistanceLow,
  // Thread-local storage: offsets from the thread pointer, and from the module's first variable.
  ThreadHigh,
  ThreadLow,
  ModuleHigh,
  ModuleLow,
  ThreadLiteral,  // A slot of the GOT with the variable's offset from the thread pointer.
  ModuleLiteral,  // One with the offset of the first variable.
};

struct Fixup {
  FixupKind kind;
  SectionId section;
  uint64_t offset;
  Expression value;
  SourceLoc loc;
  unsigned size = 4;
};

struct Objects {
  IdVector<SectionId, Section> sections;
  IdVector<SymbolId, Symbol> symbols;
  std::vector<Fixup> fixups;
  std::vector<std::string> names = {"?"};  // Indexed by the fields of DebugLocation.
};

// Whether `size` bytes can hold the value, taken as either signed or unsigned.
constexpr bool fitsInBytes(int64_t value, unsigned size) {
  return size == 8 || (value >= -(int64_t{1} << (8 * size - 1)) && value < int64_t{1} << 8 * size);
}

}  // namespace dagcc::sim
