// Selection patterns for NEON. One instruction serves d and q registers and every width of lane.
//
// NEON has no integer division, no double-precision arithmetic, and little for 64-bit lanes. Having
// no pattern, those are done lane by lane.
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using namespace dag;
using namespace dag::trees;
using neon::numberOf;

// The word that fills a narrow lane may have anything above it.
uint64_t laneOfSplat(const Dag& dag, Value splat) {
  return truncateTo(dag[dag.operand(splat, 0)].payload, dag.type(splat).laneBits());
}
bool isAllOnes(const Dag& dag, Value splat) {
  return laneOfSplat(dag, splat) == lowBits(dag.type(splat).laneBits());
}
bool isWithinLane(const Dag& dag, Value splat) {
  return dag[dag.operand(splat, 0)].payload < dag.type(splat).laneBits();
}

bool isRightShift(const Dag& dag, Value splat) {
  return isWithinLane(dag, splat) && laneOfSplat(dag, splat) != 0;
}

// The last use of a value that this block computes, so that its register may be overwritten.
bool isSpent(const Dag& dag, Value value) {
  if (dag.op(value) == Op::Bitcast && dag.hasOneUse(value)) value = dag.operand(value, 0);
  return dag.hasOneUse(value) && dag.op(value) != Op::Register && dag.op(value) != Op::Splat;
}

// An instruction can hold a lane in which only one byte is not all zeros, or not all ones.
template <unsigned Bits>
void addShiftedBytes(Target& target, VT type) {
  const auto lane = [](int64_t value) -> int64_t { return truncateTo(value, Bits); };
  const auto inverted = [](int64_t value) -> int64_t { return truncateTo(~value, Bits); };
  target.add("splat-shifted-byte", type, splat(n), emit(VMOVshifted, {apply(lane, n), type}));
  target.add("splat-inverted-byte", type, splat(n), emit(VMVNshifted, {apply(inverted, n), type}));
}

void addLanes(Target& target, VT type) {
  const unsigned bits = type.laneBits();
  for (const unsigned size : {64, 128}) {
    const Tree lane = unary(Op::ExtractLane, typed(type.times(size / bits), x)).as(inner);
    if (bits != 64) target.add("splat-lane", type, splat(lane), emit(VDUPlane, {x, inner, type}));
  }
  const Tree insert = binary(Op::InsertLane, x, y);
  const Tree extract = unary(Op::ExtractLane, typed(type, x));
  target.add("vector-zero", type, splat(0), emit(VMOVi, {0, i32}));
  if (type.lane() == f64) {
    target.add("splat", type, splat(x), emit(VJOIN, {x, x}));
    target.add("join", type, binary(Op::BuildVector, x, y), emit(VJOIN, {x, y}));
    target.add("insert-lane", type, insert, emit(VSETd, {x, root, y}));
    target.add("extract-lane", f64, extract, emit(VGETd, {x, root}));
  } else if (type == f32.times(4)) {
    target.add("splat", type, splat(x), emit(VDUPs, {x}));
    target.add("insert-lane", type, insert, emit(VSETs, {x, root, y}));
    target.add("extract-lane", f32, extract, emit(VGETs, {x, root}));
  } else if (type.isFloat()) {
    target.add("splat", type, splat(x), emit(VDUPs, {x}));
    target.add("insert-lane", type, insert, emit(VSET, {x, root, type, emit(VMOVrs, {y})}));
    target.add("extract-lane", f32, extract, emit(VMOVsr, {emit(VGET32, {x, root, type})}));
  } else if (bits == 64) {
    const Output lane = emit(VMOVdrr, {emit(MOVi, {n}), emit(MOVi, {0})});
    target.add("splat-byte", type, splat(n), emit(VJOIN, {lane, lane}));
  } else {
    target.add("splat-ones", type, splat(n).when(isAllOnes), emit(VMOVi, {0xff, i8}));
    target.add("splat-byte", type, splat(n), emit(VMOVi, {n, type}));
    if (bits == 8) {
      const auto lowByte = [](int64_t value) { return value & 0xff; };
      target.add("splat-byte", type, splat(n), emit(VMOVi, {apply(lowByte, n), type}));
    } else {
      (bits == 16 ? addShiftedBytes<16> : addShiftedBytes<32>)(target, type);
    }
    target.add("splat", type, splat(x), emit(VDUP, {x, type}));
    target.add("insert-lane", type, insert, emit(VSET, {x, root, type, y}));
    target.add("extract-lane", i32, extract, emit(bits == 32 ? VGET32 : VGETu, {x, root, type}));
  }
}

