// The rest of POSIX that the bundled headers declare: paths, descriptors, and other processes.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include <cerrno>
#include <climits>

#include "run/libc/environment.h"
#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

// ARM's `struct stat64` has wider members than its `struct stat`. On Sunway the two differ only in
// whether the upper half of the count of blocks is padding.
template <bool IsWide, class File>
int getStatus(Process& p, int (*ask)(File, struct stat*), File file, Pointer to) {
  struct stat s{};
  if (ask(file, &s) != 0) return -1;
  const std::string_view onArm = IsWide ? "qiiiiiiqiqlqllllllq" : "qiliiiiqillllllllll";
  const Struct status(
      p.memory, to,
      p.platform.byTarget<std::string_view>(onArm, "qqqqqiiiiillllll", "qqiiiiqqqiqllllll"));
  const auto setWithTimes = [&](auto... first) {
    status.set(first..., s.st_atim.tv_sec, s.st_atim.tv_nsec, s.st_mtim.tv_sec, s.st_mtim.tv_nsec,
               s.st_ctim.tv_sec, s.st_ctim.tv_nsec);
  };
  if (p.platform.kind == Platform::Riscv) {
    setWithTimes(s.st_dev, s.st_ino, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_rdev, 0,
                 s.st_size, s.st_blksize, s.st_blocks);
    return 0;
  }
  if (p.platform.kind == Platform::Sunway) {
    setWithTimes(s.st_dev, s.st_ino, s.st_rdev, s.st_size, s.st_blocks, s.st_mode, s.st_uid,
                 s.st_gid, s.st_blksize, s.st_nlink);
    return 0;
  }
  setWithTimes(s.st_dev, 0, s.st_ino, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_rdev, 0,
               s.st_size, s.st_blksize, s.st_blocks);
  if (IsWide) p.memory.store(status.addressOf(onArm.size() - 1), s.st_ino);
  return 0;
}

template <bool IsWide>
void addStatus(Library& library, const std::array<std::string_view, 3>& names) {
  library.add(names[0], [](Process& p, const char* path, Pointer to) {
    return getStatus<IsWide>(p, stat, path, to);
  });
  library.add(names[1], [](Process& p, const char* path, Pointer to) {
    return getStatus<IsWide>(p, lstat, path, to);
  });
  library.add(names[2], [](Process& p, int fd, Pointer to) {
    return getStatus<IsWide>(p, fstat, p.streams.hostDescriptor(fd), to);
  });
}

// Copies a path to `to` or, if that is null, to memory from malloc.
Pointer returnPath(Process& p, const char* path, Pointer to) {
  if (!path) return 0;
  if (to == 0) to = p.heap.allocate(std::strlen(path) + 1);
  if (to != 0) p.memory.writeString(to, path);
  return to;
}

template <int Error>
int alwaysFail() {
  return fail(Error);
}

int64_t configuration(Process& p, int name) {
  constexpr int kClockTicks = 2, kPageBytes = 30, kProcessors = 84;
  if (name == kPageBytes) return kPageSize;
  return name == kClockTicks ? p.platform.ticksPerSecond : name == kProcessors ? 1 : fail(EINVAL);
}

void addPaths(Library& library) {
  library.add("unlink", unlink);
  library.add("access", access);
  library.add("chmod", chmod);
  library.add("mkdir", mkdir);
  library.add("rmdir", rmdir);
  library.add("chdir", chdir);
  library.add("umask", umask);
  library.add("utime", [](Process& p, const char* path, Pointer times) {
    if (times == 0) return utime(path, nullptr);
    const Struct given(p.memory, times, "ll");
    const utimbuf host{given.get(0), given.get(1)};
    return utime(path, &host);
  });
  library.add("utimes", [](Process& p, const char* path, Pointer times) {
    if (times == 0) return utimes(path, nullptr);
    const Struct given(p.memory, times, "llll");
    const timeval host[] = {{given.get(0), given.get(1)}, {given.get(2), given.get(3)}};
    return utimes(path, host);
  });
  library.add("symlink", symlink);
  library.add("readlink",
              [](const char* path, Buffer to) { return readlink(path, to.data(), to.size()); });
  library.add("getcwd", [](Process& p, Pointer to, uint64_t room) {
    char path[PATH_MAX];
    return returnPath(p, getcwd(path, to == 0 ? sizeof path : std::min(room, sizeof path)), to);
  });
  library.add("realpath", [](Process& p, const char* given, Pointer to) {
    char path[PATH_MAX];
    return returnPath(p, realpath(given, path), to);
  });
  library.add("mkstemp mkstemp64", [](Process& p, Pointer pattern) {
    const uint64_t size = p.memory.string(pattern).size() + 1;
    return p.streams.adoptDescriptor(mkstemp(p.memory.bytes(pattern, size, Access::Write)));
  });
}

