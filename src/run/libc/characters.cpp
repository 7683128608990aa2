// <ctype.h>, <wctype.h>, multibyte conversion and <locale.h>. There are two locales, "C" and
// "C.UTF-8", and they differ only in how wide characters are classed and encoded.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cwchar>
#include <cwctype>

#include "run/libc/environment.h"
#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

struct CharacterClass {
  std::string_view name;
  std::string_view wideName;
  int (*test)(int);
  int (*wideTest)(wint_t);
};

// In the order of their bits in glibc's table.
constexpr CharacterClass kClasses[] = {
    {"isupper", "iswupper", isupper, iswupper},     {"islower", "iswlower", islower, iswlower},
    {"isalpha", "iswalpha", isalpha, iswalpha},     {"isdigit", "iswdigit", isdigit, iswdigit},
    {"isxdigit", "iswxdigit", isxdigit, iswxdigit}, {"isspace", "iswspace", isspace, iswspace},
    {"isprint", "iswprint", isprint, iswprint},     {"isgraph", "iswgraph", isgraph, iswgraph},
    {"isblank", "iswblank", isblank, iswblank},     {"iscntrl", "iswcntrl", iscntrl, iswcntrl},
    {"ispunct", "iswpunct", ispunct, iswpunct},     {"isalnum", "iswalnum", isalnum, iswalnum},
};

bool isAscii(int c) { return c >= 0 && c < 128; }

// The host's function would index its table out of bounds for an arbitrary argument.
Result invokeClassifier(Process& p, AnyFunction function) {
  const int c = readParameter<int>(p, 0);
  if (c < SCHAR_MIN || c > UCHAR_MAX)
    p.processor.undefinedBehaviour(fmt::format("{} is not a character", c));
  if (!isAscii(c)) return {0};
  return Library::invoke<int, int>(p, function);
}

uint16_t classBits(int c) {
  uint16_t bits = 0;
  for (size_t i = 0; i < std::size(kClasses); ++i) {
    if (isAscii(c) && kClasses[i].test(c) != 0) bits |= 1 << i;
  }
  return std::rotl(bits, 8);  // glibc keeps them in big-endian order.
}
int32_t lower(int c) { return isAscii(c) ? std::tolower(c) : c; }
int32_t upper(int c) { return isAscii(c) ? std::toupper(c) : c; }

// The address of a pointer to a table for the characters -128 to 255, as glibc's macros expect.
template <class Entry>
Pointer tableLocation(Process& p, const std::string& name, Entry (*entryFor)(int)) {
  const Pointer pointer = p.staticStorage(name, 8 + 384 * sizeof(Entry));
  const Pointer origin = pointer + 8 + 128 * sizeof(Entry);
  if (p.memory.loadPointer(pointer) == 0) {
    p.memory.storePointer(pointer, origin);
    for (int c = -128; c < 256; ++c) p.memory.store(origin + c * sizeof(Entry), entryFor(c));
  }
  return pointer;
}

const char* setLocale(Process& p, int category, Pointer nameAddress) {
  constexpr int kCharacterType = 0, kAll = 6;
  const bool choosesEncoding = category == kCharacterType || category == kAll;
  if (nameAddress != 0) {
    std::string_view name = p.memory.string(nameAddress);
    for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
      if (const char* value = findVariable(p, variable); value && name.empty()) name = value;
    }
    const bool isUtf8 = name.ends_with(".UTF-8") || name.ends_with(".utf8");
    if (!isUtf8 && !name.empty() && name != "C" && name != "POSIX") return nullptr;
    if (isUtf8 && !p.utf8Locale) p.utf8Locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (isUtf8 && !p.utf8Locale) return nullptr;
    if (choosesEncoding) uselocale(isUtf8 ? p.utf8Locale : LC_GLOBAL_LOCALE);
  }
  return choosesEncoding && uselocale(nullptr) == p.utf8Locale ? "C.UTF-8" : "C";
}

