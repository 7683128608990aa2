// `dagcc diff`: finds the pairs of files that its two arguments stand for.
#include "driver/compare/commands.h"
#include "driver/compare/comparisons.h"

namespace dagcc::driver {
namespace {

namespace fs = std::filesystem;

// A dangling link, a pipe or a device in a directory is compared by what it is, and is not read.
std::optional<ComparedFile> readEntry(const fs::path& path, Comparisons& comparisons) {
  if (fs::is_regular_file(path) || path.extension() == ".s")
    return comparisons.read(path, FileKind::Other);
  return ComparedFile{path, fs::is_symlink(path) ? "a link to " + fs::read_symlink(path).string()
                                                 : "not a regular file"};
}

void compareDirectories(const fs::path& before, const fs::path& after, const Invocation& invocation,
                        Comparisons& comparisons) {
  const std::set<std::string> oldNames = filesBelow(before, invocation.compare.excluded);
  const std::set<std::string> newNames = filesBelow(after, invocation.compare.excluded);
  std::set<std::string> names = oldNames;
  names.insert(newNames.begin(), newNames.end());
  for (const std::string& name : names) {
    std::optional<ComparedFile> oldFile =
        oldNames.contains(name) ? readEntry(before / name, comparisons) : ComparedFile{};
    std::optional<ComparedFile> newFile =
        newNames.contains(name) ? readEntry(after / name, comparisons) : ComparedFile{};
    if (oldFile && newFile) comparisons.add(std::move(*oldFile), std::move(*newFile));
  }
  if (!comparisons.hasListings() && !comparisons.hasFindings())
    comparisons.addError(after, fmt::format("neither '{}' nor '{}' has a .s file, IR or an object",
                                            before.string(), after.string()));
}

void compareFiles(const fs::path& before, const fs::path& after, Comparisons& comparisons) {
  for (const fs::path& path : {before, after}) {
    if (path.extension() == ".c" || path.extension() == ".h")
      usageError("'{}' is source, not a listing; -S makes one of it", path.string());
  }
  // Standard input and pipes have no name that would tell.
  const bool hasIr = before.extension() == ".ll" || after.extension() == ".ll";
  const FileKind unknown = hasIr ? FileKind::Ir : FileKind::Assembly;
  std::optional<ComparedFile> oldFile = comparisons.read(before, unknown);
  std::optional<ComparedFile> newFile =
      after == before ? oldFile : comparisons.read(after, unknown);
  if (oldFile && newFile) comparisons.add(std::move(*oldFile), std::move(*newFile));
}

}  // namespace

int compareListings(const Invocation& invocation) {
  if (invocation.inputs.size() != 2 || invocation.inputs[0].path.empty() ||
      invocation.inputs[1].path.empty())
    usageError("`dagcc diff` takes two listings, or two directories");
  return runComparisons(invocation, [&](Comparisons& comparisons) {
    fs::path before = invocation.inputs[0].path, after = invocation.inputs[1].path;
    if (fs::is_directory(before) && fs::is_directory(after))
      return compareDirectories(before, after, invocation, comparisons);
    if (fs::is_directory(before)) before /= after.filename();
    if (fs::is_directory(after)) after /= before.filename();
    compareFiles(before, after, comparisons);
  });
}

}  // namespace dagcc::driver