void addReshaping(Target& target, VT type) {
  target.add("reinterpret", type, unary(Op::Bitcast, x), x);
  // The three forms differ in which operand they overwrite.
  const Tree mask = typed(type.asInteger(), x);
  if (type.lane() == i8) {
    target.add("vector-select", type, select(mask.when(isSpent), y, z), emit(VBSL, {x, y, z}));
    target.add("insert-if-true", type, select(mask, y, Tree(z).when(isSpent)),
               emit(VBIT, {z, y, x}));
    target.add("insert-if-false", type, select(mask, Tree(y).when(isSpent), z),
               emit(VBIF, {y, z, x}));
  }
  target.add("vector-select", type, select(mask, y, z), emit(VBSL, {x, y, z}));
  const unsigned bits = type.laneBits();
  target.add("slide", type, binary(Op::Slide, x, y), emit(VEXT, {x, y, root, type}));
  target.add("reverse", type, unary(Op::Reverse, x),
             bits == 64 ? emit(VEXT, {x, x, laneIndex(1), type})
                        : emit(type.bytes() == 16 ? VREVq : VREV, {x, type}));
  if (type.bytes() == 16) {
    if (type.lanes() > 2) target.add("join", type, binary(Op::Join, x, y), emit(VJOIN, {x, y}));
    return;
  }
  target.add("half", type, unary(Op::Half, x), emit(VGETd, {x, root}));
  target.add("from-bits", type, binary(Op::FromBits, x, y), emit(VMOVdrr, {x, y}));
}

void addIntegerArithmetic(Target& target, VT type) {
  const unsigned bits = type.laneBits();
  const Tree notY = bitXor(y, splat(n).when(isAllOnes));
  target.add("vector-add", type, add(x, y), emit(VADD, {x, y, type}));
  target.add("vector-sub", type, sub(x, y), emit(VSUB, {x, y, type}));
  target.add("vector-and", type, bitAnd(x, y), emit(VAND, {x, y}));
  target.add("vector-or", type, bitOr(x, y), emit(VORR, {x, y}));
  target.add("vector-xor", type, bitXor(x, y), emit(VEOR, {x, y}));
  target.add("vector-not", type, notY, emit(VMVN, {y}));
  target.add("vector-and-not", type, bitAnd(x, notY), emit(VBIC, {x, y}));
  target.add("vector-or-not", type, bitOr(x, notY), emit(VORN, {x, y}));

  // A register shifts right by a negative amount, of which only the low byte counts.
  const Tree constant = splat(n).when(isWithinLane);
  const Output negated = emit(VNEG, {y, i8});
  target.add("vector-shift", type, shl(x, constant), emit(VSHLi, {x, n, type}));
  target.add("vector-shift", type, lshr(x, constant), emit(VSHRu, {x, n, type}));
  target.add("vector-shift", type, ashr(x, constant), emit(VSHRs, {x, n, type}));
  target.add("vector-shift", type, shl(x, y), emit(VSHLu, {x, y, type}));
  target.add("vector-shift", type, lshr(x, y), emit(VSHLu, {x, negated, type}));
  target.add("vector-shift", type, ashr(x, y), emit(VSHLs, {x, negated, type}));
  for (const auto& [op, kind] : {std::pair(Op::LShr, machine::ElementType::Unsigned),
                                 std::pair(Op::AShr, machine::ElementType::Signed)}) {
    target.add("vector-shift-add", type, add(z, oneUse(binary(op, x, splat(n).when(isRightShift)))),
               emit(neonOpcode(numberOf("vsra.*")), {z, x, n, machine::ElementType{kind, bits}}));
  }
  if (bits == 64) return;

  const Tree test = setcc(oneUse(bitAnd(x, y)), splat(0)).with(Predicate::Ne);
  target.add("vector-test", type, test, emit(neonOpcode(numberOf("vtst.")), {x, y, type}));
  target.add("vector-leading-zeros", type, unary(Op::Ctlz, x),
             emit(neonOpcode(numberOf("vclz.i")), {x, type}));
  if (bits == 8)
    target.add("vector-ones", type, unary(Op::Ctpop, x),
               emit(neonOpcode(numberOf("vcnt.")), {x, type}));
  target.add("vector-negate", type, sub(splat(0), x), emit(VNEG, {x, type}));
  target.add("vector-abs", type, unary(Op::Abs, x), emit(VABS, {x, type}));
  target.add("vector-mul", type, mul(x, y), emit(VMUL, {x, y, type}));
  target.add("vector-mul-add", type, add(z, oneUse(mul(x, y))), emit(VMLA, {z, x, y, type}));
  target.add("vector-mul-sub", type, sub(z, oneUse(mul(x, y))), emit(VMLS, {z, x, y, type}));
  const std::pair<Op, Opcode> extremes[] = {
      {Op::SMin, VMINs}, {Op::UMin, VMINu}, {Op::SMax, VMAXs}, {Op::UMax, VMAXu}};
  for (const auto& [op, opcode] : extremes)
    target.add("vector-extreme", type, binary(op, x, y), emit(opcode, {x, y, type}));
}

