// The plan for vectorizing one loop, like LLVM's VPlan. The IR is not changed until the plan is
// complete and has been costed.
//
// The loop's body is if-converted into a list of *nodes* without branches: a conditional block has
// a mask that says which lanes execute it. One iteration of the vector loop is a *strip*. Each step
// below adds to the plan. A step that finds the loop unsuitable records why, and the first such
// reason becomes the remark.
#pragma once

#include <string>
#include <vector>

#include "analysis/induction/trip_count.h"
#include "analysis/memory/aliasing.h"
#include "analysis/unit.h"
#include "analysis/values/range_transfer.h"
#include "ir/loop_model.h"

namespace dagcc::ir::vectorize {

using NodeId = Id<struct PlanNodeTag>;
using AccessId = Id<struct PlanAccessTag>;

struct Refusal {
  std::string reason;
  ValueId culprit;  // The instruction to point at, if there is one.
};

// A load or a store of the loop.
struct MemoryAccess {
  ValueId instruction;
  BlockId block;
  bool isStore = false;
  TypeId type;
  int64_t size = 0;
  uint64_t align = 1;
  AliasScopes scopes;             // Those that hold for every access to this address.
  std::optional<AddRec> address;  // None for a gather or a scatter.
  // The first of the accesses to the same address that can share one value in a register.
  AccessId variable;
  bool isAlwaysMade = false;  // Whether every iteration accesses this address.

  std::optional<int64_t> step() const {
    return address ? address->step.asConstant() : std::nullopt;
  }
  bool isInvariant() const { return step() == 0; }
  bool isContiguous() const { return step() == size || step() == -size; }
};

// `left / divisor PREDICATE right`, both as they are in the last iteration, must hold at run time.
struct RuntimeCheck {
  AddRec left;
  Predicate predicate;
  AddRec right;
  uint64_t divisor = 1;

  bool operator==(const RuntimeCheck&) const = default;
};

enum class Kind : uint8_t {
  Invariant,   // With an access, it is loaded before the loop.
  Induction,   // An induction variable.
  Reduction,   // A phi for which each lane can keep a partial result.
  Recurrence,  // Any other phi: a first-order recurrence, whose value is from the last iteration.
  Compute,
  Load,   // [address]
  Store,  // value, [address]
};

// How a unit-stride access is made on a target that needs alignment. See realignment.cpp.
enum class AccessMode : uint8_t { Misaligned, Aligned, Realigned };

struct Node {
  Kind kind = Kind::Compute;
  Value model;     // Its operation, type, flags and place.
  ValueId source;  // The value of the loop that it is, if it is one.
  SmallVector<NodeId, 3> operands;
  NodeId mask;  // Of a store that only some iterations make.
  // A phi with an access is a variable in memory, which stays in a register during the loop.
  AccessId access;
  NodeId next;  // Of a phi: its value for the next iteration.
  // Of a reduction: the operation that combines partial results. Select means a float minimum or
  // maximum, and Phi a part of a LastAssignment.
  Op reductionKind = Op::Undef;
  Predicate keepsIf = {};
  bool isLive = false;

  // Set by widths.cpp. The lanes may be narrower than the type, and are then sign- or
  // zero-extended.
  unsigned bits = 0;
  bool isSigned = false;
  Facts facts;

  // The rest depends on the number of lanes.
  NodeId leader;          // In an interleave group: its first node.
  bool isSerial = false;  // It is in a dependence cycle, so it is scalarized in lane order.
  bool asVector = false, asScalars = false;  // The forms in which it is computed.
  bool mayRealign = false;
  AccessMode mode = AccessMode::Misaligned;

