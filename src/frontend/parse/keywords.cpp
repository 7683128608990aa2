#include "frontend/parse/keywords.h"

namespace dagcc::frontend {
namespace {

using enum Keyword;

struct Spelling {
  std::string_view text;
  Keyword keyword;
  Standard since = Standard::C89;
  bool isGnu = false;  // The GNU dialects have it whatever the standard.
};

// clang-format off
constexpr Spelling kSpellings[] = {
    {"typedef", Typedef}, {"extern", Extern}, {"static", Static}, {"auto", Auto},
    {"register", Register}, {"const", Const}, {"volatile", Volatile}, {"void", Void},
    {"char", Char}, {"short", Short}, {"int", Int}, {"long", Long}, {"float", Float},
    {"double", Double}, {"signed", Signed}, {"unsigned", Unsigned}, {"struct", Struct},
    {"union", Union}, {"enum", Enum}, {"if", If}, {"else", Else}, {"while", While}, {"do", Do},
    {"for", For}, {"switch", Switch}, {"case", Case}, {"default", Default}, {"goto", Goto},
    {"break", Break}, {"continue", Continue}, {"return", Return}, {"sizeof", Sizeof},

    {"inline", Inline, Standard::C99, true}, {"restrict", Restrict, Standard::C99},
    {"_Bool", Bool}, {"_Noreturn", Noreturn}, {"_Alignas", Alignas}, {"_Alignof", Alignof},
    {"_Generic", Generic}, {"_Static_assert", StaticAssert}, {"_Thread_local", ThreadLocal},

    {"bool", Bool, Standard::C23}, {"true", True, Standard::C23}, {"false", False, Standard::C23},
    {"nullptr", Nullptr, Standard::C23}, {"alignas", Alignas, Standard::C23},
    {"alignof", Alignof, Standard::C23}, {"static_assert", StaticAssert, Standard::C23},
    {"thread_local", ThreadLocal, Standard::C23}, {"typeof", Typeof, Standard::C23, true},
    {"typeof_unqual", TypeofUnqual, Standard::C23}, {"constexpr", Constexpr, Standard::C23},

    {"__const", Const}, {"__const__", Const}, {"__volatile", Volatile}, {"__volatile__", Volatile},
    {"__restrict", Restrict}, {"__restrict__", Restrict}, {"__inline", Inline},
    {"__inline__", Inline}, {"__signed", Signed}, {"__signed__", Signed}, {"__typeof", Typeof},
    {"__typeof__", Typeof}, {"__typeof_unqual__", TypeofUnqual}, {"__alignof", Alignof},
    {"__alignof__", Alignof}, {"__asm", Asm}, {"__asm__", Asm}, {"__attribute", Attribute},
    {"__attribute__", Attribute}, {"__extension__", Extension}, {"__label__", LocalLabel},
    {"__auto_type", AutoType}, {"__thread", ThreadLocal},
    {"__builtin_va_arg", VaArg}, {"__builtin_offsetof", Offsetof},
    {"__builtin_types_compatible_p", TypesCompatible}, {"__builtin_convertvector", ConvertVector},

    {"__real", RealPart}, {"__real__", RealPart}, {"__imag", ImaginaryPart},
    {"__imag__", ImaginaryPart}, {"_Complex", Complex}, {"__complex", Complex},
    {"__complex__", Complex}, {"_Atomic", Atomic}, {"__int128", Keyword::Int128}, {"__int128__", Keyword::Int128},
    {"_Float32", FloatN}, {"_Float64", FloatN}, {"_Float32x", FloatN}, {"_Float128", FloatN},
    {"_Float64x", FloatN},

    {"_Imaginary", UnsupportedType}, {"_BitInt", UnsupportedType}, {"_Float16", UnsupportedType},
    {"__fp16", UnsupportedType}, {"__float128", UnsupportedType}, {"_Decimal32", UnsupportedType},
    {"_Decimal64", UnsupportedType}, {"_Decimal128", UnsupportedType},
};
// clang-format on

}  // namespace

std::vector<Keyword> keywordTable(Names& names, const LanguageOptions& options) {
  std::vector<Keyword> table(names.size() + std::size(kSpellings) + 1);
  for (const Spelling& spelling : kSpellings) {
    if (options.standard >= spelling.since || (spelling.isGnu && options.gnuKeywords))
      table[names.intern(spelling.text).index] = spelling.keyword;
  }
  if (options.gnuKeywords) table[names.intern("asm").index] = Asm;
  return table;
}

}  // namespace dagcc::frontend
