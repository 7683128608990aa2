// Integer promotion: a narrow integer is computed in a word whose upper bits are undefined.
//
// Most operations do not mind what those bits hold. One that does, such as a right shift, a
// division or a comparison, first extends its operands within their words.
#include "dag/legalize/legalize.h"
#include "dag/target.h"
#include "support/fault.h"

namespace dagcc::dag {
namespace {

constexpr Extension kAny = Extension::None, kSign = Extension::Sign, kZero = Extension::Zero;

// The word that holds an operand. Operands of legal types are left as they are.
Value widen(Dag& dag, Value value, Extension extension) {
  const VT type = dag.type(value);
  if (dag.target.isLegal(type)) return value;
  if (dag.op(value) == Op::Undef)
    return extension == kAny ? dag.undef(dag.word) : dag.constant(dag.word, 0);
  if (dag.op(value) == Op::Constant) {
    const bool asSigned = (extension == kAny ? dag.target.extensionOf(type) : extension) == kSign;
    return dag.constant(dag.word, asSigned ? *dag.constantValue(value) : dag[value].payload);
  }
  return dag.extendInReg(dag.operand(value, 0), type.bits(), extension);
}

// How an operation needs its first operand, and the others.
struct Needs {
  Op op;
  Extension first, rest;
};
constexpr Needs kNeeds[] = {
    {Op::Add, kAny, kAny},     {Op::Sub, kAny, kAny},         {Op::Mul, kAny, kAny},
    {Op::And, kAny, kAny},     {Op::Or, kAny, kAny},          {Op::Xor, kAny, kAny},
    {Op::Shl, kAny, kZero},    {Op::LShr, kZero, kZero},      {Op::AShr, kSign, kZero},
    {Op::SDiv, kSign, kSign},  {Op::SRem, kSign, kSign},      {Op::UDiv, kZero, kZero},
    {Op::URem, kZero, kZero},  {Op::SMin, kSign, kSign},      {Op::SMax, kSign, kSign},
    {Op::UMin, kSign, kSign},  {Op::UMax, kSign, kSign},      {Op::Abs, kSign, kAny},
    {Op::Ctpop, kZero, kAny},  {Op::Select, kZero, kAny},     {Op::BranchIf, kAny, kZero},
    {Op::UIToFP, kZero, kAny}, {Op::SIToFP, kSign, kAny},     {Op::FPToSI, kAny, kAny},
    {Op::Store, kAny, kAny},   {Op::ExtractLane, kAny, kAny}, {Op::InsertLane, kAny, kAny},
    {Op::Splat, kAny, kAny},   {Op::BuildVector, kAny, kAny},
};

Value promoteByTable(Dag& dag, Value node) {
  const Node original = dag[node];
  const Needs* needs = std::ranges::find(kNeeds, original.op, &Needs::op);
  if (needs == std::end(kNeeds)) fault("cannot promote '{}'", dag.info(original.op).name);
  Values operands(dag.operands(node));
  for (size_t i = 0; i < operands.size(); ++i) {
    const VT type = dag.type(operands[i]);
    Extension extension = i == 0 ? needs->first : needs->rest;
    // A valid amount is small and positive, so whichever extension is usual will do.
    if (i == 1 && isShift(original.op)) extension = dag.target.extensionOf(type);
    // Adding -1 should not become adding 255.
    if (original.op == Op::Add && dag.op(operands[i]) == Op::Constant) extension = kSign;
    operands[i] = widen(dag, operands[i], extension);
  }
  const VT type = dag.target.isLegal(original.types[0]) ? original.types[0] : dag.word;
  // Zero-extended, the value is not negative, and the signed conversion is the cheaper.
  return dag.node(original.op == Op::UIToFP ? Op::SIToFP : original.op, {type}, operands,
                  original.payload);
}

Value promoteCompare(Dag& dag, Value node) {
  const Predicate predicate = dag[node].predicate();
  const Value left = dag.operand(node, 0);
  const Value right = dag.operand(node, 1);
  // Sign extension keeps unsigned order too, so an unsigned comparison may use either kind.
  const Extension extension = isSigned(predicate) ? kSign : dag.target.extensionOf(dag.type(left));
  const Value wideLeft = widen(dag, left, extension);
  return dag.compare(dag.word, predicate, wideLeft, widen(dag, right, extension));
}

Values promoteLoad(Dag& dag, Value node) {
  Memory memory = dag[node].memory();
  const Extension usual = dag.target.extensionOf(memory.type);
  const Extension other = usual == kZero ? kSign : kZero;
  memory.extension = dag.target.hasLoad(memory.type, usual) ? usual : other;
  Value chain = dag.operand(node, 0);
  const Value wide = dag.load(chain, dag.word, dag.operand(node, 1), memory);
  return loadResults(dag, node, dag.cast(Op::Trunc, wide, dag.type(node)), chain);
}

// The node's value as a word, or in its own type if that is legal.
Value promoted(Dag& dag, Value node) {
  const Op op = dag.op(node);
  const VT type = dag.type(node);
  const Value first = dag.operand(node, 0);
  const unsigned spare = dag.word.bits() - type.bits();
  switch (op) {
    case Op::Trunc:
    case Op::AnyExt: return widen(dag, first, kAny);
    case Op::ZExt: return widen(dag, first, kZero);
    case Op::SExt: return widen(dag, first, kSign);
    case Op::SetCC: return promoteCompare(dag, node);
    case Op::FPToUI: return dag.cast(Op::FPToSI, first, dag.word);
    case Op::Bitcast:
      if (type.isFloat()) return dag.cast(Op::FromBits, widen(dag, first, kAny), type);
      return dag.cast(Op::ToBits, first, dag.word);
    case Op::Ctlz: return dag.binary(Op::Sub, dag.unary(op, widen(dag, first, kZero)), spare);
    case Op::Cttz:
      return dag.unary(op, dag.binary(Op::Or, widen(dag, first, kAny), uint64_t{1} << type.bits()));
    case Op::MulHighS:
    case Op::MulHighU: {
      const Extension extension = op == Op::MulHighS ? kSign : kZero;
      const Value left = widen(dag, first, extension);
      const Value product = dag.binary(Op::Mul, left, widen(dag, dag.operand(node, 1), extension));
      return dag.binary(op == Op::MulHighS ? Op::AShr : Op::LShr, product, type.bits());
    }
    case Op::Bswap:
      if (!dag.target.isLegal(op, dag.word)) return expandOperation(dag, node)[0];
      return dag.binary(Op::LShr, dag.unary(op, widen(dag, first, kAny)), spare);
    case Op::RotR: return expandOperation(dag, node)[0];
    default: return promoteByTable(dag, node);
  }
}

}  // namespace

Values promoteInteger(Dag& dag, Value node) {
  const Op op = dag.op(node);
  const VT type = dag.type(node);
  const bool isWrapper = op == Op::Trunc && dag.type(dag.operand(node, 0)) == dag.word;
  if (isWrapper || op == Op::Constant || op == Op::Undef) return {};
  if (op == Op::Load) return promoteLoad(dag, node);
  if (Values results = applyAction(dag, node); !results.empty()) return results;

  Value result = promoted(dag, node);
  if (dag.type(result) == type) return {result};
  // Such a target's 32-bit arithmetic extends for free, and later users can count on it.
  if (type == i32 && dag.target.info.signExtendsInts &&
      (op == Op::Add || op == Op::Sub || op == Op::Mul))
    result = dag.extendInReg(result, 32, kSign);
  return {dag.cast(Op::Trunc, result, type)};
}

}  // namespace dagcc::dag
