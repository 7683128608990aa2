// Redundant copy elimination, a part of LLVM's MachineCopyPropagation: after allocation, removes an
// instruction that gives a register the value that it already has.
//
//     mov r4, r0; mov r0, r4; bl f        =>    mov r4, r0; bl f
//     str r3, [slot]; ldr r3, [slot]      =>    str r3, [slot]
//
// It is local value numbering on registers and stack slots. A block with one predecessor starts
// with what that one knew.
#include <algorithm>
#include <unordered_map>

#include "machine/passes/passes.h"

namespace dagcc::machine {
namespace {

constexpr size_t kMostHoldings = 12;

// That `reg` has what this instruction would put in it, or would store.
struct Holding {
  Reg reg;
  Instr instr;
  UnitSet units;  // A write to one of these ends it.
};
using Holdings = SmallVector<Holding, kMostHoldings>;

class CopyRemover {
 public:
  explicit CopyRemover(Function& function) : fn_(function) {}

  void run() {
    // Only for the blocks that will inherit them.
    std::unordered_map<BlockId, Holdings> atEnd;
    for (const BlockId id : fn_.order) {
      Block& block = fn_.blocks[id];
      facts_ = block.preds.size() == 1 ? atEnd[block.preds[0]] : Holdings();
      size_t kept = 0;
      for (Instr instr : block.instrs) {
        if (!visit(instr)) block.instrs[kept++] = instr;
      }
      block.instrs.resize(kept);
      if (!facts_.empty() && block.succs.size() > 1) atEnd[id] = facts_;
    }
  }

 private:
  const RegisterClass& classOf(Reg reg) const { return fn_.machine.classes[fn_.classOf(reg)]; }

  bool isCopy(const Instr& instr, Reg to) const {
    return instr.opcode == classOf(to).copy && instr.operandCount == 2;
  }
  bool isConstant(const Instr& instr) const {
    return fn_.desc(instr).has(kRematerializable) && fn_.desc(instr).defCount == 1;
  }
  // A load or a store of a whole register at a slot.
  bool isSlotAccess(const Instr& instr, Reg reg) const {
    const RegisterClass& cls = classOf(reg);
    return (instr.opcode == cls.load || instr.opcode == cls.store) && !instr.memory.isVolatile &&
           instr.memory.bytes == cls.spillBytes && fn_.operands(instr)[1].kind == Operand::Slot;
  }
  bool haveSameInputs(const Instr& a, const Instr& b) const {
    return std::ranges::equal(fn_.operands(a).subspan(1), fn_.operands(b).subspan(1),
                              &Operand::sameAs);
  }

  // A register that has what the instruction would put in `to`: that one, if it does.
  Reg findHolder(const Instr& instr, Reg to) const {
    Reg holder;
    for (const Holding& fact : facts_) {
      if (fn_.classOf(fact.reg) != fn_.classOf(to)) continue;
      if (isCopy(instr, to) && isCopy(fact.instr, to) && fact.reg == fn_.operands(instr)[1].reg() &&
          fn_.operands(fact.instr)[1].reg() == to)
        return to;
      const bool isSameKind = fact.instr.opcode == instr.opcode ||
                              (isSlotAccess(instr, to) && isSlotAccess(fact.instr, to));
      if (isSameKind && haveSameInputs(instr, fact.instr) && holder != to) holder = fact.reg;
    }
    return holder;
  }

  // Returns whether the instruction is redundant.
  bool visit(Instr& instr) {
    const Reg reg = instr.operandCount >= 2 ? fn_.operands(instr)[0].reg() : Reg();
    const bool isKnown =
        reg && (isCopy(instr, reg) || isConstant(instr) || isSlotAccess(instr, reg));
    const InstrDesc& desc = fn_.desc(instr);
    const Reg holder = isKnown && !desc.has(kMayStore) ? findHolder(instr, reg) : Reg();
    if (holder && holder == reg) {
      fn_.remark(instr.loc, "removed a move or a load of what the register already holds");
      return true;
    }

    const UnitSet written = fn_.unitsWritten(instr);
    const bool mayWriteSlots = desc.has(kMayStore | kIsCall | kHasSideEffects);
    const auto isEnded = [&](const Holding& fact) {
      return fact.units.intersects(written) || (mayWriteSlots && fact.instr.memory);
    };
    facts_.erase(std::remove_if(facts_.begin(), facts_.end(), isEnded), facts_.end());
    if (!isKnown) return false;
    if (facts_.size() == kMostHoldings) facts_.erase(facts_.begin());
    facts_.push_back({reg, instr, written | fn_.unitsRead(instr)});
    if (holder && desc.lineCount > 1) {
      const Operand operands[] = {reg, holder};
      const uint32_t note = instr.debugNote;
      instr = fn_.make(classOf(reg).copy, operands, instr.loc);
      instr.debugNote = note;
    }
    return false;
  }

  Function& fn_;
  Holdings facts_;
};

}  // namespace

void removeRedundantCopies(Function& function) { CopyRemover(function).run(); }

}  // namespace dagcc::machine
