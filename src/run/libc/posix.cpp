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

namespace dagcc::sim {

namespace {

// Sunway's `struct stat`.
struct Status {
  uint64_t device;
  uint64_t inode;
  uint64_t specialDevice;
  int64_t size;
  int64_t blocks;  // Of `struct stat64`; the other has only the low half here.
  uint32_t mode;
  uint32_t user;
  uint32_t group;
  uint32_t blockSize;
  uint32_t links;
  std::array<timespec, 3> times;
  std::array<uint64_t, 3> reserved;
};

template <class File>
int getStatus(int (*ask)(File, struct stat*), File file, Status* to) {
  struct stat host{};
  if (ask(file, &host) != 0) return -1;
  *to = {.device = host.st_dev,
         .inode = host.st_ino,
         .specialDevice = host.st_rdev,
         .size = host.st_size,
         .blocks = host.st_blocks,
         .mode = host.st_mode,
         .user = host.st_uid,
         .group = host.st_gid,
         .blockSize = static_cast<uint32_t>(host.st_blksize),
         .links = static_cast<uint32_t>(host.st_nlink),
         .times = {host.st_atim, host.st_mtim, host.st_ctim}};
  return 0;
}

// Copies a path to `to` or, if that is null, to memory from malloc.
Address returnPath(Process& p, const char* path, Address to) {
  if (!path) return 0;
  if (to == 0) to = p.heap.allocate(std::strlen(path) + 1);
  if (to != 0) p.memory.writeString(to, path);
  return to;
}

template <int Error>
int fail() {
  errno = Error;
  return -1;
}

int64_t configuration(int name) {
  constexpr int kClockTicks = 2, kPageBytes = 30, kProcessors = 84;
  if (name == kPageBytes) return kPageSize;
  return name == kClockTicks ? kTicksPerSecond : name == kProcessors ? 1 : fail<EINVAL>();
}

void addPaths(Library& library) {
  library.add("stat stat64",
              [](const char* path, Status* to) { return getStatus(stat, path, to); });
  library.add("lstat lstat64",
              [](const char* path, Status* to) { return getStatus(lstat, path, to); });
  library.add("unlink", unlink);
  library.add("access", access);
  library.add("chmod", chmod);
  library.add("mkdir", mkdir);
  library.add("rmdir", rmdir);
  library.add("chdir", chdir);
  library.add("umask", umask);
  library.add("utime", [](Process& p, const char* path, Address times) {
    const utimbuf given = times == 0 ? utimbuf{} : p.memory.load<utimbuf>(times);
    return utime(path, times == 0 ? nullptr : &given);
  });
  library.add("utimes", [](Process& p, const char* path, Address times) {
    using Times = std::array<timeval, 2>;
    return utimes(path, times == 0 ? nullptr : p.memory.load<Times>(times).data());
  });
  library.add("symlink", symlink);
  library.add("readlink",
              [](const char* path, Buffer to) { return readlink(path, to.data(), to.size()); });
  library.add("getcwd", [](Process& p, Address to, uint64_t room) {
    char path[PATH_MAX];
    return returnPath(p, getcwd(path, to == 0 ? sizeof path : std::min(room, sizeof path)), to);
  });
  library.add("realpath", [](Process& p, const char* given, Address to) {
    char path[PATH_MAX];
    return returnPath(p, realpath(given, path), to);
  });
  library.add("mkstemp mkstemp64", [](Process& p, Address pattern) {
    const uint64_t size = p.memory.string(pattern).size() + 1;
    return p.streams.adoptDescriptor(mkstemp(p.memory.bytes(pattern, size, Access::Write)));
  });
}

void addDescriptors(Library& library) {
  library.add("fstat fstat64", [](Process& p, int fd, Status* to) {
    return getStatus(fstat, p.streams.hostDescriptor(fd), to);
  });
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

// `system` and `popen` work, but the simulated process cannot fork or exec.
void addProcesses(Library& library) {
  library.add("getpid", getpid);
  library.add("getuid", getuid);
  library.add("geteuid", geteuid);
  // There is no user database, no terminal to control and no dynamic linker.
  library.add("getpwuid dlopen dlsym", [] { return Address{0}; });
  library.add("dlerror", [] { return "the simulator loads no shared libraries"; });
  library.add("dlclose", fail<EINVAL>);
  library.add("ioctl", fail<ENOTTY>);
  library.add("system", [](Process& p, Address command) {
    const ScopedEnvironment environment(p);
    return std::system(command == 0 ? nullptr : p.memory.cString(command));
  });
  library.add("popen", [](Process& p, const char* command, const char* mode) {
    const ScopedEnvironment environment(p);
    return popen(command, mode);
  });
  library.add("pclose", [](Process& p, Address stream) { return p.streams.close(stream, pclose); });
  library.add("fork execv execvp", fail<ENOSYS>);
  library.add("wait waitpid", fail<ECHILD>);
  library.add("alarm", [](unsigned seconds) {
    if (seconds != 0) stop(Signal::Abort, "the simulator has no timers");
    return 0;
  });
  library.add("sysconf", configuration);
  library.add("getpagesize", [] { return kPageSize; });
}

}  // namespace

void addPosix(Library& library) {
  addPaths(library);
  addDescriptors(library);
  addProcesses(library);
}

}  // namespace dagcc::sim
