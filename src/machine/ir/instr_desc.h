// What a row of a target's instruction table says: an instruction's text, the kind of each operand,
// and all that it does besides computing its results. Passes read these facts, and never the text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "machine/ir/registers.h"

namespace dagcc::machine {

// How an instruction refers to a symbol. The target's syntax has the spelling.
enum class Relocation : uint8_t {
  None,
  Absolute,
  PcRelative,
  GpRelative,  // From a global pointer.
  Got,         // The symbol's entry in the global offset table.
  Call,        // The linker sends it through the procedure linkage table if need be.
  ThreadLocal,
};

struct OperandSpec {
  enum Kind : uint8_t {
    Def,
    EarlyClobber,  // A def that is written before all inputs are read, and so shares with none.
    Use,
    Tied,            // A use that must be in the register of def number `tiedTo`.
    Base,            // A use or a stack slot. The next operand is an offset from it.
    UseOrImmediate,  // An immediate if it is a constant that the operand accepts.
    Immediate,
    ImmediateOrSymbol,
    Condition,  // The target numbers them so that the lowest bit inverts one.
    Shift,      // Which kind of shift, as the target numbers them.
    Lane,       // The index of a vector's lane or half.
    Element,    // The type of a lane or of a scalar.
    Symbol,     // A global, a library routine, a constant pool entry or a jump table.
    Block,
  };
  Kind kind = Use;
  ClassId cls = kAnyClass;  // With any, the type of the value decides.
  uint8_t tiedTo = 0;
  Relocation relocation = Relocation::None;
  bool isVariadic = false;  // The last operand may stand for any number of its kind.
  Reg fixed;                // If only this register will do.
  // The immediates that can be encoded or, for a block, the distances in bytes. Null accepts all.
  bool (*accepts)(int64_t) = nullptr;

  constexpr bool isDef() const { return kind <= EarlyClobber; }
  constexpr bool takesRegister() const { return kind <= UseOrImmediate; }
  constexpr bool canEncode(int64_t value) const { return !accepts || accepts(value); }
};

// As in "a lane", for messages.
std::string_view describe(OperandSpec::Kind kind);

// The words in which an instruction table is written.
namespace specs {

using Accepts = bool (*)(int64_t);

constexpr OperandSpec def(ClassId cls = kAnyClass) { return {OperandSpec::Def, cls}; }
constexpr OperandSpec earlyClobber(ClassId cls = kAnyClass) {
  return {OperandSpec::EarlyClobber, cls};
}
constexpr OperandSpec use(ClassId cls = kAnyClass) { return {OperandSpec::Use, cls}; }
constexpr OperandSpec defIn(Reg reg) { return {.kind = OperandSpec::Def, .fixed = reg}; }
constexpr OperandSpec useIn(Reg reg) { return {.kind = OperandSpec::Use, .fixed = reg}; }
constexpr OperandSpec tiedTo(uint8_t def) { return {OperandSpec::Tied, kAnyClass, def}; }
constexpr OperandSpec base() { return {OperandSpec::Base}; }
constexpr OperandSpec useOrImm(ClassId cls, Accepts accepts) {
  return {.kind = OperandSpec::UseOrImmediate, .cls = cls, .accepts = accepts};
}
constexpr OperandSpec imm(Accepts accepts = nullptr) {
  return {.kind = OperandSpec::Immediate, .accepts = accepts};
}
constexpr OperandSpec immOrSymbol(Accepts accepts, Relocation relocation) {
  return {.kind = OperandSpec::ImmediateOrSymbol, .relocation = relocation, .accepts = accepts};
}
constexpr OperandSpec symbol(Relocation relocation) {
  return {.kind = OperandSpec::Symbol, .relocation = relocation};
}
constexpr OperandSpec block(Accepts reaches = nullptr) {
  return {.kind = OperandSpec::Block, .accepts = reaches};
}
constexpr OperandSpec variadic(OperandSpec spec) {
  spec.isVariadic = true;
  return spec;
}
constexpr OperandSpec kCondition{OperandSpec::Condition}, kShiftKind{OperandSpec::Shift};
constexpr OperandSpec kLane{OperandSpec::Lane}, kElement{OperandSpec::Element};

// Defs come first, unless they are variadic.
using OperandSpecs = std::initializer_list<OperandSpec>;

enum Trait : uint16_t {
  kMayLoad = 1 << 0,  // Memory that never changes, such as the constant pool, does not count.
  kMayStore = 1 << 1,
  kHasSideEffects = 1 << 2,  // Any that the other traits do not describe, such as a trap.
  kIsCall = 1 << 3,
  kIsBranch = 1 << 4,   // A conditional one, with a condition and a block among its operands.
  kIsBarrier = 1 << 5,  // Control never reaches the next instruction.
  kIsReturn = 1 << 6,   // Or a tail call: the epilogue goes before it.
  kSetsFlags = 1 << 7,
  kReadsFlags = 1 << 8,
  kIsCompare = 1 << 9,  // It sets the flags from its operands, and does nothing else.
  // Gives the same value wherever it stands, so it can be moved, shared, or redone for a reload.
  kRematerializable = 1 << 10,
  kPredicable = 1 << 11,  // It can be made to run only if a condition holds.
  kIsMeta = 1 << 12,      // It becomes no machine code.
};

// The registers that an instruction reads or writes without naming them. A function's return
// address counts as callee-saved, and so not as a use of its return.
struct ImplicitOperands {
  UnitSet uses, defs;
};

}  // namespace specs

using enum specs::Trait;

struct InstrDesc {
  Opcode opcode = 0;
  // `{1}` prints operand 1, and `{:if}` the predicate. `{1:name}` or `{:name}` asks the target's
  // `modifiers`. Instructions that must stay together share a row, a line each.
  std::string_view text;
  specs::OperandSpecs operands;
  uint16_t traits = 0;
  uint8_t latency = 1;
  const specs::ImplicitOperands* implicit = nullptr;

