// The checker's initialization, and the diagnostics that all its parts share.
#include "frontend/check/checker.h"

#include "frontend/ast/exposures.h"

namespace dagcc::frontend {

Checker::Checker(TranslationUnit& unit, const LanguageOptions& options, Diagnostics& diagnostics)
    : unit(unit),
      types(unit.types),
      options(options),
      diagnostics(diagnostics),
      symbols(unit.names.size()) {
  context.code = options.code;
  predeclareTypes();
}

const Type* Checker::makeVaList() {
  if (unit.target.vaList == ir::VaListStyle::Pointer) return types.pointerTo(types[TypeKind::Void]);
  Names& names = unit.names;
  Tag& list = types.newTag(TagKind::Struct, names.intern("__va_list"), {});
  if (unit.target.vaList == ir::VaListStyle::Cursor) {
    list.members = {{.name = names.intern("__ap"), .type = types.pointerTo(types[TypeKind::Void])}};
  } else {
    list.members = {
        {.name = names.intern("__base"), .type = types.pointerTo(types[TypeKind::Char])},
        {.name = names.intern("__offset"), .type = types[TypeKind::Int]}};
  }
  finishRecord(list, {}, 0);
  expose(list.type(), ExposureCause::VaList, {});
  return list.type();
}

void Checker::predeclareTypes() {
  Names& names = unit.names;
  vaList_ = makeVaList();
  symbols.bind(newSymbol(SymbolKind::Typedef, names.intern("__builtin_va_list"), {}, vaList_));
  if (unit.target.wordBytes < 8) return;
  for (const bool isSigned : {true, false}) {
    const Name name = names.intern(isSigned ? "__int128_t" : "__uint128_t");
    symbols.bind(newSymbol(SymbolKind::Typedef, name, {}, types.integer(16, isSigned)));
  }
}

const Expr* Checker::poison(SourceLoc loc) {
  return make<Expr>(Expr{.isLvalue = true, .loc = loc, .type = types[TypeKind::Error]});
}

void Checker::extension(SourceLoc loc, std::string_view what) {
  if ((options.pedantic || options.pedanticErrors) && extensionDepth == 0)
    tolerate(loc, fmt::format("ISO C does not allow {}", what), Warning::Pedantic);
}

void Checker::tolerate(SourceLoc loc, std::string_view message, Warning which) {
  if (options.pedanticErrors) {
    diagnostics.error(loc, "{}", message);
  } else {
    diagnostics.warning(which, loc, "{}", message);
  }
}

void Checker::obsolete(SourceLoc loc, std::string_view message, Warning which) {
  if (options.standard == Standard::C89) return;
  if (options.gnuKeywords && options.standard < Standard::C23) return tolerate(loc, message, which);
  diagnostics.error(loc, "{}", message);
}

void Checker::checkAvailability(Availability availability, Name name, SourceLoc loc) {
  if (availability.kind == Availability::Available) return;
  // A function that is itself deprecated or unavailable may use other such declarations.
  if (currentFunction() && currentFunction()->availability.kind >= availability.kind) return;
  const std::string why =
      availability.message ? fmt::format(": {}", show(availability.message)) : "";
  if (availability.kind == Availability::Unavailable) {
    diagnostics.error(loc, "'{}' is unavailable{}", show(name), why);
  } else {
    diagnostics.warning(Warning::DeprecatedDeclarations, loc, "'{}' is deprecated{}", show(name),
                        why);
  }
}

}  // namespace dagcc::frontend
