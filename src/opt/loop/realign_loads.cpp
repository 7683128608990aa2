// Software-pipelined realignment (Eichenberger, Wu and O'Brien, 2004) for vector loops that were
// written by hand. A misaligned vector takes two aligned blocks, and its second is the next
// vector's first. So a loop that reads consecutive vectors need load only one block for each.
//
//     loop:  v = splice(block(p), block(p + 31))    =>    loop:  new = load q;  v = slide(old, new)
//            p += 32                                             old = new;  q += 32
//
// As in the vectorizer, each vector loads the block of its *last* lane, so no block is read that
// holds none of the data. The loop must not write what it reads.
#include <algorithm>

#include "analysis/induction/scalar_evolution.h"
#include "analysis/memory/aliasing.h"
#include "analysis/memory/alignment.h"
#include "ir/loop_model.h"
#include "opt/loop/plain_accesses.h"
#include "opt/passes.h"
#include "opt/utils/each_loop.h"

namespace dagcc::ir {
namespace {

constexpr size_t kMostAccesses = 64;

class Realigner {
 public:
  Realigner(Unit& unit, const Dominators& dominators, const SimpleLoop& loop)
      : unit_(unit),
        function_(unit.function),
        dominators_(dominators),
        loop_(loop),
        evolution_(function_, loop) {}

  bool run() {
    std::optional<PlainAccesses> accesses = plainAccessesOf(unit_, loop_);
    if (!accesses) return false;
    stores_ = std::move(accesses->stores);
    std::vector<ValueId>& loads = accesses->loads;
    std::erase_if(loads, [&](ValueId load) { return !isMisalignedVector(load); });
    if (stores_.size() + loads.size() > kMostAccesses) return false;
    for (const ValueId load : loads) {
      const auto address = evolution_.of(function_.operand(load, 0));
      if (address && runsEveryIteration(loop_, function_, dominators_, function_[load].block) &&
          isUnchanged(load))
        candidates_.push_back({load, *address});
    }
    bool changed = false;
    for (const Candidate& first : candidates_) changed |= realign(streamFrom(first), first.address);
    return changed;
  }

 private:
  struct Candidate {
    ValueId load;
    AddRec address;
  };

  bool isMisalignedVector(ValueId load) const {
    const Type& type = function_.typeOf(load);
    if (!type.isVector()) return false;
    const Shape shape{function_.types()[type.element].isFloat(), type.bits,
                      static_cast<unsigned>(type.count)};
    const uint64_t align =
        inferAlignment(unit_.module, function_, function_.operand(load, 0), function_[load].align())
            .bytes();
    return std::ranges::count(unit_.module.target.vectorShapes, shape) != 0 &&
           align >= type.bits / 8 && align < type.size;
  }

  bool isUnchanged(ValueId load) {
    const Location read = accessedBy(function_, load);
    if (std::ranges::none_of(stores_, [&](ValueId store) {
          return unit_.aliasing().mayShareObject(read, accessedBy(function_, store));
        }))
      return true;
    unit_.missed(load, "this load takes two blocks, since the loop may write what it reads");
    return false;
  }

  // The loads, from this one on, that cover one iteration's step. Empty if there is a gap.
  std::vector<ValueId> streamFrom(const Candidate& first) const {
    const Value& load = function_[first.load];
    const auto size = static_cast<int64_t>(function_.types()[load.type].size);
    const int64_t step = first.address.step.asConstant().value_or(0);
    std::vector<ValueId> stream;
    for (int64_t offset = 0; load.block && step % size == 0 && offset < step; offset += size) {
      const auto next = std::ranges::find_if(candidates_, [&](const Candidate& each) {
        return function_[each.load].block == load.block && function_[each.load].type == load.type &&
               each.address == AddRec{first.address.start + offset, first.address.step};
      });
      if (next == candidates_.end()) return {};
      stream.push_back(next->load);
    }
    return stream;
  }

  // A phi of the loop, whose value from the latch is still to be set.
  ValueId carry(ValueId first) {
    const ValueId operands[] = {first, first};
    return Builder(function_).phi(loop_.header, function_[first].type, operands);
  }
  void setNext(ValueId phi, ValueId next) {
    function_.setOperand(phi, function_.predecessorIndex(loop_.header, loop_.latch), next);
  }

  bool realign(const std::vector<ValueId>& stream, const AddRec& address) {
    if (stream.empty()) return false;
    const TypeId type = function_[stream[0]].type;
    const uint64_t size = function_.types()[type].size, laneSize = function_.types()[type].bits / 8;
    Builder ahead(function_, function_.terminator(loop_.preheader));
    const auto word = [&](uint64_t n) { return ahead.constant(function_.types().intPtr(), n); };
    const auto offsetInBlock = [&](ValueId at) {
      return ahead.binary(Op::And, ahead.cast(Op::PtrToInt, at, function_.types().intPtr()),
                          word(size - 1));
    };
    const auto blockOf = [&](ValueId at) {
      return ahead.ptrAdd(at, ahead.binary(Op::Sub, word(0), offsetInBlock(at)), 0);
    };
    const ValueId first = evolution_.buildAt(ahead, kPtr, address);
    const ValueId last = ahead.ptrAdd(first, word(size - laneSize), 0);
    const ValueId lastLane = ahead.binary(Op::LShr, offsetInBlock(last), word(floorLog2(laneSize)));
    const ValueId count = ahead.resize(ahead.binary(Op::Add, lastLane, word(1)), kI32, false);
    const ValueId pointer = carry(blockOf(last));
    const ValueId carried = carry(ahead.load(type, blockOf(first), {size}));

    Builder build(function_, function_.firstNonPhi(function_[stream[0]].block));
    std::vector<ValueId> vectors;
    ValueId before = carried, next = pointer;
    for (const ValueId load : stream) {
      unit_.remark(load, "this load shares a block with the one before it");
      const ValueId block = build.load(type, next, {size});
      vectors.push_back(build.add({.op = Op::Slide, .type = type}, {before, block, count}));
      before = block;
      next = build.ptrAdd(pointer, word(vectors.size() * size), 0);
    }
    for (size_t i = 0; i < stream.size(); ++i) function_.replace(stream[i], vectors[i]);
    setNext(carried, before);
    setNext(pointer, next);
    return true;
  }

  Unit& unit_;
  Function& function_;
  const Dominators& dominators_;
  const SimpleLoop& loop_;
  ScalarEvolution evolution_;
  std::vector<ValueId> stores_;
  std::vector<Candidate> candidates_;
};

}  // namespace

bool realignLoads(Unit& unit) {
  const LoopModel* model = unit.module.target.loopModel;
  if (!model || !model->needsAlignment || !unit.program.options.allows("misaligned-lowering"))
    return false;
  const bool changed =
      changeInnermostLoops(unit, [&](const Dominators& dominators, const SimpleLoop& loop) {
        return Realigner(unit, dominators, loop).run();
      });
  unit.needsCleanUp |= changed;
  return changed;
}

}  // namespace dagcc::ir
