#include "driver/commands/listings.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>

#include "driver/options/flags.h"
#include "driver/options/settle.h"
#include "driver/system/output.h"
#include "support/file.h"
#include "tools/diff/report.h"

namespace dagcc::driver {
namespace {

namespace fs = std::filesystem;

enum Outcome : uint8_t { kSame = 0, kDifferent = 1, kTrouble = 2 };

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

// Collects comparisons and errors, so that one bad file does not hide the rest.
class Comparisons {
 public:
  explicit Comparisons(const Invocation& invocation) : invocation_(invocation) {}

  template <class... Args>
  void complain(Outcome outcome, fmt::format_string<Args...> format, Args&&... args) {
    writeAll(STDERR_FILENO,
             fmt::format("dagcc: {}\n", fmt::vformat(format, fmt::make_format_args(args...))));
    outcome_ = std::max(outcome_, outcome);
  }

  // An empty path stands for a file that only the other side has.
  std::optional<std::string> read(const std::string& path) {
    constexpr size_t kMostBytes = SourceFiles::kMostBytes / 2 - 2;
    if (path.empty()) return "";
    std::optional<std::string> text =
        path == "-" ? readAll(STDIN_FILENO, kMostBytes) : readFile(path, kMostBytes);
    if (!text) complain(kTrouble, "error: cannot read '{}': {}", path, std::strerror(errno));
    if (!text || !path.ends_with(".S") || !hasPreprocessorLines(*text)) return text;
    complain(kTrouble, "error: '{}' needs preprocessing; `dagcc -E` does that", path);
    return std::nullopt;
  }

  void add(const std::string& oldPath, std::optional<std::string> before,
           const std::string& newPath, std::optional<std::string> after) {
    if (!before || !after) return;
    SourceFiles files;
    Diagnostics diagnostics(
        files, [](std::string_view text) { writeAll(STDERR_FILENO, text); },
        invocation_.diagnostics);
    try {
      const SourceFile& oldFile = files.add(oldPath, std::move(*before));
      all_.push_back(diff::compare(oldFile, files.add(newPath, std::move(*after)),
                                   invocation_.compare, diagnostics));
      if (all_.back().differs()) outcome_ = std::max(outcome_, kDifferent);
    } catch (const InputRejected&) {
      outcome_ = kTrouble;
    }
  }

  void addFiles(const std::string& oldPath, const std::string& newPath) {
    std::optional<std::string> before = read(oldPath);
    add(oldPath, before, newPath, newPath == oldPath ? before : read(newPath));
  }

  Outcome finish() {
    // A JSON report that omits some files could wrongly say "same", so none is printed.
    if (outcome_ == kTrouble && invocation_.report.format == diff::Format::Json) return kTrouble;
    if (!writeAll(STDOUT_FILENO, diff::report(all_, invocation_.report)))
      complain(kTrouble, "error: cannot write to standard output: {}", std::strerror(errno));
    return outcome_;
  }

 private:
  const Invocation& invocation_;
  std::vector<diff::Comparison> all_;
  Outcome outcome_ = kSame;
};

// The paths are relative to `directory`, and sorted bytewise so that the locale does not matter.
std::set<std::string> filesBelow(const fs::path& directory, std::string_view ending) {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(
           directory, fs::directory_options::follow_directory_symlink)) {
    if (entry.path().native().ends_with(ending) && !entry.is_directory())
      names.insert(entry.path().lexically_relative(directory));
  }
  return names;
}

std::set<std::string> listingsBelow(const fs::path& directory) {
  std::set<std::string> names = filesBelow(directory, ".s");
  names.merge(filesBelow(directory, ".S"));
  return names;
}

void compareDirectories(const fs::path& before, const fs::path& after, Comparisons& comparisons) {
  const std::set<std::string> oldNames = listingsBelow(before), newNames = listingsBelow(after);
  std::set<std::string> names = oldNames;
  names.insert(newNames.begin(), newNames.end());
  if (names.empty())
    comparisons.complain(kTrouble, "error: neither '{}' nor '{}' has a .s file", before.string(),
                         after.string());
  for (const std::string& name : names)
    comparisons.addFiles(oldNames.contains(name) ? before / name : "",
                         newNames.contains(name) ? after / name : "");
}

void comparePaths(const Invocation& invocation, Comparisons& comparisons) {
  fs::path before = invocation.inputs[0].path, after = invocation.inputs[1].path;
  if (fs::is_directory(before) && fs::is_directory(after))
    return compareDirectories(before, after, comparisons);
  if (fs::is_directory(before)) before /= after.filename();
  if (fs::is_directory(after)) after /= before.filename();
  for (const fs::path& path : {before, after}) {
    if (path.extension() == ".c" || path.extension() == ".h")
      usageError("'{}' is source, not a listing; -S makes one of it", path.string());
  }
  comparisons.addFiles(before, after);
}

// Changes the working directory for as long as it lives. Files are compiled from inside their
// directory, so that `__FILE__` does not depend on where that is.
class ScopedWorkingDirectory {
 public:
  explicit ScopedWorkingDirectory(const fs::path& directory) { fs::current_path(directory); }
  ScopedWorkingDirectory(const ScopedWorkingDirectory&) = delete;
  ~ScopedWorkingDirectory() {
    std::error_code ignored;  // Whatever uses a relative path next will report it.
    fs::current_path(outside_, ignored);
  }

