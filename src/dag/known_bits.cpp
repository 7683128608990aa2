// The rules for arithmetic are the IR's own transfer functions. Only the nodes that the IR lacks
// are described here.
#include "dag/known_bits.h"

#include <algorithm>

namespace dagcc::dag {
namespace {

using ir::KnownBits;

// Deeper searches cost more than they find.
constexpr unsigned kDepth = 5;

KnownBits zeroAbove(unsigned width, unsigned bits) {
  return {width, lowBits(width) & ~lowBits(bits)};
}

KnownBits alignedTo(unsigned width, uint64_t align) { return {width, align - 1}; }

KnownBits known(const Dag& dag, Value value, unsigned depth) {
  const Node& node = dag[value];
  const unsigned width = dag.type(value).bits();
  if (node.op == Op::Constant) return KnownBits::constant(width, node.payload);
  if (dag.payloadOf(value) == Payload::Memory && value.result() == 0 &&
      node.memory().extension == Extension::Zero)
    return zeroAbove(width, node.memory().type.bits());
  const auto operand = [&](unsigned i) {
    const Value input = dag.operand(value, i);
    return depth == 0 ? KnownBits{dag.type(input).bits()} : known(dag, input, depth - 1);
  };

  switch (node.op) {
    case Op::Slot: {
      const machine::Slot& slot = dag.function().frame.slots[machine::SlotId(node.payload)];
      return alignedTo(width, slot.kind == machine::Slot::Local ? slot.align : 1);
    }
    case Op::SetCC:
    case Op::CompareWide: return zeroAbove(width, 1);
    case Op::AssertZExt: return zeroAbove(width, node.payload);
    case Op::ExtractLow:
    case Op::ExtractHigh: return zeroAbove(width, node.payload * 8);
    case Op::Select: return operand(1).either(operand(2));
    case Op::SExtInReg:
      return knownCast(ir::Op::SExt, knownCast(ir::Op::Trunc, operand(0), node.payload), width);
    case Op::Trunc:
    case Op::ZExt:
    case Op::SExt: return knownCast(dag.info(node.op).irOp, operand(0), width);
    default: break;
  }
  const ir::Op irOp = dag.info(node.op).irOp;
  if (is(irOp, ir::kBinary)) return knownBinary(irOp, operand(0), operand(1));
  if (is(irOp, ir::kIntrinsic)) return knownUnary(irOp, operand(0));
  return {width};
}

// How many of the top bits are sure to be equal: at least 1.
unsigned signBitsByShape(const Dag& dag, Value value, unsigned depth) {
  const Node& node = dag[value];
  const unsigned width = dag.type(value).bits();
  const auto extendedFrom = [&](unsigned bits, Extension extension) -> unsigned {
    if (extension == Extension::None || bits >= width) return 1;
    return width - bits + (extension == Extension::Sign ? 1 : 0);
  };
  const auto operand = [&](unsigned i) {
    return depth == 0 ? 1 : signBitsByShape(dag, dag.operand(value, i), depth - 1);
  };
  const auto amount = [&] { return dag.constantValue(dag.operand(value, 1)); };

  if (dag.is(value, kOn32Bits)) return extendedFrom(32, Extension::Sign);
  switch (node.op) {
    case Op::Constant: {
      const int64_t number = *dag.constantValue(value);
      return std::countl_zero(static_cast<uint64_t>(number < 0 ? ~number : number)) - (64 - width);
    }
    case Op::Load: return extendedFrom(node.memory().type.bits(), node.memory().extension);
    case Op::SExtInReg:
    case Op::AssertSExt: return extendedFrom(node.payload, Extension::Sign);
    case Op::AssertZExt: return extendedFrom(node.payload, Extension::Zero);
    case Op::SetCC: return extendedFrom(1, Extension::Zero);
    case Op::SExt: return operand(0) + width - dag.type(dag.operand(value, 0)).bits();
    case Op::AShr: return std::min<uint64_t>(width, operand(0) + amount().value_or(0));
    case Op::Shl: return amount() ? std::max<int64_t>(1, operand(0) - *amount()) : 1;
    case Op::Select: return std::min(operand(1), operand(2));
    case Op::SRem: return operand(0);
    case Op::Or:
    case Op::Xor:
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax: return std::min(operand(0), operand(1));
    case Op::Add:
    case Op::Sub: return std::max(2U, std::min(operand(0), operand(1))) - 1;
    case Op::And:
      return std::max(std::min(operand(0), operand(1)), known(dag, value, 1).leadingZeros());
    default: return std::max(1U, known(dag, value, std::min(depth, 2U)).leadingZeros());
  }
}

}  // namespace

KnownBits knownBits(const Dag& dag, Value value) { return known(dag, value, kDepth); }

bool isExtended(const Dag& dag, Value value, unsigned bits, Extension extension) {
  const unsigned width = dag.type(value).bits();
  if (extension == Extension::None || bits >= width) return true;
  if (extension == Extension::Zero) return knownBits(dag, value).leadingZeros() >= width - bits;
  return signBitsByShape(dag, value, kDepth) > width - bits ||
         knownBits(dag, value).leadingZeros() > width - bits;
}

}  // namespace dagcc::dag
