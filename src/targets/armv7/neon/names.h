// The patterns by which one row of a table stands for a family of NEON's names.
//
//     *  an optional `q`, for the form on q registers       add*    vadd_u8, vaddq_u8
//     #  the number of vectors in a tuple                   ld#     vld2_u8, vld3_u8, vld4_u8
//     ?  `s` or `u`, for signed or unsigned lanes           vhadd?  vhadds, vhaddu
#pragma once

#include <optional>
#include <string_view>

namespace dagcc::armv7::neon {

struct NameParts {
  bool isQuad = false, isUnsigned = false;
  unsigned count = 1;
  std::string_view rest;  // What follows the match.
};

constexpr std::optional<NameParts> matchStart(std::string_view pattern, std::string_view name) {
  NameParts parts;
  for (const char wanted : pattern) {
    const char found = name.empty() ? '\0' : name[0];
    if (wanted == '*' && found != 'q') continue;
    const bool fits = wanted == '#'   ? found >= '1' && found <= '4'
                      : wanted == '?' ? found == 's' || found == 'u'
                                      : wanted == '*' || wanted == found;
    if (!fits) return std::nullopt;
    if (wanted == '*') parts.isQuad = true;
    if (wanted == '#') parts.count = found - '0';
    if (wanted == '?') parts.isUnsigned = found == 'u';
    name.remove_prefix(1);
  }
  parts.rest = name;
  return parts;
}

}  // namespace dagcc::armv7::neon
