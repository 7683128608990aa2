#include "run/sunway/machine.h"

#include <numeric>

#include "support/fault.h"

namespace dagcc::sim {

namespace {

// Each callback nests on the host's stack, so their depth is limited before that can overflow.
constexpr unsigned kDeepestCallback = 2000;

void loadImage(const Program& program, Memory& memory) {
  const bool fits =
      memory.permit(program.constantsStart, program.variablesStart - program.constantsStart,
                    Access::Read) &&
      memory.permit(program.variablesStart, program.end - program.variablesStart, Access::Write);
  if (!fits) fault("the host has no memory for the simulated program");
  for (const DataChunk& chunk : program.data) {
    chunk.bytes.copy(memory.unchecked(chunk.address), chunk.bytes.size());
  }
}

}  // namespace

Machine::Machine(const Program& linked, bool wantsProfile) : program(linked), code_(linked.code) {
  std::fill_n(r.begin(), kZero, kPoison);
  std::iota(r.begin() + kFirstLiteral, r.end(), 0);
  std::fill_n(floats_.begin(), kZero, Vector{kPoison, kPoison, kPoison, kPoison});
  loadImage(program, memory);
  if (wantsProfile) profile = std::make_unique<Profile>(program);
}

Machine::Context Machine::context() const {
  Context saved{.threadPointer = threadPointer, .lastJump = lastJump, .hostFrames = hostFrames_};
  std::copy_n(r.begin(), kZero, saved.integers.begin());
  std::copy_n(floats_.begin(), kZero, saved.floats.begin());
  return saved;
}

void Machine::switchTo(const Context& context) {
  std::ranges::copy(context.integers, r.begin());
  std::ranges::copy(context.floats, floats_.begin());
  threadPointer = context.threadPointer;
  lastJump = context.lastJump;
  hostFrames_ = context.hostFrames;
  reserved = 0;
}

void Machine::refuseJump(Address address) {
  stop(Signal::Segment, "jump to {:#x}, where there is no code{}", address,
       explainAddress(address));
}

// An alignment trap. The kernel emulates the misaligned access, so it only costs time.
void Machine::trap(const Instruction* in, Address address, uint64_t size, Access access) {
  try {
    memory.bytes(address, size, access);
  } catch (ProgramFault& fault) {
    fault.at = in->address();
    throw;
  }
  if (profile) {
    ++profile->traps[in->index];
    profile->timing.trap();
  }
}

void Machine::run(Address start, HostFrame from) {
  if (depth() == kDeepestCallback) {
    stop(Signal::Segment, "stack overflow: callbacks are nested {} deep", depth());
  }
  hostFrames_.push_back(from);
  const unsigned own = depth();
  while (true) {
    try {
      runUntilReturn(instructionAt(start));
      break;
    } catch (const Unwind& unwind) {
      if (unwind.depth != own) throw;
      hostFrames_.resize(own);
      start = unwind.resumeAt;
    }
  }
  hostFrames_.pop_back();
}

void Machine::runUntilReturn(const Instruction* in) {
  try {
    if (Profile* const gathered = profile.get()) {
      while (in) {
        tick();
        const size_t index = in->index;
        ++gathered->entries[index];
        in = in->execute(*this, in);
        gathered->timing.retireBlock(index, in);
      }
    }
    for (; in; in = in->execute(*this, in)) tick();
  } catch (ProgramFault& fault) {
    // A fault with no location comes from the last instruction of the basic block.
    while (!endsBasicBlock(in->cost)) ++in;
    if (isLibrary(in->cost)) in = lastJump;
    if (fault.at == 0 && in) fault.at = in->address();
    if (fault.at != 0 && fault.callers.empty()) fault.callers = callersOf(fault.at);
    if (fault.isFinal) throw;
    if (profile && fault.at != 0 && !endsBasicBlock(instructionAt(fault.at)->cost))
      --profile->entries[instructionAt(fault.at)->index + 1];
    runFaultHandler(fault.signal);
    fault.isFinal = true;
    throw;
  }
}

}  // namespace dagcc::sim
