// <time.h> and gettimeofday, on the host's clocks.
#include <sys/time.h>
#include <unistd.h>

#include <ctime>

#include "run/libc/environment.h"
#include "run/libc/format.h"
#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

// Nine `int`s, and then the zone's offset and name.
constexpr std::string_view kCalendarTime = "iiiiiiiiill";
constexpr int std::tm::* kMembers[] = {&std::tm::tm_sec,  &std::tm::tm_min,  &std::tm::tm_hour,
                                       &std::tm::tm_mday, &std::tm::tm_mon,  &std::tm::tm_year,
                                       &std::tm::tm_wday, &std::tm::tm_yday, &std::tm::tm_isdst};
constexpr size_t kZoneOffset = 9, kZoneName = 10;

// A program need only set the members that matter to the call.
std::tm loadTime(Process& p, Pointer from) {
  const Struct given(p.memory, from, kCalendarTime);
  std::tm time{};
  for (size_t i = 0; i < std::size(kMembers); ++i)
    time.*kMembers[i] = static_cast<int>(given.getIfInitialized(i));
  time.tm_gmtoff = given.getIfInitialized(kZoneOffset);
  const Address zone = truncateTo(given.getIfInitialized(kZoneName), 8 * p.memory.wordBytes);
  time.tm_zone = p.memory.allows(zone, Access::Read) ? p.memory.scannable(zone) : nullptr;
  return time;
}

Pointer storeTime(Process& p, Pointer to, const std::tm& time) {
  const Struct result(p.memory, to, kCalendarTime);
  result.set(time.tm_sec, time.tm_min, time.tm_hour, time.tm_mday, time.tm_mon, time.tm_year,
             time.tm_wday, time.tm_yday, time.tm_isdst, time.tm_gmtoff);
  p.memory.storePointer(result.addressOf(kZoneName), time.tm_zone ? p.staticCopy(time.tm_zone) : 0);
  return to;
}

std::time_t loadSeconds(Process& p, Pointer from) { return Struct(p.memory, from, "l").get(0); }

timespec now(Process& p, clockid_t clock = CLOCK_REALTIME) {
  timespec time{};
  p.readClock(clock, time);
  return time;
}

// Unlike `localtime_r`, `localtime` looks at TZ again on every call.
std::tm* inCurrentZone(const std::time_t* seconds, std::tm* to) {
  tzset();
  return localtime_r(seconds, to);
}

template <auto Split>
Pointer splitInto(Process& p, Pointer from, Pointer to) {
  const ScopedEnvironment environment(p);
  const std::time_t seconds = loadSeconds(p, from);
  std::tm time{};
  return Split(&seconds, &time) ? storeTime(p, to, time) : 0;
}

template <auto Split>
Pointer split(Process& p, Pointer seconds) {
  return splitInto<Split>(p, seconds, p.staticStorage("tm", sizeof(std::tm)));
}

template <auto Join>
std::time_t join(Process& p, Pointer given) {
  constexpr uint64_t kSecondToYear = 6 * sizeof(int);
  const ScopedEnvironment environment(p);
  p.memory.view(given, kSecondToYear);
  std::tm time = loadTime(p, given);
  time.tm_zone = "";
  const std::time_t seconds = Join(&time);
  storeTime(p, given, time);
  return seconds;
}

uint64_t formatTime(Process& p, Buffer to, const char* format, Pointer given) {
  const ScopedEnvironment environment(p);
  const std::tm time = loadTime(p, given);
  return std::strftime(to.data(), to.size(), format, &time);
}

uint64_t formatWideTime(Process& p, Pointer to, uint64_t room, const wchar_t* format,
                        Pointer time) {
  char text[kPageSize];
  const std::wstring wide = toWide({text, formatTime(p, text, toMultibyte(format).c_str(), time)});
  return storeWide(p.memory, to, room, wide) ? wide.size() : 0;
}

