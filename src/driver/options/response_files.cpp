#include "driver/options/response_files.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <optional>

#include "driver/invocation.h"
#include "support/file.h"

namespace dagcc::driver {
namespace {

constexpr unsigned kMostFiles = 2000;
constexpr size_t kMostBytes = size_t{1} << 24;  // In all of them.

}  // namespace

std::vector<std::string> splitArguments(std::string_view text, const std::string& path) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos) usageError("'{}' is not a text file", path);
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) usageError("a quote is not closed in '{}'", path);
  return words;
}

std::vector<std::string> expandResponseFiles(std::span<const std::string_view> words) {
  std::vector<std::string> expanded;
  std::vector<std::string> waiting(words.rbegin(), words.rend());
  unsigned fileCount = 0;
  size_t room = kMostBytes;
  while (!waiting.empty() && waiting.back() != "--") {
    std::string word = std::move(waiting.back());
    waiting.pop_back();
    if (word.size() < 2 || word[0] != '@') {
      expanded.push_back(std::move(word));
      continue;
    }
    const std::string path = word.substr(1);
    if (++fileCount > kMostFiles) usageError("too many @files; does '{}' name itself?", path);
    const std::optional<std::string> text = readFile(path, room);
    if (!text) usageError("cannot read the flags in '{}': {}", path, std::strerror(errno));
    room -= text->size();
    const std::vector<std::string> inside = splitArguments(*text, path);
    waiting.insert(waiting.end(), inside.rbegin(), inside.rend());
  }
  expanded.insert(expanded.end(), waiting.rbegin(), waiting.rend());
  return expanded;
}

}  // namespace dagcc::driver
