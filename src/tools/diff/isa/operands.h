// What the descriptions of the instruction sets share: register names, operands and sets of units.
#pragma once

#include <algorithm>

#include "tools/diff/isa/isa.h"
#include "tools/diff/words.h"

namespace dagcc::diff {

inline size_t countOf(Tokens tokens, std::string_view text) {
  return std::ranges::count(tokens, text, &Token::text);
}

// The position of `word` in a list of names, or the list's size.
template <size_t N>
uint8_t indexIn(const std::string_view (&names)[N], std::string_view word) {
  return std::ranges::find(names, word) - names;
}

// An effect that uses every register among the operands.
inline Effect withOperands(Tokens tokens,
                           std::optional<Register> (*registerNamed)(std::string_view)) {
  Effect effect;
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (const std::optional<Register> reg = registerNamed(tokens[i].text); reg && !tokens[i].label)
      effect.operands.push_back({*reg, static_cast<uint16_t>(i)});
  }
  return effect;
}

// Marks the register at position `token`, if there is one, as a definition.
inline void markDef(Effect& effect, size_t token) {
  for (Operand& operand : effect.operands) operand.isDef |= operand.token == token;
}

// The register units in these inclusive ranges.
inline Units unitRanges(std::initializer_list<std::pair<unsigned, unsigned>> ranges) {
  Units units;
  for (const auto& [first, last] : ranges) {
    for (unsigned unit = first; unit <= last; ++unit) units.set(unit);
  }
  return units;
}

// For a processor whose DWARF numbers are those of its 32 general and 32 floating registers.
inline std::optional<uint8_t> unitOfSameNumber(unsigned number) {
  return number < 64 ? std::optional<uint8_t>(number) : std::nullopt;
}

// The number below `limit` that follows `prefix` in a name such as `r12`.
inline std::optional<uint8_t> numberAfter(std::string_view prefix, std::string_view name,
                                          unsigned limit) {
  if (!name.starts_with(prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (name.empty() || name.size() > 2 || !isDigit(name.front()) || !isDigit(name.back()))
    return std::nullopt;
  const unsigned number = (name.size() == 2 ? 10 * (name.front() - '0') : 0) + name.back() - '0';
  return number < limit ? std::optional<uint8_t>(number) : std::nullopt;
}

}  // namespace dagcc::diff
