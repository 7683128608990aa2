#include "tools/diff/registers/unwind_rules.h"

#include <algorithm>

#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// GCC writes a register's DWARF number, and Clang its name.
std::optional<Register> registerIn(std::string_view word, const Isa& isa) {
  const std::optional<uint64_t> number = numberIn(word);
  if (!number) return isa.registerNamed(word);
  const std::optional<uint8_t> unit = isa.unitOfDwarfNumber(*number);
  return unit ? std::optional(Register{*unit}) : std::nullopt;
}

// ARM's `.save {r4, r5}` and `.vsave {d8-d11}`.
void addList(Tokens tokens, const Isa& isa, UnwindRule& rule) {
  for (size_t i = 1; i < tokens.size(); ++i) {
    const std::optional<Register> reg = isa.registerNamed(tokens[i].text);
    if (!reg) continue;
    const bool endsRange = tokens[i - 1] == "-" && !rule.saved.empty();
    for (unsigned unit = endsRange ? rule.saved.back() + 1 : reg->first;
         unit < reg->first + reg->count; ++unit)
      rule.saved.push_back(unit);
  }
}

// Alpha's `.mask` and `.fmask` have a bit for each register.
void addMask(uint64_t mask, uint8_t firstUnit, UnwindRule& rule) {
  for (uint8_t bit = 0; bit < 32; ++bit) {
    if ((mask >> bit & 1) != 0) rule.saved.push_back(firstUnit + bit);
  }
}

}  // namespace

UnwindRule unwindRuleOf(Tokens tokens, const Isa& isa) {
  const auto is = [&](std::string_view list) { return isAmong(tokens[0].text, list); };
  UnwindRule rule{.rest = tokens};
  if (tokens.size() == 1 || is(".cfi_startproc .cfi_def_cfa_offset .cfi_adjust_cfa_offset .pad "
                               ".cfi_personality .cfi_lsda"))
    return rule;
  const std::optional<Register> first = registerIn(tokens[1].text, isa);
  const std::optional<uint64_t> mask = numberIn(tokens[1].text);
  if (is(".save .vsave")) {
    addList(tokens, isa, rule);
    rule.rest = {};
  } else if (is(".mask .fmask") && mask) {
    addMask(*mask, is(".mask") ? 0 : 32, rule);
    rule.rest = tokens.subspan(2);
  } else if (is(".cfi_offset .cfi_rel_offset .cfi_restore") && first) {
    rule.saved.push_back(first->first);
    rule.rest = tokens.subspan(2);
  } else if (is(".cfi_def_cfa .cfi_def_cfa_register .setfp .frame") && first) {
    rule.fixed.set(first->first);
  } else {
    rule.fixed = isa.calleeSaved;
  }
  return rule;
}

}  // namespace dagcc::diff