const char* parseTime(Process& p, const char* text, const char* format, Pointer to) {
  const ScopedEnvironment environment(p);
  std::tm time = loadTime(p, to);
  const char* end = strptime(text, format, &time);
  storeTime(p, to, time);
  return end;
}

Pointer describeTime(Process& p, const std::tm& time, Pointer to) {
  char text[26];
  // NOLINTNEXTLINE(bugprone-unsafe-functions): glibc's fails rather than overrun the 26 bytes.
  if (!asctime_r(&time, text)) return 0;
  p.memory.writeString(to, text);
  return to;
}

template <auto Split>
Pointer describeSeconds(Process& p, Pointer from, Pointer to) {
  const ScopedEnvironment environment(p);
  const std::time_t seconds = loadSeconds(p, from);
  std::tm time{};
  return Split(&seconds, &time) ? describeTime(p, time, to) : 0;
}

Pointer sharedDescription(Process& p) { return p.staticStorage("asctime", 26); }

int readClock(Process& p, int clock, Pointer to) {
  timespec time{};
  if (p.readClock(clock, time) != 0) return -1;
  Struct(p.memory, to, "ll").set(time.tv_sec, time.tv_nsec);
  return 0;
}

void addClocks(Library& library) {
  library.add("time", [](Process& p, Pointer to) {
    const std::time_t seconds = now(p).tv_sec;
    if (to != 0) p.memory.storeWord(to, seconds);
    return seconds;
  });
  library.add("clock", [](Process& p) {
    const timespec used = now(p, CLOCK_PROCESS_CPUTIME_ID);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
  });
  library.add("clock_gettime", readClock);
  library.add("clock_getres", [](Process& p, int clock, Pointer to) {
    timespec resolution{};
    const int result = clock_getres(clock, &resolution);
    if (result == 0 && to != 0)
      Struct(p.memory, to, "ll").set(resolution.tv_sec, resolution.tv_nsec);
    return result;
  });
  library.add("timespec_get", [](Process& p, Pointer to, int base) {
    return base == TIME_UTC && readClock(p, CLOCK_REALTIME, to) == 0 ? base : 0;
  });
  library.add("gettimeofday", [](Process& p, Pointer to, Pointer zone) {
    const timespec time = now(p);
    if (to != 0) Struct(p.memory, to, "ll").set(time.tv_sec, time.tv_nsec / 1000);
    if (zone != 0) Struct(p.memory, zone, "ii").set(0, 0);
    return 0;
  });
  library.add("ftime", [](Process& p, Pointer to) {
    const timespec time = now(p);
    Struct(p.memory, to, "lhhh").set(time.tv_sec, time.tv_nsec / 1'000'000, 0, 0);
    return 0;
  });
}

}  // namespace

void addTime(Library& library) {
  addClocks(library);
  library.add("difftime", std::difftime);
  library.add("tzset", [](Process& p) {
    const ScopedEnvironment environment(p);
    tzset();
  });
  library.add("gmtime", split<gmtime_r>);
  library.add("gmtime_r", splitInto<gmtime_r>);
  library.add("localtime", split<inCurrentZone>);
  library.add("localtime_r", splitInto<localtime_r>);
  library.add("mktime", join<mktime>);
  library.add("timegm", join<timegm>);
  library.add("strftime", formatTime);
  library.add("wcsftime", formatWideTime);
  library.add("strptime", parseTime);
  library.add("asctime", [](Process& p, Pointer time) {
    return describeTime(p, loadTime(p, time), sharedDescription(p));
  });
  library.add("asctime_r", [](Process& p, Pointer time, Pointer to) {
    return describeTime(p, loadTime(p, time), to);
  });
  library.add("ctime", [](Process& p, Pointer seconds) {
    return describeSeconds<inCurrentZone>(p, seconds, sharedDescription(p));
  });
  library.add("ctime_r", describeSeconds<localtime_r>);
}

}  // namespace dagcc::sim
