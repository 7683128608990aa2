// The operations of the DAG that all targets share. A target numbers its own from kFirstTargetOp.
//
// A comment gives the operands where they are not obvious, and after a semicolon the payload.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "dag/value_type.h"
#include "ir/module.h"
#include "ir/op.h"

namespace dagcc::dag {

enum class Op : uint8_t {
  Entry,     // ; 0 for memory as the block finds it, else the number of a private stack temporary.
  Constant,  // ; the bits of an integer or a float.
  Undef,
  Register,      // ; a virtual register that was set outside the block.
  Slot,          // ; the stack slot whose address this is.
  Global,        // ; a global whose address is settled at link time.
  GotAddress,    // ; a global whose address comes from the global offset table.
  ConstantPool,  // ; the entry of the constant pool whose address this is.

  // clang-format off
  Add, Sub, Mul, SDiv, UDiv, SRem, URem, Shl, LShr, AShr, And, Or, Xor,
  SMin, SMax, UMin, UMax, MulHighS, MulHighU, RotR,
  Abs, Ctlz, Cttz, Ctpop, Bswap,
  FAdd, FSub, FMul,  // ; kMayFuse and kMayFlush.
  FDiv, FNeg, FAbs, Sqrt,
  Trunc, ZExt, SExt, AnyExt, FPTrunc, FPExt, FPToSI, FPToUI, SIToFP, UIToFP,
  // clang-format on
  SExtInReg,   // ; how many low bits are sign-extended over the rest.
  AssertSExt,  // ; likewise, but the operand is known to be so already.
  AssertZExt,
  SetCC,   // ; the predicate. True is 1 for a scalar, and all ones for the lane of a vector.
  Select,  // condition, if true, if false.
  Bitcast,
  FromBits,  // One or two words, the low one first, as a float or a vector.
  ToBits,    // The reverse, with one or two results.

  Half,  // ; 0 or 1, for the low or high half of an integer or a vector.
  Join,  // The two halves.
  // A narrow integer lane goes in and out as a word whose other bits mean nothing.
  Splat,
  BuildVector,
  ExtractLane,  // ; the lane.
  InsertLane,   // vector, scalar; the lane.
  // These three are only built where the target has them.
  Reverse,
  Slide,    // first, second; n. Lanes n and up of the two joined.
  SlideBy,  // The same, with n as a third operand.

  // On integers of two words.
  AddWide,      // left low, left high, right low, right high. Gives low and high.
  SubWide,      // The same.
  CompareWide,  // The same; a predicate for "less" or "not less". Gives 0 or 1.
  MulWideS,     // Two words. Gives the low and high words of their product.
  MulWideU,

  Load,   // chain, address; a Memory. Gives a chain too only if volatile.
  Store,  // chain, value, address; a Memory.
  // Interleaved access: records of two to four fields in memory, and one vector for each field. The
  // Memory is that of one vector. After its vectors or before its chain, each gives the address
  // past the records.
  LoadInterleaved,   // chain, address.
  StoreInterleaved,  // chain, the vectors, address.
  // For misaligned access; legalize/misaligned.cpp explains them.
  // clang-format off
  LoadBlock, StoreBlock, StoreLow, StoreHigh,
  ExtractLow, ExtractHigh, InsertLow, InsertHigh, MaskLow, MaskHigh, Splice, SpliceBytes,
  // clang-format on

