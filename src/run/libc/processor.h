// What the C library needs of whatever runs the program's own code: the simulator, which has
// registers and a calling convention, or the interpreter, which has typed values.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "run/libc/address_space.h"

namespace dagcc::sim {

struct ScalarType {
  enum Kind : uint8_t { None, Integer, Real, Pointer };
  Kind kind = None;
  unsigned bytes = 0;

  bool operator==(const ScalarType&) const = default;
};

struct Scalar {
  Scalar(ScalarType type, uint64_t bits, Provenance provenance = 0)
      : type(type), bits(bits), provenance(provenance) {}
  Scalar(int value) : Scalar({ScalarType::Integer, sizeof value}, value) {}
  Scalar(Pointer value) : Scalar({ScalarType::Pointer}, value.address, value.provenance) {}

  Pointer pointer() const { return {bits, provenance}; }

  ScalarType type;
  uint64_t bits;
  Provenance provenance;
};

// Arguments are a sequence of slots, each with one scalar.
struct ArgumentList {
  Pointer saved;  // Null for the current call's own; otherwise as in a `va_list`.
  unsigned first = 0;
};

// What a routine takes an argument to be.
struct Expectation {
  ScalarType type;
  std::string_view conversion;  // Such as "%d", if a format says so.
  ScalarType target;            // What `scanf` will store through the pointer.
};

class Processor {
 public:
  virtual ~Processor() = default;

  virtual Scalar argument(ArgumentList list, unsigned index, const Expectation& expected) = 0;
  // The arguments that are left in the `va_list` that is passed in this slot.
  virtual ArgumentList variadicArguments(unsigned slot) = 0;

  // Calls a function of the program, which may ignore the last of the arguments.
  virtual Scalar callBack(Pointer function, std::span<const Scalar> arguments,
                          bool isResultUsed) = 0;

  // `setjmp` and `longjmp`, in a buffer of this size.
  static constexpr uint64_t kJumpBufferBytes = 144;
  virtual void setJump(Pointer buffer) = 0;
  virtual void longJump(Pointer buffer, int value) = 0;

  // Each of these is called on the host thread of the program's thread.
  virtual void startThread(Address stackBottom, Address stackTop) = 0;
  virtual void endThread() = 0;
  // Keeps the current thread's state while others run, which they do until `wait` returns.
  virtual void suspend(const std::function<void()>& wait) = 0;

  // For undefined behaviour that glibc survives. If this returns, the routine goes on as it would.
  virtual void undefinedBehaviour(const std::string& /*message*/) {}

  uint64_t timer = UINT64_MAX;  // Basic blocks until the next thread has its turn.
};

}  // namespace dagcc::sim
