#include "run/interpreter/objects.h"

#include <algorithm>

namespace dagcc::interpreter {

ObjectId Objects::add(const Object& object) {
  ObjectId id = rows_.size();
  if (unused_.empty()) {
    rows_.push_back(object);
  } else {
    id = unused_.back();
    unused_.pop_back();
    rows_[id] = object;
  }
  if (object.whole == kNoObject) rows_[id].whole = id;
  return id;
}

Objects::Stack::const_iterator Objects::find(const Stack& stack, Address address) const {
  return std::ranges::partition_point(stack,
                                      [&](ObjectId id) { return rows_[id].start > address; });
}

ObjectId Objects::at(Address address) const {
  const auto isHit = [&](ObjectId id) {
    return rows_[id].start == address || rows_[id].holds(address, 1);
  };
  if (const auto after = byAddress.upper_bound(address);
      after != byAddress.begin() && isHit(std::prev(after)->second))
    return std::prev(after)->second;
  for (const Stack& stack : stacks) {
    if (const auto found = find(stack, address); found != stack.end() && isHit(*found))
      return *found;
  }
  return kNoObject;
}

// The next collection waits long enough for its cost to be a small share of the run's.
void Objects::sweep(std::vector<bool> isReferenced, uint64_t effort) {
  constexpr uint64_t kWordsPerNewRow = 32;
  for (ObjectId id = 1; id < rows_.size(); ++id) {
    if (isReferenced[id]) isReferenced[rows_[id].whole] = true;
  }
  for (ObjectId id = 1; id < rows_.size(); ++id) {
    if (isReferenced[id] || rows_[id].kind >= Object::Register) continue;
    rows_[id] = {};
    unused_.push_back(id);
  }
  threshold_ = 2 * (rows_.size() - unused_.size()) + effort / kWordsPerNewRow + kLeastThreshold;
}

}  // namespace dagcc::interpreter
