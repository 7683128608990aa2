// The operations of the IR, and a table of what is true of each.
//
// They mean what LLVM's instructions and intrinsics of the same names mean. A comment gives the
// operands where they are not obvious, and after a semicolon what the value's payload holds.
#pragma once

#include <cstdint>
#include <string_view>

namespace dagcc::ir {

enum class Op : uint8_t {
  // Leaves: values that are not instructions, and belong to no basic block.
  Constant,        // ; the bits, zero-extended. Of vector type, the same in every lane.
  ConstantVector,  // The lanes, which are not all alike.
  Undef,
  Global,     // ; the GlobalId whose address this is.
  SizeOf,     // ; the TypeId. A constant only once the layout of structs is final.
  Argument,   // ; the position.
  InlineAsm,  // ; the AsmId. Only ever the callee of a call.

  // clang-format off
  Add, Sub, Mul, SDiv, UDiv, SRem, URem, Shl, LShr, AShr, And, Or, Xor,
  FAdd, FSub, FMul, FDiv, FNeg,
  ICmp, FCmp,
  Trunc, ZExt, SExt, FPTrunc, FPExt, FPToSI, FPToUI, SIToFP, UIToFP, PtrToInt, IntToPtr, Bitcast,
  // clang-format on
  Select,  // condition, if true, if false.
  Freeze,
  Phi,  // One operand for each entry of the block's `preds`, in that order.

  ExtractElement,  // vector, index.
  InsertElement,   // vector, element, index.
  Shuffle,         // first, second, a constant vector of i32 lane numbers.
  ExtractValue,    // aggregate; the member's index.
  InsertValue,     // aggregate, member; the member's index.

  Alloca,  // No operand, in the entry block, or an element count; the TypeId.
  Load,    // address; the AliasTag.
  Store,   // value, address; the AliasTag.
  Gep,     // base, indices; the TypeId that the first index steps over.
  PtrAdd,  // base, a byte offset as wide as a pointer. Written as `getelementptr i8`.
  Call,    // callee, arguments; the SignatureId.

  // Written as calls of `llvm.*`.
  MemCopy,  // to, from, bytes; log2 of the alignment of `from`.
  MemMove,  // The same.
  MemSet,   // to, i8 value, bytes.
  VaStart,  // The address of a `va_list`.
  StackSave,
  StackRestore,
  // Lifetime markers, whose operand is an alloca. Its contents are undefined before the start and
  // after the end.
  LifetimeStart,
  LifetimeEnd,
  ScopeDecl,  // ; the number of the alias scope that begins here. See alias_scopes.h.
  Trap,
  // clang-format off
  SMin, SMax, UMin, UMax,
  Abs,               // The least value gives itself.
  Ctlz, Cttz,        // Zero gives the width, or poison under kZeroIsPoison.
  Ctpop, Bswap,
  FShl, FShr,        // high, low, amount: rotates when the first two are one value.
  FAbs, Sqrt,
  // clang-format on
  // first, second, an i32 n. Lanes n and up of the two joined; n is at most their number of lanes.
  // The only operation that LLVM lacks: its shuffles take constants alone.
  Slide,

