// Where an allocation keeps each virtual register, at every point of the function.
//
// An allocator says only where each operand is, and which moves to add. What lies between follows
// from a liveness analysis on pairs: a value is *kept* in a location if some path goes on to read
// it from there. Walking backwards, a use starts such a pair, a move passes it to the move's
// source, and a definition ends it. So this serves both allocators, and shows what the code does.
#pragma once

#include <compare>

#include "machine/regalloc/liveness.h"

namespace dagcc::explore {

// The start of a block, a move or an instruction. Event i reads at time 2i and writes at 2i + 1.
struct Event {
  machine::BlockId block;
  machine::regalloc::Position position = 0;  // Of the instruction, or of the next one.
  const machine::Instr* instr = nullptr;
  const machine::regalloc::Edit* move = nullptr;
  machine::Reg moved;  // None if nothing reads what the move writes.
};

struct Stay {
  machine::Reg value;
  machine::regalloc::Location location;
  uint32_t begin = 0, end = 0;  // Times; `end` is outside.
};

struct Timeline {
  std::vector<Event> events;
  std::vector<Stay> stays;  // By value, and then by their beginnings.
};

Timeline traceLocations(const machine::Function& function,
                        const machine::regalloc::Allocation& allocation);

}  // namespace dagcc::explore
