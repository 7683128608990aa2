// Prologues and epilogues. ra is saved first and s0 next. If s0 is the frame pointer it points just
// above the two, where debuggers and profilers look for the chain of frames.
#include "machine/frame/frame.h"

#include "machine/frame/probes.h"
#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using machine::Emitter;
using machine::FrameDescriber;
using machine::Instr;

void addConstant(const Emitter& emit, Reg to, Reg from, int64_t amount) {
  if (isImm12(amount)) {
    emit(ADDI, {to, from, amount});
  } else {
    emit(LI, {kScratch, amount});
    emit(ADD, {to, from, kScratch});
  }
}

void growStack(const Emitter& emit, FrameDescriber& frame, int64_t bytes) {
  if (bytes == 0) return;
  addConstant(emit, kSp, kSp, -bytes);
  frame.grow(bytes);
}

void resolveLargeOffset(const Emitter& emit, Instr instr, unsigned position, Reg base,
                        int64_t offset, const UnitSet& /*busy*/) {
  addConstant(emit, kScratch, base, offset - lowPart(offset));
  emit.function.operands(instr)[position].setReg(kScratch);
  emit.function.operands(instr)[position + 1].value = lowPart(offset);
  emit.out.push_back(instr);
}

// The stack pointer moves in two steps, around the saving of registers, unless one step reaches
// all.
struct Layout {
  machine::FramePlan plan;
  int64_t firstStep = 0, secondStep = 0;
};

Layout layOut(machine::Function& function) {
  machine::FramePlan plan = machine::planFrame(function);
  if (plan.hasFramePointer) plan.saved |= unitOf(kRa);
  const auto top =
      static_cast<int64_t>(alignUp(function.frame.saveAreaBytes + plan.saved.size() * 8, 16));
  const auto locals = static_cast<int64_t>(plan.localBytes);
  if (!plan.probes && isImm12(top + locals)) return {plan, top + locals, 0};
  return {plan, top, locals};
}

void transferSaved(const Emitter& emit, const Layout& layout, Opcode forInteger, Opcode forFloat) {
  for (const auto [reg, offset] : emit.function.frame.saved)
    emit(reg.id < fpr(0).id ? forInteger : forFloat, {reg, kSp, layout.firstStep + offset});
}

// The stack is touched at both ends of the new space, and once in each page between.
void growStackWithProbes(const Emitter& emit, FrameDescriber& frame, int64_t bytes) {
  const machine::ProbeLoop loop{
      .limit = kScratch,
      .setLimit = [&](int64_t offset) { addConstant(emit, kScratch, kSp, offset); },
      .touchEachPage = [&] { emit(PROBE, {kScratch}); }};
  emit(LD, {kScratch, kSp, int64_t{0}});
  const int64_t rest = machine::probeWholePages(emit, frame, bytes, loop);
  growStack(emit, frame, rest);
  emit(SD, {kZero, kSp, int64_t{0}});
}

void emitPrologue(const Emitter& emit, const Layout& layout) {
  FrameDescriber frame = FrameDescriber::onEntry(emit);
  growStack(emit, frame, layout.firstStep);
  transferSaved(emit, layout, SD, FSD);
  frame.setSavedCount(emit.function.frame.saved.size());
  if (layout.plan.hasFramePointer) {
    const auto size = static_cast<int64_t>(emit.function.frame.size);
    addConstant(emit, kFramePointer, kSp, layout.firstStep - size);
    frame.setBase(kFramePointer, size);
  }
  (layout.plan.probes ? growStackWithProbes : growStack)(emit, frame, layout.secondStep);
  if (layout.plan.realignTo != 0) {
    emit(LI, {kScratch, -static_cast<int64_t>(layout.plan.realignTo)});
    emit(AND, {kSp, kSp, kScratch});
  }
  if (layout.plan.hasBasePointer) emit(MV, {kBasePointer, kSp});
}

void emitEpilogue(const Emitter& emit, const Layout& layout, Instr leave) {
  FrameDescriber frame = FrameDescriber::inBody(emit);
  if (layout.plan.hasFramePointer) {
    addConstant(emit, kSp, kFramePointer, frame.depth() - layout.firstStep);
    frame.setBase(kSp, layout.firstStep);
  } else {
    growStack(emit, frame, -layout.secondStep);
  }
  transferSaved(emit, layout, LD, FLD);
  growStack(emit, frame, -layout.firstStep);
  frame.setSavedCount(0);
  emit.out.push_back(leave);
}

}  // namespace

void buildFrame(machine::Function& function) {
  const Layout layout = layOut(function);
  machine::Frame& frame = function.frame;
  frame.fixedBytes = layout.firstStep + layout.secondStep + layout.plan.realignTo;
  frame.size = frame.hasFramePointer ? frame.saveAreaBytes : frame.fixedBytes;
  for (auto offset = -static_cast<int64_t>(frame.saveAreaBytes);
       const unsigned unit : layout.plan.saved)
    frame.saved.push_back({Reg{unit}, offset -= 8});
  machine::resolveSlots(function, layout.plan, resolveLargeOffset);
  machine::addPrologueAndEpilogues(
      function, [&](const Emitter& emit) { emitPrologue(emit, layout); },
      [&](const Emitter& emit, Instr leave) { emitEpilogue(emit, layout, leave); });
}

}  // namespace dagcc::riscv64
