// Superword-level parallelism (SLP), or straight-line vectorization (Larsen and Amarasinghe, 2000).
// Adjacent stores are the seeds. From them a tree of vectors grows up through the operands, for as
// long as the lanes are isomorphic.
//
//     a[0] = b[0] + 1;  a[1] = b[1] + 2;    =>    a[0:2] = b[0:2] + <1, 2>;
//
// The vector code is placed at the last store. So the other stores and the merged loads move down,
// and may not cross any access that aliases them.
#include <algorithm>

#include "analysis/cost.h"
#include "analysis/memory/aliasing.h"
#include "analysis/memory/alignment.h"
#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/vectorize/target_costs.h"

namespace dagcc::ir {
namespace vectorize {
namespace {

constexpr unsigned kDeepest = 8;
constexpr unsigned kFarthestMove = 256;  // In instructions.
constexpr int kLeastGain = 2;
constexpr int kSplatCost = 2, kConstantPoolCost = 3;

using Lanes = SmallVector<ValueId, 8>;

// One vector of the tree that grows from the stores.
struct Bundle {
  enum Kind : uint8_t { Gathered, Loaded, Computed };
  Kind kind = Gathered;
  Lanes lanes;
  TypeId laneType;  // Narrower than the scalars, where only their low bits are stored.
  std::vector<Bundle> operands;
  int gain = 0;  // With that of its operands.
};

struct Store {
  ValueId id;
  TypeId type;
  Location location;
};

class SlpVectorizer {
 public:
  explicit SlpVectorizer(Unit& unit)
      : unit_(unit),
        function_(unit.function),
        target_(unit.module.target),
        aliasing_(unit.aliasing()) {}

  bool run(BlockId block) {
    std::vector<Store> stores = findStores(block);
    std::ranges::stable_sort(stores, {}, [](const Store& store) {
      return std::tuple(store.location.base, store.type, store.location.offset);
    });
    bool changed = false;
    for (std::span<const Store> rest = stores; rest.size() > 1;) {
      size_t count = std::bit_floor(adjacentCount(rest));
      while (count > 1 && !pack(rest.first(count))) count /= 2;
      changed |= count > 1;
      rest = rest.subspan(count);
    }
    return changed;
  }

 private:
  std::vector<Store> findStores(BlockId block) const {
    std::vector<Store> stores;
    for (const ValueId id : function_.instructions(block)) {
      if (function_[id].op != Op::Store || function_[id].has(kVolatile)) continue;
      const ValueId value = function_.operand(id, 0);
      if (function_.typeOf(value).isInteger() || function_.typeOf(value).isFloat())
        stores.push_back({id, function_[value].type, accessedBy(function_, id)});
    }
    return stores;
  }

  static size_t adjacentCount(std::span<const Store> stores) {
    constexpr size_t kMostLanes = 16;
    size_t count = 1;
    while (count < std::min(stores.size(), kMostLanes) && stores[count].type == stores[0].type &&
           stores[count].location.base == stores[0].location.base &&
           stores[count].location.offset == stores[count - 1].location.end())
      ++count;
    return count;
  }

  Shape shapeOf(TypeId lane) const {
    return {function_.types()[lane].isFloat(), function_.types()[lane].bits, lanes_};
  }

  // The last of the stores, if they are near enough to each other.
  ValueId lastOf(std::span<const Store> stores) const {
    ValueId last = stores[0].id;
    ValueId at = last;
    for (unsigned i = 0; at && i < kFarthestMove; ++i, at = function_[at].next) {
      if (std::ranges::count(stores, at, &Store::id) != 0) last = at;
    }
    return last;
  }

  bool canMoveDown(ValueId access) {
    const Location location = accessedBy(function_, access);
    const bool isStore = function_[access].op == Op::Store;
    ValueId at = access;
    for (unsigned i = 0; at != place_; ++i) {
      at = function_[at].next;
      if (!at || i == kFarthestMove) return false;
      if (stores_.contains(at)) continue;
      if (aliasing_.mayWrite(at, location) ||
          (isStore && (aliasing_.mayRead(at, location) || unit_.effects.mayStop(function_, at))))
        return false;
    }
    return true;
  }

