// Dependence analysis: schedules the nodes of a strip in an order that preserves every memory
// dependence.
//
// A strip executes all lanes of one node before any lane of the next. That is correct if, for any
// two accesses to the same bytes within a strip of which one writes, the earlier in the scalar loop
// still comes first. Each such pair is an edge of the dependence graph, as is each operand. Any
// topological order is valid, even one that differs from the source.
//
// A cycle in the graph is a loop-carried dependence that cannot be vectorized. Its nodes become one
// *serial* step of scalar code between the vector steps. This is loop distribution within each
// strip.
#include <algorithm>

#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

constexpr unsigned kMostOverlapChecks = 12;

using Edges = IdVector<NodeId, SmallVector<NodeId>>;  // The nodes that each node depends on.

// Tarjan's algorithm (1972) for strongly connected components. Each comes after those that it
// depends on.
class Components {
 public:
  explicit Components(const Edges& edges) : edges_(edges), number_(edges.size()) {}

  void add(NodeId id) {
    if (number_[id] == 0) visit(id);
  }
  std::vector<SmallVector<NodeId>> found;

 private:
  static constexpr unsigned kDone = UINT32_MAX;

  unsigned visit(NodeId id) {
    unsigned lowest = number_[id] = ++count_;
    const size_t base = stack_.size();
    stack_.push_back(id);
    for (const NodeId other : edges_[id])
      lowest = std::min(lowest, number_[other] == 0 ? visit(other) : number_[other]);
    if (lowest != number_[id]) return lowest;
    SmallVector<NodeId>& component = found.emplace_back(std::span(stack_).subspan(base));
    std::ranges::sort(component);
    for (const NodeId member : component) number_[member] = kDone;
    stack_.resize(base);
    return kDone;
  }

  const Edges& edges_;
  IdVector<NodeId, unsigned> number_;
  SmallVector<NodeId> stack_;
  unsigned count_ = 0;
};

// The range of dependence distances between two pointers for which a strip would be wrong.
struct Window {
  Linear distance;
  int64_t least, most;
};

class Scheduler {
 public:
  Scheduler(const Candidate& loop, Plan& plan)
      : loop_(loop), plan_(plan), nodes_(plan.nodes), dependsOn_(nodes_.size()) {}

  void run() {
    SmallVector<NodeId> touching;
    for (const NodeId id : nodes_.ids()) {
      Node& node = nodes_[id];
      // A variable's last value is stored even if its first is not read.
      if (node.access && (node.isLive || node.isPhi())) touching.push_back(id);
      if (!node.isLive) continue;
      dependsOn_[id].append(node.operands);
      if (node.mask) dependsOn_[id].push_back(node.mask);
      if (node.kind == Kind::Store && plan_.exitMask) dependsOn_[id].push_back(plan_.exitMask);
      if (node.kind == Kind::Recurrence) dependsOn_[id].push_back(node.next);
      if (node.kind == Kind::Induction && loop_.isFloat(node))
        dependsOn_[id].push_back(nodes_[node.next].operands[1]);
      node.mayRealign = loop_.model.needsAlignment && node.kind == Kind::Load &&
                        accessOf(id).step() == accessOf(id).size;
    }
    for (size_t j = 0; j < touching.size(); ++j) {
      for (size_t i = 0; i < j; ++i) relate(touching[i], touching[j]);
    }
    checkWindows();
    findGroups(touching);
    if (sort()) return;
    plan_.groups.clear();
    plan_.needsScalarEpilogue = false;
    for (Node& node : nodes_) node.leader = {};
    sort();
  }

 private:
  const MemoryAccess& accessOf(NodeId id) const { return loop_.accesses[nodes_[id].access]; }
  bool writes(NodeId id) const { return nodes_[id].kind == Kind::Store || nodes_[id].isPhi(); }

