// ARM's custom lowering: conditions in flags, 64-bit shifts, and the run-time library.
#include "dag/known_bits.h"
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using namespace dag;

struct FlagTest {
  Value flags;
  Condition condition;
};

// After `vcmp`, unordered operands set C and V.
Condition conditionFor(Predicate predicate) {
  constexpr std::pair<Predicate, Condition> kHalf[] = {
      {Predicate::Eq, kEq},   {Predicate::SLt, kLt},  {Predicate::SGt, kGt},
      {Predicate::ULt, kLo},  {Predicate::UGt, kHi},  {Predicate::FOEq, kEq},
      {Predicate::FOGt, kGt}, {Predicate::FOGe, kGe}, {Predicate::FOLt, kMi},
      {Predicate::FOLe, kLs}, {Predicate::FUno, kVs}};
  for (const auto& [listed, condition] : kHalf) {
    if (listed == predicate) return condition;
  }
  return static_cast<Condition>(conditionFor(negated(predicate)) ^ 1);
}

bool fitsCompare(int64_t value) { return isRotatedByte(value) || isRotatedByte(-value); }

FlagTest compareIntegers(Dag& dag, Predicate predicate, Value left, Value right) {
  const std::optional<int64_t> constant = dag.constantValue(right);
  if (constant == 0 && isEquality(predicate) && dag.op(left) == Op::And && dag.hasOneUse(left))
    return {dag.make(kTest, kFlags, {dag.operand(left, 0), dag.operand(left, 1)}),
            conditionFor(predicate)};
  // The sign alone can come from the instruction that computed the value.
  const bool isNegative = constant == 0 && predicate == Predicate::SLt;
  const bool isNotNegative = (constant == 0 && predicate == Predicate::SGe) ||
                             (constant == -1 && predicate == Predicate::SGt);
  if (isNegative || isNotNegative)
    return {dag.make(kCompare, kFlags, {left, dag.constant(i32, 0)}), isNegative ? kMi : kPl};

  if (constant && !isEquality(predicate) && !fitsCompare(*constant)) {
    // x < c is x <= c - 1, and so on. The limits, where that would wrap, all fit as they are.
    const int64_t adjacent =
        *constant + (has(predicate, ir::kIfLess) == has(predicate, ir::kIfEqual) ? 1 : -1);
    if (fitsCompare(adjacent) && fitsSigned(adjacent, 32)) {
      right = dag.constant(i32, adjacent);
      predicate = toggled(predicate, ir::kIfEqual);
    }
  }
  // Only the second operand passes through the shifter.
  if (!constant && isShift(dag.op(left)) && !isShift(dag.op(right)))
    return {dag.make(kCompare, kFlags, {right, left}), conditionFor(swapped(predicate))};
  return {dag.make(kCompare, kFlags, {left, right}), conditionFor(predicate)};
}

// A comparison has been lowered by the time its user is, so it is recognized in that form.
FlagTest asFlagTest(Dag& dag, Value condition) {
  if (dag.op(condition) == kSelectOn && dag.constantValue(dag.operand(condition, 1)) == 1 &&
      dag.constantValue(dag.operand(condition, 2)) == 0)
    return {dag.operand(condition, 0), static_cast<Condition>(dag[condition].payload)};
  return compareIntegers(dag, Predicate::Ne, condition, dag.constant(i32, 0));
}

Value asBoolean(Dag& dag, FlagTest test) {
  return dag.make(kSelectOn, i32, {test.flags, dag.constant(i32, 1), dag.constant(i32, 0)},
                  test.condition);
}

Values lowerCompare(Dag& dag, Value compare) {
  const Predicate predicate = dag[compare].predicate();
  const Value left = dag.operand(compare, 0);
  const Value right = dag.operand(compare, 1);
  if (dag.type(left) == i32) return {asBoolean(dag, compareIntegers(dag, predicate, left, right))};
  return {asBoolean(dag, {dag.make(kCompare, kFlags, {left, right}), conditionFor(predicate)})};
}

