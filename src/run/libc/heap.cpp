#include "run/libc/heap.h"

#include <algorithm>

#include "run/libc/signals.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

constexpr uint64_t kLargestRequest = layout::kHeapLimit - layout::kCode;
constexpr uint64_t kGapBeforeHeap = 1 << 20;
constexpr uint64_t kGrowthStep = 16 * kPageSize;

uint64_t headerKey(Address payload) { return payload * 0x9e37'79b9'7f4a'7c15; }

}  // namespace

Heap::Heap(Memory& memory, Address imageEnd)
    : memory_(memory),
      start_(alignUp(imageEnd, kGapBeforeHeap) + kGapBeforeHeap + kGranule),
      top_(start_),
      mappedEnd_(start_ - kGranule) {}

Pointer Heap::allocate(uint64_t size, uint64_t alignment) {
  // As in glibc, no block may be too large for a ptrdiff_t.
  if (size > std::min(kLargestRequest, lowBits(8 * memory_.wordBytes - 1)) ||
      alignment > kLargestRequest)
    return 0;
  const uint64_t needed = std::max(alignUp(size + kHeaderSize, kGranule), 2 * kGranule);
  Address payload = 0;
  if (alignment > kGranule) {
    const Address range = takeRange(needed + alignment);
    if (range == 0) return 0;
    payload = alignUp(range, alignment);
    returnRange(payload + needed, range + alignment - payload);
    if (payload != range) returnRange(range, payload - range);
  } else if (needed <= kLargestSmallBlock && !smallBlocks_[needed / kGranule].empty()) {
    payload = smallBlocks_[needed / kGranule].back();
    smallBlocks_[needed / kGranule].pop_back();
  } else {
    payload = takeRange(needed);
    if (payload == 0) return 0;
  }
  setBlockSize(payload, needed);
  return payload;
}

Pointer Heap::allocateZeroed(uint64_t size) {
  const Address zeroFrom = untouched();
  const Address payload = allocate(size).address;
  if (payload != 0 && payload < zeroFrom) {
    std::memset(memory_.unchecked(payload), 0, std::min(size, zeroFrom - payload));
  }
  return payload;
}

Pointer Heap::resize(Pointer old, uint64_t size) {
  const Address payload = old.address;
  const uint64_t block = blockSize(payload);
  if (size <= block - kHeaderSize && size >= block / 4) return payload;
  if (size > block - kHeaderSize && size <= kLargestRequest && payload + block == top_) {
    const uint64_t needed = alignUp(size + kHeaderSize, kGranule);
    if (!raiseTop(needed - block)) return 0;
    setBlockSize(payload, needed);
    return payload;
  }
  const Pointer moved = allocate(size);
  if (moved == 0) return 0;
  memory_.copy(moved, payload, std::min(size, block - kHeaderSize));
  release(payload);
  return moved;
}

void Heap::release(Pointer block) {
  const Address payload = block.address;
  const uint64_t size = blockSize(payload);
  setBlockSize(payload, 0);
  if (size <= kLargestSmallBlock) {
    smallBlocks_[size / kGranule].push_back(payload);
  } else {
    returnRange(payload, size);
  }
}

uint64_t Heap::blockSize(Address payload) const {
  if (payload < start_ || payload >= mappedEnd_ || payload % kGranule != 0) {
    stop(Signal::Abort, "{:#x} did not come from malloc", payload);
  }
  uint64_t size = 0;
  std::memcpy(&size, memory_.unchecked(payload - kHeaderSize), kHeaderSize);
  size ^= headerKey(payload);
  if (size == 0) stop(Signal::Abort, "{:#x} has been freed already", payload);
  if (size % kGranule != 0 || payload >= top_ || size > top_ - payload) {
    stop(Signal::Abort, "{:#x} did not come from malloc, or the block before it was overrun",
         payload);
  }
  return size;
}

void Heap::setBlockSize(Address payload, uint64_t size) {
  size ^= headerKey(payload);
  std::memcpy(memory_.unchecked(payload - kHeaderSize), &size, kHeaderSize);
}

Address Heap::takeRange(uint64_t size) {
  const auto bestFit = freeBySize_.lower_bound({size, 0});
  if (bestFit == freeBySize_.end()) return raiseTop(size) ? top_ - size : 0;
  const auto [available, start] = *bestFit;
  forgetRange(start);
  if (available > size) returnRange(start + size, available - size);
  return start;
}

void Heap::returnRange(Address start, uint64_t size) {
  if (const auto after = freeByAddress_.find(start + size); after != freeByAddress_.end()) {
    size += after->second;
    forgetRange(after->first);
  }
  if (auto before = freeByAddress_.lower_bound(start); before != freeByAddress_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      size += before->second;
      forgetRange(start);
    }
  }
  if (start + size == top_) {
    top_ = start;
  } else {
    freeByAddress_[start] = size;
    freeBySize_.insert({size, start});
  }
}

void Heap::forgetRange(Address start) {
  freeBySize_.erase({freeByAddress_[start], start});
  freeByAddress_.erase(start);
}

bool Heap::raiseTop(uint64_t size) {
  if (size > memory_.origin + layout::kHeapLimit - top_) return false;
  if (top_ + size > mappedEnd_) {
    const Address end = alignUp(top_ + size, kGrowthStep);
    if (!memory_.permit(mappedEnd_, end - mappedEnd_, Access::Write)) return false;
    mappedEnd_ = end;
  }
  top_ += size;
  return true;
}

}  // namespace dagcc::sim
