// Recognizes the variables that keep the value of their last conditional assignment, like LLVM's
// FindLast and min/max-with-index recurrences.
//
//     if (a[i] < 0) last = i;                if (a[i] > max) max = a[i], where = i;
//
// Each lane runs the assignments for its own iterations, and notes the latest that made one. After
// the loop the lane with the latest wins. If the condition tests an extreme, the lane with the best
// extreme wins, and the iteration only settles a tie.
#include <algorithm>

#include "opt/utils/min_max.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

class AssignmentFinder {
 public:
  AssignmentFinder(const Candidate& loop, Plan& plan)
      : loop_(loop), plan_(plan), nodes_(plan.nodes), users_(nodes_.size()) {
    for (const NodeId id : nodes_.ids()) {
      const Node& node = nodes_[id];
      if (!node.isLive) continue;
      for (const NodeId operand : node.operands) users_[operand].push_back(id);
      if (node.mask) users_[node.mask].push_back(id);
      if (node.next) users_[node.next].push_back(id);
    }
  }

  void run() {
    for (const NodeId id : nodes_.ids()) {
      if (!isCandidate(id) || users_[id].size() != 1 || !isSelected(id)) continue;
      const Node& select = nodes_[nodes_[id].next];
      LastAssignment found{select.operands[0], select.operands[2] == id};
      for (const NodeId phi : nodes_.ids()) {
        if (isCandidate(phi) && users_[phi].size() == 1 && newValueOf(phi, found))
          found.phis.push_back(phi);
      }
      findExtreme(found);
      for (const NodeId phi : found.phis) {
        nodes_[phi].kind = Kind::Reduction;
        nodes_[phi].reductionKind = Op::Phi;
      }
      plan_.lastAssignments.push_back(found);
    }
  }

 private:
  // A phi whose values in the course of the loop serve only to compute its last one.
  bool isCandidate(NodeId id) const {
    const Node& phi = nodes_[id];
    return phi.kind == Kind::Recurrence && phi.isLive && phi.model.type != kPtr &&
           !loop_.results.contains(id) && users_[phi.next].size() == 1;
  }

  bool isSelected(NodeId phi) const {
    const Node& next = nodes_[nodes_[phi].next];
    return next.kind == Kind::Compute && next.model.op == Op::Select &&
           (next.operands[1] == phi || next.operands[2] == phi);
  }

  // What the assignment gives the phi; none if it is assigned otherwise.
  NodeId newValueOf(NodeId phi, const LastAssignment& assignment) const {
    const auto& operands = nodes_[nodes_[phi].next].operands;
    const bool matches = isSelected(phi) && operands[0] == assignment.condition &&
                         operands[assignment.assignsIfTrue ? 2 : 1] == phi;
    return matches ? operands[assignment.assignsIfTrue ? 1 : 2] : NodeId();
  }

  bool becomes(NodeId phi, NodeId value, Predicate replacesIf,
               const LastAssignment& assignment) const {
    const Node& next = nodes_[nodes_[phi].next];
    const Op extreme = minOrMaxFor(replacesIf);
    return newValueOf(phi, assignment) == value ||
           (next.kind == Kind::Compute && next.model.op == extreme && next.operands.contains(phi) &&
            next.operands.contains(value));
  }

  // Without this a tested phi stays a recurrence, which is right too, but is scalar code.
  void findExtreme(LastAssignment& assignment) const {
    const Node& test = nodes_[assignment.condition];
    if (test.kind != Kind::Compute || (test.model.op != Op::ICmp && test.model.op != Op::FCmp) ||
        loop_.results.contains(assignment.condition))
      return;
    for (const unsigned side : {0, 1}) {
      const NodeId phi = test.operands[side];
      Predicate replacesIf = side == 1 ? test.model.predicate : swapped(test.model.predicate);
      if (!assignment.assignsIfTrue) replacesIf = negated(replacesIf);
      // A NaN that became the extreme would start the search afresh.
      const bool takesNaN =
          test.model.op == Op::FCmp && has(replacesIf, kIfUnordered) && !test.model.has(kFastMath);
      if (!isCandidate(phi) || users_[phi].size() != 2 || takesNaN ||
          has(replacesIf, kIfLess) == has(replacesIf, kIfGreater) ||
          !becomes(phi, test.operands[1 - side], replacesIf, assignment) ||
          users_[assignment.condition].size() != assignment.phis.size() + (isSelected(phi) ? 1 : 0))
        continue;
      assignment.phis.push_back(assignment.extreme = phi);
      assignment.replacesIf = replacesIf;
      return;
    }
  }

  const Candidate& loop_;
  Plan& plan_;
  IdVector<NodeId, Node>& nodes_;
  IdVector<NodeId, SmallVector<NodeId>> users_;  // Once for each use.
};

}  // namespace

void findLastAssignments(const Candidate& loop, Plan& plan) {
  AssignmentFinder(loop, plan).run();
  // The iterations are numbered in lanes of 32 bits.
  const unsigned bits = loop.wordBits();
  const RuntimeCheck fits{
      {{bits}, {bits, 1}}, Predicate::ULt, {Linear::of(bits, INT32_MAX), {bits}}};
  if (!plan.lastAssignments.empty() && bits > 32 && !requireCheck(loop, plan, fits))
    plan.refuse("it has too many iterations to number");
}

}  // namespace dagcc::ir::vectorize
