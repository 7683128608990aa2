// Code generation for the vector loop: its overall structure, conversions between vector and scalar
// forms, and arithmetic.
#include "opt/vectorize/emitter.h"

namespace dagcc::ir::vectorize {
namespace {

// The equivalent operation on lanes that are narrower than the type, given how they are extended.
Op narrowed(Op op, bool isSigned) {
  if (op == Op::LShr || op == Op::AShr) return isSigned ? Op::AShr : Op::LShr;
  constexpr std::pair<Op, Op> kUnsigned[] = {
      {Op::SMin, Op::UMin}, {Op::SMax, Op::UMax}, {Op::SDiv, Op::UDiv}, {Op::SRem, Op::URem}};
  for (const auto& [withSign, without] : kUnsigned) {
    if (op == withSign && !isSigned) return without;
  }
  return op;
}

}  // namespace

Emitter::Emitter(const Candidate& loop, const Plan& plan)
    : loop_(loop),
      plan_(plan),
      nodes_(plan.nodes),
      function_(loop.unit.function),
      types_(function_.types()),
      lanes_(plan.lanes),
      strips_(function_, loop.loop, loop.evolution, loop.count),
      build_(strips_.build),
      setUp_(strips_.setUp),
      forms_(nodes_.size()) {}

void Emitter::run() {
  emitChecks();
  strips_.beginStrip();
  for (const auto& step : plan_.steps) {
    if (nodes_[step[0]].asVector) emitVector(step[0]);
    for (unsigned lane = 0; nodes_[step[0]].asScalars && lane < lanes_; ++lane) {
      for (const NodeId id : step) emitScalar(id, lane);
    }
    if (step.contains(plan_.exitMask))
      strips_.leaveIf(
          build_.compare(Predicate::Ne, packMask(plan_.exitMask), build_.constant(kI64, 0)));
  }
  SmallVector<ValueId> assignedAt;
  for (const LastAssignment& each : plan_.lastAssignments)
    assignedAt.push_back(noteIterations(each));
  for (const NodeId id : nodes_.ids()) closePhi(id);
  for (const auto& [phi, step] : advances_) {
    const Op add = function_.typeOf(phi).isPointer()                      ? Op::PtrAdd
                   : types_[types_.scalar(function_[phi].type)].isFloat() ? Op::FAdd
                                                                          : Op::Add;
    strips_.setNext(phi, build_.binary(add, phi, step, add == Op::FAdd ? kFastMath : 0));
  }
  strips_.endStrip();

  for (const Node& node : nodes_) {
    if (node.kind == Kind::Reduction && node.reductionKind != Op::Phi)
      forms_[node.next].joined = reduceLanes(node, vectorOf(node.next));
  }
  for (size_t i = 0; i < assignedAt.size(); ++i)
    chooseLane(plan_.lastAssignments[i], assignedAt[i]);
  for (const Node& node : nodes_) {
    if (node.isPhi() && node.access)
      build_.store(inLastIteration(node.next), fixedAddress(build_, node), scalarAccessOf(node));
  }
  const ValueId lastIteration = strips_.buildLastIteration();
  strips_.finish([&](ValueId id) {
    const auto closedForm = loop_.evolution.of(id);
    return closedForm
               ? loop_.evolution.buildAt(build_, function_[id].type, *closedForm, lastIteration)
               : inLastIteration(loop_.nodeOf.at(id));
  });
}

void Emitter::emitChecks() {
  strips_.requireStrip(lanes_, plan_.needsScalarEpilogue || plan_.exitMask, peeledIterations());
  const ValueId lastIteration = build_.binary(Op::Add, strips_.tripCount, word(-1));
  for (const RuntimeCheck& check : plan_.checks) strips_.require(buildCheck(check, lastIteration));
}

ValueId Emitter::buildCheck(const RuntimeCheck& check, ValueId lastIteration) {
  const auto side = [&](const AddRec& value) {
    return loop_.evolution.buildAt(build_, types_.integer(value.start.bits), value,
                                   value.step.isZero() ? ValueId() : lastIteration);
  };
  ValueId left = side(check.left);
  left = build_.binary(Op::UDiv, left, build_.constant(function_[left].type, check.divisor));
  left = build_.resize(left, types_.intPtr(), false);
  return build_.compare(check.predicate, left, side(check.right));
}

TypeId Emitter::vectorType(const Node& node, unsigned bits) const {
  const bool isResizable = types_[node.model.type].isInteger() && node.model.type != kI1;
  return types_.vector(isResizable ? types_.integer(bits) : node.model.type, lanes_);
}

ValueId Emitter::shuffle(ValueId a, ValueId b, unsigned count, unsigned first, unsigned step) {
  SmallVector<unsigned, 16> lanes;
  for (unsigned i = 0; i < count; ++i) lanes.push_back(first + i * step);
  return build_.shuffle(a, b ? b : function_.undef(function_[a].type), lanes);
}

ValueId Emitter::broadcast(Builder& build, NodeId id, unsigned bits) {
  const TypeId type = vectorType(nodes_[id], bits);
  const ValueId scalar = scalarOf(id, 0);
  if (const auto constant = function_.constantBits(scalar)) return build.constant(type, *constant);
  if (nodes_[id].model.type != kI1)
    return build.splat(type, build.resize(scalar, types_[type].element, false));
  const TypeId lane = types_.integer(nodes_[id].bits);
  const ValueId lanes = build.splat(types_.vector(lane, lanes_), build.resize(scalar, lane, true));
  return build.compare(Predicate::Ne, lanes, build.constant(function_[lanes].type, 0));
}

ValueId Emitter::vectorOf(NodeId id, unsigned bits) {
  const Node& node = nodes_[id];
  const TypeId type = vectorType(node, bits);
  ValueId& resized = forms_[id].resized[types_[type].bits];
  if (resized) return resized;
  if (node.kind == Kind::Invariant) return resized = broadcast(setUp_, id, bits);
  ValueId& vector = forms_[id].vector;
  if (!vector) {
    const TypeId own = vectorType(node, node.bits);
    vector = function_.undef(own);
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      const ValueId scalar = build_.resize(scalarOf(id, lane), types_[own].element, false);
      vector = build_.insertElement(vector, scalar, build_.constant(kI32, lane));
    }
  }
  return resized = build_.resize(vector, type, node.isSigned);
}