 private:
  fs::path outside_ = fs::current_path();
};

Invocation relativeTo(const fs::path& directory, Invocation invocation) {
  const auto rebase = [&](std::string& path) {
    if (!path.empty() && fs::exists(path))
      path = fs::relative(fs::absolute(path), fs::absolute(directory));
  };
  frontend::PreprocessOptions& cpp = invocation.preprocess;
  for (auto* paths : {&cpp.userDirectories, &cpp.quoteDirectories, &cpp.systemDirectories,
                      &cpp.libraryDirectories, &cpp.forcedIncludes})
    std::ranges::for_each(*paths, rebase);
  rebase(invocation.sysroot);
  invocation.stage = Stage::Assembly;
  return invocation;
}

void takeFlagsFile(const std::string& path, std::string_view text, Invocation& invocation) {
  constexpr std::string_view kBlanks = " \t\r\n";
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<std::string_view> words;
  for (size_t at = text.find_first_not_of(kBlanks); at < text.size();
       at = text.find_first_not_of(kBlanks, at + words.back().size()))
    words.push_back(text.substr(at, text.find_first_of(kBlanks, at) - at));
  try {
    for (std::span rest(words); !rest.empty();) rest = rest.subspan(takeFlag(rest, invocation));
  } catch (const UsageError& error) {
    usageError("{}: {}", path, error.message);
  }
}

class GoldenDirectory {
 public:
  GoldenDirectory(const Invocation& invocation, Comparisons& comparisons)
      : invocation_(invocation),
        comparisons_(comparisons),
        directory_(invocation.inputs[0].path),
        listings_(invocation.listings.empty() ? directory_ : fs::path(invocation.listings)),
        ending_(fmt::format(".{}.s", targetOf(invocation).name)) {}

  void run() {
    const std::set<std::string> sources = filesBelow(directory_, ".c");
    if (sources.empty()) usageError("'{}' has no .c file", directory_.string());
    for (const std::string& source : sources) check(source.substr(0, source.size() - 2));
    if (!fs::exists(listings_)) return;
    for (const std::string& listing : filesBelow(listings_, ending_)) {
      if (!sources.contains(listing.substr(0, listing.size() - ending_.size()) + ".c"))
        comparisons_.complain(kDifferent, "'{}' has no C file any more; remove it",
                              (listings_ / listing).string());
    }
  }

 private:
  std::optional<std::string> compile(const std::string& stem) {
    Invocation one = relativeTo(directory_, invocation_);
    if (const fs::path flags = directory_ / (stem + ".flags"); fs::exists(flags))
      takeFlagsFile(flags, comparisons_.read(flags).value_or(""), one);
    one.inputs = {{stem.starts_with('-') ? "./" + stem + ".c" : stem + ".c"}};
    settle(one);
    try {
      const ScopedWorkingDirectory inside(directory_);
      return Compiler(one).compile(one.inputs[0], Stage::Assembly);
    } catch (const InputRejected&) {
      comparisons_.complain(kTrouble, "error: '{}.c' does not compile",
                            (directory_ / stem).string());
      return std::nullopt;
    }
  }

  void check(const std::string& stem) {
    const fs::path stored = listings_ / (stem + ending_);
    std::optional<std::string> listing = compile(stem);
    if (!listing) return;
    if (invocation_.updates) return update(stored, *listing);
    if (!fs::exists(stored))
      return comparisons_.complain(kDifferent, "'{}' is missing; --update writes it",
                                   stored.string());
    comparisons_.add(stored, comparisons_.read(stored), (directory_ / stem).string() + ".c",
                     std::move(listing));
  }

  // The old listing is replaced only once the new one is completely written.
  void update(const fs::path& stored, const std::string& listing) {
    if (readFile(stored, listing.size()) == listing) return;
    fs::create_directories(stored.parent_path());
    if (!writeFile(stored, listing))
      return comparisons_.complain(kTrouble, "error: cannot write '{}': {}", stored.string(),
                                   std::strerror(errno));
    comparisons_.complain(kSame, "wrote '{}'", stored.string());
  }

  const Invocation& invocation_;
  Comparisons& comparisons_;
  const fs::path directory_, listings_;
  const std::string ending_;
};

template <class Body>
Outcome runComparisons(const Invocation& invocation, Body body) {
  Comparisons comparisons(invocation);
  try {
    body(comparisons);
    return comparisons.finish();
  } catch (const fs::filesystem_error& error) {
    comparisons.complain(kTrouble, "error: '{}': {}",
                         error.path1().empty() ? invocation.inputs[0].path : error.path1().string(),
                         error.code().message());
  } catch (const std::bad_alloc&) {
    comparisons.complain(kTrouble, "error: out of memory");
  }
  return kTrouble;
}

}  // namespace

int compareListings(const Invocation& invocation) {
  if (invocation.inputs.size() != 2 || invocation.inputs[0].path.empty() ||
      invocation.inputs[1].path.empty())
    usageError("`dagcc diff` takes two listings, or two directories");
  return runComparisons(invocation,
                        [&](Comparisons& comparisons) { comparePaths(invocation, comparisons); });
}

int checkGoldens(const Invocation& invocation) {
  std::error_code error;
  if (invocation.inputs.size() != 1 || !fs::is_directory(invocation.inputs[0].path, error))
    usageError("`dagcc golden` takes one directory of C files");
  if (!invocation.output.empty() ||
      (invocation.stage != Stage::Program && invocation.stage != Stage::Assembly))
    usageError("`dagcc golden` makes only listings, so it takes no -o, -E, -emit-ir or -c");
  const Outcome outcome = runComparisons(invocation, [&](Comparisons& comparisons) {
    GoldenDirectory(invocation, comparisons).run();
  });
  if (outcome == kDifferent && !invocation.updates)
    writeAll(STDERR_FILENO,
             "dagcc: if these changes are intended, run the same command with --update\n");
  return outcome;
}

}  // namespace dagcc::driver
