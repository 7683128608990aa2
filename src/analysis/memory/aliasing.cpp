#include "analysis/memory/aliasing.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/memory/constant_memory.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr size_t kMostMergesFollowed = 12;
constexpr unsigned kOffsetBits = 48;  // Sums of such offsets and sizes cannot overflow.

bool isOffsetFromFirst(Op op) { return op == Op::PtrAdd || op == Op::Gep; }

uint64_t lengthOf(const Function& function, ValueId blockOperation) {
  const auto bytes = function.constantBits(function.operand(blockOperation, 2));
  return bytes && fitsUnsigned(*bytes, kOffsetBits) ? *bytes : Location::kUnknownSize;
}

// Whether a call like `printf` takes every pointer after its format as a string. One that it prints
// as a number can be read back (C17 7.21.6.2p12).
bool printsNoAddress(const Module& module, const Function& function, ValueId call) {
  const unsigned named = module[function[call].signature()].namedCount;
  const auto format = readConstantString(module, function, function.operand(call, named));
  if (!format) return false;
  ptrdiff_t strings = 0;
  for (size_t at = format->find('%'); at != std::string::npos; at = format->find('%', at + 1)) {
    at = format->find_first_not_of("-+ #'0123456789.*hlLqjzt", at + 1);
    if (at == std::string::npos || (*format)[at] == 'p' || (*format)[at] == '$') return false;
    strings += (*format)[at] == 's' ? 1 : 0;
  }
  return strings == std::ranges::count(function.operands(call).subspan(named + 1), kPtr,
                                       [&](ValueId value) { return function[value].type; });
}

bool keepsNoPointer(const Function& function, const Effects& effects, Use use) {
  const LibraryTraits traits = effects.traits(function, use.user);
  const bool isFormatted =
      (traits & kFormats) != 0 &&
      use.position > effects.module()[function[use.user].signature()].namedCount;
  return (traits & kKeepsNoPointer) != 0 &&
         (!isFormatted || printsNoAddress(effects.module(), function, use.user));
}

void noteArgument(const Function& function, const Effects& effects, Use use, AddressUses& found) {
  if (use.position == 0) {
    found.escapes = true;
    return;
  }
  const Parameter& parameter =
      effects.module()[function[use.user].signature()].parameters[use.position - 1];
  const bool isBorrowed =
      parameter.byValue || parameter.structReturn || keepsNoPointer(function, effects, use);
  found.escapes |= !isBorrowed;
  found.isRead |= (effects.traits(function, use.user) & kReleases) == 0;
  found.isWritten |= !parameter.byValue && effects.mayWrite(function, use.user);
}

}  // namespace

Location locate(const Function& function, ValueId address, uint64_t size, AliasTag tag,
                AliasScopes scopes) {
  int64_t offset = 0;
  while (function[address].op == Op::PtrAdd) {
    const ValueId step = function.operand(address, 1);
    if (function[step].op != Op::Constant) break;
    const int64_t bytes = signExtend(function[step].payload, function.typeOf(step).bits);
    if (!fitsSigned(bytes, kOffsetBits) ||
        !fitsSigned(offset + bytes, function.typeOf(step).bits - 1))
      break;
    offset += bytes;
    address = function.operand(address, 0);
  }
  return {address, offset, size, tag, scopes};
}

Location accessedBy(const Function& function, ValueId id) {
  const Value& value = function[id];
  const ValueId first = function.operand(id, 0);
  if (value.op == Op::Load)
    return locate(function, first, function.typeOf(id).accessSize(), value.aliasTag(),
                  function.scopesOf(id));
  if (value.op == Op::Store)
    return locate(function, function.operand(id, 1), function.typeOf(first).accessSize(),
                  value.aliasTag(), function.scopesOf(id));
  return locate(function, first, lengthOf(function, id));
}

Location sourceOf(const Function& function, ValueId copy) {
  return locate(function, function.operand(copy, 1), lengthOf(function, copy));
}

AddressUses findAddressUses(const Function& function, const Effects& effects, ValueId object) {
  AddressUses found;
  std::unordered_set<ValueId> merges;
  for (SmallVector<ValueId, 16> pointers{object}; !pointers.empty() && !found.escapes;) {
    const ValueId pointer = pointers.back();
    pointers.pop_back();
    for (const Use use : function.uses(pointer)) {
      found.isVolatile |= function[use.user].has(kVolatile);
      switch (function[use.user].op) {
        case Op::PtrAdd:
        case Op::Gep: pointers.push_back(use.user); break;
        case Op::Phi:
        case Op::Select:
          found.isMerged = true;
          if (merges.insert(use.user).second) pointers.push_back(use.user);
          break;
        case Op::Load: found.isRead = true; break;
        case Op::Store: (use.position == 1 ? found.isWritten : found.escapes) = true; break;
        case Op::MemCopy:
        case Op::MemMove:
        case Op::MemSet:
        case Op::VaStart: (use.position == 0 ? found.isWritten : found.isRead) = true; break;
        case Op::Call: noteArgument(function, effects, use, found); break;
        case Op::ICmp: found.isCompared = true; break;
        case Op::LifetimeStart:
        case Op::LifetimeEnd: break;
        default: found.escapes = true;
      }
    }
  }
  return found;
}

