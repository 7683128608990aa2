// Vector permutations: inserting and extracting lanes, shuffles, and interleaved memory access.
//
// Any shuffle can be built lane by lane. The shapes that one instruction can do are picked out
// first, for each register's worth of the result.
#include <algorithm>

#include "dag/build/builder.h"
#include "dag/parts.h"
#include "ir/loop_model.h"

namespace dagcc::dag {
namespace {

using LaneNumbers = SmallVector<unsigned, 16>;

LaneNumbers lanesOf(const ir::Function& function, ir::ValueId shuffle) {
  const ir::ValueId order = function.operand(shuffle, 2);
  LaneNumbers lanes(function.typeOf(order).count, function.constantBits(order).value_or(0));
  for (unsigned i = 0; i < function[order].operandCount; ++i)
    lanes[i] = function.constantBits(function.operand(order, i)).value_or(0);
  return lanes;
}

bool stepsBy(std::span<const unsigned> lanes, unsigned step) {
  const auto isOff = [&](unsigned a, unsigned b) { return b != a + step; };
  return std::ranges::adjacent_find(lanes, isOff) == lanes.end();
}

// If the shuffle interleaves equal parts of its input, the number of parts: the interleave factor.
unsigned runsInterleaved(const LaneNumbers& lanes) {
  const unsigned length = lanes.size() > 2 ? lanes[1] : 0;
  if (length < 2 || !isPowerOfTwo(length) || lanes.size() % length != 0) return 0;
  const unsigned runs = lanes.size() / length;
  for (unsigned i = 0; i < lanes.size(); ++i) {
    if (lanes[i] != i % runs * length + i / runs) return 0;
  }
  return runs;
}

}  // namespace

// A vector that is filled in order with the lanes of one or two others. That is what is left of
// `__builtin_shuffle` if its mask turns out to be a constant.
Value Builder::shuffleOfInsertions(ir::ValueId last) {
  const unsigned count = source_.typeOf(last).count;
  if (!target_.lowerShuffle || count < 4 || !target_.isLegal(typeOf(last)) ||
      source_.typeOf(last).bits == 1)
    return {};
  SmallVector<ir::ValueId, 2> inputs;
  LaneNumbers lanes(count, 0);
  ir::ValueId id = last;
  for (unsigned i = count; i-- > 0; id = source_.operand(id, 0)) {
    if (source_[id].op != ir::Op::InsertElement ||
        source_.constantBits(source_.operand(id, 2)) != i)
      return {};
    const ir::ValueId element = source_.operand(id, 1);
    if (source_[element].op != ir::Op::ExtractElement || source_[element].block != block_)
      return {};
    const ir::ValueId input = source_.operand(element, 0);
    const uint64_t lane = source_.constantBits(source_.operand(element, 1)).value_or(count);
    if (!inputs.contains(input)) inputs.push_back(input);
    if (inputs.size() > 2 || lane >= count || source_[input].type != source_[last].type) return {};
    lanes[i] = lane + (input == inputs[0] ? 0 : count);
  }
  const Value parts[] = {get(inputs[0]), get(inputs.back())};
  return shufflePart(parts, lanes);
}

// A lane that is chosen at run time is reached in memory.
Value Builder::accessLane(ir::ValueId id) {
  const bool inserts = source_[id].op == ir::Op::InsertElement;
  if (const Value shuffled = inserts ? shuffleOfInsertions(id) : Value()) return shuffled;
  const Value vector =
      inserts && source_.typeOf(id).bits == 1 ? maskAs(operand(id, 0), typeOf(id)) : operand(id, 0);
  const VT type = dag_.type(vector);
  const auto asType = [&](Value lane, VT to) {
    return to.isFloat() ? lane : dag_.resize(lane, to, Extension::Sign);
  };
  const Value element = inserts ? asType(operand(id, 1), type.lane()) : Value();
  const Value given = dag_.resize(operand(id, inserts ? 2 : 1), dag_.word, Extension::Zero);
  const Value index = dag_.binary(Op::And, given, type.lanes() - 1);
  if (const auto lane = dag_.constantValue(index)) {
    return inserts ? dag_.make(Op::InsertLane, type, {vector, element}, *lane)
                   : asType(dag_.lane(vector, *lane), typeOf(id));
  }
  auto [chain, address, whole] = dag_.temporary(type);
  const Value at = dag_.binary(Op::Add, address, dag_.binary(Op::Mul, index, type.lane().bytes()));
  const Memory one = Memory::aligned(type.lane(), type.lane().bytes());
  dag_.store(chain, vector, address, whole);
  if (!inserts) return asType(dag_.load(chain, type.lane(), at, one), typeOf(id));
  dag_.store(chain, element, at, one);
  return dag_.load(chain, type, address, whole);
}

Value Builder::shufflePart(std::span<const Value> parts, std::span<const unsigned> lanes) {
  const VT type = dag_.type(parts[0]).times(lanes.size());
  const unsigned width = dag_.type(parts[0]).lanes();
  const Value first = parts[lanes[0] / width];
  const unsigned start = lanes[0] % width;
  if (lanes.size() == width && stepsBy(lanes, 1)) {
    if (start == 0) return first;
    if (target_.isLegal(Op::Slide, type))
      return dag_.make(Op::Slide, type, {first, parts[lanes[0] / width + 1]}, start);
  }
  if (lanes.size() == width && start == width - 1 && stepsBy(lanes, -1U) &&
      target_.isLegal(Op::Reverse, type))
    return dag_.unary(Op::Reverse, first);
  if (lanes.size() * 2 == width && start % lanes.size() == 0 && stepsBy(lanes, 1) &&
      type.isVector() && target_.isLegal(Op::Half, type))
    return dag_.half(first, start / lanes.size());
  if (lanes.size() == width && parts.size() == 2 && target_.lowerShuffle && target_.isLegal(type) &&
      type.isVector()) {
    if (const Value permuted = target_.lowerShuffle(dag_, parts[0], parts[1], lanes))
      return permuted;
  }
  Values scalars;
  for (const unsigned lane : lanes) scalars.push_back(dag_.lane(parts[lane / width], lane % width));
  return dag_.buildVector(type, scalars);
}

Value Builder::shuffle(ir::ValueId id) {
  if (const Value field = loadField(id)) return field;
  const VT type = typeOf(id);
  const unsigned inputLanes = source_.typeOf(source_.operand(id, 0)).count;
  const VT inputType = type.times(std::bit_ceil(inputLanes));
  LaneNumbers lanes = lanesOf(source_, id);
  for (unsigned& lane : lanes) lane += lane < inputLanes ? 0 : inputType.lanes() - inputLanes;
  lanes.resize(type.lanes(), 0);

  const VT partType = partTypeOf(target_, inputType);
  const VT part = partType.isVector() ? partType : inputType;
  Values parts;
  for (const unsigned i : {0, 1}) {
    const Value input = type.isFloat() ? operand(id, i) : maskAs(operand(id, i), inputType);
    splitIntoParts(dag_, input, part, Extension::None, parts);
  }
  const bool isSplat = stepsBy(lanes, 0) && target_.isLegal(type);
  if (!partType.isVector() || type.lanes() <= part.lanes() || isSplat)
    return shufflePart(parts, lanes);
  Values results;
  for (unsigned i = 0; i < lanes.size(); i += part.lanes())
    results.push_back(shufflePart(parts, std::span(lanes).subspan(i, part.lanes())));
  return joinParts(dag_, type, results, Extension::None);
}

Value Builder::slide(ir::ValueId id) {
  const VT type = typeOf(id);
  const Value first = operand(id, 0);
  const Value second = operand(id, 1);
  const Value count = dag_.resize(operand(id, 2), dag_.word, Extension::Sign);
  if (target_.isLegal(Op::SlideBy, type))
    return dag_.make(Op::SlideBy, type, {first, second, count});
  auto [chain, address, both] = dag_.temporary(type.times(type.lanes() * 2));
  dag_.store(chain, first, address, both.at(0, type));
  dag_.store(chain, second, dag_.binary(Op::Add, address, type.bytes()),
             both.at(type.bytes(), type));
  const Value at = dag_.binary(Op::Add, address, dag_.binary(Op::Mul, count, type.lane().bytes()));
  return dag_.load(chain, type, at, Memory::aligned(type, type.lane().bytes()));
}

bool Builder::canMoveFields(VT field, unsigned count, Pointer at) const {
  const ir::LoopModel* model = target_.info.loopModel;
  return model && count >= 2 && count <= model->maxInterleaveFactor && field.laneBits() < 64 &&
         partTypeOf(target_, field).isVector() && !at.memory.isVolatile &&
         at.memory.align() >= field.lane().bytes();
}

// For a shuffle that takes every n-th lane of a load. The fields share one node, as nodes are
// unique.
Value Builder::loadField(ir::ValueId shuffle) {
  const ir::ValueId whole = source_.operand(shuffle, 0);
  const ir::Value& load = source_[whole];
  if (load.op != ir::Op::Load || load.block != block_) return {};
  const LaneNumbers lanes = lanesOf(source_, shuffle);
  const unsigned count = source_.typeOf(whole).count / lanes.size();
  const Pointer from = pointerTo(source_.operand(whole, 0), load.align(), load.has(ir::kVolatile));
  const VT type = typeOf(shuffle);
  if (type.lanes() != lanes.size() || !canMoveFields(type, count, from) || lanes[0] >= count ||
      !stepsBy(lanes, count))
    return {};

  const VT part = partTypeOf(target_, type);
  ResultTypes types;
  std::fill_n(types.begin(), count, part);
  types[count] = dag_.word;
  const Value state = known_[whole].state;
  const Memory memory = Memory::aligned(part, part.lane().bytes());
  Values parts;
  for (unsigned i = 0; i < partCount(type, part); ++i) {
    const Value address = dag_.binary(Op::Add, from.address, i * count * part.bytes());
    const Value fields = dag_.make(Op::LoadInterleaved, types, {state, address}, memory.payload());
    parts.push_back(fields.sibling(lanes[0]));
  }
  return joinParts(dag_, type, parts, Extension::None);
}

// For the store of a shuffle that interleaves. Returns false for any other.
bool Builder::storeFields(ir::ValueId shuffle, Pointer to) {
  if (source_[shuffle].op != ir::Op::Shuffle || source_[shuffle].block != block_) return false;
  const LaneNumbers lanes = lanesOf(source_, shuffle);
  const unsigned count = runsInterleaved(lanes);
  const uint64_t inputLanes = source_.typeOf(source_.operand(shuffle, 0)).count;
  if (count == 0 || !isPowerOfTwo(inputLanes) || inputLanes < lanes[1] ||
      source_.typeOf(shuffle).bits == 1)
    return false;
  const VT field = typeOf(shuffle).times(lanes[1]);
  if (!canMoveFields(field, count, to)) return false;

  const VT part = partTypeOf(target_, field);
  Values parts;
  for (const unsigned i : {0, 1})
    splitIntoParts(dag_, operand(shuffle, i), part, Extension::None, parts);
  const unsigned partsInField = partCount(field, part);
  const Memory memory = Memory::aligned(part, part.lane().bytes());
  for (unsigned i = 0; i < partsInField; ++i) {
    Values operands{chain_};
    for (unsigned k = 0; k < count; ++k) operands.push_back(parts[k * partsInField + i]);
    operands.push_back(dag_.binary(Op::Add, to.address, i * count * part.bytes()));
    chain_ =
        dag_.node(Op::StoreInterleaved, {dag_.word, kChain}, operands, memory.payload()).sibling(1);
  }
  return true;
}

Value Builder::loadPadded(ir::ValueId id, Pointer from) {
  const VT type = typeOf(id);
  Values lanes(type.lanes(), dag_.undef(type.lane()));
  for (unsigned i = 0; i < source_.typeOf(id).count; ++i)
    lanes[i] = loadAt(from, i * type.lane().bytes(), type.lane());
  return dag_.buildVector(type, lanes);
}

void Builder::storePadded(ir::ValueId value, Pointer to) {
  const Value vector = get(value);
  for (unsigned i = 0; i < source_.typeOf(value).count; ++i)
    storeAt(to, i * dag_.type(vector).lane().bytes(), dag_.lane(vector, i));
}

}  // namespace dagcc::dag