  // These follow from the rest.
  uint8_t defCount = std::ranges::count_if(
      operands, [](const OperandSpec& spec) { return spec.isDef() && !spec.isVariadic; });
  uint8_t lineCount = (traits & kIsMeta) != 0 ? 0 : std::ranges::count(text, '\n') + 1;

  constexpr const OperandSpec& operand(size_t i) const {
    return operands.begin()[std::min(i, operands.size() - 1)];
  }
  constexpr bool isVariadic() const {
    return operands.size() != 0 && operands.end()[-1].isVariadic;
  }
  constexpr bool has(unsigned wanted) const { return (traits & wanted) != 0; }
  constexpr bool isTerminator() const { return has(kIsBranch | kIsBarrier); }
  // Whether it may run anywhere that its operands are available, or not at all.
  constexpr bool isSafeToMove() const {
    return !isTerminator() &&
           !has(kMayLoad | kMayStore | kHasSideEffects | kIsCall | kSetsFlags | kReadsFlags);
  }
};

enum GenericOpcode : Opcode {
  kCopy,
  kUndef,   // Defines its register as holding nothing in particular.
  kPhi,     // Takes one register for each predecessor.
  kPack,    // Makes a tuple of its elements.
  kUnpack,  // The reverse.
  // The pieces of an `asm` with an empty template.
  kAsmClobber,
  kAsmUse,
  kAsmTied,
  // Any other `asm`: the number of its text, then implicit operands, which may be virtual.
  kInlineAsm,
  kFirstTargetOpcode,
};

namespace specs {

inline constexpr InstrDesc kGenericInstrs[] = {
    {kCopy, "copy {0}, {1}", {def(), use()}, 0, 0},
    {kUndef, "undef {0}", {def()}, kRematerializable | kIsMeta, 0},
    {kPhi, "phi {0}, {1}", {def(), variadic(use())}, kIsMeta, 0},
    {kPack, "pack {0}, {1}", {def(), variadic(use())}, 0, 0},
    {kUnpack, "unpack {1}, {0}", {use(), variadic(def())}, 0, 0},
    {kAsmClobber, "", {}, kHasSideEffects | kIsMeta, 0},
    {kAsmUse, "", {use()}, kHasSideEffects | kIsMeta, 0},
    {kAsmTied, "", {def(), tiedTo(0)}, kHasSideEffects | kIsMeta, 0},
    {kInlineAsm, "asm", {imm()}, kHasSideEffects | kSetsFlags},
};

}  // namespace specs

// Whether row i describes opcode `kFirstTargetOpcode + i`, and no row contradicts itself.
consteval bool isWellFormed(std::span<const InstrDesc> rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    const InstrDesc& row = rows[i];
    const auto takes = [&](OperandSpec::Kind kind) {
      return std::ranges::count(row.operands, kind, &OperandSpec::kind) == 1;
    };
    if (row.opcode != kFirstTargetOpcode + i ||
        row.has(kPredicable) == std::ranges::search(row.text, std::string_view("{:if}")).empty() ||
        (row.has(kIsBranch) && !(takes(OperandSpec::Condition) && takes(OperandSpec::Block))) ||
        (row.has(kRematerializable) && !row.isSafeToMove()))
      return false;
  }
  return true;
}

}  // namespace dagcc::machine
