// What a reader makes of a file, whether that is assembly, IR or an object: the parts that are
// compared separately. They are each function, each variable, the rest of each section, and the
// file's settings.
//
// A part includes everything that affects its meaning, wherever that is in the file: its section,
// its linkage, and the strings, constants and jump tables that it reaches through local labels. So
// parts may be reordered in a file, and every significant line is in some part.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/id.h"
#include "support/names.h"

namespace dagcc::diff {

// Something whose spelling is insignificant: a local label, the sequence number that pairs
// relocations, or a value of the IR.
using LabelId = Id<struct LabelTag>;

struct Token {
  std::string_view text;  // A word, a string with its quotes, or one punctuation character.
  LabelId label;

  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;

enum class Role : uint8_t {
  Label,
  Instruction,
  Data,              // And any directive that we do not know.
  Unwind,            // Adds to the unwind table.
  Ignored,           // For debuggers.
  Section,           // Switches section.
  Attribute,         // Gives a symbol an attribute, from anywhere in the file.
  End,               // Ends a symbol's body.
  Alignment,         // Belongs to what follows it.
  Mode,              // Changes how the instructions after it are read.
  Setting,           // Applies to the whole file.
  Assignment,        // Gives a name to an expression.
  Common,            // Defines a common symbol, outside any section.
  ContextDependent,  // Makes the meaning of later text depend on it, as a macro does.
  Text,              // Is not assembly, and is shown as it stands.
};

struct Line {
  std::string_view text;
  Tokens tokens;  // Empty in a synthesized line.
  Name key;       // The tokens, with local labels normalized.
  uint32_t number = 0;
  Role role = Role::Data;
  LabelId defines;
  bool isInlineAssembly = false;

  bool isIndented() const { return role != Role::Label && role != Role::Text; }
};

enum class PartKind : uint8_t { Function, Data, Settings };

// The one part of a file that cannot be split.
constexpr std::string_view kWholeFile = "(whole file)";
constexpr std::string_view kSettings = "(settings)";

struct Part {
  std::string_view name;
  PartKind kind = PartKind::Data;
  std::vector<Line> lines;
  unsigned instructions = 0;
  bool fallsThrough = false;  // Into the next symbol, since nothing ends it.
  // Callers may keep values in the caller-saved registers that it does not clobber, as they do
  // under GCC's interprocedural register allocation (-fipa-ra).
  bool isKnownToCallers = false;

  // Otherwise, as in GCC's `.cold` half of a function, the calling convention does not hold at its
  // entry and exit.
  bool isWholeFunction() const { return !fallsThrough && name.find(".cold") == name.npos; }
};

struct Isa;

// It refers to the text that it was read from. Listings that are to be compared share the table of
// their keys.
struct Listing {
  const Isa* isa = nullptr;    // Null if its registers are not understood.
  bool isDisassembly = false;  // Then only the targets of direct branches have labels.
  std::vector<Token> tokens;
  std::vector<Part> parts;
  // For each label: whether what it names may be merged with an equal one, as SHF_MERGE allows.
  IdVector<LabelId, bool> isMergeable;
};

// The key of a line. No token can be mistaken for a label, since readers reject control characters.
Name keyOf(Tokens tokens, Role role, Names& keys);
// A line that stands for something other than its file's text.
Line synthesizeLine(std::string_view text, uint32_t number, Role role, Names& keys);

}  // namespace dagcc::diff
