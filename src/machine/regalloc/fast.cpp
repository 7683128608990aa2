// The fast register allocator, for -O0: bottom-up local allocation (Cooper and Torczon, Engineering
// a Compiler, chapter 13), much as in LLVM's RegAllocFast.
//
// It walks each *superblock* once: a row of basic blocks that control enters only at the first. It
// starts with every register free. An operand that is in no register gets one and is reloaded; a
// register is free again after its value's last use in the superblock. A value that others need is
// stored to its spill slot as soon as it is defined. Any other is stored only if it is evicted,
// which at -O0 is rare: variables live in memory anyway.
//
// The result of `?:` or `&&` would always go through memory that way. So one value may arrive at a
// superblock in a register: the one that all its predecessors copy just before they jump.
#include <algorithm>

#include "machine/frame/frame.h"
#include "machine/ir/branches.h"
#include "machine/ir/live_units.h"
#include "machine/regalloc/allocation.h"

namespace dagcc::machine::regalloc {
namespace {

// How many instructions ahead it looks for a register that nothing is about to overwrite.
constexpr size_t kLookahead = 32;

struct VirtualRegister {
  BlockId superblock;     // The first in which it occurs, by its first block.
  bool isGlobal = false;  // It is live from one superblock to another.
  size_t lastUse = 0;     // The last instruction of the current superblock that names it.
  Reg reg;                // Where it is now, if in a register.
  bool isDirty = false;   // The register holds a newer value than the spill slot.
  SpillId spill;
};

class FastAllocator {
 public:
  explicit FastAllocator(const Function& function)
      : fn_(function),
        reserved_(unitsReservedForFrame(function)),
        virtuals_(function.virtualClasses.size()),
        arrivals_(function.blocks.size()) {}

  Allocation run() {
    result_.locations.resize(fn_.operandPool.size());
    for (const BlockId block : fn_.order) arrivals_[block] = findArrival(block);
    forEachSuperblock([&](BlockId first) { findGlobals(first); });
    forEachSuperblock([&](BlockId) {
      lookAhead();
      if (arriving_) receive(arriving_);
      for (index_ = 0; index_ < instrs_.size(); ++index_, position_ += 2)
        allocate(*instrs_[index_]);
    });
    return std::move(result_);
  }

 private:
  // The physical registers that an instruction and its neighbours name themselves.
  struct Fixed {
    UnitSet liveIn, liveOut, written;
  };

  VirtualRegister& stateOf(Reg value) { return virtuals_[value.virtualIndex()]; }
  const UnitSet& unitsOf(Reg reg) const { return fn_.machine.unitsOf(reg); }

  // Calls `visit(value, operand's index)` for the virtual registers among the uses or the defs.
  template <class Visit>
  void forEach(const Instr& instr, bool defs, Visit visit) {
    for (uint32_t i = instr.firstOperand; i < instr.firstOperand + instr.operandCount; ++i) {
      const Operand& operand = fn_.operandPool[i];
      if (operand.isDef == defs && operand.reg().isVirtual()) visit(operand.reg(), i);
    }
  }

  // Calls `visit(first block)` with the instructions in `instrs_`.
  template <class Visit>
  void forEachSuperblock(Visit visit) {
    const auto followsOn = [&](size_t i) {
      const auto& preds = fn_.blocks[fn_.order[i]].preds;
      return preds.size() == 1 && preds[0] == fn_.order[i - 1];
    };
    for (size_t first = 0, end = 0; first < fn_.order.size(); first = end) {
      instrs_.clear();
      for (; end == first || (end < fn_.order.size() && followsOn(end)); ++end) {
        for (const Instr& instr : fn_.blocks[fn_.order[end]].instrs) instrs_.push_back(&instr);
      }
      const auto& succs = fn_.blocks[fn_.order[end - 1]].succs;
      arriving_ = arrivals_[fn_.order[first]];
      leaving_ = succs.size() == 1 ? arrivals_[succs[0]] : Reg();
      visit(fn_.order[first]);
    }
  }

