#include "driver/compare/comparisons.h"

#include <ar.h>
#include <elf.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>

#include "driver/compare/binaries.h"
#include "driver/link/linker_files.h"
#include "driver/link/object_file.h"
#include "driver/link/simulator_link.h"
#include "driver/system/output.h"
#include "support/file.h"
#include "support/text.h"
#include "tools/diff/ir/entities.h"
#include "tools/diff/object/image.h"
#include "tools/diff/object/objects.h"
#include "tools/diff/text_files.h"

namespace dagcc::driver {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostListingBytes = SourceFiles::kMostBytes / 2 - 2;
constexpr size_t kMostFileBytes = size_t{1} << 31;

// In the order of FileKind.
constexpr std::string_view kKindNames[] = {"assembly", "IR", "an object", "an archive"};

// In a .S file these lines are directives, not comments, so a change in one would be missed without
// preprocessing.
bool hasPreprocessorLines(std::string_view text) {
  for (size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const std::string_view rest =
        text.substr(std::min(text.find_first_not_of(" \t", at + 1), text.size()));
    const size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    if ((before == std::string_view::npos || text[before] == '\n') &&
        (rest.starts_with("define") || rest.starts_with("include") || rest.starts_with("if")))
      return true;
  }
  return false;
}

// Members may share a name, so the second `a.o` is called `a.o#2`.
std::map<std::string, ComparedFile> byName(std::vector<ComparedFile> members,
                                           const std::string& path, std::string& order) {
  std::map<std::string, unsigned> uses;
  std::map<std::string, ComparedFile> named;
  for (ComparedFile& member : members) {
    std::string name = member.path;
    while (const unsigned earlier = uses[name]++) append(name, "#{}", earlier + 1);
    append(order, "{}\n", name);
    member.path = fmt::format("{}({})", path, name);
    named[name] = std::move(member);
  }
  return named;
}

void checkReportPaths(const Invocation& invocation) {
  const diff::ReportOptions& options = invocation.report;
  const bool printsJson = options.format == diff::Format::Json;
  if (options.htmlPath == "-" ? printsJson || options.junitPath == "-"
                              : printsJson && options.junitPath == "-")
    usageError("only one report can go to standard output; give --html or --junit a file");
  for (const std::string& path : {options.htmlPath, options.junitPath}) {
    const std::string identity = fileIdentity(path);
    const bool isInput = std::ranges::any_of(invocation.inputs, [&](const Input& input) {
      return !identity.empty() && fileIdentity(input.path) == identity;
    });
    if (isInput || listsWord(".s .S .ll .c .h .o .a", fs::path(path).extension().native()))
      usageError("the report would overwrite '{}'", path);
  }
}

}  // namespace

ComparedFile classifyFile(std::string path, std::string bytes, FileKind unknown) {
  FileKind kind = unknown;
  if (bytes.starts_with(ARMAG) || bytes.starts_with(kThinArchiveMagic) ||
      isSimulatorProgram(bytes)) {
    kind = FileKind::Archive;
  } else if (bytes.starts_with(ELFMAG)) {
    const std::optional<ObjectFile> object = readObjectFile(bytes);
    kind = object ? FileKind::Object : FileKind::Other;
    // An object for the simulator has a listing in place of machine code, and perhaps its IR.
    if (object && object->sections.contains(kListingSection)) {
      std::string listing(object->sections.at(kListingSection));
      if (const auto ir = object->sections.find(kIrSection); ir != object->sections.end())
        append(listing, "\n.section {}\n.digest {}\n", kIrSection, diff::digestOf(ir->second));
      return {std::move(path), std::move(listing), FileKind::Assembly};
    }
  } else if (path.ends_with(".ll")) {
    kind = FileKind::Ir;
  } else if (path.ends_with(".s") || path.ends_with(".S") || unknown == FileKind::Assembly) {
    kind = diff::looksLikeIr(bytes) ? FileKind::Ir : FileKind::Assembly;
  }
  return {std::move(path), std::move(bytes), kind};
}

void Comparisons::addError(const std::string& path, const std::string& message) {
  writeAll(STDERR_FILENO, fmt::format("dagcc: error: {}\n", message));
  report_.problems.push_back({"", path, message});
}

void Comparisons::addUnpaired(const std::string& oldPath, const std::string& newPath,
                              const std::string& message) {
  writeAll(STDERR_FILENO, fmt::format("dagcc: {}\n", message));
  report_.problems.push_back({oldPath, newPath, message, false});
}

