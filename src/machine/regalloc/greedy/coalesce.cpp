// Register coalescing (Chaitin, 1981): joins the two sides of a copy into one variable when their
// live ranges do not interfere, which makes the copy vanish. The most frequent copies go first,
// since one join can rule out another.
//
//     %1 = add %0, 1; %2 = copy %1; use %2      =>      %2 = add %0, 1; use %2
#include <algorithm>
#include <optional>

#include "machine/regalloc/greedy/state.h"
#include "support/union_find.h"

namespace dagcc::machine::regalloc {
namespace {

struct Copy {
  uint32_t to, from;
  float frequency;
};

// `longjmp` restores registers, but not spill slots. So a value that is live at a `setjmp` may not
// share its slot with a later one, even where it seems dead.
LiveRanges blocksThatCallSetJump(const State& state) {
  LiveRanges ranges;
  for (const BlockId block : state.function.order) {
    if (state.function.blocks[block].callsSetJump) extend(ranges, state.live.extents[block]);
  }
  return ranges;
}

std::vector<Copy> copiesByFrequency(const State& state) {
  const Function& fn = state.function;
  const LiveRanges setJumps = blocksThatCallSetJump(state);
  const auto mayJoin = [&](Reg reg) {
    return reg.isVirtual() && !overlap(setJumps, state.live.ranges[reg.virtualIndex()]);
  };
  std::vector<Copy> copies;
  for (const auto& [instr, block, calls] : state.live.numbered) {
    if (instr->opcode != kCopy) continue;
    const Reg to = fn.operands(*instr)[0].reg();
    const Reg from = fn.operands(*instr)[1].reg();
    if (!mayJoin(to) || !mayJoin(from)) continue;
    // A copy that is alone in its block costs a jump as well.
    const float cost = fn.blocks[block].instrs.size() == 2 ? 2 : 1;
    copies.push_back({to.virtualIndex(), from.virtualIndex(), fn.blocks[block].frequency * cost});
  }
  std::ranges::stable_sort(copies, std::greater(), &Copy::frequency);
  return copies;
}

// The one of two classes whose registers are all in the other, if there is such a one.
std::optional<ClassId> commonSubclass(const Machine& machine, ClassId a, ClassId b) {
  if (a == b) return a;
  if (machine.classes[a].order.size() > machine.classes[b].order.size()) std::swap(a, b);
  const auto isInLarger = [&](Reg reg) {
    return std::ranges::count(machine.classes[b].order, reg) != 0;
  };
  if (!std::ranges::all_of(machine.classes[a].order, isInLarger)) return std::nullopt;
  return a;
}

bool isVanishedCopy(const State& state, const Instr& instr) {
  if (instr.opcode != kCopy) return false;
  const Reg to = state.function.operands(instr)[0].reg();
  const Reg from = state.function.operands(instr)[1].reg();
  return to.isVirtual() && from.isVirtual() &&
         state.variableOf[to.virtualIndex()] == state.variableOf[from.virtualIndex()];
}

// A constant of several instructions that a loop needs again and again is quicker to load.
bool isBetterReloaded(const State& state, const LiveInterval& interval) {
  constexpr float kUsesPerDefinition = 32;
  const Instr* remat = state.variables[interval.variable].remat;
  if (!remat || state.function.desc(*remat).lineCount <= 1) return false;
  float balance = 0;
  for (const Occurrence& occurrence : interval.occurrences)
    balance += state.frequencyAt(occurrence.at) * (occurrence.isDef ? -kUsesPerDefinition : 1);
  return balance > 0;
}

void collectOccurrences(State& state) {
  for (uint32_t reg = 0; reg < state.variableOf.size(); ++reg) {
    const VariableId id = state.variableOf[reg];
    for (const Occurrence& occurrence : state.live.occurrencesOf(reg)) {
      const Instr& instr = state.live.instrAt(occurrence.at);
      if (isVanishedCopy(state, instr)) continue;
      state.intervals[IntervalId(id.index)].occurrences.push_back(occurrence);
      if (!occurrence.isDef) continue;
      Variable& variable = state.variables[id];
      const InstrDesc& desc = state.function.desc(instr);
      // One that needs a scratch register cannot be rematerialized just anywhere.
      const bool isRematerializable =
          ++variable.defCount == 1 && desc.has(kRematerializable) && desc.defCount == 1;
      variable.remat = isRematerializable ? &instr : nullptr;
    }
  }
  for (LiveInterval& interval : state.intervals) {
    std::ranges::sort(interval.occurrences, {}, &Occurrence::at);
    if (isBetterReloaded(state, interval)) state.variables[interval.variable].remat = nullptr;
  }
}

// A variable keeps the first of its pair hints.
void findMates(State& state) {
  for (const RegisterPair hint : state.function.pairHints) {
    const VariableId low = state.variableOf[hint.low.virtualIndex()];
    const VariableId high = state.variableOf[hint.high.virtualIndex()];
    if (!low || !high || low == high || state.variables[low].mate || state.variables[high].mate)
      continue;
    state.variables[low].mate = high;
    state.variables[low].isLow = true;
    state.variables[high].mate = low;
  }
}

}  // namespace

void coalesce(State& state) {
  std::vector<LiveRanges>& ranges = state.live.ranges;
  UnionFind partition(ranges.size());
  auto classes = state.function.virtualClasses;
  for (const Copy& copy : copiesByFrequency(state)) {
    const uint32_t to = partition.find(copy.to);
    const uint32_t from = partition.find(copy.from);
    const auto common = commonSubclass(state.function.machine, classes[to], classes[from]);
    if (to == from || !common || overlap(ranges[to], ranges[from])) continue;
    classes[to] = *common;
    absorb(ranges[to], ranges[from]);
    partition.merge(to, from);
  }

  state.variableOf.resize(ranges.size());
  state.intervals.reserve(ranges.size());
  for (uint32_t reg = 0; reg < ranges.size(); ++reg) {
    if (ranges[reg].empty()) continue;
    state.variableOf[reg] = state.variables.add({.cls = classes[reg]});
    state.intervals.add({.variable = state.variableOf[reg], .ranges = std::move(ranges[reg])});
  }
  for (uint32_t reg = 0; reg < ranges.size(); ++reg)
    state.variableOf[reg] = state.variableOf[partition.find(reg)];
  collectOccurrences(state);
  findMates(state);
}

}  // namespace dagcc::machine::regalloc
