#include "tools/explore/recorder.h"

#include <algorithm>

#include "machine/emit/asm_printer.h"
#include "tools/explore/allocation.h"
#include "tools/explore/flow_graph.h"

namespace dagcc::explore {

Recorder::Recorder(SourceFiles& files, Diagnostics& diagnostics, ir::Options& options)
    : files_(files), diagnostics_(diagnostics), options_(options) {
  options.observer = this;
  diagnostics.onRemark = [this](dagcc::Remark remark) {
    record_.remarks.push_back({std::string(remark.pass), std::move(remark.text), remark.isMissed,
                               places_.of(remark.loc)});
  };
  diagnostics.onRemarkNote = [this](SourceLoc loc, std::string text) {
    record_.remarks.back().notes.push_back({std::move(text), places_.of(loc)});
  };
}

Recorder::~Recorder() {
  options_.observer = nullptr;
  diagnostics_.onRemark = nullptr;
  diagnostics_.onRemarkNote = nullptr;
}

Record Recorder::finish(std::string assembly) {
  record_.assembly = std::move(assembly);
  findInstructionLines();
  return std::move(record_);
}

// The file has each function's last listing, in the order of their ids, with other lines between.
void Recorder::findInstructionLines() {
  std::string_view rest = record_.assembly;
  Index line = 0;
  const auto skipTo = [&](std::string_view text) {
    const size_t start = rest.find(text);
    line += static_cast<Index>(std::ranges::count(rest.substr(0, start), '\n'));
    rest = rest.substr(start);
  };
  for (const auto& [id, watched] : watched_) {
    const Function& function = functionOf(id);
    if (!function.hasCode) continue;
    skipTo(watched.assembly);
    for (const Index position : function.listings.back().rows) {
      const MachineRow& row = function.machineRows[position];
      skipTo(row.text);
      if (row.isInstruction) record_.instructionLines.push_back({line, watched.function, position});
      rest.remove_prefix(row.text.size());
    }
  }
}

std::string_view Recorder::describe(const ir::PassInfo& pass) {
  // Where several rows share a name, the last that runs speaks for them.
  record_.summaries[std::string(pass.name)] = pass.summary;
  return pass.name;
}

bool Recorder::recordIr(std::string_view pass, const ir::Module& module, ir::GlobalId id) {
  if (!watched_.contains(id)) {
    if (module[id].isErased || !module[id].body) return false;
    watched_[id].function = static_cast<Index>(record_.functions.size());
    record_.functions.push_back({{std::string(module.nameOf(id)), places_.of(module[id].loc)}});
  }
  return watched_[id].history.record(pass, module, id, places_, functionOf(id));
}

void Recorder::settleRemarks(ir::GlobalId id, Index stage) {
  const size_t first = std::exchange(settledRemarks_, record_.remarks.size());
  if (!watched_.contains(id)) return;
  for (Remark& remark : std::span(record_.remarks).subspan(first)) {
    remark.function = watched_[id].function;
    remark.stage = stage;
    remark.stageBefore =
        (stage == kNone ? static_cast<Index>(functionOf(id).stages.size()) : stage) - 1;
  }
}

void Recorder::passRan(const ir::PassInfo& pass, const ir::Module& module, ir::GlobalId function,
                       bool changed) {
  if (pass.name == ir::kFrontEnd.name) {
    places_.addFile(files_.all().front());
    structs_.addAll(module);
    for (const ir::GlobalId id : module.globals()) {
      if (module[id].body) addSourceLoops(*module[id].body, places_, record_.loops);
    }
  }
  Index stage = kNone;
  if (changed && !function) {
    for (size_t i = 0; i < module.globalCount(); ++i)
      recordIr(describe(pass), module, ir::GlobalId(i));
  } else if (changed && recordIr(describe(pass), module, function)) {
    stage = static_cast<Index>(functionOf(function).stages.size() - 1);
  }
  settleRemarks(function, stage);
}

void Recorder::layoutDecided(const ir::Module& module, const ir::layout::Decision& decision) {
  structs_.addDecision(module, decision);
}

void Recorder::blockBuilt(const dag::Dag& dag, ir::BlockId source) {
  const ir::GlobalId id = dag.function().global;
  Function& function = functionOf(id);
  block_ = static_cast<Index>(function.blocks.size());
  function.blocks.push_back(
      {watched_[id].history.nameOf(source), static_cast<Index>(source.index)});
  dagHistory_.start(dag, *dag.function().module[id].body, source, function.blocks.back());
}

void Recorder::ruleApplies(const dag::Dag& dag, std::string_view name, const dag::Tree* tree) {
  dagHistory_.nameRule(dag, name, tree);
}

void Recorder::nodeReplaced(const dag::Dag& dag, dag::Value node,
                            std::span<const dag::Value> results) {
  dagHistory_.addStep(dag, node, results);
}

void Recorder::phaseRan(const ir::PassInfo& pass, const dag::Dag& dag,
                        const dag::Selection* selection) {
  dagHistory_.addPhase(describe(pass), dag, selection);
  settleRemarks(dag.function().global);
}

// A tag is the position of a macro that was never written, used at `loc`.
SourceLoc Recorder::tag(dag::Value node, SourceLoc loc) {
  const SourceLoc tag = loc ? files_.addExpansion(loc, 1, loc) : SourceLoc();
  if (!tag) return loc;
  emitters_[tag.offset] = {block_, static_cast<Index>(node.node().index)};
  return tag;
}

MachineRow Recorder::instructionRow(std::string text, SourceLoc loc) {
  const Emitter emitter = emitters_[loc.offset];
  return {std::move(text), places_.of(loc), emitter.block, emitter.node, true};
}

void Recorder::functionPrinted(const ir::PassInfo& pass, const machine::Function& code,
                               std::string_view text,
                               std::span<const machine::PrintedInstr> instrs) {
  Function& function = functionOf(code.global);
  Watched& watched = watched_[code.global];
  const auto addRow = [&](std::string_view line, std::optional<SourceLoc> instruction) {
    return intern(function.machineRows, watched.machineRows,
                  instruction ? instructionRow(std::string(line), *instruction)
                              : MachineRow{std::string(line)});
  };
  Listing& listing = function.listings.emplace_back(Listing{std::string(describe(pass))});
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    if (end == begin) continue;
    while (!instrs.empty() && instrs.front().end <= begin) instrs = instrs.subspan(1);
    const bool isInstruction = !instrs.empty() && instrs.front().begin <= begin;
    listing.rows.push_back(addRow(text.substr(begin, end - begin),
                                  isInstruction ? std::optional(instrs[0].loc) : std::nullopt));
  }
  if (code.form == machine::Form::Virtual)
    function.allocation = describeAllocation(code, options_.optimizes(), addRow);
  function.hasCode = true;
  watched.assembly = text;  // The last text stays.
  settleRemarks(code.global);
}

}  // namespace dagcc::explore
