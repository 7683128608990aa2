// A Linux process on the simulated machine: joins the C library to Sunway's calling convention and
// system calls.
#pragma once

#include "run/libc/library.h"
#include "run/sunway/assembler/linker.h"
#include "run/sunway/machine.h"

namespace dagcc::sim {

// The library's symbols, for the linker.
class SunwayLibrary {
 public:
  SunwayLibrary();
  std::optional<LibrarySymbol> find(std::string_view name);
  const Routine& operator[](size_t index) const { return linked_[index]; }

 private:
  Library library_{kSunwayLinux};
  std::vector<Routine> linked_;
};

class Linux final : public Machine {
 public:
  Linux(const Program& linked, const SunwayLibrary& library, const RunOptions& options);

  // Ends by throwing ProgramExit or ProgramFault.
  [[noreturn]] void start();
  void clobberBelowStack();
  static const Instruction* enterLibrary(Machine& machine, const Instruction* in);

  Scalar argument(ArgumentList list, unsigned index, const Expectation& expected) override;
  ArgumentList variadicArguments(unsigned slot) override;
  Scalar callBack(Pointer function, std::span<const Scalar> arguments, bool isResultUsed) override;
  void setJump(Pointer buffer) override;
  void longJump(Pointer buffer, int value) override;
  void startThread(Address stackBottom, Address stackTop) override;
  void endThread() override { heap_.release(threadPointer); }
  void suspend(const std::function<void()>& wait) override;

  void systemCall() override;  // In system_calls.cpp.
  void runFaultHandler(Signal signal) override;
  void timerInterrupt() override { process_.scheduler.yield(); }

 private:
  void clobberCallerSavedRegisters();
  void setResult(const Result& result);
  // Makes a thread's copy of the thread-local variables. Returns its thread pointer, or 0.
  Address allocateThreadLocals();

  const SunwayLibrary& library_;
  Address jumpTarget_ = 0;  // Where longjmp returns to, in place of its caller.
  Heap heap_;
  Process process_;
};

// In division.cpp. Null unless the name is that of a division routine.
Handler findDivisionRoutine(std::string_view name);

}  // namespace dagcc::sim
