// Memory access analysis: finds a loop's loads and stores, describes their addresses as add
// recurrences, and groups those that can share a register.
#include <algorithm>

#include "analysis/memory/alignment.h"
#include "opt/vectorize/plan.h"

namespace dagcc::ir::vectorize {
namespace {

MemoryAccess describe(const Candidate& loop, ValueId id) {
  const Function& function = loop.function;
  const Value& value = function[id];
  const bool isStore = value.op == Op::Store;
  const TypeId type = isStore ? function[function.operand(id, 0)].type : value.type;
  const ValueId address = function.operands(id).back();
  return {
      .instruction = id,
      .block = value.block,
      .isStore = isStore,
      .type = type,
      .size = static_cast<int64_t>(function.types()[type].size),
      .align = std::min(value.align(),
                        inferAlignment(loop.unit.module, function, address, value.align()).bytes()),
      .scopes = function.scopesOf(id),
      .address = loop.evolution.of(address)};
}

bool isSamePlace(const MemoryAccess& a, const MemoryAccess& b) {
  return a.address && a.address == b.address && a.type == b.type;
}

bool mayOverlapInIteration(const Candidate& loop, const MemoryAccess& a, const MemoryAccess& b) {
  if (!canReach(loop, a.block, b.block) && !canReach(loop, b.block, a.block)) return false;
  if (a.address && b.address && a.address->step == b.address->step) {
    if (const auto distance = (b.address->start - a.address->start).asConstant())
      return -b.size < *distance && *distance < a.size;
  }
  return mayShareObject(loop, a, b);
}

// Whether these accesses to one address can be merged into one load at the start and one store at
// the end, without any access between them noticing.
bool isUndisturbed(const Candidate& loop, std::span<const AccessId> members) {
  const MemoryAccess& first = loop.accesses[members.front()];
  for (uint32_t i = members.front().index; i < members.back().index; ++i) {
    const MemoryAccess& other = loop.accesses[AccessId(i)];
    if (isSamePlace(first, other)) continue;
    // Another store counts on any path, since a value that is loaded under one mask is reused under
    // another.
    MemoryAccess anywhere = first;
    anywhere.block = loop.loop.header;
    for (const AccessId member : members) {
      const MemoryAccess& own = loop.accesses[member];
      if (other.isStore && !cannotReadFrom(loop, own, other) &&
          mayOverlapInIteration(loop, anywhere, other))
        return false;
      if (member.index < i && own.isStore && !cannotReadFrom(loop, other, own) &&
          mayOverlapInIteration(loop, own, other))
        return false;
    }
  }
  return true;
}

}  // namespace

bool alwaysReaches(const Candidate& loop, BlockId from, std::span<const BlockId> blocks) {
  SmallVector<BlockId, 16> reached{from};
  for (size_t i = 0; i < reached.size(); ++i) {
    if (std::ranges::count(blocks, reached[i]) != 0) continue;
    if (reached[i] == loop.loop.latch) return false;
    for (const BlockId succ : loop.function[reached[i]].succs) {
      if (loop.loop.contains(succ) && !reached.contains(succ)) reached.push_back(succ);
    }
  }
  return true;
}

bool canReach(const Candidate& loop, BlockId from, BlockId to) {
  SmallVector<BlockId, 16> reached{from};
  for (size_t i = 0; i < reached.size(); ++i) {
    if (reached[i] == loop.loop.latch) continue;
    for (const BlockId succ : loop.function[reached[i]].succs) {
      if (loop.loop.contains(succ) && !reached.contains(succ)) reached.push_back(succ);
    }
  }
  return reached.contains(to);
}

bool mayShareObject(const Candidate& loop, const MemoryAccess& a, const MemoryAccess& b) {
  const auto locationOf = [&](const MemoryAccess& access) {
    Location location = accessedBy(loop.function, access.instruction);
    location.scopes = access.scopes;
    return location;
  };
  return loop.aliasing.mayShareObject(locationOf(a), locationOf(b));
}

bool cannotReadFrom(const Candidate& loop, const MemoryAccess& load, const MemoryAccess& store) {
  return !load.isStore &&
         !loop.aliasing.typesAllowRead(accessedBy(loop.function, load.instruction),
                                       accessedBy(loop.function, store.instruction));
}

void findAccesses(Candidate& loop) {
  for (const BlockId block : loop.loop.blocks()) {
    for (const ValueId id : loop.function.instructions(block)) {
      const Op op = loop.function[id].op;
      if (op == Op::Load || op == Op::Store) loop.accesses.add(describe(loop, id));
    }
  }
  for (MemoryAccess& access : loop.accesses) {
    for (const MemoryAccess& other : loop.accesses) {
      if (access.scopes.all() != 0 && isSamePlace(access, other))
        access.scopes = access.scopes.commonWith(other.scopes);
    }
  }
  for (const AccessId id : loop.accesses.ids()) {
    if (loop.accesses[id].variable) continue;
    SmallVector<AccessId> members;
    SmallVector<BlockId> blocks;
    for (const AccessId other : loop.accesses.ids()) {
      if (other != id && !isSamePlace(loop.accesses[id], loop.accesses[other])) continue;
      members.push_back(other);
      blocks.push_back(loop.accesses[other].block);
    }
    const bool isAlwaysMade = !loop.hasEarlyExit && alwaysReaches(loop, loop.loop.header, blocks);
    // A loop-invariant address needs no test here: it gets an overlap check against all other
    // accesses.
    const bool isVariable = loop.accesses[id].isInvariant() || isUndisturbed(loop, members);
    uint64_t align = UINT64_MAX;
    for (const AccessId member : members) align = std::min(align, loop.accesses[member].align);
    for (const AccessId member : members) {
      loop.accesses[member].align = align;
      loop.accesses[member].isAlwaysMade = isAlwaysMade;
      loop.accesses[member].variable = isVariable ? id : member;
    }
  }
}

}  // namespace dagcc::ir::vectorize