  Reg findArrival(BlockId block) const {
    Reg value;
    for (const BlockId pred : fn_.blocks[block].preds) {
      const std::vector<Instr>& instrs = fn_.blocks[pred].instrs;
      const size_t jump = fn_.firstTerminator(pred);
      if (jump == 0 || !endsInJump(fn_, pred) || instrs[jump - 1].opcode != kCopy) return {};
      const Reg copy = fn_.operands(instrs[jump - 1])[0].reg();
      if (!copy.isVirtual() || (value && copy != value)) return {};
      value = copy;
    }
    return fn_.blocks[block].preds.size() > 1 ? value : Reg();
  }

  // Whether the instruction at `index` is the copy that hands `value` on to the next superblock.
  bool handsOn(size_t index, Reg value) const {
    return value == leaving_ && index + 2 == instrs_.size();
  }
  Reg arrivalRegister(Reg value) const { return fn_.machine.classes[fn_.classOf(value)].order[0]; }

  void findGlobals(BlockId superblock) {
    const auto note = [&](Reg value, bool isDef) {
      VirtualRegister& v = stateOf(value);
      if (!v.superblock && isDef) v.superblock = superblock;
      v.isGlobal |= v.superblock != superblock;
    };
    if (arriving_) note(arriving_, true);
    for (size_t i = 0; i < instrs_.size(); ++i) {
      forEach(*instrs_[i], false, [&](Reg value, uint32_t) { note(value, false); });
      forEach(*instrs_[i], true, [&](Reg value, uint32_t) {
        if (!handsOn(i, value)) note(value, true);
      });
    }
  }

  void lookAhead() {
    if (arriving_) stateOf(arriving_).lastUse = 0;
    for (size_t i = 0; i < instrs_.size(); ++i) {
      for (const Operand& operand : fn_.operands(*instrs_[i])) {
        if (operand.reg().isVirtual()) stateOf(operand.reg()).lastUse = i;
      }
    }
    fixed_.resize(instrs_.size());
    UnitSet live;
    for (size_t i = instrs_.size(); i-- > 0; live = fixed_[i].liveIn)
      fixed_[i] = {liveBefore(fn_, *instrs_[i], live), live, fn_.unitsWritten(*instrs_[i])};
  }

  void receive(Reg value) {
    assign(value, arrivalRegister(value));
    stateOf(value).isDirty = true;
    if (stateOf(value).isGlobal) store(value, position_);
    if (stateOf(value).lastUse == 0 && !names(*instrs_[0], value, false))
      release(value);  // Unused here.
  }

  void allocate(const Instr& instr) {
    const Fixed& fixed = fixed_[index_];
    // What the instruction overwrites by name, as a call does, must first be saved.
    if (taken_.intersects(fixed.written)) {
      evictIf([&](const VirtualRegister& v) {
        return v.lastUse > index_ && unitsOf(v.reg).intersects(fixed.written);
      });
    }
    UnitSet inputs, outputs;
    forEach(instr, false, [&](Reg value, uint32_t operand) {
      const bool survives = stateOf(value).lastUse > index_;
      if (!stateOf(value).reg) {
        assign(value,
               choose(value, inputs | fixed.liveIn | (survives ? fixed.written : UnitSet())));
        result_.edits.push_back({position_, {stateOf(value).reg}, spillOf(value)});
      }
      inputs |= record(value, operand);
    });
    const Reg copied = instr.opcode == kCopy ? physicalOf(fn_.operands(instr)[1].reg()) : Reg();
    // A result may take the register of an input that dies here. A tied input keeps its own.
    forEach(instr, false, [&](Reg value, uint32_t operand) {
      if (fn_.operandPool[operand].tiedTo >= 0) {
        outputs |= unitsOf(stateOf(value).reg);
      } else if (!names(instr, value, true)) {
        releaseIfDead(value);
      }
    });
    forEach(instr, true, [&](Reg value, uint32_t operand) {
      const UnitSet early =
          fn_.operandPool[operand].isEarlyClobber ? inputs | fixed.liveIn : UnitSet();
      if (handsOn(index_, value)) {
        if (stateOf(value).reg) release(value);
        assign(value, arrivalRegister(value));
      } else if (!stateOf(value).reg) {
        assign(value, choose(value, outputs | early | fixed.liveOut | fixed.written, copied));
      }
      outputs |= record(value, operand);
    });
    forEach(instr, true, [&](Reg value, uint32_t) {
      stateOf(value).isDirty = true;
      if (stateOf(value).isGlobal && !handsOn(index_, value)) store(value, position_ + 2);
      releaseIfDead(value);
    });
  }

