#include "dag/special.h"

#include <fmt/format.h>

#include "dag/match/pattern.h"

namespace dagcc::dag {

std::string genericAsmOperandText(char modifier, const AsmPlace& place) {
  const std::string operand = fmt::format("{{{}}}", place.position);
  const bool isPlain = modifier == ' ';
  if (place.kind == AsmPlace::Number) {
    if (modifier == 'n') return std::to_string(trees::negative(place.number));
    return isPlain || modifier == 'c' ? std::to_string(place.number) : "";
  }
  if (place.kind == AsmPlace::Symbol) return isPlain || modifier == 'c' ? operand : "";
  if (place.kind == AsmPlace::Memory ? isPlain : modifier == 'a') return "0(" + operand + ")";
  return isPlain ? operand : "";
}

}  // namespace dagcc::dag
