// Lowers an access whose address may be misaligned into accesses that cannot be.
//
// Such a value lies in one or two aligned *blocks* of a register's size. A load fetches both and
// keeps the bytes that it wants:
//
//                  address                      address + size - 1
//                     v                                 v
//     | .  .  .  .  . A0 A1 A2 | A3 A4 A5 A6 A7 .  .  . |
//       load_block, extract_low  load_block, extract_high     ->  or  (or splice, for a vector)
//
// The second block is the one with the value's *last* byte. If the address turns out to be aligned
// that is the first block again, so no page is touched that holds none of the value.
//
// A store cannot simply do the reverse. Writing back whole blocks would undo what another thread
// stored meanwhile in their other bytes (C17 5.1.2.4). So it goes in aligned pieces, unless its
// `Memory` says that those bytes may be rewritten.
//
// The nodes, with k the address's offset within its block and the payload the value's size:
//
//     load_block, store_block     the whole block that holds an address
//     extract_low, extract_high   the value's bytes in the first or second block, moved into place
//     insert_low, insert_high     the reverse: a value's share of each block
//     mask_low, mask_high         a block with the value's bytes cleared
//     splice                      a vector from byte k of two blocks; k must be whole lanes
//     splice_bytes                the same for any k
//     store_low, store_high       a vector's share of each block, and nothing else
//
// Nothing here names a target. Nodes that a target has no pattern for are avoided or expanded.
#include "dag/legalize/legalize.h"
#include "dag/target.h"

namespace dagcc::dag {
namespace {

// Up to this many aligned pieces take fewer instructions than rewriting two blocks.
constexpr size_t kMostStorePieces = 4;

struct Access {
  Dag& dag;
  Value chain;
  Value address;
  Memory memory;

