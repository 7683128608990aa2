// Loads, stores, stack space and block operations.
#include <algorithm>

#include "dag/build/builder.h"
#include "ir/analysis/alignment.h"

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

Builder::Pointer Builder::pointerTo(ir::ValueId address, uint64_t promisedAlign, bool isVolatile) {
  const ir::Alignment known = ir::judgeAlignment(module_, source_, address, promisedAlign);
  Memory memory = Memory::aligned({}, known.modulus).at(known.residue, {});
  memory.isVolatile = isVolatile;
  return {get(address), memory};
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
  const ir::Value& access = source_[id];
  const Values values = all(source_.operand(id, 0));
  const Pointer to = pointerTo(source_.operand(id, 1), access.align(), access.has(ir::kVolatile));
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

// The accesses that cover a block of memory, or none if there would be too many.
SmallVector<VT, 8> Builder::chunksOf(Value bytes, unsigned align, bool allowVectors) const {
  const bool avoidSlow = target_.misalignedIsSlow && dag_.options.allows("misaligned-lowering");
  const auto isDirect = [&](VT type) { return align >= target_.alignmentNeeded(type, avoidSlow); };
  SmallVector<VT, 8> chunks;
  size_t cost = 0;
  for (uint64_t left = dag_[bytes].payload; left > 0; left -= chunks.back().bytes()) {
    VT chunk = VT::integer(8 * std::bit_floor(std::min<uint64_t>(left, dag_.word.bytes())));
    // Two aligned halves are cheaper than one split access.
    if (!isDirect(chunk) && isDirect(chunk.half())) chunk = chunk.half();
    for (const VT vector : {i32.times(4), i32.times(8)}) {
      if (allowVectors && left >= vector.bytes() && target_.isLegal(vector) && isDirect(vector))
        chunk = vector;
    }
    cost += isDirect(chunk) ? 1 : 2;
    if (cost > kMostChunks) return {};
    chunks.push_back(chunk);
  }
  return chunks;
}

void Builder::copyBytes(Pointer to, Pointer from, Value bytes, bool mayOverlap) {
  if (dag_.constantValue(bytes) == 0) return;
  const unsigned align = std::min(to.memory.align(), from.memory.align());
  const auto chunks =
      dag_.constantValue(bytes) ? chunksOf(bytes, align, true) : SmallVector<VT, 8>();
  if (chunks.empty() || (mayOverlap && chunks.size() > kChunksInFlight))
    return callRoutine(mayOverlap ? "memmove" : "memcpy", {to.address, from.address, bytes});
  // Programs copy a member of a packed struct through a plain pointer, and get away with it under
  // GCC. So no more alignment is claimed than the widest chunk needs: a hint would fault.
  const unsigned needed =
      std::max(dag_.word.bytes(), target_.alignmentNeeded(chunks[0], target_.misalignedIsSlow));
  for (Memory* memory : {&to.memory, &from.memory}) {
    if (memory->align() <= needed) continue;
    const bool isVolatile = memory->isVolatile;
    *memory = Memory::aligned({}, needed);
    memory->isVolatile = isVolatile;
  }
  uint64_t loaded = 0, stored = 0;
  for (size_t first = 0; first < chunks.size(); first += kChunksInFlight) {
    Values values;
    for (size_t i = first; i < std::min(chunks.size(), first + kChunksInFlight);
         loaded += chunks[i++].bytes())
      values.push_back(loadAt(from, loaded, chunks[i]));
    for (const Value value : values) {
      storeAt(to, stored, value);
      stored += dag_.type(value).bytes();
    }
  }
}

void Builder::setBytes(Pointer to, Value byte, Value bytes) {
  if (dag_.constantValue(bytes) == 0) return;
  const bool isConstant = dag_.constantValue(byte).has_value();
  const auto chunks = dag_.constantValue(bytes) ? chunksOf(bytes, to.memory.align(), isConstant)
                                                : SmallVector<VT, 8>();
  const Value wide = dag_.cast(Op::ZExt, byte, dag_.word);
  if (chunks.empty()) return callRoutine("memset", {to.address, wide, bytes});
  const Value repeated = dag_.binary(Op::Mul, wide, ~uint64_t{0} / 255);
  uint64_t offset = 0;
  for (const VT chunk : chunks) {
    storeAt(to, offset, dag_.cast(Op::Splat, dag_.cast(Op::Trunc, repeated, chunk.lane()), chunk));
    offset += chunk.bytes();
  }
}

}  // namespace dagcc::dag
