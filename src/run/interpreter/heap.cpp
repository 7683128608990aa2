#include "run/interpreter/heap.h"

#include <algorithm>

#include "run/interpreter/errors.h"

namespace dagcc::interpreter {

CheckedHeap::CheckedHeap(CheckedMemory& memory, Objects& objects, Address imageEnd,
                         std::function<Trace()> currentTrace)
    : Heap(memory, imageEnd),
      memory_(memory),
      objects_(objects),
      currentTrace_(std::move(currentTrace)),
      declaration_(objects.keep({"the allocated block"})) {}

Pointer CheckedHeap::take(uint64_t size, uint64_t alignment) {
  const Address start = Heap::allocate(size, alignment).address;
  if (start == 0) return {};
  const ObjectId id = objects_.add({.start = start,
                                    .size = static_cast<uint32_t>(size),
                                    .access = Access::Write,
                                    .kind = Object::Allocated,
                                    .declaration = declaration_,
                                    .allocation = here()});
  objects_.byAddress[start] = id;
  return {start, id};
}

Pointer CheckedHeap::allocate(uint64_t size, uint64_t alignment) {
  const Pointer block = take(size, alignment);
  if (block != 0) memory_.setUndefined(block.address, size, true);
  return block;
}

Pointer CheckedHeap::allocateZeroed(uint64_t size) {
  const Address zeroFrom = untouched();
  const Pointer block = take(size, kGranule);
  if (block != 0 && block < zeroFrom) {
    const uint64_t used = std::min(size, zeroFrom - block.address);
    std::memset(memory_.bytes(block, used, Access::Write), 0, used);
  }
  return block;
}

Pointer CheckedHeap::resize(Pointer old, uint64_t size) {
  const ObjectId id = blockOf(old);
  const Pointer moved = allocate(size);
  if (moved == 0) return moved;
  memory_.copy(moved, {old.address, id}, std::min<uint64_t>(size, objects_[id].size));
  retire(id, Object::Reallocated);
  return moved;
}

ObjectId CheckedHeap::blockOf(Pointer pointer) const {
  const ObjectId id = objects_[objects_.of(pointer)].whole;
  const Object& object = objects_[id];
  if (id == kNoObject)
    fail({}, "invalid free: the address {:#x} did not come from malloc", pointer.address);
  if (object.kind != Object::Allocated)
    fail(historyOf(objects_, id), "invalid free: {} did not come from malloc",
         describe(objects_, id));
  if (object.ending != Object::Alive)
    fail(historyOf(objects_, id), "double free: this block has already been {}",
         object.ending == Object::Freed ? "freed" : "freed by realloc");
  if (pointer != object.start)
    fail(historyOf(objects_, id),
         "invalid free: the pointer is at offset {} of its block, and not at its start",
         static_cast<int64_t>(pointer.address - object.start));
  return id;
}

void CheckedHeap::retire(ObjectId block, Object::Ending ending) {
  constexpr uint64_t kQuarantineBytes = 1 << 20, kOverhead = 64;
  objects_.end(block, ending);
  objects_[block].release = here();
  quarantine_.push_back(block);
  quarantinedBytes_ += objects_[block].size + kOverhead;
  while (quarantinedBytes_ > kQuarantineBytes) {
    const Object& oldest = objects_[quarantine_.front()];
    quarantine_.pop_front();
    quarantinedBytes_ -= oldest.size + kOverhead;
    objects_.byAddress.erase(oldest.start);
    Heap::release(oldest.start);
  }
}

// Marks from the roots, as a conservative garbage collector does: any word that is the address of a
// byte in a block counts as a pointer to it, even at an odd offset.
std::vector<Leak> CheckedHeap::findLeaks(std::span<const Address> roots) const {
  const auto mayLeak = [&](ObjectId id) {
    const Object& object = objects_[id];
    return object.kind == Object::Allocated && object.ending == Object::Alive && !object.isKept;
  };
  std::vector<ObjectId> blocks;
  std::vector<std::pair<Address, uint64_t>> pending;
  memory_.forEachRange([&](ObjectId id, Address start, uint64_t size) {
    mayLeak(id) ? blocks.push_back(id) : pending.push_back({start, size});
  });
  if (blocks.empty()) return {};

  std::vector<bool> isReached(objects_.size());
  size_t reachedCount = 0;
  const Address lowest = objects_[blocks.front()].start,
                highest = objects_[blocks.back()].start + objects_[blocks.back()].size;
  const auto reach = [&](Address address) {
    if (address < lowest || address > highest) return;
    const ObjectId id = std::ranges::upper_bound(
        blocks, address, {}, [&](ObjectId each) { return objects_[each].start; })[-1];
    if (!objects_[id].holds(address, 0) || isReached[id]) return;
    isReached[id] = true;
    ++reachedCount;
    pending.emplace_back(objects_[id].start, objects_[id].size);
  };
  std::ranges::for_each(roots, reach);
  while (!pending.empty() && reachedCount < blocks.size()) {
    const auto [start, size] = pending.back();
    pending.pop_back();
    for (Address at = start; at + memory_.wordBytes <= start + size; ++at) {
      // Large arrays are mostly zeros.
      static constexpr std::array<char, 256> kZeros{};
      while (at % kZeros.size() == 0 && at + 2 * kZeros.size() <= start + size &&
             std::memcmp(memory_.unchecked(at), kZeros.data(), kZeros.size()) == 0 &&
             memory_.read(at + kZeros.size(), 8, kNoObject).bits == 0)
        at += kZeros.size();
      const Value word = memory_.read(at, memory_.wordBytes, kNoObject);
      if (word.undefined == 0) reach(word.bits);
    }
  }

  std::map<Trace, Leak, TraceOrder> byPlace;
  for (const ObjectId id : blocks) {
    if (isReached[id]) continue;
    Leak& leak = byPlace[*objects_[id].allocation];
    leak = {objects_[id].allocation, leak.blocks + 1, leak.bytes + objects_[id].size};
  }
  std::vector<Leak> leaks;
  leaks.reserve(byPlace.size());
  for (const auto& [trace, leak] : byPlace) leaks.push_back(leak);
  std::ranges::stable_sort(leaks, std::greater(), &Leak::bytes);
  return leaks;
}

}  // namespace dagcc::interpreter
