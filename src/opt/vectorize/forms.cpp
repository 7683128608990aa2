// Decides which nodes are widened to a vector, and which are scalarized, with one scalar for each
// lane.
//
// Stores and reductions need vectors; addresses and serial steps need scalars. Each need propagates
// to the operands. A node that is needed in both forms is a vector whose lanes are extracted,
// unless computing it twice is as cheap.
#include <algorithm>

#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

bool canStayInMemoryOrder(const Candidate& loop, const Plan& plan) {
  const auto isOrderless = [&](const Node& node) {
    if (!node.isLive || node.kind == Kind::Invariant) return true;
    if (node.asScalars || node.mask || node.leader) return false;
    if (node.isAccess()) return loop.accesses[node.access].step() < 0;
    return node.kind == Kind::Compute || node.kind == Kind::Reduction;
  };
  const auto isReduced = [&](NodeId result) {
    return std::ranges::any_of(plan.nodes, [&](const Node& node) {
      return node.kind == Kind::Reduction && node.next == result;
    });
  };
  return plan.lastAssignments.empty() && std::ranges::all_of(plan.nodes, isOrderless) &&
         std::ranges::all_of(loop.results, isReduced);
}

}  // namespace

void chooseForms(const Candidate& loop, Plan& plan) {
  IdVector<NodeId, bool> wantsVector(plan.nodes.size());
  IdVector<NodeId, bool> wantsScalars(plan.nodes.size());
  const auto want = [&](NodeId id, bool asVector) {
    const bool isPointer = plan.nodes[id].model.type == kPtr;
    (asVector && !isPointer ? wantsVector : wantsScalars)[id] = true;
  };
  for (const NodeId id : loop.results) want(id, true);
  if (plan.exitMask) want(plan.exitMask, true);

  const auto decide = [&](NodeId id) {
    Node& node = plan.nodes[id];
    const bool isWhole =
        !node.isAccess() || node.leader || loop.accesses[node.access].isContiguous();
    const bool canBeVector = isWhole && !node.isSerial && node.model.type != kPtr;
    const bool isEasy = node.kind == Kind::Invariant || node.kind == Kind::Load ||
                        (node.kind == Kind::Induction && !loop.isFloat(node));
    const bool mustBeVector = node.kind == Kind::Store || node.leader ||
                              (node.kind == Kind::Induction && loop.isFloat(node));
    node.asVector = canBeVector && (wantsVector[id] || mustBeVector);
    node.asScalars = !node.asVector || (wantsScalars[id] && isEasy && !node.leader);
    // The lanes of a scatter are best computed together.
    const bool feedsVector = node.asVector || (node.kind == Kind::Store && !node.isSerial);
    for (const NodeId operand : node.operands) want(operand, feedsVector);
    if (node.mask) want(node.mask, feedsVector);
    if (node.kind == Kind::Recurrence) want(node.next, feedsVector);
  };
  for (size_t i = plan.steps.size(); i-- > 0;) {
    for (const NodeId id : plan.steps[i]) {
      if (!plan.nodes[id].leader) {
        decide(id);
        continue;
      }
      for (const NodeId field : plan.groupOf(plan.nodes[id]).fields) {
        if (field) decide(field);
      }
    }
  }
  plan.isInMemoryOrder = canStayInMemoryOrder(loop, plan);
}

}  // namespace dagcc::ir::vectorize
