#include "machine/emit/call_frames.h"

#include "support/fault.h"
#include "support/text.h"

namespace dagcc::machine {

std::vector<FrameRule> frameRulesOf(const Function& function) {
  const auto after = [&](const Instr& instr, const FrameRule& before) {
    return instr.frameRule != 0 ? function.frame.rules[instr.frameRule - 1] : before;
  };
  IdVector<BlockId, FrameRule> atStart(function.blocks.size());
  std::vector<BlockId> pending{function.order.front()};
  FrameRule rule = atStart[pending[0]] = {function.machine.stackPointer};
  while (!pending.empty()) {
    const Block& block = function.blocks[pending.back()];
    rule = atStart[pending.back()];
    pending.pop_back();
    for (const Instr& instr : block.instrs) rule = after(instr, rule);
    for (const BlockId next : block.succs) {
      if (!atStart[next].base) pending.push_back(next);
      if (atStart[next].base && atStart[next] != rule)
        fault("two paths reach a block with different frames");
      atStart[next] = rule;
    }
  }

  // A block that nothing reaches holds data, or is a label that is never jumped to.
  std::vector<FrameRule> rules;
  for (const BlockId id : function.order) {
    if (atStart[id].base) rule = atStart[id];
    for (const Instr& instr : function.blocks[id].instrs)
      rules.push_back(std::exchange(rule, after(instr, rule)));
  }
  return rules;
}

void printRuleChange(std::string& out, const Function& function, const FrameRule& from,
                     const FrameRule& to) {
  const auto numberOf = [&](Reg reg) {
    return function.machine.registers[reg.id].dwarfNumber.value();
  };
  if (from.base != to.base) {
    append(out, "\t.cfi_def_cfa {}, {}\n", numberOf(to.base), to.offset);
  } else if (from.offset != to.offset) {
    append(out, "\t.cfi_def_cfa_offset {}\n", to.offset);
  }
  const std::vector<SavedRegister>& saved = function.frame.saved;
  for (size_t i = from.savedCount; i < to.savedCount; ++i)
    append(out, "\t.cfi_offset {}, {}\n", numberOf(saved[i].reg), saved[i].offset);
  for (size_t i = to.savedCount; i < from.savedCount; ++i)
    append(out, "\t.cfi_restore {}\n", numberOf(saved[i].reg));
}

}  // namespace dagcc::machine
