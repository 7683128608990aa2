#include "run/sunway/linux.h"

#include <algorithm>
#include <utility>

namespace dagcc::sim {

namespace {

constexpr uint64_t kStackAlignment = 32;
// Each of the first slots has both an integer and a floating-point register.
constexpr uint64_t kRegisterSlots = 6;

// What setjmp saves, including the callee-saved registers.
struct JumpBuffer {
  static constexpr Operand kFirstInteger = 9, kFirstReal = kFirstFloat + 2;

  std::array<uint64_t, 7> integers;
  Address resumeAt;
  Address stack;
  std::array<uint64_t, 8> reals;
  uint64_t depth;
};
static_assert(sizeof(JumpBuffer) <= Processor::kJumpBufferBytes);

}  // namespace

SunwayLibrary::SunwayLibrary() {
  library_.add("__tls_get_addr", [](Process& p, const uint64_t* offset) {
    return static_cast<Machine&>(p.processor).threadPointer + *offset;
  });
}

std::optional<LibrarySymbol> SunwayLibrary::find(std::string_view name) {
  if (const Variable* variable = Library::findVariable(name))
    return LibrarySymbol{.variable = kOrigin + variable->offset};
  if (const Handler divide = findDivisionRoutine(name))
    return LibrarySymbol{{.execute = divide, .a = 24, .b = 25, .d = 27, .cost = Cost::Division}};
  const std::optional<Routine> routine = library_.findRoutine(name);
  if (!routine) return std::nullopt;
  linked_.push_back(*routine);
  const auto index = static_cast<int32_t>(linked_.size() - 1);
  return LibrarySymbol{{.execute = Linux::enterLibrary, .immediate = index, .cost = Cost::Library}};
}

Linux::Linux(const Program& linked, const SunwayLibrary& library, const RunOptions& options)
    : Machine(linked, options.statistics),
      library_(library),
      heap_(memory, linked.end),
      process_(kSunwayLinux, *this, memory, heap_, options) {}

void Linux::start() {
  r[kStackPointer] = process_.initialStack;
  if (program.threadImage.size != 0) threadPointer = allocateThreadLocals();
  if (!program.entryIsMain) {
    run(program.entry, {});
    stop(Signal::Segment, "'_start' has nowhere to return to");
  }
  process_.start({program.entry,
                  {program.constructors.begin(), program.constructors.end()},
                  {program.destructors.begin(), program.destructors.end()}});
}

// Checks that the caller follows the calling convention, calls the routine, and then clobbers
// everything that the convention allows a callee to.
const Instruction* Linux::enterLibrary(Machine& machine, const Instruction* in) {
  auto& m = static_cast<Linux&>(machine);
  const Routine& routine = m.library_[in->immediate];
  const Instruction* caller = m.lastJump;
  const Address returnAddress = m.r[kReturnAddress];
  try {
    if (m.r[kCalleeAddress] != in->address()) {
      stop(Signal::Segment, "$27 must hold the callee's address, from which it finds its gp");
    }
    if (m.r[kStackPointer] % 16 != 0) stop(Signal::Bus, "$30 is not a multiple of 16");
    m.clobberBelowStack();
    const Result result = routine.call(m.process_);

    const Address resumeAt = std::exchange(m.jumpTarget_, 0);
    m.clobberCallerSavedRegisters();
    m.setResult(result);
    m.r[kReturnAddress] = resumeAt != 0 ? resumeAt : returnAddress;
    return m.instructionAt(m.r[kReturnAddress]);
  } catch (ProgramFault& fault) {
    if (fault.at == 0) {
      fault.at = caller ? caller->address() : 0;
      fault.message = fmt::format("{}: {}", routine.name, fault.message);
    }
    throw;
  }
}

// Floats come back in $f0 and $f1, an integer in $0, and the two halves of a `long double` in $16
// and $17.
void Linux::setResult(const Result& result) {
  const auto [kind, bytes] = result.first.type;
  const auto widened = [&, isSingle = bytes == 4](uint64_t bits) {
    return isSingle ? widen(bits) : bits;
  };
  if (kind == ScalarType::Real) {
    setScalar(kFirstFloat + kResult, widened(result.first.bits));
    if (result.second) setScalar(kFirstFloat + kResult + 1, widened(*result.second));
  } else if (result.second) {
    r[kFirstArgument] = result.first.bits;
    r[kFirstArgument + 1] = *result.second;
  } else if (kind != ScalarType::None) {
    r[kResult] = result.first.bits;
  }
}

// A va_list's registers are saved below its stack arguments: the integers, and the floats below
// those.
Scalar Linux::argument(ArgumentList list, unsigned index, const Expectation& expected) {
  const uint64_t slot = uint64_t{list.first} + index;
  const bool isInFloatRegister = expected.type.kind == ScalarType::Real && slot < kRegisterSlots;
  uint64_t bits = 0;
  if (list.saved != 0) {
    bits =
        memory.load<uint64_t>(list.saved + 8 * (isInFloatRegister ? slot - kRegisterSlots : slot));
  } else if (slot >= kRegisterSlots) {
    bits = memory.load<uint64_t>(r[kStackPointer] + 8 * (slot - kRegisterSlots));
  } else if (isInFloatRegister) {
    bits = scalar(kFirstFloat + kFirstArgument + slot);
    if (expected.type.bytes == 4) bits = narrow(bits);
  } else {
    bits = r[kFirstArgument + slot];
  }
  return {{expected.type.kind, 8}, bits};
}

// It is `{char *base; int offset;}`, in two slots.
ArgumentList Linux::variadicArguments(unsigned slot) {
  return {argument({}, slot, {}).bits, static_cast<uint32_t>(argument({}, slot + 1, {}).bits) / 8};
}

Scalar Linux::callBack(Pointer function, std::span<const Scalar> arguments, bool /*isResultUsed*/) {
  const Address stack = r[kStackPointer];
  const Address frame = (stack - kStackAlignment) & ~(kStackAlignment - 1);
  const Instruction* caller = lastJump;
  clobberCallerSavedRegisters();
  std::ranges::transform(arguments, r.begin() + kFirstArgument, &Scalar::bits);
  r[kStackPointer] = frame;
  r[kCalleeAddress] = function.address;
  r[kReturnAddress] = kHostReturn;
  run(function.address, {caller, stack});
  if (r[kStackPointer] != frame)
    throw ProgramFault{Signal::Segment, "this return does not restore $30", lastJump->address()};
  r[kStackPointer] = stack;
  lastJump = caller;
  return Pointer(r[kResult]);
}

void Linux::setJump(Pointer buffer) {
  JumpBuffer saved{.resumeAt = r[kReturnAddress], .stack = r[kStackPointer], .depth = depth()};
  std::copy_n(r.begin() + JumpBuffer::kFirstInteger, saved.integers.size(), saved.integers.begin());
  for (size_t i = 0; i < saved.reals.size(); ++i)
    saved.reals[i] = scalar(JumpBuffer::kFirstReal + i);
  memory.store(buffer, saved);
}

void Linux::longJump(Pointer buffer, int value) {
  const auto saved = memory.load<JumpBuffer>(buffer);
  if (saved.depth == 0 || saved.depth > depth() || saved.stack < r[kStackPointer])
    stop(Signal::Segment, "the function that called setjmp has returned");
  instructionAt(saved.resumeAt);
  clobberCallerSavedRegisters();
  std::ranges::copy(saved.integers, r.begin() + JumpBuffer::kFirstInteger);
  for (size_t i = 0; i < saved.reals.size(); ++i)
    setScalar(JumpBuffer::kFirstReal + i, saved.reals[i]);
  r[kStackPointer] = saved.stack;
  if (saved.depth == depth()) {
    jumpTarget_ = saved.resumeAt;
    return;
  }
  r[kResult] = value;
  r[kReturnAddress] = saved.resumeAt;
  throw Unwind{static_cast<unsigned>(saved.depth), saved.resumeAt};
}

Address Linux::allocateThreadLocals() {
  const auto [start, size, alignment] = program.threadImage;
  const Address block = heap_.allocate(alignment + size, alignment).address;
  if (block != 0) memory.copy(block + alignment, start, size);
  return block;
}

void Linux::startThread(Address /*stackBottom*/, Address stackTop) {
  Context fresh = context();
  fresh.integers[kStackPointer] = stackTop;
  fresh.threadPointer = allocateThreadLocals();
  if (fresh.threadPointer == 0) stop(Signal::Abort, "there is no memory for a thread's variables");
  fresh.lastJump = nullptr;
  fresh.hostFrames.clear();
  switchTo(fresh);
}

void Linux::suspend(const std::function<void()>& wait) {
  const Context saved = context();
  wait();
  switchTo(saved);
}

void Linux::clobberCallerSavedRegisters() {
  constexpr Operand kFirstSaved = 9, kFirstSavedFloat = 2, kLastSavedFloat = 9;
  std::fill_n(r.begin(), kFirstSaved, kPoison);
  std::fill(r.begin() + kFirstArgument, r.begin() + kStackPointer, kPoison);
  for (Operand i = 0; i < kZero; ++i) {
    const bool isSaved = i >= kFirstSavedFloat && i <= kLastSavedFloat;
    setScalar(kFirstFloat + i, isSaved ? scalar(kFirstFloat + i) : kPoison);
  }
}

// There is no red zone: a called routine may put its frame right below $30.
void Linux::clobberBelowStack() {
  memory.store(r[kStackPointer] - sizeof(Vector), Vector{kPoison, kPoison, kPoison, kPoison});
}

// Runs the program's signal handler for a fault. If it returns, the fault is fatal, since the
// instruction would only fault again. A fault inside the handler does not run it again.
void Linux::runFaultHandler(Signal signal) {
  Pointer& installed = process_.signalActions[static_cast<int>(signal)].handler;
  if (installed < kCodeStart || !memory.allows(r[kStackPointer] - kPageSize, Access::Write)) return;
  const Pointer handler = std::exchange(installed, 0);
  try {
    process_.callBack(handler, {static_cast<int>(signal)});
  } catch (const Unwind&) {
    if (installed == 0) installed = handler;
    throw;
  }
}

}  // namespace dagcc::sim
