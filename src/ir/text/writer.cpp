#include "ir/text/writer.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "ir/fold.h"
#include "ir/text/spelling.h"
#include "support/bits.h"

namespace dagcc::ir::text {

std::string_view Writer::bracket(const Type& whole, bool isOpening) {
  if (whole.kind == TypeKind::Array) return isOpening ? "[" : "]";
  if (whole.isVector()) return isOpening ? "<" : ">";
  if (whole.isPacked) return isOpening ? "<{ " : " }>";
  return isOpening ? "{ " : " }";
}

void Writer::type(TypeId id) {
  const Type& written = module.types[id];
  switch (written.kind) {
    case TypeKind::Void: out += "void"; return;
    case TypeKind::Integer: return write("i{}", written.bits);
    case TypeKind::Float: out += id == kF32 ? "float" : "double"; return;
    case TypeKind::Pointer: out += "ptr"; return;
    case TypeKind::Vector:
    case TypeKind::Array:
      write("{}{} x ", bracket(written, true), written.count);
      type(written.element);
      out += bracket(written, false);
      return;
    case TypeKind::Struct:
      if (!written.name) return structBody(written);
      out += '%';
      return appendName(out, module.names[written.name]);
  }
}

void Writer::structBody(const Type& body) {
  if (body.isOpaque) return write("opaque");
  members(body, [&](uint64_t i) { type(body.fields[i]); });
}

// In decimal where that is short. It must give the value exactly as a double, even for a float.
void Writer::floatConstant(unsigned width, uint64_t bits) {
  constexpr size_t kLongestDecimal = 12;
  const uint64_t pattern = width == 32 ? widenFloat(bits) : bits;
  const double value = floatValue(64, pattern);
  std::string decimal = fmt::format("{}", value);
  if (!std::isfinite(value) || decimal.size() > kLongestDecimal) return write("0x{:016X}", pattern);
  if (decimal.find('.') == std::string::npos)
    decimal.insert(std::min(decimal.find('e'), decimal.size()), ".0");
  out += decimal;
}

void Writer::scalar(TypeId id, uint64_t bits) {
  const Type& written = module.types[id];
  if (id == kI1) return write("{}", bits != 0);
  if (written.isInteger()) return write("{}", signExtend(bits, written.bits));
  if (written.isFloat()) return floatConstant(written.bits, bits);
  if (!written.isPointer()) return write("zeroinitializer");
  if (bits == 0) return write("null");
  write("inttoptr (i{} {} to ptr)", written.bits, signExtend(bits, written.bits));
}

void Writer::globalName(GlobalId id) {
  if (module[id].labelOf) return blockAddress(id);
  out += '@';
  appendName(out, module.nameOf(id));
}

void Writer::linkage(const Global& global) {
  if (!global.isDefined()) {
    if (global.linkage == Linkage::Weak) {
      write("extern_weak ");
    } else if (!global.isFunction()) {
      write("external ");
    }
  } else if (global.linkage != Linkage::External) {
    write("{} ", wordFor(kLinkages, global.linkage));
  }
  if (global.visibility != Visibility::Default && !global.isLocal())
    write("{} ", kVisibilities[static_cast<size_t>(global.visibility)].word);
  if (global.tlsModel == TlsModel::GeneralDynamic) write("thread_local ");
  if (global.tlsModel > TlsModel::GeneralDynamic)
    write("thread_local({}) ", wordFor(kTlsModels, global.tlsModel));
}

size_t Writer::addMetadata(std::string node) {
  metadata.push_back(std::move(node));
  return metadata.size() - 1;
}

size_t Writer::uniqueMetadata(const std::string& node) {
  const auto [entry, isNew] = uniqueNodes_.try_emplace(node);
  if (isNew) entry->second = addMetadata(node);
  return entry->second;
}

// Each scope has a domain of its own, so that LLVM too judges by one scope at a time. A node that
// refers to itself is never merged with another.
size_t Writer::scopeListNode(ScopeSet scopes) {
  std::vector<size_t> nodes;
  for (; scopes != 0; scopes &= scopes - 1) {
    const auto [entry, isNew] = scopeNodes_.try_emplace(std::countr_zero(scopes));
    if (isNew) {
      const size_t domain = addMetadata(fmt::format("!{}, !\"{}\"", metadata.size(), kScopeDomain));
      entry->second = addMetadata(fmt::format("!{}, !{}", metadata.size(), domain));
    }
    nodes.push_back(entry->second);
  }
  std::ranges::sort(nodes);
  std::string list;
  for (const size_t node : nodes) append(list, "{}!{}", list.empty() ? "" : ", ", node);
  return uniqueMetadata(list);
}

size_t Writer::branchWeightsNode(std::span<const uint32_t> weights) {
  std::string node = "!";
  appendQuoted(node, kBranchWeights);
  for (const uint32_t weight : weights) append(node, ", i32 {}", signExtend(weight, 32));
  return uniqueMetadata(node);
}

// No tag stands for the root of the tree.
size_t Writer::aliasClassNode(AliasTag tag) {
  if (const auto known = aliasClassNodes_.find(tag); known != aliasClassNodes_.end())
    return known->second;
  std::string node = "!";
  appendQuoted(node, tag ? module.names[module[tag].name] : kAliasRoot);
  if (tag) append(node, ", !{}, i64 0", aliasClassNode(module[tag].parent));
  return aliasClassNodes_[tag] = addMetadata(std::move(node));
}

size_t Writer::aliasTagNode(AliasTag tag) {
  const auto [entry, isNew] = aliasTagNodes_.try_emplace(tag);
  if (isNew) entry->second = addMetadata(fmt::format("!{0}, !{0}, i64 0", aliasClassNode(tag)));
  return entry->second;
}

}  // namespace dagcc::ir::text
