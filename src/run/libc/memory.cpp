#include "run/libc/memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "run/libc/signals.h"
#include "support/bits.h"
#include "support/fault.h"

namespace dagcc::sim {

static_assert(std::endian::native == std::endian::little && sizeof(long) == 8,
              "the program shares the layout of scalars with its host");

namespace {

constexpr uint64_t kLargestHostPage = 65536;

uint64_t restOfPage(Address address) { return kPageSize - address % kPageSize; }

}  // namespace

Memory::Memory(unsigned wordBytes) : wordBytes(wordBytes), origin(originFor(wordBytes)) {
  void* block =
      mmap(nullptr, layout::kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) fault("cannot reserve 4 GiB of address space for the program");
  block_ = static_cast<char*>(block);
}

Memory::~Memory() { munmap(block_, layout::kSize); }

bool Memory::commit(uint64_t offset, uint64_t size) {
  return mprotect(block_ + offset, size, PROT_READ | PROT_WRITE) == 0;
}

bool Memory::permit(Address start, uint64_t size, Access access) {
  const uint64_t from = start - origin;
  if (from >= layout::kSize || size > layout::kSize - from) return false;
  const uint64_t hostFrom = from & ~(kLargestHostPage - 1);
  const uint64_t hostSize = alignUp(from + size, kLargestHostPage) - hostFrom;
  if (!commit(hostFrom, hostSize)) return false;
  std::fill(&pages_[from / kPageSize], &pages_[alignUp(from + size, kPageSize) / kPageSize],
            access);
  return true;
}

char* Memory::locate(Pointer start, uint64_t size, Access access) const {
  if (size == 0) return block_;
  const Address address = start.address;
  for (uint64_t checked = 0; checked < size; checked += restOfPage(address + checked)) {
    if (!allows(address + checked, access)) refuse(address + checked, access);
  }
  return unchecked(address);
}

void Memory::copy(Pointer to, Pointer from, uint64_t size) const {
  const char* source = locate(from, size, Access::Read);
  std::memmove(locate(to, size, Access::Write), source, size);
}

std::string_view Memory::string(Pointer start, uint64_t limit, char terminator) const {
  uint64_t length = 0;
  while (length < limit) {
    const uint64_t step = std::min(restOfPage(start.address + length), limit - length);
    const std::string_view page(Memory::locate(start + length, step, Access::Read), step);
    const size_t end = page.find(terminator);
    if (end != std::string_view::npos) return {unchecked(start.address), length + end};
    length += step;
  }
  return {Memory::locate(start, length, Access::Read), length};
}

const char* Memory::scannable(Pointer start) const {
  const Address address = start.address;
  locate(start, 1, Access::Read);
  if (Memory::string(start, restOfPage(address)).size() == restOfPage(address)) {
    // A null in the last byte before the next unmapped page terminates every string that starts
    // below it.
    const Access* page = &pages_[(address - origin) / kPageSize];
    const auto* gap = static_cast<const Access*>(std::memchr(page, 0, pages_.end() - page));
    if (block_[(gap - pages_.data()) * kPageSize - 1] != 0) Memory::string(start);
  }
  return unchecked(address);
}

void Memory::writeString(Pointer to, std::string_view text) const {
  char* out = bytes(to, text.size() + 1, Access::Write);
  std::memmove(out, text.data(), text.size());
  out[text.size()] = 0;
}

uint64_t Memory::loadInteger(Pointer from, unsigned size) const {
  uint64_t value = 0;
  std::memcpy(&value, bytes(from, size, Access::Read), size);
  return value;
}

void Memory::refuse(Address address, Access access) const {
  if (allows(address, Access::Read)) {
    stop(Signal::Segment, "store to read-only address {:#x}", address);
  }
  constexpr uint64_t kGuardSize = 64 << 20;
  if (origin + layout::kStackBottom - 1 - address < kGuardSize) {
    stop(Signal::Segment, "stack overflow: the stack holds {} MiB",
         (layout::kStackTop - layout::kStackBottom) >> 20);
  }
  stop(Signal::Segment, "{} unmapped address {:#x}{}",
       access == Access::Read ? "load from" : "store to", address, explainAddress(address));
}

std::string_view explainAddress(Address address) {
  if (address < kPageSize) return " (a null pointer)";
  if (fitsSigned(static_cast<int64_t>(address - kPoison), 36)) {
    return " (from a register that was never set, or that a call clobbered)";
  }
  return "";
}

}  // namespace dagcc::sim
