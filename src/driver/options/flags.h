// GCC-style flags. They have one dash, are joined to their values and come in families, which no
// option library supports, so they are rows of a table.
#pragma once

#include <span>
#include <string_view>

#include "driver/invocation.h"

namespace dagcc::driver {

// Applies the flag at the start of `words`, and returns how many arguments it consumed.
size_t takeFlag(std::span<const std::string_view> words, Invocation& invocation);

// Whether a word with two dashes is one of GCC's flags, and not one of dagcc's own options.
bool isFlag(std::string_view word);

// A name that ends in `*` has its value joined to it. One that ends in `_` has it joined or as the
// next argument.
Treatments flagTreatments();

// The flags that have an effect, for shell completion.
std::vector<std::string> flagSpellings();

}  // namespace dagcc::driver
