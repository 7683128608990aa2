// The types of the IR, with their sizes and field offsets on one target.
//
// Every type but a named struct is unique by shape, so two types are equal when their ids are.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/target_info.h"
#include "support/freezable.h"
#include "support/hash_index.h"
#include "support/id.h"
#include "support/names.h"
#include "support/source.h"

namespace dagcc::ir {

using TypeId = Id<struct TypeTag>;

// Every table begins with these.
constexpr TypeId kVoid{0}, kI1{1}, kI8{2}, kI16{3}, kI32{4}, kI64{5}, kF32{6}, kF64{7}, kPtr{8};

enum class TypeKind : uint8_t { Void, Integer, Float, Pointer, Vector, Array, Struct };

// A place where the program can observe how a struct is laid out.
struct Exposure {
  std::string cause;  // In the user's terms: "cast to 'char *'", "offsetof".
  SourceLoc loc;
  std::string origin;  // If it was read from IR text: the `file:line:col` given there.
};

struct SourceStruct;

struct Type {
  TypeKind kind = TypeKind::Void;
  unsigned bits = 0;   // Of a scalar, or of one lane of a vector. At most 64.
  TypeId element;      // Of a vector or an array.
  uint64_t count = 0;  // Lanes or elements.
  uint64_t size = 0;   // In bytes, with padding: the distance between array elements.
  uint64_t align = 1;

  // Structs only.
  Name name;  // None for a literal struct.
  std::vector<TypeId> fields;
  std::vector<uint64_t> offsets;
  bool isPacked = false;
  bool isOpaque = false;
  // Whether `exposures` is complete. If it is not, the struct's layout is never changed.
  bool exposuresKnown = false;
  std::vector<Exposure> exposures;
  // What C's rules of compatibility look at, for the linker: see link/structs.h. Empty if unknown.
  std::string definition;
  // Each field as C declares it, for advice on layout. Empty for padding, and if they are unknown.
  std::vector<std::string> declarations;
  std::shared_ptr<const SourceStruct> source;  // Only for the explorer: see source_struct.h.

  bool isInteger() const { return kind == TypeKind::Integer; }
  bool isFloat() const { return kind == TypeKind::Float; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isAggregate() const { return kind == TypeKind::Array || kind == TypeKind::Struct; }

  // The bytes that a load or a store touches: fewer than `size` for the likes of i24.
  uint64_t accessSize() const {
    return bits == 0 ? size : (bits * (isVector() ? count : 1) + 7) / 8;
  }

  // The members of a struct, an array or a vector, seen alike.
  uint64_t memberCount() const { return kind == TypeKind::Struct ? fields.size() : count; }
  TypeId member(uint64_t i) const { return kind == TypeKind::Struct ? fields[i] : element; }
};

class Types : public Freezable {
 public:
  explicit Types(const TargetInfo& target);

  const TargetInfo& target() const { return *target_; }

  // References stay valid while types are added.
  const Type& operator[](TypeId id) const { return *byId_[id]; }
  IdRange<TypeId> ids() const { return byId_.ids(); }

  TypeId integer(unsigned bits);
  TypeId vector(TypeId element, uint64_t lanes);
  TypeId array(TypeId element, uint64_t count);
  TypeId literalStruct(std::span<const TypeId> fields, bool isPacked = false);
  // A new struct, opaque until it gets its fields. The caller keeps names distinct.
  TypeId namedStruct(Name name);
  void setFields(TypeId namedStruct, std::span<const TypeId> fields, bool isPacked = false);
  // Marks the struct's record as complete, and gives it for adding to.
  std::vector<Exposure>& exposureRecord(TypeId namedStruct);
  void setDefinition(TypeId namedStruct, std::string text) {
    byId_[namedStruct]->definition = std::move(text);
  }
  void setDeclarations(TypeId namedStruct, std::vector<std::string> texts) {
    byId_[namedStruct]->declarations = std::move(texts);
  }
  void setSource(TypeId namedStruct, std::shared_ptr<const SourceStruct> source) {
    byId_[namedStruct]->source = std::move(source);
  }

  // The integer as wide as a pointer.
  TypeId intPtr() const { return (*this)[kPtr].bits == 64 ? kI64 : kI32; }
  // A vector's element; any other type itself.
  TypeId scalar(TypeId id) const { return (*this)[id].isVector() ? (*this)[id].element : id; }
  // `scalar`, with as many lanes as `shape` has.
  TypeId withScalar(TypeId shape, TypeId scalar);
  uint64_t memberOffset(TypeId aggregate, uint64_t i) const;

  // Only for the explorer: all that the source defines, even those for which the IR needs no type.
  std::vector<std::shared_ptr<const SourceStruct>> sourceStructs;

 private:
  TypeId add(Type type);
  TypeId unique(Type type);
  void layOutFields(Type& type) const;

  const TargetInfo* target_;
  std::deque<Type> storage_;
  IdVector<TypeId, Type*> byId_;
  HashIndex<TypeId> index_;
};

// How a scalar or a vector is written in the name of an overloaded intrinsic.
std::string mangledName(const Types& types, TypeId id);

}  // namespace dagcc::ir
