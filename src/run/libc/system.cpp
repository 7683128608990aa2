#include "run/libc/system.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

// Only the bytes that were read become initialized.
template <class Read>
int64_t readInto(Process& p, Pointer to, uint64_t size, Read read) {
  const int64_t got = read(p.memory.locate(to, size, Access::Write));
  if (got > 0) p.memory.bytes(to, got, Access::Write);
  return got;
}

struct OpenFlag {
  int arm, sunway, riscv, host;
};

constexpr OpenFlag kOpenFlags[] = {
    {0x1, 0x1, 0x1, O_WRONLY},
    {0x2, 0x2, 0x2, O_RDWR},
    {0x800, 0x4, 0x800, O_NONBLOCK},
    {0x400, 0x8, 0x400, O_APPEND},
    {0x40, 0x200, 0x40, O_CREAT},
    {0x200, 0x400, 0x200, O_TRUNC},
    {0x80, 0x800, 0x80, O_EXCL},
    {0x4000, 0x8000, 0x10000, O_DIRECTORY},
    {0x8000, 0x10000, 0x20000, O_NOFOLLOW},
    {0x80000, 0x200000, 0x80000, O_CLOEXEC},
};

int translateFlags(int flags, int OpenFlag::* from, int OpenFlag::* to) {
  int result = 0;
  for (const OpenFlag& flag : kOpenFlags) result |= (flags & flag.*from) != 0 ? flag.*to : 0;
  return result;
}
int OpenFlag::* programsFlags(const Process& p) {
  return p.platform.byTarget(&OpenFlag::arm, &OpenFlag::sunway, &OpenFlag::riscv);
}
int hostFlags(const Process& p, int flags) {
  return translateFlags(flags, programsFlags(p), &OpenFlag::host);
}

int64_t lockRecords(Process& p, int descriptor, int command, const Struct& lock) {
  constexpr std::array<short, 3> kHostsKinds = {F_RDLCK, F_WRLCK, F_UNLCK};
  const auto kinds = p.platform.genericOrSunway<std::array<short, 3>>({0, 1, 2}, {1, 2, 8});
  const auto* kind = std::ranges::find(kinds, lock.get(0));
  if (kind == kinds.end()) return fail(EINVAL);
  struct flock host{.l_type = kHostsKinds[kind - kinds.begin()],
                    .l_whence = static_cast<short>(lock.get(1)),
                    .l_start = lock.get(2),
                    .l_len = lock.get(3)};
  if (fcntl(descriptor, command, &host) != 0) return -1;
  if (command == F_GETLK)
    lock.set(kinds[std::ranges::find(kHostsKinds, host.l_type) - kHostsKinds.begin()],
             host.l_whence, host.l_start, host.l_len, host.l_pid);
  return 0;
}

// Only the commands that lock records, and those that copy a descriptor or get and set flags, whose
// numbers are the same on every Linux.
int64_t controlFile(Process& p, int descriptor, int command) {
  constexpr int kLockCommands[] = {F_GETLK, F_SETLK, F_SETLKW};
  constexpr int kArmsGetLock64 = 12;
  const bool isWide = p.platform.kind == Platform::Arm && command >= kArmsGetLock64;
  const unsigned lockCommand =
      command - (isWide ? kArmsGetLock64 : p.platform.genericOrSunway(5, 7));
  if (lockCommand < std::size(kLockCommands))
    return lockRecords(p, p.streams.hostDescriptor(descriptor), kLockCommands[lockCommand],
                       {p.memory, readParameter<Pointer>(p, 2), isWide ? "hhqqi" : "hhlli"});
  if (command < F_DUPFD || command > F_SETFL) return fail(EINVAL);
  const int value = command == F_GETFD || command == F_GETFL ? 0 : readParameter<int>(p, 2);
  const int result = fcntl(p.streams.hostDescriptor(descriptor), command,
                           command == F_SETFL ? hostFlags(p, value) : value);
  if (command == F_DUPFD) return p.streams.adoptDescriptor(result);
  if (command != F_GETFL || result < 0) return result;
  return translateFlags(result, &OpenFlag::host, programsFlags(p));
}

}  // namespace

int64_t readFile(Process& p, int descriptor, Pointer to, uint64_t size) {
  return readInto(p, to, size, [&](char* host) {
    return read(p.streams.hostDescriptor(descriptor), host, size);
  });
}

int64_t writeFile(Process& p, int descriptor, Pointer from, uint64_t size) {
  return write(p.streams.hostDescriptor(descriptor), outputBytes(p, descriptor, from, size).data(),
               size);
}

int64_t seekFile(Process& p, int descriptor, int64_t offset, int origin) {
  return lseek(p.streams.hostDescriptor(descriptor), offset, origin);
}

int64_t openFile(Process& p, const char* path, int flags) {
  const int host = hostFlags(p, flags);
  const unsigned mode = (host & O_CREAT) != 0 ? readParameter<unsigned>(p, 2) : 0;
  return p.streams.adoptDescriptor(open(path, host, mode));
}

int64_t closeFile(Process& p, int descriptor) { return p.streams.closeDescriptor(descriptor); }

void addSystem(Library& library) {
  library.add("read", readFile);
  library.add("write", writeFile);
  library.add("__read_chk",
              [](Process& p, int descriptor, Pointer to, uint64_t size, uint64_t room) {
                checkFits(size, room);
                return readFile(p, descriptor, to, size);
              });
  library.add("pread pread64",
              [](Process& p, int descriptor, Pointer to, uint64_t size, int64_t offset) {
                return readInto(p, to, size, [&](char* host) {
                  return pread(p.streams.hostDescriptor(descriptor), host, size, offset);
                });
              });
  library.add("pwrite pwrite64",
              [](Process& p, int descriptor, Pointer from, uint64_t size, int64_t offset) {
                return pwrite(p.streams.hostDescriptor(descriptor),
                              outputBytes(p, descriptor, from, size).data(), size, offset);
              });
  library.add("lseek lseek64", seekFile);
  library.add("open open64", openFile);
  library.add("creat creat64", [](Process& p, const char* path, unsigned mode) {
    return p.streams.adoptDescriptor(creat(path, mode));
  });
  library.add("fcntl fcntl64", controlFile);
  library.add("close", closeFile);
}

}  // namespace dagcc::sim
