// GNU's unified syntax, and the ways in which the instruction table prints an operand.
#include <algorithm>

#include "ir/fold.h"
#include "machine/emit/call_site_table.h"
#include "support/text.h"
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using machine::AsmPrinter;
using Operands = std::span<const machine::Operand>;

constexpr std::string_view kConditions[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                            "vc", "hi", "ls", "ge", "lt", "gt", "le"};
constexpr std::string_view kShifts[] = {"lsl", "lsr", "asr", "ror"};

void printOffset(AsmPrinter& printer, int64_t offset) {
  if (offset == 0) return;
  printer.out += ", #";
  printer.printOperand(offset);
}

// Calls `visit` for each element of a tuple or for a lone register, with commas between.
template <class Visit>
void printEach(AsmPrinter& printer, Reg reg, Visit visit) {
  const auto& elements = printer.function().machine.registers[reg.id].elements;
  if (reg.id < kRegisterCount) return visit(reg);
  for (const Reg element : elements) {
    if (element != elements[0]) printer.out += ", ";
    visit(element);
  }
}

void printHalf(AsmPrinter& printer, const machine::Operand& operand, unsigned half) {
  if (!operand.reg()) return printer.printOperand(operand.value >> (16 * half) & 0xffff);
  printEach(printer, operand.reg(), [&](Reg reg) { printer.printOperand(d(firstD(reg) + half)); });
}

// The two halves of an address, for `movw` and `movt`. A pc-relative one is added to pc next.
void printAddressHalf(AsmPrinter& printer, const machine::Operand& symbol, bool isUpper) {
  printer.out += isUpper ? ":upper16:" : ":lower16:";
  if (symbol.relocation == machine::Relocation::Absolute) return printer.printOperand(symbol);
  printer.out += '(';
  printer.printOperand(symbol);
  printer.out += isUpper ? "-(.+12))" : "-(.+16))";
}

void printWidth(AsmPrinter& printer, Operands /*operands*/) {
  const machine::MemoryOperand memory = printer.instr().memory;
  if (memory.signExtends) printer.out += 's';
  if (memory.bytes != 4) printer.out += memory.bytes == 1 ? 'b' : 'h';
}

// An access faults if its address breaks its hint or, on a strict system, its element's alignment.
// So both claim only what is known of this very access.
void printElement(AsmPrinter& printer, Operands /*operands*/) {
  const machine::MemoryOperand memory = printer.instr().memory;
  printer.printOperand(std::min<int64_t>(memory.elementBits, memory.align * 8));
}

void printHint(AsmPrinter& printer, Operands /*operands*/) {
  const machine::MemoryOperand memory = printer.instr().memory;
  if (memory.align >= 8) append(printer.out, ":{}", std::min(memory.align, memory.bytes) * 8);
}

void printList(AsmPrinter& printer, Operands operands) {
  printEach(printer, operands[0].reg(), [&](Reg reg) {
    printHalf(printer, reg, 0);
    if (reg.id < q(0).id) return;
    printer.out += ", ";
    printHalf(printer, reg, 1);
  });
}

void printRange(AsmPrinter& printer, Operands operands) {
  printer.printOperand(operands.front());
  if (operands.size() == 1) return;
  printer.out += '-';
  printer.printOperand(operands.back());
}

void printType(AsmPrinter& printer, Operands operands) {
  const machine::ElementType type = operands[0].element();
  append(printer.out, "{}{}", "isuf"[type.kind], type.bits);
}

void printLane(AsmPrinter& printer, Operands operands) {
  const int64_t perDouble = 64 / operands[2].element().bits;
  printHalf(printer, operands[0], operands[1].value / perDouble);
  append(printer.out, "[{}]", operands[1].value % perDouble);
}

// The same lane of each register of a tuple.
void printFieldLane(AsmPrinter& printer, Operands operands) {
  const int64_t perDouble = 64 / printer.instr().memory.elementBits;
  printEach(printer, operands[0].reg(), [&](Reg reg) {
    append(printer.out, "d{}[{}]", firstD(reg) + operands[1].value / perDouble,
           operands[1].value % perDouble);
  });
}

// A register and the number of its half, unless the operand is a lane already.
void printNarrow(AsmPrinter& printer, Operands operands) {
  if (operands[0].lane != 0) return printer.printOperand(operands[0]);
  printHalf(printer, operands[0], operands[1].value);
}

template <unsigned Lane>
void printSingle(AsmPrinter& printer, Operands operands) {
  printer.printOperand(s(firstD(operands[0].reg()) * 2 + Lane));
}

void printAllLanes(AsmPrinter& printer, Operands operands) {
  printEach(printer, operands[0].reg(), [&](Reg reg) {
    append(printer.out, "d{}[]", firstD(reg));
    if (reg.id >= q(0).id) append(printer.out, ", d{}[]", firstD(reg) + 1);
  });
}

void printTable(AsmPrinter& printer, Operands operands, std::string_view entry) {
  for (const machine::BlockId block : printer.function().tables[operands[0].index]) {
    printer.out += entry;
    printer.printOperand(block);
  }
}

void printFloat(AsmPrinter& printer, Operands operands, unsigned bits) {
  append(printer.out, "{:#}", ir::floatValue(bits, truncateTo(operands[0].value, bits)));
}