void addDescriptors(Library& library) {
  library.add("isatty", [](Process& p, int fd) { return isatty(p.streams.hostDescriptor(fd)); });
  library.add("fchmod", [](Process& p, int fd, unsigned mode) {
    return fchmod(p.streams.hostDescriptor(fd), mode);
  });
  library.add("fchown", [](Process& p, int fd, unsigned user, unsigned group) {
    return fchown(p.streams.hostDescriptor(fd), user, group);
  });
  library.add("fsync fdatasync",
              [](Process& p, int fd) { return fsync(p.streams.hostDescriptor(fd)); });
  library.add("ftruncate ftruncate64", [](Process& p, int fd, int64_t size) {
    return ftruncate(p.streams.hostDescriptor(fd), size);
  });
  library.add("lockf", [](Process& p, int fd, int command, int64_t length) {
    return lockf(p.streams.hostDescriptor(fd), command, length);
  });
  library.add("flock", [](Process& p, int fd, int operation) {
    return flock(p.streams.hostDescriptor(fd), operation);
  });
  library.add("dup", [](Process& p, int fd) {
    return p.streams.adoptDescriptor(dup(p.streams.hostDescriptor(fd)));
  });
  library.add("dup2", [](Process& p, int from, int to) {
    Streams& streams = p.streams;
    return streams.adoptDescriptor(dup2(streams.hostDescriptor(from), streams.hostDescriptor(to)));
  });
  library.add("pipe", [](Process& p, std::array<int, 2>* ends) {
    if (pipe(ends->data()) != 0) return -1;
    for (const int end : *ends) p.streams.adoptDescriptor(end);
    return 0;
  });
}

// `system` and `popen` work, but the program cannot fork or exec.
void addProcesses(Library& library) {
  library.add("getpid", getpid);
  library.add("getuid", getuid);
  library.add("geteuid", geteuid);
  // There is no user database, no terminal to control and no dynamic linker.
  library.add("getpwuid dlopen dlsym", [] { return Pointer{0}; });
  library.add("dlerror", [] { return "the simulator loads no shared libraries"; });
  library.add("dlclose", alwaysFail<EINVAL>);
  library.add("ioctl", alwaysFail<ENOTTY>);
  library.add("system", [](Process& p, Pointer command) {
    const ScopedEnvironment environment(p);
    return std::system(command == 0 ? nullptr : p.memory.cString(command));
  });
  library.add("popen", [](Process& p, const char* command, const char* mode) {
    const ScopedEnvironment environment(p);
    return popen(command, mode);
  });
  library.add("pclose", [](Process& p, Pointer stream) { return p.streams.close(stream, pclose); });
  library.add("pthread_atfork", [](Process& /*p*/) { return 0; });
  library.add("fork execv execvp", alwaysFail<ENOSYS>);
  library.add("wait waitpid", alwaysFail<ECHILD>);
  library.add("alarm", [](unsigned seconds) {
    if (seconds != 0) stop(Signal::Abort, "the simulator has no timers");
    return 0;
  });
  library.add("sysconf", configuration);
  library.add("getpagesize", [] { return kPageSize; });
}

}  // namespace

void addPosix(Library& library) {
  addStatus<false>(library, {"stat", "lstat", "fstat"});
  addStatus<true>(library, {"stat64", "lstat64", "fstat64"});
  addPaths(library);
  addDescriptors(library);
  addProcesses(library);
}

}  // namespace dagcc::sim
