// Arguments fill 8-byte slots. Slot i, for i below 6, is $(16+i) or $f(16+i) as its type requires,
// and the other of the two goes unused. The rest are on the stack.
#include "targets/sunway/abi.h"

#include <algorithm>

#include "ir/target_info.h"
#include "support/bits.h"
#include "targets/sunway/registers.h"

namespace dagcc::sunway {
namespace {

using ir::AbiArgument, ir::AbiRole, ir::AbiState, ir::Passing, ir::Placement;

constexpr ir::Shape kWord{.laneBits = 64};
// Larger aggregates are copied as a block, not loaded word by word.
constexpr uint64_t kMostBytesInPieces = 64;

bool hasRegister(const ir::TargetInfo& target, ir::Shape shape) {
  if (shape.lanes > 1) return std::ranges::count(target.vectorShapes, shape) != 0;
  return shape.isFloat || shape == kWord;
}

// GCC takes a struct for the one floating value, real or complex, that fills it, if each struct
// around that is aligned as it is. Gives the bits of that value or of its parts; else 0.
unsigned loneFloatBits(const ir::AbiAggregate& type) {
  for (const ir::AbiField& field : type.fields) {
    const unsigned bytes = field.shape.bytes();
    if (field.shape.isFloat && field.shape.lanes == 1 && !field.isInUnion &&
        field.recordAlign >= bytes && type.size == (field.isInComplex ? 2 * bytes : bytes))
      return field.shape.laneBits;
  }
  return 0;
}

// The two parts go as two arguments, and two floating results as well.
Passing coerceComplex(const ir::AbiAggregate& type, AbiRole role) {
  const ir::Shape part = type.fields[0].shape;
  if (role == AbiRole::Result && !part.isFloat)
    return type.size > 8 ? Passing{Passing::Indirect}
                         : Passing{Passing::Pieces, {.laneBits = 2 * part.laneBits}, 1};
  if (role == AbiRole::Unnamed && part == ir::Shape{true, 32}) return {Passing::IndirectPieces};
  return part.laneBits == 128 ? Passing{Passing::Pieces, kWord, 4}
                              : Passing{Passing::Pieces, part, 2};
}

Passing coerce(const ir::TargetInfo& target, const AbiState& /*state*/,
               const ir::AbiAggregate& type, AbiRole role) {
  // The Sunway GCC's callers and its `va_arg` disagree on where such a vector is.
  if (type.isVector && role == AbiRole::Unnamed) return {Passing::Refused};
  if (type.isVector && !type.fields.empty() &&
      std::ranges::count(target.vectorShapes, type.fields[0].shape) != 0)
    return {Passing::Direct};
  if (loneFloatBits(type) == 128) return {Passing::Indirect};
  if (type.isComplex) return coerceComplex(type, role);
  if (role == AbiRole::Result) return {Passing::Indirect};
  // GCC cannot pass a float through `...` unwidened.
  if (role == AbiRole::Unnamed && loneFloatBits(type) == 32) return {Passing::Indirect};
  if (type.size > kMostBytesInPieces) return {Passing::ByValue};
  return {Passing::Pieces, kWord, static_cast<unsigned>((type.size + 7) / 8)};
}

// How many parts an argument has, and their shape.
std::pair<unsigned, ir::Shape> partsOf(const ir::TargetInfo& target, const AbiArgument& argument) {
  if (!argument.isByValue() && hasRegister(target, argument.shape))
    return {argument.count, argument.shape};
  if (argument.shape.bytes() < 8) return {argument.count, kWord};
  return {(argument.bytes() + 7) / 8, kWord};
}

ir::AbiRegister registerFor(ir::Shape part, unsigned number) {
  return ir::AbiRegister((part.lanes > 1 ? vec : part.isFloat ? fpr : gpr)(number).id);
}

// No C function returns two words. The routines for `long double` do, in $16 and $17.
Placement placeResult(const ir::TargetInfo& target, AbiState& state, const AbiArgument& result) {
  const auto [count, part] = partsOf(target, result);
  Placement placement{part};
  unsigned& used = part == kWord ? state.integerRegisters : state.floatRegisters;
  const unsigned first = part == kWord && count == 2 && used == 0 ? kFirstArgument : 0;
  for (unsigned i = 0; i < count; ++i)
    placement.registers.push_back(registerFor(part, first + used++));
  if (used > 2) state.stackBytes = result.bytes();
  return placement;
}

Placement assign(const ir::TargetInfo& target, AbiState& state, const AbiArgument& argument,
                 AbiRole role) {
  if (role == AbiRole::Result) return placeResult(target, state, argument);
  auto [left, part] = partsOf(target, argument);
  Placement placement{.part = part, .slotBytes = 8};
  // A vector takes one slot in a register, but its full size on the stack.
  for (; left > 0 && state.integerRegisters < kRegisterSlots; --left)
    placement.registers.push_back(registerFor(part, kFirstArgument + state.integerRegisters++));
  placement.stackOffset = alignUp(state.stackBytes, part.bytes());
  if (left != 0) state.stackBytes = placement.stackOffset + left * alignUp(part.bytes(), 8);
  return placement;
}

}  // namespace

ir::CallingConvention callingConvention() { return {coerce, assign}; }

}  // namespace dagcc::sunway