  // A load cannot read what a store of another type wrote, but that store may overwrite what the
  // load reads. So the two need no check if a strip makes the load first.
  bool orderByTypes(NodeId load, NodeId store) {
    if (writes(load) || !cannotReadFrom(loop_, accessOf(load), accessOf(store))) return false;
    if (!accessOf(load).isInvariant()) dependsOn_[store].push_back(load);
    return true;
  }

  // `a` comes before `b` within an iteration.
  void relate(NodeId a, NodeId b) {
    const MemoryAccess& first = accessOf(a);
    const MemoryAccess& second = accessOf(b);
    if ((!writes(a) && !writes(b)) || !mayShareObject(loop_, first, second)) return;
    if (orderByTypes(a, b) || orderByTypes(b, a)) return;
    const bool isFixed = first.isInvariant() || second.isInvariant();
    if (!isFixed && first.step() && first.step() == second.step()) {
      const Linear distance = second.address->start - first.address->start;
      return distance.isConstant() ? atDistance(a, b, distance.constant)
                                   : addWindow(a, b, distance);
    }
    if (requireNoOverlap(loop_, plan_, first, second)) return;
    if (isFixed)
      return plan_.refuse("a store may alias a loop-invariant address",
                          (first.isInvariant() ? first : second).instruction);
    dependsOn_[a].push_back(b);
    dependsOn_[b].push_back(a);
    nodes_[a].mayRealign = nodes_[b].mayRealign = false;
  }

  // Adds the edges for a known dependence distance. A realigned load reads one strip early, so it
  // conflicts with stores at up to twice the distance.
  void atDistance(NodeId a, NodeId b, int64_t distance) {
    const int64_t lanes = plan_.lanes;
    for (int64_t later = 1 - 2 * lanes; later < 2 * lanes; ++later) {
      const int64_t offset = distance + later * *accessOf(a).step();
      if (offset <= -accessOf(b).size || offset >= accessOf(a).size) continue;
      const NodeId early = later >= 0 ? a : b;
      const NodeId late = later >= 0 ? b : a;
      nodes_[late].mayRealign = false;
      if (std::abs(later) < lanes) dependsOn_[late].push_back(early);
    }
  }

  // For an unknown distance, keep the source order, and check at run time that the distance allows
  // it.
  void addWindow(NodeId a, NodeId b, Linear distance) {
    dependsOn_[b].push_back(a);
    const int64_t lanes = plan_.lanes;
    const int64_t step = *accessOf(a).step();
    const int64_t nearest = (nodes_[b].mayRealign ? 1 - 2 * lanes : 1) * step;
    const int64_t farthest = ((nodes_[a].mayRealign ? 2 * lanes : lanes) - 1) * step;
    const int64_t offset = std::exchange(distance.constant, 0);
    const Window window{distance, std::min(nearest, farthest) - accessOf(b).size + 1 - offset,
                        std::max(nearest, farthest) + accessOf(a).size - 1 - offset};
    for (Window& known : windows_) {
      if (known.distance != distance || std::abs(known.least - window.least) > kNearby) continue;
      known.least = std::min(known.least, window.least);
      known.most = std::max(known.most, window.most);
      return;
    }
    windows_.push_back(window);
  }

  void checkWindows() {
    const unsigned bits = loop_.wordBits();
    for (const Window& window : windows_) {
      requireCheck(loop_, plan_,
                   {{window.distance + -window.least, {bits}},
                    Predicate::UGt,
                    {Linear::of(bits, window.most - window.least), {bits}}});
    }
    plan_.overlapChecks += windows_.size();
    if (plan_.overlapChecks > kMostOverlapChecks)
      plan_.refuse("too many of its pointers may overlap; 'restrict' would tell that they do not");
  }