  bool isPhi() const { return kind >= Kind::Induction && kind <= Kind::Recurrence; }
  bool isAccess() const { return kind == Kind::Load || kind == Kind::Store; }
};

// Interleaved accesses (Nuzman, Rosen and Zaks, 2006): strided accesses to adjacent fields, which
// become one wide access and shuffles. An unused field has no node.
struct InterleaveGroup {
  SmallVector<NodeId> fields;
  NodeId leader;
};

// Variables that are assigned together under one condition, such as a maximum and its index. Each
// lane keeps its own, with the iteration that assigned them. See last_assignments.cpp.
struct LastAssignment {
  NodeId condition;
  bool assignsIfTrue = true;
  SmallVector<NodeId> phis;
  // The one among them, if any, that the condition tests: `new replacesIf extreme`.
  NodeId extreme;
  Predicate replacesIf = {};
};

// What is known of the loop whatever the vectorization factor.
struct Candidate {
  Unit& unit;
  const Function& function;
  const Dominators& dominators;
  const BlockFrequency& frequencies;
  const SimpleLoop& loop;
  const LoopModel& model;
  AliasAnalysis& aliasing;
  ScalarEvolution& evolution;
  TripCount count;
  bool hasEarlyExit = false;
  IdVector<AccessId, MemoryAccess> accesses;
  std::unordered_map<ValueId, NodeId> nodeOf;
  SmallVector<NodeId> results;  // The live-out values that have no closed form.

  unsigned wordBits() const { return function.types()[kPtr].bits; }
  bool isFloat(const Node& node) const { return function.types()[node.model.type].isFloat(); }
  ValueId instructionOf(const Node& node) const {
    return node.access ? accesses[node.access].instruction : node.source;
  }
};

struct Plan {
  IdVector<NodeId, Node> nodes;  // In the order of one iteration.
  std::vector<RuntimeCheck> checks;
  std::vector<LastAssignment> lastAssignments;
  // The lanes that take an early exit. If there are any, the scalar loop redoes the strip, so
  // nothing may be stored before this is known.
  NodeId exitMask;
  unsigned lanes = 0;
  std::vector<InterleaveGroup> groups;
  // The schedule of a strip. A step with several nodes is a dependence cycle, which runs as scalar
  // code, one lane at a time.
  std::vector<SmallVector<NodeId>> steps;
  Refusal obstacle;                  // The cause of the first dependence cycle.
  bool needsScalarEpilogue = false;  // A strip reads past the data of its last iteration.
  NodeId alignedByPeeling;
  // All accesses go downwards, and the order of the lanes is of no account, so none is reversed.
  bool isInMemoryOrder = false;
  unsigned overlapChecks = 0;
  std::optional<Refusal> refusal;

  void refuse(std::string reason, ValueId culprit = {}) {
    if (!refusal) refusal = {std::move(reason), culprit};
  }
  const InterleaveGroup& groupOf(const Node& node) const {
    return *std::ranges::find(groups, node.leader, &InterleaveGroup::leader);
  }
};

// A mask is tested as one 64-bit integer, which takes a byte for each lane.
constexpr unsigned kMostMaskedLanes = 8;
unsigned registersFor(const Candidate& loop, const Plan& plan, const Node& node);

// accesses.cpp
void findAccesses(Candidate& loop);
// Whether every path from `from` to the latch passes through one of `blocks`.
bool alwaysReaches(const Candidate& loop, BlockId from, std::span<const BlockId> blocks);
bool canReach(const Candidate& loop, BlockId from, BlockId to);
bool mayShareObject(const Candidate& loop, const MemoryAccess& a, const MemoryAccess& b);
// Whether `load` is a load whose type keeps it from reading what `store` wrote.
bool cannotReadFrom(const Candidate& loop, const MemoryAccess& load, const MemoryAccess& store);

// runtime_checks.cpp. Each `require` returns false if the check is known to fail.
bool requireCheck(const Candidate& loop, Plan& plan, RuntimeCheck check);
bool requireNoOverlap(const Candidate& loop, Plan& plan, const MemoryAccess& a,
                      const MemoryAccess& b);
void requireReadable(const Candidate& loop, Plan& plan, const MemoryAccess& load);
void requireAssumptions(const Candidate& loop, Plan& plan, const Assumptions& assumptions);

// The steps, in order, each in a file of its own.
void buildNodes(Candidate& loop, Plan& plan);
void classifyPhis(const Candidate& loop, Plan& plan);
void findLastAssignments(const Candidate& loop, Plan& plan);
void chooseWidths(const Candidate& loop, Plan& plan);
void schedule(const Candidate& loop, Plan& plan);
void chooseForms(const Candidate& loop, Plan& plan);
void alignStreams(const Candidate& loop, Plan& plan);
// The expected cost of the vectorized loop, divided by that of the scalar loop.
double relativeCost(const Candidate& loop, Plan& plan);
void emit(const Candidate& loop, const Plan& plan);

}  // namespace dagcc::ir::vectorize
