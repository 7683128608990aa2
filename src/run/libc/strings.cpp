// <string.h> and <strings.h>, and their wide counterparts in <wchar.h>.
#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <cwchar>

#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

// The functions that write or take a length limit, for both narrow and wide strings.
template <class Char>
struct Strings {
  using View = std::basic_string_view<Char>;

  static View string(Process& p, Pointer address, uint64_t limit = UINT64_MAX) {
    if constexpr (sizeof(Char) == 1) {
      return p.memory.string(address, limit);
    } else {
      return wideString(p.memory, address, limit);
    }
  }
  static Char* array(Process& p, Pointer address, uint64_t count, Access access) {
    const uint64_t size = saturatingProduct(count, sizeof(Char));
    return reinterpret_cast<Char*>(p.memory.bytes(address, size, access));
  }
  static View view(Process& p, Pointer address, uint64_t count) {
    return {array(p, address, count, Access::Read), count};
  }
  // Writes `text`, then nulls until `count` characters are written. Returns the end of the text.
  static Pointer put(Process& p, Pointer to, View text, uint64_t count) {
    Char* out = array(p, to, count, Access::Write);
    if (!text.empty())
      checkDisjoint(p, to, count * sizeof(Char), p.memory.addressOf(text.data()),
                    text.size() * sizeof(Char));
    View::traits_type::move(out, text.data(), text.size());
    std::memset(out + text.size(), 0, (count - text.size()) * sizeof(Char));
    return to + text.size() * sizeof(Char);
  }

  static uint64_t boundedLength(Process& p, Pointer text, uint64_t limit) {
    return string(p, text, limit).size();
  }
  static Pointer copyToEnd(Process& p, Pointer to, const Char* from) {
    const View text(from);
    return put(p, to, text, text.size() + 1);
  }
  static Pointer copy(Process& p, Pointer to, const Char* from) {
    copyToEnd(p, to, from);
    return to;
  }
  static Pointer padToEnd(Process& p, Pointer to, Pointer from, uint64_t count) {
    return put(p, to, string(p, from, count), count);
  }
  static Pointer pad(Process& p, Pointer to, Pointer from, uint64_t count) {
    padToEnd(p, to, from, count);
    return to;
  }
  static Pointer appendSome(Process& p, Pointer to, Pointer from, uint64_t limit) {
    const View text = string(p, from, limit);
    put(p, to + string(p, to).size() * sizeof(Char), text, text.size() + 1);
    return to;
  }
  static Pointer append(Process& p, Pointer to, Pointer from) {
    return appendSome(p, to, from, UINT64_MAX);
  }
  static Pointer duplicateSome(Process& p, Pointer from, uint64_t limit) {
    const View text = string(p, from, limit);
    const Pointer copy = p.heap.allocate((text.size() + 1) * sizeof(Char));
    if (copy != 0) put(p, copy, text, text.size() + 1);
    return copy;
  }
  static Pointer duplicate(Process& p, Pointer from) { return duplicateSome(p, from, UINT64_MAX); }
  static uint64_t transform(Process& p, Pointer to, const Char* from, uint64_t room) {
    const View text(from);
    if (text.size() < room) put(p, to, text, text.size() + 1);
    return text.size();
  }

  template <int (*Compare)(const Char*, const Char*, size_t)>
  static int compareSome(Process& p, Pointer a, Pointer b, uint64_t limit) {
    for (uint64_t i = 0; i < limit; ++i) {
      const auto left = p.memory.load<Char>(a + i * sizeof(Char));
      const auto right = p.memory.load<Char>(b + i * sizeof(Char));
      const int order = left == right ? 0 : Compare(&left, &right, 1);
      if (order != 0 || left == 0) return order;
    }
    return 0;
  }

