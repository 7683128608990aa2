// Program termination and non-local jumps: exit, abort, assertions, setjmp and longjmp.
#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

// A jmp_buf is this, and then the processor's state. Both fit in the 272 bytes of glibc's.
struct JumpHeader {
  static constexpr uint64_t kMark = 0x6a6d'705f'6275'6621;

  uint64_t mark;
  uint64_t savesMask;
  uint64_t blockedSignals;
};

int setJump(Process& p, Pointer buffer, int savesMask) {
  p.memory.store(buffer, JumpHeader{JumpHeader::kMark, savesMask != 0, p.blockedSignals});
  p.processor.setJump(buffer + sizeof(JumpHeader));
  return 0;
}

int longJump(Process& p, Pointer buffer, int value) {
  const auto header = p.memory.load<JumpHeader>(buffer);
  if (header.mark != JumpHeader::kMark) stop(Signal::Segment, "setjmp has not filled this buffer");
  if (header.savesMask != 0) p.blockSignals(header.blockedSignals);
  if (value == 0) value = 1;
  p.processor.longJump(buffer + sizeof(JumpHeader), value);
  return value;
}

}  // namespace

void addControl(Library& library) {
  library.add("exit", [](Process& p, int status) { p.exit(status); });
  library.add("_exit _Exit", [](Process& p, int status) { p.exitAtOnce(status); });
  library.add("quick_exit", [](Process& p, int status) { p.quickExit(status); });
  library.add("atexit", [](Process& p, Pointer handler) {
    p.exitHandlers.push_back(handler);
    return 0;
  });
  library.add("at_quick_exit", [](Process& p, Pointer handler) {
    p.quickExitHandlers.push_back(handler);
    return 0;
  });
  library.add("abort", [] { stop(Signal::Abort, "abnormal termination"); });
  library.add("__assert_fail", [](const char* condition, const char* file, unsigned line) {
    stop(Signal::Abort, "assertion '{}' failed at {}:{}", condition, file, line);
  });

  library.add("__sigsetjmp sigsetjmp", setJump);
  library.add("setjmp", [](Process& p, Pointer buffer) { return setJump(p, buffer, 1); });
  library.add("_setjmp", [](Process& p, Pointer buffer) { return setJump(p, buffer, 0); });
  library.add("longjmp _longjmp siglongjmp __longjmp_chk", longJump);
}

}  // namespace dagcc::sim
