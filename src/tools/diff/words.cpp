#include "tools/diff/words.h"

#include <charconv>

namespace dagcc::diff {

bool isAmong(std::string_view word, std::string_view list) {
  for (size_t space = 0; space != std::string_view::npos; list.remove_prefix(space + 1)) {
    space = list.find(' ');
    const std::string_view item = list.substr(0, space);
    if (item.ends_with('*') ? word.starts_with(item.substr(0, item.size() - 1)) : word == item)
      return true;
  }
  return false;
}

std::string lowerCase(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::optional<uint64_t> numberIn(std::string_view word, int base) {
  const bool hasPrefix = word.starts_with("0x");
  word.remove_prefix(hasPrefix ? 2 : 0);
  uint64_t number = 0;
  const auto [end, error] =
      std::from_chars(word.begin(), word.end(), number, hasPrefix ? 16 : base);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

}  // namespace dagcc::diff
