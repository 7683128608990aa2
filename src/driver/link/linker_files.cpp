#include "driver/link/linker_files.h"

#include <ar.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "support/bits.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

constexpr size_t kLargestLinkerFile = size_t{1} << 32;

size_t decimalIn(std::string_view field) {
  size_t number = 0;
  std::from_chars(field.begin(), field.end(), number);
  return number;
}

}  // namespace

const LinkerFile* LinkerFiles::read(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return nullptr;
  const std::string identity = fileIdentity(path);
  if (const auto known = byIdentity_.find(identity); known != byIdentity_.end())
    return &known->second;
  std::optional<std::string> bytes = readFile(path, kLargestLinkerFile);
  if (!bytes) return nullptr;
  LinkerFile& file = byIdentity_[identity] = {std::move(*bytes)};
  file.isArchive = file.bytes.starts_with(kThinArchiveMagic) || file.bytes.starts_with(ARMAG);
  if (file.isArchive) readMembers(path, file);
  return &file;
}

// GNU's format. A name ends in a slash. The member `/` is the index of symbols, and `//` holds the
// long names, to which `/OFFSET` refers. A thin archive has the contents of only those two.
bool LinkerFiles::readMembers(const std::string& path, LinkerFile& archive) {
  archive.isThin = archive.bytes.starts_with(kThinArchiveMagic);
  bool isWhole = true;
  std::string_view longNames;
  std::string_view rest = std::string_view(archive.bytes).substr(SARMAG);
  while (rest.size() >= sizeof(ar_hdr)) {
    std::string_view name = rest.substr(0, sizeof(ar_hdr::ar_name));
    const bool isLong = name[0] == '/' && std::isdigit(static_cast<uint8_t>(name[1])) != 0;
    const bool isTable = name[0] == '/' && !isLong;
    const size_t size =
        archive.isThin && !isTable
            ? 0
            : decimalIn(rest.substr(offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size)));
    const std::string_view contents = rest.substr(sizeof(ar_hdr), size);
    isWhole &=
        contents.size() == size && rest.substr(offsetof(ar_hdr, ar_fmag)).starts_with(ARFMAG);
    rest.remove_prefix(std::min(rest.size(), sizeof(ar_hdr) + alignUp(size, 2)));
    if (name.starts_with("//")) longNames = contents;
    if (isTable) continue;
    if (isLong) name = longNames.substr(std::min(decimalIn(name.substr(1)), longNames.size()));
    ArchiveMember member{std::string(name.substr(0, name.find(isLong ? "/\n" : "/"))), contents};
    if (archive.isThin) {
      member.name = std::filesystem::path(path).parent_path() / member.name;
      const LinkerFile* file = read(member.name);
      if (file) member.bytes = file->bytes;
      isWhole &= file != nullptr;
    }
    archive.members.push_back(std::move(member));
  }
  return isWhole && rest.empty();
}

std::string LinkerFiles::findArchive(std::string_view flag, std::span<const Input> inputs) {
  std::vector<std::string> directories;
  for (const Input& input : inputs) {
    if (const std::string word = linkerWordOf(input); word.starts_with("-L"))
      directories.push_back(word.substr(2));
  }
  const char* more = std::getenv("LIBRARY_PATH");
  for (const std::string_view directory : splitWords(more ? more : "", ':'))
    directories.emplace_back(directory);
  for (const std::string& directory : directories) {
    std::string path = fmt::format("{}/{}", directory, archiveNameOf(flag));
    if (!fileIdentity(path).empty()) return path;
  }
  return "";
}

bool LinkerFiles::anyHasSection(std::span<const Input> inputs, std::string_view section) {
  const auto hasName = [&](std::string_view bytes) {
    return bytes.find(section) != std::string_view::npos;
  };
  return std::ranges::any_of(inputs, [&](const Input& input) {
    const std::string word = linkerWordOf(input);
    if (input.language != Language::Linker || word.ends_with(".so")) return false;
    const LinkerFile* file = read(word.starts_with("-l") ? findArchive(word, inputs) : word);
    return file &&
           (file->isArchive ? std::ranges::any_of(file->members, hasName, &ArchiveMember::bytes)
                            : hasName(file->bytes));
  });
}

std::vector<Input> splitLinkerWords(std::span<const Input> inputs) {
  std::vector<Input> split;
  for (const Input& input : inputs) {
    if (input.language != Language::Linker || !input.path.starts_with("-Wl,")) {
      split.push_back(input);
      continue;
    }
    for (const std::string_view word : splitWords(std::string_view(input.path).substr(4), ','))
      split.push_back({std::string(kWordForLinker).append(word), Language::Linker});
  }
  return split;
}

std::string linkerWordOf(const Input& input) { return input.words().back(); }

std::string archiveNameOf(std::string_view flag) {
  return flag.starts_with("-l:") ? std::string(flag.substr(3))
                                 : fmt::format("lib{}.a", flag.substr(2));
}

}  // namespace dagcc::driver
