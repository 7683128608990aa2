// The interpreter's state: the program's memory, and a stack of frames for each of its threads. A
// call within the program pushes a frame, so only a callback from the library nests on the host's
// stack.
#pragma once

#include <list>
#include <memory>

#include "run/interpreter/code.h"
#include "run/interpreter/errors.h"
#include "run/interpreter/heap.h"
#include "run/interpreter/image.h"

namespace dagcc::interpreter {

struct Frame {
  const Code* code;
  Value* slots;
  Address callersStack, callersLimit;
  uint32_t serial;                        // Tells it from earlier frames at the same depth.
  const Step* call = nullptr;             // The one that it is making, unless it is the innermost.
  Pointer unnamed;                        // Its arguments that match `...`.
  const sim::Routine* routine = nullptr;  // Of the library, while it is calling one.
};

struct Thread {
  std::vector<Frame> frames;
  std::unique_ptr<Value[]> slots;
  size_t slotCount = 0;
  Address stackBottom = 0, stackTop = 0;
  uint64_t stackBytes = 0;  // What compiled code would have.
  Address stack = 0, stackLimit = 0;
  std::list<Objects::Stack>::iterator objects;
  unsigned callbacks = 0;
  std::map<ir::GlobalId, Pointer> threadLocals;
  const Step* current = nullptr;  // While another thread runs.
};

// Thrown when Options::mostInstructions is passed.
struct TooManyInstructions {};

class Machine final : public sim::Processor {
 public:
  Machine(const ir::Module& module, const Options& options, Diagnostics& diagnostics);

  // Ends by throwing: sim::ProgramExit if all goes well.
  [[noreturn]] void start() { process->start(image.entryPoints); }

  Value& operator[](Slot slot) { return bases_[slot >> 31][slot & ~kConstantSlot]; }
  // The value of a slot that must have no undefined bit. `user` is for the report.
  const Value& defined(Slot slot, std::string_view user) {
    const Value& value = (*this)[slot];
    if (value.undefined != 0) [[unlikely]]
      failUndefined(objects, value.object, user);
    return value;
  }
  Frame& frame() { return thread->frames.back(); }
  bool followsC() const { return options.rules == Rules::C; }
  // What a step gives, under the IR's rules, when it breaks a promise. `cause` says which.
  Value poison(const Step& step, const std::function<std::string()>& cause);

  // machine.cpp: the stack and its objects.
  Pointer push(uint64_t size, uint64_t alignment, const Declaration* declaration);
  void popTo(Address stack, Object::Ending ending, SourceLoc loc);
  Pointer threadLocal(ir::GlobalId id);
  // Every value that is still needed must be in a slot or in memory.
  void collectIfDue() {
    if (objects.needsCollection()) [[unlikely]]
      collect();
  }
  std::vector<Leak> findLeaks() const;
  void startThread(Address stackBottom, Address stackTop) override;
  void endThread() override;
  void suspend(const std::function<void()>& wait) override;

  // calls.cpp
  const Step* call(const Step& step);
  const Step* leave(const Step& step);
  sim::Scalar callBack(Pointer function, std::span<const sim::Scalar> arguments,
                       bool isResultUsed) override;
  void setJump(Pointer buffer) override;
  void longJump(Pointer buffer, int value) override;

  // library_calls.cpp
  sim::Scalar argument(sim::ArgumentList list, unsigned index,
                       const sim::Expectation& expected) override;
  sim::ArgumentList variadicArguments(unsigned slot) override;
  void undefinedBehaviour(const std::string& message) override { throw RuntimeError{message}; }

 private:
  std::array<Value*, 2> bases_{};  // Of the innermost frame's slots, and of its constants.

 public:
  const Step* current = nullptr;
  uint64_t instructions = 0;
  Thread* thread = nullptr;
  const ir::Module& module;
  const Options& options;
  Objects objects;
  CheckedMemory memory;
  Image image;
  CheckedHeap heap;

 private:
  void collect();
  Trace currentTrace() const;
  void activate(const Frame& frame);
  void pushFrame(const Code& code);
  void popFrame(SourceLoc loc);
  [[noreturn]] void failStackOverflow(uint64_t wanted) const;
  const Code& codeOf(ir::GlobalId function);
  const Code& callbackCode(std::span<const sim::Scalar> arguments, bool isResultUsed);
  void run(const Step* step);
  void checkCall(const CallSite& site, const Code& callee) const;
  Pointer pushUnnamed(const CallSite& site);
  void callRoutine(const Step& step, const sim::Routine& routine);
  void checkTarget(const Value& pointer, const sim::Expectation& expected) const;

  std::vector<std::unique_ptr<Code>> code_;  // By GlobalId.
  std::map<uint64_t, Code> callbacks_;       // By the types of their arguments.
  std::unordered_map<const Step*, ObjectId> poisons_;
  std::list<Thread> threads_;
  uint32_t lastSerial_ = 0;
  std::vector<Value> passed_;  // The arguments, on their way to a new frame.

 public:
  // Last, so that its threads end before anything else does.
  std::unique_ptr<sim::Process> process;
};

// decode.cpp
std::unique_ptr<Code> decode(Machine& machine, ir::GlobalId function);

}  // namespace dagcc::interpreter
