// -Wformat: checks the arguments of the printf and scanf families against a literal format string
// (C17 7.21.6).
#include <algorithm>

#include "frontend/warn/warn.h"

namespace dagcc::frontend {
namespace {

using enum TypeKind;

struct LibraryFormat {
  std::string_view name;
  FormatUse use;
};
constexpr LibraryFormat kLibrary[] = {{"printf", {false, 1, 2}},  {"fprintf", {false, 2, 3}},
                                      {"sprintf", {false, 2, 3}}, {"snprintf", {false, 3, 4}},
                                      {"dprintf", {false, 2, 3}}, {"scanf", {true, 1, 2}},
                                      {"fscanf", {true, 2, 3}},   {"sscanf", {true, 2, 3}}};

// A conversion specification. `%-8.3lx` has the length modifier "l" and the letter 'x'.
struct Conversion {
  std::string_view text;
  std::string_view length;
  char letter = 0;  // 0 if the format ends first.
  unsigned stars = 0;
};

Conversion readConversion(std::string_view format) {
  const auto skip = [&](size_t from, std::string_view any) {
    return std::min(format.size(), format.find_first_not_of(any, from));
  };
  const size_t length = skip(1, "-+ #'0123456789.*");
  const size_t letter = skip(length, "hlLqjzt");
  Conversion conversion{.length = format.substr(length, letter - length)};
  size_t end = letter;
  if (letter < format.size()) conversion.letter = format[end++];
  if (conversion.letter == '[') {  // A `]` that comes first is one of the set.
    const size_t close = format.find(']', end + (format.substr(end).starts_with('^') ? 2 : 1));
    if (close == std::string_view::npos) conversion.letter = 0;
    end = conversion.letter ? close + 1 : format.size();
  }
  conversion.text = format.substr(0, end);
  conversion.stars = std::ranges::count(format.substr(0, length), '*');
  return conversion;
}

// A mismatch in signedness alone is accepted, as it is by GCC and Clang.
TypeKind withoutSign(TypeKind kind) {
  if (kind >= Char && kind <= UChar) return Char;
  const bool isUnsigned = kind == UShort || kind == UInt || kind == ULong || kind == ULongLong;
  return isUnsigned ? static_cast<TypeKind>(static_cast<int>(kind) - 1) : kind;
}

bool fits(const Type* given, const Type* wanted) {
  if (!wanted->isPointer()) return withoutSign(given->kind) == withoutSign(wanted->kind);
  return given->isPointer() && (wanted->element->isVoid() || given->element->isVoid() ||
                                fits(given->element, wanted->element));
}

// The usual conversion specification for a printf argument, or for a scanf argument's pointee.
std::string_view conversionFor(const Type* type, bool scans) {
  constexpr std::pair<TypeKind, std::string_view> kUsual[] = {
      {Short, "%hd"}, {UShort, "%hu"},    {Int, "%d"},         {UInt, "%u"},  {Long, "%ld"},
      {ULong, "%lu"}, {LongLong, "%lld"}, {ULongLong, "%llu"}, {Float, "%f"}, {LongDouble, "%Lf"}};
  if (type->isPointer() && !scans) return type->element->isCharacter() ? "%s" : "%p";
  if (type->is(Double)) return scans ? "%lf" : "%f";
  for (const auto& [kind, conversion] : kUsual) {
    if (type->is(kind)) return conversion;
  }
  return "";
}

class FormatChecker {
 public:
  FormatChecker(bool scans, ExprList values, SourceLoc loc, TranslationUnit& unit,
                Diagnostics& diagnostics)
      : scans_(scans), values_(values), loc_(loc), unit_(unit), diagnostics_(diagnostics) {}

  void check(std::string_view format) {
    for (size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
      const Conversion conversion = readConversion(format.substr(at));
      if (!takeValuesOf(conversion)) return;
      format.remove_prefix(at + conversion.text.size());
    }
    if (!values_.empty()) warn(values_[0]->loc, "the format has no conversion for this argument");
  }

 private:
  void warn(SourceLoc loc, const std::string& message) {
    diagnostics_.warning(Warning::Format, loc, "{}", message);
  }

  const Type* integerType(std::string_view length, bool isSigned) const {
    const unsigned word = unit_.target.wordBytes;
    const std::pair<std::string_view, unsigned> sizes[] = {{"hh", 1},   {"h", 2},    {"", 4},
                                                           {"z", word}, {"t", word}, {"j", 8}};
    for (const auto& [name, bytes] : sizes) {
      if (name == length) return unit_.types.integer(bytes, isSigned);
    }
    if (length == "l") return unit_.types[isSigned ? Long : ULong];
    if (length == "ll" || length == "q" || length == "L")
      return unit_.types[isSigned ? LongLong : ULongLong];
    return nullptr;
  }

  // The type that the argument must have, or null if the conversion is invalid.
  const Type* wantedBy(const Conversion& conversion) const {
    TypeTable& types = unit_.types;
    const std::string_view length = conversion.length;
    const auto isAmong = [&](std::string_view letters) {
      return letters.find(conversion.letter) != std::string_view::npos;
    };
    if (isAmong(scans_ ? "sc[" : "s")) return types.pointerTo(types[length.empty() ? Char : Int]);
    const Type* value = nullptr;
    if (isAmong("dincuoxXb")) value = integerType(length, isAmong("dinc"));
    if (isAmong("c")) value = types[Int];
    if (isAmong("p")) value = types.pointerTo(types[Void]);
    if (isAmong("aAeEfFgG"))
      value = types[length == "L" ? LongDouble : length == "l" ? Double : Float];
    if (!value) return nullptr;
    return scans_ || isAmong("n") ? types.pointerTo(value) : types.defaultArgumentPromotion(value);
  }

