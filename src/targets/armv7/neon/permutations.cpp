// Shuffles on NEON. The instructions that rearrange two registers give both, so a pair of shuffles
// becomes one node. What no instruction does is a table lookup.
#include <map>

#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using namespace dag;
using namespace dag::trees;
using neon::Permutation;

// In a register of two lanes all three are alike, and only the first exists.
constexpr std::tuple<Permutation, Op, Opcode> kPermutations[] = {
    {Permutation::Transpose, kTranspose, VTRN},
    {Permutation::Zip, kZip, VZIP},
    {Permutation::Unzip, kUnzip, VUZP}};

constexpr std::pair<unsigned, unsigned> kReversals[] = {{16, neon::numberOf("vrev16.")},
                                                        {32, neon::numberOf("vrev32.")},
                                                        {64, neon::numberOf("vrev64.")}};

Value withoutBitcast(const Dag& dag, Value value) {
  return dag.op(value) == Op::Bitcast ? dag.operand(value, 0) : value;
}

// A rotation to the right within lanes of `bits`.
Value rotate(Dag& dag, Value vector, unsigned bits, unsigned count) {
  const VT type = VT::integer(bits).times(dag.type(vector).bits() / bits);
  const Value lanes = dag.cast(Op::Bitcast, vector, type);
  const Value up = dag.binary(Op::Shl, lanes, bits - count);
  const Value both =
      dag.make(neonOp(neon::numberOf("vsri.")), type, {up, lanes, dag.constant(i32, count)},
               payloadFor({machine::ElementType::Integer, bits}));
  return dag.cast(Op::Bitcast, both, dag.type(vector));
}

// Any shuffle at all, with a table lookup for each half of the result. `second` may be none.
Value lookUpBytes(Dag& dag, Value first, Value second, std::span<const unsigned> lanes) {
  constexpr VT kBytes = i8.times(8);
  const VT type = dag.type(first), bytes = i8.times(type.bytes());
  Values table{dag.cast(Op::Bitcast, first, bytes)};
  if (second) table.push_back(dag.cast(Op::Bitcast, second, bytes));
  if (second && bytes == kBytes) table = {dag.node(Op::Join, {i8.times(16)}, table)};
  if (table.size() == 2) {
    table = {dag.half(table[0], 0), dag.half(table[0], 1), dag.half(table[1], 0),
             dag.half(table[1], 1)};
  }
  const unsigned size = type.lane().bytes(), known = type.lanes() * (second ? 2 : 1);
  Values halves;
  for (unsigned start = 0; start < type.bytes(); start += 8) {
    Values indexes, operands = table;
    for (unsigned i = start; i < start + 8; ++i)
      indexes.push_back(dag.constant(i8, lanes[i / size] % known * size + i % size));
    operands.push_back(dag.buildVector(kBytes, indexes));
    halves.push_back(dag.node(kLookUp, {kBytes}, operands));
  }
  const Value whole = halves.size() == 1 ? halves[0] : dag.node(Op::Join, {bytes}, halves);
  return dag.cast(Op::Bitcast, whole, type);
}

}  // namespace

Value lowerShuffle(Dag& dag, Value first, Value second, std::span<const unsigned> lanes) {
  const VT type = dag.type(first);
  const unsigned count = type.lanes();
  if (type.laneBits() == 64) return {};
  const bool readsOne = first == second || std::ranges::max(lanes) < count;
  const auto follows = [&](auto pick) {
    for (unsigned i = 0; i < count; ++i) {
      if (readsOne ? lanes[i] % count != pick(i) % count : lanes[i] != pick(i)) return false;
    }
    return true;
  };
  const uint64_t element = payloadFor({machine::ElementType::Integer, type.laneBits()});
  for (const auto& [bits, number] : kReversals) {
    const unsigned last = bits / type.laneBits() - 1;
    if (bits > type.laneBits() && follows([&](unsigned i) { return i ^ last; }))
      return dag.make(neonOp(number), type, {first}, element);
  }
  for (const unsigned bits : {32, 64}) {
    const unsigned group = bits / type.laneBits(), distance = lanes[0] % count;
    const auto rotated = [&](unsigned i) { return i - i % group + (i + distance) % group; };
    if (readsOne && bits < type.bits() && distance != 0 && distance < group && follows(rotated))
      return rotate(dag, first, bits, distance * type.laneBits());
  }
  if (readsOne) second = first;
  if (follows([&](unsigned i) { return lanes[0] + i; }))
    return dag.make(Op::Slide, type, {first, second}, lanes[0] % count);
  if (std::ranges::count(lanes, lanes[0]) == count) return {};
  for (const auto& row : kPermutations) {
    for (const unsigned result : {0, 1}) {
      if (follows([&](unsigned i) { return sourceLane(get<0>(row), result * count + i, count); }))
        return dag.make(get<Op>(row), {type, type}, {first, second}, element).sibling(result);
    }
  }
  // Two lanes are quicker to move one by one.
  return count == 2 ? Value() : lookUpBytes(dag, first, readsOne ? Value() : second, lanes);
}

//     join(half(a, 0), half(a, 1))                                =>  a
//     join(half(a, 0), half(b, 0)), join(half(a, 1), half(b, 1))  =>  vswp a.high, b.low
void simplifyJoins(Dag& dag) {
  constexpr VT kWords = i32.times(4);
  std::map<std::tuple<uint32_t, uint32_t, uint64_t>, Value> unpaired;
  bool changed = false;
  const auto replace = [&](Value join, Value result) {
    const Value cast = dag.cast(Op::Bitcast, result, dag.type(join));
    dag.replace(join, {&cast, 1});
    changed = true;
  };
  for (size_t i = 0; i < dag.order().size(); ++i) {
    const Value join = dag.order()[i];
    if (dag.op(join) != Op::Join) continue;
    const Value low = withoutBitcast(dag, dag.operand(join, 0));
    const Value high = withoutBitcast(dag, dag.operand(join, 1));
    if (dag.op(low) != Op::Half || dag.op(high) != Op::Half) continue;
    const Value a = withoutBitcast(dag, dag.operand(low, 0));
    const Value b = withoutBitcast(dag, dag.operand(high, 0));
    const uint64_t which = dag[low].payload;
    dag.loc = dag[join].loc;
    dag.sequence = dag[join].sequence;
    if (a == b && which == 0 && dag[high].payload == 1) replace(join, a);
    if (a == b || which != dag[high].payload) continue;
    const auto partner = unpaired.extract({a.raw, b.raw, 1 - which});
    if (!partner) {
      unpaired[{a.raw, b.raw, which}] = join;
      continue;
    }
    const Value left = dag.cast(Op::Bitcast, a, kWords);
    const Value swap =
        dag.make(kSwapHalves, {kWords, kWords}, {left, dag.cast(Op::Bitcast, b, kWords)});
    replace(join, swap.sibling(which));
    replace(partner.mapped(), swap.sibling(1 - which));
  }
  if (changed) dag.settleAll();
}

void addPermutationPatterns(Target& target) {
  for (const auto& [permutation, op, opcode] : kPermutations)
    target.add("permute-two", kAnyType, binary(op, x, y), emit(opcode, {x, y, root}));
  target.add("swap-halves", kAnyType, binary(kSwapHalves, x, y), emit(VSWPhalves, {x, y}));
}

}  // namespace dagcc::armv7
