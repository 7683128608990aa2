// `__attribute__((...))`, `[[...]]` and `_Alignas`.
#include <algorithm>

#include "frontend/parse/parser.h"
#include "frontend/preprocess/preprocess.h"
#include "frontend/preprocess/spelling.h"

namespace dagcc::frontend {

using enum TokenKind;

namespace {

struct Meaning {
  std::string_view name;
  ir::AttributeSet forIr = 0;
  bool Attributes::* flag = nullptr;
};

constexpr Meaning kMeanings[] = {
    {"noinline", ir::kNoInline},
    {"noclone", ir::kNoInline},  // Which also keeps the function from being specialized.
    {"noipa", ir::kNoInline | ir::kUsed | ir::kNoIpa},
    {"always_inline", ir::kAlwaysInline},
    {"noreturn", ir::kNoReturn},
    {"_Noreturn", ir::kNoReturn},
    {"returns_twice", ir::kReturnsTwice},
    {"cold", ir::kCold},
    {"used", ir::kUsed},
    {"externally_visible", ir::kUsed},
    {"const", ir::kReadsNothing},
    {"pure", ir::kOnlyReads},
    {"nothrow", ir::kNoUnwind},
    {"stack_protect", ir::kProtectsAlways},
    {"no_stack_protector", ir::kNeverProtects},
    {"no_profile_instrument_function", ir::kNoProfile},
    {"packed", 0, &Attributes::isPacked},
    {"may_alias", 0, &Attributes::mayAlias},
    {"transparent_union", 0, &Attributes::isTransparent},
    {"weak", 0, &Attributes::isWeak},
    {"gnu_inline", 0, &Attributes::isGnuInline},
    {"unused", 0, &Attributes::mayBeUnused},
    {"maybe_unused", 0, &Attributes::mayBeUnused},
};

constexpr Unobservable kUnobservable[] = {
    {"leaf nonnull returns_nonnull malloc alloc_align assume_aligned assume "
     "access "
     "counted_by reproducible unsequenced",
     "an assumption, which only allows more optimization or more warnings"},
    {"fallthrough sentinel nonstring designated_init",
     "it only affects a warning that dagcc does not implement"},
    {"hot flatten noplt", "it tunes speed only"},
    {"no_icf no_instrument_function no_sanitize "
     "no_sanitize_address no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_limit",
     "it forbids what dagcc never does"},
    {"artificial nodebug", "it only asks a debugger to hide the function"},
    {"gcc_struct", "it asks for the only layout that there is"},
};

// Ignoring one of these would change the program's behaviour, its ABI, or its hardening.
constexpr std::string_view kRefused =
    "ifunc retain no_reorder scalar_storage_order ms_struct ext_vector_type neon_vector_type pcs "
    "naked interrupt isr long_call short_call target target_clones simd overloadable address_space "
    "noinit persistent copy zero_call_used_regs patchable_function_entry strub hardbool";

}  // namespace

// The attributes that do more than set a flag.
const Parser::AttributeReader Parser::kAttributeReaders[] = {
    {"aligned", [](Parser& p, Attributes& a) { p.alignedAttribute(a); }},
    {"vector_size", [](Parser& p, Attributes& a) { p.vectorSizeAttribute(a); }},
    {"format", [](Parser& p, Attributes& a) { p.formatAttribute(a); }},
    {"format_arg", [](Parser& p, Attributes& a) { p.formatArgumentAttribute(a); }},
    {"mode", [](Parser& p, Attributes& a) { p.modeAttribute(a); }},
    {"visibility", [](Parser& p, Attributes& a) { p.visibilityAttribute(a); }},
    {"optimize", [](Parser& p, Attributes& a) { p.optimizeAttribute(a); }},
    {"error", [](Parser& p, Attributes& a) { a.rare.errorIfCalled = p.attributeMessage(); }},
    {"warning", [](Parser& p, Attributes& a) { a.rare.warningIfCalled = p.attributeMessage(); }},
    {"deprecated",
     [](Parser& p, Attributes& a) {
       a.availability = {Availability::Deprecated, p.attributeMessage()};
     }},
    {"unavailable",
     [](Parser& p, Attributes& a) {
       a.availability = {Availability::Unavailable, p.attributeMessage()};
     }},
    {"warn_unused_result", [](Parser& /*p*/, Attributes& a) { a.rare.mustUseResult = true; }},
    {"nodiscard",
     [](Parser& p, Attributes& a) {
       p.attributeMessage();
       a.rare.mustUseResult = true;
     }},
    {"nocommon", [](Parser& /*p*/, Attributes& a) { a.rare.isCommon = false; }},
    {"common", [](Parser& /*p*/, Attributes& a) { a.rare.isCommon = true; }},
    {"uninitialized", [](Parser& /*p*/, Attributes& a) { a.rare.staysUninitialized = true; }},
    {"section",
     [](Parser& p, Attributes& a) { a.rare.section = p.nameInQuotes("the name of a section"); }},
    {"alias",
     [](Parser& p, Attributes& a) { a.rare.aliasee = p.nameInQuotes("the name of a symbol"); }},
    {"weakref",
     [](Parser& p, Attributes& a) {
       a.rare.isWeakReference = true;
       if (p.at(LeftParen)) a.rare.aliasee = p.nameInQuotes("the name of a symbol");
     }},
    {"symver",
     [](Parser& p, Attributes& a) {
       const std::string_view added = p.check_.show(p.nameInQuotes("a name and a version"));
       a.rare.versions =
           p.check_.unit.names.intern(fmt::format("{} {}", p.check_.show(a.rare.versions), added));
     }},
    {"constructor", [](Parser& p, Attributes& a) { a.rare.constructorPriority = p.priority(); }},
    {"destructor", [](Parser& p, Attributes& a) { a.rare.destructorPriority = p.priority(); }},
    {"cleanup",
     [](Parser& p, Attributes& a) {
       p.open();
       a.rare.cleanup = p.expectName("the name of a function").text;
       p.close();
     }},
    {"tls_model", [](Parser& p, Attributes& a) { p.tlsModelAttribute(a); }},
    {"alloc_size", [](Parser& p, Attributes& a) { p.allocationSizeAttribute(a); }},
};

Treatments attributeTreatments() {
  Treatments all{.unobservable = {std::begin(kUnobservable), std::end(kUnobservable)}};
  for (const Meaning& meaning : kMeanings) all.honour(meaning.name);
  for (const Parser::AttributeReader& reader : Parser::kAttributeReaders) all.honour(reader.name);
  all.refuse(kRefused);
  return all;
}

bool supportsAttribute(std::string_view name) {
  name = withoutUnderscores(name);
  static const Treatments kAll = attributeTreatments();
  return std::ranges::count(kAll.honoured, name) != 0 || isUnobservable(kUnobservable, name);
}

bool Parser::atAttribute() const {
  return at(Keyword::Attribute) || (at(LeftBracket) && peek().kind == LeftBracket);
}

// C23 allows attributes before a label, where they could also begin a declaration.
bool Parser::atAttributedLabel() const {
  const Token* token = next_;
  while (token[0].kind == LeftBracket && token[1].kind == LeftBracket) {
    int depth = 0;
    do {
      if (token->kind == End) return false;
      depth += (token->kind == LeftBracket) - (token->kind == RightBracket);
      ++token;
    } while (depth > 0);
  }
  if (token == next_ || token->kind != Identifier) return false;
  const Keyword word = keywordOf(*token);
  return word == Keyword::Case || token[1].kind == Colon;
}

void Parser::attributeList(Attributes& into) {
  const bool isGnu = accept(Keyword::Attribute);
  for (int i = 0; i < 2; ++i) expect(isGnu ? LeftParen : LeftBracket, isGnu ? "'('" : "'['");
  do {
    if (at(Identifier)) attribute(into, isGnu);
  } while (accept(Comma));
  for (int i = 0; i < 2; ++i) expect(isGnu ? RightParen : RightBracket, isGnu ? "')'" : "']'");
}

void Parser::attribute(Attributes& into, bool isGnu) {
  std::string_view vendor = isGnu ? "gnu" : "";
  if (peek().kind == Colon) {  // As in `gnu::packed`.
    vendor = withoutUnderscores(check_.show(take().text));
    for (int i = 0; i < 2; ++i) expect(Colon, "'::'");
  }
  const Token& token = expect(Identifier, "an attribute");
  const std::string_view name = withoutUnderscores(check_.show(token.text));
  // Another vendor's attribute is unknown, even if GNU C has one with the same name.
  const std::string_view known =
      vendor == "gnu" || (vendor.empty() && listsWord(kStandardAttributes, name)) ? name : "";
  if (const auto* reader = std::ranges::find(kAttributeReaders, known, &AttributeReader::name);
      reader != std::end(kAttributeReaders))
    return reader->read(*this, into);
  if (const auto* meaning = std::ranges::find(kMeanings, known, &Meaning::name);
      meaning != std::end(kMeanings)) {
    into.forIr |= meaning->forIr;
    if (meaning->flag) into.*meaning->flag = true;
  } else if (listsWord(kRefused, known)) {
    diagnostics_.error(token.loc, "the attribute '{}' is not supported", name);
  } else if (!isUnobservable(kUnobservable, known)) {
    diagnostics_.warning(Warning::Attributes, token.loc, "unknown attribute '{}{}{}' is ignored",
                         isGnu ? "" : vendor, isGnu || vendor.empty() ? "" : "::", name);
  }
  if (at(LeftParen)) skipParentheses();
}

Name Parser::attributeMessage() {
  if (!accept(LeftParen)) return {};
  const Name message = at(String) ? check_.unit.names.intern(stringText("a message")) : Name();
  // Clang allows a replacement name as a second argument.
  while (accept(Comma)) stringText("a string");
  close();
  return message;
}

Name Parser::nameInQuotes(std::string_view what) {
  open();
  const SourceLoc where = loc();
  const std::string text = stringText(what);
  if (text.empty() || text.find('\n') != std::string::npos)
    diagnostics_.error(where, "expected {}", what);
  close();
  return check_.unit.names.intern(text);
}

uint16_t Parser::priority() {
  if (!accept(LeftParen) || accept(RightParen)) return kDefaultPriority;
  const ConstantExpr* given = check_.integerConstant(assignment(), "a priority");
  if (given && given->bits > kDefaultPriority)
    diagnostics_.error(given->loc, "a priority must be from 0 to {}", kDefaultPriority);
  close();
  return given ? given->bits : kDefaultPriority;
}

void Parser::tlsModelAttribute(Attributes& into) {
  const SourceLoc where = loc();
  const std::optional<ir::TlsModel> model = ir::tlsModelNamed(check_.show(nameInQuotes("a model")));
  if (!model)
    diagnostics_.error(
        where, "a model is 'global-dynamic', 'local-dynamic', 'initial-exec' or 'local-exec'");
  into.rare.tlsModel = model.value_or(ir::TlsModel::None);
}

void Parser::allocationSizeAttribute(Attributes& into) {
  open();
  into.rare.allocationSize.size = parameterNumber();
  if (accept(Comma)) into.rare.allocationSize.count = parameterNumber();
  close();
}

void Parser::alignedAttribute(Attributes& into) {
  uint64_t align = check_.unit.target.biggestAlign;
  if (accept(LeftParen)) {
    align = check_.alignment(assignment());
    close();
  }
  into.align = std::max(into.align, align);
}

void Parser::vectorSizeAttribute(Attributes& into) {
  open();
  const ConstantExpr* bytes = check_.integerConstant(assignment(), "the size of a vector");
  if (bytes && bytes->isZero()) diagnostics_.error(bytes->loc, "a vector cannot be empty");
  if (bytes) into.vectorBytes = bytes->bits;
  close();
}

std::optional<ir::Visibility> Parser::visibilityNamed(std::string_view name, SourceLoc where) {
  const std::optional<ir::Visibility> visibility = ir::visibilityNamed(name);
  if (!visibility)
    diagnostics_.error(where, "a visibility is 'default', 'protected', 'hidden' or 'internal'");
  return visibility;
}

void Parser::visibilityAttribute(Attributes& into) {
  open();
  const SourceLoc where = loc();
  into.rare.visibility = visibilityNamed(stringText("a visibility"), where);
  close();
}

// `flags` are separated by commas, and a bare number is an optimization level.
void Parser::applyOptimizeFlags(CodeOptions& options, std::string_view flags, SourceLoc where) {
  for (const std::string_view flag : splitWords(flags, ',')) {
    if (!applyOptimizeFlag(options, flag))
      diagnostics_.error(where, "'{}' is not supported for part of a file", flag);
  }
}

void Parser::optimizeAttribute(Attributes& into) {
  open();
  const SourceLoc where = loc();
  std::string flags;
  do {
    const ConstantExpr* level =
        at(String) ? nullptr : check_.integerConstant(assignment(), "a level");
    flags += ',' + (level ? std::to_string(level->bits) : stringText("a flag"));
  } while (accept(Comma));
  close();
  std::erase(flags, ' ');
  // The flags take effect at the function's definition. Here they are only validated.
  CodeOptions trial;
  applyOptimizeFlags(trial, flags, where);
  Name& all = into.rare.optimizeFlags;
  all = check_.unit.names.intern(std::string(check_.show(all)) + flags);
}

uint8_t Parser::parameterNumber() {
  const ConstantExpr* given = check_.integerConstant(assignment(), "the number of a parameter");
  return given && given->bits <= UINT8_MAX ? given->bits : 0;
}

void Parser::formatAttribute(Attributes& into) {
  open();
  const std::string_view style =
      withoutUnderscores(check_.show(expect(Identifier, "a kind of format").text));
  const auto position = [&] {
    expect(Comma, "','");
    return parameterNumber();
  };
  const FormatUse use{style.ends_with("scanf"), position(), position()};
  if (use.scans || style == "printf" || style == "gnu_printf") into.format = use;
  close();
}

void Parser::formatArgumentAttribute(Attributes& into) {
  open();
  into.rare.formatArgument = parameterNumber();
  close();
}

void Parser::modeAttribute(Attributes& into) {
  open();
  const Token& token = expect(Identifier, "a mode");
  const std::string_view mode = withoutUnderscores(check_.show(token.text));
  const unsigned word = check_.unit.target.wordBytes;
  const std::pair<std::string_view, unsigned> sizes[] = {
      {"QI", 1},      {"byte", 1},      {"HI", 2},  {"SI", 4},  {"SF", 4},
      {"DI", 8},      {"DF", 8},        {"TI", 16}, {"TF", 16}, {"unwind_word", word},
      {"word", word}, {"pointer", word}};
  const auto* size =
      std::ranges::find_if(sizes, [&](const auto& row) { return row.first == mode; });
  if (size == std::end(sizes)) {
    diagnostics_.error(token.loc, "the mode '{}' is not supported", mode);
  } else {
    into.modeBytes = size->second;
  }
  close();
}

void Parser::alignmentSpecifier(Attributes& into) {
  into.alignasLoc = take().loc;
  open();
  const Expr* bytes = beginsType(*next_) ? check_.alignOf(typeName(), loc()) : assignment();
  into.align = std::max(into.align, check_.alignment(bytes));
  close();
}

}  // namespace dagcc::frontend