  unsigned size() const { return memory.type.bytes(); }
  Value at(int64_t offset) const { return dag.binary(Op::Add, address, offset); }
  Memory block(VT type) const {
    Memory whole = Memory::aligned(type, type.bytes());
    whole.isVolatile = memory.isVolatile;
    return whole;
  }
  Value loadBlock(VT type, Value within) {
    return dag.load(chain, type, within, block(type), Op::LoadBlock);
  }
  Value field(Op op, Value word) const { return dag.make(op, dag.word, {word, address}, size()); }
};

// With the offset known, so are the blocks and the shifts, and often one block is enough.
Value loadAtKnownOffset(Access& access) {
  Dag& dag = access.dag;
  const int64_t wordBytes = dag.word.bytes();
  const int64_t offset = access.memory.residue % wordBytes;
  const auto word = [&](int64_t at) {
    return dag.load(access.chain, dag.word, access.at(at), access.block(dag.word));
  };
  const Value low = dag.binary(Op::LShr, word(-offset), offset * 8);
  if (offset + access.size() <= wordBytes) return low;
  const int64_t rest = wordBytes - offset;
  return dag.binary(Op::Or, low, dag.binary(Op::Shl, word(rest), rest * 8));
}

// For a value that is aligned to half its size, such as any of two bytes.
Value loadHalves(Access& access) {
  Dag& dag = access.dag;
  const VT type = VT::integer(access.size() * 4);
  const auto half = [&](int64_t offset) {
    Memory memory = access.memory.at(offset, type);
    memory.extension = Extension::Zero;
    return dag.load(access.chain, dag.word, access.at(offset), memory);
  };
  const Value low = half(0);
  return dag.binary(Op::Or, low, dag.binary(Op::Shl, half(type.bytes()), type.bits()));
}

// Gives a word whose bits above the value mean nothing.
Value loadInteger(Access& access) {
  Dag& dag = access.dag;
  if (access.memory.modulus >= dag.word.bytes()) return loadAtKnownOffset(access);
  // Blocks compete with two aligned halves only where one instruction extracts from each.
  const bool hasAlignedHalves = access.memory.align() * 2 == access.size();
  if (access.size() == 2 || (hasAlignedHalves && !dag.target.isLegal(Op::ExtractLow, dag.word)))
    return loadHalves(access);
  const Value first = access.loadBlock(dag.word, access.address);
  const Value second = access.loadBlock(dag.word, access.at(access.size() - 1));
  const Value low = access.field(Op::ExtractLow, first);
  return dag.binary(Op::Or, low, access.field(Op::ExtractHigh, second));
}

// The largest aligned pieces that make up the value.
SmallVector<Memory, 8> alignedPieces(const Access& access) {
  SmallVector<Memory, 8> pieces;
  for (unsigned done = 0; done < access.size(); done += pieces.back().type.bytes()) {
    const unsigned bytes =
        std::min(access.memory.at(done, i8).align(), std::bit_floor(access.size() - done));
    pieces.push_back(access.memory.at(done, VT::integer(bytes * 8)));
  }
  return pieces;
}

// Reads both blocks and writes them back changed. If they are one block, the second's copy is
// stale, so it must be written first. The chain keeps other accesses out from between them.
void rewriteBlocks(Access& access, Value value) {
  Dag& dag = access.dag;
  const Value last = access.at(access.size() - 1);
  const auto merged = [&](Value address, Op mask, Op insert) {
    const Value kept = access.field(mask, access.loadBlock(dag.word, address));
    return dag.binary(Op::Or, kept, access.field(insert, value));
  };
  const Value high = merged(last, Op::MaskHigh, Op::InsertHigh);
  const Value low = merged(access.address, Op::MaskLow, Op::InsertLow);
  dag.store(access.chain, high, last, access.block(dag.word), Op::StoreBlock);
  dag.store(access.chain, low, access.address, access.block(dag.word), Op::StoreBlock);
}

void storeInteger(Access& access, Value value) {
  Dag& dag = access.dag;
  const SmallVector<Memory, 8> pieces = alignedPieces(access);
  if (pieces.size() > kMostStorePieces && access.memory.mayRewriteNeighbours)
    return rewriteBlocks(access, value);
  unsigned done = 0;
  for (const Memory& piece : pieces) {
    dag.store(access.chain, dag.binary(Op::LShr, value, done * 8), access.at(done), piece);
    done += piece.type.bytes();
  }
}

// A way to see the vector whose lanes the address is sure not to cut, and on which `op` is legal.
VT viewWithWholeLanes(const Access& access, Op op) {
  const VT type = access.memory.type;
  for (VT view = type;; view = VT::integer(view.laneBits() / 2).times(view.lanes() * 2)) {
    if (view.lane().bytes() <= access.memory.align() && access.dag.target.isLegal(op, view))
      return view;
    if (view.laneBits() == 8) return {};
  }
}

Value loadVector(Access& access) {
  Dag& dag = access.dag;
  const VT type = access.memory.type;
  if (const VT view = viewWithWholeLanes(access, Op::Splice)) {
    const Value first = access.loadBlock(view, access.address);
    const Value second = access.loadBlock(view, access.at(access.size() - view.lane().bytes()));
    return dag.cast(Op::Bitcast, dag.make(Op::Splice, view, {first, second, access.address}), type);
  }
  if (!dag.target.isLegal(Op::SpliceBytes, type)) return {};
  const auto blockAt = [&](int64_t offset) {
    const Value start = dag.binary(Op::And, access.at(offset), -uint64_t{access.size()});
    return dag.load(access.chain, type, start, access.block(type));
  };
  const Value first = blockAt(0);
  return dag.make(Op::SpliceBytes, type, {first, blockAt(access.size() - 1), access.address});
}

bool storeVector(Access& access, Value value) {
  Dag& dag = access.dag;
  const VT view = viewWithWholeLanes(access, Op::StoreLow);
  if (!view) return false;
  // At an aligned address `store_high` writes nothing, yet the next page may not exist. Unless the
  // address is known to be misaligned, it is then aimed at the first block.
  Value next = access.at(access.size());
  if (access.memory.residue % access.size() == 0) {
    const Value offset = dag.binary(Op::And, access.address, access.size() - 1);
    const Value isAligned = dag.compare(dag.word, Predicate::Eq, offset, dag.constant(dag.word, 0));
    next = dag.select(isAligned, access.address, next);
  }
  const Value lanes = dag.cast(Op::Bitcast, value, view);
  dag.store(access.chain, lanes, access.address, access.block(view), Op::StoreLow);
  dag.store(access.chain, lanes, next, access.block(view), Op::StoreHigh);
  return true;
}

// The same access on another type of the same size.
Values reinterpreted(Access& access, Value node, VT type) {
  Dag& dag = access.dag;
  const Memory memory = access.memory.at(0, type);
  if (dag.op(node) == Op::Store) {
    dag.store(access.chain, dag.cast(Op::Bitcast, dag.operand(node, 1), type), access.address,
              memory);
    return {access.chain};
  }
  const Value bits = dag.load(access.chain, type, access.address, memory);
  return loadResults(dag, node, dag.cast(Op::Bitcast, bits, dag.type(node)), access.chain);
}

Values lowerVector(Access& access, Value node) {
  Dag& dag = access.dag;
  if (dag.op(node) == Op::Store) {
    if (storeVector(access, dag.operand(node, 1))) return {access.chain};
  } else if (const Value loaded = loadVector(access)) {
    return loadResults(dag, node, loaded, access.chain);
  }
  // All that is left is scalars, so as few as possible.
  const VT type = access.memory.type;
  const VT words = dag.word.times(type.bits() / dag.word.bits());
  if (type != words && dag.target.isLegal(words)) return reinterpreted(access, node, words);
  return splitAccess(dag, node, type.lane());
}

}  // namespace

Values lowerIfMisaligned(Dag& dag, Value node) {
  const Memory memory = dag[node].memory();
  if (memory.align() >= memory.type.bytes()) return {};
  const bool avoidSlow = dag.target.misalignedIsSlow && dag.options.allows("misaligned-lowering");
  if (memory.align() >= dag.target.alignmentNeeded(memory.type, avoidSlow)) return {};

  dag.remark(
      "misaligned-lowering", node,
      fmt::format("{} of {} bytes is split: its address is only known to be a multiple of {}",
                  dag.info(dag.op(node)).name, memory.type.bytes(), memory.align()));
  Access access{dag, dag.operand(node, 0), dag.operands(node).back(), memory};
  if (memory.type.isVector()) return lowerVector(access, node);
  if (memory.type.isFloat()) return reinterpreted(access, node, memory.type.asInteger());
  if (dag.op(node) == Op::Store) {
    storeInteger(access, dag.operand(node, 1));
    return {access.chain};
  }
  const Value value = dag.extendInReg(loadInteger(access), memory.type.bits(), memory.extension);
  return loadResults(dag, node, value, access.chain);
}

}  // namespace dagcc::dag