  // None if the access cannot be vectorized. A misaligned vector is split only if its elements are
  // known to be aligned.
  std::optional<int> costOfAccess(ValueId first, TypeId lane) const {
    const ValueId address = function_.operands(first).back();
    const Shape shape = shapeOf(lane);
    if (registersFor(target_, shape) != 1) return std::nullopt;
    const bool needsAdd =
        function_[address].op == Op::PtrAdd && target_.loopModel->addressing(shape).reach == 0;
    const uint64_t align = inferAlignment(unit_.module, function_, address, 1).bytes();
    if (!target_.loopModel->needsAlignment || align >= shape.bytes()) return needsAdd ? 2 : 1;
    if (align < shape.laneBits / 8) return std::nullopt;
    return 1 + (function_[first].op == Op::Store ? kSplitStoreCost : kSplitLoadCost);
  }

  bool areAdjacentLoads(const Lanes& lanes, TypeId type) {
    const Location first = accessedBy(function_, lanes[0]);
    for (size_t i = 0; i < lanes.size(); ++i) {
      const Location own = accessedBy(function_, lanes[i]);
      if (function_[lanes[i]].type != type || function_[lanes[i]].has(kVolatile) ||
          own.base != first.base ||
          own.offset != first.offset + static_cast<int64_t>(i * own.size) || !canMoveDown(lanes[i]))
        return false;
    }
    return true;
  }

  bool areAlike(const Lanes& lanes) const {
    const Value& first = function_[lanes[0]];
    return std::ranges::all_of(lanes, [&](ValueId id) {
      return function_[id].op == first.op && function_[id].type == first.type &&
             function_[id].block == function_[place_].block &&
             !changesResult(*target_.loopModel, first.op, function_[id].flags);
    });
  }

  // The operands of a commutative operation are swapped if that matches the first lane better.
  Lanes operandsOf(const Lanes& lanes, unsigned position) const {
    const auto kindOf = [&](ValueId id) {
      const bool isLoad = function_[id].op == Op::Load;
      return std::pair(function_[id].op, isLoad ? accessedBy(function_, id).base : ValueId());
    };
    const auto wanted = kindOf(function_.operand(lanes[0], 0));
    Lanes operands;
    for (const ValueId id : lanes) {
      const bool isSwapped = is(function_[id].op, kCommutative) &&
                             kindOf(function_.operand(id, 0)) != wanted &&
                             kindOf(function_.operand(id, 1)) == wanted;
      operands.push_back(function_.operand(id, isSwapped ? 1 - position : position));
    }
    return operands;
  }

  Bundle gather(const Lanes& lanes, TypeId type) const {
    const auto isConstant = [&](ValueId id) { return function_[id].op == Op::Constant; };
    const int inserts = lanes_ * target_.loopModel->insertCost[shapeOf(type).isFloat ? 1 : 0];
    const bool isSplat = std::ranges::count(lanes, lanes[0]) == lanes_;
    // Each different constant would have taken an instruction to make.
    const auto isFirst = [&](const ValueId& id) { return &*std::ranges::find(lanes, id) == &id; };
    const auto distinct = static_cast<int>(std::ranges::count_if(lanes, isFirst));
    const int price = !std::ranges::all_of(lanes, isConstant) ? (isSplat ? kSplatCost : inserts)
                      : isSplat                               ? 1
                                                              : kConstantPoolCost - distinct;
    return {Bundle::Gathered, lanes, type, {}, -price};
  }