  static Pointer moveToEnd(Process& p, Pointer to, Pointer from, uint64_t count) {
    const uint64_t size = saturatingProduct(count, sizeof(Char));
    p.memory.copy(to, from, size);
    return to + size;
  }
  // An exact overlap is allowed, since compilers rely on that for `a = a`.
  static Pointer copyArrayToEnd(Process& p, Pointer to, Pointer from, uint64_t count) {
    const Pointer end = moveToEnd(p, to, from, count);
    if (to != from) checkDisjoint(p, to, count * sizeof(Char), from, count * sizeof(Char));
    return end;
  }
  static Pointer copyArray(Process& p, Pointer to, Pointer from, uint64_t count) {
    copyArrayToEnd(p, to, from, count);
    return to;
  }
  static Pointer move(Process& p, Pointer to, Pointer from, uint64_t count) {
    moveToEnd(p, to, from, count);
    return to;
  }
  static Pointer set(Process& p, Pointer to, Char value, uint64_t count) {
    std::char_traits<Char>::assign(array(p, to, count, Access::Write), count, value);
    return to;
  }
  static int compareArrays(Process& p, Pointer a, Pointer b, uint64_t count) {
    const uint64_t size = saturatingProduct(count, sizeof(Char));
    const char* left = p.memory.locate(a, size, Access::Read);
    const char* right = p.memory.locate(b, size, Access::Read);
    // Only the elements up to the first difference are used.
    const uint64_t equalBytes = std::mismatch(left, left + size, right).first - left;
    const uint64_t used = std::min(equalBytes / sizeof(Char) + 1, count);
    return view(p, a, used).compare(view(p, b, used));
  }

  // `strtok_r`: terminates the next token, and advances `position` past it.
  static Pointer nextToken(Process& p, Pointer start, const Char* separators, Pointer* position) {
    const auto at = [&](Pointer address) { return p.memory.load<Char>(address); };
    const auto separates = [&](Char c) { return View(separators).find(c) != View::npos; };
    if (start == 0) start = *position;
    if (start == 0) return 0;
    while (separates(at(start))) start += sizeof(Char);
    Pointer end = start;
    while (at(end) != 0 && !separates(at(end))) end += sizeof(Char);
    *position = at(end) == 0 ? end : put(p, end, {}, 1) + sizeof(Char);
    return end == start ? 0 : start;
  }
  static Pointer nextTokenAt(Process& p, Pointer start, const Char* separators, Pointer saved) {
    Pointer position = start == 0 ? p.memory.loadPointer(saved) : start;
    const Pointer token = nextToken(p, start, separators, &position);
    p.memory.storePointer(saved, position);
    return token;
  }
};
using Narrow = Strings<char>;
using Wide = Strings<wchar_t>;

Pointer findByte(Process& p, Pointer from, char wanted, uint64_t limit) {
  const uint64_t before = p.memory.string(from, limit, wanted).size();
  return before == limit ? 0 : from + before;
}

int compareStrings(Scanned a, Scanned b) {
  size_t equal = 0;
  while (a.text[equal] == b.text[equal] && a.text[equal] != 0) ++equal;
  a.upTo(a.text + equal);
  b.upTo(b.text + equal);
  return std::strcmp(a.text + equal, b.text + equal);
}

template <size_t (*Span)(const char*, const char*)>
uint64_t lengthOfSpan(Scanned s, const char* set) {
  const size_t length = Span(s.text, set);
  s.upTo(s.text + length);
  return length;
}

const char* found(Bytes within, size_t position) {
  return position == Bytes::npos ? nullptr : within.data() + position;
}

Pointer separate(Process& p, Pointer position, const char* separators) {
  const Pointer start = p.memory.loadPointer(position);
  if (start == 0) return 0;
  const Pointer end =
      start + lengthOfSpan<std::strcspn>({p.memory, start, p.memory.scannable(start)}, separators);
  p.memory.storePointer(position,
                        p.memory.load<char>(end) == 0 ? 0 : Narrow::put(p, end, {}, 1) + 1);
  return start;
}

