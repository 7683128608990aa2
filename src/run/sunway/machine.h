// The simulated processor: its registers, its memory, and the interpreter's main loop.
//
// Dispatch is by threaded code (Bell, "Threaded Code", 1973): each instruction's handler tail-calls
// the next one's, and control returns to the loop only at the end of a basic block.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <vector>

#include "run/libc/memory.h"
#include "run/libc/processor.h"
#include "run/libc/signals.h"
#include "run/sunway/program.h"
#include "run/sunway/timing.h"

namespace dagcc::sim {

using Vector = std::array<uint64_t, 4>;

// A float in a register has a double's layout. These two convert by moving bits, without rounding.
constexpr uint64_t widen(uint32_t bits) {
  const uint64_t exponent = bits >> 23 & 0xff;
  const uint64_t wide = exponent == 0 ? 0 : exponent == 0xff ? 0x7ff : exponent + 896;
  return uint64_t{bits >> 31} << 63 | wide << 52 | uint64_t{bits & 0x7f'ffff} << 29;
}
constexpr uint32_t narrow(uint64_t bits) { return bits >> 62 << 30 | (bits >> 29 & 0x3fff'ffff); }

// The float or double that a register's bits stand for, and back.
template <class Real>
Real fromRegister(uint64_t bits) {
  if constexpr (sizeof(Real) == 4) {
    return std::bit_cast<float>(narrow(bits));
  } else {
    return std::bit_cast<double>(bits);
  }
}
inline uint64_t toRegister(float value) { return widen(std::bit_cast<uint32_t>(value)); }
inline uint64_t toRegister(double value) { return std::bit_cast<uint64_t>(value); }

// The execution profile, collected for --stats. The vectors are indexed by instruction.
struct Profile {
  explicit Profile(const Program& program)
      : entries(program.code.size() + 1), traps(program.code.size()), timing(program.code) {}

  // Basic blocks entered here, minus those that a fault cut off before here.
  std::vector<int64_t> entries;
  std::vector<uint64_t> traps;
  TimingModel timing;
};

// Thrown by longjmp to unwind the callbacks from the host that are deeper than `depth`.
struct Unwind {
  unsigned depth;
  Address resumeAt;
};

// Where the library has called back into the program.
struct HostFrame {
  const Instruction* caller;  // The call of the library's routine, if there is one.
  Address stack;
};

class Machine : public Processor {
 public:
  Machine(const Program& linked, bool wantsProfile);

  Vector& vector(Operand operand) { return floats_[operand - size_t{kFirstFloat}]; }
  uint64_t scalar(Operand operand) { return vector(operand)[0]; }
  // What the hardware leaves in the other lanes is unknown, so they are poisoned.
  void setScalar(Operand operand, uint64_t bits) {
    vector(operand) = {bits, kPoison, kPoison, kPoison};
  }

  Address effectiveAddress(const Instruction* in) const { return r[in->a] + in->immediate; }
  // The host address for an access that the hardware requires to be naturally aligned.
  [[gnu::always_inline]] char* locate(const Instruction* in, Address address, uint64_t size,
                                      Access access) {
    if (address % size != 0 || !memory.allows(address, access)) [[unlikely]]
      trap(in, address, size, access);
    if (profile) profile->timing.noteAccess(in->index, address, access == Access::Write);
    return memory.unchecked(address);
  }

  // Tail-calls the next handler, at the end of an instruction that does not end its basic block.
  // The host predicts a jump in each handler much better than one indirect call in a shared loop.
  const Instruction* dispatchNext(const Instruction* in) { return in[1].execute(*this, in + 1); }

  const Instruction* instructionAt(Address address) const {
    const uint64_t index = (address - kCodeStart) / 4;
    if (index >= code_.size() || address % 4 != 0) [[unlikely]]
      refuseJump(address);
    return &code_[index];
  }

  // Runs from `start` until control returns to kHostReturn. It is re-entrant, for callbacks.
  void run(Address start, HostFrame from);
  unsigned depth() const { return hostFrames_.size(); }
  static constexpr Address kHostReturn = addressOfInstruction(0);

  // The operating system's services.
  virtual void systemCall() = 0;
  virtual void runFaultHandler(Signal signal) = 0;
  virtual void timerInterrupt() = 0;

  // All that the processor holds for one thread.
  struct Context {
    std::array<uint64_t, kZero> integers;
    std::array<Vector, kZero> floats;
    Address threadPointer;
    const Instruction* lastJump;
    std::vector<HostFrame> hostFrames;
  };
  Context context() const;
  void switchTo(const Context& context);

  std::array<uint64_t, kFirstFloat> r{};  // The integer registers, then the literals.
  const Instruction* lastJump = nullptr;  // Tells a library routine its call site.
  Address threadPointer = 0;
  Address reserved = 0;   // By a load-linked, until a store-conditional or a context switch.
  bool lockFlag = false;  // Whether a store-conditional is to store, and then whether it did.
  const Program& program;
  std::unique_ptr<Profile> profile;

 private:
  void trap(const Instruction* in, Address address, uint64_t size, Access access);
  [[noreturn]] static void refuseJump(Address address);
  void tick() {
    if (--timer == 0) [[unlikely]]
      timerInterrupt();
  }
  void runUntilReturn(const Instruction* in);
  std::vector<Address> callersOf(Address instruction) const;  // In unwinder.cpp.

  std::span<const Instruction> code_;
  alignas(32) std::array<Vector, kDiscard + 1> floats_{};
  std::vector<HostFrame> hostFrames_;

 public:
  Memory memory{8};  // Last, as its page table is large and registers should be at short offsets.
};

}  // namespace dagcc::sim
