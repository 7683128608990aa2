// The system calls that a program makes with `sys_call 0x83`.
#include <algorithm>
#include <cerrno>

#include "run/libc/system.h"
#include "run/sunway/linux.h"

namespace dagcc::sim {

namespace {

int64_t exitAtOnce(Process& p, int status) { p.exitAtOnce(status); }

template <auto Service>
Result serve(Process& p) {
  const auto call = []<class R, class... Parameters>(Process& process, R (*f)(Parameters...)) {
    return Library::invoke<R, Parameters...>(process, reinterpret_cast<AnyFunction>(f));
  };
  return call(p, Service);
}

struct SystemCall {
  uint64_t number;
  Result (*serve)(Process&);
};

constexpr SystemCall kSystemCalls[] = {
    {1, serve<exitAtOnce>}, {3, serve<readFile>},  {4, serve<writeFile>},    {6, serve<closeFile>},
    {17, serve<moveBreak>}, {19, serve<seekFile>}, {45, serve<openFile>},    {71, serve<map>},
    {73, serve<unmap>},     {74, serve<protect>},  {405, serve<exitAtOnce>},
};

}  // namespace

void Linux::systemCall() {
  constexpr Operand kFailed = 19;
  const auto* call = std::ranges::find(kSystemCalls, r[kResult], &SystemCall::number);
  const bool isKnown = call != std::end(kSystemCalls);
  const uint64_t result = isKnown ? call->serve(process_).first.bits : 0;
  const bool failed = !isKnown || static_cast<int64_t>(result) < 0;
  std::fill(r.begin(), r.begin() + 9, kPoison);
  std::fill(r.begin() + kFirstArgument, r.begin() + kReturnAddress, kPoison);
  r[kCalleeAddress] = r[28] = kPoison;
  r[kResult] = failed ? toProgramError(kSunwayLinux, isKnown ? errno : ENOSYS) : result;
  r[kFailed] = failed ? 1 : 0;
}

}  // namespace dagcc::sim
