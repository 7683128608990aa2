// Load and store merging, as in LLVM's ARMLoadStoreOptimizer: one instruction moves adjacent words.
//
//     ldr r2, [r0, #8]; ldr r3, [r0, #12]             =>    ldrd r2, r3, [r0, #8]
//     str r1, [sp]; str r4, [sp, #4]; str r6, [sp, #8]  =>    stm sp, {r1, r4, r6}
//
// `ldrd` needs an even register and the next, and `ldm` rising ones. So before allocation the
// accesses that could merge ask for such a pair. Unlike `ldr`, both fault on a misaligned address.
// So at that point an access also loses any alignment that cannot be proved.
#include <algorithm>

#include "machine/debug/notes.h"
#include "targets/armv7/armv7.h"
#include "targets/armv7/passes/word_alignment.h"

namespace dagcc::armv7 {
namespace {

using machine::Function;
using machine::Instr;
using machine::Operand;

constexpr size_t kWindow = 8;  // How many instructions an access may move past.

bool isAlignedWord(const Instr& instr) {
  return instr.memory.bytes == 4 && instr.memory.align >= 4 && !instr.memory.isVolatile;
}
bool isMergeable(const Instr& instr) {
  return (instr.opcode == LDR || instr.opcode == STR) && isAlignedWord(instr);
}

struct Word {
  Reg reg;
  Operand base;
  int64_t offset;
};

Word wordOf(const Function& fn, const Instr& instr) {
  const std::span<const Operand> operands = fn.operands(instr);
  return {operands[0].reg(), operands[1], operands[2].value};
}

// If an indexed access's address is computed anyway, to reach the next word, it uses that too.
//
//     ldr a, [p, i]; add q, p, i; ldr b, [q, #4]    =>    add q, p, i; ldr a, [q]; ldr b, [q, #4]
void shareAddress(Function& fn, const WordAlignment& proven, std::vector<Instr>& instrs,
                  size_t at) {
  const Instr access = instrs[at];
  const bool loads = access.opcode == LDRr || access.opcode == LDRrs;
  if ((!loads && access.opcode != STRr && access.opcode != STRrs) || !isAlignedWord(access)) return;
  const Opcode adds = access.opcode == LDRr || access.opcode == STRr ? ADDrr : ADDrs;
  const auto first = instrs.begin() + (at - std::min(at, 2 * kWindow));
  const auto last = instrs.begin() + std::min(instrs.size(), at + kWindow);
  const auto sum = std::find_if(first, last, [&](const Instr& instr) {
    return instr.opcode == adds &&
           std::ranges::equal(fn.operands(instr).subspan(1), fn.operands(access).subspan(1),
                              &Operand::sameAs);
  });
  if (sum == last || !proven.isAligned(fn.operands(*sum)[0])) return;
  const Operand operands[] = {fn.operands(access)[0], fn.operands(*sum)[0].reg(), int64_t{0}};
  const auto isNeighbour = [&](const Instr& instr) {
    return isMergeable(instr) && (instr.opcode == LDR) == loads &&
           wordOf(fn, instr).base.sameAs(operands[1]) && std::abs(wordOf(fn, instr).offset) == 4;
  };
  if (std::none_of(sum, last, isNeighbour)) return;
  changeOpcode(fn, instrs[at], loads ? LDR : STR, operands);
  if (sum > instrs.begin() + at) std::rotate(instrs.begin() + at, sum, sum + 1);
}

void dropUnprovenAlignment(const Function& fn, const WordAlignment& proven, Instr& instr) {
  if (!isMergeable(instr)) return;
  const Word word = wordOf(fn, instr);
  if (!proven.isAligned(word.base) || word.offset % 4 != 0) instr.memory.align = 1;
}

void hintPairsIn(Function& fn, std::span<const Instr> instrs) {
  for (size_t i = 0; i < instrs.size(); ++i) {
    if (!isMergeable(instrs[i])) continue;
    const Word one = wordOf(fn, instrs[i]);
    for (const Instr& later : instrs.subspan(i + 1, std::min(kWindow, instrs.size() - i - 1))) {
      if (later.opcode != instrs[i].opcode || !isMergeable(later)) continue;
      const Word other = wordOf(fn, later);
      if (!one.base.sameAs(other.base) || std::abs(one.offset - other.offset) != 4 ||
          !one.reg.isVirtual() || !other.reg.isVirtual())
        continue;
      fn.pairHints.push_back(one.offset < other.offset ? machine::RegisterPair{one.reg, other.reg}
                                                       : machine::RegisterPair{other.reg, one.reg});
    }
  }
}

class AccessMerger {
 public:
  AccessMerger(Function& function, std::vector<Instr>& instrs) : fn_(function), instrs_(instrs) {}

  void run() {
    for (size_t i = 0; i < instrs_.size(); ++i) {
      while (isMergeable(instrs_[i]) && mergeFrom(i)) {
      }
    }
  }

 private:
  using Run = SmallVector<size_t, 8>;  // The positions of accesses, in the order of their words.

  Word wordAt(size_t position) const { return wordOf(fn_, instrs_[position]); }