Values lowerWideCompare(Dag& dag, Value compare) {
  const Value flags = dag.node(kCompareWide, {kFlags}, dag.operands(compare));
  return {asBoolean(dag, {flags, conditionFor(dag[compare].predicate())})};
}

Values lowerBranch(Dag& dag, Value branch) {
  const FlagTest test = asFlagTest(dag, dag.operand(branch, 1));
  return {dag.make(kBranchOn, kChain, {dag.operand(branch, 0), test.flags}, test.condition)};
}

// The result starts as the false value and is overwritten, so that should be the one that is least
// missed: not a constant, which can be an immediate, and best the old value of a variable.
Values lowerSelect(Dag& dag, Value select) {
  const FlagTest test = asFlagTest(dag, dag.operand(select, 0));
  const Value ifTrue = dag.operand(select, 1);
  const Value ifFalse = dag.operand(select, 2);
  const auto fitness = [&](Value value) {
    return dag.op(value) == Op::Constant ? 0 : dag.op(value) == Op::Register ? 2 : 1;
  };
  if (fitness(ifTrue) > fitness(ifFalse))
    return {
        dag.make(kSelectOn, dag.type(select), {test.flags, ifFalse, ifTrue}, test.condition ^ 1)};
  return {dag.make(kSelectOn, dag.type(select), {test.flags, ifTrue, ifFalse}, test.condition)};
}

// A shift by a negative amount, or by 32 or more, gives zero. So the bits that cross between the
// halves can be or-ed in for both cases, an amount below 32 and one above, with no branch.
Values lowerWideShift(Dag& dag, Value shift) {
  const Op op = dag.op(shift);
  const Value amount = dag.half(dag.operand(shift, 1), 0);
  if ((knownBits(dag, amount).known() & 32) != 0) return {};
  const bool isLeft = op == Op::Shl;
  const Value from = dag.half(dag.operand(shift, 0), isLeft ? 0 : 1);
  const Value to = dag.half(dag.operand(shift, 0), isLeft ? 1 : 0);
  const auto by = [&](Shift kind, Value value, Value count) {
    return dag.constantValue(value) == 0 ? value
                                         : dag.make(kShiftByByte, i32, {value, count}, kind);
  };
  const Shift kind = isLeft ? kLsl : op == Op::LShr ? kLsr : kAsr;
  const Value rest = dag.binary(Op::Sub, dag.constant(i32, 32), amount);
  const Value beyond = dag.binary(Op::Sub, amount, 32);

  const Value kept = by(isLeft ? kLsl : kLsr, to, amount);
  const Value within = dag.binary(Op::Or, kept, by(isLeft ? kLsr : kLsl, from, rest));
  const Value across = by(kind, from, beyond);
  // An arithmetic shift gives the sign instead of zero, so there a choice is needed.
  const Value filled =
      kind == kAsr ? dag.select(dag.compare(i32, Predicate::SGe, beyond, dag.constant(i32, 0)),
                                across, within)
                   : dag.binary(Op::Or, within, across);
  const Value emptied = by(kind, from, amount);
  return {dag.make(Op::Join, i64, {isLeft ? emptied : filled, isLeft ? filled : emptied})};
}

Values fuseWideProduct(Dag& dag, Value sum) {
  for (const unsigned side : {0, 2}) {
    const Value product = dag.operand(sum, side);
    const Op op = dag.op(product);
    if ((op != Op::MulWideS && op != Op::MulWideU) || product.result() != 0 ||
        dag.operand(sum, side + 1) != product.sibling(1) || dag[product].uses > 2)
      continue;
    const Value fused = dag.make(op == Op::MulWideS ? kMulAddWideS : kMulAddWideU, {i32, i32},
                                 {dag.operand(sum, 2 - side), dag.operand(sum, 3 - side),
                                  dag.operand(product, 0), dag.operand(product, 1)});
    return {fused, fused.sibling(1)};
  }
  return {};
}

