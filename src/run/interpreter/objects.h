// The objects of a running program, in C's sense: variables and blocks from `malloc`.
//
// A pointer's provenance is a row of this table. The row outlives its object for as long as any
// pointer has it, so a dangling pointer is recognized even when its address is in use again. A
// pointer that was made from an integer has no provenance, and may reach whichever object lies at
// its address.
#pragma once

#include <array>
#include <deque>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "run/libc/memory.h"
#include "run/libc/processor.h"
#include "support/source.h"

namespace dagcc::interpreter {

using sim::Access, sim::Address, sim::Pointer, sim::ScalarType;
using ObjectId = sim::Provenance;
constexpr ObjectId kNoObject = 0;

// A scalar, as the interpreter holds it.
struct Value {
  uint64_t bits;       // Zero-extended.
  uint64_t undefined;  // Which of them have no value.
  // If none is undefined, the provenance of a pointer. Otherwise their origin, for the report.
  ObjectId object;

  static Value of(uint64_t bits) { return {bits, 0, kNoObject}; }
  static Value of(Pointer pointer) { return {pointer.address, 0, pointer.provenance}; }
  Pointer pointer() const { return {bits, object}; }
};

// A scalar within a larger type.
struct Leaf {
  uint64_t offset;
  ScalarType type;
  unsigned bits;
};

// What a report says of an object.
struct Declaration {
  std::string what;  // Such as "'total'" or "the string literal".
  SourceLoc loc;
  uint64_t elementBytes = 0;    // If it is an array.
  ScalarType scalar;            // If it is a scalar, or an array of them.
  std::vector<Leaf> arguments;  // If it holds those that match a `...`.
};

// The innermost calls at some moment.
using Trace = std::array<SourceLoc, 3>;

struct Object {
  enum Kind : uint8_t {
    Unused,
    Static,
    Automatic,
    Allocated,
    Function,
    Member,  // An array within `whole`, to which a pointer has been narrowed.
    // These are only ever the origin of undefined bits.
    Register,  // A variable that is kept in a slot, since its address is never taken.
    NoResult,  // The end of a function that should have returned a value.
    Poison,
  };
  enum Ending : uint8_t { Alive, Returned, LeftBlock, Freed, Reallocated };

  Address start = 0;
  uint32_t size = 0;
  ObjectId whole = kNoObject;    // Itself, unless it is a member.
  Access access = Access::None;  // None once it has ended.
  Kind kind = Unused;
  Ending ending = Alive;
  bool isKept = false;  // The library's own, and so never a leak.
  SourceLoc endedAt;
  const Declaration* declaration = nullptr;
  const Trace *allocation = nullptr, *release = nullptr;

  bool holds(Address address, uint64_t bytes) const {
    return address - start <= size && bytes <= size - (address - start);
  }
};

class Objects {
 public:
  Object& operator[](ObjectId id) { return rows_[id]; }
  const Object& operator[](ObjectId id) const { return rows_[id]; }
  size_t size() const { return rows_.size(); }

  // References to rows do not survive this.
  ObjectId add(const Object& object);
  const Declaration* keep(Declaration declaration) {
    return &declarations_.emplace_back(std::move(declaration));
  }
  void end(ObjectId id, Object::Ending ending, SourceLoc loc = {}) {
    rows_[id].access = Access::None;
    rows_[id].ending = ending;
    rows_[id].endedAt = loc;
  }

  // The object that has a byte at this address, or starts there.
  ObjectId at(Address address) const;
  // The object that a pointer may reach.
  ObjectId of(Pointer pointer) const {
    return pointer.provenance != kNoObject ? pointer.provenance : at(pointer.address);
  }

  // Whether so many rows have been added that it is time to look for those that no pointer has.
  bool needsCollection() const { return unused_.empty() && rows_.size() >= threshold_; }
  // Frees the rows that are not `isReferenced`. `effort` is how many words it took to find them.
  void sweep(std::vector<bool> isReferenced, uint64_t effort);

  // Those that are not on a stack. A block from `malloc` stays for a while after it is freed.
  std::map<Address, ObjectId> byAddress;
  // For each thread, from the highest address down.
  using Stack = std::vector<ObjectId>;
  std::list<Stack> stacks;
  // The highest object on the stack that starts at or below `address`.
  Stack::const_iterator find(const Stack& stack, Address address) const;

 private:
  static constexpr size_t kLeastThreshold = 1 << 14;

  std::vector<Object> rows_{1};
  std::vector<ObjectId> unused_;
  size_t threshold_ = kLeastThreshold;
  std::deque<Declaration> declarations_;
};

}  // namespace dagcc::interpreter
