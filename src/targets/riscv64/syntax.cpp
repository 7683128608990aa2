// The directives for GNU as, and the modifiers that the instruction table uses, as in `{2:lo}`.

#include "machine/emit/call_site_table.h"
#include "support/text.h"
#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using machine::AsmPrinter;
using Operands = std::span<const machine::Operand>;

// Labels a call that has a landing pad. The first also tells the unwinder where the function's
// personality routine and its table of such calls are, both relative to the program counter.
void printCallSite(AsmPrinter& printer, Operands /*operands*/) {
  if (printer.callSiteCount == 0)
    append(printer.out, ".cfi_personality 0x9b,{}\n\t.cfi_lsda 0x1b,{}\n\t",
           printer.labelText(0, "r"), printer.labelText(0, "x"));
  append(printer.out, "{}: ", printer.labelText(printer.callSiteCount, "s"));
}

void printLandingPad(AsmPrinter& printer, Operands /*operands*/) {
  append(printer.out, "{}: ", printer.labelText(printer.callSiteCount++, "p"));
}

machine::CallSite describeCallSite(AsmPrinter& printer, unsigned number) {
  const std::string call = printer.labelText(number, "s"), pad = printer.labelText(number, "p");
  return {.start = call, .length = pad + "-" + call, .landingPad = pad};
}

void beginFunction(AsmPrinter& printer) {
  append(printer.out, "\t.type {0}, @function\n{0}:\n",
         printer.symbolText(printer.function().global));
}

void endFunction(AsmPrinter& printer) {
  append(printer.out, "\t.size {0}, .-{0}\n", printer.symbolText(printer.function().global));
  if (printer.callSiteCount == 0) return;
  append(printer.out,
         "\t.section .data.rel.ro,\"aw\"\n\t.align 3\n{}:\n\t.8byte __gcc_personality_v0\n"
         "\t.section .gcc_except_table,\"a\"\n{}:\n",
         printer.labelText(0, "r"), printer.labelText(0, "x"));
  machine::printCallSiteTable(printer, describeCallSite);
}

void printOffset(AsmPrinter& printer, Operands operands) {
  const bool isSymbol = operands[0].isSymbol();
  if (isSymbol) printer.out += "%lo(";
  printer.printOperand(operands[0]);
  if (isSymbol) printer.out += ')';
}

void printMnemonic(AsmPrinter& printer, Operands operands) {
  const std::string_view text = printer.function().machine[operands[0].value].text;
  printer.out += text.substr(0, text.find(' '));
}

constexpr std::string_view kConditions[] = {"eq", "ne",  "lt",  "ge",  "gt",
                                            "le", "ltu", "geu", "gtu", "leu"};
// As ir::Update.
constexpr std::string_view kUpdates[] = {"add", "add", "and", "or", "xor"};
constexpr std::string_view kUpdateSigns[] = {"mv", "neg", "mv", "mv", "mv"};

constexpr machine::OperandModifier kModifiers[] = {
    {"lo", printOffset},
    {"fmt", [](AsmPrinter& p, Operands o) { p.out += o[0].element().bits == 32 ? 's' : 'd'; }},
    {"mnemonic", printMnemonic},
    {"odd",
     [](AsmPrinter& p, Operands o) { p.printOperand(o[0].value >> trailingZeros(o[0].value)); }},
    {"ctz", [](AsmPrinter& p, Operands o) { p.printOperand(trailingZeros(o[0].value)); }},
    {"clz", [](AsmPrinter& p, Operands o) { p.printOperand(leadingZeros(o[0].value)); }},
    {"size", [](AsmPrinter& p, Operands o) { p.out += o[0].value == 4 ? 'w' : 'd'; }},
    {"update", [](AsmPrinter& p, Operands o) { p.out += kUpdates[o[0].value]; }},
    {"sign", [](AsmPrinter& p, Operands o) { p.out += kUpdateSigns[o[0].value]; }},
    {"site", printCallSite},
    {"pad", printLandingPad},
    {"nothing", [](AsmPrinter&, Operands) {}},
};

// With these, a listing assembles whatever the assembler's own -march= is.
constexpr std::pair<Feature, std::string_view> kOptions[] = {
    {kZba, "arch, +zba"}, {kZbb, "arch, +zbb"}, {kZbs, "arch, +zbs"}, {kUncompressed, "norvc"}};

}  // namespace

machine::AsmSyntax syntax(const ir::TargetInfo& info) {
  std::string header = info.options.positionIndependent ? "\t.option pic\n" : "\t.option nopic\n";
  for (const auto& [feature, option] : kOptions) {
    if (has(info, feature)) append(header, "\t.option {}\n", option);
  }
  return {.fileHeader = header,
          .privatePrefix = ".L",
          .tableEntry = isPcRelative(info) ? ".word {0}-{1}" : ".word {0}",
          .callFrameSection = ".eh_frame",
          .linkerRelaxes = true,
          .hasSmallData = !info.options.sharedLibrary,
          .conditions = kConditions,
          .beginFunction = beginFunction,
          .endFunction = endFunction,
          .modifiers = kModifiers};
}

}  // namespace dagcc::riscv64
