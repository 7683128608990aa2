#include "machine/frame/probes.h"

namespace dagcc::machine {

int64_t probeWholePages(const Emitter& emit, FrameDescriber& frame, int64_t bytes,
                        const ProbeLoop& loop) {
  const int64_t rest = bytes % static_cast<int64_t>(ir::kProbeInterval);
  if (bytes == rest) return rest;
  // While the stack pointer moves, the frame is found from where it will stop.
  const bool hasFramePointer = emit.function.frame.hasFramePointer;
  const int64_t depth = frame.depth() + bytes - rest;
  loop.setLimit(rest - bytes);
  if (!hasFramePointer) frame.setBase(loop.limit, depth);
  loop.touchEachPage();
  if (!hasFramePointer) frame.setBase(emit.function.machine.stackPointer, depth);
  return rest;
}

}  // namespace dagcc::machine
