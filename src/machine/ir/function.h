// Machine IR: basic blocks of a target's instructions, over virtual and then physical registers.
//
// Selection leaves it in SSA form, with blocks in reverse postorder and no critical edge. Physical
// registers then appear only beside the instructions that need fixed ones, and never live from one
// block to the next. Every block ends in explicit jumps until the blocks are placed.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "machine/ir/instr.h"
#include "machine/ir/machine.h"
#include "support/id.h"
#include "support/small_vector.h"
#include "support/source.h"

namespace dagcc::machine {

using LoopId = Id<struct MachineLoopTag>;

struct Block {
  std::vector<Instr> instrs;
  SmallVector<BlockId, 2> preds, succs;  // Without repeats. A branch's target is succs[0].
  float frequency = 1;                   // Estimated executions for each call of the function.
  float branchProbability = 1;           // Of going on to succs[0].
  BlockId dominator;
  LoopId loop;
  bool callsSetJump = false;

  // Of going on to one of two successors.
  float probabilityOf(unsigned successor) const {
    return successor == 0 ? branchProbability : 1 - branchProbability;
  }
};

struct Slot {
  enum Kind : uint8_t {
    Local,     // Placed by frame layout.
    Incoming,  // At `offset` from the stack pointer as it was on entry.
    Outgoing,  // At `offset` from the stack pointer as it is at a call.
  };
  Kind kind = Local;
  uint64_t size = 0, align = 1;
  int64_t offset = 0;
  // Under a stack protector, an overrun of a buffer must reach the canary and no other local.
  enum Layer : uint8_t { Plain, Buffer, Canary } layer = Plain;
};

// The library's string and memory functions are quicker on a buffer that starts at a double word.
constexpr uint64_t preferredAlign(uint64_t size, uint64_t needed) {
  return size >= 16 && needed < 8 ? 8 : needed;
}

// How to find the caller's frame at some instruction. The canonical frame address (CFA) is the
// stack pointer as it was on entry.
struct FrameRule {
  Reg base;  // The CFA is this register plus `offset`.
  int64_t offset = 0;
  size_t savedCount = 0;  // How many of Frame::saved have been saved.

  bool operator==(const FrameRule&) const = default;
};

struct SavedRegister {
  Reg reg;
  int64_t offset;  // From the CFA.
};

struct Frame {
  IdVector<SlotId, Slot> slots;
  uint64_t outgoingBytes = 0;
  // The register save area: just below the incoming arguments, where those that came in registers
  // can join them.
  uint64_t saveAreaBytes = 0;
  uint64_t align = 1;  // What the stack pointer needs beyond the needs of the slots.
  bool isDynamic = false;
  bool keepsFramePointer = false;  // Even if the frame does not need one.
  bool allowsShrinkWrap = false;   // A path that has no use for the frame need not build it.
  // Known once the frame is built: the distance up to the stack pointer on entry, from the frame
  // pointer if there is one and else from the stack pointer.
  uint64_t size = 0;
  uint64_t fixedBytes = 0;  // All that the prologue takes, at most.
  bool hasFramePointer = false;
  bool isRealigned = false;
  std::vector<SavedRegister> saved;  // In the order in which the prologue saves them.
  std::vector<FrameRule> rules;
  std::string unwindDirectives;  // The target's own way to describe the frame as it is at any call.
};

struct ConstantPoolEntry {
  std::string bytes;  // Aligned to their number. None, if the target has put them in the code.
};

// How far a function has come. It never goes back, and the verifier checks what each form promises.
enum class Form : uint8_t {
  Ssa,
  Virtual,    // No phis are left, and tied operands are one register.
  Allocated,  // No virtual registers are left.
  Framed,     // No stack slots are left. From here on edges may be critical.
};

// Thrown for what a target cannot do. The back end reports it as an error in the input.
struct Refusal {
  SourceLoc loc;
  std::string what;
};

struct DebugNotes;

struct Function {
  const Machine& machine;
  const ir::Module& module;
  ir::GlobalId global;
  Form form = Form::Ssa;
  bool checksAllocation = false;  // --verify

