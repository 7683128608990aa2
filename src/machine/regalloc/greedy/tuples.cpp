// Assigns the register tuples, ahead of everything else, together with the values that are packed
// into them or unpacked from them. Each tuple takes the registers in which most of those values can
// live, so that no copy is left.
//
//     %4 = vld3 [%0]                  vld3 {d16, d17, d18}, [r0]
//     unpack %1, %2, %3, %4    =>     (%1, %2 and %3 stay in d16, d17 and d18)
#include <algorithm>

#include "machine/regalloc/greedy/state.h"

namespace dagcc::machine::regalloc {
namespace {

// The live interval of an operand's value; null if it has been split already.
LiveInterval* wholeIntervalOf(State& state, const Operand& operand) {
  if (!operand.reg().isVirtual()) return nullptr;
  const VariableId variable = state.variableOf[operand.reg().virtualIndex()];
  return state.variables[variable].isSplit ? nullptr : &state.intervals[IntervalId(variable.index)];
}

bool canTake(const State& state, const LiveInterval& interval, Reg reg) {
  if (interval.reg) return interval.reg == reg;
  const auto& order = state.function.machine.classes[state.variables[interval.variable].cls].order;
  return std::ranges::find(order, reg) != order.end() && state.isFree(reg, interval.ranges);
}

void take(State& state, LiveInterval& interval, Reg reg) {
  interval.reg = reg;
  state.interference.take(state.unitsOf(reg), interval.ranges, IntervalId(interval.variable.index));
}

void assignTuple(State& state, const Instr& copy) {
  const Machine& machine = state.function.machine;
  const std::span<const Operand> operands = state.function.operands(copy);
  LiveInterval* const whole = wholeIntervalOf(state, operands[0]);
  if (!whole) return;
  LiveInterval& tuple = *whole;
  const auto forEachFit = [&](Reg candidate, auto visit) {
    const SmallVector<Reg>& elements = machine.registers[candidate.id].elements;
    for (size_t i = 0; i < elements.size(); ++i) {
      LiveInterval* value = wholeIntervalOf(state, operands[i + 1]);
      if (value && canTake(state, *value, elements[i])) visit(*value, elements[i]);
    }
  };

  const auto takeElement = [&](LiveInterval& value, Reg element) {
    if (!value.reg) take(state, value, element);
  };
  if (tuple.reg) return forEachFit(tuple.reg, takeElement);

  Reg best;
  float bestSaving = 0;
  for (const Reg candidate : machine.classes[state.variables[tuple.variable].cls].order) {
    if (!state.isFree(candidate, tuple.ranges)) continue;
    float saving = -state.firstUseCost(candidate);
    forEachFit(candidate, [&](const LiveInterval&, Reg) { ++saving; });
    if (best && saving <= bestSaving) continue;
    best = candidate;
    bestSaving = saving;
  }
  if (!best) return;  // It will evict what is in its way.
  take(state, tuple, best);
  forEachFit(best, takeElement);
}

}  // namespace

// An ordinary register that is packed from its halves comes last, since it may be part of a tuple.
void assignTuples(State& state) {
  const Function& fn = state.function;
  std::vector<const Instr*> joins;
  for (const Liveness::Numbered& numbered : state.live.numbered) {
    const Instr& instr = *numbered.instr;
    if (instr.opcode != kPack && instr.opcode != kUnpack) continue;
    const bool isTuple = fn.machine.classes[fn.classOf(fn.operands(instr)[0].reg())].tupleSize > 1;
    isTuple ? assignTuple(state, instr) : joins.push_back(&instr);
  }
  for (const Instr* join : joins) assignTuple(state, *join);
}

}  // namespace dagcc::machine::regalloc