// Increment after or before, or decrement after or before. The registers follow the offset.
void printMode(AsmPrinter& printer, Operands operands) {
  const int64_t offset = operands[0].value;
  const bool endsAtBase = offset + 4 * (std::ssize(operands) - 2) == 0;
  printer.out += offset == 0 ? "" : offset > 0 ? "ib" : endsAtBase ? "da" : "db";
}

constexpr std::string_view kUpdates[] = {"add", "sub", "and", "orr", "eor"};  // As ir::Update.

// Labels a call that has a landing pad.
void printCallSite(AsmPrinter& printer, Operands /*operands*/) {
  printer.printLabel(printer.callSiteCount++, "p");
  printer.out += ": ";
}

// The call is one instruction, and its landing pad is the last of the four in BLpad's row.
machine::CallSite describeCallSite(AsmPrinter& printer, unsigned number) {
  const std::string call = printer.labelText(number, "p");
  return {.start = call, .length = "4", .landingPad = "12+" + call};
}

// The commonest first.
constexpr machine::OperandModifier kModifiers[] = {
    {"offset", [](AsmPrinter& p, Operands o) { printOffset(p, o[0].value); }},
    {"bits", [](AsmPrinter& p, Operands o) { p.printOperand(o[0].value & 0xffffffff); }},
    {"lo", [](AsmPrinter& p, Operands o) { printAddressHalf(p, o[0], false); }},
    {"hi", [](AsmPrinter& p, Operands o) { printAddressHalf(p, o[0], true); }},
    {"width", printWidth},
    {"range", printRange},
    {"mode", printMode},
    {"low", [](AsmPrinter& p, Operands o) { printHalf(p, o[0], 0); }},
    {"high", [](AsmPrinter& p, Operands o) { printHalf(p, o[0], 1); }},
    {"beyond", [](AsmPrinter& p, Operands o) { printOffset(p, o[0].value + 8); }},
    {"element", printElement},
    {"hint", printHint},
    {"list", printList},
    {"lane", printLane},
    {"all-lanes", printAllLanes},
    {"type", printType},
    {"field-lane", printFieldLane},
    {"d", printNarrow},
    {"s",
     [](AsmPrinter& p, Operands o) { p.printOperand(s(firstD(o[0].reg()) * 2 + o[1].value)); }},
    {"s0", printSingle<0>},
    {"s1", printSingle<1>},
    {"s2", printSingle<2>},
    {"s3", printSingle<3>},
    {"as-lane",
     [](AsmPrinter& p, Operands o) {
       append(p.out, "d{}[{}]", (o[0].index - s(0).id) / 2, o[0].index % 2);
     }},
    {"f32", [](AsmPrinter& p, Operands o) { printFloat(p, o, 32); }},
    {"f64", [](AsmPrinter& p, Operands o) { printFloat(p, o, 64); }},
    {"hex", [](AsmPrinter& p, Operands o) { append(p.out, "{:#x}", o[0].value); }},
    {"size",
     [](AsmPrinter& p, Operands o) {
       p.out += o[0].value == 1 ? "b" : o[0].value == 2 ? "h" : "";
     }},
    {"update", [](AsmPrinter& p, Operands o) { p.out += kUpdates[o[0].value]; }},
    {"site", printCallSite},
    {"words", [](AsmPrinter& p, Operands o) { printTable(p, o, "\n\t.word "); }},
    {"branches", [](AsmPrinter& p, Operands o) { printTable(p, o, "\n\tb "); }},
};

// The type tells the linker that this is ARM code, so that calls from Thumb code switch state.
void beginFunction(AsmPrinter& printer) {
  append(printer.out, "\t.type {0}, %function\n{0}:\n",
         printer.symbolText(printer.function().global));
  printer.out += printer.function().frame.unwindDirectives;
}

void endFunction(AsmPrinter& printer) {
  if (!printer.function().frame.unwindDirectives.empty()) {
    if (printer.callSiteCount != 0) {
      printer.out += "\t.personality __gcc_personality_v0\n\t.handlerdata\n";
      machine::printCallSiteTable(printer, describeCallSite);
    }
    printer.out += "\t.fnend\n";
  }
  append(printer.out, "\t.size {0}, .-{0}\n", printer.symbolText(printer.function().global));
}

}  // namespace

machine::AsmSyntax syntax(unsigned features) {
  return {.fileHeader = fmt::format("\t.syntax unified\n\t.arch armv7-a\n{}\t.fpu {}\n\t.arm\n"
                                    "\t.eabi_attribute Tag_ABI_VFP_args, 1\n"
                                    "\t.eabi_attribute Tag_ABI_align_needed, 1\n"
                                    "\t.eabi_attribute Tag_ABI_align_preserved, 1\n",
                                    (features & kDivide) != 0 ? "\t.arch_extension idiv\n" : "",
                                    (features & kFusedMultiplyAdd) != 0 ? "neon-vfpv4" : "neon"),
          .privatePrefix = ".L",
          .typeMarker = '%',
          .callFrameSection = ".debug_frame",
          .threadLocalOffset = "\t.word {}(tlsldo)\n",
          .conditions = kConditions,
          .shifts = kShifts,
          .beginFunction = beginFunction,
          .endFunction = endFunction,
          .modifiers = kModifiers};
}

}  // namespace dagcc::armv7
