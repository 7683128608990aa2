// If-conversion by predication (Allen, Kennedy, Porterfield and Warren, 1983), as in LLVM's
// IfConverter. Nearly any ARM instruction can be predicated. After allocation, that replaces:
//
//     cmp; beq X; cmp; beq X         by   cmp; cmpne; beq X
//     bhi X; ldr pc, [table]         by   ldrls pc, [table]
//     bne X; add r0, r0, r1; X:      by   addeq r0, r0, r1
//     add r2, r0, r1; moveq r0, r2   by   addeq r0, r0, r1
#include <algorithm>

#include "machine/ir/branches.h"
#include "machine/ir/live_units.h"
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using machine::Block;
using machine::BlockId;
using machine::ConditionCode;
using machine::Function;
using machine::Instr;
using machine::TwoWayBranch;

// A skipped instruction still takes an issue slot, so only a very short arm beats a branch.
constexpr unsigned kMostPredicated = 2, kMostPredicatedForSize = 6;
constexpr size_t kFarthestSource = 8;

// No call frame information could describe a stack pointer that may or may not have moved.
bool isPredicable(const Function& fn, const Instr& instr) {
  return !instr.predicate && instr.frameRule == 0 && fn.desc(instr).has(machine::kPredicable);
}

Instr predicated(Instr instr, ConditionCode condition) {
  instr.predicate = condition;
  return instr;
}

// If the first test holds, the second is skipped and leaves the flags saying so. That saves an
// instruction when the first fails, and costs one when it holds.
bool chainCompare(Function& fn, BlockId id, TwoWayBranch branch, unsigned way) {
  Block& head = fn.blocks[id];
  const BlockId shared = head.succs[way];
  Block& second = fn.blocks[head.succs[1 - way]];
  const std::optional<TwoWayBranch> next = analyzeBranch(fn, head.succs[1 - way]);
  if ((head.probabilityOf(way) > 0.5F && !fn.favorsSize()) || second.preds.size() != 1 || !next ||
      next->position != 1 || !fn.desc(second.instrs[0]).has(machine::kIsCompare) ||
      !isPredicable(fn, second.instrs[0]) || !second.succs.contains(shared))
    return false;
  const unsigned secondWay = second.succs[0] == shared ? 0 : 1;
  const ConditionCode condition = branch.conditionFor(way);
  if (next->conditionFor(secondWay) != condition) return false;
  const float onwards = head.probabilityOf(1 - way) * second.probabilityOf(1 - secondWay);
  removeBranch(fn, id);
  head.instrs.push_back(predicated(second.instrs[0], condition.inverse()));
  head.instrs.insert(head.instrs.end(), second.instrs.begin() + 1, second.instrs.end());
  head.succs = second.succs;
  head.branchProbability = secondWay == 0 ? 1 - onwards : onwards;
  second.succs.clear();
  return true;
}

bool absorbTable(Function& fn, BlockId id, TwoWayBranch branch, unsigned way) {
  Block& head = fn.blocks[id];
  const Block& table = fn.blocks[head.succs[way]];
  const Instr jump = table.instrs[0];
  if (table.preds.size() != 1 || (jump.opcode != TABLE && jump.opcode != TABLEpic)) return false;
  const BlockId otherwise = head.succs[1 - way];
  removeBranch(fn, id);
  const machine::Emitter emit{fn, head.instrs, jump.loc};
  emit(jump.opcode == TABLE ? TABLEif : TABLEifpic,
       {fn.operands(jump)[0], fn.operands(jump)[1], otherwise})
      .predicate = branch.conditionFor(way);
  head.succs = table.succs;
  if (!head.succs.contains(otherwise)) head.succs.push_back(otherwise);
  return true;
}

// The instructions of an arm, without its jump.
std::span<const Instr> bodyOf(const Block& arm) {
  return std::span(arm.instrs).first(arm.instrs.size() - (arm.instrs.back().opcode == B ? 1 : 0));
}

unsigned mostPredicated(const Function& fn) {
  return fn.favorsSize() ? kMostPredicatedForSize : kMostPredicated;
}

bool isWorthPredicating(const Function& fn, const Block& arm) {
  unsigned length = 0;
  for (const Instr& instr : bodyOf(arm)) {
    length += fn.desc(instr).lineCount;
    if (length > mostPredicated(fn) || !isPredicable(fn, instr) ||
        fn.desc(instr).has(machine::kSetsFlags))
      return false;
  }
  return true;
}

