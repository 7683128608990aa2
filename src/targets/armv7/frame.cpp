// Prologues and epilogues. `push` saves the core registers, `vpush` the floating-point ones, and sp
// then moves down past the locals.
#include "machine/frame/frame.h"

#include <fmt/format.h>

#include "machine/frame/probes.h"
#include "support/text.h"
#include "targets/armv7/armv7.h"
#include "targets/armv7/large_offsets.h"

namespace dagcc::armv7 {
namespace {

using machine::Emitter;
using machine::FrameDescriber;
using machine::Instr;
using machine::Operand;

constexpr UnitSet kCoreUnits = UnitSet::range(r(0).id, kPc.id);

// A core register is one unit, with its own number.
SmallVector<Reg, 16> registersIn(const UnitSet& core) {
  SmallVector<Reg, 16> registers;
  for (const unsigned unit : core) registers.push_back(r(unit));
  return registers;
}

void moveBy(const Emitter& emit, Reg to, Reg from, int64_t amount) {
  if (amount != 0) return addConstant(emit, to, from, amount);
  emit(MOVr, {to, from});
}

struct Layout {
  machine::FramePlan plan;
  int64_t saveAreaBytes = 0;
  SmallVector<Operand, 12> core, doubles;  // The registers to push.
  int64_t savedBytes = 0, localBytes = 0;
  int64_t framePointerOffset = 0;  // Above the lowest saved register.
  bool pushesLocals = false;       // Their room comes from more registers in the `push`.
};

Layout layOut(machine::Function& function) {
  Layout layout{machine::planFrame(function), static_cast<int64_t>(function.frame.saveAreaBytes)};
  UnitSet core = layout.plan.saved & kCoreUnits;
  // With lr on the stack, the `pop` is also the return.
  if (!core.empty()) core |= unitsOf(kLr);
  layout.localBytes = layout.plan.localBytes;
  // The stack stays 8-aligned. An extra register in the `push` does that at no cost.
  if (registersIn(core).size() % 2 != 0) {
    const auto spare = registersIn((kCalleeSaved & kCoreUnits) - core);
    if (spare.empty()) {
      layout.localBytes += 4;
    } else {
      core |= unitsOf(spare[0]);
    }
  }
  for (const Reg reg : registersIn(core)) layout.core.push_back(reg);
  // `vpush` takes consecutive registers.
  for (UnitSet rest = layout.plan.saved - kCoreUnits; !rest.empty();) {
    layout.doubles.push_back(d(8 + layout.doubles.size()));
    rest -= unitsOf(layout.doubles.back().reg());
  }
  layout.savedBytes = layout.core.size() * 4 + layout.doubles.size() * 8;
  // As in GCC's frames, a profiler finds the return address there, and the caller's just below.
  if (function.frame.keepsFramePointer) layout.framePointerOffset = layout.savedBytes - 4;

  layout.pushesLocals = function.favorsSize() && layout.localBytes <= 16 && !layout.core.empty() &&
                        layout.doubles.empty() && !layout.plan.hasFramePointer;

  int64_t top = -layout.saveAreaBytes;
  for (const auto& [registers, bytes] :
       {std::pair(&layout.core, 4), std::pair(&layout.doubles, 8)}) {
    for (size_t i = registers->size(); i-- > 0;)
      function.frame.saved.push_back({(*registers)[i].reg(), top -= bytes});
  }
  return layout;
}

// The stack is touched at both ends of the new space, and once in each page between.
void allocateWithProbes(const Emitter& emit, FrameDescriber& frame, int64_t bytes) {
  const machine::ProbeLoop loop{
      .limit = kIp,
      .setLimit = [&](int64_t offset) { addConstant(emit, kIp, kSp, offset); },
      .touchEachPage = [&] { emit(PROBE, {kIp}); }};
  emit(LDR, {kIp, kSp, int64_t{0}});
  const int64_t rest = machine::probeWholePages(emit, frame, bytes, loop);
  addConstant(emit, kSp, kSp, -rest, &frame);
  emit(STR, {kIp, kSp, int64_t{0}});
}

// Pushes or pops a list of registers, which leaves `savedCount` saved.
void transfer(const Emitter& emit, FrameDescriber& frame, Opcode opcode,
              std::span<const Operand> registers, int64_t bytesEach, size_t savedCount) {
  if (registers.empty()) return;
  emit(opcode, registers);
  frame.grow(std::ssize(registers) * bytesEach);
  frame.setSavedCount(savedCount);
}

// The saved registers, after as many of r0 to r3 as take the room of the locals.
SmallVector<Operand, 12> withPadding(const Layout& layout) {
  SmallVector<Operand, 12> registers;
  for (unsigned i = 4 - layout.localBytes / 4; i < 4; ++i) registers.push_back(r(i));
  registers.append(layout.core);
  return registers;
}

void emitPrologue(const Emitter& emit, const Layout& layout) {
  FrameDescriber frame = FrameDescriber::onEntry(emit);
  addConstant(emit, kSp, kSp, -layout.saveAreaBytes, &frame);
  if (layout.pushesLocals)
    return transfer(emit, frame, PUSH, withPadding(layout), 4, layout.core.size());
  transfer(emit, frame, PUSH, layout.core, 4, layout.core.size());
  transfer(emit, frame, VPUSH, layout.doubles, 8, layout.core.size() + layout.doubles.size());
  if (layout.plan.hasFramePointer) {
    moveBy(emit, kFramePointer, kSp, layout.framePointerOffset);
    frame.setBase(kFramePointer, frame.depth() - layout.framePointerOffset);
  }
  layout.plan.probes ? allocateWithProbes(emit, frame, layout.localBytes)
                     : addConstant(emit, kSp, kSp, -layout.localBytes, &frame);
  if (layout.plan.realignTo != 0)
    emit(BFC, {kSp, kSp, int64_t{0}, int64_t{floorLog2(layout.plan.realignTo)}});
  if (layout.plan.hasBasePointer) emit(MOVr, {kBasePointer, kSp});
}

void emitEpilogue(const Emitter& emit, const Layout& layout, Instr leave) {
  FrameDescriber frame = FrameDescriber::inBody(emit);
  const bool popsLocals =
      layout.pushesLocals && layout.localBytes != 0 &&
      !emit.function.unitsRead(leave).intersects(UnitSet::range(4 - layout.localBytes / 4, 3));
  SmallVector<Operand, 12> popped = popsLocals ? withPadding(layout) : layout.core;
  if (layout.plan.hasFramePointer) {
    moveBy(emit, kSp, kFramePointer, -layout.framePointerOffset);
    frame.setBase(kSp, layout.saveAreaBytes + layout.savedBytes);
  } else if (!popsLocals) {
    addConstant(emit, kSp, kSp, layout.localBytes, &frame);
  }
  transfer(emit, frame, VPOP, layout.doubles, -8, layout.core.size());
  if (leave.opcode == RET && !layout.core.empty() && layout.saveAreaBytes == 0) {
    popped.back() = kPc;  // In place of lr.
    popped.append(emit.function.operands(leave));
    emit(POPRET, popped);
    return;
  }
  transfer(emit, frame, POP, popped, -4, 0);
  addConstant(emit, kSp, kSp, layout.saveAreaBytes, &frame);
  emit.out.push_back(leave);
}

// The steps of the prologue, from which the assembler makes the function's entry in .ARM.exidx.
std::string unwindDirectives(const machine::Machine& machine, const Layout& layout) {
  std::string text;
  if (layout.saveAreaBytes != 0) append(text, "\t.pad #{}\n", layout.saveAreaBytes);
  std::vector<std::string_view> saved;
  for (const Operand& reg : layout.core) saved.push_back(machine.registers[reg.index].name);
  if (!saved.empty()) append(text, "\t.save {{{}}}\n", fmt::join(saved, ", "));
  if (layout.doubles.size() == 1) text += "\t.vsave {d8}\n";
  if (layout.doubles.size() > 1) append(text, "\t.vsave {{d8-d{}}}\n", 7 + layout.doubles.size());
  if (layout.plan.hasFramePointer) {
    append(text, "\t.setfp r11, sp, #{}\n", layout.framePointerOffset);
  } else if (layout.localBytes != 0) {
    append(text, "\t.pad #{}\n", layout.localBytes);
  }
  return text;
}

// A trap after a call that must not return only catches a callee that breaks its promise.
void dropTrapsAfterCalls(machine::Function& function) {
  for (const machine::BlockId id : function.order) {
    std::vector<Instr>& instrs = function.blocks[id].instrs;
    if (instrs.size() > 1 && instrs.back().opcode == TRAPend && instrs.end()[-2].opcode == BL)
      instrs.back().opcode = UNREACHABLE;
  }
}

}  // namespace

void buildFrame(machine::Function& function) {
  if (function.module[function.global].has(ir::kOptSize)) dropTrapsAfterCalls(function);
  const Layout layout = layOut(function);
  function.frame.fixedBytes =
      layout.saveAreaBytes + layout.savedBytes + layout.localBytes + layout.plan.realignTo;
  function.frame.size =
      layout.saveAreaBytes + layout.savedBytes +
      (layout.plan.hasFramePointer ? -layout.framePointerOffset : layout.localBytes);
  if (function.module[function.global].has(ir::kHasUnwindTable))
    function.frame.unwindDirectives = "\t.fnstart\n" + unwindDirectives(function.machine, layout);
  machine::resolveSlots(function, layout.plan, resolveLargeOffset);
  machine::addPrologueAndEpilogues(
      function, [&](const Emitter& emit) { emitPrologue(emit, layout); },
      [&](const Emitter& emit, Instr leave) { emitEpilogue(emit, layout, leave); });
}

}  // namespace dagcc::armv7
