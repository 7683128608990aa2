// The ABIs that the C library can serve. They are those that the bundled headers declare, and
// differ in their sizes, in the numbers of errors, signals and flags, and in a few structs.
#pragma once

#include <cstdint>

#include "run/libc/address_space.h"

namespace dagcc::sim {

struct Platform {
  enum Kind : uint8_t { Arm, Sunway, Riscv };
  Kind kind;
  unsigned wordBytes;  // Of a pointer and of `long`.
  bool longDoubleIsDouble;
  uint64_t stackBytes;
  int64_t ticksPerSecond;  // Of `times`.
  // Whether a `long double` argument, and any result of two words, is in registers, not in memory.
  bool passesPairs = false;

  // As the headers' `__BY_TARGET` and `__GENERIC_OR_SUNWAY`.
  template <class T>
  constexpr T byTarget(T arm, T sunway, T riscv) const {
    return kind == Arm ? arm : kind == Sunway ? sunway : riscv;
  }
  template <class T>
  constexpr T genericOrSunway(T generic, T sunway) const {
    return kind == Sunway ? sunway : generic;
  }
};

constexpr Platform kArmLinux{Platform::Arm, 4, true, 8 << 20, 100};
constexpr Platform kSunwayLinux{Platform::Sunway, 8, false,
                                layout::kStackTop - layout::kStackBottom, 1024};
constexpr Platform kRiscvLinux{Platform::Riscv, 8, false, 8 << 20, 100, true};

// Sunway's error numbers are Alpha's. The others have Linux's generic ones, as most hosts do.
int toProgramError(const Platform& platform, int hostError);
int toHostError(const Platform& platform, int programError);

}  // namespace dagcc::sim