  // Tries the longest run of words around the one at `start` first.
  bool mergeFrom(size_t start) {
    Run run{start};
    const Word first = wordAt(start);
    for (bool grew = true; std::exchange(grew, false);) {
      for (size_t i = start + 1; i < std::min(instrs_.size(), start + run.size() + kWindow); ++i) {
        if (instrs_[i].opcode != instrs_[start].opcode || !isMergeable(instrs_[i])) continue;
        const Word word = wordAt(i), lowest = wordAt(run.front()), highest = wordAt(run.back());
        const bool follows = word.offset == highest.offset + 4 && word.reg.id > highest.reg.id;
        const bool precedes = word.offset == lowest.offset - 4 && word.reg.id < lowest.reg.id;
        if (!word.base.sameAs(first.base) || (!follows && !precedes)) continue;
        run.insert(follows ? run.end() : run.begin(), i);
        grew = true;
      }
    }
    for (size_t length = run.size(); length >= 2; --length) {
      for (size_t from = 0; from + length <= run.size(); ++from) {
        const Run part(std::span<const size_t>{run.begin() + from, length});
        if (part.contains(start) && merge(part)) return true;
      }
    }
    return false;
  }

  bool merge(const Run& run) {
    const bool loads = instrs_[run[0]].opcode == LDR;
    const Word low = wordAt(run[0]);
    const int64_t end = low.offset + 4 * std::ssize(run);
    SmallVector<Operand, 10> registers;
    for (const size_t position : run) registers.push_back(wordAt(position).reg);
    const bool isPair = run.size() == 2 && low.reg.id % 2 == 0 &&
                        registers[1].reg() == low.reg + 1 && isHalfOffset(low.offset);
    const bool isList = low.offset == 0 || low.offset == 4 || end == 0 || end == 4;
    const auto isSpecial = [](const Operand& operand) { return operand.reg() == kSp; };
    if ((!isPair && !isList) || std::ranges::any_of(registers, isSpecial)) return false;

    const auto [earliest, latest] = std::ranges::minmax(run);
    const size_t place = canMeetAt(run, earliest) ? earliest : latest;
    if (place == latest && !canMeetAt(run, latest)) return false;
    const Operand address[] = {low.base, low.offset};
    for (const unsigned i : {0, 1})
      registers.insert(isPair ? registers.end() : registers.begin() + i, address[i]);
    Instr merged = fn_.make(isPair ? (loads ? LDRD : STRD) : (loads ? LDM : STM), registers,
                            instrs_[place].loc);
    fn_.remark(merged.loc,
               loads ? "merged loads of adjacent words" : "merged stores of adjacent words");
    merged.memory = {.bytes = static_cast<uint8_t>(4 * run.size()), .align = 4};
    merged.debugNote = instrs_[place].debugNote;
    if (place != earliest) noteMoved(fn_, merged);
    for (const size_t position : run) {
      if (position != place) mergeNotes(fn_, merged, instrs_[position]);
    }
    instrs_[place] = merged;
    for (size_t i = latest + 1; i-- > earliest;) {
      if (!loads) noteStoreMovedPast(fn_, instrs_[i]);
      if (i != place && run.contains(i)) instrs_.erase(instrs_.begin() + i);
    }
    return true;
  }

  // Whether each access of the run can move to `place`, past whatever lies between.
  bool canMeetAt(const Run& run, size_t place) const {
    const size_t latest = std::ranges::max(run);
    for (const size_t from : run) {
      // They must all see the same base.
      if (from != latest &&
          fn_.unitsWritten(instrs_[from]).intersects(unitsOf(wordAt(from).base.reg())))
        return false;
      for (size_t i = std::min(from, place) + 1; i < std::max(from, place); ++i) {
        if (!run.contains(i) && !areIndependent(instrs_[from], instrs_[i])) return false;
      }
    }
    return true;
  }

  bool areIndependent(const Instr& access, const Instr& other) const {
    const machine::InstrDesc& desc = fn_.desc(other);
    if (desc.has(machine::kIsCall | machine::kHasSideEffects) || other.frameRule != 0 ||
        fn_.unitsWritten(other).intersects(fn_.unitsRead(access) | fn_.unitsWritten(access)) ||
        fn_.unitsRead(other).intersects(fn_.unitsWritten(access)))
      return false;
    if (!desc.has(machine::kMayStore) && (access.opcode == LDR || !desc.has(machine::kMayLoad)))
      return true;
    if (other.opcode < LDR || other.opcode > STRH || other.memory.isVolatile) return false;
    const Word one = wordOf(fn_, access), two = wordOf(fn_, other);
    return one.base.sameAs(two.base) &&
           (one.offset + 4 <= two.offset || two.offset + other.memory.bytes <= one.offset);
  }

  Function& fn_;
  std::vector<Instr>& instrs_;
};

}  // namespace

void hintPairs(Function& function) {
  const WordAlignment proven(function);
  // A register follows its first hint, which should be the most frequent.
  std::vector<machine::BlockId> blocks = function.order;
  std::ranges::stable_sort(blocks, std::greater(),
                           [&](machine::BlockId id) { return function.blocks[id].frequency; });
  for (const machine::BlockId id : blocks) {
    std::vector<Instr>& instrs = function.blocks[id].instrs;
    for (Instr& instr : instrs) dropUnprovenAlignment(function, proven, instr);
    for (size_t i = 0; i < instrs.size(); ++i) shareAddress(function, proven, instrs, i);
    hintPairsIn(function, instrs);
  }
}

void mergeAccesses(Function& function) {
  for (const machine::BlockId id : function.order)
    AccessMerger(function, function.blocks[id].instrs).run();
}

}  // namespace dagcc::armv7
