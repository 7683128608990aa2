// All that the front end and the IR passes know about a target.
//
// Targets are little-endian, with 8-bit `char`, 16-bit `short`, 32-bit `int`, 64-bit `long long`
// and IEEE floats, each aligned to its size.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/abi.h"
#include "ir/predicate.h"

namespace dagcc::ir {

enum class FloatFormat : uint8_t { Binary64, Binary128 };  // Of IEEE 754.

// `va_list` starts with a pointer to arguments that are laid out in word-sized slots.
enum class VaListStyle : uint8_t {
  // `void *`, aligned up to the argument's alignment, at most two words, and advanced.
  Pointer,
  Cursor,  // The same, as the one member of a struct.
  // `{ char *base; int offset; }`. A `double` whose offset is below `floatSaveBytes` came in a
  // register and is saved that many bytes lower. Slots are never skipped for alignment.
  BaseAndOffset,
};

// A letter of an `asm` constraint that asks for a constant in some range.
struct ImmediateConstraint {
  char letter;
  bool (*accepts)(int64_t);
};

// What the front end needs to know to read an `asm` statement.
struct AsmDialect {
  // The letters that ask for a register, beyond `r`. The first is for floats.
  std::string_view registerLetters;
  std::span<const ImmediateConstraint> immediates;
  std::string_view stackPointerNames;  // Separated by spaces.
  // For `asm goto`, as formats: an instruction that sets an operand to a number, and a jump.
  std::string_view setOperand, jump;
};

// A routine of the run-time library for Binary128, which takes and gives it as two words.
struct QuadRoutine {
  // clang-format off
  enum Operation : uint8_t {
    Add, Subtract, Multiply, Divide, Equal, NotEqual, Less, Greater, LessEqual, GreaterEqual,
    FromSigned, FromUnsigned, FromDouble, ToSigned, ToUnsigned, ToDouble,
  };
  // clang-format on
  Operation operation;
  std::string_view name;
  std::optional<int> lastArgument;  // A constant, such as the code of a rounding mode.
  Predicate holdsIf = {};           // For a comparison: how its result compares with 0.
};

struct TargetOptions {
  bool simd = true;  // -mno-simd
  // -munaligned-access or -mno-unaligned-access. Each target has its own default.
  std::optional<bool> unalignedAccess;
  bool positionIndependent = false;
  bool semanticInterposition = false;  // The dynamic linker may replace exported definitions.
  bool sharedLibrary = false;          // The code may be in one: -fPIC, but not -fPIE.
  bool shortEnums = false;             // -fshort-enums
  bool functionSections = false;       // -ffunction-sections
  bool dataSections = false;           // -fdata-sections
  // The optional instructions that -mcpu= and its like allow, as bits that the target defines.
  unsigned features = 0;
};

// What a target makes of the value of -march=.
struct Architecture {
  unsigned features = 0;
  std::string lacking;  // If it is refused: the part of it that dagcc has no code for.
};

// The level 1 data cache, as struct layout weighs it.
struct CacheModel {
  unsigned lineBytes = 64;
  unsigned capacity = 32 << 10;
  // How many instructions take as long as a miss. A processor that runs out of order hides part of
  // a miss, unless the next address waits for it.
  unsigned missCost = 20;
};

struct LoopModel;
struct TargetIntrinsics;

struct TargetInfo {
  std::string_view name;        // As in --target=.
  std::string_view triple;      // For the text of the IR.
  std::string_view dataLayout;  // Likewise.
  TargetOptions options;

  unsigned wordBytes = 0;  // Of a register, a pointer and `long`.
  unsigned maxVectorAlign = 0;
  unsigned biggestAlign = 0;       // What `aligned` means without an argument.
  bool signExtendsInts = false;    // Whether an `int` in a wider register is kept so, at no cost.
  bool takesAnyAddress = false;    // Whether a misaligned integer needs no splitting.
  bool hasDivider = false;         // Whether integers divide in one instruction, and not by a call.
  bool hasConditionalMove = true;  // If not, a select costs a branch.
  bool charIsSigned = false;
  bool wcharIsSigned = false;
  bool unnamedBitFieldsAlign = false;  // Whether they raise their struct's alignment.
  FloatFormat longDouble = FloatFormat::Binary64;
  std::span<const QuadRoutine> quadRoutines;  // If that is Binary128.
  // The sizes that a load-linked, store-conditional loop can have. Larger objects take a lock.
  unsigned leastAtomicBytes = 0, mostAtomicBytes = 0;
  bool hasLandingPads = false;
  // "NAME=VALUE", beyond the macros that follow from the sizes above.
  std::vector<std::string_view> macros;
  AsmDialect inlineAsm;

  CallingConvention convention;
  VaListStyle vaList = VaListStyle::Cursor;
  unsigned floatSaveBytes = 0;

  CacheModel cache;
  std::vector<Shape> vectorShapes;  // Those that have registers; none under -mno-simd.
  // Without one, loops are neither vectorized nor strength-reduced.
  const LoopModel* loopModel = nullptr;
  const TargetIntrinsics* intrinsics = nullptr;
};

}  // namespace dagcc::ir
