// Constant hoisting, as LLVM's MachineCSE and MachineLICM do it between them. Each block's DAG
// materializes its own constants and addresses. This pass finds the instructions that make the same
// one and, where that runs less often, leaves a single one in a block that dominates them all.
//
//     loop:  %1 = movw #999             %1 = movw #999
//            %2 = mul %0, %1     =>     loop:  %2 = mul %0, %1
//
// It does not weigh register pressure: if registers run short, the allocator rematerializes the
// constant at its uses, which is where it started.
#include <algorithm>

#include "machine/passes/passes.h"
#include "support/hash_index.h"

namespace dagcc::machine {
namespace {

using GroupId = Id<struct ConstantGroupTag>;

// The instructions that make one constant.
struct ConstantGroup {
  Instr first;
  BlockId firstBlock, lastBlock;
  BlockId dominator;  // Dominates them all.
  unsigned count = 0;
  float frequency = 0;
  bool isShared = false;
};

class ConstantHoister {
 public:
  explicit ConstantHoister(Function& function)
      : fn_(function), groupOf_(function.virtualClasses.size()) {}

  void run() {
    findGroups(registersReadInPlace());
    bool anyShared = false;
    for (ConstantGroup& group : groups_) {
      group.dominator = coldestDominator(group.dominator);
      group.isShared =
          fn_.blocks[group.dominator].frequency < group.frequency * kWorthwhileRatio &&
          group.lastBlock.index - group.dominator.index <= group.count * kMostBlocksPerUse;
      anyShared |= group.isShared;
    }
    if (anyShared) share();
  }

 private:
  // A longer life for the register has its price, so a marginal saving is left alone.
  static constexpr float kWorthwhileRatio = 0.75F;
  // A live range this long for one use would be split anyway, and splitting it takes quadratic
  // time.
  static constexpr size_t kMostBlocksPerUse = 256;

  Reg resultOf(const Instr& instr) const { return fn_.operands(instr)[0].reg(); }

  std::span<const Operand> inputsOf(const Instr& instr) const {
    return fn_.operands(instr).subspan(fn_.desc(instr).defCount);
  }

  // A register that is only ever copied gains nothing: the copy costs as much as the constant.
  std::vector<bool> registersReadInPlace() const {
    std::vector<bool> read(fn_.virtualClasses.size());
    for (const Block& block : fn_.blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.opcode < kFirstTargetOpcode) continue;
        const std::span<const Operand> operands = fn_.operands(instr);
        const InstrDesc& desc = fn_.desc(instr);
        for (size_t i = desc.defCount; i < operands.size(); ++i) {
          if (operands[i].reg().isVirtual() && operands[i].tiedTo < 0)
            read[operands[i].reg().virtualIndex()] = true;
        }
      }
    }
    return read;
  }

  void findGroups(const std::vector<bool>& isReadInPlace) {
    for (const BlockId block : fn_.order) {
      for (const Instr& instr : fn_.blocks[block].instrs) {
        if (!fn_.desc(instr).has(kRematerializable) || !resultOf(instr).isVirtual()) continue;
        if (!isReadInPlace[resultOf(instr).virtualIndex()]) continue;
        const GroupId id = groupFor(instr, block);
        groupOf_[resultOf(instr).virtualIndex()] = id;
        // Both of these dominate the last block, and the walk from there is the shorter.
        groups_[id].dominator =
            std::min(groups_[id].dominator, commonDominator(groups_[id].lastBlock, block));
        groups_[id].lastBlock = block;
        ++groups_[id].count;
        groups_[id].frequency += fn_.blocks[block].frequency;
      }
    }
  }

  GroupId groupFor(const Instr& instr, BlockId block) {
    const auto inputs = inputsOf(instr);
    uint64_t hash = instr.opcode;
    for (const Operand& input : inputs) hash = hashMix(hashMix(hash, input.index), input.value);
    GroupId id = index_.find(hash, [&](GroupId candidate) {
      const Instr& known = groups_[candidate].first;
      return known.opcode == instr.opcode &&
             fn_.classOf(resultOf(known)) == fn_.classOf(resultOf(instr)) &&
             std::ranges::equal(inputsOf(known), inputs, &Operand::sameAs);
    });
    if (!id) {
      id = groups_.add(
          {.first = instr, .firstBlock = block, .lastBlock = block, .dominator = block});
      index_.insert(hash, id);
    }
    return id;
  }

  // In reverse postorder a dominator has the smaller number.
  BlockId commonDominator(BlockId a, BlockId b) const {
    while (a != b) {
      BlockId& later = a > b ? a : b;
      later = fn_.blocks[later].dominator;
    }
    return a;
  }

  // Only leaving a loop can lead to a dominator that runs less often.
  BlockId coldestDominator(BlockId block) const {
    BlockId best = block;
    while (fn_.blocks[block].loop) {
      block = fn_.blocks[block].dominator;
      if (fn_.blocks[block].frequency < fn_.blocks[best].frequency * kWorthwhileRatio) best = block;
    }
    return best;
  }

  const ConstantGroup* sharedGroup(Reg reg) const {
    if (!reg.isVirtual() || !groupOf_[reg.virtualIndex()]) return nullptr;
    const ConstantGroup& group = groups_[groupOf_[reg.virtualIndex()]];
    return group.isShared ? &group : nullptr;
  }

  void share() {
    for (const BlockId block : fn_.order) {
      std::erase_if(fn_.blocks[block].instrs, [&](const Instr& instr) {
        const ConstantGroup* group =
            fn_.desc(instr).has(kRematerializable) ? sharedGroup(resultOf(instr)) : nullptr;
        return group && (group->dominator != block || resultOf(instr) != resultOf(group->first));
      });
    }
    for (const ConstantGroup& group : groups_) {
      if (!group.isShared || group.dominator == group.firstBlock) continue;
      std::vector<Instr>& instrs = fn_.blocks[group.dominator].instrs;
      instrs.insert(instrs.begin() + fn_.firstTerminator(group.dominator), group.first);
    }
    for (Operand& operand : fn_.operandPool) {
      if (const ConstantGroup* group = sharedGroup(operand.reg()))
        operand.setReg(resultOf(group->first));
    }
  }

  Function& fn_;
  IdVector<GroupId, ConstantGroup> groups_;
  HashIndex<GroupId> index_;
  std::vector<GroupId> groupOf_;  // By virtual register.
};

}  // namespace

void hoistConstants(Function& function) { ConstantHoister(function).run(); }

}  // namespace dagcc::machine