  std::string hintFor(const Type* given, const Type* wanted) const {
    if (scans_ && !given->isPointer()) return fits(given, wanted->element) ? "; add '&'" : "";
    const std::string_view usual = conversionFor(scans_ ? given->element : given, scans_);
    return usual.empty() ? "" : fmt::format("; '{}' fits", usual);
  }

  // Each returns whether the remaining conversions can still be matched with their arguments.
  bool takeValuesOf(const Conversion& conversion) {
    const char letter = conversion.letter;
    // POSIX's positional arguments (`%1$d`) and scanf's allocating `%m` are not checked.
    if (letter == '$' || (letter == 'm' && scans_)) return false;
    if (letter == '%' || letter == 'm') return true;
    const Type* wanted = letter ? wantedBy(conversion) : nullptr;
    if (!wanted) {
      const std::string_view text = conversion.text;
      const bool isPrintable =
          std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
      warn(loc_, fmt::format("'{}' is not a conversion; '%%' stands for a percent sign",
                             isPrintable ? text : "%"));
      return false;
    }
    if (scans_ && conversion.stars != 0) return true;
    for (unsigned i = 0; i < conversion.stars; ++i) {
      if (!takeValue("*", unit_.types[Int])) return false;
    }
    return takeValue(letter == '[' ? "%[" : conversion.text, wanted);
  }

  bool takeValue(std::string_view text, const Type* wanted) {
    if (values_.empty()) {
      warn(loc_,
           fmt::format("'{}' has no argument; it needs {}", text, quote(wanted, unit_.names)));
      return false;
    }
    const Expr* value = values_.front();
    values_ = values_.subspan(1);
    const Type* given = value->type;
    if (given->isError() || fits(given, wanted)) return true;
    warn(value->loc,
         fmt::format("'{}' needs {}, but this is {}{}", text, quote(wanted, unit_.names),
                     quote(given, unit_.names), text == "*" ? "" : hintFor(given, wanted)));
    return true;
  }

  bool scans_;
  ExprList values_;  // The arguments that no conversion has consumed yet.
  SourceLoc loc_;
  TranslationUnit& unit_;
  Diagnostics& diagnostics_;
};

// The string literal whose first character the pointer points to, or null.
const StringExpr* literalBehind(const Expr* pointer) {
  pointer = uncastPointer(pointer);
  if (!pointer->is(ExprKind::AddressOf) || !operandOf(pointer)->is(ExprKind::String))
    return nullptr;
  return &operandOf(pointer)->as<StringExpr>();
}

// Whether the string is fixed in the source, so that the program's input cannot control it.
bool isFixedText(const Expr* pointer) {
  pointer = uncastPointer(pointer);
  const auto symbolOf = [](const Expr* access) {
    const Expr* named = operandOf(access);
    return named->is(ExprKind::Reference) ? named->as<SymbolExpr>().symbol : nullptr;
  };
  switch (pointer->kind) {
    case ExprKind::Conditional:
      return isFixedText(pointer->as<ConditionalExpr>().ifTrue) &&
             isFixedText(pointer->as<ConditionalExpr>().ifFalse);
    case ExprKind::PointerAdd: return isFixedText(pointer->as<BinaryExpr>().left);
    case ExprKind::Call: {  // Of a `format_arg` function, like `gettext`.
      const auto& call = pointer->as<CallExpr>();
      const Symbol* callee = call.callee->is(ExprKind::AddressOf) ? symbolOf(call.callee) : nullptr;
      const size_t position = callee ? callee->rare.formatArgument : 0;
      return position != 0 && position <= call.arguments.size() &&
             isFixedText(call.arguments[position - 1]);
    }
    case ExprKind::AddressOf:
    case ExprKind::Read: {
      const Symbol* variable = symbolOf(pointer);
      return operandOf(pointer)->is(ExprKind::String) ||
             (variable && variable->type->has(kConst) && variable->initializer);
    }
    default: return asConstant(pointer) != nullptr || pointer->isError();
  }
}

FormatUse formatUseOf(const Symbol& function, const Names& names) {
  // An inline definition is a fortified header's wrapper of the library's function.
  if (function.format.string != 0 || (function.isDefined && !function.isInlineDefinition))
    return function.format;
  const auto* row = std::ranges::find(kLibrary, names[function.name], &LibraryFormat::name);
  return row == std::end(kLibrary) ? FormatUse() : row->use;
}

}  // namespace

void warnOfFormat(const Symbol& function, ExprList arguments, TranslationUnit& unit,
                  Diagnostics& diagnostics) {
  const FormatUse use = formatUseOf(function, unit.names);
  if (use.string == 0 || use.firstValue <= use.string || use.firstValue > arguments.size() + 1)
    return;
  const Expr* format = arguments[use.string - 1];
  if (!isFixedText(format)) {
    // With no arguments to convert, the string was probably meant to be printed as it is.
    const bool isAlone = use.firstValue > arguments.size();
    diagnostics.warning(isAlone && diagnostics.warningSettings().isOn(Warning::FormatSecurity)
                            ? Warning::FormatSecurity
                            : Warning::FormatNonliteral,
                        format->loc, "this format is not a string literal{}",
                        isAlone ? ", and a '%' in it would read arguments that are not there" : "");
  }
  const StringExpr* literal = literalBehind(format);
  if (!literal || !literal->type->element->isCharacter()) return;
  FormatChecker(use.scans, arguments.subspan(use.firstValue - 1), literal->loc, unit, diagnostics)
      .check(literal->bytes.substr(0, literal->bytes.find('\0')));
}

}  // namespace dagcc::frontend