  IdVector<BlockId, Block> blocks;
  std::vector<BlockId> order;  // The blocks in use. The first is the entry.
  std::vector<Operand> operandPool;
  std::vector<ClassId> virtualClasses;
  std::vector<RegisterPair> pairHints;  // Virtual registers that had best become a Machine's pair.
  IdVector<LoopId, LoopId> loopParents;
  Frame frame;
  std::vector<ConstantPoolEntry> pool;
  std::vector<std::vector<BlockId>> tables;
  std::vector<std::string_view> externalSymbols;
  std::vector<std::string> asmTexts;                     // In the notation of InstrDesc.
  std::vector<std::pair<ir::GlobalId, BlockId>> labels;  // Those that an indirect branch leads to.

  std::shared_ptr<DebugNotes> debug;                        // Under -g.
  std::function<void(SourceLoc, std::string_view)> remark;  // For the running pass.

  std::string_view name() const { return module.nameOf(global); }
  bool favorsSize() const { return module[global].favorsSize(); }
  const InstrDesc& desc(const Instr& instr) const { return machine[instr.opcode]; }
  std::string_view textOf(const Instr& instr) const {
    return instr.opcode == kInlineAsm ? asmTexts[operands(instr)[0].value] : desc(instr).text;
  }
  // The span is invalidated when the next instruction is made.
  std::span<Operand> operands(const Instr& instr) {
    return {operandPool.data() + instr.firstOperand, instr.operandCount};
  }
  std::span<const Operand> operands(const Instr& instr) const {
    return {operandPool.data() + instr.firstOperand, instr.operandCount};
  }

  Reg newRegister(ClassId cls) {
    virtualClasses.push_back(cls);
    return Reg::virtualAt(virtualClasses.size() - 1);
  }
  ClassId classOf(Reg reg) const {
    return reg.isVirtual() ? virtualClasses[reg.virtualIndex()] : machine.registers[reg.id].cls;
  }
  // Marks the defs and relocations among `operands`, as the opcode's description has them.
  Instr make(Opcode opcode, std::span<const Operand> operands, SourceLoc loc);
  Instr clone(const Instr& instr);
  uint32_t addToConstantPool(std::string bytes);
  uint32_t addExternalSymbol(std::string_view name);

  // Whether the global's address is known only at run time, from the global offset table.
  bool needsGot(ir::GlobalId id) const;

  // Where the block's branches and jumps begin.
  size_t firstTerminator(BlockId block) const;
  // Both count the implicit operands, of the instruction and of its description.
  UnitSet unitsRead(const Instr& instr) const { return unitsOf(instr, false); }
  UnitSet unitsWritten(const Instr& instr) const { return unitsOf(instr, true); }
  UnitSet unitsOf(const Instr& instr, bool ofDefs) const {
    const specs::ImplicitOperands* implicit = desc(instr).implicit;
    UnitSet units = !implicit ? UnitSet() : ofDefs ? implicit->defs : implicit->uses;
    for (const Operand& operand : operands(instr)) {
      if (operand.isDef == ofDefs && operand.reg().isPhysical())
        units |= machine.unitsOf(operand.reg());
    }
    return units;
  }
  // No less than the instruction takes once it is assembled.
  size_t bytesOf(const Instr& instr) const;
};

// Faults if an instruction does not fit its description, or the function is not in its form.
void verify(const Function& function);

// Appends instructions to a list.
struct Emitter {
  Function& function;
  std::vector<Instr>& out;
  SourceLoc loc;

  Instr& operator()(Opcode opcode, std::span<const Operand> operands) const {
    return out.emplace_back(function.make(opcode, operands, loc));
  }
  Instr& operator()(Opcode opcode, std::initializer_list<Operand> operands) const {
    return (*this)(opcode, std::span(operands.begin(), operands.size()));
  }
};

}  // namespace dagcc::machine
