#include "tools/explore/flow_graph.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/control/loops.h"

namespace dagcc::explore {
namespace {

// Several edges between two blocks are drawn as one. It has a label only if that fits them all.
std::string labelOf(const ir::Function& body, ir::BlockId from, ir::BlockId to) {
  const auto& succs = body[from].succs;
  const ir::Op op = body[body.terminator(from)].op;
  if (op == ir::Op::Branch && succs[0] != succs[1]) return to == succs[0] ? "true" : "false";
  const bool isDefault = op == ir::Op::Switch && to == succs[0];
  return isDefault && std::ranges::count(succs, to) == 1 ? "default" : "";
}

}  // namespace

FlowGraph flowGraphOf(const ir::Function& body, const ir::LocalNames& names) {
  const ir::Dominators dominators(body);
  const ir::Loops loops(body, dominators);
  const auto frontiers = ir::dominanceFrontiers(body, dominators);
  IdVector<ir::BlockId, Index> positions(body.blockCount());
  for (size_t i = 0; i < body.blocks().size(); ++i)
    positions[body.blocks()[i]] = static_cast<Index>(i);

  FlowGraph graph;
  for (const ir::BlockId id : body.blocks()) {
    const ir::BlockId idom = dominators.idom(id);
    FlowBlock block{.name = names.blocks[id],
                    .source = static_cast<Index>(id.index),
                    .idom = idom ? positions[idom] : kNone,
                    .loop = static_cast<Index>(loops.loopOf(id).index),
                    .isReachable = dominators.isReachable(id)};
    std::map<Index, ir::BlockId> preds;
    for (const ir::BlockId pred : body[id].preds) preds[positions[pred]] = pred;
    for (const auto& [position, pred] : preds) {
      const bool isBack = dominators.isReachable(pred) && dominators.dominates(id, pred);
      block.preds.push_back({position, labelOf(body, pred, id), isBack});
    }
    for (const ir::BlockId join : frontiers[id]) block.frontier.push_back(positions[join]);
    graph.blocks.push_back(std::move(block));
  }
  for (const ir::LoopId id : loops.ids()) {
    const ir::Loop& loop = loops[id];
    graph.loops.push_back(
        {positions[loop.header], static_cast<Index>(loop.parent.index), loop.depth});
  }
  return graph;
}

// The jump from a loop's immediate dominator into its header has the place of the `for`, the
// `while`, the `do` or the label.
void addSourceLoops(const ir::Function& body, Places& places, std::vector<SourceLoop>& found) {
  const ir::Dominators dominators(body);
  const ir::Loops loops(body, dominators);
  // Inner loops come first. The loop around one has some of its places too, such as its keyword's.
  std::set<Index> taken{kNone};
  for (const ir::LoopId id : loops.ids()) {
    const ir::ValueId entering = body.terminator(dominators.idom(loops[id].header));
    SourceLoop loop{places.of(body[entering].loc)};
    if (body[entering].op != ir::Op::Jump || loop.keyword == kNone) continue;
    for (const ir::BlockId block : loops[id].blocks) {
      if (loops.loopOf(block) != id) continue;
      for (const ir::ValueId value : body.instructions(block)) {
        const Index place = places.of(body[value].loc);
        if (taken.insert(place).second) loop.places.insert(place);
      }
    }
    taken.insert(loop.keyword);
    found.push_back(std::move(loop));
  }
}

}  // namespace dagcc::explore