  Export,      // ; the virtual register in which other blocks find the operand.
  ReadStack,   // chain. Gives the stack pointer and a chain.
  WriteStack,  // chain, the new stack pointer.
  Call,        // chain, arguments; a CallSite. Gives the results, then a chain.
  LibCall,     // arguments; a CallSite. For a routine that does not touch memory.
  // One piece of an empty `asm`: chain and an input or, without one, a CallSite that names what it
  // clobbers. If it gives a value before its chain, that is the input's register afterwards.
  InlineAsm,
  // One that needs no selecting: chain, inputs; an InstructionSite. Gives only a chain.
  Instruction,
  ReadRegister,  // chain; a register, as that state leaves it.
  Trap,
  // These end the block.
  TailCall,
  Return,  // chain, results; a CallSite that names their registers.
  Jump,
  BranchIf,        // chain, condition.
  JumpTable,       // chain, index; the table.
  IndirectBranch,  // chain, address.
  Unreachable,
};
constexpr unsigned kFirstTargetOp = static_cast<unsigned>(Op::Unreachable) + 1;
constexpr Op targetOp(unsigned number) { return static_cast<Op>(kFirstTargetOp + number); }

// The payload of float arithmetic.
constexpr uint64_t kMayFuse = 1;   // With an adjacent operation, rounding once.
constexpr uint64_t kMayFlush = 2;  // Subnormals to zero. Set only where the vector unit does that.

enum OpTrait : uint16_t {
  kCommutative = 1 << 0,
  kLanewise = 1 << 1,  // On a vector, it acts on each lane by itself.
  kChained = 1 << 2,   // Operand 0 is a chain.
  kEndsBlock = 1 << 3,
  kBuiltIn = 1 << 4,  // Emitted the same way on all targets, with no pattern.
  // It reads only the low 32 bits of an integer operand, and sign-extends a result of 32 bits.
  kOn32Bits = 1 << 5,
};

// What a node's payload means. A pattern may hand it only to an operand of the same kind.
enum class Payload : uint8_t {
  Flags,  // Or nothing at all.
  Constant,
  Number,
  Lane,
  Element,    // The type of a lane, from `payloadFor`.
  Condition,  // The target's.
  Shift,      // Likewise.
  Predicate,
  Memory,
  Register,
  Slot,
  Global,
  ConstantPool,
  JumpTable,
  CallSite,
};

constexpr bool isShift(Op op) { return op == Op::Shl || op == Op::LShr || op == Op::AShr; }

struct OpInfo {
  Op op;
  std::string_view name;
  uint16_t traits = 0;
  Payload payload = Payload::Flags;
  ir::Op irOp = ir::Op::Undef;  // The IR operation that computes the same, if there is one.
};

constexpr uint16_t kSymmetric = kLanewise | kCommutative;

inline constexpr OpInfo kOps[kFirstTargetOp] = {
    {Op::Entry, "entry", kBuiltIn},
    {Op::Constant, "constant", 0, Payload::Constant},
    {Op::Undef, "undef", kBuiltIn},
    {Op::Register, "register", kBuiltIn, Payload::Register},
    {Op::Slot, "slot", 0, Payload::Slot},
    {Op::Global, "global", 0, Payload::Global},
    {Op::GotAddress, "got_address", 0, Payload::Global},
    {Op::ConstantPool, "constant_pool", 0, Payload::ConstantPool},
    {Op::Add, "add", kSymmetric, {}, ir::Op::Add},
    {Op::Sub, "sub", kLanewise, {}, ir::Op::Sub},
    {Op::Mul, "mul", kSymmetric, {}, ir::Op::Mul},
    {Op::SDiv, "sdiv", kLanewise, {}, ir::Op::SDiv},
    {Op::UDiv, "udiv", kLanewise, {}, ir::Op::UDiv},
    {Op::SRem, "srem", kLanewise, {}, ir::Op::SRem},
    {Op::URem, "urem", kLanewise, {}, ir::Op::URem},
    {Op::Shl, "shl", kLanewise, {}, ir::Op::Shl},
    {Op::LShr, "lshr", kLanewise, {}, ir::Op::LShr},
    {Op::AShr, "ashr", kLanewise, {}, ir::Op::AShr},
    {Op::And, "and", kSymmetric, {}, ir::Op::And},
    {Op::Or, "or", kSymmetric, {}, ir::Op::Or},
    {Op::Xor, "xor", kSymmetric, {}, ir::Op::Xor},
    {Op::SMin, "smin", kSymmetric, {}, ir::Op::SMin},
    {Op::SMax, "smax", kSymmetric, {}, ir::Op::SMax},
    {Op::UMin, "umin", kSymmetric, {}, ir::Op::UMin},
    {Op::UMax, "umax", kSymmetric, {}, ir::Op::UMax},
    {Op::MulHighS, "mul_high_s", kSymmetric},
    {Op::MulHighU, "mul_high_u", kSymmetric},
    {Op::RotR, "rotr", kLanewise},
    {Op::Abs, "abs", kLanewise, {}, ir::Op::Abs},
    {Op::Ctlz, "ctlz", kLanewise, {}, ir::Op::Ctlz},
    {Op::Cttz, "cttz", kLanewise, {}, ir::Op::Cttz},
    {Op::Ctpop, "ctpop", kLanewise, {}, ir::Op::Ctpop},
    {Op::Bswap, "bswap", kLanewise, {}, ir::Op::Bswap},
    {Op::FAdd, "fadd", kSymmetric, {}, ir::Op::FAdd},
    {Op::FSub, "fsub", kLanewise, {}, ir::Op::FSub},
    {Op::FMul, "fmul", kSymmetric, {}, ir::Op::FMul},
    {Op::FDiv, "fdiv", kLanewise, {}, ir::Op::FDiv},
    {Op::FNeg, "fneg", kLanewise, {}, ir::Op::FNeg},
    {Op::FAbs, "fabs", kLanewise, {}, ir::Op::FAbs},
    {Op::Sqrt, "sqrt", kLanewise, {}, ir::Op::Sqrt},
    {Op::Trunc, "trunc", kLanewise, {}, ir::Op::Trunc},
    {Op::ZExt, "zext", kLanewise, {}, ir::Op::ZExt},
    {Op::SExt, "sext", kLanewise, {}, ir::Op::SExt},
    {Op::AnyExt, "any_ext", kLanewise},
    {Op::FPTrunc, "fptrunc", kLanewise, {}, ir::Op::FPTrunc},
    {Op::FPExt, "fpext", kLanewise, {}, ir::Op::FPExt},
    {Op::FPToSI, "fptosi", kLanewise, {}, ir::Op::FPToSI},
    {Op::FPToUI, "fptoui", kLanewise, {}, ir::Op::FPToUI},
    {Op::SIToFP, "sitofp", kLanewise, {}, ir::Op::SIToFP},
    {Op::UIToFP, "uitofp", kLanewise, {}, ir::Op::UIToFP},
    {Op::SExtInReg, "sext_in_reg", 0, Payload::Number},
    {Op::AssertSExt, "assert_sext", kBuiltIn, Payload::Number},
    {Op::AssertZExt, "assert_zext", kBuiltIn, Payload::Number},
    {Op::SetCC, "setcc", kLanewise, Payload::Predicate},
    {Op::Select, "select", kLanewise},
    {Op::Bitcast, "bitcast", 0, {}, ir::Op::Bitcast},
    {Op::FromBits, "from_bits"},
    {Op::ToBits, "to_bits"},
    {Op::Half, "half", 0, Payload::Lane},
    {Op::Join, "join"},
    {Op::Splat, "splat"},
    {Op::BuildVector, "build_vector"},
    {Op::ExtractLane, "extract_lane", 0, Payload::Lane},
    {Op::InsertLane, "insert_lane", 0, Payload::Lane},
    {Op::Reverse, "reverse"},
    {Op::Slide, "slide", 0, Payload::Lane},
    {Op::SlideBy, "slide_by"},
    {Op::AddWide, "add_wide"},
    {Op::SubWide, "sub_wide"},
    {Op::CompareWide, "compare_wide", 0, Payload::Predicate},
    {Op::MulWideS, "mul_wide_s", kCommutative},
    {Op::MulWideU, "mul_wide_u", kCommutative},
    {Op::Load, "load", kChained, Payload::Memory},
    {Op::Store, "store", kChained, Payload::Memory},
    {Op::LoadInterleaved, "load_interleaved", kChained, Payload::Memory},
    {Op::StoreInterleaved, "store_interleaved", kChained, Payload::Memory},
    {Op::LoadBlock, "load_block", kChained, Payload::Memory},
    {Op::StoreBlock, "store_block", kChained, Payload::Memory},
    {Op::StoreLow, "store_low", kChained, Payload::Memory},
    {Op::StoreHigh, "store_high", kChained, Payload::Memory},
    {Op::ExtractLow, "extract_low", 0, Payload::Number},
    {Op::ExtractHigh, "extract_high", 0, Payload::Number},
    {Op::InsertLow, "insert_low", 0, Payload::Number},
    {Op::InsertHigh, "insert_high", 0, Payload::Number},
    {Op::MaskLow, "mask_low", 0, Payload::Number},
    {Op::MaskHigh, "mask_high", 0, Payload::Number},
    {Op::Splice, "splice"},
    {Op::SpliceBytes, "splice_bytes"},
    {Op::Export, "export", kBuiltIn, Payload::Register},
    {Op::ReadStack, "read_stack", kChained | kBuiltIn},
    {Op::WriteStack, "write_stack", kChained | kBuiltIn},
    {Op::Call, "call", kChained | kBuiltIn, Payload::CallSite},
    {Op::LibCall, "libcall", kBuiltIn, Payload::CallSite},
    {Op::InlineAsm, "inline_asm", kChained | kBuiltIn},
    {Op::Instruction, "instruction", kChained | kBuiltIn},
    {Op::ReadRegister, "read_register", kChained | kBuiltIn, Payload::Register},
    {Op::Trap, "trap", kChained},
    {Op::TailCall, "tail_call", kChained | kEndsBlock | kBuiltIn, Payload::CallSite},
    {Op::Return, "return", kChained | kEndsBlock | kBuiltIn, Payload::CallSite},
    {Op::Jump, "jump", kChained | kEndsBlock | kBuiltIn},
    {Op::BranchIf, "branch_if", kChained | kEndsBlock},
    {Op::JumpTable, "jump_table", kChained | kEndsBlock, Payload::JumpTable},
    {Op::IndirectBranch, "indirect_branch", kChained | kEndsBlock | kBuiltIn},
    {Op::Unreachable, "unreachable", kChained | kEndsBlock},
};
static_assert(ir::isInEnumOrder(kOps, &OpInfo::op));

using ir::Extension;

// The payload of a node that touches memory.
struct Memory {
  VT type;                                // In memory. An integer may be wider in its register.
  Extension extension = Extension::None;  // How a load fills the rest.
  // The address is known to be `residue` modulo `modulus`.
  uint8_t modulus = 1, residue = 0;
  bool isVolatile = false;
  // A store may read and write back the other bytes of the words that it touches, since no other
  // thread can be writing them. Set only on a target that has the nodes for it.
  bool mayRewriteNeighbours = false;
  uint8_t unused[2] = {};

  static constexpr uint64_t kLargestModulus = 128;
  static Memory aligned(VT type, uint64_t align) {
    return {.type = type, .modulus = static_cast<uint8_t>(std::min(align, kLargestModulus))};
  }
  static Memory from(uint64_t payload) { return std::bit_cast<Memory>(payload); }
  uint64_t payload() const { return std::bit_cast<uint64_t>(*this); }

  unsigned align() const { return alignmentAt(modulus, residue); }
  // An access of another type, `offset` bytes further on.
  Memory at(int64_t offset, VT other) const {
    const auto moved = static_cast<uint8_t>((residue + offset) & (modulus - 1));
    return {.type = other,
            .modulus = modulus,
            .residue = moved,
            .isVolatile = isVolatile,
            .mayRewriteNeighbours = mayRewriteNeighbours};
  }
};

}  // namespace dagcc::dag
