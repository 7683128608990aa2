// The nodes for each IR instruction. Most have a DAG operation of the same meaning.
#include <algorithm>

#include "dag/build/builder.h"
#include "dag/legalize/legalize.h"
#include "ir/loop_model.h"
#include "support/fault.h"

namespace dagcc::dag {
namespace {

constexpr auto kCounterparts = [] {
  std::array<Op, ir::kOpCount> ops{};
  ops.fill(Op::Undef);
  for (const OpInfo& row : kOps) ops[static_cast<size_t>(row.irOp)] = row.op;
  return ops;
}();

// Integers that compare as the floats do, unless one is a NaN.
Value orderKey(Dag& dag, Value floats) {
  const VT type = dag.type(floats).asInteger();
  const Value sign = dag.binary(Op::AShr, dag.cast(Op::Bitcast, floats, type), type.laneBits() - 1);
  const Value magnitude = dag.cast(Op::Bitcast, dag.unary(Op::FAbs, floats), type);
  return dag.binary(Op::Sub, dag.binary(Op::Xor, magnitude, sign), sign);
}

// Makes exact a comparison that takes subnormals for zero. That changes nothing against a normal
// constant. Otherwise the flushed "or equal" holds wherever the exact relation does, and
// never for a NaN, so integers can decide the rest.
Value withoutFlushing(Dag& dag, Value compare) {
  constexpr std::tuple<Predicate, Predicate, Predicate> kOrders[] = {
      {Predicate::FOGt, Predicate::FOGe, Predicate::SGt},
      {Predicate::FOGe, Predicate::FOGe, Predicate::SGe},
      {Predicate::FOLt, Predicate::FOLe, Predicate::SLt},
      {Predicate::FOLe, Predicate::FOLe, Predicate::SLe}};
  constexpr uint64_t kExponent = 0x7f800000;
  const VT type = dag.type(compare);
  const Value left = dag.operand(compare, 0), right = dag.operand(compare, 1);
  if (type.laneBits() != 32 || !dag.target.isLegal(type)) return unroll(dag, compare)[0];
  const Value lane = dag.op(right) == Op::Splat ? dag.operand(right, 0) : right;
  if (dag.op(lane) == Op::Constant && (dag[lane].payload & kExponent) != 0) return compare;
  for (const auto& [exact, flushed, onKeys] : kOrders) {
    if (exact != dag[compare].predicate()) continue;
    const Value rough = dag.compare(type, flushed, left, right), key = orderKey(dag, left);
    const bool isZero = dag.constantValue(lane) == 0;
    const Value other = isZero ? dag.constant(type, 0) : orderKey(dag, right);
    return dag.binary(Op::And, rough, dag.compare(type, onKeys, key, other));
  }
  return unroll(dag, compare)[0];
}

}  // namespace

// Whether the target's vector unit would flush the instruction's subnormal operands to zero.
bool Builder::wouldFlush(ir::ValueId id) const {
  const ir::LoopModel* model = target_.info.loopModel;
  const ir::Type& type = source_.typeOf(source_.operand(id, 0));
  return model && model->flushesSubnormals && type.isVector() && type.count > 1 &&
         module_.types[type.element].isFloat();
}

Value Builder::compare(ir::ValueId id) {
  const VT type = typeOf(id);
  const Value left = operand(id, 0);
  const Value right = operand(id, 1);
  if (source_.typeOf(source_.operand(id, 0)).bits == 1 && type.isVector())
    refuse("a comparison of masks");
  const auto test = [&](Predicate predicate) {
    const Value mask = dag_.compare(type, predicate, left, right);
    return wouldFlush(id) && !source_[id].has(ir::kFastMath) ? withoutFlushing(dag_, mask) : mask;
  };
  const auto either = [&](Predicate a, Predicate b) {
    const Value first = test(a);
    return dag_.binary(Op::Or, first, test(b));
  };
  // No target has a single test for the last two.
  switch (const Predicate predicate = source_[id].predicate) {
    case Predicate::FFalse: return dag_.constant(type, 0);
    case Predicate::FTrue: return dag_.constant(type, ~uint64_t{0});
    case Predicate::FONe: return either(Predicate::FOLt, Predicate::FOGt);
    case Predicate::FUEq: return either(Predicate::FUno, Predicate::FOEq);
    default: return test(predicate);
  }
}

Value Builder::cast(ir::ValueId id) {
  const ir::Op op = source_[id].op;
  const VT to = typeOf(id);
  const Value value = operand(id, 0);
  typeOf(source_[source_.operand(id, 0)].type);  // Refuses a padded vector.
  const bool fromMask =
      source_.typeOf(source_.operand(id, 0)).bits == 1 && dag_.type(value).isVector();
  if (fromMask && op == ir::Op::SExt) return maskAs(value, to);
  if (fromMask && op == ir::Op::ZExt) return dag_.negate(maskAs(value, to));
  if (fromMask || (to.isVector() && source_.typeOf(id).bits == 1))
    refuse(fmt::format("'{}' on a vector of i1", info(op).name));
  if (op == ir::Op::PtrToInt || op == ir::Op::IntToPtr)
    return dag_.resize(value, to, Extension::Zero);
  return dag_.cast(kCounterparts[static_cast<size_t>(op)], value, to);
}

Value Builder::funnelShift(ir::ValueId id) {
  const bool isLeft = source_[id].op == ir::Op::FShl;
  const Value high = operand(id, 0);
  const Value low = operand(id, 1);
  const uint64_t mask = dag_.type(high).laneBits() - 1;
  const Value given = operand(id, 2);
  if (high == low)
    return dag_.binary(Op::RotR, high,
                       dag_.binary(Op::And, isLeft ? dag_.negate(given) : given, mask));
  // The bits that cross move in two steps, so that an amount of 0 works.
  const Value amount = dag_.binary(Op::And, given, mask);
  const Op along = isLeft ? Op::Shl : Op::LShr;
  const Op against = isLeft ? Op::LShr : Op::Shl;
  const Value kept = dag_.binary(along, isLeft ? high : low, amount);
  const Value nudged = dag_.binary(against, isLeft ? low : high, 1);
  return dag_.binary(Op::Or, kept,
                     dag_.binary(against, nudged, dag_.binary(Op::Xor, amount, mask)));
}

Values Builder::accessMember(ir::ValueId id) {
  const ir::Type& aggregate = source_.typeOf(source_.operand(id, 0));
  const uint64_t member = source_[id].payload;
  size_t first = 0;
  for (uint64_t i = 0; i < member; ++i) first += leavesOf(aggregate.member(i)).size();
  Values leaves = all(source_.operand(id, 0));
  if (source_[id].op == ir::Op::ExtractValue)
    return Values(std::span(leaves).subspan(first, leavesOf(aggregate.member(member)).size()));
  std::ranges::copy(all(source_.operand(id, 1)), leaves.begin() + first);
  return leaves;
}

Value Builder::translateScalar(ir::ValueId id) {
  const ir::Value& instruction = source_[id];
  switch (instruction.op) {
    case ir::Op::ICmp:
    case ir::Op::FCmp: return compare(id);
    case ir::Op::FShl:
    case ir::Op::FShr: return funnelShift(id);
    case ir::Op::Shuffle: return shuffle(id);
    case ir::Op::Slide: return slide(id);
    case ir::Op::ExtractElement:
    case ir::Op::InsertElement: return accessLane(id);
    case ir::Op::Alloca: return allocate(id);
    case ir::Op::StackSave: return readStack();
    default: break;
  }
  if (is(instruction.op, ir::kCast)) return cast(id);
  const Op op = instruction.op == ir::Op::PtrAdd
                    ? Op::Add
                    : kCounterparts[static_cast<size_t>(instruction.op)];
  if (op == Op::Undef) fault("'{}' reached the back end", info(instruction.op).name);
  const Value first = operand(id, 0);
  if (!is(instruction.op, ir::kBinary) && op != Op::Add) return dag_.unary(op, first);
  const VT type = dag_.type(first);
  const Value second = operand(id, 1);
  if (type.isFloat()) {
    const uint64_t fuses = instruction.has(ir::kContract) ? kMayFuse : 0;
    const uint64_t flushes = wouldFlush(id) && instruction.has(ir::kFastMath) ? kMayFlush : 0;
    return dag_.make(op, type, {first, second}, fuses | flushes);
  }
  return dag_.binary(op, first, maskAs(second, type));
}

Values Builder::translate(ir::ValueId id) {
  const ir::Value& instruction = source_[id];
  if (source_.typeOf(id).isVector()) typeOf(id);  // Refuses arithmetic on a padded vector.
  const auto byteCount = [&] { return dag_.resize(operand(id, 2), dag_.word, Extension::Zero); };
  switch (instruction.op) {
    case ir::Op::Load: return load(id);
    case ir::Op::Call: return ir::isAsmCall(source_, id) ? inlineAsm(id) : call(id);
    case ir::Op::ExtractValue:
    case ir::Op::InsertValue: return accessMember(id);
    case ir::Op::Freeze:
      return source_.typeOf(id).isVector() && source_.typeOf(id).bits == 1
                 ? Values{maskAs(operand(id, 0), typeOf(id))}
                 : all(source_.operand(id, 0));
    case ir::Op::Select: return select(id);
    case ir::Op::Store: store(id); break;
    case ir::Op::MemCopy:
    case ir::Op::MemMove: {
      const Pointer to = destinationOf(id);
      const Pointer from = pointerTo(source_.operand(id, 1), instruction.sourceAlign(),
                                     instruction.has(ir::kVolatile));
      copyBytes(to, from, byteCount(), instruction.op == ir::Op::MemMove);
      break;
    }
    case ir::Op::MemSet: {
      const Pointer to = destinationOf(id);
      const Value byte = operand(id, 1);
      setBytes(to, byte, byteCount());
      break;
    }
    case ir::Op::VaStart: startVarargs(id); break;
    case ir::Op::StackRestore:
      chain_ = dag_.make(Op::WriteStack, kChain, {chain_, operand(id, 0)});
      break;
    case ir::Op::Trap: chain_ = dag_.make(Op::Trap, kChain, {chain_}); break;
    default: return {translateScalar(id)};
  }
  return {};
}

Values Builder::select(ir::ValueId id) {
  Value condition = operand(id, 0);
  Values results = all(source_.operand(id, 1));
  Values others = all(source_.operand(id, 2));
  if (source_.typeOf(id).isVector()) {
    const VT type = typeOf(id);
    if (dag_.type(condition).isVector()) condition = maskAs(condition, maskFor(type));
    if (!type.isFloat()) {
      results[0] = maskAs(results[0], type);
      others[0] = maskAs(others[0], type);
    }
  }
  for (size_t i = 0; i < results.size(); ++i)
    results[i] = dag_.select(condition, results[i], others[i]);
  return results;
}

}  // namespace dagcc::dag
