// The IR's view of C's types: their shapes in memory, and their classes for alias analysis.
//
// A plain struct keeps its members as fields, one for one. Each run of bit-fields is one field, an
// array of integers, and arrays of bytes fill any other gaps. A union is its most aligned member,
// padded to size.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/ast/ast.h"
#include "frontend/irgen/link_types.h"
#include "ir/module.h"

namespace dagcc::frontend {

// A field that must lie at a given offset.
struct PlacedField {
  uint64_t offset;
  ir::TypeId type;
};

// The fields of an IR struct that puts the placed ones where they belong.
struct FieldList {
  std::vector<ir::TypeId> types;
  std::vector<unsigned> positions;  // Of each placed field among `types`.
  bool isPacked = false;
};

class TypeLowering {
 public:
  TypeLowering(const TranslationUnit& unit, ir::Module& module);

  // `_Bool` is i8, in a register as in memory. Void and functions give void. A number of 128
  // bits is an array of two words, and a complex one an array of its two parts.
  ir::TypeId operator()(const Type* type) {
    return type->isScalar() && !type->isWide() ? scalar(type) : compound(type);
  }
  // Which field of its struct holds a member.
  unsigned fieldOf(const Type* record, const Member& member);
  // It is packed if it would otherwise be aligned more than `align`: always, if that is 0.
  FieldList arrange(std::span<const PlacedField> fields, uint64_t size, uint64_t align);

  // For an access to a scalar, which may be `member` of `record`.
  ir::AliasTag aliasTag(const Type* type, const Tag* record, const Member* member);

  // None if the IR has not needed it so far.
  ir::TypeId typeIfLowered(const Tag& tag) const { return records_[tag.index].type; }
  // The name of its struct in the IR, but for a number that makes that unique.
  std::string stemOf(const Tag& tag) const;

  // Hands what the front end has seen to the IR's structs. Comes last.
  void recordExposures();
  // Adds how C declares the members of the structs that are the user's own.
  void recordDeclarations(const SourceFiles& files);

  LinkTypes linkTypes;

 private:
  struct Record {
    ir::TypeId type;
    std::vector<unsigned> fields;       // By member.
    std::vector<ir::AliasTag> classes;  // Likewise; made when first needed.
  };

  static ir::TypeId scalar(const Type* type);
  ir::TypeId compound(const Type* type);
  const Record& lowered(const Tag& tag);
  ir::TypeId storageOfRun(const Tag& tag, const Member& bitField);
  std::vector<std::string> declarationsOf(const Tag& tag) const;
  Name uniqueName(const Tag& tag);
  std::string aliasName(const Tag& tag) const;

  const TranslationUnit& unit_;
  ir::Module& module_;
  std::vector<Record> records_;  // By tag.
  std::unordered_map<std::string, unsigned> nameCounts_;
  std::array<ir::AliasTag, static_cast<size_t>(TypeKind::Array)> scalarClasses_;
};

}  // namespace dagcc::frontend