void addNarrow(Library& library) {
  library.add("strlen", std::strlen);
  library.add("strnlen", Narrow::boundedLength);
  library.add("strcmp strcoll", compareStrings);
  library.add("strcasecmp", strcasecmp);
  library.add("strncmp", Narrow::compareSome<std::strncmp>);
  library.add("strncasecmp", Narrow::compareSome<strncasecmp>);
  library.add("strspn", lengthOfSpan<std::strspn>);
  library.add("strcspn", lengthOfSpan<std::strcspn>);
  library.add("strchr index", [](Scanned s, int c) { return s.found(std::strchr(s.text, c)); });
  library.add("strrchr rindex", [](const char* s, int c) { return std::strrchr(s, c); });
  library.add("strchrnul", [](Scanned s, int c) { return s.upTo(strchrnul(s.text, c)); });
  library.add("strpbrk",
              [](Scanned s, const char* set) { return s.found(std::strpbrk(s.text, set)); });
  library.add("strstr", [](Scanned s, const char* part) {
    return s.found(std::strstr(s.text, part), std::strlen(part));
  });
  library.add("strcasestr", [](Scanned s, const char* part) {
    return s.found(strcasestr(s.text, part), std::strlen(part));
  });
  library.add("strcpy", Narrow::copy);
  library.add("stpcpy", Narrow::copyToEnd);
  library.add("strncpy", Narrow::pad);
  library.add("stpncpy", Narrow::padToEnd);
  library.add("strcat", Narrow::append);
  library.add("strncat", Narrow::appendSome);
  library.add("strdup", Narrow::duplicate);
  library.add("strndup", Narrow::duplicateSome);
  library.add("strxfrm", Narrow::transform);
  library.add("strsep", separate);
  library.add("strtok_r", Narrow::nextTokenAt);
  library.add("strtok", [](Process& p, Pointer start, const char* separators) {
    return Narrow::nextToken(p, start, separators, &p.tokenPosition);
  });
  library.add("strerror",
              [](Process& p, int error) { return std::strerror(toHostError(p.platform, error)); });
  library.add("__xpg_strerror_r", [](Process& p, int error, Buffer to) {
    const int length =
        std::snprintf(to.data(), to.size(), "%s", std::strerror(toHostError(p.platform, error)));
    return length < std::ssize(to) ? 0 : ERANGE;
  });
}

void addArrays(Library& library) {
  library.add("memcpy", Narrow::copyArray);
  library.add("memmove", Narrow::move);
  library.add("mempcpy", Narrow::copyArrayToEnd);
  library.add("memset", Narrow::set);
  library.add("memcmp bcmp", Narrow::compareArrays);
  library.add("memchr", findByte);
  library.add("memrchr", [](Process& p, Pointer from, char wanted, uint64_t size) {
    const Bytes bytes = p.memory.view(from, size);
    return found(bytes, bytes.rfind(wanted));
  });
  library.add("memmem", [](Bytes bytes, Bytes part) { return found(bytes, bytes.find(part)); });
  library.add("memccpy", [](Process& p, Pointer to, Pointer from, char last, uint64_t limit) {
    const uint64_t before = p.memory.string(from, limit, last).size();
    const Pointer end = Narrow::moveToEnd(p, to, from, std::min(before + 1, limit));
    return before == limit ? 0 : end;
  });
  library.add("bcopy", [](Process& p, Pointer from, Pointer to, uint64_t size) {
    Narrow::move(p, to, from, size);
  });
  library.add("bzero explicit_bzero", [](Buffer to) { std::ranges::fill(to, 0); });
  library.add("ffs", ffs);
  library.add("ffsl ffsll", ffsl);
}

void addWide(Library& library) {
  using Text = const wchar_t*;
  library.add("wcslen", std::wcslen);
  library.add("wcsnlen", Wide::boundedLength);
  library.add("wcscmp wcscoll", std::wcscmp);
  library.add("wcsncmp", Wide::compareSome<std::wcsncmp>);
  library.add("wcsspn", std::wcsspn);
  library.add("wcscspn", std::wcscspn);
  library.add("wcschr", [](Text s, wchar_t c) { return std::wcschr(s, c); });
  library.add("wcsrchr", [](Text s, wchar_t c) { return std::wcsrchr(s, c); });
  library.add("wcspbrk", [](Text s, Text set) { return std::wcspbrk(s, set); });
  library.add("wcsstr", [](Text s, Text part) { return std::wcsstr(s, part); });
  library.add("wcscpy", Wide::copy);
  library.add("wcsncpy", Wide::pad);
  library.add("wcscat", Wide::append);
  library.add("wcsncat", Wide::appendSome);
  library.add("wcsdup", Wide::duplicate);
  library.add("wcsxfrm", Wide::transform);
  library.add("wcstok", Wide::nextTokenAt);
  library.add("wmemcpy", Wide::copyArray);
  library.add("wmemmove", Wide::move);
  library.add("wmemset", Wide::set);
  library.add("wmemcmp", Wide::compareArrays);
  library.add("wmemchr", [](Process& p, Pointer from, wchar_t wanted, uint64_t count) {
    return std::wmemchr(Wide::array(p, from, count, Access::Read), wanted, count);
  });
}

}  // namespace

void addStrings(Library& library) {
  addNarrow(library);
  addArrays(library);
  addWide(library);
}

}  // namespace dagcc::sim
