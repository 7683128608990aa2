// The 256-bit SIMD instructions.
#include <algorithm>
#include <cstring>
#include <functional>

#include "run/sunway/isa/floating.h"
#include "run/sunway/isa/opcodes.h"

namespace dagcc::sim {

namespace {
// Without this namespace, Clang gives these lambdas the same mangled names as those in integer.cpp.
inline namespace vectors {

using lane::Bits;
using lane::Double;
using lane::Single;
using Word = uint32_t;
using SignedWord = int32_t;

template <class T>
using Lanes = std::array<T, sizeof(Vector) / sizeof(T)>;

template <class T>
Lanes<T> broadcast(T value) {
  Lanes<T> lanes;
  lanes.fill(value);
  return lanes;
}

// A literal operand is broadcast to every lane.
template <class T>
Lanes<T> read(Machine& m, Operand operand) {
  if (operand < kFirstFloat) return broadcast<T>(m.r[operand]);
  return std::bit_cast<Lanes<T>>(m.vector(operand));
}

template <class T, size_t Count>
const Instruction* finish(Machine& m, const Instruction* in, const std::array<T, Count>& result) {
  m.vector(in->d) = std::bit_cast<Vector>(result);
  return m.dispatchNext(in);
}

// Computation.

template <class T, auto Compute>
const Instruction* binary(Machine& m, const Instruction* in) {
  Lanes<T> a = read<T>(m, in->a);
  const Lanes<T> b = read<T>(m, in->b);
  for (size_t i = 0; i < a.size(); ++i) a[i] = Compute(a[i], b[i]);
  return finish(m, in, a);
}

template <auto Compute>
const Instruction* floating(Machine& m, const Instruction* in) {
  Vector a = m.vector(in->a);
  for (size_t i = 0; i < a.size(); ++i) {
    a[i] = Compute(a[i], m.vector(in->b)[i], m.vector(in->c)[i]);
  }
  return finish(m, in, a);
}

template <auto Holds>
const Instruction* selectWords(Machine& m, const Instruction* in) {
  auto a = read<SignedWord>(m, in->a);
  const auto b = read<SignedWord>(m, in->b);
  const auto c = read<SignedWord>(m, in->c);
  for (size_t i = 0; i < a.size(); ++i) a[i] = Holds(a[i]) ? b[i] : c[i];
  return finish(m, in, a);
}

template <class T, int Sign>
T saturating(T a, T b) {
  using Limits = std::numeric_limits<T>;
  return std::clamp<int64_t>(a + Sign * int64_t{b}, Limits::min(), Limits::max());
}

const Instruction* anyGreaterOrEqual(Machine& m, const Instruction* in) {
  const bool allLess =
      std::ranges::equal(read<SignedWord>(m, in->a), read<SignedWord>(m, in->b), std::less{});
  m.setScalar(in->d, widen(allLess ? 0 : 1));
  return m.dispatchNext(in);
}

const Instruction* truthTable(Machine& m, const Instruction* in) {
  Vector result{};
  for (unsigned row = 0; row < 8; ++row) {
    if ((in->immediate >> row & 1) == 0) continue;
    for (size_t i = 0; i < result.size(); ++i) {
      const auto agrees = [&](Operand operand, unsigned bit) {
        return (row & bit) != 0 ? m.vector(operand)[i] : ~m.vector(operand)[i];
      };
      result[i] |= agrees(in->a, 4) & agrees(in->b, 2) & agrees(in->c, 1);
    }
  }
  return finish(m, in, result);
}

Word shiftCount(Machine& m, Operand operand) {
  return operand < kFirstFloat ? m.r[operand] : narrow(m.scalar(operand));
}

template <auto Compute>
const Instruction* shiftWords(Machine& m, const Instruction* in) {
  auto words = read<Word>(m, in->a);
  const int count = shiftCount(m, in->b) % 32;
  for (Word& word : words) word = Compute(word, count);
  return finish(m, in, words);
}

// Both directions take a window of 256 bits from the operand with zeros on either side.
template <int Direction>
const Instruction* shiftWhole(Machine& m, const Instruction* in) {
  std::array<Bits, 12> padded{};
  std::ranges::copy(m.vector(in->a), padded.begin() + 4);
  const unsigned from = 256 + Direction * static_cast<int>(shiftCount(m, in->b) % 256);
  Vector result;
  for (size_t i = 0; i < result.size(); ++i) {
    const Bits* pair = &padded[from / 64 + i];
    result[i] = pair[0] >> from % 64 | pair[1] << 1 << (63 - from % 64);
  }
  return finish(m, in, result);
}

const Instruction* countOnes(Machine& m, const Instruction* in) {
  Word count = 0;
  for (const Bits lane : m.vector(in->a)) count += std::popcount(lane);
  m.setScalar(in->d, widen(count));
  return m.dispatchNext(in);
}

const Instruction* countLeadingZeros(Machine& m, const Instruction* in) {
  Word count = 0;
  for (const Bits lane : m.vector(in->a)) count = lane == 0 ? count + 64 : std::countl_zero(lane);
  m.setScalar(in->d, widen(count));
  return m.dispatchNext(in);
}

// Lane operations. A scalar word is held in a register in the same format as a float.

template <class T>
T scalarAs(Machine& m, Operand operand) {
  return sizeof(T) == 4 ? narrow(m.scalar(operand)) : m.scalar(operand);
}

template <class T>
const Instruction* insert(Machine& m, const Instruction* in) {
  Lanes<T> lanes = read<T>(m, in->b);
  lanes[in->immediate] = scalarAs<T>(m, in->a);
  return finish(m, in, lanes);
}

template <class T>
const Instruction* extract(Machine& m, const Instruction* in) {
  const T element = read<T>(m, in->a)[in->immediate];
  m.setScalar(in->d, sizeof(T) == 4 ? widen(element) : element);
  return m.dispatchNext(in);
}

template <class T>
const Instruction* copyToAll(Machine& m, const Instruction* in) {
  return finish(m, in, broadcast(scalarAs<T>(m, in->a)));
}

// Element i of the result is element `pick(i)` of a followed by b.
template <class T>
const Instruction* gather(Machine& m, const Instruction* in, auto pick) {
  const Lanes<T> both[] = {read<T>(m, in->a), read<T>(m, in->b)};
  Lanes<T> result;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = both[pick(i) / result.size()][pick(i) % result.size()];
  }
  return finish(m, in, result);
}

const Instruction* shuffle(Machine& m, const Instruction* in) {
  return gather<Word>(m, in, [&](size_t i) { return m.scalar(in->c) >> 4 * i & 15; });
}

[[noreturn]] void refuse(const Instruction* in, Address address, size_t elementSize) {
  throw ProgramFault{
      Signal::Bus,
      fmt::format("vector access at {:#x}, which is not aligned to its {}-byte elements", address,
                  elementSize),
      in->address()};
}

// Memory. An element has one type in a register and another in memory; only floats differ.

template <class InRegister, class InMemory>
struct Elements {
  static constexpr size_t kCount = Lanes<InRegister>().size();
  static constexpr size_t kBlockSize = kCount * sizeof(InMemory);
  static constexpr bool kIsFloat = sizeof(InRegister) != sizeof(InMemory);
  using Image = std::array<InMemory, kCount>;

