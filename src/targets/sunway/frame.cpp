// Prologues and epilogues. Every frame is a multiple of 32 bytes.
#include "machine/frame/frame.h"

#include <algorithm>

#include "support/text.h"
#include "targets/sunway/sunway.h"

namespace dagcc::sunway {
namespace {

using machine::Emitter;
using machine::Instr;

constexpr uint64_t kFrameAlign = 32;

void addConstant(const Emitter& emit, Reg to, Reg from, int64_t amount) {
  if (highPart(amount) != 0) emit(LDIH, {to, std::exchange(from, to), amount - lowPart(amount)});
  if (lowPart(amount) != 0 || to != from) emit(LDI, {to, from, lowPart(amount)});
}

void resolveLargeOffset(const Emitter& emit, Instr instr, unsigned position, Reg base,
                        int64_t offset, const UnitSet& /*busy*/) {
  const bool takesLowPart =
      emit.function.desc(instr).operand(position + 1).canEncode(lowPart(offset));
  const int64_t rest = takesLowPart ? lowPart(offset) : 0;
  addConstant(emit, kScratch, base, offset - rest);
  emit.function.operands(instr)[position].setReg(kScratch);
  emit.function.operands(instr)[position + 1].value = rest;
  emit.out.push_back(instr);
}

bool usesGp(const machine::Function& function) {
  return std::ranges::any_of(function.order, [&](machine::BlockId block) {
    return std::ranges::any_of(function.blocks[block].instrs, [&](const Instr& instr) {
      return instr.opcode == machine::kInlineAsm ||  // It may, without saying so.
             function.unitsRead(instr).intersects(unitOf(kGlobalPointer));
    });
  });
}

// The stack pointer moves in two steps, around the saving of registers, unless one step reaches
// all.
struct Layout {
  machine::FramePlan plan;
  int64_t firstStep = 0, secondStep = 0;
  int64_t saveOffset = 0;  // From the stack pointer after the first step.
};

Layout layOut(machine::Function& function) {
  const machine::FramePlan plan = machine::planFrame(function);
  const uint64_t top = function.frame.saveAreaBytes + plan.saved.size() * 8;
  const auto whole = static_cast<int64_t>(alignUp(plan.localBytes + top, kFrameAlign));
  if (!plan.hasFramePointer && !plan.probes && isDisplacement(whole))
    return {plan, whole, 0, static_cast<int64_t>(plan.localBytes)};
  return {plan, static_cast<int64_t>(alignUp(top, kFrameAlign)),
          static_cast<int64_t>(alignUp(plan.localBytes, kFrameAlign))};
}

void transferSaved(const Emitter& emit, const Layout& layout, Opcode forInteger, Opcode forFloat) {
  int64_t offset = layout.saveOffset;
  for (const unsigned unit : layout.plan.saved) {
    emit(unit < fpr(0).id ? forInteger : forFloat, {Reg{unit}, kStackPointer, offset});
    offset += 8;
  }
}

// The stack is touched at both ends of the new space, and once in each page between.
void allocateWithProbes(const Emitter& emit, int64_t bytes) {
  const int64_t rest = bytes % static_cast<int64_t>(ir::kProbeInterval);
  emit(LDL, {kScratch, kStackPointer, int64_t{0}});
  if (bytes != rest) {
    addConstant(emit, kScratch, kStackPointer, rest - bytes);
    emit(PROBE, {gpr(1), kScratch});
  }
  addConstant(emit, kStackPointer, kStackPointer, -rest);
  emit(STL, {kZero, kStackPointer, int64_t{0}});
}

void emitPrologue(const Emitter& emit, const Layout& layout) {
  addConstant(emit, kStackPointer, kStackPointer, -layout.firstStep);
  transferSaved(emit, layout, STL, FSTD);
  if (layout.plan.hasFramePointer) emit(MOV, {kFramePointer, kStackPointer});
  layout.plan.probes ? allocateWithProbes(emit, layout.secondStep)
                     : addConstant(emit, kStackPointer, kStackPointer, -layout.secondStep);
  if (const auto align = static_cast<int64_t>(layout.plan.realignTo);
      align != 0 && isLiteral(align - 1)) {
    emit(BIC, {kStackPointer, kStackPointer, align - 1});
  } else if (align != 0) {
    addConstant(emit, kScratch, kZero, -align);
    emit(AND, {kStackPointer, kStackPointer, kScratch});
  }
  if (layout.plan.hasBasePointer) emit(MOV, {kBasePointer, kStackPointer});
}

// A caller that shares our gp skips the first two instructions, so these must set it.
void markEntry(machine::Function& function, size_t prologueLength) {
  const bool needsGp = usesGp(function);
  const SourceLoc loc = function.module[function.global].loc;
  std::vector<Instr>& entry = function.blocks[function.order.front()].instrs;
  const machine::Operand flag(int64_t{needsGp ? 1 : 0});
  entry.insert(entry.begin() + prologueLength, function.make(PROLOGUE, {&flag, 1}, loc));
  if (needsGp) entry.insert(entry.begin(), function.make(SETGP, {}, loc));
}

void emitEpilogue(const Emitter& emit, const Layout& layout, Instr leave) {
  if (layout.plan.hasFramePointer) {
    emit(MOV, {kStackPointer, kFramePointer});
  } else {
    addConstant(emit, kStackPointer, kStackPointer, layout.secondStep);
  }
  transferSaved(emit, layout, LDL, FLDD);
  addConstant(emit, kStackPointer, kStackPointer, layout.firstStep);
  emit.out.push_back(leave);
}

// Call frame information, from which the assembler makes the function's entry in .eh_frame.
std::string unwindDirectives(const machine::Frame& frame, const Layout& layout) {
  std::string text = "\t.cfi_startproc\n";
  append(text, "\t.cfi_def_cfa {}, {}\n",
         (frame.hasFramePointer ? kFramePointer : kStackPointer).id, frame.size);
  int64_t offset = layout.saveOffset - layout.firstStep;
  for (const unsigned unit : layout.plan.saved) {
    append(text, "\t.cfi_offset {}, {}\n", unit, offset);
    offset += 8;
  }
  return text;
}

}  // namespace

void buildFrame(machine::Function& function) {
  const Layout layout = layOut(function);
  function.frame.fixedBytes = layout.firstStep + layout.secondStep + layout.plan.realignTo;
  function.frame.size = layout.firstStep + (layout.plan.hasFramePointer ? 0 : layout.secondStep);
  if (function.module[function.global].has(ir::kHasUnwindTable))
    function.frame.unwindDirectives = unwindDirectives(function.frame, layout);
  machine::resolveSlots(function, layout.plan, resolveLargeOffset);
  const size_t atEntry = machine::addPrologueAndEpilogues(
      function, [&](const Emitter& emit) { emitPrologue(emit, layout); },
      [&](const Emitter& emit, Instr leave) { emitEpilogue(emit, layout, leave); });
  markEntry(function, atEntry);
}

}  // namespace dagcc::sunway
