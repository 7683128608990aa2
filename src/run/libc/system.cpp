// System calls, which a program makes through the C library or with `sys_call 0x83`.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "run/libc/library.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

int64_t fail(int error) {
  errno = error;
  return -1;
}

int64_t readFile(Process& p, int descriptor, Buffer to) {
  return read(p.streams.hostDescriptor(descriptor), to.data(), to.size());
}

int64_t writeFile(Process& p, int descriptor, Bytes from) {
  return write(p.streams.hostDescriptor(descriptor), from.data(), from.size());
}

int64_t seekFile(Process& p, int descriptor, int64_t offset, int origin) {
  return lseek(p.streams.hostDescriptor(descriptor), offset, origin);
}

struct OpenFlag {
  int sunway;
  int host;
};

constexpr OpenFlag kOpenFlags[] = {
    {0x1, O_WRONLY},       {0x2, O_RDWR},         {0x4, O_NONBLOCK}, {0x8, O_APPEND},
    {0x200, O_CREAT},      {0x400, O_TRUNC},      {0x800, O_EXCL},   {0x8000, O_DIRECTORY},
    {0x10000, O_NOFOLLOW}, {0x200000, O_CLOEXEC},
};

int translateFlags(int flags, int OpenFlag::* from, int OpenFlag::* to) {
  int result = 0;
  for (const OpenFlag& flag : kOpenFlags) result |= (flags & flag.*from) != 0 ? flag.*to : 0;
  return result;
}
int hostFlags(int flags) { return translateFlags(flags, &OpenFlag::sunway, &OpenFlag::host); }

int64_t openFile(Process& p, const char* path, int flags, unsigned mode) {
  return p.streams.adoptDescriptor(open(path, hostFlags(flags), mode));
}

// `struct flock` has the host's layout, but other numbers for its kinds of lock.
int64_t lockRecords(int descriptor, int command, struct flock* lock) {
  constexpr std::pair<short, short> kKinds[] = {{1, F_RDLCK}, {2, F_WRLCK}, {8, F_UNLCK}};
  const auto* kind = std::ranges::find(kKinds, lock->l_type, &std::pair<short, short>::first);
  if (kind == std::end(kKinds)) return fail(EINVAL);
  struct flock host = *lock;
  host.l_type = kind->second;
  if (fcntl(descriptor, command, &host) != 0) return -1;
  host.l_type = std::ranges::find(kKinds, host.l_type, &std::pair<short, short>::second)->first;
  *lock = host;
  return 0;
}

// Only the commands that lock records, and those that copy a descriptor or get and set flags, whose
// numbers are the same on every Linux.
int64_t controlFile(Process& p, int descriptor, int command, int value) {
  constexpr int kGetLock = 7, kLockCommands[] = {F_GETLK, F_SETLK, F_SETLKW};
  if (const unsigned index = command - kGetLock; index < std::size(kLockCommands))
    return lockRecords(p.streams.hostDescriptor(descriptor), kLockCommands[index],
                       readParameter<struct flock*>(p, 2));
  if (command < F_DUPFD || command > F_SETFL) return fail(EINVAL);
  const int result = fcntl(p.streams.hostDescriptor(descriptor), command,
                           command == F_SETFL ? hostFlags(value) : value);
  if (command == F_DUPFD) return p.streams.adoptDescriptor(result);
  if (command != F_GETFL || result < 0) return result;
  return translateFlags(result, &OpenFlag::host, &OpenFlag::sunway);
}

int64_t closeFile(Process& p, int descriptor) { return p.streams.closeDescriptor(descriptor); }

int64_t exitAtOnce(Process& p, int status) { p.exitAtOnce(status); }

int64_t protect(Process& p, Address start, uint64_t size, int protection) {
  const Access access = (protection & 2) != 0 ? Access::Write
                        : protection != 0     ? Access::Read
                                              : Access::None;
  if (start % kPageSize != 0) return fail(EINVAL);
  return p.memory.permit(start, size, access) ? 0 : fail(ENOMEM);
}

int64_t unmap(Process& p, Address start, uint64_t size) { return protect(p, start, size, 0); }

bool readAt(int descriptor, Buffer to, int64_t offset) {
  for (int64_t got = 1; got > 0 && !to.empty(); offset += got, to = to.subspan(got)) {
    got = pread(descriptor, to.data(), to.size(), offset);
    if (got < 0) return false;
  }
  return true;
}

