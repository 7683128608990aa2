#include "driver/compare/golden_compilers.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "driver/options/flags.h"
#include "driver/options/response_files.h"
#include "driver/options/settle.h"
#include "driver/system/output.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPathFlags =
    "-I -iquote -isystem -idirafter -include -imacros -isysroot --sysroot= -B -fplugin= "
    "-fpass-plugin= -fprofile-use=";

// A relative path stays relative, since it may end up in the listing through `__FILE__`.
void rebase(std::string& path, const fs::path& directory) {
  if (!path.empty() && fs::exists(path))
    path = fs::relative(fs::absolute(path), fs::absolute(directory));
}

// A name that starts with a dash would be taken for a flag.
std::string asArgument(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

void rebaseFlags(std::vector<std::string>& words, const fs::path& directory) {
  for (size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view flag : splitWords(kPathFlags)) {
      if (!words[i].starts_with(flag)) continue;
      const bool isJoined = words[i] != flag || i + 1 == words.size();
      std::string path = isJoined ? words[i].substr(flag.size()) : words[++i];
      rebase(path, directory);
      words[i] = isJoined ? std::string(flag) + path : path;
      break;
    }
  }
}

}  // namespace

Task compileWithDagcc(const GoldenSource& source, Invocation invocation,
                      const std::string& output) {
  frontend::PreprocessOptions& cpp = invocation.preprocess;
  for (auto* paths : {&cpp.userDirectories, &cpp.quoteDirectories, &cpp.systemDirectories,
                      &cpp.libraryDirectories, &cpp.forcedIncludes}) {
    for (std::string& path : *paths) rebase(path, source.directory);
  }
  rebase(invocation.sysroot, source.directory);
  rebase(invocation.profileToUse, source.directory);
  const Stage stage = invocation.stage = std::min(invocation.stage, Stage::Assembly);
  invocation.passes.jobs = 1;  // -j counts the files at a time.
  try {
    const std::vector<std::string_view> words(source.flags.begin(), source.flags.end());
    for (std::span rest(words); !rest.empty();) rest = rest.subspan(takeFlag(rest, invocation));
  } catch (const UsageError& error) {
    usageError("{}: {}", source.flagsPath, error.message);
  }
  invocation.inputs = {{asArgument(source.path)}};
  settle(invocation);
  return [=] {
    fs::current_path(source.directory);
    Compiler compiler(invocation);
    try {
      writeOutput(output, compiler.compile(invocation.inputs[0], stage), compiler.diagnostics);
    } catch (const InputRejected&) {
      return kBadInput;
    }
    return kSuccess;
  };
}

Task compileWithOther(const GoldenSource& source, const Invocation& invocation,
                      const std::string& output) {
  std::vector<std::string> words = otherCompiler(invocation);
  // The command's own files, as in `./cc` or `python3 cc.py`.
  for (size_t i = 0; i < words.size() && !words[i].starts_with('-'); ++i) {
    if (i == 0 ? words[i].find('/') != std::string::npos : fs::is_regular_file(words[i]))
      words[i] = fs::absolute(words[i]);
  }
  words.insert(words.end(), invocation.golden.flags.begin(), invocation.golden.flags.end());
  rebaseFlags(words, source.directory);
  words.insert(words.end(), source.flags.begin(), source.flags.end());
  if (invocation.stage == Stage::Ir) words.emplace_back("-emit-llvm");
  words.insert(words.end(), {"-S", asArgument(source.path), "-o", output});
  return [=] {
    fs::current_path(source.directory);
    replaceProcess(words);
    writeAll(STDERR_FILENO,
             fmt::format("dagcc: error: cannot run {}: {}\n", words[0], std::strerror(errno)));
    return kBadUsage;
  };
}

std::vector<std::string> otherCompiler(const Invocation& invocation) {
  std::vector<std::string> words = splitArguments(*invocation.golden.compiler, "--cc");
  if (words.empty() || words[0].empty()) usageError("--cc needs a command");
  return words;
}

}  // namespace dagcc::driver
