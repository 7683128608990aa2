// Code generation for loop-carried values: induction variables, reductions and first-order
// recurrences.
#include "opt/vectorize/emitter.h"

namespace dagcc::ir::vectorize {

ValueId Emitter::startOf(const Node& phi) {
  if (!phi.access) return strips_.startOf(phi.source);
  return setUp_.load(phi.model.type, fixedAddress(setUp_, phi), scalarAccessOf(phi));
}

// A phi that holds the value for the first iteration of each strip.
ValueId Emitter::stepping(TypeId type, const AddRec& value) {
  const ValueId phi =
      strips_.carry(loop_.evolution.buildAt(setUp_, type, value, strips_.firstIteration));
  advances_.emplace_back(phi, loop_.evolution.buildInteger(setUp_, value.step * lanes_));
  return phi;
}

// start + step * <0, 1, 2, ...>
ValueId Emitter::inductionVector(NodeId id) {
  const Node& node = nodes_[id];
  const TypeId type = vectorType(node, node.bits);
  const TypeId lane = types_[type].element;
  const bool isFloat = loop_.isFloat(node);
  const auto number = [&](TypeId of, unsigned value) {
    return isFloat ? function_.floatConstant(of, value) : function_.constant(of, value);
  };
  const ValueId step =
      isFloat ? scalarOf(nodes_[node.next].operands[1], 0)
              : loop_.evolution.buildInteger(setUp_, loop_.evolution.of(node.source)->step);
  const ValueId steps = setUp_.splat(type, setUp_.resize(step, lane, false));
  SmallVector<ValueId, 16> numbers;
  for (unsigned i = 0; i < lanes_; ++i) numbers.push_back(number(lane, i));
  const Op times = isFloat ? Op::FMul : Op::Mul;
  const Flags flags = isFloat ? kFastMath : 0;  // Only then is a float an induction variable.
  const ValueId offsets =
      setUp_.binary(times, steps, function_.constantVector(type, numbers), flags);
  const ValueId starts = setUp_.splat(type, setUp_.resize(startOf(node), lane, false));
  const ValueId phi =
      strips_.carry(setUp_.binary(isFloat ? Op::FAdd : Op::Add, starts, offsets, flags));
  advances_.emplace_back(
      phi, setUp_.binary(times, steps, setUp_.splat(type, number(lane, lanes_)), flags));
  return phi;
}

ValueId Emitter::inductionScalar(NodeId id, unsigned lane) {
  const TypeId type = nodes_[id].model.type;
  const AddRec value = *loop_.evolution.of(nodes_[id].source);
  if (lane == 0) return stepping(type, value);
  return build_.binary(type == kPtr ? Op::PtrAdd : Op::Add, forms_[id].scalars[0],
                       loop_.evolution.buildInteger(setUp_, value.step * lane));
}

// The initial value goes into one lane, with the identity in the others. For an idempotent
// operation it goes into all.
ValueId Emitter::reductionVector(NodeId id) {
  const Node& node = nodes_[id];
  const TypeId type = vectorType(node, node.bits);
  const ValueId start = startOf(node);
  const Op op = node.reductionKind;
  ValueId identity;
  if (op == Op::Add || op == Op::Xor || op == Op::FAdd) identity = function_.constant(type, 0);
  if (op == Op::Mul) identity = function_.constant(type, 1);
  if (op == Op::FMul) identity = setUp_.splat(type, function_.floatConstant(node.model.type, 1));
  const bool isIdentity =
      identity && function_.constantBits(start) == function_.constantBits(identity);
  return forms_[id].phi = strips_.carry(
             isIdentity ? identity
             : identity ? setUp_.insertElement(identity, start, function_.constant(kI32, 0))
                        : setUp_.splat(type, start));
}

// The last lane of the strip before, then all but the last of this one.
ValueId Emitter::recurrenceVector(NodeId id) {
  const Node& node = nodes_[id];
  forms_[id].phi = strips_.carry(setUp_.splat(vectorType(node, node.bits), startOf(node)));
  return shuffle(forms_[id].phi, vectorOf(node.next), lanes_, lanes_ - 1);
}

ValueId Emitter::recurrenceScalar(NodeId id, unsigned lane) {
  if (lane != 0) return scalarOf(nodes_[id].next, lane - 1);
  return forms_[id].phi = strips_.carry(startOf(nodes_[id]));
}

void Emitter::closePhi(NodeId id) {
  const Node& node = nodes_[id];
  if (!forms_[id].phi) return;
  strips_.setNext(forms_[id].phi,
                  node.asVector ? vectorOf(node.next) : scalarOf(node.next, lanes_ - 1));
}

// Horizontal reduction: combines halves down to one register, then combines that with rotations of
// itself.
ValueId Emitter::reduceLanes(const Node& phi, ValueId partials) {
  const unsigned inRegister = lanes_ / registersFor(loop_, plan_, phi);
  for (unsigned half = lanes_ / 2; half > 0; half /= 2) {
    const bool isSplit = half >= inRegister;
    const ValueId low = isSplit ? shuffle(partials, {}, half, 0) : partials;
    const ValueId high = shuffle(partials, partials, isSplit ? half : inRegister, half);
    const bool chooses = phi.reductionKind == Op::Select;
    const ValueId joined = chooses ? build_.compare(phi.keepsIf, low, high)
                                   : build_.binary(phi.reductionKind, low, high);
    if (loop_.isFloat(phi)) function_[joined].flags |= kFastMath;
    partials = chooses ? build_.select(joined, low, high) : joined;
  }
  return build_.extractElement(partials, function_.constant(kI32, 0));
}

// For each lane, the latest iteration that made the assignment. They count from 1.
ValueId Emitter::noteIterations(const LastAssignment& assignment) {
  const TypeId type = types_.vector(kI32, lanes_);
  SmallVector<ValueId, 16> numbers;
  for (unsigned i = 1; i <= lanes_; ++i) numbers.push_back(function_.constant(kI32, i));
  const ValueId now = strips_.carry(function_.constantVector(type, numbers));
  advances_.emplace_back(now, function_.constant(type, lanes_));
  const ValueId before = strips_.carry(function_.constant(type, 0));
  const ValueId mask = vectorOf(assignment.condition);
  const ValueId latest = assignment.assignsIfTrue ? build_.select(mask, now, before)
                                                  : build_.select(mask, before, now);
  strips_.setNext(before, latest);
  return latest;
}

void Emitter::chooseLane(const LastAssignment& assignment, ValueId assignedAt) {
  const auto laneOf = [&](ValueId vector, unsigned lane) {
    return build_.extractElement(vector, function_.constant(kI32, lane));
  };
  const auto best = [&](NodeId phi) -> ValueId& { return forms_[nodes_[phi].next].joined; };
  const auto partial = [&](NodeId phi, unsigned lane) {
    return laneOf(vectorOf(nodes_[phi].next), lane);
  };
  // A strict test keeps the first of equal extremes.
  const bool keepsFirst = assignment.extreme && !has(assignment.replacesIf, kIfEqual);
  const Predicate isBetter =
      keepsFirst ? assignment.replacesIf : toggled(assignment.replacesIf, kIfEqual);
  ValueId bestAt = laneOf(assignedAt, 0);
  for (const NodeId phi : assignment.phis) best(phi) = partial(phi, 0);
  for (unsigned lane = 1; lane < lanes_; ++lane) {
    const ValueId at = laneOf(assignedAt, lane);
    ValueId wins = build_.compare(keepsFirst ? Predicate::ULt : Predicate::UGt, at, bestAt);
    if (const NodeId extreme = assignment.extreme) {
      const ValueId own = partial(extreme, lane);
      const ValueId isNoWorse = build_.compare(negated(isBetter), best(extreme), own);
      wins = build_.binary(Op::Or, build_.compare(isBetter, own, best(extreme)),
                           build_.binary(Op::And, isNoWorse, wins));
    }
    bestAt = build_.select(wins, at, bestAt);
    for (const NodeId phi : assignment.phis)
      best(phi) = build_.select(wins, partial(phi, lane), best(phi));
  }
}

}  // namespace dagcc::ir::vectorize
