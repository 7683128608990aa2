// Loads, stores, stack space and block operations.
#include <algorithm>

#include "analysis/control/call_graph.h"
#include "analysis/memory/aliasing.h"
#include "analysis/memory/alignment.h"
#include "dag/build/builder.h"

namespace dagcc::dag {
namespace {

// A longer copy or fill calls the library.
constexpr size_t kMostChunks = 8;
// Chunks that are loaded before any is stored. A longer move that may overlap calls the library.
constexpr size_t kChunksInFlight = 4;

bool isPadded(const ir::Type& type) {
  return type.isVector() && type.bits != 1 && !isPowerOfTwo(type.count);
}

}  // namespace

void Builder::chooseAnchors(const machine::AnchorOffsets& anchorOffsets) {
  SmallVector<ir::ValueId> used;
  ir::forEachGlobalUsed(source_, [&](ir::GlobalId id, ir::ValueId address) {
    if (anchorOffsets[id] && !function_.needsGot(id)) used.push_back(address);
  });
  const auto placeOf = [&](ir::ValueId address) {
    return *anchorOffsets[source_[address].global()];
  };
  std::ranges::stable_sort(used, {}, placeOf);
  ir::ValueId anchor;
  for (const ir::ValueId address : used) {
    const machine::AnchorOffset place = placeOf(address);
    if (!anchor || placeOf(anchor).isInBss != place.isInBss ||
        place.offset - placeOf(anchor).offset > target_.anchorReach)
      anchor = address;
    known_[address].anchor = source_[anchor].global();
    known_[address].distance = place.offset - placeOf(anchor).offset;
  }
}

// Anchors serve only constant addresses. An indexed access is cheaper from the variable's own.
Value Builder::throughAnchor(ir::ValueId address) {
  const ir::Location location = ir::locate(source_, address);
  const Known& variable = known_[location.base];
  if (!variable.anchor) return get(address);
  return dag_.binary(Op::Add, addressOf(variable.anchor), variable.distance + location.offset);
}

Builder::Pointer Builder::pointerTo(ir::ValueId address, uint64_t promisedAlign, bool isVolatile) {
  const ir::Alignment known = ir::inferAlignment(module_, source_, address, promisedAlign);
  Memory memory = Memory::aligned({}, known.modulus).at(known.residue, {});
  memory.isVolatile = isVolatile;
  return {throughAnchor(address), memory};
}

// Whether the address lies in a local variable that no other thread can reach. If so its slot is
// padded to whole words, so that no word of it is shared with a variable that one can.
bool Builder::claimWordsAround(ir::ValueId address) {
  while (source_[address].op == ir::Op::PtrAdd) address = source_.operand(address, 0);
  Known& variable = known_[address];
  if (!variable.slot) return false;
  if (!effects_) effects_.emplace(module_, false);
  if (!variable.escapes)
    variable.escapes = ir::findAddressUses(source_, *effects_, address).escapes;
  if (*variable.escapes) return false;
  machine::Slot& slot = function_.frame.slots[variable.slot];
  slot.align = std::max<uint64_t>(slot.align, dag_.word.bytes());
  slot.size = alignUp(slot.size, dag_.word.bytes());
  return true;
}

// Where a store or a block operation writes.
Builder::Pointer Builder::destinationOf(ir::ValueId writer) {
  const ir::Value& access = source_[writer];
  const ir::ValueId address = source_.operand(writer, access.op == ir::Op::Store ? 1 : 0);
  Pointer to = pointerTo(address, access.align(), access.has(ir::kVolatile));
  // A volatile store may not write its neighbours, even with their own values.
  if (to.memory.isVolatile || to.memory.align() >= dag_.word.bytes() ||
      !target_.isLegal(Op::InsertLow, dag_.word) ||
      ir::accessedBy(source_, writer).size < dag_.word.bytes())
    return to;
  to.memory.mayRewriteNeighbours = dag_.options.allowsStoreDataRaces || claimWordsAround(address);
  return to;
}

Value Builder::loadAt(Pointer from, int64_t offset, VT type) {
  // In memory an i1 is a byte.
  const VT stored = type == i1 ? i8 : type;
  const Value address = dag_.binary(Op::Add, from.address, offset);
  const Value value = dag_.load(chain_, stored, address, from.memory.at(offset, stored));
  return type == i1 ? dag_.cast(Op::Trunc, value, i1) : value;
}

void Builder::storeAt(Pointer to, int64_t offset, Value value) {
  if (dag_.type(value) == i1) value = dag_.cast(Op::ZExt, value, i8);
  dag_.store(chain_, value, dag_.binary(Op::Add, to.address, offset),
             to.memory.at(offset, dag_.type(value)));
}

Values Builder::load(ir::ValueId id) {
  const ir::Value& access = source_[id];
  const Pointer from = pointerTo(source_.operand(id, 0), access.align(), access.has(ir::kVolatile));
  known_[id].state = chain_;
  if (isPadded(source_.typeOf(id))) return {loadPadded(id, from)};
  Values results;
  for (const Leaf& leaf : leavesOf(access.type))
    results.push_back(loadAt(from, leaf.offset, leaf.type));
  return results;
}

void Builder::store(ir::ValueId id) {
  const Values values = all(source_.operand(id, 0));
  const Pointer to = destinationOf(id);
  if (storeFields(source_.operand(id, 0), to)) return;
  if (isPadded(source_.typeOf(source_.operand(id, 0))))
    return storePadded(source_.operand(id, 0), to);
  const Leaves leaves = leavesOf(source_[source_.operand(id, 0)].type);
  for (size_t i = 0; i < leaves.size(); ++i) storeAt(to, leaves[i].offset, values[i]);
}

Value Builder::readStack() {
  const Value top = dag_.make(Op::ReadStack, {dag_.word, kChain}, {chain_});
  chain_ = top.sibling(1);
  return top;
}

Value Builder::allocate(ir::ValueId id) {
  constexpr uint64_t kMostLocalBytes = uint64_t{1} << 30;
  const ir::Value& alloca = source_[id];
  const uint64_t size = module_.types[alloca.typeArgument()].size;
  if (source_.operands(id).empty()) {
    machine::SlotId& slot = known_[id].slot;
    if (!slot) {
      localBytes_ += std::min(size, kMostLocalBytes + 1);
      if (localBytes_ > kMostLocalBytes) refuse("more than 1 GiB of local variables");
      slot = function_.frame.slots.add({.size = size, .align = alloca.align()});
      if (module_[function_.global].has(ir::kStackProtection) &&
          module_.types[alloca.typeArgument()].isAggregate())
        function_.frame.slots[slot].layer = machine::Slot::Buffer;
    }
    return dag_.make(Op::Slot, dag_.word, {}, slot.index);
  }

  // The new space lies above the outgoing arguments, which move down with the stack pointer.
  function_.frame.isDynamic = true;
  const uint64_t align = std::max<uint64_t>(
      {alloca.align(), target_.machine.stackAlign, target_.convention.mainAlign});
  const uint64_t outgoing = alignUp(mostOutgoingBytes(), align);
  const Value bytes =
      dag_.binary(Op::Mul, dag_.resize(operand(id, 0), dag_.word, Extension::Zero), size);
  const Value top = dag_.binary(Op::And, dag_.binary(Op::Sub, readStack(), bytes), -align);
  chain_ = dag_.make(Op::WriteStack, kChain, {chain_, dag_.binary(Op::Sub, top, outgoing)});
  return top;
}

// The accesses that cover a block of memory; none if its size is unknown or they would be too many.
Builder::Chunks Builder::chunksOf(Value bytes, unsigned align, bool allowVectors) const {
  if (!dag_.constantValue(bytes)) return {};
  const bool avoidSlow = target_.misalignedIsSlow && dag_.options.allows("misaligned-lowering");
  const auto isDirect = [&](VT type) { return align >= target_.alignmentNeeded(type, avoidSlow); };
  const uint64_t size = dag_[bytes].payload;
  Chunks chunks;
  size_t cost = 0;
  for (uint64_t offset = 0; offset < size; offset += chunks.back().type.bytes()) {
    const uint64_t left = size - offset;
    // An odd tail takes just one access, if that may reach back over the one before.
    if (!chunks.empty() && std::popcount(left) > 1 && left < chunks.back().type.bytes() &&
        !target_.misalignedIsSlow && left % dag_.word.bytes() != 0) {
      const VT last =
          left < dag_.word.bytes() ? VT::integer(8 * std::bit_ceil(left)) : chunks.back().type;
      chunks.push_back({last, size - last.bytes()});
      break;
    }
    VT chunk = VT::integer(8 * std::bit_floor(std::min<uint64_t>(left, dag_.word.bytes())));
    // Two aligned halves are cheaper than one split access.
    if (!isDirect(chunk) && isDirect(chunk.half())) chunk = chunk.half();
    for (const VT vector : {i32.times(4), i32.times(8)}) {
      if (allowVectors && left >= vector.bytes() && target_.isLegal(vector) && isDirect(vector))
        chunk = vector;
    }
    cost += isDirect(chunk) ? 1 : 2;
    if (cost > kMostChunks) return {};
    chunks.push_back({chunk, offset});
  }
  return chunks;
}

void Builder::copyBytes(Pointer to, Pointer from, Value bytes, bool mayOverlap) {
  if (dag_.constantValue(bytes) == 0) return;
  const unsigned align = std::min(to.memory.align(), from.memory.align());
  const Chunks chunks = chunksOf(bytes, align, true);
  if (chunks.empty() || (mayOverlap && chunks.size() > kChunksInFlight))
    return callRoutine(mayOverlap ? "memmove" : "memcpy", {to.address, from.address, bytes});
  // Programs copy a member of a packed struct through a plain pointer, and get away with it under
  // GCC. So no more alignment is claimed than the widest chunk needs: a hint would fault.
  const unsigned needed = std::max(
      dag_.word.bytes(), target_.alignmentNeeded(chunks[0].type, target_.misalignedIsSlow));
  for (Memory* memory : {&to.memory, &from.memory}) {
    if (memory->align() <= needed) continue;
    const bool isVolatile = memory->isVolatile;
    *memory = Memory::aligned({}, needed);
    memory->isVolatile = isVolatile;
  }
  for (std::span<const Chunk> rest = chunks; !rest.empty();) {
    const auto batch = rest.first(std::min(rest.size(), kChunksInFlight));
    Values values;
    for (const auto [type, offset] : batch) values.push_back(loadAt(from, offset, type));
    for (size_t i = 0; i < batch.size(); ++i) storeAt(to, batch[i].offset, values[i]);
    rest = rest.subspan(batch.size());
  }
}

void Builder::setBytes(Pointer to, Value byte, Value bytes) {
  if (dag_.constantValue(bytes) == 0) return;
  const Chunks chunks = chunksOf(bytes, to.memory.align(), dag_.constantValue(byte).has_value());
  const Value wide = dag_.cast(Op::ZExt, byte, dag_.word);
  if (chunks.empty()) return callRoutine("memset", {to.address, wide, bytes});
  const Value repeated = dag_.binary(Op::Mul, wide, ~uint64_t{0} / 255);
  for (const auto [type, offset] : chunks)
    storeAt(to, offset, dag_.cast(Op::Splat, dag_.cast(Op::Trunc, repeated, type.lane()), type));
}

}  // namespace dagcc::dag
