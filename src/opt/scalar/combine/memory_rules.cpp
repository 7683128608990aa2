// Rules on addresses and accesses. The canonical address adds its constant part last.
#include "analysis/memory/constant_memory.h"
#include "ir/edit/reinterpret.h"
#include "ir/fold.h"
#include "opt/scalar/combine/rule.h"

namespace dagcc::ir::rules {
namespace {

ValueId offsetBy(Match& m, ValueId base, ValueId variable, uint64_t bytes) {
  return m.build.ptrAdd(m.build.ptrAdd(base, variable, 0), m.like(variable, bytes), 0);
}

// base + (y + a) * b, where `inner` is the multiplication or the shift.
ValueId offsetOutOfIndex(Match& m) {
  const auto bytes = foldBinary(m.opOf(inner), m.widthOf(y), m[a], m[b]);
  return bytes ? offsetBy(m, m[x], m.binary(m.opOf(inner), m[y], m[b]), *bytes) : kDeclined;
}

ValueId offsetOutOfExtendedIndex(Match& m) {
  const TypeId word = m.typeOf(inner);
  const auto bytes = foldBinary(m.opOf(inner), m.widthOf(inner),
                                truncateTo(m.signedValue(a), m.widthOf(inner)), m[b]);
  if (!bytes) return kDeclined;
  return offsetBy(m, m[x], m.binary(m.opOf(inner), m.build.cast(Op::SExt, m[y], word), m[b]),
                  *bytes);
}

// base + (a - y) * b, so that the accesses of a filter, `p[K - i]`, share all but their offsets.
ValueId offsetOutOfDifference(Match& m, bool isExtended) {
  const unsigned width = m.widthOf(inner);
  const auto bytes = foldBinary(m.opOf(inner), width, truncateTo(m.signedValue(a), width), m[b]);
  if (!bytes || m[a] == 0) return kDeclined;
  const ValueId index = isExtended ? m.build.cast(Op::SExt, m[y], m.typeOf(inner)) : m[y];
  return offsetBy(m, m[x], m.binary(Op::Sub, 0, m.binary(m.opOf(inner), index, m[b])), *bytes);
}

ValueId loadOfConstant(Match& m) {
  Function& function = m.function;
  const Type& type = function.typeOf(m.root);
  if (m.flags != 0 || type.bits == 0 || type.bits % 8 != 0) return kDeclined;
  Location lane = accessedBy(function, m.root);
  if (function[lane.base].op != Op::Global) return kDeclined;
  lane.size = type.bits / 8;
  SmallVector<ValueId, 16> lanes;
  for (uint64_t i = 0; i < std::max<uint64_t>(type.count, 1); ++i, lane.offset += type.bits / 8) {
    const auto stored = readConstant(m.unit.module, function, lane);
    if (!stored || (stored->base && !type.isPointer())) return kDeclined;
    if (stored->base) return offsetAddress(m.build, function.global(stored->base), stored->bits);
    lanes.push_back(function.constant(function.types().scalar(m.type), stored->bits));
  }
  return type.isVector() ? function.constantVector(m.type, lanes) : lanes[0];
}

// The alignment at a constant offset in an alloca, or in a variable that this module defines; else
// 1.
uint64_t provenAlignment(const Match& m, const Location& location) {
  const Value& base = m.function[location.base];
  if (base.op == Op::Alloca) return alignmentAt(base.align(), location.offset);
  if (base.op != Op::Global) return 1;
  const Global& global = m.unit.module[base.global()];
  return global.initializer && !m.unit.module.isInterposable(base.global())
             ? alignmentAt(global.align, location.offset)
             : 1;
}

// Raises the access's alignment to what is proven, but no further than is useful.
ValueId raiseAlignment(Match& m) {
  const uint64_t claimed = m.function[m.root].align();
  const bool isScalar = m.op == Op::Load || m.op == Op::Store;
  const uint64_t useful = isScalar
                              ? m.function.typeOf(m.op == Op::Load ? m.root : m.operand(0)).align
                              : m.unit.module.target.wordBytes;
  if (claimed >= useful) return kDeclined;
  const uint64_t proven = std::min(useful, provenAlignment(m, accessedBy(m.function, m.root)));
  if (proven <= claimed) return kDeclined;
  m.function[m.root].alignLog2 = floorLog2(proven);
  return m.root;
}

// The alignment of an alloca or a private literal can be raised freely, since no other code depends
// on it.
bool alignToWord(Match& m, ValueId address) {
  const uint64_t word = m.unit.module.target.wordBytes;
  Value& object = m.function[address];
  if (isFixedAlloca(object) && object.align() < word) {
    object.alignLog2 = floorLog2(word);
    return true;
  }
  if (object.op != Op::Global || m.unit.program.isolatesFunctions) return false;
  Global& literal = m.unit.module[object.global()];
  if (literal.linkage != Linkage::Private || !literal.initializer || literal.align >= word)
    return false;
  literal.align = word;
  return true;
}

ValueId alignForWords(Match& m) {
  const TargetInfo& target = m.unit.module.target;
  if (target.takesAnyAddress || m[a] <= target.wordBytes) return kDeclined;
  const bool hasRaised = alignToWord(m, m[x]);
  return alignToWord(m, m[y]) || hasRaised ? m.root : kDeclined;
}

ValueId blockAsScalar(Match& m) {
  if (m.flags != 0 || !isPowerOfTwo(m[a]) || m[a] > m.unit.module.target.wordBytes)
    return kDeclined;
  const Value block = m.function[m.root];
  const TypeId type = m.function.types().integer(m[a] * 8);
  const ValueId value = m.op == Op::MemSet ? repeatByte(m.build, m[y], type)
                                           : m.build.load(type, m[y], {block.sourceAlign()});
  m.build.store(value, m[x], {block.align()});
  return m.erased();
}

// A struct of floats is copied as integers, and moving those to a float register costs more. But
// where an integer may lie at any address, a float may not.
ValueId loadAsFloat(Match& m) {
  Value load = m.function[m[inner]];
  if (load.has(kVolatile) || !m.function.types()[m.type].isFloat() ||
      !m.function.typeOf(m[inner]).isInteger() || m.unit.module.target.takesAnyAddress)
    return kDeclined;
  load.type = m.type;
  return Builder(m.function, m[inner]).add(load, {m.function.operand(m[inner], 0)});
}

constexpr Operation blockOperation = anyOf(Op::MemCopy, Op::MemMove, Op::MemSet);
constexpr Operation scale = anyOf(Op::Shl, Op::Mul);

constexpr Rule kRules[] = {
    {"merge-offsets", ptrAdd(as(inner, ptrAdd(x, a)), b),
     [](Match& m) {
       return m.build.ptrAdd(m[x], m.like(m.operand(1), m[a] + m[b]), m.flags & m.flagsOf(inner));
     }},
    {"offset-last", ptrAdd(oneUse(ptrAdd(x, a)), y),
     [](Match& m) { return offsetBy(m, m[x], m[y], m[a]); }},
    {"offset-out-of-sum", ptrAdd(x, oneUse(add(y, a))),
     [](Match& m) { return offsetBy(m, m[x], m[y], m[a]); }},
    {"offset-out-of-index", ptrAdd(x, as(inner, oneUse(scale(oneUse(add(y, a)), b)))),
     offsetOutOfIndex},
    {"offset-out-of-extended-sum",
     ptrAdd(x, as(inner, oneUse(sext(flagged(kNoSignedWrap, add(y, a)))))),
     [](Match& m) {
       return offsetBy(m, m[x], m.build.cast(Op::SExt, m[y], m.typeOf(inner)), m.signedValue(a));
     }},
    {"offset-out-of-extended-index",
     ptrAdd(x, as(inner, oneUse(scale(oneUse(sext(flagged(kNoSignedWrap, add(y, a)))), b)))),
     offsetOutOfExtendedIndex},
    {"offset-out-of-difference", ptrAdd(x, as(inner, oneUse(scale(oneUse(sub(a, y)), b)))),
     [](Match& m) { return offsetOutOfDifference(m, false); }},
    {"offset-out-of-extended-difference",
     ptrAdd(x, as(inner, oneUse(scale(oneUse(sext(flagged(kNoSignedWrap, sub(a, y)))), b)))),
     [](Match& m) { return offsetOutOfDifference(m, true); }},
    {"distance-from-base", sub(ptrToInt(ptrAdd(x, y)), ptrToInt(x)),
     [](Match& m) { return m.typeOf(y) == m.type ? m[y] : kDeclined; }},
    {"distance-from-base-with-offset", sub(ptrToInt(ptrAdd(ptrAdd(x, y), a)), ptrToInt(x)),
     [](Match& m) { return m.typeOf(y) == m.type ? m.binary(Op::Add, m[y], m[a]) : kDeclined; }},

    {"load-of-constant", anyOf(Op::Load)(), loadOfConstant},
    {"load-as-float", anyOf(Op::Bitcast)(as(inner, oneUse(anyOf(Op::Load)()))), loadAsFloat},
    {"store-of-undefined", anyOf(Op::Store)(anyOf(Op::Undef)()),
     [](Match& m) { return m.flags == 0 ? m.erased() : kDeclined; }},
    {"empty-block", blockOperation(x, y, 0), [](Match& m) { return m.erased(); }},
    {"block-as-scalar", blockOperation(x, y, a), blockAsScalar},
    {"align-for-words", blockOperation(x, y, a), alignForWords},
    {"raise-alignment", anyOf(Op::Load, Op::Store, Op::MemCopy, Op::MemMove, Op::MemSet)(),
     raiseAlignment},
};

}  // namespace

std::span<const Rule> memoryRules() { return kRules; }

}  // namespace dagcc::ir::rules
