// Resource usage and limits. The times are those of dagcc's own process, as are `clock`'s.
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#include <cerrno>

#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

int64_t limitOn(const Process& p, int resource) {
  constexpr int kStack = 3;
  const int openFiles = p.platform.genericOrSunway(7, 6);
  return resource == kStack      ? static_cast<int64_t>(p.platform.stackBytes)
         : resource == openFiles ? sysconf(_SC_OPEN_MAX)
                                 : static_cast<int64_t>(RLIM_INFINITY);
}

template <bool IsWide>
void addLimits(Library& library, const std::array<std::string_view, 2>& names) {
  library.add(names[0], [](Process& p, int resource, Pointer to) {
    Struct(p.memory, to, IsWide ? "qq" : "ll").set(limitOn(p, resource), limitOn(p, resource));
    return 0;
  });
  // A different limit would not be enforced, so it is refused.
  library.add(names[1], [](Process& p, int resource, Pointer wanted) {
    if (Struct(p.memory, wanted, IsWide ? "qq" : "ll").get(0) == limitOn(p, resource)) return 0;
    errno = EPERM;
    return -1;
  });
}

clock_t processorTimes(Process& p, Pointer to) {
  const auto scaled = [&](clock_t ticks) {
    return ticks * p.platform.ticksPerSecond / sysconf(_SC_CLK_TCK);
  };
  tms used{};
  const clock_t elapsed = p.hasVirtualClock() ? 0 : times(&used);
  if (to != 0)
    Struct(p.memory, to, "llll")
        .set(scaled(used.tms_utime), scaled(used.tms_stime), scaled(used.tms_cutime),
             scaled(used.tms_cstime));
  return scaled(elapsed);
}

int resourceUsage(Process& p, int whose, Pointer to) {
  rusage usage{};
  if (getrusage(whose, &usage) != 0) return -1;
  if (p.hasVirtualClock()) usage = {};
  // It is made of `long`s alone.
  for (const long member : std::bit_cast<std::array<long, 18>>(usage)) {
    p.memory.storeWord(to, member);
    to += p.memory.wordBytes;
  }
  return 0;
}

}  // namespace

void addResources(Library& library) {
  library.add("times", processorTimes);
  library.add("getrusage", resourceUsage);
  addLimits<false>(library, {"getrlimit", "setrlimit"});
  addLimits<true>(library, {"getrlimit64", "setrlimit64"});
}

}  // namespace dagcc::sim
