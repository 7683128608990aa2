// `__attribute__((...))`, `[[...]]` and `_Alignas`.
#include <algorithm>

#include "frontend/parse/parser.h"

namespace dagcc::frontend {

using enum TokenKind;

namespace {

struct Meaning {
  std::string_view name;
  uint16_t forIr = 0;
  bool Attributes::* flag = nullptr;
};

constexpr Meaning kMeanings[] = {
    {"noinline", ir::kNoInline},
    {"noipa", ir::kNoInline | ir::kUsed},
    {"always_inline", ir::kAlwaysInline},
    {"noreturn", ir::kNoReturn},
    {"_Noreturn", ir::kNoReturn},
    {"returns_twice", ir::kReturnsTwice},
    {"cold", ir::kCold},
    {"used", ir::kUsed},
    {"externally_visible", ir::kUsed},
    {"const", ir::kReadsNothing},
    {"pure", ir::kOnlyReads},
    {"packed", 0, &Attributes::isPacked},
    {"may_alias", 0, &Attributes::mayAlias},
    {"transparent_union", 0, &Attributes::isTransparent},
    {"weak", 0, &Attributes::isWeak},
    {"gnu_inline", 0, &Attributes::isGnuInline},
    {"unused", 0, &Attributes::mayBeUnused},
    {"maybe_unused", 0, &Attributes::mayBeUnused},
};

// Hints and requests for warnings: a correct program means the same without them.
constexpr std::string_view kHarmless =
    " nothrow leaf nonnull format_arg malloc alloc_size alloc_align access deprecated"
    " warn_unused_result fallthrough sentinel returns_nonnull nonstring hot noclone no_icf flatten"
    " artificial visibility warning error unavailable optimize assume_aligned designated_init"
    " no_instrument_function no_sanitize no_sanitize_address no_sanitize_undefined nodebug"
    " no_stack_protector nocommon no_reorder gcc_struct nodiscard reproducible"
    " unsequenced counted_by assume ";

// To ignore one of these would change what the program does, or its ABI.
constexpr std::string_view kRefused =
    " alias weakref ifunc symver section constructor destructor cleanup common"
    " scalar_storage_order ms_struct ext_vector_type neon_vector_type pcs naked interrupt isr"
    " target target_clones overloadable address_space noinit persistent copy ";

bool lists(std::string_view list, std::string_view word) {
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

std::string_view withoutUnderscores(std::string_view name) {
  const bool isWrapped = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return isWrapped ? name.substr(2, name.size() - 4) : name;
}

}  // namespace

bool supportsAttribute(std::string_view name) {
  name = withoutUnderscores(name);
  return !name.empty() &&
         (lists(" aligned format mode vector_size ", name) || lists(kHarmless, name) ||
          std::ranges::count(kMeanings, name, &Meaning::name) != 0);
}

bool Parser::atAttribute() const {
  return at(Keyword::Attribute) || (at(LeftBracket) && peek().kind == LeftBracket);
}

void Parser::attributeList(Attributes& into) {
  const bool isGnu = accept(Keyword::Attribute);
  for (int i = 0; i < 2; ++i) expect(isGnu ? LeftParen : LeftBracket, isGnu ? "'('" : "'['");
  do {
    if (at(Identifier)) attribute(into);
  } while (accept(Comma));
  for (int i = 0; i < 2; ++i) expect(isGnu ? RightParen : RightBracket, isGnu ? "')'" : "']'");
}

void Parser::attribute(Attributes& into) {
  if (peek().kind == Colon) {  // A vendor's prefix, as in `gnu::packed`.
    take();
    for (int i = 0; i < 2; ++i) expect(Colon, "'::'");
  }
  const Token& token = expect(Identifier, "an attribute");
  const std::string_view name = withoutUnderscores(check_.show(token.text));
  if (name == "format") return formatAttribute(into);
  if (name == "mode") return modeAttribute(into);
  if (name == "aligned") {
    uint64_t align = check_.unit.target.biggestAlign;
    if (accept(LeftParen)) {
      align = check_.alignment(assignment());
      close();
    }
    into.align = std::max(into.align, align);
    return;
  }
  if (name == "vector_size") {
    open();
    const ConstantExpr* bytes = check_.integerConstant(assignment(), "the size of a vector");
    if (bytes && bytes->isZero()) diagnostics_.error(bytes->loc, "a vector cannot be empty");
    if (bytes) into.vectorBytes = bytes->bits;
    return close();
  }
  if (const auto* meaning = std::ranges::find(kMeanings, name, &Meaning::name);
      meaning != std::end(kMeanings)) {
    into.forIr |= meaning->forIr;
    if (meaning->flag) into.*meaning->flag = true;
  } else if (!lists(kHarmless, name)) {
    if (lists(kRefused, name)) {
      diagnostics_.error(token.loc, "the attribute '{}' is not supported", name);
    } else {
      diagnostics_.warning(Warning::Attributes, token.loc, "unknown attribute '{}' is ignored",
                           name);
    }
  }
  const Token* argument = next_;
  if (at(LeftParen)) skipParentheses();
  for (; name == "optimize" && argument != next_; ++argument)
    heedOptimizeRequest(check_.show(argument->text), argument->loc);
}

// A request to optimize one function differently is only a hint, unless it changes what is defined.
void Parser::heedOptimizeRequest(std::string_view request, SourceLoc where) {
  // No function is the worse for not fusing, so that request can hold for them all.
  if (request.find("fp-contract=off") != std::string_view::npos)
    check_.unit.allowsContraction = false;
  for (const std::string_view flag :
       {"wrapv", "trapv", "no-strict-aliasing", "no-strict-overflow", "no-fast-math"}) {
    if (request.find(flag) != std::string_view::npos)
      diagnostics_.error(
          where, "-f{} is not supported for part of a file; give it on the command line", flag);
  }
}

void Parser::formatAttribute(Attributes& into) {
  open();
  const std::string_view style =
      withoutUnderscores(check_.show(expect(Identifier, "a kind of format").text));
  const auto position = [&] {
    expect(Comma, "','");
    const ConstantExpr* given = check_.integerConstant(assignment(), "the number of a parameter");
    return static_cast<uint8_t>(given && given->bits <= UINT8_MAX ? given->bits : 0);
  };
  const FormatUse use{style.ends_with("scanf"), position(), position()};
  if (use.scans || style == "printf" || style == "gnu_printf") into.format = use;
  close();
}

void Parser::modeAttribute(Attributes& into) {
  open();
  const Token& token = expect(Identifier, "a mode");
  const std::string_view mode = withoutUnderscores(check_.show(token.text));
  const unsigned word = check_.unit.target.wordBytes;
  const std::pair<std::string_view, unsigned> sizes[] = {
      {"QI", 1}, {"byte", 1}, {"HI", 2},      {"SI", 4},        {"SF", 4},
      {"DI", 8}, {"DF", 8},   {"word", word}, {"pointer", word}};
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
