// Memory in which every access is checked against the pointer's object.
//
// Two shadows lie beside the bytes. One has a bit for each bit, which is set if that is undefined.
// The other has an ObjectId for each granule of four bytes: the provenance of the pointer that is
// stored there, or the origin of the undefined bits. A pointer that is misaligned, or is copied
// byte by byte, loses its provenance. It is then checked less strictly, but never wrongly.
#pragma once

#include <functional>

#include "run/interpreter/objects.h"
#include "support/bits.h"

namespace dagcc::interpreter {

class CheckedMemory final : public sim::Memory {
 public:
  CheckedMemory(unsigned wordBytes, Objects& objects);
  ~CheckedMemory() override;

  // Returns the pointer's object, unless the memory is from `mmap`.
  [[gnu::always_inline]] ObjectId check(Pointer pointer, uint64_t size, Access access) const {
    const Object& object = objects_[pointer.provenance];
    if (object.holds(pointer.address, size) && objects_[object.whole].access >= access) [[likely]]
      return pointer.provenance;
    return checkByAddress(pointer, size, access);
  }

  // Both take a scalar of up to 8 bytes, at an address that has been checked.
  [[gnu::always_inline]] Value read(Address address, unsigned size, ObjectId object) const {
    const uint64_t offset = address - origin;
    Value value{};
    std::memcpy(&value.bits, unchecked(address), size);
    std::memcpy(&value.undefined, undefined_ + offset, size);
    if (value.undefined != 0) [[unlikely]] {
      value.object = originAt(address + std::countr_zero(value.undefined) / 8, object);
    } else if (isWord(offset, size) &&
               granules_[offset / kGranule] == granules_[(offset + size - 1) / kGranule]) {
      value.object = granules_[offset / kGranule];
    }
    return value;
  }
  [[gnu::always_inline]] void put(Address address, unsigned size, const Value& value) const {
    const uint64_t offset = address - origin;
    std::memcpy(unchecked(address), &value.bits, size);
    std::memcpy(undefined_ + offset, &value.undefined, size);
    const ObjectId provenance =
        value.undefined == 0 && isWord(offset, size) ? value.object : kNoObject;
    // Eight bytes can touch three granules.
    for (const uint64_t byte : {0U, size / 2, size - 1})
      granules_[(offset + byte) / kGranule] = provenance;
    if (value.undefined != 0) [[unlikely]]
      putOrigin(offset, value);
  }
  void setUndefined(Address start, uint64_t size, bool isUndefined) const;

  // Calls `visit` for each range that can hold a pointer which is still of use.
  void forEachRange(const std::function<void(ObjectId, Address start, uint64_t size)>& visit) const;
  // Sets the entry of each object that is named in the range's shadow.
  void markReferences(Address start, uint64_t size, std::vector<bool>& isReferenced) const;

  Pointer declare(Address start, uint64_t size, std::string_view what) override;
  bool isInitialized(Pointer start, uint64_t size) const override;
  bool isUninitialized(Pointer start, uint64_t size) const override;
  char* locate(Pointer start, uint64_t size, Access access) const override;
  char* bytes(Pointer start, uint64_t size, Access access) const override;
  void copy(Pointer to, Pointer from, uint64_t size) const override;
  Pointer loadPointer(Pointer from) const override;
  void storePointer(Pointer to, Pointer value) const override;
  std::string_view string(Pointer start, uint64_t limit, char terminator) const override;
  const char* cString(Pointer start) const override { return string(start, UINT64_MAX, 0).data(); }

 private:
  static constexpr uint64_t kGranule = 4;

  bool commit(uint64_t offset, uint64_t size) override;
  bool isWord(uint64_t offset, unsigned size) const {
    return size == wordBytes && offset % kGranule == 0;
  }
  std::string_view shadowOf(Address start, uint64_t size) const {
    return {undefined_ + (start - origin), size};
  }
  ObjectId checkByAddress(Pointer pointer, uint64_t size, Access access) const;
  ObjectId originAt(Address address, ObjectId object) const;
  void putOrigin(uint64_t offset, const Value& value) const;
  void fill(void* shadow, uint64_t size, bool withOnes) const;
  void clearGranules(Address start, uint64_t size) const;

  Objects& objects_;
  char* undefined_;
  ObjectId* granules_;
};

}  // namespace dagcc::interpreter
