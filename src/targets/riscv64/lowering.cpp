// Custom lowering: it joins a comparison to the branch or the select that uses it, and gives a node
// of its own to each 32-bit operation that would otherwise need its operands extended.
#include <algorithm>

#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using namespace dag;

struct Test {
  Condition condition;
  Value left, right;

  Test inverted() const { return {static_cast<Condition>(condition ^ 1), left, right}; }
};

// In the order of Condition.
constexpr Predicate kPredicates[] = {Predicate::Eq,  Predicate::Ne,  Predicate::SLt, Predicate::SGe,
                                     Predicate::SGt, Predicate::SLe, Predicate::ULt, Predicate::UGe,
                                     Predicate::UGt, Predicate::ULe};

// A branch takes no immediate, but zero has a register. So `x < 1` is best tested as `x <= 0`.
constexpr std::tuple<Condition, int64_t, Condition> kNextToZero[] = {
    {kLt, 1, kLe}, {kGe, 1, kGt}, {kGt, -1, kGe}, {kLe, -1, kLt}};

Test asTest(Dag& dag, Value condition) {
  const Value zero = dag.constant(i64, 0);
  if (dag.op(condition) != Op::SetCC) return {kNe, condition, zero};
  const Predicate predicate = dag[condition].predicate();
  const Value left = dag.operand(condition, 0);
  const Value right = dag.operand(condition, 1);
  // Floats are compared into a register, by instructions that give 0 for a NaN.
  if (dag.type(left).isFloat()) {
    if (!has(predicate, ir::kIfUnordered)) return {kNe, condition, zero};
    return {kEq, dag.compare(i64, negated(predicate), left, right), zero};
  }
  const auto code = static_cast<Condition>(std::ranges::find(kPredicates, predicate) - kPredicates);
  for (const auto& [given, constant, withZero] : kNextToZero) {
    if (code == given && dag.constantValue(right) == constant) return {withZero, left, zero};
  }
  return {code, left, right};
}

Values lowerBranch(Dag& dag, Value branch) {
  const Test test = asTest(dag, dag.operand(branch, 1));
  return {
      dag.make(kBranchCC, kChain, {dag.operand(branch, 0), test.left, test.right}, test.condition)};
}

// The result takes the register of the first value, and the second may be moved over it. The best
// for that is a value from another block, which is often the variable that is being assigned. The
// worst is a constant, which the move can make by itself.
int meritAsFirst(const Dag& dag, Value value) {
  const Op op = dag.op(value);
  if (op == Op::Register || op == Op::AssertSExt || op == Op::AssertZExt) return 2;
  return op == Op::Constant ? 0 : 1;
}

Values lowerSelect(Dag& dag, Value select) {
  Test test = asTest(dag, dag.operand(select, 0));
  Value first = dag.operand(select, 1);
  Value second = dag.operand(select, 2);
  if (meritAsFirst(dag, second) > meritAsFirst(dag, first)) {
    std::swap(first, second);
    test = test.inverted();
  }
  return {dag.make(kSelectCC, dag.type(select), {first, second, test.left, test.right},
                   test.condition)};
}

constexpr std::pair<Op, Op> kOperationsOn32Bits[] = {
    {Op::Shl, kSllW},   {Op::LShr, kSrlW},  {Op::AShr, kSraW},
    {Op::SDiv, kDivW},  {Op::UDiv, kDivUW}, {Op::SRem, kRemW},
    {Op::URem, kRemUW}, {Op::RotR, kRorW},  {Op::FPToSI, kToIntW}};

Values lowerTo32Bits(Dag& dag, Value node) {
  const Op op = dag.op(node);
  Values operands(dag.operands(node));
  // A shift by a constant stays a 64-bit one, which the combine rules understand. Patterns still
  // make it a `w` instruction, if its extension is needed in the end.
  const bool isByConstant = dag.op(operands.back()) == Op::Constant;
  if (isByConstant && (op == Op::LShr || op == Op::AShr)) return {};
  for (Value& operand : operands) {
    if (dag.type(operand) == i32) operand = dag.cast(Op::AnyExt, operand, i64);
  }
  const Op own = std::ranges::find(kOperationsOn32Bits, op, &std::pair<Op, Op>::first)->second;
  const Value result = isByConstant && op == Op::Shl
                           ? dag.extendInReg(dag.node(op, {i64}, operands), 32, Extension::Sign)
                           : dag.node(own, {i64}, operands);
  return {dag.cast(Op::Trunc, result, i32)};
}

}  // namespace

void addActions(Target& target) {
  target.custom(Op::BranchIf, i64, lowerBranch);
  for (const VT type : {i64, f32, f64}) target.custom(Op::Select, type, lowerSelect);
  for (const auto& [op, own] : kOperationsOn32Bits) {
    if (own != kRorW || has(target.info, kZbb)) target.custom(op, i32, lowerTo32Bits);
  }
}

}  // namespace dagcc::riscv64
