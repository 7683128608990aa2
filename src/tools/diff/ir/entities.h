// LLVM IR as lines of tokens, grouped into the module's top-level entities. Nothing is parsed
// further, so it reads the IR of any compiler and any version of LLVM.
#pragma once

#include <vector>

#include "support/diagnostics.h"
#include "tools/diff/listing.h"

namespace dagcc::diff {

struct IrLine {
  std::vector<Token> tokens;  // Never empty. A name is one token, with its sigil.
  std::string_view text;
  uint32_t number = 0;
  unsigned depth = 0;  // How many brackets are open before it.
};

// A function, a variable, a type, an attribute group, a metadata node or a setting.
struct Entity {
  std::vector<IrLine> lines;

  const std::vector<Token>& head() const { return lines[0].tokens; }
  bool isFunction() const { return head()[0] == "define" || head()[0] == "declare"; }
  // With its sigil; empty for a setting.
  std::string_view name() const;
};

// Whether the text starts as only IR does.
bool looksLikeIr(std::string_view text);

std::vector<Entity> scanIr(const SourceFile& file, Diagnostics& diagnostics);

// Removes debug information, and the other metadata that only says where the code came from.
void dropDebugMetadata(std::vector<Entity>& entities);

}  // namespace dagcc::diff