bool mayFlush(const Dag& dag, Value node) { return (dag[node].payload & kMayFlush) != 0; }

// NEON flushes subnormal floats to zero, so its arithmetic serves only fast math. Otherwise VFP
// works on the s registers that make up the vector. A comparison that must be exact has been taken
// apart by now, and signs and conversions come out the same either way.
void addFloatArithmetic(Target& target, VT type) {
  const auto fast = [](Op op, const Tree& left, const Tree& right) {
    return binary(op, left, right).when(mayFlush);
  };
  const Tree product = oneUse(fast(Op::FMul, x, y));
  target.add("float-add", type, fast(Op::FAdd, x, y), emit(VADDv, {x, y, f32}));
  target.add("float-sub", type, fast(Op::FSub, x, y), emit(VSUBv, {x, y, f32}));
  target.add("float-mul", type, fast(Op::FMul, x, y), emit(VMULv, {x, y, f32}));
  target.add("float-mul-add", type, fast(Op::FAdd, z, product), emit(VMLAv, {z, x, y, f32}));
  target.add("float-mul-sub", type, fast(Op::FSub, z, product), emit(VMLSv, {z, x, y, f32}));
  const std::tuple<Op, Opcode, Opcode> exact[] = {{Op::FAdd, VADDs2, VADDs4},
                                                  {Op::FSub, VSUBs2, VSUBs4},
                                                  {Op::FMul, VMULs2, VMULs4},
                                                  {Op::FDiv, VDIVs2, VDIVs4}};
  for (const auto& [op, onTwo, onFour] : exact)
    target.add("float-by-lanes", type, binary(op, x, y),
               emit(type.lanes() == 2 ? onTwo : onFour, {x, y}));
  target.add("float-negate", type, unary(Op::FNeg, x), emit(VNEGv, {x, f32}));
  target.add("float-abs", type, unary(Op::FAbs, x), emit(VABSv, {x, f32}));
  const VT integers = type.asInteger();
  target.add("from-signed", type, unary(Op::SIToFP, typed(integers, x)), emit(VCVTvfs, {x}));
  target.add("from-unsigned", type, unary(Op::UIToFP, typed(integers, x)), emit(VCVTvfu, {x}));
  target.add("to-signed", integers, unary(Op::FPToSI, typed(type, x)), emit(VCVTvsf, {x}));
  target.add("to-unsigned", integers, unary(Op::FPToUI, typed(type, x)), emit(VCVTvuf, {x}));
}

// Only "equal", "greater" and "greater or equal" exist; the rest are swapped or inverted.
Output compareBy(Predicate predicate, VT type, Placeholder left, Placeholder right) {
  constexpr std::pair<Predicate, Opcode> kCompares[] = {
      {Predicate::Eq, VCEQ},    {Predicate::SGt, VCGTs}, {Predicate::SGe, VCGEs},
      {Predicate::UGt, VCGTu},  {Predicate::UGe, VCGEu}, {Predicate::FOEq, VCEQv},
      {Predicate::FOGt, VCGTv}, {Predicate::FOGe, VCGEv}};
  for (const auto& [listed, opcode] : kCompares) {
    if (listed == predicate) return emit(opcode, {left, right, type});
    if (listed == swapped(predicate)) return emit(opcode, {right, left, type});
  }
  if (predicate == Predicate::FOrd)
    return emit(VAND, {emit(VCEQv, {left, left, type}), emit(VCEQv, {right, right, type})});
  return emit(VMVN, {compareBy(negated(predicate), type, left, right)});
}

}  // namespace

void addNeonPatterns(Target& target) {
  target.add("reinterpret", f64, unary(Op::Bitcast, x), x);
  for (const VT type : kVectorTypes) {
    addLanes(target, type);
    addReshaping(target, type);
    if (!type.isFloat()) addIntegerArithmetic(target, type);
    if (type.laneBits() == 64) continue;
    if (type.isFloat()) addFloatArithmetic(target, type);
    for (const Predicate predicate : kTestedPredicates) {
      if (has(predicate, ir::kOnIntegers) == type.isFloat()) continue;
      target.add("vector-compare", type.asInteger(), setcc(typed(type, x), y).with(predicate),
                 compareBy(predicate, type, x, y));
    }
  }
}

}  // namespace dagcc::armv7
