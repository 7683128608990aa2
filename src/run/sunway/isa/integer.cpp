// The scalar integer instructions: arithmetic, the byte-field group, memory and control.
#include <cstring>
#include <functional>
#include <utility>

#include "run/sunway/isa/opcodes.h"
#include "run/sunway/machine.h"
#include "support/bits.h"

namespace dagcc::sim {

const Instruction* doNothing(Machine& m, const Instruction* in) { return m.dispatchNext(in); }

namespace {

using U = uint64_t;
using S = int64_t;

// Handler templates, each instantiated with the function that computes the result.

template <auto Compute>
const Instruction* operate(Machine& m, const Instruction* in) {
  m.r[in->d] = Compute(m.r[in->a], m.r[in->b]);
  return m.dispatchNext(in);
}

template <auto Compute>
const Instruction* operateOnWords(Machine& m, const Instruction* in) {
  m.r[in->d] = signExtend(Compute(m.r[in->a], m.r[in->b]), 32);
  return m.dispatchNext(in);
}

template <auto Holds>
const Instruction* select(Machine& m, const Instruction* in) {
  m.r[in->d] = m.r[Holds(m.r[in->a]) ? in->b : in->c];
  return m.dispatchNext(in);
}

template <auto Holds>
const Instruction* branch(Machine& m, const Instruction* in) {
  return Holds(m.r[in->a]) ? in + in->immediate : in + 1;
}

const Instruction* branchAndLink(Machine& m, const Instruction* in) {
  m.r[in->d] = in->nextAddress();
  m.lastJump = in;
  return in + in->immediate;
}

const Instruction* jump(Machine& m, const Instruction* in) {
  const Instruction* target = m.instructionAt(m.r[in->a]);
  m.r[in->d] = in->nextAddress();
  m.lastJump = in;
  return target;
}

template <unsigned Shift>
const Instruction* addDisplacement(Machine& m, const Instruction* in) {
  m.r[in->d] = m.r[in->a] + (static_cast<U>(in->immediate) << Shift);
  return m.dispatchNext(in);
}

// `Ignored` is a mask of the address bits that the instruction ignores.
template <class T, U Ignored = 0>
const Instruction* load(Machine& m, const Instruction* in) {
  T value;
  const Address address = m.effectiveAddress(in) & ~Ignored;
  std::memcpy(&value, m.locate(in, address, sizeof value, Access::Read), sizeof value);
  m.r[in->d] = value;
  return m.dispatchNext(in);
}

template <class T, U Ignored = 0>
const Instruction* store(Machine& m, const Instruction* in) {
  const T value = m.r[in->c];
  const Address address = m.effectiveAddress(in) & ~Ignored;
  std::memcpy(m.locate(in, address, sizeof value, Access::Write), &value, sizeof value);
  return m.dispatchNext(in);
}

// The kernel does not emulate a misaligned atomic access.
Address atomicAddress(const Machine& m, const Instruction* in, U size) {
  const Address address = m.effectiveAddress(in);
  if (address % size != 0)
    throw ProgramFault{Signal::Bus, fmt::format("misaligned atomic access at {:#x}", address),
                       in->address()};
  return address;
}

template <class T>
const Instruction* loadLinked(Machine& m, const Instruction* in) {
  m.reserved = atomicAddress(m, in, sizeof(T));
  return load<T>(m, in);
}

template <class T>
const Instruction* storeConditional(Machine& m, const Instruction* in) {
  m.lockFlag &= std::exchange(m.reserved, 0) == atomicAddress(m, in, sizeof(T));
  return m.lockFlag ? store<T>(m, in) : m.dispatchNext(in);
}

const Instruction* writeLockFlag(Machine& m, const Instruction* in) {
  m.lockFlag = (m.r[in->a] & 1) != 0;
  return m.dispatchNext(in);
}

const Instruction* readLockFlag(Machine& m, const Instruction* in) {
  m.r[in->d] = m.lockFlag ? 1 : 0;
  return m.dispatchNext(in);
}

const Instruction* readThreadPointer(Machine& m, const Instruction* in) {
  m.r[in->d] = m.threadPointer;
  return m.dispatchNext(in);
}

const Instruction* systemCall(Machine& m, const Instruction* in) {
  constexpr int kBreakpoint = 0x80, kKernel = 0x83, kRaise = 0xaa;
  constexpr int kGetThreadPointer = 0x9e, kSetThreadPointer = 0x9f;
  constexpr S kDivisionByZero = -2;
  const S reason = m.r[kFirstArgument];
  if (in->immediate == kRaise && reason == kDivisionByZero) {
    stop(Signal::Arithmetic, "division by zero");
  }
  if (in->immediate == kBreakpoint || in->immediate == kRaise) stop(Signal::Trap, "trap");
  switch (in->immediate) {
    case kKernel: m.systemCall(); break;
    case kGetThreadPointer: m.r[kResult] = m.threadPointer; break;
    case kSetThreadPointer: m.threadPointer = m.r[kFirstArgument]; break;
    default: stop(Signal::Illegal, "unknown sys_call {:#x}", in->immediate);
  }
  return in + 1;
}

// The functions that more than one row shares.

constexpr bool isZero(S a) { return a == 0; }
constexpr bool isNonzero(S a) { return a != 0; }
constexpr bool isNegative(S a) { return a < 0; }
constexpr bool isNonpositive(S a) { return a <= 0; }
constexpr bool isPositive(S a) { return a > 0; }
constexpr bool isNonnegative(S a) { return a >= 0; }
constexpr bool isEven(S a) { return (a & 1) == 0; }
constexpr bool isOdd(S a) { return (a & 1) != 0; }

template <U Scale>
constexpr U add(U a, U b) {
  return Scale * a + b;
}
template <U Scale>
constexpr U subtract(U a, U b) {
  return Scale * a - b;
}
constexpr U multiply(U a, U b) { return a * b; }
constexpr U multiplyHigh(U a, U b) { return static_cast<__uint128_t>(a) * b >> 64; }

// For each set of bytes, given as eight bits, the mask that covers them.
constexpr auto kByteMasks = [] {
  std::array<U, 256> masks{};
  for (unsigned set = 0; set < 256; ++set) {
    for (unsigned i = 0; i < 8; ++i) masks[set] |= (set >> i & 1) * (U{0xff} << 8 * i);
  }
  return masks;
}();

constexpr U compareBytes(U a, U b) {
  U result = 0;
  for (unsigned i = 0; i < 8; ++i) {
    if ((a >> 8 * i & 0xff) >= (b >> 8 * i & 0xff)) result |= 1U << i;
  }
  return result;
}

// The byte-field group, for a field of `Size` bytes at the address `b`, which may straddle a low
// and a high word.
template <unsigned Size>
struct Field {
  static constexpr U kMask = lowBits(8 * Size);
  static constexpr unsigned shift(U b) { return 8 * (b & 7); }