  // The number of fields in each record, if the access can join an interleave group; else 0.
  int64_t interleaveFactor(NodeId id) const {
    const MemoryAccess& access = accessOf(id);
    const int64_t step = access.step().value_or(0);
    const bool fits = nodes_[id].isAccess() && !nodes_[id].mask && !nodes_[id].leader &&
                      step > access.size && step % access.size == 0 && access.size < 8 &&
                      access.type != kPtr && access.align >= static_cast<uint64_t>(access.size);
    return fits && step / access.size <= loop_.model.maxInterleaveFactor ? step / access.size : 0;
  }

  // The access of the same kind that lies `fields` further on.
  NodeId neighbourOf(NodeId id, int64_t fields, std::span<const NodeId> touching) const {
    const MemoryAccess& own = accessOf(id);
    for (const NodeId other : touching) {
      if (nodes_[other].kind == nodes_[id].kind &&
          interleaveFactor(other) == interleaveFactor(id) && accessOf(other).type == own.type &&
          accessOf(other).address->start == own.address->start + fields * own.size)
        return other;
    }
    return {};
  }

  void findGroups(std::span<const NodeId> touching) {
    for (const NodeId id : touching) {
      const int64_t count = interleaveFactor(id);
      int64_t first = 1 - count;
      while (count != 0 && first < 0 && !neighbourOf(id, first, touching)) ++first;
      InterleaveGroup group{.leader = id};
      for (int64_t i = 0; i < count; ++i)
        group.fields.push_back(first + i == 0 ? id : neighbourOf(id, first + i, touching));
      // A store group may have no gaps. A load group reads its gaps, so a gap at the end needs a
      // scalar epilogue.
      if (count == 0 || (writes(id) && group.fields.contains({}))) continue;
      plan_.needsScalarEpilogue |= !group.fields.back();
      for (const NodeId field : group.fields) {
        if (field) nodes_[field].leader = id;
      }
      plan_.groups.push_back(group);
    }
  }

  // Returns false if a group is caught in a cycle.
  bool sort() {
    const auto stepOf = [&](NodeId id) { return nodes_[id].leader ? nodes_[id].leader : id; };
    Edges edges(nodes_.size());
    for (const NodeId id : nodes_.ids()) {
      for (const NodeId other : dependsOn_[id]) edges[stepOf(id)].push_back(stepOf(other));
    }
    Components components(edges);
    for (const NodeId id : nodes_.ids()) {
      if (nodes_[id].isLive) components.add(stepOf(id));
    }
    const auto isCycle = [&](const SmallVector<NodeId>& step) {
      return step.size() > 1 || edges[step[0]].contains(step[0]);
    };
    const auto isGroup = [&](NodeId id) { return static_cast<bool>(nodes_[id].leader); };
    for (const auto& step : components.found) {
      if (isCycle(step) && std::ranges::any_of(step, isGroup)) return false;
    }
    plan_.steps = std::move(components.found);
    for (const auto& step : plan_.steps) {
      if (isCycle(step)) makeSerial(step);
    }
    return true;
  }

  void makeSerial(std::span<const NodeId> step) {
    Refusal why{"loop-carried dependence: each iteration needs a value from the one before",
                nodes_[step[0]].source};
    for (const NodeId id : step) {
      nodes_[id].isSerial = true;
      if (nodes_[id].kind != Kind::Store) continue;
      why = {accessOf(id).step()
                 ? "loop-carried dependence: a store changes what a later iteration uses"
                 : "possible loop-carried dependence: a store has no constant stride",
             accessOf(id).instruction};
    }
    if (plan_.obstacle.reason.empty()) plan_.obstacle = why;
    if (plan_.exitMask) plan_.refuse(why.reason, why.culprit);
  }

  static constexpr int64_t kNearby = 256;  // Windows this close are checked as one.

  const Candidate& loop_;
  Plan& plan_;
  IdVector<NodeId, Node>& nodes_;
  Edges dependsOn_;
  std::vector<Window> windows_;
};

}  // namespace

void schedule(const Candidate& loop, Plan& plan) { Scheduler(loop, plan).run(); }

}  // namespace dagcc::ir::vectorize
