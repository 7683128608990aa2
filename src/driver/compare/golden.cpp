// `dagcc golden`: compiles each source for each target and level, several at a time, and then
// compares or stores the listings in a fixed order.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <thread>

#include "driver/compare/commands.h"
#include "driver/compare/comparisons.h"
#include "driver/compare/golden_compilers.h"
#include "driver/options/flags.h"
#include "driver/options/settle.h"
#include "driver/system/output.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostBytes = SourceFiles::kMostBytes;

// One target at one level.
struct Variant {
  Invocation invocation;
  std::string ending;  // Of its listings' names, such as `.armv7.O2.s`.
};

struct Job {
  std::string source, stored;
  std::string output, log;  // Temporary files.
};

std::vector<std::string> wordsOfFlagsFile(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r' || c == '\n'; }, ' ');
  const std::vector<std::string_view> words = splitWords(text);
  return {words.begin(), words.end()};
}

// With another compiler, --target only names the listings.
std::string nameOfTarget(const Invocation& invocation) {
  if (!invocation.golden.compiler) return std::string(targetOf(invocation).name);
  return fs::path(invocation.target.empty() ? otherCompiler(invocation)[0] : invocation.target)
      .filename();
}

std::vector<Variant> variantsOf(const Invocation& invocation) {
  const GoldenOptions& options = invocation.golden;
  if (options.compiler && options.targets.size() > 1)
    usageError("--cc names one compiler, so it takes one --target, which names its listings");
  const auto orElse = [](const std::vector<std::string>& given, const std::string& usual) {
    return given.empty() ? std::vector{usual} : given;
  };
  std::vector<Variant> variants;
  for (const std::string& target : orElse(options.targets, invocation.target)) {
    for (const std::string& level : orElse(options.levels, "")) {
      Variant variant{invocation};
      variant.invocation.target = target;
      variant.ending = "." + nameOfTarget(variant.invocation);
      if (!level.empty()) {
        const std::string flag =
            "-O" + level.substr(std::min(level.find_first_not_of("-O"), level.size()));
        const std::string_view words[] = {flag};
        if (options.compiler) variant.invocation.golden.flags.push_back(flag);
        if (!options.compiler) takeFlag(words, variant.invocation);
        append(variant.ending, ".{}", flag.substr(1));
      }
      variant.ending += invocation.stage == Stage::Ir ? ".ll" : ".s";
      if (std::ranges::count(variants, variant.ending, &Variant::ending) == 0)
        variants.push_back(std::move(variant));
    }
  }
  return variants;
}

class GoldenRun {
 public:
  GoldenRun(const Invocation& invocation, Comparisons& comparisons)
      : invocation_(invocation), comparisons_(comparisons), variants_(variantsOf(invocation)) {}

  void run() {
    for (const Input& input : invocation_.inputs) addInput(input.path);
    const std::vector<int> statuses = runTasks(
        tasks_, logs(), invocation_.requests.jobs.value_or(std::thread::hardware_concurrency()));
    if (statuses.size() != jobs_.size())
      return comparisons_.addError(jobs_[0].source, "interrupted");
    for (size_t i = 0; i < statuses.size(); ++i) finish(jobs_[i], statuses[i]);
    for (const std::string& listing : strays_)
      comparisons_.addUnpaired(listing, "",
                               fmt::format("'{}' has no C file any more; remove it", listing));
  }

 private:
  std::vector<std::string> logs() const {
    std::vector<std::string> paths;
    paths.reserve(jobs_.size());
    for (const Job& job : jobs_) paths.push_back(job.log);
    return paths;
  }

  fs::path listingsFor(const fs::path& directory) const {
    return invocation_.golden.listings.empty() ? directory : fs::path(invocation_.golden.listings);
  }

  void addInput(const fs::path& path) {
    if (!fs::is_directory(path)) {
      if (path.extension() != ".c" || !fs::exists(path))
        usageError("`dagcc golden` takes one directory or C file, or several; '{}' is neither",
                   path.string());
      return addSource(path.parent_path(), path.filename());
    }
    std::set<std::string> sources = filesBelow(path, invocation_.compare.excluded);
    std::erase_if(sources, [](const std::string& name) { return !name.ends_with(".c"); });
    if (sources.empty()) usageError("'{}' has no .c file", path.string());
    for (const std::string& source : sources) addSource(path, source);
    if (fs::exists(listingsFor(path))) findStrays(path);
  }

