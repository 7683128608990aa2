// Jump threading for state machines, like LLVM's DFAJumpThreading: a case that sets the state to a
// constant jumps straight to the next case.
//
//     for (;; p++) switch (state) { case A: ... state = B; break; case B: ... }
//
// Such a case gets a copy of the path around the loop to the switch, ending in a jump. The result
// is irreducible control flow, which the loop passes cannot handle, so this pass runs after them.
#include <algorithm>
#include <map>

#include "analysis/cost.h"
#include "ir/edit/cfg.h"
#include "ir/edit/duplicate.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kLongestPath = 12;  // In the units of `costOf`.
constexpr unsigned kMostGrowth = 160;
constexpr unsigned kMostBlocksOnPath = 6;

class StateThreader {
 public:
  StateThreader(Unit& unit, BlockId block)
      : unit_(unit),
        function_(unit.function),
        dispatch_(block),
        state_(function_.operand(function_.terminator(block), 0)) {}

  bool run() {
    const BlockId header = function_[state_].block;
    if (function_[state_].op != Op::Phi || !unit_.loops().isHeader(header)) return false;
    Path path{dispatch_};
    while (path.back() != header) {
      if (function_[path.back()].preds.size() != 1 || path.size() == kMostBlocksOnPath)
        return false;
      path.push_back(function_[path.back()].preds[0]);
    }
    findRoutes(path, state_);
    unsigned growth = 0;
    for (const Route& route : routes_) growth += costOfPath(route.path);
    if (routes_.empty() || growth > kMostGrowth) return false;
    unit_.remark(function_.terminator(dispatch_), "threaded {} paths straight to their next state",
                 routes_.size());
    SsaUpdater updater(function_);
    for (const Route& route : routes_) follow(updater, route);
    return true;
  }

 private:
  using Path = std::vector<BlockId>;  // Backwards, from the switch.
  struct Route {
    Path path;
    BlockId target;
    SmallVector<BlockId> sources;  // Predecessors of the path's first block.
  };

  unsigned costOfPath(const Path& path) const {
    unsigned cost = 0;
    for (const BlockId block : path) cost += costOf(function_, block);
    return cost - costOf(function_, function_.terminator(dispatch_));
  }

  // The case that the switch will take if the state is `value` at the end of `block`. An unchanged
  // state selects the same case again, unless this iteration bypassed the switch.
  BlockId targetOf(ValueId value, BlockId block) const {
    if (function_.constantBits(value)) return successorFor(function_, dispatch_, value);
    if (value != state_) return {};
    const Dominators& dominators = unit_.dominators();
    for (; block && block != dispatch_; block = dominators.idom(block)) {
      const auto& preds = function_[block].preds;
      if (!preds.empty() && std::ranges::count(preds, dispatch_) == std::ssize(preds)) return block;
    }
    return {};
  }

  // `phi` is in the path's first block, and is the value that the switch will test.
  void findRoutes(const Path& path, ValueId phi) {
    if (path.size() > kMostBlocksOnPath || costOfPath(path) > kLongestPath) return;
    std::map<BlockId, SmallVector<BlockId>> sourcesOf;
    for (const BlockId pred : function_[path.back()].preds) {
      if (std::ranges::count(path, pred) != 0) continue;
      const ValueId value = function_.incoming(phi, pred);
      if (const BlockId target = targetOf(value, pred)) {
        if (!sourcesOf[target].contains(pred)) sourcesOf[target].push_back(pred);
      } else if (function_[value].op == Op::Phi && function_[value].block == pred &&
                 function_[function_.terminator(pred)].op <= Op::Branch) {
        Path longer = path;
        longer.push_back(pred);
        findRoutes(longer, value);
      }
    }
    for (const auto& [target, sources] : sourcesOf) routes_.push_back({path, target, sources});
  }

  // Threading an earlier route may have removed one of this route's edges. It is then skipped.
  void follow(SsaUpdater& updater, const Route& route) {
    SmallVector<BlockId> from = route.sources;
    for (const BlockId source : from) {
      if (!function_[source].succs.contains(route.path.back())) return;
    }
    for (const BlockId block : reversed(route.path))
      from = {duplicateFor(function_, updater, block, from,
                           block == dispatch_ ? route.target : BlockId())};
  }

  Unit& unit_;
  Function& function_;
  const BlockId dispatch_;
  const ValueId state_;
  std::vector<Route> routes_;
};

}  // namespace

bool threadStateMachines(Unit& unit) {
  Function& function = unit.function;
  bool changed = false;
  for (const BlockId block : std::vector(function.blocks())) {
    if (function[block].isErased || function[function.terminator(block)].op != Op::Switch ||
        !StateThreader(unit, block).run())
      continue;
    removeUnreachableBlocks(function);
    changed = unit.needsCleanUp = true;
  }
  return changed;
}

}  // namespace dagcc::ir
