// The allocator behind malloc: segregated free lists for small blocks, and best fit with coalescing
// for larger ones.
//
// Blocks are spaced as glibc spaces them, so that cache figures are realistic: an 8-byte header,
// then the payload on a 16-byte boundary. The header holds only the size, XORed with a hash of the
// address to detect an invalid free. The free lists are in host memory, where the program cannot
// corrupt them.
#pragma once

#include <array>
#include <map>
#include <set>
#include <vector>

#include "run/libc/memory.h"

namespace dagcc::sim {

class Heap {
 public:
  static constexpr uint64_t kGranule = 16;

  Heap(Memory& memory, Address imageEnd);
  virtual ~Heap() = default;

  // These return null when there is no room.
  virtual Pointer allocate(uint64_t size, uint64_t alignment = kGranule);
  virtual Pointer allocateZeroed(uint64_t size);
  virtual Pointer resize(Pointer old, uint64_t size);

  virtual void release(Pointer block);
  virtual uint64_t usableSize(Pointer block) { return blockSize(block.address) - kHeaderSize; }
  // Says that the block is not the program's to free, and so is no leak.
  virtual void keep(Pointer /*block*/) {}

 protected:
  // Memory from here on has never been used, and so is zero.
  Address untouched() const { return mappedEnd_; }

 private:
  static constexpr uint64_t kHeaderSize = 8;
  static constexpr uint64_t kLargestSmallBlock = 1024;

  uint64_t blockSize(Address payload) const;
  void setBlockSize(Address payload, uint64_t size);
  Address takeRange(uint64_t size);
  void returnRange(Address start, uint64_t size);
  void forgetRange(Address start);
  bool raiseTop(uint64_t size);

  // A block is identified by the address of its payload.
  Memory& memory_;
  Address start_;
  Address top_;
  Address mappedEnd_;
  std::array<std::vector<Address>, kLargestSmallBlock / kGranule + 1> smallBlocks_;  // By size.
  std::map<Address, uint64_t> freeByAddress_;  // Larger free blocks, coalesced when adjacent.
  std::set<std::pair<uint64_t, Address>> freeBySize_;
};

}  // namespace dagcc::sim
