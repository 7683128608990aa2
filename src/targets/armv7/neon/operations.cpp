// The operations as functions of the IR: their names and their types.
#include "targets/armv7/neon/operations.h"

#include "support/bits.h"
#include "support/fault.h"
#include "support/text.h"

namespace dagcc::armv7::neon {
namespace {

using ir::TypeId, ir::ValueId;

std::string_view prefixOf(const Operation& operation) {
  return operation.name.find('.') == std::string_view::npos ? "llvm.arm.neon." : "llvm.";
}

bool isRegister(const ir::Type& type) {
  return type.isVector() && type.bits >= 8 && (type.size == 8 || type.size == 16);
}

// None if there is no such type.
TypeId typeFor(ir::Types& types, char letter, TypeId vector) {
  const ir::Type& type = types[vector];
  const auto lanes = [&](unsigned bits, uint64_t count) {
    const bool fits = bits >= 8 && bits <= 64 && (bits * count == 64 || bits * count == 128);
    return fits ? types.vector(types.integer(bits), count) : TypeId();
  };
  switch (letter) {
    case 'w': return lanes(type.bits * 2, type.count);
    case 'h': return lanes(type.bits / 2, type.count);
    case 'p': return lanes(type.bits * 2, type.count / 2);
    case 'i': return lanes(type.bits, type.count);
    case 'f': return type.bits == 32 ? types.vector(ir::kF32, type.count) : TypeId();
    case 'n': return ir::kI32;
    case 'm': return ir::kPtr;
    case '-': return ir::kVoid;
    default: return vector;
  }
}

// The result's type, and then the arguments'.
std::vector<TypeId> typesOf(ir::Types& types, const Operation& operation, TypeId vector,
                            unsigned count) {
  std::vector<TypeId> all;
  for (const char letter : operation.shape) {
    const std::vector<TypeId> some(letter == '#' ? count : 1, typeFor(types, letter, vector));
    if (letter == '#' && all.empty()) {
      all.push_back(types.literalStruct(some));
    } else {
      all.insert(all.end(), some.begin(), some.end());
    }
  }
  return all;
}

std::string wholeName(const ir::Types& types, const Operation& operation, NameParts parts,
                      TypeId vector, TypeId result) {
  std::string name(prefixOf(operation));
  for (const char letter : operation.name) {
    name += letter == '#'   ? static_cast<char>('0' + parts.count)
            : letter == '?' ? "su"[parts.isUnsigned]
                            : letter;
  }
  const char first = operation.shape[0];
  const std::string own = mangledName(types, vector);
  if (first == '#') return fmt::format("{}.{}.p0", name, own);
  if (first == '-') return fmt::format("{}.p0.{}", name, own);
  if (operation.name.starts_with("vtb")) return name;
  append(name, ".{}", mangledName(types, result));
  return first == 'p' || first == 'i' || first == 'f' ? fmt::format("{}.{}", name, own) : name;
}

ValueId call(const Operation& operation, NameParts parts, TypeId vector, TypeId result,
             ir::Module& module, ir::Builder& build, std::span<const ValueId> arguments) {
  ir::AttributeSet attributes = operation.shape[0] == '#' ? ir::kOnlyReads : ir::kReadsNothing;
  if (operation.shape[0] == '-') attributes = 0;
  return callTargetOperation(module, build,
                             wholeName(module.types, operation, parts, vector, result), attributes,
                             result, arguments);
}

}  // namespace

std::optional<NameParts> matchName(const Operation& operation, std::string_view name) {
  if (operation.name.empty() || !name.starts_with(prefixOf(operation))) return std::nullopt;
  const auto parts = matchStart(operation.name, name.substr(prefixOf(operation).size()));
  return parts && (parts->rest.empty() || parts->rest[0] == '.') ? parts : std::nullopt;
}

ValueId callOperation(std::string_view name, NameParts parts, TypeId vector, ir::Module& module,
                      ir::Builder& build, std::span<const ValueId> arguments) {
  const Operation* operation = std::ranges::find(kOperations, name, &Operation::name);
  if (operation == std::end(kOperations)) fault("NEON has no operation '{}'", name);
  const std::vector<TypeId> types = typesOf(module.types, *operation, vector, parts.count);
  SmallVector<ValueId, 8> given(arguments);
  if (given.size() + 2 == types.size())
    given.push_back(build.constant(ir::kI32, module.types[vector].bits / 8));
  if (const ir::Value& last = build.function[given.back()];
      last.type == ir::kI32 && types.back() == vector)
    given.back() = build.constant(vector, signExtend(last.payload, 32));
  return call(*operation, parts, vector, types[0], module, build, given);
}

ValueId callByWholeName(std::string_view name, ir::Module& module, ir::Builder& build,
                        TypeId result, std::span<const ValueId> arguments) {
  std::vector<TypeId> given{result};
  for (const ValueId argument : arguments) given.push_back(build.function[argument].type);
  std::vector<TypeId> candidates = module.types[result].fields;
  candidates.insert(candidates.end(), given.begin(), given.end());
  for (const Operation& operation : kOperations) {
    const std::optional<NameParts> parts = matchName(operation, name);
    const bool isAccess = operation.shape.find('m') != std::string_view::npos;
    if (!parts || (isAccess && parts->count == 1)) continue;
    for (const TypeId vector : candidates) {
      if (isRegister(module.types[vector]) && !(isAccess && module.types[vector].bits == 64) &&
          typesOf(module.types, operation, vector, parts->count) == given)
        return call(operation, *parts, vector, result, module, build, arguments);
    }
  }
  return {};
}

}  // namespace dagcc::armv7::neon