  Bundle grow(const Lanes& lanes, TypeId type, unsigned depth) {
    Bundle gathered = gather(lanes, type);
    if (depth == kDeepest || lanes[0] == lanes[1] || !areAlike(lanes)) return gathered;
    const Op op = function_[lanes[0]].op;
    int saved = 0;
    for (const ValueId id : lanes) saved += function_.hasOneUse(id) ? costOf(function_, id) : 0;
    if (op == Op::Load) {
      const auto price = costOfAccess(lanes[0], type);
      if (!price || !areAdjacentLoads(lanes, type)) return gathered;
      return {Bundle::Loaded, lanes, type, {}, saved - *price};
    }
    // A scalar with another use stays live, as do its operands, so vectorizing it would save
    // nothing.
    if (!std::ranges::all_of(lanes, [&](ValueId id) { return function_.hasOneUse(id); }))
      return gathered;
    if (op == Op::Trunc || op == Op::ZExt || op == Op::SExt) {
      const Lanes sources = operandsOf(lanes, 0);
      const auto isWideEnough = [&](ValueId id) {
        return function_.typeOf(id).bits >= function_.types()[type].bits;
      };
      return std::ranges::all_of(sources, isWideEnough) ? grow(sources, type, depth + 1) : gathered;
    }
    const bool isNarrowed = function_[lanes[0]].type != type;
    const auto price = vectorCostOf(target_, op, shapeOf(type));
    if (!price || is(op, kMayTrap) || (!is(op, kBinary) && op != Op::FNeg && op != Op::FAbs) ||
        (isNarrowed && op != Op::Add && op != Op::Sub && op != Op::Mul && !isBitwise(op)))
      return gathered;
    Bundle computed{Bundle::Computed, lanes, type, {}, saved - static_cast<int>(*price)};
    for (unsigned i = 0; i < function_[lanes[0]].operandCount; ++i) {
      const Lanes operands = operandsOf(lanes, i);
      if (isShift(op) && i == 1 && std::ranges::count(operands, operands[0]) != lanes_)
        return gathered;
      computed.gain += computed.operands.emplace_back(grow(operands, type, depth + 1)).gain;
    }
    return computed.gain > gathered.gain ? computed : gathered;
  }

  Access scalarAccessOf(ValueId first) const { return {function_[first].align()}; }

  ValueId emit(Builder& build, const Bundle& bundle) {
    const TypeId type = function_.types().vector(bundle.laneType, lanes_);
    const ValueId first = bundle.lanes[0];
    if (bundle.kind == Bundle::Loaded)
      return build.load(type, function_.operand(first, 0), scalarAccessOf(first));
    if (bundle.kind == Bundle::Computed) {
      Flags flags = kContract | kFastMath;
      for (const ValueId id : bundle.lanes) flags &= function_[id].flags;
      Lanes operands;
      for (const Bundle& operand : bundle.operands) operands.push_back(emit(build, operand));
      return build.add({.op = function_[first].op, .flags = flags, .type = type}, operands);
    }
    if (std::ranges::count(bundle.lanes, first) == lanes_)
      return build.splat(type, build.resize(first, bundle.laneType, false));
    ValueId vector = function_.undef(type);
    for (unsigned i = 0; i < lanes_; ++i)
      vector = build.insertElement(vector, build.resize(bundle.lanes[i], bundle.laneType, false),
                                   build.constant(kI32, i));
    return vector;
  }

  bool pack(std::span<const Store> stores) {
    lanes_ = stores.size();
    const auto price = costOfAccess(stores[0].id, stores[0].type);
    if (!price) return false;
    place_ = lastOf(stores);
    stores_.clear();
    Lanes values;
    for (const Store& store : stores) {
      stores_.push_back(store.id);
      values.push_back(function_.operand(store.id, 0));
    }
    if (!std::ranges::all_of(stores_, [&](ValueId id) { return canMoveDown(id); })) return false;
    const Bundle tree = grow(values, stores[0].type, 0);
    if (tree.gain + static_cast<int>(lanes_) - *price < kLeastGain) return false;

    unit_.remark(stores[0].id, "joined {} adjacent stores into one vector store", lanes_);
    Builder build(function_, place_);
    const ValueId vector = emit(build, tree);
    build.store(vector, function_.operand(stores[0].id, 1), scalarAccessOf(stores[0].id));
    for (const ValueId id : stores_) function_.erase(id);
    return true;
  }

  Unit& unit_;
  Function& function_;
  const TargetInfo& target_;
  AliasAnalysis& aliasing_;
  unsigned lanes_ = 0;
  Lanes stores_;
  ValueId place_;
};

}  // namespace
}  // namespace vectorize

bool vectorizeSlp(Unit& unit) {
  if (unit.module.target.vectorShapes.empty() || !unit.module.target.loopModel) return false;
  vectorize::SlpVectorizer vectorizer(unit);
  bool changed = false;
  for (const BlockId block : unit.function.blocks()) changed |= vectorizer.run(block);
  unit.needsCleanUp |= changed;
  return changed;
}

}  // namespace dagcc::ir
