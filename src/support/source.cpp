#include "support/source.h"

#include <algorithm>

namespace dagcc {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// A carriage return before a line feed is left as white space. One on its own ends a line.
void normalize(std::string& text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  for (size_t i = text.find('\r'); i != std::string::npos; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
}

uint32_t lineAt(const SourceFile& file, SourceLoc loc) {
  return std::ranges::upper_bound(file.lineStarts, loc.offset - file.start.offset) -
         file.lineStarts.begin();
}

}  // namespace

const SourceFile& SourceFiles::add(std::string path, std::string text, SourceLoc includedFrom,
                                   bool isSystem) {
  normalize(text);
  SourceFile& file = files_.emplace_back(
      SourceFile{std::move(path), std::move(text), next_, {0}, includedFrom, isSystem});
  for (size_t i = file.text.find('\n'); i != std::string::npos; i = file.text.find('\n', i + 1))
    file.lineStarts.push_back(i + 1);
  next_ = next_ + file.text.size() + 1;  // The end of a file is a position too.
  return file;
}

void SourceFiles::renumber(SourceLoc loc, uint32_t number, std::string_view path, bool isSystem) {
  SourceFile& file = files_[indexOf(loc)];
  file.lineMarks.push_back(
      {lineAt(file, loc) + 1, number, markedPaths_.emplace_back(path), isSystem});
}

SourceLoc SourceFiles::addExpansion(SourceLoc body, uint32_t size, SourceLoc use) {
  if (expansions_.size() == kMostExpansions || size > UINT32_MAX - nextExpansion_.offset) return {};
  expansions_.push_back({nextExpansion_, body, use});
  nextExpansion_ = nextExpansion_ + size;
  return expansions_.back().start;
}

SourceLoc SourceFiles::addAlias(SourceLoc loc) {
  aliased_.push_back(withoutAlias(loc));
  return {static_cast<uint32_t>(kMostBytes + aliased_.size() - 1)};
}

std::optional<size_t> SourceFiles::aliasNumber(SourceLoc loc) const {
  while (const Expansion* expansion = expansionOf(loc)) loc = expansion->use;
  if (loc.offset < kMostBytes) return std::nullopt;
  return loc.offset - kMostBytes;
}

const Expansion* SourceFiles::expansionOf(SourceLoc loc) const {
  if (loc.offset < kFirstExpansion) return nullptr;
  return &*--std::ranges::upper_bound(expansions_, loc.offset, {},
                                      [](const Expansion& e) { return e.start.offset; });
}

SourceLoc SourceFiles::expansionLoc(SourceLoc loc) const {
  loc = withoutAlias(loc);
  while (const Expansion* expansion = expansionOf(loc)) loc = expansion->use;
  return loc;
}

size_t SourceFiles::indexOf(SourceLoc loc) const {
  const auto after = std::ranges::upper_bound(files_, loc.offset, {},
                                              [](const SourceFile& f) { return f.start.offset; });
  return after - files_.begin() - 1;
}

SourcePosition SourceFiles::position(SourceLoc loc) const {
  loc = expansionLoc(loc);
  if (!loc) return {};
  const SourceFile& file = files_[indexOf(loc)];
  const uint32_t line = lineAt(file, loc);
  const uint32_t begin = file.lineStarts[line - 1];
  const size_t end = line < file.lineStarts.size() ? file.lineStarts[line] - 1 : file.text.size();
  SourcePosition at{.path = file.path,
                    .line = line,
                    .column = loc.offset - file.start.offset - begin + 1,
                    .lineText = std::string_view(file.text).substr(begin, end - begin),
                    .isSystem = file.isSystem};
  if (at.lineText.ends_with('\r')) at.lineText.remove_suffix(1);

  auto mark = std::ranges::upper_bound(file.lineMarks, line, {}, &LineMark::firstLine);
  if (mark != file.lineMarks.begin()) {
    --mark;
    at.path = mark->path;
    at.isSystem = mark->isSystem;
    at.line = mark->number + (line - mark->firstLine);
  }
  return at;
}

}  // namespace dagcc