  static constexpr U extractLow(U a, U b) { return a >> shift(b) & kMask; }
  static constexpr U extractHigh(U a, U b) { return a << (64 - shift(b)) % 64 & kMask; }
  static constexpr U insertLow(U a, U b) { return (a & kMask) << shift(b); }
  static constexpr U insertHigh(U a, U b) { return (a & kMask) >> 1 >> (63 - shift(b)); }
  static constexpr U maskLow(U a, U b) { return a & ~insertLow(kMask, b); }
  static constexpr U maskHigh(U a, U b) { return a & ~insertHigh(kMask, b); }
};

using enum Cost;

constexpr Opcode kOpcodes[] = {
    {"ldi", "dm", Integer, addDisplacement<0>},
    {"ldih", "dm", Integer, addDisplacement<16>},
    {"ldbu", "dm", Load, load<uint8_t>},
    {"ldhu", "dm", Load, load<uint16_t>},
    {"ldw", "dm", Load, load<int32_t>},
    {"ldl", "dm", Load, load<U>},
    {"ldl_u", "dm", Load, load<U, 7>},
    {"stb", "cm", Store, store<uint8_t>},
    {"sth", "cm", Store, store<uint16_t>},
    {"stw", "cm", Store, store<uint32_t>},
    {"stl", "cm", Store, store<U>},
    {"stl_u", "cm", Store, store<U, 7>},
    {"lldw", "dn", Load, loadLinked<int32_t>},
    {"lldl", "dn", Load, loadLinked<U>},
    {"lstw", "cn", Store, storeConditional<uint32_t>},
    {"lstl", "cn", Store, storeConditional<U>},
    {"wr_f", "a", Integer, writeLockFlag},
    {"rd_f", "d", Integer, readLockFlag},
    {"rtid", "d", Integer, readThreadPointer},
    {"memb", "", Integer, doNothing},  // One thread runs at a time, so memory is always in order.
    // Prefetch hints, which the cache model ignores.
    {"fillcs", "m", Integer, doNothing},
    {"fillcs_e", "m", Integer, doNothing},
    {"fillde", "m", Integer, doNothing},
    {"fillde_e", "m", Integer, doNothing},

    {"addl", "abd", Integer, operate<add<1>>},
    {"s4addl", "abd", Integer, operate<add<4>>},
    {"s8addl", "abd", Integer, operate<add<8>>},
    {"subl", "abd", Integer, operate<subtract<1>>},
    {"s4subl", "abd", Integer, operate<subtract<4>>},
    {"s8subl", "abd", Integer, operate<subtract<8>>},
    {"mull", "abd", Multiply, operate<multiply>},
    {"umulh", "abd", Multiply, operate<multiplyHigh>},
    {"addw", "abd", Integer, operateOnWords<add<1>>},
    {"s4addw", "abd", Integer, operateOnWords<add<4>>},
    {"s8addw", "abd", Integer, operateOnWords<add<8>>},
    {"subw", "abd", Integer, operateOnWords<subtract<1>>},
    {"s4subw", "abd", Integer, operateOnWords<subtract<4>>},
    {"s8subw", "abd", Integer, operateOnWords<subtract<8>>},
    {"mulw", "abd", Multiply, operateOnWords<multiply>},

    {"and", "abd", Integer, operate<[](U a, U b) { return a & b; }>},
    {"bis", "abd", Integer, operate<[](U a, U b) { return a | b; }>},
    {"xor", "abd", Integer, operate<[](U a, U b) { return a ^ b; }>},
    {"bic", "abd", Integer, operate<[](U a, U b) { return a & ~b; }>},
    {"ornot", "abd", Integer, operate<[](U a, U b) { return a | ~b; }>},
    {"eqv", "abd", Integer, operate<[](U a, U b) { return a ^ ~b; }>},
    {"mov", "bd", Integer, operate<[](U, U b) { return b; }>},
    {"nop", "", Integer, doNothing},
    {"sll", "abd", Shift, operate<[](U a, U b) { return a << (b & 63); }>},
    {"srl", "abd", Shift, operate<[](U a, U b) { return (a >> (b & 63)); }>},
    {"sra", "abd", Shift, operate<[](S a, U b) { return (a >> (b & 63)); }>},
    {"sextb", "bd", Shift, operate<[](U, U b) { return signExtend(b, 8); }>},
    {"sexth", "bd", Shift, operate<[](U, U b) { return signExtend(b, 16); }>},
    {"zap", "abd", Shift, operate<[](U a, U b) { return a & ~kByteMasks[b & 255]; }>},
    {"zapnot", "abd", Shift, operate<[](U a, U b) { return a & kByteMasks[b & 255]; }>},
    {"ctpop", "ad", Shift, operate<[](U a, U) { return std::popcount(a); }>},
    {"ctlz", "ad", Shift, operate<[](U a, U) { return std::countl_zero(a); }>},
    {"cttz", "ad", Shift, operate<[](U a, U) { return std::countr_zero(a); }>},

    {"cmpeq", "abd", Integer, operate<std::equal_to<U>{}>},
    {"cmplt", "abd", Integer, operate<std::less<S>{}>},
    {"cmple", "abd", Integer, operate<std::less_equal<S>{}>},
    {"cmpult", "abd", Integer, operate<std::less<U>{}>},
    {"cmpule", "abd", Integer, operate<std::less_equal<U>{}>},
    {"cmpgeb", "abd", Integer, operate<compareBytes>},
    {"seleq", "abcd", Integer, select<isZero>},
    {"selne", "abcd", Integer, select<isNonzero>},
    {"sellt", "abcd", Integer, select<isNegative>},
    {"selle", "abcd", Integer, select<isNonpositive>},
    {"selgt", "abcd", Integer, select<isPositive>},
    {"selge", "abcd", Integer, select<isNonnegative>},
    {"sellbc", "abcd", Integer, select<isEven>},
    {"sellbs", "abcd", Integer, select<isOdd>},

    {"beq", "at", Branch, branch<isZero>},
    {"bne", "at", Branch, branch<isNonzero>},
    {"blt", "at", Branch, branch<isNegative>},
    {"ble", "at", Branch, branch<isNonpositive>},
    {"bgt", "at", Branch, branch<isPositive>},
    {"bge", "at", Branch, branch<isNonnegative>},
    {"blbc", "at", Branch, branch<isEven>},
    {"blbs", "at", Branch, branch<isOdd>},
    {"br", "dt", DirectJump, branchAndLink},
    {"bsr", "dt", DirectJump, branchAndLink},
    {"call", "dj", IndirectJump, jump},
    {"jmp", "dj", IndirectJump, jump},
    {"ret", "dj", DirectJump, jump},  // Returns are taken to be always predicted.
    {"sys_call", "#", DirectJump, systemCall},

    {"extlb", "abd", Shift, operate<Field<1>::extractLow>},
    {"extlh", "abd", Shift, operate<Field<2>::extractLow>},
    {"extlw", "abd", Shift, operate<Field<4>::extractLow>},
    {"extll", "abd", Shift, operate<Field<8>::extractLow>},
    {"exthb", "abd", Shift, operate<Field<1>::extractHigh>},
    {"exthh", "abd", Shift, operate<Field<2>::extractHigh>},
    {"exthw", "abd", Shift, operate<Field<4>::extractHigh>},
    {"exthl", "abd", Shift, operate<Field<8>::extractHigh>},
    {"inslb", "abd", Shift, operate<Field<1>::insertLow>},
    {"inslh", "abd", Shift, operate<Field<2>::insertLow>},
    {"inslw", "abd", Shift, operate<Field<4>::insertLow>},
    {"insll", "abd", Shift, operate<Field<8>::insertLow>},
    {"inshb", "abd", Shift, operate<Field<1>::insertHigh>},
    {"inshh", "abd", Shift, operate<Field<2>::insertHigh>},
    {"inshw", "abd", Shift, operate<Field<4>::insertHigh>},
    {"inshl", "abd", Shift, operate<Field<8>::insertHigh>},
    {"masklb", "abd", Shift, operate<Field<1>::maskLow>},
    {"masklh", "abd", Shift, operate<Field<2>::maskLow>},
    {"masklw", "abd", Shift, operate<Field<4>::maskLow>},
    {"maskll", "abd", Shift, operate<Field<8>::maskLow>},
    {"maskhb", "abd", Shift, operate<Field<1>::maskHigh>},
    {"maskhh", "abd", Shift, operate<Field<2>::maskHigh>},
    {"maskhw", "abd", Shift, operate<Field<4>::maskHigh>},
    {"maskhl", "abd", Shift, operate<Field<8>::maskHigh>},
};

}  // namespace

std::span<const Opcode> integerOpcodes() { return kOpcodes; }

}  // namespace dagcc::sim
