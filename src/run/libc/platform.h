// The ABIs that the C library can serve. They are those that the bundled headers declare, and
// differ in their sizes, in the numbers of errors, signals and flags, and in a few structs.
#pragma once

#include <cstdint>

#include "run/libc/address_space.h"

namespace dagcc::sim {

struct Platform {
  bool isSunway;
  unsigned wordBytes;  // Of a pointer and of `long`.
  bool longDoubleIsDouble;
  uint64_t stackBytes;
  int64_t ticksPerSecond;  // Of `times`.

  // As the headers' `__ARM_OR_SUNWAY`.
  template <class T>
  constexpr T armOrSunway(T arm, T sunway) const {
    return isSunway ? sunway : arm;
  }
};

constexpr Platform kArmLinux{false, 4, true, 8 << 20, 100};
constexpr Platform kSunwayLinux{true, 8, false, layout::kStackTop - layout::kStackBottom, 1024};

// Sunway's error numbers are Alpha's. ARM's are those of most hosts.
int toProgramError(const Platform& platform, int hostError);
int toHostError(const Platform& platform, int programError);

}  // namespace dagcc::sim
