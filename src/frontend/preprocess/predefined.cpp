#include "frontend/preprocess/predefined.h"

#include <algorithm>

#include "support/bits.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

constexpr std::string_view kOnEveryTarget = R"(#define __dagcc__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "dagcc"
#define __STDC__ 1
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __ELF__ 1
#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __USER_LABEL_PREFIX__
#define __REGISTER_PREFIX__
#define __CHAR_BIT__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __FLT_RADIX__ 2
#define __FLT_EVAL_METHOD__ 0
#define __WINT_MIN__ 0U
#define __SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
)";

struct FloatFact {
  std::string_view name, binary32, binary64, binary128;
  bool takesSuffix = false;
};
constexpr FloatFact kFloatFacts[] = {
    {"MANT_DIG", "24", "53", "113"},
    {"DIG", "6", "15", "33"},
    {"DECIMAL_DIG", "9", "17", "36"},
    {"MIN_EXP", "(-125)", "(-1021)", "(-16381)"},
    {"MAX_EXP", "128", "1024", "16384"},
    {"MIN_10_EXP", "(-37)", "(-307)", "(-4931)"},
    {"MAX_10_EXP", "38", "308", "4932"},
    {"HAS_DENORM", "1", "1", "1"},
    {"HAS_INFINITY", "1", "1", "1"},
    {"HAS_QUIET_NAN", "1", "1", "1"},
    {"MAX", "3.4028234663852886e+38", "1.7976931348623157e+308",
     "1.18973149535723176508575932662800702e+4932", true},
    {"MIN", "1.1754943508222875e-38", "2.2250738585072014e-308",
     "3.36210314311209350626267781732175260e-4932", true},
    {"EPSILON", "1.1920928955078125e-7", "2.2204460492503131e-16",
     "1.92592994438723585305597794258492732e-34", true},
    {"DENORM_MIN", "1.4012984643248171e-45", "4.9406564584124654e-324",
     "6.47517511943802511092443895822764655e-4966", true},
};

// Appends the pieces directly: formatting hundreds of lines would slow a small compile noticeably.
void define(std::string& out, std::initializer_list<std::string_view> pieces) {
  out += "#define __";
  for (const std::string_view piece : pieces) out += piece;
  out += '\n';
}

struct IntegerType {
  std::string_view spelling;
  unsigned bits;
  std::string_view suffix;
};

// Which macros a type has, besides the one for its maximum value.
enum Facts : uint8_t { kType = 1, kSize = 2, kWidth = 4, kConstant = 8 };

void defineInteger(std::string& out, std::string_view name, const IntegerType& type, bool isSigned,
                   unsigned facts, std::string_view sizeName = "") {
  const std::string suffix = (isSigned || type.bits < 32 ? "" : "U") + std::string(type.suffix);
  define(out, {name, "_MAX__ ", std::to_string(lowBits(type.bits - (isSigned ? 1 : 0))), suffix});
  const std::string_view sign = !isSigned ? "unsigned " : type.bits == 8 ? "signed " : "";
  if ((facts & kType) != 0) define(out, {name, "_TYPE__ ", sign, type.spelling});
  if ((facts & kWidth) != 0) define(out, {name, "_WIDTH__ ", std::to_string(type.bits)});
  if ((facts & kConstant) != 0) define(out, {name, "_C(c) c", suffix.empty() ? "" : "##", suffix});
  if ((facts & kSize) != 0)
    define(out,
           {"SIZEOF_", sizeName.empty() ? name : sizeName, "__ ", std::to_string(type.bits / 8)});
}

void defineIntegers(std::string& out, const ir::TargetInfo& target) {
  const IntegerType charType{"char", 8, ""};
  const IntegerType shortType{"short", 16, ""};
  const IntegerType intType{"int", 32, ""};
  const IntegerType longType{"long", target.wordBytes * 8, "L"};
  const IntegerType longLongType{"long long", 64, "LL"};
  const IntegerType& word = target.wordBytes == 8 ? longType : intType;
  const IntegerType& widest = target.wordBytes == 8 ? longType : longLongType;

  defineInteger(out, "SCHAR", charType, true, kWidth);
  defineInteger(out, "SHRT", shortType, true, kWidth | kSize, "SHORT");
  defineInteger(out, "INT", intType, true, kWidth | kSize);
  defineInteger(out, "LONG", longType, true, kWidth | kSize);
  defineInteger(out, "LONG_LONG", longLongType, true, kWidth | kSize);
  defineInteger(out, "SIZE", word, false, kType | kWidth | kSize, "SIZE_T");
  defineInteger(out, "PTRDIFF", word, true, kType | kWidth | kSize, "PTRDIFF_T");
  defineInteger(out, "INTPTR", word, true, kType | kWidth | kSize, "POINTER");
  defineInteger(out, "UINTPTR", word, false, kType);
  defineInteger(out, "INTMAX", widest, true, kType | kWidth | kConstant);
  defineInteger(out, "UINTMAX", widest, false, kType | kConstant);
  defineInteger(out, "WCHAR", intType, target.wcharIsSigned, kType | kWidth | kSize, "WCHAR_T");
  defineInteger(out, "WINT", intType, false, kType | kWidth | kSize, "WINT_T");
  defineInteger(out, "SIG_ATOMIC", intType, true, kType | kWidth);
  defineInteger(out, "CHAR16", shortType, false, kType);
  defineInteger(out, "CHAR32", intType, false, kType);
  for (const IntegerType& type : {charType, shortType, intType, widest}) {
    const IntegerType& fast = type.bits == 8 || type.bits == 64 ? type : word;  // As in glibc.
    const std::string bits = std::to_string(type.bits);
    for (const bool isSigned : {true, false}) {
      const std::string stem = isSigned ? "INT" : "UINT";
      defineInteger(out, stem + bits, type, isSigned, kType | kConstant);
      defineInteger(out, (stem + "_LEAST").append(bits), type, isSigned, kType);
      defineInteger(out, (stem + "_FAST").append(bits), fast, isSigned, kType);
    }
  }
}