Pointer localeConventions(Process& p) {
  constexpr uint64_t kStrings = 10, kNumbers = 16;  // The decimal point is first.
  const uint64_t word = p.memory.wordBytes;
  const Pointer conventions = p.staticStorage("localeconv", kStrings * word + kNumbers);
  for (uint64_t i = 0; i < kStrings; ++i)
    p.memory.storePointer(conventions + i * word, p.staticCopy(i == 0 ? "." : ""));
  const char charMax = p.platform.genericOrSunway<char>(static_cast<char>(UCHAR_MAX), SCHAR_MAX);
  p.memory.write(conventions + kStrings * word, std::string(kNumbers, charMax));
  return conventions;
}

// Neither encoding has shift states, so an incomplete character is simply not consumed.
constexpr uint64_t kInvalid = -1;
constexpr uint64_t kIncomplete = -2;

uint64_t decode(Process& p, Pointer to, Pointer from, uint64_t limit) {
  if (from == 0) return 0;
  std::mbstate_t state{};
  wchar_t wide = 0;
  for (uint64_t used = 0; used < limit; ++used) {
    const char byte = p.memory.load<char>(from + used);
    const uint64_t status = std::mbrtowc(&wide, &byte, 1, &state);
    if (status == kInvalid) return kInvalid;
    if (status == kIncomplete) continue;
    if (to != 0) p.memory.store(to, wide);
    return wide == 0 ? 0 : used + 1;
  }
  return kIncomplete;
}

uint64_t encode(Process& p, Pointer to, wchar_t wide) {
  std::mbstate_t state{};
  char bytes[MB_LEN_MAX];
  const uint64_t length = std::wcrtomb(bytes, to == 0 ? 0 : wide, &state);
  if (to != 0 && length != kInvalid) p.memory.write(to, {bytes, length});
  return length;
}

int withoutRestart(uint64_t length) {
  return length == kIncomplete ? -1 : static_cast<int>(length);
}

// These two leave `*from` at the first character not converted, or null after the last.

uint64_t decodeString(Process& p, Pointer to, Pointer* from, uint64_t room) {
  uint64_t count = 0;
  for (Pointer next = *from; to == 0 || count < room; ++count) {
    const uint64_t used = decode(p, to == 0 ? 0 : to + count * sizeof(wchar_t), next, MB_LEN_MAX);
    if (used == kInvalid) return kInvalid;
    next = used == 0 ? 0 : next + used;
    if (to != 0) *from = next;
    if (used == 0) break;
  }
  return count;
}

uint64_t encodeString(Process& p, Pointer to, Pointer* from, uint64_t room) {
  uint64_t count = 0;
  for (Pointer next = *from;; next += sizeof(wchar_t)) {
    const auto wide = p.memory.load<wchar_t>(next);
    char bytes[MB_LEN_MAX];
    const int length = std::wctomb(bytes, wide);
    if (length < 0) return kInvalid;
    if (to != 0) {
      if (count + length > room) return count;
      p.memory.write(to + count, {bytes, static_cast<size_t>(length)});
      *from = wide == 0 ? 0 : next + sizeof(wchar_t);
    }
    if (wide == 0) return count;
    count += length;
  }
}

template <auto Convert>
uint64_t convertRestartably(Process& p, Pointer to, Pointer position, uint64_t room) {
  Pointer from = p.memory.loadPointer(position);
  const uint64_t count = Convert(p, to, &from, room);
  p.memory.storePointer(position, from);
  return count;
}

// A character beyond 16 bits is a UTF-16 surrogate pair, one half of which is kept in the
// conversion state.
constexpr uint32_t kHighSurrogate = 0xd800, kLowSurrogate = 0xdc00, kFirstPair = 0x10000;

Pointer surrogateSlot(Process& p, Pointer state) {
  return state != 0 ? state : p.staticStorage("surrogate", sizeof(uint32_t));
}

uint64_t decode16(Process& p, Pointer to, Pointer from, uint64_t limit, Pointer state) {
  constexpr uint64_t kFromState = -3;
  const Pointer slot = surrogateSlot(p, state);
  const uint64_t used =
      p.memory.load<uint32_t>(slot) != 0 ? kFromState : decode(p, slot, from, limit);
  const auto c = p.memory.load<uint32_t>(slot);
  const bool isPair = c >= kFirstPair;
  p.memory.store<uint32_t>(slot, isPair ? kLowSurrogate + c % 1024 : 0);
  if (to != 0 && used != kInvalid && used != kIncomplete) {
    p.memory.store<uint16_t>(to, isPair ? kHighSurrogate + (c - kFirstPair) / 1024 : c);
  }
  return used;
}

