// The integer division routines, which core3 needs because it has no divide instruction. They have
// their own calling convention: operands in $24 and $25, the return address in $23, and the result
// in $27; $23 and $28 are clobbered. They compute in $f0-$f6, of which they save and restore only
// the low lanes.
#include "run/sunway/linux.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

enum class Wanted { Quotient, Remainder };

template <class T, Wanted Part>
const Instruction* divide(Machine& m, const Instruction* /*in*/) {
  const auto dividend = static_cast<T>(m.r[24]);
  const auto divisor = static_cast<T>(m.r[25]);
  if (divisor == 0) stop(Signal::Arithmetic, "division by zero");
  // The most negative number divided by -1 wraps here, whereas the host would trap.
  const bool negates = std::is_signed_v<T> && divisor == static_cast<T>(-1);
  const uint64_t quotient = negates ? -static_cast<uint64_t>(dividend) : dividend / divisor;
  const uint64_t result = Part == Wanted::Quotient ? quotient : dividend - quotient * divisor;

  const Instruction* next = m.instructionAt(m.r[23]);
  static_cast<Linux&>(m).clobberBelowStack();
  m.r[27] = signExtend(result, 8 * sizeof(T));
  m.r[23] = m.r[28] = kPoison;
  for (Operand f = kFirstFloat; f <= kFirstFloat + 6; ++f) m.setScalar(f, m.scalar(f));
  return next;
}

constexpr std::pair<std::string_view, Handler> kRoutines[] = {
    {"__divw", divide<int32_t, Wanted::Quotient>},
    {"__divwu", divide<uint32_t, Wanted::Quotient>},
    {"__divl", divide<int64_t, Wanted::Quotient>},
    {"__divlu", divide<uint64_t, Wanted::Quotient>},
    {"__remw", divide<int32_t, Wanted::Remainder>},
    {"__remwu", divide<uint32_t, Wanted::Remainder>},
    {"__reml", divide<int64_t, Wanted::Remainder>},
    {"__remlu", divide<uint64_t, Wanted::Remainder>},
};

}  // namespace

Handler findDivisionRoutine(std::string_view name) {
  for (const auto& [known, handler] : kRoutines) {
    if (name == known) return handler;
  }
  return nullptr;
}

}  // namespace dagcc::sim
