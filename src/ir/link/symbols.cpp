#include "ir/link/symbols.h"

#include <algorithm>

namespace dagcc::ir {
namespace {

// These hold for a symbol if any file gives them.
constexpr AttributeSet kStickyAttributes = kUsed | kReturnsTwice | kNoBuiltin;

// The strongest entry wins, and the first among equals.
enum class Strength : uint8_t { Declared, Inline, Weak, Tentative, Defined };

Strength strengthOf(const Global& global, const LinkOptions& options) {
  if (!global.isDefined()) return Strength::Declared;
  if (global.linkage == Linkage::AvailableExternally) return Strength::Inline;
  if (global.linkage == Linkage::Weak) return Strength::Weak;
  const bool merges =
      global.linkage == Linkage::Common || (global.isTentative && options.mergesTentatives);
  return merges ? Strength::Tentative : Strength::Defined;
}

uint64_t sizeOf(const SymbolEntry& entry) {
  return entry.global().isFunction() ? 0 : entry.module->types[entry.global().type].size;
}

bool listsParameters(const SymbolEntry& function) {
  const auto& parameters = (*function.module)[function.global().signature].parameters;
  return function.global().isDefined() ||
         std::ranges::any_of(parameters, [](const Parameter& p) { return !p.structReturn; });
}

// Aggregates are left out, since an initializer may give its variable a type of another shape.
bool areDifferentScalars(const SymbolEntry& a, TypeId first, const SymbolEntry& b, TypeId second) {
  const Type& x = a.module->types[first];
  const Type& y = b.module->types[second];
  return x.bits != 0 && y.bits != 0 && (x.kind != y.kind || x.bits != y.bits);
}

bool differInType(const SymbolEntry& a, const SymbolEntry& b) {
  if (!a.global().isFunction()) {
    // A variable of incomplete type is declared as a byte.
    if (!a.global().isDefined() && a.global().type == kI8) return false;
    return areDifferentScalars(a, a.global().type, b, b.global().type) || sizeOf(a) > sizeOf(b);
  }
  const Signature& x = (*a.module)[a.global().signature];
  const Signature& y = (*b.module)[b.global().signature];
  if (areDifferentScalars(a, x.result.type, b, y.result.type)) return true;
  return listsParameters(a) &&
         !std::ranges::equal(x.parameters, y.parameters, [&](const auto& p, const auto& q) {
           return !areDifferentScalars(a, p.type, b, q.type);
         });
}

void checkAgainst(const SymbolEntry& other, const SymbolEntry& chosen, const LinkOptions& options,
                  Diagnostics& diagnostics) {
  const Global& global = other.global();
  const std::string_view name = other.module->nameOf(other.id);
  const Strength strength = strengthOf(global, options);
  const SourceLoc there = chosen.global().loc;
  if (global.isFunction() != chosen.global().isFunction()) {
    const auto kindOf = [](const Global& g) { return g.isFunction() ? "function" : "variable"; };
    diagnostics
        .error(global.loc, "conflicting types for '{}', which is a {} here", name, kindOf(global))
        .note(there, "it is a {} here", kindOf(chosen.global()));
  } else if (global.isThreadLocal() != chosen.global().isThreadLocal()) {
    diagnostics.error(global.loc, "'{}' is thread-local in one file, but not in another", name)
        .note(there, "the other is here");
  } else if (strength == Strength::Defined) {
    diagnostics.error(global.loc, "duplicate definition of '{}'", name)
        .note(there, "it is first defined here");
  } else if (chosen.global().isDefined() && differInType(other, chosen)) {
    // Old programs declare things loosely and still run, so only a definition is held to its type.
    if (strength == Strength::Tentative) {
      diagnostics.error(global.loc, "conflicting definition of '{}'", name);
    } else {
      diagnostics.warning(global.loc, "the type of '{}' does not match its definition", name);
    }
    diagnostics.note(there, "it is defined with another type here");
  }
}

}  // namespace

SymbolEntry resolveSymbol(std::span<const SymbolEntry> entries, const LinkOptions& options,
                          Diagnostics& diagnostics) {
  const SymbolEntry& chosen = *std::ranges::max_element(entries, {}, [&](const SymbolEntry& entry) {
    const Strength strength = strengthOf(entry.global(), options);
    const bool goesBySize = strength == Strength::Tentative || strength == Strength::Declared;
    return std::pair(strength, goesBySize ? sizeOf(entry) : 0);
  });
  for (const SymbolEntry& other : entries) {
    if (&other != &chosen) checkAgainst(other, chosen, options, diagnostics);
  }
  return chosen;
}

void mergeProperties(Global& symbol, std::span<const SymbolEntry> entries) {
  const bool isDefined =
      std::ranges::any_of(entries, [](const SymbolEntry& m) { return m.global().isDefined(); });
  for (const SymbolEntry& entry : entries) {
    const Global& other = entry.global();
    symbol.align = std::max(symbol.align, other.align);
    symbol.visibility = std::max(symbol.visibility, other.visibility);
    symbol.attributes |= other.attributes & kStickyAttributes;
    if (!symbol.errorIfCalled) symbol.errorIfCalled = other.errorIfCalled;
    if (!symbol.warningIfCalled) symbol.warningIfCalled = other.warningIfCalled;
    if (isDefined) continue;
    // An attribute of an external declaration holds only if every file gives it.
    symbol.attributes &= other.attributes | kStickyAttributes;
    symbol.isConstant &= other.isConstant;
    if (other.linkage != Linkage::Weak) symbol.linkage = Linkage::External;
  }
}

size_t knownPositions(const SymbolEntry& entry) {
  return entry.global().isFunction() && listsParameters(entry) ? SIZE_MAX : 1;
}

}  // namespace dagcc::ir
