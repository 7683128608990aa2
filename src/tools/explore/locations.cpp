#include "tools/explore/locations.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace dagcc::explore {
namespace {

using machine::BlockId, machine::Reg;
using machine::regalloc::Location, machine::regalloc::Position;

struct Pair {
  Reg value;
  Location location;

  auto key() const { return std::tuple(value.id, location.reg.id, location.spill.index); }
  bool operator<(const Pair& other) const { return key() < other.key(); }
};

std::vector<Event> eventsOf(const machine::Function& function,
                            const machine::regalloc::Allocation& allocation) {
  std::vector<Event> events;
  auto edit = allocation.edits.begin();
  Position at = 0;
  for (const BlockId block : function.order) {
    events.push_back({block, at});
    for (const machine::Instr& instr : function.blocks[block].instrs) {
      for (; edit != allocation.edits.end() && edit->before == at; ++edit)
        events.push_back({.block = block, .position = at, .move = &*edit});
      events.push_back({block, at, &instr});
      at += 2;
    }
  }
  return events;
}

// Joins the stays of one pair that touch, as they do at the borders of blocks.
std::vector<Stay> joined(std::vector<Stay> stays) {
  const auto keyOf = [](const Stay& stay) { return Pair{stay.value, stay.location}.key(); };
  std::ranges::sort(stays, {}, [&](const Stay& s) { return std::pair(keyOf(s), s.begin); });
  std::vector<Stay> whole;
  for (const Stay& stay : stays) {
    if (!whole.empty() && keyOf(whole.back()) == keyOf(stay) && whole.back().end >= stay.begin) {
      whole.back().end = std::max(whole.back().end, stay.end);
    } else {
      whole.push_back(stay);
    }
  }
  std::ranges::stable_sort(whole, {}, [](const Stay& s) { return std::pair(s.value.id, s.begin); });
  return whole;
}

class Tracer {
 public:
  Tracer(const machine::Function& function, const machine::regalloc::Allocation& allocation)
      : function_(function),
        allocation_(allocation),
        events_(eventsOf(function, allocation)),
        keptAtStart_(function.blocks.size()) {}

  // The stays of the last walk, which found nothing new, are the answer.
  Timeline run() {
    for (bool changed = true; changed;) {
      changed = false;
      stays_.clear();
      for (size_t i = events_.size(); i-- > 0;) changed |= stepBack(i);
    }
    return {std::move(events_), joined(std::move(stays_))};
  }

 private:
  // Returns whether more is now known to be kept at the start of a block.
  bool stepBack(size_t index) {
    Event& event = events_[index];
    const auto time = static_cast<uint32_t>(2 * index);
    if (index + 1 == events_.size() || events_[index + 1].block != event.block) {
      for (const BlockId succ : function_.blocks[event.block].succs) {
        for (const Pair& pair : keptAtStart_[succ]) ends_.emplace(pair, time + 2);
      }
    }
    if (event.instr) passInstruction(*event.instr, time);
    if (event.move) passMove(event, time);
    if (event.instr || event.move) return false;
    bool changed = false;
    for (const Pair& pair : close(time, [](const Pair&) { return true; }))
      changed |= keptAtStart_[event.block].insert(pair).second;
    return changed;
  }

  void passMove(Event& event, uint32_t time) {
    const auto isWritten = [&](const Pair& pair) { return pair.location == event.move->to; };
    for (const Pair& pair : close(time + 1, isWritten)) {
      event.moved = pair.value;
      ends_.emplace(Pair{pair.value, event.move->from}, time + 1);
    }
  }

  void passInstruction(const machine::Instr& instr, uint32_t time) {
    const std::span<const machine::Operand> operands = function_.operands(instr);
    const Location* locations = allocation_.locations.data() + instr.firstOperand;
    const auto isOf = [](Reg value) { return [=](const Pair& p) { return p.value == value; }; };
    // A copy that coalescing removed has no locations. The value only changes its name.
    if (instr.opcode == machine::kCopy && operands[0].reg().isVirtual() && !locations[0]) {
      for (const Pair& pair : close(time + 1, isOf(operands[0].reg())))
        ends_.emplace(Pair{operands[1].reg(), pair.location}, time + 1);
      return;
    }
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!operands[i].isDef || !operands[i].reg().isVirtual()) continue;
      // Even a result that nothing reads takes its register for a moment.
      ends_.emplace(Pair{operands[i].reg(), locations[i]}, time + 2);
      close(operands[i].isEarlyClobber ? time : time + 1, isOf(operands[i].reg()));
    }
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!operands[i].isDef && operands[i].reg().isVirtual())
        ends_.emplace(Pair{operands[i].reg(), locations[i]}, time + 1);
    }
  }

  // The pairs that pass the test begin at this time. Gives them.
  template <class Test>
  std::vector<Pair> close(uint32_t time, Test test) {
    std::vector<Pair> closed;
    for (const auto& [pair, end] : ends_) {
      if (!test(pair)) continue;
      stays_.push_back({pair.value, pair.location, time, end});
      closed.push_back(pair);
    }
    for (const Pair& pair : closed) ends_.erase(pair);
    return closed;
  }

  const machine::Function& function_;
  const machine::regalloc::Allocation& allocation_;
  std::vector<Event> events_;
  IdVector<BlockId, std::set<Pair>> keptAtStart_;
  std::map<Pair, uint32_t> ends_;  // The pairs that are kept here, and until when.
  std::vector<Stay> stays_;
};

}  // namespace

Timeline traceLocations(const machine::Function& function,
                        const machine::regalloc::Allocation& allocation) {
  return Tracer(function, allocation).run();
}

}  // namespace dagcc::explore
