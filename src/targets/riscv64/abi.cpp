// Floats go in fa0-fa7, and so does a struct of one or two floats. A struct of a float and an
// integer takes a register of each kind. All else, and all that matches `...` or finds those
// registers used up, goes as words in a0-a7 and then on the stack, or by reference if it is larger
// than two words. A result goes where a first argument would.
#include "targets/riscv64/abi.h"

#include <algorithm>

#include "support/bits.h"
#include "targets/riscv64/registers.h"

namespace dagcc::riscv64 {
namespace {

using ir::AbiArgument, ir::AbiField, ir::AbiRole, ir::AbiState, ir::Passing, ir::Placement;

constexpr ir::Shape kWord{.laneBits = 64};
constexpr unsigned kPairBytes = 16;

unsigned registersFor(AbiRole role) { return role == AbiRole::Result ? 2 : kArgumentRegisters; }

bool areFloatRegistersLeft(const AbiState& state, unsigned count, AbiRole role) {
  return role != AbiRole::Unnamed && state.floatRegisters + count <= registersFor(role);
}

// The struct's fields as arguments of their own, if the floating-point convention applies to it.
std::optional<Passing> flattened(const AbiState& state, const ir::AbiAggregate& type,
                                 AbiRole role) {
  Passing passing{Passing::Fields};
  unsigned floats = 0;
  for (const AbiField& field : type.fields) {
    if (field.shape.laneBits == 0) continue;
    const bool isPlain = field.shape.lanes == 1 && field.shape.laneBits <= 64 && !field.isInUnion &&
                         !field.isPointer;
    if (!isPlain || passing.count == 2) return std::nullopt;
    passing.fields[passing.count++] = field;
    floats += field.shape.isFloat ? 1 : 0;
  }
  const unsigned integers = passing.count - floats;
  if (floats == 0 || !areFloatRegistersLeft(state, floats, role) ||
      (integers != 0 && state.integerRegisters >= registersFor(role)))
    return std::nullopt;
  // GCC overlooks an empty array or union only beside a real or complex number that fills the rest.
  const AbiField& first = passing.fields[0];
  const bool isOneNumber = type.size == first.shape.bytes() * (first.isInComplex ? 2 : 1) &&
                           first.recordAlign >= first.shape.bytes();
  if (type.hasEmptyArrayOrUnion && !isOneNumber) return std::nullopt;
  return passing;
}

Passing coerce(const ir::TargetInfo& /*target*/, const AbiState& state,
               const ir::AbiAggregate& type, AbiRole role) {
  if (const std::optional<Passing> fields = flattened(state, type, role)) return *fields;
  if (type.size > kPairBytes) return {Passing::Indirect};
  const unsigned align = type.declaredAlign >= kPairBytes ? kPairBytes : 0;
  // GCC aligns the stack even for an empty struct, which then amounts to a word of padding.
  if (type.size == 0 && align != 0 && role == AbiRole::Named && state.stackBytes % kPairBytes != 0)
    return {Passing::Pieces, kWord, 1};
  return {Passing::Pieces, kWord, static_cast<unsigned>((type.size + 7) / 8), align};
}

ir::AbiRegister takeNext(Reg (*bank)(unsigned), unsigned& used) {
  return ir::AbiRegister(bank(kFirstArgument + used++).id);
}

Placement assign(const ir::TargetInfo& /*target*/, AbiState& state, const AbiArgument& argument,
                 AbiRole role) {
  const ir::Shape shape = argument.shape;
  if (shape.isFloat && shape.lanes == 1 && areFloatRegistersLeft(state, argument.count, role)) {
    Placement placement{shape};
    for (unsigned i = 0; i < argument.count; ++i)
      placement.registers.push_back(takeNext(fpr, state.floatRegisters));
    return placement;
  }

  Placement placement{.part = kWord, .slotBytes = 8};
  uint64_t words = shape.bytes() < 8 ? argument.count : (argument.bytes() + 7) / 8;
  const bool isAlignedPair = std::max(argument.stackAlign, argument.byValueAlign) >= kPairBytes;
  // So that `va_arg` finds it aligned, once the registers are saved below the stack arguments.
  if (isAlignedPair && role == AbiRole::Unnamed)
    state.integerRegisters = alignUp(state.integerRegisters, 2);
  for (; words > 0 && state.integerRegisters < registersFor(role); --words)
    placement.registers.push_back(takeNext(gpr, state.integerRegisters));
  placement.stackOffset = alignUp(state.stackBytes, isAlignedPair ? kPairBytes : 8);
  if (words != 0) state.stackBytes = placement.stackOffset + words * 8;
  return placement;
}

}  // namespace

ir::CallingConvention callingConvention() { return {coerce, assign}; }

}  // namespace dagcc::riscv64
