#include "run/interpreter/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "run/interpreter/errors.h"
#include "support/fault.h"
#include "support/file.h"

namespace dagcc::interpreter {
namespace {

using sim::layout::kSize;

constexpr uint64_t kChunk = 1 << 20;
constexpr int kLazy = MAP_PRIVATE | MAP_NORESERVE;

}  // namespace

CheckedMemory::CheckedMemory(unsigned wordBytes, Objects& objects)
    : Memory(wordBytes), objects_(objects) {
  static_assert(sizeof(ObjectId) == kGranule);
  void* shadows = mmap(nullptr, 2 * kSize, PROT_NONE, kLazy | MAP_ANONYMOUS, -1, 0);
  if (shadows == MAP_FAILED) fault("cannot reserve 8 GiB of address space for the checks");
  undefined_ = static_cast<char*>(shadows);
  granules_ = reinterpret_cast<ObjectId*>(undefined_ + kSize);
}

CheckedMemory::~CheckedMemory() { munmap(undefined_, 2 * kSize); }

bool CheckedMemory::commit(uint64_t offset, uint64_t size) {
  const auto commitShadow = [&](char* shadow) {
    return mprotect(shadow + offset, size, PROT_READ | PROT_WRITE) == 0;
  };
  return Memory::commit(offset, size) && commitShadow(undefined_) &&
         commitShadow(undefined_ + kSize);
}

// Whole chunks are mapped and not written, so that memory which the program never touches costs
// nothing.
void CheckedMemory::fill(void* shadow, uint64_t size, bool withOnes) const {
  auto* start = static_cast<char*>(shadow);
  const int byte = withOnes ? -1 : 0;
  if (size < 2 * kChunk) return void(std::memset(start, byte, size));
  const uint64_t head = -reinterpret_cast<uintptr_t>(start) % kChunk,
                 middle = (size - head) / kChunk * kChunk;
  std::memset(start, byte, head);
  std::memset(start + head + middle, byte, size - head - middle);
  const int ones = withOnes ? memfd_create("ones", MFD_CLOEXEC) : -1;
  bool isMapped = !withOnes || writeAll(ones, std::string(kChunk, '\xff'));
  const uint64_t step = withOnes ? kChunk : middle;
  for (uint64_t done = 0; isMapped && done < middle; done += step) {
    isMapped = mmap(start + head + done, step, PROT_READ | PROT_WRITE,
                    kLazy | MAP_FIXED | (withOnes ? 0 : MAP_ANONYMOUS), ones, 0) != MAP_FAILED;
  }
  if (withOnes) close(ones);
  if (!isMapped) fault("the host has no memory left for the checks");
}

ObjectId CheckedMemory::checkByAddress(Pointer pointer, uint64_t size, Access access) const {
  const ObjectId id = objects_.of(pointer);
  if (objects_[id].holds(pointer.address, size) && objects_[objects_[id].whole].access >= access)
    return id;
  bool isMapped =
      id == kNoObject && pointer.address - origin >= sim::layout::kBreak && size <= kSize;
  for (uint64_t done = 0; isMapped && done < size + sim::kPageSize - 1; done += sim::kPageSize)
    isMapped = allows(pointer.address + std::min(done, size - 1), access);
  if (!isMapped) failAccess(objects_, id, pointer.address, size, access);
  return kNoObject;
}

// Bits that were never written have no origin but the object that they are in.
ObjectId CheckedMemory::originAt(Address address, ObjectId object) const {
  const ObjectId stored = granules_[(address - origin) / kGranule];
  return stored != kNoObject ? stored : object;
}

void CheckedMemory::putOrigin(uint64_t offset, const Value& value) const {
  for (uint64_t rest = value.undefined; rest != 0; rest >>= 8, ++offset) {
    if ((rest & 0xff) != 0) granules_[offset / kGranule] = value.object;
  }
}

void CheckedMemory::clearGranules(Address start, uint64_t size) const {
  const uint64_t first = (start - origin) / kGranule, last = (start - origin + size - 1) / kGranule;
  fill(granules_ + first, (last - first + 1) * sizeof(ObjectId), false);
}

void CheckedMemory::setUndefined(Address start, uint64_t size, bool isUndefined) const {
  if (size == 0) return;
  fill(undefined_ + (start - origin), size, isUndefined);
  clearGranules(start, size);
}

void CheckedMemory::forEachRange(
    const std::function<void(ObjectId, Address, uint64_t)>& visit) const {
  const auto visitObject = [&](ObjectId id) {
    const Object& object = objects_[id];
    visit(id, object.start, object.access == Access::None ? 0 : object.size);
  };
  for (const auto& [start, id] : objects_.byAddress) visitObject(id);
  for (const Objects::Stack& stack : objects_.stacks) std::ranges::for_each(stack, visitObject);
  for (Address page = origin + sim::layout::kBreak; page < origin + kSize; page += sim::kPageSize) {
    if (allows(page, Access::Read)) visit(kNoObject, page, sim::kPageSize);
  }
}

void CheckedMemory::markReferences(Address start, uint64_t size,
                                   std::vector<bool>& isReferenced) const {
  for (uint64_t i = (start - origin) / kGranule; i * kGranule < start - origin + size; ++i) {
    if (granules_[i] != kNoObject) isReferenced[granules_[i]] = true;
  }
}

Pointer CheckedMemory::declare(Address start, uint64_t size, std::string_view what) {
  const ObjectId id = objects_.add({.start = start,
                                    .size = static_cast<uint32_t>(size),
                                    .access = Access::Write,
                                    .kind = Object::Static,
                                    .declaration = objects_.keep({std::string(what)})});
  objects_.byAddress[start] = id;
  return {start, id};
}

bool CheckedMemory::isInitialized(Pointer start, uint64_t size) const {
  return size == 0 ||
         shadowOf(start.address, size).find_first_not_of('\0') == std::string_view::npos;
}

bool CheckedMemory::isUninitialized(Pointer start, uint64_t size) const {
  return shadowOf(start.address, size).find_first_not_of('\xff') == std::string_view::npos;
}

char* CheckedMemory::locate(Pointer start, uint64_t size, Access access) const {
  if (size == 0) return Memory::locate(start, 0, access);
  check(start, size, access);
  return unchecked(start.address);
}

char* CheckedMemory::bytes(Pointer start, uint64_t size, Access access) const {
  char* host = locate(start, size, access);
  if (access == Access::Write) {
    setUndefined(start.address, size, false);
  } else if (!isInitialized(start, size)) {
    const Address first = start.address + shadowOf(start.address, size).find_first_not_of('\0');
    failUndefined(objects_, originAt(first, objects_.of(start)),
                  fmt::format("byte {} of what it reads", first - start.address));
  }
  return host;
}

void CheckedMemory::copy(Pointer to, Pointer from, uint64_t size) const {
  if (size == 0) return;
  Memory::copy(to, from, size);
  const uint64_t target = to.address - origin, source = from.address - origin;
  std::memmove(undefined_ + target, undefined_ + source, size);
  // Only whole granules can move.
  const uint64_t head = -target % kGranule;
  if ((target - source) % kGranule != 0 || size < head + kGranule)
    return clearGranules(to.address, size);
  std::memmove(granules_ + (target + head) / kGranule, granules_ + (source + head) / kGranule,
               (size - head) / kGranule * sizeof(ObjectId));
  if (head != 0) clearGranules(to.address, 1);
  if ((target + size) % kGranule != 0) clearGranules(to.address + size - 1, 1);
}

Pointer CheckedMemory::loadPointer(Pointer from) const {
  view(from, wordBytes);
  return read(from.address, wordBytes, kNoObject).pointer();
}

void CheckedMemory::storePointer(Pointer to, Pointer value) const {
  check(to, wordBytes, Access::Write);
  put(to.address, wordBytes, Value::of(value));
}

std::string_view CheckedMemory::string(Pointer start, uint64_t limit, char terminator) const {
  if (limit == 0) return view(start, 0);
  const ObjectId id = check(start, 1, Access::Read);
  if (id == kNoObject) return Memory::string(start, limit, terminator);
  const uint64_t room = objects_[id].start + objects_[id].size - start.address;
  const std::string_view text(unchecked(start.address), std::min(limit, room));
  const uint64_t length = std::min(text.find(terminator), text.size());
  const uint64_t used = std::min(length + 1, text.size());
  if (terminator == 0 && !isInitialized(start, used)) {
    const uint64_t defined = shadowOf(start.address, used).find_first_not_of('\0');
    if (defined != 0)
      fail(historyOf(objects_, id),
           "unterminated string: after {}, {} has an uninitialized byte where a '\\0' should end "
           "the string",
           counted(defined, "character"), describe(objects_, id));
  }
  view(start, used);
  if (length < room || length == limit) return text.substr(0, length);
  if (terminator != 0) failAccess(objects_, id, start.address, room + 1, Access::Read);
  fail(historyOf(objects_, id), "unterminated string: there is no '\\0' in the {} of {}",
       counted(objects_[id].size, "byte"), describe(objects_, id));
}

}  // namespace dagcc::interpreter
