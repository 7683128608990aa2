// The rewriter applies an allocation: it puts in the physical registers, and turns edits and copies
// into the target's own moves, loads and stores.
#include "machine/debug/notes.h"
#include "machine/passes/passes.h"
#include "machine/regalloc/allocation.h"
#include "machine/regalloc/tuple_copies.h"

namespace dagcc::machine {
namespace regalloc {
namespace {

class Rewriter {
 public:
  Rewriter(Function& function, const Allocation& allocation)
      : fn_(function), allocation_(allocation), slots_(allocation.spills.size()) {}

  void run() {
    // What is rematerialized lies in the old lists, so those stay until all the new ones are made.
    IdVector<BlockId, std::vector<Instr>> rewritten(fn_.blocks.size());
    auto edit = allocation_.edits.begin();
    Position at = 0;
    for (const BlockId block : fn_.order) {
      rewritten[block].reserve(fn_.blocks[block].instrs.size());
      for (const Instr& instr : fn_.blocks[block].instrs) {
        const Emitter emit{fn_, rewritten[block], instr.loc};
        for (; edit != allocation_.edits.end() && edit->before == at; ++edit)
          emitMove(emit, edit->to, edit->from);
        emitInstr(emit, instr);
        at += 2;
      }
    }
    for (const BlockId block : fn_.order) fn_.blocks[block].instrs = std::move(rewritten[block]);
  }

 private:
  Location locationOf(uint32_t operand) const {
    const Reg reg = fn_.operandPool[operand].reg();
    return reg.isPhysical() ? Location{.reg = reg} : allocation_.locations[operand];
  }

  const RegisterClass& classOf(Reg reg) const { return fn_.machine.classes[fn_.classOf(reg)]; }

  void accessSpillSlot(const Emitter& emit, Opcode opcode, Reg reg, SpillId spill) {
    const RegisterClass& cls = fn_.machine.classes[allocation_.spills[spill].cls];
    if (!slots_[spill])
      slots_[spill] = fn_.frame.slots.add({.size = cls.spillBytes, .align = cls.spillAlign});
    emit(opcode, {reg, slots_[spill], int64_t{0}}).memory = {static_cast<uint8_t>(cls.spillBytes),
                                                             static_cast<uint8_t>(cls.spillAlign)};
  }

  Place placeOf(Location location) const {
    return {location.reg, location.spill ? slots_[location.spill] : SlotId()};
  }

  // Records on the last instruction what it does with the values of variables.
  void noteOperands(const Emitter& emit, const Instr& instr) {
    for (uint32_t i = instr.firstOperand; i < instr.firstOperand + instr.operandCount; ++i) {
      const Fact fact{placeOf(locationOf(i)), fn_.debug->nameOf(i)};
      if (!fact.place || !fact.name) continue;
      DebugNote& note = fn_.debug->noteOn(emit.out.back());
      (fn_.operandPool[i].isDef ? note.after : note.before).push_back(fact);
    }
  }

  // A copy that needs no instruction still tells where its value is, before the next one.
  void noteCopy(const Emitter& emit, const Instr& copy, bool isEmitted) {
    if (isEmitted) return noteOperands(emit, copy);
    for (const uint32_t i : {copy.firstOperand, copy.firstOperand + 1}) {
      if (const Fact fact{placeOf(locationOf(i)), fn_.debug->nameOf(i)}; fact.place && fact.name)
        pending_.push_back(fact);
    }
  }

  void notePending(const Emitter& emit) {
    for (const Fact& fact : std::exchange(pending_, {}))
      fn_.debug->noteOn(emit.out.back()).before.push_back(fact);
  }

  void emitMove(const Emitter& emit, Location to, Location from) {
    const size_t count = emit.out.size();
    if (to != from) transfer(emit, to, from);
    if (!fn_.debug || emit.out.size() == count) return;
    notePending(emit);
    fn_.debug->noteOn(emit.out.back()).copies = {{placeOf(to), placeOf(from)}};
  }

  void transfer(const Emitter& emit, Location to, Location from) {
    if (to.spill) return accessSpillSlot(emit, classOf(from.reg).store, from.reg, to.spill);
    if (from.reg) {
      emit(classOf(to.reg).copy, {to.reg, from.reg});
      return;
    }
    const Instr* remat = allocation_.spills[from.spill].remat;
    if (!remat) return accessSpillSlot(emit, classOf(to.reg).load, to.reg, from.spill);
    if (remat->opcode == kUndef) return;
    SmallVector<Operand> operands(fn_.operands(*remat));
    operands[0] = to.reg;
    emit(remat->opcode, operands);
  }

  void emitInstr(const Emitter& emit, const Instr& instr) {
    const uint32_t first = instr.firstOperand;
    if (instr.opcode == kUndef) return;
    if (instr.opcode == kCopy) {
      const size_t count = emit.out.size();
      emitMove(emit, locationOf(first), locationOf(first + 1));
      if (fn_.debug) noteCopy(emit, instr, emit.out.size() != count);
      return;
    }
    // A constant that has no register here is rematerialized at its uses instead.
    if (fn_.desc(instr).has(kRematerializable) && locationOf(first).spill) return;
    for (uint32_t i = first; i < first + instr.operandCount; ++i) {
      Operand& operand = fn_.operandPool[i];
      if (operand.reg().isVirtual()) operand.setReg(locationOf(i).reg);
      if (operand.subregister == 0) continue;
      operand.setReg(fn_.machine.registers[operand.reg().id].elements[operand.subregister - 1]);
      operand.subregister = 0;
    }
    if (instr.opcode == kPack || instr.opcode == kUnpack) {
      pending_.clear();
      return expandTupleCopy(emit, instr);
    }
    emit.out.push_back(instr);
    if (!fn_.debug) return;
    notePending(emit);
    noteOperands(emit, instr);
  }

  Function& fn_;
  const Allocation& allocation_;
  IdVector<SpillId, SlotId> slots_;
  Facts pending_;
};

void rewrite(Function& function, const Allocation& allocation) {
  if (function.checksAllocation) check(function, allocation);
  Rewriter(function, allocation).run();
  if (function.debug) noteLiveValues(function);
  function.form = Form::Allocated;
}

}  // namespace
}  // namespace regalloc

void allocateFast(Function& function) {
  regalloc::rewrite(function, regalloc::fastAllocation(function));
}

void allocateGreedy(Function& function) {
  regalloc::rewrite(function, regalloc::greedyAllocation(function));
}

}  // namespace dagcc::machine
