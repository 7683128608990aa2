// The library's structs in the program's memory. Their layout depends on the size of a word, so it
// is given as a letter for each member:
//
//   c  char     h  short     i  int     q  long long     l  long, or a pointer
#pragma once

#include <initializer_list>
#include <string_view>

#include "run/libc/memory.h"
#include "support/bits.h"

namespace dagcc::sim {

class Struct {
 public:
  Struct(const Memory& memory, Pointer start, std::string_view members)
      : memory_(memory), start_(start), members_(members) {}

  Pointer addressOf(size_t member) const {
    uint64_t offset = 0;
    for (size_t i = 0; i < member; ++i) offset = alignUp(offset + sizeOf(i), sizeOf(i + 1));
    return start_ + offset;
  }
  int64_t get(size_t member) const {
    return signExtend(memory_.loadInteger(addressOf(member), sizeOf(member)), 8 * sizeOf(member));
  }
  // For a member that a right program may leave uninitialized, which then counts as 0.
  int64_t getIfInitialized(size_t member) const {
    memory_.locate(addressOf(member), sizeOf(member), Access::Read);
    return memory_.isInitialized(addressOf(member), sizeOf(member)) ? get(member) : 0;
  }
  // Sets the first members.
  template <class... Integers>
  void set(Integers... values) const {
    size_t member = 0;
    for (const uint64_t value : {static_cast<uint64_t>(values)...}) {
      memory_.storeInteger(addressOf(member), value, sizeOf(member));
      ++member;
    }
  }

 private:
  unsigned sizeOf(size_t member) const {
    const char letter = members_[member];
    return letter == 'l' ? memory_.wordBytes : 1 << std::string_view("chiq").find(letter);
  }

  const Memory& memory_;
  Pointer start_;
  std::string_view members_;
};

}  // namespace dagcc::sim
