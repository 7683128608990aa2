// The entries for types.
#include "machine/debug/dwarf_writer.h"
#include "support/text.h"

namespace dagcc::machine::dwarf {
namespace {

using ir::debug::SourceType;

// In the orders of SourceType::Kind and SourceType::Encoding.
constexpr Tag kTags[] = {Tag::BaseType,      Tag::PointerType,  Tag::ConstType,
                         Tag::VolatileType,  Tag::RestrictType, Tag::AtomicType,
                         Tag::Typedef,       Tag::ArrayType,    Tag::ArrayType,
                         Tag::StructureType, Tag::UnionType,    Tag::EnumerationType,
                         Tag::SubroutineType};
constexpr uint8_t kEncodings[] = {0x02, 0x06, 0x08, 0x05, 0x07, 0x04, 0x03, 0x80};

}  // namespace

// The data layout pass may turn a pointer to a struct into an index, so it is not only the struct
// that a debugger would misread, but whatever leads to it.
void DwarfWriter::findChangedTypes() {
  IdVector<SourceTypeId, std::vector<SourceTypeId>> users(info_.types.size());
  std::vector<SourceTypeId> pending;
  for (const SourceTypeId id : info_.types.ids()) {
    const SourceType& type = info_.types[id];
    if (info_.changedLayouts.contains(type.layoutName)) pending.push_back(id);
    if (type.kind == SourceType::Function) continue;
    if (type.base) users[type.base].push_back(id);
    for (const ir::debug::Member& member : type.members) {
      if (member.type) users[member.type].push_back(id);
    }
  }
  while (!pending.empty()) {
    const SourceTypeId id = pending.back();
    pending.pop_back();
    if (!isChanged_[id]) pending.insert(pending.end(), users[id].begin(), users[id].end());
    isChanged_[id] = true;
  }
}

void DwarfWriter::addType(SourceTypeId type) {
  while (type && !isVersion5_ && info_.types[type].kind == SourceType::Atomic)
    type = info_.types[type].base;
  if (!type) return;
  if (!isUsed_[type]) usedTypes_.push_back(type);
  isUsed_[type] = true;
  addReference(Attribute::Type, label("type", type.index));
}

void DwarfWriter::writeMembers(const SourceType& type) {
  const bool isSigned =
      type.encoding == SourceType::Signed || type.encoding == SourceType::SignedChar;
  for (const ir::debug::Member& member : type.members) {
    entries_.begin(type.kind == SourceType::Enum       ? Tag::Enumerator
                   : type.kind == SourceType::Function ? Tag::FormalParameter
                                                       : Tag::Member);
    entries_.addString(Attribute::Name, member.name);
    addType(member.type);
    if (type.kind == SourceType::Enum && isSigned) {
      entries_.add(
          Attribute::ConstValue, Form::Sdata,
          bytesDirective(Expression().addSigned(static_cast<int64_t>(member.value)).bytes));
    } else if (type.kind == SourceType::Enum) {
      entries_.addNumber(Attribute::ConstValue, member.value);
    } else if (member.width != 0) {
      entries_.addNumber(Attribute::BitSize, member.width);
      entries_.addNumber(Attribute::DataBitOffset, member.value);
    } else if (type.kind != SourceType::Function) {
      entries_.addNumber(Attribute::DataMemberLocation, member.value / 8);
    }
    entries_.end();
  }
  if (!type.isVariadic) return;
  entries_.begin(Tag::UnspecifiedParameters);
  entries_.end();
}

void DwarfWriter::writeBounds(const SourceType& type) {
  entries_.begin(Tag::SubrangeType);
  if (type.isComplete) entries_.addNumber(Attribute::Count, type.count);
  if (arrayLengths_.contains(type.length))
    addReference(Attribute::Count, label("length", type.length.index));
  entries_.end();
}

void DwarfWriter::writeType(SourceTypeId id) {
  const SourceType& type = info_.types[id];
  const bool isArray = type.kind == SourceType::Array || type.kind == SourceType::Vector;
  const bool isTagged = type.kind >= SourceType::Struct && type.kind <= SourceType::Enum;
  const bool isOnlyDeclared = isTagged && (!type.isComplete || isChanged_[id]);
  entries_.begin(kTags[type.kind], label("type", id.index));
  entries_.addString(Attribute::Name, type.name);
  addType(type.base);
  addPosition(type.loc);
  if (type.kind <= SourceType::Pointer || (isTagged && !isOnlyDeclared))
    entries_.addNumber(Attribute::ByteSize, type.size);
  if (type.kind == SourceType::Basic)
    entries_.addNumber(Attribute::Encoding, kEncodings[type.encoding]);
  entries_.addFlag(Attribute::Declaration, isOnlyDeclared);
  entries_.addFlag(Attribute::Prototyped, type.kind == SourceType::Function && type.isComplete);
  entries_.addFlag(Attribute::GnuVector, type.kind == SourceType::Vector);
  const bool hasChildren = isArray || type.isVariadic || (!type.members.empty() && !isOnlyDeclared);
  entries_.end(hasChildren);
  if (!hasChildren) return;
  isArray ? writeBounds(type) : writeMembers(type);
  entries_.endChildren();
}

}  // namespace dagcc::machine::dwarf
