// The loads and stores of a strip. Each has a pointer of its own; strength reduction merges them.
#include "ir/edit/reinterpret.h"
#include "opt/vectorize/emitter.h"

namespace dagcc::ir::vectorize {

// Merged accesses may have had different alias tags, so the new access has none.
Access Emitter::scalarAccessOf(const Node& node) const {
  return {loop_.accesses[node.access].align};
}

Access Emitter::vectorAccessOf(const Node& node) const {
  if (!loop_.model.needsAlignment) return scalarAccessOf(node);
  const uint64_t size = loop_.accesses[node.access].size;
  return {node.mode == AccessMode::Misaligned ? size
                                              : size * lanes_ / registersFor(loop_, plan_, node)};
}

ValueId Emitter::peeledIterations() {
  const NodeId anchor = plan_.alignedByPeeling;
  if (!anchor) return {};
  const MemoryAccess& access = accessOf(anchor);
  const ValueId toZero = loop_.evolution.buildInteger(build_, access.address->start * -1);
  const ValueId bytes =
      build_.binary(Op::And, toZero, word(vectorAccessOf(nodes_[anchor]).align - 1));
  return build_.binary(Op::LShr, bytes, word(floorLog2(access.size)));
}

ValueId Emitter::fixedAddress(Builder& build, const Node& node) {
  return loop_.evolution.buildAt(build, kPtr, *loop_.accesses[node.access].address);
}

ValueId Emitter::addressOf(NodeId id, unsigned lane) {
  const std::optional<AddRec>& address = accessOf(id).address;
  if (!address) return extractLane(nodes_[id].operands.back(), lane);
  ValueId& pointer = forms_[id].pointer;
  if (!pointer) pointer = stepping(kPtr, *address);
  if (lane == 0) return pointer;
  return build_.ptrAdd(pointer, loop_.evolution.buildInteger(setUp_, address->step * lane), 0);
}

ValueId Emitter::vectorAddress(NodeId id) {
  return addressOf(id, accessOf(id).step() < 0 ? lanes_ - 1 : 0);
}

ValueId Emitter::inMemoryOrder(NodeId id, ValueId vector) {
  const bool isReversed = accessOf(id).step() < 0 && !plan_.isInMemoryOrder;
  return isReversed ? shuffle(vector, {}, lanes_, lanes_ - 1, -1U) : vector;
}

ValueId Emitter::loadVector(NodeId id) {
  const Node& node = nodes_[id];
  if (node.mode == AccessMode::Realigned) return loadRealigned(id);
  const TypeId type = vectorType(node, node.bits);
  return inMemoryOrder(id, build_.load(type, vectorAddress(id), vectorAccessOf(node)));
}

// Each strip loads the aligned vector that holds its *last* element, so it never reads one that
// holds no element. If the address turns out to be aligned, that vector is the whole result, and
// the slide is by all lanes.
ValueId Emitter::loadRealigned(NodeId id) {
  const Node& node = nodes_[id];
  const MemoryAccess& access = accessOf(id);
  const TypeId type = vectorType(node, node.bits);
  const int64_t bytes = access.size * lanes_;
  const auto offsetInBlock = [&](ValueId address) {
    const ValueId bits = setUp_.cast(Op::PtrToInt, address, types_.intPtr());
    return setUp_.binary(Op::And, bits, word(bytes - 1));
  };
  const auto blockOf = [&](ValueId address) {
    return setUp_.ptrAdd(address, setUp_.binary(Op::Sub, word(0), offsetInBlock(address)), 0);
  };
  const ValueId first =
      loop_.evolution.buildAt(setUp_, kPtr, *access.address, strips_.firstIteration);
  const ValueId last = setUp_.ptrAdd(first, word(bytes - access.size), 0);
  // The slide takes the lanes of the new vector up to and including the last element.
  const ValueId lastLane =
      setUp_.binary(Op::LShr, offsetInBlock(last), word(floorLog2(access.size)));
  const ValueId count = setUp_.resize(setUp_.binary(Op::Add, lastLane, word(1)), kI32, false);

  const ValueId pointer = strips_.carry(blockOf(last));
  advances_.emplace_back(pointer, word(bytes));
  const ValueId before = strips_.carry(setUp_.load(type, blockOf(first), vectorAccessOf(node)));
  const ValueId block = build_.load(type, pointer, vectorAccessOf(node));
  strips_.setNext(before, block);
  return build_.add({.op = Op::Slide, .type = type}, {before, block, count});
}

void Emitter::loadInterleaved(const InterleaveGroup& group) {
  const Node& first = nodes_[group.fields[0]];
  const unsigned count = group.fields.size();
  const ValueId records = build_.load(types_.vector(first.model.type, lanes_ * count),
                                      addressOf(group.fields[0], 0), scalarAccessOf(first));
  for (unsigned i = 0; i < count; ++i) {
    if (group.fields[i]) forms_[group.fields[i]].vector = shuffle(records, {}, lanes_, i, count);
  }
}

void Emitter::storeInterleaved(const InterleaveGroup& group) {
  const unsigned count = group.fields.size();
  SmallVector<ValueId> fields;
  for (const NodeId field : group.fields) fields.push_back(vectorOf(nodes_[field].operands[0]));
  fields.resize(4);
  if (count > 2)
    fields = {shuffle(fields[0], fields[1], lanes_ * 2, 0),
              shuffle(fields[2], fields[3], lanes_ * 2, 0)};
  SmallVector<unsigned, 16> order;
  for (unsigned i = 0; i < lanes_ * count; ++i) order.push_back(i % count * lanes_ + i / count);
  build_.store(build_.shuffle(fields[0], fields[1], order), addressOf(group.fields[0], 0),
               scalarAccessOf(nodes_[group.fields[0]]));
}

void Emitter::storeVector(NodeId id) {
  const ValueId vector = inMemoryOrder(id, vectorOf(nodes_[id].operands[0]));
  build_.store(vector, vectorAddress(id), vectorAccessOf(nodes_[id]));
}

void Emitter::storeLane(NodeId id, unsigned lane, ValueId condition) {
  BlockId after;
  if (condition) {
    const BlockId store = function_.addBlock();
    after = function_.addBlock();
    build_.branch(condition, store, after);
    build_.moveToEnd(store);
  }
  const ValueId value = extractLane(nodes_[id].operands[0], lane);
  build_.store(value, addressOf(id, lane), scalarAccessOf(nodes_[id]));
  if (!condition) return;
  build_.jump(after);
  build_.moveToEnd(after);
}

// The mask as one 64-bit integer.
ValueId Emitter::packMask(NodeId mask) {
  const TypeId packed = types_.vector(types_.integer(64 / lanes_), lanes_);
  return build_.cast(Op::Bitcast, build_.cast(Op::SExt, vectorOf(mask), packed), kI64);
}

// A masked store. The target has none, and storing the old lanes back would introduce a data race.
// So the mask is packed into an integer and tested: no lane, the whole vector, or each lane by
// itself.
void Emitter::storeMasked(NodeId id) {
  const Node& node = nodes_[id];
  const unsigned laneBits = 64 / lanes_;
  const ValueId bits = packMask(node.mask);
  const auto equals = [&](ValueId value, uint64_t wanted) {
    return build_.compare(Predicate::Eq, value, build_.constant(kI64, wanted));
  };
  if (node.asVector) vectorOf(node.operands[0]);  // Built here, so that it dominates later users.
  const BlockId some = function_.addBlock();
  const BlockId after = function_.addBlock();
  build_.branch(equals(bits, 0), after, some);
  build_.moveToEnd(some);
  if (node.asVector) {
    const BlockId all = function_.addBlock();
    const BlockId mixed = function_.addBlock();
    build_.branch(equals(bits, UINT64_MAX), all, mixed);
    build_.moveToEnd(all);
    storeVector(id);
    build_.jump(after);
    build_.moveToEnd(mixed);
  }
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const ValueId bit = build_.constant(kI64, uint64_t{1} << lane * laneBits);
    storeLane(
        id, lane,
        build_.compare(Predicate::Ne, build_.binary(Op::And, bits, bit), build_.constant(kI64, 0)));
  }
  build_.jump(after);
  build_.moveToEnd(after);
}

}  // namespace dagcc::ir::vectorize