// NEON multiplies into 64-bit lanes only from 32-bit ones. Any other product is done lane by lane.
Values keepLongProduct(Dag& dag, Value product) {
  const Op extend = dag.op(dag.operand(product, 0));
  const bool isLong =
      (extend == Op::SExt || extend == Op::ZExt) && dag.op(dag.operand(product, 1)) == extend;
  return isLong ? Values{product} : Values();
}

// Each half is the bits of a double, which unlike a load can be hoisted or rematerialized.
Values lowerConstantVector(Dag& dag, Value vector) {
  const VT type = dag.type(vector);
  uint64_t halves[2] = {};
  for (unsigned i = 0, bit = 0; i < type.lanes(); ++i, bit += type.laneBits()) {
    const Value lane = dag.operand(vector, i);
    if (dag.op(lane) != Op::Constant) return {};
    halves[bit / 64] |= truncateTo(dag[lane].payload, type.laneBits()) << bit % 64;
  }
  const Value low = dag.constant(f64, halves[0]);
  if (type.bytes() == 8) return {dag.cast(Op::Bitcast, low, type)};
  const Value both = dag.make(Op::BuildVector, f64.times(2), {low, dag.constant(f64, halves[1])});
  return {dag.cast(Op::Bitcast, both, type)};
}

// The routines of ARM's run-time ABI.
struct Libcall {
  Op op;
  VT type, operandType;
  std::string_view name;
  unsigned result = 0;  // A `divmod` gives the quotient and then the remainder.
};
constexpr Libcall kLibcalls[] = {
    // Hardware divide is optional on ARMv7-A, and the Cortex-A9 has none.
    {Op::SDiv, i32, i32, "__aeabi_idiv"},     {Op::SRem, i32, i32, "__aeabi_idivmod", 1},
    {Op::UDiv, i32, i32, "__aeabi_uidiv"},    {Op::URem, i32, i32, "__aeabi_uidivmod", 1},
    {Op::SDiv, i64, i64, "__aeabi_ldivmod"},  {Op::SRem, i64, i64, "__aeabi_ldivmod", 1},
    {Op::UDiv, i64, i64, "__aeabi_uldivmod"}, {Op::URem, i64, i64, "__aeabi_uldivmod", 1},
    {Op::SIToFP, f32, i64, "__aeabi_l2f"},    {Op::SIToFP, f64, i64, "__aeabi_l2d"},
    {Op::UIToFP, f32, i64, "__aeabi_ul2f"},   {Op::UIToFP, f64, i64, "__aeabi_ul2d"},
    {Op::FPToSI, i64, f32, "__aeabi_f2lz"},   {Op::FPToSI, i64, f64, "__aeabi_d2lz"},
    {Op::FPToUI, i64, f32, "__aeabi_f2ulz"},  {Op::FPToUI, i64, f64, "__aeabi_d2ulz"},
};

}  // namespace

void addActions(Target& target) {
  target.custom(Op::SetCC, i32, lowerCompare);
  target.custom(Op::CompareWide, i32, lowerWideCompare);
  target.custom(Op::AddWide, i32, fuseWideProduct);
  target.custom(Op::BranchIf, i32, lowerBranch);
  for (const VT type : {i32, f32, f64}) target.custom(Op::Select, type, lowerSelect);
  for (const Op op : {Op::Shl, Op::LShr, Op::AShr}) target.custom(op, i64, lowerWideShift);
  if (target.info.options.simd) target.custom(Op::Mul, i64.times(2), keepLongProduct);
  for (const VT type : kVectorTypes) {
    if (target.info.options.simd && type.laneBits() != 64)
      target.custom(Op::BuildVector, type, lowerConstantVector);
  }
  for (const Libcall& call : kLibcalls) {
    if (!target.info.hasDivider || call.type != i32)
      target.libcall(call.op, call.type, call.operandType, call.name, call.result);
  }
}

}  // namespace dagcc::armv7
