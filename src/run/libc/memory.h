// The program's memory: one block of host memory, and a page table with the permissions of each 8
// KiB page. Every access is checked against the table first, so the host itself never faults.
//
// That is all the simulator needs. The interpreter overrides the virtual methods, to check the
// library's accesses against objects, and to follow pointers and uninitialized bits through them.
#pragma once

#include <array>
#include <cstring>
#include <string_view>

#include "run/libc/address_space.h"

namespace dagcc::sim {

enum class Access : uint8_t { None, Read, Write };  // Each includes the one before.

class Memory {
 public:
  explicit Memory(unsigned wordBytes);
  virtual ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // Applies to every page that the range touches. False if the host has no memory for them.
  [[nodiscard]] bool permit(Address start, uint64_t size, Access access);

  bool allows(Address address, Access access) const {
    const uint64_t page = (address - origin) / kPageSize;
    return page < kPageCount && pages_[page] >= access;
  }
  char* unchecked(Address address) const { return block_ + (address - origin); }
  bool contains(const void* host) const { return addressOf(host) - origin < layout::kSize; }
  Address addressOf(const void* host) const {
    return reinterpret_cast<uintptr_t>(host) - reinterpret_cast<uintptr_t>(block_) + origin;
  }

  // Makes an object of bytes that the library owns. `what` describes it, and must outlive it.
  virtual Pointer declare(Address start, uint64_t /*size*/, std::string_view /*what*/) {
    return start;
  }
  virtual bool isInitialized(Pointer /*start*/, uint64_t /*size*/) const { return true; }
  virtual bool isUninitialized(Pointer /*start*/, uint64_t /*size*/) const { return false; }

  // The methods below raise a fault if the access is not permitted.

  // Only finds the bytes.
  virtual char* locate(Pointer start, uint64_t size, Access access) const;
  // Finds bytes whose values will be used, or all of which will be written.
  virtual char* bytes(Pointer start, uint64_t size, Access access) const {
    return locate(start, size, access);
  }
  // Moves bytes without using their values.
  virtual void copy(Pointer to, Pointer from, uint64_t size) const;
  virtual Pointer loadPointer(Pointer from) const { return loadWord(from); }
  virtual void storePointer(Pointer to, Pointer value) const { storeWord(to, value.address); }
  // The bytes before the first `terminator`, or `limit` bytes if that is fewer.
  virtual std::string_view string(Pointer start, uint64_t limit = UINT64_MAX,
                                  char terminator = 0) const;
  virtual const char* cString(Pointer start) const { return scannable(start); }
  // A string that the host can safely read up to a null. A long one is rarely scanned, since that
  // would make calls such as `strtol` in a loop quadratic. The caller then views what it has used.
  const char* scannable(Pointer start) const;

  std::string_view view(Pointer start, uint64_t size) const {
    return {bytes(start, size, Access::Read), size};
  }
  void write(Pointer to, std::string_view data) const {
    std::memmove(bytes(to, data.size(), Access::Write), data.data(), data.size());
  }
  // Writes `text` and a null after it.
  void writeString(Pointer to, std::string_view text) const;
  template <class T>
  T load(Pointer from) const {
    T value;
    std::memcpy(&value, bytes(from, sizeof value, Access::Read), sizeof value);
    return value;
  }
  template <class T>
  void store(Pointer to, const T& value) const {
    static_assert(!std::is_same_v<T, Pointer>, "that takes storePointer");
    std::memcpy(bytes(to, sizeof value, Access::Write), &value, sizeof value);
  }
  uint64_t loadInteger(Pointer from, unsigned size) const;
  void storeInteger(Pointer to, uint64_t value, unsigned size) const {
    write(to, {reinterpret_cast<const char*>(&value), size});
  }
  uint64_t loadWord(Pointer from) const { return loadInteger(from, wordBytes); }
  void storeWord(Pointer to, uint64_t value) const { storeInteger(to, value, wordBytes); }

  const unsigned wordBytes;
  const Address origin;

 protected:
  // Makes the host back a range, given as an offset from the origin.
  virtual bool commit(uint64_t offset, uint64_t size);

 private:
  static constexpr uint64_t kPageCount = layout::kSize / kPageSize;

  [[noreturn]] void refuse(Address address, Access access) const;

  char* block_;
  std::array<Access, kPageCount + 1> pages_{};  // The extra entry is an unmapped sentinel.
};

// A suffix for the message about a bad address, giving its likely cause; empty if none is known.
std::string_view explainAddress(Address address);

}  // namespace dagcc::sim
