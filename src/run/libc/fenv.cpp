// <fenv.h>. The program's arithmetic runs on the host's FPU, so it uses the host's rounding mode
// and exception flags, translated to the platform's numbers.
#include <algorithm>
#include <cfenv>

#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

// The order of the exceptions' bits is the same everywhere.
constexpr int kExceptions[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};

struct Encoding {
  std::array<int, 4> roundingModes;  // The host's, in the order of the platform's.
  unsigned modeShift;                // In a value such as FE_UPWARD.
  unsigned savedModeShift;           // In a fenv_t.
  unsigned firstExceptionBit;
};
constexpr Encoding kArm{{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}, 22, 22, 0};
constexpr Encoding kSunway{{FE_TOWARDZERO, FE_DOWNWARD, FE_TONEAREST, FE_UPWARD}, 0, 58, 17};

Encoding encodingOf(const Process& p) { return p.platform.armOrSunway(kArm, kSunway); }

int toHost(const Process& p, uint64_t exceptions) {
  int flags = 0;
  for (size_t i = 0; i < std::size(kExceptions); ++i) {
    if ((exceptions >> (encodingOf(p).firstExceptionBit + i) & 1) != 0) flags |= kExceptions[i];
  }
  return flags;
}

int testExceptions(Process& p, int wanted) {
  int raised = 0;
  for (size_t i = 0; i < std::size(kExceptions); ++i) {
    if (std::fetestexcept(kExceptions[i]) != 0)
      raised |= 1 << (encodingOf(p).firstExceptionBit + i);
  }
  return raised & wanted;
}

int setExceptions(Process& p, uint64_t flags, int which) {
  std::feclearexcept(toHost(p, which));
  return std::feraiseexcept(toHost(p, flags & which));
}

uint64_t modeNumber(const Encoding& encoding) {
  return std::ranges::find(encoding.roundingModes, std::fegetround()) -
         encoding.roundingModes.begin();
}

int setRoundingMode(Process& p, unsigned mode) {
  const Encoding encoding = encodingOf(p);
  if ((mode & ~(3U << encoding.modeShift)) != 0) return 1;
  return std::fesetround(encoding.roundingModes[mode >> encoding.modeShift]);
}

int getEnvironment(Process& p, Pointer to) {
  const Encoding encoding = encodingOf(p);
  p.memory.storeWord(to, modeNumber(encoding) << encoding.savedModeShift | testExceptions(p, -1));
  return 0;
}

int setEnvironment(Process& p, Pointer from) {
  // FE_DFL_ENV is not a real pointer.
  if (from == p.platform.armOrSunway<Address>(UINT32_MAX, 0x8800'0000'0000'0000))
    return std::fesetenv(FE_DFL_ENV);
  const uint64_t environment = p.memory.loadWord(from);
  const Encoding encoding = encodingOf(p);
  setExceptions(p, environment, -1);
  return std::fesetround(encoding.roundingModes[environment >> encoding.savedModeShift & 3]);
}

}  // namespace

void addFenv(Library& library) {
  library.add("fegetround",
              [](Process& p) { return modeNumber(encodingOf(p)) << encodingOf(p).modeShift; });
  library.add("fesetround", setRoundingMode);
  library.add("fetestexcept", testExceptions);
  library.add("feclearexcept",
              [](Process& p, int which) { return std::feclearexcept(toHost(p, which)); });
  library.add("feraiseexcept",
              [](Process& p, int which) { return std::feraiseexcept(toHost(p, which)); });
  library.add("fesetexceptflag", [](Process& p, Pointer flags, int which) {
    return setExceptions(p, p.memory.loadWord(flags), which);
  });
  library.add("fegetexceptflag", [](Process& p, Pointer flags, int which) {
    p.memory.storeWord(flags, testExceptions(p, which));
    return 0;
  });
  library.add("fegetenv", getEnvironment);
  library.add("fesetenv", setEnvironment);
  library.add("feholdexcept", [](Process& p, Pointer environment) {
    getEnvironment(p, environment);
    return std::feclearexcept(FE_ALL_EXCEPT);
  });
  library.add("feupdateenv", [](Process& p, Pointer environment) {
    const int raised = std::fetestexcept(FE_ALL_EXCEPT);
    setEnvironment(p, environment);
    return std::feraiseexcept(raised);
  });
}

}  // namespace dagcc::sim
