// The keywords of C and GNU C. The lexer leaves them as identifiers, and the parser looks them up
// in this table.
#pragma once

#include <vector>

#include "frontend/translate.h"

namespace dagcc::frontend {

// clang-format off
enum class Keyword : uint8_t {
  None,
  // Those that can begin a declaration. From Const on, they can begin a type name too.
  Typedef, Extern, Static, Auto, Register,  // In the order of StorageClass.
  Inline, Noreturn, ThreadLocal, Constexpr,
  Const, Volatile, Restrict, Atomic, Alignas, Attribute,
  Void, Bool, Char, Short, Int, Long, Float, Double, Signed, Unsigned, Int128, Complex,
  Struct, Union, Enum, Typeof, TypeofUnqual, FloatN, AutoType,
  UnsupportedType,

  If, Else, While, Do, For, Switch, Case, Default, Goto, Break, Continue, Return,
  StaticAssert, Asm, Extension, LocalLabel,
  Sizeof, Alignof, RealPart, ImaginaryPart, Generic, True, False, Nullptr,
  VaArg, Offsetof, TypesCompatible, ConvertVector,
};
// clang-format on

constexpr bool beginsDeclaration(Keyword word) {
  return word >= Keyword::Typedef && word <= Keyword::UnsupportedType;
}
constexpr bool beginsTypeName(Keyword word) {
  return word >= Keyword::Const && word <= Keyword::UnsupportedType;
}

// The keyword, if any, for every Name in `names`, indexed by Name.
std::vector<Keyword> keywordTable(Names& names, const LanguageOptions& options);

}  // namespace dagcc::frontend
