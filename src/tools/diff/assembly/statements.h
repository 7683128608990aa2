// A listing as the assembler reads it: statements made of tokens, without comments or white space.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "tools/diff/assembly/dialect.h"
#include "tools/diff/listing.h"
#include "tools/diff/words.h"

namespace dagcc::diff {

struct Statement {
  std::string_view text;
  std::span<Token> tokens;  // Never empty. A label has only its name.
  uint32_t line = 0;
  Role role = Role::Instruction;
  uint32_t section = 0;
  bool isInlineAssembly = false;

  bool defines() const {
    return role == Role::Label || role == Role::Assignment || role == Role::Common;
  }
  // The symbol that a label, an assignment or a directive is about.
  Token& subject() const {
    if (tokens.size() == 1 || tokens[1] == "=") return tokens[0];
    return tokens[tokens[0] == ".zerofill" ? 5 : 1];  // Mach-O names the section first.
  }
};

struct Section {
  std::string name;   // For Mach-O, with its segment.
  std::string flags;  // All that follows the name.

  // One of ELF's letters, as in "ax".
  bool hasFlag(char flag) const {
    return flags.starts_with(",\"") && flags.find(flag) < flags.find('"', 2);
  }
  // One of Mach-O's words, as in `regular,pure_instructions`.
  bool hasAttribute(std::string_view word) const {
    return name.starts_with("__") && flags.find(word) != std::string::npos;
  }
};

inline bool isCfi(Tokens tokens) { return tokens[0].text.starts_with(".cfi_"); }

struct Statements {
  std::vector<Token> tokens;
  std::vector<Statement> all;
  std::vector<Section> sections;
};

// Distinguishes only labels from other statements. Text that no assembler would accept is a fatal
// error.
Statements scan(const SourceFile& file, Dialect dialect, Diagnostics& diagnostics);
// Gives each statement its role and its section.
void classify(Statements& statements, Dialect dialect);
// Drops the statements that only debuggers depend on.
void dropDebugInformation(Statements& statements);

}  // namespace dagcc::diff
