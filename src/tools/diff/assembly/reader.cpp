#include "tools/diff/assembly/reader.h"

#include <algorithm>

#include "tools/diff/assembly/fragments.h"

namespace dagcc::diff {
namespace {

bool hasDirective(const Statements& statements, std::string_view directive) {
  return std::ranges::any_of(statements.all,
                             [&](const Statement& each) { return each.tokens[0] == directive; });
}

// The assembler for Alpha and Sunway makes an unwind table of `.frame` and `.mask`. Call frame
// information that comes with -g only describes the same frames for more instructions.
bool hasFramesOnlyForDebugging(const Assembly& own, const Assembly& other) {
  return own.dialect.isa == &alpha::kIsa && hasDirective(own.statements, ".loc") &&
         !hasDirective(other.statements, ".loc") && hasDirective(other.statements, ".frame") &&
         !hasDirective(other.statements, ".cfi_startproc") &&
         !hasDirective(own.statements, ".cfi_personality");
}

// For a context-dependent listing: makes one part, in which even local labels keep their names.
void keepWhole(Statements& statements, Listing& listing, Names& keys) {
  for (Token& token : statements.tokens) token.label = {};
  Part& whole = listing.parts.emplace_back(Part{kWholeFile, PartKind::Function});
  whole.fallsThrough = true;
  whole.instructions = std::ranges::count(statements.all, Role::Instruction, &Statement::role);
  for (const Statement& statement : statements.all) whole.lines.push_back(lineOf(statement, keys));
}

void markKnownToCallers(const Symbols& symbols, Listing& listing) {
  for (Part& part : listing.parts) {
    const auto symbol = symbols.byName.find(part.name);
    part.isKnownToCallers = symbol != symbols.byName.end() && symbol->second.isNamedInCode;
  }
}

}  // namespace

std::array<Listing, 2> readAssembly(std::array<const SourceFile*, 2> files,
                                    std::optional<Dialect> dialect, const CompareOptions& options,
                                    Names& keys, Diagnostics& diagnostics) {
  std::array<Assembly, 2> sides;
  for (const size_t i : {0, 1})
    sides[i].dialect = dialect ? *dialect : detectDialect(files[i]->text);
  for (const size_t i : {0, 1}) {
    const Dialect other = sides[1 - i].dialect;
    Dialect& own = sides[i].dialect;
    if (own.commentMark.empty() || (own.isa == nullptr && own.commentMark == other.commentMark))
      own = other;
    sides[i].statements = scan(*files[i], own, diagnostics);
    classify(sides[i].statements, own);
  }
  const bool dropsCfi[] = {hasFramesOnlyForDebugging(sides[0], sides[1]),
                           hasFramesOnlyForDebugging(sides[1], sides[0])};
  for (const size_t i : {0, 1}) {
    dropDebugInformation(sides[i].statements);
    std::erase_if(sides[i].statements.all, [&](const Statement& each) {
      return each.role == Role::Unwind &&
             (options.ignoresUnwindTables || (dropsCfi[i] && isCfi(each.tokens)));
    });
    sides[i].symbols = findSymbols(sides[i].statements, sides[i].dialect);
  }

  std::array<Listing, 2> listings;
  for (const size_t i : {0, 1}) {
    Statements& statements = sides[i].statements;
    Listing& listing = listings[i];
    listing.isa = sides[i].dialect.isa;
    listing.isDisassembly = dialect.has_value();
    if (sides[0].symbols.isContextDependent || sides[1].symbols.isContextDependent) {
      keepWhole(statements, listing, keys);
    } else {
      gatherParts(splitIntoFragments(sides[i], listing, keys), listing);
    }
    // A disassembly may be of GCC's code too.
    if (files[i]->text.find("\"GCC: (") != std::string::npos || listing.isDisassembly)
      markKnownToCallers(sides[i].symbols, listing);
    listing.tokens = std::move(statements.tokens);
  }
  return listings;
}

}  // namespace dagcc::diff
