// The shuffles that one NEON instruction does. Those that rearrange two registers give both, so a
// pair of shuffles becomes one node.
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
  return {};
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
