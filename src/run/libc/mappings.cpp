// Memory that comes straight from the kernel: `mmap` and `brk`.
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "run/libc/system.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

bool readAt(int descriptor, Buffer to, int64_t offset) {
  for (int64_t got = 1; got > 0 && !to.empty(); offset += got, to = to.subspan(got)) {
    got = pread(descriptor, to.data(), to.size(), offset);
    if (got < 0) return false;
  }
  return true;
}

// A mapping does not remember its file, so it can only shrink.
int64_t remap(Process& p, Address start, uint64_t oldSize, uint64_t size) {
  if (start % kPageSize != 0 || size == 0) return fail(EINVAL);
  const uint64_t had = alignUp(oldSize, kPageSize), kept = alignUp(size, kPageSize);
  if (kept > had) return fail(ENOMEM);
  return unmap(p, start + kept, had - kept) == 0 ? static_cast<int64_t>(start) : -1;
}

}  // namespace

int64_t protect(Process& p, Address start, uint64_t size, int protection) {
  const Access access = (protection & 2) != 0 ? Access::Write
                        : protection != 0     ? Access::Read
                                              : Access::None;
  if (start % kPageSize != 0) return fail(EINVAL);
  return p.memory.permit(start, size, access) ? 0 : fail(ENOMEM);
}

int64_t unmap(Process& p, Address start, uint64_t size) { return protect(p, start, size, 0); }

// A private file mapping is a copy of the file, and a shared one is not supported. Addresses are
// never reused, and a guard gap follows each mapping.
int64_t map(Process& p, Address start, uint64_t size, int protection, int flags, int descriptor,
            int64_t offset) {
  constexpr int kShared = 0x1;
  const bool isOfFile = (flags & p.platform.genericOrSunway(0x20, 0x10)) == 0;
  const bool isFixed = (flags & p.platform.genericOrSunway(0x10, 0x100)) != 0;
  if (isOfFile && (flags & kShared) != 0) return fail(ENODEV);
  if (size == 0 || (isOfFile && offset % kPageSize != 0)) return fail(EINVAL);
  if (!isFixed) start = p.mappingsEnd;
  if (protect(p, start, size, protection) != 0) return -1;
  if (isFixed) std::memset(p.memory.unchecked(start), 0, alignUp(size, kPageSize));
  if (start < p.memory.origin + layout::kBreak)
    p.memory.declare(start, alignUp(size, kPageSize), "the mapping");
  if (start >= p.memory.origin + layout::kMappings)
    p.mappingsEnd = std::max(p.mappingsEnd, alignUp(start + size, kPageSize) + kPageSize);
  const Buffer pages(p.memory.unchecked(start), alignUp(size, kPageSize));
  if (isOfFile && !readAt(p.streams.hostDescriptor(descriptor), pages, offset)) return -1;
  return static_cast<int64_t>(start);
}

Address moveBreak(Process& p, Address end) {
  const Address start = p.memory.origin + layout::kBreak;
  const bool isInRange = end >= start && end <= p.memory.origin + layout::kMappings - kPageSize;
  if (isInRange && p.memory.permit(start, end - start, Access::Write)) p.breakEnd = end;
  return p.breakEnd;
}

void addMappings(Library& library) {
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
