// Recognizing C library functions without their headers. This is needed to call `__builtin_NAME`,
// to give an implicitly declared function its real type, and to tell the library's functions from a
// program's own with the same names.
#include "ir/library.h"

#include <algorithm>

#include "frontend/check/checker.h"
#include "support/small_vector.h"

namespace dagcc::frontend {
namespace {

constexpr std::pair<std::string_view, Primitive> kPrimitives[] = {
    {"memcpy", Primitive::MemCopy},     {"memmove", Primitive::MemMove},
    {"memset", Primitive::MemSet},      {"alloca", Primitive::Alloca},
    {"fabs", Primitive::AbsoluteValue}, {"fabsf", Primitive::AbsoluteValue},
    {"sqrt", Primitive::SquareRoot},    {"sqrtf", Primitive::SquareRoot},
};

// Treating a function as returning twice only inhibits optimization, so matching the name is
// enough.
constexpr std::string_view kReturnTwice = "setjmp _setjmp sigsetjmp __sigsetjmp vfork getcontext";

const Type* decode(TypeTable& types, char letter) {
  using enum TypeKind;
  switch (letter) {
    case 'v': return types[Void];
    case 'i': return types[Int];
    case 'l': return types[Long];
    case 'q': return types[LongLong];
    case 'z': return types.sizeType();
    case 'f': return types[Float];
    case 'd': return types[Double];
    case 'o':
    case 'p': return types.pointerTo(types[Void]);
    case 'P': return types.pointerTo(types.qualified(types[Void], kConst));
    case 's': return types.pointerTo(types[Char]);
    default: return types.pointerTo(types.qualified(types[Char], kConst));
  }
}

// Old programs declare library functions loosely: with another integer type of the same width for
// `size_t`, without `const`, or with `char *` for `void *`.
bool fitsLetter(TypeTable& types, const Type* declared, char letter) {
  const Type* wanted = decode(types, letter);
  if (letter == 'V') return declared->isRecord();
  if (letter == 'z') return declared->isInteger() && declared->size == wanted->size;
  if (!wanted->isPointer()) return declared->kind == wanted->kind;
  return declared->isPointer() &&
         (letter == 'o' || declared->element->isVoid() || declared->element->isCharacter());
}

bool fitsPrototype(TypeTable& types, const Type* declared, std::string_view prototype) {
  if (!fitsLetter(types, declared->element, prototype[0])) return false;
  const bool isVariadic = prototype.ends_with('.');
  return !declared->hasPrototype ||
         (declared->isVariadic == isVariadic &&
          std::ranges::equal(
              declared->parameters, prototype.substr(1, prototype.size() - 1 - isVariadic),
              [&](const Type* type, char letter) { return fitsLetter(types, type, letter); }));
}

}  // namespace

const ir::LibraryFunction* longDoubleFormOf(std::string_view name) {
  if (!name.ends_with('l')) return nullptr;
  const ir::LibraryFunction* plain = ir::findLibraryFunction(name.substr(0, name.size() - 1));
  return plain && plain->prototype.find('d', 1) != std::string::npos ? plain : nullptr;
}

const Type* Checker::libraryType(std::string_view name) {
  const ir::LibraryFunction* known = ir::findLibraryFunction(name);
  const bool isLong = !known;
  if (isLong) known = longDoubleFormOf(name);
  if (!known) return nullptr;
  const auto typeOf = [&](char letter) {
    return letter == 'V'             ? vaList_
           : isLong && letter == 'd' ? types[TypeKind::LongDouble]
                                     : decode(types, letter);
  };
  const std::string_view prototype = known->prototype;
  SmallVector<const Type*> parameters;
  for (const char letter : prototype.substr(1)) {
    if (letter != '.') parameters.push_back(typeOf(letter));
  }
  return types.function(typeOf(prototype[0]), parameters, prototype.ends_with('.'));
}

bool Checker::isLibraryName(std::string_view name) const {
  const ir::LibraryFunction* known = ir::findLibraryFunction(name);
  if (!known) return false;
  // Indexed by the standard that added the function. The GNU dialects have them all.
  const bool isInForce[] = {true, options.standard >= Standard::C99,
                            options.standard >= Standard::C11, false};
  return options.gnuKeywords || isInForce[static_cast<size_t>(known->since)];
}

void Checker::recognizeLibraryFunction(Symbol& function) {
  const std::string_view name = show(function.name);
  if (listsWord(kReturnTwice, name)) function.attributes |= ir::kReturnsTwice;
  const ir::LibraryFunction* known = ir::findLibraryFunction(name);
  if (!known) return;
  // No library has a function `alloca`, so it is a builtin even under -fno-builtin.
  const bool isLibrarys =
      (options.builtins || name == "alloca") &&
      fitsPrototype(types, function.type, known->prototype) &&
      (isLibraryName(name) || diagnostics.files().position(function.loc).isSystem);
  if (!isLibrarys) {
    function.attributes |= ir::kNoBuiltin;
    return;
  }
  // `int printf();` must still be called with the variadic calling convention.
  if (!function.type->hasPrototype && known->prototype.ends_with('.'))
    function.type = libraryType(name);
  if ((known->traits & ir::kNeverReturns) != 0) function.attributes |= ir::kNoReturn;
  if ((known->traits & (ir::kComputes | ir::kReadsArguments | ir::kSetsErrno)) != 0)
    function.attributes |= ir::kNoUnwind;
  for (const auto& [primitiveName, primitive] : kPrimitives) {
    if (name == primitiveName) function.builtin = primitive;
  }
}

Symbol* Checker::declareImplicitly(Name name, const Type* type, SourceLoc loc) {
  Symbol*& known = symbolWithLinkage(name);
  if (!known) {
    known = newSymbol(SymbolKind::Function, name, loc, type);
    known->linkage = Linkage::External;
    known->isStatic = known->isImplicit = true;
    recognizeLibraryFunction(*known);
  }
  return known;
}

// `__builtin_NAME` is the library's function, even within an inline wrapper that is called NAME.
const Symbol* Checker::declareBuiltin(Name name, const Type* type, SourceLoc loc) {
  const Name plain = unit.names.intern(show(name).substr(kBuiltinPrefix.size()));
  if (const Symbol* known = symbolWithLinkage(name)) return known;
  Symbol* function = newSymbol(SymbolKind::Function, plain, loc, type);
  function->linkage = Linkage::External;
  function->isStatic = function->isImplicit = true;
  if (const Symbol* declared = symbolWithLinkage(plain))
    function->assemblyName = declared->assemblyName;
  recognizeLibraryFunction(*function);
  unit.aliases.push_back(function);
  return symbolWithLinkage(name) = function;
}

}  // namespace dagcc::frontend