ValueId Emitter::extractLane(NodeId id, unsigned lane) {
  const Node& node = nodes_[id];
  if (node.kind == Kind::Invariant || node.asScalars) return scalarOf(id, lane);
  const ValueId scalar = build_.extractElement(forms_[id].vector, build_.constant(kI32, lane));
  return build_.resize(scalar, node.model.type, node.isSigned);
}

ValueId Emitter::scalarOf(NodeId id, unsigned lane) {
  const Node& node = nodes_[id];
  if (node.kind == Kind::Invariant && !node.access) return node.source;
  if (node.kind == Kind::Invariant) lane = 0;
  forms_[id].scalars.resize(lanes_);
  if (!forms_[id].scalars[lane])
    forms_[id].scalars[lane] = node.kind == Kind::Invariant ? startOf(node) : extractLane(id, lane);
  return forms_[id].scalars[lane];
}

void Emitter::emitVector(NodeId id) {
  const Node& node = nodes_[id];
  if (node.model.loc) build_.loc = node.model.loc;
  if (node.leader)
    return node.kind == Kind::Load ? loadInterleaved(plan_.groupOf(node))
                                   : storeInterleaved(plan_.groupOf(node));
  ValueId& vector = forms_[id].vector;
  switch (node.kind) {
    case Kind::Invariant: break;
    case Kind::Induction: vector = inductionVector(id); break;
    case Kind::Reduction: vector = reductionVector(id); break;
    case Kind::Recurrence: vector = recurrenceVector(id); break;
    case Kind::Compute: vector = computeVector(node); break;
    case Kind::Load: vector = loadVector(id); break;
    case Kind::Store: node.mask ? storeMasked(id) : storeVector(id); break;
  }
}

void Emitter::emitScalar(NodeId id, unsigned lane) {
  const Node& node = nodes_[id];
  if (node.kind == Kind::Invariant) return;
  if (node.model.loc) build_.loc = node.model.loc;
  if (node.kind == Kind::Store) {
    if (node.isSerial || !node.mask)
      return storeLane(id, lane, node.mask ? scalarOf(node.mask, lane) : ValueId());
    if (lane == 0) storeMasked(id);
    return;
  }
  ValueId scalar;
  if (node.kind == Kind::Load) {
    scalar = build_.load(node.model.type, addressOf(id, lane), scalarAccessOf(node));
  } else if (node.isPhi()) {
    scalar = node.kind == Kind::Induction ? inductionScalar(id, lane) : recurrenceScalar(id, lane);
  } else {
    SmallVector<ValueId> operands;
    for (const NodeId operand : node.operands) operands.push_back(scalarOf(operand, lane));
    scalar = build_.add(node.model, operands);
  }
  forms_[id].scalars.resize(lanes_);
  forms_[id].scalars[lane] = scalar;
}

// Instruction selection sees one basic block at a time. So a uniform shift amount, or the extension
// of a half-width factor, is built inside the loop, where it can fold. Machine LICM hoists what
// does not.
ValueId Emitter::operandFor(const Node& user, unsigned position) {
  const NodeId id = user.operands[position];
  const Node& node = nodes_[id];
  const Op op = user.model.op;
  if (is(op, kCast) && op > Op::SExt) return vectorOf(id);
  if (node.kind != Kind::Invariant || node.facts.isConstant()) return vectorOf(id, user.bits);
  if (isShift(op) && position == 1) return broadcast(build_, id, user.bits);
  if (op == Op::Mul) {
    const Node& other = nodes_[user.operands[1 - position]];
    const bool fits = other.isSigned ? node.facts.fitsSigned(other.bits)
                                     : fitsUnsigned(node.facts.umax, other.bits);
    if (fits && other.bits * 2 == user.bits)
      return build_.resize(vectorOf(id, other.bits), vectorType(user, user.bits), other.isSigned);
  }
  return vectorOf(id, user.bits);
}

ValueId Emitter::computeVector(const Node& node) {
  SmallVector<ValueId> operands;
  for (unsigned i = 0; i < node.operands.size(); ++i) operands.push_back(operandFor(node, i));
  Value model = node.model;
  model.type = vectorType(node, node.bits);
  const bool isResize = is(model.op, kCast) && model.op <= Op::SExt;
  if (isResize && function_[operands[0]].type == model.type) return operands[0];
  if (function_.typeOf(operands.back()).bits <
      types_[nodes_[node.operands.back()].model.type].bits) {
    model.op = narrowed(model.op, node.isSigned);
    if (!node.isSigned) model.predicate = asUnsigned(model.predicate);
  }
  return build_.add(model, operands);
}

ValueId Emitter::inLastIteration(NodeId id) {
  return forms_[id].joined ? forms_[id].joined : extractLane(id, lanes_ - 1);
}

void emit(const Candidate& loop, const Plan& plan) { Emitter(loop, plan).run(); }

}  // namespace dagcc::ir::vectorize
