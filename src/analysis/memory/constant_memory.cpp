#include "analysis/memory/constant_memory.h"

#include <algorithm>

namespace dagcc::ir {
namespace {

// One byte of an initializer: its value, or which byte of which address it is.
struct Byte {
  uint8_t value = 0;
  const Initializer* address = nullptr;
  uint64_t position = 0;
};

Byte byteAt(const Types& types, TypeId id, const Initializer& initializer, uint64_t offset) {
  const Type& type = types[id];
  if (offset >= type.size) return {};  // Padding.
  switch (initializer.kind) {
    case Initializer::Zero: return {};
    case Initializer::Scalar: return {static_cast<uint8_t>(initializer.bits >> (8 * offset))};
    case Initializer::Address: return {0, &initializer, offset};
    case Initializer::Bytes:
      return offset < initializer.bytes.size()
                 ? Byte{static_cast<uint8_t>(initializer.bytes[offset])}
                 : Byte{};
    case Initializer::Members: break;
  }
  const uint64_t i = type.kind == TypeKind::Struct
                         ? std::ranges::upper_bound(type.offsets, offset) - type.offsets.begin() - 1
                         : offset / types[type.element].size;
  if (i >= initializer.members.size()) return {};
  return byteAt(types, type.member(i), initializer.members[i], offset - types.memberOffset(id, i));
}

}  // namespace

std::optional<StoredScalar> readConstant(const Module& module, const Function& function,
                                         const Location& location) {
  if (function[location.base].op != Op::Global || location.size > sizeof(uint64_t))
    return std::nullopt;
  const Global& global = module[function[location.base].global()];
  if (!global.isConstant || !global.initializer || global.linkage == Linkage::Weak ||
      location.offset < 0 || static_cast<uint64_t>(location.end()) > module.types[global.type].size)
    return std::nullopt;
  uint64_t bits = 0;
  for (uint64_t i = 0; i < location.size; ++i) {
    const Byte byte = byteAt(module.types, global.type, *global.initializer, location.offset + i);
    if (byte.address != nullptr) {
      const bool isWhole = !byte.address->minus && i == 0 && byte.position == 0 &&
                           location.size == module.target.wordBytes;
      return isWhole ? std::optional(StoredScalar{byte.address->base, byte.address->bits})
                     : std::nullopt;
    }
    bits |= uint64_t{byte.value} << (8 * i);
  }
  return StoredScalar{.bits = bits};
}

std::optional<std::string> readConstantString(const Module& module, const Function& function,
                                              ValueId address) {
  std::string text;
  for (Location next = locate(function, address, 1);; ++next.offset) {
    const auto byte = readConstant(module, function, next);
    if (!byte) return std::nullopt;
    if (byte->bits == 0) return text;
    text += static_cast<char>(byte->bits);
  }
}

}  // namespace dagcc::ir
