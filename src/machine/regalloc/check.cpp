// A symbolic checker for register allocation (Rideau and Leroy, "Validating Register Allocation and
// Spilling", 2010). It proves an allocation right by running it on names instead of values.
//
// A fact says "this location holds the current value of that virtual register". A definition makes
// one and ends all older facts about its register and its location; a move repeats the facts about
// its source for its destination; where paths meet, only the facts true on all of them remain. If
// every operand that is read finds its fact, the allocated code computes what the original does.
//
// The argument trusts neither coalescing nor liveness. Liveness is used only to forget facts, and
// forgetting can make the check fail but never pass.
#include <algorithm>
#include <unordered_map>

#include "machine/regalloc/liveness.h"
#include "support/bit_set.h"
#include "support/fault.h"

namespace dagcc::machine::regalloc {
namespace {

struct LocationFact {
  Reg value;
  Location location;  // None for an undefined value, which any location holds well enough.

  bool operator==(const LocationFact&) const = default;
};
using LocationFacts = std::vector<LocationFact>;

bool holds(const LocationFacts& facts, LocationFact wanted) {
  return std::ranges::any_of(facts, [&](const LocationFact& fact) {
    return fact.value == wanted.value && (!fact.location || fact.location == wanted.location);
  });
}

LocationFacts meet(const LocationFacts& a, const LocationFacts& b) {
  LocationFacts both;
  for (const LocationFact& fact : a) {
    if (holds(b, fact)) both.push_back(fact);
  }
  for (const LocationFact& fact : b) {
    if (holds(a, fact) && !holds(both, fact)) both.push_back(fact);
  }
  return both;
}

class Checker {
 public:
  Checker(const Function& function, const Allocation& allocation)
      : fn_(function), allocation_(allocation), live_(function), atEntry_(fn_.blocks.size()) {
    for (const SpillId id : allocation.spills.ids()) {
      if (const Instr* remat = allocation.spills[id].remat) rematerializes_[remat] = id;
    }
  }

  void run() {
    atEntry_[fn_.order.front()].emplace();
    BitSet isPending(fn_.blocks.size());
    isPending.insert(fn_.order.front().index);
    for (bool changed = true; changed;) {
      changed = false;
      for (const BlockId block : fn_.order) {
        if (!isPending.contains(block.index)) continue;
        isPending.erase(block.index);
        runBlock(block);
        for (const BlockId succ : fn_.blocks[block].succs) {
          if (flowInto(succ)) changed |= isPending.insert(succ.index);
        }
      }
    }
  }

 private:
  const UnitSet& unitsOf(Reg reg) const { return fn_.machine.unitsOf(reg); }

  bool flowInto(BlockId block) {
    LocationFacts live = facts_;
    std::erase_if(live, [&](const LocationFact& fact) {
      return !covers(live_.ranges[fact.value.virtualIndex()], live_.extents[block].begin);
    });
    std::optional<LocationFacts>& known = atEntry_[block];
    if (known &&
        std::ranges::all_of(*known, [&](const LocationFact& fact) { return holds(live, fact); }))
      return false;
    known = known ? meet(*known, live) : live;
    return true;
  }

  void runBlock(BlockId block) {
    facts_ = *atEntry_[block];
    namedUnits_ = UnitSet::all();
    const LiveRange extent = live_.extents[block];
    auto edit = std::ranges::lower_bound(allocation_.edits, extent.begin, {}, &Edit::before);
    for (Position at = extent.begin; at < extent.end; at += 2) {
      for (; edit != allocation_.edits.end() && edit->before == at; ++edit)
        move(edit->to, edit->from);
      runInstr(live_.instrAt(at));
    }
  }

  void overwrite(Location location) {
    std::erase_if(facts_, [&](const LocationFact& fact) {
      if (!location.reg || !fact.location.reg) return fact.location == location;
      return unitsOf(location.reg).intersects(unitsOf(fact.location.reg));
    });
    if (location.reg) namedUnits_ -= unitsOf(location.reg);
  }

  void defineUnits(const UnitSet& units) {
    std::erase_if(facts_, [&](const LocationFact& fact) {
      return fact.location.reg && unitsOf(fact.location.reg).intersects(units);
    });
    namedUnits_ |= units;
  }

  void move(Location to, Location from) {
    LocationFacts moved;
    for (const LocationFact& fact : facts_) {
      if (fact.location == from) moved.push_back({fact.value, to});
    }
    overwrite(to);
    facts_.insert(facts_.end(), moved.begin(), moved.end());
  }

  void forget(Reg value) {
    std::erase_if(facts_, [&](const LocationFact& fact) { return fact.value == value; });
  }

  // After `to = from`, whatever holds `from` holds `to` as well.
  void alias(Reg to, Reg from) {
    forget(to);
    for (size_t i = 0, count = facts_.size(); i < count; ++i) {
      if (facts_[i].value == from) facts_.push_back({to, facts_[i].location});
    }
  }

  void require(bool isTrue, const Instr& instr, std::string_view what) const {
    if (!isTrue) fault("after allocation, '{}' {}", fn_.desc(instr).text, what);
  }

  void runInstr(const Instr& instr) {
    const std::span<const Operand> operands = fn_.operands(instr);
    const Location* locations = allocation_.locations.data() + instr.firstOperand;
    if (instr.opcode == kCopy && operands[0].reg().isVirtual() && !locations[0])
      return alias(operands[0].reg(), operands[1].reg());

    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].isEarlyClobber && locations[i]) overwrite(locations[i]);
    }
    require((fn_.unitsRead(instr) - namedUnits_).empty(), instr,
            "finds a fixed register overwritten");
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].isDef || !operands[i].reg().isVirtual()) continue;
      require(holds(facts_, {operands[i].reg(), locations[i]}), instr, "reads the wrong value");
    }

    defineUnits(fn_.unitsWritten(instr));
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].isDef && operands[i].reg().isVirtual())
        define(instr, operands[i].reg(), locations[i]);
    }
  }

  void define(const Instr& instr, Reg value, Location location) {
    forget(value);
    overwrite(location);
    facts_.push_back({value, instr.opcode == kUndef ? Location() : location});
    if (const auto found = rematerializes_.find(&instr); found != rematerializes_.end())
      facts_.push_back({value, {.spill = found->second}});
  }

  const Function& fn_;
  const Allocation& allocation_;
  const Liveness live_;
  std::unordered_map<const Instr*, SpillId> rematerializes_;
  IdVector<BlockId, std::optional<LocationFacts>> atEntry_;
  LocationFacts facts_;
  UnitSet namedUnits_ = UnitSet::all();  // Those that still hold what was put in them by name.
};

}  // namespace

void check(const Function& function, const Allocation& allocation) {
  Checker(function, allocation).run();
}

}  // namespace dagcc::machine::regalloc
