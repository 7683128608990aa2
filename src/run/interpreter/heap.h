// `malloc` and `free`, with a record of where each block was allocated and freed.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <span>

#include "run/interpreter/memory.h"
#include "run/libc/heap.h"

namespace dagcc::interpreter {

// The blocks that were allocated at one place, and can no longer be reached.
struct Leak {
  const Trace* allocation;
  uint64_t blocks = 0, bytes = 0;
};

class CheckedHeap final : public sim::Heap {
 public:
  CheckedHeap(CheckedMemory& memory, Objects& objects, Address imageEnd,
              std::function<Trace()> currentTrace);

  Pointer allocate(uint64_t size, uint64_t alignment = kGranule) override;
  Pointer allocateZeroed(uint64_t size) override;
  // The block always moves, so that any use of the old pointer shows.
  Pointer resize(Pointer old, uint64_t size) override;
  void release(Pointer block) override { retire(blockOf(block), Object::Freed); }
  uint64_t usableSize(Pointer block) override { return objects_[blockOf(block)].size; }
  void keep(Pointer block) override { objects_[block.provenance].isKept = true; }

  // `roots` are the pointers that are not in memory. The largest leak comes first.
  std::vector<Leak> findLeaks(std::span<const Address> roots) const;

 private:
  struct TraceOrder {
    bool operator()(const Trace& a, const Trace& b) const {
      return std::ranges::lexicographical_compare(a, b, {}, &SourceLoc::offset, &SourceLoc::offset);
    }
  };

  Pointer take(uint64_t size, uint64_t alignment);
  ObjectId blockOf(Pointer pointer) const;
  void retire(ObjectId block, Object::Ending ending);
  const Trace* here() { return &*traces_.insert(currentTrace_()).first; }

  CheckedMemory& memory_;
  Objects& objects_;
  std::function<Trace()> currentTrace_;
  const Declaration* declaration_;
  std::set<Trace, TraceOrder> traces_;
  // A freed block's address is not used again at once, so that even a pointer without provenance is
  // seen to dangle.
  std::deque<ObjectId> quarantine_;
  uint64_t quarantinedBytes_ = 0;
};

}  // namespace dagcc::interpreter