  bool names(const Instr& instr, Reg value, bool asDef) const {
    return std::ranges::any_of(fn_.operands(instr), [&](const Operand& o) {
      return o.isDef == asDef && o.reg() == value;
    });
  }
  Reg physicalOf(Reg reg) { return reg.isVirtual() ? stateOf(reg).reg : reg; }

  const UnitSet& record(Reg value, uint32_t operand) {
    result_.locations[operand].reg = stateOf(value).reg;
    return unitsOf(stateOf(value).reg);
  }

  // The register into which the value is copied, directly or by way of one more, if that is
  // settled.
  Reg destinationOf(Reg value) {
    for (int copies = 0; copies < 2; ++copies) {
      const size_t last = stateOf(value).lastUse;
      if (instrs_[last]->opcode != kCopy) break;
      value = fn_.operands(*instrs_[last])[0].reg();
      if (value.isPhysical()) return value;
      if (handsOn(last, value)) return arrivalRegister(value);
    }
    return {};
  }

  // The best register is one that makes a copy vanish. Next comes one that stays free until the
  // last use, then any that is free now, and last one whose value must be evicted.
  Reg choose(Reg value, UnitSet forbidden, Reg copied = {}) {
    forbidden |= reserved_;
    const size_t lastUse = stateOf(value).lastUse;
    UnitSet overwritten;
    for (size_t i = index_ + 1; i < std::min(lastUse, index_ + kLookahead); ++i)
      overwritten |= fixed_[i].written;
    const std::vector<Reg>& order = fn_.machine.classes[fn_.classOf(value)].order;
    const UnitSet unwanted[] = {forbidden | taken_ | overwritten, forbidden | taken_, forbidden};
    for (const Reg hint : {destinationOf(value), copied}) {
      if (hint.isPhysical() && !unitsOf(hint).intersects(unwanted[0]) &&
          std::ranges::find(order, hint) != order.end())
        return hint;
    }
    for (const UnitSet& units : unwanted) {
      for (const Reg reg : order) {
        if (!unitsOf(reg).intersects(units)) return reg;
      }
    }
    throw Refusal{instrs_[index_]->loc, "an instruction that needs more registers than there are"};
  }

  void assign(Reg value, Reg reg) {
    if (taken_.intersects(unitsOf(reg)))
      evictIf([&](const VirtualRegister& v) { return unitsOf(v.reg).intersects(unitsOf(reg)); });
    stateOf(value).reg = reg;
    taken_ |= unitsOf(reg);
    held_.push_back(value);
  }

  template <class Test>
  void evictIf(Test isInTheWay) {
    for (const Reg value : SmallVector<Reg, 16>(held_)) {
      if (!isInTheWay(stateOf(value))) continue;
      if (stateOf(value).isDirty) store(value, position_);
      release(value);
    }
  }

  void store(Reg value, Position before) {
    result_.edits.push_back({before, spillOf(value), {stateOf(value).reg}});
    stateOf(value).isDirty = false;
  }

  Location spillOf(Reg value) {
    SpillId& spill = stateOf(value).spill;
    if (!spill) spill = result_.spills.add({fn_.classOf(value)});
    return {.spill = spill};
  }

  void releaseIfDead(Reg value) {
    if (stateOf(value).reg && stateOf(value).lastUse == index_) release(value);
  }
  void release(Reg value) {
    taken_ -= unitsOf(std::exchange(stateOf(value).reg, Reg()));
    stateOf(value).isDirty = false;
    held_.erase(std::ranges::find(held_, value));
  }

  const Function& fn_;
  const UnitSet reserved_;
  Allocation result_;
  std::vector<VirtualRegister> virtuals_;
  IdVector<BlockId, Reg> arrivals_;  // The value that arrives in a register, if one does.
  SmallVector<Reg, 16> held_;        // The values that are in registers,
  UnitSet taken_;                    // and the units of those.

  std::vector<const Instr*> instrs_;  // Of the current superblock.
  std::vector<Fixed> fixed_;          // For each of them.
  Reg arriving_, leaving_;            // The values that enter and leave it in a register.
  size_t index_ = 0;
  Position position_ = 0;
};

}  // namespace

Allocation fastAllocation(const Function& function) { return FastAllocator(function).run(); }

}  // namespace dagcc::machine::regalloc
