// Stack probing, for -fstack-clash-protection. A prologue touches each page of a large frame, from
// the top down, so that the stack pointer cannot step over the guard page below the stack.
#pragma once

#include <functional>

#include "machine/frame/frame.h"

namespace dagcc::machine {

// The target's instructions for a loop that lowers the stack pointer until it equals `limit`.
struct ProbeLoop {
  Reg limit;
  std::function<void(int64_t offset)> setLimit;  // To the stack pointer plus `offset`.
  std::function<void()> touchEachPage;
};

// Allocates the whole pages among `bytes`, and returns how many bytes are left.
int64_t probeWholePages(const Emitter& emit, FrameDescriber& frame, int64_t bytes,
                        const ProbeLoop& loop);

}  // namespace dagcc::machine
