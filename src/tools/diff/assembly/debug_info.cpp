// Finds what only debuggers depend on. A name proves nothing: a program may keep its variables in
// `.debug_level`, and `.cfi_offset` serves exceptions as well as backtraces.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "tools/diff/assembly/statements.h"

namespace dagcc::diff {
namespace {

bool mayBeAllocated(const Section& section) {
  if (section.name.starts_with("__")) return !section.hasAttribute("debug");
  // Flags may also be a number, or words such as `#alloc`.
  return !section.flags.empty() &&
         (!section.flags.starts_with(",\"") || section.hasFlag('a') || isDigit(section.flags[2]));
}

bool isContent(const Statement& statement) {
  return statement.role == Role::Label || statement.role == Role::Data ||
         statement.role == Role::Alignment || statement.role == Role::Assignment;
}

// For each section: whether it has a debugger's name, is not loaded, and holds only data that
// nothing else refers to.
std::vector<bool> findDebugSections(const Statements& statements) {
  std::unordered_set<std::string_view> allocated;
  for (const Section& section : statements.sections) {
    if (mayBeAllocated(section)) allocated.insert(section.name);
  }
  std::vector<bool> isDebug;
  isDebug.reserve(statements.sections.size());
  for (const Section& section : statements.sections)
    isDebug.push_back(isAmong(section.name, kDebugSections) && !allocated.contains(section.name));

  std::unordered_map<std::string_view, uint32_t> sectionOfName;
  for (const Statement& statement : statements.all) {
    if (!isDebug[statement.section]) continue;
    if (statement.role == Role::Instruction || statement.role == Role::ContextDependent)
      isDebug[statement.section] = false;
    if (statement.defines() && isContent(statement) && !isDigit(statement.text[0]))
      sectionOfName.emplace(statement.subject().text, statement.section);
  }
  if (sectionOfName.empty()) return isDebug;
  for (const Statement& statement : statements.all) {
    if (statement.role == Role::Ignored || statement.role == Role::Section ||
        (isDebug[statement.section] && isContent(statement)))
      continue;
    for (const Token& token : statement.tokens) {
      const auto found = sectionOfName.find(token.text);
      if (found != sectionOfName.end()) isDebug[found->second] = false;
    }
  }
  return isDebug;
}

}  // namespace

void dropDebugInformation(Statements& statements) {
  const std::vector<bool> isDebug = findDebugSections(statements);
  bool framesAreForDebuggers = false;
  for (Statement& statement : statements.all) {
    if (statement.role == Role::Unwind && statement.tokens[0] == ".cfi_sections") {
      const auto names = [&](std::string_view sections) {
        return std::ranges::all_of(statement.tokens.subspan(1), [&](const Token& token) {
          return token == "," || isAmong(token.text, sections);
        });
      };
      framesAreForDebuggers = names(".debug_frame");
      statement.role = names(".debug_frame .eh_frame") ? Role::Ignored : Role::Setting;
    }
    const bool describesFrame = statement.role == Role::Unwind && isCfi(statement.tokens);
    if ((describesFrame && framesAreForDebuggers) ||
        (isDebug[statement.section] && isContent(statement)))
      statement.role = Role::Ignored;
  }
  std::erase_if(statements.all, [](const Statement& s) { return s.role == Role::Ignored; });
}

}  // namespace dagcc::diff
