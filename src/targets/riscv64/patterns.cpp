// Selection patterns for RV64GC. `x`, `y`, `z` and `w` match any value, and `n` a constant that its
// instruction can encode. The pattern that covers the most nodes wins, and of equals the first.
//
// The only integer type is i64. An `int` sum appears as a 64-bit sum under a sign extension, which
// is just what `addw` computes. If no user demands the upper bits, the extension is gone by now.
#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using namespace dag;
using namespace dag::trees;

int64_t plusOne(int64_t value) { return static_cast<int64_t>(static_cast<uint64_t>(value) + 1); }
int64_t bitsAbove(int64_t width) { return 64 - width; }
int64_t below32(int64_t amount) { return 32 - amount; }

bool isNearOffset(const Dag& dag, Value value) { return fitsSigned(*dag.constantValue(value), 24); }
bool isNotAllOnes(const Dag& dag, Value value) { return dag.constantValue(value) != -1; }
// With more users, the whole address is better made once.
bool hasFewUses(const Dag& dag, Value address) { return dag[address].uses <= 2; }
// In a loop, a constant or an address is better made once, before it.
bool hasFewUsesOutsideLoops(const Dag& dag, Value global) {
  return hasFewUses(dag, global) && !dag.isInLoop;
}
bool isMaskOutsideLoops(const Dag& dag, Value value) {
  return isLowMask(dag[value].payload) && !dag.isInLoop;
}

Output addressOf(const Target& target, const Output& symbol) {
  return emit(isPcRelative(target.info) ? LLA : LAabsolute, {symbol});
}

void addConstants(Target& target) {
  for (const Opcode opcode : {LI, LIshifted, LImask, LIpooled})
    target.add("constant", i64, n, emit(opcode, {n}));
  target.add("float-zero", f32, 0, emit(FMV_W_Xzero));
  target.add("float-zero", f64, 0, emit(FMV_D_Xzero));
  target.add("float-constant", f32, n, emit(FLWpooled, {n}));
  target.add("float-constant", f64, n, emit(FLDpooled, {n}));

  const Tree fixedSlot = leaf(Op::Slot).when(isFixedSlot).as(x);
  target.add("slot-offset", i64, add(fixedSlot, n), emit(ADDIslot, {x, n}));
  target.add("slot", i64, fixedSlot, emit(ADDIslot, {x, 0}));
  target.add("outgoing-slot", i64, leaf(Op::Slot), emit(ADDI, {root, 0}));
  target.add("global-offset", i64, add(oneUse(leaf(Op::Global)).as(x), Tree(n).when(isNearOffset)),
             addressOf(target, offsetBy(x, n)));
  target.add("global", i64, leaf(Op::Global), addressOf(target, root));
  target.add("far-global", i64, leaf(Op::GotAddress), emit(LA, {root}));
}