AliasAnalysis::AliasAnalysis(const Effects& effects, GlobalId function)
    : effects_(effects),
      module_(effects.module()),
      function_(*module_[function].body),
      signature_(module_[module_[function].signature]) {}

AliasAnalysis::Cached& AliasAnalysis::cached(ValueId id) {
  if (!cache_.contains(id)) cache_.resize(function_.valueCount());
  return cache_[id];
}

ValueId AliasAnalysis::findObject(ValueId pointer) const {
  ValueId only;
  SmallVector<ValueId, kMostMergesFollowed> merges;
  for (SmallVector<ValueId, 16> pending{pointer}; !pending.empty();) {
    ValueId at = pending.back();
    pending.pop_back();
    // An instruction that was erased since has no operands, and then nothing is known.
    while (isOffsetFromFirst(function_[at].op) && function_[at].block)
      at = function_.operand(at, 0);
    const Op op = function_[at].op;
    if (!function_[at].block && !is(op, kLeaf)) return {};
    if (op != Op::Phi && op != Op::Select) {
      if (only && only != at) return {};
      only = at;
    } else if (!merges.contains(at)) {
      if (merges.size() == kMostMergesFollowed || function_[at].operandCount > kMostMergesFollowed)
        return {};
      merges.push_back(at);
      pending.append(function_.operands(at).subspan(op == Op::Select ? 1 : 0));
    }
  }
  return only;
}

ValueId AliasAnalysis::objectOf(ValueId pointer) {
  Cached& entry = cached(pointer);
  if (!std::exchange(entry.knowsObject, true)) entry.object = findObject(pointer);
  return entry.object;
}

const Parameter* AliasAnalysis::parameterOf(ValueId id) const {
  return function_[id].op == Op::Argument ? &signature_.parameters[function_[id].payload] : nullptr;
}

bool AliasAnalysis::isOnStack(ValueId object) const {
  if (!object) return false;
  const Parameter* parameter = parameterOf(object);
  return function_[object].op == Op::Alloca || (parameter != nullptr && parameter->byValue);
}

// Whether it is an identified function-local object: on entry, no other pointer may access it.
bool AliasAnalysis::isLocal(ValueId object) const {
  if (const Parameter* parameter = parameterOf(object))
    return parameter->isNoAlias || parameter->byValue;
  return function_[object].op == Op::Alloca ||
         (effects_.traits(function_, object) & kAllocates) != 0;
}

bool AliasAnalysis::isIdentified(ValueId object) const {
  if (function_[object].op == Op::Global) return !module_[function_[object].global()].aliasee;
  return isLocal(object);
}

bool AliasAnalysis::escapes(ValueId object) {
  if (function_[object].op == Op::Global) return !effects_.isConfined(function_[object].global());
  if (!isLocal(object)) return true;
  Tristate& known = cached(object).escapes;
  if (known == Tristate::Unknown)
    known = findAddressUses(function_, effects_, object).escapes ? Tristate::Yes : Tristate::No;
  return known == Tristate::Yes;
}

// Whether `other`, which is a different value, cannot point into `object`.
bool AliasAnalysis::isHiddenFrom(ValueId object, ValueId other) {
  if (!isIdentified(object)) return false;
  return isIdentified(other) || (function_[other].op == Op::Argument && isLocal(object)) ||
         !escapes(object);
}

// TBAA cannot separate a `char` variable from an `int` access, but the variable is too small for
// one. An access without a tag may come from the optimizer, and may extend past its object.
bool AliasAnalysis::isTooSmallFor(ValueId object, const Location& access) const {
  if (!object || !access.tag || access.size > sizeof(uint64_t)) return false;
  const uint64_t size = readableBytes(object);
  return size != 0 && size < access.size;
}

bool AliasAnalysis::typesAllowRead(const Location& read, const Location& written) const {
  // Two types through one base pointer are obvious type punning, which is tolerated.
  if (!read.tag || !written.tag || read.base == written.base) return true;
  // A class has a higher id than its parent, so only the higher of the two can be the descendant.
  const auto [upper, lower] = std::minmax(read.tag, written.tag);
  AliasTag climbing = lower;
  while (climbing && climbing > upper) climbing = module_[climbing].parent;
  return climbing == upper;
}

