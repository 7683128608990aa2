// Tail merging, or cross-jumping (Wulf and others, "The Design of an Optimizing Compiler", 1975):
// basic blocks that end in the same instructions share one copy of them.
//
//     A:  mov r1, #1; bl f; b X        =>        A:  mov r1, #1; b T
//     B:  mov r1, #2; bl f; b X                  B:  mov r1, #2
//                                                T:  bl f; b X
//
// Sorting the blocks by their instructions, from the last backwards, puts those with a long common
// tail next to each other. The longest tails are merged first, so shorter ones are found in them.
#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "machine/debug/notes.h"
#include "machine/emit/call_frames.h"
#include "machine/ir/branches.h"
#include "machine/passes/passes.h"
#include "support/hash_index.h"
#include "support/union_find.h"

namespace dagcc::machine {
namespace {

// Merging adds a jump to one path. One that runs on every call must save this many instructions.
constexpr float kPriceOfJump = 50, kPriceOfJumpInLoop = 200;
constexpr unsigned kMostRounds = 3;

// The hashes decide which blocks are tried together. A symbol's own number depends on the rest of
// the module, so symbols are numbered again in the order in which the function names them.
class InstrHasher {
 public:
  explicit InstrHasher(const Function& function) : fn_(function) {
    for (const BlockId id : function.order) {
      for (const Instr& instr : function.blocks[id].instrs) {
        for (const Operand& operand : function.operands(instr)) {
          if (isOfModule(operand)) numbers_.try_emplace(keyOf(operand), numbers_.size());
        }
      }
    }
  }

  uint64_t operator()(const Instr& instr) const {
    uint64_t hash = instr.opcode;
    for (const Operand& operand : fn_.operands(instr)) {
      const uint32_t index = isOfModule(operand) ? numbers_.at(keyOf(operand)) : operand.index;
      hash = hashMix(hashMix(hash, index), operand.value);
    }
    return hash;
  }

 private:
  static bool isOfModule(const Operand& operand) {
    return operand.kind == Operand::Global || operand.kind == Operand::ExternalSymbol;
  }
  static uint64_t keyOf(const Operand& operand) {
    return uint64_t{operand.kind} << 32 | operand.index;
  }

  const Function& fn_;
  std::unordered_map<uint64_t, uint32_t> numbers_;
};

bool areSame(const Function& fn, const Instr& a, const Instr& b) {
  const auto isSameOperand = [](const Operand& x, const Operand& y) {
    return x.sameAs(y) && x.lane == y.lane;
  };
  return a.opcode == b.opcode && a.predicate == b.predicate && a.memory == b.memory &&
         a.frameRule == b.frameRule &&
         std::ranges::equal(fn.operands(a), fn.operands(b), isSameOperand);
}

// Later passes assume that the flags are not live from one block to the next.
bool needsFlags(const Function& fn, std::span<const Instr> tail) {
  for (const Instr& instr : tail) {
    if (instr.predicate || fn.desc(instr).has(kReadsFlags)) return true;
    if (fn.desc(instr).has(kSetsFlags)) return false;
  }
  return false;
}

class TailMerger {
 public:
  explicit TailMerger(Function& function) : fn_(function), ruleAtStart_(function.blocks.size()) {
    const std::vector<FrameRule> rules = frameRulesOf(function);
    size_t position = 0;
    for (const BlockId id : function.order) {
      ruleAtStart_[id] = rules[position];
      position += function.blocks[id].instrs.size();
    }
  }

  bool run() {
    std::vector<BlockId> holders = sortedByTail();
    if (holders.size() < 2) return false;
    std::vector<size_t> lengths, gaps(holders.size() - 1);
    for (size_t i = 1; i < holders.size(); ++i)
      lengths.push_back(commonLength(holders[i - 1], holders[i]));
    std::iota(gaps.begin(), gaps.end(), 0);
    std::erase_if(gaps, [&](size_t gap) { return lengths[gap] < 2; });
    std::ranges::stable_sort(gaps, std::greater(), [&](size_t gap) { return lengths[gap]; });
    // Each run of neighbours has one block that holds their common tail.
    UnionFind runs(holders.size());
    for (const size_t gap : gaps) {
      const BlockId holder = merge(holders[runs.find(gap)], holders[runs.find(gap + 1)]);
      runs.merge(runs.find(gap), runs.find(gap + 1));
      holders[runs.find(gap)] = holder;
    }
    return changed_;
  }

