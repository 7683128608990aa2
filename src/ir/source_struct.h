// A struct or a union as C sees it. An IR type has less: one field for a whole run of bit-fields,
// only one member of a union, and no names. Only the explorer asks for these.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/source.h"

namespace dagcc::ir {

struct SourceStruct;

struct SourceMember {
  std::string name;         // Empty for an anonymous struct or union.
  std::string declaration;  // As in "int (*compare)(int, int)" or "unsigned int mode : 3".
  uint64_t firstBit = 0, bitCount = 0;
  bool isBitField = false;
  std::optional<unsigned> field;               // Of the IR's struct, if there is one: its holder.
  std::shared_ptr<const SourceStruct> nested;  // Its type, if that is a struct or a union.
};

struct SourceStruct {
  std::string name;  // As in "struct point", or that of its typedef.
  bool isUnnamed = false;
  SourceLoc loc;
  uint64_t size = 0;
  std::vector<SourceMember> members;  // Without unnamed bit-fields, which are only padding.
};

}  // namespace dagcc::ir