  // Terminators. Their targets are the block's `succs`.
  Jump,
  Branch,  // condition. To succs[0] if true, else succs[1].
  Switch,  // value, case constants. Operand i leads to succs[i]; succs[0] is the default.
  // address, labels. If the address is operand i + 1, goes to succs[i]. So a label names an edge,
  // which passes may split or redirect. But it has only one address, so it is in only one of these.
  IndirectBranch,
  Return,  // The result, if any.
  Unreachable,
};
constexpr unsigned kOpCount = static_cast<unsigned>(Op::Unreachable) + 1;

enum OpTrait : uint16_t {
  kLeaf = 1 << 0,    // Not an instruction.
  kBinary = 1 << 1,  // Two operands of the result's type.
  kCast = 1 << 2,
  kCommutative = 1 << 3,
  kIntrinsic = 1 << 4,
  kTerminator = 1 << 5,
  kReadsMemory = 1 << 6,
  kWritesMemory = 1 << 7,  // Or has another effect that must happen even if the value is unused.
  kMayTrap = 1 << 8,       // For some operands, so it cannot be executed speculatively.
};

struct OpInfo {
  Op op;
  std::string_view name;
  uint16_t traits = 0;
};

inline constexpr OpInfo kOps[kOpCount] = {
    {Op::Constant, "constant", kLeaf},
    {Op::ConstantVector, "constant vector", kLeaf},
    {Op::Undef, "undef", kLeaf},
    {Op::Global, "global", kLeaf},
    {Op::SizeOf, "sizeof", kLeaf},
    {Op::Argument, "argument", kLeaf},
    {Op::InlineAsm, "asm", kLeaf},
    {Op::Add, "add", kBinary | kCommutative},
    {Op::Sub, "sub", kBinary},
    {Op::Mul, "mul", kBinary | kCommutative},
    {Op::SDiv, "sdiv", kBinary | kMayTrap},
    {Op::UDiv, "udiv", kBinary | kMayTrap},
    {Op::SRem, "srem", kBinary | kMayTrap},
    {Op::URem, "urem", kBinary | kMayTrap},
    {Op::Shl, "shl", kBinary},
    {Op::LShr, "lshr", kBinary},
    {Op::AShr, "ashr", kBinary},
    {Op::And, "and", kBinary | kCommutative},
    {Op::Or, "or", kBinary | kCommutative},
    {Op::Xor, "xor", kBinary | kCommutative},
    {Op::FAdd, "fadd", kBinary | kCommutative},
    {Op::FSub, "fsub", kBinary},
    {Op::FMul, "fmul", kBinary | kCommutative},
    {Op::FDiv, "fdiv", kBinary},
    {Op::FNeg, "fneg"},
    {Op::ICmp, "icmp"},
    {Op::FCmp, "fcmp"},
    {Op::Trunc, "trunc", kCast},
    {Op::ZExt, "zext", kCast},
    {Op::SExt, "sext", kCast},
    {Op::FPTrunc, "fptrunc", kCast},
    {Op::FPExt, "fpext", kCast},
    {Op::FPToSI, "fptosi", kCast},
    {Op::FPToUI, "fptoui", kCast},
    {Op::SIToFP, "sitofp", kCast},
    {Op::UIToFP, "uitofp", kCast},
    {Op::PtrToInt, "ptrtoint", kCast},
    {Op::IntToPtr, "inttoptr", kCast},
    {Op::Bitcast, "bitcast", kCast},
    {Op::Select, "select"},
    {Op::Freeze, "freeze"},
    {Op::Phi, "phi"},
    {Op::ExtractElement, "extractelement"},
    {Op::InsertElement, "insertelement"},
    {Op::Shuffle, "shufflevector"},
    {Op::ExtractValue, "extractvalue"},
    {Op::InsertValue, "insertvalue"},
    {Op::Alloca, "alloca"},
    {Op::Load, "load", kReadsMemory | kMayTrap},
    {Op::Store, "store", kWritesMemory | kMayTrap},
    {Op::Gep, "getelementptr"},
    {Op::PtrAdd, "getelementptr"},
    {Op::Call, "call", kReadsMemory | kWritesMemory | kMayTrap},
    {Op::MemCopy, "memcpy", kIntrinsic | kReadsMemory | kWritesMemory | kMayTrap},
    {Op::MemMove, "memmove", kIntrinsic | kReadsMemory | kWritesMemory | kMayTrap},
    {Op::MemSet, "memset", kIntrinsic | kWritesMemory | kMayTrap},
    {Op::VaStart, "va_start", kIntrinsic | kWritesMemory},
    {Op::StackSave, "stacksave", kIntrinsic | kWritesMemory},
    {Op::StackRestore, "stackrestore", kIntrinsic | kWritesMemory},
    {Op::LifetimeStart, "lifetime.start", kIntrinsic | kWritesMemory},
    {Op::LifetimeEnd, "lifetime.end", kIntrinsic | kWritesMemory},
    {Op::ScopeDecl, "experimental.noalias.scope.decl", kIntrinsic | kWritesMemory},
    {Op::Trap, "trap", kIntrinsic | kWritesMemory | kMayTrap},
    {Op::SMin, "smin", kIntrinsic | kBinary | kCommutative},
    {Op::SMax, "smax", kIntrinsic | kBinary | kCommutative},
    {Op::UMin, "umin", kIntrinsic | kBinary | kCommutative},
    {Op::UMax, "umax", kIntrinsic | kBinary | kCommutative},
    {Op::Abs, "abs", kIntrinsic},
    {Op::Ctlz, "ctlz", kIntrinsic},
    {Op::Cttz, "cttz", kIntrinsic},
    {Op::Ctpop, "ctpop", kIntrinsic},
    {Op::Bswap, "bswap", kIntrinsic},
    {Op::FShl, "fshl", kIntrinsic},
    {Op::FShr, "fshr", kIntrinsic},
    {Op::FAbs, "fabs", kIntrinsic},
    {Op::Sqrt, "sqrt", kIntrinsic},
    {Op::Slide, "dagcc.slide", kIntrinsic},
    {Op::Jump, "br", kTerminator},
    {Op::Branch, "br", kTerminator},
    {Op::Switch, "switch", kTerminator},
    {Op::IndirectBranch, "indirectbr", kTerminator},
    {Op::Return, "ret", kTerminator},
    {Op::Unreachable, "unreachable", kTerminator},
};

// Whether row i of a table is the one for the enumerator with value i.
template <class Row, size_t Count, class Key>
consteval bool isInEnumOrder(const Row (&rows)[Count], Key Row::* key) {
  for (size_t i = 0; i < Count; ++i) {
    if (static_cast<size_t>(rows[i].*key) != i) return false;
  }
  return true;
}
static_assert(isInEnumOrder(kOps, &OpInfo::op));

constexpr const OpInfo& info(Op op) { return kOps[static_cast<unsigned>(op)]; }
// Whether `op` has any of `traits`.
constexpr bool is(Op op, unsigned traits) { return (info(op).traits & traits) != 0; }
constexpr bool isShift(Op op) { return op == Op::Shl || op == Op::LShr || op == Op::AShr; }
// Those that can have `nsw` and `nuw`.
constexpr bool mayWrap(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Shl;
}
constexpr bool isFloatArithmetic(Op op) { return op >= Op::FAdd && op <= Op::FDiv; }
constexpr bool isBitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor; }
constexpr bool isConditional(Op op) { return op == Op::Branch || op == Op::Switch; }
constexpr bool isLifetimeMarker(Op op) { return op == Op::LifetimeStart || op == Op::LifetimeEnd; }
// A smaller object gets no lifetime markers: they hinder passes, and would save little stack.
constexpr uint64_t kFewestBytesWithLifetime = 32;

enum Flag : uint16_t {
  kNoSignedWrap = 1 << 0,
  kNoUnsignedWrap = 1 << 1,
  kExact = 1 << 2,
  kInBounds = 1 << 3,
  kZeroIsPoison = 1 << 4,
  kVolatile = 1 << 5,
  kContract = 1 << 6,  // A multiply and an add that both have it may be fused.
  kFastMath = 1 << 7,
  kTailCall = 1 << 8,       // The callee does not use this function's stack objects.
  kHasLandingPad = 1 << 9,  // An exception makes this call return: see Intrinsic::LandingPad.
  kIsOperation = 1 << 10,   // This call is of a target operation, and so is one instruction.
};
using Flags = uint16_t;
// Poison-generating flags: assertions about the operands. If one is false, the result is poison.
constexpr Flags kPoisonFlags = kNoSignedWrap | kNoUnsignedWrap | kExact | kInBounds | kZeroIsPoison;

}  // namespace dagcc::ir
