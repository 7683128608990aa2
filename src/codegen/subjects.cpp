#include "codegen/subjects.h"

#include "dag/observer.h"
#include "dag/print.h"
#include "dag/verifier.h"
#include "machine/regalloc/print_liveness.h"

namespace dagcc::codegen {
namespace {

constexpr ir::PassInfo kAssembly{"assembly", "this function"};

void printForObserver(const ir::PassInfo& pass, const machine::Function& function,
                      machine::AsmPrinter& printer, dag::Observer& observer,
                      void (machine::AsmPrinter::*print)(const machine::Function&)) {
  std::string earlier = std::exchange(printer.out, {});
  std::vector<machine::PrintedInstr> instrs;
  printer.printed = &instrs;
  (printer.*print)(function);
  printer.printed = nullptr;
  observer.functionPrinted(pass, function, printer.out, instrs);
  printer.out = std::move(earlier) + printer.out;
}

}  // namespace

const dag::Selection* DagSubject::selection() const {
  return unit_.progress == dag::BlockUnit::Selected ? &unit_.selection : nullptr;
}

std::string DagSubject::titleAfter(std::string_view pass) const {
  return fmt::format("{}, block {}, after {}", function_, unit_.block.index, pass);
}

std::string DagSubject::text() const {
  return hasDag() ? printDag(unit_.dag, selection(), "", dag::Notation::Text) : "";
}

std::string DagSubject::dump(std::string_view pass) const {
  if (!hasDag()) return "";
  return printDag(unit_.dag, selection(), titleAfter(pass), dag::Notation::Text) + unit_.trace;
}

void DagSubject::verify() const {
  if (hasDag()) dag::verify(unit_.dag, unit_.progress >= dag::BlockUnit::TypesLegal);
}

void DagSubject::passRan(const ir::PassInfo& pass, bool /*changed*/) {
  if (!hasDag()) return;
  const ir::Options& options = unit_.dag.options;
  if (!options.dumps.empty() && options.wantsDump(std::string(pass.name) + ".dot"))
    options.print(printDag(unit_.dag, selection(), titleAfter(pass.name), dag::Notation::Graphviz));
  unit_.trace.clear();
  if (unit_.dag.observer) unit_.dag.observer->phaseRan(pass, unit_.dag, selection());
}

std::string MachineSubject::text() const {
  machine::AsmPrinter printer(function_.machine, function_.module, nullptr);
  printer.dumpFunction(function_);
  return std::move(printer.out);
}

std::string MachineSubject::dump(std::string_view pass) const {
  return fmt::format("*** {}, after {} ***\n{}", name(), pass, text());
}

void MachineSubject::passRan(const ir::PassInfo& pass, bool /*changed*/) {
  // Only between leaving SSA form and allocation are there live ranges to show.
  if (function_.form == machine::Form::Virtual && options_.wantsDump("liveness"))
    options_.print(machine::regalloc::printLiveness(function_));
  if (!observer_) return;
  machine::AsmPrinter printer(function_.machine, function_.module, nullptr);
  printForObserver(pass, function_, printer, *observer_, &machine::AsmPrinter::dumpFunction);
}

void printAssembly(const machine::Function& function, machine::AsmPrinter& printer,
                   dag::Observer* observer) {
  if (!observer) return printer.printFunction(function);
  printForObserver(kAssembly, function, printer, *observer, &machine::AsmPrinter::printFunction);
}

}  // namespace dagcc::codegen
