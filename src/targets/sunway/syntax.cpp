// The syntax that the Sunway GCC writes for GNU as.

#include "support/text.h"
#include "targets/sunway/sunway.h"

namespace dagcc::sunway {
namespace {

using machine::AsmPrinter;

void beginFunction(AsmPrinter& printer) {
  const machine::Function& function = printer.function();
  printer.out += "\t.ent ";
  printer.printSymbol(function.global);
  printer.out += '\n';
  printer.printSymbol(function.global);
  append(printer.out, ":\n\t.frame ${},{},$26,0\n",
         (function.frame.hasFramePointer ? kFramePointer : kStackPointer).id, function.frame.size);
  printer.out += function.frame.unwindDirectives;
}

void endFunction(AsmPrinter& printer) {
  printer.out += "\t.end ";
  printer.printSymbol(printer.function().global);
  printer.out += '\n';
}

using Operands = std::span<const machine::Operand>;

constexpr std::string_view kConditions[] = {"eq", "ne", "lt", "ge", "le", "gt", "lbc", "lbs"};
constexpr std::string_view kShifts[] = {"sll", "srl", "sra"};

// A pair's number must be unique in the file, yet not depend on the other functions.
void printPairNumber(AsmPrinter& printer, bool isNew) {
  printer.pairCount += isNew ? 1 : 0;
  append(printer.out, "{}{:09}", printer.pairCount, printer.functionKey);
}

// Nothing, for an offset that is a number.
void printRelocation(AsmPrinter& printer, Operands operands, std::string_view half) {
  if (operands[0].relocation != machine::Relocation::GpRelative) return;
  printer.out += " !gprel";
  printer.out += half;
}

// Of an element, or of a field of so many bytes.
void printSize(AsmPrinter& printer, Operands operands) {
  const bool isElement = operands[0].kind == machine::Operand::Element;
  printer.out += "bhwl"[floorLog2(isElement ? operands[0].element().bits / 8 : operands[0].value)];
}

// A misaligned vector access tells words from single floats, but not longs from doubles.
void printLaneKind(AsmPrinter& printer, Operands operands) {
  const machine::ElementType lane = operands[0].element();
  printer.out += lane.bits == 64 ? 'd' : lane.kind == machine::ElementType::Float ? 's' : 'w';
}

// As ir::Update. A store of 32 bits takes the low half of a 64-bit sum.
constexpr std::string_view kUpdates[] = {"addl", "subl", "and", "bis", "xor"};

constexpr machine::OperandModifier kModifiers[] = {
    {"lo", [](AsmPrinter& p, Operands o) { printRelocation(p, o, "low"); }},
    {"hi", [](AsmPrinter& p, Operands o) { printRelocation(p, o, "high"); }},
    {"new", [](AsmPrinter& p, Operands) { printPairNumber(p, true); }},
    {"same", [](AsmPrinter& p, Operands) { printPairNumber(p, false); }},
    {"low", [](AsmPrinter& p, Operands o) { p.printOperand(lowPart(o[0].value)); }},
    {"high", [](AsmPrinter& p, Operands o) { p.printOperand(highPart(o[0].value)); }},
    {"size", printSize},
    {"float", [](AsmPrinter& p, Operands o) { p.out += o[0].element().bits == 32 ? 's' : 'd'; }},
    {"lane", printLaneKind},
    {"update", [](AsmPrinter& p, Operands o) { p.out += kUpdates[o[0].value]; }},
};

}  // namespace

machine::AsmSyntax syntax() {
  return {.fileHeader = "\t.set noreorder\n\t.set noat\n\t.set nomacro\n\t.arch sw6b\n",
          .privatePrefix = "$L",
          .tableEntry = ".gprel32 {0}",
          .callFrameSection = ".eh_frame",
          .hasDefaultUnwindTable = true,
          .conditions = kConditions,
          .shifts = kShifts,
          .beginFunction = beginFunction,
          .endFunction = endFunction,
          .modifiers = kModifiers};
}

}  // namespace dagcc::sunway
