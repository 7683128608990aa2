// Compares pairs of files of any kind, and collects the results and the errors, so that one bad
// file does not hide the rest.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>

#include "driver/invocation.h"
#include "tools/diff/report/report.h"

namespace dagcc::driver {

enum Outcome : uint8_t { kSame = 0, kDifferent = 1, kTrouble = 2 };

enum class FileKind : uint8_t { Assembly, Ir, Object, Archive, Other };

struct ComparedFile {
  std::string path;  // Empty for a file that only the other side has.
  std::string bytes;
  FileKind kind = FileKind::Other;
};

// `unknown` is the kind of a file whose name and contents do not tell.
ComparedFile classifyFile(std::string path, std::string bytes, FileKind unknown);

class Comparisons {
 public:
  explicit Comparisons(const Invocation& invocation) : invocation_(invocation) {}

  // These print their message at once.
  void addError(const std::string& path, const std::string& message);
  void addUnpaired(const std::string& oldPath, const std::string& newPath,
                   const std::string& message);

  // Adds an error if it fails.
  std::optional<ComparedFile> read(const std::string& path, FileKind unknown);
  void add(ComparedFile before, ComparedFile after);
  bool hasListings() const { return hasListings_; }
  bool hasFindings() const { return !report_.comparisons.empty() || !report_.problems.empty(); }

  // Prints the reports.
  Outcome finish();

 private:
  void addArchives(const ComparedFile& before, const ComparedFile& after, Diagnostics& diagnostics);
  void addBytes(const std::string& oldPath, const std::string& newPath, std::string_view name,
                std::string_view before, std::string_view after);
  diff::Comparison compareListings(ComparedFile before, ComparedFile after,
                                   Diagnostics& diagnostics, SourceFiles& files) const;
  void checkPatterns();
  void write(const std::string& path, std::string_view text);

  const Invocation& invocation_;
  diff::Report report_{invocation_.report};
  bool hasListings_ = false;
};

// Runs `body`, turns its failures into errors, and prints the reports.
Outcome runComparisons(const Invocation& invocation, const std::function<void(Comparisons&)>& body);

// The paths are relative to `directory`, and sorted bytewise so that the locale does not matter.
// Files and directories whose names match one of the `excluded` patterns are left out.
std::set<std::string> filesBelow(const std::filesystem::path& directory,
                                 std::span<const std::string> excluded);

}  // namespace dagcc::driver
