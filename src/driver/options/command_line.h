// Parses the command line into a validated Invocation.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "driver/invocation.h"

namespace dagcc::driver {

// Nothing is returned after --help or --version. Wrong usage throws a UsageError.
std::optional<Invocation> parseCommandLine(std::string_view programName,
                                           std::span<const std::string_view> given);

}  // namespace dagcc::driver
