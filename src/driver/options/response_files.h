// Response files: `@FILE` on a command line is replaced by the arguments in that file.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dagcc::driver {

// GCC's rules: white space separates arguments, both kinds of quotes group, and a backslash
// escapes. `path` is for messages.
std::vector<std::string> splitArguments(std::string_view text, const std::string& path);

// Arguments after `--` are not expanded, since they are for the program that is run.
std::vector<std::string> expandResponseFiles(std::span<const std::string_view> words);

}  // namespace dagcc::driver
