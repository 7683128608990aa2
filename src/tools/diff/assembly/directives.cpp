// Classifies GNU as's directives by their role in a comparison. An unlisted directive counts as
// data, so that a change in it is never missed.
#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "tools/diff/assembly/statements.h"

namespace dagcc::diff {
namespace {

// The first row that has a directive decides.
constexpr std::pair<std::string_view, Role> kRoles[] = {
    {".file .loc .loc_mark_labels .ident .stabs .stabn .stabd .addrsig .addrsig_sym .cv_*",
     Role::Ignored},
    {".cfi_* .frame .mask .fmask .fnstart .fnend .cantunwind .save .vsave .pad .setfp .movsp "
     ".unwind_raw",
     Role::Unwind},
    {".text .data .bss .sdata .rdata .section .pushsection .popsection .previous", Role::Section},
    {".globl .global .weak .local .hidden .protected .internal .type .size .ent .private_extern "
     ".weak_definition .weak_def_can_be_hidden .weak_reference .no_dead_strip",
     Role::Attribute},
    {".end", Role::End},
    {".align .p2align* .balign* .even .thumb_func", Role::Alignment},
    {".arm .thumb .code* .syntax .intel_syntax .att_syntax", Role::Mode},
    {".arch .arch_extension .cpu .fpu .eabi_attribute .attribute .symver .build_version "
     ".macosx_version_min .ios_version_min .subsections_via_symbols",
     Role::Setting},
    {".set .equ .equiv .thumb_set .weakref", Role::Assignment},
    {".comm .lcomm .zerofill", Role::Common},
    {".macro .endm .if* .else* .endif .irp* .include .org .subsection .eqv",
     Role::ContextDependent},
};

constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {".global", ".globl"}, {".asciz", ".string"}, {".skip", ".space"}, {".equ", ".set"}};

// As in `.size f, .-f` and `.size f, .Lend-.Lbegin`.
bool isDistance(Tokens tokens) {
  return tokens.size() >= 6 && std::ranges::count(tokens, "-", &Token::text) == 1 &&
         std::ranges::none_of(tokens, [](const Token& token) { return isDigit(token.text[0]); });
}

// Whether the size is measured to where the directive stands.
bool endsHere(const Statement& end, std::string_view labelBefore) {
  return end.tokens[0] != ".size" || end.tokens[3] == "." ||
         end.tokens[end.tokens[3] == "(" ? 4 : 3] == labelBefore;
}

// Whether it is certainly one statement, whatever separates them on this processor.
bool isPlain(Tokens tokens) {
  return std::ranges::all_of(tokens, [](const Token& token) {
    return token.text.size() > 1 || std::isalnum(static_cast<uint8_t>(token.text[0])) != 0 ||
           token == "," || token == "-";
  });
}

// A semicolon is left in a statement only where we do not know whether it starts a comment or
// another statement. That matters if either statement would shape the parts.
bool hasAmbiguousSemicolon(Role role, Tokens tokens) {
  const auto semicolon = std::ranges::find(tokens, ";", &Token::text);
  if (semicolon == tokens.end()) return false;
  return (role != Role::Instruction && role != Role::Data) ||
         std::ranges::adjacent_find(semicolon, tokens.end(), [](const Token& a, const Token& b) {
           return a == ";" && b.text.starts_with('.');
         }) != tokens.end();
}

// A directive's role can depend on its operands.
Role refine(Role role, std::span<const Token> tokens) {
  const bool hasComma = tokens.size() > 3 && tokens[2] == ",";
  if (role == Role::Assignment && !hasComma) return Role::Mode;  // `.set noreorder`
  if (role == Role::Attribute && tokens[0] == ".size" && isDistance(tokens)) return Role::End;
  if (role == Role::Attribute && hasComma && !isAmong(tokens[0].text, ".type .size"))
    return Role::ContextDependent;  // Several names at once, which no compiler writes.
  if (tokens.size() == 1 && (role == Role::End || role == Role::Attribute || role == Role::Common))
    return Role::ContextDependent;  // A bare `.end` ends the file.
  if (tokens[0] == ".zerofill" && tokens.size() < 6) return Role::Data;
  if (tokens[0] == ".eabi_attribute" && hasComma && tokens[1] == "30")
    role = Role::Ignored;  // It records the -O level.
  return role == Role::Ignored && !isPlain(tokens) ? Role::Data : role;
}

class Roles {
 public:
  Role of(std::span<Token> tokens) {
    if (tokens.size() > 2 && tokens[1] == "=")
      return tokens[0] == "." ? Role::ContextDependent : Role::Assignment;
    if (tokens.size() > 2 && tokens[1] == ".req") return Role::ContextDependent;
    if (!tokens[0].text.starts_with('.')) return Role::Instruction;
    for (const auto& [spelling, usual] : kSynonyms) {
      if (tokens[0] == spelling) tokens[0].text = usual;
    }
    const auto [known, isNew] = seen_.try_emplace(tokens[0].text, Role::Data);
    if (isNew) {
      const std::string name = lowerCase(tokens[0].text);
      const auto* row =
          std::ranges::find_if(kRoles, [&](const auto& r) { return isAmong(name, r.first); });
      if (row != std::end(kRoles))
        known->second = name == tokens[0].text ? row->second : Role::ContextDependent;
    }
    return refine(known->second, tokens);
  }