void addArithmetic(Target& target) {
  const std::tuple<std::string_view, Tree, Output> rows[] = {
      {"add", add(x, y), emit(ADD, {x, y})},
      {"sub", sub(x, y), emit(SUB, {x, y})},
      {"mul", mul(x, y), emit(MUL, {x, y})},
      {"mul-high", binary(Op::MulHighS, x, y), emit(MULH, {x, y})},
      {"mul-high", binary(Op::MulHighU, x, y), emit(MULHU, {x, y})},
      {"divide", binary(Op::SDiv, x, y), emit(DIV, {x, y})},
      {"divide", binary(Op::UDiv, x, y), emit(DIVU, {x, y})},
      {"divide", binary(Op::SRem, x, y), emit(REM, {x, y})},
      {"divide", binary(Op::URem, x, y), emit(REMU, {x, y})},
      {"logic", bitAnd(x, y), emit(AND, {x, y})},
      {"logic", bitOr(x, y), emit(OR, {x, y})},
      {"logic", bitXor(x, y), emit(XOR, {x, y})},

      {"add-constant", add(x, n), emit(ADDI, {x, n})},
      {"logic-constant", bitAnd(x, n), emit(ANDI, {x, n})},
      {"logic-constant", bitOr(x, n), emit(ORI, {x, n})},
      {"logic-constant", bitXor(x, n), emit(XORI, {x, n})},
      {"shift-constant", shl(x, n), emit(SLLI, {x, n})},
      {"shift-constant", lshr(x, n), emit(SRLI, {x, n})},
      {"shift-constant", ashr(x, n), emit(SRAI, {x, n})},

      {"add-word", sext32(add(x, n)), emit(ADDIW, {x, n})},
      {"add-word", sext32(add(x, y)), emit(ADDW, {x, y})},
      {"sub-word", sext32(sub(x, y)), emit(SUBW, {x, y})},
      {"mul-word", sext32(mul(x, y)), emit(MULW, {x, y})},
      {"divide-word", binary(kDivW, x, y), emit(DIVW, {x, y})},
      {"divide-word", binary(kDivUW, x, y), emit(DIVUW, {x, y})},
      {"divide-word", binary(kRemW, x, y), emit(REMW, {x, y})},
      {"divide-word", binary(kRemUW, x, y), emit(REMUW, {x, y})},
      {"shift-word", sext32(shl(x, n)), emit(SLLIW, {x, n})},
      {"shift-word", lshr(zext32(x), n), emit(SRLIW, {x, n})},
      {"shift-word", ashr(sext32(x), n), emit(SRAIW, {x, n})},

      // Any other extension shifts the value to the top of the register and back.
      {"extend-word", sext32(x), emit(SEXT_W, {x})},
      {"extend", sextInReg(x),
       emit(SRAI, {emit(SLLI, {x, apply(bitsAbove, root)}), apply(bitsAbove, root)})},
      {"low-bits", bitAnd(x, Tree(n).when(isMaskOutsideLoops)),
       emit(SRLI, {emit(SLLI, {x, apply(leadingZeros, n)}), apply(leadingZeros, n)})},
      {"scale-unsigned", shl(oneUse(zext32(x)), n),
       emit(SRLI, {emit(SLLI, {x, 32}), apply(below32, n)})},
  };
  for (const auto& [name, tree, output] : rows) target.add(name, i64, tree, output);

  // A shift reads only as many bits of its amount as it needs.
  const std::tuple<Op, Opcode, int64_t> shifts[] = {{Op::Shl, SLL, 63},  {Op::LShr, SRL, 63},
                                                    {Op::AShr, SRA, 63}, {kSllW, SLLW, 31},
                                                    {kSrlW, SRLW, 31},   {kSraW, SRAW, 31}};
  for (const auto& [op, opcode, mask] : shifts) {
    for (const Tree& amount : {Tree(y), bitAnd(y, mask), zext32(y), sext32(y)})
      target.add("shift", i64, binary(op, x, amount), emit(opcode, {x, y}));
  }
}

