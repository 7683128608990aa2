// The walk over a block's schedule, and the virtual register in which each value is found.
#include <algorithm>

#include "dag/observer.h"
#include "dag/select/emitter.h"
#include "dag/target.h"
#include "machine/debug/notes.h"

namespace dagcc::dag {

using machine::Reg;

BlockEmitter::BlockEmitter(const Dag& dag, const Selection& selection, machine::BlockId block)
    : dag_(dag),
      selection_(selection),
      fn_(dag.function()),
      block_(fn_.blocks[block]),
      emit_{fn_, block_.instrs},
      registers_(selection.tiles.size()) {}

void BlockEmitter::run() {
  block_.instrs.reserve(block_.instrs.size() + selection_.tiles.size());
  // An exported value is computed straight into the register in which other blocks expect it.
  for (const Tile& tile : selection_.tiles) {
    if (dag_.op(tile.node) != Op::Export) continue;
    const Tile& source = selection_.tileFor(tile.inputs[0]);
    if (!source.isOnDemand && !isAlias(source))
      registerOf(tile.inputs[0]) = payloadRegister(tile.node);
  }
  const Tile& last = selection_.tiles[selection_.schedule.back()];
  const std::vector<bool> isEarly = fn_.debug ? findEarlyTiles() : std::vector<bool>();
  const size_t flagsPosition = earliestPlaceForFlags(last);
  for (size_t i = 0; i < selection_.schedule.size(); ++i) {
    const Tile& tile = selection_.tiles[selection_.schedule[i]];
    size_t first = block_.instrs.size();
    if (i == flagsPosition) {
      emit_.loc = dag_[last.node].loc;
      prepareInputs(last);
      for (; fn_.debug && &tile != &last && first < block_.instrs.size(); ++first)
        fn_.debug->noteOn(block_.instrs[first]).isEarly = true;
    }
    emit_.loc = tagged(tile, dag_[tile.node].loc);
    if (tile.pattern) {
      emitPattern(tile, {});
    } else {
      emitBuiltIn(tile);
    }
    for (; fn_.debug && isEarly[i] && first < block_.instrs.size(); ++first)
      fn_.debug->noteOn(block_.instrs[first]).isEarly = true;
  }
  if (fn_.debug) describeValues();
  if (fn_.desc(block_.instrs.back()).has(machine::kIsBranch))
    emit_(fn_.machine.jump, {block_.succs[1]});
}

SourceLoc BlockEmitter::tagged(const Tile& tile, SourceLoc loc) const {
  return dag_.observer ? dag_.observer->tag(tile.node, loc) : loc;
}

bool BlockEmitter::isAlias(const Tile& tile) {
  return tile.pattern && tile.pattern->output.steps.back().kind != Step::Instruction;
}

bool BlockEmitter::reads(const Tile& user, const Tile& source) const {
  return std::ranges::any_of(user.inputs, [&](Value input) {
    const Tile& direct = selection_.tileFor(input);
    return &direct == &source || (direct.isOnDemand && reads(direct, source));
  });
}

bool BlockEmitter::leavesFlagsAlone(const Tile& tile) const {
  if (!tile.pattern) return dag_.op(tile.node) == Op::Export;
  return std::ranges::none_of(tile.pattern->output.steps, [&](const Step& step) {
    return step.kind == Step::Instruction &&
           fn_.machine[step.opcode].has(machine::kSetsFlags | machine::kReadsFlags);
  });
}

// A branch's comparison goes as early as its flags will last. In `while (n-- > 0)` it then reads
// the old value before the new one is made, and the two can share a register.
size_t BlockEmitter::earliestPlaceForFlags(const Tile& branch) const {
  const std::vector<uint32_t>& schedule = selection_.schedule;
  if (branch.inputs.empty() || dag_.type(branch.inputs[0]) != kFlags) return schedule.size();
  size_t place = schedule.size() - 1;
  for (; place > 0; --place) {
    const Tile& before = selection_.tiles[schedule[place - 1]];
    if (!leavesFlagsAlone(before) || reads(branch, before)) break;
  }
  return place;
}

Reg BlockEmitter::define(Value value) {
  Reg& reg = registerOf(value);
  if (!reg) reg = fn_.newRegister(dag_.target.classOf(dag_.type(value)));
  return reg;
}

// The register that holds `value`, which is computed first if it is on demand.
Reg BlockEmitter::read(Value value) {
  const Tile& tile = selection_.tileFor(value);
  if (dag_.op(value) == Op::Register) return payloadRegister(value);
  if (!tile.pattern && tile.isOnDemand && !tile.inputs.empty()) return read(tile.inputs[0]);
  if (tile.isOnDemand && !registerOf(value)) {
    emitConstant(tile, define(value));
    constantsMade_.push_back(value);
  }
  return registerOf(value);
}

void BlockEmitter::emitConstant(const Tile& tile, Reg into) {
  if (tile.pattern) return emitPattern(tile, into);
  emit_(machine::kUndef, {into});
}

void BlockEmitter::copyInto(Reg reg, Value value) {
  const Tile& tile = selection_.tileFor(value);
  const bool isConstant = tile.isOnDemand && tile.inputs.empty() && dag_.op(value) != Op::Register;
  if (isConstant) return emitConstant(tile, reg);
  if (const Reg source = read(value); source != reg) emit_(machine::kCopy, {reg, source});
}

// Inputs first and flags last, so that nothing can come between the flags and their reader.
void BlockEmitter::prepareInputs(const Tile& tile) {
  Value flags;
  for (const Value input : tile.inputs) {
    if (dag_.type(input) == kFlags) {
      flags = input;
    } else {
      read(input);
    }
  }
  if (!flags || flags == currentFlags_) return;
  emitPattern(selection_.tileFor(flags), {});
  currentFlags_ = flags;
}

void emitBlock(const Dag& dag, const Selection& selection, machine::BlockId block) {
  BlockEmitter(dag, selection, block).run();
}

}  // namespace dagcc::dag