  void findStrays(const fs::path& directory) {
    for (const std::string& name :
         filesBelow(listingsFor(directory), invocation_.compare.excluded)) {
      for (const Variant& variant : variants_) {
        if (!name.ends_with(variant.ending)) continue;
        const std::string source = name.substr(0, name.size() - variant.ending.size()) + ".c";
        const std::string listing = (listingsFor(directory) / name).lexically_normal();
        if (!fs::exists(directory / source) && !sourceOf_.contains(listing))
          strays_.insert(listing);
      }
    }
  }

  void addSource(const fs::path& directory, const std::string& name) {
    const std::string stem = name.substr(0, name.size() - 2);
    GoldenSource source{
        directory.empty() ? "." : directory, name, {}, directory / (stem + ".flags")};
    if (fs::exists(source.flagsPath)) {
      const std::optional<ComparedFile> file = comparisons_.read(source.flagsPath, FileKind::Other);
      if (!file) return;
      source.flags = wordsOfFlagsFile(file->bytes);
    }
    for (const Variant& variant : variants_) {
      Job job{directory / name, listingsFor(directory) / (stem + variant.ending)};
      const std::string stored = fs::path(job.stored).lexically_normal();
      strays_.erase(stored);
      const auto [known, isNew] = sourceOf_.emplace(stored, job.source);
      if (!isNew && fs::equivalent(known->second, job.source)) continue;
      if (!isNew)
        usageError("'{}' and '{}' would both be stored as '{}'", known->second, job.source,
                   job.stored);
      job.output = fs::absolute(scratch_.add("listing"));
      job.log = fs::absolute(scratch_.add("log"));
      tasks_.push_back(invocation_.golden.compiler
                           ? compileWithOther(source, variant.invocation, job.output)
                           : compileWithDagcc(source, variant.invocation, job.output));
      jobs_.push_back(std::move(job));
    }
  }

  void finish(const Job& job, int status) {
    writeAll(STDERR_FILENO, readFile(job.log, kMostBytes).value_or(""));
    std::optional<std::string> listing = readFile(job.output, kMostBytes);
    if (status != 0 || !listing) {
      return comparisons_.addError(
          job.source,
          fmt::format(fmt::runtime(status != 0 ? "'{}' does not compile"
                                               : "the compiler wrote no listing of '{}'"),
                      job.source));
    }
    if (invocation_.golden.updates) return update(job.stored, *listing);
    if (!fs::exists(job.stored))
      return comparisons_.addUnpaired(
          "", job.source, fmt::format("'{}' is missing; --update writes it", job.stored));
    const FileKind kind = invocation_.stage == Stage::Ir ? FileKind::Ir : FileKind::Assembly;
    if (std::optional<ComparedFile> stored = comparisons_.read(job.stored, kind))
      comparisons_.add(std::move(*stored), classifyFile(job.source, std::move(*listing), kind));
  }

  // The old listing is replaced only once the new one is completely written.
  void update(const fs::path& stored, const std::string& listing) {
    if (readFile(stored, listing.size()) == listing) return;
    if (stored.has_parent_path()) fs::create_directories(stored.parent_path());
    if (!writeFile(stored, listing))
      return comparisons_.addError(
          stored, fmt::format("cannot write '{}': {}", stored.string(), std::strerror(errno)));
    writeAll(STDERR_FILENO, fmt::format("dagcc: wrote '{}'\n", stored.string()));
  }

  const Invocation& invocation_;
  Comparisons& comparisons_;
  const std::vector<Variant> variants_;
  TemporaryDirectory scratch_;
  std::vector<Job> jobs_;
  std::vector<Task> tasks_;                      // One for each job.
  std::map<std::string, std::string> sourceOf_;  // By stored listing.
  std::set<std::string> strays_;                 // Stored listings without a source.
};

}  // namespace

int checkGoldens(const Invocation& invocation) {
  if (invocation.inputs.empty())
    usageError("`dagcc golden` takes one directory or C file, or several");
  const Stage stage = invocation.stage;
  if (!invocation.output.empty() ||
      (stage != Stage::Program && stage != Stage::Assembly && stage != Stage::Ir))
    usageError("`dagcc golden` makes only listings and IR, so it takes no -o, -E or -c");
  if (invocation.golden.updates && !invocation.compare.functions.empty())
    usageError("--update rewrites whole listings, so it takes no --function");
  const Outcome outcome = runComparisons(
      invocation, [&](Comparisons& comparisons) { GoldenRun(invocation, comparisons).run(); });
  if (outcome == kDifferent && !invocation.golden.updates)
    writeAll(STDERR_FILENO,
             "dagcc: if these changes are intended, run the same command with --update\n");
  return outcome;
}

}  // namespace dagcc::driver
