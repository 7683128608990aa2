// Lets NEON instructions read a half or a lane of a register where it lies, and write a half of
// one, in place of copies.
//
//     %1 = vmov %0.high;  %3 = vadd %1, %2       =>    %3 = vadd %0.high, %2
//     %1 = vdup %0[1];    %3 = vmul %2, %1       =>    %3 = vmul %2, %0[1]
//     %2.low = vmov %0;   %2.high = vmov %1      =>    %2 = pack %0, %1
//
// The allocator tries to put what is packed in the halves to begin with.
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using machine::Instr, machine::Operand, machine::OperandSpec;
using neon::numberOf;

// The instructions whose second factor may be a lane, and the positions of their factors. Where
// those are two apart, each is followed by the number of its half.
struct Product {
  machine::Opcode opcode;
  unsigned first, second;
};
// clang-format off
constexpr Product kProducts[] = {
    {VMUL, 1, 2},  {VMLA, 2, 3},  {VMLS, 2, 3},  {VMULv, 1, 2}, {VMLAv, 2, 3}, {VMLSv, 2, 3},
    {VMULL, 1, 3}, {VMLAL, 2, 4}, {VMLSL, 2, 4},
    {neonOpcode(numberOf("vqdmulh.s")), 1, 2}, {neonOpcode(numberOf("vqrdmulh.s")), 1, 2},
    {neonOpcode(numberOf("vqdmull.s")), 1, 2}, {neonOpcode(numberOf("vqdmlal.s")), 2, 3},
    {neonOpcode(numberOf("vqdmlsl.s")), 2, 3},
};
// clang-format on

class SubregisterFolder {
 public:
  explicit SubregisterFolder(machine::Function& function) : fn_(function) {}

  void run() {
    forEachInstr([&](Instr& instr) {
      if (instr.opcode == VJOIN) {
        instr.opcode = machine::kPack;
        fn_.operands(instr)[0].isEarlyClobber = false;
      }
      if (instr.opcode == VGETd || instr.opcode == VDUPlane)
        definers_.resize(fn_.virtualClasses.size());
    });
    if (definers_.empty()) return;
    forEachInstr([&](Instr& instr) {
      if (isFoldable(instr)) definers_[fn_.operands(instr)[0].reg().virtualIndex()] = &instr;
    });
    forEachInstr([&](Instr& instr) { foldHalves(instr); });
    forEachInstr([&](Instr& instr) { foldLane(instr); });
    removeUnused();
  }

 private:
  template <class Visit>
  void forEachInstr(Visit visit) {
    for (const machine::BlockId block : fn_.order)
      std::ranges::for_each(fn_.blocks[block].instrs, visit);
  }

  bool isFoldable(const Instr& instr) const {
    if (instr.opcode != VGETd && instr.opcode != VDUPlane && instr.opcode != machine::kCopy)
      return false;
    return fn_.operands(instr)[0].reg().isVirtual() && fn_.operands(instr)[1].reg().isVirtual();
  }

  // The operands of the instruction that gives this one its value, if that has this opcode.
  std::span<const Operand> definition(const Operand& operand, machine::Opcode opcode) const {
    const Instr* definer =
        operand.reg().isVirtual() ? definers_[operand.reg().virtualIndex()] : nullptr;
    if (definer && definer->opcode == machine::kCopy)
      return definition(fn_.operands(*definer)[1], opcode);
    if (!definer || definer->opcode != opcode) return {};
    return fn_.operands(*definer);
  }

  void foldHalves(Instr& instr) {
    for (unsigned i = 0; instr.opcode >= machine::kFirstTargetOpcode && i < instr.operandCount;
         ++i) {
      Operand& operand = fn_.operands(instr)[i];
      const std::span<const Operand> half = definition(operand, VGETd);
      if (half.empty() || operand.isImplicit) continue;
      const OperandSpec& spec = fn_.desc(instr).operand(i);
      if (spec.kind != OperandSpec::Use || spec.cls != machine::kAnyClass) continue;
      operand.setReg(half[1].reg());
      operand.subregister = half[2].value + 1;
    }
  }

  void foldLane(Instr& instr) {
    const Product* product = std::ranges::find(kProducts, instr.opcode, &Product::opcode);
    if (product == std::end(kProducts)) return;
    const std::span<Operand> operands = fn_.operands(instr);
    const unsigned bits = operands.back().element().bits;
    const auto splatAt = [&](unsigned position) {
      const std::span<const Operand> splat = definition(operands[position], VDUPlane);
      return !splat.empty() && splat[3].element().bits == bits && bits != 8
                 ? splat
                 : std::span<const Operand>();
    };
    const auto first = operands.begin() + product->first;
    const auto second = operands.begin() + product->second;
    if (splatAt(product->second).empty() && !splatAt(product->first).empty())
      std::swap_ranges(first, second, second);
    const std::span<const Operand> splat = splatAt(product->second);
    if (splat.empty()) return;

    const int64_t perHalf = 64 / bits;
    machine::ClassId& cls = fn_.virtualClasses[splat[1].reg().virtualIndex()];
    const bool isQuad = fn_.machine.classes[cls].spillBytes == 16;
    *second = splat[1];
    if (isQuad && second->subregister == 0) second->subregister = splat[2].value / perHalf + 1;
    second->lane = splat[2].value % perHalf + 1;
    if (second - first == 2) second[1].value = 0;
    // The encoding has room for only the first 8 or 16 d registers.
    const RegisterClass low =
        bits == 16 ? (isQuad ? QPRLowest : DPRLowest) : (isQuad ? QPRLow : DPRLow);
    if (fn_.machine.classes[low].order.size() < fn_.machine.classes[cls].order.size()) cls = low;
  }

  void removeUnused() {
    std::vector<uint32_t> uses(definers_.size());
    forEachInstr([&](const Instr& instr) {
      for (const Operand& operand : fn_.operands(instr)) {
        if (!operand.isDef && operand.reg().isVirtual()) ++uses[operand.reg().virtualIndex()];
      }
    });
    const auto isUnused = [&](const Instr& instr) {
      return isFoldable(instr) && uses[fn_.operands(instr)[0].reg().virtualIndex()] == 0;
    };
    for (size_t i = fn_.order.size(); i-- > 0;) {
      std::vector<Instr>& instrs = fn_.blocks[fn_.order[i]].instrs;
      for (size_t k = instrs.size(); k-- > 0;) {
        if (isUnused(instrs[k])) --uses[fn_.operands(instrs[k])[1].reg().virtualIndex()];
      }
      std::erase_if(instrs, isUnused);
    }
  }

  machine::Function& fn_;
  std::vector<const Instr*> definers_;  // By virtual register, of those that may be folded.
};

}  // namespace

void foldSubregisters(machine::Function& function) { SubregisterFolder(function).run(); }

}  // namespace dagcc::armv7
