// What the printf and scanf families share: parsing conversion specifications, and wide strings.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "run/libc/memory.h"

namespace dagcc::sim {

// A position in a format string.
class FormatReader {
 public:
  explicit FormatReader(std::string_view format) : rest_(format) {}

  bool atEnd() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view takeAny(std::string_view set) { return take(rest_.find_first_not_of(set)); }
  std::string_view takePlainText() { return take(rest_.find('%')); }
  char takeLetter() { return atEnd() ? '\0' : take(1)[0]; }
  bool accept(char c) { return rest_.starts_with(c) && takeLetter() == c; }

  int number() {
    int64_t value = 0;
    for (const char digit : takeAny(kDigits)) {
      value = std::min<int64_t>(value * 10 + (digit - '0'), INT_MAX);
    }
    return static_cast<int>(value);
  }
  // The index that `3$` gives an argument, if that comes next.
  std::optional<unsigned> position() {
    const size_t end = rest_.find_first_not_of(kDigits);
    if (end == 0 || end == std::string_view::npos || rest_[end] != '$') return std::nullopt;
    const unsigned index = number() - 1;
    take(1);
    return index;
  }
  bool atLongDouble() const {
    return rest_.starts_with('L') || rest_.starts_with("ll") || rest_.starts_with('q');
  }

  // The length modifier that comes next.
  struct Length {
    unsigned bytes;  // Of an integer.
    bool isLong;     // For `double` and for wide characters.
  };
  Length length(unsigned wordBytes) {
    const std::string_view modifier = takeAny("hlLqjzZt");
    if (modifier.empty()) return {4, false};
    if (modifier[0] == 'h') return {modifier == "h" ? 2U : 1U, false};
    const bool isWord =
        modifier.size() == 1 && std::string_view("lzZt").find(modifier) != std::string_view::npos;
    return {isWord ? wordBytes : 8, true};
  }
  // What has been read since `start` was the rest.
  std::string_view since(std::string_view start) const {
    return start.substr(0, start.size() - rest_.size());
  }

 private:
  static constexpr std::string_view kDigits = "0123456789";
  std::string_view rest_;
};

// The wide functions work on multibyte text. A character that the locale lacks becomes '?'.
inline std::string toMultibyte(std::wstring_view wide) {
  std::string text;
  for (const wchar_t c : wide) {
    char bytes[MB_LEN_MAX];
    const int length = std::wctomb(bytes, c);
    text += length < 0 ? std::string_view("?") : std::string_view(bytes, length);
  }
  return text;
}

inline std::wstring toWide(const std::string& text) {
  std::wstring wide(text.size(), 0);
  const size_t length = std::mbstowcs(wide.data(), text.c_str(), wide.size());
  wide.resize(length > wide.size() ? 0 : length);
  return wide;
}

// Writes as much of `text` as leaves room for a null after it. False if that is not all.
inline bool storeWide(const Memory& memory, Pointer to, uint64_t room, const std::wstring& text) {
  for (uint64_t i = 0; i <= text.size() && i < room; ++i) {
    memory.store(to + i * sizeof(wchar_t), i + 1 == room ? L'\0' : text[i]);
  }
  return text.size() < room;
}

}  // namespace dagcc::sim