void defineFloat(std::string& out, std::string_view type, std::string_view FloatFact::* format,
                 std::string_view suffix) {
  for (const FloatFact& fact : kFloatFacts)
    define(out, {type, "_", fact.name, "__ ", fact.*format, fact.takesSuffix ? suffix : ""});
}

void defineFloats(std::string& out, const ir::TargetInfo& target) {
  const bool hasQuad = target.longDouble == ir::FloatFormat::Binary128;
  defineFloat(out, "FLT", &FloatFact::binary32, "F");
  defineFloat(out, "DBL", &FloatFact::binary64, "");
  defineFloat(out, "LDBL", hasQuad ? &FloatFact::binary128 : &FloatFact::binary64, "L");
  defineFloat(out, "FLT32", &FloatFact::binary32, "F32");
  defineFloat(out, "FLT64", &FloatFact::binary64, "F64");
  defineFloat(out, "FLT32X", &FloatFact::binary64, "F32x");
  if (hasQuad) {
    defineFloat(out, "FLT128", &FloatFact::binary128, "F128");
    defineFloat(out, "FLT64X", &FloatFact::binary128, "F64x");
  }
  define(out, {"SIZEOF_LONG_DOUBLE__ ", hasQuad ? "16" : "8"});
  define(out, {"DECIMAL_DIG__ ", hasQuad ? "36" : "17"});
}

// Both targets have a lock-free loop for every size up to 8 bytes.
void defineAtomics(std::string& out) {
  for (const std::string_view bytes : {"1", "2", "4", "8"})
    define(out, {"GCC_HAVE_SYNC_COMPARE_AND_SWAP_", bytes, " 1"});
  for (const std::string_view type :
       splitWords("BOOL CHAR CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER"))
    define(out, {"GCC_ATOMIC_", type, "_LOCK_FREE 2"});
}

// "NAME=VALUE" or "NAME", as after -D. As in GCC, it ends at a line break.
void defineFromFlag(std::string& out, std::string_view text) {
  text = text.substr(0, text.find('\n'));
  const size_t equals = text.find('=');
  const std::string_view value = equals == std::string_view::npos ? "1" : text.substr(equals + 1);
  // The comment stops a trailing backslash from splicing the next line.
  append(out, "#define {} {}{}\n", text.substr(0, equals), value,
         value.ends_with('\\') ? "/**/" : "");
}

}  // namespace

std::string predefinedMacros(const PreprocessOptions& options, const ir::TargetInfo& target) {
  std::string out(kOnEveryTarget);
  if (options.isAssembly) define(out, {"ASSEMBLER__ 1"});
  if (options.standardVersion != 0 && !options.isAssembly)
    define(out, {"STDC_VERSION__ ", std::to_string(options.standardVersion), "L"});
  out += target.wordBytes == 8 ? "#define __LP64__ 1\n#define _LP64 1\n"
                               : "#define __ILP32__ 1\n#define _ILP32 1\n";
  define(out, {"BIGGEST_ALIGNMENT__ ", std::to_string(target.biggestAlign)});
  define(out, {"WCHAR_MIN__ ", target.wcharIsSigned ? "(-__WCHAR_MAX__ - 1)" : "0U"});
  if (!target.charIsSigned) define(out, {"CHAR_UNSIGNED__ 1"});
  defineIntegers(out, target);
  if (target.wordBytes == 8) define(out, {"SIZEOF_INT128__ 16"});
  defineFloats(out, target);
  defineAtomics(out);
  for (const std::string_view macro : target.macros) defineFromFlag(out, macro);
  return out;
}

std::string commandLineDirectives(const PreprocessOptions& options) {
  std::string out;
  for (const MacroFlag& flag : options.macros) {
    // A build may claim another version of GCC, and is not warned of that.
    if (flag.text.starts_with("__GNUC_"))
      append(out, "#undef {}\n", flag.text.substr(0, flag.text.find_first_of("=(\n")));
    if (flag.defines) {
      defineFromFlag(out, flag.text);
    } else {
      append(out, "#undef {}\n", flag.text.substr(0, flag.text.find('\n')));
    }
  }
  for (const std::string& path : options.forcedIncludes) append(out, "#include \"{}\"\n", path);
  return out;
}

}  // namespace dagcc::frontend
