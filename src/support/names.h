// String interning: each spelling is stored once, so names compare and index as integers.
#pragma once

#include <string_view>

#include "support/arena.h"
#include "support/freezable.h"
#include "support/hash_index.h"
#include "support/id.h"

namespace dagcc {

using Name = Id<struct NameTag>;

class Names : public Freezable {
 public:
  Name intern(std::string_view text) {
    const uint64_t hash = hashBytes(text);
    Name name = index_.find(hash, [&](Name known) { return spellings_[known] == text; });
    if (!name) {
      willChange();
      name = spellings_.add(arena_.copy(text));
      index_.insert(hash, name);
    }
    return name;
  }

  // The spelling, valid as long as this table; empty for no name.
  std::string_view operator[](Name name) const {
    return name ? spellings_[name] : std::string_view();
  }
  size_t size() const { return spellings_.size(); }

 private:
  Arena arena_;
  IdVector<Name, std::string_view> spellings_;
  HashIndex<Name> index_;
};

}  // namespace dagcc
