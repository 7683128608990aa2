// Prologues and epilogues. Every frame is a multiple of 32 bytes.
#include "machine/frame/frame.h"

#include <algorithm>

#include "machine/frame/probes.h"
#include "support/text.h"
#include "targets/sunway/sunway.h"

namespace dagcc::sunway {
namespace {

using machine::Emitter;
using machine::FrameDescriber;
using machine::Instr;

constexpr uint64_t kFrameAlign = 32;

// `frame` is told of each step.
void addConstant(const Emitter& emit, Reg to, Reg from, int64_t amount,
                 FrameDescriber* frame = nullptr) {
  const auto step = [&](Opcode opcode, int64_t part) {
    emit(opcode, {to, std::exchange(from, to), part});
    if (frame) frame->grow(-part);
  };
  if (highPart(amount) != 0) step(LDIH, amount - lowPart(amount));
  if (lowPart(amount) != 0 || to != from) step(LDI, lowPart(amount));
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

// The order is the one that `.mask` stands for: the return address, then the others by number.
std::vector<machine::SavedRegister> placeSaved(const Layout& layout) {
  std::vector<machine::SavedRegister> saved;
  const auto add = [&](Reg reg) {
    saved.push_back({reg, layout.saveOffset - layout.firstStep + 8 * std::ssize(saved)});
  };
  if (layout.plan.saved.intersects(unitOf(kReturnAddress))) add(kReturnAddress);
  for (const unsigned unit : layout.plan.saved - unitOf(kReturnAddress)) add(Reg{unit});
  return saved;
}

void transferSaved(const Emitter& emit, const Layout& layout, Opcode forInteger, Opcode forFloat) {
  for (const auto [reg, offset] : emit.function.frame.saved)
    emit(reg.id < fpr(0).id ? forInteger : forFloat,
         {reg, kStackPointer, layout.firstStep + offset});
}

// The stack is touched at both ends of the new space, and once in each page between.
void allocateWithProbes(const Emitter& emit, FrameDescriber& frame, int64_t bytes) {
  const machine::ProbeLoop loop{
      .limit = kScratch,
      .setLimit = [&](int64_t offset) { addConstant(emit, kScratch, kStackPointer, offset); },
      .touchEachPage = [&] { emit(PROBE, {gpr(1), kScratch}); }};
  emit(LDL, {kScratch, kStackPointer, int64_t{0}});
  const int64_t rest = machine::probeWholePages(emit, frame, bytes, loop);
  addConstant(emit, kStackPointer, kStackPointer, -rest, &frame);
  emit(STL, {kZero, kStackPointer, int64_t{0}});
}

void emitPrologue(const Emitter& emit, const Layout& layout) {
  FrameDescriber frame = FrameDescriber::onEntry(emit);
  addConstant(emit, kStackPointer, kStackPointer, -layout.firstStep, &frame);
  transferSaved(emit, layout, STL, FSTD);
  frame.setSavedCount(emit.function.frame.saved.size());
  if (layout.plan.hasFramePointer) {
    emit(MOV, {kFramePointer, kStackPointer});
    frame.setBase(kFramePointer, layout.firstStep);
  }
  layout.plan.probes ? allocateWithProbes(emit, frame, layout.secondStep)
                     : addConstant(emit, kStackPointer, kStackPointer, -layout.secondStep, &frame);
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
  FrameDescriber frame = FrameDescriber::inBody(emit);
  if (layout.plan.hasFramePointer) {
    emit(MOV, {kStackPointer, kFramePointer});
    frame.setBase(kStackPointer, layout.firstStep);
  } else {
    addConstant(emit, kStackPointer, kStackPointer, layout.secondStep, &frame);
  }
  transferSaved(emit, layout, LDL, FLDD);
  addConstant(emit, kStackPointer, kStackPointer, layout.firstStep, &frame);
  frame.setSavedCount(0);
  emit.out.push_back(leave);
}

// Which registers of each bank are saved, and where the first lies. From these and `.frame` the
// assembler makes the unwind tables of a file that has no `.cfi` directives.
std::string maskDirectives(const machine::Frame& frame) {
  std::string text;
  for (const bool isFloat : {false, true}) {
    uint32_t mask = 0;
    int64_t first = 0;
    for (const auto [reg, offset] : frame.saved) {
      if ((reg.id >= fpr(0).id) != isFloat) continue;
      if (mask == 0) first = offset;
      mask |= 1U << reg.id % 32;
    }
    if (mask != 0) append(text, "\t.{}mask {:#x},{}\n", isFloat ? "f" : "", mask, first);
  }
  return text;
}

}  // namespace

void buildFrame(machine::Function& function) {
  const Layout layout = layOut(function);
  function.frame.fixedBytes = layout.firstStep + layout.secondStep + layout.plan.realignTo;
  function.frame.size = layout.firstStep + (layout.plan.hasFramePointer ? 0 : layout.secondStep);
  function.frame.saved = placeSaved(layout);
  function.frame.unwindDirectives = maskDirectives(function.frame);
  machine::resolveSlots(function, layout.plan, resolveLargeOffset);
  const size_t atEntry = machine::addPrologueAndEpilogues(
      function, [&](const Emitter& emit) { emitPrologue(emit, layout); },
      [&](const Emitter& emit, Instr leave) { emitEpilogue(emit, layout, leave); });
  markEntry(function, atEntry);
}

}  // namespace dagcc::sunway
