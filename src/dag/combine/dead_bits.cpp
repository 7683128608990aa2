// Demanded bits on the DAG, like LLVM's SimplifyDemandedBits, with the IR's transfer functions.
//
//     store<i8> (and t1, 255), t2       =>      store<i8> t1, t2
//
// Legalization extends narrow values and computes both halves of wide ones without asking who will
// read them. One sweep from the roots finds the bits of each value that any user reads; a node
// whose operand already has those bits is then bypassed.
#include "dag/combine/combine.h"
#include "dag/known_bits.h"
#include "dag/observer.h"

namespace dagcc::dag {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

// A fact about any other value might rest on dead bits, which are about to change.
ir::KnownBits knownIfConstant(const Dag& dag, Value value) {
  const unsigned width = dag.type(value).bits();
  return dag.op(value) == Op::Constant ? ir::KnownBits::constant(width, dag[value].payload)
                                       : ir::KnownBits{width};
}

uint64_t demandOnOperand(const Dag& dag, Value node, unsigned position, uint64_t demanded) {
  const Node& user = dag[node];
  switch (user.op) {
    case Op::Store: return position == 1 ? lowBits(user.memory().type.bits()) : kAllBits;
    case Op::Splat:
    case Op::BuildVector:
    case Op::InsertLane: return lowBits(user.types[0].laneBits());
    case Op::FromBits: return lowBits(user.types[0].bits());
    case Op::Select: return position == 0 ? kAllBits : demanded;
    case Op::SExtInReg: return demandedOfCastOperand(ir::Op::SExt, demanded, user.payload);
    default: break;
  }
  if (dag.is(node, kOn32Bits)) return lowBits(32);
  const ir::Op irOp = dag.info(user.op).irOp;
  if (!is(irOp, ir::kBinary) || !user.types[0].isScalarInteger()) return kAllBits;
  const Value right = dag.operand(node, 1);
  // All of a shift's amount is demanded, so what is known of it stays true.
  if (isShift(irOp) && position == 1) return kAllBits;
  return demandedOfOperand(irOp, 0, position, demanded, knownIfConstant(dag, dag.operand(node, 0)),
                           isShift(irOp) ? knownBits(dag, right) : knownIfConstant(dag, right));
}

bool changesOnlyDeadBits(const Dag& dag, Value node, uint64_t demanded) {
  const Op op = dag.op(node);
  if (op == Op::SExtInReg) return (demanded & ~lowBits(dag[node].payload)) == 0;
  if (op != Op::And && op != Op::Or && op != Op::Xor) return false;
  const auto constant = dag.constantValue(dag.operand(node, 1));
  return constant && (demanded & (op == Op::And ? ~*constant : *constant)) == 0;
}

// The operation that gives just the low result of a wide one.
std::optional<Op> lowHalfOf(Op op) {
  if (op == Op::AddWide) return Op::Add;
  if (op == Op::SubWide) return Op::Sub;
  return op == Op::MulWideS || op == Op::MulWideU ? std::optional(Op::Mul) : std::nullopt;
}

Value rightLowOperand(const Dag& dag, Value wide) {
  return dag.operand(wide, dag[wide].operandCount / 2);
}

}  // namespace

void removeDeadBits(Dag& dag) {
  struct Demand {
    uint64_t first = 0;
    bool readsSecond = false;
  };
  IdVector<NodeId, Demand> demands(dag.nodeCount());
  const auto read = [&](Value value, uint64_t bits) {
    Demand& demand = demands[value.node()];
    demand.first |= value.result() == 0 ? bits : 0;
    demand.readsSecond |= value.result() != 0 && bits != 0;
  };
  dag.updateTracked();
  bool hasChanged = false;
  Values narrowed;
  for (size_t i = dag.order().size(); i-- > 0;) {
    const Value node = dag.order()[i];
    const Demand demand = demands[node.node()];
    const uint64_t demanded = demand.first & lowBits(dag.type(node).laneBits());
    if (changesOnlyDeadBits(dag, node, demanded)) {
      const Value operand = dag.operand(node, 0);
      if (dag.observer) dag.observer->ruleApplies(dag, "dead-bits", nullptr);
      dag.replace(node, {&operand, 1});
      hasChanged = true;
      read(operand, demanded);
      continue;
    }
    if (!demand.readsSecond && lowHalfOf(dag.op(node))) {
      narrowed.push_back(node);
      read(dag.operand(node, 0), kAllBits);
      read(rightLowOperand(dag, node), kAllBits);
      continue;
    }
    for (unsigned position = 0; position < dag[node].operandCount; ++position) {
      const Value operand = dag.operand(node, position);
      if (dag.type(operand).isScalarInteger() && dag.op(operand) != Op::Constant)
        read(operand, demandOnOperand(dag, node, position, demanded));
    }
  }
  // A variable's value may now be wrong in the bits that nobody reads.
  std::erase_if(dag.tracked, [&](const auto& entry) {
    return hasChanged && std::ranges::any_of(entry.second, [&](Value part) {
             const uint64_t all = lowBits(dag.type(part).bits());
             return dag.type(part).isScalarInteger() && dag[part].operandCount != 0 &&
                    !dag.is(part, kChained) &&
                    (part.result() != 0 || (demands[part.node()].first & all) != all);
           });
  });

  // Nodes are made only after the analysis. A new node might be identical to an old one that is
  // still to be simplified, and would then be changed with it.
  for (const Value node : narrowed) {
    dag.loc = dag[node].loc;
    dag.sequence = dag[node].sequence;
    const Value right = rightLowOperand(dag, node);
    const Value results[] = {dag.binary(*lowHalfOf(dag.op(node)), dag.operand(node, 0), right),
                             dag.undef(dag.word)};
    if (dag.observer) dag.observer->ruleApplies(dag, "dead-high-word", nullptr);
    dag.replace(node, results);
  }
}

}  // namespace dagcc::dag
