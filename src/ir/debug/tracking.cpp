#include "ir/debug/tracking.h"

#include <unordered_map>
#include <unordered_set>

#include "support/text.h"

namespace dagcc::ir::debug {
namespace {

// After these, a value that is left means what it meant, and so does any replacement for it.
constexpr std::string_view kKeepValues =
    "always-inline inline unfold-recursion mem2reg sroa simplify-cfg combine gvn sccp dce dse licm "
    "sink if-convert flatten-addresses library-calls split-aggregates constant-queries "
    "last-queries subobject-sizes infer-effects global-dce global-opt arguments tail-calls "
    "lookup-tables merge-bytes atomic-expand stack-protector probe-allocas hoist-thread-locals "
    "stack-coloring lower-switches split-conditions split-edges compare-after-increment "
    "sink-operands move-increments wrap-around";
// These also duplicate code, but compute nothing differently.
constexpr std::string_view kOnlyDuplicate = "loop-rotate jump-threading duplicate-returns";

Fate fateOf(const Function& function, ValueId id) {
  return function.debug->fates.contains(id) ? function.debug->fates[id] : Fate();
}

Fate& fateToChange(Function& function, ValueId id) {
  function.debug->fates.resize(function.valueCount());
  return function.debug->fates[id];
}

// A value that is still used has not been replaced, but only wrapped. An argument may be wrapped in
// a phi, which is then the parameter.
void forward(Function& function, ValueId old, ValueId replacement) {
  const Op op = function[old].op;
  if (op != Op::Argument && (is(op, kLeaf) || !function.isUnused(old))) return;
  ValueId last = replacement;
  while (last != old && fateOf(function, last).replacement)
    last = fateOf(function, last).replacement;
  if (last != old) fateToChange(function, old).replacement = last;
}

// A copy has the location of its original, and neither then stands for every execution.
void addDuplicated(const Function& function, std::vector<ValueId>& lost) {
  const size_t oldCount = function.debug->oldValueCount;
  std::unordered_set<uint32_t> locations;
  for (size_t i = oldCount; i < function.valueCount(); ++i) {
    const Value& value = function[ValueId(i)];
    if (value.block && value.op != Op::Phi) locations.insert(value.loc.offset);
  }
  for (size_t i = 0; i < oldCount && !locations.empty(); ++i) {
    const Value& value = function[ValueId(i)];
    if (!is(value.op, kLeaf) && value.op != Op::Alloca && locations.contains(value.loc.offset))
      lost.emplace_back(i);
  }
}

// A pass may change bits of a value that no load, call or store depends on.
void addUsers(const Function& function, std::vector<ValueId>& lost) {
  std::vector<bool> isSeen(function.valueCount());
  for (size_t i = 0; i < lost.size(); ++i) {
    if (is(function[lost[i]].op, kLeaf)) continue;
    for (const Use use : function.uses(lost[i])) {
      if (isSeen[use.user.index] || is(function[use.user].op, kReadsMemory)) continue;
      isSeen[use.user.index] = true;
      lost.push_back(use.user);
    }
  }
}

// Wherever one of the new phis dominates, it stands for the value that it merges. That does not
// hold in the value's own block, which has moved from the top of its loop to the bottom.
void renameAfterRotation(Function& function) {
  Info& info = *function.debug->info;
  IdVector<BlockId, std::vector<std::pair<ValueId, ValueId>>> changes(function.blockCount());
  for (const auto& [original, phi] : function.debug->merges) {
    if (!function[phi].block || !function[original].block) continue;
    changes[function[phi].block].emplace_back(original, phi);
    changes[function[original].block].emplace_back(original, ValueId());
  }
  const Dominators dominators(function);
  IdVector<BlockId, RenameId> renames(function.blockCount());
  for (const BlockId block : dominators.preorder()) {
    RenameId& own = renames[block];
    if (const BlockId above = dominators.idom(block)) own = renames[above];
    for (const auto& [from, to] : changes[block]) own = info.renames.add({own, from, to});
    for (const ValueId id : function.instructions(block)) {
      const Point* old = info.pointOf(function[id].loc);
      if (!old || !own) continue;
      Point point = *old;
      point.renames = own;
      function[id].loc = info.tag(function[id].loc, point);
    }
  }
}

}  // namespace

Source resolve(const Function& function, Source source) {
  if (source.kind != Source::Value) return source;
  ValueId id = source.value();
  while (!fateOf(function, id).isLost && fateOf(function, id).replacement)
    id = fateOf(function, id).replacement;
  const Value& value = function[id];
  if (fateOf(function, id).isLost) return {Source::Lost, id.index};
  if (value.op == Op::Constant && !function.typeOf(id).isVector())
    return {Source::Constant, value.payload};
  if (value.op == Op::Global) return {Source::Address, value.payload};
  return value.op == Op::Argument || value.block ? Source{Source::Value, id.index} : Source();
}

ValueId addressOf(const Function& function, const Home& home) {
  const Source address = resolve(function, {Source::Value, home.address.index});
  const bool isKnown = address.kind == Source::Value && !fateOf(function, home.address).isStale &&
                       !fateOf(function, address.value()).isStale;
  return isKnown ? address.value() : ValueId();
}

void noteLostWrite(Function& function, ValueId write) {
  const Op op = function[write].op;
  if (function.debug->isErasingBlocks || function[write].operandCount == 0 ||
      (op != Op::Store && op != Op::MemCopy && op != Op::MemMove && op != Op::MemSet))
    return;
  ValueId object = function.operand(write, op == Op::Store ? 1 : 0);
  while ((function[object].op == Op::PtrAdd || function[object].op == Op::Gep) &&
         function[object].operandCount != 0)
    object = function.operand(object, 0);
  fateToChange(function, object).isStale = true;
}

void finishPass(Function& function, std::string_view pass) {
  Tracker& log = *function.debug;
  if (log.replaced.empty() && log.changed.empty() && log.oldValueCount == function.valueCount())
    return;
  const bool keepsValues = listsWord(kKeepValues, pass),
             onlyDuplicates = listsWord(kOnlyDuplicate, pass);
  std::vector<ValueId> lost;
  for (const auto& [old, replacement] : log.replaced) {
    if (keepsValues || function[old].op == Op::Argument) {
      forward(function, old, replacement);
    } else if (!is(function[old].op, kLeaf)) {
      lost.push_back(old);
    }
  }
  if (!keepsValues) {
    for (const ValueId id : log.changed) {
      if (!onlyDuplicates || function[id].op == Op::Phi) lost.push_back(id);
    }
    addDuplicated(function, lost);
    if (!onlyDuplicates) addUsers(function, lost);
  }
  for (const ValueId id : lost) {
    if (id.index < log.oldValueCount) fateToChange(function, id).isLost = true;
  }
  if (pass == "loop-rotate" && !log.merges.empty()) renameAfterRotation(function);
  log.oldValueCount = function.valueCount();
  log.replaced.clear();
  log.changed.clear();
  log.merges.clear();
}

}  // namespace dagcc::ir::debug
