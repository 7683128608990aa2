// The preprocessor's implementation limits. Each is far above real use, and stops a runaway input
// with an error before it exhausts the stack or memory, or runs for too long.
#pragma once

#include <cstddef>

namespace dagcc::frontend {

constexpr size_t kMostIncludeDepth = 200;
constexpr size_t kMostIncludes = 200'000;
constexpr size_t kMostMacroCallDepth = 2'000;           // Macro calls nested in arguments.
constexpr size_t kMostConditionDepth = 2'000;           // Of operators and brackets in one #if.
constexpr size_t kMostExpansionWork = size_t{1} << 24;  // Tokens produced for one outermost macro.
constexpr size_t kMostEmbeddedBytes = size_t{1} << 23;  // In one #embed.
constexpr size_t kMostTokens = size_t{1} << 25;         // In a translation unit.

}  // namespace dagcc::frontend
