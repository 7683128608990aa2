// <time.h> and gettimeofday, on the host's clocks. `struct tm`, `timeval` and `timespec` have the
// same layout on every 64-bit Linux; only the pointer to the zone's name needs translating.
#include <sys/time.h>
#include <unistd.h>

#include <ctime>

#include "run/libc/environment.h"
#include "run/libc/format.h"
#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

static_assert(sizeof(std::tm) == 56 && sizeof(timeval) == 16 && sizeof(timespec) == 16);

Address storeTime(Process& p, Address to, const std::tm& time) {
  p.memory.store(to, time);
  p.memory.store(to + offsetof(std::tm, tm_zone), p.staticCopy(time.tm_zone));
  return to;
}

// Unlike `localtime_r`, `localtime` looks at TZ again on every call.
std::tm* inCurrentZone(const std::time_t* seconds, std::tm* to) {
  tzset();
  return localtime_r(seconds, to);
}

template <auto Split>
Address splitInto(Process& p, const std::time_t* seconds, Address to) {
  const ScopedEnvironment environment(p);
  std::tm time{};
  return Split(seconds, &time) ? storeTime(p, to, time) : 0;
}

template <auto Split>
Address split(Process& p, const std::time_t* seconds) {
  return splitInto<Split>(p, seconds, p.staticStorage("tm", sizeof(std::tm)));
}

template <auto Join>
std::time_t join(Process& p, Address address) {
  const ScopedEnvironment environment(p);
  auto time = p.memory.load<std::tm>(address);
  time.tm_zone = "";
  const std::time_t seconds = Join(&time);
  storeTime(p, address, time);
  return seconds;
}

uint64_t formatTime(Process& p, Buffer to, const char* format, const std::tm* given) {
  const ScopedEnvironment environment(p);
  std::tm time = *given;
  // A program may fill in the standard members and leave this one uninitialized.
  const auto zone = std::bit_cast<Address>(time.tm_zone);
  time.tm_zone = p.memory.allows(zone, Access::Read) ? p.memory.cString(zone) : nullptr;
  return std::strftime(to.data(), to.size(), format, &time);
}

uint64_t formatWideTime(Process& p, Address to, uint64_t room, const wchar_t* format,
                        const std::tm* time) {
  char text[kPageSize];
  const std::wstring wide = toWide({text, formatTime(p, text, toMultibyte(format).c_str(), time)});
  return storeWide(p.memory, to, room, wide) ? wide.size() : 0;
}

const char* parseTime(Process& p, const char* text, const char* format, std::tm* to) {
  const ScopedEnvironment environment(p);
  std::tm time = *to;
  const char* end = strptime(text, format, &time);
  time.tm_zone = to->tm_zone;
  *to = time;
  return end;
}

Address describeInto(Process& p, const std::tm* time, Address to) {
  char text[26];
  // NOLINTNEXTLINE(bugprone-unsafe-functions): glibc's fails rather than overrun the 26 bytes.
  if (!asctime_r(time, text)) return 0;
  p.memory.writeString(to, text);
  return to;
}

Address describe(Process& p, const std::tm* time) {
  return describeInto(p, time, p.staticStorage("asctime", 26));
}

// Sunway's `struct timeb`.
struct MillisecondTime {
  int64_t seconds;
  uint16_t milliseconds;
  int16_t zone, isSummer;
};

int timeInMilliseconds(MillisecondTime* to) {
  timeval now{};
  gettimeofday(&now, nullptr);
  *to = {.seconds = now.tv_sec, .milliseconds = static_cast<uint16_t>(now.tv_usec / 1000)};
  return 0;
}

}  // namespace

void addTime(Library& library) {
  library.add("time", [](Process& p, Address to) {
    const std::time_t now = std::time(nullptr);
    if (to != 0) p.memory.store(to, now);
    return now;
  });
  library.add("clock", std::clock);
  library.add("clock_gettime", clock_gettime);
  library.add("clock_getres", [](Process& p, int clock, Address to) {
    timespec resolution{};
    const int result = clock_getres(clock, &resolution);
    if (result == 0 && to != 0) p.memory.store(to, resolution);
    return result;
  });
  library.add("timespec_get", timespec_get);
  library.add("gettimeofday", [](Process& p, Address to, Address zoneTo) {
    timeval now{};
    struct timezone zone{};
    gettimeofday(&now, &zone);
    if (to != 0) p.memory.store(to, now);
    if (zoneTo != 0) p.memory.store(zoneTo, zone);
    return 0;
  });
  library.add("ftime", timeInMilliseconds);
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
  library.add("asctime", describe);
  library.add("asctime_r", describeInto);
  library.add("ctime", [](Process& p, const std::time_t* seconds) {
    const ScopedEnvironment environment(p);
    std::tm time{};
    return inCurrentZone(seconds, &time) ? describe(p, &time) : 0;
  });
  library.add("ctime_r", [](Process& p, const std::time_t* seconds, Address to) {
    const ScopedEnvironment environment(p);
    std::tm time{};
    return localtime_r(seconds, &time) ? describeInto(p, &time, to) : 0;
  });
}

}  // namespace dagcc::sim
