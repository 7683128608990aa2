// What a target says of its calling convention. It answers two questions, argument by argument, and
// both see how many registers the earlier arguments have left:
//
//  - `coerce`: as which scalars does a struct, a union or a vector travel?
//  - `assign`: in which registers, or where on the stack, do those go?
//
// ir/abi_classifier.h asks them, for callers, callees, library calls and `va_arg` alike.
#pragma once

#include <array>
#include <cstdint>

#include "support/id.h"
#include "support/small_vector.h"

namespace dagcc::ir {

struct TargetInfo;

// A scalar or a vector.
struct Shape {
  bool isFloat = false;
  unsigned laneBits = 0;
  unsigned lanes = 1;

  unsigned bytes() const { return (laneBits * lanes + 7) / 8; }
  bool operator==(const Shape&) const = default;
};

enum class AbiRole : uint8_t {
  Named,
  Unnamed,  // An argument that matches `...`, and so also what `va_arg` reads.
  Result,
};

// What the arguments so far have used up.
struct AbiState {
  bool isVariadic = false;
  unsigned integerRegisters = 0;
  uint32_t floatRegisters = 0;  // A count or a mask, as suits the target.
  uint64_t stackBytes = 0;
};

// A scalar or a vector within an aggregate. A vector of one lane is described by its bytes, so that
// it differs from a scalar, and an array of no elements is a field of no bits. A bit-field is the
// smallest integer that holds it, at the byte of its first bit.
struct AbiField {
  Shape shape;
  uint64_t offset = 0;
  bool isInUnion = false;
  bool isInComplex = false;
  bool isPointer = false;
  uint64_t recordAlign = UINT64_MAX;  // The least among the structs and unions around it.
};

// A struct, a union, a vector or a number of two parts, flattened through all its members and
// elements.
struct AbiAggregate {
  // No convention looks inside a larger one that has more than two fields, so that is given none.
  static constexpr uint64_t kMostFlattenedBytes = 64;

  uint64_t size = 0;
  // The largest alignment of a member, or of the vector; `aligned` on the whole does not count.
  uint64_t align = 1;
  uint64_t declaredAlign = 1;  // Here it does.
  uint64_t bitFieldAlign = 1;  // The largest among the declared types of its own bit-fields.
  bool isVector = false;
  bool isComplex = false;
  bool hasPadding = false;            // At any depth.
  bool hasEmptyArrayOrUnion = false;  // Likewise.
  SmallVector<AbiField> fields;
};

// How an aggregate is written in a signature. Scalars always stand as themselves.
struct Passing {
  enum Kind : uint8_t {
    Direct,    // As itself: a vector that has a register.
    Pieces,    // As `[count x piece]`, with the bytes of the value. No argument if `count` is 0.
    Fields,    // As a struct of the first `count` of `fields`, each of which is assigned by itself.
    ByValue,   // As `ptr byval`: the back end copies the bytes into the argument area.
    Indirect,  // As a pointer: to a copy for an argument, `sret` for a result.
    IndirectPieces,  // As `[2 x ptr]`, to a copy of each part of a complex number.
    Refused,         // The ABI has no working way to pass it here.
  };
  Kind kind = Direct;
  Shape piece;
  unsigned count = 0;
  // Of the argument on the stack. For `Pieces`, 0 stands for that of a piece.
  unsigned align = 0;
  std::array<AbiField, 2> fields;
};

// What is assigned together: `count` values of one shape or, if that is 0, a block of memory.
struct AbiArgument {
  Shape shape;
  unsigned count = 1;
  bool isVector = false;  // True also for one lane, which `shape` cannot show.
  uint64_t byValueBytes = 0;
  unsigned byValueAlign = 0;
  unsigned stackAlign = 0;  // On the stack, if that is not the alignment of `shape`.

  bool isByValue() const { return count == 0; }
  uint64_t bytes() const { return isByValue() ? byValueBytes : uint64_t{shape.bytes()} * count; }
};

// A physical register, by the number that the target's back end gives it.
using AbiRegister = Id<struct AbiRegisterTag>;

// The argument is cut into parts of one shape. The first go in `registers`, and any others follow
// each other on the stack.
struct Placement {
  Shape part;
  SmallVector<AbiRegister> registers;
  uint64_t stackOffset = 0;
  uint64_t slotBytes = 0;  // The least that a part takes on the stack.
};

struct CallingConvention {
  Passing (*coerce)(const TargetInfo&, const AbiState&, const AbiAggregate&, AbiRole) = nullptr;
  // A result that cannot be returned in registers takes stack bytes.
  Placement (*assign)(const TargetInfo&, AbiState&, const AbiArgument&, AbiRole) = nullptr;
};

}  // namespace dagcc::ir