 private:
  std::vector<BlockId> sortedByTail() const {
    std::vector<BlockId> blocks = fn_.order;
    // Each computed goto is about to get its own indirect jump.
    std::erase_if(blocks, [&](BlockId id) {
      const Block& block = fn_.blocks[id];
      return block.succs.size() > 2 ||
             (!fn_.favorsSize() && block.succs.size() == 1 &&
              fn_.blocks[block.succs[0]].instrs.back().opcode == fn_.machine.indirectJump);
    });
    const InstrHasher hash(fn_);
    IdVector<BlockId, uint64_t> lastHash(fn_.blocks.size());
    for (const BlockId id : blocks) lastHash[id] = hash(fn_.blocks[id].instrs.back());
    std::ranges::stable_sort(blocks, [&](BlockId a, BlockId b) {
      if (lastHash[a] != lastHash[b]) return lastHash[a] < lastHash[b];
      const std::vector<Instr>& left = fn_.blocks[a].instrs;
      const std::vector<Instr>& right = fn_.blocks[b].instrs;
      return std::ranges::lexicographical_compare(left.rbegin(), left.rend(), right.rbegin(),
                                                  right.rend(), {}, std::cref(hash),
                                                  std::cref(hash));
    });
    return blocks;
  }

  size_t commonLength(BlockId a, BlockId b) const {
    const std::vector<Instr>& left = fn_.blocks[a].instrs;
    const std::vector<Instr>& right = fn_.blocks[b].instrs;
    const auto isSame = [&](const Instr& x, const Instr& y) { return areSame(fn_, x, y); };
    return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend(), isSame).first -
           left.rbegin();
  }

  std::span<Instr> tailOf(BlockId id, size_t length) const {
    return std::span(fn_.blocks[id].instrs).last(length);
  }

  FrameRule ruleBeforeTail(BlockId id, size_t length) const {
    const std::vector<Instr>& instrs = fn_.blocks[id].instrs;
    for (size_t i = instrs.size() - length; i-- > 0;) {
      if (instrs[i].frameRule != 0) return fn_.frame.rules[instrs[i].frameRule - 1];
    }
    return ruleAtStart_[id];
  }

  bool isWhole(BlockId id, size_t length) const {
    return fn_.blocks[id].instrs.size() == length && id != fn_.order.front();
  }

  bool isProfitable(BlockId rarer, BlockId other, size_t length) const {
    float saved = isWhole(rarer, length) ? 0 : -1;
    for (const Instr& instr : tailOf(rarer, length)) saved += fn_.desc(instr).lineCount;
    if (fn_.favorsSize()) return saved > 0;
    const Block& block = fn_.blocks[rarer];
    if (isWhole(rarer, length) && isWhole(other, length)) return saved > 0;
    return saved > block.frequency * (block.loop ? kPriceOfJumpInLoop : kPriceOfJump);
  }

  // Gives the block that holds the common tail afterwards.
  BlockId merge(BlockId kept, BlockId cut) {
    if (fn_.blocks[kept].frequency < fn_.blocks[cut].frequency) std::swap(kept, cut);
    size_t length = commonLength(kept, cut);
    while (length > 0 && needsFlags(fn_, tailOf(kept, length))) --length;
    const auto cutsTerminators = [&](BlockId id) {
      return fn_.firstTerminator(id) + length < fn_.blocks[id].instrs.size();
    };
    if (length < 2 || fn_.blocks[kept].succs != fn_.blocks[cut].succs || cutsTerminators(kept) ||
        cutsTerminators(cut) || ruleBeforeTail(kept, length) != ruleBeforeTail(cut, length) ||
        !isProfitable(cut, kept, length))
      return kept;
    fn_.remark(tailOf(cut, length).front().loc, "shared this code with a block that ends alike");
    const BlockId shared = isWhole(kept, length) ? kept : splitOffTail(kept, length);
    for (Instr& instr : fn_.blocks[shared].instrs) noteShared(fn_, instr);
    fn_.blocks[shared].frequency += fn_.blocks[cut].frequency;
    replaceTail(cut, length, shared);
    changed_ = true;
    return shared;
  }

  BlockId splitOffTail(BlockId id, size_t length) {
    Block tail = fn_.blocks[id];
    tail.instrs.erase(tail.instrs.begin(), tail.instrs.end() - length);
    ruleAtStart_.add(ruleBeforeTail(id, length));
    fn_.order.push_back(fn_.blocks.add(std::move(tail)));
    replaceTail(id, length, fn_.order.back());
    return fn_.order.back();
  }

  void replaceTail(BlockId id, size_t length, BlockId shared) {
    Block& block = fn_.blocks[id];
    const SourceLoc loc = tailOf(id, length).front().loc;
    block.instrs.resize(block.instrs.size() - length);
    Emitter{fn_, block.instrs, loc}(fn_.machine.jump, {shared});
    block.succs = {shared};
    block.branchProbability = 1;
  }

  Function& fn_;
  IdVector<BlockId, FrameRule> ruleAtStart_;
  bool changed_ = false;
};

}  // namespace

// Once whole blocks are merged, their predecessors may end alike too.
void mergeTails(Function& function) {
  for (unsigned round = 0; round < kMostRounds && function.order.size() > 2; ++round) {
    if (!TailMerger(function).run()) break;
    bypassEmptyBlocks(function);
  }
}

}  // namespace dagcc::machine