  static const Instruction* load(Machine& m, const Instruction* in) {
    return loadFrom(m, in, m.effectiveAddress(in));
  }
  static const Instruction* loadBlock(Machine& m, const Instruction* in) {
    return loadFrom(m, in, block(m, in));
  }
  static const Instruction* loadToAll(Machine& m, const Instruction* in) {
    InMemory one;
    std::memcpy(&one, m.locate(in, m.effectiveAddress(in), sizeof one, Access::Read), sizeof one);
    return finish(m, in, broadcast<InRegister>(kIsFloat ? widen(one) : one));
  }

  static const Instruction* store(Machine& m, const Instruction* in) {
    return storePart(m, in, m.effectiveAddress(in), 0, 0, kCount);
  }
  static const Instruction* storeBlock(Machine& m, const Instruction* in) {
    return storePart(m, in, block(m, in), 0, 0, kCount);
  }
  static const Instruction* storeLow(Machine& m, const Instruction* in) {
    const size_t j = position(m.effectiveAddress(in));
    return storePart(m, in, block(m, in), 0, j, kCount - j);
  }
  // The block must be writable even when nothing goes into it, as it must on QEMU.
  static const Instruction* storeHigh(Machine& m, const Instruction* in) {
    const size_t j = position(m.effectiveAddress(in));
    return storePart(m, in, block(m, in), kCount - j, 0, j);
  }

  static const Instruction* splice(Machine& m, const Instruction* in) {
    const size_t j = position(m.scalar(in->c));
    return gather<InRegister>(m, in, [j](size_t i) { return j + i; });
  }

 private:
  static size_t position(Address address) { return address % kBlockSize / sizeof(InMemory); }

  static Address block(Machine& m, const Instruction* in) {
    const Address address = m.effectiveAddress(in);
    if (address % sizeof(InMemory) != 0) refuse(in, address, sizeof(InMemory));
    return address - address % kBlockSize;
  }

