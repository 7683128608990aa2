// <fenv.h>. The program's arithmetic runs on the host's FPU, so it uses the host's rounding mode
// and exception flags, translated to the platform's numbers.
#include <algorithm>
#include <cfenv>

#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

constexpr int kExceptions[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};

struct Encoding {
  std::array<int, 4> roundingModes;  // The host's, in the order of the platform's.
  unsigned modeShift;                // In a value such as FE_UPWARD.
  unsigned savedModeShift;           // In a fenv_t.
  std::array<unsigned, std::size(kExceptions)> exceptionBits;
  unsigned bytes;          // Of a fenv_t and of a fexcept_t.
  Address defaultAddress;  // FE_DFL_ENV, which is not a real pointer.
};
constexpr Encoding kArm{
    {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}, 22, 22, {0, 1, 2, 3, 4}, 4, UINT32_MAX};
constexpr Encoding kSunway{{FE_TOWARDZERO, FE_DOWNWARD, FE_TONEAREST, FE_UPWARD},
                           0,
                           58,
                           {17, 18, 19, 20, 21},
                           8,
                           0x8800'0000'0000'0000};
constexpr Encoding kRiscv{
    {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}, 0, 5, {4, 3, 2, 1, 0}, 4, UINT64_MAX};

Encoding encodingOf(const Process& p) { return p.platform.byTarget(kArm, kSunway, kRiscv); }

uint64_t loadSaved(const Process& p, Pointer from) {
  return p.memory.loadInteger(from, encodingOf(p).bytes);
}
void save(const Process& p, Pointer to, uint64_t bits) {
  p.memory.storeInteger(to, bits, encodingOf(p).bytes);
}

int toHost(const Process& p, uint64_t exceptions) {
  int flags = 0;
  for (size_t i = 0; i < std::size(kExceptions); ++i) {
    if ((exceptions >> encodingOf(p).exceptionBits[i] & 1) != 0) flags |= kExceptions[i];
  }
  return flags;
}

int testExceptions(Process& p, int wanted) {
  int raised = 0;
  for (size_t i = 0; i < std::size(kExceptions); ++i) {
    if (std::fetestexcept(kExceptions[i]) != 0) raised |= 1 << encodingOf(p).exceptionBits[i];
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
  save(p, to, modeNumber(encoding) << encoding.savedModeShift | testExceptions(p, -1));
  return 0;
}

int setEnvironment(Process& p, Pointer from) {
  const Encoding encoding = encodingOf(p);
  if (from == encoding.defaultAddress) return std::fesetenv(FE_DFL_ENV);
  const uint64_t environment = loadSaved(p, from);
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
    return setExceptions(p, loadSaved(p, flags), which);
  });
  library.add("fegetexceptflag", [](Process& p, Pointer flags, int which) {
    save(p, flags, testExceptions(p, which));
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