// Only "less than" has an instruction. The other orders swap its operands or invert its result.
void addComparisons(Target& target) {
  using enum Predicate;
  const auto add = [&](Predicate predicate, const Tree& left, const Tree& right,
                       const Output& holds) {
    target.add("compare", i64, setcc(left, right).with(predicate), holds);
    target.add("compare", i64, setcc(left, right).with(negated(predicate)), emit(XORI, {holds, 1}));
  };
  for (const auto& [predicate, test] : {std::pair(Eq, SEQZ), std::pair(Ne, SNEZ)}) {
    target.add("compare", i64, setcc(x, 0).with(predicate), emit(test, {x}));
    target.add("compare", i64, setcc(x, n).with(predicate), emit(test, {emit(XORI, {x, n})}));
    target.add("compare", i64, setcc(x, y).with(predicate), emit(test, {emit(XOR, {x, y})}));
  }
  add(SGt, x, 0, emit(SLT, {kZero, x}));
  add(SLt, x, n, emit(SLTI, {x, n}));
  add(ULt, x, n, emit(SLTIU, {x, n}));
  add(SLe, x, n, emit(SLTI, {x, apply(plusOne, n)}));
  add(ULe, x, Tree(n).when(isNotAllOnes), emit(SLTIU, {x, apply(plusOne, n)}));
  add(SLt, x, y, emit(SLT, {x, y}));
  add(ULt, x, y, emit(SLTU, {x, y}));
  add(SGt, x, y, emit(SLT, {y, x}));
  add(UGt, x, y, emit(SLTU, {y, x}));
  for (const VT type : {f32, f64}) {
    const Tree left = typed(type, x);
    add(FOEq, left, y, emit(FEQ, {x, y, type}));
    add(FOLt, left, y, emit(FLT, {x, y, type}));
    add(FOLe, left, y, emit(FLE, {x, y, type}));
    add(FOGt, left, y, emit(FLT, {y, x, type}));
    add(FOGe, left, y, emit(FLE, {y, x, type}));
    add(FOrd, left, y, emit(AND, {emit(FEQ, {x, x, type}), emit(FEQ, {y, y, type})}));
  }
}

void addControl(Target& target) {
  target.add("branch", i64, binary(kBranchCC, x, y), emit(BCC, {root, x, y, taken()}));
  target.add("select", i64, Tree(kSelectCC, {x, n, z, w}), emit(SELECTimm, {x, n, root, z, w}));
  for (const VT type : {i64, f32, f64})
    target.add("select", type, Tree(kSelectCC, {x, y, z, w}),
               emit(type == i64 ? SELECT : FSELECT, {x, y, root, z, w}));

  // The table's %lo cannot go in the load: the linker may then base it on gp, and lose the index.
  const Output table = addressOf(target, root);
  const Output entry = emit(LWtable, {emit(ADD, {emit(SLLI, {x, 2}), table})});
  target.add("jump-table", i64, unary(Op::JumpTable, x),
             emit(JR, {isPcRelative(target.info) ? emit(ADD, {entry, table}) : entry}));
  target.add("trap", {}, leaf(Op::Trap), emit(EBREAK));
  target.add("unreachable", {}, leaf(Op::Unreachable), emit(EBREAKend));
}

void addFloats(Target& target, VT type) {
  const Tree product = oneUse(binary(Op::FMul, x, y)).with(kMayFuse);
  const std::tuple<std::string_view, Tree, Output> rows[] = {
      {"float-add", binary(Op::FAdd, x, y), emit(FADD, {x, y, type})},
      {"float-sub", binary(Op::FSub, x, y), emit(FSUB, {x, y, type})},
      {"float-mul", binary(Op::FMul, x, y), emit(FMUL, {x, y, type})},
      {"float-div", binary(Op::FDiv, x, y), emit(FDIV, {x, y, type})},
      {"square-root", unary(Op::Sqrt, x), emit(FSQRT, {x, type})},
      {"float-negate", unary(Op::FNeg, x), emit(FNEG, {x, type})},
      {"float-abs", unary(Op::FAbs, x), emit(FABS, {x, type})},
      {"fused", binary(Op::FAdd, product, z).with(kMayFuse), emit(FMADD, {x, y, z, type})},
      {"fused", binary(Op::FSub, product, z).with(kMayFuse), emit(FMSUB, {x, y, z, type})},
      {"fused", binary(Op::FSub, z, product).with(kMayFuse), emit(FNMSUB, {x, y, z, type})},
      {"from-integer", unary(Op::SIToFP, x), emit(FCVT_F_L, {x, type})},
      {"from-integer", unary(Op::UIToFP, x), emit(FCVT_F_LU, {x, type})},
      {"from-word", unary(Op::SIToFP, sext32(x)), emit(FCVT_F_W, {x, type})},
      {"from-word", unary(Op::SIToFP, zext32(x)), emit(FCVT_F_WU, {x, type})},
  };
  for (const auto& [name, tree, output] : rows) target.add(name, type, tree, output);
  for (const auto& [op, opcode] : {std::pair(Op::FPToSI, FCVT_L_F), std::pair(kToIntW, FCVT_W_F),
                                   std::pair(Op::FPToUI, FCVT_LU_F)})
    target.add("to-integer", i64, unary(op, typed(type, x)), emit(opcode, {x, type}));
}

