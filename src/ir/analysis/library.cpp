#include "ir/analysis/library.h"

#include <algorithm>

namespace dagcc::ir {
namespace {

struct Family {
  unsigned parameters;
  uint8_t traits;
  std::string_view names;  // Each with a space on both sides.
  bool hasFloatForms = false;
};

constexpr Family kFamilies[] = {
    {1, kComputes, " abs labs llabs "},
    {1, kComputes, " fabs floor ceil trunc round ", true},
    {2, kComputes, " fmin fmax copysign ", true},
    // The locale's tables are reached through thread-local variables, which do not move.
    {0, kComputes, " __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc "},
    {1, kSetsErrno,
     " sqrt cbrt sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p ",
     true},
    {2, kSetsErrno, " pow fmod atan2 hypot ldexp ", true},
    {1, kReadsArguments,
     " isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct isspace "
     "isupper isxdigit tolower toupper "},
    {1, kReadsArguments | kKeepsNoPointer, " strlen "},
    {2, kReadsArguments | kKeepsNoPointer, " strcmp strspn strcspn strnlen "},
    {3, kReadsArguments | kKeepsNoPointer, " strncmp memcmp "},
    {2, kReadsArguments, " strchr strrchr strstr strpbrk "},
    {3, kReadsArguments, " memchr "},
    {2, kReadsArguments | kWritesFirst, " strcpy strcat "},
    {3, kReadsArguments | kWritesFirst, " strncpy strncat memcpy memmove memset "},
    {1, kAllocates | kSetsErrno, " malloc "},
    {2, kAllocates | kSetsErrno, " calloc "},
    {1, kWritesFirst | kSetsErrno | kKeepsNoPointer | kReleases, " free "},
    {1, kKeepsNoPointer, " printf puts atoi atol atof "},
    {2, kKeepsNoPointer, " fprintf sprintf fputs "},
    {3, kKeepsNoPointer, " snprintf "},
    {4, kKeepsNoPointer, " fread fwrite "},
    {0, kNeverReturns, " abort "},
    {1, kNeverReturns, " exit _Exit "},
    {2, kNeverReturns, " longjmp "},
};

bool lists(std::string_view names, std::string_view name) {
  if (name.empty() || name.find(' ') != std::string_view::npos) return false;
  for (size_t at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
    if (names[at - 1] == ' ' && names[at + name.size()] == ' ') return true;
  }
  return false;
}

}  // namespace

uint8_t libraryTraits(std::string_view name, size_t namedParameters) {
  for (const Family& family : kFamilies) {
    if (family.parameters != namedParameters) continue;
    const bool isFloatForm = family.hasFloatForms && name.ends_with('f');
    if (lists(family.names, name) ||
        (isFloatForm && lists(family.names, name.substr(0, name.size() - 1))))
      return family.traits;
  }
  return 0;
}

}  // namespace dagcc::ir