  static const Instruction* loadFrom(Machine& m, const Instruction* in, Address address) {
    Image image;
    std::memcpy(&image, m.locate(in, address, kBlockSize, Access::Read), kBlockSize);
    Lanes<InRegister> lanes;
    for (size_t i = 0; i < kCount; ++i) lanes[i] = kIsFloat ? widen(image[i]) : image[i];
    return finish(m, in, lanes);
  }

  // Stores `count` elements, starting with lane `from`, at position `to` of the block.
  static const Instruction* storePart(Machine& m, const Instruction* in, Address address,
                                      size_t from, size_t to, size_t count) {
    const Lanes<InRegister> lanes = read<InRegister>(m, in->c);
    Image image;
    for (size_t i = 0; i < kCount; ++i) image[i] = kIsFloat ? narrow(lanes[i]) : lanes[i];
    char* bytes = m.locate(in, address, kBlockSize, Access::Write);
    std::memcpy(bytes + to * sizeof(InMemory), image.data() + from, count * sizeof(InMemory));
    return m.dispatchNext(in);
  }
};
using Words = Elements<Word, Word>;
using Floats = Elements<Bits, Word>;
using Doubles = Elements<Bits, Bits>;

using enum Cost;

constexpr Opcode kOpcodes[] = {
    {"vlds", "Dm", Load, Floats::load},
    {"vldd", "Dm", Load, Doubles::load},
    {"vsts", "Cm", Store, Floats::store},
    {"vstd", "Cm", Store, Doubles::store},
    {"ldwe", "Dm", Load, Words::loadToAll},
    {"ldse", "Dm", Load, Floats::loadToAll},
    {"ldde", "Dm", Load, Doubles::loadToAll},
    {"vldd_nc", "Dn", Load, Doubles::load},
    {"vstd_nc", "Cn", Store, Doubles::store},
    {"vldw_u", "Dn", Load, Words::loadBlock},
    {"vlds_u", "Dn", Load, Floats::loadBlock},
    {"vldd_u", "Dn", Load, Doubles::loadBlock},
    {"vstw_u", "Cn", Store, Words::storeBlock},
    {"vsts_u", "Cn", Store, Floats::storeBlock},
    {"vstd_u", "Cn", Store, Doubles::storeBlock},
    {"vstw_ul", "Cn", Store, Words::storeLow},
    {"vsts_ul", "Cn", Store, Floats::storeLow},
    {"vstd_ul", "Cn", Store, Doubles::storeLow},
    {"vstw_uh", "Cn", Store, Words::storeHigh},
    {"vsts_uh", "Cn", Store, Floats::storeHigh},
    {"vstd_uh", "Cn", Store, Doubles::storeHigh},

    {"vaddw", "ALD", Logic, binary<Word, std::plus{}>},
    {"vsubw", "ALD", Logic, binary<Word, std::minus{}>},
    {"vaddl", "ALD", Logic, binary<Bits, std::plus{}>},
    {"vsubl", "ALD", Logic, binary<Bits, std::minus{}>},
    {"vucaddw", "ALD", Logic, binary<int32_t, saturating<int32_t, 1>>},
    {"vucsubw", "ALD", Logic, binary<int32_t, saturating<int32_t, -1>>},
    {"vucaddh", "ALD", Logic, binary<int16_t, saturating<int16_t, 1>>},
    {"vucsubh", "ALD", Logic, binary<int16_t, saturating<int16_t, -1>>},
    {"vucaddb", "ALD", Logic, binary<int8_t, saturating<int8_t, 1>>},
    {"vucsubb", "ALD", Logic, binary<int8_t, saturating<int8_t, -1>>},
    {"vcmpeqw", "ALD", Logic, binary<Word, std::equal_to{}>},
    {"vcmpltw", "ALD", Logic, binary<SignedWord, std::less{}>},
    {"vcmplew", "ALD", Logic, binary<SignedWord, std::less_equal{}>},
    {"vcmpultw", "ALD", Logic, binary<Word, std::less{}>},
    {"vcmpulew", "ALD", Logic, binary<Word, std::less_equal{}>},
    {"vcmpgew", "ALD", Logic, anyGreaterOrEqual},
    {"vseleqw", "ABKD", Logic, selectWords<[](SignedWord a) { return a == 0; }>},
    {"vselltw", "ABKD", Logic, selectWords<[](SignedWord a) { return a < 0; }>},
    {"vsellew", "ABKD", Logic, selectWords<[](SignedWord a) { return a <= 0; }>},
    {"vsellbcw", "ABKD", Logic, selectWords<[](SignedWord a) { return (a & 1) == 0; }>},
    {"vsllw", "ALD", Logic, shiftWords<[](Word a, int count) { return a << count; }>},
    {"vsrlw", "ALD", Logic, shiftWords<[](Word a, int count) { return (a >> count); }>},
    {"vsraw", "ALD", Logic, shiftWords<[](SignedWord a, int count) { return (a >> count); }>},
    {"vrolw", "ALD", Logic, shiftWords<[](Word a, int count) { return std::rotl(a, count); }>},
    {"sllow", "ALD", Logic, shiftWhole<-1>},
    {"srlow", "ALD", Logic, shiftWhole<1>},
    {"ctpopow", "AD", Logic, countOnes},
    {"ctlzow", "AD", Logic, countLeadingZeros},
    {"vandw", "ABD", Logic, binary<Bits, std::bit_and{}>},
    {"vbisw", "ABD", Logic, binary<Bits, std::bit_or{}>},
    {"vxorw", "ABD", Logic, binary<Bits, std::bit_xor{}>},
    {"vbicw", "ABD", Logic, binary<Bits, [](Bits a, Bits b) { return a & ~b; }>},
    {"vornotw", "ABD", Logic, binary<Bits, [](Bits a, Bits b) { return a | ~b; }>},
    {"veqvw", "ABD", Logic, binary<Bits, [](Bits a, Bits b) { return a ^ ~b; }>},
    {"vlog??", "ABCD", Logic, truthTable},  // The assembler reads the table from the mnemonic.

    {"vadds", "ABD", Float, floating<Single::add>},
    {"vsubs", "ABD", Float, floating<Single::subtract>},
    {"vmuls", "ABE", Float, floating<Single::multiply>},
    {"vdivs", "ABE", DivideSingle, floating<Single::divide>},
    {"vsqrts", "BE", DivideSingle, floating<Single::root>},
    {"vmas", "ABCE", Float, floating<Single::fused<1, 1>>},
    {"vmss", "ABCE", Float, floating<Single::fused<1, -1>>},
    {"vnmas", "ABCE", Float, floating<Single::fused<-1, 1>>},
    {"vnmss", "ABCE", Float, floating<Single::fused<-1, -1>>},
    {"vaddd", "ABD", Float, floating<Double::add>},
    {"vsubd", "ABD", Float, floating<Double::subtract>},
    {"vmuld", "ABE", Float, floating<Double::multiply>},
    {"vdivd", "ABE", DivideDouble, floating<Double::divide>},
    {"vsqrtd", "BE", RootDouble, floating<Double::root>},
    {"vmad", "ABCE", Float, floating<Double::fused<1, 1>>},
    {"vmsd", "ABCE", Float, floating<Double::fused<1, -1>>},
    {"vnmad", "ABCE", Float, floating<Double::fused<-1, 1>>},
    {"vnmsd", "ABCE", Float, floating<Double::fused<-1, -1>>},
    {"vfcmpeq", "ABE", Float, floating<lane::equal>},
    {"vfcmplt", "ABE", Float, floating<lane::less>},
    {"vfcmple", "ABE", Float, floating<lane::lessOrEqual>},
    {"vfcmpun", "ABE", Float, floating<lane::unordered>},
    {"vfseleq", "ABCD", Logic, floating<lane::select<lane::isZero>>},
    {"vfsellt", "ABCD", Logic, floating<lane::select<lane::isNegative>>},
    {"vfselle", "ABCD", Logic, floating<lane::select<lane::isNonpositive>>},
    {"vcpys", "ABD", Logic, floating<lane::copySign>},
    {"vcpyse", "ABD", Logic, floating<lane::copySignAndExponent>},
    {"vcpysn", "ABD", Logic, floating<lane::copyOppositeSign>},

    {"vinsw", "AB8D", Lane, insert<Word>},
    {"vinsf", "AB4D", Lane, insert<Bits>},
    {"vextw", "A8D", Lane, extract<Word>},
    {"vextf", "A4D", Lane, extract<Bits>},
    {"vcpyw", "AD", Lane, copyToAll<Word>},
    {"vcpyf", "AD", Lane, copyToAll<Bits>},
    {"vshfw", "ABCD", Logic, shuffle},
    {"vconw", "ABCD", Lane, Words::splice},
    {"vcons", "ABCD", Lane, Floats::splice},
    {"vcond", "ABCD", Lane, Doubles::splice},
};

}  // namespace vectors
}  // namespace

std::span<const Opcode> vectorOpcodes() { return kOpcodes; }

}  // namespace dagcc::sim