std::optional<ComparedFile> Comparisons::read(const std::string& path, FileKind unknown) {
  if (path.empty()) return ComparedFile{};
  std::optional<std::string> bytes =
      path == "-" ? readAll(STDIN_FILENO, kMostFileBytes) : readFile(path, kMostFileBytes);
  if (!bytes) {
    addError(path, fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  } else if (path.ends_with(".S") && hasPreprocessorLines(*bytes)) {
    addError(path, fmt::format("'{}' needs preprocessing; `dagcc -E` does that", path));
  } else {
    return classifyFile(path, std::move(*bytes), unknown);
  }
  return std::nullopt;
}

void Comparisons::add(ComparedFile before, ComparedFile after) {
  // A file that is not there, or an empty listing, goes with any other.
  const auto adopt = [](ComparedFile& file, FileKind other) {
    const bool isText = other == FileKind::Assembly || other == FileKind::Ir;
    if (file.path.empty() || (file.bytes.empty() && isText)) file.kind = other;
  };
  adopt(before, after.kind);
  adopt(after, before.kind);
  if (before.kind == FileKind::Other || after.kind == FileKind::Other)
    return addBytes(before.path, after.path, "(contents)", before.bytes, after.bytes);
  const std::string path = after.path.empty() ? before.path : after.path;
  if (before.kind != after.kind)
    return addError(path, fmt::format("'{}' is {}, but '{}' is {}", before.path,
                                      kKindNames[static_cast<size_t>(before.kind)], after.path,
                                      kKindNames[static_cast<size_t>(after.kind)]));
  hasListings_ = true;
  SourceFiles files;
  std::string messages;
  Diagnostics diagnostics(
      files, [&](std::string_view text) { messages += text; }, invocation_.diagnostics);
  try {
    if (before.kind == FileKind::Archive) return addArchives(before, after, diagnostics);
    diff::Comparison comparison =
        compareListings(std::move(before), std::move(after), diagnostics, files);
    const bool isFilteredOut = !invocation_.compare.functions.empty() &&
                               comparison.changes.empty() && comparison.unchanged.empty();
    if (!isFilteredOut) report_.comparisons.push_back(std::move(comparison));
  } catch (const InputRejected&) {
    writeAll(STDERR_FILENO, messages);
    report_.problems.push_back({"", path, messages});
  }
}

void Comparisons::addBytes(const std::string& oldPath, const std::string& newPath,
                           std::string_view name, std::string_view before, std::string_view after) {
  if (!invocation_.compare.functions.empty()) return;
  diff::Comparison comparison{oldPath, newPath};
  if (std::optional<diff::Change> change =
          diff::compareBytes(name, before, after, invocation_.compare.context)) {
    if (oldPath.empty()) change->kind = diff::ChangeKind::Added;
    if (newPath.empty()) change->kind = diff::ChangeKind::Removed;
    comparison.changes.push_back(std::move(*change));
  }
  if (comparison.differs()) report_.comparisons.push_back(std::move(comparison));
}

void Comparisons::addArchives(const ComparedFile& before, const ComparedFile& after,
                              Diagnostics& diagnostics) {
  std::string oldOrder, newOrder;
  auto oldMembers = byName(membersOf(before, diagnostics), before.path, oldOrder);
  auto newMembers = byName(membersOf(after, diagnostics), after.path, newOrder);
  if (oldMembers.empty() && newMembers.empty())
    return addBytes(before.path, after.path, "(contents)", before.bytes, after.bytes);
  // A lone member is paired whatever it is called, as two lone files are.
  if (oldMembers.size() == 1 && newMembers.size() == 1)
    return add(std::move(oldMembers.begin()->second), std::move(newMembers.begin()->second));
  const size_t oldCount = oldMembers.size(), newCount = newMembers.size();
  for (const auto& [name, member] : oldMembers) newMembers[name];
  for (auto& [name, member] : newMembers) add(std::move(oldMembers[name]), std::move(member));
  // The linker takes the first member that defines a symbol.
  if (oldCount == newMembers.size() && newCount == newMembers.size())
    addBytes(before.path, after.path, "(order of members)", oldOrder, newOrder);
}

diff::Comparison Comparisons::compareListings(ComparedFile before, ComparedFile after,
                                              Diagnostics& diagnostics, SourceFiles& files) const {
  const diff::CompareOptions& options = invocation_.compare;
  const auto listingOf = [&](const ComparedFile& file, std::string text) -> const SourceFile& {
    if (text.size() > kMostListingBytes)
      diagnostics.fatal({}, "the listing of '{}' is over {} MiB", file.path,
                        (kMostListingBytes >> 20) + 1);
    return files.add(file.path, std::move(text));
  };
  if (before.kind != FileKind::Object) {
    const SourceFile& oldText = listingOf(before, std::move(before.bytes));
    const SourceFile& newText = listingOf(after, std::move(after.bytes));
    return before.kind == FileKind::Ir
               ? diff::compareIr(oldText, newText, options, diagnostics)
               : diff::compareAssembly(oldText, newText, options, diagnostics);
  }
  const std::optional<ElfFile> oldElf = readElf(before.bytes), newElf = readElf(after.bytes);
  const auto objectOf = [&](const ComparedFile& file, const std::optional<ElfFile>& elf) {
    return diff::Object{
        elf ? &*elf : nullptr,
        listingOf(file, elf ? disassembleFile(file, *elf, options.objdump, diagnostics) : "")};
  };
  const diff::Object oldObject = objectOf(before, oldElf);
  return diff::compareObjects(oldObject, objectOf(after, newElf), options, diagnostics);
}

// A misspelt name would otherwise pass for a function that has not changed.
void Comparisons::checkPatterns() {
  for (const std::string& pattern : invocation_.compare.functions) {
    const auto isNamed = [&](const std::string& name) {
      return name == diff::kWholeFile || diff::namesPart(pattern, name);
    };
    const bool isFound =
        std::ranges::any_of(report_.comparisons, [&](const diff::Comparison& file) {
          return std::ranges::any_of(file.unchanged, isNamed) ||
                 std::ranges::any_of(file.changes, isNamed, &diff::Change::name);
        });
    if (!isFound)
      addError("--function", fmt::format("no function or variable matches '{}'", pattern));
  }
}

void Comparisons::write(const std::string& path, std::string_view text) {
  if (path == "-" ? writeAll(STDOUT_FILENO, text) : writeFile(path, text)) return;
  addError(path, fmt::format("cannot write to {}: {}",
                             path == "-" ? "standard output" : fmt::format("'{}'", path),
                             std::strerror(errno)));
}

Outcome Comparisons::finish() {
  const diff::ReportOptions& options = invocation_.report;
  const auto hasError = [&] {
    return std::ranges::any_of(report_.problems, &diff::Problem::isError);
  };
  if (report_.problems.empty()) checkPatterns();
  if (!options.htmlPath.empty()) write(options.htmlPath, diff::asHtml(report_));
  if (!options.junitPath.empty()) write(options.junitPath, diff::asJunit(report_));
  if (options.format == diff::Format::Json) {
    // A JSON report that omits some files could wrongly say "same", so none is printed.
    if (!hasError()) write("-", diff::asJson(report_));
  } else if (options.htmlPath != "-" && options.junitPath != "-") {
    write("-", diff::asText(report_));
  }
  return hasError() ? kTrouble : report_.passes() ? kSame : kDifferent;
}

Outcome runComparisons(const Invocation& invocation,
                       const std::function<void(Comparisons&)>& body) {
  checkReportPaths(invocation);
  Comparisons comparisons(invocation);
  try {
    body(comparisons);
  } catch (const fs::filesystem_error& error) {
    const std::string path =
        error.path1().empty() ? invocation.inputs[0].path : error.path1().string();
    comparisons.addError(path, fmt::format("'{}': {}", path, error.code().message()));
  } catch (const std::bad_alloc&) {
    comparisons.addError(invocation.inputs[0].path, "out of memory");
  }
  return comparisons.finish();
}

std::set<std::string> filesBelow(const fs::path& directory, std::span<const std::string> excluded) {
  std::set<std::string> names;
  fs::recursive_directory_iterator entry(directory,
                                         fs::directory_options::follow_directory_symlink);
  for (; entry != end(entry); ++entry) {
    const fs::path name = entry->path().filename();
    if (std::ranges::any_of(excluded, [&](const std::string& pattern) {
          return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
        })) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      names.insert(entry->path().lexically_relative(directory));
    }
  }
  return names;
}

}  // namespace dagcc::driver
