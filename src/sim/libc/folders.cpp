// <dirent.h>. Opening a folder copies all its entries to the program's heap, so the host keeps
// nothing open, and a bad `DIR *` is caught like any other bad pointer.
#include <dirent.h>

#include <cerrno>

#include "sim/libc/library.h"

namespace dagcc::sim {

namespace {

// Sunway's `struct dirent`.
struct Entry {
  uint32_t inode;
  uint32_t padding;
  int64_t next;
  uint16_t size;
  uint8_t type;
  std::array<char, 256> name;
};

// What a `DIR *` points to. The entries follow it.
struct Folder {
  uint64_t count;
  uint64_t position;
};

Address entryOf(Address folder, uint64_t position) {
  return folder + sizeof(Folder) + position * sizeof(Entry);
}

Address openFolder(Process& p, const char* path) {
  DIR* host = opendir(path);
  if (!host) return 0;
  std::vector<Entry> entries;
  while (const dirent* found = readdir(host)) {
    entries.push_back({.inode = static_cast<uint32_t>(found->d_ino),
                       .next = static_cast<int64_t>(entries.size() + 1),
                       .size = sizeof(Entry),
                       .type = found->d_type});
    std::string_view(found->d_name).copy(entries.back().name.data(), sizeof(Entry::name) - 1);
  }
  closedir(host);
  const Address folder = p.heap.allocate(entryOf(0, entries.size()));
  if (folder == 0) {
    errno = ENOMEM;
    return 0;
  }
  p.memory.store(folder, Folder{.count = entries.size()});
  for (size_t i = 0; i < entries.size(); ++i) p.memory.store(entryOf(folder, i), entries[i]);
  return folder;
}

}  // namespace

void addFolders(Library& library) {
  library.add("opendir", openFolder);
  library.add("readdir", [](Process& p, Folder* folder) {
    return folder->position < folder->count
               ? entryOf(p.memory.addressOf(folder), folder->position++)
               : 0;
  });
  library.add("rewinddir", [](Folder* folder) { folder->position = 0; });
  library.add("closedir", [](Process& p, Address folder) {
    p.heap.release(folder);
    return 0;
  });
}

}  // namespace dagcc::sim
