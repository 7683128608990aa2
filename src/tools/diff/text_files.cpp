#include "tools/diff/text_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "tools/diff/assembly/reader.h"
#include "tools/diff/ir/reader.h"

namespace dagcc::diff {
namespace {

bool isBinary(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](char c) {
    return static_cast<uint8_t>(c) < ' ' && c != '\t' && c != '\n' && c != '\r';
  });
}

std::vector<Line> linesOf(std::string_view text, Names& keys) {
  std::vector<Line> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    lines.push_back({.text = line.substr(0, line.find_last_not_of("\r\n") + 1),
                     .key = keys.intern(line),
                     .number = static_cast<uint32_t>(lines.size() + 1),
                     .role = Role::Text});
    text.remove_prefix(line.size());
  }
  return lines;
}

std::vector<Line> excerptOf(std::string_view bytes, size_t offset, Names& keys) {
  if (bytes.empty()) return {};
  std::string text = fmt::format("binary, {} bytes; at offset {}:", bytes.size(), offset);
  for (const uint8_t byte : bytes.substr(offset, 8)) append(text, " {:02x}", byte);
  return {synthesizeLine(text, 1, Role::Text, keys)};
}

Comparison compareFiles(const SourceFile& oldFile, const SourceFile& newFile, const Listing& before,
                        const Listing& after, const CompareOptions& options) {
  Comparison comparison = compare(before, after, options);
  comparison.oldPath = oldFile.path;
  comparison.newPath = newFile.path;
  return comparison;
}

}  // namespace

Comparison compareAssembly(const SourceFile& before, const SourceFile& after,
                           const CompareOptions& options, Diagnostics& diagnostics,
                           std::optional<Dialect> disassembled) {
  Names keys;
  const auto listings = readAssembly({&before, &after}, disassembled, options, keys, diagnostics);
  return compareFiles(before, after, listings[0], listings[1], options);
}

Comparison compareIr(const SourceFile& before, const SourceFile& after,
                     const CompareOptions& options, Diagnostics& diagnostics) {
  Names keys;
  const Listing oldListing = readIr(before, keys, diagnostics);
  return compareFiles(before, after, oldListing, readIr(after, keys, diagnostics), options);
}

std::optional<Change> compareBytes(std::string_view name, std::string_view before,
                                   std::string_view after, unsigned context) {
  if (before == after) return std::nullopt;
  Names keys;
  std::vector<Line> lines[2];
  if (isBinary(before) || isBinary(after)) {
    const size_t offset = std::ranges::mismatch(before, after).in1 - before.begin();
    lines[0] = excerptOf(before, offset, keys);
    lines[1] = excerptOf(after, offset, keys);
  } else {
    lines[0] = linesOf(before, keys);
    lines[1] = linesOf(after, keys);
  }
  return Change{.name = std::string(name),
                .part = PartKind::Data,
                .hunks = hunksOf(lines[0], lines[1], alignByKeys(lines[0], lines[1]), context)};
}

}  // namespace dagcc::diff