void addFloatCasts(Target& target) {
  target.add("widen-float", f64, unary(Op::FPExt, x), emit(FCVT_D_S, {x}));
  target.add("narrow-float", f32, unary(Op::FPTrunc, x), emit(FCVT_S_D, {x}));
  target.add("from-bits", f64, unary(Op::Bitcast, x), emit(FMV_D_X, {x}));
  target.add("from-bits", f32, unary(Op::FromBits, x), emit(FMV_W_X, {x}));
  target.add("to-bits", i64, unary(Op::Bitcast, x), emit(FMV_X_D, {x}));
  target.add("to-bits", i64, unary(Op::ToBits, x), emit(FMV_X_W, {x}));
  target.add("to-bits", i64, sext32(unary(Op::ToBits, x)), emit(FMV_X_W, {x}));
}

struct Access {
  VT type, inMemory;
  Extension extension;
  Opcode load;
  std::optional<Opcode> store;
};
constexpr Access kAccesses[] = {
    {i64, i8, Extension::Sign, LB},        {i64, i8, Extension::None, LBU, SB},
    {i64, i16, Extension::Sign, LH},       {i64, i16, Extension::None, LHU, SH},
    {i64, i32, Extension::Zero, LWU},      {i64, i32, Extension::None, LW, SW},
    {i64, i64, Extension::None, LD, SD},   {f32, f32, Extension::None, FLW, FSW},
    {f64, f64, Extension::None, FLD, FSD},
};

void addAccess(Target& target, const Access& access) {
  const auto addBoth = [&](std::string_view name, const Tree& address, const Output& loads,
                           const Output& stores) {
    target.add(name, access.type, load(address).accessing(access.inMemory, access.extension),
               loads);
    if (access.store)
      target.add(name, access.type, store(y, address).accessing(access.inMemory), stores);
  };
  const Opcode storeOpcode = access.store.value_or(SD);
  const auto addAt = [&](std::string_view name, const Tree& address, const Output& base,
                         const Output& offset) {
    addBoth(name, address, emit(access.load, {base, offset}), emit(storeOpcode, {y, base, offset}));
  };
  // The low part of a symbol's address goes in the access itself.
  const auto addGlobal = [&](const Tree& address, const Output& symbol) {
    if (!isPcRelative(target.info))
      return addAt("access-global", address, emit(LUI, {symbol}), symbol);
    addBoth("access-global", address,
            emit(access.type == i64 ? LOADpc : FLOADpc, {symbol, int64_t{access.load}}),
            emit(STOREpc, {y, symbol, int64_t{storeOpcode}}));
  };
  const Tree global =
      leaf(Op::Global).when(isPcRelative(target.info) ? hasFewUsesOutsideLoops : hasFewUses).as(x);
  addGlobal(add(global, Tree(n).when(isNearOffset)).when(hasFewUses), offsetBy(x, n));
  addGlobal(global, x);
  addAt("access-offset", add(x, n), x, n);
  addAt("access", x, x, 0);
}

}  // namespace

void addPatterns(Target& target) {
  addConstants(target);
  addArithmetic(target);
  addComparisons(target);
  addControl(target);
  for (const VT type : {f32, f64}) addFloats(target, type);
  addFloatCasts(target);
  for (const Access& access : kAccesses) addAccess(target, access);
}

}  // namespace dagcc::riscv64