// `mmap`. A private file mapping is a copy of the file, and a shared one is not supported.
// Addresses are never reused, and a guard gap follows each mapping.
int64_t map(Process& p, Address start, uint64_t size, int protection, int flags, int descriptor,
            int64_t offset) {
  constexpr int kShared = 0x1, kAnonymous = 0x10, kFixed = 0x100;
  const bool isOfFile = (flags & kAnonymous) == 0;
  if (isOfFile && (flags & kShared) != 0) return fail(ENODEV);
  if (size == 0 || (isOfFile && offset % kPageSize != 0)) return fail(EINVAL);
  if ((flags & kFixed) == 0) start = p.mappingsEnd;
  if (protect(p, start, size, protection) != 0) return -1;
  if ((flags & kFixed) != 0) std::memset(p.memory.unchecked(start), 0, alignUp(size, kPageSize));
  if (start >= kMappingsStart) {
    p.mappingsEnd = std::max(p.mappingsEnd, alignUp(start + size, kPageSize) + kPageSize);
  }
  const Buffer pages(p.memory.unchecked(start), alignUp(size, kPageSize));
  if (isOfFile && !readAt(p.streams.hostDescriptor(descriptor), pages, offset)) return -1;
  return static_cast<int64_t>(start);
}

// A mapping does not remember its file, so it can only shrink.
int64_t remap(Process& p, Address start, uint64_t oldSize, uint64_t size) {
  if (start % kPageSize != 0 || size == 0) return fail(EINVAL);
  const uint64_t had = alignUp(oldSize, kPageSize), kept = alignUp(size, kPageSize);
  if (kept > had) return fail(ENOMEM);
  return unmap(p, start + kept, had - kept) == 0 ? static_cast<int64_t>(start) : -1;
}

// `brk`: returns the program break, whether or not it could be moved.
Address moveBreak(Process& p, Address end) {
  const bool isInRange = end >= kBreakStart && end <= kMappingsStart - kPageSize;
  if (isInRange && p.memory.permit(kBreakStart, end - kBreakStart, Access::Write)) p.breakEnd = end;
  return p.breakEnd;
}

template <auto Service>
Result serve(Process& p) {
  const auto call = []<class R, class... Parameters>(Process& process, R (*f)(Parameters...)) {
    return Library::invoke<R, Parameters...>(process, reinterpret_cast<Library::AnyFunction>(f));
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

void Process::systemCall() {
  constexpr Operand kFailed = 19;
  const auto* call = std::ranges::find(kSystemCalls, r[kResult], &SystemCall::number);
  const uint64_t result =
      call == std::end(kSystemCalls) ? fail(ENOSYS) : call->serve(*this).integer;
  const bool failed = static_cast<int64_t>(result) < 0;
  std::fill(r.begin(), r.begin() + 9, kPoison);
  std::fill(r.begin() + kFirstArgument, r.begin() + kReturnAddress, kPoison);
  r[kCalleeAddress] = r[28] = kPoison;
  r[kResult] = failed ? toSunwayError(errno) : result;
  r[kFailed] = failed ? 1 : 0;
}

void addSystem(Library& library) {
  library.add("read", readFile);
  library.add("write", writeFile);
  library.add("__read_chk",
              [](Process& p, int descriptor, Address to, uint64_t bytes, uint64_t room) {
                checkFits(bytes, room);
                return readFile(p, descriptor, {p.memory.bytes(to, bytes, Access::Write), bytes});
              });
  library.add("pread pread64", [](Process& p, int descriptor, Buffer to, int64_t offset) {
    return pread(p.streams.hostDescriptor(descriptor), to.data(), to.size(), offset);
  });
  library.add("pwrite pwrite64", [](Process& p, int descriptor, Bytes from, int64_t offset) {
    return pwrite(p.streams.hostDescriptor(descriptor), from.data(), from.size(), offset);
  });
  library.add("lseek lseek64", seekFile);
  library.add("open open64", openFile);
  library.add("creat creat64", [](Process& p, const char* path, unsigned mode) {
    return p.streams.adoptDescriptor(creat(path, mode));
  });
  library.add("fcntl fcntl64", controlFile);
  library.add("close", closeFile);
  library.add("mmap mmap64", map);
  library.add("mremap", remap);
  library.add("munmap", unmap);
  library.add("mprotect", protect);
  library.add("sbrk", [](Process& p, int64_t growth) {
    const Address old = p.breakEnd;
    return moveBreak(p, old + growth) == old + growth ? static_cast<int64_t>(old) : fail(ENOMEM);
  });
}

}  // namespace dagcc::sim