 private:
  std::unordered_map<std::string_view, Role> seen_;
};

class SectionStack {
 public:
  explicit SectionStack(std::vector<Section>& sections) : sections_(sections) { enter({".text"}); }

  uint32_t current() const { return now_.current; }

  void follow(std::span<const Token> tokens) {
    if (tokens[0] == ".previous") return std::swap(now_.current, now_.previous);
    if (tokens[0] == ".popsection") {
      if (saved_.empty()) return;
      now_ = saved_.back();
      return saved_.pop_back();
    }
    if (tokens[0] == ".pushsection") saved_.push_back(now_);
    Section section;
    for (const Token& token : tokens.subspan(tokens[0].text.ends_with("section") ? 1 : 0)) {
      const bool isSegment = isAmong(section.name, "__TEXT __DATA __DATA_CONST __DWARF");
      const bool isFlag = (token == "," && !isSegment) || !section.flags.empty();
      (isFlag ? section.flags : section.name) += token.text;
    }
    std::erase(section.name, '"');
    enter(std::move(section));
  }

 private:
  // A name alone returns to that section. With different flags it starts another section of the
  // same name.
  void enter(Section section) {
    const auto [known, isNew] = byName_.try_emplace(section.name);
    if (isNew || (!section.flags.empty() && section.flags != sections_[known->second].flags)) {
      known->second = sections_.size();
      sections_.push_back(std::move(section));
    }
    now_ = {known->second, now_.current};
  }

  struct Choice {
    uint32_t current = 0, previous = 0;
  };
  std::vector<Section>& sections_;
  std::unordered_map<std::string, uint32_t> byName_;
  Choice now_;
  std::vector<Choice> saved_;
};

}  // namespace

void classify(Statements& statements, Dialect dialect) {
  Roles roles;
  SectionStack sections(statements.sections);
  std::string_view lastLabel;
  for (Statement& statement : statements.all) {
    Role& role = statement.role;
    if (role != Role::Label) role = roles.of(statement.tokens);
    // On some processors `r0 = r1` is an instruction.
    if (role == Role::Assignment && dialect.isa == nullptr && statement.text[0] != '.')
      role = Role::Instruction;
    if (role == Role::End && !endsHere(statement, lastLabel)) role = Role::Attribute;
    if (role != Role::Ignored) lastLabel = role == Role::Label ? statement.tokens[0].text : "";
    if (hasAmbiguousSemicolon(role, statement.tokens)) role = Role::ContextDependent;
    if (role == Role::Section) sections.follow(statement.tokens);
    statement.section = sections.current();
  }
}

}  // namespace dagcc::diff
