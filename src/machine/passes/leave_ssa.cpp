// SSA destruction by parallel copies (Briggs, Cooper, Harvey and Simpson, 1998), and the
// two-address form of tied operands. The allocator's coalescer then removes most of the copies.
//
//     B:  %2 = phi %0, %1       =>      P:  %2 = copy %0; b B
//                                       Q:  %2 = copy %1; b B
//
// A block's phis take their values all at once, so each incoming edge gets one parallel copy. No
// edge is critical, so that copy can stand at the end of the predecessor.
#include <algorithm>

#include "machine/debug/notes.h"
#include "machine/passes/passes.h"

namespace dagcc::machine {
namespace {

struct Move {
  Reg to, from;
};

// Orders the moves so that none overwrites what a later one reads. `readers` is all zero on entry
// and on exit.
void emitParallelCopy(const Emitter& emit, std::vector<Move>& moves,
                      std::vector<uint32_t>& readers) {
  const auto readersOf = [&](Reg reg) -> uint32_t& { return readers[reg.virtualIndex()]; };
  for (const Move& move : moves) ++readersOf(move.from);
  while (!moves.empty()) {
    const size_t emitted = std::erase_if(moves, [&](const Move& move) {
      if (readersOf(move.to) != 0) return false;
      emit(kCopy, {move.to, move.from});
      --readersOf(move.from);
      return true;
    });
    if (emitted != 0) continue;
    // Only cycles are left, in which each register has one reader. Break one with a spare.
    Reg& source = moves.front().from;
    const Reg spare = emit.function.newRegister(emit.function.classOf(source));
    emit(kCopy, {spare, source});
    readersOf(source) = 0;
    readers.resize(spare.virtualIndex() + 1);
    readersOf(spare) = 1;
    source = spare;
  }
}

void replacePhis(Function& fn, BlockId id, std::vector<uint32_t>& readers) {
  Block& block = fn.blocks[id];
  const auto phisEnd =
      std::ranges::find_if(block.instrs, [](const Instr& instr) { return instr.opcode != kPhi; });
  if (phisEnd == block.instrs.begin()) return;
  const std::vector<Instr> phis(block.instrs.begin(), phisEnd);
  block.instrs.erase(block.instrs.begin(), phisEnd);

  std::vector<Move> moves;
  for (size_t i = 0; i < block.preds.size(); ++i) {
    for (const Instr& phi : phis) {
      const Move move{fn.operands(phi)[0].reg(), fn.operands(phi)[i + 1].reg()};
      if (move.to != move.from) moves.push_back(move);
    }
    std::vector<Instr>& instrs = fn.blocks[block.preds[i]].instrs;
    const Instr jump = instrs.back();
    instrs.pop_back();
    emitParallelCopy({fn, instrs, jump.loc}, moves, readers);
    instrs.push_back(jump);
  }
}

// In SSA form a copy is only another name for its source. Left in, it could not be coalesced while
// both names are in use.
void removeCopies(Function& fn) {
  std::vector<Reg> sourceOf(fn.virtualClasses.size());
  const auto resolve = [&](Reg reg) {
    return reg.isVirtual() && sourceOf[reg.virtualIndex()] ? sourceOf[reg.virtualIndex()] : reg;
  };
  size_t removed = 0;
  for (const BlockId block : fn.order) {
    removed += std::erase_if(fn.blocks[block].instrs, [&](const Instr& instr) {
      if (instr.opcode != kCopy) return false;
      const Reg to = fn.operands(instr)[0].reg();
      const Reg from = fn.operands(instr)[1].reg();
      if (!to.isVirtual() || !from.isVirtual() || fn.classOf(to) != fn.classOf(from)) return false;
      sourceOf[to.virtualIndex()] = resolve(from);
      return true;
    });
  }
  if (removed == 0) return;
  if (fn.debug) {
    for (auto& [value, holder] : fn.debug->holders)
      std::ranges::transform(holder.names, holder.names.begin(), resolve);
  }
  for (Operand& operand : fn.operandPool) {
    if (operand.reg()) operand.setReg(resolve(operand.reg()));
  }
}

// `d = op a` with `a` tied to `d` becomes `d = a; d = op d`.
void copyTiedOperands(Function& fn, Block& block, std::vector<Instr>& scratch) {
  scratch.clear();
  for (const Instr& instr : block.instrs) {
    for (unsigned i = 0; i < instr.operandCount; ++i) {
      if (fn.operands(instr)[i].tiedTo < 0) continue;
      const Reg result = fn.operands(instr)[fn.operands(instr)[i].tiedTo].reg();
      if (fn.machine.classes[fn.classOf(result)].tupleSize > 1) {
        // A tuple cannot be copied, but it has only just been packed.
        fn.operands(scratch.back())[0].setReg(result);
      } else {
        Emitter{fn, scratch, instr.loc}(kCopy, {result, fn.operands(instr)[i].reg()});
      }
      fn.operands(instr)[i].setReg(result);
    }
    scratch.push_back(instr);
  }
  if (scratch.size() != block.instrs.size()) block.instrs = scratch;
}

}  // namespace

void leaveSsa(Function& function) {
  removeCopies(function);
  if (function.debug) nameOperands(function);
  std::vector<uint32_t> readers(function.virtualClasses.size());
  std::vector<Instr> scratch;
  for (const BlockId block : function.order) {
    replacePhis(function, block, readers);
    copyTiedOperands(function, function.blocks[block], scratch);
  }
  function.form = Form::Virtual;
}

}  // namespace dagcc::machine
