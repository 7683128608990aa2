// Checks machine IR against the target's tables, and the invariants that later passes rely on.
#include <algorithm>

#include "machine/ir/branches.h"
#include "support/fault.h"

namespace dagcc::machine {
namespace {

class Verifier {
 public:
  explicit Verifier(const Function& function)
      : fn_(function), form_(function.form), definedIn_(function.virtualClasses.size()) {}

  void run() {
    for (const BlockId block : fn_.order) {
      if (form_ < Form::Framed) checkEdges(block);
      for (const Instr& instr : fn_.blocks[block].instrs) {
        checkInstr(instr);
        if (form_ == Form::Ssa) checkSsa(instr, block);
      }
    }
  }

 private:
  void require(bool holds, const Instr& instr, std::string_view what) const {
    if (!holds) fault("'{}' {}", fn_.desc(instr).text, what);
  }

  void checkEdges(BlockId id) const {
    const Block& block = fn_.blocks[id];
    if (block.instrs.empty() || !fn_.desc(block.instrs.back()).has(kIsBarrier))
      fault("block {} does not end in a jump", id.index);
    for (const Instr& instr : std::span(block.instrs).first(fn_.firstTerminator(id)))
      require(!fn_.desc(instr).isTerminator(), instr, "is in the middle of its block");
    checkBranchTargets(id);
    for (const BlockId succ : block.succs) {
      const auto& preds = fn_.blocks[succ].preds;
      if (!preds.contains(id)) fault("block {} does not list block {}", succ.index, id.index);
      if (block.succs.size() > 1 && preds.size() > 1)
        fault("the edge from block {} to block {} is critical", id.index, succ.index);
    }
  }

  void checkBranchTargets(BlockId id) const {
    const Block& block = fn_.blocks[id];
    SmallVector<BlockId, 2> targets;
    for (const Instr& instr : std::span(block.instrs).subspan(fn_.firstTerminator(id))) {
      for (const Operand& operand : fn_.operands(instr)) {
        if (operand.kind == Operand::Block) targets.push_back(operand.block());
      }
    }
    if (!targets.empty() && targets != block.succs)
      fault("block {} does not branch to its successors, in their order", id.index);
  }

  void checkInstr(const Instr& instr) const {
    const InstrDesc& desc = fn_.desc(instr);
    require(form_ < Form::Allocated || instr.opcode > kUnpack, instr, "is left over");
    require(!instr.predicate || desc.has(kPredicable), instr, "cannot be predicated");
    // The prologue's and the epilogue's own accesses need no memory operand.
    const bool accesses = desc.has(kMayLoad | kMayStore);
    require(instr.memory ? accesses : !accesses || form_ == Form::Framed, instr,
            "needs a memory operand if and only if it loads or stores");

    const std::span<const Operand> operands = fn_.operands(instr);
    const size_t count = std::ranges::count_if(operands, [](auto& o) { return !o.isImplicit; });
    require(desc.isVariadic() ? count >= desc.operands.size() : count == desc.operands.size(),
            instr, "has the wrong number of operands");
    for (size_t i = 0; i < count; ++i) checkOperand(instr, i);
    for (const Operand& operand : operands.subspan(count)) {
      require(operand.isImplicit && (operand.reg().isPhysical() || instr.opcode == kInlineAsm),
              instr, "has an implicit operand that is out of place, or no physical register");
    }
    if (instr.opcode == kPack || instr.opcode == kUnpack) {
      const Reg example = fn_.machine.classes[fn_.classOf(operands[0].reg())].order[0];
      require(fn_.machine.registers[example.id].elements.size() == count - 1, instr,
              "has a tuple of the wrong size");
    }
  }

  void checkOperand(const Instr& instr, size_t i) const {
    const OperandSpec& spec = fn_.desc(instr).operand(i);
    const std::span<const Operand> operands = fn_.operands(instr);
    const Operand& operand = operands[i];
    if (!fits(operand.kind, spec))
      fault("operand {} of '{}' must be {}", i, fn_.desc(instr).text, describe(spec.kind));
    if (operand.kind == Operand::Register) checkRegister(instr, operand, spec);
    if (operand.isSymbol()) checkSymbol(instr, operand, spec);
    require(operand.kind != Operand::Slot || form_ < Form::Framed, instr, "has a stack slot");
    // An offset from a slot is settled, and checked, once the frame is built.
    if (operand.kind == Operand::Immediate && (i == 0 || operands[i - 1].kind != Operand::Slot))
      require(spec.canEncode(operand.value), instr, "has an immediate out of range");
  }

  bool isInClass(Reg reg, ClassId cls) const {
    if (cls == kAnyClass || fn_.classOf(reg) == cls) return true;
    const std::vector<Reg>& wanted = fn_.machine.classes[cls].order;
    if (reg.isPhysical()) return std::ranges::count(wanted, reg) != 0;
    const std::vector<Reg>& possible = fn_.machine.classes[fn_.classOf(reg)].order;
    return std::ranges::all_of(possible, [&](Reg physical) { return isInClass(physical, cls); });
  }

  void checkRegister(const Instr& instr, const Operand& operand, const OperandSpec& spec) const {
    const Reg reg = operand.reg();
    require(static_cast<bool>(reg), instr, "needs a register");
    require(operand.isDef == spec.isDef(), instr, "mistakes a use for a def");
    require(isInClass(reg, spec.cls), instr, "has a register of the wrong class");
    require(!spec.fixed || reg == spec.fixed, instr, "does not have its fixed register");
    require(form_ < Form::Allocated || reg.isPhysical(), instr, "has a virtual register");
    if (spec.kind == OperandSpec::Tied && form_ != Form::Ssa)
      require(reg == fn_.operands(instr)[spec.tiedTo].reg(), instr, "has an untied operand");
    if (spec.kind == OperandSpec::EarlyClobber && reg.isPhysical())
      require(!fn_.machine.unitsOf(reg).intersects(fn_.unitsRead(instr)), instr, "writes an input");
  }

  void checkSymbol(const Instr& instr, const Operand& operand, const OperandSpec& spec) const {
    require(operand.relocation == spec.relocation, instr, "has the wrong relocation");
    if (operand.kind == Operand::Global && fn_.needsGot(ir::GlobalId(operand.index))) {
      require(operand.relocation >= Relocation::Got, instr,
              "takes for known an address that only the dynamic linker gives");
    }
  }

  void checkSsa(const Instr& instr, BlockId block) {
    if (instr.opcode == kPhi) {
      require(instr.operandCount == fn_.blocks[block].preds.size() + 1, instr, "misses an edge");
    } else {
      for (const Operand& operand : fn_.operands(instr)) {
        if (operand.isDef || !operand.reg().isVirtual()) continue;
        const BlockId definer = definedIn_[operand.reg().virtualIndex()];
        BlockId above = block;
        while (definer && above > definer) above = fn_.blocks[above].dominator;
        require(above == definer, instr, "reads a register whose definition does not dominate it");
      }
    }
    for (const Operand& operand : fn_.operands(instr)) {
      if (!operand.isDef || !operand.reg().isVirtual()) continue;
      require(!std::exchange(definedIn_[operand.reg().virtualIndex()], block), instr,
              "defines a register again");
    }
  }

  const Function& fn_;
  Form form_;
  std::vector<BlockId> definedIn_;
};

}  // namespace

void verify(const Function& function) { Verifier(function).run(); }

}  // namespace dagcc::machine
