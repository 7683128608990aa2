// The scalar floating-point instructions.
#include "run/sunway/isa/floating.h"

#include <cstring>

#include "run/sunway/isa/opcodes.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {
// Without this namespace, Clang gives these lambdas the same mangled names as those in integer.cpp.
inline namespace floats {

using namespace lane;

template <auto Compute>
const Instruction* operate(Machine& m, const Instruction* in) {
  m.setScalar(in->d, Compute(m.scalar(in->a), m.scalar(in->b), m.scalar(in->c)));
  return m.dispatchNext(in);
}

template <auto Compute>
const Instruction* convert(Machine& m, const Instruction* in) {
  m.setScalar(in->d, Compute(m.scalar(in->b)));
  return m.dispatchNext(in);
}

template <auto Holds>
const Instruction* branch(Machine& m, const Instruction* in) {
  return Holds(m.scalar(in->a)) ? in + in->immediate : in + 1;
}

template <class Image>
const Instruction* load(Machine& m, const Instruction* in) {
  Image bits;
  std::memcpy(&bits, m.locate(in, m.effectiveAddress(in), sizeof bits, Access::Read), sizeof bits);
  m.setScalar(in->d, sizeof bits == 4 ? widen(bits) : bits);
  return m.dispatchNext(in);
}

template <class Image>
const Instruction* store(Machine& m, const Instruction* in) {
  const Image bits = sizeof(Image) == 4 ? narrow(m.scalar(in->c)) : m.scalar(in->c);
  std::memcpy(m.locate(in, m.effectiveAddress(in), sizeof bits, Access::Write), &bits, sizeof bits);
  return m.dispatchNext(in);
}

template <class Image>
const Instruction* fromInteger(Machine& m, const Instruction* in) {
  m.setScalar(in->d, sizeof(Image) == 4 ? widen(m.r[in->a]) : m.r[in->a]);
  return m.dispatchNext(in);
}

template <class Image>
const Instruction* toInteger(Machine& m, const Instruction* in) {
  m.r[in->d] = sizeof(Image) == 4 ? signExtend(narrow(m.scalar(in->a)), 32) : m.scalar(in->a);
  return m.dispatchNext(in);
}

// Truncates. Out of range, the result is the low 64 bits of the exact one.
Bits toLong(double value) {
  if (std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  if (!std::isfinite(value)) return 0;
  const auto magnitude = static_cast<Bits>(std::fmod(std::abs(value), 0x1p64));
  return value < 0 ? -magnitude : magnitude;
}

Bits toNearestEven(Bits b) { return toLong(real(b) - std::remainder(real(b), 1.0)); }

Bits spreadWord(Bits b) { return (b >> 30 & 3) << 62 | (b & lowBits(30)) << 29; }

using enum Cost;

constexpr Opcode kOpcodes[] = {
    {"flds", "Dm", Load, load<uint32_t>},
    {"fldd", "Dm", Load, load<uint64_t>},
    {"fsts", "Cm", Store, store<uint32_t>},
    {"fstd", "Cm", Store, store<uint64_t>},
    {"ifmovs", "aD", Convert, fromInteger<uint32_t>},
    {"ifmovd", "aD", Convert, fromInteger<uint64_t>},
    {"fimovs", "Ad", Convert, toInteger<uint32_t>},
    {"fimovd", "Ad", Convert, toInteger<uint64_t>},

    {"fadds", "ABE", Float, operate<Single::add>},
    {"fsubs", "ABE", Float, operate<Single::subtract>},
    {"fmuls", "ABE", Float, operate<Single::multiply>},
    {"fdivs", "ABE", DivideSingle, operate<Single::divide>},
    {"fsqrts", "BE", DivideSingle, operate<Single::root>},
    {"fmas", "ABCE", Float, operate<Single::fused<1, 1>>},
    {"fmss", "ABCE", Float, operate<Single::fused<1, -1>>},
    {"fnmas", "ABCE", Float, operate<Single::fused<-1, 1>>},
    {"fnmss", "ABCE", Float, operate<Single::fused<-1, -1>>},
    {"faddd", "ABE", Float, operate<Double::add>},
    {"fsubd", "ABE", Float, operate<Double::subtract>},
    {"fmuld", "ABE", Float, operate<Double::multiply>},
    {"fdivd", "ABE", DivideDouble, operate<Double::divide>},
    {"fsqrtd", "BE", RootDouble, operate<Double::root>},
    {"fmad", "ABCE", Float, operate<Double::fused<1, 1>>},
    {"fmsd", "ABCE", Float, operate<Double::fused<1, -1>>},
    {"fnmad", "ABCE", Float, operate<Double::fused<-1, 1>>},
    {"fnmsd", "ABCE", Float, operate<Double::fused<-1, -1>>},
    {"fcpys", "ABD", Float, operate<copySign>},
    {"fcpysn", "ABD", Float, operate<copyOppositeSign>},
    {"fcpyse", "ABD", Float, operate<lane::copySignAndExponent>},

    {"fcmpeq", "ABE", Float, operate<equal>},
    {"fcmplt", "ABE", Float, operate<less>},
    {"fcmple", "ABE", Float, operate<lessOrEqual>},
    {"fcmpun", "ABE", Float, operate<unordered>},
    {"fseleq", "ABCD", Logic, operate<lane::select<isZero>>},
    {"fselne", "ABCD", Logic, operate<lane::select<isNonzero>>},
    {"fsellt", "ABCD", Logic, operate<lane::select<isNegative>>},
    {"fselle", "ABCD", Logic, operate<lane::select<isNonpositive>>},
    {"fselgt", "ABCD", Logic, operate<lane::select<isPositive>>},
    {"fselge", "ABCD", Logic, operate<lane::select<isNonnegative>>},
    {"fbeq", "At", FloatBranch, branch<isZero>},
    {"fbne", "At", FloatBranch, branch<isNonzero>},
    {"fblt", "At", FloatBranch, branch<isNegative>},
    {"fble", "At", FloatBranch, branch<isNonpositive>},
    {"fbgt", "At", FloatBranch, branch<isPositive>},
    {"fbge", "At", FloatBranch, branch<isNonnegative>},

    {"fcvtsd", "BE", Convert,
     convert<[](Bits b) { return toRegister(double{fromRegister<float>(b)}); }>},
    {"fcvtds", "BE", Convert,
     convert<[](Bits b) { return toRegister(static_cast<float>(real(b))); }>},
    {"fcvtls", "BE", Convert, convert<[](int64_t b) { return toRegister(static_cast<float>(b)); }>},
    {"fcvtld", "BE", Convert,
     convert<[](int64_t b) { return toRegister(static_cast<double>(b)); }>},
    {"fcvtdl", "BE", Convert, convert<[](Bits b) { return toLong(std::nearbyint(real(b))); }>},
    {"fcvtdl_z", "BE", Convert, convert<[](Bits b) { return toLong(real(b)); }>},
    {"fcvtdl_p", "BE", Convert, convert<[](Bits b) { return toLong(std::ceil(real(b))); }>},
    {"fcvtdl_n", "BE", Convert, convert<[](Bits b) { return toLong(std::floor(real(b))); }>},
    {"fcvtdl_g", "BE", Convert, convert<toNearestEven>},
    // These two only move bits.
    {"fcvtlw", "BD", Convert, convert<spreadWord>},
    {"fcvtwl", "BD", Convert, convert<[](Bits b) { return signExtend(narrow(b), 32); }>},

    // These choose how exceptions are raised, and none is raised here.
    {"setfpec0", "", Integer, doNothing},
    {"setfpec1", "", Integer, doNothing},
    {"setfpec2", "", Integer, doNothing},
    {"setfpec3", "", Integer, doNothing},
};

}  // namespace floats
}  // namespace

std::span<const Opcode> floatOpcodes() { return kOpcodes; }

}  // namespace dagcc::sim
