// The preprocessor, which is translation phases 1 to 4 (C17 5.1.1.2): from the bytes of a file to
// the tokens that the parser reads.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/token.h"
#include "ir/target_info.h"
#include "support/diagnostics.h"
#include "support/path_map.h"

namespace dagcc::frontend {

// Only these may appear in `[[ ]]` without a vendor prefix.
constexpr std::string_view kStandardAttributes =
    "deprecated fallthrough maybe_unused nodiscard noreturn _Noreturn reproducible unsequenced";

// A -D or a -U.
struct MacroFlag {
  std::string text;  // "NAME", or for a definition "NAME=VALUE" or "NAME(x)=VALUE".
  bool defines = true;
};

struct PreprocessOptions {
  std::vector<MacroFlag> macros;            // In the order given.
  std::vector<std::string> forcedIncludes;  // -include
  // Include directories, searched in this order before the bundled headers. The first list is only
  // for "quoted" names.
  std::vector<std::string> quoteDirectories;   // -iquote
  std::vector<std::string> userDirectories;    // -I
  std::vector<std::string> systemDirectories;  // -isystem
  // Searched after the bundled headers: those of a sysroot, and -idirafter.
  std::vector<std::string> libraryDirectories;
  bool bundledLibrary = true;   // False leaves only the compiler's own headers, like <stddef.h>.
  bool bundledHeaders = true;   // False leaves nothing: -nostdinc.
  bool isPreprocessed = false;  // A .i file: line markers are followed, and nothing is expanded.
  bool isAssembly = false;      // A .S file, in which `#` also starts comments and immediates.
  bool trigraphs = false;
  bool lineComments = true;          // Not in C89, where `//` can be two slashes.
  bool keepsStrays = false;          // For -E, which is also used on text that is not C.
  long standardVersion = 201710;     // __STDC_VERSION__; 0 for C89, which has none.
  bool skipsMissingHeaders = false;  // -MG: they count as empty, since the build will make them.
  std::vector<PathMap> pathMaps;     // For __FILE__: -fmacro-prefix-map.
  std::function<void(std::string_view text)> dumpMacros;  // -dM, if set.
  // The answers to __has_attribute and __has_builtin.
  bool (*hasAttribute)(std::string_view name) = nullptr;
  bool (*hasBuiltin)(std::string_view name) = nullptr;

  bool isC23() const { return standardVersion > 201710; }
};

// The last token is an End.
std::vector<Token> preprocess(const SourceFile& file, const PreprocessOptions& options,
                              const ir::TargetInfo& target, SourceFiles& files, Names& names,
                              Diagnostics& diagnostics);

}  // namespace dagcc::frontend
