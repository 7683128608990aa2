#include "tools/explore/allocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "machine/emit/asm_printer.h"
#include "tools/explore/locations.h"

namespace dagcc::explore {
namespace {

namespace regalloc = machine::regalloc;
using machine::Reg;

Index numberOf(Reg value) { return static_cast<Index>(value.virtualIndex()); }

// A tuple has no name of its own.
std::string nameOf(const machine::Machine& machine, Reg reg) {
  const machine::PhysicalRegister& physical = machine.registers[reg.id];
  if (!physical.name.empty()) return physical.name;
  return nameOf(machine, physical.elements[0]) + "-" + nameOf(machine, physical.elements.back());
}

class AllocationWriter {
 public:
  AllocationWriter(const machine::Function& function, const regalloc::Allocation& allocation,
                   const AddRow& addRow)
      : function_(function),
        allocation_(allocation),
        addRow_(addRow),
        live_(function),
        printer_(function.machine, function.module, nullptr) {
    printer_.printed = &printed_;
    printer_.dumpFunction(function);
  }

  Allocation run() {
    const Timeline timeline = traceLocations(function_, allocation_);
    Allocation result;
    for (const Event& event : timeline.events) {
      result.rows.push_back(event.instr  ? instructionRow(event)
                            : event.move ? moveRow(event)
                                         : labelRow(event));
    }
    std::set<uint32_t> given;
    for (const Stay& stay : timeline.stays) {
      result.segments.push_back({numberOf(stay.value), describe(stay.location),
                                 static_cast<Index>(stay.begin), static_cast<Index>(stay.end)});
      if (stay.location.reg) given.insert(stay.location.reg.id);
    }
    for (const uint32_t id : given) result.registers.push_back(nameOf(function_.machine, Reg{id}));
    for (const regalloc::LiveRanges& ranges : live_.ranges) {
      auto& copy = result.liveRanges.emplace_back();
      for (const auto [begin, end] : ranges) copy.emplace_back(begin, end);
    }
    return result;
  }

 private:
  std::string describe(regalloc::Location location) const {
    if (location.reg) return nameOf(function_.machine, location.reg);
    return allocation_.spills[location.spill].remat ? "remat" : "stack";
  }

  AllocationRow labelRow(const Event& event) {
    return {addRow_(printer_.operandText(event.block) + ":", std::nullopt)};
  }

  AllocationRow moveRow(const Event& event) const {
    const std::string from = describe(event.move->from), to = describe(event.move->to);
    const std::string value = event.moved ? fmt::format(" %{}", numberOf(event.moved)) : "";
    const std::string text = event.move->to.spill ? fmt::format("spill{} from {}", value, from)
                             : event.move->from.reg
                                 ? fmt::format("move{} {} to {}", value, from, to)
                             : from == "remat" ? fmt::format("remat{} in {}", value, to)
                                               : fmt::format("reload{} to {}", value, to);
    AllocationRow row{.row = addRow_("\t" + text, live_.instrAt(event.position).loc),
                      .isMove = true};
    if (event.moved) row.reads = {numberOf(event.moved)};
    return row;
  }

  AllocationRow instructionRow(const Event& event) {
    const machine::Instr& instr = *event.instr;
    AllocationRow row{addRow_(nextText(instr), instr.loc), static_cast<Index>(event.position)};
    for (const machine::Operand& operand : function_.operands(instr)) {
      if (operand.reg().isVirtual())
        (operand.isDef ? row.writes : row.reads).push_back(numberOf(operand.reg()));
    }
    return row;
  }

  // On one line. The printer leaves out an instruction without text, such as an empty `asm`.
  std::string nextText(const machine::Instr& instr) {
    if (function_.textOf(instr).empty()) return "\t(no code)";
    const machine::PrintedInstr& printed = printed_[printedCount_++];
    std::string text = printer_.out.substr(printed.begin, printed.end - printed.begin - 1);
    std::ranges::replace(text, '\n', ';');
    return text;
  }

  const machine::Function& function_;
  const regalloc::Allocation& allocation_;
  const AddRow& addRow_;
  const regalloc::Liveness live_;
  machine::AsmPrinter printer_;
  std::vector<machine::PrintedInstr> printed_;
  size_t printedCount_ = 0;
};

}  // namespace

Allocation describeAllocation(const machine::Function& function, bool isGreedy,
                              const AddRow& addRow) {
  const regalloc::Allocation allocation =
      isGreedy ? regalloc::greedyAllocation(function) : regalloc::fastAllocation(function);
  Allocation result = AllocationWriter(function, allocation, addRow).run();
  result.allocator = isGreedy ? "greedy" : "fast";
  return result;
}

}  // namespace dagcc::explore
