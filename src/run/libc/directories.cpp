// <dirent.h>. A `DIR *` is the address of a buffer on the program's heap, to which entries are
// copied in turn. As in glibc, an entry stays valid until the buffer is full and is reused.
#include <dirent.h>

#include <cerrno>

#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

constexpr uint64_t kBufferBytes = 32768;

Directory& directoryAt(Process& p, Pointer buffer) {
  const auto found = p.directories.find(buffer);
  if (found == p.directories.end())
    stop(Signal::Segment, "{:#x} is not an open directory", buffer.address);
  return found->second;
}

Pointer openDirectory(Process& p, const char* path) {
  Directory directory{{opendir(path), closedir}};
  if (!directory.host) return 0;
  // With room for a whole `struct dirent` at the last entry, since programs copy one.
  const Pointer buffer = p.heap.allocate(kBufferBytes + sizeof(dirent));
  if (buffer == 0) {
    errno = ENOMEM;
    return 0;
  }
  p.directories.emplace(buffer, std::move(directory));
  return buffer;
}

Pointer readDirectory(Process& p, Pointer buffer, std::string_view members) {
  Directory& directory = directoryAt(p, buffer);
  const dirent* found = readdir(directory.host.get());
  if (!found) return 0;
  if (directory.used + found->d_reclen > kBufferBytes) directory.used = 0;
  const Pointer entry = buffer + directory.used;
  const Struct fields(p.memory, entry, members);
  fields.set(found->d_ino, found->d_off, found->d_reclen, found->d_type);
  p.memory.writeString(fields.addressOf(4), found->d_name);
  directory.used += found->d_reclen;
  return entry;
}

}  // namespace

void addDirectories(Library& library) {
  library.add("opendir", openDirectory);
  library.add("readdir",
              [](Process& p, Pointer buffer) { return readDirectory(p, buffer, "llhcc"); });
  library.add("readdir64",
              [](Process& p, Pointer buffer) { return readDirectory(p, buffer, "qqhcc"); });
  library.add("rewinddir",
              [](Process& p, Pointer buffer) { rewinddir(directoryAt(p, buffer).host.get()); });
  library.add("closedir", [](Process& p, Pointer buffer) {
    const int result = closedir(directoryAt(p, buffer).host.release());
    p.directories.erase(buffer);
    p.heap.release(buffer);
    return result;
  });
}

}  // namespace dagcc::sim
