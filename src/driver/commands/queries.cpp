#include "driver/commands/queries.h"

#include <unistd.h>

#include "driver/options/settle.h"
#include "driver/system/process.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

constexpr std::string_view kGccVersion = "12.2.0";  // That of __GNUC__.

std::optional<std::string> ownAnswer(const Invocation& invocation) {
  const std::string& query = invocation.query;
  if (query == "-dumpmachine" || query == "-print-multiarch")
    return std::string(targetOf(invocation).multiarch);
  if (query == "-dumpversion") return std::string(kGccVersion.substr(0, kGccVersion.find('.')));
  if (query == "-dumpfullversion") return std::string(kGccVersion);
  if (query == "-print-sysroot") return invocation.sysroot;
  return std::nullopt;
}

}  // namespace

// Meson knows a compiler that takes GCC's flags by the foundation's name.
std::string versionText() {
  return fmt::format(
      "dagcc {}\nAccepts the C and the flags of GCC {}, the Free Software Foundation's compiler.",
      DAGCC_VERSION, kGccVersion);
}

std::string describeSetup(const Invocation& invocation) {
  std::string text =
      fmt::format("dagcc version {} (as gcc version {})\nTarget: {}\nThread model: posix\n",
                  DAGCC_VERSION, kGccVersion, targetOf(invocation).multiarch);
  if (invocation.inputs.empty()) return text;
  const frontend::PreprocessOptions& cpp = invocation.preprocess;
  const auto list = [&](const std::vector<std::string>& directories) {
    for (const std::string& directory : directories) append(text, " {}\n", directory);
  };
  text += "#include \"...\" search starts here:\n";
  list(cpp.quoteDirectories);
  text += "#include <...> search starts here:\n";
  for (const auto* directories :
       {&cpp.userDirectories, &cpp.systemDirectories, &cpp.libraryDirectories})
    list(*directories);
  return text + "End of search list.\n";
}

int answerQuery(const Invocation& invocation) {
  if (invocation.query == "-v")
    return writeAll(STDERR_FILENO, describeSetup(invocation)) ? kSuccess : kBadInput;
  if (const std::optional<std::string> answer = ownAnswer(invocation))
    return writeAll(STDOUT_FILENO, *answer + '\n') ? kSuccess : kBadInput;
  // The rest ask where libraries and tools are, which is up to the GCC that links.
  const Tool& gcc = targetOf(invocation).gcc;
  const int status = runProcess({std::string(gcc.program), invocation.query});
  if (status != kCannotStart) return status;
  writeAll(STDERR_FILENO,
           fmt::format("dagcc: error: cannot run {}; {}\n", gcc.program, gcc.howToGet));
  return kBadInput;
}

}  // namespace dagcc::driver
