// Finds the call stack of a fault by the listings' call frame information, as a debugger would.
#include <utility>

#include "run/sunway/machine.h"

namespace dagcc::sim {

// It ends early at a function without such information, or at a frame that has been overwritten.
std::vector<Address> Machine::callersOf(Address instruction) const {
  std::vector<Address> callers;
  Address stack = r[kStackPointer], framePointer = r[kFramePointer],
          returnAddress = r[kReturnAddress];
  const auto restore = [&](Address& value, Address cfa, int32_t offset) {
    const bool isSaved = offset != 0 && memory.allows(cfa + offset, Access::Read) && cfa % 8 == 0;
    if (isSaved) value = memory.load<Address>(cfa + offset);
  };
  for (size_t hostFrames = hostFrames_.size(); hostFrames > 0;) {
    const FrameRule rule = program.locations[instructionAt(instruction)->index].frame;
    if (rule.base != kStackPointer && rule.base != kFramePointer) break;
    const Address cfa = (rule.base == kStackPointer ? stack : framePointer) + rule.offset;
    if (!callers.empty() && cfa <= stack) break;
    restore(returnAddress, cfa, rule.returnAddress);
    restore(framePointer, cfa, rule.framePointer);
    stack = cfa;
    instruction = std::exchange(returnAddress, 0) - 4;
    if (instruction + 4 == kHostReturn) {
      const HostFrame& host = hostFrames_[--hostFrames];
      if (!host.caller) break;
      instruction = host.caller->address();
      stack = host.stack;
    }
    if ((instruction - kCodeStart) / 4 >= code_.size() || instruction % 4 != 0) break;
    callers.push_back(instruction);
  }
  return callers;
}

}  // namespace dagcc::sim
