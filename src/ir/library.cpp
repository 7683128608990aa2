#include "ir/library.h"

#include <algorithm>
#include <map>

#include "support/text.h"

namespace dagcc::ir {
namespace {

using enum Edition;

struct Family {
  std::string_view prototype;
  Edition since;
  LibraryTraits traits;
  std::string_view names;
};

constexpr LibraryTraits kInspects = kReadsArguments | kKeepsNoPointer;
constexpr LibraryTraits kCopies = kReadsArguments | kWritesFirst;

// A function of doubles also has a form for floats, from C99 on, whose name ends in `f`.
constexpr Family kFamilies[] = {
    {"ii", C89, kComputes, "abs"},
    {"ll", C89, kComputes, "labs"},
    {"qq", C99, kComputes, "llabs"},
    {"dd", C89, kComputes, "fabs floor ceil"},
    {"dd", C99, kComputes, "trunc round"},
    {"ddd", C99, kComputes, "fmin fmax copysign"},
    {"dd", C89, kSetsErrno, "sqrt sin cos tan asin acos atan sinh cosh tanh exp log log10"},
    {"dd", C99, kSetsErrno, "cbrt exp2 expm1 log2 log1p"},
    {"ddd", C89, kSetsErrno, "pow fmod atan2"},
    {"ddd", C99, kSetsErrno, "hypot"},
    {"ddi", C89, kSetsErrno, "ldexp"},
    {"dd", C99, 0, "rint nearbyint asinh acosh atanh erf erfc tgamma lgamma logb"},
    {"ddd", C99, 0, "nextafter remainder fdim"},
    {"dddd", C99, 0, "fma"},
    {"ddi", C99, 0, "scalbn"},
    {"ld", C99, 0, "lrint lround"},
    {"qd", C99, 0, "llrint llround"},
    {"id", C99, 0, "ilogb"},

    // The locale's tables are reached through thread-local variables, which do not move.
    {"o", C89, kComputes, "__errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc"},
    {"ii", C89, kReadsArguments,
     "isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
     "tolower toupper"},

    {"zS", C89, kInspects, "strlen"},
    {"zSz", Extension, kInspects, "strnlen"},
    {"zSS", C89, kInspects, "strspn strcspn"},
    {"iSS", C89, kInspects, "strcmp"},
    {"iSSz", C89, kInspects, "strncmp"},
    {"iPPz", C89, kInspects, "memcmp"},
    {"sSi", C89, kReadsArguments, "strchr strrchr"},
    {"sSS", C89, kReadsArguments, "strstr strpbrk"},
    {"pPiz", C89, kReadsArguments, "memchr"},
    {"ssS", C89, kCopies, "strcpy strcat"},
    {"ssSz", C89, kCopies, "strncpy strncat"},
    {"ppPz", C89, kCopies, "memcpy memmove"},
    {"ppiz", C89, kCopies, "memset"},
    {"ppPz", Extension, 0, "mempcpy"},
    {"iPPz", Extension, 0, "bcmp"},
    {"vpz", Extension, 0, "bzero"},
    {"vPpz", Extension, 0, "bcopy"},
    {"sS", Extension, 0, "strdup"},
    {"ssS", Extension, 0, "stpcpy"},
    {"ssSz", Extension, 0, "stpncpy"},
    {"iSS", Extension, 0, "strcasecmp"},
    {"iSSz", Extension, 0, "strncasecmp"},
    {"sSi", Extension, 0, "index rindex"},

    {"pz", C89, kAllocates | kSetsErrno, "malloc"},
    {"pzz", C89, kAllocates | kSetsErrno, "calloc"},
    {"vp", C89, kWritesFirst | kSetsErrno | kKeepsNoPointer | kReleases, "free"},
    {"ppz", C89, 0, "realloc"},
    {"pzz", C11, 0, "aligned_alloc"},
    {"pz", Extension, 0, "alloca"},

    {"iS.", C89, kKeepsNoPointer | kFormats, "printf"},
    {"ioS.", C89, kKeepsNoPointer | kFormats, "fprintf"},
    {"isS.", C89, kKeepsNoPointer | kFormats, "sprintf"},
    {"iszS.", C99, kKeepsNoPointer | kFormats, "snprintf"},
    {"iS", C89, kKeepsNoPointer, "puts atoi"},
    {"lS", C89, kKeepsNoPointer, "atol"},
    {"dS", C89, kKeepsNoPointer, "atof"},
    {"iSo", C89, kKeepsNoPointer, "fputs"},
    {"zpzzo", C89, kKeepsNoPointer, "fread"},
    {"zPzzo", C89, kKeepsNoPointer, "fwrite"},
    {"iS.", C89, 0, "scanf"},
    {"ioS.", C89, 0, "fscanf"},
    {"iSS.", C89, 0, "sscanf"},
    {"ii", C89, 0, "putchar"},
    {"iio", C89, 0, "fputc putc"},

    {"v", C89, kNeverReturns, "abort"},
    {"vi", C89, kNeverReturns, "exit _Exit"},
    {"vi", C89, 0, "_exit"},
    {"voi", C89, kNeverReturns, "longjmp"},
    {"iSV", C89, 0, "vprintf"},
    {"ioSV", C89, 0, "vfprintf"},
    {"isSV", C89, 0, "vsprintf"},
    {"iszSV", C99, 0, "vsnprintf"},
    {"vpp", Extension, 0, "__clear_cache"},
    // What the fortified headers call. Each takes the size of its buffer, and those that format a
    // flag before that.
    {"ppPzz", Extension, 0, "__memcpy_chk __memmove_chk __mempcpy_chk"},
    {"ppizz", Extension, 0, "__memset_chk"},
    {"ssSz", Extension, 0, "__strcpy_chk __stpcpy_chk __strcat_chk"},
    {"ssSzz", Extension, 0, "__strncpy_chk __stpncpy_chk __strncat_chk"},
    {"iiS.", Extension, 0, "__printf_chk"},
    {"ioiS.", Extension, 0, "__fprintf_chk"},
    {"isizS.", Extension, 0, "__sprintf_chk"},
    {"iszizS.", Extension, 0, "__snprintf_chk"},
    {"iiSV", Extension, 0, "__vprintf_chk"},
    {"ioiSV", Extension, 0, "__vfprintf_chk"},
    {"isizSV", Extension, 0, "__vsprintf_chk"},
    {"iszizSV", Extension, 0, "__vsnprintf_chk"},
};

std::map<std::string, LibraryFunction, std::less<>> tabulate() {
  std::map<std::string, LibraryFunction, std::less<>> functions;
  for (const Family& family : kFamilies) {
    const LibraryFunction plain{std::string(family.prototype), family.since, family.traits};
    LibraryFunction forFloats{plain.prototype, std::max(C99, family.since), family.traits};
    std::ranges::replace(forFloats.prototype, 'd', 'f');
    for (const std::string_view name : splitWords(family.names)) {
      functions.emplace(name, plain);
      if (family.prototype.find('d', 1) != std::string_view::npos)
        functions.emplace(std::string(name) + 'f', forFloats);
    }
  }
  return functions;
}

TypeId typeFor(const Types& types, char letter) {
  switch (letter) {
    case 'v': return kVoid;
    case 'i': return kI32;
    case 'l':
    case 'z': return types.intPtr();
    case 'q': return kI64;
    case 'f': return kF32;
    case 'd': return kF64;
    default: return kPtr;
  }
}

}  // namespace

const LibraryFunction* findLibraryFunction(std::string_view name) {
  static const auto kFunctions = tabulate();
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : &found->second;
}

bool hasPrototype(const Types& types, const Signature& signature, std::string_view prototype) {
  const bool isVariadic = prototype.ends_with('.');
  if (isVariadic) prototype.remove_suffix(1);
  const auto fits = [&](char letter, const Parameter& parameter) {
    return parameter.type == typeFor(types, letter) && !parameter.byValue &&
           !parameter.structReturn;
  };
  const size_t named = isVariadic ? signature.namedCount : signature.parameters.size();
  return signature.isVariadic == isVariadic && fits(prototype[0], signature.result) &&
         std::ranges::equal(prototype.substr(1), std::span(signature.parameters).first(named),
                            fits);
}

const LibraryFunction* libraryFunctionOf(const Module& module, GlobalId id) {
  const Global& global = module[id];
  if (!global.isFunction() || global.isDefined() || global.has(kNoBuiltin)) return nullptr;
  const LibraryFunction* known = findLibraryFunction(module.nameOf(id));
  return known && hasPrototype(module.types, module[global.signature], known->prototype) ? known
                                                                                         : nullptr;
}

}  // namespace dagcc::ir