void absorbArms(Function& fn, BlockId id, TwoWayBranch branch) {
  Block& head = fn.blocks[id];
  const Block* arms[] = {&fn.blocks[head.succs[0]], &fn.blocks[head.succs[1]]};
  bool isAbsorbed[2] = {};
  BlockId next;
  if (std::ranges::all_of(arms,
                          [&](const Block* arm) {
                            return arm->preds.size() == 1 && arm->succs.size() == 1 &&
                                   isWorthPredicating(fn, *arm);
                          }) &&
      arms[0]->succs == arms[1]->succs &&
      bodyOf(*arms[0]).size() + bodyOf(*arms[1]).size() <= mostPredicated(fn) + 1) {
    isAbsorbed[0] = isAbsorbed[1] = true;
    next = arms[0]->succs[0];
  }
  for (unsigned way = 0; way < 2 && !next; ++way) {
    const Block& arm = *arms[way];
    const bool rejoins =
        arm.succs.size() == 1 && arm.succs[0] == head.succs[1 - way] && arm.preds.size() == 1;
    // After a conditional return, the other successor must be able to follow without a jump.
    const bool returns = arm.succs.empty() && arms[1 - way]->preds.size() == 1;
    if ((!rejoins && !returns) || !isWorthPredicating(fn, arm)) continue;
    const size_t length = bodyOf(arm).size();
    // A return that other blocks share is copied.
    if (length > 1 && (fn.favorsSize() ? arm.preds.size() > 1 : head.probabilityOf(way) < 0.5F))
      continue;
    isAbsorbed[way] = true;
    next = head.succs[1 - way];
  }
  if (!next) return;

  const SourceLoc loc = head.instrs[branch.position].loc;
  fn.remark(loc, "replaced a branch by predicated instructions");
  removeBranch(fn, id);
  for (const unsigned way : {0, 1}) {
    if (!isAbsorbed[way]) continue;
    for (const Instr& instr : bodyOf(*arms[way]))
      head.instrs.push_back(predicated(fn.clone(instr), branch.conditionFor(way)));
  }
  machine::Emitter{fn, head.instrs, loc}(B, {next});
  head.succs = {next};
}

// The instruction that computes what the last of `instrs` moves, if it could as well run there.
Instr* movableSource(const Function& fn, std::span<Instr> instrs) {
  const Reg moved = fn.operands(instrs.back())[2].reg();
  UnitSet written;
  for (size_t back = 2; back <= std::min(instrs.size(), kFarthestSource); ++back) {
    Instr& instr = instrs[instrs.size() - back];
    if (!fn.unitsWritten(instr).intersects(unitsOf(moved))) {
      if (fn.unitsRead(instr).intersects(unitsOf(moved))) return nullptr;
      written |= fn.unitsWritten(instr);
      continue;
    }
    const machine::InstrDesc& desc = fn.desc(instr);
    const bool isPlain = isPredicable(fn, instr) && desc.defCount == 1 && desc.isSafeToMove() &&
                         desc.operand(1).kind != machine::OperandSpec::Tied;
    return isPlain && fn.operands(instr)[0].reg() == moved &&
                   !fn.unitsRead(instr).intersects(written)
               ? &instr
               : nullptr;
  }
  return nullptr;
}

void fuseSelects(Function& fn, std::vector<Instr>& instrs, UnitSet live) {
  for (size_t i = instrs.size(); i-- > 0; live = liveBefore(fn, instrs[i], live)) {
    if (instrs[i].opcode != MOVCCr && instrs[i].opcode != VMOVCC) continue;
    const std::span<const machine::Operand> select = fn.operands(instrs[i]);
    if (unitsOf(select[2].reg()).intersects(live | unitsOf(select[0].reg()))) continue;
    const Instr* source = movableSource(fn, std::span(instrs).first(i + 1));
    if (!source) continue;
    fn.operands(*source)[0].setReg(select[0].reg());
    instrs[i--] = predicated(*source, select[3].condition());
    instrs.erase(instrs.begin() + (source - instrs.data()));
  }
}

}  // namespace

void predicateBranches(Function& function) {
  const auto tryBothWays = [&](BlockId id, auto change) {
    const std::optional<TwoWayBranch> branch = analyzeBranch(function, id);
    return branch && (change(function, id, *branch, 0) || change(function, id, *branch, 1));
  };
  for (const BlockId id : function.order) {
    // A block that has been chained into another is left with no successors.
    while (!function.blocks[id].succs.empty() && tryBothWays(id, chainCompare)) {
    }
  }
  removeUnreachableBlocks(function);
  for (const BlockId id : function.order) {
    if (tryBothWays(id, absorbTable)) continue;
    if (const auto branch = analyzeBranch(function, id)) absorbArms(function, id, *branch);
  }
  removeUnreachableBlocks(function);
  const IdVector<BlockId, UnitSet> liveOut = machine::liveOutUnits(function);
  for (const BlockId id : function.order)
    fuseSelects(function, function.blocks[id].instrs, liveOut[id]);
}

}  // namespace dagcc::armv7
