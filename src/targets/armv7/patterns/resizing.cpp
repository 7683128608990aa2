// Selection patterns for the NEON instructions that widen or narrow lanes as they compute.
//
// A narrow operand is a d register. When a q register is widened, each of its halves is read where
// it lies, so a pattern comes in two forms for each such operand.
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using namespace dag;
using namespace dag::trees;

// An operand of the wide type that is made from narrow lanes: a register, and which half of it.
struct Narrow {
  Tree tree;
  Output reg, half;
};

// The word that fills a lane may have anything above it.
template <bool IsSigned>
bool fitsHalfLane(const Dag& dag, Value splat) {
  const unsigned bits = dag.type(splat).laneBits();
  const uint64_t lane = dag[dag.operand(splat, 0)].payload;
  return IsSigned ? fitsSigned(signExtend(lane, bits), bits / 2)
                  : fitsUnsigned(truncateTo(lane, bits), bits / 2);
}

// `vshll` and `vshrn` shift by 1 up to the width of the narrow lane.
bool isWithinHalfLane(const Dag& dag, Value splat) {
  return dag[dag.operand(splat, 0)].payload - 1 < dag.type(splat).laneBits() / 2;
}

void addWidening(Target& target, VT narrow, Op extend) {
  const unsigned bits = narrow.laneBits();
  const machine::ElementType type{
      extend == Op::SExt ? machine::ElementType::Signed : machine::ElementType::Unsigned, bits};
  const VT wide = VT::integer(bits * 2).times(narrow.lanes());
  const auto formsOf = [&](Placeholder reg, Placeholder half) {
    return std::array{Narrow{unary(extend, unary(Op::Half, reg).as(half).of(narrow)), reg, half},
                      Narrow{unary(extend, typed(narrow, reg)), reg, laneIndex(0)}};
  };
  const auto addProducts = [&](const Narrow& a, const Narrow& b) {
    const Tree product = mul(a.tree, b.tree);
    target.add("long-mul", wide, product, emit(VMULL, {a.reg, a.half, b.reg, b.half, type}));
    target.add("long-mul-add", wide, add(inner, oneUse(product)),
               emit(VMLAL, {inner, a.reg, a.half, b.reg, b.half, type}));
    target.add("long-mul-sub", wide, sub(inner, oneUse(product)),
               emit(VMLSL, {inner, a.reg, a.half, b.reg, b.half, type}));
  };
  const Narrow constant{
      splat(n).when(extend == Op::SExt ? fitsHalfLane<true> : fitsHalfLane<false>),
      emit(VDUP, {n, narrow}), laneIndex(0)};
  for (const Narrow& a : formsOf(x, z)) {
    target.add("widen", wide, a.tree, emit(VMOVL, {a.reg, a.half, type}));
    target.add("wide-add", wide, add(y, a.tree), emit(VADDW, {y, a.reg, a.half, type}));
    target.add("wide-sub", wide, sub(y, a.tree), emit(VSUBW, {y, a.reg, a.half, type}));
    for (const Narrow& b : formsOf(y, w)) {
      target.add("long-add", wide, add(a.tree, b.tree),
                 emit(VADDL, {a.reg, a.half, b.reg, b.half, type}));
      target.add("long-sub", wide, sub(a.tree, b.tree),
                 emit(VSUBL, {a.reg, a.half, b.reg, b.half, type}));
      addProducts(a, b);
    }
    if (bits != 32) addProducts(a, constant);  // No word fills a 64-bit lane.
    target.add("long-shift", wide, shl(a.tree, splat(n).when(isWithinHalfLane)),
               emit(VSHLL, {a.reg, a.half, n, type}));
  }
}

void addNarrowing(Target& target, VT narrow) {
  const unsigned bits = narrow.laneBits() * 2;
  const VT wide = VT::integer(bits).times(narrow.lanes());
  const VT both = narrow.times(narrow.lanes() * 2);
  const auto cut = [&](const Tree& value) { return unary(Op::Trunc, typed(wide, value)); };
  target.add("narrow", narrow, cut(x), emit(VMOVN, {x, wide}));
  target.add("narrow-two", both, binary(Op::Join, cut(x), cut(y)), emit(VMOVNq, {x, y, wide}));
  const Tree amount = splat(n).when(isWithinHalfLane);
  for (const auto& [op, number] : {std::pair(Op::Add, neon::numberOf("vaddhn.i")),
                                   std::pair(Op::Sub, neon::numberOf("vsubhn.i"))}) {
    target.add("high-halves", narrow, cut(oneUse(lshr(oneUse(binary(op, x, y)), splat(bits / 2)))),
               emit(neonOpcode(number), {x, y, wide}));
  }
  for (const Op shift : {Op::LShr, Op::AShr}) {
    const Tree first = cut(binary(shift, x, amount));
    target.add("narrowing-shift", narrow, first, emit(VSHRN, {x, n, wide}));
    target.add("narrowing-shift-two", both, binary(Op::Join, first, cut(binary(shift, y, amount))),
               emit(VSHRNq, {x, y, n, wide}));
  }
}

}  // namespace

void addResizingPatterns(Target& target) {
  for (const VT narrow : {i8.times(8), i16.times(4), i32.times(2)}) {
    addWidening(target, narrow, Op::SExt);
    addWidening(target, narrow, Op::ZExt);
    addNarrowing(target, narrow);
  }
}

}  // namespace dagcc::armv7