bool AliasAnalysis::mayOverlap(const Location& a, const Location& b) {
  if (a.base == b.base) return a.offset < b.end() && b.offset < a.end();
  return mayShareObject(a, b);
}

bool AliasAnalysis::mayShareObject(const Location& a, const Location& b) {
  if (a.scopes.excludes(b.scopes)) return false;
  const ValueId first = objectOf(a.base);
  const ValueId second = objectOf(b.base);
  if (first == second) return true;
  if (isTooSmallFor(first, b) || isTooSmallFor(second, a)) return false;
  if (!first || !second) return true;
  return !isHiddenFrom(first, second) && !isHiddenFrom(second, first);
}

// Whether one of the first `count` arguments may point into the location's object.
bool AliasAnalysis::argumentsReach(ValueId call, unsigned count, const Location& location) {
  for (const ValueId argument : function_.operands(call).subspan(1, count)) {
    if (function_[argument].type != kPtr) continue;
    const Location passed = locate(function_, argument);
    if (passed.base == location.base || mayOverlap(passed, location)) return true;
  }
  return false;
}

bool AliasAnalysis::calleeReaches(ValueId call, const Location& location) {
  const ValueId object = objectOf(location.base);
  const bool isPrivate = object && isLocal(object) && !escapes(object);
  return !isPrivate || argumentsReach(call, function_[call].operandCount - 1, location);
}

bool AliasAnalysis::mayWrite(ValueId id, const Location& location) {
  switch (function_[id].op) {
    case Op::Load:
    case Op::StackSave: return false;
    case Op::ScopeDecl: return (function_[id].declaredScope() & location.scopes.all()) != 0;
    case Op::Store:
    case Op::MemCopy:
    case Op::MemMove:
    case Op::MemSet: return mayOverlap(accessedBy(function_, id), location);
    case Op::LifetimeStart:
    case Op::LifetimeEnd:
    case Op::VaStart: return mayOverlap(locate(function_, function_.operand(id, 0)), location);
    default: break;
  }
  if (!effects_.mayWrite(function_, id)) return false;
  const ValueId object = objectOf(location.base);
  if (function_[id].op != Op::Call || object == id) return true;
  if (object && function_[object].op == Op::Global &&
      module_[function_[object].global()].isConstant)
    return false;
  const LibraryTraits traits = effects_.traits(function_, id);
  if ((traits & (kWritesFirst | kSetsErrno)) == 0) return calleeReaches(id, location);
  const bool mayBeErrno =
      (!object || !isIdentified(object)) && (location.size <= sizeof(int32_t) || !location.tag);
  return ((traits & kSetsErrno) != 0 && mayBeErrno) ||
         ((traits & kWritesFirst) != 0 && argumentsReach(id, 1, location));
}

bool AliasAnalysis::mayClobber(ValueId earlier, const Location& read) {
  if (function_[earlier].op != Op::Store) return mayWrite(earlier, read);
  const Location written = accessedBy(function_, earlier);
  return typesAllowRead(read, written) && mayOverlap(read, written);
}

bool AliasAnalysis::mayRead(ValueId later, const Location& written) {
  if (function_[later].op == Op::ScopeDecl) return mayWrite(later, written);
  if (!effects_.mayRead(function_, later)) return false;
  if (function_[later].op != Op::Call) {
    const bool isLoad = function_[later].op == Op::Load;
    const Location read = isLoad ? accessedBy(function_, later) : sourceOf(function_, later);
    return typesAllowRead(read, written) && mayOverlap(read, written);
  }
  if ((effects_.traits(function_, later) & kReadsArguments) != 0)
    return argumentsReach(later, function_[later].operandCount - 1, written);
  return calleeReaches(later, written);
}

uint64_t AliasAnalysis::readableBytes(ValueId object) const {
  const Value& value = function_[object];
  if (isFixedAlloca(value)) return module_.types[value.typeArgument()].size;
  if (value.op != Op::Global) return 0;
  const Global& global = module_[value.global()];
  if (global.isFunction() || global.linkage == Linkage::Weak) return 0;
  return module_.types[global.type].size;
}

bool AliasAnalysis::isAlwaysReadable(const Location& location, uint64_t align) const {
  const uint64_t size = readableBytes(location.base);
  if (size == 0 || location.offset < 0 || static_cast<uint64_t>(location.end()) > size)
    return false;
  const Value& base = function_[location.base];
  const uint64_t objectAlign = base.op == Op::Alloca ? base.align() : module_[base.global()].align;
  return alignmentAt(objectAlign, location.offset) >= align;
}

}  // namespace dagcc::ir
