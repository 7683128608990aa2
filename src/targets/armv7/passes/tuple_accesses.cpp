// Saves the copies around instructions that name a tuple of registers. Selection gives each its own
// `pack`, and gives every interleaved access the form that moves its pointer on.
//
//     %4 = pack %0, %1;  vst2 %4[0];  %5 = pack %0, %1;  vst2 %5[1]   =>   ...;  vst2 %4[1]
//     %3, %2 = vld2 [%1]!      where nothing reads %2                 =>   %3 = vld2 [%1]
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using machine::Instr, machine::Operand;

// A tuple cannot be spilled, so only so many are kept, and none across a call.
constexpr size_t kMostKept = 2;

constexpr std::pair<Opcode, Opcode> kWithoutUpdate[] = {
    {VLD2, VLD2still}, {VLD3, VLD3still}, {VLD4, VLD4still}, {VLD2q, VLD2still},
    {VST2, VST2still}, {VST3, VST3still}, {VST4, VST4still}, {VST2q, VST2still}};

Operand* operandNaming(machine::Function& fn, const Instr& user, Reg reg) {
  const std::span<Operand> operands = fn.operands(user);
  const auto found = std::ranges::find(operands, reg, &Operand::reg);
  return found == operands.end() ? nullptr : &*found;
}

void sharePacks(machine::Function& fn, std::vector<Instr>& instrs) {
  std::vector<Instr> kept;
  size_t end = 0;
  for (size_t i = 0; i < instrs.size(); ++i) {
    const Instr instr = instrs[end++] = instrs[i];
    const bool isPack = instr.opcode == machine::kPack;
    if (fn.desc(instr).has(machine::kIsCall) || instr.opcode == machine::kInlineAsm) kept.clear();
    if (!isPack && instr.opcode != machine::kUnpack) continue;
    const Reg tuple = fn.operands(instr)[0].reg();
    if (fn.classOf(tuple) >= QPair) kept.clear();
    Operand* const use = isPack ? operandNaming(fn, instrs[i + 1], tuple) : nullptr;
    if (!use || use->tiedTo >= 0 || fn.classOf(tuple) < DPair || fn.classOf(tuple) >= QPair)
      continue;
    const auto same = std::ranges::find_if(kept, [&](const Instr& earlier) {
      return std::ranges::equal(fn.operands(earlier).subspan(1), fn.operands(instr).subspan(1),
                                &Operand::sameAs);
    });
    if (same != kept.end()) {
      use->setReg(fn.operands(*same)[0].reg());
      --end;
      continue;
    }
    if (kept.size() == kMostKept) kept.erase(kept.begin());
    kept.push_back(instr);
  }
  instrs.resize(end);
}

void dropUnreadUpdates(machine::Function& fn) {
  std::vector<bool> isRead;
  for (const machine::BlockId block : fn.order) {
    for (Instr& instr : fn.blocks[block].instrs) {
      if (instr.opcode < VLD2 || instr.opcode > VST4q) continue;
      const auto* row =
          std::ranges::find(kWithoutUpdate, instr.opcode, &std::pair<Opcode, Opcode>::first);
      if (row == std::end(kWithoutUpdate)) continue;
      if (isRead.empty()) {
        isRead.resize(fn.virtualClasses.size());
        for (const Operand& operand : fn.operandPool) {
          if (!operand.isDef && operand.reg().isVirtual())
            isRead[operand.reg().virtualIndex()] = true;
        }
      }
      const unsigned update = fn.desc(instr).has(machine::kMayLoad) ? 1 : 0;
      const std::span<const Operand> old = fn.operands(instr);
      if (isRead[old[update].reg().virtualIndex()]) continue;
      const Operand operands[] = {old[1 - update].reg(), old[2].reg()};
      const machine::MemoryOperand memory = instr.memory;
      instr = fn.make(row->second, operands, instr.loc);
      instr.memory = memory;
    }
  }
}

}  // namespace

void simplifyTupleAccesses(machine::Function& function) {
  for (const machine::BlockId block : function.order)
    sharePacks(function, function.blocks[block].instrs);
  dropUnreadUpdates(function);
}

}  // namespace dagcc::armv7