uint64_t encode16(Process& p, Pointer to, uint16_t unit, Pointer state) {
  const Pointer slot = surrogateSlot(p, state);
  const auto high = p.memory.load<uint32_t>(slot);
  const bool isHigh = unit >= kHighSurrogate && unit < kLowSurrogate;
  p.memory.store<uint32_t>(slot, isHigh ? unit : 0);
  if (isHigh) return 0;
  return encode(p, to, high == 0 ? unit : kFirstPair + high % 1024 * 1024 + unit % 1024);
}

// A wctype_t is a row of kClasses, counting from 1.
uint64_t classNamed(const char* name) {
  const auto* row = std::ranges::find(kClasses, fmt::format("is{}", name), &CharacterClass::name);
  return row == std::end(kClasses) ? 0 : row - kClasses + 1;
}

void addMultibyte(Library& library) {
  library.add("__ctype_get_mb_cur_max", [] { return MB_CUR_MAX; });
  library.add("btowc", std::btowc);
  library.add("wctob", std::wctob);
  library.add("wcwidth", wcwidth);
  library.add("mbsinit", [] { return 1; });
  library.add("mbrtowc mbrtoc32", decode);
  library.add("wcrtomb c32rtomb", encode);
  library.add("mbrlen", [](Process& p, Pointer from, uint64_t n) { return decode(p, 0, from, n); });
  library.add("mbtowc", [](Process& p, Pointer to, Pointer from, uint64_t limit) {
    return withoutRestart(decode(p, to, from, limit));
  });
  library.add("mblen", [](Process& p, Pointer from, uint64_t limit) {
    return withoutRestart(decode(p, 0, from, limit));
  });
  library.add("wctomb", [](Process& p, Pointer to, wchar_t wide) {
    return to == 0 ? 0 : withoutRestart(encode(p, to, wide));
  });
  library.add("mbrtoc16", decode16);
  library.add("c16rtomb", encode16);
  library.add("mbsrtowcs", convertRestartably<decodeString>);
  library.add("wcsrtombs", convertRestartably<encodeString>);
  library.add("mbstowcs", [](Process& p, Pointer to, Pointer from, uint64_t room) {
    return decodeString(p, to, &from, room);
  });
  library.add("wcstombs", [](Process& p, Pointer to, Pointer from, uint64_t room) {
    return encodeString(p, to, &from, room);
  });
}

}  // namespace

void addCharacters(Library& library) {
  for (const CharacterClass& row : kClasses) {
    library.addRoutine(row.name, invokeClassifier, reinterpret_cast<AnyFunction>(row.test));
    library.add(row.wideName, row.wideTest);
  }
  library.add("isascii", isAscii);
  library.add("toascii", [](int c) { return c & 127; });
  library.add("tolower", lower);
  library.add("toupper", upper);
  library.add("towlower", std::towlower);
  library.add("towupper", std::towupper);
  library.add("wctype", classNamed);
  library.add("iswctype", [](wint_t c, uint64_t number) {
    return number - 1 < std::size(kClasses) ? kClasses[number - 1].wideTest(c) : 0;
  });
  library.add("wctrans", [](const char* name) {
    return Bytes(name) == "tolower" ? 1 : Bytes(name) == "toupper" ? 2 : 0;
  });
  library.add("towctrans", [](wint_t c, uint64_t mapping) {
    return mapping == 1 ? std::towlower(c) : mapping == 2 ? std::towupper(c) : c;
  });
  library.add("__ctype_b_loc", [](Process& p) { return tableLocation(p, "classes", classBits); });
  library.add("__ctype_tolower_loc", [](Process& p) { return tableLocation(p, "lower", lower); });
  library.add("__ctype_toupper_loc", [](Process& p) { return tableLocation(p, "upper", upper); });

  library.add("setlocale", setLocale);
  library.add("localeconv", localeConventions);
  addMultibyte(library);
}

}  // namespace dagcc::sim
